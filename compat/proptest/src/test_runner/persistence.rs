//! proptest's API for saving failures.
//!
//! proptest saves seeds, which another engine cannot replay. So these types only decide whether
//! forall saves its own cases, in `forall-regressions/`, and where to look for proptest's seed
//! files in order to warn about them.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use proptest_core::ext;

/// The maximum number of values that the warning about a seed file quotes.
const MAX_QUOTED_VALUES: usize = 20;
/// The maximum number of characters that the warning quotes of each value.
const MAX_QUOTED_CHARS: usize = 300;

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

/// Returns true if failures should be saved. Warns if `store` is not a file, or if its file holds
/// proptest's seeds, since forall can replay neither.
pub(super) fn prepare(store: &dyn FailurePersistence, source_file: Option<&str>) -> bool {
    let Some(store) = store.as_any().downcast_ref::<FileFailurePersistence>() else {
        ext::warn("forall-proptest neither loads from nor saves to a `FailurePersistence` that is not a file");
        return false;
    };
    let Some(file) = store.seed_file(source_file) else { return false };
    let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
    let seeds = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
    let value = |line: &str| {
        let comment =
            line.split_once('#').map_or("(no value is noted)", |(_, comment)| comment.trim());
        format!("\n    {:.MAX_QUOTED_CHARS$}", comment.trim_start_matches("shrinks to "))
    };
    let values: String = seeds.take(MAX_QUOTED_VALUES).map(value).collect();
    if !values.is_empty() {
        ext::warn(&format!(
            "{} holds proptest's seeds, which forall cannot replay. Make plain tests of its values, and \
             then delete the file:{values}",
            file.display()
        ));
    }
    true
}

impl FileFailurePersistence {
    /// Returns the path of proptest's seed file for the tests in `source_file`. Returns `None` if
    /// persistence is off, or if the path depends on a source file that is unknown.
    fn seed_file(self, source_file: Option<&str>) -> Option<PathBuf> {
        // `source_file` is relative to the workspace root, but tests run in their package's folder,
        // so look for it in each ancestor.
        let source = || {
            let here = env::current_dir().ok()?;
            let source = Path::new(source_file?);
            Some(
                here.ancestors()
                    .map(|folder| folder.join(source))
                    .find(|path| path.exists())
                    .unwrap_or(source.into()),
            )
        };
        match self {
            Self::Off => None,
            Self::Direct(path) => Some(path.into()),
            Self::WithSource(extension) => Some(source()?.with_extension(extension)),
            Self::SourceParallel(name) => {
                let source = source()?;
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
