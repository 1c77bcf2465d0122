use serde_json::json;

use super::*;

#[derive(Serialize)]
struct Row {
    name: &'static str,
    margin: f64,
    deaths: Value,
    team: Vec<&'static str>,
    fault: Option<u8>,
}

fn written(format: Format, names: &[&'static str]) -> String {
    let mut bytes = Vec::new();
    let mut writer = RowWriter::new(&mut bytes, format);
    for name in names {
        let (deaths, team) = (json!({"wall": 2}), vec!["=A1", "Bo"]);
        writer.push(&Row { name, margin: -1.5, deaths, team, fault: None }).unwrap();
    }
    assert_eq!(writer.finish().unwrap(), names.len() as u64);
    String::from_utf8(bytes).unwrap()
}

#[test]
fn csv_has_a_mark_one_header_and_numbers_that_stay_numbers() {
    let expected = "\u{FEFF}name,margin,deaths_wall,team,fault\r\n\
                    \"Zoë, \"\"Z\"\"\",-1.500,2,'=A1; Bo,\r\n\
                    '=1+2,-1.500,2,'=A1; Bo,\r\n";
    assert_eq!(written(Format::Csv, &["Zoë, \"Z\"", "=1+2"]), expected);
}

#[test]
fn text_that_a_spreadsheet_would_run_or_change_stays_text() {
    for text in ["=1+2", "+x", "-5", "@A1", " =x", "\tx", "＝1", "007", "1.10", "3/4", "1e5"] {
        assert_eq!(escape_text(text), format!("'{text}"));
    }
    for text in ["Ada", "a=b", "2", "2 Fast", "e", "2026-01-02 03:04:05", ""] {
        assert_eq!(escape_text(text), text);
    }
}

#[test]
fn json_is_one_list_and_leaves_text_alone() {
    for names in [&[][..], &["=1+2"], &["=1+2", "Bo"]] {
        let rows: Vec<Value> = serde_json::from_str(&written(Format::Json, names)).unwrap();
        assert!(rows.iter().map(|row| &row["name"]).eq(names));
    }
}
