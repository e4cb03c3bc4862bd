//! One job: it takes turns until its time is spent, and looks into any death of a search.

use std::mem;
use std::ops::ControlFlow;
use std::os::unix::process::ExitStatusExt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::Signal;

use super::protocol::{Event, Excess, Orders, Status, Task};
use super::schedule::{Board, Turn};
use super::survey::Property;
use super::view::View;
use super::worker::Workshop;
use super::{protocol, survey};
use crate::report::fuzzing::State;
use crate::testing::process::Ending;

/// How long a search has to end by itself, once it is no longer wanted.
const GRACE: Duration = Duration::from_secs(2);
/// How old its last status may be.
const NEWS: Duration = Duration::from_millis(100);

pub struct Job<'a> {
    pub number: usize,
    pub workshop: &'a Workshop<'a>,
    pub properties: &'a [Property],
    pub board: &'a Mutex<Board>,
    pub view: &'a View,
}

/// What one process has said.
#[derive(Default)]
struct Story {
    has_begun: bool,
    status: Status,
    /// When that came. It is as long as the turn has searched.
    searched: Duration,
    first_failure: Option<String>,
    excess: Option<Excess>,
    verdict: Option<State>,
}

pub fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job<'_> {
    /// Time that goes into a failure, or into waiting for a case that hangs, is not taken from the others.
    pub fn work(&self, mut left: Duration) -> Result<()> {
        let Workshop { supervisor, rider, .. } = self.workshop;
        while !supervisor.is_interrupted() && !rider.is_content() {
            let Some(turn) = lock(self.board).next_turn(left, |row| rider.worth(row)) else {
                break;
            };
            let mut runs_others = self.properties[turn.row].follows_others;
            let (mut story, mut ending) = self.follow(turn, Task::Search, runs_others)?;
            // An earlier block may have come to fail.
            if !story.has_begun && mem::take(&mut runs_others) {
                (story, ending) = self.follow(turn, Task::Search, runs_others)?;
            }
            left = left.saturating_sub(if story.excess.is_some() {
                turn.stint.length.min(story.searched + NEWS)
            } else {
                story.searched
            });
            let state = self.judge(turn, story, ending, runs_others)?;
            let state = rider.review(&self.workshop.folder(self.number), turn.row, state)?;
            let mut board = lock(self.board);
            let row = board.end(turn);
            if state != State::Passing && !matches!(row.searched.state, State::Failed(_)) {
                self.view.announce(&state)?;
                row.searched.state = state;
            }
        }
        Ok(())
    }

    fn follow(&self, turn: Turn, task: Task, runs_others: bool) -> Result<(Story, Ending)> {
        let Property { test, block, .. } = &self.properties[turn.row];
        let orders = Orders { task, block: *block, runs_others, stint: turn.stint };
        let mut story = Story::default();
        let start = Instant::now();
        let mut withdrawn = None;
        let mut ended = None;
        let ending = self.workshop.run(self.number, test, orders, |events| {
            let row = &mut lock(self.board).rows[turn.row];
            for event in events {
                self.workshop.rider.hear(&self.workshop.folder(self.number), turn.row, &event);
                match event {
                    Event::Began => story.has_begun = true,
                    Event::Status(status) => {
                        let now = start.elapsed();
                        row.advance(story.status, status, now - story.searched);
                        (story.status, story.searched) = (status, now);
                    }
                    Event::Warning(text) => self.view.warn(&text),
                    Event::Failing(text) => {
                        story.first_failure = Some(text);
                        row.inquest.get_or_insert(turn.stint.nth);
                    }
                    Event::Overdrawn(excess) => story.excess = Some(excess),
                    Event::Passed => story.verdict = Some(State::Passing),
                    Event::Failed(text) => story.verdict = Some(State::Failed(text)),
                    Event::Refused(text) => story.verdict = Some(State::Unsearched(text)),
                    Event::Block(..)
                    | Event::Falsified(..)
                    | Event::Sign(..)
                    | Event::Tainted
                    | Event::Witness(_) => {}
                }
            }
            let is_needless = (!row.is_open() || self.workshop.rider.is_content())
                && task == Task::Search
                && story.first_failure.is_none();
            if is_needless || self.workshop.supervisor.is_interrupted() {
                protocol::withdraw(&self.workshop.folder(self.number));
                withdrawn.get_or_insert_with(Instant::now);
            }
            // The rest of the test then runs, and so cleans up.
            if story.verdict.is_some() {
                ended.get_or_insert_with(Instant::now);
            }
            let is_late = ended
                .is_some_and(|it| it.elapsed() > self.workshop.test_limits.case_timeout())
                || withdrawn.is_some_and(|it| it.elapsed() > GRACE)
                || !story.has_begun && start.elapsed() > 2 * survey::patience(self.workshop);
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok((story, ending))
    }

    fn judge(&self, turn: Turn, story: Story, ending: Ending, runs_others: bool) -> Result<State> {
        let name = &self.properties[turn.row].name;
        let unshrunk = |message: &String| {
            State::Failed(format!(
                "Property `{name}` failed in a guided search, and the case was not shrunk.\n\n{message}"
            ))
        };
        let status = match (story.verdict, ending) {
            (Some(verdict), _) => return Ok(verdict),
            _ if !story.has_begun && !self.workshop.supervisor.is_interrupted() => {
                return Ok(State::Unsearched(format!(
                    "Property `{name}` was not searched: its test came to it once, and then failed before it \
                     or went another way. `cargo test` shows whether it fails"
                )));
            }
            (None, Ending::Exited(status)) if story.has_begun => status,
            _ => return Ok(story.first_failure.as_ref().map_or(State::Passing, unshrunk)),
        };
        // A busy machine, a little leak in each of very many cases, or a system that is short of memory.
        let excuse = match story.excess {
            _ if story.first_failure.is_some() => None,
            Some(Excess::Time) => Some("ran out of time".to_owned()),
            Some(Excess::Memory) => {
                Some(format!("held over {} MiB", self.workshop.test_limits.memory))
            }
            None => (status.signal() == Some(Signal::KILL.as_raw())).then(|| "was killed".into()),
        };
        let charge = story.first_failure.unwrap_or_else(|| match &excuse {
            Some(what) => format!("its process {what}"),
            None => format!("its process ended with {status}"),
        });
        if excuse.is_none() {
            protocol::charge(&self.workshop.folder(self.number), &charge)?;
        }
        lock(self.board).rows[turn.row].inquest.get_or_insert(turn.stint.nth);
        Ok(match (self.follow(turn, Task::Autopsy, runs_others)?.0.verdict, excuse) {
            (Some(failed @ State::Failed(_)), _) => failed,
            (Some(State::Unsearched(why)), _) => unshrunk(&format!("{charge}\n\n{why}")),
            (Some(State::Passing), Some(what)) => {
                self.view.warn(&format!("a process of `{name}` {what}, but not on its last case alone. The search goes on"));
                State::Passing
            }
            (None, Some(what)) => State::Unsearched(format!(
                "Property `{name}` was not searched to the end: its process {what}, and its last case was not tried alone"
            )),
            _ => unshrunk(&charge),
        })
    }
}
