//! The types that a property's body may return, and which of their values fail the case.

use std::fmt::Debug;

/// The result of a property's body: `()`, `bool`, or a `Result` of one of these.
/// `false` and `Err` fail the case, as a panic does.
#[diagnostic::on_unimplemented(
    message = "the body of a property cannot give `{Self}`",
    label = "expected `()`, `bool`, or a `Result` of one of these",
    note = "end with a condition, or with an assertion and a semicolon"
)]
pub trait Outcome: sealed::Judge {}

impl Outcome for () {}
impl Outcome for bool {}
impl Outcome for sealed::Never {}
impl<T: Outcome, E: Debug> Outcome for Result<T, E> {}

pub(crate) mod sealed {
    use super::Debug;

    pub trait Judge {
        /// Returns the text of this value if it fails the case, and `None` if it passes.
        fn complaint(self) -> Option<String>;
        /// Whether this value fails the case.
        fn is_failure(&self) -> bool;
        /// Returns a value that passes, or `None` if the type has no values.
        fn stand_in() -> Option<Self>
        where
            Self: Sized;
    }

    /// `!`, the type of a body that only diverges, which stable Rust cannot name directly.
    pub type Never = <fn() -> ! as Returns>::Output;

    pub trait Returns {
        type Output;
    }

    impl<T> Returns for fn() -> T {
        type Output = T;
    }

    impl Judge for () {
        #[inline(always)]
        fn is_failure(&self) -> bool {
            false
        }

        fn stand_in() -> Option<Self> {
            Some(())
        }

        #[inline(always)]
        fn complaint(self) -> Option<String> {
            None
        }
    }

    impl Judge for bool {
        #[inline(always)]
        fn is_failure(&self) -> bool {
            !*self
        }

        fn stand_in() -> Option<Self> {
            Some(true)
        }

        #[inline(always)]
        fn complaint(self) -> Option<String> {
            if self { None } else { Some("false".to_owned()) }
        }
    }

    impl Judge for Never {
        fn is_failure(&self) -> bool {
            *self
        }

        fn stand_in() -> Option<Self> {
            None
        }

        fn complaint(self) -> Option<String> {
            self
        }
    }

    impl<T: Judge, E: Debug> Judge for Result<T, E> {
        fn is_failure(&self) -> bool {
            self.as_ref().map_or(true, T::is_failure)
        }

        fn stand_in() -> Option<Self> {
            T::stand_in().map(Ok)
        }

        fn complaint(self) -> Option<String> {
            match self {
                Ok(outcome) => outcome.complaint(),
                Err(error) => Some(format!("Err({error:?})")),
            }
        }
    }
}
