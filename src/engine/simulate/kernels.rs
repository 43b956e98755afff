//! The loops that test, select and store. Each is inlined into its caller, which is compiled for each kind of CPU.

use fearless_simd::prelude::*;

use super::columns::{Columns, Slot};
use super::inputs::{Input, Test};
use super::lane::{Lane, Mask, read_lanes, set_lanes};

/// 1 where it holds, and otherwise 0.
#[inline(always)]
pub(super) fn truth<S: Simd, L: Lane>(simd: S, holds: Mask<S, L>) -> L::Vector<S> {
    holds.select(L::ONE.splat(simd), L::ZERO.splat(simd))
}

#[inline(always)]
pub(super) fn count<S: Simd, L: Lane>(simd: S, mask: &[L]) -> usize {
    let mut count = L::ZERO.splat(simd);
    read_lanes!(simd, mask => count += mask);
    count.reduce_sum().get() as usize
}

/// Narrows a mask to the lanes that go on, and counts them.
#[inline(always)]
pub(super) fn narrow<S: Simd, L: Lane>(simd: S, mask: &mut [L], goes_on: &[L]) -> usize {
    let mut active = L::ZERO.splat(simd);
    set_lanes!(simd, mask, goes_on => {
        active += mask & goes_on;
        mask & goes_on
    });
    active.reduce_sum().get() as usize
}

#[inline(always)]
pub(super) fn select<S: Simd, L: Lane>(
    simd: S,
    out: &mut [L],
    test: Test,
    arms: [Input; 2],
    columns: &Columns<L>,
) {
    // Turning the test round puts a lone constant second, which spares a loop.
    let (test, arms) = match arms {
        [then @ Input::Constant(_), otherwise] => (test.not(), [otherwise, then]),
        _ => (test, arms),
    };
    let (tested, test) = (columns.get(test.slot), test.splat::<S, L>(simd));
    match arms {
        [Input::Column(a), Input::Column(b)] => {
            let (a, b) = (columns.get(a), columns.get(b));
            set_lanes!(simd, out, tested, a, b => test.fails(tested).select(b, a));
        }
        [Input::Column(a), Input::Constant(b)] => {
            let (a, b) = (columns.get(a), L::of(b).splat(simd));
            set_lanes!(simd, out, tested, a => test.fails(tested).select(b, a));
        }
        [Input::Constant(a), Input::Constant(b)] => {
            let (a, b) = (L::of(a).splat(simd), L::of(b).splat(simd));
            set_lanes!(simd, out, tested => test.fails(tested).select(b, a));
        }
        [Input::Constant(_), Input::Column(_)] => unreachable!("it was turned round"),
    }
}

#[inline(always)]
pub(super) fn overwrite<S: Simd, L: Lane>(simd: S, out: &mut [L], mask: &[L], from: &[L]) {
    set_lanes!(simd, out, mask, from => mask.simd_eq(L::ZERO).select(out, from));
}

/// Overwrites the item at each masked lane's position, where these are at `first` and the places after it.
#[inline(always)]
pub(super) fn store<S: Simd, L: Lane, const ITEMS: usize>(
    simd: S,
    items: [&mut [L]; ITEMS],
    first: i32,
    [position, mask, from]: [&[L]; 3],
) {
    let position = L::groups(position);
    let len = position.len();
    let (mask, from) = (&L::groups(mask)[..len], &L::groups(from)[..len]);
    let mut items = items.map(|item| &mut L::groups_mut(item)[..len]);
    for at in 0..len {
        let place = L::load(simd, &position[at]) * L::load(simd, &mask[at]);
        let new = L::load(simd, &from[at]);
        for (index, item) in items.iter_mut().enumerate() {
            let is_here = place.simd_eq(L::wrap(first.wrapping_add(index as i32)));
            let old = L::load(simd, &item[at]);
            is_here.select(new, old).store_slice(item[at].as_mut());
        }
    }
}

/// Runs `$visit!`, which is `set_lanes!` or `read_lanes!`, with `$fails` as the lanes that fail any of the tests.
macro_rules! test_lanes {
    ($visit:ident($simd:ident $(, $out:ident)?), $tests:expr, $columns:expr, |$fails:ident| $each:expr) => {
        match *$tests {
            [a] => test_lanes!(@ $visit($simd $(, $out)?), $columns, $fails, $each, a w),
            [a, b] => test_lanes!(@ $visit($simd $(, $out)?), $columns, $fails, $each, a w b x),
            [a, b, c] => test_lanes!(@ $visit($simd $(, $out)?), $columns, $fails, $each, a w b x c y),
            [a, b, c, d] => test_lanes!(@ $visit($simd $(, $out)?), $columns, $fails, $each, a w b x c y d z),
            _ => unreachable!("a step makes one to four tests"),
        }
    };
    (@ $visit:ident($simd:ident $(, $out:ident)?), $columns:expr, $fails:ident, $each:expr, $($test:ident $values:ident)+) => {{
        $(let ($values, $test) = ($columns.get($test.slot), $test.splat::<S, L>($simd));)+
        $visit!($simd $(, $out)? $(, $values)+ => {
            let $fails = $($test.fails($values))|+;
            $each
        })
    }};
}

/// Whether all the tests pass, or with `flips` whether they do not.
#[inline(always)]
pub(super) fn all<S: Simd, L: Lane>(
    simd: S,
    out: &mut [L],
    tests: &[Test],
    flips: bool,
    columns: &Columns<L>,
) {
    let passed = L::from(!flips).splat(simd);
    test_lanes!(set_lanes(simd, out), tests, columns, |fails| {
        truth::<S, L>(simd, fails) ^ passed
    });
}

#[inline(always)]
pub(super) fn first_to_pass<S: Simd, L: Lane>(
    simd: S,
    tests: &[Test],
    columns: &Columns<L>,
) -> Option<usize> {
    let mut all_fail = Mask::<S, L>::splat(simd, true);
    test_lanes!(read_lanes(simd), tests, columns, |fails| all_fail &= fails);
    if all_fail.all_true() {
        return None;
    }
    find_passing(tests, columns)
}

#[cold]
fn find_passing<L: Lane>(tests: &[Test], columns: &Columns<L>) -> Option<usize> {
    (0..columns.width())
        .find(|lane| (tests.iter()).all(|test| test.passes(columns.get(test.slot)[*lane])))
}

/// The item at each lane's position, where these start at `first`. A position past either end takes that end.
#[inline(always)]
pub(super) fn choose<S: Simd, L: Lane>(
    simd: S,
    out: &mut [L],
    (position, first): (&[L], i32),
    items: &[Slot],
    columns: &Columns<L>,
) {
    // Four items a pass. A short last pass repeats the last item, which a position past the end takes anyway.
    let last = items.len() - 1;
    for start in (0..items.len()).step_by(4) {
        let (a, b) = (items[start], items[last.min(start + 1)]);
        let (c, d) = (items[last.min(start + 2)], items[last.min(start + 3)]);
        let (a, b) = (columns.get(a), columns.get(b));
        let (c, d) = (columns.get(c), columns.get(d));
        let place = first + start as i32;
        let (before, at_a) = (L::wrap(place - 1), L::wrap(place));
        let (at_b, at_c) = (L::wrap(place + 1), L::wrap(place + 2));
        macro_rules! pass {
            ($earlier:expr) => {
                set_lanes!(simd, out, position, a, b, c, d => {
                    let low = position.simd_gt(at_a).select(b, a);
                    let high = position.simd_gt(at_c).select(d, c);
                    let item = position.simd_gt(at_b).select(high, low);
                    if $earlier { position.simd_gt(before).select(item, out) } else { item }
                })
            };
        }
        if start == 0 {
            pass!(false)
        } else {
            pass!(true)
        }
    }
}
