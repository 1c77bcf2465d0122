//! Compares today's answer with a release's. Fields may be added, but not removed or changed.

use serde_json::{Value, json};

/// How today's answer may differ from the release's, besides having more fields.
#[derive(Default)]
pub struct Tolerance {
    /// Fields, at any depth, that must keep their type but may have another value.
    pub varies: Vec<String>,
    /// Whether the items of a list may come in any order.
    pub unordered: bool,
}

impl Tolerance {
    #[track_caller]
    pub fn assert_kept(&self, released: &Value, today: &Value) {
        if let Err(difference) = self.compare(released, today) {
            panic!("answer{difference}\nreleased: {released}\ntoday: {today}");
        }
    }

    /// The error is the path to the first difference, and what it is.
    fn compare(&self, released: &Value, today: &Value) -> Result<(), String> {
        match (released, today) {
            (Value::Object(released), Value::Object(today)) => {
                released.iter().try_for_each(|(key, released)| {
                    let result = match today.get(key) {
                        None => Err(" is missing".into()),
                        Some(today) if self.varies.contains(key) => same_type(released, today),
                        Some(today) => self.compare(released, today),
                    };
                    result.map_err(|difference| format!(".{key}{difference}"))
                })
            }
            (Value::Array(released), Value::Array(today)) => self.compare_lists(released, today),
            _ if released == today || nearly_equal(released, today) => Ok(()),
            _ => Err(format!(" was {released} and is now {today}")),
        }
    }

    fn compare_lists(&self, released: &[Value], today: &[Value]) -> Result<(), String> {
        if released.len() != today.len() {
            return Err(format!(" had {} items and now has {}", released.len(), today.len()));
        }
        let mut unmatched = Vec::from_iter(today);
        released.iter().enumerate().try_for_each(|(index, released)| {
            let matches = |today: &&Value| self.compare(released, today).is_ok();
            let position = if self.unordered { unmatched.iter().position(matches) } else { None };
            self.compare(released, unmatched.remove(position.unwrap_or(0)))
                .map_err(|difference| format!("[{index}]{difference}"))
        })
    }
}

/// A decimal's last digit can depend on the order of a sum, and on how it was printed.
fn nearly_equal(released: &Value, today: &Value) -> bool {
    let decimals = released.as_f64().zip(today.as_f64()).filter(|_| released.is_f64());
    decimals.is_some_and(|(released, today)| (released - today).abs() < 1e-9)
}

fn same_type(released: &Value, today: &Value) -> Result<(), String> {
    match (released, today) {
        // A null does not show what type the field has when it is set.
        (Value::Null, _) | (Value::Bool(_), Value::Bool(_)) => Ok(()),
        (Value::String(_), Value::String(_)) => Ok(()),
        (Value::Number(old), Value::Number(new)) if old.is_f64() || !new.is_f64() => Ok(()),
        (Value::Array(old), Value::Array(new)) if old.is_empty() || !new.is_empty() => {
            old.iter().zip(new).try_for_each(|(old, new)| same_type(old, new))
        }
        (Value::Object(old), Value::Object(new)) => old.iter().try_for_each(|(key, old)| {
            let result = new.get(key).map_or(Err(" is missing".into()), |new| same_type(old, new));
            result.map_err(|difference| format!(".{key}{difference}"))
        }),
        _ => Err(format!(" was like {released} and is now {today}")),
    }
}

#[test]
fn additions_pass_and_removals_and_changes_do_not() {
    let released = json!([{"name": "Ada", "rank": 1}, {"name": "Bo", "rank": 2}]);
    let passes = |unordered, today| {
        Tolerance { varies: vec!["rank".into()], unordered }.compare(&released, &today).is_ok()
    };
    let bo = json!({"name": "Bo", "rank": 1, "added": true});
    assert!(passes(false, json!([{"name": "Ada", "rank": 2}, bo])));
    assert!(passes(true, json!([bo, {"name": "Ada", "rank": 2}])));
    assert!(!passes(false, json!([bo, {"name": "Ada", "rank": 2}])));
    for changed in [
        json!([bo]),
        json!([bo, bo]),
        json!([{"name": "Ada"}, bo]),
        json!([{"name": "ADA", "rank": 1}, bo]),
        json!([{"name": "Ada", "rank": "1"}, bo]),
        json!([{"name": "Ada", "rank": 1.5}, bo]),
    ] {
        assert!(!passes(true, changed.clone()), "{changed}");
    }
}
