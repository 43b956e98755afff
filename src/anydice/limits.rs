//! How large a program may grow. All is counted and nothing timed, so every machine refuses the same programs.

/// In the units of the exact engine, which are about a nanosecond each.
pub(super) const MOST_WORK: u64 = 10_000_000_000;

/// In all the dice and sequences that are held at once.
pub(super) const MOST_BYTES: usize = 500_000_000;

/// Past this, remembered answers are forgotten.
pub(super) const MOST_BYTES_TO_REMEMBER: usize = 150_000_000;

/// Different results of one die.
pub(super) const MOST_VALUES: usize = 1_000_000;

/// Items of a sequence, and dice in a pool.
pub(super) const MOST_ITEMS: usize = 10_000_000;

pub(super) const MOST_OUTPUTS: usize = 10_000;

/// Different results in all the outputs together.
pub(super) const MOST_OUTPUT_VALUES: usize = 2_000_000;

/// Brackets, blocks and signs within each other.
pub(super) const MOST_NESTING: usize = 200;

/// Calls within calls, whatever `"maximum function depth"` allows.
pub(super) const MOST_CALLS: usize = 10_000;

/// The nesting of all those calls' bodies together, which the stack must hold.
pub(super) const MOST_HEIGHT: usize = 80_000;
