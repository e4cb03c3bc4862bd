//! proptest saves seeds, which mean nothing to another engine. Ours saves cases, in `forall-regressions/`.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use proptest_core::ext;

/// How many values of a file of seeds are quoted, and how many characters of each.
const MOST_VALUES: usize = 20;
const LONGEST_VALUE: usize = 300;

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

/// The engine calls none of the methods that load and save, and warns of a store that needs them.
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

/// Any but `Off` has failures saved. The paths tell only where proptest has left its own.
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

/// Whether failures are to be saved. It warns of whatever we cannot replay.
pub(super) fn prepare(store: &dyn FailurePersistence, source_file: Option<&str>) -> bool {
    let Some(store) = store.as_any().downcast_ref::<FileFailurePersistence>() else {
        ext::warn("forall-proptest neither loads from nor saves to a `FailurePersistence` that is not a file");
        return false;
    };
    let Some(file) = store.file(source_file) else { return false };
    let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
    let seeds = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
    let value = |line: &str| {
        let comment = line.split_once('#').map_or("(no value is noted)", |it| it.1.trim());
        format!("\n    {:.LONGEST_VALUE$}", comment.trim_start_matches("shrinks to "))
    };
    let values: String = seeds.take(MOST_VALUES).map(value).collect();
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
    fn file(self, source_file: Option<&str>) -> Option<PathBuf> {
        // The path is from the root of the workspace, and tests run in that of their package.
        let source = || {
            let here = env::current_dir().ok()?;
            let source = Path::new(source_file?);
            Some(
                here.ancestors()
                    .map(|it| it.join(source))
                    .find(|it| it.exists())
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
                    ["lib.rs", "main.rs"].iter().any(|it| folder.join(it).exists())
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
