//! The list of all that `write` has ever put in a file, which is kept in a comment at the file's
//! end. A later run consults it, so that it brings back nothing that the user has deleted or renamed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The comment that opens the ledger. Its first line is how the ledger is found.
const HEADING: &str = "\
// What `cargo forall write` has written. It never writes these again, so they stay deleted if you
// delete them above. Remove a name here to have it written anew.
//
";
/// The width at which the lines of the ledger are wrapped.
const WIDTH: usize = 100;

/// The name of each written item, with the methods that it calls if it is shared by several.
#[derive(Clone, Default)]
pub struct Ledger(BTreeMap<String, BTreeSet<String>>);

impl Ledger {
    /// Splits the text of a file into the code before its ledger, the ledger, and any code after it.
    pub fn split(text: &str) -> (&str, Self, &str) {
        let mut ledger = Self::default();
        let Some(start) = HEADING.lines().next().and_then(|first| text.find(first)) else {
            return (text, ledger, "");
        };
        let mut end = start;
        for line in text[start..].split_inclusive('\n') {
            let content = line.trim_end();
            if !HEADING.lines().any(|own| own == content) {
                let is_name =
                    |character: char| character.is_alphanumeric() || " _:#".contains(character);
                let Some(names) =
                    content.strip_prefix("//  ").filter(|names| names.chars().all(is_name))
                else {
                    break;
                };
                match names.split_once(':') {
                    Some((item, members)) => ledger.add(item.trim(), members.split_whitespace()),
                    None => names.split_whitespace().for_each(|item| ledger.add(item, [])),
                }
            }
            end += line.len();
        }
        (&text[..start], ledger, &text[end..])
    }

    pub fn add<'a>(&mut self, item: &str, members: impl IntoIterator<Item = &'a str>) {
        self.0.entry(item.to_owned()).or_default().extend(members.into_iter().map(String::from));
    }

    pub fn has(&self, item: &str) -> bool {
        self.0.contains_key(item)
    }

    /// Whether any item was written with a call of a method called `member`.
    pub fn has_member(&self, member: &str) -> bool {
        self.0.values().any(|members| members.contains(member))
    }

    /// Whether `item` may be planned with a call of the method `member`. An item that has been written
    /// cannot gain one.
    pub fn admits(&self, item: &str, member: &str) -> bool {
        self.0.get(item).is_none_or(|members| members.contains(member))
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HEADING)?;
        let (plain, shared): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(_, members)| members.is_empty());
        write_wrapped(f, "//  ", plain.into_iter().map(|(item, _)| item))?;
        shared
            .into_iter()
            .try_for_each(|(item, members)| write_wrapped(f, &format!("//   {item}:"), members))
    }
}

/// Writes `names` on as many lines as they need, each of which starts with `start`.
fn write_wrapped<'a>(
    f: &mut fmt::Formatter<'_>,
    start: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> fmt::Result {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(" {name}"),
            None => lines.push(format!("{start} {name}")),
        }
    }
    lines.iter().try_for_each(|line| writeln!(f, "{line}"))
}

#[test]
fn a_ledger_is_read_back_and_leaves_the_code_around_it() {
    let names = Vec::from_iter((0..40).map(|number| format!("name_{number}")));
    let mut ledger = Ledger::default();
    names.iter().for_each(|name| ledger.add(name, []));
    ledger.add("inspect", names.iter().map(String::as_str));
    let text = format!("fn before() {{}}\n{ledger}// My own note.\nfn after() {{}}\n");
    let (before, read, after) = Ledger::split(&text);
    assert_eq!([before, after], ["fn before() {}\n", "// My own note.\nfn after() {}\n"]);
    assert_eq!(read.0, ledger.0);
    assert!(read.admits("inspect", "name_39") && !read.admits("inspect", "other"));
}
