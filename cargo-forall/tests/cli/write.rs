//! `cargo forall write`, from a library without tests to a file that `cargo test` runs.

use crate::support::{Project, Run, tree};

const FILE: &str = "tests/forall_properties.rs";

fn write(project: &Project, words: &str) -> Run {
    Run::of(&mut project.tool(&format!("write {words}")))
}

/// The names of the tests that `run` shows as failing, in order.
fn failing(run: &Run) -> Vec<&str> {
    let mut names =
        Vec::from_iter(run.text.lines().filter_map(|line| line.strip_prefix("FAILED ")));
    names.sort_unstable();
    names
}

#[test]
#[ignore = "builds the library"]
fn it_finds_the_planted_bugs_and_nothing_else() {
    let project = Project::copy_of("untested").sharing_target();
    let manifest = project.read("Cargo.toml");
    let run = write(&project, "")
        .exits(0)
        .says("Added the dev-dependency proptest-core")
        .says("documented to panic: stack::Stack::top")
        .says("may use files: forget")
        .says("deprecated: old")
        .says("panics on purpose, which its docs do not say: evens, stack::Stack::split")
        .says("never built a value, and needs an `#[example]`: signed_verify_does_not_panic")
        .says("did not get as far as the call: Signed::verify")
        .says("cargo forall fuzz --test forall_properties");
    let planted = [
        "initial_does_not_panic",
        "length_reads_any_chunks",
        "port_parses_what_it_prints",
        "stack_stack_matches_its_model",
    ];
    let mut found = failing(&run);
    found.dedup();
    assert_eq!(found, planted, "{}", run.text);
    assert!(project.read("Cargo.toml").starts_with(&manifest));
    assert!(project.read(FILE).contains("#[example(text = \"port=80\")]"));
    assert!(!project.root.join("forall-regressions").exists());
}

#[test]
fn bad_input_changes_nothing() {
    let project = Project::new("pub fn parse(_: &str) {}");
    let before = tree(&project.root);
    write(&project, "prase").exits(2).says("`prase` matches no public function, type or module");
    assert_eq!(tree(&project.root), before);
    project.write("src/lib.rs", "pub fn parse(");
    write(&project, "").exits(2).says("the library of `it` does not build");
    project.write("Cargo.toml", "[package]\nname = 'it'\n[lib]\nproc-macro = true");
    write(&project, "").exits(2).says("has no library that a test can call");
    assert!(!project.root.join("tests").exists());
    project.write(
        "Cargo.toml",
        "[package]\nname = 'it'\n[[test]]\nname = 'forall_properties'\npath = 'own.rs'",
    );
    project.write("src/lib.rs", "pub fn parse(_: &str) {}");
    project.write("own.rs", "");
    write(&project, "").exits(2).says("has a test target `forall_properties` that is not");
    assert!(!project.root.join("tests").exists());
}

#[test]
#[ignore = "slow"]
fn a_second_run_adds_only_what_is_new() {
    let project = Project::copy_of("untested").sharing_target();
    write(&project, "--no-run").exits(0).says("Nothing was run");
    let first = project.read(FILE);
    write(&project, "--no-run").exits(0).says("Unchanged");
    assert_eq!(project.read(FILE), first);

    let start = first.find("/// A failure is a panic in `initial`").unwrap();
    let end = start + first[start..].find("\n}\n").unwrap() + 3;
    let edited = [&first[..start], "// My   own note.\n", &first[end..]].concat();
    let edited = edited.replace("fn length_does_not_panic", "fn   my_length");
    project.write(FILE, &edited);
    let added = "pub fn fresh(_: &[u8]) {}\nimpl Port { pub fn is_low(&self) -> bool { true } }";
    project.write("src/lib.rs", project.read("src/lib.rs") + added);
    write(&project, "--no-run").exits(0).says("you have deleted or renamed: initial");
    let second = project.read(FILE);
    let (code, _) = edited.split_once("// What `cargo forall write` has written").unwrap();
    assert!(second.starts_with(code), "{second}");
    let tests =
        second[code.len()..].lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next());
    let tests = Vec::from_iter(tests.filter(|name| name.ends_with("panic")));
    assert_eq!(tests, ["fresh_does_not_panic", "port_is_low_does_not_panic"]);

    project.write(FILE, "fn broken() { 1 }");
    write(&project, "--no-run").exits(2).says("do not build, so nothing was written");
    assert_eq!(project.read(FILE), "fn broken() { 1 }");
}

#[test]
#[ignore = "slow"]
fn the_file_is_formatted_and_compiles_without_warnings_under_any_features() {
    let project = Project::copy_of("old_style").sharing_target();
    let run = write(&project, "--features extra")
        .exits(0)
        .says("Added the test target")
        .says("does not compile with the types that were tried: needs_rare")
        .says("call 5 of the 6");
    assert_eq!(failing(&run), [""; 0]);
    Run::of(&mut project.command("rustfmt", &format!("--check {FILE}"))).exits(0);
    for (flags, has_pair, has_count) in
        [("--no-default-features", false, false), ("", true, false), ("--all-features", true, true)]
    {
        let run = Run::of(
            &mut project.command("cargo", &format!("test --test forall_properties {flags}")),
        );
        let text = run.exits(0).says("split_survives_any_calls ... ok").text;
        assert!(!text.contains("forall_properties.rs:"), "{text}");
        assert_eq!(
            [has_pair, has_count],
            ["encode_round_trips", "count_does"].map(|name| text.contains(name))
        );
    }
}

#[test]
#[ignore = "slow"]
fn serde_gets_a_round_trip_and_the_manifest_what_that_needs() {
    let library = "
        #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct Token { #[serde(rename(serialize = \"ID\"))] id: u8 }
        #[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct Share(f64);
        impl Share { pub fn of(part: u8, whole: u8) -> Share { Share(part as f64 / whole as f64) } }";
    let project = Project::new(library).sharing_target();
    let serde = "[dependencies]\nserde = { version = '1', features = ['derive'] }\n";
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'it'", "'token'") + serde);
    let run = write(&project, "")
        .exits(0)
        .says("Added the dev-dependency serde_json")
        .says("Added the feature `serde` of proptest-core")
        .says("missing field `id`");
    assert_eq!(failing(&run), ["token_survives_serde"]);
}

#[test]
#[ignore = "slow"]
fn each_library_of_a_workspace_gets_a_file_and_a_member_with_effects_is_not_called() {
    let project = Project::workspace(&[
        ["disk", "", "pub fn erase(name: &str) { std::fs::remove_file(format!(\"/nonexistent/{name}\")).ok(); }"],
        ["app", "[dependencies]\ndisk.path = '../disk'", "pub fn reset(name: &str) { disk::erase(name) }\npub fn trim(text: &str) -> &str { text.trim() }\npub fn skipped(_: &str) {}"],
    ]).sharing_target();
    project.write("disk/src/binary.rs", project.read("disk/src/lib.rs"));
    project.write("disk/src/lib.rs", "mod binary;\npub use binary::erase;");
    let untouched = project.read("disk/Cargo.toml");
    write(&project, "--workspace --no-run --skip-item skipped")
        .exits(0)
        .says("may call a dependency with side effects: reset")
        .says("cargo test -p app --test forall_properties");
    let file = project.read(&format!("app/{FILE}"));
    assert!(
        file.contains("app::trim(") && !file.contains("reset") && !file.contains("skipped"),
        "{file}"
    );
    assert_eq!(project.read("disk/Cargo.toml"), untouched);
    assert!(!project.root.join("disk/tests").exists());
}

#[test]
#[ignore = "slow"]
fn a_precondition_hides_no_failure_and_a_parser_is_not_read_after_an_error() {
    let library = r#"
        pub fn is_zero(text: &str, radix: u32) -> bool {
            assert!(radix != 7, "radix is not supported");
            assert!(radix < 900, "radix is too large");
            !text.is_empty() && &text[..1] == "0"
        }
        pub fn zeros(bytes: u64) -> Option<Vec<u8>> { Some(vec![0; (bytes >> 63 << 63) as usize]) }
        pub struct Events<'a>(Option<&'a [u8]>);
        impl<'a> Events<'a> {
            pub fn new(data: &'a [u8]) -> Self { Events(Some(data)) }
            pub fn next_event(&mut self) -> Result<u8, ()> {
                let (first, rest) = self.0.take().unwrap().split_first().ok_or(())?;
                self.0 = Some(rest);
                Ok(*first)
            }
        }"#;
    let project = Project::new(library).sharing_target();
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'it'", "'events'"));
    let run = write(&project, "").exits(0).says("is not a char boundary").says("call 3 of the 4");
    assert!(failing(&run).iter().all(|name| *name == "is_zero_does_not_panic"), "{}", run.text);
}

#[test]
#[ignore = "slow"]
fn a_second_run_keeps_line_endings_calls_a_new_constructor_and_names_a_new_effect() {
    let library = "
        #[derive(Debug)] pub struct Id(u8);
        impl Id { pub fn new(number: u8) -> Id { Id(number) } pub fn is(&self, number: u8) -> bool { self.0 == number } }
        pub fn log(_: &str) { /* effect */ }\n";
    let project = Project::new(library).sharing_target();
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'it'", "'ids'"));
    write(&project, "--no-run").exits(0);
    project.write(FILE, project.read(FILE).replace('\n', "\r\n"));
    let changed = library.replace("/* effect */", "std::thread::park()");
    project.write("src/lib.rs", changed + "impl Id { pub fn zero() -> Id { Id(0) } }");
    write(&project, "--no-run").exits(0).says("that calls it, so check that: log");
    let file = project.read(FILE);
    assert!(file.contains("ids::Id::zero()"), "{file}");
    assert_eq!(file.matches('\n').count(), file.matches("\r\n").count());
}

#[test]
#[ignore = "slow"]
fn a_size_hint_is_checked_after_next_back_and_a_call_by_a_model_is_told() {
    let library = r#"
        #[derive(Debug, Default)]
        pub struct ByteVec(Vec<u8>);
        impl ByteVec {
            pub fn new() -> Self { Self::default() }
            pub fn len(&self) -> usize { self.0.len() }
            pub fn push(&mut self, byte: u8) { self.0.push(byte) }
            pub fn pop(&mut self) -> Option<u8> { self.0.pop() }
            /// Panics if `index` is out of bounds.
            pub fn remove(&mut self, index: usize) -> u8 { self.0.remove(index) }
            /// Panics if there are no bytes.
            pub fn mean(&self) -> usize { self.0.iter().map(|&byte| byte as usize).sum::<usize>() / self.len() }
            pub fn iter(&self) -> Iter<'_> { Iter(self.0.iter(), self.len()) }
        }
        pub struct Iter<'a>(std::slice::Iter<'a, u8>, usize);
        impl<'a> Iterator for Iter<'a> {
            type Item = &'a u8;
            fn next(&mut self) -> Option<&'a u8> { self.0.next().inspect(|_| self.1 -= 1) }
            fn size_hint(&self) -> (usize, Option<usize>) { (self.1, Some(self.1)) }
        }
        impl DoubleEndedIterator for Iter<'_> {
            fn next_back(&mut self) -> Option<Self::Item> { self.0.next_back() }
        }"#;
    let project = Project::new(library).sharing_target();
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'it'", "'both_ends'"));
    let run = write(&project, "")
        .exits(0)
        .says("`size_hint` gave (1, Some(1)) with 0 items left")
        .says("documented to panic: ByteVec::mean\n")
        .says("so called only beside a model or to build a value: ByteVec::remove\n");
    assert_eq!(failing(&run), ["iter_is_the_same_from_both_ends"], "{}", run.text);
}

/// Correct iterators, of which two that are made in the same way do not give the same items, or
/// cannot exist at once.
const VARYING: &str = "
    use std::collections::{HashSet, hash_set};
    use std::sync::{Mutex, MutexGuard};

    #[derive(Debug)]
    pub struct Log(Mutex<Vec<u8>>);
    impl Log {
        pub fn new(items: Vec<u8>) -> Self { Self(Mutex::new(items)) }
        pub fn distinct(&self) -> Distinct { Distinct(self.locked().collect::<HashSet<_>>().into_iter()) }
        pub fn locked(&self) -> Locked<'_> { Locked(self.0.lock().unwrap(), 0) }
    }
    pub struct Distinct(hash_set::IntoIter<u8>);
    impl Iterator for Distinct {
        type Item = u8;
        fn next(&mut self) -> Option<u8> { self.0.next() }
        fn count(self) -> usize { self.0.len() }
    }
    pub struct Locked<'a>(MutexGuard<'a, Vec<u8>>, usize);
    impl Iterator for Locked<'_> {
        type Item = u8;
        fn next(&mut self) -> Option<u8> { self.0.get(self.1).copied().inspect(|_| self.1 += 1) }
        fn count(self) -> usize { self.0.len() - self.1 }
    }";

#[test]
#[ignore = "slow"]
fn an_iterator_that_overrides_a_method_is_compared_with_its_next() {
    let iterator = |name: &str, method: &str| {
        format!(
            "#[derive(Clone, Debug)]
            pub struct {name}(std::ops::Range<u8>);
            impl {name} {{ pub fn new(end: u8) -> Self {{ Self(0..end) }} }}
            impl Iterator for {name} {{
                type Item = u8;
                fn next(&mut self) -> Option<u8> {{ self.0.next() }}
                {method}
            }}"
        )
    };
    let fold = "fn fold<B, F: FnMut(B, u8) -> B>(self, b: B, f: F) -> B { self.0.rfold(b, f) }";
    let overflow = "fn nth(&mut self, n: usize) -> Option<u8> { self.0.nth(n + 1 - 1) }";
    let library = String::from_iter([
        iterator("Plain", ""),
        iterator("Sound", "fn nth(&mut self, n: usize) -> Option<u8> { self.0.nth(n) }"),
        iterator("Nth", "fn nth(&mut self, n: usize) -> Option<u8> { self.0.clone().nth(n) }"),
        iterator("Count", "fn count(self) -> usize { self.0.end.into() }"),
        iterator("Last", "fn last(self) -> Option<u8> { self.0.end.checked_sub(1) }"),
        iterator("Fold", fold),
        iterator("Overflow", overflow),
        VARYING.to_owned(),
    ]);
    let project = Project::new(&library).sharing_target();
    project.write("Cargo.toml", project.read("Cargo.toml").replace("'it'", "'many_at_once'"));
    let run = write(&project, "").exits(0);
    let test = |name| format!("{name}_is_the_same_many_at_once");
    assert_eq!(
        failing(&run),
        ["count", "fold", "last", "nth", "overflow"].map(test),
        "{}",
        run.text
    );
    let file = project.read(FILE);
    let is_tested = |name| file.contains(&format!("fn {}(", test(name)));
    assert!(["sound", "distinct", "locked"].into_iter().all(is_tested), "{file}");
    assert!(!is_tested("plain"), "{file}");
}
