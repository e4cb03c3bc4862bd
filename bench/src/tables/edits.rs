//! The `edits` table: compares the verdicts of `cargo forall mutate` with the result of making each
//! mutant's edit in the source and running `cargo test`.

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
            .map(|verdict| mutants.iter().filter(|mutant| mutant.verdict == verdict).count());
        let cells = [mutants.len(), killed, survived, unviable, agreed];
        table.row(&format!("{name} {version}"), cells);
        for (total, cell) in totals.iter_mut().zip(cells) {
            *total += cell;
        }
    }
    table.row("**Total**", totals);
    for dispute in &disputes {
        println!("\n{dispute}");
    }
    Ok(())
}

/// Returns up to `size` random mutants with their verdicts. Runs a random shard of at least twice
/// that size, if the crate has enough mutants, and picks from it.
fn sample(tool: &Path, root: &Path, size: u64, seed: u64) -> Result<Vec<Mutant>> {
    let random = |key: &str| BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, key));
    let list = output(Command::new(tool).args(["mutate", "--list"]).current_dir(root))?;
    let tried = list.lines().filter(|line| !line.contains("(skipped: ")).count() as u64;
    let shards = (tried / size / 2).max(1);
    let mut mutants =
        mutate(tool, root, &[&format!("--shard={}/{shards}", random("") % shards + 1)])?;
    mutants.sort_by_cached_key(|mutant| random(&mutant.json["id"].to_string()));
    mutants.truncate(size.try_into()?);
    Ok(mutants)
}

/// Makes the mutant's edit in the source, builds and tests the crate, and restores the file.
fn real_verdict(root: &Path, Mutant { file, json, .. }: &Mutant) -> Result<Verdict> {
    let path = root.join(file);
    let text = fs::read_to_string(&path)?;
    let [start, end] = ["start", "end"].map(|key| offset(&text, &json["location"][key]));
    let (start, end) = start.zip(end).ok_or("a mutant is outside its file")?;
    let replacement = json["replacement"].as_str().unwrap_or_default();
    fs::write(&path, [&text[..start], replacement, &text[end..]].concat())?;
    let verdict = if let Err(error) = cargo(root, "build") {
        // Error E0080 is a panic in a constant. That is a failed check, so the mutant counts as
        // killed.
        if error.to_string().contains("[E0080]") { Verdict::Killed } else { Verdict::Unviable }
    } else if test(root).is_err() {
        Verdict::Killed
    } else {
        Verdict::Survived
    };
    fs::write(path, text)?;
    Ok(verdict)
}

/// Runs `cargo test`, limited to 8 GiB of address space and one minute.
fn test(root: &Path) -> Result<String> {
    let script = "ulimit -v 8388608; exec timeout --signal=KILL 60 cargo test";
    output(Command::new("sh").args(["-c", script]).current_dir(root))
}

/// Converts a position in the report to a byte offset. Lines and columns count from 1, and columns
/// are in UTF-16 units. Returns `None` if the position is malformed.
fn offset(text: &str, position: &Value) -> Option<usize> {
    let [line, column] = ["line", "column"].map(|key| Some(position[key].as_u64()? as usize - 1));
    let start: usize = text.split_inclusive('\n').take(line?).map(str::len).sum();
    let before = String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column?)));
    Some(start + before.ok()?.len())
}
