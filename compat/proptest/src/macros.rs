//! The macros.

/// Defines tests whose arguments are generated, or runs one that is written as a closure.
#[macro_export]
macro_rules! proptest {
    (#![proptest_config($config:expr)] $($(#[$meta:meta])* fn $name:ident($($argument:tt)+) $body:block)*) => {$(
        $(#[$meta])*
        fn $name() {
            let form = $crate::sugar::Form::Function {
                name: ::core::concat!(::core::module_path!(), "::", ::core::stringify!($name)),
                attributes: ::core::stringify!($($meta)*),
            };
            $crate::__check!($config, form, [] ($($argument)+) $body);
        }
    )*};
    ($($(#[$meta:meta])* fn $name:ident($($argument:tt)+) $body:block)*) => {
        $crate::proptest! {
            #![proptest_config($crate::test_runner::Config::default())]
            $($(#[$meta])* fn $name($($argument)+) $body)*
        }
    };
    (|($($argument:tt)+)| $body:expr) => {
        $crate::__check!($crate::test_runner::Config::default(), $crate::sugar::Form::Closure, [] ($($argument)+) $body)
    };
    (move |($($argument:tt)+)| $body:expr) => {
        $crate::__check!($crate::test_runner::Config::default(), $crate::sugar::Form::Closure, [move] ($($argument)+) $body)
    };
    ($config:expr, |($($argument:tt)+)| $body:expr) => {
        $crate::__check!($config, $crate::sugar::Form::Closure, [] ($($argument)+) $body)
    };
    ($config:expr, move |($($argument:tt)+)| $body:expr) => {
        $crate::__check!($config, $crate::sugar::Form::Closure, [move] ($($argument)+) $body)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __check {
    ($config:expr, $form:expr, [$($capture:tt)?] ($($argument:tt)+) $body:expr) => {{
        $crate::sugar::check(
            $config.clone_with_source_file(::core::file!()),
            $form,
            &$crate::__strategies!($($argument)+),
            $($capture)? |$crate::__patterns!($($argument)+)| {
                let () = $body;
                ::core::result::Result::Ok(())
            },
        );
    }};
}

/// The arguments `pattern in strategy` or `pattern: type`, as an `Arguments`.
#[doc(hidden)]
#[macro_export]
macro_rules! __strategies {
    () => { () };
    ($pattern:pat in $strategy:expr $(, $($rest:tt)*)?) => {
        (::core::stringify!($pattern), $strategy, $crate::__strategies!($($($rest)*)?))
    };
    ($pattern:tt: $ty:ty $(, $($rest:tt)*)?) => {
        (::core::stringify!($pattern), $crate::arbitrary::any::<$ty>(), $crate::__strategies!($($($rest)*)?))
    };
    (ref $($rest:tt)+) => { $crate::__strategies!($($rest)+) };
    (mut $($rest:tt)+) => { $crate::__strategies!($($rest)+) };
}

/// The pattern for the values of that.
#[doc(hidden)]
#[macro_export]
macro_rules! __patterns {
    () => { () };
    ($pattern:pat in $strategy:expr $(, $($rest:tt)*)?) => { ($pattern, $crate::__patterns!($($($rest)*)?)) };
    ($pattern:tt: $ty:ty $(, $($rest:tt)*)?) => { ($pattern, $crate::__patterns!($($($rest)*)?)) };
    ($mode:tt $name:ident: $ty:ty $(, $($rest:tt)*)?) => { ($mode $name, $crate::__patterns!($($($rest)*)?)) };
    (ref mut $name:ident: $ty:ty $(, $($rest:tt)*)?) => { (ref mut $name, $crate::__patterns!($($($rest)*)?)) };
}

/// Defines a function that gives a strategy. A second list of arguments may depend on the first.
#[macro_export]
macro_rules! prop_compose {
    (
        $(#[$meta:meta])* $vis:vis $([$($modifier:tt)*])? fn $name:ident $parameters:tt
        ($($argument:tt)+) -> $value:ty $body:block
    ) => {
        $(#[$meta])*
        #[must_use = "strategies do nothing unless used"]
        $vis $($($modifier)*)? fn $name $parameters -> impl $crate::strategy::Strategy<Value = $value> {
            let values = $crate::sugar::All($crate::__strategies!($($argument)+));
            $crate::strategy::Strategy::prop_map(values, move |$crate::__patterns!($($argument)+)| $body)
        }
    };
    (
        $(#[$meta:meta])* $vis:vis $([$($modifier:tt)*])? fn $name:ident $parameters:tt
        ($($first:tt)+) ($($second:tt)+) -> $value:ty $body:block
    ) => {
        $(#[$meta])*
        #[must_use = "strategies do nothing unless used"]
        $vis $($($modifier)*)? fn $name $parameters -> impl $crate::strategy::Strategy<Value = $value> {
            let values = $crate::sugar::All($crate::__strategies!($($first)+));
            let values = $crate::strategy::Strategy::prop_flat_map(values, move |$crate::__patterns!($($first)+)| {
                $crate::sugar::All($crate::__strategies!($($second)+))
            });
            $crate::strategy::Strategy::prop_map(values, move |$crate::__patterns!($($second)+)| $body)
        }
    };
}

/// One of these strategies, each with or without `weight =>` before it.
#[macro_export]
macro_rules! prop_oneof {
    ($($option:expr),+ $(,)?) => { $crate::prop_oneof![$(1 => $option),+] };
    ($weight:expr => $option:expr $(,)?) => { $option };
    ($($weight:expr => $option:expr),+ $(,)?) => { $crate::__union!([$(($weight, $option))+] $(($weight, $option))+) };
}

/// Up to ten keep their types, and more are boxed.
#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ([$a:tt $b:tt $c:tt $d:tt $e:tt $f:tt $g:tt $h:tt $i:tt $j:tt $($more:tt)+] $(($weight:expr, $option:expr))+) => {
        $crate::strategy::Union::new_weighted($crate::std_facade::vec![
            $(($weight, $crate::strategy::Strategy::boxed($option))),+
        ])
    };
    ($few:tt $(($weight:expr, $option:expr))+) => {
        $crate::strategy::TupleUnion::new(($(($weight, $crate::std_facade::Arc::new($option))),+))
    };
}

/// Rejects the case unless the condition holds.
#[macro_export]
macro_rules! prop_assume {
    ($condition:expr $(,)?) => { $crate::prop_assume!($condition, "{}", ::core::stringify!($condition)) };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            let reason = $crate::std_facade::format!(
                "{}:{}: {}", ::core::file!(), ::core::line!(), ::core::format_args!($($message)+)
            );
            return ::core::result::Result::Err($crate::test_runner::TestCaseError::reject(reason));
        }
    };
}

/// Like `assert!`, but it returns an error.
#[macro_export]
macro_rules! prop_assert {
    ($condition:expr $(,)?) => {
        $crate::prop_assert!($condition, "assertion failed: {}", ::core::stringify!($condition))
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            let message = $crate::std_facade::format!($($message)+);
            return ::core::result::Result::Err($crate::test_runner::TestCaseError::fail(message));
        }
    };
}

/// Like `assert_eq!`, but it returns an error.
#[macro_export]
macro_rules! prop_assert_eq {
    ($($argument:tt)+) => { $crate::__compare!(==, $($argument)+) };
}

/// Like `assert_ne!`, but it returns an error.
#[macro_export]
macro_rules! prop_assert_ne {
    ($($argument:tt)+) => { $crate::__compare!(!=, $($argument)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __compare {
    // As in proptest, each side is moved, and its temporaries end before the other is evaluated.
    ($operator:tt, $left:expr, $right:expr $(, $($format:tt $($argument:tt)*)?)?) => {{
        let left = $left;
        let right = $right;
        $crate::prop_assert!(
            left $operator right,
            "assertion failed: `(left {} right)`{}\n  left: `{:?}`\n right: `{:?}`",
            ::core::stringify!($operator),
            <[$crate::std_facade::String]>::concat(&[
                $($($crate::std_facade::format!(": {}", ::core::format_args!($format $($argument)*)))?)?
            ]),
            left,
            right,
        );
    }};
}
