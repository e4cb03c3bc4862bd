//! Tests of scores, exit codes and shards, on crates with ordinary tests.

use crate::support::Project;

const UNCHECKED: &str = "\
pub fn area(width: u32, height: u32) -> u32 {
    width * height
}
#[test]
fn runs() {
    area(6, 2);
}";

const HALF_CHECKED: &str = "
pub fn sum(a: u8, b: u8) -> u8 { a + b }
pub fn is_small(a: u8) -> bool { a < 9 }
#[test] fn sums() { assert_eq!(sum(3, 2), 5) }
#[test] fn idle() { is_small(1); }
#[test] #[ignore] fn ignored() { panic!() }";

#[test]
fn an_unchecked_result_has_all_of_its_lines_covered_and_no_mutant_killed() {
    let project = Project::new(UNCHECKED);
    let output = project.tool("mutate").output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    let summary = String::from_utf8(output.stdout).unwrap();
    let survivor = "src/lib.rs:2:11: not noticed: replace `*` with `/` in `area`
    - width * height
    + width / height
    not noticed: it gave another value, and no test failed. Add an assertion";
    assert!(summary.contains(survivor), "{summary}");
    assert!(
        summary.ends_with("coverage       100%  (1 of 1)\nMutation score        0%  (0 of 3)\n")
    );
    assert!(project.read("target/forall/mutation.json").contains(r#""status":"Survived""#));
    let page = project.read("target/forall/index.html");
    let row = page.split_once(">src/lib.rs</a>").unwrap().1.split_once("</table>").unwrap().0;
    let figures: Vec<_> =
        row.split("<b>").skip(1).flat_map(|figure| figure.split('<').next()).collect();
    assert_eq!(figures, ["100%", "0%"]);
}

#[test]
fn merged_shards_are_the_whole_run_and_the_minimum_score_sets_the_exit_code() {
    let project = Project::new(HALF_CHECKED);
    let whole = project.run("mutate --matrix --min-score 38").exits(1);
    let whole = whole.says("the mutation score of 37.5% is under the minimum of 38%");
    for (nth, size) in [(1, 3), (2, 5)] {
        let shard = project.run(&format!("mutate --matrix --fresh --shard {nth}/2")).exits(0);
        assert_eq!(shard.mutants("src/lib.rs").len(), size);
        project.write(format!("{nth}.json"), shard.file(&format!("shard-{nth}-of-2.json")));
    }
    let merged = project.run("merge 2.json 1.json --min-score 37.5").exits(0);
    assert_eq!(merged.json(), whole.json());
    assert_eq!(merged.file("index.html"), whole.file("index.html"));
    project.run("merge 1.json 2.json --min-score 50%").exits(1);

    project.run("merge 1.json").exits(2).says("Missing: shard-2-of-2.json");
    project.run("merge 1.json 1.json").exits(2).says("shard 1/2 is given twice");
    project.run("merge 1.json Cargo.toml").exits(2).says("Cargo.toml is no shard");
    for (old, new, complaint) in [
        ("a < 9", "a < 8", "they differ in their source files"),
        (r#""has_matrix":true"#, r#""has_matrix":false"#, "they differ in their options"),
        (r#""reached_by":[0]"#, r#""reached_by":[7]"#, "or is damaged"),
    ] {
        project.write("other.json", project.read("2.json").replace(old, new));
        project.run("merge 1.json other.json").exits(2).says(complaint);
    }
}

#[test]
fn a_shard_with_no_mutants_still_merges() {
    let project = Project::new(UNCHECKED);
    for nth in 1..=2 {
        let shard = project.run(&format!("mutate -m arithmetic --shard {nth}/2")).exits(0);
        project.write(format!("{nth}.json"), shard.file(&format!("shard-{nth}-of-2.json")));
    }
    project.run("merge 2.json 1.json").exits(0).says("100%  (1 of 1)").says("0%  (0 of 1)");
}

#[test]
fn a_second_run_sees_a_changed_test() {
    let project = Project::new(UNCHECKED);
    project.write("tests/it.rs", "#[test] fn checks() { assert!(it::area(2, 3) < 7) }");
    project.run("mutate").exits(0).says("(0 of 3)");
    project.write("tests/it.rs", "#[test] fn checks() { assert!(it::area(2, 3) > 5) }");
    project.run("mutate").exits(0).says("(3 of 3)");
}
