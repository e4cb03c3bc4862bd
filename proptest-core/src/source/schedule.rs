//! The choices of a schedule of threads or futures, and of the moment at which a future is cancelled.
//!
//! Usually they are all made before any task runs. An enumeration cannot know which tasks will be ready at
//! a step until it gets there, so it uses the *stepwise* form, in which each step is a choice of its own.

use super::capture::Capture;
use super::{Obstacle, PathEnd, Source};
use crate::choice::schedule::{FIRST, STEPS, SWITCHES, Schedule, Switch, TASKS};
use crate::choice::{Domain, Kind, Lengths};

/// How the scheduler is to decide which task runs at each step.
pub(crate) enum ScheduleForm {
    /// The scheduler follows this schedule, which was chosen in advance.
    Listed(Schedule),
    /// The scheduler asks [`Source::turn`] at each step, and makes at most this number of preemptions.
    Stepwise(usize),
}

/// When a future is to be cancelled.
#[derive(Clone, Copy)]
pub(crate) enum Cancel {
    Never,
    /// At the moment with this index, among those at which it could be cancelled.
    At(usize),
    /// [`Source::turn`] decides at each such moment.
    Stepwise,
}

impl Source {
    /// Chooses the schedule for one execution of threads or futures.
    pub(crate) fn schedule(&mut self) -> ScheduleForm {
        let max_preemptions = match &self.capture {
            Capture::Path(path) => path.limits.preemptions,
            _ => usize::MAX,
        };
        let form = match self.open_form(1, 0) {
            0 => ScheduleForm::Listed(self.listed_schedule()),
            _ => ScheduleForm::Stepwise(max_preemptions),
        };
        self.close();
        form
    }

    /// Chooses whether and when a future is cancelled.
    pub(crate) fn cancel(&mut self) -> Cancel {
        let moment = self.random.moment();
        let cancel = match self.open_form(2, moment.is_some().into()) {
            0 => Cancel::Never,
            1 => Cancel::At(self.number(&STEPS, moment.unwrap_or(0))),
            _ => Cancel::Stepwise,
        };
        self.close();
        cancel
    }

    /// Chooses one of `ways` ways to continue a stepwise schedule, where 0 is the default.
    ///
    /// `is_bounded` says that one case can take the other ways only a few times, because they count as
    /// preemptions or end the task. Taking the default then does not count towards the enumeration's size.
    pub(crate) fn turn(&mut self, ways: usize, is_bounded: bool) -> usize {
        let was_on_path = self.is_on_path();
        let way = self.number(&Domain::up_to(Kind::Unsigned, ways - 1), 0);
        match &mut self.capture {
            Capture::Path(path) if is_bounded && way == 0 => {
                if let [.., before, last] = &mut path.forks[..] {
                    last.product = before.product;
                }
            }
            Capture::EndedPath(path) if was_on_path => path.end = PathEnd::Cut(Obstacle::Turns),
            _ => {}
        }
        way
    }

    /// Chooses an index into a list whose length is not yet known. The caller takes it modulo that length.
    #[cfg(feature = "shuttle")]
    pub(crate) fn deferred_index(&mut self) -> usize {
        self.cut(Obstacle::FollowUps);
        let bound = [6, 6, 1 << 16][self.random.below(3)];
        let if_random = self.random.below(bound);
        self.number(&TASKS, if_random)
    }

    /// Opens the alternative that selects a form, and returns its index. An ordered enumeration always gets
    /// the last index, `stepwise`, and any other path is cut here. A random case gets `if_random`.
    fn open_form(&mut self, stepwise: usize, if_random: usize) -> usize {
        if !self.feed.is_in_order() {
            self.cut(Obstacle::Threads);
        }
        let min = if self.is_on_path() { stepwise as i128 } else { 0 };
        let domain = Domain { min, ..Domain::up_to(Kind::Pick, stepwise) };
        self.open(&domain, |_| min.max(if_random as i128))
    }

    /// Makes the choices of a whole schedule, in the layout that `choice::schedule` describes.
    fn listed_schedule(&mut self) -> Schedule {
        let random =
            if self.feed.is_random() { self.random.schedule() } else { Schedule::default() };
        let flag = self.number(&Domain::up_to(Kind::Unsigned, 1), random.preempts_early.into());
        let first = self.list_of(FIRST, random.first.len(), |source, nth| {
            let task =
                random.first.get(nth).copied().unwrap_or_else(|| source.random.switch().task);
            source.number(&TASKS, task)
        });
        let switches = self.list_of(SWITCHES, random.switches.len(), |source, nth| {
            let switch =
                random.switches.get(nth).copied().unwrap_or_else(|| source.random.switch());
            Switch {
                task: source.number(&TASKS, switch.task),
                step: source.number(&STEPS, switch.step),
                to: source.number(&TASKS, switch.to.map_or(0, |to| to + 1)).checked_sub(1),
            }
        });
        Schedule { preempts_early: flag == 1, first, switches }
    }

    /// Draws a sequence by calling `element` with each index. A random one has the length `if_random`.
    fn list_of<T>(
        &mut self,
        lengths: Lengths,
        if_random: usize,
        mut element: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let mut sequence = self.begin_sequence(lengths, |_| if_random);
        let mut list = Vec::new();
        for nth in 0..sequence.wanted {
            let group = self.open_group("a part of a schedule");
            list.push(element(self, nth));
            self.close_group(group);
        }
        sequence.len = list.len();
        self.finish_sequence(&sequence);
        list
    }

    /// Makes one choice of `domain`, which takes the value `if_random` when it is random.
    fn number(&mut self, domain: &Domain, if_random: usize) -> usize {
        self.choose_by(domain, &|_, _| if_random as i128) as usize
    }
}
