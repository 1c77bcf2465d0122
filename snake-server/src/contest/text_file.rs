//! Reading a text file in any encoding that editors and spreadsheets save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const MAX_FILE_BYTES: u64 = 4 << 20;

/// A file's text, whose lines end in `\n`.
pub(super) struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    /// The file is not Unicode, and nothing said which code page it is in.
    pub is_guess: bool,
}

/// Reads a file in any usual encoding. Its lines end in `\n`.
pub fn read(path: &Path) -> Result<String, String> {
    decode(path, None).map(|decoded| decoded.text)
}

/// `declared` is used unless the file is plainly Unicode, as it is once it has been saved again.
pub(super) fn decode(path: &Path, declared: Option<&'static Encoding>) -> Result<Decoded, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("is larger than {} MiB: is it the right file?", MAX_FILE_BYTES >> 20));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err("is a workbook or a document, not text: save a roster as CSV".into());
    }
    let unicode = unicode_encoding(&bytes);
    let (text, encoding, had_errors) = unicode.or(declared).unwrap_or(WINDOWS_1252).decode(&bytes);
    if had_errors {
        return Err(format!("has bytes that are not {}: save it again as UTF-8", encoding.name()));
    }
    if text.contains('\0') {
        return Err("is not text in a known encoding: save it again as UTF-8".into());
    }
    // Ctrl-Z is how DOS tools still end a file.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(Decoded { text, encoding, is_guess: encoding == WINDOWS_1252 && declared.is_none() })
}

/// The Unicode encoding, if any, of text without a byte-order mark. A mark overrides this.
fn unicode_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (0, 0) => str::from_utf8(bytes).is_ok().then_some(UTF_8),
        (even, odd) if odd >= even => Some(UTF_16LE),
        _ => Some(UTF_16BE),
    }
}
