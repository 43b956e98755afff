//! A Markov chain that is sure to be left.

/// A list of entries for each node.
#[derive(Default)]
pub(in crate::engine::best_play) struct Rows {
    ends: Vec<u32>,
    pub entries: Vec<(u32, f64)>,
}

#[derive(Default)]
pub(in crate::engine::best_play) struct Chain {
    /// Where each node leads, with the chances.
    pub moves: Rows,
    /// Each node's chance of leaving. It is kept, and never taken from 1, so that a tiny one has all its digits.
    pub exits: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::best_play) enum Question {
    /// From what each node pays, all that is paid from there on.
    Values,
    /// From what enters at each node, all that passes through it.
    Visits,
}

impl Rows {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.entries.clear();
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline]
    pub fn span(&self, row: usize) -> std::ops::Range<usize> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[row] as usize
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[(u32, f64)] {
        &self.entries[self.span(row)]
    }

    #[inline]
    pub fn dot(&self, row: usize, numbers: &[f64]) -> f64 {
        let terms = self.row(row).iter();
        terms.map(|(at, by)| by * numbers[*at as usize]).sum()
    }

    /// Adds a multiple of the row to `numbers`.
    #[inline]
    pub fn spread(&self, row: usize, times: f64, numbers: &mut [f64]) {
        for (at, by) in self.row(row) {
            numbers[*at as usize] += times * by;
        }
    }
}

impl Chain {
    pub fn len(&self) -> usize {
        self.exits.len()
    }

    pub fn size(&self) -> usize {
        self.len() + self.moves.entries.len()
    }

    pub fn clear(&mut self) {
        self.moves.clear();
        self.exits.clear();
    }

    /// Ends the node whose moves have been pushed.
    #[inline]
    pub fn end_node(&mut self, exit: f64) {
        self.moves.end_row();
        self.exits.push(exit);
    }
}
