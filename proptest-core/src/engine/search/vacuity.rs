//! The rules by which nothing passes on nothing.

use super::run::Abort;
use crate::engine::case::marks::Threads;
use crate::report::{Failure, FailureKind, Report};
use crate::source::DeadEnd;

/// How many cases may be rejected for each valid one, and before the first.
const REJECTIONS_PER_CASE: u64 = 200;
const FIRST_REJECTIONS: u64 = 1000;

/// After how many tries a part of the domain that gave no value fails the run: at once, when its
/// budget is spent, and when it has gone on past that for as long as it may.
pub(super) const HOPELESS: u64 = 30_000;
pub(super) const DEAD: u64 = 1000;
pub(super) const LIKELY_DEAD: u64 = 30;

/// A repeat is no case, but it is valid.
pub(super) fn check_rejections(report: &Report, repeats: u64, allowed: u64) -> Result<(), Abort> {
    let earned = FIRST_REJECTIONS + REJECTIONS_PER_CASE * (report.cases + repeats);
    if report.rejected() > earned.max(allowed) {
        return Err(give_up(report, "too many cases were rejected"));
    }
    Ok(())
}

pub(super) fn check_dead_end(end: Option<&DeadEnd>, tries: u64) -> Result<(), Abort> {
    let end = end.filter(|end| end.tries >= tries);
    end.map_or(Ok(()), |end| Err(Failure::new(FailureKind::GaveUp, end.message.clone())))
}

pub(super) fn check_steps(report: &Report) -> Result<(), Abort> {
    let Some(machine) = report.stuck_machine() else { return Ok(()) };
    let message = format!(
        "`{machine}` took no step, since an `assume!` turned down every call\n\
         Give its rules a `when`, or narrower strategies."
    );
    Err(Failure::new(FailureKind::GaveUp, message))
}

pub(super) fn give_up(report: &Report, problem: &str) -> Abort {
    let reasons = report.rejections.by_count();
    let cause = reasons.first().map(|(reason, _)| format!(", most often by: {reason}"));
    let message = format!(
        "{problem}{}\nGenerate valid inputs directly, with a narrower or a dependent strategy.",
        cause.unwrap_or_default()
    );
    Failure::new(FailureKind::GaveUp, message)
}

impl Threads {
    /// Of a run that has passed.
    pub fn warn(self, report: &mut Report) {
        let problem = match self {
            Self::None | Self::Scheduled => return,
            Self::Unwound | Self::Entangled => {
                let text = "a thread caught a panic. No race in the destructors that this ran was looked for";
                return report.warn(text.to_owned());
            }
            Self::NeverPreempted if report.is_replay => return,
            Self::NeverPreempted => {
                "its threads never met within an operation. Have the code under test use `shuttle::sync` and \
                 `shuttle::thread` in place of those of `std`"
            }
            _ if report.is_replay => {
                "a token fixes the calls, and not how their threads interleave"
            }
            Self::Apart => "no two of its calls were ever under way at once",
            _ if std::thread::available_parallelism().is_ok_and(|it| it.get() == 1) => {
                "its threads had one core"
            }
            Self::Overlapped => return,
        };
        let name = report.name.as_ref().map_or(String::new(), |name| format!(" of `{name}`"));
        report.warn(format!("this pass{name} proves nothing about races, since {problem}"));
    }
}
