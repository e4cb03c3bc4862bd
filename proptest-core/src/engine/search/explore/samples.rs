//! The explorer of samples: files, each of which is one value of an argument that takes text or bytes.
//!
//! It first probes a few random cases to learn where the property takes text or bytes. It then turns
//! each sample into choices for each such place, and runs those. So a sample that fails is shrunk and
//! saved like a generated case. A sample of `#[samples]` for which no choices are found runs as it is.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, mem};

use super::{Explorer, Next};
use crate::choice::Recording;
use crate::engine::case::Status;
use crate::engine::case::sample_file::SampleFile;
use crate::engine::execute::{Execution, Purpose, Request};
use crate::engine::invert::sample::{Fit, Place, Placement};
use crate::engine::search::plan::{Plan, SampleSource};
use crate::engine::search::run::{Abort, Run};
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::report::{Failure, Origin};
use crate::source::{Cause, Guide, Input, Keep, Reject};

/// The number of random cases that are probed for places that take text or bytes.
const SURVEY_CASES: u64 = 24;
/// A sample that is rejected is tried with up to this many values of the other arguments.
const MAX_TRIES: u64 = 200;

/// One value of text or bytes to run.
struct Sample {
    /// What reports call the sample.
    name: String,
    /// The sample's file, which is read only when its turn comes.
    path: PathBuf,
    /// The argument that must take the sample, or `None` if it is offered to any that can.
    argument: Option<&'static str>,
    /// The position of the sample among all, in the order in which they run.
    position: usize,
}

/// Runs each sample in each place that takes it. Those that pass become starting points of the run.
#[derive(Default)]
pub(crate) struct Samples {
    /// The `#[samples]` whose files have not been listed yet.
    sources: Vec<SampleSource>,
    waiting: VecDeque<Sample>,
    /// The number of random cases that have been probed.
    surveyed: u64,
    places: Vec<Place>,
    running: Option<Running>,
    /// The names of the samples that have run as they are.
    written: Vec<String>,
    /// The name of a sample that was offered to any argument, with true once one has taken it unchanged, and with
    /// false if its turn has ended without that.
    pub tried: Vec<(String, bool)>,
}

/// The sample that is being tried.
struct Running {
    sample: Sample,
    bytes: Rc<[u8]>,
    /// The indices of the places in which it has not been tried yet, last first.
    places: Vec<usize>,
    stage: Stage,
    /// True once some place has taken the sample unchanged.
    has_fitted: bool,
}

enum Stage {
    NextPlace,
    Placing(Box<Placement>),
    /// The case with the sample is running, with the top-level node `argument` holding it.
    Running {
        case: Recording,
        argument: usize,
        is_exact: bool,
        tries: u64,
    },
    /// No place has taken the sample, so it is running as it is.
    AsWritten {
        tries: u64,
    },
    Done,
}

impl Samples {
    /// The samples that the property's `#[samples]` name.
    pub fn of_attributes(plan: &Plan) -> Self {
        Self { sources: plan.samples.clone(), ..Self::default() }
    }

    /// The files at `paths`, which are offered to every argument.
    #[cfg(forall_fuzz = "3")]
    pub fn for_any_argument(paths: &[String]) -> Self {
        let sample = |(position, path): (usize, &String)| Sample {
            name: path.clone(),
            path: path.into(),
            argument: None,
            position,
        };
        Self { waiting: paths.iter().enumerate().map(sample).collect(), ..Self::default() }
    }

    fn list_sources(&mut self) -> Result<(), Abort> {
        let files = SampleSource::files(&mem::take(&mut self.sources)).map_err(Failure::misuse)?;
        let sample = |(position, SampleFile { argument, name, path })| Sample {
            name,
            path,
            argument: Some(argument),
            position,
        };
        self.waiting.extend(files.into_iter().enumerate().map(sample));
        Ok(())
    }

    fn start(&self, sample: Sample) -> Result<Running, Abort> {
        let bytes = read(&sample.path)?;
        let takes =
            |&index: &usize| sample.argument.is_none_or(|name| self.places[index].name == name);
        let places = (0..self.places.len()).rev().filter(takes).collect();
        Ok(Running { sample, bytes, places, stage: Stage::NextPlace, has_fitted: false })
    }

    /// Ends the turn of a sample.
    fn finish(&mut self, Running { sample, has_fitted, .. }: Running) {
        match sample.argument {
            _ if has_fitted => {}
            Some(_) => self.written.push(sample.name),
            None => self.tried.push((sample.name, false)),
        }
    }

    fn warn_of_written(&mut self, run: &mut Run) {
        let samples = match &mem::take(&mut self.written)[..] {
            [] => return,
            [only] => format!("the sample {only} runs"),
            [first, others @ ..] => format!("the sample {first} and {} more run", others.len()),
        };
        run.report.warn(format!(
            "{samples} without edits, as no choices were found with which the argument's strategy gives that value. \
             With a strategy such as `any::<String>()`, every sample is edited"
        ));
    }
}

fn read(path: &Path) -> Result<Rc<[u8]>, Abort> {
    let unreadable =
        |error| Failure::misuse(format!("the sample {} cannot be read: {error}", path.display()));
    Ok(fs::read(path).map_err(unreadable)?.into())
}

/// The results of the choices of the top-level node of `case` at this `position`.
fn results_of(case: &Recording, position: usize) -> Vec<i128> {
    let nodes = case.children(0).nth(position).map_or(&[][..], |at| case.subtree(at));
    nodes.iter().map(|node| node.value).collect()
}

impl Running {
    /// The next request for this sample, or `None` once it has been tried in all its `places`.
    fn next(&mut self, places: &[Place], run: &Run) -> Option<Request> {
        loop {
            self.stage = match &mut self.stage {
                Stage::NextPlace => match self.places.pop() {
                    Some(place) => {
                        let is_required = self.sample.argument.is_some();
                        Stage::Placing(
                            Placement::new(&places[place], &self.bytes, is_required).into(),
                        )
                    }
                    None if self.has_fitted || self.sample.argument.is_none() => return None,
                    None => Stage::AsWritten { tries: 0 },
                },
                Stage::AsWritten { tries } => {
                    let origin = Origin::Example(run.plan.examples + self.sample.position);
                    let seed = run.plan.case(*tries);
                    return Some(
                        Request::new(seed, Keep::Log, Purpose::Search(origin)).described(),
                    );
                }
                Stage::Done => return None,
                Stage::Placing(placement) => {
                    if let Some(probe) = placement.next() {
                        return Some(probe);
                    }
                    let argument = placement.argument;
                    match placement.take_result() {
                        Fit::Exact(case) => {
                            self.has_fitted = true;
                            Stage::Running { case, argument, is_exact: true, tries: 0 }
                        }
                        Fit::Near(case) if self.sample.argument.is_none() => {
                            Stage::Running { case, argument, is_exact: false, tries: 0 }
                        }
                        Fit::Near(_) | Fit::None => Stage::NextPlace,
                    }
                }
                Stage::Running { case, argument, is_exact, tries } => {
                    let nodes = Place::with_holes(case, |nth| *tries > 0 && nth != *argument);
                    let input = Input { guide: Guide::Tree(nodes), seed: run.plan.case(*tries) };
                    let start = if *is_exact { "the sample" } else { "an edit of the sample" };
                    let origin = Origin::Sample(format!("{start} {}", self.sample.name));
                    return Some(Request::new(input, Keep::Tree, Purpose::Search(origin)));
                }
            };
        }
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) {
        // With other values for the earlier arguments, a dependent strategy may cut the sample short.
        if let Stage::Running { case, argument, tries: 1.., .. } = &self.stage
            && matches!(execution.status, Status::Passed)
            && results_of(case, *argument) != results_of(&execution.recording, *argument)
        {
            execution.status = Status::Rejected(Reject::new("the values of the other arguments"));
        }
        match (&mut self.stage, &execution.status) {
            (Stage::Placing(placement), _) => return placement.learn(execution),
            (
                Stage::Running { tries, .. } | Stage::AsWritten { tries },
                Status::Rejected(reject),
            ) if reject.cause() != Cause::Misuse => {
                *tries += 1;
                let has_other_values =
                    execution.recording.children(0).count() > 1 || !execution.values.is_empty();
                if *tries < MAX_TRIES && has_other_values {
                    return;
                } else if self.sample.argument.is_some() {
                    let name = &self.sample.name;
                    run.report.warn(format!(
                        "the sample {name} tests nothing, as it was rejected by: {reject}"
                    ));
                }
            }
            (Stage::Running { .. }, Status::Passed) => {
                run.starts.add(Rc::clone(&execution.recording))
            }
            _ => {}
        }
        self.stage =
            if let Stage::AsWritten { .. } = self.stage { Stage::Done } else { Stage::NextPlace };
    }
}

impl Explorer for Samples {
    fn next(&mut self, run: &mut Run) -> Result<Next, Abort> {
        self.list_sources()?;
        if !self.waiting.is_empty() && self.surveyed < SURVEY_CASES {
            // The seed is fixed, so that whether a sample fits does not change from run to run.
            let seed = CaseSeed::new(0, self.surveyed, MAX_SIZE / 4);
            return Ok(Request::new(seed, Keep::Tree, Purpose::Probe).described().into());
        }
        loop {
            if let Some(mut running) = self.running.take() {
                let had_fitted = running.has_fitted;
                let request = running.next(&self.places, run);
                if running.has_fitted && !had_fitted && running.sample.argument.is_none() {
                    self.tried.push((running.sample.name.clone(), true));
                }
                if let Some(request) = request {
                    self.running = Some(running);
                    return Ok(request.into());
                }
                self.finish(running);
            }
            let Some(sample) = self.waiting.pop_front() else {
                self.warn_of_written(run);
                return Ok(Next::Done);
            };
            self.running = Some(self.start(sample)?);
        }
    }

    fn learn(&mut self, execution: &mut Execution, run: &mut Run) -> Result<(), Abort> {
        match &mut self.running {
            Some(running) => running.learn(execution, run),
            None => {
                self.surveyed += 1;
                Place::add_all(&mut self.places, execution);
            }
        }
        Ok(())
    }
}
