//! Tests of which mutants the finder makes of small pieces of code.

use super::*;
use crate::cli::mutator::Mutator;

/// The edit of each mutant that `mutator` makes of `code`, as `old => new`. Skipped mutants are
/// left out.
fn edits(code: &str, mutator: Mutator) -> Vec<String> {
    let found = find(&Text::from(code.to_owned()), FileContext::default()).unwrap();
    let mutations = found.hooks.iter().filter_map(Hook::mutation);
    let wanted = mutations.filter(|mutation| {
        mutation.mutator == mutator && !matches!(mutation.handling, Handling::Skip(_))
    });
    wanted
        .map(|mutation| format!("{} => {}", &code[mutation.range.clone()], mutation.replacement))
        .collect()
}

/// How the mutant of each arithmetic operator in `code` is to be tried.
fn handlings(code: &str) -> Vec<Handling> {
    let found = find(&Text::from(code.to_owned()), FileContext::default()).unwrap();
    let mutations = found.hooks.iter().filter_map(Hook::mutation);
    mutations
        .filter(|mutation| mutation.mutator == Mutator::Arithmetic)
        .map(|mutation| mutation.handling)
        .collect()
}

#[test]
fn each_mutator_makes_its_edits() {
    let cases: [(_, _, &[&str]); 18] = [
        (Mutator::Boundary, "a < b; a >= b", &["< => <=", ">= => >"]),
        (
            Mutator::NegateCondition,
            "if a {} a == b; a < b",
            &["a => !a", "== => !=", "a < b => !(a < b)"],
        ),
        (Mutator::Arithmetic, "a - b; a % b", &["- => +", "% => /"]),
        (Mutator::Bitwise, "a ^ b; a >> b", &["^ => &", ">> => <<"]),
        (Mutator::CompoundAssignment, "a *= b; a <<= b", &["*= => /=", "<<= => >>="]),
        (Mutator::Logical, "a || b && c", &["a || b && c => a && (b && c)", "b && c => (b || c)"]),
        (Mutator::RemoveNot, "!a", &["! => "]),
        (Mutator::RemoveMinus, "-a; -1", &["- => ", "- => "]),
        (Mutator::NegateReturn, "if a { return b } if c { 0 } else { d }", &["b => -b", "d => -d"]),
        (Mutator::RemoveCall, "a(); b.c()?; let d = e(); g()", &["a(); => ", "b.c()?; => "]),
        (Mutator::RemoveAssignment, "let a; a = b; c.d = e;", &["c.d = e; => "]),
        (Mutator::RemoveArm, "match a { A => b, B => c, _ => c }", &["A => b, => "]),
        (Mutator::RemoveAlternative, "matches!(a, A | B)", &["A |  => ", " | B => "]),
        (
            Mutator::OffByOne,
            "f(0, 1, 0xF0u8, a[1])",
            &["0 => 1", "1 => 2", "0xF0u8 => 0xEFu8", "1 => 0"],
        ),
        (Mutator::FlipBool, "f(true)", &["true => false"]),
        (
            Mutator::RangeEnd,
            "a..b; matches!(c, 'a'..='z')",
            &["a => a + 1", "b => b - 1", "'a' => 'b'", "..= => .."],
        ),
        (Mutator::LoopControl, "for a in b { continue } loop { break }", &["continue => break"]),
        (Mutator::SwapMethod, "a.min(b).all(c)", &["all => any", "min => max"]),
    ];
    for (mutator, body, expected) in cases {
        assert_eq!(edits(&format!("fn f() -> i8 {{ {body} }}"), mutator), expected);
    }
}

#[test]
fn a_body_is_replaced_with_simple_values_of_its_type() {
    let values = |ty: &str| edits(&format!("fn f() -> {ty} {{ x }}"), Mutator::ReplaceReturn);
    assert_eq!(values("Option<bool>"), ["x => None", "x => Some(true)", "x => Some(false)"]);
    assert_eq!(values("io::Result<Vec<u8>>"), ["x => Ok(Vec::new())"]);
    assert_eq!(values("usize"), ["x => 0", "x => 1"]);
    assert_eq!(values("&'a str"), ["x => \"\"", "x => \"xyzzy\""]);
    assert_eq!(values("Point"), ["x => Default::default()"]);
    assert!(values("impl Fn()").is_empty() && values("!").is_empty());
    assert_eq!(edits("fn f() -> bool { true }", Mutator::ReplaceReturn), ["true => false"]);
}

#[test]
fn no_body_is_replaced_with_itself() {
    for code in [
        "fn f() -> Point { Point::default() }",
        "fn f() -> Vec<u8> { vec![] }",
        "fn f() -> Result<(), E> { Ok(()) }",
        "impl Default for A { fn default() -> Self { Self { n: 3 } } }",
    ] {
        assert_eq!(edits(code, Mutator::ReplaceReturn), [""; 0], "{code}");
    }
}

#[test]
fn tests_types_and_logs_have_no_mutants() {
    for code in [
        "#[test] fn f() { 1 + 1; }",
        "#[tokio::test] async fn f() { 1 + 1; }",
        "#[cfg(all(test, unix))] mod m { fn f() { 1 + 1; } }",
        "#![cfg(test)] fn f() { 1 + 1; }",
        "fn f(a: [u8; 1 + 1]) { assert!(1 + 1 == 2); debug_assert!(1 + 1 > 2); }",
        "fn f() { log::debug!(\"{}\", 1 + 1); }",
        "macro_rules! m { ($n:ident) => { #[test] fn $n() { 1 + 1; } } }",
    ] {
        assert_eq!(handlings(code), [], "{code}");
    }
    assert_eq!(handlings("#[cfg(any(test, unix))] fn f() { 1 + 1; }"), [Handling::Switch]);
}

#[test]
fn an_assertion_gets_only_subtle_mutants() {
    let code = "fn f() { assert!(a > b && !c); }";
    assert_eq!(edits(code, Mutator::Boundary), ["> => >="]);
    assert_eq!(edits(code, Mutator::Logical), ["&& => ||"]);
    assert!(edits(code, Mutator::NegateCondition).is_empty());
    assert!(edits(code, Mutator::RemoveNot).is_empty());
}

#[test]
fn a_mark_covers_its_line_or_what_follows_it() {
    let [marked, usual] = [Handling::Skip(Skip::Marked), Handling::Switch];
    assert_eq!(handlings("fn f() {\n1 + 1; // forall: skip\n2 + 2; }"), [marked, usual]);
    let item = "// forall: skip, it only logs\n#[inline]\nfn f() {\n1 + 1; }\nfn g() { 2 + 2; }";
    assert_eq!(handlings(item), [marked, usual]);
    assert_eq!(handlings(&item.replace('\n', "\r\n")), [marked, usual]);
    assert_eq!(
        handlings("#[cfg_attr(test, mutants::skip)] impl A { fn f() { 1 + 1; } }"),
        [marked]
    );
    assert_eq!(handlings("fn f() { \"// forall: skip\"; 1 + 1; }"), [usual]);
}

#[test]
fn only_what_cannot_call_the_switch_is_rebuilt() {
    use Handling::{Rebuild, Switch};
    assert_eq!(handlings("const fn f() { 1 + 1; } const C: u8 = 2 + 2;"), [Switch, Rebuild]);
    assert_eq!(handlings("static F: (u8, fn() -> u8) = (1 + 1, || 2 + 2);"), [Rebuild, Switch]);
    assert_eq!(
        handlings("fn f() { vec![1 + 1]; format!(\"{}\", 2 + 2); own!(3 + 3) }"),
        [Switch, Switch, Rebuild]
    );
    assert_eq!(
        handlings("macro_rules! m { ($($t:ty)*) => { $(fn f(a: $t) { a + 1; })* } }"),
        [Switch]
    );
}

#[test]
fn a_large_table_is_taken_by_sample() {
    let entries = |n: u32| {
        let list: Vec<_> = (10..10 + n).map(|number| number.to_string()).collect();
        edits(&format!("const T: &[u8] = &[{}];", list.join(", ")), Mutator::OffByOne)
    };
    let odd = "fn f() { matches!(c, 1 | 3 | 5 | 7 | 9 | 11 | 13 | 15 | 17); }";
    assert_eq!(edits(odd, Mutator::RemoveAlternative).len(), 9);
    assert_eq!(entries(16).len(), 16);
    assert_eq!(entries(100), ["10 => 9", "43 => 42", "76 => 75", "109 => 108"]);
}

#[test]
fn a_huge_table_of_operators_or_arms_is_taken_by_sample_and_keeps_the_mutants_of_its_code() {
    let list = |entry: &str, n| {
        let code = format!("fn f() {{ [{} a + b]; }}", entry.repeat(n));
        edits(&code, Mutator::Arithmetic).len()
    };
    assert_eq!(list("A - B,", 1000), 1000 + 1);
    assert_eq!(list("A - B,", 1001), 4 + 1);
    assert_eq!(list("Some((Row { a: A - B }, [\"a\"])),", 1001), 4 + 1);
    assert_eq!(list("a - B,", 1001), 1001 + 1);

    let arms = |body: &str, n| {
        let arms = String::from_iter((0..n).map(|key| format!("{key} => {body},")));
        edits(
            &format!("fn f() {{ match a {{ {arms} 9999 => g(), _ => h() }} }}"),
            Mutator::RemoveArm,
        )
    };
    assert_eq!(arms("A", 1000).len(), 1000 + 1);
    assert_eq!(arms("A", 1001).len(), 4 + 1);
    assert_eq!(arms("g()", 1001).len(), 1001 + 1);
}

#[test]
fn only_the_sampled_arms_of_a_huge_match_get_a_guard() {
    let arms = String::from_iter((0..1001).map(|key| format!("{key} => A,")));
    let code = format!("fn f() {{ match a {{ {arms} _ => B }} }}");
    let found = find(&Text::from(code), FileContext::default()).unwrap();
    assert_eq!(found.edits.iter().filter(|edit| edit.template == " if ").count(), 4);
}

#[test]
fn code_in_a_macro_that_does_not_parse_is_counted() {
    for (code, lost) in [
        ("own! { pub fn f() ~> u8 { 1 + 1 } }", "fn f() ~> u8 { 1 + 1 }"),
        ("fn f() { select! { v = rx => { if a < b {} } } }", "if a < b {}"),
    ] {
        let found = find(&Text::from(code.to_owned()), FileContext::default()).unwrap();
        assert_eq!(Vec::from_iter(found.unparsed.into_iter().map(|bytes| &code[bytes])), [lost]);
    }
}

#[test]
fn deep_nesting_is_skipped_or_refused() {
    let chain = handlings(&format!("fn f() {{ a{} }}", " + a".repeat(66)));
    assert_eq!(
        chain.iter().filter(|handling| **handling == Handling::Skip(Skip::TooDeep)).count(),
        2
    );
    let nest = format!("fn f() {{ {}a{} }}", "(".repeat(300), ")".repeat(300));
    let error = find(&Text::from(nest), FileContext::default()).unwrap_err();
    assert_eq!(error.to_string(), "1:265: brackets nest more than 256 deep");
}

#[test]
fn a_variable_with_no_value_yet_is_forgotten_after_its_function() {
    let code = "fn f() { let x; x = 1; } fn g(mut x: u8) { x = 2; }";
    assert_eq!(edits(code, Mutator::RemoveAssignment), ["x = 2; => "]);
}

#[test]
fn weaving_adds_no_line() {
    let code = "fn f() { assert!(a.starts_with(\"x\ny\") && b.ends_with(br\"\n\")); c.ends_with(\"\n\"); }";
    let found = find(&Text::from(code.to_owned()), FileContext::default()).unwrap();
    assert!(found.edits.iter().any(|edit| edit.template.contains(r#""x\ny""#)));
    assert!(found.edits.iter().all(|edit| !edit.template.contains('\n')));
}

#[test]
fn a_function_with_two_bodies_is_not_forced_inline() {
    let code = "#[inline(always)] fn f() { g() } #[cfg_attr(unix, inline(always))] fn g() { h() } #[inline(never)] fn h() { 1 }";
    let found = find(&Text::from(code.to_owned()), FileContext::default()).unwrap();
    let eased = found.edits.iter().filter(|edit| edit.template == "inline");
    assert_eq!(
        Vec::from_iter(eased.map(|edit| &code[edit.replaces.clone()])),
        ["inline(always)"; 2]
    );
}

#[test]
fn the_mutants_of_a_chain_can_be_told_apart() {
    let code = Text::from("fn f() { a | b | c | d; }".to_owned());
    let found = find(&code, FileContext::default()).unwrap();
    let mutations = found.hooks.iter().filter_map(Hook::mutation);
    let swaps = mutations.filter(|mutation| mutation.mutator == Mutator::Bitwise);
    let wanted = [" before `d`", " before `c`", ""]
        .map(|suffix| format!("replace `|` with `&`{suffix} in `f`"));
    assert!(swaps.map(|mutation| &mutation.description).eq(&wanted));
}

#[test]
fn a_drop_is_removed_only_if_that_could_change_something() {
    let is_removed = |code: &str| {
        edits(&format!("fn f(p: P) {{ {code} }}"), Mutator::RemoveCall)
            .contains(&"drop(g); => ".into())
    };
    for code in [
        "let mut g = m.lock(); g.push(1); drop(g);",
        "let Ok(g) = m.lock() else { return }; let n: usize = g.len(); drop(g);",
        "let g = m.lock(); let n = g.len(); drop(g); Ok(n)",
        "let g = m.lock(); let h = n.lock(); drop(h); drop(g);",
    ] {
        assert!(!is_removed(code), "{code}");
    }
    assert_eq!(edits("fn f(g: G) { drop(g); }", Mutator::RemoveCall), [""; 0]);
    for code in [
        "let g = m.lock(); drop(g); wake();",
        "let g = m.lock(); drop(g); m.lock().len()",
        "let g = m.lock(); let h = n.lock(); drop(g);",
        "let g = m.lock(); if c { drop(g); } wake();",
        "let g = m.lock(); defer! { wake() }; drop(g);",
    ] {
        assert!(is_removed(code), "{code}");
    }
}
