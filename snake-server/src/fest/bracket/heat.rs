//! One heat: its games, its table, and how its ties are settled.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::GameId;

use super::ids::EntrantId;
use super::points::{EntrantResult, SortKey, Totals};

/// The most play-off games that an entrant plays in one heat.
pub const MAX_PLAY_OFFS: u64 = 3;

/// A stored game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameResult {
    pub id: GameId,
    pub results: Vec<EntrantResult>,
}

/// Every game that a heat has played. Only the latest attempt at each game counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameLog {
    pub(super) played: BTreeMap<(usize, u32), GameResult>,
    pub(super) attempts: BTreeMap<usize, u32>,
}

impl GameLog {
    pub(super) fn attempt(&self, game: usize) -> u32 {
        self.attempts.get(&game).copied().unwrap_or(0)
    }

    pub(super) fn counted(&self, game: usize) -> Option<&GameResult> {
        self.played.get(&(game, self.attempt(game)))
    }

    /// Each game's number in the heat, the game, and whether it is void.
    pub fn games(&self) -> impl Iterator<Item = (usize, &GameResult, bool)> {
        self.played
            .iter()
            .map(|(&(game, attempt), played)| (game, played, attempt != self.attempt(game)))
    }
}

/// What separated an entrant from another with the same points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    Margin,
    PlayOff,
    Draw,
}

/// A row of a heat's table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeatRow {
    pub entrant: EntrantId,
    pub place: usize,
    pub totals: Totals,
    pub play_offs: Totals,
    /// Forfeited or withdrew, and so is placed after all who stayed.
    pub absent: bool,
    pub tie_break: Option<TieBreak>,
    /// Its play-off results. A greater value ranks higher.
    play_off_key: Vec<SortKey>,
}

/// A game to play: its number in the heat, and who takes each seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextGame {
    pub game: usize,
    pub players: Vec<EntrantId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heat {
    /// In the order of their seats in the first game.
    pub entrants: Vec<EntrantId>,
    /// Games before any play-off.
    pub games: usize,
    /// The places that may not be shared with the place below, so that a tie there is played off.
    pub(super) cutoffs: Vec<usize>,
    /// Best first.
    pub table: Vec<HeatRow>,
    /// `None` once the heat is over.
    pub next: Option<NextGame>,
}

/// What scoring a heat needs from the rest of the bracket.
pub(super) struct ScoringInput<'a> {
    pub log: &'a GameLog,
    pub seats: usize,
    pub absent: &'a dyn Fn(EntrantId) -> bool,
    pub random_key: &'a dyn Fn(EntrantId) -> u64,
}

impl Heat {
    pub(super) fn new(entrants: Vec<EntrantId>, games: usize, cutoffs: Vec<usize>) -> Self {
        Self { entrants, games, cutoffs, table: Vec::new(), next: None }
    }

    pub fn is_over(&self) -> bool {
        self.next.is_none()
    }

    /// In a knockout, whether the entrant of `row` goes through to the next round.
    pub fn advances(&self, row: &HeatRow) -> bool {
        self.is_over() && !row.absent && row.place <= self.entrants.len().div_ceil(2)
    }

    /// Works out the table and the next game afresh.
    pub(super) fn score(&mut self, input: &ScoringInput<'_>) {
        let row =
            |&entrant| HeatRow { entrant, absent: (input.absent)(entrant), ..HeatRow::default() };
        self.table = self.entrants.iter().map(row).collect();
        self.next = self.count_games(input.log);
        let play_offs: Vec<&GameResult> =
            (self.games..).map_while(|game| input.log.counted(game)).collect();
        self.count_play_offs(&play_offs, input.seats);
        self.table.sort_by(|a, b| b.key().cmp(&a.key()));
        if self.next.is_none() {
            let game = self.games + play_offs.len();
            self.next =
                self.next_play_off(&play_offs, input).map(|players| rotate_seats(game, players));
        }
        self.assign_places(input.random_key);
    }

    /// Adds up the ordinary games, and gives the first that is still to be played.
    fn count_games(&mut self, log: &GameLog) -> Option<NextGame> {
        let present: Vec<EntrantId> =
            self.table.iter().filter(|row| !row.absent).map(|row| row.entrant).collect();
        let mut next = None;
        for game in 0..self.games {
            let results = match log.counted(game) {
                Some(played) => &played.results[..],
                None if present.len() < 2 => &[],
                None => {
                    next.get_or_insert_with(|| rotate_seats(game, present.clone()));
                    continue;
                }
            };
            for row in &mut self.table {
                row.totals += match results {
                    [] if !row.absent => Totals::walkovers(1),
                    _ => Totals::of_game(row.entrant, results, self.entrants.len()),
                };
            }
        }
        next
    }

    /// A tie that fits in one pit is sudden death. A larger one is a league, ranked by mean points.
    fn count_play_offs(&mut self, play_offs: &[&GameResult], seats: usize) {
        for index in 0..self.table.len() {
            let is_league =
                !play_offs.is_empty() && self.count_tied_with(&self.table[index]) > seats;
            let row = &mut self.table[index];
            for played in play_offs.iter().filter(|played| played.includes(row.entrant)) {
                let totals = Totals::of_game(row.entrant, &played.results, played.results.len());
                row.play_offs += totals;
                row.play_off_key.push(totals.sort_key.without_margin());
            }
            if is_league {
                row.play_off_key = vec![row.play_offs.mean().without_margin()];
            }
        }
    }

    /// How many rows have these points and this margin. Absent entrants are counted, so that
    /// leaving cannot turn a league into sudden death.
    fn count_tied_with(&self, row: &HeatRow) -> usize {
        self.table.iter().filter(|other| other.totals.sort_key == row.totals.sort_key).count()
    }

    fn next_play_off(
        &self,
        play_offs: &[&GameResult],
        input: &ScoringInput<'_>,
    ) -> Option<Vec<EntrantId>> {
        let is_league = |tie: &&[HeatRow]| self.count_tied_with(&tie[0]) > input.seats;
        let mut leagues =
            self.ties(|a, b| a.totals.sort_key == b.totals.sort_key).filter(is_league);
        let mut sudden_deaths = self.ties(|a, b| a.key() == b.key()).filter(|tie| !is_league(tie));
        leagues.find_map(|tie| league_game(tie, play_offs, input)).or_else(|| {
            let tie = sudden_deaths.find(|tie| tie[0].play_offs.played.games < MAX_PLAY_OFFS)?;
            Some(tie.iter().map(|row| row.entrant).collect())
        })
    }

    /// The runs of equal rows that span a cutoff.
    fn ties(&self, equal: fn(&HeatRow, &HeatRow) -> bool) -> impl Iterator<Item = &[HeatRow]> {
        let mut start = 0;
        self.table.chunk_by(move |a, b| a.absent == b.absent && equal(a, b)).filter(move |run| {
            start += run.len();
            !run[0].absent && spans_cutoff(&self.cutoffs, start - run.len(), start)
        })
    }

    fn assign_places(&mut self, random_key: &dyn Fn(EntrantId) -> u64) {
        let is_over = self.is_over();
        if is_over {
            for index in 0..self.table.len() {
                self.table[index].tie_break = tie_break(&self.table[index], &self.table);
            }
        }
        let mut start = 0;
        for run in self.table.chunk_by_mut(|a, b| a.key() == b.key()) {
            // A play-off that nobody comes to must still separate its entrants.
            let is_drawn = is_over
                && (!run[0].absent || self.games == 0)
                && spans_cutoff(&self.cutoffs, start, start + run.len());
            if is_drawn {
                run.sort_by_key(|row| random_key(row.entrant));
            }
            for (offset, row) in run.iter_mut().enumerate() {
                row.place = start + 1;
                if is_drawn {
                    row.place += offset;
                    row.tie_break = Some(TieBreak::Draw);
                }
            }
            start += run.len();
        }
    }
}

impl HeatRow {
    fn key(&self) -> (Reverse<bool>, SortKey, &[SortKey]) {
        (Reverse(self.absent), self.totals.sort_key, &self.play_off_key)
    }
}

impl GameResult {
    fn includes(&self, entrant: EntrantId) -> bool {
        self.results.iter().any(|result| result.entrant == entrant)
    }
}

fn spans_cutoff(cutoffs: &[usize], start: usize, end: usize) -> bool {
    cutoffs.iter().any(|&cutoff| start < cutoff && cutoff < end)
}

/// Each game moves everyone along one seat.
fn rotate_seats(game: usize, mut players: Vec<EntrantId>) -> NextGame {
    let by = game % players.len();
    players.rotate_left(by);
    NextGame { game, players }
}

fn tie_break(row: &HeatRow, table: &[HeatRow]) -> Option<TieBreak> {
    let own = row.totals.sort_key;
    let differs_only_in_margin = |other: &HeatRow| {
        let theirs = other.totals.sort_key;
        !other.absent && own != theirs && own.without_margin() == theirs.without_margin()
    };
    match row {
        HeatRow { absent: true, .. } => None,
        _ if row.play_offs.played.games > 0 => Some(TieBreak::PlayOff),
        _ => table.iter().any(differs_only_in_margin).then_some(TieBreak::Margin),
    }
}

/// The next game of a play-off league: the entrants who have played least, and met least.
fn league_game(
    tie: &[HeatRow],
    play_offs: &[&GameResult],
    &ScoringInput { seats, random_key, .. }: &ScoringInput<'_>,
) -> Option<Vec<EntrantId>> {
    let quota = MAX_PLAY_OFFS.min(tie.len() as u64 - 1);
    let mut waiting: Vec<&HeatRow> =
        tie.iter().filter(|row| row.play_offs.played.games < quota).collect();
    waiting.sort_by_key(|row| random_key(row.entrant));
    let mut players: Vec<EntrantId> = Vec::new();
    while players.len() < seats {
        let has_player = |game: &&&GameResult| players.iter().any(|&id| game.includes(id));
        let shared: Vec<_> = play_offs.iter().filter(has_player).collect();
        let meetings = |id| shared.iter().filter(|game| game.includes(id)).count();
        let priority = |row: &HeatRow| (row.play_offs.played.games, meetings(row.entrant));
        let best = (0..waiting.len()).min_by_key(|&index| priority(waiting[index]));
        let Some(index) = best else { break };
        players.push(waiting.remove(index).entrant);
    }
    (players.len() >= 2).then_some(players)
}
