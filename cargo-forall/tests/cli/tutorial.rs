//! Follows `docs/tutorial.md` as a reader would, so that the page cannot drift from the product.
//!
//! An HTML comment before each of the page's listings says what to do with it:
//!
//! | Comment | The listing has |
//! |---|---|
//! | `write PATH`, `append PATH` | text for that file |
//! | `edit PATH` | a line to remove, after `-`, and its replacement, after `+` |
//! | `run`, or `run, and expect status N` | commands after `$ `, each followed by its output, if that is to be checked. In the output, `...` stands for any text |

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::{Project, Run};

/// How the tutorial adds the library. `.ci/packages` checks an install from git. This test uses the
/// working tree instead, which the other tests have already built.
const GIT_SOURCE: &str = r#"--git "$FORALL""#;
const PATH_SOURCE: &str = r#"--path "$FORALL/proptest-core""#;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Each listing of the page, after the instruction in the comment before it.
fn listings(page: &str) -> Vec<(&str, &str)> {
    let parts = Vec::from_iter(page.split("```"));
    Vec::from_iter(parts.chunks_exact(2).map(|pair| {
        let (_language, listing) = pair[1].split_once('\n').unwrap();
        let last_line = pair[0].lines().last().unwrap();
        let instruction =
            last_line.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->"));
        (instruction.unwrap_or_else(|| panic!("no instruction before:\n{listing}")), listing)
    }))
}

/// Whether the output is the expected text, in which `...` stands for any text.
fn fits(output: &str, expected: &str) -> bool {
    let parts = Vec::from_iter(expected.split("...").map(glob::Pattern::escape));
    glob::Pattern::new(&parts.join("*")).unwrap().matches(output)
}

/// The reader's shell, which keeps its folder from one command to the next.
struct Shell {
    project: Project,
    folder: PathBuf,
}

impl Shell {
    fn new() -> Self {
        let project = Project::new("").sharing_target();
        // The shared target folder may hold what an earlier run of this test left.
        _ = fs::remove_file(project.target.join("forall/record"));
        _ = fs::remove_dir_all(project.target.join("forall/corpus/timespan"));
        Self { folder: project.folder.path().to_owned(), project }
    }

    fn follow(&mut self, instruction: &str, listing: &str) {
        match instruction.split_once(' ') {
            Some(("write", path)) => fs::write(self.folder.join(path), listing).unwrap(),
            Some(("append", path)) => self.change(path, |text| format!("{text}\n{listing}")),
            Some(("edit", path)) => {
                let (old, new) = listing.strip_prefix('-').unwrap().split_once("\n+").unwrap();
                self.change(path, |text| {
                    assert_eq!(text.matches(old).count(), 1, "{old:?} in:\n{text}");
                    text.replace(old, new.trim_end())
                });
            }
            _ if instruction == "run" => self.run_all(listing, 0),
            _ => {
                let status = instruction.strip_prefix("run, and expect status ");
                self.run_all(listing, status.expect(instruction).parse().unwrap());
            }
        }
    }

    fn change(&self, path: &str, edit: impl FnOnce(&str) -> String) {
        let path = self.folder.join(path);
        fs::write(&path, edit(&fs::read_to_string(&path).unwrap())).unwrap();
    }

    fn run_all(&mut self, listing: &str, status: i32) {
        for step in listing.strip_prefix("$ ").unwrap().split("\n$ ") {
            let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(folder) = command.strip_prefix("cd ") {
                self.folder.push(folder);
                continue;
            }
            let output = self.run(command).exits(status).text;
            assert!(
                expected.is_empty() || fits(&output, expected),
                "`{command}` should print:\n{expected}\nbut printed:\n{output}"
            );
        }
    }

    fn run(&self, command: &str) -> Run {
        let tool_folder = Path::new(env!("CARGO_BIN_EXE_cargo-forall")).parent().unwrap();
        let mut shell = self.project.command("sh", "-c");
        // Both streams go to one pipe, so that their lines are in the order that a reader sees.
        shell.arg(format!("{} 2>&1", command.replace(GIT_SOURCE, PATH_SOURCE)));
        shell.current_dir(&self.folder).env("FORALL", repository()).env("FORALL_SEED", "1");
        shell.env("PATH", format!("{}:{}", tool_folder.display(), env::var("PATH").unwrap()));
        Run::of(shell.env("CARGO_TERM_COLOR", "never"))
    }
}

#[test]
#[ignore = "builds the library, optimised"]
fn each_command_prints_what_the_tutorial_shows() {
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let listings = listings(&page);
    assert!(!listings.is_empty());
    let mut shell = Shell::new();
    for (instruction, listing) in listings {
        shell.follow(instruction, listing);
    }
}

#[test]
fn only_an_ellipsis_matches_other_text() {
    assert!(fits("one\ntwo/\nxs = [1]\n", "...\nxs = [1]\n"));
    assert!(!fits("one\nxs = [12]\n", "...\nxs = [1]\n"));
    assert!(!fits("b\na\n", "...a\n...b\n..."));
    assert!(!fits("a\nb\n", "a\n"));
}
