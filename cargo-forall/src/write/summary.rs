//! Tells the user what was written, what was left out and why, which properties fail, and what to
//! run next.

use std::collections::{BTreeMap, BTreeSet};

use forall_protocol::trial::FailedCase;

use super::api::{Api, Ban, Function};
use super::code;
use super::decisions::Refusal;
use super::document::{Document, TARGET};
use super::filter::Filter;
use super::plan::{self, Item};
use super::session::Settled;
use super::trial::{Outcome, Verdict};
use crate::util::text::{abridged, count, excerpt};

/// A row of the table names at most this many functions or tests.
const MAX_NAMES: usize = 3;
/// At most this many failures are shown in full.
const MAX_FAILURES: usize = 10;
/// A failure is shown with at most this many lines, of at most `MAX_LINE_CHARS` characters each.
const MAX_LINES: usize = 16;
const MAX_LINE_CHARS: usize = 200;

/// What became of a public function.
enum Status {
    Called,
    /// No property may call the function, for this reason.
    Banned(String),
    /// A property could call the function, but none does. This has the reason, and any details of it.
    Missed(&'static str, String),
}

/// The result for one package.
pub struct Summary<'a> {
    api: &'a Api,
    settled: &'a Settled,
    tests: Vec<&'a Item>,
    statuses: Vec<(&'a Function, Status)>,
    /// The labels of the functions that may have side effects, and that tests of an earlier run call.
    harmful: Vec<&'a str>,
    /// The number of tests of earlier runs that the file still has.
    earlier_tests: usize,
}

impl<'a> Summary<'a> {
    pub fn new(api: &'a Api, filter: &Filter, document: &Document, settled: &'a Settled) -> Self {
        let Settled { draft, decisions, outcomes } = settled;
        let additions = document.additions(draft);
        let tests = Vec::from_iter(additions.iter().copied().filter(|item| item.is_test()));
        let all = Vec::from_iter(&draft.items);
        let calls_from = |is_root: &dyn Fn(&Item) -> bool| {
            let names = plan::reachable(&all, |item| item.is_test() && is_root(item));
            BTreeSet::from_iter(
                all.iter()
                    .filter(|item| names.contains(&item.name))
                    .flat_map(|item| code::calls(&item.code())),
            )
        };
        let of_new = calls_from(&|test| !document.knows(&test.name));
        let of_removed = calls_from(&|test| document.knows(&test.name));
        let mut called = calls_from(&|test| document.defined.contains(&test.name));
        match outcomes {
            None => called.extend(&of_new),
            Some(outcomes) => {
                let tried = tests.iter().filter_map(|test| outcomes.get(&test.name));
                called.extend(
                    tried
                        .filter(|outcome| outcome.has_reached_goal)
                        .flat_map(|outcome| &outcome.called),
                );
            }
        }
        let status = |index: usize, function: &Function| {
            let own = plan::no_panic_name(&function.label);
            if let Some(message) = decisions.asserting.get(&index) {
                Status::Missed(
                    "panics on purpose, which its docs do not say",
                    excerpt(message, MAX_LINE_CHARS),
                )
            } else if function.ban == Some(Ban::Panics) && called.contains(&index) {
                let ban = Ban::Panics;
                Status::Banned(format!("{ban}, so called only beside a model or to build a value"))
            } else if let Some(ban) = function.ban {
                Status::Banned(ban.to_string())
            } else if called.contains(&index) {
                Status::Called
            } else if of_new.contains(&index) {
                Status::Missed(
                    "has a property, which did not get as far as the call",
                    String::new(),
                )
            } else if of_removed.contains(&index) {
                Status::Missed("had a property, which you have deleted or renamed", String::new())
            } else if function.output.is("Future") {
                Status::Missed("is async", String::new())
            } else if let Some(Refusal::Compiler(message)) = decisions.refused.get(&own) {
                Status::Missed(
                    "does not compile with the types that were tried",
                    excerpt(message, MAX_LINE_CHARS),
                )
            } else {
                Status::Missed(
                    "needs a value that could not be built",
                    draft.unsupplied.get(&index).cloned().unwrap_or_default(),
                )
            }
        };
        let counted = api
            .functions
            .iter()
            .enumerate()
            .filter(|(_, function)| function.is_counted() && filter.selects(&function.label));
        let statuses =
            counted.map(|(index, function)| (function, status(index, function))).collect();
        let harmful = api.functions.iter().filter(|function| {
            matches!(function.ban, Some(Ban::Effect(_)))
                && is_called_already(api, function, document)
        });
        let harmful = harmful.map(|function| function.label.as_str()).collect();
        let earlier_tests = all
            .iter()
            .filter(|item| item.is_test() && document.defined.contains(&item.name))
            .count();
        Self { api, settled, tests, statuses, harmful, earlier_tests }
    }

    /// One line for each public function, with tabs between its status, its path, and any reason.
    pub fn list(&self) -> String {
        let line = |(function, status): &(&Function, Status)| match status {
            Status::Called => format!("called\t{}\n", function.label),
            Status::Banned(reason) => format!("excluded\t{}\t{reason}\n", function.label),
            Status::Missed(reason, details) => {
                format!("missed\t{}\t{reason}\t{details}", function.label).trim_end().to_owned()
                    + "\n"
            }
        };
        self.statuses.iter().map(line).collect()
    }

    /// The failures, the table, and the next commands. `flags` are the ones that those need.
    pub fn text(&self, flags: &str) -> String {
        let failures = self.failures();
        let mut text = String::new();
        for (names, report) in failures.iter().take(MAX_FAILURES) {
            let lines = abridged(report, MAX_LINES);
            let lines = lines
                .lines()
                .map(|line| format!("    {line:.MAX_LINE_CHARS$}").trim_end().to_owned() + "\n");
            text += &format!("\nFAILED {}\n{}", listed(names), String::from_iter(lines));
        }
        let called =
            self.statuses.iter().filter(|(_, status)| matches!(status, Status::Called)).count();
        let callable =
            self.statuses.iter().filter(|(_, status)| !matches!(status, Status::Banned(_))).count();
        text += &format!(
            "\nThe properties of `{}` call {called} of the {} that they may call.\n",
            self.api.name,
            count(callable, "public function")
        );
        let kinds = self.tests.chunk_by(|a, b| a.kind.title() == b.kind.title());
        text += &table(
            "New properties",
            kinds.map(|tests| (tests.len(), tests[0].kind.title().to_lowercase())),
        );
        text += &table("Functions left out", self.left_out());
        text += &table("Notes", self.notes());
        let test = format!("cargo test{flags} --test {TARGET}");
        let fuzz = format!("cargo forall fuzz{flags} --test {TARGET} --time 1m");
        text + &match failures.len() {
            0 if self.tests.is_empty() && called == 0 => String::new(),
            0 if self.settled.outcomes.is_none() => {
                format!("\nNothing was run. Read the file, and then run `{test}`\n")
            }
            0 => format!("\nNext, search for failures with `{fuzz}`\n"),
            found => format!(
                "\nThe trial found {}. Next, shrink and save each with `{test}`\nThen search for more with `{fuzz}`\n",
                count(found, "failure")
            ),
        }
    }

    /// The new tests that were tried, each with its outcome.
    fn tried(&self) -> impl Iterator<Item = (&'a str, &'a Outcome)> {
        let outcomes = self.settled.outcomes.as_ref();
        self.tests
            .iter()
            .filter_map(move |test| Some((test.name.as_str(), outcomes?.get(&test.name)?)))
    }

    /// The report of each distinct failure, with the tests that have met it.
    fn failures(&self) -> Vec<(Vec<&str>, String)> {
        let mut failures: Vec<(String, Vec<&str>, String)> = Vec::new();
        for (name, outcome) in self
            .tried()
            .filter(|(_, outcome)| matches!(outcome.verdict, Verdict::Failed | Verdict::Crashed))
        {
            let mut cases = Vec::from_iter(outcome.failed_cases().cloned());
            if cases.is_empty() {
                cases.push(FailedCase {
                    text: outcome.output.clone(),
                    places: Vec::new(),
                    steps: 0,
                });
            }
            for FailedCase { text, mut places, .. } in cases {
                // The lines of the test file are those of its trial, which the user never sees.
                let is_in_library = |text: &str| !text.contains(&format!("{TARGET}.rs:"));
                let lines = Vec::from_iter(text.trim().lines().filter(|line| is_in_library(line)));
                places.retain(|place| is_in_library(place));
                let identity = places.pop().unwrap_or(format!("{name} {}", failures.len()));
                match failures.iter_mut().find(|(known, ..)| *known == identity) {
                    Some((_, names, _)) => names.push(name),
                    None => failures.push((identity, vec![name], lines.join("\n"))),
                }
            }
        }
        failures.into_iter().map(|(_, names, report)| (names, report)).collect()
    }

    fn left_out(&self) -> Vec<(usize, String)> {
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for (function, status) in &self.statuses {
            let reason = match status {
                Status::Called => continue,
                Status::Banned(reason) => (0, reason.as_str()),
                Status::Missed(reason, _) => (1, *reason),
            };
            labels.entry(reason).or_default().push(function.label.as_str());
        }
        labels
            .into_iter()
            .map(|((_, reason), labels)| (labels.len(), format!("{reason}: {}", listed(&labels))))
            .collect()
    }

    fn notes(&self) -> Vec<(usize, String)> {
        let named = |is_noted: &dyn Fn(&Outcome) -> bool| {
            Vec::from_iter(
                self.tried().filter(|(_, outcome)| is_noted(outcome)).map(|(name, _)| name),
            )
        };
        let idle =
            named(&|outcome| outcome.verdict == Verdict::Passed && !outcome.has_reached_goal);
        let refused = self.settled.decisions.refused.iter();
        let other_kinds = refused
            .filter(|(_, refusal)| matches!(refusal, Refusal::WrongModel))
            .map(|(name, _)| name.as_str());
        let no_value = self
            .settled
            .decisions
            .refused
            .iter()
            .filter(|(_, refusal)| matches!(refusal, Refusal::NoValue));
        let mut notes = Vec::new();
        if !self.harmful.is_empty() {
            notes.push((self.harmful.len(), format!("may have side effects, yet the file has a test from before that calls it, so check that: {}", self.harmful.join(", "))));
        }
        if self.earlier_tests > 0 && self.settled.outcomes.is_some() {
            notes.push((
                self.earlier_tests,
                "written before and not tried again, so taken to reach their calls".to_owned(),
            ));
        }
        if !idle.is_empty() {
            // Each of these is named, since only the user can give it a valid input.
            notes.push((
                idle.len(),
                format!("never built a value, and needs an `#[example]`: {}", idle.join(", ")),
            ));
        }
        for (note, names) in [
            (
                "did not finish, so look for a hang",
                named(&|outcome| outcome.verdict == Verdict::OutOfTime),
            ),
            (
                "ran out of memory, and is marked `#[ignore]`",
                named(&|outcome| outcome.verdict == Verdict::OutOfMemory),
            ),
            (
                "not written, as it never drew a value",
                no_value.map(|(name, _)| name.as_str()).collect(),
            ),
            ("not written, as the simplest calls differ from the model", other_kinds.collect()),
        ] {
            notes.extend(
                (!names.is_empty()).then(|| (names.len(), format!("{note}: {}", listed(&names)))),
            );
        }
        notes.extend(
            (self.api.unread > 0).then(|| {
                (self.api.unread, "types, traits or impls could not be parsed".to_owned())
            }),
        );
        notes
    }
}

/// Whether `document` has code from an earlier run that seems to call `function`.
fn is_called_already(api: &Api, function: &Function, document: &Document) -> bool {
    let owner =
        function.owner().and_then(|owner| api.definition_of(owner.referent())?.path.as_ref());
    document.defined.contains(&plan::no_panic_name(&function.label))
        || document.ledger.has_member(&function.name)
            && owner.is_some_and(|path| document.text.contains(&format!("{}::{path}", api.name)))
}

/// The first few of `names`, with commas between them.
fn listed(names: &[&str]) -> String {
    let more = if names.len() > MAX_NAMES { ", ..." } else { "" };
    names[..names.len().min(MAX_NAMES)].join(", ") + more
}

/// A heading with a count and a text on each line below it. It is empty if there are no `rows`.
fn table(heading: &str, rows: impl IntoIterator<Item = (usize, String)>) -> String {
    let rows =
        String::from_iter(rows.into_iter().map(|(number, text)| format!("{number:>6}  {text}\n")));
    if rows.is_empty() { rows } else { format!("\n{heading}\n{rows}") }
}
