//! The choices of a schedule, and of the moment at which a future is cancelled.
//!
//! They are made before anything runs, except in an enumeration. That cannot know the forks until it meets them.

use super::{Obstacle, PathEnd, Source};
use crate::choice::schedule::{FIRST, STEPS, SWITCHES, Schedule, Switch, TASKS};
use crate::choice::{Domain, Kind, Lengths};

pub(crate) enum ScheduleForm {
    Listed(Schedule),
    /// Each is a [`Source::turn`], with so many preemptions at most.
    Stepwise(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Cancel {
    Never,
    At(usize),
    /// Each moment is a [`Source::turn`].
    Stepwise,
}

impl Source {
    pub(crate) fn schedule(&mut self) -> ScheduleForm {
        let most = self.walker.as_ref().map_or(usize::MAX, |it| it.reach.preemptions);
        let turns = match self.open_form(1, 0) {
            0 => ScheduleForm::Listed(self.listed()),
            _ => ScheduleForm::Stepwise(most),
        };
        self.close();
        turns
    }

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

    /// One of so many ways on, of which the first is the usual one. Where the others are seldom taken, as they
    /// are `bounded` or end the task, the usual one does not count as a fork that multiplies the cases.
    pub(crate) fn turn(&mut self, ways: usize, is_bounded: bool) -> usize {
        let is_walking = self.walker.is_some();
        let way = self.number(&Domain::up_to(Kind::Unsigned, ways - 1), 0);
        match (self.walker.as_mut().map(|it| &mut it.forks[..]), &mut self.choice_path) {
            (Some([.., before, last]), _) if is_bounded && way == 0 => {
                last.product = before.product
            }
            (None, Some(choice_path)) if is_walking => {
                choice_path.end = PathEnd::Cut(Obstacle::Turns)
            }
            _ => {}
        }
        way
    }

    /// A place in a list whose length is yet unknown, to be counted round and round.
    #[cfg(feature = "shuttle")]
    pub(crate) fn deferred_index(&mut self) -> usize {
        self.cut(Obstacle::FollowUps);
        let most = [6, 6, 1 << 16][self.random.below(3)];
        let rolled = self.random.below(most);
        self.number(&TASKS, rolled)
    }

    /// Opens an alternative, whose `stepwise` form is the last. No walk but an enumeration goes on from here.
    fn open_form(&mut self, stepwise: usize, rolled: usize) -> usize {
        if !self.feed.is_in_order() {
            self.cut(Obstacle::Threads);
        }
        let min = if self.walker.is_some() { stepwise as i128 } else { 0 };
        self.open(&Domain { min, ..Domain::up_to(Kind::Pick, stepwise) }, |_| {
            min.max(rolled as i128)
        })
    }

    fn listed(&mut self) -> Schedule {
        let rolled =
            if self.feed.is_random() { self.random.schedule() } else { Schedule::default() };
        let preempts_early =
            self.number(&Domain::up_to(Kind::Unsigned, 1), rolled.preempts_early.into()) == 1;
        let mut schedule = Schedule { preempts_early, ..Schedule::default() };
        self.each(FIRST, rolled.first.len(), &mut |source, nth| {
            let task =
                rolled.first.get(nth).copied().unwrap_or_else(|| source.random.switch().task);
            schedule.first.push(source.number(&TASKS, task));
        });
        self.each(SWITCHES, rolled.switches.len(), &mut |source, nth| {
            let it = rolled.switches.get(nth).copied().unwrap_or_else(|| source.random.switch());
            schedule.switches.push(Switch {
                task: source.number(&TASKS, it.task),
                step: source.number(&STEPS, it.step),
                to: source.number(&TASKS, it.to.map_or(0, |to| to + 1)).checked_sub(1),
            });
        });
        schedule
    }

    fn each(&mut self, lengths: Lengths, rolled: usize, element: &mut dyn FnMut(&mut Self, usize)) {
        let mut filling = self.begin_sequence(lengths, |_| rolled);
        while filling.len < filling.wanted {
            let group = self.open_group("a part of a schedule");
            element(self, filling.len);
            self.close_group(group);
            filling.len += 1;
        }
        self.finish_sequence(&filling);
    }

    fn number(&mut self, domain: &Domain, rolled: usize) -> usize {
        self.choose_by(domain, &|_, _| rolled as i128) as usize
    }
}
