//! Literals in the code under test enter the dictionary, and are tried as values.

use crate::project::{Output, Project};

/// The source of the library under test, whose literals the properties must find.
const LIBRARY: &str = r#"
pub fn is_a_day(seconds: u64) -> bool { seconds == 86_400 }
pub fn is_keyword(text: &str) -> bool { text == "otherwise" }
pub fn is_snowman(c: char) -> bool { c == '☃' }
pub fn is_picture(bytes: &[u8]) -> bool { bytes.starts_with(b"\x89PNG") }
pub fn others() -> ([u32; 6], [&'static str; 3]) { ([60, 404, 1024, 8080, 0xFFFE, 31_337], ["if", "then", "a b"]) }
"#;

/// The libtest arguments that run the property `printed`, and show its output.
const PRINT: [&str; 3] = ["printed", "--ignored", "--nocapture"];

fn project(name: &str) -> Project {
    let project = Project::new(name, "quoted.rs").with_defaults();
    project.write("src/lib.rs", LIBRARY);
    project
}

/// Returns the values that the property `printed` drew, parsed from its output.
fn drawn(output: &Output) -> Vec<u64> {
    let parts = output.passes_with("1 passed").text.split("drew ").skip(1);
    parts.map(|part| part.lines().next().unwrap().parse().unwrap()).collect()
}

#[test]
fn a_default_run_finds_them_and_its_token_does_without() {
    let project = project("quoted");
    let run = |test, variable| project.test(test, &[("FORALL_PERSIST", "0"), variable]);
    for seed in ["1", "2", "3", "4"] {
        run("", ("FORALL_SEED", seed)).fails_with("0 passed; 7 failed");
    }
    let found = run("number --exact", ("FORALL_SEED", "1"));
    let token = found.after("FORALL_REPLAY=").split(' ').next().unwrap();
    project.write("src/lib.rs", &LIBRARY.replace("86_400", "24 * 3600"));
    run("number --exact", ("FORALL_SEED", "1")).passes_with("1 passed");
    run("number --exact", ("FORALL_REPLAY", token)).fails_with("n = 86400");
}

#[test]
fn a_report_shows_when_the_constants_behind_a_seed_have_changed() {
    let project = project("fingerprinted");
    let hash = |library: &str| {
        project.write("src/lib.rs", library);
        let output =
            project.test("number --exact", &[("FORALL_PERSIST", "0"), ("FORALL_SEED", "1")]);
        output
            .after("FORALL_SEED=0x1\n(The inputs also depend on the literals in your code, whose hash is now ")
            .to_owned()
    };
    let first = hash(LIBRARY);
    assert_eq!(hash(&format!("{LIBRARY} pub fn nothing() {{}}")), first);
    assert_ne!(hash(&LIBRARY.replace("8080", "8081")), first);
}

#[test]
fn a_copy_for_mutants_draws_what_its_original_does() {
    let project = project("copied");
    let original = project.test(&PRINT.join(" "), &[]);
    let program = project.root.join(original.after("Running tests/it.rs (").trim_end_matches(')'));

    let copy = format!("copy{}", project.root.display());
    project.write(&format!("{copy}/src/lib.rs"), &format!("{LIBRARY} const MUTANT: u64 = 70_707;"));
    let mut command = project.command(program.to_str().unwrap());
    command.args(PRINT).env("CARGO_PKG_NAME", "copied");
    command.env("CARGO_MANIFEST_DIR", project.root.join(copy));
    assert!(drawn(&Output::of(&mut command)).contains(&70_707));

    command.env("__FORALL_COPY", project.root.join("copy"));
    assert_eq!(drawn(&Output::of(&mut command)), drawn(&original));
}

#[test]
fn thousands_of_them_leave_most_cases_to_other_values() {
    let project = project("crowded");
    let literals = 7_000_000_000..7_000_005_000;
    let calls = String::from_iter(literals.clone().map(|n| format!("call({n});\n")));
    project.write("src/many.rs", &calls);
    let values = drawn(&project.test(&PRINT.join(" "), &[]));
    let quoted = values.iter().filter(|&n| literals.contains(n)).count();
    assert!((150..400).contains(&quoted), "{quoted} of {}", values.len());
    assert!(values.contains(&0) && values.contains(&u64::MAX));
}
