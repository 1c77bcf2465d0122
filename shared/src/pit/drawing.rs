//! Boards drawn as text, for tests, reports and a host's own positions.

use std::fmt::{self, Write};

use super::{Pit, SnakeState, position::MIN_LENGTH};
use crate::{Coordinate, Direction, Rules, coordinate::all_cells};

const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

/// A drawing that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct DrawingError {
    /// The line of the drawing, from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

impl Pit {
    /// Reads a board drawn as text. Its size replaces the one in `rules`.
    ///
    /// `.` is an empty cell and `*` an apple. `A` is the head of snake 1, `B` of snake 2, and so
    /// on. `^`, `>`, `v` and `<` are body cells, each pointing along the body towards its head.
    /// Spaces and blank lines are ignored. A line such as `B: growth 2, health 9, score 4,
    /// heading west` says more about a snake; otherwise it is owed just enough growth to make its
    /// length 3, and faces away from its neck.
    pub fn from_text(mut rules: Rules, text: &str) -> Result<Self, DrawingError> {
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let (notes, rows): (Vec<_>, Vec<_>) = lines.partition(|(line, _)| line.contains(':'));
        let drawing = Drawing::read(&rows)?;
        let mut snakes = drawing.snakes()?;
        for (note, line) in notes {
            annotate(&mut snakes, note).map_err(|problem| DrawingError { line, problem })?;
        }
        let apples: Vec<_> = drawing.find(|symbol| symbol == '*').collect();
        (rules.width, rules.height) = (drawing.size.x as u32, drawing.size.y as u32);
        Self::new(rules, 0, &snakes, &apples)
            .map_err(|error| drawing.error(Coordinate::default(), error.to_string()))
    }
}

struct Drawing {
    /// Each row with its line number.
    rows: Vec<(Vec<char>, usize)>,
    size: Coordinate,
}

impl Drawing {
    fn read(lines: &[(&str, usize)]) -> Result<Self, DrawingError> {
        let symbols = |row: &str| row.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
        let rows: Vec<_> = lines.iter().map(|&(row, line)| (symbols(row), line)).collect();
        let width = rows.first().map_or(0, |(row, _)| row.len());
        for (row, line) in &rows {
            let known = |c: &char| ARROWS.contains(c) || matches!(c, '.' | '*' | 'A'..='Z');
            let problem = match row.iter().find(|symbol| !known(symbol)) {
                Some(symbol) => format!("{symbol:?} is not one of . * ^ > v < or a capital letter"),
                None if row.len() == width => continue,
                None => format!("this row has {} cells and the first has {width}", row.len()),
            };
            return Err(DrawingError { line: *line, problem });
        }
        Ok(Self { size: Coordinate::new(width as i32, rows.len() as i32), rows })
    }

    fn snakes(&self) -> Result<Vec<SnakeState>, DrawingError> {
        let mut heads: Vec<_> = self.find(|symbol| symbol.is_ascii_uppercase()).collect();
        heads.sort_by_key(|&head| self.at(head));
        let mut snakes = Vec::new();
        for (index, head) in heads.into_iter().enumerate() {
            if self.at(head) != Some(letter(index)) {
                let problem =
                    format!("expected the head {}: use A, B, C… once each", letter(index));
                return Err(self.error(head, problem));
            }
            snakes.push(self.trace(head)?);
        }
        let mut attached: Vec<_> = snakes.iter().flat_map(|snake| &snake.body).collect();
        attached.sort_unstable();
        let mut arrows = self.find(|symbol| ARROWS.contains(&symbol));
        match arrows.find(|cell| attached.binary_search(&cell).is_err()) {
            Some(cell) => Err(self.error(cell, format!("the arrow at {cell} leads to no head"))),
            None => Ok(snakes),
        }
    }

    /// An arrow points one way only, so following them back from a head cannot loop.
    fn trace(&self, head: Coordinate) -> Result<SnakeState, DrawingError> {
        let mut snake = SnakeState::new(vec![head], Direction::North);
        let mut cell = head;
        loop {
            let mut inward = Direction::ALL.into_iter().filter(|&direction| {
                self.at(cell.step(direction.opposite())) == Some(ARROWS[direction as usize])
            });
            let Some(direction) = inward.next() else { break };
            if inward.next().is_some() {
                return Err(self.error(cell, format!("two arrows point at {cell}")));
            }
            if cell == head {
                snake.heading = direction;
            }
            cell = cell.step(direction.opposite());
            snake.body.push(cell);
        }
        snake.growth = MIN_LENGTH.saturating_sub(snake.body.len() as u32);
        Ok(snake)
    }

    fn find(&self, wanted: impl Fn(char) -> bool) -> impl Iterator<Item = Coordinate> {
        all_cells(self.size).filter(move |&cell| self.at(cell).is_some_and(&wanted))
    }

    fn at(&self, cell: Coordinate) -> Option<char> {
        self.rows.get(cell.y as usize)?.0.get(cell.x as usize).copied()
    }

    fn error(&self, cell: Coordinate, problem: String) -> DrawingError {
        DrawingError { line: self.rows.get(cell.y as usize).map_or(1, |row| row.1), problem }
    }
}

fn annotate(snakes: &mut [SnakeState], note: &str) -> Result<(), String> {
    let (name, facts) = note.split_once(':').unwrap_or((note, ""));
    let name = name.trim();
    let index = (0..snakes.len()).find(|&index| name.chars().eq([letter(index)]));
    let snake = &mut snakes[index.ok_or_else(|| format!("no head {name:?} is drawn"))?];
    for fact in facts.split(',').map(str::trim).filter(|fact| !fact.is_empty()) {
        let (key, value) = fact.split_once(char::is_whitespace).unwrap_or((fact, ""));
        let value = value.trim();
        let number = || value.parse().map_err(|_| format!("{key} needs a number, not {value:?}"));
        match key {
            "growth" => snake.growth = number()?,
            "health" => snake.health = Some(number()?),
            "score" => snake.score = number()?,
            "heading" => {
                let heading = Direction::ALL.into_iter().find(|heading| heading.name() == value);
                snake.heading = heading
                    .ok_or_else(|| format!("{value:?} is not north, east, south or west"))?;
            }
            _ => return Err(format!("{key:?} is not growth, health, score or heading")),
        }
    }
    Ok(())
}

/// Snakes after the 26th share one symbol, and such a drawing cannot be read back.
fn letter(index: usize) -> char {
    ('A'..='Z').nth(index).unwrap_or('@')
}

impl fmt::Display for Pit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in all_cells(self.size()) {
            let content = self.at(cell);
            f.write_char(match content.owner() {
                Some(index) if self.snakes[index].head == self.grid_index(cell) => letter(index),
                Some(_) => ARROWS[content.headward() as usize],
                None if self.has_apple(cell) => '*',
                None => '.',
            })?;
            f.write_char(if cell.x + 1 == self.size().x { '\n' } else { ' ' })?;
        }
        for snake in self.living() {
            let name = letter(snake.id() - 1);
            let heading = snake.heading();
            let growth = snake.growth();
            write!(f, "{name}: heading {heading}, growth {growth}, score {}", snake.score())?;
            match snake.health() {
                Some(health) => writeln!(f, ", health {health}")?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}
