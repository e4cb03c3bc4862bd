//! Tests of the names in `survivors.txt`, and of which mutants a list given to `--accepted`
//! matches.

use crate::support::{Project, Run, text};

/// Three identical lines, 2, 4 and 6, whose mutants all survive. `REMARK` is replaced by a comment.
const TRIPLETS: &str = "pub fn f(mut n: u32) -> u32 {
    n = n + 1;
    // REMARK
    n = n + 1;

    n = n + 1;
    n
}
#[test] fn runs() { f(9); }
";
const NAME: &str = "src/lib.rs: replace `+` with `-` in `f` | n = n ^ + 1;";
const PLAIN: &str = "see foo";
const MISLEADING: &str = "see fn foo";

/// Mutates `TRIPLETS` with this comment, and accepts `NAME` with each of these suffixes.
fn mutate(project: &Project, remark: &str, suffixes: &[&str]) -> Run {
    project.write("src/lib.rs", TRIPLETS.replace("REMARK", remark));
    let list: String = suffixes.iter().map(|suffix| format!("{NAME}{suffix}\n")).collect();
    project.write("accepted.txt", list);
    project.run("mutate -m arithmetic --accepted accepted.txt").exits(0)
}

fn accepted_lines(run: &Run) -> Vec<u64> {
    let mutants = run.mutants("src/lib.rs");
    let accepted = mutants.iter().filter(|mutant| text(&mutant["status"]) == "Ignored");
    accepted.map(|mutant| mutant["location"]["start"]["line"].as_u64().unwrap()).collect()
}

fn survivors(run: &Run) -> Vec<String> {
    run.file("survivors.txt").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn the_names_of_survivors_are_pinned() {
    let project = Project::new(
        "pub struct A<T>(T);
        impl A<u8> { pub fn get(n: u32) -> u32 { n * 2 } }
        impl A<u16> {
            pub fn get(n: u32) -> u32 {
                n * 3
            }
        }
        impl A<u32> {
            pub fn get(n: u32) -> u32 {
                n * 3
            }
        }
        pub fn f(mut n: u32) {
            n = n + 1;
            n = n + 1;
            n = n + 1;
        }
        #[test] fn runs() {}",
    );
    let in_get = "src/lib.rs: replace `*` with `/` in `A::get` |";
    assert_eq!(
        survivors(&project.run("mutate -m arithmetic").exits(0)),
        [
            format!("{in_get} impl A<u8> {{ pub fn get(n: u32) -> u32 {{ n ^ * 2 }} }}"),
            format!("{in_get} n ^ * 3"),
            format!("{in_get} n ^ * 3 | 2"),
            NAME.to_owned(),
            format!("{NAME} | line 2"),
            format!("{NAME} | line 3"),
        ]
    );
}

/// The suffixes here are those that version 0.1.0 writes, which takes the comment for the start of
/// a function.
#[test]
fn names_that_were_counted_from_a_comment_keep_their_mutants() {
    let project = Project::new("");
    for (suffixes, lines) in [
        (&[""][..], &[2][..]),
        (&[" | 2"], &[4]),
        (&[" | line 2"], &[6]),
        (&["", " | 2", " | line 2"], &[2, 4, 6]),
    ] {
        assert_eq!(accepted_lines(&mutate(&project, MISLEADING, suffixes)), lines, "{suffixes:?}");
    }
}

#[test]
fn a_comment_that_mentions_a_function_brings_no_accepted_survivor_back() {
    let project = Project::new("");
    for (suffixes, lines) in
        [(&["", " | line 2", " | line 3"][..], &[2, 4, 6][..]), (&[" | line 3"], &[6])]
    {
        for remark in [PLAIN, MISLEADING] {
            assert_eq!(accepted_lines(&mutate(&project, remark, suffixes)), lines, "{remark}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_name_that_is_written_beside_such_a_comment_matches_with_and_without_it() {
    let project = Project::new("");
    let names = survivors(&mutate(&project, MISLEADING, &[]));
    assert_eq!(names.len(), 3);
    for (name, line) in names.iter().zip([2, 4, 6]) {
        let suffix = name.strip_prefix(NAME).unwrap();
        for remark in [MISLEADING, PLAIN] {
            assert_eq!(accepted_lines(&mutate(&project, remark, &[suffix])), [line], "{name}");
        }
    }
}

#[test]
fn a_run_that_lacks_the_first_of_two_lookalikes_gives_the_second_its_own_name() {
    let twin = |ty: &str, start: &str| {
        format!("impl A<{ty}> {{\npub fn get(n: u32) -> u32 {{ {start}\nn * 3\n}}\n}}\n")
    };
    let first = format!("#[test] fn runs() {{}}\npub struct A<T>(T);\n{}", twin("u8", ""));
    let project = Project::new(&first);
    project.git(&["init", "add .", "commit -m first"]);
    // The extra mutant moves the second lookalike into the other shard.
    project.write("src/lib.rs", first + &twin("u16", "let n = n + 1;"));
    let names = survivors(&project.run("mutate -m arithmetic").exits(0));
    assert_eq!(names[2], format!("{} | 2", names[0]));

    project.write("accepted.txt", &names[0]);
    let mutate = |words: &str| {
        project.run(&format!("mutate -m arithmetic --accepted accepted.txt {words}")).exits(0)
    };
    assert_eq!(survivors(&mutate("--since HEAD")), names[1..]);
    let mut by_shard = [1, 2].map(|nth| {
        let shard = mutate(&format!("--shard {nth}/2"));
        project.write(format!("{nth}.json"), shard.file(&format!("shard-{nth}-of-2.json")));
        survivors(&shard)
    });
    by_shard.sort_by_key(|survivors| survivors.contains(&names[2]));
    assert_eq!(by_shard, [&names[1..2], &names[2..]]);
    assert_eq!(survivors(&project.run("merge 1.json 2.json").exits(0)), names[1..]);
}
