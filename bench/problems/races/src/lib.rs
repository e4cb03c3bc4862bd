//! Races that measure how well forall searches and shrinks schedules. Each also has a correct
//! version, which must pass.

#![forbid(unsafe_code)]

mod futures;
mod models;
pub mod peers;
mod threads;

use proptest_core::{Report, Runner, concurrent};

/// Whether to run the code with its race, or with the race fixed.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Racy,
    Sound,
}

/// One benchmark problem for schedules.
pub struct Race {
    pub name: &'static str,
    /// The fewest preemptions with which the race can be triggered.
    pub fewest: usize,
    pub body: Body,
}

/// The code of a race, which panics or deadlocks when the race is triggered.
#[derive(Clone, Copy)]
pub enum Body {
    /// A test of threads that draws no values, so that shuttle's own schedulers can run it too.
    Threads(fn(Version)),
    /// The body of a property, which sets up its own scheduling and may draw values.
    Property(fn(Version)),
}

pub fn races() -> Vec<Race> {
    macro_rules! list {
        ($($kind:ident $module:ident: $($name:ident $fewest:literal)*;)*) => {
            vec![$($(Race { name: stringify!($name), fewest: $fewest, body: Body::$kind($module::$name) }),*),*]
        };
    }
    list! {
        Threads threads: lost_update 1 lost_wake_up 1 lock_order 1 double_init 1 early_flag 1 stale_cache 1
            torn_read 2 one_of_ten 1 late_start 0 long_run_up 1 rare_flush 1 many_rounds 3 two_rare_paths 2;
        Property models: check_then_act 1 aba 1 aba_by_follow_ups 1;
        Property futures: overdraft 1 async_lock_order 1 missed_notice 1 overtaken 0 cancelled_write 0 cancelled_receive 1;
    }
}

/// The figures of one search that found a race.
#[derive(Clone, Copy)]
pub struct Find {
    /// The number of executions that the search took, including the one that failed.
    pub executions: u64,
    /// The number of times that the running task changes in the reported schedule.
    pub switches: usize,
    /// The number of those changes at which the previous task could have continued.
    pub preemptions: usize,
}

impl Race {
    pub fn run(&self, runner: &Runner, version: Version) -> Report {
        match self.body {
            Body::Threads(body) => runner.run(|| concurrent::scheduled(move || body(version))),
            Body::Property(body) => runner.run(|| body(version)),
        }
    }

    /// Searches for the race with `runner`, and reads the figures from its report. Returns `None`
    /// if it was not found.
    pub fn find(&self, runner: &Runner) -> Option<Find> {
        let report = self.run(runner, Version::Racy);
        let text = report.failure()?.to_string();
        assert_eq!(report.failure()?.kind(), proptest_core::FailureKind::Falsified, "{report}");
        let listing = text.lines().skip_while(|line| !line.contains("schedule = ")).skip(1);
        let turns = listing.map_while(|line| line.strip_prefix("        ")).map(|line| {
            line.strip_prefix("... ")
                .and_then(|rest| rest.split(' ').next()?.parse().ok())
                .unwrap_or(1)
        });
        let count = text
            .split_once("schedule = ")
            .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        let switches = turns.sum::<usize>().saturating_sub(1);
        Some(Find { executions: report.cases(), switches, preemptions: count.unwrap_or(0) })
    }
}
