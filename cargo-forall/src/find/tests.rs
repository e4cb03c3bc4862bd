use super::*;

/// Each mutant that is not skipped, as `old => new`.
fn edits(code: &str, mutator: Mutator) -> Vec<String> {
    let found = find(&Text::from(code.to_owned()), None).unwrap();
    let mutations = found.hooks.iter().filter_map(Hook::mutation);
    let wanted = mutations.filter(|it| it.mutator == mutator && it.skip.is_none());
    wanted.map(|it| format!("{} => {}", &code[it.range.clone()], it.replacement)).collect()
}

/// What becomes of each `+`.
fn skips(code: &str) -> Vec<Option<Skip>> {
    let found = find(&Text::from(code.to_owned()), None).unwrap();
    let mutations = found.hooks.iter().filter_map(Hook::mutation);
    mutations.filter(|it| it.mutator == Mutator::Arithmetic).map(|it| it.skip).collect()
}

#[test]
fn each_mutator_makes_its_edits() {
    let cases: [(_, _, &[&str]); 10] = [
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
fn tests_macros_and_types_have_no_mutants() {
    for code in [
        "#[test] fn f() { 1 + 1; }",
        "#[tokio::test] async fn f() { 1 + 1; }",
        "#[cfg(all(test, unix))] mod m { fn f() { 1 + 1; } }",
        "#![cfg(test)] fn f() { 1 + 1; }",
        "fn f(a: [u8; 1 + 1]) { assert!(1 + 1 == 2); }",
    ] {
        assert_eq!(skips(code), [], "{code}");
    }
    assert_eq!(skips("#[cfg(any(test, unix))] fn f() { 1 + 1; }"), [None]);
}

#[test]
fn a_mark_covers_its_line_or_what_follows_it() {
    let marked = Some(Skip::Marked);
    assert_eq!(skips("fn f() {\n1 + 1; // forall: skip\n2 + 2; }"), [marked, None]);
    let item = "// forall: skip, it only logs\n#[inline]\nfn f() {\n1 + 1; }\nfn g() { 2 + 2; }";
    assert_eq!(skips(item), [marked, None]);
    assert_eq!(skips(&item.replace('\n', "\r\n")), [marked, None]);
    assert_eq!(skips("#[cfg_attr(test, mutants::skip)] impl A { fn f() { 1 + 1; } }"), [marked]);
    assert_eq!(skips("fn f() { \"// forall: skip\"; 1 + 1; }"), [None]);
}

#[test]
fn const_code_is_skipped_but_not_a_closure_in_it() {
    let constant = Some(Skip::Constant);
    assert_eq!(
        skips("const fn f() { 1 + 1; } fn g() { [2 + 2; 3 + 3]; }"),
        [constant, None, constant]
    );
    assert_eq!(skips("static F: (u8, fn() -> u8) = (1 + 1, || 2 + 2);"), [constant, None]);
}

#[test]
fn deep_nesting_is_skipped_or_refused() {
    let chain = skips(&format!("fn f() {{ a{} }}", " + a".repeat(66)));
    assert_eq!(chain.iter().filter(|skip| **skip == Some(Skip::TooDeep)).count(), 2);
    let nest = format!("fn f() {{ {}a{} }}", "(".repeat(300), ")".repeat(300));
    let error = find(&Text::from(nest), None).unwrap_err();
    assert_eq!(error.to_string(), "1:265: brackets nest more than 256 deep");
}
