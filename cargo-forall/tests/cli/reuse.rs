//! Tests of the verdict cache: a second run tries only what has changed, and gives the verdicts of
//! a fresh run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;

use crate::support::{Project, Run, soon, text};

const LIBRARY: &str = r#"const MOST: u32 = 100;
pub fn price(count: u32) -> u32 { if count > 10 { bulk(count) } else { count * 3 } }
fn bulk(count: u32) -> u32 { count * 2 + 9 }
pub fn capped(count: u32) -> u32 { count.min(MOST) }
#[cfg(test)]
mod tests {
    use super::*;
    fn check(count: u32, wanted: u32) { assert_eq!(capped(count), wanted); }
    #[test] fn few() { assert_eq!(price(4), 12); }
    #[test] fn many() { check(500, 100); }
}
"#;
const OUTER: &str = "mod common;\n#[test] fn outer() { assert_eq!(it::price(1), common::WANTED.trim().parse().unwrap()); }\n";

fn project() -> Project {
    let project = Project::new(LIBRARY);
    project.write("tests/outer.rs", OUTER);
    project.write("tests/common/mod.rs", r#"pub const WANTED: &str = include_str!("wanted.txt");"#);
    project.write("tests/common/wanted.txt", "3");
    project
}

pub fn statuses(run: &Run) -> BTreeMap<String, String> {
    let mutants = run.mutants("src/lib.rs").into_iter();
    mutants
        .map(|mutant| {
            (
                format!("{} {}", mutant["location"], mutant["description"]),
                text(&mutant["status"]).to_owned(),
            )
        })
        .collect()
}

pub fn reused(run: &Run) -> u64 {
    run.json()["config"]["reused"].as_u64().unwrap()
}

#[test]
#[ignore = "runs the tool dozens of times"]
fn after_each_edit_the_verdicts_are_those_of_a_fresh_run() {
    let project = project();
    let first = project.run("mutate").exits(0);
    let second = project.run("mutate").says("Reusing the last run").says("Pass --fresh if");
    assert_eq!((reused(&first), statuses(&first)), (0, statuses(&second)));
    let mut last = statuses(&first);
    for (file, old, new, changes_a_verdict, is_partly_reused) in [
        ("src/lib.rs", "pub fn capped", "// Moved\n\npub fn capped", true, true),
        // Only a mutant leads a test to this function.
        ("src/lib.rs", "count * 2 + 9", "count * 3", true, true),
        ("src/lib.rs", "{ check(500, 100); }", "{ capped(500); }", true, true),
        ("src/lib.rs", "{ capped(500); }", "{ check(500, 100); }", true, true),
        (
            "src/lib.rs",
            "assert_eq!(capped(count), wanted);",
            "let _ = (capped(count), wanted);",
            true,
            false,
        ),
        ("src/lib.rs", "assert_eq!(price(4), 12);", "", false, true),
        ("tests/outer.rs", "assert_eq!(", "drop((", true, true),
        ("src/lib.rs", "= 100", "= 99", true, false),
    ] {
        let edited = project.read(file).replace(old, new);
        project.write(
            file,
            if new == "drop((" {
                edited.replace(")); }", "))); }").replace("parse()", "parse::<u32>()")
            } else {
                edited
            },
        );
        let run = project.run("mutate").exits(0);
        let fresh = project.run("mutate --record target/other --fresh").exits(0);
        assert_eq!(statuses(&run), statuses(&fresh), "{new}");
        assert_eq!((reused(&run) > 0, reused(&fresh)), (is_partly_reused, 0), "{new}");
        assert!(!changes_a_verdict || last != statuses(&run), "{new}");
        last = statuses(&run);
    }
}

#[test]
fn a_file_that_a_test_includes_is_part_of_it() {
    let project = Project::new("pub fn double(n: u32) -> u32 { n * 2 }");
    let test = r#"#[test] fn all() { for n in 0..include_str!("cases.txt").len() as u32 { assert_eq!(it::double(n), n + n); } }"#;
    project.write("tests/all.rs", test);
    project.write("tests/cases.txt", "...");
    project.run("mutate").finds("src/lib.rs", "body with `0`", "Killed");
    project.write("tests/cases.txt", ".");
    project.run("mutate").finds("src/lib.rs", "body with `0`", "Survived");
}

#[test]
fn a_weakened_doctest_is_noticed() {
    let library = "/// ```\n/// assert_eq!(it::three(), 3);\n/// ```\npub fn three() -> u32 { 3 }";
    let project = Project::new(library);
    project.turn_doctests_on();
    project.run("mutate").finds("src/lib.rs", "body with `0`", "Killed");
    project.write("src/lib.rs", format!("\n\n{library}"));
    assert!(reused(&project.run("mutate")) > 0);
    project.write("src/lib.rs", library.replace("assert_eq!(it::three(), 3)", "it::three()"));
    project.run("mutate").finds("src/lib.rs", "body with `0`", "Survived");
}

#[test]
#[ignore = "slow"]
fn a_record_that_does_not_fit_is_ignored_with_a_note() {
    let project = project();
    let mutate = "mutate --no-rebuild --record kept/record";
    project.run(mutate).exits(0);
    assert_eq!(
        reused(&project.run(&format!("{mutate} --release")).says("from a run with other flags")),
        0
    );
    let whole = project.read("kept/record");
    for damaged in [whole[..whole.len() / 2].to_owned(), whole.replace("Killed", "Kissed")] {
        project.write("kept/record", damaged);
        assert_eq!(reused(&project.run(mutate).exits(0).says("kept/record is damaged")), 0);
    }
    project.run(mutate).says("Reusing the last run");
    let manifest = project.read("Cargo.toml");
    project
        .run("mutate --no-rebuild --record Cargo.toml")
        .exits(0)
        .says("Cargo.toml is not overwritten");
    assert_eq!(project.read("Cargo.toml"), manifest);
}

#[test]
#[ignore = "slow"]
fn an_interrupted_run_reports_so_far_and_the_next_goes_on() {
    let functions = (0..8).map(|n| format!("pub fn f{n}(x: u32) -> u32 {{ x + {n} }}\n"));
    let project = Project::new(&functions.collect::<String>());
    let mark = project.folder.path().join("runs");
    let calls = (0..8).map(|n| format!("assert_eq!(it::f{n}(5), 5 + {n});")).collect::<String>();
    let count = format!(
        "std::io::Write::write_all(&mut std::fs::File::options().append(true).open({mark:?}).unwrap(), b\".\")"
    );
    let nap = "std::thread::sleep(std::time::Duration::from_millis(30))";
    project.write(
        "tests/slow.rs",
        format!("#[test] fn slow() {{ {count}.unwrap(); {nap}; {calls} }}"),
    );
    File::create(&mark).unwrap();
    let mut child = project
        .tool("mutate --jobs 1 --writable ../runs")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    assert!(soon(|| mark.metadata().unwrap().len() > 12));
    // The reader of standard error goes away, as a `| tee` does when the same Ctrl-C ends it.
    drop(child.stderr.take());
    assert!(project.command("kill", &format!("-INT {}", child.id())).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("This report is partial"));
    for report in ["index.html", "summary.md"] {
        assert!(
            project.read(&format!("target/forall/{report}")).contains("This report is partial")
        );
    }
    let rest = project.run("mutate --record target/forall/record --writable ../runs").exits(0);
    assert!(reused(&rest) >= 3 && !rest.text.contains("partial"), "{}", rest.text);
    assert_eq!(statuses(&rest), statuses(&project.run("mutate --writable ../runs")));
}

#[test]
fn only_the_crates_that_have_changed_are_built_again() {
    let library = "pub struct Total(pub u32);\npub fn total(n: u32) -> Total { Total(n + 1) }\npub fn twice(n: u32) -> u32 { n * 2 }\n\
        #[test] fn works() { assert_eq!(total(twice(2)).0, 5); }\n";
    let [b, c] = ["a", "b"]
        .map(|used| format!("[lib]\ndoctest = false\n[dependencies]\n{used}.path = '../{used}'"));
    let project = Project::workspace(&[
        ["a", "[lib]\ndoctest = false", library],
        ["b", &b, library],
        ["c", &c, library],
    ]);
    let log = project.folder.path().join("compiled");
    project.write(
        "count",
        format!("#!/bin/sh\necho $CARGO_PKG_NAME >> '{}'\nexec \"$@\"\n", log.display()),
    );
    assert!(project.command("chmod", "+x count").status().unwrap().success());
    project.write(".cargo/config.toml", "build.rustc-workspace-wrapper = './count'");
    project.write(".gitignore", "target");
    project.git(&["init -q", "add .", "commit -qm start"]);
    let compiled = |factor: &str| {
        project.write("c/src/lib.rs", library.replace("n * 2", factor));
        fs::write(&log, "").unwrap();
        project.run("mutate --workspace --since HEAD").exits(0);
        let names = fs::read_to_string(&log).unwrap();
        Vec::from_iter(names.split_whitespace().filter(|name| name.len() == 1)).join(" ")
    };
    assert!(compiled("2 * n").contains('a'));
    assert_eq!(compiled("n + n"), "c");
    assert_eq!(compiled("n + n"), "");
}

#[test]
fn another_build_of_the_tool_reuses_no_verdict() {
    let project =
        Project::new("pub fn two() -> u32 { 1 + 1 } #[test] fn t() { assert_eq!(two(), 2) }");
    let tool = project.folder.path().join("cargo-forall");
    // Other processes write the copy. If this one did, a child that it forks meanwhile could keep
    // the file open for writing, and the copy could not be run.
    let mut copy = project.command("cp", "");
    Run::of(copy.arg(env!("CARGO_BIN_EXE_cargo-forall")).arg(&tool)).exits(0);
    let mutate = || Run::of(&mut project.command(&tool, "mutate -m arithmetic")).exits(0);
    project.run("mutate -m arithmetic --record target/forall/record").exits(0);
    mutate().says("Reusing the last run");
    Run::of(project.command("sh", "-c").arg(r#"echo >> "$0""#).arg(&tool)).exits(0);
    let run = mutate().says("from a run with another build of cargo forall");
    assert!(!run.text.contains("Reus"), "{}", run.text);
}

/// Each row edits the last of its files, so that a mutant which was killed or unviable survives.
/// The cache must not hide that.
#[test]
#[ignore = "runs the tool dozens of times"]
fn no_kill_outlives_what_it_rested_on() {
    const BIG: (&str, &str) = ("src/lib.rs", "pub fn big(x: u32) -> bool { x > 10 }");
    const CHECK: &str = "pub fn check(it: bool) { assert!(!it); }";
    const CALLER: &str = "pub fn f(x: u32) -> u32 { if x > 10 { A.slow(x) } else { x } }
        #[test] fn t() { assert_eq!(f(10), 10); } pub struct A; pub struct B;";
    let weaker = ("assert!(!it)", "let _ = it");
    let library = |more: &str| format!("{CALLER} {more}");
    let overridden = library("trait P { fn slow(&self, _: u32) -> u32 { 0 } } impl P for A {}");
    let twins = library(
        "impl A { fn slow(&self, x: u32) -> u32 { 0 } } impl B { fn slow(&self, x: u32) -> u32 { 0 } }",
    );
    let reader = r#"#[test] fn t() { let name = format!("{}/tests/cases", env!("CARGO_MANIFEST_DIR"));
        assert!(!it::big(std::fs::read_to_string(name).unwrap().parse().unwrap())); }"#;
    let by_path = r#"#[path = "helpers.rs"] mod h; #[test] fn t() { h::check(it::big(10)); }"#;
    let nested = r#"pub fn big(x: u32) -> bool { x > 10 } #[test] fn t() { common::a::check(big(10)); }
        #[cfg(test)] #[path = "../tests/common/mod.rs"] mod common;"#;
    let constant = "const LIMIT: u32 = 10; fn slow(x: u32) -> u32 { 0 } #[test] fn t() { assert_eq!(f(10), 10); }
        pub fn f(x: u32) -> u32 { if x != LIMIT { slow(x) } else { x } }";
    let length = "const N: usize = 10; pub fn f() -> u8 { let x: [u8; N] = [1; 10]; x[0] }
        #[test] fn t() { f(); }";
    for (files, (old, new), change) in [
        (&[BIG, ("tests/t.rs", by_path), ("tests/helpers.rs", CHECK)][..], weaker, "`>` with `>=`"),
        (
            &[
                ("src/lib.rs", nested),
                ("tests/common/mod.rs", "pub mod a;"),
                ("tests/common/a.rs", CHECK),
            ],
            weaker,
            "`>` with `>=`",
        ),
        (&[BIG, ("tests/t.rs", reader), ("tests/cases", "10")], ("10", "3"), "`>` with `>=`"),
        (
            &[("src/lib.rs", &overridden)],
            ("for A {}", "for A { fn slow(&self, x: u32) -> u32 { x } }"),
            "`>` with `>=`",
        ),
        (&[("src/lib.rs", &twins)], ("{ 0 } } impl B", "{ x } } impl B"), "`>` with `>=`"),
        (&[("src/lib.rs", constant)], ("{ 0 }", "{ x }"), "`10` with `9`"),
        (&[("src/lib.rs", length)], ("[1; 10]", "[1; N]"), "`10` with `9`"),
    ] {
        let project = Project::new("");
        files.iter().for_each(|(name, text)| project.write(name, text));
        let is_alive = || {
            let all = statuses(&project.run("mutate -m boundary,off-by-one").exits(0));
            all.iter().find(|(name, _)| name.contains(change)).unwrap().1 == "Survived"
        };
        assert!(!is_alive(), "{files:?}");
        let (name, text) = files[files.len() - 1];
        project.write(name, text.replace(old, new));
        assert!(is_alive(), "{files:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_constant_is_rebuilt_after_a_change_to_its_package_or_to_what_can_test_it() {
    let manifest = |more: &str| format!("[lib]\ndoctest = false\n[dependencies]\n{more}");
    let project = Project::workspace(&[
        ["base", &manifest(""), "pub const LIMIT: u32 = 10;"],
        ["helper", &manifest(""), "pub fn least() -> u32 { 5 }"],
        [
            "user",
            &manifest("base.path = '../base'\nhelper.path = '../helper'"),
            "#[test] fn t() { assert!(base::LIMIT > helper::least()); }",
        ],
        ["other", &manifest(""), "pub fn apart() -> bool { true }"],
    ]);
    let mutate = "mutate --workspace -m off-by-one --function LIMIT";
    project.run(mutate).says("Rebuilding for 1 mutant").says("(0 of 1)");
    for (member, old, new, is_reused, killed) in [
        ("other", "true", "false", true, 0),
        ("helper", "5", "9", false, 1),
        ("other", "false", "true", true, 1),
        ("user", " > ", " >= ", false, 0),
        ("base", "10;", "10; const _: () = assert!(LIMIT > 1);", false, 0),
    ] {
        let file = format!("{member}/src/lib.rs");
        project.write(&file, project.read(&file).replace(old, new));
        let run = project.run(mutate).exits(0).says(&format!("({killed} of 1)"));
        assert_eq!(reused(&run), u64::from(is_reused), "{new}");
    }
}

#[test]
fn a_lint_that_objects_to_our_hooks_stops_no_rebuild() {
    let project = Project::new("pub const N: u32 = 3; pub fn n() -> u32 { N }");
    project.write(
        "tests/t.rs",
        "#![deny(unused_crate_dependencies)] #[test] fn t() { assert_eq!(it::n(), 3); }",
    );
    project.run("mutate -m off-by-one").exits(0).says("(1 of 1)");
}

/// Each row edits the last of its files, in a way that changes the verdict on the one mutant of
/// `N`.
#[test]
#[ignore = "runs the tool dozens of times"]
fn a_constant_is_rebuilt_for_what_only_the_compiler_sees() {
    const PRIVATE: &str = "const N: usize = 4; #[test] fn t() {}";
    let library = |more: &str| ("src/lib.rs", format!("{PRIVATE} {more}"));
    let file = |name, text: &str| (name, text.to_owned());
    let generic = "fn make<const K: usize>() { const { assert!(K <= N) } } pub fn user() { make::<4>() } #[test] fn u() { let _: fn() = std::hint::black_box(user); }";
    let script = r#"fn main() { std::fs::copy("made.in", std::env::var("OUT_DIR").unwrap() + "/made.rs").unwrap(); }"#;
    let made =
        r#"include!(concat!(env!("OUT_DIR"), "/made.rs")); #[test] fn u() { assert!(f() > 0); }"#;
    for (files, old, new) in [
        (
            vec![library(
                "const fn fits(n: usize) -> bool { n > 0 } const _: () = assert!(fits(N));",
            )],
            "n > 0",
            "n > 3",
        ),
        (
            vec![
                file("src/lib.rs", &format!("pub {PRIVATE}")),
                file("tests/x.rs", "const _: () = assert!(it::N > 0);"),
            ],
            "> 0",
            "> 3",
        ),
        (vec![library(generic)], "make::<4>", "make::<2>"),
        (
            vec![file("build.rs", script), file("made.in", "fn f() -> usize { N }"), library(made)],
            "> 0",
            "> 3",
        ),
    ] {
        let project = Project::new("");
        files.iter().for_each(|(name, text)| project.write(name, text));
        let fate = || statuses(&project.run("mutate -m off-by-one --function N").exits(0));
        let before = fate();
        let (name, text) = &files[files.len() - 1];
        project.write(name, text.replace(old, new));
        assert_ne!(before, fate(), "{files:?}");
    }
}

#[test]
fn a_namesake_that_no_call_could_mean_costs_no_verdict() {
    let library = "pub struct A(u32); pub struct B; impl A { fn new() -> A { A(2 + 3) } fn get(&self) -> u32 { self.0 } } impl B { }
        #[test] fn t() { assert_eq!(A::new().get(), 5); }";
    let project = Project::new(library);
    project.write("tests/t.rs", "");
    project.run("mutate -m arithmetic").says("(1 of 1)");
    project.write("src/lib.rs", library.replace("impl B { }", "impl B { fn new() {} }"));
    project.write("tests/t.rs", "fn get() {}");
    assert_eq!(reused(&project.run("mutate -m arithmetic")), 1);
}
