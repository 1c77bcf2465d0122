//! Joins a session to a server and a screen.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use snake_client::{Client, Controls, Error, Lobby, Notice, Outcome, Player, SnakeInterface};

use crate::{
    Failure,
    keys::Press,
    scene::Scene,
    screen::{Handle, Screen, lock},
    session::{Order, Role, Session},
    view::{self, Theme},
};

pub fn run(client: Client, session: Session) -> Result<(), Failure> {
    let screen = Screen::open()?;
    let (role, session) = (session.role, Arc::new(Mutex::new(session)));
    let controls = client.controls();

    let feed = Feed { session: session.clone(), screen: screen.handle(), role };
    let network = thread::spawn(move || feed.follow(client));
    let on_key = {
        let (session, controls) = (session.clone(), controls.clone());
        move |key| {
            let (mut session, now) = (lock(&session), Instant::now());
            let orders = [session.release_aim(now), session.key(key, now)];
            orders.into_iter().flatten().for_each(|order| carry_out(order, &controls));
        }
    };
    let theme = Theme::from_environment();
    let shown = screen.run(on_key, |frame| {
        let (mut session, now) = (lock(&session), Instant::now());
        if let Some(order) = session.release_aim(now) {
            carry_out(order, &controls);
        }
        view::session(frame, &session, theme, now);
        session.countdown(now).unwrap_or(Duration::MAX)
    });
    controls.quit();
    shown?;

    // A fest's server may stop right after its last game, which takes the results off the screen.
    if let Some(verdict) = &lock(&session).last_verdict {
        _ = writeln!(io::stdout(), "Last game: {verdict}");
    }
    match network.join().unwrap_or(Error::Closed) {
        Error::Closed => {}
        Error::Shutdown(reason) => _ = writeln!(io::stderr(), "{reason}"),
        error => return Err(error.into()),
    }
    Ok(())
}

fn carry_out(order: Order, controls: &Controls) {
    match order {
        Order::Steer(Press::Left) => controls.turn_left(),
        Order::Steer(Press::Right) => controls.turn_right(),
        Order::Steer(Press::Face(direction)) => controls.face(direction),
        Order::PlayAgain => controls.start_game(),
        Order::Quit => controls.quit(),
    }
}

/// Passes on what the server says.
struct Feed {
    session: Arc<Mutex<Session>>,
    screen: Handle,
    role: Role,
}

impl Feed {
    /// Returns why the connection ended.
    fn follow(mut self, mut client: Client) -> Error {
        match self.role {
            Role::Spectator => client.watch(),
            Role::Guest | Role::Entrant => client.start_game(),
        }
        loop {
            match client.play(&mut self) {
                Ok(_) if self.role == Role::Entrant => client.start_game(),
                Ok(_) => {}
                Err(error) => {
                    self.screen.stop();
                    return error;
                }
            }
        }
    }

    fn tell(&self, change: impl FnOnce(&mut Session)) {
        change(&mut lock(&self.session));
        self.screen.redraw();
    }
}

impl Player for Feed {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        let name = |id| snake.nth_name(id).unwrap_or_default().into();
        let names = (1..=snake.number_of_snakes()).map(name).collect();
        let you = Some(snake.id()).filter(|&id| id > 0);
        let scene = Scene::new(snake.game().unwrap_or_default(), snake.pit().clone(), names, you);
        // An entrant may have waited a long time, in another window.
        if self.role == Role::Entrant {
            self.screen.ring();
        }
        self.tell(|session| session.game_started(scene));
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let tick = snake.tick_time().unwrap_or_default();
        // Time beyond a tick's own is a countdown: at the start, or after the host's pause.
        let extra = snake.time_left().map(|left| left.saturating_sub(tick));
        // A server that has stalled allows up to half a tick more, which is no countdown.
        let starts = extra.filter(|&extra| extra > tick / 2).map(|extra| Instant::now() + extra);
        self.tell(|session| {
            session.due = snake.time_left().map(|left| Instant::now() + left);
            session.show(snake.pit(), starts);
        });
    }

    fn game_over(&mut self, _: &mut dyn SnakeInterface, outcome: &Outcome) {
        self.tell(|session| session.game_over(outcome));
    }

    fn lobby_changed(&mut self, lobby: &Lobby) {
        self.tell(|session| session.lobby = Some((lobby.clone(), Instant::now())));
    }

    fn notice(&mut self, notice: &Notice) {
        self.tell(|session| session.notice(notice, Instant::now()));
    }
}
