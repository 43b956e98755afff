//! AnyDice programs that are refused, each at its place and with its cure.

use crate::anydice::run;

#[test]
#[rustfmt::skip]
fn a_mistake_is_shown_at_its_place_with_its_cure() {
    let cases = [
        ("output legacy \"4d6h3\"", "1:8", "`legacy` is not supported", "today's notation"),
        ("X: 3", "1:5", "gives no output", "`output 3d6`"),
        ("3d6", "1:1", "expected a statement", "`output 3d6`"),
        ("X = 3", "1:3", "expected `:`", "with a colon"),
        ("X1: 3", "1:2", "expected `:`", "only capitals"),
        ("bonus: 3", "1:1", "expected a statement", "in capitals"),
        ("output 3D6", "1:9", "found `D`", "small `d`"),
        ("output 4d6kh3", "1:11", "found `kh`", "[highest 3 of 4d6]"),
        ("output 1 == 1", "1:11", "expected a value", "single `=`"),
        ("output d6 % 2", "1:11", "found `%`", "no remainder"),
        ("output d6 * 1.5", "1:14", "found `.`", "only whole numbers"),
        ("output d{1...6}", "1:13", "found `.`", "two dots"),
        ("if 1 { } elseif 2 { }", "1:10", "found `elseif`", "write `else if`"),
        ("> output 3d6", "1:1", "found `>`", "of the quotation"),
        ("output (1 + 2\noutput 3", "2:1", "expected `)`", "this `(` is not closed"),
        ("output 1 named \"x", "1:16", "never closed", "another `\"`"),
        ("output 1 named \"é [Y]\"", "1:20", "`Y` has no value", "`Y: 3`"),
        ("BONUS: 1\noutput BONSU", "2:8", "`BONSU` has no value", "did you mean `BONUS`"),
        ("output [higest 1 of 2d6]", "1:8", "no function `[higest ? of ?]`", "did you mean `[highest ? of ?]`"),
        ("output [f] function: f { result: 1 }", "1:8", "no function `[f]`", "move the definition"),
        ("function: f { output 1 }", "1:15", "cannot be used inside a function", "closing `}`"),
        ("function: f { result: 1 X: 2 }", "1:25", "expected `}`", "last thing in its block"),
        ("function: f X:q {}", "1:15", "`n` (a number)", "N:n"),
        ("result: 1", "1:1", "only inside a function", "`output`"),
        ("function: f X { if X { result: 1 } } output [f d6]", "1:20", "this is a die", "during this call"),
        ("if {1} { output 1 }", "1:4", "this is a sequence", "compare it"),
        ("loop N over 3 { output N }", "1:13", "this is a number", "`{1..N}`"),
        ("output {1..d4}", "1:12", "end of a range must be a number", "pass the die to a function"),
        ("output d2@3d6", "1:8", "position before `@`", "through a function"),
        ("output 0^-1", "1:8", "no negative power", "test for 0"),
        ("output 1 + 2^63", "1:12", "grows too large", "smaller numbers"),
        ("output d2 * 2^62", "1:8", "grows too large", "smaller numbers"),
        ("set \"explode depth\" to 0", "1:24", "1 or more", "to 5"),
        ("set \"explode dept\" to 1", "1:5", "no setting", "did you mean `explode depth`"),
        ("set \"position order\" to \"low\"", "1:25", "no position order", "\"lowest first\""),
    ];
    for (program, place, message, cure) in cases {
        run(program).refuses(message).says(&format!("standard input:{place}\n")).says(cure);
    }
}

#[test]
fn what_is_quietly_left_out_draws_a_warning() {
    run("output 1 \\ and then\noutput 2")
        .succeeds()
        .says("comment is never closed");
    let high = |end: &str| {
        run(format!(
            "function: high N:n {{ if N > 2 {{ result: N }} {end} }} output [high d4]"
        ))
    };
    high("")
        .succeeds()
        .says("`[high ?]` sometimes ends with no `result:`");
    high("result: d{}").succeeds().never_says("warning");
}

#[test]
#[rustfmt::skip]
fn a_program_past_a_limit_is_refused() {
    const WORK: &str = "10 billion steps";
    let deep = |depth: u32, body: &str| {
        format!("set \"maximum function depth\" to {depth} function: f N:n {{ {body} }} output [f 1]")
    };
    let cases = [
        ("output 100000d6".to_owned(), WORK),
        ("output [highest 500 of 1000d100]".to_owned(), WORK),
        ("function: f S:s { result: 1@S } output [f 100d100]".to_owned(), WORK),
        ("loop N over {1..100000000000} { X: N } output X".to_owned(), WORK),
        ("loop A over {1..100000} { loop B over {1..100000} { X: A + B } } output X".to_owned(), WORK),
        (deep(55, "result: [f 2 * N] + [f 2 * N + 1] + 1"), WORK),
        (deep(1_000_000, "result: 1 + [f N]"), "limit of 10,000 levels"),
        (deep(1_000_000, &format!("result: {}[f N]", "-".repeat(150))), "limit of 80,000 levels"),
        (deep(1000, "X: {S, N} result: [f N + 1]").replace("output", "S: {1..2000000} output"), "500 MB of memory"),
        ("output d1000000000".to_owned(), "1,000,000 different results"),
        ("set \"explode depth\" to 2000000000 output [explode d6]".to_owned(), "1,000,000 different results"),
        ("output 1@100000000000d6".to_owned(), "10,000,000 dice"),
        ("output {1..100:1000000000}".to_owned(), "10,000,000 items"),
        ("loop N over {0..10000} { output N }".to_owned(), "10,000 outputs"),
        (format!("output {}1", "(".repeat(5000)), "limit of 200 levels"),
        ("function: f N:n { if N < 602 { result: N } result: d{} } output [f 600d2]".to_owned(), "too rare to work out"),
    ];
    for (program, limit) in cases {
        run(program).refuses(limit).says("standard input:1:");
    }
    // A loop that is seen to be hopeless is blamed itself, and not the step at which the work ran out.
    run("X: d6\nloop N over {1..18} {\nX: X + X }").refuses(WORK).says("standard input:2:");
    run(format!("output 0{}", " + 1".repeat(50_000))).succeeds().prints("\"50000\":1.0");
}
