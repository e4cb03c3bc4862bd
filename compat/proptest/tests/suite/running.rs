//! Tests of options, environment variables and saved files. The ignored tests are fixtures, which
//! the other tests run in a child process and a temporary folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use proptest::prelude::*;
use proptest::test_runner::{FileFailurePersistence, TestError, TestRunner};

use crate::runner;

/// Creates an empty temporary folder with the given name.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("forall-proptest").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs the ignored test `test` in `folder` with `variables` set, and asserts that its output
/// contains all of `parts`.
#[track_caller]
fn assert_prints(folder: &Path, test: &str, variables: &[(&str, &str)], parts: &[&str]) {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--ignored", "--exact", "--show-output", &format!("running::{test}")])
        .env_clear();
    command.current_dir(folder).env("CARGO_MANIFEST_DIR", folder).env("FORALL_SEED", "1");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in:\n{text}");
}

proptest! {
    #[test]
    #[ignore]
    fn fails(list: Vec<u8>, limit in 5..9usize) {
        prop_assert_eq!(list.len() / limit, 0, "too long");
    }

    #[test]
    #[ignore]
    fn crashes(n: u8) {
        if n > 9 {
            std::process::abort();
        }
    }

    #[test]
    #[ignore]
    fn hangs(is_stuck: bool) {
        if is_stuck {
            loop {
                std::thread::park();
            }
        }
    }
}

#[test]
#[ignore]
fn passes() {
    let store = FileFailurePersistence::Direct("seeds.txt");
    proptest!(ProptestConfig::with_failure_persistence(store), |(_: u64)| {});
}

#[test]
#[ignore]
fn has_a_rare_bug() {
    let store = FileFailurePersistence::Direct("seeds.txt");
    proptest!(ProptestConfig::with_failure_persistence(store), |(mut rare in 0..1_000_000_000u64, tag in "[a-z]@[a-z]+")| {
        rare *= 7;
        prop_assert!(rare != 6_634_118_148 || tag != "x@yz");
    });
}

#[test]
#[ignore]
fn fails_on_threads() {
    let large_stack = std::thread::Builder::new().stack_size(8 << 20);
    let thread = if env::var_os("NAMED").is_some() {
        large_stack.name("worker".into())
    } else {
        large_stack
    };
    thread.spawn(|| proptest!(|(n in 0..1000u32)| prop_assert!(n < 500))).unwrap().join().unwrap();
}

#[test]
fn a_failure_on_a_spawned_thread_is_saved_under_the_name_of_its_test() {
    for variables in [&[][..], &[("NAMED", "1")]] {
        let folder = folder("threads");
        assert_prints(
            &folder,
            "fails_on_threads",
            variables,
            &["Saved to forall-regressions/suite/running/fails_on_threads.txt"],
        );
        assert_prints(&folder, "fails_on_threads", variables, &["on the case saved at", "n = 500"]);
    }
}

#[test]
fn a_failure_is_reported_by_name_saved_and_replayed() {
    let folder = folder("saved");
    let report = [
        "list = [0, 0, 0, 0, 0]\n    limit = 5",
        "too long",
        "at compat/proptest/tests/suite/running.rs",
    ];
    assert_prints(&folder, "fails", &[("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1")], &report);
    assert!(!folder.join("forall-regressions").exists());
    assert_prints(&folder, "fails", &[], &["Saved to forall-regressions/suite/running/fails.txt"]);
    assert_prints(
        &folder,
        "fails",
        &[("PROPTEST_CASES", "1")],
        &["on the case saved at", report[0]],
    );
}

#[test]
fn variables_are_obeyed_or_named() {
    let folder = folder("variables");
    assert_prints(
        &folder,
        "passes",
        &[("PROPTEST_CASES", "7"), ("FORALL_CASES", "9")],
        &["passed 7 cases"],
    );
    assert_prints(&folder, "passes", &[("FORALL_CASES", "9")], &["passed 9 cases"]);
    assert_prints(
        &folder,
        "passes",
        &[("PROPTEST_CASES", "0")],
        &["has tested nothing", "1 passed"],
    );
    let wrong = [("PROPTEST_CASES", "many"), ("PROPTEST_CASE", "1")];
    assert_prints(
        &folder,
        "passes",
        &wrong,
        &["it takes a whole number", "no such option", "passed 256 cases"],
    );
}

#[test]
fn the_values_beside_proptests_seeds_are_replayed_and_its_file_is_left_alone() {
    let folder = folder("seeds");
    let seeds = "\u{feff}# A heading.\r\ncc 12ab # shrinks to of_another_test = 7\r\n\
                 cc 34cd # shrinks to mut rare = 9999999999, tag = \"ab\"\r\n\
                 cc 56ef # shrinks to mut rare = 947731164, tag = \"x@yz\"\r\n";
    fs::write(folder.join("seeds.txt"), seeds).unwrap();
    let parts = [
        "on the case saved at seeds.txt:4",
        "rare = 947731164",
        "no choices were found that give `mut rare = 9999999999",
        "1 failed",
    ];
    assert_prints(&folder, "has_a_rare_bug", &[], &parts);
    assert_eq!(fs::read_to_string(folder.join("seeds.txt")).unwrap(), seeds);
}

#[test]
fn a_crash_is_shrunk_and_saved_with_no_option_set() {
    let folder = folder("crash");
    assert_prints(&folder, "crashes", &[], &["    n = 10\n", "Saved to"]);
    assert_prints(&folder, "crashes", &[], &["on the case saved at", "1 failed"]);
}

#[test]
fn a_crash_and_a_hang_are_shrunk_in_a_child() {
    let folder = folder("children");
    assert_prints(&folder, "crashes", &[("PROPTEST_FORK", "true")], &["n = 10", "1 failed"]);
    assert_prints(
        &folder,
        "hangs",
        &[("PROPTEST_TIMEOUT", "300")],
        &["is_stuck = true", "1 failed"],
    );
}

#[test]
fn rejections_abort_a_run_unless_they_are_allowed_for() {
    let rare =
        |n: u64| if n % 1009 == 1008 { Ok(()) } else { Err(TestCaseError::reject("common")) };
    let is_abort = |result, words| matches!(result, Err(TestError::Abort(reason)) if reason.message().starts_with(words));
    let never = runner().run(&any::<u64>(), |_| Err(TestCaseError::reject("always")));
    assert!(is_abort(never, "Too many global rejects"));
    let never = runner().run(&any::<u64>().prop_filter("none", |_| false), |_| Ok(()));
    assert!(is_abort(never, "Too many local rejects"));
    let config =
        ProptestConfig { cases: 30, max_global_rejects: 1_000_000, ..runner().config().clone() };
    assert_eq!(TestRunner::new(config).run(&any::<u64>(), rare), Ok(()));
}

#[test]
fn shrinking_ends_when_its_time_is_up() {
    let config = ProptestConfig { max_shrink_time: 1, ..runner().config().clone() };
    let result = TestRunner::new(config).run(&any::<u64>(), |n| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        prop_assert!(n < 1_234_567);
        Ok(())
    });
    assert!(matches!(result, Err(TestError::Fail(_, n)) if n > 1_234_567));
}

#[test]
fn the_report_says_that_time_has_ended_the_shrinking() {
    assert_prints(&folder("late"), "is_late", &[], &["a longer FORALL_MAX_SHRINK_TIME"]);
}

#[test]
#[ignore]
fn is_late() {
    shrinking_ends_when_its_time_is_up();
}

/// A saved case may hold only the seed of a generator, so these values are part of the saved format.
#[test]
fn a_seed_gives_the_same_words_and_characters_in_every_release() {
    use proptest::test_runner::{RngAlgorithm, TestRng};

    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, b"saved");
    assert_eq!(
        [rng.next_u64(), rng.next_u64()],
        [833_394_625_614_127_829, 16_107_549_632_261_438_747]
    );
    let select = || proptest::char::select_char(&mut rng, &[], &[], &['a'..='\u{FFF}']);
    assert_eq!(String::from_iter(std::iter::repeat_with(select).take(4)), "nqnh");
}

#[test]
fn a_run_of_no_cases_replays_the_saved_ones() {
    let folder = folder("no-cases");
    assert_prints(&folder, "fails", &[("PROPTEST_CASES", "0")], &["1 passed"]);
    assert_prints(&folder, "fails", &[], &["1 failed"]);
    assert_prints(&folder, "fails", &[("PROPTEST_CASES", "0")], &["too long", "1 failed"]);
}
