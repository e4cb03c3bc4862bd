//! Finds the bugs of long and deep inputs, such as a counter that overflows or a recursion that overflows
//! the stack, by repeating a few elements of a list up to hundreds of thousands of times.
//!
//! Such cases are slow, and the counters of edges cannot tell large counts apart. So the number of
//! copies rises in steps, which `COPY_COUNTS` lists. It goes on rising only while the copies run a loop
//! that no earlier repetition ran, or use ever more stack.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use crate::choice::draft::{Draft, boundaries};
use crate::choice::{Kind, Node, Recording, hash_values};
use crate::engine::case::Status;
use crate::engine::execute::Execution;
use crate::generate::Rng;

/// The numbers of copies that a repetition tries, in order. The first is below 256, so that the
/// counters of edges show which loop runs. The last is only for recursion, where it overflows a
/// stack of 8 MiB with frames of 32 bytes.
const COPY_COUNTS: [usize; 6] = [40, 520, 4200, 17_000, 70_000, 280_000];
/// The most nodes that a stretched case may have.
const MAX_NODES: usize = 1_200_000;
/// A case is taken to recurse if each further copy takes at least this many bytes of stack.
const MIN_FRAME_BYTES: usize = 8;
/// A repetition that runs only known loops is treated as if it ran a new one, in one case of this many.
const KNOWN_LOOPS_ONE_IN: usize = 32;

/// What the search has learnt from stretched cases.
pub(super) struct Stretcher {
    /// The edges that some repetition has taken once for each copy.
    looped_edges: HashSet<u32>,
    /// A hash of each set of edges that a repetition has taken once for each copy.
    loops: HashSet<u64>,
    /// No repetition goes on if its next case is expected to take longer than this.
    max_time: Duration,
    running: Option<Repetition>,
}

/// A run of elements that is being repeated more and more often.
struct Repetition {
    case: Recording,
    run: Range<usize>,
    /// The index in [`COPY_COUNTS`] of the case that is running.
    step: usize,
    is_new_loop: bool,
    started: Instant,
    /// How long the case with the previous number of copies took, and how much stack it used.
    below: (Duration, usize),
}

impl Stretcher {
    pub fn new(max_time: Duration) -> Self {
        Self { looped_edges: HashSet::new(), loops: HashSet::new(), max_time, running: None }
    }

    /// Starts to repeat some random elements of `case`. Returns the first case, or `None` if it found no list.
    pub fn start(&mut self, case: &Recording, rng: &mut Rng) -> Option<Vec<Node>> {
        let inner = rng.below(case.len());
        let mut around = std::iter::successors(Some(inner), |&at| case.parent(at));
        let is_long_list =
            |node: &Node| node.kind() == Kind::Sequence && node.domain.max > COPY_COUNTS[1] as i128;
        let list = around.find(|&at| is_long_list(&case[at]) && case[at].descendants > 0)?;
        let starts = boundaries(case, list);
        let first = rng.below(starts.len() - 1);
        let most = [1, 1, 2, 3, 4, 8, 16][rng.below(7)];
        let count = 1 + rng.below(most);
        let run = starts[first]..starts[(first + count).min(starts.len() - 1)];
        let repetition = Repetition {
            case: case.clone(),
            run,
            step: 0,
            is_new_loop: false,
            started: Instant::now(),
            below: (Duration::ZERO, 0),
        };
        self.running.insert(repetition).stretched()
    }

    /// Takes the result of the latest stretched case. Returns the next one if the repetition is worth going on with.
    pub fn learn(&mut self, execution: &Execution, rng: &mut Rng) -> Option<Vec<Node>> {
        let mut repetition =
            self.running.take().filter(|_| matches!(execution.status, Status::Passed))?;
        let Repetition { step, below: (time_below, stack_below), .. } = repetition;
        let time = repetition.started.elapsed();
        let trace = &execution.feedback.trace;
        let is_promising = if step == 0 {
            let is_looped = |hits: u8| usize::from(hits) + 2 >= COPY_COUNTS[0];
            let looped = Vec::from_iter(
                trace.edges.iter().filter(|edge| is_looped(edge.hits)).map(|edge| edge.index),
            );
            let new_edges = looped.iter().filter(|&&edge| self.looped_edges.insert(edge)).count();
            repetition.is_new_loop =
                new_edges > 0 || self.loops.is_empty() || rng.below(KNOWN_LOOPS_ONE_IN) == 0;
            // A loop in code without counters, such as the standard library's, shows only in the other edges.
            let edges = if looped.is_empty() {
                trace.edges.iter().map(|edge| edge.index).collect()
            } else {
                looped
            };
            self.loops.insert(hash_values(&Vec::from_iter(edges.into_iter().map(i128::from))))
        } else {
            let recurses = trace.stack_depth
                >= stack_below + MIN_FRAME_BYTES * (COPY_COUNTS[step] - COPY_COUNTS[step - 1]);
            recurses || repetition.is_new_loop && step + 2 < COPY_COUNTS.len()
        };
        let growth = *COPY_COUNTS.get(step + 1)? as f64 / COPY_COUNTS[step] as f64;
        // The code is assumed to take quadratic time, unless the last two cases have shown
        // otherwise.
        let growth_below = COPY_COUNTS[step] as f64 / COPY_COUNTS[step.saturating_sub(1)] as f64;
        let exponent = if step < 2 {
            2.0
        } else {
            (time.div_duration_f64(time_below).log(growth_below) + 0.5).clamp(1.0, 3.0)
        };
        if !is_promising || time.as_secs_f64() * growth.powf(exponent) > self.max_time.as_secs_f64()
        {
            return None;
        }
        repetition.step += 1;
        repetition.below = (time, trace.stack_depth);
        self.running.insert(repetition).stretched()
    }
}

impl Repetition {
    /// The case with the current number of copies, or `None` if it would be too large.
    fn stretched(&mut self) -> Option<Vec<Node>> {
        let copies =
            Some(COPY_COUNTS[self.step]).filter(|copies| copies * self.run.len() <= MAX_NODES)?;
        let nodes = self.case[self.run.clone()].repeat(copies);
        self.started = Instant::now();
        Some(Draft::of(&self.case).splice(self.run.clone(), &nodes).0)
    }
}
