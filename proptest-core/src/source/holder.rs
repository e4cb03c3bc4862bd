//! What lets the parts of a value be drawn through something other than the source itself.

use super::Source;

/// Owns a source, and is handed on in its place.
pub(crate) trait Holder {
    fn source(&mut self) -> &mut Source;
}

impl Holder for Source {
    #[inline(always)]
    fn source(&mut self) -> &mut Source {
        self
    }
}
