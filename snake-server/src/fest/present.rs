//! Turns the book, and what is going on right now, into views.

use snake_shared::GameId;

use super::book::Book;
use super::bracket::{Bracket, Heat, HeatId, Round, RoundKind, Standing, Who};
use super::record::History;
use super::view::{
    DivisionView, GameView, HeatLineView, HeatState, HeatView, NextHeat, Qualification, RoundView,
    StandingView,
};
use crate::contest::{Division, Format, name_key};
use crate::store::{Contest, Reader, StoreError};

/// A division shows as many of its latest rounds as hold this many heats.
const MOST_HEATS: usize = 1000;
const MOST_ROUNDS_TO_COME: usize = 10;

/// What is happening in a heat that has been started.
#[derive(Clone, Copy, Debug)]
pub struct Activity {
    pub live: Option<GameId>,
    /// A game has its players, whether or not it has started.
    pub seating: bool,
    pub forfeit_in: Option<u64>,
}

/// What a bracket does not know. The defaults are those of a fest that is not running.
pub trait Scene {
    fn activity(&self, _: Division, _: HeatId) -> Option<Activity> {
        None
    }

    fn is_missing(&self, _: Division, _: Who) -> bool {
        false
    }

    fn members(&self, division: Division, who: Who) -> Vec<String>;

    fn qualification(&self, division: Division, who: Who) -> Option<Qualification>;

    fn faults(&self, _: GameId) -> Vec<String> {
        Vec::new()
    }
}

/// A fest that is not running.
impl Scene for Book {
    fn members(&self, division: Division, who: Who) -> Vec<String> {
        let key = name_key(self.bracket(division).name(who));
        self.terms
            .teams
            .get(&division)
            .and_then(|teams| teams.get(&key))
            .cloned()
            .unwrap_or_default()
    }

    fn qualification(&self, division: Division, who: Who) -> Option<Qualification> {
        let failures = self.failures(self.bracket(division).name(who));
        let passed = failures.filter(|_| division == Division::Automated)?.is_empty();
        Some(if passed { Qualification::Passed } else { Qualification::Failed })
    }
}

/// Every division's standings, from the store alone.
pub fn stored_standings(
    db: Reader<'_>,
    contest: &Contest,
) -> Result<Vec<StandingView>, StoreError> {
    let book = Book::open(&History::read(db, contest)?)?;
    Ok(book
        .brackets()
        .flat_map(|(division, bracket)| Presenter { division, bracket, scene: &book }.standings())
        .collect())
}

pub struct Presenter<'a> {
    pub division: Division,
    pub bracket: &'a Bracket,
    pub scene: &'a dyn Scene,
}

impl Presenter<'_> {
    /// `to_come` has the heat sizes of the rounds that are not drawn yet.
    pub fn division(&self, to_come: &[Vec<usize>]) -> DivisionView {
        let (all, shape, over) =
            (self.bracket.rounds(), self.bracket.shape(), self.bracket.is_over());
        let shown = MOST_HEATS
            / all
                .last()
                .map_or(1, |round| round.heats.len())
                .max(all.first().map_or(1, |round| round.heats.len()));
        let shown = if shape.format == Format::Knockout { all.len() } else { shown.max(2) };
        let rounds: Vec<RoundView> = all
            .iter()
            .enumerate()
            .skip(all.len().saturating_sub(shown))
            .map(|(index, round)| self.round(index, round))
            .collect();
        let waiting = rounds
            .last()
            .and_then(|round| round.heats.iter().find(|heat| heat.state == HeatState::Drawn));
        let standings = self.bracket.standings();
        DivisionView {
            division: self.division,
            format: shape.format,
            seats: shape.seats,
            games_in_heat: shape.games,
            over,
            rounds_to_come: to_come.iter().take(MOST_ROUNDS_TO_COME).cloned().collect(),
            rounds_expected: all.iter().filter(|round| round.kind != RoundKind::PlayOff).count()
                + to_come.len(),
            next_heat: waiting.map(|heat| heat.number),
            rounds,
            podium: standings
                .iter()
                .filter(|it| over && it.is_on_podium())
                .map(|it| self.standing(it))
                .collect(),
            standings: standings.iter().map(|it| self.standing(it)).collect(),
        }
    }

    pub fn standings(&self) -> Vec<StandingView> {
        self.bracket.standings().iter().map(|it| self.standing(it)).collect()
    }

    pub fn standing(&self, it: &Standing) -> StandingView {
        StandingView {
            name: self.name(it.who),
            division: self.division,
            members: self.scene.members(self.division, it.who),
            rank: it.rank,
            status: it.status,
            points: it.merit.points(),
            margin: it.merit.margin(),
            games: it.tally.played,
            wins: it.tally.wins,
            mean_score: it.tally.apples as f64 / f64::from(it.tally.played.max(1)),
            tie_break: it.tie_break,
            qualification: self.scene.qualification(self.division, it.who),
        }
    }

    pub fn next_heat(&self, who: Who) -> Option<NextHeat> {
        let (id, heat) = self.bracket.heat_of(who)?;
        let view = self.heat(id, heat);
        Some(NextHeat {
            round: id.round + 1,
            title: title(id.round, self.bracket.rounds()[id.round].kind),
            heat: view.number,
            state: view.state,
            rivals: heat
                .entrants
                .iter()
                .filter(|&&other| other != who)
                .map(|&other| self.name(other))
                .collect(),
            live: view.live,
        })
    }

    fn name(&self, who: Who) -> String {
        self.bracket.name(who).to_owned()
    }

    fn round(&self, index: usize, round: &Round) -> RoundView {
        RoundView {
            number: index + 1,
            title: title(index, round.kind),
            heats: round
                .heats
                .iter()
                .enumerate()
                .map(|(number, heat)| self.heat(HeatId { round: index, heat: number }, heat))
                .collect(),
            byes: round.byes.iter().map(|&who| self.name(who)).collect(),
        }
    }

    fn heat(&self, id: HeatId, heat: &Heat) -> HeatView {
        let activity = self.scene.activity(self.division, id);
        let live = activity.and_then(|activity| activity.live);
        let sends_on = self.bracket.shape().format == Format::Knockout
            && self.bracket.rounds()[id.round].kind == RoundKind::Ordinary;
        let lines = heat.table.iter().map(|line| HeatLineView {
            name: self.name(line.who),
            place: line.place,
            points: line.tally.merit.points(),
            margin: line.tally.merit.margin(),
            absent: line.absent,
            advances: sends_on && heat.advances(line),
            tie_break: line.tie_break,
        });
        let games = self.bracket.log(id).into_iter().flat_map(|log| log.games()).map(
            |(game, played, void)| {
                let mut first = played.finishes.iter().filter(|finish| finish.rank == 1);
                let winner = first
                    .next()
                    .filter(|_| first.next().is_none())
                    .map(|finish| self.name(finish.who));
                GameView {
                    id: played.id,
                    number: game + 1,
                    play_off: game >= heat.games,
                    void,
                    winner,
                    faults: self.scene.faults(played.id),
                }
            },
        );
        let needed = heat
            .next
            .iter()
            .filter(|_| !activity.is_some_and(|it| it.seating))
            .flat_map(|next| &next.players);
        HeatView {
            number: id.heat + 1,
            state: match (live, activity) {
                (Some(_), _) => HeatState::Playing,
                _ if heat.is_over() => HeatState::Over,
                (None, Some(_)) => HeatState::Called,
                (None, None) => HeatState::Drawn,
            },
            entrants: lines.collect(),
            games: games.collect(),
            live,
            game_number: heat.next.as_ref().map(|next| next.game + 1),
            missing: needed
                .filter(|&&who| self.scene.is_missing(self.division, who))
                .map(|&who| self.name(who))
                .collect(),
            forfeit_in: activity.and_then(|activity| activity.forfeit_in),
        }
    }
}

pub fn title(round: usize, kind: RoundKind) -> String {
    match kind {
        RoundKind::Ordinary => format!("Round {}", round + 1),
        RoundKind::Final => "Final".into(),
        RoundKind::PlayOff => "Play-off".into(),
    }
}
