//! [`run_scheduled`]: the check of linearizability, with shuttle's threads under a drawn schedule.

use std::panic::Location;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::execute;
use super::steps::{self, Offers, Step};
use crate::concurrent::history::{Event, History};
use crate::concurrent::program::Program;
use crate::concurrent::{Model, orders};
use crate::engine::case::annotations::Threads;
use crate::engine::case::body::{mark_threads, note};

/// Like [`run`](crate::concurrent::run), for a system that is built on `shuttle::sync`. Its calls are made once, under a
/// schedule that is drawn as that of [`scheduled`](super::scheduled) is. So a race is found on one core too, replays
/// every time, and shrinks in calls and preemptions. A deadlock or a livelock fails the case.
///
/// With [`Model::FOLLOW_UPS`], calls can use what earlier ones gave.
///
/// # Panics
///
/// If no case is running on this thread.
#[track_caller]
pub fn run_scheduled<M, S: Sync>(
    model: M,
    new: impl FnOnce() -> S + 'static,
    perform: impl Fn(&S, &M::Call) -> M::Output + Sync + 'static,
) where
    M: Model<Call: Send> + 'static,
{
    let Program { prefix, branches, suffix } = steps::draw(&model);
    let lanes = (0..branches.len() + 2).map(|_| Vec::new()).collect();
    let log =
        Arc::new(SharedLog::<M>(Mutex::new(CallLog { lanes, offers: Offers::NONE, clock: 0 })));
    let shared = log.clone();
    let run = execute(
        "concurrent::run_scheduled",
        Box::new(move || {
            let system = new();
            let last = branches.len() + 1;
            let lane = &|nth, steps| shared.run_lane(nth, steps, &|call| perform(&system, call));
            lane(0, prefix);
            shuttle::thread::scope(|scope| {
                (1..)
                    .zip(branches)
                    .for_each(|(nth, steps)| drop(scope.spawn(move || lane(nth, steps))));
            });
            lane(last, suffix);
        }),
    );
    let mut lanes = std::mem::take(&mut log.lock().lanes);
    let history =
        History(lanes.iter_mut().map(|lane| lane.iter_mut().map(Entry::event).collect()).collect());
    if history.has_overlap() {
        mark_threads(Threads::Scheduled);
    }
    match run.ending {
        Some(ending) => {
            note(format_args!("{history}"));
            ending.raise();
        }
        None => _ = orders::check(&model, &history, Location::caller()),
    }
}

/// The log of calls that all threads share. No thread holds its lock across a scheduling point.
struct SharedLog<M: Model>(Mutex<CallLog<M>>);

/// The calls that have been made so far, and the follow-ups that may still be made.
struct CallLog<M: Model> {
    lanes: Vec<Vec<Entry<M>>>,
    offers: Offers<M>,
    clock: usize,
}

/// One call, with the clock time at which it began and, once it has returned, its result and end
/// time.
struct Entry<M: Model> {
    call: Arc<M::Call>,
    start: usize,
    end: Option<(M::Output, usize)>,
}

impl<M: Model> Entry<M> {
    fn event(&mut self) -> Event<'_, M::Call, M::Output> {
        let (result, end) =
            self.end.take().map_or((None, self.start), |(output, end)| (Some(Ok(output)), end));
        Event { call: &self.call, result, time: self.start..end }
    }
}

impl<M: Model> SharedLog<M> {
    fn lock(&self) -> MutexGuard<'_, CallLog<M>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the calls of one lane in order, and logs each.
    fn run_lane(
        &self,
        lane: usize,
        steps: Vec<Step<M::Call>>,
        perform: &dyn Fn(&M::Call) -> M::Output,
    ) {
        for (nth, step) in steps.into_iter().enumerate() {
            if nth > 0 {
                // This scheduling point lets another thread's call come between two of this
                // thread's. Saved schedules count it as a step.
                shuttle::thread::sleep(Duration::ZERO);
            }
            let Some(call) = self.lock().begin(lane, step) else { continue };
            let output = perform(&call);
            self.lock().end(lane, &call, output);
        }
    }
}

impl<M: Model> CallLog<M> {
    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock - 1
    }

    /// Logs the start of a step, and returns its call. Returns `None` for a follow-up when none is
    /// on offer.
    fn begin(&mut self, lane: usize, step: Step<M::Call>) -> Option<Arc<M::Call>> {
        let call = Arc::new(match step {
            Step::Call(call) => call,
            Step::FollowUp { offer, call } => self.offers.take(offer, call)?,
        });
        let entry = Entry { call: call.clone(), start: self.tick(), end: None };
        self.lanes[lane].push(entry);
        Some(call)
    }

    fn end(&mut self, lane: usize, call: &M::Call, output: M::Output) {
        self.offers.add(call, &output);
        let end = Some((output, self.tick()));
        self.lanes[lane].last_mut().expect("the call has begun").end = end;
    }
}
