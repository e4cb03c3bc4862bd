//! The published crates with known bugs, and the texts by which a report shows that it is of one.

/// A crate with known bugs.
pub struct Subject {
    /// The crate, as `name@version`.
    pub id: &'static str,
    /// The flags that choose its features.
    pub flags: &'static str,
    pub bugs: &'static [Bug],
}

/// A bug. A report is of it if it has all the texts of any one of the signs.
pub struct Bug {
    pub name: &'static str,
    pub signs: &'static [&'static [&'static str]],
}

const NO_DEFAULTS: &str = "--no-default-features";
const STACK: &str = "overflowed its stack";

/// A subject of `bench/outside`, whose bug shows at any of `places`.
macro_rules! outside {
    ($id:literal, $flags:expr, $($place:expr),*) => {
        Subject { id: $id, flags: $flags, bugs: &[Bug { name: "known", signs: &[$(&[$place]),*] }] }
    };
}

/// The crates of `bench/outside`. The places are those at which its own functions fail in any search,
/// and a stack overflow where that is the reported bug. No search has reached the bug of ttf-parser.
pub const OUTSIDE: [Subject; 24] = [
    outside!(
        "bcder@0.7.2",
        "",
        "source.rs:442:",
        "source.rs:539:",
        "source.rs:647:",
        "oid.rs:180:",
        "oid.rs:425:",
        "bit.rs:91:",
        "octet.rs:692:",
        "tag.rs:429:"
    ),
    outside!(
        "blurhash@0.1.1",
        "",
        "base83.rs:26:",
        "lib.rs:134:",
        "lib.rs:137:",
        "lib.rs:176:",
        "lib.rs:184:"
    ),
    outside!(
        "bmfont@0.2.0",
        "",
        "sections.rs:38:",
        "sections.rs:47:",
        "char.rs:24:",
        "page.rs:17:"
    ),
    outside!(
        "chrono@0.4.19",
        "--no-default-features --features std",
        "scan.rs:155:",
        "scan.rs:173:"
    ),
    outside!(
        "claxon@0.3.0",
        "",
        "src/metadata.rs:267:",
        "src/frame.rs:323:",
        "src/frame.rs:653:",
        "src/subframe.rs:"
    ),
    outside!("cpp_demangle@0.2.0", "", "ast.rs:2671:", STACK),
    outside!(
        "csscolorparser@0.5.0",
        NO_DEFAULTS,
        "mod.rs:198:",
        "mod.rs:199:",
        "mod.rs:200:",
        "mod.rs:210:",
        "mod.rs:211:",
        "mod.rs:212:"
    ),
    outside!(
        "fatfs@0.3.5",
        "--no-default-features --features std,alloc",
        "boot_sector.rs:311:",
        "fs.rs:447:"
    ),
    outside!("hpack@0.3.0", "", "decoder.rs:453:"),
    outside!("json@0.11.12", "", "parser.rs:581:", "parser.rs:685:"),
    outside!("libflate@1.1.1", "", "huffman.rs:124:", STACK),
    outside!("mp3-metadata@0.3.0", "", "metadata.rs:90:"),
    outside!("png@0.12.0", NO_DEFAULTS, "decoder/mod.rs:450:", "filter.rs:67:", "filter.rs:80:"),
    outside!("pulldown-cmark@0.9.0", NO_DEFAULTS, "firstpass.rs:1070:", "str/mod.rs:849:"),
    outside!("quick-xml@0.22.0", "", "reader.rs:374:"),
    outside!("ron@0.6.4", "", STACK),
    outside!(
        "rustc-demangle@0.1.4",
        "",
        "lib.rs:106:",
        "lib.rs:181:",
        "lib.rs:184:",
        "lib.rs:185:"
    ),
    outside!(
        "smoltcp@0.3.0",
        NO_DEFAULTS,
        "ipv4.rs:388:",
        "tcp.rs:276:",
        "tcp.rs:284:",
        "tcp.rs:499:",
        "udp.rs:100:"
    ),
    outside!("sqlparser@0.9.0", "", "parser.rs:897:", STACK),
    outside!("tinytemplate@1.2.1", "", "compiler.rs:270:", "compiler.rs:59:", "compiler.rs:75:"),
    outside!("ttf-parser@0.12.3", "",),
    outside!("url@2.2.0", "", "lib.rs:2419:", "parser.rs:1241:", "path_segments.rs:126:"),
    outside!("wasmparser@0.5.1", "", "parser.rs:522:"),
    outside!("yaml-rust@0.4.0", "", STACK),
];

/// Latest versions of crates in which properties that were written one by one have found bugs.
pub const LATEST: [Subject; 3] = [
    Subject {
        id: "fixed-vec-deque@0.1.11",
        flags: "",
        bugs: &[
            Bug {
                name: "`remove` overwrites the front",
                signs: &[&["matches_its_model", "remove(index", "left:"]],
            },
            Bug { name: "`remove` frees twice", signs: &[&["remove(index", "double free"]] },
            Bug {
                name: "`clone` uses uninitialised memory",
                signs: &[&["clone_is_equal", "killed by signal"]],
            },
            Bug { name: "`resize` refuses the capacity", signs: &[&["resize beyond capacity"]] },
        ],
    },
    Subject {
        id: "java-properties@2.0.0",
        flags: "",
        bugs: &[
            Bug { name: "one byte panics", signs: &[&["does_not_panic", "[239]"]] },
            Bug {
                name: "an escape is not padded",
                signs: &[&["write_round_trips", "cannot decode"]],
            },
            Bug {
                name: "an astral character changes",
                signs: &[&["write_round_trips", "left:", "\u{10000}"]],
            },
        ],
    },
    Subject {
        id: "rosc@0.11.4",
        flags: "",
        bugs: &[
            Bug {
                name: "printing a time panics",
                signs: &[&["overflow when subtracting durations"]],
            },
            Bug {
                name: "a bundle is lost over TCP",
                signs: &[&["encode_tcp_round_trips", "Bundle"]],
            },
        ],
    },
];

impl Bug {
    /// Whether one of the failures in `output`, which the tool has printed, is of this bug.
    pub fn is_in(&self, output: &str) -> bool {
        let parts = output.split("FAILED ").flat_map(|part| part.split("Property `")).skip(1);
        // A warning may quote a panic that a strategy has caught, which is no failure.
        let mut reports = parts.filter_map(|part| part.split("\nwarning: ").next());
        reports.any(|report| {
            self.signs.iter().any(|texts| texts.iter().all(|text| report.contains(text)))
        })
    }
}
