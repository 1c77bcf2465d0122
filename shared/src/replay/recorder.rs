use super::{
    Playback,
    bits::BitWriter,
    format::{MAGIC, VERSION},
    header::{Header, write_apples},
};
use crate::{Game, Outcome, Pit, wire::Pace};

/// Records a game as it is played.
#[derive(Debug)]
pub struct Recorder {
    opening: Pit,
    ticks: BitWriter,
}

impl Recorder {
    /// Starts on a game made by [`Game::new`], before its first step.
    pub fn new(game: &Game) -> Self {
        Self { opening: game.pit().clone(), ticks: BitWriter::default() }
    }

    /// Starts with the ticks that `playback` has played, so that the result is one whole game.
    pub fn continuing(playback: &Playback) -> Self {
        let Playback { replay, position, .. } = playback;
        let mut ticks = BitWriter::default();
        for &byte in &replay.bytes[replay.ticks_at / 8..position / 8] {
            ticks.bits(byte.into(), 8);
        }
        if let odd_bits @ 1.. = (position % 8) as u32 {
            ticks.bits(u32::from(replay.bytes[position / 8]) & ((1 << odd_bits) - 1), odd_bits);
        }
        Self { opening: replay.header.opening.clone(), ticks }
    }

    /// Adds the step that `game` has just made.
    pub fn record(&mut self, game: &Game) {
        let pit = game.pit();
        for snake in pit.snakes() {
            if snake.death().is_none_or(|death| death.tick == pit.tick()) {
                self.ticks.bits(snake.heading() as u32, 2);
            }
        }
        write_apples(pit.rules(), game.fallen(), &mut self.ticks);
    }

    /// The bytes of the `.replay` file.
    pub fn finish(self, pace: Pace, tick_ms: u32, outcome: &Outcome) -> Vec<u8> {
        let mut header = BitWriter::default();
        Header::write(pace, tick_ms, &self.opening, outcome, &mut header);
        let mut bytes =
            [&MAGIC[..], &VERSION.to_le_bytes(), &header.finish(), &self.ticks.finish()].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
