//! Printing that survives a closed pipe, which every command uses in place of the macros of `std`.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Replaces `std::eprintln!`, which panics if nobody reads standard error any more. That happens
/// when Ctrl-C ends a `| tee`, while this program still has its report to write.
macro_rules! eprintln {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

/// Prints to standard output. Control characters are escaped, since the text quotes the user's code
/// and tests. It is not an error if the reader has closed the pipe.
pub fn print(text: &str) -> Result<()> {
    let mut plain = String::new();
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    match io::stdout().write_all(plain.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
