//! Checks that each race is found within the default budget and shrinks to its fewest preemptions,
//! and that no correct version fails.

use forall_races::{Version, races};
use proptest_core::Runner;

const SEEDS: u64 = 4;

#[test]
fn each_race_is_found_and_shrunk() {
    let mut executions = 0;
    let mut misses = Vec::new();
    for race in races() {
        for seed in 0..SEEDS {
            let Some(find) = race.find(&Runner::new().seed(seed)) else {
                misses.push((race.name, seed));
                continue;
            };
            assert_eq!(find.preemptions, race.fewest, "`{}`, seed {seed}", race.name);
            executions += find.executions;
        }
    }
    // In the benchmark, about one seed in six misses `two_rare_paths`, so one miss of it is
    // allowed.
    assert!(matches!(misses[..], [] | [("two_rare_paths", _)]), "{misses:?}");
    assert!(executions <= 6000, "finding them took {executions} executions");
}

#[test]
fn no_sound_version_fails() {
    for race in races() {
        let report = race.run(&Runner::new().seed(1).cases(200), Version::Sound);
        assert_eq!(report.to_string(), "OK, passed 200 cases", "`{}`", race.name);
    }
}

#[test]
fn none_can_do_with_fewer_preemptions() {
    let is_small = |name: &str| {
        !["one_of_ten", "many_rounds", "two_rare_paths", "overdraft", "check_then_act"]
            .contains(&name)
            && !name.starts_with("aba")
    };
    for race in races().iter().filter(|race| race.fewest > 0 && is_small(race.name)) {
        race.run(&Runner::new().exhaustive().preemptions(race.fewest - 1), Version::Racy)
            .assert_passed();
    }
}
