//! Lets the parts of a value be drawn through a wrapper of the source, such as a compatibility
//! layer's runner.

use super::Source;

/// A type that contains a [`Source`]. The functions of `Source` whose names end in `_in` take such
/// an owner, and pass it on to the closures that draw the parts of a value.
pub(crate) trait HasSource {
    fn source(&mut self) -> &mut Source;
}

impl HasSource for Source {
    #[inline(always)]
    fn source(&mut self) -> &mut Source {
        self
    }
}
