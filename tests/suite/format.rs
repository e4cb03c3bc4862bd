//! Saved cases are stable: what one release saved replays to the same values in every later one.
//!
//! `forall-regressions/format_1/` holds cases, and beside each file the values that they stand for.
//! Neither may ever change. A new strategy gets a new group, which its first run records.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CStr, CString, OsStr, OsString};
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock, atomic};
use std::time::{Duration, SystemTime};
use std::{cmp, fs, net, ops};

use proptest_core::prelude::*;
use proptest_core::{Fun, option, result, sample, string};

use crate::support::Scratch;

/// The number of cases in a group. `LONGEST` limits the length of each one's text.
const CASES: usize = 8;
const LONGEST: usize = 2500;

/// Defines a test that draws a value of each type, and then one from each strategy.
macro_rules! group {
    ($(#[$cfg:meta])* $name:ident: $($ty:ty),*; $($strategy:expr),* $(,)?) => {
        $(#[$cfg])*
        #[test]
        fn $name() {
            replays_as_recorded(stringify!($name), &|| {
                [$(format!("{:?}", draw(any::<$ty>())),)* $(format!("{:?}", draw($strategy)),)*].join("\n")
            });
        }
    };
}

fn replays_as_recorded(group: &str, case: &dyn Fn() -> String) {
    let path = Path::new("forall-regressions/format_1").join(group).with_extension("values");
    if !path.exists() {
        fs::write(&path, record(&format!("format_1::{group}"), case).join("\n\n")).unwrap();
        panic!("recorded {path:?} and its cases; commit them");
    }
    let (mut replayed, file) = (Vec::new(), Scratch::copy_of(&format!("format_1/{group}")));
    let report = Runner::new().seed(1).cases(1).persist(&file.name).run(|| replayed.push(case()));
    let text = report.to_string();
    assert!(text.starts_with(&format!("OK, passed 1 case, and {CASES} saved cases")), "{text}");
    assert!(!text.contains("stale"), "{text}");
    replayed.truncate(CASES);
    replayed.sort();
    let (replayed, expected) = (replayed.join("\n\n"), fs::read_to_string(path).unwrap());
    assert_eq!(replayed.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

/// Saves [`CASES`] unshrunk cases under `name`, and returns their texts in sorted order.
fn record(name: &str, case: &dyn Fn() -> String) -> Vec<String> {
    let mut texts = BTreeSet::new();
    for seed in 0..CASES as u64 {
        let mut last = String::new();
        let runner = Runner::new().seed(seed).cases(20).max_shrink_iters(0).persist(name);
        let report = runner.time(Duration::from_secs(9)).run(|| {
            last = case();
            let is_picked = last.bytes().map(u64::from).sum::<u64>() % 16 == 0;
            texts.contains(&last) || !is_picked || last.len() > LONGEST
        });
        assert!(!report.passed());
        texts.insert(last);
    }
    Vec::from_iter(texts)
}

#[derive(Debug, Arbitrary)]
#[expect(dead_code, reason = "only printed")]
enum Tree {
    Fork(Box<Tree>, Option<Box<Tree>>),
    #[generate(weight = 3)]
    Span {
        #[strategy(0..24)]
        start: u8,
        #[strategy(start..=24)]
        end: u8,
    },
    Bush(Vec<Tree>),
    Bare,
}

group! { primitives:
    u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64, bool, char, (), String,
    (u8, (bool, i8)), [i16; 3], Option<u8>, Result<bool, char>;
    any::<usize>().prop_map(|n| n as u32), any::<isize>().prop_map(|n| n as i32),
    -5..9, 3..=7u8, 250u8.., ..-100i8, ..=4u16, 'a'..='z', '\u{d000}'..'\u{f000}', -1.0..1.0, 0.5..=2f32,
}

group! { combinators: Tree, [Tree; 2];
    Just(7), select(["a", "b", "c"]), one_of![0..5, Just(9), 20..30], one_of![3 => Just('x'), 1 => 'a'..'d'],
    (0..9, ['a'..'f', 'p'..'z']), option::of(0..9), result::maybe_ok(0..9, 'a'..='y'),
    (0..99).prop_filter("even", |n| n % 2 == 0), (0..99u8).prop_filter_map("not 0", NonZero::new),
    (1..5usize).prop_flat_map(|len| vec(0..9, len)), (0..9).boxed(), sized(|size| 0..=size),
    from_fn(|source| Ok([source.draw(&(0..9))?, source.draw(&(10..19))?])),
    recursive((0..9).prop_map(|n| n.to_string()), |inner| vec(inner, 0..3).prop_map(|it| format!("({})", it.join(" ")))),
    sample::subsequence([1, 2, 3, 4, 5], 1..4), sample::shuffle([1, 2, 3, 4, 5]),
    any::<sample::Index>().prop_map(|index| index.index(1000)),
    any::<Fun<u8, i8>>().prop_map(|f| [f.call(&3), f.call(&9), f.call(&3), f.call(&0)]),
}

group! { collections:
    Vec<i8>, Vec<Vec<bool>>, VecDeque<u8>, LinkedList<u8>, BTreeSet<u8>, BTreeMap<u8, bool>;
    any::<BinaryHeap<u8>>().prop_map(BinaryHeap::into_sorted_vec),
    any::<HashSet<u8>>().prop_map(BTreeSet::from_iter), any::<HashMap<u8, i8>>().prop_map(BTreeMap::from_iter),
    vec(Just(()), 0..9), vec((0..9, 0..9), 2), string::string('a'..='d', 1..9),
    collection::vec_deque(0..9, ..4), collection::linked_list(0..9, ..4), collection::btree_set(0..9, 2..4),
    collection::btree_map(0..9, 0..9, ..4), collection::binary_heap(0..9, ..4).prop_map(BinaryHeap::into_sorted_vec),
    collection::hash_set(0..9, ..4).prop_map(BTreeSet::from_iter),
    collection::hash_map(0..9, 0..9, ..4).prop_map(BTreeMap::from_iter),
}

group! { wrappers:
    Box<u8>, Rc<u8>, Arc<u8>, Box<[u8]>, Rc<[u8]>, Arc<str>, Box<str>, Cow<'static, str>, Cow<'static, [u8]>,
    PhantomData<u8>, cmp::Reverse<u8>, Wrapping<i8>, Saturating<u8>, NonZero<u8>, NonZero<i64>, atomic::AtomicBool,
    atomic::AtomicI32, atomic::Ordering, cmp::Ordering, ops::Bound<u8>, ops::ControlFlow<u8, i8>, ops::Range<i8>,
    ops::RangeInclusive<u8>, ops::RangeFrom<u8>, ops::RangeTo<u8>, ops::RangeToInclusive<u8>, ops::RangeFull;
    any::<Cell<u8>>().prop_map(Cell::into_inner), any::<RefCell<u8>>().prop_map(RefCell::into_inner),
    any::<OnceCell<u8>>().prop_map(OnceCell::into_inner), any::<OnceLock<u8>>().prop_map(OnceLock::into_inner),
    any::<Mutex<u8>>().prop_map(|it| it.into_inner().ok()), any::<RwLock<u8>>().prop_map(|it| it.into_inner().ok()),
}

group! { #[cfg(unix)] system:
    Duration, net::Ipv4Addr, net::Ipv6Addr, net::IpAddr, net::SocketAddrV4, net::SocketAddrV6, net::SocketAddr,
    PathBuf, OsString, CString, Box<Path>, Rc<OsStr>, Arc<CStr>;
    any::<SystemTime>().prop_map(|time| time.duration_since(SystemTime::UNIX_EPOCH).map_err(|it| it.duration())),
}

group! { #[cfg(feature = "regex")] patterns: ;
    string::regex(r"^[a-z]+\d{2,4}(-(x|yz|\w))?$"), string::regex(r"(?i)straße|[\W_]*"), string::regex(".{3,}?"),
    string::bytes_regex(r"(?s-u)\xFF.{2}[^a]*"), string::bytes_regex(r"é?\p{Greek}"),
}

group! { #[cfg(all(feature = "bytes", feature = "indexmap", feature = "serde_json", feature = "uuid"))] data_crates:
    bytes::Bytes, bytes::BytesMut, indexmap::IndexSet<u8>, indexmap::IndexMap<u8, bool>, uuid::Uuid,
    serde_json::Value, serde_json::Number, serde_json::Map<String, serde_json::Value>;
}

group! { #[cfg(all(feature = "arbitrary", feature = "rand"))] bridges: ;
    proptest_core::bridges::from_arbitrary::<(u32, bool)>(), proptest_core::bridges::from_arbitrary::<Vec<u16>>(),
    from_fn(|source| {
        let mut bytes = [0; 3];
        rand_08::RngCore::fill_bytes(source, &mut bytes);
        Ok((bytes, rand_09::RngCore::next_u32(source), rand_010::Rng::next_u64(source)))
    }),
    any::<proptest_core::bridges::DrawnRng>(),
}

group! { #[cfg(feature = "chrono")] chrono_crate:
    chrono::NaiveDate, chrono::NaiveTime, chrono::NaiveDateTime, chrono::DateTime<chrono::Utc>, chrono::Utc,
    chrono::DateTime<chrono::FixedOffset>, chrono::FixedOffset, chrono::TimeDelta, chrono::Days, chrono::Months,
    chrono::IsoWeek, chrono::Weekday, chrono::Month;
}

group! { #[cfg(feature = "jiff")] jiff_crate:
    jiff::Timestamp, jiff::Zoned, jiff::SignedDuration, jiff::Span, jiff::civil::Date, jiff::civil::Time,
    jiff::civil::DateTime, jiff::civil::ISOWeekDate, jiff::civil::Weekday, jiff::tz::Offset;
    any::<jiff::tz::TimeZone>().prop_map(|zone| zone.to_offset(jiff::Timestamp::UNIX_EPOCH)),
}

group! { io_faults: proptest_core::io::Faults;
    proptest_core::io::faults().with_errors(), proptest_core::io::faults().without_interrupts().within(20),
}

group! { addresses: ; string::hostname(), string::email(), string::url() }

group! { #[cfg(feature = "abnf")] grammars: ;
    string::abnf(r#"sum = sum "+" sum / "(" sum ")" / 1*3(DIGIT / "_") ["Px"] / %s"[" #sum "]""#, "sum"),
    string::bytes_abnf("frame = %xFF.00 *2OCTET (CRLF / %x80-81)", "frame"),
}

#[cfg(feature = "serde")]
#[derive(Debug, serde::Deserialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
#[expect(dead_code, reason = "only printed")]
enum Message {
    Batch {
        parts: Box<[Message; 2]>,
    },
    Send {
        to: net::IpAddr,
        #[serde(flatten)]
        extras: Extras,
    },
    Stop,
}

#[cfg(feature = "serde")]
#[derive(Debug, serde::Deserialize)]
#[expect(dead_code, reason = "only printed")]
struct Extras {
    wait: Option<Duration>,
    #[serde(default)]
    sizes: BTreeMap<char, Result<NonZero<u8>, (bool, f32)>>,
}

group! { #[cfg(feature = "serde")] serde_types: ;
    proptest_core::bridges::from_serde::<Message>(), proptest_core::bridges::from_serde::<Extras>(),
}

/// A state machine that logs each of its steps as a line of text.
struct Diary<'a>(&'a mut Vec<String>);

#[state_machine(max_steps = 12)]
impl Diary<'_> {
    #[rule]
    fn write(&mut self, word: u8, #[strategy(0..=self.0.len())] at: usize) {
        self.0.insert(at, word.to_string());
    }

    #[rule(when = !self.0.is_empty(), weight = 2)]
    fn underline(&mut self) {
        self.0[0].push('_');
    }
}

#[test]
fn machines() {
    replays_as_recorded("machines", &|| {
        let mut words = vec![];
        proptest_core::stateful::run(Diary(&mut words));
        format!("{words:?}")
    });
}

/// A model that accepts any calls.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Calls;

impl proptest_core::concurrent::Model for Calls {
    type Call = u16;
    type Output = ();

    fn calls(&self) -> impl Strategy<Value = u16> {
        any()
    }

    fn apply(&mut self, _: &u16) {}
}

#[test]
fn threads() {
    replays_as_recorded("threads", &|| {
        let made = Mutex::new(BTreeSet::new());
        let perform = |(): &(), call: &u16| {
            let is_spawned = std::thread::current().name().is_none();
            made.lock().unwrap().insert((is_spawned, *call));
        };
        proptest_core::concurrent::run(Calls, || (), perform);
        format!("{:?}", made.into_inner().unwrap())
    });
}

/// A state machine with a bundle of accounts, which logs each of its steps as a line of text.
struct Ledger<'a> {
    accounts: proptest_core::stateful::Bundle<u8>,
    lines: &'a mut Vec<String>,
}

#[state_machine(max_steps = 12)]
impl Ledger<'_> {
    #[rule(into = accounts)]
    fn open(&mut self, name: u8) -> u8 {
        name
    }

    #[rule]
    fn merge(&mut self, #[from(accounts)] from: u8, sum: u8, #[from(accounts)] to: &u8) {
        self.lines.push(format!("{sum} from {from} to {to}"));
    }
}

#[test]
fn bundles() {
    replays_as_recorded("bundles", &|| {
        let mut lines = vec![];
        proptest_core::stateful::run(Ledger { accounts: Default::default(), lines: &mut lines });
        format!("{lines:?}")
    });
}

#[test]
fn interleavings() {
    use proptest_core::concurrent::{cancellable, interleave};
    replays_as_recorded("interleavings", &|| {
        let (text, lock) = (RefCell::new(String::new()), tokio::sync::Mutex::new(()));
        let write = async |letter| {
            for nth in 0..6 {
                let _guard = if nth == 3 { Some(lock.lock().await) } else { None };
                tokio::task::yield_now().await;
                text.borrow_mut().push(letter);
            }
        };
        crate::support::block_on(interleave((write('a'), write('b'), cancellable(write('c')))));
        let text = text.into_inner();
        format!("{text} {:?}", "abc".chars().map(|it| text.rfind(it)).collect::<Vec<_>>())
    });
}

/// The saved schedules of this test were not recorded, as random cases seldom have these forms.
#[test]
fn hasty_and_enumerated_schedules() {
    let mut all = Vec::new();
    let report = Runner::new().seed(1).cases(1).persist("format_1::turns").run(|| {
        let text = RefCell::new(String::new());
        let write = async |letter| {
            for _ in 0..120 {
                text.borrow_mut().push(letter);
                tokio::task::yield_now().await;
            }
        };
        crate::support::block_on(proptest_core::concurrent::interleave([write('a'), write('b')]));
        let text = text.into_inner().into_bytes();
        all.push(Vec::from_iter(text.chunk_by(u8::eq).map(|run| (char::from(run[0]), run.len()))));
    });
    report.assert_passed();
    all[..2].sort();
    assert_eq!(all[0], [('a', 101), ('b', 100), ('a', 19), ('b', 20)]);
    assert_eq!(all[1], [('b', 2), ('a', 120), ('b', 118)]);
}

#[cfg(feature = "shuttle")]
#[test]
fn schedules() {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Echo;

    impl proptest_core::concurrent::Model for Echo {
        type Call = u16;
        type Output = ();

        const THREADS: usize = 3;
        const FOLLOW_UPS: Option<proptest_core::concurrent::FollowUps<Self>> =
            Some(|call, ()| vec![call + 100, call + 1000]);

        fn calls(&self) -> impl Strategy<Value = u16> {
            0..100
        }

        fn apply(&mut self, _: &u16) {}
    }

    replays_as_recorded("schedules", &|| {
        let made = Arc::new(Mutex::new(Vec::new()));
        let shared = made.clone();
        proptest_core::concurrent::run_scheduled(
            Echo,
            shuttle::sync::Mutex::<()>::default,
            move |lock, &call| {
                let _guard = lock.lock();
                shared.lock().unwrap().push(call);
            },
        );
        format!("{:?}", made.lock().unwrap())
    });
}
