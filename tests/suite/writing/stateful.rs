//! Tests of `#[state_machine]` and `stateful::run`.

use std::cell::RefCell;

use proptest_core::prelude::*;
use proptest_core::{FailureKind, stateful};

use crate::project::Project;
use crate::support::{SEEDS, assert_contains, failure, runner};

/// Asserts that, from every seed, `case` shrinks to bindings with these values.
#[track_caller]
fn assert_trace(expected: &[&str], case: impl Fn()) {
    for seed in SEEDS {
        let report = Runner::new().seed(seed).run(&case);
        let shrunk = failure(&report, FailureKind::Falsified).shrunk();
        assert_eq!(Vec::from_iter(shrunk.iter().map(|step| step.value())), expected, "{report}");
    }
}

/// A machine that opens and closes handles, with a bug that needs three handles to be open at once.
#[derive(Default)]
struct Files {
    open: Vec<u32>,
    made: u32,
}

#[state_machine]
impl Files {
    #[rule]
    fn open(&mut self) {
        self.made += 1;
        self.open.push(self.made);
    }

    #[rule(when = !self.open.is_empty())]
    fn close(&mut self, #[strategy(0..self.open.len())] nth: usize) {
        self.open.remove(nth);
    }

    #[rule]
    fn read(
        &self,
        #[strategy(select(self.open.clone()))] file: u32,
        #[strategy(file..)] len: u32,
    ) -> Result<(), String> {
        assert!(self.open.contains(&file) && len >= file, "a step left its domain");
        if self.open.len() >= 3 && len > 10 { Err(format!("cannot read {file}")) } else { Ok(()) }
    }
}

#[test]
fn arguments_come_from_the_state_and_shrink_with_the_steps() {
    let trace = ["open()", "open()", "open()", "read(file = 1, len = 11)"];
    assert_trace(&trace, || stateful::run(Files::default()));
}

#[test]
fn a_failure_is_a_numbered_list_that_ends_at_the_failing_step() {
    let report = runner().run(|| stateful::run(Files::default()));
    let list = "    1. open()\n    2. open()\n    3. open()\n    4. read(file = 1, len = 11)  // any value: file\n\n";
    assert_contains(&report.to_string(), list);
    let failure = failure(&report, FailureKind::Falsified);
    assert_eq!(failure.message(), "the rule `read` gave `Err(\"cannot read 1\")`");
    assert!(failure.original().last().unwrap().value().starts_with("read("));
}

struct Bounded<T> {
    items: Vec<T>,
    room: usize,
}

#[state_machine]
impl<T: Arbitrary> Bounded<T> {
    #[rule]
    fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[rule(when = !self.items.is_empty())]
    fn pop(&mut self) {
        self.items.pop().expect("the precondition holds");
    }

    #[cfg(any())]
    #[rule]
    fn absent(&mut self, _: Absent) {}

    #[invariant]
    fn fits(&self) -> bool {
        self.items.len() <= self.room
    }
}

#[test]
fn the_initial_state_shrinks_too() {
    assert_trace(&["2", "push(item = false)", "push(item = false)", "push(item = false)"], || {
        forall!(room in 2..20usize => stateful::run(Bounded::<bool> { items: Vec::new(), room }));
    });
}

#[test]
fn invariants_are_checked_before_the_first_step() {
    let report = runner().run(|| stateful::run(Bounded { items: vec![()], room: 0 }));
    let failure = failure(&report, FailureKind::Falsified);
    assert_eq!(
        (failure.message(), failure.shrunk().len()),
        ("the invariant `fits` gave `false`", 0)
    );
}

#[test]
fn some_cases_keep_to_one_rule_for_long() {
    let pushes = ["push(item = ())"; 61];
    assert_trace(&pushes, || stateful::run(Bounded::<()> { items: Vec::new(), room: 60 }));
}

/// A machine that appends a letter to a string at each step.
struct Letters<'a>(&'a RefCell<String>);

#[state_machine(max_steps = 3)]
impl Letters<'_> {
    #[rule(weight = 9)]
    fn often(&self) {
        self.0.borrow_mut().push('o');
    }

    #[rule(when = !self.0.borrow().ends_with('s'))]
    fn seldom(&self) {
        self.0.borrow_mut().push('s');
    }

    #[rule(when = self.0.borrow().len() > 3)]
    fn never(&self) {}
}

/// Runs `Letters`, and returns the string of each test case and the report. Each case also draws
/// from `salt`, which can make the domain too large to enumerate.
fn words(runner: Runner, salt: impl Strategy) -> (Vec<String>, String) {
    let mut words = Vec::new();
    let report = runner.check(salt, |_| {
        let word = RefCell::default();
        stateful::run(Letters(&word));
        words.push(word.into_inner());
    });
    (words, report.to_string())
}

#[test]
fn steps_keep_to_their_bound_weights_and_preconditions() {
    let (words, _) = words(runner().cases(2000), any::<u64>());
    assert_eq!(words.iter().map(String::len).max(), Some(3));
    assert!(words.iter().all(|word| !word.contains("ss")));
    let count = |letter| words.concat().matches(letter).count();
    assert!((3 * count('s')..12 * count('s')).contains(&count('o')));
}

#[test]
fn a_short_machine_is_enumerated_and_its_pass_counts_the_rules() {
    let (mut words, report) = words(runner().exhaustive(), Just(()));
    words.sort();
    assert_eq!(words, ["", "o", "oo", "ooo", "oos", "os", "oso", "s", "so", "soo", "sos"]);
    assert!(report.starts_with("OK, passed all 11 cases"), "{report}");
    assert_contains(&report, "Steps of `Letters");
    assert_contains(&report, "65.2%  15  █████████████▏        often");
    assert_contains(&report, "the rule `never` of `Letters");
}

#[test]
fn a_pass_warns_of_a_rule_that_seldom_gets_past_its_opening_assume() {
    struct Picky;

    #[state_machine]
    impl Picky {
        #[rule]
        fn seldom(&self, #[strategy(0..1000)] n: u32) {
            assume!(n % 50 == 37);
        }

        #[rule]
        fn often(&self, is_fine: bool) {
            assume!(is_fine);
        }
    }

    let report = runner().run(|| stateful::run(Picky));
    assert_eq!((report.passed(), report.rejected()), (true, 0), "{report}");
    let text = report.to_string();
    assert_contains(&text, "warning: the rule `seldom` of `Picky` got through only ");
    assert_eq!(text.matches("warning").count(), 1, "{report}");
}

#[test]
fn a_pass_warns_of_a_rule_whose_later_assume_rejects_its_cases() {
    struct Late(u64);

    #[state_machine(max_steps = 5)]
    impl Late {
        #[rule]
        fn set(&mut self, n: u64) {
            self.0 = n;
        }

        #[rule]
        fn spoil(&mut self) {
            self.0 = 0;
            assume!(self.0 > 0);
        }
    }

    let report = runner().run(|| stateful::run(Late(0)));
    assert!(report.passed() && report.rejected() > 0, "{report}");
    assert_contains(&report.to_string(), "the rule `spoil` of `Late` got through only 0 of ");
}

#[test]
fn a_rule_may_take_references() {
    struct Reader;

    #[state_machine]
    impl Reader {
        #[rule]
        fn read(&self, text: &str, #[strategy(vec(1..9, ..))] bytes: &[u8]) -> bool {
            text.is_empty() || bytes.len() < 2
        }
    }

    assert_trace(&["read(text = \"a\", bytes = [1, 1])"], || stateful::run(Reader));
}

#[test]
fn a_machine_stops_when_no_rule_may_run() {
    struct Once(bool);

    #[state_machine]
    impl Once {
        #[rule(when = !self.0)]
        fn r#use(&mut self, _: u64) {
            assert!(!std::mem::replace(&mut self.0, true));
        }
    }

    let report = runner().run(|| stateful::run(Once(false)));
    assert_eq!((report.passed(), report.cases(), report.rejected()), (true, 256, 0));
}

#[test]
fn a_trace_is_saved_replayed_and_isolated() {
    let project = Project::new("machines", "machines.rs");
    let failing = "4. add(n = 1)";
    let saved = "forall-regressions/it/sums.txt";
    let first = project.test("sums", &[]);
    first.fails_with(failing).fails_with(saved);
    assert_contains(&project.read(saved), "step 4 = add(n = 1)");

    let token = first.after("FORALL_REPLAY=").split(' ').next().unwrap();
    let replay = [("FORALL_REPLAY", token), ("FORALL_PERSIST", "0")];
    project.test("sums", &replay).fails_with(failing);
    project.test("sums", &[("FORALL_CASES", "1")]).fails_with(failing).fails_with("saved");
    project.test("aborts", &[]).fails_with(failing);
    project.test("passes --nocapture", &[]).passes_with("Steps of `Sum`:");
}

#[test]
fn a_machine_needs_a_running_case() {
    let message = crate::support::panic_message(|| stateful::run(Files::default()));
    assert_contains(&message, "`stateful::run` needs a running case");
}
