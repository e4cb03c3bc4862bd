//! The published crates that are measured.
//!
//! The two halves of fifteen were fixed before the command was built. Never tune on the held-out half.

/// The crates that the command was developed on, as `name@version`.
pub const TUNING: [&str; 15] = [
    "arrayvec@0.7.9",
    "bit-vec@0.10.2",
    "bytesize@2.9.0",
    "fixed-vec-deque@0.1.11",
    "glob@0.3.4",
    "hex@0.4.3",
    "httparse@1.10.1",
    "humantime@2.4.0",
    "java-properties@2.0.0",
    "json@0.12.4",
    "linked-hash-map@0.5.6",
    "rosc@0.11.4",
    "semver@1.0.28",
    "slab@0.4.12",
    "strsim@0.11.1",
];

/// The crates that were first tried when the command was finished, as `name@version`.
pub const HELD_OUT: [&str; 15] = [
    "adler2@2.0.1",
    "arraydeque@0.5.1",
    "base32@0.5.1",
    "csv-core@0.1.13",
    "dotenvy@0.15.7",
    "leb128@0.2.7",
    "lru@0.19.4",
    "percent-encoding@2.3.2",
    "priority-queue@2.7.0",
    "rangemap@1.10.0",
    "shlex@2.0.1",
    "smol_str@0.3.7",
    "textwrap@0.16.4",
    "unindent@0.2.5",
    "version-ranges@0.1.3",
];
