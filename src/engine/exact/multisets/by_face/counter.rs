//! Makes the counts that stand for a pool's items.

use rustc_hash::FxHashMap;

use crate::engine::Stop;
use crate::engine::exact::meter::Meter;
use crate::engine::exact::multisets::graph::Graph;
use crate::engine::exact::multisets::pools::{ItemId, PoolId, Source};
use crate::program::{BinOp, Operand, Reg};

/// The leaves of a fold, as in `Fold`.
pub(super) type Leaves = Vec<(Operand, i32)>;

/// How many of `members` show one of `faces`.
pub(super) struct Count {
    pub reg: Reg,
    pub pool: PoolId,
    pub members: Vec<ItemId>,
    pub faces: Vec<bool>,
    pub rung: Option<Rung>,
}

/// Marks a count that only adds to how many of a sorted `list` lie within `level` faces of its end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rung {
    pub list: PoolId,
    pub level: usize,
}

/// An item that is taken to show a face, while its term is worked out.
pub(super) struct Pivot {
    pub item: ItemId,
    pub face: usize,
    /// The items that have such a term in the same fold.
    pub peers: Vec<ItemId>,
}

type CountKey = (Vec<ItemId>, Vec<bool>, Option<Rung>);

pub(super) struct Counter<'a, 'b> {
    pub graph: &'a mut Graph<'b>,
    pub meter: &'a mut Meter,
    pub counts: Vec<Count>,
    pub is_unordered: Vec<bool>,
    pub pivot: Option<Pivot>,
    /// What each node has become, under this `pivot`.
    pub rewritten: FxHashMap<Reg, Operand>,
    pub depth: usize,
    known: FxHashMap<CountKey, Operand>,
}

impl<'a, 'b> Counter<'a, 'b> {
    pub fn new(graph: &'a mut Graph<'b>, meter: &'a mut Meter) -> Self {
        Self {
            is_unordered: vec![true; graph.pools.len()],
            graph,
            meter,
            counts: Vec::new(),
            pivot: None,
            rewritten: FxHashMap::default(),
            depth: 0,
            known: FxHashMap::default(),
        }
    }

    pub fn pay(&mut self) -> Result<(), Stop> {
        self.meter.spend(std::mem::take(&mut self.graph.work))
    }

    /// The pivot, if it is one of the same kind as these and is missing from them only because it is known.
    pub fn pivot_among(&self, members: &[ItemId]) -> Option<&Pivot> {
        self.pivot.as_ref().filter(|pivot| {
            self.graph.items[pivot.item].pool == self.graph.items[members[0]].pool
                && !members.contains(&pivot.item)
                && members.iter().any(|member| pivot.peers.contains(member))
        })
    }

    /// How many of `members`, which are in order and alike, show one of `faces`.
    pub fn count(
        &mut self,
        pool: PoolId,
        members: &[ItemId],
        faces: Vec<bool>,
    ) -> Result<Operand, Stop> {
        let Some(pivot) = self.pivot_among(members) else {
            return self.count_for(pool, members, faces, None);
        };
        let (mut all, own) = (members.to_vec(), i32::from(faces[pivot.face]));
        all.insert(members.partition_point(|it| *it < pivot.item), pivot.item);
        let count = self.count_for(pool, &all, faces, None)?;
        Ok(self.graph.binary(BinOp::Sub, count, own))
    }

    /// As `count`, whatever the pivot.
    pub fn count_for(
        &mut self,
        pool: PoolId,
        members: &[ItemId],
        faces: Vec<bool>,
        rung: Option<Rung>,
    ) -> Result<Operand, Stop> {
        self.graph.work += 150 + 2 * (members.len() + faces.len());
        self.pay()?;
        if !faces.contains(&true) {
            return Ok(0.into());
        }
        let key = (members.to_vec(), faces, rung);
        if let Some(count) = self.known.get(&key) {
            return Ok(*count);
        }
        let count = match self.graph.pools[pool].source {
            Source::Sort { .. } => self.count_sorted(pool, &key.1, rung)?,
            _ => self.count_rolled(pool, &key),
        };
        self.known.insert(key, count);
        Ok(count)
    }

    fn count_rolled(&mut self, id: PoolId, (members, faces, rung): &CountKey) -> Operand {
        let (pool, mut faces) = (&self.graph.pools[id], faces.clone());
        let (most, size) = match (&pool.source, pool.ranking) {
            (Source::Dice { count }, Some(ranking)) => (ranking.total, *count),
            _ => (members.len(), (members.len() as i32).into()),
        };
        let mut padding = Operand::Const(0);
        if pool.ranking.is_some_and(|it| it.is_padded) && faces.pop() == Some(true) {
            padding = self.graph.binary(BinOp::Sub, members.len() as i32, size);
        }
        let count = match (faces.contains(&true), faces.contains(&false)) {
            (false, _) => 0.into(),
            (_, false) => size,
            _ => {
                let reg = self.graph.add_count(most);
                self.counts.push(Count {
                    reg,
                    pool: id,
                    members: members.clone(),
                    faces,
                    rung: *rung,
                });
                reg.into()
            }
        };
        self.graph.binary(BinOp::Add, count, padding)
    }

    /// Sorting changes no count, so this counts what went in.
    fn count_sorted(
        &mut self,
        id: PoolId,
        faces: &[bool],
        rung: Option<Rung>,
    ) -> Result<Operand, Stop> {
        let pool = &self.graph.pools[id];
        let Source::Sort { groups, rest, .. } = &pool.source else {
            return Ok(0.into());
        };
        let (groups, rest, values) = (groups.clone(), rest.clone(), pool.fields[0].clone());
        let is_counted = |value: &i32| faces[values.partition_point(|face| face > value)];
        let mut leaves = Leaves::new();
        for input in rest {
            // Each run of counted faces is one test.
            let mut first = 0;
            for run in faces.chunk_by(|a, b| a == b) {
                let (high, low) = (values[first], values[first + run.len() - 1]);
                first += run.len();
                if run[0] {
                    self.graph.work += 400;
                    leaves.push((self.graph.builder.between(input, low, high), 1));
                }
            }
        }
        let others = self.graph.chain(BinOp::Add, &leaves);
        let mut total = self.under(None, others)?;
        for group in groups {
            let faces = group.values.iter().map(is_counted).collect();
            self.graph.work += 10 * group.values.len();
            let count = self.count_for(group.pool, &group.members, faces, rung)?;
            total = self.graph.binary(BinOp::Add, total, count);
        }
        Ok(total)
    }

    /// Rewrites a node under another pivot.
    pub fn under(&mut self, pivot: Option<Pivot>, node: Operand) -> Result<Operand, Stop> {
        if pivot.is_none() && self.pivot.is_none() {
            return self.rewrite(node);
        }
        let outer = (
            std::mem::replace(&mut self.pivot, pivot),
            std::mem::take(&mut self.rewritten),
        );
        let value = self.rewrite(node);
        (self.pivot, self.rewritten) = outer;
        value
    }
}
