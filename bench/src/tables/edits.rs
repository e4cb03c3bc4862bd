//! The verdicts of `cargo forall mutate`, beside what `cargo test` says of the same edits.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::Command;

use forall_problems::table::Table;
use serde_json::Value;

use crate::Result;
use crate::options::Options;
use crate::published::{Mutant, Verdict, build_tool, cargo, mutate, output, unpack};

const CRATES: [(&str, &str); 8] = [
    ("arraydeque", "0.5.1"),
    ("base32", "0.5.1"),
    ("crc", "3.4.0"),
    ("heck", "0.5.0"),
    ("indoc", "2.0.9"),
    ("num-integer", "0.1.47"),
    ("semver", "1.0.28"),
    ("strsim", "0.11.1"),
];

pub fn print(options: &Options) -> Result {
    let tool = build_tool()?;
    let size = options.sample.unwrap_or(40);
    let table = Table::start("Crate", ["edits", "killed", "survived", "unviable", "agree"]);
    let mut totals = [0; 5];
    let mut disputes = Vec::new();
    for (name, version) in CRATES.into_iter().filter(|(name, _)| options.wants(name)) {
        let folder = tempfile::tempdir()?;
        let root = unpack(folder.path(), name, version)?;
        let mutants = sample(&tool, &root, size, options.seed)?;
        let mut agreed = 0;
        cargo(&root, "test --no-run")?;
        test(&root)?;
        for mutant @ Mutant { file, verdict, json } in &mutants {
            match real_verdict(&root, mutant)? {
                real if real == *verdict => agreed += 1,
                real => disputes.push(format!(
                    "{name}/{file}:{}: {}. The edit is {real:?}, and we say {}",
                    json["location"]["start"]["line"], json["description"], json["statusReason"]
                )),
            }
        }
        let [killed, survived, unviable] = [Verdict::Killed, Verdict::Survived, Verdict::Unviable]
            .map(|verdict| mutants.iter().filter(|it| it.verdict == verdict).count());
        let cells = [mutants.len(), killed, survived, unviable, agreed];
        table.row(&format!("{name} {version}"), cells);
        totals.iter_mut().zip(cells).for_each(|(total, cell)| *total += cell);
    }
    table.row("**Total**", totals);
    disputes.iter().for_each(|dispute| println!("\n{dispute}"));
    Ok(())
}

/// A random shard of at least twice the size is tried, and a random part of that is taken.
fn sample(tool: &Path, root: &Path, size: u64, seed: u64) -> Result<Vec<Mutant>> {
    let random = |key: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, key));
    let list = output(Command::new(tool).args(["mutate", "--list"]).current_dir(root))?;
    let tried = list.lines().filter(|line| !line.contains("(skipped: ")).count() as u64;
    let shards = (tried / size / 2).max(1);
    let mut mutants =
        mutate(tool, root, &[&format!("--shard={}/{shards}", random("") % shards + 1)])?;
    mutants.sort_by_cached_key(|it| random(&it.json["id"].to_string()));
    mutants.truncate(size.try_into()?);
    Ok(mutants)
}

fn real_verdict(root: &Path, Mutant { file, json, .. }: &Mutant) -> Result<Verdict> {
    let path = root.join(file);
    let text = fs::read_to_string(&path)?;
    let [start, end] = ["start", "end"].map(|it| offset(&text, &json["location"][it]));
    let (start, end) = start.zip(end).ok_or("a mutant is outside its file")?;
    let replacement = json["replacement"].as_str().unwrap_or_default();
    fs::write(&path, [&text[..start], replacement, &text[end..]].concat())?;
    let verdict = if let Err(error) = cargo(root, "build") {
        // A constant that panics is a check that has failed.
        if error.to_string().contains("[E0080]") { Verdict::Killed } else { Verdict::Unviable }
    } else if test(root).is_err() {
        Verdict::Killed
    } else {
        Verdict::Survived
    };
    fs::write(path, text)?;
    Ok(verdict)
}

/// `cargo test`, with 8 GiB of addresses and a minute.
fn test(root: &Path) -> Result<String> {
    let script = "ulimit -v 8388608; exec timeout --signal=KILL 60 cargo test";
    output(Command::new("sh").args(["-c", script]).current_dir(root))
}

/// Lines and columns count from 1, and columns in the units of UTF-16.
fn offset(text: &str, position: &Value) -> Option<usize> {
    let [line, column] = ["line", "column"].map(|it| Some(position[it].as_u64()? as usize - 1));
    let start: usize = text.split_inclusive('\n').take(line?).map(str::len).sum();
    let before = String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column?)));
    Some(start + before.ok()?.len())
}
