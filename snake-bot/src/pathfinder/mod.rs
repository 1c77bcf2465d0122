//! The bot that follows shortest paths to the apples that it reaches first.

mod escape;
mod routes;
mod timetable;

use snake_client::{
    Coordinate, Direction, HeadOn, Pit, Player, Snake, SnakeInterface, Turn, Winner,
};

pub use self::escape::Lookout;
use self::{
    routes::Routes,
    timetable::{NEVER, Place, Timetable},
};
use crate::dice::Dice;

/// Apples that are checked for a way out before the snake gives up on eating for this tick.
const APPLES_TRIED: usize = 4;

/// With less health than this many crossings of the board, any apple is worth a try.
const HUNGRY_CROSSINGS: u32 = 2;

#[derive(Default)]
pub struct Pathfinder {
    dice: Dice,
    now: Timetable,
    /// The timetable once a path has been followed.
    later: Timetable,
    rivals: Routes,
    own: Routes,
    onward: Routes,
    path: Vec<Place>,
}

impl Player for Pathfinder {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.dice = Dice::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let pit = snake.pit();
        if let Some(way) = self.choose(pit, pit.snake(snake.id()), head) {
            snake.face(way);
        }
    }
}

impl Pathfinder {
    fn choose(&mut self, pit: &Pit, own: Snake, head: Coordinate) -> Option<Direction> {
        self.now.read(pit, own);
        let heads = rivals(pit, own).filter_map(Snake::head).map(|head| self.now.place(head));
        self.rivals.start(&self.now, heads, 0);
        self.rivals.fill(&self.now, |_, _| true);

        let crossing = (pit.size().x + pit.size().y) as u32;
        let hungry = own.health().is_some_and(|health| health < HUNGRY_CROSSINGS * crossing);
        self.towards_apple(pit, own, head, false)
            .or_else(|| hungry.then(|| self.towards_apple(pit, own, head, true))?)
            .or_else(|| self.towards_room(pit, own, head))
    }

    /// The first step to the nearest apple that it reaches first and can get away from.
    /// A `desperate` snake does not mind who is first.
    fn towards_apple(
        &mut self,
        pit: &Pit,
        own: Snake,
        head: Coordinate,
        desperate: bool,
    ) -> Option<Direction> {
        let Self { now, later, rivals: theirs, own: routes, onward, path, .. } = self;
        let wins_ties = rivals(pit, own).all(|rival| gains_head_on(pit, own, rival));
        let is_first = |place, time| time < theirs.arrival(place);
        let allowed = |place, time| match time {
            1 => !risks_head_on(pit, own, now.cell(place)),
            _ => desperate || is_first(place, time - u32::from(wins_ties)),
        };
        routes.start(now, [now.place(head)], 0);
        for _ in 0..APPLES_TRIED {
            let apple = routes.find(now, allowed, |place| now.has_apple(place))?;
            routes.trace(now, apple, path);
            follow(later, now, path);
            let time = path.len() as u32;
            if escape::lasts_until(later, onward, apple, time) == NEVER {
                return head.direction_to(now.cell(path[0]));
            }
        }
        None
    }

    /// The step that lasts longest, and then leaves it first to the most cells.
    fn towards_room(&mut self, pit: &Pit, own: Snake, head: Coordinate) -> Option<Direction> {
        let Self { dice, now, later, rivals, onward, .. } = self;
        let merits = Turn::ALL.map(|turn| {
            let way = own.heading().turned(turn);
            let cell = head.step(way);
            pit.is_safe(cell).then(|| {
                let place = now.place(cell);
                follow(later, now, &[place]);
                let lasts = escape::lasts_until(later, onward, place, 1);
                onward.start(later, [place], 1);
                let territory = onward.fill(later, |place, time| time < rivals.arrival(place));
                (way, (lasts == NEVER, !risks_head_on(pit, own, cell), lasts, territory))
            })
        });
        let safe = merits.into_iter().flatten();
        let best = safe.clone().map(|(_, merit)| merit).max()?;
        dice.pick(safe.filter(|&(_, merit)| merit == best).map(|(way, _)| way))
    }
}

/// Makes `later` the timetable of a snake that has taken `path`, eating on the way.
fn follow(later: &mut Timetable, now: &Timetable, path: &[Place]) {
    later.copy(now);
    for (&place, time) in path.iter().zip(1..) {
        later.enter(place, time);
    }
}

fn rivals<'a>(pit: &'a Pit, own: Snake) -> impl Iterator<Item = Snake<'a>> {
    let id = own.id();
    pit.living().filter(move |snake| snake.id() != id)
}

/// Whether a rival could meet this snake on `cell` next tick, in a head-on that is no gain.
fn risks_head_on(pit: &Pit, own: Snake, cell: Coordinate) -> bool {
    rivals(pit, own).any(|rival| {
        rival.head().is_some_and(|head| head.distance(cell) == 1) && !gains_head_on(pit, own, rival)
    })
}

/// A head-on is a gain if this snake lives through it, or if it ends the game in its favour.
fn gains_head_on(pit: &Pit, own: Snake, rival: Snake) -> bool {
    let rules = pit.rules();
    if rules.head_on == HeadOn::LongerWins && own.length() != rival.length() {
        return own.length() > rival.length();
    }
    rules.winner == Winner::Score
        && pit.living().count() == 2
        && pit.snakes().all(|other| other.id() == own.id() || other.score() < own.score())
}
