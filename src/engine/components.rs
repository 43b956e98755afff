//! Strongly connected components, by Pearce's form of Tarjan's search.

use std::ops::Range;

type Node = u32;

/// Each component comes after all that it leads to. Within one, nodes are in the order that the search left them,
/// so an edge leads to a later node only where it closes a cycle.
pub(super) struct Components {
    pub order: Vec<Node>,
    ends: Vec<u32>,
}

struct Frame {
    node: Node,
    edges: Range<u32>,
    is_root: bool,
}

impl Components {
    /// Of the nodes that `roots` lead to, out of `count`. An edge to a number past those is ignored.
    pub fn new(
        count: usize,
        roots: impl IntoIterator<Item = Node>,
        edges: impl Fn(Node) -> Range<usize>,
        target: impl Fn(usize) -> Node,
    ) -> Self {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let (mut ranks, mut seen) = (vec![UNSEEN; count], 0);
        let (mut order, mut ends) = (Vec::new(), Vec::new());
        let (mut path, mut waiting) = (Vec::new(), Vec::<Node>::new());
        let mut enter = |node: Node, ranks: &mut [u32]| {
            seen += 1;
            ranks[node as usize] = seen;
            let Range { start, end } = edges(node);
            Frame {
                node,
                edges: start as u32..end as u32,
                is_root: true,
            }
        };
        for root in roots {
            if ranks[root as usize] == UNSEEN {
                path.push(enter(root, &mut ranks));
            }
            'path: while let Some(frame) = path.last_mut() {
                let node = frame.node as usize;
                while frame.edges.start < frame.edges.end {
                    let next = target(frame.edges.start as usize);
                    let rank = ranks.get(next as usize).copied().unwrap_or(DONE);
                    if rank == UNSEEN {
                        path.push(enter(next, &mut ranks));
                        continue 'path;
                    }
                    if rank < ranks[node] {
                        (ranks[node], frame.is_root) = (rank, false);
                    }
                    frame.edges.start += 1;
                }
                waiting.push(frame.node);
                if frame.is_root {
                    let earlier =
                        (waiting.iter()).rposition(|it| ranks[*it as usize] < ranks[node]);
                    for member in waiting.drain(earlier.map_or(0, |it| it + 1)..) {
                        ranks[member as usize] = DONE;
                        order.push(member);
                    }
                    ends.push(order.len() as u32);
                }
                path.pop();
            }
        }
        Self { order, ends }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> + ExactSizeIterator {
        (0..self.ends.len()).map(|component| self.members(component))
    }

    pub fn members(&self, component: usize) -> &[Node] {
        &self.order[self.span(component)]
    }

    pub fn sort_members(&mut self) {
        for component in 0..self.ends.len() {
            let span = self.span(component);
            self.order[span].sort_unstable();
        }
    }

    fn span(&self, component: usize) -> Range<usize> {
        let start = component.checked_sub(1).map_or(0, |it| self.ends[it]);
        start as usize..self.ends[component] as usize
    }
}
