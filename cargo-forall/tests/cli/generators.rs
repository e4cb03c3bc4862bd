//! Tests that code which only generates test data gets no mutants, and that code which looks like it does.

use crate::support::Project;

#[test]
#[ignore = "builds the library"]
fn only_the_strategies_of_a_library_get_no_mutants() {
    let project = Project::with_library(
        "mod own; mod shared;
        mod prelude { pub use forall::prelude::*; }
        pub fn kept_plain() -> u8 { 1 + 1 }",
    );
    project.write(
        "Cargo.toml",
        project
            .read("Cargo.toml")
            .replace("proptest-core.path", "forall.package = 'proptest-core'\nforall.path"),
    );
    project.write(
        "src/shared.rs",
        "use crate::prelude::*;
        use proptest::strategy::{BoxedStrategy as Boxed, Strategy as Theirs};
        type Numbers = Boxed<u8>;
        fn ours() -> impl Strategy<Value = u8> { 0..5 + 1 }
        fn theirs() -> impl Theirs<Value = u8> + Clone { 0..5 + 1 }
        fn aliased() -> Numbers { (0..5 + 1).boxed() }
        fn boxed() -> Box<dyn forall::Strategy<Value = u8>> { Box::new(0..5 + 1) }
        fn drawn(g: &mut quickcheck::Gen) -> u8 { g.size() + 1 }
        impl Arbitrary for A { fn arbitrary(source: &mut Source) -> Result<Self, Reject> { A(5 + 1) } }
        impl quickcheck::Arbitrary for A { fn shrink(&self) -> Shrinks { f(5 + 1) } }
        mod inner { use super::*; impl Theirs for B { fn new_tree(&self) -> Tree { f(5 + 1) } } }
        proptest::prop_compose! { fn composed()(n in 0..5 + 1) -> u8 { n + 1 } }
        fn kept_beside() -> u8 { 5 + 1 }
        mod shadowed { use super::*; use crate::own::Strategy; fn kept_imported() -> impl Strategy { 5 + 1 } }
        mod globbed { use quickcheck::*; use crate::own::*; fn kept_globbed() -> impl Strategy { 5 + 1 } }
        fn kept_foreign() -> retry::Strategy { f(5 + 1) }",
    );
    project.write(
        "src/own.rs",
        "use proptest::prelude::*;
        pub trait Strategy { type Value; }
        pub struct BoxedStrategy(u8);
        impl Strategy for A { fn kept_method(&self) -> u8 { 5 + 1 } }
        fn kept_trait() -> impl Strategy<Value = u8> { 5 + 1 }
        fn kept_type() -> BoxedStrategy { BoxedStrategy(5 + 1) }
        fn kept_outside_the_prelude(source: &mut Source) -> Filter { Filter(5 + 1) }
        mod generic { use quickcheck::*; fn kept_parameter<Gen>(g: &mut Gen) -> u8 { 5 + 1 } }",
    );
    let text = project.run("mutate --list").exits(0).text;
    let mutants = Vec::from_iter(text.lines().filter(|line| line.starts_with("src/")));
    assert!(mutants.iter().all(|line| line.contains("kept_")), "{text}");
    assert_eq!(mutants.iter().filter(|line| line.contains("[arithmetic]")).count(), 10, "{text}");
}
