//! Everything in a replay that comes before the ticks.

use super::{
    ReplayError,
    bits::{BitReader, BitWriter},
};
use crate::{
    Cause, Coordinate, Death, Direction, GameId, HeadOn, Layout, MAX_SNAKES, Outcome, Pit, Placing,
    Rules, Seed, Winner, names, wire::Pace,
};

// A setting is stored as its index in its list, so new values must be added at the end.
const PACES: [Pace; 2] = [Pace::Fixed, Pace::Lockstep];
const HEAD_ONS: [HeadOn; 2] = [HeadOn::BothDie, HeadOn::LongerWins];
const WINNERS: [Winner; 2] = [Winner::Score, Winner::Survival];
const LAYOUTS: [Layout; 2] = [Layout::Spread, Layout::Battlesnake];

#[derive(Debug)]
pub(super) struct Header {
    pub pace: Pace,
    pub tick_ms: u32,
    pub opening: Pit,
    pub outcome: Outcome,
}

impl Header {
    pub fn write(pace: Pace, tick_ms: u32, opening: &Pit, outcome: &Outcome, out: &mut BitWriter) {
        let mut rules = *opening.rules();
        for number in [outcome.game.0, outcome.seed.0, outcome.ticks.into(), tick_ms.into()] {
            out.number(number);
        }
        out.number(index_of(&PACES, pace));
        rules.numbers().into_iter().for_each(|(_, number, _)| out.number((*number).into()));
        out.number(index_of(&HEAD_ONS, rules.head_on));
        out.number(index_of(&WINNERS, rules.winner));
        out.number(index_of(&LAYOUTS, rules.layout));
        out.number(outcome.results.len() as u64);
        for (snake, placing) in opening.snakes().zip(&outcome.results) {
            write_cell(&rules, snake.head().unwrap_or_default(), out);
            out.bits(snake.heading() as u32, 2);
            write_placing(placing, out);
        }
        write_apples(&rules, opening.apples(), out);
    }

    pub fn read(input: &mut BitReader<'_>) -> Result<Self, ReplayError> {
        let game = GameId(input.number()?);
        let seed = Seed(input.number()?);
        let ticks = input.number()?;
        let tick_ms = input.number()?;
        let pace = input.choice(&PACES)?;
        let mut rules = Rules::default();
        for (_, number, _) in rules.numbers() {
            *number = input.number()?;
        }
        rules.head_on = input.choice(&HEAD_ONS)?;
        rules.winner = input.choice(&WINNERS)?;
        rules.layout = input.choice(&LAYOUTS)?;
        let snakes: usize = input.number()?;
        if rules.check_ranges().is_err() || snakes > MAX_SNAKES || ticks > rules.max_ticks {
            return Err(ReplayError::Invalid("a setting is out of range"));
        }
        let mut starts = Vec::new();
        let mut results = Vec::new();
        for id in 1..=snakes {
            starts.push((read_cell(&rules, input)?, Direction::from_bits(input.bits(2)? as u8)));
            results.push(read_placing(id, snakes, input)?);
        }
        let mut opening = Pit::opening(rules, &starts, &[])
            .map_err(|_| ReplayError::Invalid("its start is not a position"))?;
        read_apples(&mut opening, input)?;
        Ok(Self { pace, tick_ms, opening, outcome: Outcome { game, seed, ticks, results } })
    }
}

/// A 1 before each apple, and a 0 after the last.
#[inline]
pub(super) fn write_apples(rules: &Rules, apples: &[Coordinate], out: &mut BitWriter) {
    for &apple in apples {
        out.bits(1, 1);
        write_cell(rules, apple, out);
    }
    out.bits(0, 1);
}

pub(super) fn read_apples(pit: &mut Pit, input: &mut BitReader<'_>) -> Result<(), ReplayError> {
    while input.bits(1)? == 1 {
        if !pit.place_apple(read_cell(pit.rules(), input)?) {
            return Err(ReplayError::Invalid("an apple falls on a cell that is taken"));
        }
    }
    Ok(())
}

fn write_placing(placing: &Placing, out: &mut BitWriter) {
    out.text(&placing.name);
    for number in [placing.rank as u64, placing.score.into(), placing.late.into()] {
        out.number(number);
    }
    out.bits(placing.death.is_some().into(), 1);
    if let Some(Death { tick, cause, by }) = placing.death {
        for number in [tick.into(), cause.code().into(), by.unwrap_or(0) as u64] {
            out.number(number);
        }
    }
    out.text(placing.fault.as_deref().unwrap_or_default());
}

fn read_placing(
    id: usize,
    snakes: usize,
    input: &mut BitReader<'_>,
) -> Result<Placing, ReplayError> {
    let name = input.text()?;
    let rank = input.number()?;
    let score = input.number()?;
    let late = input.number()?;
    let mut death = None;
    if input.bits(1)? == 1 {
        let tick = input.number()?;
        let cause = input.choice(Cause::ALL)?;
        let by = input.number()?;
        death = Some(Death::new(tick, cause, (by > 0).then_some(by)));
    }
    let fault = Some(names::printable(&input.text()?)).filter(|fault| !fault.is_empty());
    if names::check(&name) != Ok(&name) {
        return Err(ReplayError::Invalid("a name is not allowed"));
    }
    if !(1..=snakes).contains(&rank) || death.is_some_and(|death| death.by > Some(snakes)) {
        return Err(ReplayError::Invalid("a result is out of range"));
    }
    Ok(Placing { id, name, rank, score, late, death, fault })
}

fn write_cell(rules: &Rules, cell: Coordinate, out: &mut BitWriter) {
    out.bits(cell.y as u32 * rules.width + cell.x as u32, cell_bits(rules));
}

fn read_cell(rules: &Rules, input: &mut BitReader<'_>) -> Result<Coordinate, ReplayError> {
    let index = input.bits(cell_bits(rules))?;
    Ok(Coordinate::new((index % rules.width) as i32, (index / rules.width) as i32))
}

fn cell_bits(rules: &Rules) -> u32 {
    (rules.width * rules.height - 1).ilog2() + 1
}

fn index_of<T: PartialEq>(choices: &[T], chosen: T) -> u64 {
    choices.iter().position(|choice| *choice == chosen).expect("each list is complete") as u64
}
