//! Races that measure how well schedules are searched and shrunk. Each has a sound version too.

#![forbid(unsafe_code)]

mod futures;
mod models;
pub mod peers;
mod threads;

use proptest_core::{Report, Runner, concurrent};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Racy,
    Sound,
}

pub struct Race {
    pub name: &'static str,
    /// The preemptions that it needs.
    pub fewest: usize,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub enum Body {
    /// It draws nothing, so shuttle can run it too.
    Threads(fn(Version)),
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

/// One search that has found a race.
#[derive(Clone, Copy)]
pub struct Find {
    /// With the one that failed.
    pub executions: u64,
    /// In the schedule that is reported. A switch is any change of task.
    pub switches: usize,
    pub preemptions: usize,
}

impl Race {
    pub fn run(&self, runner: &Runner, version: Version) -> Report {
        match self.body {
            Body::Threads(body) => runner.run(|| concurrent::scheduled(move || body(version))),
            Body::Property(body) => runner.run(|| body(version)),
        }
    }

    pub fn find(&self, runner: &Runner) -> Option<Find> {
        let report = self.run(runner, Version::Racy);
        let text = report.failure()?.to_string();
        assert_eq!(report.failure()?.kind(), proptest_core::FailureKind::Falsified, "{report}");
        let story = text.lines().skip_while(|line| !line.contains("schedule = ")).skip(1);
        let turns = story.map_while(|line| line.strip_prefix("        ")).map(|line| {
            line.strip_prefix("... ").and_then(|it| it.split(' ').next()?.parse().ok()).unwrap_or(1)
        });
        let count = text
            .split_once("schedule = ")
            .and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        let switches = turns.sum::<usize>().saturating_sub(1);
        Some(Find { executions: report.cases(), switches, preemptions: count.unwrap_or(0) })
    }
}
