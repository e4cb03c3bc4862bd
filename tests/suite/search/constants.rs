//! The constants of the code under test are tried.

use crate::project::Project;

const LIBRARY: &str = r#"
pub fn is_a_day(seconds: u64) -> bool { seconds == 86_400 }
pub fn is_keyword(text: &str) -> bool { text == "otherwise" }
pub fn is_snowman(c: char) -> bool { c == '☃' }
pub fn is_picture(bytes: &[u8]) -> bool { bytes.starts_with(b"\x89PNG") }
pub fn others() -> ([u32; 6], [&'static str; 3]) { ([60, 404, 1024, 8080, 0xFFFE, 31_337], ["if", "then", "a b"]) }
"#;

#[test]
fn a_default_run_finds_them_and_its_token_does_without() {
    let project = Project::new("quoted", "quoted.rs").with_defaults();
    project.write("src/lib.rs", LIBRARY);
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
