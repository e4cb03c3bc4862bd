//! One child process, as its parent sees it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use forall_protocol::wire;

use super::child::Assignment;
use super::messages::{MARKER, Message, Order};
use crate::engine::case::{Fault, Phase};
use crate::engine::execute::{Detail, Execution, Purpose};
use crate::panics::Panic;
use crate::report::{Manner, print_uncaptured};
use crate::source::DeadEnd;

/// How long a silence lasts before we look whether the child is alive. Its pipe does not say, as a
/// process that it started may hold that open.
const POLL: Duration = Duration::from_millis(50);
/// How long an idle child has to end by itself, which lets it write its coverage data.
const GRACE: Duration = Duration::from_secs(1);
/// How many lines of what a child printed last go into a message.
const LAST_LINES: usize = 6;

pub(super) struct Process {
    child: Child,
    lines: Receiver<Vec<u8>>,
    /// Of the running case.
    last_lines: VecDeque<String>,
    /// What passes on the output of the running case, if anything.
    print: Option<fn(&str)>,
}

/// A case that its process did not live through.
pub(super) struct Death {
    pub ticks: u64,
    pub fault: Box<Fault>,
}

enum Event {
    Said(Message),
    Ended(ExitStatus),
    Late,
}

type Answer = (Execution, Option<DeadEnd>);

impl Process {
    pub fn start(assignment: &Assignment, patience: Option<Duration>) -> Result<Self, String> {
        let mut process = Self::spawn(assignment).map_err(|error| error.to_string())?;
        let Event::Said(Message::Ready) = process.next(patience.map(|it| Instant::now() + it))?
        else {
            return Err(format!(
                "it ended before it came to this property, which must run on the thread of a test{}",
                process.last_words()
            ));
        };
        Ok(process)
    }

    fn spawn(assignment: &Assignment) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let child = Command::new(env::current_exe()?)
            .args([&assignment.test, "--exact", "--nocapture", "--include-ignored"])
            .envs([assignment.variable()])
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let (sender, lines) = mpsc::sync_channel(256);
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self { child, lines, last_lines: VecDeque::new(), print: None })
    }

    pub fn ask(
        &mut self,
        order: &Order,
        timeout: Option<Duration>,
    ) -> Result<Result<Answer, Death>, String> {
        self.last_lines.clear();
        self.print = match (&order.request.detail, &order.request.purpose) {
            _ if order.last_tick.is_some() => None,
            (Detail::Printed(_), _) => Some(print_uncaptured),
            (_, Purpose::Search(_) | Purpose::Show(_)) => Some(|text| print!("{text}")),
            _ => None,
        };
        if let Some(input) = &mut self.child.stdin {
            // If the child is gone, we learn that next.
            let _ = input.write_all((wire::encode(order) + "\n").as_bytes());
        }
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let mut ticks = 0;
        let mut phase = Phase::Arguments;
        let mut panics = Vec::new();
        let (manner, message) = loop {
            match self.next(deadline)? {
                Event::Said(Message::Done(execution, filter)) => {
                    return Ok(Ok((*execution, filter)));
                }
                Event::Said(Message::Tick(draw)) => {
                    (ticks, phase) = (ticks + 1, draw.map_or(Phase::Body, Phase::Draw));
                }
                Event::Said(Message::Panics(all)) => panics = all,
                Event::Said(Message::Ready) => {}
                Event::Ended(status) => {
                    let how = self.how_it_ended(status);
                    let message = format!("the process {how}{}", self.last_words());
                    break (Manner::Crash(how), message);
                }
                Event::Late => {
                    let _ = self.child.kill();
                    let limit = timeout.unwrap_or_default();
                    break (
                        Manner::Hang,
                        format!("the case timed out: it was still running after {limit:?}"),
                    );
                }
            }
        };
        // The first is most often the bug, and the rest follow from it.
        let mut story = panics.into_iter().chain([Panic::new(message, None)]);
        let mut panic = story.next().expect("the end is part of it");
        panic.message.extend(story.map(|it| format!("\nThen: {}", it.message)));
        Ok(Err(Death { ticks, fault: Box::new(Fault { manner, phase, panic }) }))
    }

    fn next(&mut self, deadline: Option<Instant>) -> Result<Event, String> {
        let mut ended = None;
        loop {
            let left = deadline.map_or(POLL, |it| it.saturating_duration_since(Instant::now()));
            match self.lines.recv_timeout(if ended.is_some() { POLL } else { left.min(POLL) }) {
                Ok(line) => match self.hear(&String::from_utf8_lossy(&line))? {
                    Some(Message::Tick(_) | Message::Panics(_)) | None if left.is_zero() => {
                        return Ok(Event::Late);
                    }
                    Some(message) => return Ok(Event::Said(message)),
                    None => {}
                },
                Err(silence) => match ended {
                    // It has had one more wait, for its last lines to reach us.
                    Some(status) => return Ok(Event::Ended(status)),
                    None => {
                        ended = self.child.try_wait().map_err(|error| error.to_string())?;
                        if ended.is_none() && left.is_zero() {
                            return Ok(Event::Late);
                        } else if ended.is_none() && silence == RecvTimeoutError::Disconnected {
                            thread::sleep(POLL / 100);
                        }
                    }
                },
            }
        }
    }

    /// Passes on what the user's code printed, and gives what ours said.
    fn hear(&mut self, line: &str) -> Result<Option<Message>, String> {
        let (text, message) = line.split_once(MARKER).map_or((line, None), |it| (it.0, Some(it.1)));
        if let Some(print) = self.print {
            print(&format!("{text}{}", if message.is_none() { "\n" } else { "" }));
        }
        if !text.trim().is_empty() {
            self.last_lines.push_back(text.chars().take(300).collect());
            self.last_lines.drain(..self.last_lines.len().saturating_sub(LAST_LINES));
        }
        let garbled = "another program wrote into the middle of its answer";
        Ok(message.map(|message| wire::decode(message).ok_or(garbled)).transpose()?)
    }

    fn how_it_ended(&self, status: ExitStatus) -> String {
        let overflowed = self.last_lines.iter().any(|line| line.contains("overflowed its stack"));
        match status.code() {
            _ if overflowed => "died of a stack overflow".to_owned(),
            Some(code) => format!("exited with status {code}"),
            None => format!("was killed by {status}"),
        }
    }

    fn last_words(&self) -> String {
        let lines: String = self.last_lines.iter().map(|line| format!("\n    {line}")).collect();
        if lines.is_empty() { lines } else { format!(", after printing:{lines}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.stdin = None;
        let deadline = Some(Instant::now() + GRACE);
        while let Ok(Event::Said(_)) = self.next(deadline) {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
