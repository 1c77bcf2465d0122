//! One game as it is shown, whether live or replayed.

use snake_client::{Coordinate, GameId, Outcome, Pit, Snake};

/// For how many ticks the view stays on the place where your snake died.
const MOURNING: u32 = 15;

pub struct Scene {
    pub game: GameId,
    pub pit: Pit,
    pub you: Option<usize>,
    /// The snake that the viewer has picked to follow.
    pub focus: Option<usize>,
    pub outcome: Option<Outcome>,
    names: Vec<String>,
    last_seen: Vec<Coordinate>,
}

impl Scene {
    pub fn new(game: GameId, pit: Pit, names: Vec<String>, you: Option<usize>) -> Self {
        Self { game, pit, you, focus: None, outcome: None, names, last_seen: Vec::new() }
    }

    pub fn show(&mut self, pit: &Pit) {
        if let Some(own) = self.own().filter(|own| own.is_alive()) {
            self.last_seen = own.body().collect();
        }
        self.pit.clone_from(pit);
    }

    pub fn name(&self, id: usize) -> &str {
        self.names.get(id - 1).map_or("?", String::as_str)
    }

    pub fn own(&self) -> Option<Snake<'_>> {
        self.pit.snakes().find(|snake| Some(snake.id()) == self.you)
    }

    pub fn is_steering(&self) -> bool {
        self.outcome.is_none() && self.own().is_some_and(Snake::is_alive)
    }

    /// Where your snake lay, head first, for a while after it has died. Otherwise empty.
    pub fn remains(&self) -> &[Coordinate] {
        match self.own().and_then(Snake::death) {
            Some(death) if self.pit.tick() <= death.tick.saturating_add(MOURNING) => {
                &self.last_seen
            }
            _ => &[],
        }
    }

    /// The cell to keep in the middle, when the board is too large to show whole.
    pub fn centre(&self) -> Coordinate {
        let head = |id: Option<usize>| self.pit.living().find(|s| Some(s.id()) == id)?.head();
        head(self.focus)
            .or(head(self.you))
            .or(self.remains().first().copied())
            .or(self.pit.living().find_map(Snake::head))
            .unwrap_or(Coordinate::new(self.pit.size().x / 2, self.pit.size().y / 2))
    }

    /// The server's word counts once it is given: it may know rules that this version does not.
    pub fn rank(&self, id: usize) -> usize {
        let placing = self.outcome.as_ref().and_then(|outcome| outcome.results.get(id - 1));
        placing.map_or_else(|| self.pit.rank(id), |placing| placing.rank)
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

    /// Such as "ran into Ada at tick 31", once the snake is dead.
    pub fn fate(&self, snake: Snake<'_>) -> Option<String> {
        let death = snake.death()?;
        let how = death.describe(|id| self.names.get(id.checked_sub(1)?).map(String::as_str));
        Some(format!("{how} at tick {}", death.tick))
    }

    /// Who won, and where you came, in a sentence or two.
    pub fn verdict(&self) -> String {
        let standings = self.standings();
        let first: Vec<_> = standings.iter().filter(|snake| self.rank(snake.id()) == 1).collect();
        let winner = match first[..] {
            [only] if standings.len() == 1 => return format!("Game over, with {}.", apples(*only)),
            [only] if Some(only.id()) == self.you => {
                return format!("You won, with {}!", apples(*only));
            }
            [only] => format!("{} won.", self.name(only.id())),
            _ => format!("A draw between {} snakes.", first.len()),
        };
        let Some(own) = self.own() else { return winner };
        let (place, snakes) = (ordinal(self.rank(own.id())), standings.len());
        format!("{winner} You came {place} of {snakes}, with {}.", apples(own))
    }
}

fn apples(snake: Snake<'_>) -> String {
    match snake.score() {
        1 => "1 apple".into(),
        score => format!("{score} apples"),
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
