//! Fuzzes the parser of regressions files. Any file must be either replayed or refused, and saving
//! a new case must keep all of its lines.

#![no_main]

mod everything;

use std::sync::LazyLock;
use std::{env, fs};

use proptest_core::FailureKind;
use proptest_core::prelude::*;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("forall-regressions")).unwrap();
    // SAFETY: no other thread reads the environment.
    unsafe { env::set_var("CARGO_MANIFEST_DIR", folder.path()) };
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (header, rest) = bytes.split_at(bytes.len().min(1));
    let old = [if header == b"!" { &b""[..] } else { b"version 1\ncase 1: " }, rest].concat();
    let path = FOLDER.path().join("forall-regressions/file.txt");
    let _ = fs::remove_file(&path);
    fs::write(&path, &old).unwrap();

    let runner = Runner::new().seed(1).cases(1).max_shrink_iters(0).persist("file");
    let report = runner.run(everything::case);
    let is_refused = |kind| kind == FailureKind::Misuse;
    assert!(report.failure().is_none_or(|failure| is_refused(failure.kind())), "{report}");

    assert!(!runner.check(any::<u64>(), |_| false).passed());
    let new = fs::read(&path).unwrap();
    let mut kept = new.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let mut lines = old.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    assert!(
        lines.all(|line| line.is_empty() || kept.any(|candidate| candidate == line)),
        "a line was lost"
    );
});
