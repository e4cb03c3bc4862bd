//! The flags are the same for the same things, and a release keeps those of the ones before it.

use std::collections::BTreeSet;

use crate::support::{Project, Run};

const CARGO: &str = "-p --package --workspace --tests --lib --test -F --features --all-features \
    --no-default-features -r --release --profile --offline --locked --manifest-path";
const TESTS: &str = "[TESTNAME] [ARGUMENTS]... --skip-test -j --jobs --no-settings -o --output";
const LIMITS: &str = "--timeout --memory --writable --no-sandbox";
const VERDICT: &str = "--min-score --accepted --github -o --output";
const MUTATE: &str = "--list --matrix --more-cases --hunt --save --fresh --record --build-timeout \
    --test-package -f --file -e --exclude --function --skip-function --skip-call --since --no-rebuild \
    --shard -m --mutator --skip-mutator";
const WRITE: &str = "--skip-item --no-run --writable --no-sandbox --no-settings -p --package \
    --workspace -F --features --all-features --no-default-features --offline --manifest-path";

#[test]
fn each_command_has_these_flags() {
    let project = Project::new("");
    for (command, groups) in [
        ("mutate", &[CARGO, TESTS, LIMITS, VERDICT, MUTATE][..]),
        ("fuzz", &[CARGO, TESTS, LIMITS, "--time --corpus --instrument --samples --sanitizer"]),
        ("report", &[CARGO, TESTS]),
        ("merge", &[VERDICT]),
        ("write", &[WRITE]),
    ] {
        let help = Run::of(&mut project.tool(&format!("{command} -h"))).exits(0).text;
        let is_flag = |word: &&str| word.starts_with('-') || TESTS.split(' ').any(|it| it == *word);
        let starts = help.lines().flat_map(|line| line.split_whitespace().take_while(is_flag));
        let flags = BTreeSet::from_iter(starts.map(|it| it.trim_end_matches(',')));
        let expected =
            groups.iter().flat_map(|it| it.split(' ')).chain(["-h", "--help", "-v", "--verbose"]);
        assert_eq!(flags, expected.collect(), "{command}");
    }
}

#[test]
fn each_command_reads_its_own_settings() {
    let project = Project::new("");
    let manifest = project.read("Cargo.toml");
    for command in ["mutate", "fuzz", "report"] {
        let table = format!("[package.metadata.forall.{command}]");
        project.write("Cargo.toml", format!("{manifest}{table}\njobs = 0"));
        project.run(command).exits(2).says(&table).says("`jobs`: invalid value");
        assert!(!project.run(&format!("{command} --no-settings")).text.contains("`jobs`"));
    }
}
