//! Tells whoever watches a test of each case: in full, as a line of progress, or as JSON.

use std::env;

use super::observe::Observer;
use super::progress::Progress;
use crate::engine::execute::{Detail, Execution, Executor, Purpose, Repeats, Request, Sample};
use crate::generate::CaseSeed;
use crate::report::Origin;
use crate::source::DeadEnd;

pub(super) struct Narrator<'a> {
    pub executor: &'a mut dyn Executor,
    /// The name under which every case is printed before it runs, if they are.
    pub verbose: Option<&'a str>,
    pub progress: Option<Progress>,
    pub observer: Option<Observer>,
    /// How many have been generated, valid or not.
    pub cases: u64,
}

impl Narrator<'_> {
    fn status(&self, purpose: &Purpose) -> String {
        match purpose {
            Purpose::Search(Origin::Generated(_)) => format!("case {}", self.cases),
            Purpose::Search(Origin::Example(index)) => format!("example {}", index + 1),
            Purpose::Search(Origin::Saved(_) | Origin::Token) => "replaying".to_owned(),
            Purpose::Probe => "drawing arguments".to_owned(),
            Purpose::Confirm => "running a case again".to_owned(),
            Purpose::Shrink(_, steps) => format!("trying shrink step {}", steps + 1),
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

impl Executor for Narrator<'_> {
    fn run(&mut self, mut request: Request) -> Execution {
        self.announce(&request.purpose);
        if let Purpose::Show(nth) = request.purpose {
            mark_output(nth);
        }
        let observed = match &request.purpose {
            Purpose::Search(origin) if self.observer.is_some() => Some(origin.clone()),
            _ => None,
        };
        if let Some(name) = self.verbose {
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

    fn sample(&mut self, seed: CaseSeed, repeats: Repeats) -> Sample {
        match self {
            Self { verbose: None, observer: None, progress: None, .. } => {}
            Self { verbose: None, observer: None, .. } => {
                self.announce(&Purpose::Search(Origin::RANDOM))
            }
            _ => return self.run(Request::random(seed, repeats)).into(),
        }
        self.executor.sample(seed, repeats)
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        self.executor.dead_end()
    }
}

/// Stable Rust cannot keep a body in this process from printing while it is shrunk.
fn mark_output(nth: Option<usize>) {
    let which = nth.map_or(String::new(), |nth| format!(" of failure {nth}"));
    let line = format!("== The output of the shrunk case{which} begins here ==");
    println!("{line}");
    // It shows the two streams apart.
    if env::var_os("NEXTEST").is_some() {
        eprintln!("{line}");
    }
}
