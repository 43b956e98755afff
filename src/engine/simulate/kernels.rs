//! The loops over lanes. Each is inlined into its caller, which is compiled once for each kind of CPU.

use super::columns::{Columns, Slot};
use super::inputs::{Input, Test};
use crate::program::BinOp;

#[inline(always)]
pub(super) fn map(out: &mut [i32], a: &[i32], f: impl Fn(i32) -> i32) {
    let a = &a[..out.len()];
    for lane in 0..out.len() {
        out[lane] = f(a[lane]);
    }
}

#[inline(always)]
pub(super) fn map2(out: &mut [i32], a: &[i32], b: &[i32], f: impl Fn(i32, i32) -> i32) {
    let (a, b) = (&a[..out.len()], &b[..out.len()]);
    for lane in 0..out.len() {
        out[lane] = f(a[lane], b[lane]);
    }
}

#[inline(always)]
fn map3(out: &mut [i32], a: &[i32], b: &[i32], c: &[i32], f: impl Fn(i32, i32, i32) -> i32) {
    let (a, b, c) = (&a[..out.len()], &b[..out.len()], &c[..out.len()]);
    for lane in 0..out.len() {
        out[lane] = f(a[lane], b[lane], c[lane]);
    }
}

/// `f` gets the lane's old value first.
#[inline(always)]
pub(super) fn update(out: &mut [i32], a: &[i32], b: &[i32], f: impl Fn(i32, i32, i32) -> i32) {
    let (a, b) = (&a[..out.len()], &b[..out.len()]);
    for lane in 0..out.len() {
        out[lane] = f(out[lane], a[lane], b[lane]);
    }
}

#[inline(always)]
pub(super) fn fold2(a: &[i32], b: &[i32], start: i32, f: impl Fn(i32, i32, i32) -> i32) -> i32 {
    let (mut folded, b) = (start, &b[..a.len()]);
    for lane in 0..a.len() {
        folded = f(folded, a[lane], b[lane]);
    }
    folded
}

#[inline(always)]
pub(super) fn count(mask: &[i32]) -> usize {
    fold2(mask, mask, 0, |count, lane, _| count.wrapping_add(lane)) as usize
}

/// Written with bits, because the compiler turns an `if` between two columns into slow scattered loads.
#[inline(always)]
pub(super) fn pick(condition: bool, then: i32, otherwise: i32) -> i32 {
    let all = -i32::from(condition);
    (then & all) | (otherwise & !all)
}

/// As `pick`, for a value that is changed in place where `mask` is 1. Given a comparison, the compiler makes
/// a masked store of it, which is many times slower on some CPUs.
#[inline(always)]
pub(super) fn overwrite(old: i32, mask: i32, new: i32) -> i32 {
    old ^ ((old ^ new) & mask.wrapping_neg())
}

/// Leaves the greater of each pair in `high` and the less in `low`.
#[inline(always)]
pub(super) fn sort_pair(high: &mut [i32], low: &mut [i32]) {
    let low = &mut low[..high.len()];
    for lane in 0..high.len() {
        (high[lane], low[lane]) = (high[lane].max(low[lane]), high[lane].min(low[lane]));
    }
}

/// Exact for any 32-bit numbers, and unlike integer division it vectorises.
#[inline(always)]
fn floor_div(a: i32, b: i32) -> i32 {
    /// Adding this leaves a whole number in the low bits.
    const SHIFTER: f64 = (3_u64 << 51) as f64;
    ((f64::from(a) / f64::from(b)).floor() + SHIFTER).to_bits() as i32
}

/// Calls `$run!` with the closure for an operation, so that each gets a loop of its own.
macro_rules! with_operation {
    ($op:expr, $run:ident) => {
        match $op {
            BinOp::Add => $run!(i32::wrapping_add),
            BinOp::Sub => $run!(i32::wrapping_sub),
            BinOp::Mul => $run!(i32::wrapping_mul),
            BinOp::Div => $run!(floor_div),
            BinOp::Mod => $run!(|a: i32, b: i32| a.wrapping_sub(floor_div(a, b).wrapping_mul(b))),
            BinOp::Min => $run!(i32::min),
            BinOp::Max => $run!(i32::max),
            BinOp::Eq => $run!(|a: i32, b: i32| i32::from(a == b)),
            BinOp::Ne => $run!(|a: i32, b: i32| i32::from(a != b)),
            BinOp::Lt => $run!(|a: i32, b: i32| i32::from(a < b)),
            BinOp::Le => $run!(|a: i32, b: i32| i32::from(a <= b)),
            BinOp::Gcd => $run!(|a: i32, b: i32| BinOp::Gcd.apply(a, b)),
            BinOp::And => $run!(|a: i32, b: i32| a & b),
            BinOp::Or => $run!(|a: i32, b: i32| a | b),
            BinOp::AddFits => {
                $run!(|a: i32, b: i32| i32::from(
                    (a ^ a.wrapping_add(b)) & (b ^ a.wrapping_add(b)) >= 0
                ))
            }
            BinOp::SubFits => {
                $run!(|a: i32, b: i32| i32::from((a ^ b) & (a ^ a.wrapping_sub(b)) >= 0))
            }
            BinOp::MulFits => {
                $run!(|a: i32, b: i32| i32::from(
                    f64::from(a) * f64::from(b) == f64::from(a.wrapping_mul(b))
                ))
            }
        }
    };
}

#[inline(always)]
pub(super) fn binary(op: BinOp, out: &mut [i32], a: &[i32], b: Input, columns: &Columns) {
    macro_rules! run {
        ($f:expr) => {{
            let f = $f;
            match b {
                Input::Column(b) => map2(out, a, columns.get(b), f),
                Input::Constant(b) => map(out, a, |a| f(a, b)),
            }
        }};
    }
    with_operation!(op, run)
}

#[inline(always)]
pub(super) fn reversed(op: BinOp, out: &mut [i32], a: i32, b: &[i32]) {
    macro_rules! run {
        ($f:expr) => {{
            let f = $f;
            map(out, b, |b| f(a, b))
        }};
    }
    with_operation!(op, run)
}

#[inline(always)]
pub(super) fn select(
    out: &mut [i32],
    test: Test,
    then: Input,
    otherwise: Input,
    columns: &Columns,
) {
    let tested = columns.get(test.slot);
    match (then, otherwise) {
        (Input::Column(a), Input::Column(b)) => {
            map3(out, tested, columns.get(a), columns.get(b), |c, a, b| {
                pick(test.passes(c), a, b)
            })
        }
        (Input::Column(a), Input::Constant(b)) => map2(out, tested, columns.get(a), |c, a| {
            pick(test.passes(c), a, b)
        }),
        (Input::Constant(a), Input::Column(b)) => map2(out, tested, columns.get(b), |c, b| {
            pick(test.passes(c), a, b)
        }),
        (Input::Constant(a), Input::Constant(b)) => {
            map(out, tested, |c| pick(test.passes(c), a, b))
        }
    }
}

#[inline(always)]
pub(super) fn overwrite_where(out: &mut [i32], test: Test, from: Input, columns: &Columns) {
    let (tested, hidden_one) = (columns.get(test.slot), std::hint::black_box(1));
    let write = |old, tested, new| overwrite(old, i32::from(test.passes(tested)) & hidden_one, new);
    match from {
        Input::Column(from) => update(out, tested, columns.get(from), write),
        Input::Constant(new) => update(out, tested, tested, |old, it, _| write(old, it, new)),
    }
}

#[inline(always)]
pub(super) fn store_in_four(
    a: &mut [i32],
    b: &mut [i32],
    c: &mut [i32],
    d: &mut [i32],
    first: i32,
    position: &[i32],
    from: &[i32],
) {
    let (len, hidden_ones) = (position.len(), std::hint::black_box(-1));
    let (a, b, c, d, from) = (
        &mut a[..len],
        &mut b[..len],
        &mut c[..len],
        &mut d[..len],
        &from[..len],
    );
    for lane in 0..len {
        let (place, new) = (position[lane].wrapping_sub(first), from[lane]);
        // As `overwrite`, and for the same reason.
        let put = |old: i32, own: i32| old ^ ((old ^ new) & -i32::from(place == own) & hidden_ones);
        (a[lane], b[lane]) = (put(a[lane], 0), put(b[lane], 1));
        (c[lane], d[lane]) = (put(c[lane], 2), put(d[lane], 3));
    }
}

/// Pastes `$each` into a loop over the lanes, with `$passes` as whether the lane passes all the tests.
macro_rules! test_lanes {
    ($tests:expr, $columns:expr, $width:expr, |$lane:ident, $passes:ident| $each:expr) => {
        match *$tests {
            [a, b] => test_lanes!(@ $columns, $width, $lane, $passes, $each, a b),
            [a, b, c] => test_lanes!(@ $columns, $width, $lane, $passes, $each, a b c),
            [a, b, c, d] => test_lanes!(@ $columns, $width, $lane, $passes, $each, a b c d),
            _ => unreachable!("a step makes two to four tests"),
        }
    };
    (@ $columns:expr, $width:expr, $lane:ident, $passes:ident, $each:expr, $($test:ident)+) => {{
        $(let $test = ($test, &$columns.get($test.slot)[..$width]);)+
        for $lane in 0..$width {
            let $passes = 1 $(& i32::from($test.0.passes($test.1[$lane])))+;
            $each;
        }
    }};
}

#[inline(always)]
pub(super) fn all(out: &mut [i32], tests: &[Test], flip: i32, columns: &Columns) {
    test_lanes!(tests, columns, out.len(), |lane, passes| out[lane] =
        passes ^ flip)
}

#[inline(always)]
pub(super) fn first_to_pass(tests: &[Test], columns: &Columns) -> Option<usize> {
    let (width, mut found) = (columns.width(), 0_i32);
    test_lanes!(tests, columns, width, |lane, passes| found =
        found.wrapping_add(passes));
    let passes = |lane: &usize| {
        tests
            .iter()
            .all(|test| test.passes(columns.get(test.slot)[*lane]))
    };
    if found == 0 {
        None
    } else {
        (0..width).find(passes)
    }
}

/// Whether the sum or difference overflows in any masked lane.
#[inline(always)]
pub(super) fn overflows(subtracts: bool, a: &[i32], b: &[i32], mask: &[i32]) -> bool {
    // Taking b away overflows just where adding its complement and a carry does.
    let (flip, mut signs) = (-i32::from(subtracts), 0);
    for ((a, b), counts) in a.iter().zip(b).zip(mask) {
        let result = a.wrapping_add(b ^ flip).wrapping_sub(flip);
        signs |= (a ^ result) & (b ^ flip ^ result) & counts.wrapping_neg();
    }
    signs < 0
}

#[inline(always)]
pub(super) fn choose(out: &mut [i32], position: &[i32], items: &[Slot], columns: &Columns) {
    const MOST_BLENDED: usize = 32;
    let position = &position[..out.len()];
    if items.len() > MOST_BLENDED {
        for (lane, out) in out.iter_mut().enumerate() {
            let item = items[position[lane].clamp(1, items.len() as i32) as usize - 1];
            *out = columns.slots[item][columns.first + lane];
        }
        return;
    }
    // Four items a pass. A short last pass repeats the last item, which a position past the end takes anyway.
    let last = items.len() - 1;
    for start in (0..items.len()).step_by(4) {
        let (a, b) = (
            columns.get(items[start]),
            columns.get(items[last.min(start + 1)]),
        );
        let (c, d) = (
            columns.get(items[last.min(start + 2)]),
            columns.get(items[last.min(start + 3)]),
        );
        if start == 0 {
            choose_of_four::<true>(out, position, 0, a, b, c, d);
        } else {
            choose_of_four::<false>(out, position, start as i32, a, b, c, d);
        }
    }
}

#[inline(always)]
fn choose_of_four<const IS_FIRST: bool>(
    out: &mut [i32],
    position: &[i32],
    before: i32,
    a: &[i32],
    b: &[i32],
    c: &[i32],
    d: &[i32],
) {
    let (len, hidden_one) = (out.len(), std::hint::black_box(1));
    let (position, a, b, c, d) = (&position[..len], &a[..len], &b[..len], &c[..len], &d[..len]);
    for lane in 0..len {
        let (at, [a, b, c, d]) = (position[lane], [a[lane], b[lane], c[lane], d[lane]]);
        let item = pick(
            at > before + 2,
            pick(at > before + 3, d, c),
            pick(at > before + 1, b, a),
        );
        out[lane] = if IS_FIRST {
            item
        } else {
            overwrite(out[lane], i32::from(at > before) & hidden_one, item)
        };
    }
}

/// Narrows a mask to the lanes that go on, and counts them.
#[inline(always)]
pub(super) fn narrow(mask: &mut [i32], goes_on: &[i32]) -> usize {
    let mut active = 0_i32;
    for (lane, goes_on) in mask.iter_mut().zip(goes_on) {
        *lane &= goes_on;
        active = active.wrapping_add(*lane);
    }
    active as usize
}

#[inline(always)]
pub(super) fn lookup(out: &mut [i32], index: &[i32], first: i32, values: &[i32]) {
    let Some(last) = values.len().checked_sub(1) else {
        return;
    };
    let top = first.saturating_add(last as i32);
    map(out, index, |index| {
        values[(index.max(first).min(top).wrapping_sub(first) as u32 as usize).min(last)]
    });
}
