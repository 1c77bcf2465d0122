//! Reads Python values. Every error names the argument, which PyO3's own conversions do not.

use std::{fmt::Display, ops::RangeInclusive};

use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyList, PyString, PyTuple},
};
use snake_bot::Strategy;
use snake_shared::{Coordinate, Direction, MAX_SNAKES, Pit, Rules, Seed, wire::Steer};

pub type Any<'py> = Bound<'py, PyAny>;
pub type Cell = (i32, i32);

/// How much of a wrong value an error quotes.
const MAX_QUOTED_CHARACTERS: usize = 60;
const MAX_WINDOW: u64 = 511;
pub const DEFAULT_WINDOW: usize = 11;

pub fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

fn complaint(name: impl Display, wanted: impl Display, value: &Any<'_>) -> String {
    let quoted = value.repr().map_or("that".into(), |text| text.to_string());
    let start: String = quoted.chars().take(MAX_QUOTED_CHARACTERS).collect();
    let rest = if start.len() < quoted.len() { "…" } else { "" };
    format!("{name} must be {wanted}, not {start}{rest}")
}

#[cold]
pub fn wrong_type(name: impl Display, wanted: impl Display, value: &Any<'_>) -> PyErr {
    PyTypeError::new_err(complaint(name, wanted, value))
}

#[cold]
pub fn wrong_value(name: impl Display, wanted: impl Display, value: &Any<'_>) -> PyErr {
    value_error(complaint(name, wanted, value))
}

pub fn whole(name: &str, value: &Any<'_>, range: RangeInclusive<u64>) -> PyResult<u64> {
    let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
    match value.extract::<u64>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(error) if !error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(wrong_type(name, wanted(), value))
        }
        _ => Err(wrong_value(name, wanted(), value)),
    }
}

pub fn text(name: impl Display, value: &Any<'_>) -> PyResult<String> {
    value.extract().map_err(|_| wrong_type(name, "a string", value))
}

pub fn seed(value: &Any<'_>) -> PyResult<Seed> {
    whole("seed", value, 0..=u64::MAX).map(Seed)
}

pub fn snake_id(name: &str, value: &Any<'_>, pit: &Pit) -> PyResult<usize> {
    Ok(whole(name, value, 1..=pit.snakes().len() as u64)? as usize)
}

pub fn snake_count(name: &str, value: &Any<'_>) -> PyResult<usize> {
    Ok(whole(name, value, 1..=MAX_SNAKES as u64)? as usize)
}

pub fn window_size(name: &str, value: &Any<'_>) -> PyResult<usize> {
    match whole(name, value, 3..=MAX_WINDOW)? {
        size if size % 2 == 1 => Ok(size as usize),
        _ => Err(wrong_value(name, "odd, so that the head is in the middle", value)),
    }
}

pub fn house_bot(name: impl Display, value: &Any<'_>) -> PyResult<Strategy> {
    text(&name, value)?.parse().map_err(|error| value_error(format!("{name}: {error}")))
}

#[inline]
pub fn cell(name: &str, value: &Any<'_>) -> PyResult<Coordinate> {
    let pair = match value.cast::<PyTuple>() {
        Ok(tuple) => tuple.extract::<Cell>().map(<[i32; 2]>::from),
        Err(_) => value.extract::<[i32; 2]>(),
    };
    pair.map(Coordinate::from).map_err(|error| {
        if error.is_instance_of::<PyOverflowError>(value.py()) {
            wrong_value(name, "a cell whose x and y fit in 32 bits", value)
        } else {
            wrong_type(name, "a cell (x, y) of two whole numbers", value)
        }
    })
}

pub fn pair(cell: Coordinate) -> Cell {
    (cell.x, cell.y)
}

/// `preset` chooses the defaults, wherever it stands among the settings.
pub fn rules(settings: Option<&Bound<'_, PyDict>>) -> PyResult<Rules> {
    let Some(settings) = settings else { return Ok(Rules::default()) };
    let mut rules = match settings.get_item("preset")? {
        Some(name) => Rules::preset(&text("preset", &name)?).map_err(value_error)?,
        None => Rules::default(),
    };
    for (key, value) in settings.copy()? {
        let key = text("a rule's name", &key)?;
        if key != "preset" {
            let value = value.str().map_err(|_| wrong_value(&key, "a rule's value", &value))?;
            rules.set(&key, &value.to_string_lossy()).map_err(value_error)?;
        }
    }
    Ok(rules)
}

pub fn rules_dict<'py>(py: Python<'py>, rules: &Rules) -> PyResult<Bound<'py, PyDict>> {
    let values = serde_json::to_value(rules).map_err(value_error)?;
    let dict = PyDict::new(py);
    for &key in Rules::KEYS {
        match values[key].as_u64() {
            Some(number) => dict.set_item(key, number)?,
            None => dict.set_item(key, values[key].as_str())?,
        }
    }
    Ok(dict)
}

/// The names in [`Steer::ALL`]. Python interns a program's literals too, so most words that it
/// passes are these very objects.
#[inline]
fn words(py: Python<'_>) -> &[Py<PyString>; 7] {
    static WORDS: PyOnceLock<[Py<PyString>; 7]> = PyOnceLock::new();
    WORDS.get_or_init(py, || Steer::ALL.map(|(_, word)| PyString::intern(py, word).unbind()))
}

pub fn word(py: Python<'_>, direction: Direction) -> Py<PyString> {
    words(py)[direction as usize].clone_ref(py)
}

#[inline]
pub fn steer(name: impl Display, value: &Any<'_>) -> PyResult<Steer> {
    if let Some(index) = words(value.py()).iter().position(|word| word.is(value)) {
        return Ok(Steer::ALL[index].0);
    }
    let wanted = "north, east, south, west, straight, left or right";
    let word = value.cast::<PyString>().map_err(|_| wrong_type(&name, wanted, value))?;
    Steer::named(&word.to_string_lossy()).map_err(|_| wrong_value(&name, wanted, value))
}

/// The direction for each snake of `pit`, written into `room`. A dead snake's turn may be `None`.
#[inline]
pub fn directions<'a>(
    turns: &Any<'_>,
    pit: &Pit,
    room: &'a mut [Direction; MAX_SNAKES],
) -> PyResult<&'a [Direction]> {
    let count = pit.snakes().len();
    let wanted = || format!("a list with a turn for each of the pit's {count} snakes");
    let converted;
    let list = match turns.cast::<PyList>() {
        Ok(list) => list,
        Err(_) if turns.is_instance_of::<PyString>() || turns.is_instance_of::<PyDict>() => {
            return Err(wrong_type("turns", wanted(), turns));
        }
        Err(_) => {
            let items = turns.try_iter().map_err(|_| wrong_type("turns", wanted(), turns))?;
            converted = PyList::empty(turns.py());
            for item in items.take(count + 1) {
                converted.append(item?)?;
            }
            &converted
        }
    };
    if list.len() != count {
        return Err(wrong_value("turns", wanted(), turns));
    }
    for (index, snake) in pit.snakes().enumerate() {
        let turn = list.get_item(index)?;
        if snake.is_alive() || !turn.is_none() {
            room[index] = steer(format_args!("turns[{index}]"), &turn)?.applied_to(snake.heading());
        }
    }
    Ok(&room[..count])
}
