//! Tests of the options that choose which mutants and tests are tried.

use crate::support::{Project, Run};

/// The `file:line:column` of each mutant that `mutate --list` prints with these options.
#[track_caller]
fn list(project: &Project, words: &str) -> Vec<String> {
    let run = project.run(&format!("mutate --list {words}")).exits(0);
    let places = run.text.lines().filter_map(|line| Some(line.split_once(": ")?.0));
    places.filter(|place| place.contains(".rs:")).map(str::to_owned).collect()
}

fn three_files() -> Project {
    let project = Project::new("mod a;\nmod b;\nfn f(n: u8) -> u8 { n + 1 }\n");
    project.write("src/a.rs", "fn f(n: u8) -> u8 {\n    let m = n + 1;\n    m + 2\n}\n");
    project.write("src/b/mod.rs", "fn f(n: u8) -> u8 { n + 1 }\n");
    project
}

#[test]
fn a_large_table_is_listed_as_its_sample_and_one_skipped_mutant() {
    let numbers = String::from_iter((1000..6000).map(|number| format!("{number},")));
    let table = |name| format!("pub static {name}: [u32; 5000] = [{numbers}];\n");
    let project = Project::new(&(table("A") + &table("B")));
    assert_eq!(list(&project, "").len(), 2 * (4 + 1));
}

#[test]
fn files_are_picked_by_path_folder_name_or_glob() {
    let project = three_files();
    let list = |words| list(&project, &format!("-m arithmetic {words}"));
    let [a1, a2, b, lib] =
        ["src/a.rs:2:15", "src/a.rs:3:7", "src/b/mod.rs:1:23", "src/lib.rs:3:23"];
    assert_eq!(list(""), [a1, a2, b, lib]);
    assert_eq!(list("--file ./src/a.rs"), [a1, a2]);
    assert_eq!(list("--file src/b --file lib.rs"), [b, lib]);
    assert_eq!(list("--file src/*.rs --exclude a.rs"), [lib]);
    assert_eq!(list("--file b/mod.rs"), [b]);
    assert_eq!(list("--exclude **/mod.rs"), [a1, a2, lib]);
    assert!(!project.root.join("target").exists() && !project.root.join("Cargo.lock").exists());
}

#[test]
fn each_mutant_has_one_shard_and_an_edit_of_another_function_does_not_move_it() {
    let project = three_files();
    let shards = || [1, 2, 3].map(|nth| list(&project, &format!("--shard {nth}/3")));
    let before = shards();
    let mut all = list(&project, "");
    let mut dealt = before.concat();
    dealt.sort();
    all.sort();
    assert_eq!(dealt, all);
    assert!(before.iter().all(|shard| shard.len() >= 3), "{before:?}");

    project.write("src/a.rs", "fn f(n: u8) -> u8 { !n }");
    let elsewhere = |places: Vec<String>| {
        Vec::from_iter(places.into_iter().filter(|place| !place.starts_with("src/a.rs")))
    };
    assert_eq!(shards().map(elsewhere), before.map(elsewhere));
}

#[test]
fn a_hint_of_capacity_has_no_mutants() {
    let project = Project::new(
        "fn f(n: usize) { let mut list = Vec::with_capacity(n + 1); list.reserve(n * 2); n - 3; }",
    );
    assert_eq!(list(&project, "-m arithmetic,remove-call").len(), 1);
}

#[test]
fn mutators_are_picked_by_name() {
    let project = three_files();
    assert_eq!(list(&project, "").len(), 14);
    assert_eq!(list(&project, "--skip-mutator arithmetic").len(), 10);
    assert_eq!(list(&project, "--mutator arithmetic,logical").len(), 4);
}

#[test]
fn since_takes_committed_uncommitted_and_new_lines() {
    let project = three_files();
    project.write("src/b/mod.rs", project.read("src/b/mod.rs") + "own! { fn ~ }\n");
    project.git(&["init", "add .", "commit -m first"]);
    project.write("src/b/mod.rs", project.read("src/b/mod.rs") + "// A remark.\n");
    let none = project.run("mutate --since HEAD --min-score 100").exits(0);
    none.says("There are no mutants in the selected code.");

    project.write("src/a.rs", project.read("src/a.rs").replace("m + 2", "m + 3"));
    project.git(&["commit -am second"]);
    project.write("src/lib.rs", project.read("src/lib.rs") + "mod new;\nfn g() -> u8 { 1 + 1 }\n");
    project.write("src/new.rs", "fn f() -> u8 { 2 + 2 }");
    project.write("src/b/mod.rs", project.read("src/b/mod.rs").replace('\n', "\r\n"));
    let changed = ["src/a.rs:3:7", "src/lib.rs:5:18", "src/new.rs:1:18"];
    assert_eq!(list(&project, "-m arithmetic --since HEAD~"), changed);
    assert_eq!(list(&project, "-m arithmetic --since HEAD"), changed[1..]);
    project.run("mutate --since nowhere").exits(2).says("`nowhere` is no revision here");
}

#[test]
fn since_leaves_out_what_only_the_other_branch_changed() {
    let project = three_files();
    project.git(&["init -b main", "add .", "commit -m first", "branch mine"]);
    project.write("src/a.rs", project.read("src/a.rs").replace("m + 2", "m + 3"));
    project.git(&["commit -am theirs", "checkout mine"]);
    project.write("src/b/mod.rs", "fn f(n: u8) -> u8 { n + 9 }\n");
    for revision in ["main", "main...HEAD"] {
        assert_eq!(
            list(&project, &format!("-m arithmetic --since {revision}")),
            ["src/b/mod.rs:1:23"]
        );
    }
}

#[test]
fn a_test_that_really_fails_is_blamed_whichever_others_are_left_out() {
    let project = Project::new(
        "pub fn less(a: u8, b: u8) -> bool { a < b }
        #[test] fn parse_slow() { panic!() }
        #[test] fn parse_less() { assert!(less(1, 0)) }",
    );
    project.run("mutate parse --skip-test slow").exits(2).says("`cargo test` fails too");
}

#[test]
fn arguments_that_only_change_what_tests_print_change_no_verdict() {
    let project = Project::new(
        "/// ```\n/// assert!(!it::less(1, 1));\n/// ```\npub fn less(a: u8, b: u8) -> bool { a < b }",
    );
    project.turn_doctests_on();
    let run = project.run("mutate -m boundary -- --nocapture -q --color always --format=terse");
    run.exits(0).finds("src/lib.rs", "`<=`", "Killed");
}

#[test]
fn a_name_leaves_the_doctests_out_as_under_cargo_test() {
    let project = Project::new(
        "/// ```\n/// assert!(!it::less(1, 1));\n/// ```\npub fn less(a: u8, b: u8) -> bool { a < b }
        #[test] fn less_runs() { less(1, 1); }",
    );
    project.turn_doctests_on();
    project.run("mutate less -m boundary").exits(0).finds("src/lib.rs", "`<=`", "Survived");
}

#[test]
fn a_doctest_that_should_panic_is_left_out_and_no_other() {
    let function = |name| {
        format!(
            "/// ```should_panic\n/// assert!(!it::{name}());\n/// ```\npub fn {name}() -> bool {{ true }}\n"
        )
    };
    let project = Project::new(&["aa", "bb", "cc"].map(function).concat());
    project.turn_doctests_on();
    let run = project.run("mutate -m flip-bool,replace-return --skip-test bb").exits(0);
    run.finds("src/lib.rs", "in `aa`", "Killed").finds("src/lib.rs", "in `bb`", "NoCoverage");
    let mut tool = project.tool("mutate --skip-test");
    Run::of(tool.arg("doctest bb")).exits(2).says("cannot be told apart");
}

#[test]
fn since_reads_the_names_that_git_quotes() {
    let project = Project::new(r#"#[path = "é\u{1}\"a.rs"] mod a;"#);
    let name = "src/é\u{1}\"a.rs";
    project.write(name, "fn f(n: u8) -> u8 { n + 1 }\n");
    project.git(&["init", "add .", "commit -m first"]);
    project.write(name, "fn f(n: u8) -> u8 { n + 2 }\n");
    assert_eq!(list(&project, "-m arithmetic --since HEAD").len(), 1);
}

#[test]
fn a_huge_match_on_one_line_is_graded_by_sample_and_has_small_reports() {
    let arms = String::from_iter((0..1500).map(|key| format!("{key} => \"{key}\", ")));
    let source = format!(
        "pub fn name(key: u32) -> &'static str {{ match key {{ {arms} _ => \"\" }} }}
        #[test] fn first() {{ assert_eq!(name(0), \"0\"); }}"
    );
    let project = Project::new(&source);
    let run = project.run("mutate -m remove-arm").exits(0).says("(1 of 4)");
    assert!(run.file("survivors.txt").len() < 4 * source.len());
}
