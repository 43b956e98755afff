//! Weighted links between numbered nodes, with those from each node side by side.

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub chance: f64,
}

pub(super) struct Links {
    starts: Vec<u32>,
    targets: Vec<u32>,
    weights: Vec<f64>,
}

impl Default for Links {
    fn default() -> Self {
        Self {
            starts: vec![0],
            targets: Vec::new(),
            weights: Vec::new(),
        }
    }
}

impl Links {
    /// `rename` gives the node that stands for each target.
    pub fn from_edges(nodes: usize, edges: &[Edge], rename: impl Fn(u32) -> u32) -> Self {
        let mut starts = vec![0_u32; nodes + 2];
        edges
            .iter()
            .for_each(|it| starts[it.from as usize + 2] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut targets, mut weights) = (vec![0; edges.len()], vec![0.0; edges.len()]);
        for edge in edges {
            let next = &mut starts[edge.from as usize + 1];
            (targets[*next as usize], weights[*next as usize]) = (rename(edge.to), edge.chance);
            *next += 1;
        }
        starts.pop();
        Self {
            starts,
            targets,
            weights,
        }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn count(&self) -> usize {
        self.targets.len()
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.targets.clear();
        self.weights.clear();
    }

    /// Adds a link from the node that is being written.
    #[inline]
    pub fn push(&mut self, to: u32, weight: f64) {
        self.targets.push(to);
        self.weights.push(weight);
    }

    #[inline]
    pub fn end_node(&mut self) {
        self.starts.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn span(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline]
    pub fn target(&self, link: usize) -> u32 {
        self.targets[link]
    }

    #[inline]
    pub fn targets(&self, node: usize) -> &[u32] {
        &self.targets[self.span(node)]
    }

    #[inline]
    pub fn of(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, f64)> {
        let pairs = self
            .targets(node)
            .iter()
            .zip(&self.weights[self.span(node)]);
        pairs.map(|(to, weight)| (*to as usize, *weight))
    }

    /// The weighted sum of the numbers that a node leads to.
    #[inline]
    pub fn dot(&self, node: usize, numbers: &[f64]) -> f64 {
        self.of(node).map(|(to, weight)| weight * numbers[to]).sum()
    }

    /// Adds a multiple of each of a node's weights to the number that it leads to.
    #[inline]
    pub fn spread(&self, node: usize, times: f64, numbers: &mut [f64]) {
        for (to, weight) in self.of(node) {
            numbers[to] += times * weight;
        }
    }

    pub fn rename(&mut self, names: &[u32]) {
        (self.targets.iter_mut()).for_each(|to| *to = names[*to as usize]);
    }
}
