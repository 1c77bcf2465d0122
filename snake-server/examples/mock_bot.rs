//! A bot that misbehaves on demand, for the tests. Otherwise it plays as `pathfinder`.
//!
//! It answers every snapshot in order, and never skips to the newest.

use std::{
    env,
    io::{self, BufRead, Write},
    process::{self, Command},
    thread,
    time::Duration,
};

use clap::Parser;
use snake_bot::Strategy;
use snake_client::hosted::Hosted;
use snake_shared::{
    Rules,
    wire::{Answering, ClientMessage, Encoding, Frame, Hello, PROTOCOL, ServerMessage},
};

#[derive(Parser)]
struct Faults {
    /// Exit with status 3 on this tick
    #[arg(long)]
    crash_at: Option<u32>,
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
    /// Be that child
    #[arg(long)]
    idle: bool,
}

fn main() -> anyhow::Result<()> {
    let faults = Faults::parse();
    if faults.idle {
        idle();
    }
    eprintln!("pid {}", process::id());
    if faults.linger {
        eprintln!("pid {}", Command::new(env::current_exe()?).arg("--idle").spawn()?.id());
    }
    thread::sleep(Duration::from_millis(faults.start_ms));
    send(&ClientMessage::Hello(Hello { protocol: PROTOCOL, ..Hello::default() }))?;
    if faults.flood {
        thread::spawn(|| while io::stdout().write_all(b"flood\n").is_ok() {});
        thread::spawn(|| while io::stderr().write_all(&[b'x'; 4096]).is_ok() {});
    }
    faults.play()?;
    if faults.linger {
        idle();
    }
    Ok(())
}

impl Faults {
    fn play(&self) -> anyhow::Result<()> {
        let (mut rules, mut id, mut player, mut held) = (Rules::default(), 0, None, None);
        for line in io::stdin().lock().lines() {
            let snapshot = match ServerMessage::decode(Frame::json(line?.as_bytes()))? {
                Some(ServerMessage::Snapshot(snapshot)) => snapshot,
                Some(ServerMessage::End(_)) if self.one_game => return Ok(()),
                Some(ServerMessage::Welcome(_) | ServerMessage::End(_)) => {
                    send(&ClientMessage::Ready { pit: None })?;
                    continue;
                }
                Some(ServerMessage::Start(start)) => {
                    (rules, id) = (start.rules, start.you.unwrap_or_default());
                    player = Some(Hosted::new(Strategy::Pathfinder.player(), start));
                    continue;
                }
                _ => continue,
            };
            let (pit, game, tick) = (snapshot.to_pit(rules)?, snapshot.game, snapshot.tick);
            held.take().iter().try_for_each(send)?;
            let playing = pit.snake(id).is_alive() && !pit.is_over() && !self.mute;
            let Some(player) = player.as_mut().filter(|_| playing) else { continue };
            self.misbehave(game.0, tick)?;
            let answering = (!self.press).then_some(Answering { game, tick });
            let turn = ClientMessage::Turn { to: player.answer(&pit, None), answering };
            match &self.always {
                Some(to) => {
                    println!(r#"{{"type":"turn","to":"{to}","game":{game},"tick":{tick}}}"#)
                }
                None if self.late_at == Some(tick) => held = Some(turn),
                None => send(&turn)?,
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
            eprintln!("in game {game} at tick {tick}");
        }
        if self.chatter {
            let mut out = io::stdout().lock();
            out.write_all(b"plain\n42\n{\"debug\": 1}\n{'type': 'x'}\n\xff\xfe\n\x1b[2Jescape\n")?;
            write!(out, "{}\nno line end", "long".repeat(5_000))?;
        }
        io::stderr().write_all("shout. \n".repeat(self.shout_kib * 128).as_bytes())?;
        thread::sleep(Duration::from_millis(self.think_ms));
        Ok(())
    }
}

fn send(message: &ClientMessage) -> io::Result<()> {
    let mut line = Vec::new();
    message.encode(Encoding::Json, &mut line);
    io::stdout().write_all(&line)
}

/// Outlasts any test, and still ends if a failing one leaves it behind.
fn idle() -> ! {
    thread::sleep(Duration::from_secs(120));
    process::exit(0)
}
