use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;

const CLASS: &str = "name,team,division,bot\nZoë,Vipers,both,pathfinder\nBo,Vipers,,\n\"Lee, Cy\",,human,\nDi,,automated,\n";
const TWO: &str = "[[entrant]]\nname = \"A\"\n[[entrant]]\nname = \"B\"\n";

fn write_files(toml: &str, roster: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("fest.toml");
    fs::write(&path, toml).unwrap();
    fs::write(folder.path().join("class.csv"), roster).unwrap();
    (folder, path)
}

fn load<T>(
    read: fn(&std::path::Path) -> Result<T, FileError>,
    toml: &str,
    roster: &[u8],
) -> Result<T, String> {
    let (folder, path) = write_files(toml, roster);
    let prefix = folder.path().join("").display().to_string();
    read(&path).map_err(|error| error.to_string().replace(&prefix, ""))
}

fn fest(toml: &str) -> Result<FestFile, String> {
    load(FestFile::load, &format!("name = \"F\"\n{toml}\n{TWO}"), b"")
}

fn ladder(toml: &str) -> Result<LadderFile, String> {
    load(LadderFile::load, &format!("name = \"L\"\n{toml}"), b"")
}

fn roster(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let file = load(FestFile::load, "name = \"F\"\nroster = \"class.csv\"", bytes.as_ref())?;
    let show = |it: &Entrant| {
        let bot = it.bot.as_ref().map_or("-", |bot| &bot.text);
        format!("{} {} [{}] {bot}", it.division, it.name, it.members.join("+"))
    };
    Ok(file.entrants.iter().map(show).collect())
}

#[track_caller]
fn assert_error_at<T: std::fmt::Debug>(result: Result<T, String>, location: &str, words: &str) {
    let error = result.unwrap_err();
    assert!(error.starts_with(&format!("{location}: ")) && error.contains(words), "{error}");
}

#[test]
fn rows_of_a_team_are_one_entrant_in_each_of_its_divisions() {
    assert_eq!(
        roster(CLASS).unwrap(),
        [
            "human Vipers [Zoë+Bo] -",
            "automated Vipers [Zoë+Bo] pathfinder",
            "human Lee, Cy [] -",
            "automated Di [] -"
        ]
    );
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let separated = |by: &str| CLASS.replace(',', by).replace(&format!("Lee{by}"), "Lee,");
    let marked = format!("\u{feff}{CLASS}");
    let forms: Vec<Vec<u8>> = vec![
        separated(";").into(),
        separated("|").into(),
        separated(" , ").into(),
        format!("sep=;\r\n{}", separated(";").replace('\n', "\r\n")).into(),
        CLASS.replace('\n', "\r").into(),
        CLASS.replace('\n', "\n\n,,,\n").into(),
        CLASS.replace('\n', ",\n").into(),
        CLASS.replace("Bo,Vipers", "Bo\u{a0},VIPERS ").replace("human", "Human").into(),
        format!("```csv\n{}```\n", CLASS.replace("Bo,", "---,---,---,---\nBo,")).into(),
        CLASS.replace("Di,", "name,team,division,bot\nDi,").into(),
        format!("Class 7B; winter, 2026\nName:,Ms Okafor\n\n{CLASS}").into(),
        "Bot,No.,DIVISION,Team Name, Name\npathfinder,1,both,Vipers,Zoë\n,\"2\n3\",,Vipers,Bo\n,4,human,,\"Lee, Cy\"\n,5,,,Di\n,total".into(),
        marked.clone().into(),
        utf16(&format!("\u{feff}{}", separated("\t")), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLASS, u16::to_le_bytes),
        utf16(CLASS, u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(CLASS).0.into(),
    ];
    for form in forms {
        assert_eq!(roster(&form), roster(CLASS), "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_comma_in_a_lone_name_column_is_part_of_the_name() {
    assert_eq!(
        roster("Name\nLee, Cy\n\"Ng, Di\"").unwrap(),
        ["automated Lee, Cy [] -", "automated Ng, Di [] -"]
    );
}

#[test]
fn a_mistake_in_the_roster_gets_its_line_and_a_way_out() {
    for (text, line, words) in [
        ("name\nAda\n\n\nBo\nada", 6, "class.csv:2 has it in the automated division too"),
        ("name,division\r\n\r\nAda,humna", 3, "did you mean \"human\"?"),
        ("name,Divison\nAda,human", 1, "did you mean \"division\"?"),
        ("name,name\nAda,Bo", 1, "second column"),
        ("Ada\nBo", 1, "no column is headed \"name\""),
        ("name,notes\nAda,\"late\nBo,\nCy,", 2, "never closes"),
        ("name,team\nLee, Cy,Vipers", 2, "past the header's last column"),
        ("name,division\n,human", 2, "no name"),
        ("name,team,bot\nA,T,random\nB,T,pathfinder", 3, "give a team one bot"),
        ("name,bot\nA,random\nB,pathfnder", 3, "pathfinder"),
        ("name\nO'Neil\nO’Neil", 3, "duplicate name"),
        ("name,division,bot\nA,human,random", 2, "\"both\""),
        ("name,team\nA\u{1b}[2J,T", 2, "printable"),
        ("name,division\nA,human\nB,\nC,", 2, "alone in the human division"),
    ] {
        assert_error_at(roster(text), &format!("class.csv:{line}"), words);
    }
    assert_error_at(roster(b"PK\x03\x04"), "fest.toml:2", "save a roster as CSV");
}

#[test]
fn a_division_overrides_the_file_which_overrides_the_defaults() {
    let file = fest("format = \"Round Robin\"\nrounds = 2\ngrace = 5\n[rules]\nwidth = 20\n[human]\nformat = \"knockout\"\ntick_ms = 150\n[automated.rules]\npreset = \"battlesnake\"\nheight = 19").unwrap();
    let summary = |it: &DivisionSettings| {
        (
            it.format,
            it.rounds,
            it.tick_ms,
            it.grace,
            it.rules.width,
            it.rules.height,
            it.rules.growth,
        )
    };
    assert_eq!(
        summary(file.settings(Division::Human)),
        (Format::Knockout, None, 150, 5, 20, 30, 3)
    );
    assert_eq!(
        summary(file.settings(Division::Automated)),
        (Format::RoundRobin, Some(2), 500, 5, 20, 19, 1)
    );
    assert_eq!(file.settings(Division::Automated).min_tick_ms, 100);
}

#[test]
fn a_mistake_in_the_file_gets_its_line_and_a_way_out() {
    for (toml, line, words) in [
        ("seets = 4", 2, "did you mean \"seats\"?"),
        ("seats = 1", 2, "from 2 to 64, not 1"),
        ("games = 2.5", 2, "whole number"),
        ("format = \"swis\"", 2, "did you mean \"swiss\"?"),
        ("format = “swiss”", 2, "straight quotes"),
        ("roster = \"C:\\Users\\class.csv\"", 2, "single quotes"),
        ("roster = \"lists\\new.csv\"", 2, "\\n is a control character"),
        ("[[entrant]]\nname = \"C\"\nbot = \"cmd:py team\\bot.py\"", 4, "\\b is a control"),
        ("[[entrant]]\nname = \"C\"\nbot = \"cmd:py team\\test.py\"", 4, "\\t is a control"),
        ("roster_encoding = \"utf-8\"", 2, "add roster"),
        ("roster = \"gone.csv\"", 2, "gone.csv cannot be read"),
        ("rounds = 3", 2, "a knockout has as many rounds as it needs"),
        ("games_per_hour = 1", 2, "a key of a ladder"),
        ("width = 20", 2, "under [rules]"),
        ("[rules]\nwidht = 20", 3, "width"),
        ("[rules]\nwidth = 2", 3, "256"),
        ("[rules]\nseed = 2", 3, "above the first [table]"),
        ("seats = 64\n[rules]\nwidth = 5\nheight = 5", 2, "64"),
        ("[human]\ngrace = -1", 3, "from 0 to 3600"),
        ("seats =\u{a0}2", 2, "no-break space"),
        ("[[entrant]]\nbot = \"random\"", 2, "no name"),
        ("[[entrant]]\nname = \"C\"\nretired = true", 4, "a key of a ladder"),
        ("[[entrant]]\nname = \"a\"", 5, "duplicate name"),
    ] {
        assert_error_at(fest(toml), &format!("fest.toml:{line}"), words);
    }
}

#[test]
fn a_backslash_that_is_meant_is_kept() {
    for bot in [r#"'cmd:py team\bot.py'"#, r#""cmd:py team\\bot.py""#, r#""cmd:sh -c 'a\nb'""#] {
        fest(&format!("[[entrant]]\nname = 'C'\nbot = {bot}")).unwrap();
    }
}

#[test]
fn every_mistake_is_reported_at_once_and_once_only() {
    assert_eq!(fest("seats = 0\ngames = 0\ncolour = 1").unwrap_err().lines().count(), 3);
}

#[test]
fn a_ladder_has_its_own_keys() {
    let file = ladder("keep_replays = 10\n[[entrant]]\nname = \"A\"\nversion = 1.10\nretired = true\ndivision = \"both\"").unwrap();
    assert_eq!(
        (file.games_per_hour, file.keep_replays, file.tick_ms, file.seats),
        (600, Some(10), 500, 4)
    );
    let [entrant] = &file.entrants[..] else { panic!("{file:?}") };
    assert_eq!((entrant.version.as_deref(), entrant.retired), (Some("1.10"), true));
    assert_error_at(ladder("games = 3"), "fest.toml:2", "a key of a fest");
    assert_error_at(
        ladder("[[entrant]]\nname = \"A\"\ndivision = \"human\""),
        "fest.toml:3",
        "a ladder is for bots",
    );
}

#[test]
fn a_token_comes_back_from_the_key_file_and_belongs_to_one_seat() {
    let folder = TempDir::new().unwrap();
    let database = folder.path().join("fest.db");
    let token = TokenKey::beside(&database).unwrap().token("F", Division::Human, "Ada", 0);
    let key = TokenKey::beside(&database).unwrap();
    assert_eq!(key.token("F", Division::Human, "ADA", 0), token);
    for other in [
        key.token("G", Division::Human, "Ada", 0),
        key.token("F", Division::Automated, "Ada", 0),
        key.token("F", Division::Human, "Bo", 0),
        key.token("F", Division::Human, "Ada", 1),
        TokenKey::random().token("F", Division::Human, "Ada", 0),
    ] {
        assert_ne!(other, token);
    }
    let text = token.reveal();
    assert_eq!(
        Token::parse(&format!(" {}-{} ", text[..5].to_uppercase(), &text[5..])),
        Some(token)
    );
    assert_eq!(Token::parse(&format!("{text}a")), None);
    assert!(!format!("{token:?}").contains(&text));
}

#[test]
fn a_damaged_key_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("fest.db.key");
    fs::write(&path, "notes").unwrap();
    assert!(matches!(
        TokenKey::beside(&folder.path().join("fest.db")),
        Err(TokenKeyError::Damaged(_))
    ));
    assert_eq!(fs::read(path).unwrap(), b"notes");
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_key() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("fest.db.key");
    for _ in ["made", "copied with loose permissions"] {
        TokenKey::beside(&folder.path().join("fest.db")).unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    }
}

#[test]
fn the_host_is_warned_of_names_that_look_the_same_and_their_keys_still_differ() {
    use super::{look_alike_warning, name_key};
    assert_eq!(look_alike_warning(["Ada", "ADA", "Zo\u{eb}", "Zoe"]), None);
    assert_eq!(
        look_alike_warning(["Zo\u{eb}", "Zoe\u{308}", "\u{ad}"]).unwrap(),
        r#"the names "Zo\u{eb}" and "Zoe\u{308}" look the same; the name "\u{ad}" cannot be seen"#
    );
    assert_eq!(name_key("Zoe\u{308}\u{ad}"), "zoe\u{308}\u{ad}");
}
