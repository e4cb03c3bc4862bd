//! Tests of state machines whose rules pass values to later rules, draw in their bodies, or await.

use std::cell::RefCell;

use proptest_core::FailureKind::{Falsified, Misuse};
use proptest_core::prelude::*;
use proptest_core::stateful::{self, Bundle};
use tokio::task::yield_now;

use crate::support::{
    SEEDS, Scratch, assert_contains, assert_shrinks_to, block_on, failure, runner,
};

#[derive(Default)]
struct Files {
    files: Bundle<Vec<u8>>,
    forks: Bundle<usize>,
}

#[state_machine]
impl Files {
    #[rule(into = files)]
    fn create(&mut self) -> Vec<u8> {
        Vec::new()
    }

    #[rule]
    fn write(&mut self, #[from(files)] file: &mut Vec<u8>, #[strategy(0..=file.len())] at: usize) {
        file.insert(at, 0);
    }

    #[rule(into = forks)]
    fn fork(&mut self, #[from(files)] file: &[u8]) -> Option<usize> {
        Some(file.len()).filter(|&len| len > 0)
    }

    #[rule]
    fn merge(
        &mut self,
        #[from(files)] a: Vec<u8>,
        #[from(files)] b: &[u8],
        #[from(forks)] fork: usize,
    ) -> bool {
        !(a.len() > fork && b.is_empty())
    }
}

#[test]
fn a_trace_names_its_values_and_shrinks_around_them() {
    let traces = SEEDS.map(|seed| {
        let report = Runner::new().seed(seed).run(|| stateful::run(Files::default()));
        let steps = failure(&report, Falsified).shrunk().iter().map(|step| step.value().to_owned());
        Vec::from_iter(steps)
    });
    let shortest = Vec::from_iter(traces.filter(|steps| steps.len() == 6));
    assert!(shortest.len() >= 8, "{shortest:?}");
    assert_eq!(shortest[0][..2], ["f1 = create()", "f2 = create()"]);
    assert_contains(&shortest[0][5], ", fork = f3)");
}

struct Tickets<'a> {
    tickets: Bundle<u8>,
    log: &'a RefCell<String>,
}

#[state_machine(max_steps = 3)]
impl Tickets<'_> {
    #[rule(into = tickets)]
    fn issue(&mut self) -> u8 {
        self.log.borrow_mut().push('+');
        self.log.borrow().matches('+').count() as u8
    }

    #[rule]
    fn redeem(&mut self, #[from(tickets)] ticket: u8) {
        *self.log.borrow_mut() += &ticket.to_string();
    }
}

#[test]
fn handles_are_enumerated_and_used_up() {
    let mut all = Vec::new();
    let report = runner().exhaustive().run(|| {
        let log = RefCell::default();
        stateful::run(Tickets { tickets: Bundle::default(), log: &log });
        all.push(log.into_inner());
    });
    report.assert_passed();
    all.sort();
    assert_eq!(all, ["", "+", "++", "+++", "++1", "++2", "+1", "+1+"]);
}

struct Labels<'a> {
    labels: Bundle<char>,
    read: &'a mut String,
}

#[state_machine]
impl Labels<'_> {
    #[rule(into = labels)]
    fn make(&mut self, label: char) -> char {
        label
    }

    #[rule]
    fn read(&mut self, #[from(labels)] label: &char) {
        self.read.push(*label);
    }
}

/// The saved file holds one trace, and then copies of it that each lack one of the steps that make
/// a label.
#[test]
fn a_handle_keeps_its_meaning_when_other_steps_are_deleted() {
    let mut all = Vec::new();
    let file = Scratch::copy_of("handles");
    let report = runner().cases(1).persist(&file.name).run(|| {
        let mut read = String::new();
        stateful::run(Labels { labels: Bundle::default(), read: &mut read });
        all.push(read);
    });
    report.assert_passed();
    all[..4].sort();
    assert_eq!(all[..4], ["ab", "ca", "cab", "cb"]);
}

#[derive(Default)]
struct Sessions {
    sessions: Bundle<u8>,
    closed: u8,
}

#[state_machine]
impl Sessions {
    #[rule(into = sessions)]
    async fn open(&mut self) -> Result<u8, String> {
        yield_now().await;
        if self.closed < 2 { Ok(0) } else { Err("no more".into()) }
    }

    #[rule]
    async fn query(&mut self, #[from(sessions)] session: &mut u8) {
        assume!(
            async {
                yield_now().await;
                *session < 2
            }
            .await
        );
        *session += draw(1..=2);
    }

    #[rule]
    fn close(&mut self, #[from(sessions)] session: u8) {
        self.closed += session;
    }

    #[invariant]
    async fn is_bounded(&self) -> bool {
        yield_now().await;
        self.sessions.iter().all(|&session| session <= 3)
    }
}

#[test]
fn rules_await_and_a_draw_is_shown_with_its_step() {
    let report = runner().run(|| block_on(stateful::run_async(Sessions::default())));
    let text = failure(&report, Falsified).to_string();
    assert_contains(&text, "    1. s1 = open()\n    2. query(session = s1)\n        draw at ");
    assert_contains(&text, " = 2\n    3. close(session = s1)\n    4. s2 = open()\n");
    assert_contains(&text, "the rule `open` gave `Err(\"no more\")`");
}

#[derive(Default)]
struct Counter {
    counts: Bundle<u8>,
    refusals: u8,
}

#[state_machine]
impl Counter {
    #[rule(into = counts, when = self.counts.is_empty())]
    fn start(&mut self) -> u8 {
        assert_eq!(self.refusals, 0, "the value was lost");
        0
    }

    #[rule]
    async fn refuse(&mut self, #[from(counts)] _count: &u8) {
        assume!({
            self.refusals += 1;
            false
        });
    }

    #[invariant]
    fn is_patient(&self) -> bool {
        self.refusals < 2
    }
}

#[test]
fn a_step_that_is_turned_down_returns_what_it_borrowed() {
    let steps =
        ["step 1 = c1 = start()", "step 2 = refuse(_count = c1)", "step 3 = refuse(_count = c1)"];
    assert_shrinks_to(&steps, || block_on(stateful::run_async(Counter::default())));
}

#[test]
fn two_machines_at_once_are_refused() {
    let machine = || stateful::run_async(Sessions::default());
    let report = runner().run(|| block_on(async { _ = tokio::join!(machine(), machine()) }));
    assert_contains(failure(&report, Misuse).message(), "two state machines cannot run at once");
}

#[test]
fn a_rule_may_give_a_result_and_a_bundle_may_be_sifted() {
    struct Sieve<'a> {
        numbers: Bundle<u8>,
        seen: &'a mut Vec<u8>,
    }
    #[state_machine(max_steps = 3)]
    impl Sieve<'_> {
        #[rule(into = numbers)]
        fn one(&mut self) -> Result<u8, ()> {
            Ok(1)
        }
        #[rule(into = numbers)]
        fn two(&mut self) -> Result<Option<u8>, ()> {
            Ok(Some(2))
        }
        #[rule]
        fn sift(&mut self) {
            self.numbers.retain(|number| std::mem::replace(number, 20) == 2);
            assert!(self.numbers.iter().all(|number| *number == 20));
            self.seen.push(100 + self.numbers.iter().count() as u8);
        }
        #[rule]
        fn read(&mut self, #[from(numbers)] number: &u8) {
            self.seen.push(*number);
        }
    }
    let mut seen = Vec::new();
    runner()
        .exhaustive()
        .run(|| stateful::run(Sieve { numbers: Bundle::default(), seen: &mut seen }))
        .assert_passed();
    seen.sort();
    seen.dedup();
    assert_eq!(seen, [1, 2, 20, 100, 101, 102]);
}
