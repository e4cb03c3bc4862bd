//! The search for large and varied valid cases, in a run where `assume!` or a filter rejects much.
//!
//! Under a precondition such as "the tree is ordered", only tiny random values are valid. So this search
//! keeps the valid cases in a [`pool`], and [`grow`]s the most unusual ones. If an edit is rejected, it
//! guesses a [`rule`] for the case's numbers, such as that they ascend, and tries again. A case that is
//! valid keeps its rules for its own edits, so the right rules spread. None of this needs coverage.

mod grow;
mod pool;
mod rule;
mod shape;
mod watch;

use crate::choice::Node;
use crate::engine::case::Status;
use crate::engine::execute::Execution;
use crate::generate::Rng;
use grow::Grower;
use pool::Pool;
use rule::Rules;
use shape::Shape;
pub(super) use watch::{CaseCounts, RejectionWatch};

/// The number of edits that may be tried before any is valid.
const FIRST_CREDIT: usize = 400;
/// The number of further edits that each valid one earns. This bounds what the search adds to a run.
const CREDIT_PER_VALID_CASE: usize = 16;
/// Each this much credit lets a case be the most novel of one more candidate. Only valid cases spend the
/// run's budget, so the search aims higher while few of its edits are being rejected.
const CREDIT_PER_CANDIDATE: usize = 60;
const MAX_MORE_CANDIDATES: usize = 8;
/// Each this much credit lets a candidate have one more edit.
const CREDIT_PER_EDIT: usize = 100;
const MAX_MORE_EDITS: usize = 2;
/// One candidate in this many is a rejected random case with the rules of a valid one.
const REJECTED_BASE_ONE_IN: usize = 12;
/// The first repair of a case that has rules tries a new rule in one of this many cases.
const NEW_RULE_ONE_IN: usize = 3;
/// This many valid edits are followed by one valid random case.
const EDITS_PER_RANDOM_CASE: usize = 4;
/// The most random cases that are tried in a row for a valid one, while edits may still be tried.
const MAX_RANDOM_TRIES: usize = 4;
/// The most times that a rejected edit is repaired and tried again.
const MAX_REPAIRS: usize = 2;

/// Makes edits of the valid cases, and decides when a random case is due instead.
pub(super) struct ValidSearch {
    pool: Pool,
    /// The number of edits that may still be tried.
    credit: usize,
    valid_edits: usize,
    /// The number of random cases that are still to be tried before the next edit.
    random_tries: usize,
    /// The rules of the edit that is running.
    rules: Rules,
    /// The number of times that the running edit has been repaired.
    repairs: usize,
    /// The repair of the latest edit, which runs next.
    repair: Option<Vec<Node>>,
}

impl ValidSearch {
    fn new(pool: Pool) -> Self {
        Self {
            pool,
            credit: FIRST_CREDIT,
            valid_edits: 0,
            random_tries: 0,
            rules: Rules::default(),
            repairs: 0,
            repair: None,
        }
    }

    /// The choices of the next case, or `None` if that is to be random.
    pub fn next(&mut self, rng: &mut Rng) -> Option<Vec<Node>> {
        if self.random_tries > 0 {
            return None;
        }
        self.credit = self.credit.checked_sub(1)?;
        self.repair.take().or_else(|| self.edit(rng))
    }

    /// A new edit, or `None` if there is no case to edit.
    fn edit(&mut self, rng: &mut Rng) -> Option<Vec<Node>> {
        let count = 1 + (self.credit / CREDIT_PER_CANDIDATE).min(MAX_MORE_CANDIDATES);
        let candidates = (0..count).filter_map(|_| self.candidate(rng));
        let rated = candidates.map(|(case, rules)| (self.pool.novelty(&case), case, rules));
        let (_, mut case, rules) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        rules.apply(&mut case, &self.pool.types, rng);
        self.rules = rules;
        self.repairs = 0;
        Some(case.tree.nodes)
    }

    /// An edited copy of a valid case, with that case's rules. Some are rejected random cases instead, since
    /// the right rules alone may make those valid.
    fn candidate(&self, rng: &mut Rng) -> Option<(Shape, Rules)> {
        let Some((base, rules)) = self.pool.choose(rng) else {
            let case = self.pool.rejected(rng)?.clone();
            let rules = Rules::default().varied(&case, rng);
            return Some((case, rules));
        };
        if rng.below(REJECTED_BASE_ONE_IN) == 0 && !rules.is_empty() {
            return Some((self.pool.rejected(rng).unwrap_or(&base).clone(), rules));
        }
        let mut grower = Grower { case: (*base).clone(), pool: &self.pool, rng };
        let edits = 1 + grower.rng.below(1 + (self.credit / CREDIT_PER_EDIT).min(MAX_MORE_EDITS));
        grower.grow(edits);
        Some((grower.case, rules))
    }

    /// Takes the result of the choices that [`Self::next`] gave last.
    pub fn learn_edited(&mut self, execution: &Execution, rng: &mut Rng) {
        let rules = std::mem::take(&mut self.rules);
        match execution.status {
            Status::Passed => {
                self.pool.add_valid(&execution.recording, rules);
                self.credit = (self.credit + CREDIT_PER_VALID_CASE).min(2 * FIRST_CREDIT);
                self.valid_edits += 1;
                if self.valid_edits.is_multiple_of(EDITS_PER_RANDOM_CASE) {
                    self.random_tries = MAX_RANDOM_TRIES;
                }
            }
            Status::Rejected(_) => {
                let case = self
                    .pool
                    .add_rejected(&execution.recording)
                    .filter(|_| self.repairs < MAX_REPAIRS);
                self.repair = case.and_then(|case| self.repaired(case, rules, rng));
            }
            _ => {}
        }
    }

    /// The choices of a rejected `case` with its numbers set by its `rules` again, or by others.
    fn repaired(&mut self, mut case: Shape, mut rules: Rules, rng: &mut Rng) -> Option<Vec<Node>> {
        let rejected = case.tree.nodes.clone();
        if rules.is_empty() || self.repairs > 0 || rng.below(NEW_RULE_ONE_IN) == 0 {
            rules = rules.varied(&case, rng);
        }
        rules.apply(&mut case, &self.pool.types, rng);
        self.rules = rules;
        self.repairs += 1;
        (case.tree.nodes != rejected).then_some(case.tree.nodes)
    }

    /// Takes the result of a random case.
    pub fn learn_random(&mut self, execution: &Execution) {
        self.pool.add_random(execution);
        self.credit +=
            usize::from(self.credit < FIRST_CREDIT && matches!(execution.status, Status::Passed));
        self.random_tries = match execution.status {
            Status::Passed => 0,
            _ => self.random_tries.saturating_sub(1),
        };
    }
}
