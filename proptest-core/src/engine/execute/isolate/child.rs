//! The child's side of isolation: it reads requests from standard input, runs them, and answers on
//! standard output.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Write};
use std::process::Command;
use std::rc::Rc;
use std::sync::mpsc;
use std::{env, process, thread};

use forall_crash_handler::take_stdin;
use forall_protocol::variables::internal::{CHILD, INQUIRY};
use forall_protocol::{libtest, wire};

use super::messages::{ChildMessage, ChildRequest, MARKER};
use crate::engine::case::Repeats;
use crate::engine::execute::in_process::conclude;
use crate::engine::execute::{Execution, Executor, InProcess, RandomOutcome};
use crate::generate::CaseSeed;
use crate::panics;

/// A result with at most this many choices is quick to send, so the case's time limit need not be
/// paused for it with `ChildMessage::Sending`.
const MAX_QUICK_RESULT: usize = 256;

/// Identifies the `forall!` block whose cases a child process is to run.
#[derive(Clone)]
pub(crate) struct ChildTarget {
    /// The name of the test, as libtest lists it.
    pub test: String,
    /// The stable hash of the test's target and name.
    pub hash: u32,
    /// The number of the block within its test, from 1.
    pub block: u64,
}

impl ChildTarget {
    /// The command that starts the test program again, to run only this test and serve this block.
    pub fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.args([&self.test, "--exact", "--nocapture"]);
        if libtest::runs_ignored_tests(env::args_os()) {
            command.arg("--include-ignored");
        }
        command.env(CHILD, format!("{} {}", self.hash, self.block)).env_remove(INQUIRY);
        Ok(command)
    }

    /// If this process is a child that was started for the same test, the number of the block that
    /// it is to serve. Such a child skips the test's earlier blocks.
    pub fn given_block(&self) -> Option<u64> {
        env::var(CHILD).ok()?.strip_prefix(&format!("{} ", self.hash))?.parse().ok()
    }
}

/// Runs the cases that the parent asks for until the parent closes the pipe, and then exits.
pub(crate) fn serve(mut executor: InProcess<'_>) -> ! {
    let Ok(input) = take_stdin() else { process::exit(1) };
    let (sender, lines) = mpsc::channel();
    // Standard input closes when the parent ends for any reason. A thread of its own notices that
    // even while a case hangs.
    thread::spawn(move || {
        let mut lines = BufReader::new(input).split(b'\n').map_while(Result::ok);
        let _ = lines.try_for_each(|line| sender.send(line));
        process::exit(0);
    });
    let checkpoints_left = Rc::new(Cell::new(None));
    let left = Rc::clone(&checkpoints_left);
    let _ = executor.case.checkpoint_listener.set(Box::new(move |case, draw| {
        // The child exits instead of unwinding, which would run the destructors of a half-finished
        // case.
        if left.replace(left.get().map(|left: u64| left - 1)) == Some(1) {
            send(&ChildMessage::Sending);
            send(&ChildMessage::Done(Box::new(conclude(case, None)), None));
            process::exit(0);
        }
        send(&ChildMessage::Checkpoint(draw.map(|name| name.to_string())));
    }));
    let _ = panics::PARENT.set(|panics| send(&ChildMessage::Panics(panics.to_vec())));
    send(&ChildMessage::Ready);
    for child_request in lines.iter().map_while(|line| wire::decode(str::from_utf8(&line).ok()?)) {
        match child_request {
            ChildRequest::Case(request, stop_at_checkpoint) => {
                checkpoints_left.set(stop_at_checkpoint);
                let execution = executor.run(*request);
                send_result(Box::new(execution), &executor);
            }
            ChildRequest::RandomCases(seed, cases, repeats) => {
                run_random_cases(&mut executor, seed, &cases, repeats)
            }
        }
    }
    process::exit(0)
}

/// Answers a [`ChildRequest::RandomCases`]. Each case gets a message, so that the parent knows
/// which one is running.
fn run_random_cases(
    executor: &mut InProcess<'_>,
    seed: CaseSeed,
    cases: &[(u64, usize)],
    repeats: Repeats,
) {
    for (nth, &(index, size)) in (1..).zip(cases) {
        let answer = match executor.run_random(CaseSeed { index, size, ..seed }, repeats) {
            RandomOutcome::Passed => ChildMessage::Passed,
            RandomOutcome::Repeat { has_run } => ChildMessage::Repeat(has_run),
            RandomOutcome::Other(execution) => return send_result(execution, executor),
        };
        if nth == cases.len() {
            send(&ChildMessage::DeadEnd(executor.dead_end()));
        }
        send(&answer);
    }
}

fn send_result(execution: Box<Execution>, executor: &InProcess<'_>) {
    if execution.recording.len() + execution.values.len() > MAX_QUICK_RESULT {
        send(&ChildMessage::Sending);
    }
    send(&ChildMessage::Done(execution, executor.dead_end()));
}

/// Sends a message to the parent. Standard output and standard error share one pipe, so both are
/// locked to keep other threads from writing into the middle of the message.
fn send(message: &ChildMessage) {
    let line = format!("{MARKER}{}\n", wire::encode(message));
    let mut output = io::stdout().lock();
    let _errors = io::stderr().lock();
    let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
}
