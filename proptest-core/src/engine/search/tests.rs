//! Tests of the search loop and its explorers, against an executor that runs no real property.

use forall_protocol::shard::Shard;

use super::explore::{Explorer, Next};
use super::run::{Abort, Run};
use super::{Plan, Search};
use crate::engine::case::{Fault, Status};
use crate::engine::execute::{Execution, Executor, Purpose, Request};
use crate::engine::triage::TriageOptions;
use crate::panics::{Panic, SourceLocation};
use crate::report::{FailureKind, FailureMode, Origin, Report};
use crate::source::{DeadEnd, Obstacle, PathEnd, Reject};

/// An executor that gives each searched case a status by the index of its seed, and gives a rerun
/// the status of the last searched case.
struct Fake {
    judge: fn(u64) -> Status,
    searched: Vec<(u64, Origin)>,
}

impl Executor for Fake {
    fn run(&mut self, request: Request) -> Execution {
        if let Purpose::Search(origin) = request.purpose {
            self.searched.push((request.input.seed.index, origin));
        }
        let mut execution = Execution {
            status: (self.judge)(self.searched.last().unwrap().0),
            ..Execution::default()
        };
        execution.choice_path.end = PathEnd::Cut(Obstacle::TooWide);
        execution
    }

    fn dead_end(&self) -> Option<DeadEnd> {
        None
    }
}

pub(super) fn plan(cases: u64) -> Plan {
    let triage = TriageOptions {
        max_failures: 1,
        shrink_budget: 0,
        shrink_time: std::time::Duration::MAX,
        shrinks_saved_cases: false,
        case_timeout: None,
        explains: false,
        explains_fields: false,
        store: None,
        is_sandboxed: false,
        child_target: None,
    };
    let name = None;
    let time = None;
    let shard = Shard::WHOLE;
    Plan {
        name,
        cases,
        time,
        rejections: 0,
        is_exhaustive: false,
        preemptions: None,
        shard,
        seed: 1,
        examples: 0,
        samples: Vec::new(),
        dictionary: crate::generate::Dictionary::EMPTY,
        is_count_given: true,
        covers: &[],
        only_replays: false,
        replay_only_stores: Vec::new(),
        recorded: Vec::new(),
        fails_on_stale_case: false,
        triage,
    }
}

fn search(plan: Plan, judge: fn(u64) -> Status) -> (Report, Vec<(u64, Origin)>) {
    let mut fake = Fake { judge, searched: Vec::new() };
    (Search::new(&mut fake, plan).run_all(), fake.searched)
}

#[test]
fn examples_come_first_and_only_valid_generated_cases_spend_the_budget() {
    let judge =
        |index| if index == 1 { Status::Rejected(Reject::new("no")) } else { Status::Passed };
    let (report, searched) = search(Plan { examples: 1, ..plan(3) }, judge);
    let random = (0..4).map(|index| (index, Origin::RANDOM));
    assert_eq!(searched, Vec::from_iter([(0, Origin::Example(0))].into_iter().chain(random)));
    assert_eq!(report.to_string(), "OK, passed 3 cases (1 rejected)");
}

#[test]
fn a_shard_takes_its_own_seeds() {
    let (_, searched) = search(
        Plan { shard: Shard { first: 1, count: 3 }, time: Some(Default::default()), ..plan(9) },
        |_| Status::Passed,
    );
    assert_eq!(searched, [(1, Origin::RANDOM)]);
}

#[test]
fn a_run_with_no_valid_case_gives_up() {
    let (report, _) = search(plan(5), |_| Status::Rejected(Reject::new("never")));
    assert_eq!(report.failure().map(|failure| failure.kind()), Some(FailureKind::GaveUp));
}

#[test]
fn a_failure_ends_the_turn_of_an_explorer_that_has_no_end() {
    struct Endless;

    impl Explorer for Endless {
        fn next(&mut self, _: &mut Run) -> Result<Next, Abort> {
            Ok(Next::Random)
        }
    }

    let judge = |index| match index {
        700 => Status::Failed(Fault::new(
            FailureMode::Panic,
            Panic::new("bug", Some(SourceLocation("here".into()))),
        )),
        _ => Status::Passed,
    };
    let report =
        Search::new(&mut Fake { judge, searched: Vec::new() }, plan(5)).run_only(&mut Endless);
    assert_eq!((report.cases(), report.failures().len()), (701, 1));
}
