//! Values that rules hand to later rules.

use std::fmt::{self, Debug};

/// The values that rules with `#[rule(into = field)]` have given, for arguments with `#[from(field)]`.
/// Keep it in that field of the machine.
///
/// ```
/// use proptest_core::prelude::*;
/// use proptest_core::stateful::{self, Bundle};
///
/// #[derive(Default)]
/// struct Buffers {
///     buffers: Bundle<Vec<u8>>,
/// }
///
/// #[state_machine]
/// impl Buffers {
///     #[rule(into = buffers)]
///     fn open(&mut self) -> Vec<u8> {
///         Vec::new()
///     }
///
///     #[rule]
///     fn write(&mut self, #[from(buffers)] to: &mut Vec<u8>, byte: u8) {
///         to.push(byte);
///     }
///
///     #[rule]
///     fn close(&mut self, #[from(buffers)] buffer: Vec<u8>) -> bool {
///         buffer.is_empty()
///     }
/// }
///
/// let report = Runner::new().run(|| stateful::run(Buffers::default()));
/// assert!(report.to_string().contains("1. b1 = open()\n    2. write(to = b1, byte = 0)\n    3. close(buffer = b1)"));
/// ```
///
/// An argument that is a reference borrows its value, which is out of the bundle for that step. Any other uses it up.
#[derive(Debug)]
pub struct Bundle<T> {
    /// Oldest first.
    entries: Vec<(Handle, T)>,
}

/// Names a value of a bundle.
#[derive(Clone, Copy)]
pub struct Handle {
    pub(super) tag: usize,
    /// The first letter of its field, and its number among those with that letter, from 1.
    pub(super) name: (char, usize),
}

impl Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name.0, self.name.1)
    }
}

impl<T> Default for Bundle<T> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<T> Bundle<T> {
    /// How many values it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its values, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }

    /// Drops the values for which `keep` is false, and lets it change the others.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.entries.retain_mut(|(_, value)| keep(value));
    }

    /// Drops all values, as after a crash that ends what they stand for.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = Handle> {
        self.entries.iter().map(|&(handle, _)| handle)
    }

    fn place(&self, handle: Handle) -> usize {
        self.entries
            .iter()
            .position(|(it, _)| it.tag == handle.tag)
            .expect("it was drawn from here")
    }

    #[doc(hidden)]
    pub fn __get(&self, handle: Handle) -> &T {
        &self.entries[self.place(handle)].1
    }

    #[doc(hidden)]
    pub fn __take(&mut self, handle: Handle) -> T {
        self.entries.remove(self.place(handle)).1
    }

    #[doc(hidden)]
    pub fn __put(&mut self, handle: Handle, value: T) {
        let place = self.entries.partition_point(|(other, _)| other.name.1 < handle.name.1);
        self.entries.insert(place, (handle, value));
    }
}

/// What a rule with `into` may give.
#[diagnostic::on_unimplemented(
    message = "a rule cannot give `{Self}` to a `Bundle<{T}>`",
    label = "expected a `{T}`, an `Option` of one, or a `Result` of either"
)]
pub trait Gift<T> {
    /// The error is the text of a failure.
    fn unwrap(self) -> Result<Option<T>, String>;
}

impl<T> Gift<T> for T {
    fn unwrap(self) -> Result<Option<T>, String> {
        Ok(Some(self))
    }
}

impl<T> Gift<T> for Option<T> {
    fn unwrap(self) -> Result<Option<T>, String> {
        Ok(self)
    }
}

impl<T, E: Debug> Gift<T> for Result<T, E> {
    fn unwrap(self) -> Result<Option<T>, String> {
        Gift::<T>::unwrap(self.map(Some))
    }
}

impl<T, E: Debug> Gift<T> for Result<Option<T>, E> {
    fn unwrap(self) -> Result<Option<T>, String> {
        self.map_err(|error| format!("Err({error:?})"))
    }
}
