//! Serializes values as one line of text, for messages between forall's processes.
//!
//! This stands in for serde, which would add to the build of every user's tests. Nothing in this
//! format is stored, so it may change with any release. A value is a series of words, each followed
//! by a space. A type gets an implementation from the [`wire!`](crate::wire!) beside its definition.

use std::rc::Rc;
use std::time::Duration;

/// A type that can be sent to another process.
pub trait Wire: Sized {
    /// Appends this value to `line`.
    fn put(&self, line: &mut String);
    /// Removes a value from the start of `line`. Returns `None` if the text is malformed.
    fn take(line: &mut &str) -> Option<Self>;
}

/// Serializes `value` as text that has no line feed.
pub fn encode(value: &impl Wire) -> String {
    let mut line = String::new();
    value.put(&mut line);
    line
}

/// Parses the result of [`encode`]. Returns `None` unless the whole line is one valid value.
pub fn decode<T: Wire>(mut line: &str) -> Option<T> {
    T::take(&mut line).filter(|_| line.is_empty())
}

/// Implements [`Wire`](crate::wire::Wire) for a struct by its fields, or for an enum by its
/// variants. Leaving out a field or a variant is a compile error.
#[macro_export]
macro_rules! wire {
    (struct $name:ty { $($field:tt),* $(,)? }) => {
        impl $crate::wire::Wire for $name {
            fn put(&self, line: &mut String) {
                $($crate::wire::Wire::put(&self.$field, line);)*
            }

            fn take(line: &mut &str) -> Option<Self> {
                Some(Self { $($field: $crate::wire::Wire::take(line)?),* })
            }
        }
    };
    (enum $name:ident $(<$($generic:ident),*>)? { $($variant:ident $(($($part:ident),*))?),* $(,)? }) => {
        impl $(<$($generic: $crate::wire::Wire),*>)? $crate::wire::Wire for $name $(<$($generic),*>)? {
            fn put(&self, line: &mut String) {
                match self {$(
                    Self::$variant $(($($part),*))? => {
                        line.push_str(concat!(stringify!($variant), " "));
                        $($($crate::wire::Wire::put($part, line);)*)?
                    }
                )*}
            }

            fn take(line: &mut &str) -> Option<Self> {
                match $crate::wire::word(line)? {
                    $(stringify!($variant) => {
                        $($(let $part = $crate::wire::Wire::take(line)?;)*)?
                        Some(Self::$variant $(($($part),*))?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

wire!(
    enum Option<T> {
        None,
        Some(value),
    }
);
wire!(
    enum Result<T, E> {
        Ok(value),
        Err(error),
    }
);

/// Implements [`Wire`] for types whose `Display` text is one word that `FromStr` reads back.
macro_rules! by_text {
    ($($name:ty),*) => {$(
        impl Wire for $name {
            fn put(&self, line: &mut String) {
                *line += &self.to_string();
                line.push(' ');
            }

            fn take(line: &mut &str) -> Option<Self> {
                word(line)?.parse().ok()
            }
        }
    )*};
}

by_text!(bool, u8, u32, u64, usize, i128, f64);

/// Removes the first word of `line`, and the space after it. Returns `None` if there is no space.
pub fn word<'a>(line: &mut &'a str) -> Option<&'a str> {
    let (word, rest) = line.split_once(' ')?;
    *line = rest;
    Some(word)
}

impl Wire for Duration {
    fn put(&self, line: &mut String) {
        (self.as_secs(), self.subsec_nanos()).put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(Self::new(u64::take(line)?, u32::take(line)?))
    }
}

impl Wire for String {
    fn put(&self, line: &mut String) {
        *line += &self.replace('%', "%p").replace(' ', "%s").replace('\n', "%n");
        line.push(' ');
    }

    fn take(line: &mut &str) -> Option<Self> {
        Some(word(line)?.replace("%n", "\n").replace("%s", " ").replace("%p", "%"))
    }
}

impl Wire for () {
    fn put(&self, _: &mut String) {}

    fn take(_: &mut &str) -> Option<Self> {
        Some(())
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, line: &mut String) {
        self.0.put(line);
        self.1.put(line);
    }

    fn take(line: &mut &str) -> Option<Self> {
        A::take(line).zip(B::take(line))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, line: &mut String) {
        self.len().put(line);
        for item in self {
            item.put(line);
        }
    }

    fn take(line: &mut &str) -> Option<Self> {
        (0..usize::take(line)?).map(|_| T::take(line)).collect()
    }
}

/// Implements [`Wire`] for smart pointers, by the value that they point to.
macro_rules! by_content {
    ($($pointer:ident),*) => {$(
        impl<T: Wire> Wire for $pointer<T> {
            fn put(&self, line: &mut String) {
                T::put(self, line);
            }

            fn take(line: &mut &str) -> Option<Self> {
                T::take(line).map(Self::new)
            }
        }
    )*};
}

by_content!(Box, Rc);

#[cfg(test)]
mod tests {
    use super::*;
    use proptest_core::prelude::*;

    #[test]
    fn values_survive_as_one_line() {
        type Value = Vec<(Option<String>, Result<i128, (bool, u64)>)>;
        let survives = |value: Value| {
            let line = encode(&value);
            !line.contains('\n') && decode(&line) == Some(value)
        };
        Runner::new().seed(1).check(any(), survives).assert_passed();
        assert!(survives(vec![(Some("%n %%s\n%".to_owned()), Ok(0))]));
    }
}
