//! The lines of a pipe, which a thread of their own reads.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// `at_end` is called when the pipe is closed, or nobody listens any more.
pub(super) fn read(pipe: Box<dyn Read + Send>, at_end: fn()) -> Receiver<Vec<u8>> {
    let (sender, lines) = mpsc::sync_channel(256);
    thread::spawn(move || {
        let mut pipe = BufReader::new(pipe).split(b'\n');
        while let Some(Ok(line)) = pipe.next()
            && sender.send(line).is_ok()
        {}
        at_end();
    });
    lines
}
