//! Tests of generating text from ABNF grammars.

use std::collections::BTreeSet;

use proptest_core::FailureKind;
use proptest_core::string::{abnf, bytes_abnf};

use crate::support::*;

/// Asserts that the rule `a` of `grammar` gives exactly the strings in `expected`, which are sorted.
#[track_caller]
fn assert_language(grammar: &str, expected: &[&str]) {
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(samples(abnf(grammar, "a"), 2000))), expected);
}

#[test]
fn each_construct_gives_its_strings() {
    assert_language(r#"a = "aB" / %s"cD""#, &["AB", "Ab", "aB", "ab", "cD"]);
    assert_language("a = %d13.10 / %b110001 / %xE9-EA / %x1F600", &["\r\n", "1", "é", "ê", "😀"]);
    assert_language(r#"a = 2*3"-" ["+"] 0<anything>"#, &["--", "--+", "---", "---+"]);
    assert_language("a = BIT\nA =/ b\nB = DQUOTE", &["\"", "0", "1"]);
    assert_language("a = DIGIT\nDIGIT = \"7\"", &["7"]);
    assert_language("a = %xD7FF-E000", &["\u{D7FF}", "\u{E000}"]);
    assert_language(r#"a = #2"1""#, &["", "1", "1\t,\t1", "1 ,1", "1, 1", "1,1"]);
    let bytes = BTreeSet::from_iter(samples(bytes_abnf("a = %xFE-FF / %x80.00 / %x100", "a"), 200));
    assert_eq!(Vec::from_iter(bytes), [&[0x80, 0][..], &[0xC4, 0x80], &[0xFE], &[0xFF]]);
}

#[test]
fn a_grammar_may_be_pasted_as_an_rfc_has_it() {
    let pasted = "Appendix A.  Collected ABNF\r\n\r\n   a    = first_part[\";\"] ; a \"comment\r\n\r\n\
                  Writer                Standards Track                   [Page 7]\r\n\u{c}\r\n\
                  RFC 9999              Some Protocol                 January 2005\r\n\r\n\
                  \t\t| other\r\n      first_part\r\n         = %X31\r\n   \
                  other = <last, see\r\n   RFC 1>\r\n last = \"=\"\r\n last = <last, see RFC 2>\r\n unused = ( <broken";
    assert_language(pasted, &["1", "1;", "="]);
}

#[test]
fn recursion_ends_and_shrinks_to_the_part_that_matters() {
    let sum = r#"sum = sum "+" sum / sum "*" sum / "(" sum ")" / 1*DIGIT"#;
    assert_minimum(abnf(sum, "sum"), |text| text.contains("(("), r#""((0))""#);
    assert_minimum(abnf(sum, "sum"), |text| text.contains("*7"), r#""0*7""#);
    let lengths =
        samples(abnf("a = 5a / *(*(*a \"x\"))", "a"), 300).into_iter().map(|text| text.len());
    assert!((100..100_000).contains(&lengths.max().unwrap()));
}

#[test]
fn a_grammar_that_cannot_work_is_refused_with_the_cause() {
    for (grammar, cause) in [
        ("b = DIGIT", "no such rule. Its first rules are: b"),
        ("a", "pass the grammar first"),
        (
            "a = b / c\nb = <any text>",
            "`b` has the prose <any text>\n    `c` is not defined\nAdd a definition",
        ),
        ("a = b\n\nb = (DIGIT", "`b` on line 3 is not valid ABNF"),
        ("a = [b]\nb = \"(\" b \")\"", "`b` has no match that ends"),
        ("a = b / DIGIT\nb = c\nc = b", "has no match that ends"),
        ("a = 3*2DIGIT", "at least 3 rounds and at most 2"),
        ("a = %xD800-DFFF", "no Unicode character"),
        ("a = 9999b\nb = 9999DIGIT", "the shortest match of `a`"),
    ] {
        assert_refused(abnf(grammar, "a"), FailureKind::Misuse, cause);
    }
}
