//! A verdict in words, which are the same in every report.

use crate::mutator::Mutator;
use crate::results::{Death, Diagnosis, Kill, Mutant, Results, Retry, Status, Verdict};

/// What a status means, and for a survivor what to change.
pub fn meaning(status: Status) -> &'static str {
    match status {
        Status::Survived(Diagnosis::Unreached) => {
            "no test ran this code. Widen a generator, or add a test"
        }
        Status::Survived(Diagnosis::Untriggered) => {
            "it always gave the same value as the original. Change the generator"
        }
        Status::Survived(Diagnosis::Unnoticed) => {
            "it made a difference, and no test failed. Strengthen the property"
        }
        Status::Killed => "a test failed",
        Status::TimedOut => "a test did not end, which counts as a kill",
        Status::Unviable => "the compiler refuses the change",
        Status::NotCompiled => "a `cfg` or a feature leaves this code out of the build",
        Status::Skipped => "marked, or in code that cannot be switched at run time",
    }
}

/// Starts with the status, and may have several lines.
pub fn reason(results: &Results, mutant: &Mutant) -> String {
    let status = mutant.status();
    match &mutant.verdict {
        Verdict::Killed(kill) => killing(results, kill),
        Verdict::Survived(diagnosis, retry) => {
            let retry = retry.as_ref().map(|it| format!("\n{}", retrial(results, it)));
            let hint = hint(*diagnosis, mutant.mutator);
            format!("{status}: {}{hint}.{}", meaning(status), retry.unwrap_or_default())
        }
        Verdict::Unviable(message) => format!("{status}: {message}"),
        Verdict::NotCompiled => format!("{status}: {}", meaning(status)),
        Verdict::Skipped(reason) => reason.clone(),
    }
}

fn hint(diagnosis: Diagnosis, mutator: Mutator) -> &'static str {
    match (diagnosis, mutator) {
        (Diagnosis::Unreached, _) => "",
        (Diagnosis::Untriggered, Mutator::Boundary) => ", so that the two sides can be equal",
        (Diagnosis::Untriggered, Mutator::Logical) => ", so that one side alone can be true",
        (Diagnosis::Untriggered, Mutator::NegateReturn) => ", so that this is not always 0",
        (Diagnosis::Untriggered, _) => ", so that the operands vary more",
        (Diagnosis::Unnoticed, Mutator::RemoveCall) => " to check the effect of this call",
        (Diagnosis::Unnoticed, Mutator::ReplaceReturn | Mutator::NegateReturn) => {
            " to check what this function does"
        }
        (Diagnosis::Unnoticed, _) => " to check what depends on this value",
    }
}

fn retrial(results: &Results, retry: &Retry) -> String {
    let more = format!("with {} times the cases", results.scope.more_cases.map_or(1, Into::into));
    let weak = match retry {
        Retry::Killed(kill) => return format!("too few cases: {more}, {}", killing(results, kill)),
        Retry::Survived(Diagnosis::Unreached) => "no generator reaches it",
        Retry::Survived(Diagnosis::Untriggered) => "no generator triggers it",
        Retry::Survived(Diagnosis::Unnoticed) => "no property notices it",
    };
    format!("too weak: even {more}, {weak}.")
}

fn killing(results: &Results, kill: &Kill) -> String {
    let test = &results.tests[kill.test].name.name;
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
