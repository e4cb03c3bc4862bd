//! proptest's API for saving failures.
//!
//! proptest saves seeds, which another engine cannot replay. But the comment after each seed has the shrunk
//! values, and the engine finds the choices that give those. New failures go to `forall-regressions/`.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use forall_protocol::files::find_source;
use proptest_core::ext::{self, Harness, RecordedCase};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PersistedSeed(String);

impl Display for PersistedSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for PersistedSeed {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        Ok(Self(text.to_owned()))
    }
}

/// A store of failing seeds. forall never calls the methods that load and save, and warns if a run
/// is given any store other than a [`FileFailurePersistence`].
pub trait FailurePersistence: Send + Sync + Debug {
    fn load_persisted_failures2(&self, _source_file: Option<&'static str>) -> Vec<PersistedSeed> {
        Vec::new()
    }

    fn load_persisted_failures(&self, _source_file: Option<&'static str>) -> Vec<[u8; 16]> {
        Vec::new()
    }

    fn save_persisted_failure2(
        &mut self,
        _source_file: Option<&'static str>,
        _: PersistedSeed,
        _: &dyn Debug,
    ) {
    }
    fn save_persisted_failure(
        &mut self,
        _source_file: Option<&'static str>,
        _: [u8; 16],
        _: &dyn Debug,
    ) {
    }
    fn box_clone(&self) -> Box<dyn FailurePersistence>;
    fn eq(&self, other: &dyn FailurePersistence) -> bool;
    fn as_any(&self) -> &dyn Any;
}

impl PartialEq for dyn FailurePersistence + '_ {
    fn eq(&self, other: &Self) -> bool {
        FailurePersistence::eq(self, other)
    }
}

impl Clone for Box<dyn FailurePersistence> {
    fn clone(&self) -> Self {
        self.box_clone()
    }
}

/// Where proptest keeps its seed files. Every variant except `Off` makes forall save failures in
/// `forall-regressions/`; the path is used only to find seeds that proptest left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FileFailurePersistence {
    Off,
    SourceParallel(&'static str),
    WithSource(&'static str),
    Direct(&'static str),
}

impl Default for FileFailurePersistence {
    fn default() -> Self {
        Self::SourceParallel("proptest-regressions")
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapFailurePersistence {
    pub map: BTreeMap<&'static str, BTreeSet<PersistedSeed>>,
}

/// Implements the required methods of `FailurePersistence` for this module's stores.
macro_rules! stores {
    ($($store:ty),*) => {$(
        impl FailurePersistence for $store {
            fn box_clone(&self) -> Box<dyn FailurePersistence> {
                Box::new(Clone::clone(self))
            }

            fn eq(&self, other: &dyn FailurePersistence) -> bool {
                other.as_any().downcast_ref() == Some(self)
            }

            fn as_any(&self) -> &dyn Any {
                self
            }
        }
    )*};
}

stores!(FileFailurePersistence, MapFailurePersistence);

/// Tells `harness` whether to save failures, and gives it the cases in proptest's own file. Warns if `store` is
/// not a file, since forall cannot use any other.
pub(super) fn prepare(
    harness: &mut Harness,
    store: &dyn FailurePersistence,
    source_file: Option<&str>,
) {
    let Some(store) = store.as_any().downcast_ref::<FileFailurePersistence>() else {
        return ext::warn("forall-proptest neither loads from nor saves to a `FailurePersistence` that is not a file");
    };
    if !ext::platform::can_read_files() {
        return;
    }
    let here = env::current_dir().unwrap_or_default();
    let source = source_file.map(|file| find_source(&here, file).unwrap_or(file.into()));
    let Some(file) = store.seed_file(source.as_deref()) else { return };
    harness.saves = true;
    let Ok(seeds) = fs::read(&file) else { return };
    let code = source.and_then(|source| fs::read_to_string(source).ok()).unwrap_or_default();
    for (number, line) in
        (1..).zip(String::from_utf8_lossy(&seeds).trim_start_matches('\u{feff}').lines())
    {
        if !line.starts_with(|c: char| c.is_ascii_lowercase()) {
            continue;
        }
        let location = format!("{}:{number}", file.strip_prefix(&here).unwrap_or(&file).display());
        match line.split_once("# shrinks to ") {
            Some((_, values)) => harness.recorded.push(recorded_case(location, values.trim(), &code)),
            None => ext::warn(&format!("{location}: this seed cannot be replayed, as its values are not noted. Delete the line")),
        }
    }
}

/// The case that a seed's comment describes. `code` is the source file whose tests share that seed.
fn recorded_case(location: String, values: &str, code: &str) -> RecordedCase {
    let Some((name, _)) = values.split_once(" = ").filter(|(name, _)| !name.contains(['"', '\'']))
    else {
        // `TestRunner::run` has one value, without a name.
        return RecordedCase {
            location,
            values: format!("value = {values}"),
            is_unambiguous: false,
        };
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_argument = |(at, _): &(usize, &str)| {
        let after = code[at + name.len()..].trim_start();
        let is_bound = after.starts_with(':')
            || after.strip_prefix("in").is_some_and(|rest| !rest.starts_with(is_word));
        is_bound && !code[..*at].ends_with(is_word)
    };
    // A macro of the user's may make several tests of one argument.
    let is_unambiguous =
        code.match_indices(name).filter(is_argument).count() == 1 && !code.contains("macro_rules!");
    RecordedCase { location, values: values.to_owned(), is_unambiguous }
}

impl FileFailurePersistence {
    /// Returns the path of proptest's seed file for the tests in `source`. Returns `None` if
    /// persistence is off, or if the path depends on a source file that is unknown.
    fn seed_file(self, source: Option<&Path>) -> Option<PathBuf> {
        match self {
            Self::Off => None,
            Self::Direct(path) => Some(path.into()),
            Self::WithSource(extension) => Some(source?.with_extension(extension)),
            Self::SourceParallel(name) => {
                let source = source?;
                let is_root = |folder: &&Path| {
                    ["lib.rs", "main.rs"].iter().any(|file| folder.join(file).exists())
                };
                Some(match source.ancestors().skip(1).find(is_root) {
                    Some(root) => root
                        .with_file_name(name)
                        .join(source.strip_prefix(root).ok()?)
                        .with_extension("txt"),
                    None => source.with_extension(name),
                })
            }
        }
    }
}
