//! Tells a host-run program's messages from its stray prints.

use snake_shared::{
    draw::MAX_DRAWING_BYTES,
    wire::{BadMessage, ClientMessage, Frame, TooLarge},
};

/// Passes whatever is not a message to `log`, even text that has a message after it on the same
/// line. Only a line that was meant as a message is an error.
pub(super) fn decode_or_log(
    frame: Frame<'_>,
    mut log: impl FnMut(&str),
) -> Result<Option<ClientMessage>, BadMessage> {
    if !frame.payload.contains(&b'{') {
        log(&String::from_utf8_lossy(frame.payload));
        return Ok(None);
    }
    let error = match decode(frame) {
        Err(error) => error,
        message => return message,
    };
    let line = String::from_utf8_lossy(frame.payload);
    // Only a `draw` holds other objects, so any other message starts at the line's last brace.
    let mut braces = line.rmatch_indices('{').map(|(at, _)| at);
    let last_brace = braces.next();
    let draw = braces.find(|&at| Frame::json(&line.as_bytes()[at..]).starts_as_draw());
    for (stray, rest) in [last_brace, draw].into_iter().flatten().map(|at| line.split_at(at)) {
        if let Ok(Some(message)) = decode(Frame::json(rest.as_bytes())) {
            log(stray);
            return Ok(Some(message));
        }
    }
    if frame.starts_as_draw() {
        return Err(error);
    }
    log(&line);
    let is_of = |kind| line.replace(' ', "").contains(&format!(r#""type":"{kind}""#));
    let meant_as_one =
        line.starts_with('{') && ["turn", "draw", "hello", "ready"].into_iter().any(is_of);
    if meant_as_one { Err(error) } else { Ok(None) }
}

/// A program's lines may be longer than any message, so the size of a `draw` is checked here.
fn decode(frame: Frame<'_>) -> Result<Option<ClientMessage>, BadMessage> {
    match ClientMessage::decode(frame)? {
        Some(ClientMessage::Draw { .. }) if frame.payload.len() > MAX_DRAWING_BYTES => {
            Err(BadMessage(TooLarge(MAX_DRAWING_BYTES).to_string()))
        }
        message => Ok(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAW: &str = r#"{"type": "draw","game":1,"tick":2,"marks":[{"cells":[[1,2]]}]}"#;

    fn filter(line: &str) -> (Result<Option<ClientMessage>, BadMessage>, Vec<String>) {
        let mut logged = Vec::new();
        let message = decode_or_log(Frame::json(line.as_bytes()), |it| logged.push(it.into()));
        (message, logged)
    }

    #[test]
    fn a_draw_is_found_after_an_unfinished_print() {
        let (message, logged) = filter(&format!("cells {{1: 2}} {DRAW}"));
        assert_eq!(message, filter(DRAW).0);
        assert!(matches!(message, Ok(Some(ClientMessage::Draw { .. }))));
        assert_eq!(logged, ["cells {1: 2} "]);
    }

    #[test]
    fn a_malformed_or_oversized_draw_is_an_error_that_names_the_cause() {
        let (message, _) = filter(&DRAW.replace("[[1,2]]", "7"));
        assert!(message.unwrap_err().0.contains("expected a sequence"));
        let notes = format!(r#""notes":["{}"],"marks""#, "x".repeat(MAX_DRAWING_BYTES));
        let (message, logged) = filter(&DRAW.replace(r#""marks""#, &notes));
        assert_eq!(message.unwrap_err().0, "a message is over the limit of 80 KiB");
        assert!(logged.is_empty());
    }
}
