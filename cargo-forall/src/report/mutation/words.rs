//! Puts verdicts into words, so that every report says the same. The words claim only what the run
//! has measured.

use crate::cli::mutator::Mutator;
use crate::report::results::{Diagnosis, Kill, Mutant, Results, Retry, Status, Ungraded, Verdict};
use crate::testing::outcome::FailureKind;
use crate::util::text::count;

/// What a status means, in a few words.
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
        Status::Skipped => "it is left out of the score",
    }
}

/// The line that says how much was not graded for one reason.
pub fn ungraded(reason: &Ungraded, number: &usize) -> String {
    let mutants = count(*number, "mutant");
    match reason {
        Ungraded::NotCompiled => format!("{mutants}: {}", meaning(Status::NotCompiled)),
        Ungraded::Skipped(skip) => format!("{mutants}: {skip}"),
        Ungraded::Unparsed => {
            format!("{}: a macro or a file that we cannot parse", count(*number, "place"))
        }
    }
}

/// The note that the report is partial, or `None` if the run was not interrupted.
pub fn partial_note(results: &Results) -> Option<String> {
    let rest = match results.untried() {
        0 => "the survivors have not had all their time".to_owned(),
        untried => format!("{} yet to be tried", count(untried, "mutant")),
    };
    results
        .is_partial()
        .then(|| format!("This report is partial: {rest}. Run the command again to go on."))
}

/// The full explanation of a mutant's verdict. It starts with the status, and may have several
/// lines.
pub fn reason(results: &Results, mutant: &Mutant) -> String {
    let status = mutant.status();
    match &mutant.verdict {
        Verdict::Killed(kill) => describe_kill(results, kill),
        Verdict::Survived(diagnosis, retry) => {
            let seen = match diagnosis {
                Diagnosis::Unnoticed => "it gave another value, and no test failed",
                Diagnosis::Unmeasured => "it ran, and no test failed",
                Diagnosis::Untraced => "the tests pass with this edit",
                Diagnosis::Unreached | Diagnosis::Untriggered => meaning(status),
            };
            let advice = match retry {
                Some(Retry::Killed(_) | Retry::Caught(..)) => String::new(),
                _ => format!(" {}.", advice(results, mutant, *diagnosis)),
            };
            let retry = retry.as_ref().map(|retry| format!("\n{}", describe_retry(results, retry)));
            format!("{status}: {seen}.{advice}{}", retry.unwrap_or_default())
        }
        Verdict::Unviable(message) => format!("{status}: {message}"),
        Verdict::NotCompiled => format!("{status}: {}", meaning(status)),
        Verdict::Skipped(skip) => format!("{status}: {skip}"),
    }
}

/// What the user could do to kill a survivor. It mentions strategies and properties only if the
/// tests include properties.
fn advice(results: &Results, mutant: &Mutant, diagnosis: Diagnosis) -> String {
    let tests = || mutant.reached_by.iter().map(|&test| &results.tests[test]);
    let has_property = tests().any(|test| test.is_property);
    match diagnosis {
        _ if tests().any(|test| test.is_flaky) => "Mend the flaky test that reaches it".to_owned(),
        Diagnosis::Unreached if results.tests.iter().any(|test| test.is_property) => {
            "Widen a strategy, or add a test".to_owned()
        }
        Diagnosis::Unreached => "Add a test".to_owned(),
        Diagnosis::Untriggered => {
            let what = if has_property { "Change the strategy" } else { "Add an input" };
            let goal = match mutant.mutator {
                Mutator::Boundary => "the two sides can be equal",
                Mutator::Logical => "one side alone can be true",
                Mutator::NegateReturn => "this is not always 0",
                Mutator::RemoveAlternative | Mutator::RangeEnd => {
                    "this part of the pattern is needed"
                }
                _ => "the operands vary more",
            };
            format!(
                "{what}, so that {goal}. If no input can do that, the mutant is equivalent to the original: list it for --accepted"
            )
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

/// Describes the second try of a survivor, with more cases or in a hunt.
fn describe_retry(results: &Results, retry: &Retry) -> String {
    let more = format!("with {} times the cases", results.scope.more_cases.map_or(1, Into::into));
    let weak = |diagnosis| match diagnosis {
        Diagnosis::Unreached => "no strategy reaches it",
        Diagnosis::Untriggered => "no strategy triggers it",
        _ => "no property notices it",
    };
    match retry {
        Retry::Killed(kill) => format!("too few cases: {more}, {}", describe_kill(results, kill)),
        Retry::Survived(diagnosis) => format!("too weak: even {more}, {}.", weak(*diagnosis)),
        Retry::Caught(kill, file) => {
            let next = file.as_ref().map_or("--save keeps this case".to_owned(), |file| {
                format!("The case is now in {file}")
            });
            format!("caught: {}\n{next}.", describe_kill(results, kill))
        }
        Retry::Escaped(Diagnosis::Unreached) => "escaped: the hunt never reached it.".to_owned(),
        Retry::Escaped(Diagnosis::Untriggered) => {
            "escaped: the hunt never made it differ.".to_owned()
        }
        Retry::Escaped(_) => {
            "escaped: no property failed on it in the time of the hunt.".to_owned()
        }
    }
}

/// A short label for the second try of a survivor, such as "too weak", or `None` if it had none.
pub fn retry_label(verdict: &Verdict) -> Option<&'static str> {
    let Verdict::Survived(_, retry) = verdict else { return None };
    Some(match retry.as_ref()? {
        Retry::Killed(_) => "too few cases",
        Retry::Survived(_) => "too weak",
        Retry::Caught(..) => "caught",
        Retry::Escaped(..) => "escaped",
    })
}

/// The sentence that sums up a hunt, or `None` if no survivor was hunted.
pub fn hunt_summary(results: &Results) -> Option<String> {
    let mut hunted = 0;
    let mut caught = 0;
    let mut saved = 0;
    for (_, mutant) in results.mutants() {
        match &mutant.verdict {
            Verdict::Survived(_, Some(Retry::Escaped(..))) => hunted += 1,
            Verdict::Survived(_, Some(Retry::Caught(_, file))) => {
                hunted += 1;
                caught += 1;
                saved += usize::from(file.is_some());
            }
            _ => {}
        }
    }
    let next = match (caught, saved) {
        (0, _) => "",
        (_, 0) => " With --save, your tests kill those from then on.",
        _ => " Their cases are saved, so your tests kill them from now on.",
    };
    (hunted > 0)
        .then(|| format!("The hunt caught {caught} of {}.{next}", count(hunted, "survivor")))
}

/// The name of the test with this number, with its file if another test has the same name.
pub fn test_label(results: &Results, test: usize) -> String {
    let own = &results.tests[test].name;
    let is_shared = results
        .tests
        .iter()
        .any(|other| other.name.name == own.name && other.name.file != own.file);
    if is_shared { own.to_string() } else { own.name.clone() }
}

/// Describes a kill: the test, how it failed, and its counterexample or panic message.
fn describe_kill(results: &Results, kill: &Kill) -> String {
    let test = kill.test.map_or("the build".to_owned(), |test| test_label(results, test));
    let how = match kill.cause {
        FailureKind::Failed => format!("killed by {test}"),
        FailureKind::OutOfMemory => format!("killed by {test}, which ran out of memory"),
        FailureKind::OutOfSteps => format!("timed out in {test}, which took too many steps"),
        FailureKind::OutOfTime => format!("timed out in {test}"),
    };
    match &kill.counterexample {
        Some(counterexample) => format!("{how} {counterexample}"),
        None if kill.message.is_empty() => how,
        None => format!("{how}: {}", kill.message),
    }
}
