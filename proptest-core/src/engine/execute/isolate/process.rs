//! The parent's side of isolation: starts one child process, and reads its output.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use forall_protocol::wire;

use super::child::ChildTarget;
use super::messages::{ChildMessage, ChildRequest, MARKER};
use super::sanitizer::SanitizerFinding;
use crate::engine::case::{FailedDuring, Fault};
use crate::engine::execute::{Detail, Purpose, RandomOutcome};
use crate::panics::Panic;
use crate::report::{FailureMode, print_uncaptured};
use crate::source::DeadEnd;

/// How long to wait for output before checking whether the child is alive. The pipe closing is no
/// sure sign, because a process that the child started may keep it open.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long an idle child is given to exit by itself before it is killed. Exiting lets it write its
/// coverage data.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(1);
/// Until its body begins, a case gets this much time on top of its limit for each byte of its
/// request. The time spent reading the choices of a large sample must not count against the user's
/// code.
const TIME_PER_REQUEST_BYTE: Duration = Duration::from_micros(3);
/// The number of lines of a child's latest output that a crash report quotes.
const QUOTED_LINES: usize = 6;

pub(super) struct Process {
    child: Child,
    lines: Receiver<Vec<u8>>,
    /// The last few lines that the running case has printed.
    last_lines: VecDeque<String>,
    finding: SanitizerFinding,
    /// The function that forwards the running case's output to the user, or `None` to discard the
    /// output.
    print: Option<fn(&str)>,
    /// The time that the child gets to read the latest request, on top of the limit of its first case.
    reading_time: Duration,
    /// The most-tried filter or alternative that has never given a value in the child, if there is
    /// one.
    pub dead_end: Option<DeadEnd>,
}

/// The death or hang of a child during a case.
pub(super) struct Crash {
    /// The number of checkpoints that the case reached.
    pub checkpoints: u64,
    pub fault: Box<Fault>,
}

enum Event {
    Received(ChildMessage),
    Ended(ExitStatus),
    TimedOut,
}

impl Process {
    /// Starts a child, and waits until it has reached the property. `is_for_candidates` is true if
    /// no report will quote its output.
    pub fn start(
        child_target: &ChildTarget,
        startup_timeout: Option<Duration>,
        is_for_candidates: bool,
    ) -> Result<Self, String> {
        let mut process =
            Self::spawn(child_target, is_for_candidates).map_err(|error| error.to_string())?;
        let Event::Received(ChildMessage::Ready) =
            process.next(startup_timeout.map(|timeout| Instant::now() + timeout))?
        else {
            return Err(format!(
                "it ended before it came to this property, which must run on the thread of a test{}",
                process.last_output()
            ));
        };
        Ok(process)
    }

    fn spawn(child_target: &ChildTarget, is_for_candidates: bool) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut command = child_target.command()?;
        // AddressSanitizer takes far longer to name the frames of a finding than the case takes to run.
        if let Some(options) = env::var("ASAN_OPTIONS").ok().filter(|_| is_for_candidates) {
            command.env("ASAN_OPTIONS", options + ":symbolize=0");
        }
        let child =
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let (sender, lines) = mpsc::sync_channel(256);
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            child,
            lines,
            last_lines: VecDeque::new(),
            finding: SanitizerFinding::default(),
            print: None,
            reading_time: Duration::ZERO,
            dead_end: None,
        })
    }

    /// Sends a request, whose answers [`Self::receive`] then waits for.
    pub fn send(&mut self, child_request: &ChildRequest) {
        let print_captured: fn(&str) = |text| print!("{text}");
        self.print = match child_request {
            ChildRequest::RandomCases(..) => Some(print_captured),
            ChildRequest::Case(_, Some(_)) => None,
            ChildRequest::Case(request, None) => match (&request.detail, &request.purpose) {
                (Detail::Printed(_), _) => Some(print_uncaptured),
                (_, Purpose::Search(_) | Purpose::Show(_)) => Some(print_captured),
                _ => None,
            },
        };
        let line = wire::encode(child_request) + "\n";
        if let Some(input) = &mut self.child.stdin {
            // A failed write means that the child has died, which `receive` finds out.
            let _ = input.write_all(line.as_bytes());
        }
        self.reading_time = TIME_PER_REQUEST_BYTE.saturating_mul(line.len() as u32);
    }

    /// Waits for the answer to the next case. The inner error is a crash or hang of the case. The outer error
    /// means that communication failed.
    pub fn receive(
        &mut self,
        timeout: Option<Duration>,
    ) -> Result<Result<RandomOutcome, Crash>, String> {
        self.last_lines.clear();
        self.finding = SanitizerFinding::default();
        let deadline_after = |extra: Duration| {
            timeout?.checked_add(extra).and_then(|limit| Instant::now().checked_add(limit))
        };
        let mut deadline = deadline_after(mem::take(&mut self.reading_time));
        let mut checkpoints = 0;
        let mut during = FailedDuring::Arguments;
        let mut panics = Vec::new();
        let (mode, message) = loop {
            match self.next(deadline)? {
                Event::Received(ChildMessage::Done(execution, dead_end)) => {
                    self.dead_end = dead_end;
                    return Ok(Ok(RandomOutcome::Other(execution)));
                }
                Event::Received(ChildMessage::Passed) => return Ok(Ok(RandomOutcome::Passed)),
                Event::Received(ChildMessage::Repeat(has_run)) => {
                    return Ok(Ok(RandomOutcome::Repeat { has_run }));
                }
                Event::Received(ChildMessage::DeadEnd(dead_end)) => self.dead_end = dead_end,
                Event::Received(ChildMessage::Checkpoint(draw)) => {
                    if checkpoints == 0 {
                        deadline = deadline.min(deadline_after(Duration::ZERO));
                    }
                    checkpoints += 1;
                    during = draw.map_or(FailedDuring::Body, FailedDuring::Draw);
                }
                Event::Received(ChildMessage::Panics(all)) => panics = all,
                Event::Received(ChildMessage::Sending) => deadline = None,
                Event::Received(ChildMessage::Ready) => {}
                Event::Ended(status) => {
                    let how = self.how_it_ended(status);
                    let message = format!("the process {how}{}", self.last_output());
                    break (FailureMode::Crash(how), message);
                }
                Event::TimedOut => {
                    let _ = self.child.kill();
                    let limit = timeout.unwrap_or_default();
                    break (
                        FailureMode::Hang,
                        format!("the case timed out: it was still running after {limit:?}"),
                    );
                }
            }
        };
        // The first panic is usually the bug, and the later ones and the crash follow from it.
        let mut causes = panics.into_iter().chain([Panic::new(message, None)]);
        let mut panic = causes.next().expect("the end is part of it");
        panic.message.extend(causes.map(|cause| format!("\nThen: {}", cause.message)));
        Ok(Err(Crash { checkpoints, fault: Box::new(Fault { mode, during, panic }) }))
    }

    /// Waits for the child's next message, its exit, or the deadline.
    fn next(&mut self, deadline: Option<Instant>) -> Result<Event, String> {
        let mut ended = None;
        loop {
            let left = deadline.map_or(POLL_INTERVAL, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            match self.lines.recv_timeout(if ended.is_some() {
                POLL_INTERVAL
            } else {
                left.min(POLL_INTERVAL)
            }) {
                Ok(line) => match self.handle_line(&String::from_utf8_lossy(&line))? {
                    Some(ChildMessage::Checkpoint(_) | ChildMessage::Panics(_)) | None
                        if left.is_zero() =>
                    {
                        return Ok(Event::TimedOut);
                    }
                    Some(message) => return Ok(Event::Received(message)),
                    None => {}
                },
                Err(silence) => match ended {
                    // The child exited one interval ago, so its last lines have arrived by now.
                    Some(status) => return Ok(Event::Ended(status)),
                    None => {
                        ended = self.child.try_wait().map_err(|error| error.to_string())?;
                        if ended.is_none() && left.is_zero() {
                            return Ok(Event::TimedOut);
                        } else if ended.is_none() && silence == RecvTimeoutError::Disconnected {
                            thread::sleep(POLL_INTERVAL / 100);
                        }
                    }
                },
            }
        }
    }

    /// Forwards the part of `line` that the user's code printed. Returns the message in the line,
    /// if it has one.
    fn handle_line(&mut self, line: &str) -> Result<Option<ChildMessage>, String> {
        // Most lines hold only a message, so the start is checked first. Searching a whole line
        // takes longer than running a small case.
        let parts = line
            .strip_prefix(MARKER)
            .map(|message| ("", message))
            .or_else(|| line.split_once(MARKER));
        let (text, message) = parts.map_or((line, None), |parts| (parts.0, Some(parts.1)));
        if !text.is_empty() || message.is_none() {
            self.handle_output(text, if message.is_none() { "\n" } else { "" });
        }
        let garbled = "another program wrote into the middle of its answer";
        Ok(message.map(|message| wire::decode(message).ok_or(garbled)).transpose()?)
    }

    fn handle_output(&mut self, text: &str, line_end: &str) {
        if let Some(print) = self.print {
            print(&format!("{text}{line_end}"));
        }
        self.finding.read(text);
        if !text.trim().is_empty() {
            self.last_lines.push_back(text.chars().take(300).collect());
            self.last_lines.drain(..self.last_lines.len().saturating_sub(QUOTED_LINES));
        }
    }

    fn how_it_ended(&self, status: ExitStatus) -> String {
        if let Some(title) = &self.finding.title {
            return format!("was stopped by {title}");
        }
        let overflowed = self.last_lines.iter().any(|line| line.contains("overflowed its stack"));
        match status.code() {
            _ if overflowed => "died of a stack overflow".to_owned(),
            Some(code) => format!("exited with status {code}"),
            None => format!("was killed by {status}"),
        }
    }

    fn last_output(&self) -> String {
        let last_lines = self.last_lines.iter().filter(|_| self.finding.title.is_none());
        let lines: String = self
            .finding
            .lines
            .iter()
            .chain(last_lines)
            .map(|line| format!("\n    {line}"))
            .collect();
        if lines.is_empty() { lines } else { format!(", after printing:{lines}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.stdin = None;
        let deadline = Some(Instant::now() + EXIT_GRACE_PERIOD);
        while let Ok(Event::Received(_)) = self.next(deadline) {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
