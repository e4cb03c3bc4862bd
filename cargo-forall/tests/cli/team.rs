//! Tests of what a team sets up once: settings, filters by name, accepted survivors, and output for
//! CI.

use crate::support::{Project, Run};

const LIBRARY: &str = "pub struct Stack(Vec<u32>);
impl Stack {
    pub fn push(&mut self, n: u32) {
        self.0.reserve(n as usize + 1);
        audit(n + 2);
        self.0.push(n);
    }
    pub fn is_big(&self) -> bool { self.0.len() > 5 }
}
fn audit(_: u32) {}
#[test] fn pushes() { let mut it = Stack(vec![]); it.push(1); assert!(it.0 == [1] && !it.is_big()); }
#[test] #[ignore] fn is_big() { assert!(Stack(vec![0; 6]).is_big() && !Stack(vec![0; 5]).is_big()); }
";

fn listed(project: &Project, flags: &str) -> String {
    project.run(&format!("mutate --list {flags}")).exits(0).text
}

#[test]
fn mutants_are_chosen_by_function_and_by_callee() {
    let project = Project::new(LIBRARY);
    let has = |flags| {
        ["reserve", "remove `audit", "`+` with `-`", "remove `self.0.push", "is_big"]
            .map(|part| listed(&project, flags).contains(part))
    };
    assert_eq!(has(""), [false, true, true, true, true]);
    assert_eq!(has("--skip-call log::aud*"), [false, false, false, true, true]);
    assert_eq!(has("--skip-call metrics::*"), has(""));
    assert_eq!(has("--function Stack::is_*"), [false, false, false, false, true]);
    assert_eq!(has("--function Stack --skip-function is_big"), [false, true, true, true, false]);
    project.run("mutate --function pop").exits(2).says("--function `pop` matches no function");
}

#[test]
fn settings_in_the_manifest_yield_to_the_command_line() {
    let project = Project::new(LIBRARY);
    let manifest = project.read("Cargo.toml");
    let set = |lines: &str| {
        project.write("Cargo.toml", format!("{manifest}[package.metadata.forall.mutate]\n{lines}"))
    };
    set(
        "function = ['is_big']\nmin_score = 100\nrelease = true\ntest-args = ['--include-ignored']",
    );
    project.run("mutate --profile test").exits(0).finds("src/lib.rs", "`>` with `>=`", "Killed");
    project.run("mutate --profile test -- pushes").exits(1).finds(
        "src/lib.rs",
        "`>` with `>=`",
        "Survived",
    );
    assert!(!listed(&project, "--function push").contains("is_big"));
    assert!(listed(&project, "--no-settings").contains("push"));
    set("function = []\n[workspace.metadata.forall.mutate]\nfunction = 'push'");
    assert!(listed(&project, "").contains("is_big"));
    set("min-scor = 1");
    project
        .run("mutate")
        .exits(2)
        .says("[package.metadata.forall.mutate]")
        .says("`min-scor` is no setting")
        .says("min-score");
    set("jobs = 'many'");
    project.run("mutate").exits(2).says("`jobs`: invalid value 'many'");
}

#[test]
fn an_accepted_survivor_stays_so_when_lines_shift() {
    let project = Project::new(LIBRARY);
    let list = project.run("mutate --min-score 100").exits(1).file("survivors.txt");
    project.write("accepted.txt", format!("\u{feff}{}", list.replace('\n', " \r\n")));
    project.write("src/lib.rs", format!("\n// More\n{}", LIBRARY.replace("    ", "\t")));
    let mutate = "mutate --min-score 100 --accepted accepted.txt";
    project.run(mutate).exits(0).says("on the list of accepted ones");
    project
        .run(&format!("{mutate} -- --include-ignored"))
        .exits(0)
        .says("this accepted survivor is now killed");
    project.write("src/lib.rs", LIBRARY.replace("> 5", "> 7"));
    project.run(mutate).exits(1);
    project.write("accepted.txt", "# Fine\nsrc/lib.rs:8");
    project.run(mutate).exits(2).says("accepted.txt:2 names no mutant");
}

#[test]
fn github_gets_annotations_and_a_summary_in_which_code_stays_text() {
    let project = Project::new(
        "pub fn f(a: bool, b: bool) -> bool { a || b }\n#[test] fn t() { assert!(f(true, true)); }",
    );
    let summary = project.folder.path().join("summary");
    let mut tool = project.tool("mutate --github --mutator logical");
    tool.env("GITHUB_WORKSPACE", project.folder.path()).env("GITHUB_STEP_SUMMARY", &summary);
    Run::of(&mut tool).exits(0).says("\n::warning file=a project/src/lib.rs,line=1,col=40,title=replace `||` with `&&` in `f`::not triggered");
    let summary = std::fs::read_to_string(summary).unwrap();
    assert_eq!(summary, project.read("target/forall/summary.md"));
    let row = summary.lines().last().unwrap();
    assert!(
        row.contains("replace <code>&#124;&#124;</code>") && row.matches('|').count() == 4,
        "{summary}"
    );
}

#[test]
fn locked_needs_a_lock_file_that_is_up_to_date() {
    let project = Project::new(LIBRARY);
    project.run("mutate --locked --function is_big").exits(2).says("--locked");
    assert!(project.command(env!("CARGO"), "generate-lockfile").output().unwrap().status.success());
    project.run("mutate --locked --function is_big").exits(0);
}

#[test]
fn a_setting_takes_each_form_that_its_flag_does() {
    let project = Project::new(LIBRARY);
    let manifest = project.read("Cargo.toml");
    let set = |package: &str, workspace: &str| {
        let package = format!("[package.metadata.forall.mutate]\n{package}");
        let workspace = format!("[workspace.metadata.forall.mutate]\n{workspace}");
        project.write("Cargo.toml", format!("{manifest}{package}\n{workspace}"));
    };
    set("mutator = 'boundary,arithmetic'\nmin-score = '80%'\njobs = '2'\nhunt = true", "");
    let list = listed(&project, "--more-cases");
    assert!(list.contains("[boundary]") && list.contains("[arithmetic]"), "{list}");
    assert!(!list.contains("[remove-call]"), "{list}");

    set("function = false\nrelease = true", "function = 'push'\nprofile = 'test'\nmemory = 99");
    assert!(listed(&project, "").contains("is_big"));
    set("accepted = 'lists/missing.txt'", "");
    let run = Run::of(project.tool("mutate").current_dir(project.root.join("src")));
    run.exits(2).says("a project/lists/missing.txt");

    for (lines, complaint) in [
        ("release = true\nprofile = 'test'", "cannot be used with"),
        ("save = true", "`save`"),
        ("fresh = 'yes'", "`fresh`"),
        ("jobs = [1, 2]", "`jobs`"),
        ("since = { branch = 'main' }", "`since`"),
        ("timeout = 5", "with its unit"),
        ("time = '5s'", "`time` is no setting"),
    ] {
        set(lines, "");
        project.run("mutate --list").exits(2).says(complaint);
    }
}
