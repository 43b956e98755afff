//! The ways to solve a family of pools. Small scripts are cheapest as written, so tests can name the way to take.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) enum Way {
    Faces,
    Items,
    FacesBackwards,
    Ranks,
    RanksBackwards,
}

impl Way {
    /// The likeliest to be best comes first.
    pub const ALL: [Self; 5] = [
        Self::Faces,
        Self::Items,
        Self::FacesBackwards,
        Self::Ranks,
        Self::RanksBackwards,
    ];
}

#[cfg(not(test))]
pub(super) fn forced() -> Option<Way> {
    None
}

#[cfg(test)]
thread_local! {
    /// With the number of families that have taken it.
    static FORCED: std::cell::Cell<Option<(Way, usize)>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
pub(super) fn forced() -> Option<Way> {
    FORCED.get().map(|(way, _)| way)
}

#[cfg(test)]
pub(super) fn count_taken(is_taken: bool) {
    FORCED.set(
        FORCED
            .get()
            .map(|(way, taken)| (way, taken + usize::from(is_taken))),
    );
}

/// Runs something with this way taken wherever it can be, and says whether it was.
#[cfg(test)]
pub(in crate::engine) fn forcing<T>(way: Way, run: impl FnOnce() -> T) -> (T, bool) {
    FORCED.set(Some((way, 0)));
    (run(), FORCED.take().is_some_and(|(_, taken)| taken > 0))
}
