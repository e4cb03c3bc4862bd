//! The features of the crate that is being compiled. Only the compiler's command line lists them.

use std::path::Path;
use std::{env, fs};

/// The flags of cargo that turn them on, each after a space.
pub fn flags() -> String {
    let mut arguments = Vec::new();
    for argument in env::args_os().filter_map(|it| it.into_string().ok()) {
        match argument.strip_prefix('@').and_then(|path| fs::read_to_string(path).ok()) {
            Some(file) => arguments.extend(file.lines().map(str::to_owned)),
            None => arguments.push(argument),
        }
    }
    let on = arguments.iter().filter_map(|it| {
        it.trim_start_matches("--cfg=").strip_prefix("feature=\"")?.strip_suffix('"')
    });
    let (default, mut others): (Vec<_>, Vec<_>) = on.partition(|name| *name == "default");
    let has_default = arguments
        .iter()
        .any(|it| it.contains("cfg(feature, values(") && it.contains("\"default\""));
    let mut flags =
        String::from(if has_default && default.is_empty() { " --no-default-features" } else { "" });
    if !default.is_empty() && !others.is_empty() {
        let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let manifest =
            fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
        let usual = implied_by_default(&manifest);
        others.retain(|name| !usual.iter().any(|it| it == name));
    }
    if !others.is_empty() {
        flags += &format!(" --features {}", others.join(","));
    }
    flags
}

/// Reads only the usual way to write `[features]`. One that it misses is named, which does no harm.
fn implied_by_default(manifest: &str) -> Vec<String> {
    let lines = manifest.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let table = lines.skip_while(|line| *line != "[features]").skip(1);
    let table: String = table.take_while(|line| !line.starts_with('[')).collect();
    let table = table.replace([' ', '"', '\''], "");
    let (mut found, mut read) = (vec!["default".to_owned()], 0);
    while let Some(name) = found.get(read) {
        let list = table
            .split(']')
            .find_map(|entry| entry.strip_prefix(name.as_str())?.strip_prefix("=["));
        for feature in list.unwrap_or_default().split_terminator(',') {
            if !found.iter().any(|known| known == feature) {
                found.push(feature.to_owned());
            }
        }
        read += 1;
    }
    found
}

#[test]
fn the_default_features_are_followed_to_their_end() {
    let manifest = "[features] # all\r\ndefault = [\n  'std', # usual\n]\nstd=[\"alloc\", \"std\"]\n\
                    stdio = [\"extra\"]\n[other]\nalloc = [\"none\"]";
    assert_eq!(implied_by_default(manifest), ["default", "std", "alloc"]);
}
