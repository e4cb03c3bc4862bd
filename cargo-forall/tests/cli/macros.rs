//! Tests of mutants in macros and in included files, and of decisions that have no operator, such
//! as match arms.

use crate::support::Project;

const LIBRARY: &str = "src/lib.rs";

#[test]
fn a_site_in_a_macro_is_one_mutant_and_included_files_have_theirs() {
    let project = Project::new(
        r#"pub trait Next { fn next(self) -> Self; }
        macro_rules! next { ($($t:ty)*) => { $(impl Next for $t { fn next(self) -> $t { self + 1 } })* } }
        next!(u8 u16 u32);
        macro_rules! unused { () => { fn half(n: u8) -> u8 { n / 2 } } }
        include!("more.rs");
        #[test] fn t() { assert_eq!((2u16.next(), twice(3)), (3, 6)); }"#,
    );
    project.write("src/more.rs", "pub fn twice(n: u32) -> u32 { n * 2 }");
    let run = project.run("mutate -m arithmetic").exits(0).says("(2 of 2)");
    run.finds(LIBRARY, "`+` with", "Killed")
        .finds(LIBRARY, "in `half`", "Ignored, not compiled")
        .finds("src/more.rs", "in `twice`", "Killed");
}

#[test]
fn an_assertion_keeps_its_message_and_has_its_boundary_graded() {
    let project = Project::new(
        r#"pub fn check(a: u32) { assert!(a > 0); }
        #[test] #[should_panic = "assertion failed: a > 0"] fn zero() { check(0) }"#,
    );
    project.run("mutate").exits(0).finds(LIBRARY, "`>` with `>=`", "Killed");
}

#[test]
fn one_trivial_test_leaves_each_untested_decision_alive() {
    let project = Project::new(
        "pub struct Meter { pub level: u32, pub dirty: bool }
        impl Meter {
            pub fn feed(&mut self, key: char, items: &[u32]) -> u32 {
                self.dirty = true;
                let weight = match key { 'a' => 2, 'b' | 'c' => 7, '0'..='9' => 11, _ => 0 };
                for item in &items[..items.len().min(10)] {
                    if let 99 = item { break; }
                    self.level = self.level.saturating_add(item.wrapping_mul(weight));
                }
                self.level
            }
        }
        #[test] fn once() { assert_eq!(Meter { level: 0, dirty: false }.feed('a', &[3]), 6); }",
    );
    let mut run = project.run("mutate").exits(0);
    for part in ["self.dirty", "`true` with", "`10` with", "`99` with"] {
        run = run.finds(LIBRARY, part, "Survived");
    }
    for part in ["arm `'b' | 'c'`", "alternative `'c'`", "the last out", "`break` with"] {
        run = run.finds(LIBRARY, part, "NoCoverage");
    }
    run.finds(LIBRARY, "arm `'a'`", "Killed").finds(LIBRARY, "`saturating_sub`", "Killed");
}
