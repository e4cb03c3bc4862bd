//! The check of linearizability, under a drawn schedule.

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
    let book = Arc::new(Book::<M>(Mutex::new(Pages { lanes, offers: Offers::NONE, clock: 0 })));
    let shared = book.clone();
    let run = execute(
        "concurrent::run_scheduled",
        Box::new(move || {
            let system = new();
            let last = branches.len() + 1;
            let lane = &|nth, steps| shared.fill(nth, steps, &|call| perform(&system, call));
            lane(0, prefix);
            shuttle::thread::scope(|scope| {
                (1..)
                    .zip(branches)
                    .for_each(|(nth, steps)| drop(scope.spawn(move || lane(nth, steps))));
            });
            lane(last, suffix);
        }),
    );
    let mut lanes = std::mem::take(&mut book.open().lanes);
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

/// No thread holds its lock across a step.
struct Book<M: Model>(Mutex<Pages<M>>);

struct Pages<M: Model> {
    lanes: Vec<Vec<Entry<M>>>,
    offers: Offers<M>,
    clock: usize,
}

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

impl<M: Model> Book<M> {
    fn open(&self) -> MutexGuard<'_, Pages<M>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(
        &self,
        lane: usize,
        steps: Vec<Step<M::Call>>,
        perform: &dyn Fn(&M::Call) -> M::Output,
    ) {
        for (nth, step) in steps.into_iter().enumerate() {
            if nth > 0 {
                // Or no call of another thread could fall between two of this one. Saved schedules count this step.
                shuttle::thread::sleep(Duration::ZERO);
            }
            let Some(call) = self.open().begin(lane, step) else { continue };
            let output = perform(&call);
            self.open().end(lane, &call, output);
        }
    }
}

impl<M: Model> Pages<M> {
    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock - 1
    }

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
        self.lanes[lane].last_mut().expect("it has begun").end = end;
    }
}
