//! The side that runs the cases.

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::{env, process, thread};

use super::messages::{MARKER, Message};
use super::wire;
use crate::runner::site::Identity;
use crate::runner::subject::Subject;

/// Names the test and the block that a child is to serve.
pub(super) const VARIABLE: &str = "__FORALL_CHILD";

pub(super) fn assignment(test: &Identity) -> String {
    format!("{} {}", test.hash(), test.block)
}

/// The block to serve, if this process is a child for `test`. Its earlier blocks are to be skipped.
pub(in crate::runner) fn assigned_block(test: &Identity) -> Option<u64> {
    let assignment = env::var(VARIABLE).ok()?;
    assignment.strip_prefix(&format!("{} ", test.hash()))?.parse().ok()
}

pub(in crate::runner) fn serve(mut subject: Subject<'_>) -> ! {
    let (sender, requests) = mpsc::channel();
    // The input ends when the parent does, however that happens, and even while a case hangs.
    thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        let _ = lines.try_for_each(|line| sender.send(line));
        process::exit(0);
    });
    subject.on_tick = Some(|| send(&Message::Tick));
    send(&Message::Ready);
    for job in requests.iter().map_while(|request| wire::decode(str::from_utf8(&request).ok()?)) {
        let run = subject.run_here(job);
        send(&Message::Done(Box::new(run), subject.dead_filter()));
    }
    process::exit(0)
}

/// Both streams go into one pipe, so no other thread may write to either meanwhile.
fn send(message: &Message) {
    let line = format!("{MARKER}{}\n", wire::encode(message));
    let (mut output, _errors) = (io::stdout().lock(), io::stderr().lock());
    let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
}
