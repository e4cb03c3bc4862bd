//! The summary that `mutate` and `merge` print at the end. The score comes last, so that it stays
//! on the screen.

use std::fmt::{self, Display, Formatter};

use super::matrix::{Cell, Matrix};
use super::words;
use crate::report::results::{Diff, File, Mutant, Results, Tally, TestTally};
use crate::util::text::count;

/// If there are more survivors than this, each gets one line instead of its diff and its reason.
const MAX_DETAILED: usize = 20;
/// A matrix with more rows than this is only shown on the HTML page.
const MAX_MATRIX_ROWS: usize = 60;
/// A matrix with more columns than this is only shown on the HTML page.
const MAX_MATRIX_COLUMNS: usize = 20;

/// Displays results as the summary for the terminal.
pub struct Summary<'a>(pub &'a Results);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.mutants().next().is_none() {
            writeln!(f, "There are no mutants in the selected code.")?;
            writeln!(
                f,
                "Tests and build scripts get none, so a change to them alone is not graded."
            )?;
            return self.caveats(f);
        }
        self.0
            .failures
            .iter()
            .try_for_each(|report| writeln!(f, "\nThe real code fails.\n{report}"))?;

        self.survivors(f)?;
        if self.0.scope.has_matrix {
            self.matrix(f)?;
            self.tests(f)?;
        }
        self.caveats(f)?;
        self.totals(f)
    }
}

impl Summary<'_> {
    fn survivors(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let survivors: Vec<_> = self.0.survivors().collect();
        let is_detailed = survivors.len() <= MAX_DETAILED;
        for (index, &(file, mutant)) in survivors.iter().enumerate() {
            if is_detailed || index == 0 {
                writeln!(f)?;
            }
            let retry = words::retry_label(&mutant.verdict)
                .map(|label| format!(" ({label})"))
                .unwrap_or_default();
            let location = location(file, mutant);
            let status = mutant.status();
            writeln!(f, "{location}: {status}: {}{retry}", mutant.description)?;
            if is_detailed {
                let Diff { removed, added } = Diff::new(file, mutant);
                removed.iter().try_for_each(|line| writeln!(f, "    - {line}"))?;
                added.iter().try_for_each(|line| writeln!(f, "    + {line}"))?;
                self.reason(f, mutant)?;
            }
        }
        if is_detailed { Ok(()) } else { writeln!(f, "\nThe page has the diff of each survivor.") }
    }

    fn reason(&self, f: &mut Formatter<'_>, mutant: &Mutant) -> fmt::Result {
        words::reason(self.0, mutant).lines().try_for_each(|line| writeln!(f, "    {line}"))
    }

    fn matrix(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let matrix = Matrix::of(&self.0.files);
        if matrix.rows.len() > MAX_MATRIX_ROWS || matrix.tests.len() > MAX_MATRIX_COLUMNS {
            return writeln!(f, "\nThe matrix is too large to print. The page has it.");
        }
        writeln!(f)?;
        matrix.tests.iter().try_for_each(|test| write!(f, "{:>4}", test + 1))?;
        writeln!(f, "  (X: this test kills the mutant; .: it only reaches it)")?;
        for &(file, mutant) in &matrix.rows {
            for cell in matrix.cells(mutant) {
                f.write_str(match cell {
                    Cell::Kills => "   X",
                    Cell::Reaches => "   .",
                    Cell::Misses => "    ",
                })?;
            }
            writeln!(f, "  {}: {}", location(file, mutant), mutant.description)?;
        }
        Ok(())
    }

    fn tests(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n   #  reaches  kills  alone  test")?;
        for (number, tally) in (1..).zip(TestTally::of_each(self.0)) {
            let TestTally { test, reaches, kills, kills_alone } = tally;
            let flag = if kills == 0 { "  <- kills nothing" } else { "" };
            writeln!(
                f,
                "{number:>4} {reaches:>8} {kills:>6} {kills_alone:>6}  {}{flag}",
                test.name
            )?;
        }
        Ok(())
    }

    /// Writes what makes the score less complete than it looks: flaky tests, and code that could
    /// not be parsed.
    fn caveats(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flaky = self.0.tests.iter().filter(|test| test.is_flaky).map(|test| {
            format!(
                "{} is flaky: it has failed with no mutant on, so it kills none. A mutant may have changed a file that it reads",
                test.name
            )
        });
        let unparsed = self.0.files.iter().flat_map(|file| {
            file.unparsed.iter().map(|line| {
                format!("{}:{line}: we cannot parse this, so it has no mutants", file.name)
            })
        });
        let lines: Vec<_> = flaky.chain(unparsed.take(MAX_DETAILED)).collect();
        if lines.is_empty() { Ok(()) } else { writeln!(f, "\n{}", lines.join("\n")) }
    }

    fn totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Tally { lines, score, statuses, ungraded } = Tally::of(&self.0.files);
        writeln!(f)?;
        for (status, number) in statuses.into_iter().filter(|&(_, number)| number > 0) {
            writeln!(f, "{number:>6} {status:<14} {}", words::meaning(status))?;
        }
        writeln!(f, "\nLine coverage     {lines:>6}  ({} of {})", lines.part, lines.whole)?;
        let shard = self.0.shard.map(|shard| format!(", in shard {shard}")).unwrap_or_default();
        writeln!(f, "Mutation score    {score:>6}  ({} of {}{shard})", score.part, score.whole)?;
        ungraded.iter().try_for_each(|(why, number)| {
            writeln!(f, "Not graded        {}", words::ungraded(why, number))
        })?;
        if self.0.reused > 0 {
            writeln!(
                f,
                "Reused            {} from an earlier run. Pass --fresh if your tests depend on something else that has changed: files outside the workspace, git's history, or variables that your code does not name",
                count(self.0.reused, "verdict")
            )?;
        }
        [words::hunt_summary(self.0), words::partial_note(self.0)]
            .iter()
            .flatten()
            .try_for_each(|note| writeln!(f, "\n{note}"))
    }
}

fn location(file: &File, mutant: &Mutant) -> String {
    format!("{}:{}", file.name, mutant.start)
}
