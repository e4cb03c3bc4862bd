//! Tests of what `mutate` and `report` do with properties of our library, such as showing
//! counterexamples.

use crate::support::{Project, Run, text};

const LIBRARY: &str = "src/lib.rs";
const BOUNDARY: &str = "replace `<` with `<=` in `Interval::overlaps`";

fn mutate(words: &str) -> Run {
    Project::intervals().run(&format!("mutate --skip-test wrong {words}")).exits(0)
}

#[test]
#[ignore = "builds the library"]
fn a_generator_that_never_makes_touching_intervals_does_not_trigger_the_boundary() {
    mutate("never_touching --file lib.rs")
        .finds(LIBRARY, BOUNDARY, "Survived, not triggered")
        .finds(LIBRARY, "`&&` with `||` in `Interval::contains`", "NoCoverage, not reached")
        .says("src/lib.rs:16:37: not triggered: replace `<` with `<=`")
        .says("Change the strategy, so that the two sides can be equal");
}

#[test]
#[ignore = "builds the library"]
fn symmetry_alone_does_not_notice_it_and_more_cases_tell_weak_from_unlucky() {
    let run = mutate("--more-cases 20 -- symmetry shipping");
    let run = run.finds(LIBRARY, BOUNDARY, "Survived, not noticed");
    let weak = run.verdict(LIBRARY, BOUNDARY);
    assert!(weak.ends_with("too weak: even with 20 times the cases, no property notices it."));
    let unlucky = run.verdict("src/price.rs", "replace `<` with `<=`");
    assert!(unlucky.starts_with("Survived, not triggered"), "{unlucky}");
    assert!(
        unlucky.contains("too few cases: with 20 times the cases, killed by shipping_by_weight")
    );
    assert!(unlucky.ends_with("step = 19"), "{unlucky}");
}

#[test]
#[ignore = "builds the library"]
fn the_oracle_kills_it_with_touching_intervals_and_the_matrix_says_that_no_other_does() {
    let run = mutate("--matrix").finds(LIBRARY, BOUNDARY, "Killed, killed by oracle after ");
    let verdict = run.verdict(LIBRARY, BOUNDARY);
    assert!(verdict.ends_with(", shrunk to:\n    a = [0,1)\n    b = [1,2)"), "{verdict}");
    let endless = run.verdict("src/price.rs", "remove `cents.div_assign(10);`");
    assert!(endless.starts_with("Timeout") && endless.ends_with("cents = 10"), "{endless}");

    let report = run.json();
    let tests = report["testFiles"]["tests/overlap.rs"]["tests"].as_array().unwrap();
    let killers = |part: &str| -> Vec<&str> {
        let mutants = run.mutants(LIBRARY);
        let mutant =
            mutants.iter().find(|mutant| text(&mutant["description"]).contains(part)).unwrap();
        let ids = mutant["killedBy"].as_array().unwrap();
        tests
            .iter()
            .filter(|test| ids.contains(&test["id"]))
            .map(|test| text(&test["name"]))
            .collect()
    };
    assert_eq!(killers(BOUNDARY), ["oracle"]);
    assert_eq!(killers("`true` in `Interval::overlaps`"), ["never_touching", "oracle"]);
    assert_eq!(run.text.matches("kills nothing").count(), 1);
    let page = run.file("index.html");
    assert!(page.contains("document.title") && !page.contains("<img"));
    assert_eq!(page.find("<script"), page.find("</main>\n<script>").map(|at| at + 8));
    assert!(page.contains("shrunk to:") && !run.text.contains("shrunk to:"), "{}", run.text);
    run.says("symmetry  <- kills nothing").says("\n           .   X       .  src/lib.rs:16:37");
}

#[test]
#[ignore = "builds the library once more"]
fn the_report_turns_observation_on_under_a_renamed_dependency() {
    // The failure of `wrong` must not be saved in the fixture.
    let reports = tempfile::TempDir::new().unwrap();
    let mut tool = Project::intervals().tool("report --output");
    let run = Run::of(tool.arg(reports.path()).env("FORALL_PERSIST", "0"));
    let run = Run { reports, ..run }.exits(1);
    let row = |name: &str| -> Vec<&str> {
        run.text.lines().find(|line| line.ends_with(name)).unwrap().split_whitespace().collect()
    };
    assert_eq!(row("shipping_by_weight")[..3], ["passed", "2", "0"]);
    assert_eq!(row("footers")[..2], ["passed", "100"]);
    assert_ne!(row("footers")[2], "0");
    assert_eq!(row("wrong")[0], "failed");
    assert!(run.text.contains("overlap/gone.txt is stale") && !run.text.contains("footers.txt"));
    let page = run.file("report.html");
    for part in ["n = 10</pre>", "Classes", "small", "<h3>n % 3</h3>", "Size of a case", "rejected"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(page.contains("<h3>Steps by rule</h3>") && page.contains("step 2 = add(n = 1)</pre>"));
    assert!(!page.contains("</script") && !page.contains("<i>small"));
    Project::intervals().run("report no_such_test").exits(2).says("leave no tests to run");
    for words in ["o --skip-test wrong", "-- o --skip wrong --test-threads 1"] {
        let text = Project::intervals().run(&format!("report {words}")).exits(0).text;
        assert!(
            text.contains("oracle") && !text.contains("wrong") && !text.contains("symmetry"),
            "{text}"
        );
    }
}

#[test]
#[ignore = "builds the library"]
fn the_report_runs_each_property_once_among_doctests() {
    let project = Project::with_library(
        "/// ```\n/// it::nothing();\n/// ```\npub fn nothing() {}
        #[cfg(test)] #[proptest_core::property] fn before(_flag: bool) {}
        #[cfg(test)] #[proptest_core::property] fn later(_flag: bool) {}",
    );
    project.turn_doctests_on();
    let text = project.run("report").exits(0).text;
    assert_eq!(
        (text.matches(": before").count(), text.matches(": later").count()),
        (1, 1),
        "{text}"
    );
}

#[test]
#[ignore = "builds the library"]
fn the_report_fails_a_property_that_only_its_saved_case_fails() {
    let library = |bad: &str| {
        format!("#[cfg(test)] #[proptest_core::property] fn rare(n: u64) -> bool {{ {bad} }}")
    };
    let project = Project::with_library(&library("n < 1234 * 5678"));
    Run::of(project.command("cargo", "test").env("FORALL_SEED", "1")).exits(101);
    project.write("src/lib.rs", library("n != 1234 * 5678"));
    project.run("report").exits(1).says("\nfailed ");
}

#[test]
#[ignore = "builds the library"]
fn the_report_has_the_verdicts_of_cargo_test() {
    let project = Project::with_library(
        "#![cfg(test)]
        use proptest_core::property;
        use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
        static IS_SPOILT: AtomicBool = AtomicBool::new(false);
        #[test] fn a_spoils() { std::thread::sleep(std::time::Duration::from_millis(300)); IS_SPOILT.store(true, SeqCst) }
        #[property] fn b_follows(_flag: bool) -> bool { !IS_SPOILT.load(SeqCst) }
        #[property(should_fail)] fn fails(flag: bool) -> bool { flag }
        #[property(should_fail)] fn holds(_flag: bool) {}
        #[test] fn slow() {}
        #[test] fn starts_a_child() { std::process::Command::new(std::env::current_exe().unwrap()).arg(\"slow\").status().unwrap(); }
        #[test] fn z_dies() { std::process::exit(0) }",
    );
    let run = project.run("report --skip-test slow -- --test-threads 1").exits(2);
    let text = run.says("died before their end").text;
    for (name, verdict) in [("b_follows", "failed"), ("fails", "passed"), ("holds", "failed")] {
        assert!(
            text.lines().any(|line| line.starts_with(verdict) && line.ends_with(name)),
            "{text}"
        );
    }
}

#[test]
#[ignore = "builds the library"]
fn more_cases_multiplies_a_scale_in_any_notation_that_the_library_reads() {
    let project = Project::with_library(
        "pub fn double(n: u32) -> u32 { n * 2 }
        #[cfg(test)] static CASES: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        #[cfg(test)] #[proptest_core::property(cases = 1)] fn late(_n: u64) -> bool {
            let is_late = CASES.fetch_add(1, std::sync::atomic::Ordering::SeqCst) > 1_500;
            double(3) == 6 || !is_late
        }",
    );
    let mut tool = project.tool("mutate -m arithmetic --more-cases 2 --fresh --output");
    tool.arg(project.folder.path().join("reports")).env("FORALL_SCALE", "1_000");
    Run::of(&mut tool).exits(0).says("too few cases: with 2 times the cases, killed by late");
}

#[test]
#[ignore = "builds the library"]
fn saved_cases_stay_off_in_any_notation_that_the_library_reads() {
    let library = |check: &str| {
        format!("#[cfg(test)] #[proptest_core::property] fn rare(n: u64) -> bool {{ {check} }}")
    };
    let project = Project::with_library(&library("n < 1234 * 5678"));
    Run::of(project.command("cargo", "test").env("FORALL_SEED", "1")).exits(101);
    project.write("src/lib.rs", library("n != 1234 * 5678"));
    Run::of(project.command("cargo", "test").env("FORALL_PERSIST", " 0")).exits(0);
    let mut tool = project.tool("report --output");
    tool.arg(project.folder.path().join("reports")).env("FORALL_PERSIST", " 0");
    Run::of(&mut tool).exits(0).says("\npassed ");
}

#[test]
#[ignore = "builds the library"]
fn the_report_fails_and_saves_as_cargo_test_does() {
    let project = Project::with_library("");
    let property = "#[proptest_core::property] fn";
    project.write("tests/fails.rs", format!("{property} small(n: u64) -> bool {{ n < 1000 }}"));
    project.write(
        "tests/dies.rs",
        format!("{property} aborts(n: u64) {{ if n > 1000 {{ std::process::abort() }} }}"),
    );
    project.write(
        "tests/plain.rs",
        format!("{property} holds(_n: u8) {{}} #[test] fn plain() {{ panic!() }}"),
    );
    project.write("forall-regressions/fails/small.txt", "version 1\ncase 1: 5  # n = 5\n");
    project.run("report --test fails").exits(1);
    let saved = project.read("forall-regressions/fails/small.txt");
    assert!(saved.contains("n = 5\n") && saved.contains("n = 1000\n"), "{saved}");
    std::fs::create_dir(project.root.join("linked")).unwrap();
    std::os::unix::fs::symlink("../linked", project.root.join("forall-regressions/dies")).unwrap();
    project.run("report --test dies").exits(2).says("tests/dies.rs died");
    assert!(project.read("forall-regressions/dies/aborts.txt").contains("n = 1001  # crash"));
    project.run("report --test plain").exits(1).says("a test failed outside the properties");
}
