//! Values as a line of text. Both ends are the same program, so the format is free to change.

use std::rc::Rc;

pub(super) trait Wire: Sized {
    fn put(&self, line: &mut String);
    fn take(line: &mut &str) -> Option<Self>;
}

pub(super) fn encode(value: &impl Wire) -> String {
    let mut line = String::new();
    value.put(&mut line);
    line
}

pub(super) fn decode<T: Wire>(mut line: &str) -> Option<T> {
    T::take(&mut line).filter(|_| line.is_empty())
}

/// Implements [`Wire`] for structs by their fields, and for enums by a tag for each variant.
macro_rules! wire {
    ($(struct $name:ty { $($field:tt),* })*) => {$(
        impl Wire for $name {
            fn put(&self, line: &mut String) {
                $(self.$field.put(line);)*
            }

            fn take(line: &mut &str) -> Option<Self> {
                Some(Self { $($field: Wire::take(line)?),* })
            }
        }
    )*};
    ($(enum $(<$($generic:ident),*>)? $name:ident { $($tag:literal $variant:ident $(($($part:ident),*))?),* })*) => {$(
        impl $(<$($generic: Wire),*>)? Wire for $name $(<$($generic),*>)? {
            fn put(&self, line: &mut String) {
                match self {$(
                    Self::$variant $(($($part),*))? => {
                        line.push($tag);
                        $($($part.put(line);)*)?
                    }
                )*}
            }

            fn take(line: &mut &str) -> Option<Self> {
                let tag = line.chars().next()?;
                *line = line.get(1..)?;
                Some(match tag {
                    $($tag => Self::$variant $(($({ let $part = Wire::take(line)?; $part }),*))?,)*
                    _ => return None,
                })
            }
        }
    )*};
}

pub(super) use wire;

wire! {
    enum<T> Option { 'n' None, 's' Some(value) }
    enum<T, E> Result { 'o' Ok(value), 'e' Err(error) }
}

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

by_text!(bool, u8, u64, usize, i128, f64);

fn word<'a>(line: &mut &'a str) -> Option<&'a str> {
    let word;
    (word, *line) = line.split_once(' ')?;
    Some(word)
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
        let mut items = Self::new();
        for _ in 0..usize::take(line)? {
            items.push(T::take(line)?);
        }
        Some(items)
    }
}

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
    use crate::prelude::*;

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
