//! The files of the starter bots. This crate is for `snake-server`, and promises nothing to others.

/// One file of a starter.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// Relative to the bot's folder, with `/` between its parts.
    pub path: &'static str,
    pub text: &'static str,
}

macro_rules! embed {
    ($folder:literal, $path:literal) => {
        File { path: $path, text: include_str!(concat!("../", $folder, "/", $path)) }
    };
}

/// The classes that a Java bot is written against. An author's own `Coordinate` or
/// `PlainDirection` can replace the one here, so a hand-in needs only the files that it lacks.
pub const JAVA_LIBRARY: [File; 3] = [
    embed!("java", "SnakeInterface.java"),
    embed!("java", "Coordinate.java"),
    embed!("java", "PlainDirection.java"),
];

/// The TOML string in the Rust starter's `Cargo.toml` that says where `snake-client` is.
pub const RUST_LIBRARY_PATH: &str = "\"../snake-fest/snake-client\"";

/// A bot to begin from, in one language.
#[derive(Clone, Copy, Debug)]
pub struct Starter {
    /// The language's name in commands and URLs.
    pub language: &'static str,
    /// The first is the one that an author changes.
    pub files: &'static [File],
}

pub const STARTERS: [Starter; 5] = [
    Starter { language: "python", files: &[embed!("python", "bot.py")] },
    Starter {
        language: "java",
        files: &[embed!("java", "Bot.java"), JAVA_LIBRARY[0], JAVA_LIBRARY[1], JAVA_LIBRARY[2]],
    },
    Starter { language: "javascript", files: &[embed!("javascript", "bot.js")] },
    Starter { language: "c", files: &[embed!("c", "bot.c")] },
    Starter {
        language: "rust",
        files: &[
            embed!("rust", "src/main.rs"),
            // Under its real name, this file would make `cargo package` leave its folder out.
            File { path: "Cargo.toml", text: include_str!("../rust/Cargo.toml.in") },
        ],
    },
];

/// The short bots that the web editor opens on. Each has the ordinary starter, or the Java library,
/// beside it to talk to the server.
pub const EDITOR_STARTERS: [Starter; 3] = [
    Starter {
        language: "python",
        files: &[
            embed!("editor", "bot.py"),
            File { path: "starter.py", ..embed!("python", "bot.py") },
        ],
    },
    Starter {
        language: "javascript",
        files: &[
            embed!("editor", "bot.mjs"),
            File { path: "starter.cjs", ..embed!("javascript", "bot.js") },
        ],
    },
    Starter {
        language: "java",
        files: &[embed!("editor", "Bot.java"), JAVA_LIBRARY[0], JAVA_LIBRARY[1], JAVA_LIBRARY[2]],
    },
];

impl Starter {
    pub fn find(language: &str) -> Option<Self> {
        STARTERS.into_iter().find(|starter| starter.language == language)
    }
}
