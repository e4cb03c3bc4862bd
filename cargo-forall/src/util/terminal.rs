//! Standard output and standard error.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// In place of the usual one, which panics once nobody reads. Ctrl-C also ends a `| tee`, and the report is yet to be written.
macro_rules! eprintln {
    ($($text:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

/// Control characters in the user's text are shown, not obeyed. A reader may leave early.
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
