//! Tests of reading an API and of planning, on source text that needs no expansion. What needs the
//! compiler is tested in `tests/cli/write.rs`.

use std::collections::BTreeSet;
use std::fs;

use cargo_metadata::Edition;

use super::api::{self, Api, Expansion, Input};
use super::code::{self, Purpose};
use super::defined::Defined;
use super::filter::Filter;
use super::plan::{self, Inputs};
use super::samples::Samples;

fn read(source: &str) -> Api {
    let effectful_dependencies = BTreeSet::from(["http".to_owned()]);
    let expansion = Expansion {
        name: "it".to_owned(),
        edition: Edition::E2021,
        text: source.to_owned(),
        effectful_dependencies,
    };
    api::read(&expansion).unwrap()
}

/// The label of each public function of `source`, with the reason for its ban after a colon.
fn functions(source: &str) -> Vec<String> {
    let describe = |function: &api::Function| match function.ban {
        Some(ban) => format!("{}: {ban}", function.label),
        None => function.label.clone(),
    };
    read(source).functions.iter().map(describe).collect()
}

/// The code of the tests that `source` gets, and of their helpers.
fn written(source: &str) -> String {
    written_after(source, "")
}

/// The code that `source` gets if its test file has the text `earlier`.
fn written_after(source: &str, earlier: &str) -> String {
    let inputs = Inputs {
        api: &read(source),
        samples: &Default::default(),
        filter: &Filter { only: &[], skipped: &[] },
        ledger: &Default::default(),
        defined: &Defined::in_file(earlier),
        has_serde: true,
    };
    let draft = plan::draft(inputs, &Default::default());
    let used = plan::reachable(&Vec::from_iter(&draft.items), plan::Item::is_test);
    let items = draft.items.iter().filter(|item| used.contains(&item.name));
    items.map(|item| code::render(&item.code(), Purpose::User).text + "\n").collect()
}

#[track_caller]
fn assert_writes(source: &str, parts: &[&str]) {
    let text = written(source);
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_function_has_its_shortest_public_path() {
    let source = "
        mod hidden { pub fn renamed() {} pub fn unexported() {} pub mod deep { pub fn globbed() {} } }
        pub use hidden::{renamed as alias, deep::*};
        pub mod a { pub mod b { pub struct S; impl S { pub fn get(&self) {} fn private() {} } } pub use super::*; }
        pub use self::a::b::S;
        pub(crate) fn internal() {}
        #[doc(hidden)] pub fn undocumented() {}";
    assert_eq!(functions(source), ["alias", "globbed", "S::get"]);
}

#[test]
fn a_body_that_syn_refuses_hides_nothing() {
    assert_eq!(
        functions("pub fn odd() { builtin # what(?) } pub const fn next() {}"),
        ["odd", "next"]
    );
}

#[test]
fn effects_are_followed_through_calls_methods_imports_and_destructors() {
    let source = "
        use std::fs::remove_file as gone;
        mod system { pub use std::process::*; pub fn run() { Command::new(\"x\"); } }
        extern \"C\" { fn native(); }
        pub fn direct(name: &str) { gone(name); }
        pub fn indirect() { [1].map(|_| system::run()); }
        pub fn local_import() { use std::net; net::TcpStream::connect(\"x\"); }
        pub fn local_glob() { use crate::system::*; run(); }
        pub fn local_group() { use std::env::{set_var}; set_var(\"a\", \"b\"); }
        pub fn foreign() { unsafe { native() } }
        pub fn fetch() { if true { return ::http::get(); } }
        struct Guard;
        impl Drop for Guard { fn drop(&mut self) { gone(\"x\"); } }
        pub struct Holder(Option<Guard>);
        pub fn hold() -> Holder { Holder(None) }
        trait Sink { fn flush_all(&self); }
        impl Sink for u8 { fn flush_all(&self) { std::thread::park(); } }
        pub fn dynamic(sink: &u8) { sink.flush_all() }
        pub fn pure(text: &str) -> Result<std::net::IpAddr, http::Error> { text.parse() }
        pub fn by_name(file: &str) {}
        pub fn by_type(_: impl AsRef<std::path::Path>) {}
        pub unsafe fn raw() {}";
    let expected = [
        "direct: may use files",
        "indirect: may start or change a process",
        "local_import: may use the network",
        "local_glob: may start or change a process",
        "local_group: may start or change a process",
        "foreign: may call foreign code",
        "fetch: may call a dependency with side effects",
        "hold: may use files",
        "dynamic: may sleep or wait",
        "pure",
        "by_name: takes a path, an address or a command",
        "by_type: takes a path, an address or a command",
        "raw: unsafe or unchecked",
    ];
    assert_eq!(functions(source), expected);
    assert_eq!(functions("pub fn join(path: &str) {}"), ["join"]);
}

#[test]
fn generic_parameters_get_types_that_fit_their_bounds() {
    let source = "
        pub trait Dialect {}
        pub struct Plain;
        impl Dialect for Plain {}
        pub fn sql(dialect: &dyn Dialect, text: impl Into<String>) {}
        pub fn join<I: IntoIterator>(words: I) where I::Item: AsRef<str> {}
        pub fn copy<R: std::io::Read, W: std::io::Write>(from: R, to: W) {}
        pub fn emit(out: &mut std::fmt::Write) {}
        pub fn retry<E>(attempt: impl FnOnce() -> Result<bool, E>, hasher: maps::HashBuilder) {}
        pub fn zero<T: Default, const N: usize>() -> [T; N] {}";
    let parts = [
        "it::sql(&dialect, text)",
        "words: Vec<String>",
        "it::copy(std::io::Cursor::new(bytes), Vec::<u8>::new())",
        "attempt_result: Result<bool, u8>",
        "maps::HashBuilder::default()",
        "it::emit(&mut out)",
        "it::zero::<u8, 5>()",
    ];
    assert_writes(source, &parts);
}

#[test]
fn a_value_with_private_fields_is_built_only_by_its_constructors() {
    let source = "
        pub struct Even { number: u8 }
        impl std::fmt::Debug for Even {}
        impl Even { pub fn new(number: u8) -> Option<Self> {} pub fn add(&self, other: &Even) {} }";
    assert_writes(
        source,
        &["any::<u8>().prop_map(|number| unless_panic(|| it::Even::new(number)).flatten())"],
    );
    assert!(!written(source).contains("Even { number"));
}

#[test]
fn the_strategy_of_a_recursive_type_ends() {
    let source = "
        pub enum Tree { Leaf, Node(Vec<Tree>), Link(Box<Tree>) }
        impl std::fmt::Debug for Tree {}
        pub fn height(tree: &Tree) {}";
    let text = written(source);
    let flat = text.split("fn ").find(|function| function.starts_with("flat_tree")).unwrap();
    assert!(text.contains("vec(flat_tree(), 0..=4).prop_map(it::Tree::Node)"), "{text}");
    assert!(!flat["flat_tree()".len()..].contains("_tree()"), "{text}");
}

#[test]
fn a_pair_shares_its_settings_and_needs_fitting_types() {
    let source = "
        pub fn encode(wrap: bool, data: &[u8]) -> String {}
        pub fn decode(wrap: bool, text: &str) -> Option<Vec<u8>> {}
        pub fn to_secs(time: u64) -> u32 {}
        pub fn from_secs(secs: u32) -> u64 {}
        pub fn as_word(number: u8) -> Option<String> {}
        pub fn from_word(word: &str) -> u8 {}";
    assert_writes(source, &["it::decode(wrap, &encoded)", "assert_eq!(decoded, data)"]);
    assert_eq!(written(source).matches("_round_trips").count(), 1);
}

#[test]
fn only_a_collection_of_a_known_kind_gets_a_model() {
    let collection = |name| {
        written(&format!(
            "pub struct {name}(u8);
            impl {name} {{
                pub fn new() -> Self {{}}
                pub fn insert(&mut self, key: u8, value: bool) -> Option<bool> {{}}
                pub fn get(&self, key: &u8) -> Option<&bool> {{}}
            }}"
        ))
    };
    assert!(
        collection("Table")
            .contains("assert_eq!(self.real.get(&key).cloned(), self.model.get(&key).cloned())")
    );
    assert!(!collection("LruCache").contains("model"));
    assert!(collection("LruCache").contains("fn lru_cache_survives_any_calls"));
}

#[test]
fn serde_builds_a_value_that_has_no_constructor_and_gets_a_round_trip() {
    let source = "
        pub struct Token(u8);
        impl std::fmt::Debug for Token {}
        const _: () = { extern crate serde as _serde; impl _serde::Serialize for Token {} impl<'de> _serde::Deserialize<'de> for Token {} };";
    assert_writes(
        source,
        &["fn token_survives_serde", "proptest_core::bridges::from_serde::<it::Token>()"],
    );
}

#[test]
fn a_type_that_wraps_itself_does_not_keep_the_planner_busy() {
    let source = "
        pub trait Source {}
        pub struct Plain;
        pub struct Limited<S>(S);
        impl Source for Plain {}
        impl<S: Source> Source for Limited<S> {}
        impl<S: Source> Limited<S> { pub fn new(source: S) -> Self {} pub fn limit(&self) -> Limited<Self> {} }";
    assert_writes(source, &["it::Limited::new(source)"]);
}

#[test]
fn an_assertion_is_a_precondition_unless_it_refuses_text_or_bytes() {
    let api = read(
        "pub fn generic<T>(items: &[T]) { ::core::panicking::panic(\"assertion failed: items.is_sorted()\") }
        pub fn bytes(items: &[u8]) { ::core::panicking::panic(\"assertion failed: items.is_sorted()\") }
        pub fn radix(text: &str, radix: u32) { ::core::panicking::panic(\"assertion failed: radix < 36\") }
        pub fn invariant() { if true { ::core::panicking::panic(\"assertion failed: self.is_valid()\") } }",
    );
    let refuses = [0, 1, 2, 3].map(|index| !plan::refusal_messages(&api, index, false).is_empty());
    assert_eq!(refuses, [true, false, true, false]);
}

#[test]
fn effects_are_followed_through_groups_of_imports_conversions_and_extension_traits() {
    let erase = "fn erase() { std::fs::remove_file(\"x\"); }";
    for source in [
        "pub fn harm() { use std::{fmt, process::{Command, Stdio}}; Command::new(\"x\"); }",
        "pub fn harm() { use http::{get, post}; get(); }",
        "mod system { pub use std::fs::write; } pub fn harm() { use crate::system::*; write(); }",
        "pub fn harm() { while ::std::fs::exists(\"x\") {} }",
        "use http::Fetch; pub fn harm(text: &str) { text.fetch() }",
        "use http::Fetch as _; pub fn harm(text: &str) { text.fetch() }",
        "trait Load { fn load(); } impl Load for String { fn load() { erase() } } pub fn harm() { String::load() }",
        "struct A; impl From<u8> for A { fn from(_: u8) -> A { erase() } } fn take(_: A) {} pub fn harm() { take(1.into()) }",
        "struct A; impl From<A> for String { fn from(_: A) -> String { erase() } } pub fn harm() -> String { A.into() }",
        "struct A; impl From<u8> for A { fn from(_: u8) -> A { erase() } } pub fn harm() -> Result<(), A> { Err(1)? }",
        "struct A; impl std::ops::Add<A> for u8 { fn add(self, _: A) { erase() } } pub fn harm() { 1 + A }",
        "struct A(std::sync::mpsc::Receiver<u8>); impl A { fn recv(&self) { self.0.recv() } } pub fn harm(a: A) { a.recv() }",
        "pub fn harm(text: &str) -> bool { std::path::Path::new(text).exists() }",
    ] {
        let found = functions(&format!("{erase} {source} pub fn pure() {{}}"));
        assert!(found[0].starts_with("harm: may") && found[1] == "pure", "{source}: {found:?}");
    }
    let of_type =
        "use http::Client; fn new() { Client::new() } pub fn pure(text: &str) { text.trim() }";
    assert_eq!(functions(of_type), ["pure"]);
}

#[test]
fn a_method_of_the_crate_is_not_taken_for_that_of_a_path() {
    let source = "
        use std::path::PathBuf;
        struct Scheme;
        impl Scheme { fn is_file(&self) -> bool { true } }
        struct Entry(PathBuf);
        impl Entry { fn probe(&self) -> bool { self.0.is_file() } }
        pub fn directly(text: &str) -> bool { PathBuf::from(text).is_file() }
        pub fn pure() -> bool { Scheme.is_file() }
        pub fn through_field() -> bool { entry().probe() }";
    assert_eq!(
        functions(source),
        ["directly: may use files", "pure", "through_field: may use files"]
    );
}

#[test]
fn the_files_that_a_search_or_a_build_has_left_are_no_samples() {
    let package = tempfile::tempdir().unwrap();
    let left = ["corpus/1.case", "corpus/2.case", "target/tests/1.log", "target/tests/2.log"];
    for name in left.into_iter().chain(["tests/input.csv"]) {
        let path = package.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "long enough to be a sample").unwrap();
    }
    let samples = Samples::find(package.path(), "".as_ref(), &package.path().join("target"));
    assert_eq!(Vec::from_iter(samples.files(Input::Bytes)), ["tests/input.csv"]);
}

#[test]
fn a_hidden_item_has_no_public_path() {
    let source = "
        pub mod internal { #![doc(hidden)] pub fn inner() {} }
        mod private { #[doc(hidden)] pub fn exported() {} pub fn shown() {} }
        pub use private::{exported, shown};";
    assert_eq!(functions(source), ["shown"]);
}

#[test]
fn an_index_is_not_checked_against_a_len_with_side_effects() {
    let source = "
        pub struct Store;
        impl Store {
            pub fn len(&self) -> usize { std::fs::read(\"x\") }
            pub fn page(&self, index: usize) {}
        }";
    let text = written(source);
    assert!(text.contains(".page(") && !text.contains(".len()"), "{text}");
}

#[test]
fn a_panic_is_no_precondition_if_the_caller_cannot_be_at_fault() {
    let api = read(
        "pub fn word(data: &[u8], offset: usize) -> Option<u8> {}
        pub fn middle<T: Copy>(items: Vec<T>, default: T) -> T {}
        pub fn nth(items: Vec<bool>, number: u8) -> bool {}
        pub struct Version(String);
        impl Version { pub fn major(&self) -> u8 { self.0.parse().expect(\"checked before\") } }",
    );
    let refuses = [0, 1, 2, 3].map(|index| !plan::refusal_messages(&api, index, false).is_empty());
    assert_eq!(refuses, [false, false, true, false]);
}

#[test]
fn a_new_function_does_not_take_the_name_of_an_older_test() {
    let source = "
        pub mod version { pub fn parse(text: &str) {} }
        pub struct Version;
        impl Version { pub fn parse(text: &str) {} }";
    for (older, newer) in [("version", "Version"), ("Version", "version")] {
        let earlier =
            format!("/// A panic in `{older}::parse`.\nfn version_parse_does_not_panic() {{}}");
        let text = written_after(source, &earlier);
        let body = |name: &str| text.split("fn ").find(|item| item.starts_with(name)).unwrap();
        assert!(body("version_parse_does_not_panic(").contains(&format!("it::{older}::parse")));
        assert!(body("version_parse_does_not_panic_2(").contains(&format!("it::{newer}::parse")));
    }
}
