//! Properties of the formats: what is written reads back, and no damage causes a panic or a loss.

use super::token::checksum;
use super::{Choices, Token, comment};
use crate::choice::Recording;
use crate::generate::CaseSeed;
use crate::prelude::*;
use crate::report::Binding;
use crate::source::{Guide, Input, Keep};
use crate::strategy::catalog::sample::Index;

fn runner() -> Runner {
    Runner::new().seed(1).cases(1000)
}

type Everything = (Vec<(i128, Option<f32>)>, u128, Vec<String>, Result<[f64; 6], Vec<()>>);

fn record(input: impl Into<Input>) -> (String, Recording) {
    let mut source = Source::new(&[]);
    source.start(input.into(), Keep::Tree);
    let value = source.draw(&(any::<Everything>(), sized(Just)));
    (format!("{value:?}"), source.finish().0)
}

/// The `Debug` text of a value, and its choices.
fn cases() -> impl Strategy<Value = (String, Choices)> {
    (any::<u64>(), 0..30usize).prop_map(|(index, size)| {
        let (value, recording) = record(CaseSeed::new(0, index, size));
        (value, Choices::of(&recording))
    })
}

/// `text` with some of it cut out, and some junk put in.
fn damaged(text: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<u8>> {
    let junk = one_of![any::<u8>(), select(*b"[]()@~'*#:.-u9ef \r\n")];
    (text, vec((any::<Index>(), 0..4usize, vec(junk, 0..4)), 1..4)).prop_map(|(text, edits)| {
        let mut bytes = text.into_bytes();
        for (at, cut, junk) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), junk);
        }
        bytes
    })
}

#[test]
fn choices_replay_to_the_same_value_from_text_and_from_a_token() {
    let survives = |(value, choices): (String, Choices)| {
        let token = Token { test: 7, block: 2, choices: choices.clone() }.text(usize::MAX).unwrap();
        assert!(token.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)), "{token}");
        for read in
            [Choices::parse(&choices.text()), Token::parse(&token).map(|token| token.choices)]
        {
            let read = read.unwrap();
            let (replayed, recording) = record(Guide::Tree(read.clone().into_nodes()));
            assert_eq!(replayed, value);
            assert!(read.were_followed(&recording, 1));
        }
    };
    runner().cases(200).check(cases(), survives).assert_passed();
}

#[test]
fn damaged_choices_are_refused_or_replayed() {
    let is_handled = |bytes: Vec<u8>| {
        if let Ok(choices) = Choices::parse(&String::from_utf8_lossy(&bytes)) {
            let text = choices.text();
            assert_eq!(Choices::parse(&text).unwrap().text(), text);
            record(Guide::Tree(choices.into_nodes()));
        }
    };
    runner().check(damaged(cases().prop_map(|case| case.1.text())), is_handled).assert_passed();
}

#[test]
fn a_damaged_token_is_refused() {
    let choices = Choices::parse("[1 -2.5] @1('a')").unwrap();
    let token = Token { test: 7, block: 1, choices }.text(usize::MAX).unwrap();
    let is_refused = |bytes: Vec<u8>| {
        bytes == token.as_bytes() || Token::parse(&String::from_utf8_lossy(&bytes)).is_err()
    };
    runner().check(damaged(Just(token.clone())), is_refused).assert_passed();
    assert!(Token::parse("2.anything.at.all").unwrap_err().contains("update proptest-core"));
}

#[test]
fn what_is_too_deep_or_too_large_is_refused() {
    let refusal = |text: &str| Choices::parse(text).unwrap_err();
    assert!(refusal(&"[".repeat(1_000_000)).contains("nested more than 4096"));
    assert!(refusal("[[[0*9999]*9999]*9999]").contains("more than 4000000 choices"));
    assert!(refusal(&format!("(0 0)*{}", usize::MAX)).contains("more than 4000000 choices"));
    let body = format!("1.00000007.1.{}", "L".repeat(100_000));
    let token = format!("{body}.{}", checksum(&body));
    assert!(Token::parse(&token).unwrap_err().contains("nested more than 4096"));
    let deepest = "(".repeat(4096) + &")".repeat(4096);
    assert_eq!(Choices::parse(&deepest).unwrap().text(), deepest);
}

#[test]
fn a_comment_never_spans_lines() {
    let is_one_line =
        |name: String| !comment::describe(&[Binding::new(name, &0)]).contains(['\r', '\n']);
    runner().check(any(), is_one_line).assert_passed();
}

#[test]
fn a_token_of_the_first_release_is_read_and_written_the_same() {
    let text = "1.13a5d001.1.L0J_L1J.64f9";
    let token = Token::parse(text).unwrap();
    assert_eq!(
        (token.test, token.block, token.choices.text()),
        (0x13a5_d001, 1, "[0] [1]".to_owned())
    );
    assert_eq!(token.text(usize::MAX).unwrap(), text);
}
