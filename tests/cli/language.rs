//! What programs mean, at the corners that the answer files leave: each figure is worked out by hand.

use crate::support::{Done, Folder, oddsmith};

fn ask(script: &str, engine: &str) -> Done {
    oddsmith(&[
        "odds", "--format", "csv", "--engine", engine, "--trials", "60000", "--", script,
    ])
}

/// The first measure has this mean on every engine.
#[track_caller]
fn mean_is(script: &str, expected: f64) {
    for engine in ["exact", "simulate", "every-die"] {
        let done = ask(script, engine);
        assert_eq!(
            done.status,
            Some(0),
            "{script} on {engine}: {}",
            done.stderr
        );
        let row = &done.rows()[0];
        let [estimate, spread] =
            ["estimate", "std_dev"].map(|column| row[column].parse::<f64>().unwrap());
        let allowed = if engine == "exact" {
            1e-9
        } else {
            1e-9 + 5.0 * spread / 60_000_f64.sqrt()
        };
        assert!(
            (estimate - expected).abs() <= allowed,
            "{script} on {engine}: {estimate}, not {expected}"
        );
    }
}

#[track_caller]
fn refused(script: &str, message: &str) {
    let done = ask(script, "every-die");
    assert!(
        done.status == Some(2) && done.stderr.contains(message),
        "{script}: {}",
        done.stderr
    );
}

#[test]
fn leaving_early_passes_over_the_rest() {
    // The first 6 of three dice, or 0: 1/6 + 2 * 5/36 + 3 * 25/216.
    mean_is(
        "fn f() { for i in 1..3 { if d6 == 6 { return i } }; 0 }; f()",
        171.0 / 216.0,
    );
    mean_is(
        "fn f() { let n = 0; while true { n += 1; if d4 == 1 { return n } } }; f()",
        4.0,
    );
    mean_is(
        "let n = 0; for i in 1..4 { if d2 == 1 { continue }; n += i }; n",
        5.0,
    );
    mean_is(
        "let n = 0; for i in 1..3 { if d2 == 1 { break }; n += 1 }; n",
        0.875,
    );
    mean_is(
        "let n = 0; for i in 1..2 { for j in 1..9 { if j > i { break }; n += j } }; n",
        4.0,
    );
    mean_is(
        "fn f() { for i in 1..2 { for j in 1..2 { if d2 == 1 { return 1 } } }; 0 }; f()",
        15.0 / 16.0,
    );
    mean_is(
        "fn f(n) { 10 / (if n == 0 { return 0 } else { n }) }; f(d3 - 1)",
        5.0,
    );
}

#[test]
fn carried_values_change_all_at_once() {
    mean_is(
        "let a = 1; let b = 2; for i in 1..(40 + d2) { let t = a; a = b; b = t }; a * 10 + b",
        16.5,
    );
    mean_is(
        "let a = 0; let b = 0; while d2 == 1 { a += 1; b = a }; a + b",
        2.0,
    );
    mean_is(
        "let n = 0; for i in 2147483646..2147483647 { n += 1 }; n + 0 * d2",
        2.0,
    );
    mean_is(
        "let last = 3; let n = 0; for i in 1..last { last = 1; n += 1 }; n",
        3.0,
    );
}

#[test]
fn a_loop_can_widen_what_a_variable_holds() {
    mean_is(
        "let hits = d2 == 1; for i in 1..2 { hits += d2 == 1 }; hits",
        1.5,
    );
    mean_is(
        "let a = 'x'; let b = 'x'; for i in 1..d3 { b = a; a = 'y' }; b == 'y'",
        2.0 / 3.0,
    );
    mean_is(
        "let w = 'd2'; let n = 0; for i in 1..2 { n += roll_text(w); w = '10' }; n",
        11.5,
    );
}

#[test]
fn a_fault_counts_only_where_a_trial_reaches_it() {
    mean_is("if d6 > 6 { 1 / 0 } else { 2 }", 2.0);
    mean_is("let n = d6; if n % 2 == 3 { [1][2] } else { n }", 3.5);
    mean_is(
        "let n = d2; if n == 1 { 2147483646 + n > 0 } else { true }",
        1.0,
    );
    refused("let unused = 6 / (d6 - 1); 1", "divides by zero");
    refused(
        "if d20 == 1 { match 3 { 1 => 1 } } else { 0 }",
        "no arm of this `match` fits 3",
    );
    refused(
        "let n = 0; for i in 1..3000 { n += 1000000 }; n",
        "too large",
    );
    refused("(-2147483647 - 1) / (0 - d1)", "too large");
    refused("100000d1000000000", "too large");
    refused("let again = d2; d6!>=(again)", "never end");
    refused("d1000000000rr<=999999999", "1,000,000 loop turns");
    refused("let n = d1000; while n == 1 { }; n", "1,000,000 loop turns");
}

#[test]
fn division_rounds_down() {
    // -3 to 2 over 2: -2, -1, -1, 0, 0, 1.
    mean_is("(d6 - 4) / 2", -0.5);
    mean_is("(d6 - 4) / (0 - d1 * 2)", 0.0);
    mean_is("(d6 - 4) % 3 + (d6 - 4) % (0 - 3)", 0.0);
    mean_is("let n = 2147483647 - d2; n / 1073741823", 1.5);
    mean_is("ceil_div(d6 - 4, 2)", 0.0);
}

#[test]
fn pools_keep_the_right_dice_whatever_their_count() {
    // Of one die 3.5, and of two 91/36 for the lower and 161/36 for the higher.
    mean_is("(d2)d6kl1", (3.5 + 91.0 / 36.0) / 2.0);
    mean_is("(d2)d6dh1", 91.0 / 72.0);
    mean_is("(d2)d6dl1", 161.0 / 72.0);
    mean_is("(d3)d6dl1dh1", 3.5 / 3.0);
    mean_is("2d6kl1cs<=2", 5.0 / 9.0);
    mean_is("dice(2d6kl1, 2)[1]", 91.0 / 36.0);
    mean_is("2dFkh1", 4.0 / 9.0);
    mean_is("3d10cs>=(d2 + 8)", 0.45);
    mean_is("2d(d2 * 2)", 4.0);
    // Faces 2 to 6 average 4, and one in five goes on.
    mean_is("d6rr1!", 5.0);
    mean_is("d6rr1!!", 5.0);
}

#[test]
fn lists_sort_order_and_draw() {
    mean_is(
        "let n = d2; sort([(i * 7) % 23 + n for i in 0..22]) == [i + n for i in 0..22]",
        1.0,
    );
    mean_is("order([5, 5, 5, 9])[2] == 3", 1.0 / 3.0);
    mean_is("order([1000000 * d2, 1500000])[1]", 1.5);
    mean_is(
        "let hand = draw(3, [1, 2, 3]); hand[1] * hand[2] * hand[3]",
        6.0,
    );
    mean_is("draw(2, [1, 1, 4])[2]", 2.0);
    mean_is("match d6 { 3..=> 1, _ => 0 }", 2.0 / 3.0);
    mean_is("get({ str: d4 }, 'str', nonsense)", 2.5);
    refused("roll_text(pick(['d6-1', 'd6 1']))", "not one roll");
    mean_is("lowest([d2, 5, 0], 2)[2]", 1.5);
    mean_is(
        "let grid = [[0, 0], [0, 0]]; grid[d2][d2] += 4; grid[2][1]",
        1.0,
    );
    mean_is("pick([{ a: 1, b: 2 }, { b: 4, a: 3 }]).b", 3.0);
    mean_is("sum([6 / n for n in [d2 - 1, 3] if n > 0])", 5.0);
    mean_is(
        "[{ name: 'Al', n: 1 }, { name: 'Bo', n: 3 }][pick(['al', 'BO'])].n",
        2.0,
    );
}

#[test]
fn replacements_wrap_and_pass_arguments_through() {
    mean_is(
        "fn vtm.roll(pool) { vtm.roll(pool - 4) }; vtm.roll(5, difficulty = 9).success",
        0.2,
    );
    mean_is(
        "fn vtm.roll(pool) { vtm.roll(1, 8) }; vtm.roll(5, 9).success",
        0.3,
    );
    mean_is("fn max(a, b) { a }; max(1, 2) + clamp(0, 3, 4)", 4.0);
    mean_is("let vtm = { roll: 3 }; vtm.roll", 3.0);
    refused(
        "fn vtm.roll(difficulty) { 1 }; vtm.roll(5)",
        "is not argument 1",
    );
    refused(
        "fn unisystem.die() { 1 }; fn unisystem.die() { 2 }; 1",
        "two house rules",
    );
    refused("setting a = b; setting b = a; a", "depends on itself");

    // The file adds 1 to the die and the script doubles that.
    let folder = Folder::with(&[("house.rules", "fn unisystem.die() { unisystem.die() + 1 }")]);
    let script = "fn unisystem.die() { 2 * unisystem.die() }; unisystem.die()";
    let done = folder.run(&["odds", "--format", "csv", "--use", "house.rules", script]);
    assert!(
        (done.rows()[0]["estimate"].parse::<f64>().unwrap() - 12.0).abs() < 1e-9,
        "`--use` wraps the script"
    );
}

#[test]
fn only_fixed_values_pass_over_branches() {
    mean_is("let n = 2; if n > 1 { n } else { nonsense }", 2.0);
    refused(
        "let n = 2; for i in 1..1 { n = 2 }; [d6 for i in 1..n]",
        "must be fixed",
    );
    refused(
        "let n = 2; if d6 > 6 { n = 2 }; [d6 for i in 1..n]",
        "must be fixed",
    );
    refused("for i in 1..2 { let xs = 1..i }; 1", "must be fixed");
    refused(
        "if d6 > 6 { nonsense } else { 1 }",
        "nothing here is called",
    );
    refused(
        "let x = if d2 == 1 { 1 } else { 'a' }; x",
        "different kinds",
    );
    mean_is("let n = 0; if d2 == 1 { n = 2; 'a' } else { 1 }; n", 1.0);
}

#[test]
fn a_label_from_a_branch_not_taken_is_no_slip() {
    mean_is(
        "fn f(n) { if n > 0 { pick(['a', 'b']) } else { 'c' } }; f(1) == 'c'",
        0.0,
    );
    mean_is(
        "fn f(n) { if n > 0 { return pick(['a', 'b']) }; g() }; fn g() { 'c' }; f(1) == 'c'",
        0.0,
    );
    refused(
        "match pick(['hit', 'miss']) { 'hti' => 1, _ => 0 }",
        "can never be \"hti\"",
    );
    refused(
        "count([pick(['hit', 'miss'])], 'mis')",
        "can never be \"mis\"",
    );
}

#[test]
fn each_limit_holds_just_under_and_refuses_just_over() {
    let once = |script: &str| {
        oddsmith(&[
            "odds",
            "--engine",
            "every-die",
            "--trials",
            "2",
            "--",
            script,
        ])
    };
    let calls = |depth: usize| {
        (0..depth - 1)
            .map(|n| format!("fn f{n}() {{ f{}() }}\n", n + 1))
            .collect::<String>()
            + &format!("fn f{}() {{ d6 }}\nf0()", depth - 1)
    };
    let pairs = [
        ("len(1..10000)", "len(1..10001)", "10,000 items"),
        ("100000d6", "100001d6", "100,000 in one roll"),
        ("d1000000000", "d1000000001", "1,000,000,000"),
        (
            "let n = 0; for i in 1..500000 { n += d2 }; n",
            "let n = d2; for i in 1..500000 { n += d2 }; n",
            "1,000,000 loop turns",
        ),
        // No one trial takes both loops, so the work has to be counted trial by trial.
        (
            "let n = d2; for i in 1..(n - 1) * 600000 { }; for i in 1..(2 - n) * 600000 { }; n",
            "let n = d2; for i in 1..600000 { }; for i in 1..600000 { }; n",
            "1,000,000 loop turns",
        ),
        (&calls(200), &calls(201), "limit of 200"),
        (
            "len([len([d2 for j in 1..1000]) for i in 1..999])",
            "len([len([d2 for j in 1..1000]) for i in 1..1001])",
            "1,000,000 instructions",
        ),
    ];
    for (under, over, limit) in pairs {
        let (under, over) = (once(under), once(over));
        assert_eq!(under.status, Some(0), "{}", under.stderr);
        assert!(
            over.status == Some(2) && over.stderr.contains(limit),
            "{limit}: {}",
            over.stderr
        );
    }
    let values = |sides: &str| oddsmith(&["odds", "--format", "csv", "--engine", "exact", sides]);
    assert_eq!(values("d1000000").status, Some(0));
    assert_eq!(values("d1000001").status, Some(2));
    let many = oddsmith(&[
        "odds",
        "--engine",
        "every-die",
        "--trials",
        "1100000",
        "d1000000000",
    ]);
    assert!(
        many.status == Some(2) && many.stderr.contains("1,000,000"),
        "{}",
        many.stderr
    );
}

#[test]
fn what_doubles_at_each_level_is_refused_before_it_is_built() {
    let doubling = |leaf: &str| {
        (1..60)
            .map(|n| format!("fn f{n}() {{ max(f{0}(), f{0}()) }}\n", n - 1))
            .collect::<String>()
            + &format!("fn f0() {{ {leaf} }}\nf59()")
    };
    // Long lists at the leaves get to each limit sooner: that on what is rolled, and that on fixed work.
    refused(
        &doubling("sum([d6 for i in 1..1000])"),
        "1,000,000 instructions",
    );
    refused(&doubling("len(1..1000)"), "20,000,000 steps");
    refused(
        &("let a = d6\n".to_owned() + &"let a = [a, a]\n".repeat(60) + "a"),
        "20,000,000 steps",
    );
}

#[test]
fn the_librarys_private_fields_are_not_measured_but_the_users_are() {
    let rows = ask("dresden.creature('black court') + { _mine: 1 }", "exact")
        .succeeds()
        .rows();
    let private: Vec<_> = rows
        .iter()
        .map(|row| &row["measure"])
        .filter(|name| name.starts_with('_'))
        .collect();
    assert_eq!(private, ["_mine"]);
}

#[test]
fn a_store_at_a_rolled_position_happens_only_where_it_is_reached() {
    // An item gains 6 in one trial of six.
    mean_is(
        "let xs = [0, 0, 0]; if d2 == 1 { xs[d3] += 6 }; xs[2] + 0 * sum(xs)",
        1.0,
    );
    // Each ends as 9 in one trial of six, and as 6 in one of nine.
    let twice = "let xs = [0, 0, 0]; if d2 == 1 { 0 } else { xs[d3] += 6; xs[d3] = 9 }";
    mean_is(
        &format!("{twice}; xs[2] + 10 * xs[1] + 100 * xs[3]"),
        111.0 * (9.0 / 6.0 + 6.0 / 9.0),
    );
    mean_is(
        "let xs = [1, 2, 3]; let i = d3; if d2 == 1 { xs[i] = 0 }; xs[1] + 10 * xs[2] + 100 * xs[3]",
        321.0 * 5.0 / 6.0,
    );
    refused(
        "let xs = [0, 0, 0]; while d100 > 1 { xs[d3] += 100_000_000 }; max(xs)",
        "too large",
    );
}
