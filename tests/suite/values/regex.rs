//! Tests of the strategies for regular expressions, checked against the `regex` crate.

use std::collections::BTreeSet;

use proptest_core::FailureKind::Misuse;
use proptest_core::prelude::*;
use proptest_core::string::{bytes_regex, regex};

use crate::support::*;

fn whole(pattern: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(&format!(r"\A(?:{pattern})\z")).unwrap()
}

/// Asserts that `cases` values of `strategy`, and the values that they shrink through, match
/// `pattern`.
#[track_caller]
fn assert_matches(pattern: &str, strategy: impl Strategy<Value: AsRef<[u8]>>, cases: u64) {
    let oracle = whole(pattern);
    let check = |value: &[u8]| assert!(oracle.is_match(value), "{pattern} gave {value:?}");
    samples(&strategy, cases).iter().for_each(|value| check(value.as_ref()));
    for seed in 0..3 {
        let tree = strategy.tree(seed).unwrap();
        tree.children().take(30).for_each(|child| check(child.value().as_ref()));
        check(tree.minimize(|_| true).value().as_ref());
    }
}

fn language(pattern: &str) -> Vec<String> {
    BTreeSet::from_iter(samples(regex(pattern), 500)).into_iter().collect()
}

#[test]
fn values_and_their_shrinks_match_the_whole_pattern() {
    for pattern in [
        "",
        r"[\W_]",
        "^a+$",
        "(?i)İ",
        "(?i)straße k",
        r"\p{Greek}+\PL\d\s\S",
        r"[\x{D7FE}-\x{E001}][^\x00-\x{10FFFE}]",
        r"[a-z&&[^aeiou]][\w--\d][[:punct:]]",
        r"(?<year>\d{4})-(0[1-9]|1[0-2])",
        "(?x) a \\  b+? # a comment\n",
        ".*(?s).(?R-s).",
        r"(?-u)\w+\s",
        "(a*)*(|b)+(){3}",
    ] {
        assert_matches(pattern, regex(pattern), 200);
        assert_matches(pattern, bytes_regex(pattern), 50);
    }
}

#[test]
fn bytes_need_not_be_utf8() {
    assert_eq!(samples(bytes_regex(r"(?-u)\xFF"), 1), [[0xFF]]);
    assert_eq!(samples(bytes_regex(r"\xFF"), 1), ["ÿ".as_bytes()]);
    assert_eq!(BTreeSet::from_iter(samples(bytes_regex("(?s-u)."), 10_000)).len(), 256);
    assert_matches(r"(?-u:[^a-z\x80]+)é.", bytes_regex(r"(?-u:[^a-z\x80]+)é."), 200);
}

#[test]
fn every_match_of_a_small_pattern_appears() {
    assert_eq!(language("a{1,3}|[x-z]|"), ["", "a", "aa", "aaa", "x", "y", "z"]);
    assert_eq!(language("(?i)k"), ["K", "k", "\u{212A}"]);
}

#[test]
fn flags_last_to_the_end_of_their_group() {
    assert_eq!(language("(a(?i)b|c)d"), ["Cd", "aBd", "abd", "cd"]);
    assert_eq!(language("(?i)a(?-i:b)"), ["Ab", "ab"]);
}

#[test]
fn anchors_work_at_the_ends_of_groups_and_alternatives() {
    assert_eq!(language(r"^a$|\Ab\z|(?m:^(c$|d))"), ["a", "b", "c", "d"]);
    assert_eq!(language("(^|,)a(;|$)"), [",a", ",a;", "a", "a;"]);
    assert_eq!(language("^^(^a)?($)+"), ["", "a"]);
    assert_eq!(language("a{0}$^"), [""]);
}

fn patterns() -> impl Strategy<Value = String> {
    let atom = select(Vec::from_iter(
        r"a b K ß é . \d \s \n [a-c] [^a] [\W_] [0-9é-ü] \xFF [^\x00-\x7F] ^ $ \A \z () a(?i)b"
            .split(' ')
            .map(String::from),
    ));
    recursive(atom, |inner| {
        let group = select(["", "?i:", "?s:", "?m:", "?R:", "?-u:", "?-i:", "?U:"]);
        let count = select(["?", "*", "+", "*?", "{0}", "{2}", "{2,}", "{0,2}"]);
        one_of![
            vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            vec(inner.clone(), 2..4).prop_map(|parts| parts.join("|")),
            (group, inner.clone()).prop_map(|(flags, body)| format!("({flags}{body})")),
            (inner, count).prop_map(|(body, count)| format!("({body}){count}")),
        ]
    })
    .prop_filter("quick to check", |pattern| {
        pattern.len() < 100 && pattern.matches(['*', '+', '{']).count() < 5
    })
}

#[test]
fn any_pattern_gives_matches_or_is_refused_for_cause() {
    let mut matched = 0;
    let report = runner().cases(300).check(patterns(), |pattern| {
        let is_valid = regex::bytes::Regex::new(&pattern).is_ok();
        let Err(refusal) = bytes_regex(&pattern).tree(0).map(drop) else {
            assert_matches(&pattern, bytes_regex(&pattern), 20);
            if regex::Regex::new(&pattern).is_ok() {
                assert_matches(&pattern, regex(&pattern), 5);
            }
            return matched += 1;
        };
        assert!(!is_valid || refusal.to_string().contains("is an anchor"), "{refusal}");
    });
    report.assert_passed();
    assert!(matched > 200, "{matched}");
}

#[test]
fn any_text_as_a_pattern_gives_a_value_or_an_explanation() {
    let report =
        runner().cases(2000).check(regex(r"[]\[(){}|*+?^$\\.,:<&1a-dipxé-]{0,8}"), |pattern| {
            regex(&pattern)
                .tree(0)
                .err()
                .is_none_or(|refusal| refusal.to_string().contains(&pattern))
        });
    report.assert_passed();
}

#[test]
fn the_unsupported_is_refused_by_name_with_a_way_out() {
    for (pattern, construct, way_out) in [
        ("a(?=b)", "`(?=` at offset 1 starts a look-around", "`prop_filter`"),
        (r"(a)\1", r"`\1` at offset 3 is a backreference", "`prop_map`"),
        (r"a\b", r"`\b` at offset 1 is a word boundary", "Leave it out"),
        ("a^b", "`^` at offset 1 is an anchor", "Leave it out"),
        ("(a$|b)c?", "`$` at offset 2 is an anchor", "Leave it out"),
        ("(^a)+", "`^` at offset 1 is an anchor", "Leave it out"),
        (r"a|[^\s\S]", r"`[^\s\S]` at offset 2 is an empty class", "Give it a member"),
        (r"(?-u)\xFF", r"`\xFF` at offset 5 can match bytes", "`bytes_regex`"),
        ("a(b", "`(` at offset 1 is malformed: unclosed group", "syntax"),
        (r"\p{Elvish}", r"`\p{Elvish}` at offset 0 is malformed", "syntax"),
        ("(a{1000}){1000}{1000}", "`(a{1000}){1000}` at offset 0 is too long", "`string`"),
        ("((){4000000000})?", "`(){4000000000}` at offset 1 is too long", "Lower"),
    ] {
        for part in [&format!("`regex` cannot use the pattern `{pattern}`"), construct, way_out] {
            assert_refused(regex(pattern), Misuse, part);
        }
    }
    assert_refused(bytes_regex("["), Misuse, "`bytes_regex` cannot use the pattern `[`");
}

#[test]
fn deep_nesting_works_up_to_its_limit_and_is_refused_beyond() {
    let nested = |depth| format!("{}[ab]{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(language(&nested(248)), ["a", "b"]);
    assert_minimum(regex(format!("a{}", "{1}".repeat(250))), |_| true, r#""a""#);
    assert_refused(regex(nested(50_000)), Misuse, "nested more than 250 levels");
    assert_refused(regex(format!("a{}", "*".repeat(50_000))), Misuse, "nested more than 250");
}

#[test]
fn optional_repetitions_stop_before_they_explode() {
    let pattern = regex("(a{100}){0,100}{0,100}{0,100}{0,100}b{2}");
    let values = samples(&pattern, 20);
    assert!(values.iter().all(|text| text.len() <= 100_002 && text.ends_with("bb")));
    assert!(values.iter().any(|text| text.len() > 50_000));
}

#[test]
fn unbounded_repetitions_start_small_and_are_seldom_huge() {
    let lengths: Vec<_> = samples(regex("a*"), 2000).iter().map(String::len).collect();
    assert!(lengths[..5].iter().all(|&len| len < 10));
    assert!(lengths.iter().any(|&len| len > 1000));
    assert!(lengths.iter().filter(|&&len| len > 100).count() < 650);
    assert!(lengths.iter().filter(|&&len| len > 400).count() < 50);
}

#[test]
fn classes_give_ascii_often_and_the_rest_too() {
    for class in [".", r"\w", r"\d", r"\s", r"\pL", "[^a]", r"[_\p{Han}]"] {
        let ascii = share(regex(class), |text| text.is_ascii());
        assert!((0.25..0.85).contains(&ascii), "{class}: {ascii}");
    }
}

#[test]
fn matches_shrink_to_the_simplest() {
    assert_minimum(regex(r"[a-z]+\d"), |_| true, r#""a0""#);
    assert_minimum(bytes_regex(r"(?-u)\w+\d[\x80-\xFF]"), |_| true, "[97, 48, 128]");
    assert_minimum(regex(r"[\W_]\p{Lu}\p{Greek}"), |_| true, r#"" AͰ""#);
    assert_minimum(regex("z|y|x"), |text| text != "z", r#""y""#);
    assert_minimum(regex(r"\w*"), |text| !text.is_ascii(), r#""ª""#);
    assert_minimum(regex(r"\d+"), |text| text.chars().any(|c| c > '٩'), r#""۰""#);
    assert_minimum(regex(r"([a-z]+\.)+(com|org)"), |domain| domain.contains('q'), r#""q.com""#);
    assert_minimum(regex("(ab|c)*"), |text| text.matches('c').count() > 2, r#""ccc""#);
}

#[test]
fn the_simplest_member_of_a_class_is_not_shrunk_further() {
    let pattern = regex(r"\d{2000}[\W_]{2000}");
    let simplest = pattern.tree(1).unwrap().minimize(|_| true);
    assert_eq!(*simplest.value(), "0".repeat(2000) + &" ".repeat(2000));
}

#[test]
fn a_pattern_may_be_owned_and_the_strategy_is_clone() {
    let digits = regex(format!("[0-9]{{{}}}", 2));
    assert_eq!(format!("{digits:?}"), r#"regex("[0-9]{2}")"#);
    assert_minimum((digits.clone(), digits), |(a, b)| a > b, r#"("01", "00")"#);
}
