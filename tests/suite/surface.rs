//! Every public name, in the shape that programs rely on. A line here may be added, and never changed.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::time::Duration;

use proptest_core::collection::{Collection, SizeRange};
use proptest_core::concurrent::{self, Model};
use proptest_core::prelude::{
    Arbitrary, BoxedStrategy, Just, Reject, Runner, Source, Strategy, any, assume, classify,
    collect, collection, cover, draw, forall, from_fn, note, one_of, property, recursive, select,
    sized, state_machine, target, vec,
};
use proptest_core::sample::{self, Index, Shuffle, Subsequence};
use proptest_core::stateful::{self, StateMachine};
use proptest_core::strategy::{
    self, Filter, FilterMap, FlatMap, FromFn, FromSize, Map, OneOf, Select,
};
use proptest_core::{Any, Binding, Class, Failure, FailureKind, Fun, Outcome, Report, ShrinkTree};
use proptest_core::{fuzz, laws, option, result, string};

/// Asserts that `strategy` gives values of `T`, the simplest of which reads as `simplest`.
#[track_caller]
fn gives<T: Debug>(strategy: impl Strategy<Value = T> + Clone, simplest: &str) {
    let value = Runner::new().seed(1).find(strategy, |_| true);
    assert_eq!(format!("{:?}", value.unwrap()), simplest);
}

#[test]
fn strategies() {
    let (bytes, three): (Any<u8>, proptest_core::Just<u8>) = (proptest_core::any(), Just(3));
    gives::<(u8, [u8; 2])>((three, [&bytes; 2]), "(3, [0, 0])");
    gives::<(i8, i8, u8, f64, char)>((1..5, 2..=5, 3.., ..=-4.0, ..'z'), "(1, 2, 3, -4.0, 'a')");

    let _: Map<_, _> = bytes.prop_map(|n| n);
    let _: Filter<_, _> = bytes.prop_filter(String::from("why"), |_| true);
    let _: FilterMap<_, _> = bytes.prop_filter_map("why", Some);
    let _: FlatMap<_, _> = bytes.prop_flat_map(Just);
    let _: FromFn<_> = strategy::from_fn(|source: &mut Source| source.draw(&bytes));
    let _: FromSize<_> = strategy::sized(|size: usize| 0..=size);
    let _: OneOf<'_, u8> = one_of![&bytes, Just(1)];
    let _: [Select<u8>; 3] = [select([1]), sample::select(vec![1]), strategy::select(&[1][..])];
    let _: fn(&Any<u8>, usize) = Strategy::print_samples;

    let boxed: BoxedStrategy<u8> = one_of![2 => 5..9, 1 => Just(1)].boxed();
    gives(recursive(boxed.clone(), |inner| (inner.clone(), inner).prop_map(|it| it.0)), "1");
    gives(&boxed as &dyn Strategy<Value = u8>, "1");
    gives((from_fn(|_| Ok(1)), sized(Just), Box::new(bytes)), "(1, 0, 0)");

    let _: option::OptionOf<_> = option::of(bytes);
    let _: result::MaybeOk<_, _> = result::maybe_ok(bytes, bytes);
    let _: Subsequence<u8> = sample::subsequence([1, 2], 1..);
    let _: Shuffle<u8> = sample::shuffle([1, 2]);
    let _: string::Text<_> = string::string('a'..='z', ..);
    #[cfg(feature = "regex")]
    let _: (string::RegexText, string::RegexBytes) = (string::regex("a"), string::bytes_regex("a"));
}

#[test]
fn collections() {
    let one = SizeRange::from(1);
    let list: Collection<_, Vec<u8>> = vec(0..9, one);
    gives(list, "[0]");
    gives::<VecDeque<u8>>(collection::vec_deque(0..9, 1..2), "[0]");
    gives::<LinkedList<u8>>(collection::linked_list(0..9, 1..=2), "[0]");
    gives::<BinaryHeap<u8>>(collection::binary_heap(0..9, 1..), "[0]");
    gives::<BTreeSet<u8>>(collection::btree_set(0..9, ..2), "{}");
    gives::<HashSet<u8>>(collection::hash_set(0..9, ..=2), "{}");
    gives::<BTreeMap<u8, u8>>(collection::btree_map(0..9, 1..9, 1), "{0: 1}");
    gives::<HashMap<u8, u8>>(collection::hash_map(0..9, 1..9, ..), "{}");
}

#[test]
fn trees() -> Result<(), Box<dyn Error + Send + Sync>> {
    let tree: ShrinkTree<'_, u8> = (5..99).tree(1)?;
    let children: Vec<strategy::ShrinkTree<'_, u8>> = tree.children().collect();
    assert!(children.iter().all(|child| child.value() < tree.value()));
    assert_eq!(tree.minimize(|_: &u8| true).value(), &5);
    Ok(())
}

#[test]
fn runners_and_reports() {
    fn shown(value: &(impl Clone + Debug + Display + Send + Sync)) -> String {
        value.to_string()
    }
    fn outcome(is_fine: bool) -> impl Outcome {
        Ok::<_, ()>(is_fine)
    }
    let _ = Runner::default()
        .time(Duration::ZERO)
        .persist("name")
        .max_shrink_iters(1u64)
        .max_failures(2usize)
        .preemptions(2usize)
        .clone();
    let report: Report = Runner::new().cases(9u64).seed(7u64).exhaustive().check(0..5, |n| {
        cover!(10, n == 0, "zero");
        outcome(n < 1)
    });
    let counts: (u64, u64, u64) = (report.cases(), report.rejected(), report.seed());
    assert_eq!((report.passed(), report.exhausted(), counts), (false, false, (2, 0, 7)));
    assert!(shown(&report).contains("value = 1"));

    let class: Class<'_> = report.classes().next().unwrap();
    assert_eq!((class.table(), class.label(), class.count()), (None, "zero", 1u64));
    assert_eq!((class.percent(), class.required()), (50f64, Some(10f64)));

    let _: &[Failure] = report.failures();
    let failure: &Failure = report.failure().unwrap();
    let (original, shrunk): (&[Binding], &[Binding]) = (failure.original(), failure.shrunk());
    assert_eq!((original[0].name(), shrunk[0].value(), shrunk[0].is_free()), ("value", "1", false));
    assert_eq!(shown(&shrunk[0]), "value = 1");
    assert!(failure.message().contains("false"));
    use FailureKind::{Falsified, Flaky, GaveUp, GeneratorPanicked, Misuse, Uncovered};
    assert_eq!(failure.kind(), [Falsified, Flaky, GaveUp, GeneratorPanicked, Misuse, Uncovered][0]);

    assert_eq!(shown(&Reject::new("why")), "why");
    Runner::new().seed(1).run(|| draw(0..5) < 5).assert_passed();
}

#[derive(Debug, Arbitrary)]
#[generate(filter = |_| true, bound = "T: Arbitrary", crate = proptest_core)]
enum Derived<T> {
    #[generate(weight = 2)]
    Fields(T, #[strategy(1..5)] u8, #[generate(default)] u8),
    #[generate(skip)]
    Skipped,
}

#[derive(Debug)]
struct Manual(u8);

impl Arbitrary for Manual {
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        Ok(Self(u8::arbitrary(source)?))
    }
}

impl Strategy for Manual {
    type Value = u8;

    fn generate(&self, source: &mut Source) -> Result<u8, Reject> {
        (0..=self.0).generate(source)
    }
}

#[property(cases = 20, seed = 1, max_shrink_iters = 9, max_failures = 2, crate = proptest_core)]
#[example(derived = Derived::Skipped, n = 1)]
fn bodies(derived: Derived<bool>, #[strategy(Manual(9))] n: u8) -> Result<(), String> {
    assume!(n != 3);
    assume!(n != 4, "it is {n}");
    note!("{derived:?}");
    classify!(matches!(derived, Derived::Fields(true, 1, 0)), "label {n}");
    collect!(n);
    target!(n);
    forall!(f: Fun<str, u8>, index: Index, Manual(a): Manual, mut list: [u8; 2] in [0..9, 0..9] => {
        *index.get_mut(&mut list) = a;
        f.call("a") == f.call("a") && index.get(&list) == &list[index.index(2)]
    });
    Ok(())
}

#[property(cases = 5, seed = 1)]
#[example(text = "a", list = &[1], n = &1, word = "b")]
fn references(text: &str, list: &[u8], n: &u8, #[strategy(Just("b"))] word: &'static str) {
    let _: (&str, &[u8], &u8, &'static str) = (text, list, n, word);
    forall!(list: &mut [u8] => list.sort());
}

#[property(exhaustive, should_fail, isolate, timeout = "60s")]
fn options(n: u8) -> bool {
    n < 9
}

fn at_once<F: Future>(future: F) -> F::Output {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

#[property(time = "1ms", seed = 1, executor = at_once)]
pub async fn timed(n: u8) -> bool {
    async { n }.await == n
}

#[test]
fn fuzzing() {
    fuzz(&[7u8][..], || forall!(n: u8 => n == 7));
}

#[property(cases = 5, seed = 1)]
fn all_laws() {
    let (bytes, add, mul) = (any::<u8>(), u8::wrapping_add, u8::wrapping_mul);
    laws::commutative(bytes, add);
    laws::associative(bytes, add);
    laws::identity(bytes, add, 0);
    laws::inverse(bytes, add, u8::wrapping_neg, 0);
    laws::distributive(bytes, mul, add);
    laws::idempotent(bytes, |n| n | 1);
    laws::round_trip(bytes, u8::to_le_bytes, u8::from_le_bytes);
    laws::equivalent(bytes, |n| n / 2, |n| n >> 1);
    laws::metamorphic(bytes, |&n| n.., u8::isqrt, |before, after| before <= after);
    laws::consistent_eq(bytes);
    laws::consistent_ord(bytes);
    laws::consistent_hash(bytes);
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Count(u8);

#[state_machine(max_steps = 5, crate = proptest_core)]
impl Count {
    #[rule(when = self.0 < 9, weight = 2)]
    fn add(&mut self, #[strategy(0..9 - self.0)] n: u8) {
        self.0 += n;
    }

    #[invariant]
    fn is_small(&self) -> bool {
        self.0 < 9
    }
}

impl Model for Count {
    type Call = u8;
    type Output = u8;

    const THREADS: usize = 3;
    const MAX_CALLS: usize = 2;
    const PRECONDITION: Option<fn(&Self, &u8) -> bool> = None;

    fn calls(&self) -> impl Strategy<Value = u8> {
        0..9
    }

    fn apply(&mut self, call: &u8) -> u8 {
        self.0 + call
    }
}

#[property(cases = 5, seed = 1)]
fn histories() {
    fn run(machine: impl StateMachine) {
        stateful::run(machine);
    }
    run(Count(0));
    concurrent::run(Count(1), || 1, |system: &u8, call| system + call);
}

#[derive(Default)]
struct Sieve {
    items: stateful::Bundle<u8>,
}

#[state_machine]
impl Sieve {
    #[rule(into = items)]
    async fn put(&mut self, item: u8) -> u8 {
        item
    }

    #[rule]
    fn sift(&mut self, #[from(items)] most: u8) {
        self.items.retain(|item: &mut u8| *item <= most);
        assert_eq!(self.items.iter().count(), self.items.len());
        self.items.clear();
        assert!(self.items.is_empty());
    }
}

#[property(cases = 5, seed = 1)]
#[tokio::test]
async fn futures() {
    async fn run(machine: impl stateful::AsyncStateMachine) {
        stateful::run_async(machine).await;
    }
    async fn all<Shape, F: concurrent::Futures<Shape>>(futures: F) -> F::Outputs {
        concurrent::interleave(futures).await
    }
    run(Sieve::default()).await;
    run(Count(0)).await;
    assert_eq!(all([concurrent::cancellable(async { 1 })]).await, vec![Some(1)]);
    assert_eq!(all((async { 1 }, async { 'a' })).await, (1, 'a'));
}

#[property(exhaustive, preemptions = 1)]
fn bounded(_: bool) {}

#[cfg(feature = "shuttle")]
#[test]
fn schedules() {
    let _: Option<concurrent::FollowUps<Count>> = Count::FOLLOW_UPS;
    let report = Runner::new().cases(5).run(|| {
        concurrent::scheduled(|| true);
        concurrent::run_scheduled(Count(1), || 1, |system: &u8, call| system + call);
    });
    report.assert_passed();
}

#[cfg(all(feature = "arbitrary", feature = "rand"))]
#[test]
fn bridges() {
    use proptest_core::bridges::{DrawnRng, FromArbitrary, from_arbitrary};
    fn words(rng: &mut (impl rand_08::RngCore + rand_09::RngCore + rand_010::Rng)) -> u32 {
        rand_08::RngCore::next_u32(rng)
    }
    let bytes: FromArbitrary<u8> = from_arbitrary().clone();
    assert_eq!(Runner::new().seed(1).find(bytes, |&it| it > 0), Some(1));
    let odd = from_fn(|source: &mut Source| Ok(words(source) | 1));
    Runner::new().seed(1).check(odd, |it| it | words(&mut DrawnRng) > 0).assert_passed();
}

#[test]
fn ext() {
    use proptest_core::ext::{self, Chooser, Harness, Supply, Trial, Verdict};

    struct Dice(Supply);
    impl Chooser for Dice {
        fn supply(&mut self) -> &mut Supply {
            &mut self.0
        }
    }
    let (mut dice, mut harness) = (Dice(Supply::new(Some(1)).clone()), Harness::default());
    (harness.options, harness.usual_cases, harness.discards) = (Runner::new().seed(1), Some(9), 0);
    (harness.shrink_time, harness.timeout) = (None::<Duration>, None::<Duration>);
    (harness.is_isolated, harness.saves) = (false, false);
    let make = |dice: &mut Dice| {
        dice.supply().even_out();
        let pair = dice.pinned(|dice| dice.part(|it| (it.0.uniform(0), it.0.index(1))));
        let set = dice.set(1..=1, |dice| dice.deeper(|dice| dice.draw(&Just(Some(1)))))?;
        let odd = |dice: &mut Dice| dice.one_of(&[1, 1], |_, at| Ok((at == 1).then_some(at)));
        let one = dice.filter(std::panic::Location::caller(), &"odd".into(), odd)?;
        Ok((pair, set, one, dice.list(0..=3, |_| Ok(()))?))
    };
    let report: Option<Report> = harness.run("", &mut |trial: Trial<'_>| {
        trial.bind("value", |source| dice.borrowing(source, make));
        let [_, _, fail] =
            [Verdict::Pass, Verdict::Discard(String::new()), Verdict::Fail(String::new(), None)];
        trial.judge(|| fail);
    });
    let again = dice.replaying(report.unwrap().failure().unwrap(), |dice| dice.part(make));
    assert_eq!(again.unwrap().unwrap(), ((0, 0), vec![1], 1, vec![]));
    let _: (fn(&str), Result<(), String>) = (ext::warn, ext::catch(|| ()));
}

#[test]
fn generators_for_services() {
    use proptest_core::io::{self, FaultStrategy, Faults, Faulty};

    let _: [string::Address; 3] = [string::hostname(), string::url(), string::email()];
    gives::<String>(string::email(), "\"a@a.aa\"");

    let kind = std::io::ErrorKind::Other;
    let _: FaultStrategy = io::faults().with_errors_of([kind]).without_interrupts().within(9);
    gives::<Faults>(io::faults().with_errors(), "[]");
    let faults = Faults::default().short_at(1).interrupted_at(2).pending_at(3).error_at(4, kind);
    let mut stream: Faulty<Faulty<u8>> = faults.reader(faults.writer(7));
    *stream.get_mut().get_mut() += 1;
    assert_eq!((faults.error_offset(), stream.has_failed()), (Some(4), false));
    assert_eq!(stream.into_inner().get_ref(), &8);

    #[cfg(feature = "abnf")]
    let _: (string::AbnfText, string::AbnfBytes) =
        (string::abnf("a = BIT", "a"), string::bytes_abnf("a = BIT", "a"));
    #[cfg(feature = "serde")]
    {
        let numbers: proptest_core::bridges::FromSerde<u8> = proptest_core::bridges::from_serde();
        gives::<u8>(numbers.names(["a"]).strings(Just("a")), "0");
    }
}
