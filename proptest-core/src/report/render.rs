//! The text of a whole report, as a test prints it.

use std::fmt::{self, Display, Formatter};

use super::Count;
use super::words::write_indented;
use super::{
    Counts, Extent, Failure, FailureKind, FailureMode, LeakedState, Origin, Report, SearchMethod,
};
use crate::panics::Panic;

/// A report lists this many of the most common reasons for rejections.
const MAX_REASONS: usize = 8;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.passed() { self.write_pass(f) } else { self.write_failures(f) }?;
        self.warnings()
            .chain(self.caught_warning())
            .try_for_each(|warning| write!(f, "\nwarning: {warning}"))
    }
}

impl Report {
    fn write_pass(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_replay {
            return f.write_str("OK, passed the replayed case");
        }
        f.write_str("OK, passed ")?;
        match self.extent {
            Extent::Sample => write!(f, "{}", self.counts())?,
            Extent::Whole(cases) => write!(f, "all {}", Counts { valid: cases, ..self.counts() })?,
            Extent::Part => write!(f, "{}, this shard's part of the domain", self.counts())?,
        }
        if let Some(most) = self.preemptions {
            write!(f, ", with up to {}", Count(most as u64, "preemption"))?;
        }
        if let Extent::Whole(cases) = self.extent
            && self.cases > cases
        {
            write!(f, ", then {} more at random", self.cases - cases)?;
        }
        if self.saved_cases > 0 {
            write!(f, ", and {}", Count(self.saved_cases, "saved case"))?;
        }
        if self.samples > 0 {
            write!(f, ", and {}", Count(self.samples, "sample"))?;
        }
        for (target, score) in &self.scores {
            write!(f, "\nThe highest `{target}` was {score:?}")?;
        }
        [self.class_tables(), self.rule_tables()]
            .concat()
            .iter()
            .try_for_each(|table| write!(f, "\n\n{table}"))
    }

    fn write_failures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let count = self.failures.len();
        let is_alone = self.failures.len() == 1;
        if !is_alone {
            write!(f, "{} has {count} distinct failures, simplest first.", self.subject())?;
        }
        for (nth, failure) in (1..).zip(&self.failures) {
            if !is_alone {
                write!(f, "\n\n== Failure {nth} of {count} ==\n\n")?;
            }
            self.write_failure(f, failure)?;
            if failure.kind == FailureKind::Misuse {
                return Ok(());
            } else if nth == count {
                self.write_unshrunk(f)?;
                self.class_tables().iter().try_for_each(|table| writeln!(f, "\n{table}"))?;
            }
            failure.saved_to.iter().try_for_each(|path| write!(f, "\nSaved to {path}"))?;
            failure.replay_hint.iter().try_for_each(|hint| write!(f, "\n{hint}"))?;
        }
        let is_given = |failure: &Failure| {
            matches!(
                failure.origin,
                Origin::Saved(..)
                    | Origin::Sample(_)
                    | Origin::Token
                    | Origin::Generated(
                        SearchMethod::Fuzzed | SearchMethod::Guided | SearchMethod::WhileShrinking
                    )
            )
        };
        match &self.name {
            _ if self.failures.iter().all(is_given) => return Ok(()),
            Some(_) => write!(f, "\nRepeat the run with FORALL_SEED={:#x}", self.seed)?,
            None => write!(f, "\nRepeat the run with seed {:#x}", self.seed)?,
        }
        match self.dictionary_fingerprint {
            Some(hash) => write!(
                f,
                "\n(The inputs also depend on the literals in your code, whose hash is now {hash:08x}.)"
            ),
            None => Ok(()),
        }
    }

    fn subject(&self) -> String {
        let instance = self.instance.as_ref().map(|instance| format!(" `{instance}` in"));
        let name = self.name.as_ref().map(|name| format!(" `{name}`"));
        format!("Property{}{}", instance.unwrap_or_default(), name.unwrap_or_default())
    }

    fn write_failure(&self, f: &mut Formatter<'_>, failure: &Failure) -> fmt::Result {
        f.write_str(&self.subject())?;
        let when = failure.when();
        match failure.kind {
            FailureKind::Misuse => return write!(f, " cannot run: {}", failure.message()),
            FailureKind::Falsified => writeln!(f, " failed {when}.")?,
            FailureKind::Flaky if failure.mode.is_crash() => writeln!(
                f,
                " is flaky: it crashed {when}, but passed when the same input ran again.\n\
                 Suspect memory corruption, which an earlier case may have caused: run the test under a sanitizer or Miri. \
                 Else look for threads, or state that outlives a case."
            )?,
            FailureKind::Flaky => writeln!(
                f,
                " is flaky: it failed {when}, but passed when the same input ran again.\n\
                 Look for time, threads, hash order, or state that outlives a case."
            )?,
            FailureKind::GeneratorPanicked => writeln!(
                f,
                " stopped {when}: a strategy {}, before the property could judge its value.",
                match failure.mode {
                    FailureMode::Panic => "panicked",
                    FailureMode::Crash(_) => "crashed",
                    FailureMode::Hang => "timed out",
                    FailureMode::Deadlock | FailureMode::Livelock => "was stuck",
                }
            )?,
            FailureKind::Uncovered => writeln!(f, " failed {when}: its coverage is insufficient.")?,
            FailureKind::GaveUp => writeln!(f, " gave up {when}.")?,
        }
        write!(f, "{failure}")?;
        if failure.kind == FailureKind::GaveUp {
            self.write_rejections(f)?;
        }
        failure.leak.iter().try_for_each(|leak| self.write_leak(f, leak, failure))
    }

    /// Explains that a failure was not shrunk because state outlived its case.
    fn write_leak(
        &self,
        f: &mut Formatter<'_>,
        leak: &LeakedState,
        failure: &Failure,
    ) -> fmt::Result {
        let sign = match leak {
            LeakedState::FailsOtherwise(Some(place)) => {
                &format!("run again, it failed at {place} instead")
            }
            LeakedState::FailsOtherwise(None) => "run again, it failed in another way",
            LeakedState::AllFail => "from then on, inputs failed that otherwise pass",
        };
        writeln!(
            f,
            "\nThis is the first failing case, not shrunk, since state outlived the case: {sign}.\n\
             Look for a poisoned lock, a static or a captured variable. Reset it for each case, or use `isolate`."
        )?;
        if self.is_async {
            writeln!(
                f,
                "A client or a pool in a static dies with the runtime of the case that made it: run all cases on one \
                 runtime, with `executor = f`."
            )?;
        }
        if failure.after.rejected > 0 {
            writeln!(
                f,
                "A case that a helper rejects is unwound, which poisons the locks that it holds: put `assume!` in the body."
            )?;
        }
        if failure.recording.is_none() {
            writeln!(
                f,
                "That state keeps the body from making all its draws again, so the case is not whole."
            )?;
        }
        Ok(())
    }

    fn write_unshrunk(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.unshrunk.is_empty() {
            return Ok(());
        }
        let option = if self.name.is_some() {
            "`max_failures` or FORALL_MAX_FAILURES"
        } else {
            "`max_failures`"
        };
        let others = Count(self.unshrunk.len() as u64, "other failure");
        let all = self.unshrunk.len() + self.failures.len();
        writeln!(f, "\nShrinking met {others}. To see each in full, raise {option} to {all}.")?;
        self.unshrunk.iter().try_for_each(|panic| {
            let message = format!("{:.200}", panic.message.lines().next().unwrap_or_default());
            write_indented(f, &Panic::new(message, panic.location.clone()).to_string())
        })
    }

    /// The warning that cases caught panics without failing, or `None` if none did.
    pub(super) fn caught_warning(&self) -> Option<String> {
        let (panic, cases) = self.caught.as_ref()?;
        Some(format!(
            "a panic was caught in {} of {} that did not fail, as happens in a task that nobody \
             awaits. The first was:\n{panic}",
            Count(*cases, "case"),
            self.name.as_ref().map_or("the property".to_owned(), |name| format!("`{name}`")),
        ))
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let more = (self.more_warnings > 0).then(|| format!("and {} more", self.more_warnings));
        let is_new =
            |warning: &&String| self.failure().is_none_or(|failure| failure.message() != *warning);
        self.warnings.iter().filter(is_new).cloned().chain(more)
    }

    fn write_rejections(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let reasons = self.rejections.by_count();
        writeln!(f, "\nRejected:")?;
        for (reason, count) in reasons.iter().take(MAX_REASONS) {
            writeln!(f, "{count:>8}  {reason}")?;
        }
        match reasons.iter().skip(MAX_REASONS).map(|reason| reason.1).sum() {
            0u64 => Ok(()),
            rest => writeln!(f, "{rest:>8}  for other reasons"),
        }
    }
}

impl Display for Counts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (Count(self.valid, "case"), self.rejected) {
            (cases, 0) => cases.fmt(f),
            (cases, rejected) => write!(f, "{cases} ({rejected} rejected)"),
        }
    }
}

impl Failure {
    /// Says when the failure was found, in words such as "after 18 cases" or "on example 2".
    pub(crate) fn when(&self) -> String {
        match &self.origin {
            Origin::Generated(SearchMethod::Fuzzed) => "on the fuzzer's input".to_owned(),
            Origin::Generated(SearchMethod::Guided) => "in a guided search".to_owned(),
            Origin::Generated(SearchMethod::WhileShrinking) => {
                "while another failure was shrunk".to_owned()
            }
            Origin::Generated(_) => format!("after {}", self.after),
            Origin::Sample(sample) => format!("on {sample}"),
            Origin::WrittenSample(name) => format!("on the sample {name}"),
            Origin::Example(index) | Origin::DrawnExample(index) => {
                format!("on example {}", index + 1)
            }
            Origin::Saved(place, _) => format!("on the case saved at {place}"),
            Origin::Token => "on the replayed case".to_owned(),
        }
    }
}
