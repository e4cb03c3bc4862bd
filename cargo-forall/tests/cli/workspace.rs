//! Tests on the fixture `workspace`. It has a path dependency outside it, a build script, a
//! procedural macro, a `no_std` member of edition 2015, a member that is only tests, and a file as
//! Windows saves it.

use crate::support::{Project, tree};

fn workspace() -> Project {
    let mut project = Project::copy_of("workspace");
    project.root.push("root");
    project
}

#[test]
#[ignore = "slow"]
fn every_kind_of_member_and_of_test_takes_part() {
    let project = workspace();
    let clean = project.run("mutate --list").exits(0).text;
    let text = project.read("app/src/text.rs").replace('\n', "\r\n");
    project.write("app/src/text.rs", format!("\u{feff}{text}"));
    assert_eq!(project.run("mutate --list").text, clean);

    let before = tree(project.folder.path());
    let app = "app/src/lib.rs";
    let bare = "bare/src/lib.rs";
    let records = tempfile::tempdir().unwrap();
    let run = project
        .run(&format!("mutate --record {}", records.path().join("record").display()))
        .exits(0)
        .finds(app, "`0` in `total`", "Killed, killed by doctest total (line 8)")
        .finds(app, "`()` in `check`", "Killed, killed by doctest check (line 15)")
        .finds(app, "in `extra`", "Ignored, not compiled")
        .finds(app, "`-` in `constant`", "NoCoverage")
        .finds(app, "in `file`", "CompileError, unviable: ")
        .finds("app/src/main.rs", "`()` in `main`", "Killed, killed by counts_its_arguments")
        .finds(bare, "`-` in `next`", "Killed, killed by own_main")
        .finds(bare, "`+` in `previous`", "Killed, killed by doctest previous (line 7)")
        .finds("macros/src/lib.rs", "`*` with `/`", "Killed, killed by doctest total")
        .says("app/src/text.rs:6:16: not triggered: replace `<` with `<=` in `is_long`\n")
        .says("    + \"🦀é\".len() <= größe.len() + banner.len()\n");
    assert_eq!(run.json()["files"].as_object().unwrap().len(), 5);
    assert_eq!(tree(project.folder.path()), before);
}

#[test]
fn one_package_is_graded_by_the_tests_of_the_members_that_use_it() {
    let project = workspace();
    let run = project.run("mutate --package bare").exits(0).says("(8 of 8)");
    assert_eq!(run.json()["files"].as_object().unwrap().len(), 1);
    project.run("mutate --package bare --test-package bare").exits(0).says("(4 of 8)");
    project.run("mutate --package bare --tests").exits(0).says("(4 of 8)");
    let run = project.run("mutate --package bare --test own_main").exits(0);
    assert_eq!(run.json()["testFiles"].as_object().unwrap().len(), 1);
}

#[test]
fn features_bring_their_code_in() {
    let run = workspace().run("mutate --package app --features extra --file lib.rs").exits(0);
    run.finds("app/src/lib.rs", "in `extra`", "NoCoverage");
}

#[test]
fn doctests_that_do_not_build_are_not_left_out_in_silence() {
    let project = workspace();
    project.write(".cargo/config.toml", "build.rustflags = ['--cfg=configured']");
    project.run("mutate").exits(2).says("the doctests do not build").says("-p app --doc");
}
