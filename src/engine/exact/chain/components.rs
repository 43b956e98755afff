//! The strongly connected components of a graph, by Tarjan's algorithm with a stack of its own.

use crate::engine::Stop;
use crate::engine::exact::meter::Meter;

const UNSEEN: u32 = u32::MAX;

pub(super) struct Components {
    /// For each node, its component. No link leads to one with a higher number.
    pub of: Vec<u32>,
    members: Vec<u32>,
    starts: Vec<u32>,
}

impl Components {
    pub fn new<'a>(
        nodes: usize,
        targets: impl Fn(usize) -> &'a [u32],
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let mut found = Self {
            of: vec![UNSEEN; nodes],
            members: Vec::with_capacity(nodes),
            starts: vec![0],
        };
        // A node's place on `open` while it is there, and afterwards a number higher than any place.
        let mut places = vec![UNSEEN; nodes];
        let mut open: Vec<u32> = Vec::new();
        // Each node on the path, its links still to follow, and the lowest place that it reaches.
        let mut path: Vec<(u32, &[u32], u32)> = Vec::new();
        for root in 0..nodes as u32 {
            let mut next = Some(root).filter(|it| places[*it as usize] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    meter.check_cancel_at(node as usize)?;
                    places[node as usize] = open.len() as u32;
                    path.push((node, targets(node as usize), open.len() as u32));
                    open.push(node);
                }
                let Some((node, rest, lowest)) = path.last_mut() else {
                    break;
                };
                while let (None, Some(to)) = (next, rest.first()) {
                    *rest = &rest[1..];
                    match places[*to as usize] {
                        UNSEEN => next = Some(*to),
                        place => *lowest = place.min(*lowest),
                    }
                }
                if next.is_some() {
                    continue;
                }
                let (place, lowest) = (places[*node as usize], *lowest);
                path.pop();
                if lowest == place {
                    open[place as usize..].sort_unstable();
                    for member in open.drain(place as usize..) {
                        places[member as usize] = UNSEEN - 1;
                        found.of[member as usize] = found.count() as u32;
                        found.members.push(member);
                    }
                    found.starts.push(found.members.len() as u32);
                } else if let Some((_, _, parent)) = path.last_mut() {
                    *parent = lowest.min(*parent);
                }
            }
        }
        Ok(found)
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// In rising order.
    pub fn members(&self, component: usize) -> &[u32] {
        &self.members[self.starts[component] as usize..self.starts[component + 1] as usize]
    }
}
