//! What lets the parts of a value be drawn through something other than the source itself.

use super::Source;

/// Owns a source, and is handed on in its place.
pub(crate) trait HasSource {
    fn source(&mut self) -> &mut Source;
}

impl HasSource for Source {
    #[inline(always)]
    fn source(&mut self) -> &mut Source {
        self
    }
}
