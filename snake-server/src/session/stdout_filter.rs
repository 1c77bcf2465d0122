//! Tells a host-run program's messages from its stray prints.

use snake_shared::wire::{BadMessage, ClientMessage, Frame};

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
    let error = match ClientMessage::decode(frame) {
        Err(error) => error,
        message => return message,
    };
    let line = String::from_utf8_lossy(frame.payload);
    if let Some((stray, rest)) = line.rfind('{').map(|brace| line.split_at(brace))
        && let Ok(Some(message)) = ClientMessage::decode(Frame::json(rest.as_bytes()))
    {
        log(stray);
        return Ok(Some(message));
    }
    log(&line);
    let is_of = |kind| line.replace(' ', "").contains(&format!(r#""type":"{kind}""#));
    let meant_as_one = line.starts_with('{') && ["turn", "hello", "ready"].into_iter().any(is_of);
    if meant_as_one { Err(error) } else { Ok(None) }
}
