//! A process that prints our last words, should ours end while it has any.
//!
//! Nothing in a process can answer an `abort`, an `exit` or a stack overflow without unsafe code, and
//! libtest then loses all that it has captured. So the words wait outside, in a shell that prints the
//! last line of its input. That ends when we do, and is empty if all went well.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{self, ThreadId};

/// It outlasts a Ctrl-C, which may be how a case that hangs is ended. It goes on in the background,
/// lest a test that waits for all its children wait for it.
const SCRIPT: &str = r#"trap '' INT TERM; exec 3<&0; (printf %b "$(tail -n 1 <&3)" >&2) &"#;

static INPUT: LazyLock<Option<ChildStdin>> = LazyLock::new(|| {
    let mut shell = Command::new("sh");
    shell.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut shell = cfg!(all(unix, not(miri))).then(|| shell.spawn())?.ok()?;
    shell.stdin.take().filter(|_| shell.wait().is_ok())
});

/// Replaces the words of this thread.
pub(super) fn leave(words: &str) {
    static ALL: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    let own = thread::current().id();
    let earlier = all.extract_if(.., |(thread, _)| *thread == own).count();
    if !words.is_empty() {
        all.push((own, words.replace('\\', r"\\").replace('\n', r"\n").replace('\0', " ")));
    } else if earlier == 0 {
        return;
    }
    let line: String = all.iter().map(|(_, words)| words.as_str()).chain(["\n"]).collect();
    let _ = INPUT.as_ref().map(|mut input| input.write_all(line.as_bytes()));
}
