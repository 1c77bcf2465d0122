//! Writes JSON messages, and reads a JSON message's type.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{BadMessage, Encoding, binary};

pub(super) fn write_json(message: &impl Serialize, encoding: Encoding, out: &mut Vec<u8>) {
    let write = |out: &mut Vec<u8>| {
        serde_json::to_writer(out, message).expect("messages have only text keys");
    };
    match encoding {
        Encoding::Json => {
            write(out);
            out.push(b'\n');
        }
        Encoding::Binary => binary::write_frame(binary::JSON, out, write),
    }
}

/// The text and `type` of a JSON frame, or `None` for a blank line.
///
/// Reading the type first, then the one struct that it names, is several times quicker than
/// serde's tagged enums, and lets a field of one message be anything at all in another.
pub(super) fn read_type(payload: &[u8]) -> Result<Option<(&str, Cow<'_, str>)>, BadMessage> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(rename = "type", borrow)]
        kind: Cow<'a, str>,
    }

    let text = str::from_utf8(payload).map_err(|_| BadMessage("not UTF-8".into()))?;
    let text = text.trim_start_matches('\u{FEFF}').trim_ascii();
    if text.is_empty() {
        return Ok(None);
    }
    if !text.starts_with('{') {
        return Err(BadMessage(r#"a message is a JSON object, such as {"type":"ready"}"#.into()));
    }
    let leading = text.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split_once('"'));
    let kind = match leading {
        Some((kind @ ("snapshot" | "turn" | "draw"), _)) => kind.into(),
        _ => serde_json::from_str::<Typed>(text)?.kind,
    };
    Ok(Some((text, kind)))
}
