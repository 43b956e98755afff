//! A list whose length depends on a roll, which only `choose` and `oppose` can take.
//!
//! It has a slot for each item that it may hold, and a truth for whether each is filled. So
//! `["hit"] + if potions > 0 { ["heal"] } else { [] }` has the slots `(true, "hit")` and `(potions > 0, "heal")`.
//! It travels as a record whose fields no script can name, and so merges as any record does.

use super::value::Value;

const FILLED: &str = "\0filled";
const ITEMS: &str = "\0items";

#[derive(Default)]
pub(in crate::compile) struct Slots {
    pub filled: Vec<Value>,
    pub items: Vec<Value>,
}

impl Slots {
    /// `None` unless it is a list, even or not.
    pub fn of(value: &Value) -> Option<Self> {
        let values = |list: &Value| Some(list.parts()?.values.clone());
        match value {
            Value::List(list) => Some(Self {
                filled: vec![Value::truth(true); list.values.len()],
                items: list.values.clone(),
            }),
            Value::Record(record) if is_uneven(value) => Some(Self {
                filled: values(&record.values[0])?,
                items: values(&record.values[1])?,
            }),
            _ => None,
        }
    }

    pub fn into_value(self) -> Value {
        Value::record(vec![
            (FILLED.into(), Value::list(self.filled)),
            (ITEMS.into(), Value::list(self.items)),
        ])
    }

    /// With empty slots added, up to this many in all.
    pub fn padded(mut self, length: usize) -> Self {
        self.filled.resize(length, Value::truth(false));
        self.items.resize(length, Value::Unset);
        self
    }
}

pub(in crate::compile) fn is_uneven(value: &Value) -> bool {
    matches!(value, Value::Record(record) if record.names.first().is_some_and(|name| **name == *FILLED))
}

/// Whether both are lists, and one of them or the difference in their lengths makes their meeting uneven.
pub(in crate::compile) fn meet_unevenly(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.values.len() != b.values.len(),
        (Value::List(_), other) | (other, Value::List(_)) => is_uneven(other),
        _ => is_uneven(a) && is_uneven(b),
    }
}
