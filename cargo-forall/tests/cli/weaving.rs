//! Tests that a woven mutant, when it is switched on, behaves exactly as its real edit does.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Project, text};

/// Compiles and runs each of these versions of `forms.rs` without weaving, and returns the line
/// that each prints.
fn behaviours(project: &Project, versions: &[String]) -> Vec<String> {
    let mut modules = String::new();
    let mut calls = String::new();
    let behaviour = project.read("src/behaviour.rs");
    for (n, forms) in versions.iter().enumerate() {
        modules +=
            &format!("mod m{n} {{ mod forms {{\n{forms}}} pub mod it {{\n{behaviour}}} }}\n");
        calls += &format!("println!(\"{{}}\", m{n}::it::behaviour());\n");
    }
    project.write("plain.rs", format!("extern crate alloc; {modules} fn main() {{ {calls} }}"));
    let rustc = project.command("rustc", "plain.rs --edition=2024 --cap-lints=allow").output();
    assert!(rustc.as_ref().unwrap().status.success(), "{rustc:?}");
    let output = project.command(project.root.join("plain"), "").output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn edited(source: &str, mutant: &Value) -> String {
    let [start, end] = ["start", "end"].map(|end| {
        let [line, column] = ["line", "column"].map(|key| mutant["location"][end][key].as_u64());
        let lines = source.split_inclusive('\n').take(line.unwrap() as usize - 1);
        let start: usize = lines.map(str::len).sum();
        start + source[start..].char_indices().nth(column.unwrap() as usize - 1).unwrap().0
    });
    [&source[..start], text(&mutant["replacement"]), &source[end..]].concat()
}

#[test]
fn each_woven_mutant_behaves_as_the_edited_source_does() {
    let project = Project::copy_of("forms");
    let source = project.read("src/forms.rs");
    let original = behaviours(&project, std::slice::from_ref(&source)).remove(0);
    project.write("src/lib.rs", project.read("src/lib.rs").replace("ORIGINAL", &original));
    let run = project.run("mutate").exits(0);
    let (unviable, mutants): (Vec<_>, Vec<_>) = run
        .mutants("src/forms.rs")
        .into_iter()
        .partition(|mutant| mutant["status"] == "CompileError");
    let unviable: Vec<_> = unviable.iter().map(|mutant| text(&mutant["description"])).collect();
    assert_eq!(unviable, ["replace `+` with `-` in `borrows`"]);
    let mutators: BTreeSet<_> = mutants.iter().map(|mutant| text(&mutant["mutatorName"])).collect();
    assert_eq!(mutators.len(), run.json()["config"]["mutators"].as_array().unwrap().len());

    let versions: Vec<_> = mutants.iter().map(|mutant| edited(&source, mutant)).collect();
    let expected = behaviours(&project, &versions);
    assert_eq!(expected.len(), mutants.len());
    for (mutant, expected) in mutants.iter().zip(expected) {
        let shown = text(&mutant["statusReason"]).strip_prefix("killed by shows_a_mutant: ");
        assert_eq!(shown.unwrap_or(&original), expected, "{mutant:#}");
    }
}
