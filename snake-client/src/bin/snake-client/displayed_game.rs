//! One game as it is displayed, whether live or replayed.

use snake_client::{Cause, Coordinate, Death, Direction, GameId, Outcome, Pit, Placing, Snake};

use crate::keys::Press;

/// For how many ticks a dead snake is still shown, and the view stays where yours died.
const DEAD_SNAKE_TICKS: u32 = 15;

pub struct DisplayedGame {
    pub id: GameId,
    pub pit: Pit,
    pub you: Option<usize>,
    /// The snake that the viewer has picked to follow.
    pub focus: Option<usize>,
    /// The direction that you have chosen during a countdown.
    pub aim: Option<Direction>,
    pub outcome: Option<Outcome>,
    /// Why the game does not count. It then stays as it was, and gets no outcome.
    pub void: Option<String>,
    names: Vec<String>,
    /// For each dead snake, where it last lay. Empty if its death was not seen.
    dead_bodies: Vec<Vec<Coordinate>>,
}

impl DisplayedGame {
    pub fn new(id: GameId, pit: Pit, names: Vec<String>, you: Option<usize>) -> Self {
        let dead_bodies = vec![Vec::new(); pit.snakes().len()];
        Self { id, pit, you, focus: None, aim: None, outcome: None, void: None, names, dead_bodies }
    }

    pub fn show(&mut self, pit: &Pit) {
        // Only a broken server changes the number of snakes, and ids must stay in range.
        if pit.snakes().len() != self.dead_bodies.len() {
            return;
        }
        for (before, dead_bodies) in self.pit.snakes().zip(&mut self.dead_bodies) {
            let death = pit.snake(before.id()).death();
            // A live snapshot may be skipped, and then the place of a death is known only roughly.
            let seen =
                |death: Death| Some(before.id()) == self.you || death.tick == self.pit.tick() + 1;
            if before.is_alive() && death.is_some_and(seen) {
                *dead_bodies = before.body().collect();
            }
        }
        self.aim.take_if(|_| pit.tick() != self.pit.tick());
        self.pit.clone_from(pit);
    }

    /// Turns your snake on the spot, in any direction but backwards.
    pub fn take_aim(&mut self, press: Press) {
        let Some(own) = self.own() else { return };
        let aim = press.applied_to(self.heading(own));
        if aim != own.heading().opposite() {
            self.aim = Some(aim);
        }
    }

    pub fn heading(&self, snake: Snake<'_>) -> Direction {
        self.aim.filter(|_| Some(snake.id()) == self.you).unwrap_or(snake.heading())
    }

    pub fn name(&self, id: usize) -> &str {
        self.names.get(id - 1).map_or("?", String::as_str)
    }

    pub fn own(&self) -> Option<Snake<'_>> {
        self.pit.snakes().find(|snake| Some(snake.id()) == self.you)
    }

    pub fn is_steering(&self) -> bool {
        !self.has_ended() && self.own().is_some_and(Snake::is_alive)
    }

    /// Whether there is a result to show, or word that there will be none.
    pub fn has_ended(&self) -> bool {
        self.outcome.is_some() || self.void.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.has_ended() || self.pit.is_over()
    }

    /// Where the snakes that have just died lay, head first. While you steer there are none, since
    /// they would look like obstacles.
    pub fn dead_bodies(&self) -> impl Iterator<Item = &[Coordinate]> {
        let shown = !self.is_steering();
        (1..=self.dead_bodies.len()).filter(move |_| shown).filter_map(|id| self.dead_body(id))
    }

    fn dead_body(&self, id: usize) -> Option<&[Coordinate]> {
        let age = self.pit.tick().saturating_sub(self.pit.snake(id).death()?.tick);
        Some(&*self.dead_bodies[id - 1])
            .filter(|cells| age <= DEAD_SNAKE_TICKS && !cells.is_empty())
    }

    /// The cell to keep in the middle, when the board is too large to show whole.
    pub fn centre(&self) -> Coordinate {
        let head = |id: usize| self.pit.snake(id).head().or_else(|| Some(self.dead_body(id)?[0]));
        let chosen = self.focus.into_iter().chain(self.you).find_map(head);
        chosen
            .or_else(|| self.pit.living().find_map(Snake::head))
            .or_else(|| Some(self.dead_bodies().next()?[0]))
            .unwrap_or(Coordinate::new(self.pit.size().x / 2, self.pit.size().y / 2))
    }

    /// The server's result for a snake, which overrides the pit once it arrives. The last ticks may
    /// have been missed while reconnecting, and the server may know rules that this version does
    /// not.
    fn placing(&self, id: usize) -> Option<&Placing> {
        self.outcome.as_ref()?.results.get(id - 1)
    }

    pub fn rank(&self, id: usize) -> usize {
        self.placing(id).map_or_else(|| self.pit.rank(id), |placing| placing.rank)
    }

    pub fn score(&self, id: usize) -> u32 {
        self.placing(id).map_or(self.pit.snake(id).score(), |placing| placing.score)
    }

    pub fn death(&self, id: usize) -> Option<Death> {
        self.placing(id).map_or(self.pit.snake(id).death(), |placing| placing.death)
    }

    /// Best first.
    pub fn standings(&self) -> Vec<Snake<'_>> {
        let mut snakes: Vec<_> = self.pit.snakes().collect();
        snakes.sort_by_cached_key(|snake| self.rank(snake.id()));
        snakes
    }

    /// Follows the next snake down the standings, or up, going round at the ends.
    pub fn shift_focus(&mut self, down: bool) {
        let mut order: Vec<_> = self.standings().into_iter().map(Snake::id).collect();
        if !down {
            order.reverse();
        }
        let place = order.iter().position(|&id| Some(id) == self.focus);
        self.focus = place.and_then(|place| order.get(place + 1)).or(order.first()).copied();
    }

    /// Such as "ran into Ada".
    pub fn describe(&self, death: Death) -> String {
        death.describe(|id| self.names.get(id.checked_sub(1)?).map(String::as_str))
    }

    /// Why you died, in a sentence.
    pub fn death_message(&self) -> Option<String> {
        let death = self.death(self.you?)?;
        let how = match death.cause {
            Cause::Itself => "ran into yourself".into(),
            _ => self.describe(death),
        };
        Some(format!("You {how} at tick {}.", death.tick))
    }

    /// Where you came, and who won, in a sentence or two.
    pub fn result_message(&self) -> String {
        if let Some(reason) = &self.void {
            return format!("No result: {reason}.");
        }
        let ids = 1..=self.pit.snakes().len();
        // A server that sends no `void` gives every snake the same fault.
        let fault = |id| self.placing(id)?.fault.as_deref();
        if let Some(reason) = fault(1).filter(|_| !self.pit.is_over())
            && ids.clone().all(|id| fault(id) == Some(reason))
        {
            return format!("No result: {reason}.");
        }
        let snakes = *ids.end();
        let first: Vec<_> = ids.filter(|&id| self.rank(id) == 1).collect();
        let winner = match first[..] {
            [only] if snakes == 1 => return format!("Game over, with {}.", self.apples(only)),
            [only] if Some(only) == self.you => {
                return format!("You won, with {}!", self.apples(only));
            }
            [only] => format!("{} won.", self.name(only)),
            [one, other] => format!("{} and {} drew.", self.name(one), self.name(other)),
            _ => format!("A draw between {} snakes.", first.len()),
        };
        let Some(you) = self.you else { return winner };
        let place = ordinal(self.rank(you));
        format!("You came {place} of {snakes}, with {}. {winner}", self.apples(you))
    }

    fn apples(&self, id: usize) -> String {
        match self.score(id) {
            1 => "1 apple".into(),
            score => format!("{score} apples"),
        }
    }
}

fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
