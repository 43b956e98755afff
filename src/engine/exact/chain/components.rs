//! The strongly connected components of a chain's links, with the one that each node is in.

use crate::engine::components;
use crate::engine::links::Links;

pub(super) struct Components {
    /// For each node, its component. No link leads to one with a higher number.
    pub of: Vec<u32>,
    found: components::Components,
}

impl Components {
    /// Passes over the links from any node that `is_cut`.
    pub fn new(links: &Links, is_cut: impl Fn(usize) -> bool) -> Self {
        let nodes = links.nodes();
        let edges = |node: u32| match is_cut(node as usize) {
            true => 0..0,
            false => links.span(node as usize),
        };
        let mut found =
            components::Components::new(nodes, 0..nodes as u32, edges, |edge| links.target(edge));
        found.sort_members();
        let mut of = vec![0; nodes];
        for (component, members) in (0..).zip(found.iter()) {
            members
                .iter()
                .for_each(|node| of[*node as usize] = component);
        }
        Self { of, found }
    }

    pub fn count(&self) -> usize {
        self.found.iter().len()
    }

    /// In rising order.
    pub fn members(&self, component: usize) -> &[u32] {
        self.found.members(component)
    }
}
