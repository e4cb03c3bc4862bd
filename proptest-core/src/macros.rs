//! The declarative macros that users call. They expand to calls of the items in `__private`.
//!
//! A variable in an expansion starts with `__forall_`, because hygiene does not keep it from clashing
//! with a user's static or constant of the same name.

/// States that a block holds for all values of its bindings.
///
/// A binding is `pattern: Type`, `pattern in strategy` or `pattern: Type in strategy`, and a
/// strategy sees the bindings before it. The block returns an [`Outcome`](crate::Outcome); `return`
/// and `?` end that block only, as in a closure.
///
/// An outermost `forall!` runs the property, and panics with the report if it fails. Inside a running
/// case, even in a helper function or a loop, it takes one sample for that case, and inner and outer
/// values shrink together.
///
/// A block inside an async property may await. If a macro hides the `.await`, begin the block with
/// `async`, as in `forall!(async x: u8 => ..)`. Macros named like tokio's `join!` and `select!` are
/// assumed to await; `forall!(!async x: u8 => ..)` says that they do not.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(len in 1..10usize, xs in vec(0..5, len) => {
///     forall!(at in 0..len => xs[at] < 5);
///     forall!((a, mut b): (u8, u8) => {
///         b |= a;
///         assert!(b >= a);
///     });
/// });
///
/// // A block that uses `?` names its error type.
/// forall!(n: i64 => Ok::<_, std::num::ParseIntError>(n.to_string().parse::<i64>()? == n));
/// ```
#[macro_export]
macro_rules! forall {
    ($($input:tt)*) => {
        $crate::__private::forall! { $crate $($input)* }
    };
}

/// Rejects the case unless the condition holds. Rejected cases do not count towards the number to
/// run, and a run gives up if there are over 200 of them for each valid one.
///
/// A message, with `format!` arguments, may follow to name the reason.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(a: u32, b: u32 => {
///     assume!(b != 0);
///     a / b * b + a % b == a
/// });
/// ```
#[macro_export]
macro_rules! assume {
    ($condition:expr $(,)?) => {{
        // The condition is its own statement, so any lock that it takes is released before a rejection unwinds.
        let __forall_holds: ::core::primitive::bool = $condition;
        $crate::__private::assume(__forall_holds, || {
            ::std::borrow::Cow::Borrowed(::core::concat!("assume!(", ::core::stringify!($condition), ")"))
        })
    }};
    ($condition:expr, $($reason:tt)+) => {{
        let __forall_holds: ::core::primitive::bool = $condition;
        $crate::__private::assume(__forall_holds, || ::std::borrow::Cow::Owned(::std::format!($($reason)+)))
    }};
}

/// Adds a line to the report if this test case is the one that the report shows. It takes the arguments
/// of `format!`. They are evaluated in every case, but formatted only for the case that is shown.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().check(any::<u8>(), |n| {
///     note!("in binary: {n:b}");
///     n.count_ones() < 3
/// });
/// assert!(report.to_string().contains("in binary: 111"));
/// ```
#[macro_export]
macro_rules! note {
    ($($format:tt)+) => {
        $crate::__private::note(::core::format_args!($($format)+))
    };
}

/// Counts the cases for which the condition holds, and shows their share in the report.
///
/// The label is a string with `format!` arguments, or any value that is `Display`.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().check(any::<u8>(), |n| classify!(n.is_power_of_two(), "a power of two"));
/// assert!(report.to_string().contains("3.1%    8  ▋                     a power of two"));
/// ```
#[macro_export]
macro_rules! classify {
    ($condition:expr, $($label:tt)+) => {
        $crate::__private::classify($condition, $crate::__label!($($label)+))
    };
    ($($other:tt)*) => {
        ::core::compile_error!("expected a condition and a label, as in `classify!(xs.is_empty(), \"empty\")`")
    };
}

/// Counts the cases by the `{:?}` text of a value, in a table of the report.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().check(vec(0..2, 0..=3), |xs| collect!(xs.len()));
/// let counts: Vec<_> = report.classes().map(|class| (class.label(), class.count())).collect();
/// assert_eq!(counts, [("3", 8), ("2", 4), ("1", 2), ("0", 1)]);
/// ```
#[macro_export]
macro_rules! collect {
    ($value:expr $(,)?) => {
        $crate::__private::collect(::core::stringify!($value), &&$value)
    };
}

/// Counts cases like [`classify!`], and fails the test unless the condition holds in at least the given
/// percentage of the valid cases.
///
/// The run continues past its `cases` until the share is statistically clear. A class that is as common as required fails
/// less than once in a billion runs, and one with under nine tenths of that share passes less than
/// once in a million. An enumeration compares the exact share.
///
/// ```
/// use proptest_core::prelude::*;
///
/// forall!(xs: Vec<u8> => {
///     cover!(50, xs.len() > 1, "several elements");
///     cover!(2.5, xs.is_empty(), "empty");
/// });
/// ```
#[macro_export]
macro_rules! cover {
    ($percent:expr, $condition:expr, $($label:tt)+) => {
        $crate::__private::cover(
            const { $crate::__private::Cover::key(::core::stringify!($($label)+)) },
            ::core::convert::Into::<::core::primitive::f64>::into($percent),
            $condition,
            $crate::__label!($($label)+),
        )
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "expected a percentage, a condition and a label, as in `cover!(10, xs.is_empty(), \"empty\")`"
        )
    };
}

/// Steers the search towards cases with a high score, which is a number of any type.
///
/// Most later cases are then small edits of the best ones so far. Each `target!` of a property is
/// pursued on its own, and counts its highest score in a case. A NaN is no score.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let report = Runner::new().seed(1).cases(2000).check(vec(0..1000, 8), |xs: Vec<i32>| {
///     let distance: i32 = xs.iter().zip(1..).map(|(x, nth)| (x - 111 * nth).abs()).sum();
///     target!(-distance);
///     distance > 50
/// });
/// assert!(!report.passed());
/// ```
#[macro_export]
macro_rules! target {
    ($score:expr $(,)?) => {
        $crate::__private::target(
            ::core::stringify!($score),
            $crate::__private::Score::score($score),
        )
    };
    ($($other:tt)*) => {
        ::core::compile_error!("expected one number to make high, as in `target!(path.len())`")
    };
}

/// Formats the label of a `classify!` or a `cover!`: a format string with arguments, or any `Display` value.
#[doc(hidden)]
#[macro_export]
macro_rules! __label {
    ($format:literal $(, $($arguments:tt)*)?) => { ::core::format_args!($format $(, $($arguments)*)?) };
    ($label:expr $(,)?) => { ::core::format_args!("{}", $label) };
}

/// A strategy that picks one of its arms, with even odds or by `weight => arm`.
///
/// The arms may be of different types, and may borrow, but must generate the same type of value. If two
/// arms need equally many choices, shrinking prefers the earlier one. An arm of weight 0 is never taken.
///
/// ```
/// use proptest_core::prelude::*;
///
/// let status = one_of![8 => Just(200), 1 => 400..500, 1 => select([500, 503])];
/// forall!(code in status => code >= 200);
/// ```
#[macro_export]
macro_rules! one_of {
    () => {
        ::core::compile_error!("`one_of!` needs at least one arm, as in `one_of![0..10, Just(99)]`")
    };
    ($($weight:expr => $arm:expr),+ $(,)?) => {
        match $crate::__private::ValueType::UNKNOWN {
            __forall_type => $crate::__private::one_of([$(($weight, $crate::__private::arm(&__forall_type, $arm))),+]),
        }
    };
    ($($arm:expr),+ $(,)?) => {
        $crate::one_of![$(1 => $arm),+]
    };
    ($($other:tt)+) => {
        ::core::compile_error!("give every arm of `one_of!` a weight, or none: `one_of![3 => a, 1 => b]` or `one_of![a, b]`")
    };
}
