//! Bundles, which pass the values that some rules of a state machine return to later rules.

use std::fmt::{self, Debug};

use crate::source::TagList;

/// A collection of the values that rules with `#[rule(into = field)]` have returned, from which
/// arguments with `#[from(field)]` are drawn. Keep the bundle in that field of the machine.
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
/// let steps = "1. b1 = open()\n    2. write(to = b1, byte = 0)  // any value: byte\n    3. close(buffer = b1)";
/// assert!(report.to_string().contains(steps));
/// ```
///
/// An argument that is a reference borrows its value, which is out of the bundle during that step.
/// Any other argument consumes its value.
#[derive(Debug)]
pub struct Bundle<T> {
    /// The values with their handles, oldest first.
    entries: Vec<(Handle, T)>,
}

/// Identifies one value of a bundle. A report shows it as a short name such as `b1`.
#[derive(Clone, Copy)]
pub struct Handle {
    /// The number that the choices of both the producing step and the consuming steps hold. It does
    /// not change when other steps are deleted.
    pub(super) tag: usize,
    /// The first letter of the bundle's field, and the value's number, from 1, among those with
    /// that letter.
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
    /// The number of values in the bundle.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether the bundle has no values.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Iterates over the bundle's values, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }

    /// Drops the values for which `keep` returns false. `keep` may also change them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.entries.retain_mut(|(_, value)| keep(value));
    }

    /// Drops all the values, such as after a simulated crash that invalidates them.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// The bundle's handles other than those that are `taken`.
    pub(super) fn available(&self, taken: &[Handle]) -> Available<'_, T> {
        let mut taken = Vec::from_iter(taken.iter().filter_map(|handle| self.find(*handle)));
        taken.sort_unstable();
        Available { bundle: self, taken }
    }

    /// The position of the value of `handle`, or `None` if the handle is of another bundle.
    fn find(&self, handle: Handle) -> Option<usize> {
        let first = self.entries.partition_point(|(other, _)| other.name.1 < handle.name.1);
        let mut same_number =
            self.entries[first..].iter().take_while(|(other, _)| other.name.1 == handle.name.1);
        Some(first + same_number.position(|(other, _)| other.tag == handle.tag)?)
    }

    fn position(&self, handle: Handle) -> usize {
        self.find(handle).expect("the handle was drawn from this bundle")
    }

    #[doc(hidden)]
    pub fn __get(&self, handle: Handle) -> &T {
        &self.entries[self.position(handle)].1
    }

    #[doc(hidden)]
    pub fn __take(&mut self, handle: Handle) -> T {
        self.entries.remove(self.position(handle)).1
    }

    #[doc(hidden)]
    pub fn __put(&mut self, handle: Handle, value: T) {
        let position = self.entries.partition_point(|(other, _)| other.name.1 < handle.name.1);
        self.entries.insert(position, (handle, value));
    }
}

/// The handles of a bundle that the earlier arguments of a step have not taken.
pub(super) struct Available<'a, T> {
    bundle: &'a Bundle<T>,
    /// The positions in the bundle of the handles that are taken, in ascending order.
    taken: Vec<usize>,
}

impl<T> Available<'_, T> {
    pub fn handle(&self, place: usize) -> Handle {
        let position = self
            .taken
            .iter()
            .fold(place, |position, &taken| position + usize::from(taken <= position));
        self.bundle.entries[position].0
    }
}

impl<T> TagList for Available<'_, T> {
    fn len(&self) -> usize {
        self.bundle.len() - self.taken.len()
    }

    fn tag(&self, place: usize) -> usize {
        self.handle(place).tag
    }

    fn place_of(&self, tag: usize) -> Option<usize> {
        let entries = &self.bundle.entries;
        // Tags ascend unless the case has been edited.
        let position = entries.binary_search_by_key(&tag, |(handle, _)| handle.tag).ok();
        let position =
            position.or_else(|| entries.iter().position(|(handle, _)| handle.tag == tag))?;
        Some(position - self.taken.binary_search(&position).err()?)
    }
}

/// A type that a rule with `into` may return for a `Bundle<T>`.
#[diagnostic::on_unimplemented(
    message = "a rule cannot give `{Self}` to a `Bundle<{T}>`",
    label = "expected a `{T}`, an `Option` of one, or a `Result` of either"
)]
pub trait IntoBundle<T> {
    /// The value to add to the bundle, if there is one. The error is the text with which the case
    /// fails.
    fn into_value(self) -> Result<Option<T>, String>;
}

impl<T> IntoBundle<T> for T {
    fn into_value(self) -> Result<Option<T>, String> {
        Ok(Some(self))
    }
}

impl<T> IntoBundle<T> for Option<T> {
    fn into_value(self) -> Result<Option<T>, String> {
        Ok(self)
    }
}

impl<T, E: Debug> IntoBundle<T> for Result<T, E> {
    fn into_value(self) -> Result<Option<T>, String> {
        IntoBundle::<T>::into_value(self.map(Some))
    }
}

impl<T, E: Debug> IntoBundle<T> for Result<Option<T>, E> {
    fn into_value(self) -> Result<Option<T>, String> {
        self.map_err(|error| format!("Err({error:?})"))
    }
}
