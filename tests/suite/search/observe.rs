//! Tests of `FORALL_OBSERVE`, which logs the test cases of a run as JSON lines.

use crate::project::Project;

#[test]
fn without_the_feature_it_says_what_to_turn_on() {
    Project::new("unobserved", "coverage.rs")
        .test("observed_pass", &[("FORALL_OBSERVE", "seen")])
        .fails_with("needs the feature `observe`");
}

#[test]
#[cfg(feature = "observe")]
fn each_case_is_one_line() {
    use serde_json::Value;

    let project = Project::new("observed", "coverage.rs");
    let manifest = project.read("Cargo.toml").replace("\" }", "\", features = [\"observe\"] }");
    project.write("Cargo.toml", &manifest);
    let unobserved = project.test("observed_pass --show-output", &[]);
    project
        .test("observed_ --show-output", &[("FORALL_OBSERVE", "seen"), ("FORALL_PERSIST", "0")])
        .fails_with(&format!("OK, passed {}", unobserved.after("OK, passed ")));
    let lines = |test| -> Vec<Value> {
        let text = project.read(&format!("seen/it.{test}.jsonl"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };

    let mut cases = lines("observed_pass");
    assert_eq!(cases.pop().unwrap()["type"], "info");
    let fields = "arguments coverage features how_generated metadata property representation \
                  run_start status status_reason timing type";
    for case in &cases {
        assert!(case.as_object().unwrap().keys().eq(fields.split(' ')), "{case}");
        assert_eq!(case["run_start"].as_f64(), Some(cases[0]["run_start"].as_f64().unwrap()));
        assert!(case["timing"]["execute:test"].is_number());
        match case["status"].as_str().unwrap() {
            "passed" => {
                assert!(case["features"]["xs.len()"].is_number());
                let has_text = case["arguments"]["text"] != "\"\"";
                assert_eq!(case["features"]["no text"].is_null(), has_text);
            }
            status => assert_eq!((status, &case["status_reason"]), ("gave_up", &"a pair".into())),
        }
    }
    assert_eq!(cases.iter().filter(|case| case["status"] == "passed").count(), 51);
    assert_eq!(cases[0]["representation"], "xs = [1]\ntext = \"\"");
    assert!(cases[1]["timing"]["generate:xs"].is_number());

    let [.., shrunk, alert] = &lines("observed_failure")[..] else { panic!("too few lines") };
    assert_eq!((&shrunk["status"], &shrunk["arguments"]["n"]), (&"failed".into(), &"1000".into()));
    assert_eq!(alert["type"], "alert");

    project
        .test("observed_pass", &[("FORALL_OBSERVE", "Cargo.toml")])
        .fails_with("FORALL_OBSERVE takes a folder to write in");
}
