//! The bot that follows shortest paths to the apples that it reaches first.

mod escape;
mod occupancy;
mod path_search;

use snake_client::{
    Canvas, Color, Coordinate, Direction, HeadOn, Pit, Player, Snake, SnakeInterface, Turn, Winner,
};

use self::occupancy::CellIndex;
pub use self::{
    escape::EscapeSearch,
    occupancy::{NEVER, Occupancy},
    path_search::PathSearch,
};
use crate::rng::BotRng;

/// Apples that are checked for a way out before the snake gives up on eating for this tick.
const APPLES_TRIED: usize = 4;

/// With less health than this many crossings of the board, any apple is worth a try.
const HUNGRY_CROSSINGS: u32 = 2;

#[derive(Default)]
pub struct Pathfinder {
    rng: BotRng,
    now: Occupancy,
    /// The occupancy once a path has been followed.
    later: Occupancy,
    rivals: PathSearch,
    own: PathSearch,
    onward: PathSearch,
    path: Vec<CellIndex>,
}

impl Player for Pathfinder {
    fn game_started(&mut self, snake: &mut dyn SnakeInterface) {
        self.rng = BotRng::new(snake.bot_seed());
    }

    fn update_state(&mut self, snake: &mut dyn SnakeInterface) {
        let Some(head) = snake.head() else { return };
        let pit = snake.pit();
        if let Some(direction) = self.choose(pit, pit.snake(snake.id()), head, snake.draw()) {
            snake.face(direction);
        }
    }
}

impl Pathfinder {
    fn choose(
        &mut self,
        pit: &Pit,
        own: Snake,
        head: Coordinate,
        draw: Canvas,
    ) -> Option<Direction> {
        self.now.read(pit, own);
        let heads = rivals(pit, own).filter_map(Snake::head).map(|head| self.now.index_of(head));
        self.rivals.start(&self.now, heads, 0);
        self.rivals.fill(&self.now, |_, _| true);

        let crossing = (pit.size().x + pit.size().y) as u32;
        let hungry = own.health().is_some_and(|health| health < HUNGRY_CROSSINGS * crossing);
        self.towards_apple(pit, own, head, false, draw)
            .or_else(|| hungry.then(|| self.towards_apple(pit, own, head, true, draw))?)
            .or_else(|| self.towards_room(pit, own, head, draw))
    }

    /// The first step to the nearest apple that it reaches first and can get away from. A
    /// `desperate` snake also tries apples that a rival reaches first.
    fn towards_apple(
        &mut self,
        pit: &Pit,
        own: Snake,
        head: Coordinate,
        desperate: bool,
        draw: Canvas,
    ) -> Option<Direction> {
        let Self { now, later, rivals: theirs, own: search, onward, path, .. } = self;
        let wins_ties = rivals(pit, own).all(|rival| gains_head_on(pit, own, rival));
        let is_first = |index, time| time < theirs.arrival(index);
        let allowed = |index, time| match time {
            1 => !risks_head_on(pit, own, now.cell(index)),
            _ => desperate || is_first(index, time - u32::from(wins_ties)),
        };
        search.start(now, [now.index_of(head)], 0);
        for _ in 0..APPLES_TRIED {
            let apple = search.find(now, allowed, |index| now.has_apple(index))?;
            search.trace(now, apple, path);
            follow(later, now, path);
            let time = path.len() as u32;
            let cell = now.cell(apple);
            if escape::lasts_until(later, onward, apple, time) == NEVER {
                draw.path([head].into_iter().chain(path.iter().map(|&it| now.cell(it))), None);
                draw.mark(cell, Color::Yellow);
                let why = if desperate { "it is starving" } else { "it gets there first" };
                draw.note(format_args!(
                    "Going for the apple at {cell}, {time} away: {why}, and can get away."
                ));
                return head.direction_to(now.cell(path[0]));
            }
            draw.mark(cell, Color::Red);
            draw.note(format_args!("The apple at {cell} is a trap: there is no way out after it."));
        }
        None
    }

    /// The move that survives longest. Ties go to the one that reaches the most cells before any
    /// rival.
    fn towards_room(
        &mut self,
        pit: &Pit,
        own: Snake,
        head: Coordinate,
        draw: Canvas,
    ) -> Option<Direction> {
        let Self { rng, now, later, rivals, onward, .. } = self;
        let candidates = Turn::ALL.map(|turn| {
            let direction = own.heading().turned(turn);
            let cell = head.step(direction);
            pit.is_safe(cell).then(|| {
                let index = now.index_of(cell);
                follow(later, now, &[index]);
                let lasts = escape::lasts_until(later, onward, index, 1);
                onward.start(later, [index], 1);
                let territory = onward.fill(later, |index, time| time < rivals.arrival(index));
                (direction, (lasts == NEVER, !risks_head_on(pit, own, cell), lasts, territory))
            })
        });
        let safe = candidates.into_iter().flatten();
        let Some(best) = safe.clone().map(|(_, sort_key)| sort_key).max() else {
            draw.note("No turn is safe.");
            return None;
        };
        let best = safe.clone().filter(|&(_, sort_key)| sort_key == best);
        let chosen = rng.pick(best.map(|(direction, _)| direction))?;
        if draw.is_kept() {
            draw.path([head, head.step(chosen)], None);
            draw.note(format_args!("No apple is safe to go for, so it goes {chosen} for room."));
            for (direction, (gets_out, avoids_head_on, lasts, territory)) in safe {
                let fate =
                    if gets_out { "open".into() } else { format!("dead after {lasts} moves") };
                let risk = if avoids_head_on { "" } else { ", risks a head-on" };
                draw.note(format_args!("{direction}: {fate}{risk}, first to {territory} cells"));
                draw.mark(head.step(direction), if gets_out { Color::Green } else { Color::Red });
            }
        }
        Some(chosen)
    }
}

/// Makes `later` the occupancy for a snake that has taken `path`, eating on the way.
fn follow(later: &mut Occupancy, now: &Occupancy, path: &[CellIndex]) {
    later.copy_from(now);
    for (&index, time) in path.iter().zip(1..) {
        later.enter(index, time);
    }
}

/// The living snakes other than `own`.
pub fn rivals<'a>(pit: &'a Pit, own: Snake) -> impl Iterator<Item = Snake<'a>> {
    let id = own.id();
    pit.living().filter(move |snake| snake.id() != id)
}

/// Whether a rival could meet this snake on `cell` next tick, in a head-on that is no gain.
pub fn risks_head_on(pit: &Pit, own: Snake, cell: Coordinate) -> bool {
    rivals(pit, own).any(|rival| {
        rival.head().is_some_and(|head| head.distance(cell) == 1) && !gains_head_on(pit, own, rival)
    })
}

/// A head-on is a gain if this snake lives through it, or if it ends the game in its favour.
pub fn gains_head_on(pit: &Pit, own: Snake, rival: Snake) -> bool {
    let rules = pit.rules();
    if rules.head_on == HeadOn::LongerWins && own.length() != rival.length() {
        return own.length() > rival.length();
    }
    rules.winner == Winner::Score && pit.living().count() == 2 && leads(pit, own)
}

/// Whether `own` has a higher score than every other snake, living or dead.
pub fn leads(pit: &Pit, own: Snake) -> bool {
    pit.snakes().all(|other| other.id() == own.id() || other.score() < own.score())
}
