//! Text that is known only once the body has run, such as the table of a generated function.
//! A value is formatted before the body can change it, so it leaves a gap to be filled later.

use std::cell::RefCell;
use std::fmt;

/// A noncharacter, which `{:?}` escapes in strings.
const GAP: char = '\u{FDD0}';

type Filler = Box<dyn Fn() -> String>;

thread_local! {
    /// `None` unless a binding is being formatted.
    static FILLERS: RefCell<Option<Vec<Filler>>> = const { RefCell::new(None) };
}

/// What fills the gaps of one case.
#[derive(Default)]
pub(crate) struct Gaps(Vec<Filler>);

impl Gaps {
    /// Runs `format`, within which [`write`] leaves gaps.
    pub fn leave<T>(&mut self, format: impl FnOnce() -> T) -> T {
        let outer = FILLERS.replace(Some(std::mem::take(&mut self.0)));
        let text = format();
        self.0 = FILLERS.replace(outer).unwrap_or_default();
        text
    }

    pub fn fill(&self, text: &mut String) {
        if self.0.is_empty() {
            return;
        }
        let parts = text.split(GAP).enumerate().map(|(nth, part)| {
            let filler = part.parse().ok().and_then(|index: usize| self.0.get(index));
            filler.filter(|_| nth % 2 == 1).map_or_else(|| part.to_owned(), |filler| filler())
        });
        *text = parts.collect();
    }
}

/// Writes `text`, or a gap for it if that can be filled later.
pub(crate) fn write(
    f: &mut fmt::Formatter<'_>,
    text: impl Fn() -> String + 'static,
) -> fmt::Result {
    let written = FILLERS.with_borrow_mut(|fillers| match fillers {
        Some(fillers) => {
            fillers.push(Box::new(text));
            format!("{GAP}{}{GAP}", fillers.len() - 1)
        }
        None => text(),
    });
    f.write_str(&written)
}
