//! One job for each feature of forall's own interface.

use std::future::poll_fn;
use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use proptest_core::prelude::*;
use proptest_core::stateful::{self, Bundle};
use proptest_core::string::regex;
use proptest_core::{concurrent, laws};

use crate::SIZE;

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

#[property(seed = 1, cases = *SIZE as u64)]
fn cases(a: u64, b: u64) {
    black_box((a, b));
}

#[property(seed = 1, cases = *SIZE as u64, isolate)]
fn isolated(a: u64, b: u64) {
    black_box((a, b));
}

#[property(seed = 1, cases = *SIZE as u64, executor = block_on)]
async fn asynchronous(a: u64, b: u64) {
    black_box(async { (a, b) }.await);
}

#[property(seed = 1, cases = *SIZE as u64)]
fn classes(a: u64, b: u64) {
    classify!(a < b, "ascending");
    cover!(1, a > b, "descending");
}

#[property(seed = 1, cases = *SIZE as u64)]
fn climbing(list: [u16; 8]) {
    target!(list.iter().map(|&number| u32::from(number)).sum::<u32>());
}

#[property(seed = 1, cases = *SIZE as u64)]
fn precondition(list: Vec<u32>) {
    assume!(list.is_sorted());
}

#[property(seed = 1, exhaustive)]
fn enumeration(#[strategy(0..*SIZE)] number: usize, flag: bool) {
    black_box((number, flag));
}

#[property(seed = 1, cases = 20)]
#[example(bytes = (0..*SIZE).map(|number| (number * 7) as u8).collect())]
fn example(bytes: Vec<u8>) {
    black_box(bytes);
}

#[property(seed = 1, should_fail)]
#[example(text = "key = 1\n".repeat(*SIZE / 8) + "[[[[end")]
fn failing_example(text: String) -> bool {
    !text.ends_with("[[[[end")
}

#[property(seed = 1, cases = 100)]
fn nested() {
    for round in 0..*SIZE {
        forall!(number in 0..=round => number <= round);
    }
}

#[derive(Arbitrary, Debug)]
enum Expression {
    Number(i32),
    Sum(Box<Expression>, Box<Expression>),
}

impl Expression {
    fn value(&self) -> i32 {
        match self {
            Self::Number(number) => *number,
            Self::Sum(left, right) => left.value().wrapping_add(right.value()),
        }
    }
}

#[property(seed = 1, cases = 20)]
fn derived(#[strategy(vec(any(), *SIZE))] expressions: Vec<Expression>) {
    black_box(expressions.iter().map(Expression::value).max());
}

#[property(seed = 1, cases = 20)]
fn pattern(#[strategy(regex(format!(r"(\w{{1,8}} ){{{}}}", *SIZE)))] text: String) {
    black_box(text);
}

#[property(seed = 1, cases = *SIZE as u64)]
fn law() {
    laws::associative(any(), u32::wrapping_add);
}

struct Files {
    files: Bundle<u32>,
    limit: usize,
}

#[state_machine(max_steps = 10 * *SIZE)]
impl Files {
    #[rule(into = files, weight = 3)]
    fn open(&mut self, number: u32) -> u32 {
        number
    }

    #[rule]
    fn read(&mut self, #[from(files)] file: &u32) {
        black_box(file);
    }

    #[rule]
    fn close(&mut self, #[from(files)] file: u32) {
        black_box(file);
    }

    #[invariant]
    fn few_are_open(&self) -> bool {
        self.files.len() < self.limit
    }
}

#[property(seed = 1, cases = 30)]
fn machine() {
    stateful::run(Files { files: Bundle::default(), limit: usize::MAX });
}

#[property(seed = 1, should_fail)]
fn failing_machine() {
    stateful::run(Files { files: Bundle::default(), limit: *SIZE });
}

#[property(seed = 1, cases = 30, executor = block_on)]
async fn futures() {
    let pause = || {
        let mut pauses_left = 2;
        poll_fn(move |context| {
            context.waker().wake_by_ref();
            pauses_left -= 1;
            if pauses_left < 0 { Poll::Ready(()) } else { Poll::Pending }
        })
    };
    concurrent::interleave((0..*SIZE).map(|_| pause())).await;
}

#[property(seed = 1, should_fail)]
fn failing_set(
    #[strategy(collection::hash_set(any(), ..2 * *SIZE))] set: std::collections::HashSet<u32>,
) -> bool {
    set.len() < *SIZE
}

#[derive(Arbitrary, Debug)]
#[expect(dead_code, reason = "it is only printed")]
struct Line {
    sku: String,
    quantity: u32,
}

#[test]
fn failing_request() {
    let mut runs = 0;
    let report = Runner::new().seed(1).check(any::<Vec<Line>>(), |lines| {
        runs += 1;
        format!("{lines:?}").len() < *SIZE
    });
    println!(
        "\nresult: {runs} / {}",
        report.failure().expect("a request is too long").shrunk()[0].value().len()
    );
}

#[property(seed = 1, max_shrink_iters = 0)]
#[should_panic(expected = "bytes = ")]
fn failing_bytes(#[strategy(vec(any(), *SIZE))] bytes: Vec<u8>) -> bool {
    bytes.is_empty()
}
