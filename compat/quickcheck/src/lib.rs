//! The API of quickcheck 1.1 on the engine of forall. This is not the quickcheck project, and shares no
//! code with it. quickcheck's own documentation tells how to use these items; `docs/migrating.md` in our
//! repository lists what differs.
//!
//! A [`Gen`] draws its choices from the running test case. To shrink, the engine edits the choices
//! and calls `arbitrary` again, so a type need not implement `shrink`.
//!
//! ```
//! fn twice(list: Vec<u8>) -> bool {
//!     list.iter().rev().rev().eq(&list)
//! }
//! forall_quickcheck::quickcheck(twice as fn(Vec<u8>) -> bool);
//! ```

#![forbid(unsafe_code)]

mod arbitrary;
pub mod bridge;
mod generator;
mod result;
mod runner;
mod testable;

pub use arbitrary::{Arbitrary, NoShrink, empty_shrinker, single_shrinker};
pub use generator::Gen;
pub use result::TestResult;
pub use runner::{QuickCheck, quickcheck};
#[doc(hidden)]
pub use testable::Names as __Names;
pub use testable::Testable;

/// Turns each function into a `#[test]` whose arguments are generated.
#[macro_export]
macro_rules! quickcheck {
    // Other crates' macros call this internal rule of quickcheck's macro.
    (@as_items $($item:item)*) => { $($item)* };
    ($($(#[$meta:meta])* fn $name:ident($($argument:ident: $ty:ty),* $(,)?) -> $outcome:ty { $($body:tt)* })*) => {$(
        #[test]
        $(#[$meta])*
        fn $name() {
            fn prop($($argument: $ty),*) -> $outcome {
                $($body)*
            }
            $crate::QuickCheck::new().__check(
                prop as fn($($ty),*) -> $outcome,
                $crate::__Names {
                    function: ::core::any::type_name_of_val(&prop),
                    arguments: &[$(::core::stringify!($argument)),*],
                },
                ::core::stringify!($($meta)*),
            );
        }
    )*};
}
