//! An executor that wraps another one to show its cases: in full under `FORALL_VERBOSE`, as a
//! progress line on a terminal, and as JSON under `FORALL_OBSERVE`.

use std::env;

use super::observe::Observer;
use super::progress::{Progress, ShrinkNotice};
use crate::engine::case::Repeats;
use crate::engine::execute::{Detail, Execution, Executor, Purpose, RandomOutcome, Request};
use crate::generate::CaseSeed;
use crate::report::Origin;
use crate::source::DeadEnd;

pub(super) struct Monitor<'a> {
    pub executor: &'a mut dyn Executor,
    /// The name of the test if every case is to be printed before it runs, and otherwise `None`.
    pub verbose_name: Option<&'a str>,
    pub progress: Option<Progress>,
    pub shrink_notice: ShrinkNotice<'a>,
    pub observer: Option<Observer>,
    /// The number of cases that have been generated, valid or not.
    pub cases: u64,
}

impl Monitor<'_> {
    /// A few words on what the run is doing, for a case with this `purpose`.
    fn status(&self, purpose: &Purpose) -> String {
        match purpose {
            Purpose::Search(Origin::Generated(_)) => format!("case {}", self.cases),
            Purpose::Search(Origin::Example(index) | Origin::DrawnExample(index)) => {
                format!("example {}", index + 1)
            }
            Purpose::Search(Origin::Sample(sample) | Origin::WrittenSample(sample)) => {
                sample.clone()
            }
            Purpose::Search(Origin::Saved(..) | Origin::Token) => "replaying".to_owned(),
            Purpose::Probe => "drawing arguments".to_owned(),
            Purpose::Confirm => "running a case again".to_owned(),
            Purpose::Shrink(_, steps, pass) => format!("trying shrink step {} ({pass})", steps + 1),
            Purpose::Vary => "looking for cases that fail alike".to_owned(),
            Purpose::Show(_) => "the shrunk case".to_owned(),
        }
    }

    fn announce(&mut self, purpose: &Purpose) {
        self.cases += u64::from(matches!(purpose, Purpose::Search(Origin::Generated(_))));
        if self.progress.as_ref().is_some_and(Progress::is_due) {
            let status = self.status(purpose);
            self.progress.iter_mut().for_each(|progress| progress.show(&status));
        }
    }
}

impl Executor for Monitor<'_> {
    fn run(&mut self, mut request: Request) -> Execution {
        self.announce(&request.purpose);
        if self.progress.is_none() && matches!(request.purpose, Purpose::Shrink(..) | Purpose::Vary)
        {
            self.shrink_notice.print_if_due();
        }
        if let Purpose::Show(nth) = request.purpose {
            mark_output(nth);
        }
        let observed = match &request.purpose {
            Purpose::Search(origin) if self.observer.is_some() => Some(origin.clone()),
            _ => None,
        };
        if let Some(name) = self.verbose_name {
            request.detail =
                Detail::Printed(format!("{name}: {}\n", self.status(&request.purpose)));
        } else if observed.is_some() {
            request.detail = Detail::Described;
        }
        let execution = self.executor.run(request);
        if let (Some(observer), Some(origin)) = (&mut self.observer, observed) {
            observer.case(&execution, &origin);
        }
        execution
    }

    fn run_random(&mut self, seed: CaseSeed, repeats: Repeats) -> RandomOutcome {
        match self {
            Self { verbose_name: None, observer: None, progress: None, .. } => {}
            Self { verbose_name: None, observer: None, .. } => {
                self.announce(&Purpose::Search(Origin::RANDOM))
            }
            _ => return self.run(Request::random(seed, repeats)).into(),
        }
        self.executor.run_random(seed, repeats)
    }

    fn expect_random(&mut self, seeds: &[CaseSeed]) -> bool {
        self.verbose_name.is_none() && self.observer.is_none() && self.executor.expect_random(seeds)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

/// Prints a line before the last run of a shrunk case. Stable Rust cannot silence a body while it
/// is shrunk, so this shows the user where the output that matters begins.
fn mark_output(nth: Option<usize>) {
    let which = nth.map_or(String::new(), |nth| format!(" of failure {nth}"));
    let line = format!("== The output of the shrunk case{which} begins here ==");
    println!("{line}");
    // nextest shows standard output and standard error separately, so both need the line.
    if env::var_os("NEXTEST").is_some() {
        eprintln!("{line}");
    }
}
