//! The background thread that reads from the server and resumes a lost connection.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use snake_shared::names;
use snake_shared::wire::{
    ClientMessage, DRAW_FEATURE, Encoding, ErrorCode, Hello, MAGIC, Reader, ServerMessage, Welcome,
};

use crate::{
    Error, GameId, Notice, Options,
    inbox::Event,
    link::{Link, Sink},
    socket,
};

const WELCOME_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_RETRY_DELAY: Duration = Duration::from_millis(50);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(1);

pub(crate) struct Receiver {
    link: Arc<Link>,
    source: Source,
    /// `None` on standard I/O, which cannot be resumed.
    address: Option<SocketAddr>,
    resume: String,
    /// The game in which this client has a seat.
    seated: Option<GameId>,
    /// Whether `ready` was sent again after a resume. The server refuses it if the first one had
    /// already got a seat, and the player need not see that error.
    repeated_ready: bool,
}

impl Receiver {
    /// Says hello over `stream` and listens from then on. Returns the link and the name given.
    pub fn on_socket(stream: TcpStream, options: Options) -> Result<(Arc<Link>, String), Error> {
        let address = stream.peer_addr().map_err(Error::lost)?;
        let (source, welcome) = handshake(&stream, options.hello(None))?;
        Self::spawn(Link::new(options, Sink::Socket(stream)), source, Some(address), welcome)
    }

    /// The same, over standard input and output.
    pub fn on_stdio(options: Options) -> Result<(Arc<Link>, String), Error> {
        let link = Link::new(options, Sink::Stdout);
        link.send(ClientMessage::Hello(link.options.hello(None)));
        let mut source = Source::new(io::stdin(), Encoding::Json);
        let welcome = source.welcome()?;
        Self::spawn(link, source, None, welcome)
    }

    fn spawn(
        mut link: Link,
        source: Source,
        address: Option<SocketAddr>,
        welcome: Welcome,
    ) -> Result<(Arc<Link>, String), Error> {
        let Welcome { name, resume, features, web_port, .. } = welcome;
        link.can_draw = features.iter().any(|feature| feature == DRAW_FEATURE);
        link.web = address.zip(web_port).map(|(game, port)| SocketAddr::new(game.ip(), port));
        link.guest_secret = link.options.token.is_none().then(|| names::printable(&resume));
        let link = Arc::new(link);
        let receiver = Self {
            link: link.clone(),
            source,
            address,
            resume,
            seated: None,
            repeated_ready: false,
        };
        let thread = thread::Builder::new().name("snake-client".into());
        thread.spawn(move || receiver.run()).map_err(Error::lost)?;
        Ok((link, name))
    }

    fn run(mut self) {
        let reason = loop {
            let result = match (self.listen(), self.address) {
                (Ok(()), _) => Ok(()),
                (Err(Error::Lost(reason)), Some(address)) => self.reconnect(address, &reason),
                (Err(Error::Lost(_)), None) => Err(Error::Closed),
                (Err(error), _) => Err(error),
            };
            if let Err(error) = result {
                break error;
            }
        };
        self.link.close(reason);
    }

    /// Hands over all that has arrived in one go, so that only the newest snapshot is answered.
    fn listen(&mut self) -> Result<(), Error> {
        let mut events = Vec::new();
        let arrived = Instant::now();
        let result = loop {
            match self.source.buffered() {
                Ok(Some(ServerMessage::Error(error))) if error.code.closes() => {
                    break Err(error.into());
                }
                Ok(Some(message)) if self.track(&message) => {
                    events.push(Event::Message(message, arrived))
                }
                Ok(Some(_)) => {}
                Ok(None) => break Ok(()),
                Err(error) => break Err(error),
            }
        };
        self.link.inbox.deliver(events);
        result.and_then(|()| self.source.fill())
    }

    /// Notes what a resume would need to know. Returns whether the player should see the message.
    fn track(&mut self, message: &ServerMessage) -> bool {
        match message {
            ServerMessage::Start(start)
                if start.you.is_some() && self.seated != Some(start.game) =>
            {
                self.seated = Some(start.game);
                self.link.clear_request(|request| matches!(request, ClientMessage::Ready(_)));
            }
            ServerMessage::End(outcome) => {
                self.seated.take_if(|game| *game == outcome.game);
                let ended = Some(outcome.game);
                self.link.clear_request(|request| matches!(request, ClientMessage::Watch { game, .. } if *game == ended));
            }
            ServerMessage::Error(error) if error.code == ErrorCode::BadMessage => {
                return !(std::mem::take(&mut self.repeated_ready) && self.seated.is_some());
            }
            _ => {}
        }
        true
    }

    fn reconnect(&mut self, address: SocketAddr, reason: &str) -> Result<(), Error> {
        let began = Instant::now();
        let resume_timeout = self.link.options.resume_timeout();
        self.link.inbox.deliver([Event::Notice(Notice::Reconnecting)]);
        let mut pause = FIRST_RETRY_DELAY;
        while !self.link.inbox.is_closed() && began.elapsed() < resume_timeout {
            match self.resume_session(address) {
                Ok(()) => {
                    self.link.inbox.deliver([Event::Notice(Notice::Reconnected)]);
                    return Ok(());
                }
                Err(Error::Lost(_)) => {
                    thread::sleep(pause.min(resume_timeout.saturating_sub(began.elapsed())))
                }
                Err(error) => {
                    return Err(Error::Lost(format!(
                        "{reason}, and resuming was refused: {error}"
                    )));
                }
            }
            pause = (pause * 2).min(MAX_RETRY_DELAY);
        }
        Err(Error::Lost(format!(
            "{reason}, and {address} did not answer again within {resume_timeout:?}"
        )))
    }

    fn resume_session(&mut self, address: SocketAddr) -> Result<(), Error> {
        let stream =
            TcpStream::connect_timeout(&address, socket::CONNECT_TIMEOUT).map_err(Error::lost)?;
        let (source, welcome) = handshake(&stream, self.link.options.hello(Some(&self.resume)))?;
        // A new `resume` means a new server process. The game is gone, so an entrant asks again.
        let lost_game = welcome.resume != self.resume && self.seated.take().is_some();
        self.repeated_ready = self.link.resume(stream, lost_game.then(|| self.link.ready()));
        self.source = source;
        self.resume = welcome.resume;
        Ok(())
    }
}

fn handshake(mut stream: &TcpStream, hello: Hello) -> Result<(Source, Welcome), Error> {
    let mut opening = MAGIC.to_vec();
    ClientMessage::Hello(hello).encode(Encoding::Binary, &mut opening);
    socket::configure(stream).map_err(Error::lost)?;
    stream.set_read_timeout(Some(WELCOME_TIMEOUT)).map_err(Error::lost)?;
    stream.write_all(&opening).map_err(Error::lost)?;
    let mut source = Source::new(stream.try_clone().map_err(Error::lost)?, Encoding::Binary);
    let welcome = source.welcome()?;
    stream.set_read_timeout(None).map_err(Error::lost)?;
    Ok((source, welcome))
}

struct Source {
    input: Box<dyn Read + Send>,
    chunk: Box<[u8]>,
    reader: Reader,
}

impl Source {
    fn new(input: impl Read + Send + 'static, encoding: Encoding) -> Self {
        Self {
            input: Box::new(input),
            chunk: vec![0; 64 << 10].into(),
            reader: Reader::of_server(encoding),
        }
    }

    fn welcome(&mut self) -> Result<Welcome, Error> {
        loop {
            match self.buffered()? {
                Some(ServerMessage::Welcome(welcome)) => return Ok(welcome),
                Some(ServerMessage::Error(error)) => return Err(error.into()),
                Some(_) => return Err(Error::protocol("its first message is not a welcome")),
                None => self.fill()?,
            }
        }
    }

    /// The next message that has already arrived.
    fn buffered(&mut self) -> Result<Option<ServerMessage>, Error> {
        if self.reader.unfinished().starts_with(b"HTTP") {
            return Err(Error::protocol(
                "it serves web pages. The server prints its game port at start",
            ));
        }
        while let Some(frame) = self.reader.next_frame().map_err(Error::protocol)? {
            if let Some(message) = ServerMessage::decode(frame).map_err(Error::protocol)? {
                return Ok(Some(message));
            }
        }
        Ok(None)
    }

    /// Waits for more bytes.
    fn fill(&mut self) -> Result<(), Error> {
        match self.input.read(&mut self.chunk) {
            Ok(0) => return Err(Error::Lost("the other end closed it".into())),
            Ok(count) => self.reader.push(&self.chunk[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                return Err(Error::Lost("the other end does not answer".into()));
            }
            Err(error) => return Err(Error::lost(error)),
        }
        Ok(())
    }
}
