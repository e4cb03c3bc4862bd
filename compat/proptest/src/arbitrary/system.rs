//! Implements `Arbitrary` for times, network addresses, paths, I/O types, hashers and
//! synchronisation primitives.

use std::ffi::{CString, OsString};
use std::hash::{BuildHasherDefault, DefaultHasher, Hasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, LineWriter, Read, SeekFrom, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::ops::RangeInclusive;
use std::path::{self, PathBuf};
use std::sync::atomic::{self, *};
use std::sync::{mpsc, Barrier, Condvar, Once};
use std::time::{Duration, Instant, SystemTime};

use super::biased::Biased;
use super::{any, Arbitrary, SMapped};
use crate::collection::{vec, SizeRange, VecStrategy};
use crate::path::PathParams;
use crate::strategy::statics::Map;
use crate::strategy::Just;

const NANOS_PER_SECOND: u32 = 1_000_000_000;

arbitrary_from! {
    Duration = |(seconds, nanoseconds), (u64, u32)| Self::new(seconds, nanoseconds % NANOS_PER_SECOND);
    SystemTime = |(seconds, nanoseconds), (i32, u32)| {
        let distance = Duration::new(seconds.unsigned_abs().into(), nanoseconds % NANOS_PER_SECOND);
        // WebAssembly has no time before the epoch.
        Self::UNIX_EPOCH.checked_sub(distance).filter(|_| seconds < 0).unwrap_or(Self::UNIX_EPOCH + distance)
    };
    Ipv6Addr = |address, Result<[u16; 8], Ipv4Addr>| address.map_or_else(|v4| v4.to_ipv6_mapped(), Self::from);
    IpAddr = |address, Result<Ipv6Addr, Ipv4Addr>| address.map_or_else(Self::V4, Self::V6);
    SocketAddrV4 = |(address, port), (Ipv4Addr, u16)| Self::new(address, port);
    SocketAddrV6 = |(address, port, flow, scope), (Ipv6Addr, u16, u32, u32)| Self::new(address, port, flow, scope);
    SocketAddr = |address, Result<SocketAddrV6, SocketAddrV4>| address.map_or_else(Self::V4, Self::V6);
    SeekFrom = |position, Result<(bool, i64), u64>| match position {
        Err(offset) => Self::Start(offset),
        Ok((false, offset)) => Self::End(offset),
        Ok((true, offset)) => Self::Current(offset),
    };
    io::Repeat = |byte, u8| io::repeat(byte);
    Barrier = |threads, u16| Self::new(threads.into());
}

macro_rules! atomics {
    ($($atomic:ident $ty:ty),*) => {
        arbitrary_from!($($atomic = |value, $ty| Self::new(value);)*);
    };
}

atomics!(AtomicBool bool, AtomicI8 i8, AtomicI16 i16, AtomicI32 i32, AtomicI64 i64, AtomicIsize isize);
atomics!(AtomicU8 u8, AtomicU16 u16, AtomicU32 u32, AtomicU64 u64, AtomicUsize usize);

arbitrary! {
    [] Ipv4Addr, (): Biased<SMapped<[u8; 4], Self>> = |()| {
        // The first choice of an array is its length.
        Biased(Map::new(any::<[u8; 4]>(), Self::from), |below| match below(15) {
            0 => vec![4, 0, 0, 0, 0],
            1..5 => vec![4, 127, 0, 0, 1],
            _ => Vec::new(),
        })
    };
    [] Instant, (): Just<Self> = |()| Just(Self::now());
    [] CString, SizeRange: Map<VecStrategy<RangeInclusive<u8>>, fn(Vec<u8>) -> Self> = |size| {
        Map::new(vec(1..=u8::MAX, size), |bytes| Self::new(bytes).expect("no byte is 0"))
    };
    [] PathBuf, PathParams:
        Map<(crate::bool::Any, VecStrategy<&'static str>), fn((bool, Vec<String>)) -> Self> = |params| {
        let components = vec(params.component_regex().into(), params.components());
        Map::new((crate::bool::ANY, components), |(is_absolute, components)| {
            let root = is_absolute.then(|| path::MAIN_SEPARATOR_STR.to_owned());
            root.into_iter().chain(components.iter().map(|name| name.replace(path::is_separator, ""))).collect()
        })
    };
}

arbitrary_wrapper! {
    [] OsString = |text, String| text.into();
    [A: Arbitrary + BufRead] io::Lines<A> = |inner, A| inner.lines();
    [A: Arbitrary + Read, B: Arbitrary + Read] io::Chain<A, B> = |(a, b), (A, B)| a.chain(b);
    [A: Arbitrary] Cursor<A> = |inner, A| Self::new(inner);
    [A: Arbitrary + Read] BufReader<A> = |inner, A| Self::new(inner);
    [A: Arbitrary + Write] BufWriter<A> = |inner, A| Self::new(inner);
    [A: Arbitrary + Write] LineWriter<A> = |inner, A| Self::new(inner);
}

arbitrary_wrapper_with! {
    [Read] io::Take<A> = |inner, limit: u64| inner.take(limit);
    [BufRead] io::Split<A> = |inner, byte: u8| inner.split(byte);
}

arbitrary_constant! {
    [] io::Stdin = io::stdin();
    [] io::Stdout = io::stdout();
    [] io::Stderr = io::stderr();
    [] io::Empty = io::empty();
    [] io::Sink = io::sink();
    [] Condvar = Self::new();
    [] Once = Self::new();
    [] DefaultHasher = Self::new();
    [] RandomState = Self::new();
    [H: Default + Hasher] BuildHasherDefault<H> = Self::new();
    [A] (mpsc::Sender<A>, mpsc::Receiver<A>) = mpsc::channel();
}

arbitrary_enum! {
    Shutdown = [Both, Read, Write];
    atomic::Ordering = [Relaxed, Release, Acquire, AcqRel, SeqCst];
}
