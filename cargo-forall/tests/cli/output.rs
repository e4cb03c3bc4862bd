//! Tests that every command overwrites only its own reports, and writes each whole or not at all.

use std::fs;

use crate::support::{Project, Run, tree};

const LIBRARY: &str = "pub fn f(n: u32) -> u32 { n * 5 }\n#[test] fn t() { assert_eq!(f(0), 0) }";

#[test]
fn a_file_of_the_users_is_refused_before_anything_is_built() {
    let project = Project::new("pub fn does_not_build() -> u8 { 1 + true }");
    for (words, names) in [
        (
            "mutate --shard 1/2",
            &["index.html", "summary.md", "survivors.txt", "mutation.json", "shard-1-of-2.json"][..],
        ),
        ("fuzz", &["report.html", "search.json"]),
        ("report", &["report.html"]),
    ] {
        for name in names {
            let path = format!("out/{name}");
            project.write(&path, "mine");
            let run = Run::of(&mut project.tool(&format!("{words} --output out"))).exits(2);
            run.says(&format!("{path} is not a report")).says("--output");
            assert_eq!(project.read(&path), "mine");
            fs::remove_file(project.root.join(path)).unwrap();
        }
    }
}

#[test]
fn reports_replace_earlier_ones_and_are_whole_on_a_full_disk() {
    let project = Project::new(LIBRARY);
    let run = |words: &str| Run::of(&mut project.tool(words));
    // The parts of the reports of version 0.1.0 by which they are recognised.
    let head = "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src";
    project.write("out/index.html", format!("{head}\n<title>it: mutation testing</title>"));
    project.write("out/summary.md", "## Mutants of it: 0% killed (0 of 1)\n");
    project.write(
        "out/survivors.txt",
        "# Copy the survivors that you accept to a file, and name that with --accepted.\n",
    );
    project
        .write("out/mutation.json", r#"{"framework":{"name":"cargo-forall","version":"0.1.0"}}"#);
    for _ in 0..2 {
        run("mutate --shard 1/1 --output out").exits(0);
    }
    let merge = "merge out/shard-1-of-1.json --output";
    run(&format!("{merge} out --accepted out/survivors.txt")).exits(2).says("would overwrite");
    project.write("mine/index.html", "mine");
    run(&format!("{merge} mine")).exits(2).says("mine/index.html is not a report");

    run(&format!("{merge} whole")).exits(0);
    let script = format!("trap '' XFSZ; ulimit -f 12; exec \"$0\" forall {merge} full");
    let mut limited = project.command("sh", "-c");
    limited.args([&script, env!("CARGO_BIN_EXE_cargo-forall")]);
    Run::of(&mut limited).exits(2).says("cannot write full/index.html").says("Mutation score");
    let whole = tree(&project.root.join("whole"));
    assert!(
        tree(&project.root.join("full")).iter().all(|(name, text)| whole.get(name) == Some(text))
    );
}
