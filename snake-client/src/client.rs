//! A connection to a server, and the loop that hands its messages to a player.

use std::{
    fmt,
    net::TcpStream,
    sync::Arc,
    time::{Duration, Instant},
};

use snake_shared::{
    names,
    wire::{
        Answering, ClientMessage, DEFAULT_PIT, ErrorCode, ServerMessage, Snapshot, Start, Steer,
    },
};

use crate::{
    Controls, Error, GameId, Notice, Options, Outcome, Pit, Player, SnakeInterface,
    canvas::PendingDrawing,
    inbox::Event,
    interface::{Host, View},
    link::Link,
    receiver::Receiver,
    socket,
};

/// A connection to a server. It listens in the background, and resumes by itself if the
/// connection drops.
///
/// ```no_run
/// use snake_client::{Client, Options, Player, SnakeInterface};
///
/// struct Dizzy;
///
/// impl Player for Dizzy {
///     fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
///         snake.turn_left();
///     }
/// }
///
/// let mut client = Client::connect("localhost", Options::new().name("Dizzy"))?;
/// client.start_game();
/// let outcome = client.play(&mut Dizzy)?;
/// println!("{} apples in {} ticks", client.score(), outcome.ticks);
/// # Ok::<(), snake_client::Error>(())
/// ```
#[derive(Debug)]
pub struct Client {
    link: Arc<Link>,
    name: String,
    /// A `start` whose first snapshot is still to come.
    starting: Option<Start>,
    start: Option<Start>,
    pit: Pit,
    due: Option<Instant>,
    /// Whether the game in `start` has had no `end` yet.
    running: bool,
    /// The answer that a bot has chosen so far, while its `update_state` runs.
    answer: Option<Steer>,
    /// Present while a bot answers a tick of a game that keeps its drawings.
    drawing: Option<PendingDrawing>,
    /// The newest game in which a drawing was sent.
    drew_in: Option<GameId>,
}

impl Client {
    /// Connects to `HOST` or `HOST:PORT`. The port is 7777 unless given.
    pub fn connect(address: impl fmt::Display, options: Options) -> Result<Self, Error> {
        options.check()?;
        Self::from_stream(socket::open(&address.to_string())?, options)
    }

    /// Plays over a socket that is already connected to a game port.
    pub fn from_stream(stream: TcpStream, options: Options) -> Result<Self, Error> {
        options.check()?;
        Receiver::on_socket(stream, options).map(Self::new)
    }

    /// Plays over standard input and output, for a program that the server has started.
    pub fn stdio(options: Options) -> Result<Self, Error> {
        options.check()?;
        Receiver::on_stdio(options).map(Self::new)
    }

    fn new((link, name): (Arc<Link>, String)) -> Self {
        let name = names::printable(&name);
        let pit = Pit::vacant();
        Self {
            link,
            name,
            starting: None,
            start: None,
            pit,
            due: None,
            running: false,
            answer: None,
            drawing: None,
            drew_in: None,
        }
    }

    /// The name that the server knows this client by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The web page that shows the last game with this bot's drawings, or `None` if it drew nothing
    /// there. A guest's link holds a secret with which its seat can be taken, so keep it private.
    pub fn drawings_url(&self) -> Option<String> {
        let game = self.drew_in.filter(|&game| Some(game) == self.game())?;
        let fragment = self.link.guest_secret.as_ref().map(|secret| format!("#{secret}"));
        Some(format!("http://{}/games/{game}{}", self.link.web?, fragment.unwrap_or_default()))
    }

    /// A handle through which another thread can steer.
    pub fn controls(&self) -> Controls {
        Controls(self.link.clone())
    }

    /// Asks to watch the pit named in the [`Options`], from game to game.
    pub fn watch(&mut self) {
        let pit = self.link.options.pit.clone().unwrap_or_else(|| DEFAULT_PIT.into());
        self.link.send(ClientMessage::Watch { game: None, pit: Some(pit) });
    }

    /// Asks to watch one running game.
    pub fn watch_game(&mut self, game: GameId) {
        self.link.send(ClientMessage::Watch { game: Some(game), pit: None });
    }

    /// Tells `player` all that happens until a game ends, and returns its outcome.
    ///
    /// Ask for a game first, with [`start_game`](SnakeInterface::start_game) or
    /// [`watch`](Self::watch).
    pub fn play(&mut self, player: &mut (impl Player + ?Sized)) -> Result<Outcome, Error> {
        loop {
            let (message, arrived) = match self.link.inbox.take()? {
                Event::Message(message, arrived) => (message, arrived),
                Event::Notice(notice) => {
                    player.notice(&notice);
                    continue;
                }
            };
            match printable(message) {
                ServerMessage::Lobby(lobby) => player.lobby_changed(&lobby),
                // A resume repeats the start of the game that is under way.
                ServerMessage::Start(start) if self.is_running(start.game) => {}
                ServerMessage::Start(start) => self.starting = Some(start),
                ServerMessage::Snapshot(snapshot) => self.show(&snapshot, arrived, player)?,
                ServerMessage::End(outcome) if self.is_running(outcome.game) => {
                    self.running = false;
                    player.game_over(self, &outcome);
                    return Ok(outcome);
                }
                ServerMessage::Pause { game, paused } if self.is_current(game) => {
                    player.notice(if paused { &Notice::Paused } else { &Notice::Resumed });
                }
                ServerMessage::Void { game, reason } if self.is_current(game) => {
                    player.notice(&Notice::Void(reason));
                }
                ServerMessage::Error(error) if error.code == ErrorCode::NotFound => {
                    return Err(error.into());
                }
                ServerMessage::Error(error) => player.notice(&Notice::Refused(error.message)),
                ServerMessage::End(_)
                | ServerMessage::Pause { .. }
                | ServerMessage::Void { .. }
                | ServerMessage::Welcome(_) => {}
            }
        }
    }

    fn is_running(&self, game: GameId) -> bool {
        self.running && self.starting.is_none() && self.game() == Some(game)
    }

    /// Whether `game` is running, or has had its `start` and no snapshot yet.
    fn is_current(&self, game: GameId) -> bool {
        self.is_running(game) || self.starting.as_ref().is_some_and(|start| start.game == game)
    }

    fn show(
        &mut self,
        snapshot: &Snapshot,
        arrived: Instant,
        player: &mut (impl Player + ?Sized),
    ) -> Result<(), Error> {
        let Snapshot { game, tick, due_in_ms, .. } = *snapshot;
        let fresh = self.starting.take_if(|start| start.game == game);
        let Some(start) = fresh.as_ref().or(self.start.as_ref().filter(|_| self.is_running(game)))
        else {
            return Ok(());
        };
        self.pit = snapshot.to_pit(start.rules).map_err(Error::protocol)?;
        self.due = due_in_ms.map(|due| arrived + Duration::from_millis(due.into()));
        self.answer = (!self.link.options.human).then_some(Steer::STRAIGHT);
        // The server's `ends_at` is used, and not the pit's, because the server may know rules that
        // this version does not.
        let is_alive = self.pit.snakes().any(|it| Some(it.id()) == start.you && it.is_alive());
        let is_answering = self.answer.is_some() && is_alive && tick < snapshot.ends_at;
        self.drawing =
            (is_answering && self.link.can_draw && start.drawings).then(PendingDrawing::default);
        if fresh.is_some() {
            self.start = fresh;
            self.running = true;
            player.game_started(self);
        }
        player.update_state(self);
        let drawing = self.drawing.take().map(|mut it| it.take()).filter(|it| !it.is_empty());
        if let Some(to) = self.answer.take().filter(|_| is_answering) {
            self.drew_in = drawing.as_ref().map(|_| game).or(self.drew_in);
            self.link.answer(Answering { game, tick }, to, drawing);
        }
        Ok(())
    }
}

/// Makes a server's text safe to print, so that no player has to.
fn printable(mut message: ServerMessage) -> ServerMessage {
    let clean = |text: &mut String| *text = names::printable(text);
    match &mut message {
        ServerMessage::Lobby(lobby) => {
            lobby.players.iter_mut().for_each(clean);
            clean(&mut lobby.pit);
            for row in lobby.friends.iter_mut().flat_map(|friends| &mut friends.tally) {
                clean(&mut row.name);
            }
        }
        ServerMessage::Start(start) => {
            start.snakes.iter_mut().map(|snake| &mut snake.name).for_each(clean)
        }
        ServerMessage::End(outcome) => {
            for placing in &mut outcome.results {
                clean(&mut placing.name);
                if let Some(fault) = &mut placing.fault {
                    clean(fault);
                }
            }
        }
        ServerMessage::Error(error) => clean(&mut error.message),
        ServerMessage::Void { reason, .. } => clean(reason),
        ServerMessage::Pause { .. } | ServerMessage::Snapshot(_) | ServerMessage::Welcome(_) => {}
    }
    message
}

impl Host for Client {
    fn view(&self) -> View<'_> {
        let live = self.running && !self.link.inbox.is_closed();
        View { pit: &self.pit, start: self.start.as_ref(), due: self.due, live }
    }

    fn steer(&mut self, to: Steer) {
        match &mut self.answer {
            Some(answer) => *answer = to,
            None => self.controls().press(to),
        }
    }

    fn pending_drawing(&self) -> Option<&PendingDrawing> {
        self.drawing.as_ref()
    }

    fn ask_for_game(&mut self) {
        self.controls().start_game();
    }

    fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
        self.link.send(ClientMessage::Name { name: name.into() });
    }
}

impl SnakeInterface for Client {}

impl Drop for Client {
    fn drop(&mut self) {
        self.link.close(Error::Closed);
    }
}
