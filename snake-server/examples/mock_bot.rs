//! A bot that misbehaves on demand, for the tests. Otherwise it plays as `pathfinder`.
//!
//! It answers every snapshot in order, and never skips to the newest.

use std::{
    env,
    io::{self, BufRead, Read, Write},
    net::TcpStream,
    process::{self, Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::Context;
use clap::Parser;
use serde_json::{Value, json};
use snake_bot::Strategy;
use snake_client::in_process::InProcessPlayer;
use snake_shared::{
    Rules,
    wire::{Frame, ServerMessage},
};

#[derive(Parser)]
struct Faults {
    /// Exit with status 3 on this tick
    #[arg(long)]
    crash_at: Option<u32>,
    /// Exit with status 3 in a game of more than two snakes
    #[arg(long)]
    crash_in_a_crowd: bool,
    /// Exit with status 3 on hearing the end of a game
    #[arg(long)]
    crash_at_end: bool,
    /// Take the first snake for its own
    #[arg(long)]
    first_snake: bool,
    /// Stop reading and answering on this tick
    #[arg(long)]
    hang_at: Option<u32>,
    /// Answer this tick only once the next has come
    #[arg(long)]
    late_at: Option<u32>,
    /// Take this long to say hello
    #[arg(long, default_value_t = 0)]
    start_ms: u64,
    /// Take this long over each answer
    #[arg(long, default_value_t = 0)]
    think_ms: u64,
    /// Give this answer to everything
    #[arg(long)]
    always: Option<String>,
    /// Never answer
    #[arg(long)]
    mute: bool,
    /// Answer with no game or tick
    #[arg(long)]
    press: bool,
    /// Exit after the first game
    #[arg(long)]
    one_game: bool,
    /// Print where it is, on standard error
    #[arg(long)]
    narrate: bool,
    /// Draw a note of this many KiB before each answer
    #[arg(long)]
    draw_kib: Option<usize>,
    /// Print all kinds of things that are no messages, on standard output
    #[arg(long)]
    chatter: bool,
    /// Write this many KiB to standard error before each answer
    #[arg(long, default_value_t = 0)]
    shout_kib: usize,
    /// Write to both streams without end, from other threads
    #[arg(long)]
    flood: bool,
    /// Start a child that runs for minutes, and stay on after the input ends
    #[arg(long)]
    linger: bool,
    /// Hold a connection to this address for as long as it lives, as does that child
    #[arg(long)]
    lifeline: Option<String>,
    /// Be that child
    #[arg(long)]
    idle: bool,
}

fn main() -> anyhow::Result<()> {
    let faults = Faults::parse();
    let _lifeline = faults.lifeline.as_ref().map(TcpStream::connect).transpose()?;
    if faults.idle {
        println!("idling");
        idle();
    }
    eprintln!("launched");
    if faults.linger {
        let lifeline = faults.lifeline.iter().flat_map(|address| ["--lifeline", address]);
        let mut child = Command::new(env::current_exe()?);
        let child = child.arg("--idle").args(lifeline).stdout(Stdio::piped()).spawn()?;
        // A byte from it shows that it is up.
        child.stdout.context("no pipe")?.read_exact(&mut [0])?;
    }
    faults.print_chatter()?;
    thread::sleep(Duration::from_millis(faults.start_ms));
    send(&json!({"type": "hello", "protocol": 1}))?;
    if faults.flood {
        thread::spawn(|| while io::stdout().write_all(b"flood\n").is_ok() {});
        thread::spawn(|| while io::stderr().write_all(&[b'x'; 4096]).is_ok() {});
    }
    faults.play()?;
    if faults.chatter {
        print!("goodbye, with no line end");
    }
    if faults.linger {
        idle();
    }
    Ok(())
}

impl Faults {
    fn play(&self) -> anyhow::Result<()> {
        let mut rules = Rules::default();
        let mut id = 0;
        let mut player = None;
        let mut delayed_turn = None;
        for line in io::stdin().lock().lines() {
            let snapshot = match ServerMessage::decode(Frame::json(line?.as_bytes()))? {
                Some(ServerMessage::Snapshot(snapshot)) => snapshot,
                Some(ServerMessage::End(_)) if self.one_game => return Ok(()),
                Some(ServerMessage::End(_)) if self.crash_at_end => process::exit(3),
                Some(ServerMessage::Welcome(_) | ServerMessage::End(_)) => {
                    send(&json!({"type": "ready"}))?;
                    continue;
                }
                Some(ServerMessage::Start(mut start)) => {
                    if self.crash_in_a_crowd && start.snakes.len() > 2 {
                        process::exit(3);
                    }
                    (rules, id) = (start.rules, start.you.unwrap_or_default());
                    start.you = if self.first_snake { Some(1) } else { start.you };
                    player = Some(InProcessPlayer::new(Strategy::Pathfinder.player(), start));
                    continue;
                }
                _ => continue,
            };
            let (pit, game, tick) = (snapshot.to_pit(rules)?, snapshot.game, snapshot.tick);
            if let Some(turn) = delayed_turn.take() {
                send(&turn)?;
            }
            let playing = pit.snake(id).is_alive() && !pit.is_over() && !self.mute;
            let Some(player) = player.as_mut().filter(|_| playing) else { continue };
            self.misbehave(game.0, tick)?;
            if let Some(kib) = self.draw_kib {
                let notes = json!([format!("snake {id}\n{}", "x".repeat(kib << 10))]);
                let fields = format!(r#""game":{game},"tick":{tick},"notes":{notes}"#);
                let marks = r#"[{"cells":[[1,2]]}]"#;
                let line = format!("{{\"type\":\"draw\",{fields},\"marks\":{marks}}}\n");
                io::stdout().write_all(line.as_bytes())?;
            }
            let to = self.always.as_deref().unwrap_or_else(|| player.answer(&pit, None).name());
            let turn = match self.press {
                true => json!({"type": "turn", "to": to}),
                false => json!({"type": "turn", "to": to, "game": game, "tick": tick}),
            };
            match self.late_at {
                Some(late) if late == tick => delayed_turn = Some(turn),
                _ => send(&turn)?,
            }
        }
        Ok(())
    }

    fn misbehave(&self, game: u64, tick: u32) -> io::Result<()> {
        if self.crash_at == Some(tick) {
            eprint!("something broke\nlast words, with no line end");
            process::exit(3);
        }
        if self.hang_at == Some(tick) {
            eprintln!("hanging");
            idle();
        }
        if self.narrate {
            eprintln!("game {game} tick {tick}");
        }
        self.print_chatter()?;
        io::stderr().write_all("shout. \n".repeat(self.shout_kib * 128).as_bytes())?;
        thread::sleep(Duration::from_millis(self.think_ms));
        Ok(())
    }

    fn print_chatter(&self) -> io::Result<()> {
        if self.chatter {
            let mut out = io::stdout().lock();
            out.write_all(b"plain\n42\n{\"turn\": 1}\n{'type': 'x'}\n\xff\xfe\n\x1b[2Jescape\n")?;
            write!(out, "{}\nno line end", "long".repeat(5_000))?;
        }
        Ok(())
    }
}

/// Sends a message in one write, so that `--flood` output cannot land inside it.
fn send(message: &Value) -> io::Result<()> {
    io::stdout().write_all(format!("{message}\n").as_bytes())
}

/// Sleeps longer than any test runs, then exits in case a failing test left it behind.
fn idle() -> ! {
    thread::sleep(Duration::from_secs(120));
    process::exit(0)
}
