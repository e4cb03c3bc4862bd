//! The text of a report.

use std::fmt::{self, Display, Formatter};

use super::{Binding, Extent, Failure, FailureKind, Manner, Origin, Report, Way};

/// How many of the reasons for rejections are listed.
const REASONS: usize = 8;

/// How much of a case is shown.
struct Limit {
    bindings: usize,
    chars: usize,
}

const SHRUNK: Limit = Limit { bindings: 1000, chars: 50_000 };
const ORIGINAL: Limit = Limit { bindings: 20, chars: 600 };

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.failure {
            None => self.write_pass(f)?,
            Some(failure) => self.write_failure(f, failure)?,
        }
        self.warning_lines().try_for_each(|line| write!(f, "\n{line}"))
    }
}

impl Report {
    fn write_pass(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_replay {
            return f.write_str("OK, passed the replayed case");
        }
        f.write_str("OK, passed ")?;
        match self.extent {
            Extent::Sample => f.write_str(&self.counts(self.cases))?,
            Extent::Whole(cases) => write!(f, "all {}", self.counts(cases))?,
            Extent::Part => {
                write!(f, "{}, this shard's part of the domain", self.counts(self.cases))?
            }
        }
        if let Extent::Whole(cases) = self.extent
            && self.cases > cases
        {
            write!(f, ", then {} more at random", self.cases - cases)?;
        }
        if self.saved_cases > 0 {
            write!(f, ", and {}", Count(self.saved_cases, "saved case"))?;
        }
        for (target, score) in &self.scores {
            write!(f, "\nThe highest `{target}` was {score:?}")?;
        }
        [self.class_tables(), self.rule_tables()]
            .concat()
            .iter()
            .try_for_each(|table| write!(f, "\n\n{table}"))
    }

    fn write_failure(&self, f: &mut Formatter<'_>, failure: &Failure) -> fmt::Result {
        f.write_str("Property")?;
        if let Some(name) = &self.name {
            write!(f, " `{name}`")?;
        }
        let when = match &failure.origin {
            Origin::Generated(Way::Fuzzed) => "on the fuzzer's input".to_owned(),
            Origin::Generated(_) => format!("after {}", self.counts(self.cases)),
            Origin::Example(index) => format!("on example {}", index + 1),
            Origin::Saved(place) => format!("on the case saved at {place}"),
            Origin::Token => "on the replayed case".to_owned(),
        };
        match failure.kind {
            FailureKind::Misuse => return write!(f, " cannot run: {}", failure.message),
            FailureKind::Falsified => writeln!(f, " failed {when}.")?,
            FailureKind::Flaky => writeln!(
                f,
                " is flaky: it failed {when}, but passed when the same input ran again.\n\
                 Look for time, threads, hash order, or state that outlives a case."
            )?,
            FailureKind::GeneratorPanicked => writeln!(
                f,
                " stopped {when}: a generator {}, before the property could judge its value.",
                match failure.manner {
                    Manner::Panic => "panicked",
                    Manner::Crash(_) => "crashed",
                    Manner::Hang => "timed out",
                }
            )?,
            FailureKind::Uncovered => writeln!(f, " failed {when}: its coverage is insufficient.")?,
            FailureKind::GaveUp => writeln!(f, " gave up {when}.")?,
        }
        write!(f, "{failure}")?;
        if failure.kind == FailureKind::GaveUp {
            self.write_rejections(f)?;
        }
        self.class_tables().iter().try_for_each(|table| writeln!(f, "\n{table}"))?;
        if let Some(path) = &failure.saved_to {
            write!(f, "\nSaved to {path}")?;
        }
        if let Some(hint) = &self.replay_hint {
            write!(f, "\n{hint}")?;
        }
        match (&failure.origin, &self.name) {
            (Origin::Saved(_) | Origin::Token | Origin::Generated(Way::Fuzzed), _) => Ok(()),
            (_, Some(_)) => write!(f, "\nRepeat the run with FORALL_SEED={:#x}", self.seed),
            (_, None) => write!(f, "\nRepeat the run with seed {:#x}", self.seed),
        }
    }

    fn counts(&self, cases: u64) -> String {
        let cases = Count(cases, "case");
        match self.rejected() {
            0 => cases.to_string(),
            rejected => format!("{cases} ({rejected} rejected)"),
        }
    }

    pub(super) fn warning_lines(&self) -> impl Iterator<Item = String> {
        let more = (self.more_warnings > 0).then(|| format!("and {} more", self.more_warnings));
        let is_news =
            |warning: &&String| self.failure.as_ref().is_none_or(|it| it.message != **warning);
        self.warnings.iter().filter(is_news).cloned().chain(more).map(|it| format!("warning: {it}"))
    }

    fn write_rejections(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let reasons = self.rejections.by_count();
        writeln!(f, "\nRejected:")?;
        for (reason, count) in reasons.iter().take(REASONS) {
            writeln!(f, "{count:>8}  {reason}")?;
        }
        match reasons.iter().skip(REASONS).map(|reason| reason.1).sum() {
            0u64 => Ok(()),
            rest => writeln!(f, "{rest:>8}  for other reasons"),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.shrunk.is_empty() {
            match (self.kind, self.steps) {
                (FailureKind::GeneratorPanicked, _) => writeln!(f, "\nDrawn before it:")?,
                (_, 0) => writeln!(f, "\nCounterexample:")?,
                (_, steps) => {
                    writeln!(f, "\nCounterexample (shrunk in {}):", Count(steps, "step"))?
                }
            }
            write_bindings(f, &self.shrunk, &SHRUNK)?;
        }
        if self.was_cut_short {
            writeln!(
                f,
                "\nShrinking was cut short, so a simpler one may exist. Raise `max_shrink_iters` to go on."
            )?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\nNotes:")?;
            self.notes.iter().try_for_each(|note| write_indented(f, note))?;
        }
        writeln!(f, "\n{}", self.message)?;
        if let Some(place) = &self.place {
            writeln!(f, "  at {place}")?;
        }
        if let Some(backtrace) = &self.backtrace {
            writeln!(f, "\nstack backtrace:\n{}", backtrace.trim_end())?;
        }
        if self.steps > 0 && !self.original.is_empty() {
            writeln!(f, "\nFirst found as:")?;
            write_bindings(f, &self.original, &ORIGINAL)?;
        }
        Ok(())
    }
}

fn write_bindings(f: &mut Formatter<'_>, bindings: &[Binding], limit: &Limit) -> fmt::Result {
    for binding in bindings.iter().take(limit.bindings) {
        let (name, value) = (binding.name(), binding.value());
        let text = match value.char_indices().nth(limit.chars) {
            Some((end, _)) => {
                format!("{} ... ({} more characters)", &value[..end], value[end..].chars().count())
            }
            None => binding.laid_out().to_owned(),
        };
        let comment = if binding.is_free() { "  // any value" } else { "" };
        match binding.step {
            Some(step) => write_indented(f, &format!("{step}. {text}"))?,
            None => write_indented(f, &format!("{name} = {text}{comment}"))?,
        }
    }
    match bindings.len().saturating_sub(limit.bindings) {
        0 => Ok(()),
        rest => writeln!(f, "    ... and {rest} more"),
    }
}

fn write_indented(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    text.lines().try_for_each(|line| writeln!(f, "    {line}"))
}

/// A number and its noun.
struct Count(u64, &'static str);

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = self;
        write!(f, "{count} {noun}{}", if *count == 1 { "" } else { "s" })
    }
}
