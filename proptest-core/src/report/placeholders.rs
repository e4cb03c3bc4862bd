//! Placeholders for `Debug` text that is known only after the body has run, such as the table of
//! calls of a generated function.
//!
//! A value is formatted before the body can change it. Such a value writes a placeholder then,
//! which is filled in when the case ends.

use std::cell::RefCell;
use std::fmt;

/// The character on both sides of a placeholder's index. It is a Unicode noncharacter, which `{:?}`
/// escapes in users' strings.
const DELIMITER: char = '\u{FDD0}';

type Filler = Box<dyn Fn() -> String>;

thread_local! {
    /// The functions that will fill the running case's placeholders. It is `None` unless a value is
    /// being formatted.
    static FILLERS: RefCell<Option<Vec<Filler>>> = const { RefCell::new(None) };
}

/// The functions that give the text of each placeholder of one case.
#[derive(Default)]
pub(crate) struct Placeholders(Vec<Filler>);

impl Placeholders {
    /// Runs `format`, and collects the placeholders that [`write`] leaves meanwhile.
    pub fn collect<T>(&mut self, format: impl FnOnce() -> T) -> T {
        let outer = FILLERS.replace(Some(std::mem::take(&mut self.0)));
        let text = format();
        self.0 = FILLERS.replace(outer).unwrap_or_default();
        text
    }

    /// Replaces each placeholder in `text` with its final text.
    pub fn fill(&self, text: &mut String) {
        if self.0.is_empty() {
            return;
        }
        let parts = text.split(DELIMITER).enumerate().map(|(nth, part)| {
            let filler = part.parse().ok().and_then(|index: usize| self.0.get(index));
            filler.filter(|_| nth % 2 == 1).map_or_else(|| part.to_owned(), |filler| filler())
        });
        *text = parts.collect();
    }
}

/// Writes a placeholder that `text` will fill later. Outside [`Placeholders::collect`], writes the
/// text itself at once.
pub(crate) fn write(
    f: &mut fmt::Formatter<'_>,
    text: impl Fn() -> String + 'static,
) -> fmt::Result {
    let written = FILLERS.with_borrow_mut(|fillers| match fillers {
        Some(fillers) => {
            fillers.push(Box::new(text));
            format!("{DELIMITER}{}{DELIMITER}", fillers.len() - 1)
        }
        None => text(),
    });
    f.write_str(&written)
}
