//! A verdict in words, which are the same in every report. They claim only what was measured.

use crate::mutator::Mutator;
use crate::results::{Death, Diagnosis, Kill, Mutant, Results, Retry, Status, Ungraded, Verdict};
use crate::text::count;

pub fn meaning(status: Status) -> &'static str {
    match status {
        Status::Unreached => "no test ran this code",
        Status::Untriggered => "it always gave the same value as the original",
        Status::Unnoticed => "no test failed",
        Status::Killed => "a test failed",
        Status::TimedOut => "a test did not end, which counts as a kill",
        Status::Unviable => "the compiler refuses the change",
        Status::NotCompiled => {
            "a `cfg` leaves this code out of the build, or no macro call makes it"
        }
        Status::Skipped => "it was not tried",
    }
}

pub fn ungraded(reason: &Ungraded, number: &usize) -> String {
    let mutants = count(*number, "mutant");
    match reason {
        Ungraded::NotCompiled => format!("{mutants}: {}", meaning(Status::NotCompiled)),
        Ungraded::Skipped(skip) => format!("{mutants}: {skip}"),
        Ungraded::Unread => {
            format!("{}: a macro or a file that we cannot parse", count(*number, "place"))
        }
    }
}

/// If the run was interrupted.
pub fn partiality(results: &Results) -> Option<String> {
    let untried = Some(results.untried()).filter(|&it| it > 0)?;
    Some(format!(
        "This report is partial: {} yet to be tried. Run the command again to go on.",
        count(untried, "mutant")
    ))
}

/// Starts with the status, and may have several lines.
pub fn reason(results: &Results, mutant: &Mutant) -> String {
    let status = mutant.status();
    match &mutant.verdict {
        Verdict::Killed(kill) => killing(results, kill),
        Verdict::Survived(diagnosis, retry) => {
            let seen = match diagnosis {
                Diagnosis::Unnoticed => "it gave another value, and no test failed",
                Diagnosis::Unmeasured => "it ran, and no test failed",
                Diagnosis::Untraced => "the tests pass with this edit",
                Diagnosis::Unreached | Diagnosis::Untriggered => meaning(status),
            };
            let advice = match retry {
                Some(Retry::Killed(_)) => String::new(),
                _ => format!(" {}.", advice(results, mutant, *diagnosis)),
            };
            let retry = retry.as_ref().map(|it| format!("\n{}", retrial(results, it)));
            format!("{status}: {seen}.{advice}{}", retry.unwrap_or_default())
        }
        Verdict::Unviable(message) => format!("{status}: {message}"),
        Verdict::NotCompiled => format!("{status}: {}", meaning(status)),
        Verdict::Skipped(skip) => format!("{status}: {skip}"),
    }
}

/// It speaks of generators and properties only where there are some.
fn advice(results: &Results, mutant: &Mutant, diagnosis: Diagnosis) -> String {
    let tests = || mutant.reached_by.iter().map(|&test| &results.tests[test]);
    let has_property = tests().any(|it| it.is_property);
    match diagnosis {
        _ if tests().any(|it| it.is_flaky) => "Mend the flaky test that reaches it".to_owned(),
        Diagnosis::Unreached if results.tests.iter().any(|it| it.is_property) => {
            "Widen a generator, or add a test".to_owned()
        }
        Diagnosis::Unreached => "Add a test".to_owned(),
        Diagnosis::Untriggered => {
            let what = if has_property { "Change the generator" } else { "Add an input" };
            let goal = match mutant.mutator {
                Mutator::Boundary => "the two sides can be equal",
                Mutator::Logical => "one side alone can be true",
                Mutator::NegateReturn => "this is not always 0",
                Mutator::RemoveAlternative | Mutator::RangeEnd => {
                    "this part of the pattern is needed"
                }
                _ => "the operands vary more",
            };
            format!("{what}, so that {goal}")
        }
        Diagnosis::Unnoticed => {
            let what = if has_property { "Strengthen the property" } else { "Add an assertion" };
            format!("{what} to check what depends on this value")
        }
        Diagnosis::Unmeasured | Diagnosis::Untraced => {
            "Either no input makes it matter, or no test checks its effect".to_owned()
        }
    }
}

fn retrial(results: &Results, retry: &Retry) -> String {
    let more = format!("with {} times the cases", results.scope.more_cases.map_or(1, Into::into));
    let weak = match retry {
        Retry::Killed(kill) => return format!("too few cases: {more}, {}", killing(results, kill)),
        Retry::Survived(Diagnosis::Unreached) => "no generator reaches it",
        Retry::Survived(Diagnosis::Untriggered) => "no generator triggers it",
        Retry::Survived(_) => "no property notices it",
    };
    format!("too weak: even {more}, {weak}.")
}

fn killing(results: &Results, kill: &Kill) -> String {
    let test = kill.test.map_or("the build", |test| &results.tests[test].name.name);
    let how = match kill.death {
        Death::Failed => format!("killed by {test}"),
        Death::OutOfMemory => format!("killed by {test}, which ran out of memory"),
        Death::OutOfSteps => format!("timed out in {test}, which took too many steps"),
        Death::OutOfTime => format!("timed out in {test}"),
    };
    match &kill.counterexample {
        Some(counterexample) => format!("{how} {counterexample}"),
        None if kill.message.is_empty() => how,
        None => format!("{how}: {}", kill.message),
    }
}
