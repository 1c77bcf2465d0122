//! The editor's languages, and the one file that an author writes in it.

use serde::{Deserialize, Serialize};
use snake_starters::{EDITOR_STARTERS, File};

use crate::bots::Upload;

pub const MAX_CODE_BYTES: usize = 64 << 10;

/// In the order of [`EDITOR_STARTERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EditorLanguage {
    Python,
    JavaScript,
    Java,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Code {
    pub language: EditorLanguage,
    #[serde(rename = "code")]
    pub text: String,
}

impl EditorLanguage {
    pub const ALL: [Self; 3] = [Self::Python, Self::JavaScript, Self::Java];

    /// Its name in requests and in the store.
    pub fn id(self) -> &'static str {
        EDITOR_STARTERS[self as usize].language
    }

    /// Its name for people, which is also the builder's.
    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
            Self::Java => "Java",
        }
    }

    /// The author's file, as it is before any change.
    pub fn starter(self) -> File {
        EDITOR_STARTERS[self as usize].files[0]
    }
}

impl Code {
    /// The author's file and its library. The same zip is run, downloaded and handed in.
    pub fn package(&self) -> Upload {
        let library = &EDITOR_STARTERS[self.language as usize].files[1..];
        let own = (self.language.starter().path, self.text.as_str());
        Upload::zip_of("my-bot", library.iter().map(|file| (file.path, file.text)).chain([own]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_starter_and_packs_into_a_valid_hand_in() {
        for language in EditorLanguage::ALL {
            assert_eq!(serde_json::json!(language), language.id());
            let code = Code { language, text: language.starter().text.into() };
            assert_eq!(code.package().check(), Ok(()));
        }
    }
}
