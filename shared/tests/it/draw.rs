//! The `draw` message and the `.drawings` file.

use snake_shared::{
    Color, Coordinate, Drawing, GameId, Heat, Shape,
    draw::{DrawingsFile, DrawingsFileError, MAX_DRAWING_BYTES},
    wire::{Answering, ClientMessage, Encoding, Frame, MAGIC, Reader, TooLarge},
};

fn read(fields: &str) -> Drawing {
    let text = format!(r#"{{"type":"draw","game":1,"tick":2,{fields}}}"#);
    match ClientMessage::decode(Frame::json(text.as_bytes())) {
        Ok(Some(ClientMessage::Draw { drawing, .. })) => *drawing,
        other => panic!("{other:?}"),
    }
}

#[test]
fn bad_values_are_dropped_and_text_is_made_printable() {
    let drawing = read(
        r#""marks":[{"cells":[[1,2.0],[0.5,0],[-1,1e30]],"color":"pink"},{"cells":[]}],"paths":null,
           "heat":{"rows":["é9<"],"min":0,"max":1},"notes":["a\u001b[2J\nb"]"#,
    );
    let expected = r#"{"marks":[{"cells":[[1,2],[-1,2147483647]]}],"heat":{"rows":[".9."],"min":0.0,"max":1.0},"notes":["a�[2J","b"]}"#;
    assert_eq!(serde_json::to_string(&drawing).unwrap(), expected);
}

#[test]
fn a_blank_line_in_a_note_is_kept_however_often_the_drawing_is_read() {
    let drawing = read(r#""notes":["a\n\nb\n",""]"#);
    assert_eq!(drawing.notes, ["a", "", "b", ""]);
    let written = serde_json::to_string(&drawing).unwrap();
    assert_eq!(serde_json::from_str::<Drawing>(&written).unwrap(), drawing);
}

#[test]
fn a_heat_map_has_ten_levels_of_the_finite_values_on_the_board() {
    let cell = |x| Coordinate::new(x, 1);
    let heat =
        |values: &[f64]| Heat::new(Coordinate::new(4, 2), (0..).map(cell).zip(values.to_vec()));
    let levels = |values| [0, 1, 2, 3].map(|x| heat(values).unwrap().level(cell(x)));
    assert_eq!(levels(&[1.0, f64::NAN, 5.0, 10.0, 1000.0]), [Some(0), None, Some(4), Some(9)]);
    assert_eq!(levels(&[f64::MIN, f64::MAX]), [Some(0), Some(9), None, None]);
    assert_eq!(levels(&[3.0, 3.0]), [Some(9), Some(9), None, None]);
    assert_eq!(heat(&[f64::INFINITY]), None);
}

#[test]
fn a_drawing_over_the_limit_loses_its_largest_parts_and_says_so() {
    let mut drawing = Drawing::default();
    drawing.marks.extend(Shape::new(Coordinate::new(1, 1), Some(Color::Red)));
    drawing.paths.extend(Shape::new(std::iter::repeat(Coordinate::new(0, 0)), None));
    (0..30_000).for_each(|_| drawing.add_note("n"));
    drawing.add_note(&"long".repeat(MAX_DRAWING_BYTES));
    drawing.shrink_to_limit();
    assert!(drawing.paths.is_empty() && drawing.notes.len() > 20_000);
    assert!(drawing.notes.last().unwrap().starts_with("[over 80 KiB"));
    let answering = Answering { game: GameId(u64::MAX), tick: u32::MAX };
    let mut bytes = Vec::new();
    ClientMessage::Draw { answering, drawing: Box::new(drawing) }
        .encode(Encoding::Json, &mut bytes);
    assert!(bytes.len() <= MAX_DRAWING_BYTES, "{}", bytes.len());
}

#[test]
fn only_a_draw_may_be_over_four_kibibytes_however_it_is_split() {
    for (start, length, expected) in [
        (r#"{"type":"draw""#, MAX_DRAWING_BYTES, Ok(MAX_DRAWING_BYTES)),
        (r#"{"game": 12, "marks":"#, MAX_DRAWING_BYTES, Ok(MAX_DRAWING_BYTES)),
        (r#"{"type":"draw""#, MAX_DRAWING_BYTES + 1, Err(TooLarge(80 << 10))),
        (r#"{"type":"turn""#, 4097, Err(TooLarge(4 << 10))),
    ] {
        let payload = start.to_owned() + &" ".repeat(length - start.len());
        for (encoding, magic) in [(Encoding::Json, &[][..]), (Encoding::Binary, &MAGIC)] {
            let mut bytes = magic.to_vec();
            Frame::json(payload.as_bytes()).write(encoding, &mut bytes);
            for piece in [3, usize::MAX] {
                let mut reader = Reader::of_client();
                let first = bytes.chunks(piece).find_map(|piece| {
                    reader.push(piece);
                    reader.next_frame().map(|frame| Some(frame?.payload.len())).transpose()
                });
                assert_eq!(first, Some(expected), "{start} {encoding:?} {piece}");
            }
        }
    }
}

#[test]
fn a_file_of_a_later_version_is_refused_whatever_else_it_holds() {
    let later = DrawingsFile::read(br#"{"format":"snake-fest-drawings","version":2,"snakes":7}"#);
    assert_eq!(later, Err(DrawingsFileError::LaterVersion(2)));
    assert!(later.unwrap_err().to_string().ends_with("update Snake Fest"));
    assert_eq!(DrawingsFile::read(b"{}"), Err(DrawingsFileError::NotDrawings));
}
