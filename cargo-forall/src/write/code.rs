//! Written code with marks in it. The planner marks its text, and [`render`] turns the marks into
//! what each reader needs: byte ranges to blame compiler errors on, hooks for a trial, or nothing.
//!
//! A mark is a control character, so marked code can be put together with `format!`. Every literal
//! in written code is escaped, and so holds no such character.

use std::collections::BTreeSet;
use std::ops::Range;

const PART: char = '\u{1}';
const CALL: char = '\u{2}';
/// Ends the key of a part, or the number of a called function.
const CONTENT: char = '\u{3}';
const END: char = '\u{4}';
/// Marks the place at which a property has all that it needs, and starts to check something.
pub const CHECK_START: char = '\u{5}';

/// The module that the hooks of a trial call.
pub const TRIAL_MODULE: &str = include_str!("../../runtime/written/trial.rs");

/// What code is rendered for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The code is as the user gets it.
    User,
    /// The code notes each call that it makes, through [`TRIAL_MODULE`].
    Trial,
}

/// Code without its marks.
#[derive(Default)]
pub struct Rendered {
    pub text: String,
    /// The key and the byte range of each part. A part comes before those that hold it.
    parts: Vec<(String, Range<usize>)>,
}

/// Marks `code` as a part, which can be refused under `key` without losing the code around it.
pub fn part(key: &str, code: &str) -> String {
    format!("{PART}{key}{CONTENT}{code}{END}")
}

/// Marks `expression` as a call of the function with this index in the API.
pub fn call(function: usize, expression: &str) -> String {
    format!("{CALL}{function}{CONTENT}{expression}{END}")
}

/// The indices of the functions that `code` calls.
pub fn calls(code: &str) -> BTreeSet<usize> {
    code.split(CALL).skip(1).filter_map(|rest| rest.split(CONTENT).next()?.parse().ok()).collect()
}

/// The identifiers in `code`, and the words of its comments and strings.
pub fn words(code: &str) -> BTreeSet<String> {
    let text = render(code, Purpose::User).text;
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .map(String::from)
        .collect()
}

pub fn render(code: &str, purpose: Purpose) -> Rendered {
    let mut rendered = Rendered::default();
    let text = &mut rendered.text;
    let mut open = Vec::new();
    let mut characters = code.chars();
    while let Some(character) = characters.next() {
        match character {
            PART | CALL => {
                let key =
                    String::from_iter(characters.by_ref().take_while(|&next| next != CONTENT));
                if character == CALL && purpose == Purpose::Trial {
                    *text += &format!("forall_trial::start({key}).end(");
                }
                open.push((character, key, text.len()));
            }
            END => match open.pop() {
                Some((PART, key, start)) => rendered.parts.push((key, start..text.len())),
                _ if purpose == Purpose::Trial => text.push(')'),
                _ => {}
            },
            CHECK_START if purpose == Purpose::Trial => *text += "forall_trial::goal(); ",
            CHECK_START => {}
            _ => text.push(character),
        }
    }
    rendered
}

impl Rendered {
    /// The keys of the parts that hold the byte at `offset`, innermost first.
    pub fn keys_at(&self, offset: usize) -> impl Iterator<Item = &str> {
        self.parts
            .iter()
            .filter(move |(_, range)| range.contains(&offset))
            .map(|(key, _)| key.as_str())
    }
}

#[test]
fn marks_become_ranges_or_hooks() {
    let code = part("outer", &format!("{CHECK_START}let _ = {};", part("inner", &call(7, "f()"))));
    let plain = render(&code, Purpose::User);
    assert_eq!(plain.text, "let _ = f();");
    assert_eq!(Vec::from_iter(plain.keys_at(8)), ["inner", "outer"]);
    assert_eq!(Vec::from_iter(plain.keys_at(0)), ["outer"]);
    assert_eq!(
        render(&code, Purpose::Trial).text,
        "forall_trial::goal(); let _ = forall_trial::start(7).end(f());"
    );
    assert_eq!(calls(&code), BTreeSet::from([7]));
}
