//! Tests that the verdict cache notices every kind of input: data files wherever they lie, links,
//! variables, and code that has an effect without running.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use proptest_core::prelude::*;

use crate::reuse::{reused, statuses};
use crate::support::{Project, Run};

/// A condition in a test, and a change to the project that turns it from true to false.
struct Input {
    /// The condition, as Rust code.
    condition: &'static str,
    /// The file that decides the condition, from the project's root.
    file: &'static str,
    /// The text of the file for which the condition is true, and that for which it is false.
    texts: [&'static str; 2],
}

const INPUTS: [Input; 11] = [
    Input {
        condition: r#"is_on(format!("{ROOT}/docs/{}.md", "spec"))"#,
        file: "docs/spec.md",
        texts: ["on", "no"],
    },
    Input {
        condition: r#"is_on(format!("{ROOT}/.golden/m.txt"))"#,
        file: ".golden/m.txt",
        texts: ["on", "no"],
    },
    Input {
        condition: r#"is_on(format!("{}.md", "README"))"#,
        file: "README.md",
        texts: ["on", "no"],
    },
    Input {
        condition: r#"is_on(format!("{}/x", "small"))"#,
        file: "../small/x",
        texts: ["on", "no"],
    },
    Input {
        condition: r#"is_on(format!("{}/x", "large"))"#,
        file: "../large/x",
        texts: ["on", "off"],
    },
    Input {
        condition: r#"read(format!("tests/{}/a.rs", "ui")).len() == 9"#,
        file: "tests/ui/a.rs",
        texts: ["fn a() {}", "fn a()  {}"],
    },
    Input {
        condition: "size(hidden::make) == 1",
        file: "src/hidden.rs",
        texts: ["pub fn make() -> impl Sized { 0u8 }", "pub fn make() -> impl Sized { 0u16 }"],
    },
    Input {
        condition: "limit::ON",
        file: "src/limit.rs",
        texts: ["pub const ON: bool = true;", "pub const ON: bool = false;"],
    },
    Input {
        condition: "called::on()",
        file: "src/called.rs",
        texts: ["pub fn on() -> bool { true }", "pub fn on() -> bool { false }"],
    },
    Input {
        condition: "helper::on()",
        file: "src/helper.rs",
        texts: ["pub fn on() -> bool { 1 < 2 }", "pub fn on() -> bool { 2 < 1 }"],
    },
    // The method is called only if a mutant has changed the value. An inherent method takes the
    // place of the standard trait's.
    Input {
        condition: "value != 6 && shadow::S.to_owned() == shadow::S",
        file: "src/shadow.rs",
        texts: [
            "#[derive(Clone, PartialEq)] pub enum E { S, T } pub use E::S; impl E {}",
            "#[derive(Clone, PartialEq)] pub enum E { S, T } pub use E::S; impl E { pub fn to_owned(&self) -> E { E::T } }",
        ],
    },
];

/// A crate with a function and a test for each of the [`INPUTS`]. The test checks its function only
/// while its condition holds, which all do at first.
fn project() -> Project {
    let mut library = r#"mod called; mod hidden; mod limit; mod shadow; #[cfg(test)] mod helper;
        const ROOT: &str = env!("CARGO_MANIFEST_DIR");
        fn read(path: String) -> String { std::fs::read_to_string(path).unwrap() }
        fn is_on(path: String) -> bool { read(path) == "on" }
        fn size<T>(_: fn() -> T) -> usize { size_of::<T>() }"#
        .to_owned();
    let project = Project::new("");
    for (nth, Input { condition, file, texts }) in INPUTS.iter().enumerate() {
        library += &format!(
            "\npub fn f{nth}(n: u32) -> u32 {{ n + 2 }}
            #[test] fn t{nth}() {{ let value = f{nth}(4); if {condition} {{ assert_eq!(value, 6); }} }}"
        );
        project.write(file, texts[0]);
    }
    project.write("src/lib.rs", library);
    File::create(project.root.join("../large/bulk")).unwrap().set_len(20 << 20).unwrap();
    for name in ["small", "large"] {
        symlink(project.folder.path().join(name), project.root.join(name)).unwrap();
    }
    project
}

#[test]
#[ignore = "slow"]
fn a_change_to_any_input_of_a_test_is_noticed() {
    let project = project();
    let count = INPUTS.len();
    project.run("mutate -m arithmetic").exits(0).says(&format!("({count} of {count})"));
    for (nth, Input { file, texts, .. }) in INPUTS.iter().enumerate() {
        project.write(file, texts[1]);
        project
            .run("mutate -m arithmetic")
            .exits(0)
            .says(&format!("({} of {count})", count - nth - 1));
    }
}

#[test]
#[ignore = "slow"]
fn a_variable_that_the_code_names_is_noticed() {
    let project = Project::new(
        r#"pub fn f(n: u32) -> u32 { n + 2 }
        #[test] fn t() {
            let value = f(4);
            let is_set = |name: &str| std::env::var_os(name).is_some();
            if is_set("FULL_TESTS") || is_set(&format!("SHOP_{}", "STRICT")) || option_env!("BUILT_STRICT").is_some() {
                assert_eq!(value, 6);
            }
        }"#,
    );
    let with = |name| Run::of(project.tool("mutate -m arithmetic").env(name, "1")).exits(0);
    for name in ["FULL_TESTS", "SHOP_STRICT", "BUILT_STRICT"] {
        with(name).says("(1 of 1)");
        with("UNRELATED").says("(0 of 1)").says(&format!("another value of the variable {name}"));
    }
    with("ANOTHER").says("Reusing the last run").says("variables that your code does not name");
}

#[test]
fn an_empty_folder_and_the_permission_to_execute_are_inputs() {
    let project = Project::new(
        r#"pub fn f(n: u32) -> u32 { n + 2 }
        #[test] fn t() {
            let value = f(4);
            if std::fs::exists("strict").unwrap() && std::process::Command::new("./check").status().is_err() {
                assert_eq!(value, 6);
            }
        }"#,
    );
    project.write("check", "#!/bin/sh\n");
    project.run("mutate -m arithmetic").says("(0 of 1)");
    fs::create_dir(project.root.join("strict")).unwrap();
    project.run("mutate -m arithmetic").says("(1 of 1)");
    Run::of(&mut project.command("chmod", "+x check")).exits(0);
    project.run("mutate -m arithmetic").says("(0 of 1)");
}

/// An edit of the crate from [`project`]. Each number is the index of one of the [`INPUTS`].
#[derive(Debug, Arbitrary)]
enum Edit {
    FlipInput(#[strategy(0..INPUTS.len())] usize),
    /// Turns the check of a test into one that cannot fail, or back.
    FlipCheck(#[strategy(0..INPUTS.len())] usize),
    /// Rewrites a function, so that it has another mutant and gives the same value.
    RewriteFunction(#[strategy(0..INPUTS.len())] usize),
    AddFunction,
    ShiftLines,
}

impl Edit {
    fn apply(&self, project: &Project) {
        let flip = |file: &str, [one, other]: [&str; 2]| {
            let text = project.read(file);
            let flipped = if text.contains(other) {
                text.replace(other, one)
            } else {
                text.replace(one, other)
            };
            assert_ne!(text, flipped);
            project.write(file, flipped);
        };
        let library = project.read("src/lib.rs");
        match *self {
            Self::FlipInput(nth) => flip(INPUTS[nth].file, INPUTS[nth].texts),
            Self::FlipCheck(nth) => {
                let [strict, lax] = ["", "false && "].map(|guard| format!("f{nth}(4); if {guard}"));
                flip("src/lib.rs", [&strict, &lax]);
            }
            Self::RewriteFunction(nth) => {
                let [old, new] =
                    ["n + 2", "10 - n"].map(|body| format!("f{nth}(n: u32) -> u32 {{ {body}"));
                flip("src/lib.rs", [&old, &new]);
            }
            Self::AddFunction => {
                let name = format!("added{}", library.len());
                project.write(
                    "src/lib.rs",
                    format!("{library}\npub fn {name}(n: u32) -> u32 {{ n * 2 }}"),
                );
            }
            Self::ShiftLines => project.write("src/lib.rs", format!("// A comment\n\n{library}")),
        }
    }
}

#[property(seed = 1, cases = 2, max_shrink_iters = 0)]
#[ignore = "runs the tool dozens of times"]
fn after_random_edits_a_reused_run_equals_a_fresh_one(
    #[strategy(vec(any::<Edit>(), 8..=8))] edits: Vec<Edit>,
) {
    let project = project();
    let mutate = "mutate -m arithmetic,off-by-one --no-rebuild";
    project.run(mutate).exits(0);
    let mut reuses = 0;
    for edit in edits {
        edit.apply(&project);
        let run = project.run(mutate).exits(0);
        let fresh = project.run(&format!("{mutate} --fresh --record target/other")).exits(0);
        assert_eq!(statuses(&run), statuses(&fresh), "after {edit:?}");
        reuses += reused(&run);
    }
    assert!(reuses > 0, "no verdict was reused, so nothing was compared");
}

#[test]
fn with_the_default_target_folder_an_untouched_project_reuses_its_run() {
    let project =
        Project::new("pub fn f(n: u32) -> u32 { n + 2 } #[test] fn t() { assert_eq!(f(4), 6); }");
    let mutate = || Run::of(project.tool("mutate").env_remove("CARGO_TARGET_DIR")).exits(0);
    mutate();
    for _ in 0..6 {
        mutate().says("Reusing the last run");
    }
}

#[test]
fn a_test_depends_on_the_programs_and_scripts_that_it_starts() {
    let test = r#"#[test] fn t() {
        let script = std::process::Command::new("sh").arg("tests/run.sh").output().unwrap();
        assert_eq!(script.stdout, b"true\n");
    }"#;
    let project = Project::workspace(&[["cli", "", ""], ["e2e", "", test]]);
    let program = r#"const INPUT: u32 = 5; fn main() { println!("{}", INPUT >= 5); }"#;
    project.write("cli/src/main.rs", program);
    project.write("cli/tests/built.rs", "");
    project.write(
        "e2e/tests/run.sh",
        r#"if [ "$DRY_CLI" ]; then echo true; else ../target/debug/cli; fi"#,
    );
    let mutate = || project.tool("mutate --tests -m boundary");
    Run::of(mutate().env("DRY_CLI", "1")).exits(0).says("(0 of 1)");
    Run::of(&mut mutate()).says("the variable DRY_CLI").says("(1 of 1)");
    project.write("cli/src/main.rs", program.replace("u32 = 5", "u32 = 5; const _: u32 = 0"));
    let run = Run::of(&mut mutate()).says("(1 of 1)");
    assert!(!run.text.contains("Reused"), "{}", run.text);
}
