//! A helper process that prints the pending failure messages if the test process dies.
//!
//! Safe Rust cannot react to an `abort`, an `exit` or a stack overflow, and libtest then loses all
//! captured output. So the messages are sent ahead to a shell that prints the last line of its
//! input. The input closes when this process ends, and its last line is empty if every failure was
//! reported normally.

use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{self, ThreadId};

/// The helper's shell script. It ignores Ctrl-C, which may be how a hanging case is ended. It runs
/// in the background, so that a test which waits for all its children does not wait for it.
const SCRIPT: &str = r#"trap '' INT TERM; exec 3<&0; (printf %b "$(tail -n 1 <&3)" >&2) &"#;

static INPUT: LazyLock<Option<ChildStdin>> = LazyLock::new(|| {
    let mut shell = Command::new("sh");
    shell.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut shell = cfg!(all(unix, not(miri))).then(|| shell.spawn())?.ok()?;
    shell.stdin.take().filter(|_| shell.wait().is_ok())
});

/// Replaces the text that the helper will print for this thread. An empty text clears it.
pub(super) fn set_message(message: &str) {
    static ALL: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    let own = thread::current().id();
    let earlier = all.extract_if(.., |(thread, _)| *thread == own).count();
    if !message.is_empty() {
        all.push((own, message.replace('\\', r"\\").replace('\n', r"\n").replace('\0', " ")));
    } else if earlier == 0 {
        return;
    }
    let line: String = all.iter().map(|(_, message)| message.as_str()).chain(["\n"]).collect();
    let _ = INPUT.as_ref().map(|mut input| input.write_all(line.as_bytes()));
}
