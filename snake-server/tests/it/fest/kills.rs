//! `kill -9` at random moments of a real fest. `SNAKE_KILLS` says how often.

use std::{
    collections::{BTreeMap, HashSet},
    sync::mpsc::{self, Sender},
    thread,
    time::Duration,
};

use snake_bot::Strategy;
use snake_client::{Client, Options, SnakeInterface};
use snake_server::{
    fest::{stored_standings, views::StandingView},
    store::{ReadOnlyStore, Scope, Seq},
};
use snake_shared::{Outcome, Placing, replay::Replay};

use super::harness::entrant;
use crate::{
    kill_times::lifetimes,
    program::{Folder, Running, TIMEOUT},
};

const COMMAND: &str = "fest fest.toml --auto --port 0";
const CONNECTED: [(&str, Strategy); 2] = [("Ada", Strategy::Pathfinder), ("Bo", Strategy::Greedy)];

fn folder(format: &str) -> Folder {
    let top = format!(
        "name = 'Kills'\nformat = '{format}'\nseed = 7\nseats = 3\ngames = 3\ncountdown = 0\n\
         tick_ms = 60000\nmin_tick_ms = 0\ngrace = 3600\n[rules]\nwidth = 12\nheight = 12\nmax_ticks = 30\n"
    );
    let bots = [
        ("Cy", "pathfinder"),
        ("Di", "greedy"),
        ("Ed", "random"),
        ("Flo", "greedy"),
        ("Gus", "random"),
    ];
    let hosted = bots.map(|(name, bot)| entrant(name, &format!("bot = '{bot}'"))).concat();
    let connected = CONNECTED.map(|(name, _)| entrant(name, "")).concat();
    let folder = Folder::new();
    folder.write("fest.toml", &(top + &connected + &hosted));
    folder
}

/// Connects the entrants, which report each result the moment that they hear it.
fn connect(server: &Running, reports: Sender<Outcome>) {
    let address = server.after("listening on ");
    for (name, strategy) in CONNECTED {
        // A fest that is over hands out no tokens, and exits.
        let Some(token_line) = server.try_after(&format!("automated  {name} "), TIMEOUT) else {
            return;
        };
        let token = token_line.split_whitespace().next().unwrap();
        let options = Options::new().token(token).resume_for(Duration::ZERO);
        let Ok(mut client) = Client::connect(&address, options) else { return };
        let reports = reports.clone();
        thread::spawn(move || {
            client.start_game();
            while let Ok(outcome) = client.play(&mut strategy.player()) {
                _ = reports.send(outcome);
                client.start_game();
            }
        });
    }
}

/// Runs what is left of a fest, and checks that every game that was `reported` is stored once with
/// its replay. Gives the standings, and the results in each slot.
fn play_to_end(
    folder: &Folder,
    mut reported: Vec<Outcome>,
) -> (Vec<StandingView>, BTreeMap<String, Vec<Placing>>) {
    let mut server = folder.start(COMMAND);
    let (reports, heard) = mpsc::channel();
    connect(&server, reports);
    assert!(server.process.wait().unwrap().success());
    reported.extend(heard);

    let archive = ReadOnlyStore::open(&folder.path().join("snakefest.db")).unwrap();
    let db = archive.reader();
    let mut ids = HashSet::new();
    let mut slots = BTreeMap::new();
    for game in db.games(Scope::All, Seq::default()).map(Result::unwrap) {
        let id = game.outcome.game;
        let slot = game.slot.unwrap();
        let replay = Replay::from_bytes(&db.replay(id).unwrap().unwrap()).unwrap();
        assert!(replay.verify().is_ok() && *replay.outcome() == game.outcome);
        reported.retain(|outcome| *outcome != game.outcome);
        assert!(
            ids.insert(id) && slots.insert(slot, game.outcome.results).is_none(),
            "{id} is doubled"
        );
    }
    assert_eq!(reported, [], "these were lost");
    (stored_standings(db, &db.contests().unwrap()[0]).unwrap(), slots)
}

#[test]
fn no_reported_game_is_lost_or_doubled_and_the_table_is_that_of_an_unbroken_run() {
    let mut lifetimes = lifetimes(6, Duration::from_millis(30)).enumerate().peekable();
    let mut formats = ["swiss", "knockout", "round-robin"].into_iter().cycle();
    let mut heard_in_all = 0;
    while let (Some(_), Some(format)) = (lifetimes.peek(), formats.next()) {
        let broken = folder(format);
        let mut reported = Vec::new();
        while let Some(&(kill, lifetime)) = lifetimes.peek() {
            let mut server = broken.start(COMMAND);
            let (reports, heard) = mpsc::channel();
            // One kill in four comes during start-up, and the rest after none, one or two games.
            match (kill % 4).checked_sub(1) {
                None => drop(reports),
                Some(games) => {
                    connect(&server, reports);
                    reported.extend((0..games).map_while(|_| heard.recv_timeout(TIMEOUT).ok()));
                }
            }
            thread::sleep(lifetime);
            let ended = server.process.try_wait().unwrap();
            drop(server);
            reported.extend(heard);
            if let Some(status) = ended {
                assert!(status.success());
                break;
            }
            lifetimes.next();
        }
        heard_in_all += reported.len();
        assert_eq!(
            play_to_end(&broken, reported),
            play_to_end(&folder(format), Vec::new()),
            "{format}"
        );
    }
    println!("{heard_in_all} results were heard by a server's entrants before it was killed");
    assert!(heard_in_all > 0);
}
