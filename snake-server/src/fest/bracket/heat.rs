//! One heat: its games, its table, and how its ties are settled.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::GameId;

use super::Who;
use super::points::{Finish, Merit, Tally};

/// The most play-off games that an entrant plays in one heat.
pub const MOST_PLAY_OFFS: usize = 3;

/// A stored game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub id: GameId,
    pub finishes: Vec<Finish>,
}

/// Every game that a heat has played. Only the current take of each game counts: the rest are void.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub(super) played: BTreeMap<(usize, u32), Played>,
    pub(super) takes: BTreeMap<usize, u32>,
}

impl Log {
    pub(super) fn take(&self, game: usize) -> u32 {
        self.takes.get(&game).copied().unwrap_or(0)
    }

    pub(super) fn counted(&self, game: usize) -> Option<&Played> {
        self.played.get(&(game, self.take(game)))
    }

    /// Each game's number in the heat, the game, and whether it is void.
    pub fn games(&self) -> impl Iterator<Item = (usize, &Played, bool)> {
        self.played.iter().map(|(&(game, take), played)| (game, played, take != self.take(game)))
    }
}

/// What parted an entrant from another with the same points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    Margin,
    PlayOff,
    Draw,
}

/// A line of a heat's table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub who: Who,
    pub place: usize,
    pub tally: Tally,
    pub play_offs: Tally,
    /// Forfeited or withdrew, and so is placed after all who stayed.
    pub absent: bool,
    pub tie_break: Option<TieBreak>,
    /// What the play-offs say: the greater is the better.
    play_off_key: Vec<Merit>,
}

/// A game to play: its number in the heat, and who takes each seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Next {
    pub game: usize,
    pub players: Vec<Who>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heat {
    /// In the seats of the first game.
    pub entrants: Vec<Who>,
    /// Games before any play-off.
    pub games: usize,
    /// The places that must be parted from the place below.
    pub(super) cuts: Vec<usize>,
    /// Best first.
    pub table: Vec<Line>,
    /// `None` once the heat is over.
    pub next: Option<Next>,
}

/// What a heat needs to know of its fest.
pub(super) struct Facts<'a> {
    pub log: &'a Log,
    pub seats: usize,
    pub absent: &'a dyn Fn(Who) -> bool,
    pub lot: &'a dyn Fn(Who) -> u64,
}

impl Heat {
    pub(super) fn new(entrants: Vec<Who>, games: usize, cuts: Vec<usize>) -> Self {
        Self { entrants, games, cuts, table: Vec::new(), next: None }
    }

    pub fn is_over(&self) -> bool {
        self.next.is_none()
    }

    /// Works out the table and the next game afresh.
    pub(super) fn score(&mut self, facts: &Facts<'_>) {
        let line = |&who| Line {
            who,
            place: 0,
            tally: Tally::default(),
            play_offs: Tally::default(),
            absent: (facts.absent)(who),
            tie_break: None,
            play_off_key: Vec::new(),
        };
        self.table = self.entrants.iter().map(line).collect();
        self.next = self.count_games(facts.log);
        let play_offs: Vec<&Played> =
            (self.games..).map_while(|game| facts.log.counted(game)).collect();
        self.count_play_offs(&play_offs, facts.seats);
        self.table.sort_by(|a, b| b.key().cmp(&a.key()));
        if self.next.is_none() {
            let game = self.games + play_offs.len();
            self.next = self.next_play_off(&play_offs, facts).map(|players| seated(game, players));
        }
        self.place(facts.lot);
    }

    /// Adds up the ordinary games, and gives the first that is still to be played.
    fn count_games(&mut self, log: &Log) -> Option<Next> {
        let present: Vec<Who> =
            self.table.iter().filter(|line| !line.absent).map(|line| line.who).collect();
        let mut next = None;
        for game in 0..self.games {
            let finishes = match log.counted(game) {
                Some(played) => &played.finishes[..],
                None if present.len() < 2 => &[],
                None => {
                    next.get_or_insert_with(|| seated(game, present.clone()));
                    continue;
                }
            };
            for line in &mut self.table {
                line.tally += match finishes {
                    [] if !line.absent => Tally::walkovers(1),
                    _ => Tally::of_game(line.who, finishes, self.entrants.len()),
                };
            }
        }
        next
    }

    /// A tie that fits in one pit is sudden death. A larger one is a little league, ranked by mean points.
    fn count_play_offs(&mut self, play_offs: &[&Played], seats: usize) {
        for index in 0..self.table.len() {
            let is_league = !play_offs.is_empty() && self.level_with(&self.table[index]) > seats;
            let line = &mut self.table[index];
            for played in play_offs.iter().filter(|played| played.has(line.who)) {
                let tally = Tally::of_game(line.who, &played.finishes, played.finishes.len());
                line.play_offs += tally;
                line.play_off_key.push(tally.merit.without_margin());
            }
            if is_league {
                line.play_off_key = vec![line.play_offs.mean().without_margin()];
            }
        }
    }

    /// How many have this line's points and margin. The absent count, so that leaving cannot change a play-off's kind.
    fn level_with(&self, line: &Line) -> usize {
        self.table.iter().filter(|other| other.tally.merit == line.tally.merit).count()
    }

    fn next_play_off(&self, play_offs: &[&Played], facts: &Facts<'_>) -> Option<Vec<Who>> {
        let seats = facts.seats;
        let leagues = self
            .ties(|a, b| a.tally.merit == b.tally.merit)
            .filter(|tie| self.level_with(&tie[0]) > seats);
        let mut sudden_deaths =
            self.ties(|a, b| a.key() == b.key()).filter(|tie| self.level_with(&tie[0]) <= seats);
        leagues.filter_map(|tie| league_game(tie, play_offs, facts)).next().or_else(|| {
            let tie =
                sudden_deaths.find(|tie| (tie[0].play_offs.played as usize) < MOST_PLAY_OFFS)?;
            Some(tie.iter().map(|line| line.who).collect())
        })
    }

    /// The runs of equal lines that lie across a cut.
    fn ties(&self, equal: fn(&Line, &Line) -> bool) -> impl Iterator<Item = &[Line]> {
        let mut start = 0;
        self.table.chunk_by(move |a, b| a.absent == b.absent && equal(a, b)).filter(move |run| {
            start += run.len();
            !run[0].absent && crosses(&self.cuts, start - run.len(), start)
        })
    }

    fn place(&mut self, lot: &dyn Fn(Who) -> u64) {
        let is_over = self.is_over();
        let breaks: Vec<_> = self
            .table
            .iter()
            .map(|line| is_over.then(|| tie_break(line, &self.table)).flatten())
            .collect();
        for (line, tie_break) in self.table.iter_mut().zip(breaks) {
            line.tie_break = tie_break;
        }
        let mut start = 0;
        for run in self.table.chunk_by_mut(|a, b| a.key() == b.key()) {
            // A play-off that nobody comes to must still part its entrants.
            let is_drawn = is_over
                && (!run[0].absent || self.games == 0)
                && crosses(&self.cuts, start, start + run.len());
            if is_drawn {
                run.sort_by_key(|line| lot(line.who));
            }
            for (offset, line) in run.iter_mut().enumerate() {
                line.place = start + 1;
                if is_drawn {
                    (line.place, line.tie_break) = (start + offset + 1, Some(TieBreak::Draw));
                }
            }
            start += run.len();
        }
    }
}

impl Line {
    fn key(&self) -> (Reverse<bool>, Merit, &[Merit]) {
        (Reverse(self.absent), self.tally.merit, &self.play_off_key)
    }
}

impl Played {
    fn has(&self, who: Who) -> bool {
        self.finishes.iter().any(|finish| finish.who == who)
    }
}

fn crosses(cuts: &[usize], start: usize, end: usize) -> bool {
    cuts.iter().any(|&cut| start < cut && cut < end)
}

/// Each game moves everyone along one seat.
fn seated(game: usize, mut players: Vec<Who>) -> Next {
    let by = game % players.len();
    players.rotate_left(by);
    Next { game, players }
}

fn tie_break(line: &Line, table: &[Line]) -> Option<TieBreak> {
    let differs_only_in_margin = |other: &Line| {
        let (own, theirs) = (line.tally.merit, other.tally.merit);
        !other.absent && own != theirs && own.without_margin() == theirs.without_margin()
    };
    match line {
        Line { absent: true, .. } => None,
        _ if line.play_offs.played > 0 => Some(TieBreak::PlayOff),
        _ => table.iter().any(differs_only_in_margin).then_some(TieBreak::Margin),
    }
}

/// The next game of a play-off league: those who have played least, and met least.
fn league_game(
    tie: &[Line],
    play_offs: &[&Played],
    &Facts { seats, lot, .. }: &Facts<'_>,
) -> Option<Vec<Who>> {
    let quota = MOST_PLAY_OFFS.min(tie.len() - 1) as u32;
    let mut waiting: Vec<&Line> = tie.iter().filter(|line| line.play_offs.played < quota).collect();
    waiting.sort_by_key(|line| lot(line.who));
    let mut players: Vec<Who> = Vec::new();
    while players.len() < seats {
        let shared: Vec<&&Played> =
            play_offs.iter().filter(|game| players.iter().any(|&who| game.has(who))).collect();
        let meetings = |who| shared.iter().filter(|game| game.has(who)).count();
        let best = (0..waiting.len())
            .min_by_key(|&index| (waiting[index].play_offs.played, meetings(waiting[index].who)));
        let Some(index) = best else { break };
        players.push(waiting.remove(index).who);
    }
    (players.len() >= 2).then_some(players)
}
