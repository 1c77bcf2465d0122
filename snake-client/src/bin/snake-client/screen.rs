//! The terminal: taking it over, reading its keys, and giving it back however the program ends.

use std::{
    env,
    io::{self, BufWriter, IsTerminal, Stdout, Write},
    panic, process,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use crossterm::{
    cursor,
    event::{self, Event, KeyCode},
    execute, queue, terminal,
};
use ratatui::{Frame, Terminal, backend::CrosstermBackend};
use signal_hook::consts::TERM_SIGNALS;

use crate::{error::ExitError, keys};

/// The longest that a countdown, or a signal, goes unnoticed.
const MAX_REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// A lockstep game can tick far faster than any display.
const MIN_REDRAW_INTERVAL: Duration = Duration::from_millis(8);
/// Large enough for a whole frame, so that the terminal gets it in one write.
const OUTPUT_BUFFER: usize = 256 << 10;

/// Whether the terminal still has to be restored.
static NEEDS_RESTORE: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    woken: Receiver<()>,
    handle: ScreenHandle,
    signal: Arc<AtomicUsize>,
}

/// How other threads reach the one that draws. None of its methods waits.
#[derive(Clone)]
pub struct ScreenHandle {
    wake: SyncSender<()>,
    stopped: Arc<AtomicBool>,
    bell_pending: Arc<AtomicBool>,
}

impl ScreenHandle {
    pub fn redraw(&self) {
        _ = self.wake.try_send(());
    }

    pub fn ring_bell(&self) {
        self.bell_pending.store(true, Ordering::SeqCst);
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
        self.redraw();
    }
}

impl Screen {
    pub fn open() -> Result<Self, ExitError> {
        let dumb = env::var("TERM").is_ok_and(|name| name == "dumb");
        if dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(ExitError::Usage(
                "snake-client needs a terminal to draw in. Without one, `snake-bot` plays, \
                 and `snake-server replay` prints a replay"
                    .into(),
            ));
        }
        let signal = Arc::<AtomicUsize>::default();
        #[cfg(unix)]
        let hang_up = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hang_up = [];
        for &number in TERM_SIGNALS.iter().chain(&hang_up) {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // Whichever thread it was, the others would go on drawing over the message.
            process::exit(101);
        }));
        let output = BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout());
        let (wake, woken) = mpsc::sync_channel(1);
        let handle = ScreenHandle { wake, stopped: Arc::default(), bell_pending: Arc::default() };
        let terminal = Terminal::new(CrosstermBackend::new(output))?;
        // From here on, dropping it restores the terminal.
        let screen = Self { terminal, woken, handle, signal };
        terminal::enable_raw_mode()?;
        NEEDS_RESTORE.store(true, Ordering::SeqCst);
        let blank = terminal::Clear(terminal::ClearType::All);
        execute!(io::stdout(), terminal::EnterAlternateScreen, blank)?;
        Ok(screen)
    }

    pub fn handle(&self) -> ScreenHandle {
        self.handle.clone()
    }

    /// Draws until stopped. `draw` says how soon it next has something new to show. Keys are handled
    /// on a thread of their own, so a slow terminal never delays a turn.
    pub fn run(
        mut self,
        mut on_key: impl FnMut(KeyCode) + Send + 'static,
        mut draw: impl FnMut(&mut Frame<'_>) -> Duration,
    ) -> Result<(), ExitError> {
        let handle = self.handle();
        thread::spawn(move || {
            while let Ok(event) = event::read() {
                if let Event::Key(key) = event
                    && let Some(key) = keys::pressed(key)
                {
                    on_key(key);
                }
                handle.redraw();
            }
            handle.stop();
        });
        while !self.handle.stopped.load(Ordering::SeqCst) {
            if let number @ 1.. = self.signal.load(Ordering::SeqCst) {
                return Err(ExitError::Signal(number as u8));
            }
            let began = Instant::now();
            let mut wait = MAX_REDRAW_INTERVAL;
            queue!(self.terminal.backend_mut(), terminal::BeginSynchronizedUpdate)?;
            self.terminal.draw(|frame| wait = draw(frame).min(MAX_REDRAW_INTERVAL))?;
            if self.handle.bell_pending.swap(false, Ordering::SeqCst) {
                self.terminal.backend_mut().write_all(b"\x07")?;
            }
            execute!(self.terminal.backend_mut(), terminal::EndSynchronizedUpdate)?;
            thread::sleep(MIN_REDRAW_INTERVAL.saturating_sub(began.elapsed()));
            _ = self.woken.recv_timeout(wait.saturating_sub(began.elapsed()));
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if !NEEDS_RESTORE.swap(false, Ordering::SeqCst) {
        return;
    }
    _ = terminal::disable_raw_mode();
    // After a resize, tmux would leave part of the last frame behind.
    let end = terminal::EndSynchronizedUpdate;
    let blank = terminal::Clear(terminal::ClearType::All);
    _ = execute!(io::stdout(), end, blank, terminal::LeaveAlternateScreen, cursor::Show);
}

/// A panic ends the process, so no lock is ever seen poisoned for long.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
