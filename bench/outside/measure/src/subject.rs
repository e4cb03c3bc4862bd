//! The list of subjects, and its split into a half to tune on and a half that is held out.
//!
//! Among the subjects that take text, and among those that take bytes, the halves alternate in the
//! order of the alphabet. The split was fixed before anything ran. Never tune on the held-out half.

#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    HeldOut,
    Tuning,
}

impl Half {
    pub fn name(self) -> &'static str {
        match self {
            Self::HeldOut => "held-out",
            Self::Tuning => "tuning",
        }
    }
}

pub struct Subject {
    /// The name of the crate, which is also that of its feature and of its folder of samples.
    pub name: &'static str,
    /// The crate, and its dependencies that do part of its parsing, as `--instrument` takes them.
    pub instrumented: &'static str,
    pub half: Half,
    pub takes_text: bool,
}

const TEXT: [&str; 12] = [
    "blurhash",
    "bmfont",
    "chrono",
    "csscolorparser",
    "json",
    "pulldown-cmark",
    "ron",
    "rustc-demangle",
    "sqlparser",
    "tinytemplate",
    "url,idna,percent-encoding,unicode-bidi,unicode-normalization",
    "yaml-rust",
];

const BYTES: [&str; 12] = [
    "bcder",
    "claxon",
    "cpp_demangle",
    "fatfs",
    "hpack",
    "libflate,libflate_lz77,rle-decode-fast",
    "mp3-metadata",
    "png,inflate",
    "quick-xml",
    "smoltcp",
    "ttf-parser",
    "wasmparser",
];

pub fn all() -> impl Iterator<Item = Subject> {
    let halves = [Half::Tuning, Half::HeldOut].into_iter().cycle();
    TEXT.into_iter().chain(BYTES).zip(halves).map(|(instrumented, half)| Subject {
        name: instrumented.split_once(',').map_or(instrumented, |(name, _)| name),
        instrumented,
        half,
        takes_text: TEXT.contains(&instrumented),
    })
}
