//! The executors of `cargo forall mutate --hunt`. Mutants are turned on and off between the runs of one case, so
//! that one search serves all of them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, mem};

use forall_sensor::{self as sensor, Quarry, Sign};

use super::black_box::mapped;
use super::orders::Orders;
use crate::engine::case::trace::Edge;
use crate::engine::case::{Depth, Fault, Verdict};
use crate::engine::execute::{Detail, Execution, Executor, InProcess, Purpose, Request};
use crate::panics::Panic;
use crate::report::Manner;
use crate::source::DeadEnd;

/// A case that does nothing new is tried on so many of the mutants that it triggers: those with the fewest tries in the whole
/// hunt, which few other properties get at. One more is that with the fewest in this process.
const NEGLECTED: usize = 3;
/// So many hundredths of the work go to random cases. To be noticed, a mutant often needs more than the shortest case that triggers it.
pub(super) const RANDOM_SHARE: i64 = 50;
/// A mutant may take so many times the steps of the real code, and so many more.
const PATIENCE: (u64, u64) = (20, 2_000_000);

/// Runs each case on the real code, and then on mutants that it may have triggered. To reach a mutant, and to make it
/// differ, count as edges.
pub(super) struct Hunter<'a> {
    executor: InProcess<'a>,
    quarry: Quarry,
    orders: &'static Orders,
    mutants: HashMap<u32, Mutant>,
    /// For each mutant, its tries in all processes.
    tries: &'static [AtomicU64],
    /// For each edge, a bit for each power of two that its hits have been near.
    known: Vec<u8>,
    /// Whether any mutant has run, and so may have left something behind.
    is_tainted: bool,
    /// Once a case has failed: the mutant that was on, and the steps that it was given.
    culprit: Option<(Option<u32>, u64)>,
}

#[derive(Default)]
struct Mutant {
    best: Option<Sign>,
    tries: u64,
}

impl<'a> Hunter<'a> {
    pub fn new(
        executor: InProcess<'a>,
        quarry: Quarry,
        orders: &'static Orders,
    ) -> io::Result<Self> {
        Ok(Self {
            executor,
            tries: mapped(&orders.folder.with_file_name("tries"), quarry.hooks())?,
            quarry,
            orders,
            mutants: HashMap::new(),
            known: Vec::new(),
            is_tainted: false,
            culprit: None,
        })
    }

    fn run_with(&mut self, mutant: Option<u32>, steps: u64, request: Request) -> Execution {
        self.quarry.begin(mutant, steps);
        let execution = self.executor.run(request);
        if execution.fault().is_some() {
            self.culprit = Some((mutant, steps));
        }
        execution
    }

    /// A generator may call the mutant, and a saved case has to name the values that the real code gives.
    fn described_as_real(&mut self, mut execution: Execution, mut request: Request) -> Execution {
        let is_described = !matches!(request.detail, Detail::Bare);
        if let Some((mutant @ Some(_), steps)) = self.culprit.filter(|_| is_described) {
            if !matches!(request.purpose, Purpose::Probe) {
                request.purpose = Purpose::Confirm;
            }
            self.quarry.begin(None, u64::MAX);
            execution.description = self.executor.run(request).description;
            self.quarry.begin(mutant, steps);
        }
        execution
    }

    /// Of the last run, for the mutants that pass `test`. They become edges of `execution`.
    fn signs(&mut self, execution: &mut Execution, test: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut triggered = Vec::new();
        self.quarry.signs(|mutant, sign| {
            if !test(mutant) {
                return;
            }
            let index = sensor::edges() + 3 * mutant + sign as u32;
            execution.feedback.trace.edges.push(Edge { index, hits: 1 });
            triggered.extend((sign != Sign::Same).then_some(mutant));
            let known = self.mutants.entry(mutant).or_default();
            if known.best < Some(sign) {
                known.best = Some(sign);
                self.orders.say(&format!("sign {mutant} {}", sign as u8));
            }
        });
        triggered
    }

    fn thin_out(&self, suspects: &mut Vec<u32>) {
        // Other processes count meanwhile.
        suspects.sort_by_cached_key(|&it| self.tries[it as usize].load(Relaxed));
        let others = suspects.split_off(NEGLECTED.min(suspects.len()));
        suspects.extend(others.into_iter().min_by_key(|it| self.mutants[it].tries));
    }

    fn is_novel(&mut self, edges: &[Edge]) -> bool {
        let mut is_novel = false;
        for &Edge { index, hits } in edges {
            self.known.resize(self.known.len().max(index as usize + 1), 0);
            let known = &mut self.known[index as usize];
            let bit = 1 << hits.max(1).ilog2();
            is_novel |= *known & bit == 0;
            *known |= bit;
        }
        is_novel
    }
}

impl Executor for Hunter<'_> {
    fn run(&mut self, request: Request) -> Execution {
        if let Some((mutant, steps)) = self.culprit {
            let execution = self.run_with(mutant, steps, request.clone());
            return self.described_as_real(execution, request);
        }
        let mut execution = self.run_with(None, u64::MAX, request.clone());
        if !matches!(execution.verdict, Verdict::Passed) {
            return execution;
        }
        let steps = self.quarry.steps().saturating_mul(PATIENCE.0).saturating_add(PATIENCE.1);
        let mut suspects = self.signs(&mut execution, |_| true);
        if !self.is_novel(&execution.feedback.trace.edges) {
            self.thin_out(&mut suspects);
        }
        for mutant in suspects {
            if !mem::replace(&mut self.is_tainted, true) {
                self.orders.say("tainted");
            }
            self.mutants.entry(mutant).or_default().tries += 1;
            self.tries[mutant as usize].fetch_add(1, Relaxed);
            let again = Request { depth: Depth::Edges, ..request.clone() };
            let trial = self.run_with(Some(mutant), steps, again);
            if trial.fault().is_some() {
                return self.described_as_real(trial, request);
            }
            self.signs(&mut execution, |it| it == mutant);
        }
        // The rest of the test runs on the real code.
        self.quarry.begin(None, u64::MAX);
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

/// Fails the cases on which one mutant differs, so that the smallest is found. The message has both values, if
/// they are known.
pub(super) struct Witness<'a> {
    pub executor: InProcess<'a>,
    pub quarry: Quarry,
}

impl Executor for Witness<'_> {
    fn run(&mut self, request: Request) -> Execution {
        let mutant = self.quarry.first();
        let mut differs = false;
        mutant.inspect(|&it| self.quarry.watch(it));
        let mut run = |mutant, steps, request| {
            self.quarry.begin(mutant, steps);
            let execution = self.executor.run(request);
            self.quarry.signs(|_, sign| differs |= sign == Sign::Different);
            (execution, self.quarry.values())
        };
        // The shrinker has no body run twice on the same choices.
        let check = Request { purpose: Purpose::Confirm, ..request.clone() };
        let (_, first) = run(None, u64::MAX, check.clone());
        let (_, new) = run(mutant, PATIENCE.0 * PATIENCE.1, check);
        let (mut execution, old) = run(None, u64::MAX, request.described());
        let values = old.iter().zip(&new).find(|(old, new)| old != new).filter(|_| old == first);
        execution.verdict = match execution.verdict {
            Verdict::Passed if differs => {
                let message = values.map_or(String::new(), |(old, new)| format!("{old} {new}"));
                Verdict::Failed(Fault::new(Manner::Panic, Panic::new(message, None)))
            }
            Verdict::Failed(_) => Verdict::Skipped,
            other => other,
        };
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}
