//! The side that runs the cases.

use std::cell::Cell;
use std::io::{self, BufRead, Write};
use std::rc::Rc;
use std::sync::mpsc;
use std::{env, process, thread};

use forall_protocol::variables::internal::CHILD;
use forall_protocol::wire;

use super::messages::{MARKER, Message, Order};
use crate::engine::execute::in_process::conclude;
use crate::engine::execute::{Executor, InProcess};
use crate::panics;

/// The block that a child is to serve.
#[derive(Clone)]
pub(crate) struct Assignment {
    /// As libtest knows it.
    pub test: String,
    pub hash: u32,
    pub block: u64,
}

impl Assignment {
    pub(super) fn variable(&self) -> (&str, String) {
        (CHILD, format!("{} {}", self.hash, self.block))
    }

    /// The block to serve, if this process is a child for our test. Its earlier ones are to be skipped.
    pub fn given_block(&self) -> Option<u64> {
        env::var(CHILD).ok()?.strip_prefix(&format!("{} ", self.hash))?.parse().ok()
    }
}

pub(crate) fn serve(mut executor: InProcess<'_>) -> ! {
    let (sender, lines) = mpsc::channel();
    // The input ends when the parent does, however that happens, and even while a case hangs.
    thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        let _ = lines.try_for_each(|line| sender.send(line));
        process::exit(0);
    });
    let ticks_left = Rc::new(Cell::new(None));
    let left = Rc::clone(&ticks_left);
    let _ = executor.case.follower.set(Box::new(move |case, draw| {
        // Unwinding from here would run the destructors of a case that is half done.
        if left.replace(left.get().map(|left: u64| left - 1)) == Some(1) {
            send(&Message::Done(Box::new(conclude(case, None)), None));
            process::exit(0);
        }
        send(&Message::Tick(draw.map(|name| name.to_string())));
    }));
    let _ = panics::PARENT.set(|panics| send(&Message::Panics(panics.to_vec())));
    send(&Message::Ready);
    for order in lines.iter().map_while(|line| wire::decode(str::from_utf8(&line).ok()?)) {
        let Order { request, last_tick } = order;
        ticks_left.set(last_tick);
        let execution = executor.run(request);
        send(&Message::Done(Box::new(execution), executor.dead_end()));
    }
    process::exit(0)
}

/// Both streams go into one pipe, so no other thread may write to either meanwhile.
fn send(message: &Message) {
    let line = format!("{MARKER}{}\n", wire::encode(message));
    let mut output = io::stdout().lock();
    let _errors = io::stderr().lock();
    let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
}
