//! Finds the values of a shrunk case that do not matter, by varying them.

use super::fault::Fault;
use super::job::{Detail, Job};
use super::search::Search;
use crate::choice::{CaseSeed, Input, MAX_SIZE, Node, Recording, fingerprint};

/// How many random values must all fail.
const TRIALS: u64 = 100;
/// How many values of a case are varied at most.
const MOST_VALUES: usize = 12;

impl Search<'_> {
    /// The top-level nodes of `shrunk` that can be drawn afresh, all at once, and it still has `fault`.
    /// One that did not shrink all the way is known to matter.
    pub(super) fn free_values(
        &mut self,
        shrunk: &Recording,
        fault: &Fault,
        job: &Job,
    ) -> Vec<usize> {
        let is_simplest = |&node: &usize| shrunk.subtree(node).iter().all(Node::is_simplest);
        let chooses = |&node: &usize| shrunk.subtree(node).iter().any(|it| it.domain.width() > 0);
        let mut free = Vec::new();
        for node in shrunk.children(0).filter(is_simplest).filter(chooses).take(MOST_VALUES) {
            free.push(node);
            if !self.always_fails(shrunk, &free, fault, job) {
                free.pop();
            }
        }
        free
    }

    fn always_fails(
        &mut self,
        shrunk: &Recording,
        free: &[usize],
        fault: &Fault,
        job: &Job,
    ) -> bool {
        let mut nodes = shrunk.nodes.clone();
        free.iter().for_each(|&node| nodes[node].make_hole());
        let nth = shrunk.children(0).take_while(|node| Some(node) != free.last()).count();
        let value = |case: &Recording| Some(fingerprint(case.subtree(case.children(0).nth(nth)?)));
        let mut has_varied = false;
        let fails = (0..TRIALS).all(|index| {
            if let Some(progress) = &mut self.progress {
                progress.show(format_args!("looking for values that do not matter"));
            }
            // Large sizes come first: they are likeliest to differ in a way that matters.
            let size = MAX_SIZE - (index as usize * 37) % MAX_SIZE;
            let seed = CaseSeed { run: !self.plan.seed, index: index + TRIALS * nth as u64, size };
            let input = Input::Varied(nodes.clone(), seed);
            let job = Job { example: job.example, ..Job::new(input, Detail::Recording) };
            let run = self.subject.run(&"varying the shrunk case", job);
            has_varied |= value(&run.recording) != value(shrunk);
            run.fault().is_some_and(|other| other.is_like(fault))
        });
        fails && has_varied
    }
}
