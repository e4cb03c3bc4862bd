//! `Arbitrary` for cells, locks and atomics. A generated lock is neither held nor poisoned.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::{Mutex, OnceLock, RwLock, atomic};

use super::{Arbitrary, by_conversion, by_strategy};
use crate::strategy::select;

by_conversion! {
    [T: Arbitrary + Copy] Cell<T>: T => Self::new;
    [T: Arbitrary] RefCell<T>: T => Self::new;
    [T: Arbitrary] Mutex<T>: T => Self::new;
    [T: Arbitrary] RwLock<T>: T => Self::new;
    [T: Arbitrary] OnceCell<T>: Option<T> => |value| value.map_or_else(Self::new, Self::from);
    [T: Arbitrary] OnceLock<T>: Option<T> => |value| value.map_or_else(Self::new, Self::from);
}

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        by_conversion! { [] atomic::$atomic: $value => Self::new; }
    )*)*};
}

atomics! {
    "8": AtomicBool bool, AtomicI8 i8, AtomicU8 u8;
    "16": AtomicI16 i16, AtomicU16 u16;
    "32": AtomicI32 i32, AtomicU32 u32;
    "64": AtomicI64 i64, AtomicU64 u64;
    "ptr": AtomicIsize isize, AtomicUsize usize;
}

by_strategy! {
    [] atomic::Ordering =>
        select([Self::Relaxed, Self::Release, Self::Acquire, Self::AcqRel, Self::SeqCst]);
}
