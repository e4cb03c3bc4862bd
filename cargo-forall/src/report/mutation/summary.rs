//! What is printed at the end of a run. The score comes last, where it is seen.

use std::fmt::{self, Display, Formatter};

use super::matrix::{Cell, Matrix};
use super::words;
use crate::report::results::{Diff, File, Mutant, Results, Tally, TestTally, Verdict};
use crate::util::text::count;

/// Up to this many survivors have their diffs shown. More get a line each.
const DETAILED: usize = 20;
/// How many counterexamples are shown.
const COUNTEREXAMPLES: usize = 10;
/// The largest matrix that is printed.
const ROWS: usize = 60;
const COLUMNS: usize = 20;

pub struct Summary<'a>(pub &'a Results);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.mutants().next().is_none() {
            writeln!(f, "There are no mutants in the selected code.")?;
            writeln!(
                f,
                "Tests and build scripts get none, so a change to them alone is not graded."
            )?;
            return self.doubts(f);
        }
        self.0.failures.iter().try_for_each(|it| writeln!(f, "\nThe real code fails.\n{it}"))?;
        self.counterexamples(f)?;
        self.survivors(f)?;
        if self.0.scope.has_matrix {
            self.matrix(f)?;
            self.tests(f)?;
        }
        self.doubts(f)?;
        self.totals(f)
    }
}

impl Summary<'_> {
    fn counterexamples(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut kills = self.0.mutants().filter(|(_, mutant)| {
            matches!(&mutant.verdict, Verdict::Killed(kill) if kill.counterexample.is_some())
        });
        for (file, mutant) in kills.by_ref().take(COUNTEREXAMPLES) {
            writeln!(f, "\n{}: {}", place(file, mutant), mutant.description)?;
            self.reason(f, mutant)?;
        }
        match kills.count() {
            0 => Ok(()),
            more => writeln!(f, "\nThe page has {}.", count(more, "more counterexample")),
        }
    }

    fn survivors(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let survivors: Vec<_> = self.0.mutants().filter(|it| it.1.status().is_survivor()).collect();
        let is_detailed = survivors.len() <= DETAILED;
        for (index, &(file, mutant)) in survivors.iter().enumerate() {
            if is_detailed || index == 0 {
                writeln!(f)?;
            }
            let retry =
                words::fate(&mutant.verdict).map(|it| format!(" ({it})")).unwrap_or_default();
            let place = place(file, mutant);
            let status = mutant.status();
            writeln!(f, "{place}: {status}: {}{retry}", mutant.description)?;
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
        if matrix.rows.len() > ROWS || matrix.tests.len() > COLUMNS {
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
            writeln!(f, "  {}: {}", place(file, mutant), mutant.description)?;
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

    /// What the user should know before believing the score.
    fn doubts(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flaky = self.0.tests.iter().filter(|test| test.is_flaky).map(|test| {
            format!(
                "{} is flaky: it has failed with no mutant on, so it kills none. A mutant may have changed a file that it reads",
                test.name
            )
        });
        let unread = self.0.files.iter().flat_map(|file| {
            file.unread.iter().map(|line| {
                format!("{}:{line}: we cannot parse this, so it has no mutants", file.name)
            })
        });
        let lines: Vec<_> = flaky.chain(unread.take(DETAILED)).collect();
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
        writeln!(f, "Mutation coverage {score:>6}  ({} of {}{shard})", score.part, score.whole)?;
        ungraded.iter().try_for_each(|(why, number)| {
            writeln!(f, "Not graded        {}", words::ungraded(why, number))
        })?;
        if self.0.reused > 0 {
            writeln!(
                f,
                "Reused            {}, blind to the environment and to files outside the workspace. --fresh tries all again",
                count(self.0.reused, "verdict")
            )?;
        }
        [words::bag(self.0), words::partiality(self.0)]
            .iter()
            .flatten()
            .try_for_each(|it| writeln!(f, "\n{it}"))
    }
}

fn place(file: &File, mutant: &Mutant) -> String {
    format!("{}:{}", file.name, mutant.start)
}
