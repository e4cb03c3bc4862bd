//! Tests of the default strategies for standard types: their edge cases, their ordinary values, and
//! what they shrink to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, ControlFlow};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{self, AtomicBool, AtomicI64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, RwLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use proptest_core::prelude::*;

use crate::support::*;

#[track_caller]
pub fn assert_simplest<T: Arbitrary>(expected: &str) {
    assert_minimum(any::<T>(), |_| true, expected);
}

/// Asserts that each of `edges` appears in a run of 2,000 cases.
#[track_caller]
pub fn assert_reaches<T: Arbitrary + PartialEq>(edges: &[T]) {
    let values = samples(any::<T>(), 2000);
    assert_eq!(edges.iter().find(|edge| !values.contains(edge)), None, "it never appears");
}

/// Asserts that `counts` returns true for at least `percent` percent of the values.
#[track_caller]
pub fn assert_often<T: Arbitrary>(percent: u8, counts: impl Fn(&T) -> bool) {
    let found = 100.0 * share(any::<T>(), counts);
    assert!(found >= percent.into(), "only {found}%");
}

#[test]
fn non_zero_numbers_cover_their_type_and_shrink_to_one() {
    assert_eq!(BTreeSet::from_iter(samples(any::<NonZero<i8>>(), 10_000)).len(), 255);
    assert_eq!(BTreeSet::from_iter(samples(any::<NonZero<u8>>(), 10_000)).len(), 255);
    assert_reaches(&[NonZero::<i128>::MIN, NonZero::new(-1).unwrap(), NonZero::<i128>::MAX]);
    assert_reaches(&[NonZero::<u128>::MIN, NonZero::<u128>::MAX]);
    assert_simplest::<(NonZero<i16>, NonZero<u32>, NonZero<i64>, NonZero<usize>)>("(1, 1, 1, 1)");
    assert_minimum(any::<NonZero<i32>>(), |n| n.get() < 0, "-1");
}

#[test]
fn wrappers_shrink_as_what_they_hold() {
    assert_simplest::<(Wrapping<u8>, Saturating<i8>, Reverse<char>)>("(0, 0, Reverse('a'))");
    assert_simplest::<(Box<str>, Rc<[u8]>, Arc<Path>, Box<OsStr>, Rc<CStr>)>(
        r#"("", [], "", "", "")"#,
    );
    assert_minimum(any::<Cow<str>>(), |text| text.len() > 1, r#""\u{80}""#);
    assert_minimum(any::<Cow<[u8]>>(), |bytes| bytes.len() > 1, "[0, 0]");
}

#[test]
fn a_type_may_recurse_through_a_slice_a_cell_or_a_bound() {
    #[derive(Debug, Arbitrary)]
    struct Tree(Box<[Tree]>, OnceCell<Box<Tree>>, Bound<Rc<RefCell<Tree>>>);
    assert_eq!(runner().check(any::<Tree>(), |_| ()).rejected(), 0);
    let is_full = |tree: &Tree| {
        !tree.0.is_empty() && tree.1.get().is_some() && !matches!(tree.2, Bound::Unbounded)
    };
    assert!(samples(any(), 256).iter().any(is_full));
}

#[test]
fn cells_locks_and_atomics_shrink_as_what_they_hold() {
    let cells = any::<(Cell<u8>, RefCell<u8>, Mutex<u8>, RwLock<u8>)>()
        .prop_map(|(a, b, c, d)| [a.get(), b.take(), *c.lock().unwrap(), *d.read().unwrap()]);
    assert_minimum(cells, |all| all.iter().all(|&n| n > 4), "[5, 5, 5, 5]");
    let once = any::<(OnceCell<u8>, OnceLock<u8>)>()
        .prop_map(|mut cells| (cells.0.take(), cells.1.take()));
    assert_minimum(once, |cells| cells.0.is_some(), "(Some(0), None)");
    assert_minimum(once, |cells| cells.1.is_some(), "(None, Some(0))");
    assert_simplest::<(AtomicBool, AtomicI64, AtomicUsize, atomic::Ordering)>(
        "(false, 0, 0, Relaxed)",
    );
}

#[test]
fn small_enums_give_every_variant() {
    assert_reaches(&[Ordering::Less, Ordering::Equal, Ordering::Greater]);
    assert_reaches(&[Bound::Unbounded, Bound::Included(true), Bound::Excluded(true)]);
    assert_reaches(&[ControlFlow::Break(()), ControlFlow::Continue(true)]);
    assert_simplest::<(Ordering, Bound<u8>, ControlFlow<u8, u8>)>(
        "(Equal, Unbounded, Continue(0))",
    );
}

#[test]
fn ranges_are_mostly_in_order_and_sometimes_reversed() {
    assert_often::<Range<i32>>(65, |range| !range.is_empty());
    assert_often::<RangeInclusive<i32>>(5, RangeInclusive::is_empty);
    assert_often::<Range<f64>>(1, |range| range.start.is_nan());
    assert_minimum(any::<Range<u8>>(), |range| range.len() > 2, "0..3");
    assert_minimum(any::<Range<u8>>(), |range| range.start > range.end, "1..0");
    type Others = (RangeInclusive<u8>, RangeFrom<u8>, RangeTo<u8>, RangeToInclusive<u8>, RangeFull);
    assert_simplest::<Others>("(0..=0, 0.., ..0, ..=0, ..)");
}

#[test]
fn durations_are_mostly_ordinary_and_reach_their_ends() {
    assert_reaches(&[Duration::ZERO, Duration::from_secs(1), Duration::MAX]);
    assert_often::<Duration>(25, |duration| (1..86_400).contains(&duration.as_secs()));
    assert_often::<Duration>(10, |duration| duration.as_secs() == 0 && !duration.is_zero());
    assert_often::<Duration>(5, |duration| duration.as_nanos() > u64::MAX.into());
}

#[test]
fn durations_shrink_to_the_shortest() {
    assert_simplest::<Duration>("0ns");
    assert_minimum(any::<Duration>(), |&duration| duration >= Duration::from_millis(1500), "1.5s");
    assert_minimum(any::<Duration>(), |duration| duration.subsec_millis() > 0, "1ms");
}

#[test]
fn times_are_mostly_recent_and_shrink_to_the_epoch() {
    let years = |time: &SystemTime| {
        time.duration_since(UNIX_EPOCH).map(|duration| duration.as_secs() >> 25)
    };
    assert_often(40, |time| years(time).is_ok_and(|years| (1..100).contains(&years)));
    assert_often(10, |time| years(time).is_err());
    assert_often(2, |time| years(time).is_ok_and(|years| years > 10_000));
    assert_simplest::<SystemTime>(&format!("{UNIX_EPOCH:?}"));
}

#[test]
#[cfg(unix)]
fn times_reach_the_ends_of_the_clock() {
    let first = UNIX_EPOCH - Duration::from_secs(1 << 63);
    assert_reaches(&[first, first + Duration::MAX]);
}

#[test]
fn addresses_include_the_special_networks() {
    assert_reaches(&[Ipv4Addr::UNSPECIFIED, Ipv4Addr::LOCALHOST, Ipv4Addr::BROADCAST]);
    assert_reaches(&[Ipv6Addr::UNSPECIFIED, Ipv6Addr::LOCALHOST, Ipv6Addr::from_bits(u128::MAX)]);
    for is_special in [Ipv4Addr::is_private, Ipv4Addr::is_link_local, Ipv4Addr::is_multicast] {
        assert_often(3, is_special);
    }
    assert_often::<Ipv4Addr>(15, |ip| (11..100).contains(&ip.octets()[0]) || ip.octets()[0] > 192);
    assert_often::<Ipv6Addr>(1, |ip| ip.to_ipv4_mapped().is_some_and(|ip| ip.is_loopback()));
    assert_often::<Ipv6Addr>(20, |ip| ip.segments()[0] >> 13 == 1);
    assert_often::<SocketAddrV6>(65, |address| address.flowinfo() == 0 && address.scope_id() == 0);
    assert_often::<SocketAddrV6>(5, |address| address.scope_id() != 0);
}

#[test]
fn addresses_shrink_to_the_lowest() {
    assert_simplest::<(IpAddr, SocketAddr)>("(0.0.0.0, 0.0.0.0:0)");
    assert_minimum(any::<SocketAddr>(), SocketAddr::is_ipv6, "[::]:0");
    assert_minimum(any::<Ipv4Addr>(), Ipv4Addr::is_multicast, "224.0.0.0");
    assert_minimum(any::<Ipv6Addr>(), |ip| ip.to_ipv4_mapped().is_some(), "::ffff:0.0.0.0");
}

#[test]
fn paths_look_like_paths() {
    assert_reaches(&["", ".", "..", "a"].map(PathBuf::from));
    assert_often::<PathBuf>(10, |path| path.has_root());
    assert_often::<PathBuf>(10, |path| path.components().any(|part| part == Component::ParentDir));
    assert_often::<PathBuf>(10, |path| path.extension().is_some());
    assert_often::<PathBuf>(30, |path| path.components().count() > 1);
}

#[test]
#[cfg(unix)]
fn paths_shrink_as_text() {
    assert_minimum(any::<PathBuf>(), |path| path.is_absolute(), r#""/""#);
    assert_minimum(any::<PathBuf>(), |path| path.file_name().is_some(), r#""a""#);
    assert_minimum(any::<PathBuf>(), |path| path.extension().is_some(), r#""a.""#);
    assert_minimum(any::<PathBuf>(), |path| path.iter().any(|part| part == ".."), r#""..""#);
    assert_minimum(any::<PathBuf>(), |path| path.to_str().is_none(), r#""\x80""#);
}

#[test]
#[cfg(any(unix, windows))]
fn system_strings_are_mostly_but_not_always_unicode() {
    assert_often::<OsString>(75, |text| text.to_str().is_some());
    assert_often::<OsString>(3, |text| text.to_str().is_none());
    assert_often::<PathBuf>(2, |path| path.to_str().is_none());
}

#[test]
fn c_strings_hold_every_byte_but_zero() {
    let bytes = samples(any::<CString>(), 1000).into_iter().flat_map(CString::into_bytes);
    assert!(BTreeSet::from_iter(bytes).into_iter().eq(1..=255));
    assert_minimum(any::<CString>(), |text| text.count_bytes() > 1, r#""aa""#);
}

#[test]
fn two_values_of_a_case_are_sometimes_equal() {
    assert_often::<(Duration, Duration)>(2, |(a, b)| a == b);
    assert_often::<(IpAddr, IpAddr)>(2, |(a, b)| a == b);
    assert_often::<(PathBuf, PathBuf)>(2, |(a, b)| a == b);
}
