//! Makes the views of a running fest.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use snake_shared::GameId;

use super::{Driver, Mode};
use crate::contest::{Division, Format, Token};
use crate::fest::bracket::{Bracket, HeatId, Standing, Who};
use crate::fest::present::{Activity, Presenter, Scene};
use crate::fest::view::{
    EntrantDetails, EntrantView, HostEntrantView, HostView, Qualification, View,
};

const LOG_LINES: usize = 40;
/// A shorter wait is only a player asking for its next game, and is not worth showing.
const NOTICEABLE: Duration = Duration::from_secs(1);

/// The heat sizes of the rounds to come, and how many rounds were drawn when they were worked out.
#[derive(Default)]
pub(super) struct Forecasts(HashMap<Division, (usize, Vec<Vec<usize>>)>);

impl Forecasts {
    pub fn forget(&mut self, division: Division) {
        self.0.remove(&division);
    }

    /// A large round-robin's is slow to work out, and holds until someone enters or leaves.
    fn refresh(&mut self, division: Division, bracket: &Bracket) {
        let drawn = bracket.rounds().len();
        let holds =
            |(from, _): &(usize, _)| bracket.shape().format == Format::RoundRobin && *from <= drawn;
        if !self.0.get(&division).is_some_and(holds) {
            let sizes = bracket.forecast().into_iter().map(|round| round.sizes).collect();
            self.0.insert(division, (drawn, sizes));
        }
    }

    fn of(&self, division: Division, bracket: &Bracket) -> &[Vec<usize>] {
        let (from, sizes) = &self.0[&division];
        sizes.get(bracket.rounds().len() - from..).unwrap_or_default()
    }
}

impl Driver {
    pub(super) fn publish(&mut self) {
        self.book
            .brackets()
            .for_each(|(division, bracket)| self.forecasts.refresh(division, bracket));
        let divisions = self.book.brackets().map(|(division, bracket)| {
            let mut view = self.presenter(division).division(self.forecasts.of(division, bracket));
            // A game that lost its last rival to a withdrawal is still played out, and counts.
            if self.calls.keys().any(|key| key.0 == division) {
                (view.over, view.podium) = (false, Vec::new());
            }
            view
        });
        let stalled = self.stalled.as_ref().map(|(error, _)| {
            format!("{error}. No result is lost, and the fest goes on once that is put right")
        });
        let view = View {
            name: self.programme.file.name.clone(),
            auto: self.programme.mode != Mode::Hosted,
            rehearsal: self.programme.mode == Mode::Rehearsal,
            paused: stalled.or_else(|| self.paused.clone()),
            over: self.is_over(),
            games: self.book.brackets().map(|(_, bracket)| bracket.games_counted()).sum(),
            divisions: divisions.collect(),
        };
        self.publisher.send_if_modified(|shown| {
            let is_new = **shown != view;
            *shown = Arc::new(view);
            is_new
        });
    }

    pub(super) fn host_view(&self) -> HostView {
        let mut entrants = Vec::new();
        for (division, bracket) in self.book.brackets() {
            let mut standings = bracket.standings();
            standings.sort_by_key(|standing| standing.who);
            entrants.extend(standings.iter().map(|standing| HostEntrantView {
                entrant: self.entrant(division, standing),
                token: self.token(division, standing.who),
                bot: self.field.get(division, standing.who).line.clone(),
            }));
        }
        HostView { entrants }
    }

    pub(super) fn entrant_view(&self, token: Token) -> Option<EntrantView> {
        let (division, name) = self.field.registry.owner_of(token)?;
        let bracket = self.book.bracket(division);
        let who = bracket.find(&name)?;
        let standing = bracket.standings().into_iter().find(|standing| standing.who == who)?;
        Some(self.entrant(division, &standing))
    }

    fn entrant(&self, division: Division, standing: &Standing) -> EntrantView {
        let (presenter, player) =
            (self.presenter(division), self.field.get(division, standing.who));
        let lateness = self.book.lateness(division, standing.who);
        let failures = self.book.failures(&player.name).filter(|_| division == Division::Automated);
        EntrantView {
            standing: presenter.standing(standing),
            presence: player.presence(),
            late: lateness.late,
            ticks: lateness.ticks,
            details: EntrantDetails {
                next_heat: presenter.next_heat(standing.who),
                failures: failures.unwrap_or_default().to_vec(),
            },
            log: player.log.last(LOG_LINES),
        }
    }

    fn presenter(&self, division: Division) -> Presenter<'_> {
        Presenter { division, bracket: self.book.bracket(division), scene: self }
    }
}

impl Scene for Driver {
    fn activity(&self, division: Division, heat: HeatId) -> Option<Activity> {
        let call = self.calls.get(&(division, heat))?;
        let grace = call.grace.filter(|grace| grace.waited >= NOTICEABLE);
        Some(Activity {
            live: call.game.as_ref().filter(|game| game.live.is_some()).map(|game| game.id),
            seating: call.game.is_some(),
            forfeit_in: grace.map(|grace| grace.left.as_millis().div_ceil(1000) as u64),
        })
    }

    fn is_missing(&self, division: Division, who: Who) -> bool {
        self.is_missing(division, who)
    }

    fn members(&self, division: Division, who: Who) -> Vec<String> {
        self.field.get(division, who).members.clone()
    }

    fn qualification(&self, division: Division, who: Who) -> Option<Qualification> {
        self.qualification(division, who)
    }

    fn faults(&self, game: GameId) -> Vec<String> {
        self.book.faults(game).to_vec()
    }
}
