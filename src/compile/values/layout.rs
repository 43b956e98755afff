//! How a value's scalars lie when they are laid end to end, and which of them can share an array.
//!
//! A *column* is one field of all the items of a list, at any depth. `[{ life: 9, rolls: [1, 2] }, { life: 7,
//! rolls: [3, 4] }]` has the scalars 9 1 2 7 3 4, and two columns: 9 7 and 1 2 3 4.

use super::value::{Scalar, Value};

/// A shorter column is cheap enough as registers.
pub(in crate::compile) const SHORTEST_ARRAY: usize = 3;

/// In the order that `Value::map` takes them.
pub(in crate::compile) fn each_scalar(value: &Value, visit: &mut impl FnMut(Scalar)) {
    match value {
        Value::Fraction(it) => [it.numerator, it.denominator].into_iter().for_each(visit),
        Value::List(parts) | Value::Record(parts) => {
            (parts.values.iter()).for_each(|part| each_scalar(part, visit))
        }
        _ => value.scalar().into_iter().for_each(visit),
    }
}

/// For each column of these values, the indices of its scalars among all of theirs.
pub(in crate::compile) fn columns<'v>(
    values: impl IntoIterator<Item = &'v Value>,
) -> Vec<Vec<usize>> {
    let mut paths = Paths {
        nodes: vec![Node::default()],
        scalars: 0,
    };
    for (place, value) in values.into_iter().enumerate() {
        let node = paths.child(0, place);
        paths.walk(value, node);
    }
    let columns = paths.nodes.into_iter().map(|node| node.scalars);
    columns.filter(|column| !column.is_empty()).collect()
}

/// A tree of the ways into a value, in which all the items of a list take the same one.
struct Paths {
    nodes: Vec<Node>,
    scalars: usize,
}

#[derive(Default)]
struct Node {
    children: Vec<usize>,
    scalars: Vec<usize>,
}

impl Paths {
    fn child(&mut self, node: usize, place: usize) -> usize {
        while self.nodes[node].children.len() <= place {
            let child = self.nodes.len();
            self.nodes[node].children.push(child);
            self.nodes.push(Node::default());
        }
        self.nodes[node].children[place]
    }

    fn walk(&mut self, value: &Value, node: usize) {
        match value {
            Value::List(parts) => parts.values.iter().for_each(|item| self.walk(item, node)),
            Value::Record(parts) => {
                for (place, field) in parts.values.iter().enumerate() {
                    let child = self.child(node, place);
                    self.walk(field, child);
                }
            }
            Value::Fraction(_) => {
                let denominator = self.child(node, 0);
                self.add_scalar(node);
                self.add_scalar(denominator);
            }
            Value::Void(_) | Value::Unset => {}
            _ => self.add_scalar(node),
        }
    }

    fn add_scalar(&mut self, node: usize) {
        self.nodes[node].scalars.push(self.scalars);
        self.scalars += 1;
    }
}
