//! The options of `cargo forall write`. The doc comments of the fields are the text of `--help`.

use std::path::PathBuf;

use clap::Args;
use glob::Pattern;

use super::{Packages, SandboxOptions};

/// The heading of the options that cargo has too.
const AS_FOR_CARGO: &str = "As for cargo test";

/// The options of `cargo forall write`.
#[derive(Args)]
pub struct Write {
    /// Only for these functions, types or modules, such as parse, Stack or Stack::*_mut
    #[arg(value_name = "ITEM")]
    pub filter: Vec<Pattern>,
    /// Never calls these functions, or those of these types or modules
    #[arg(long, value_name = "ITEM", value_delimiter = ',')]
    pub skip_item: Vec<Pattern>,
    /// Does not try the properties, and so runs none of the library's code
    #[arg(long)]
    pub no_run: bool,
    #[command(flatten)]
    pub sandbox: SandboxOptions,
    /// Leaves out the settings in Cargo.toml
    #[arg(long)]
    pub no_settings: bool,
    /// A package to work on
    #[arg(short, long, value_name = "NAME", help_heading = AS_FOR_CARGO)]
    pub package: Vec<String>,
    /// All libraries of the workspace
    #[arg(long, conflicts_with = "package", help_heading = AS_FOR_CARGO)]
    pub workspace: bool,
    /// Features to turn on, with commas or spaces between them
    #[arg(short = 'F', long, help_heading = AS_FOR_CARGO)]
    pub features: Vec<String>,
    /// Turns on all features
    #[arg(long, help_heading = AS_FOR_CARGO)]
    pub all_features: bool,
    /// Leaves the default features off
    #[arg(long, help_heading = AS_FOR_CARGO)]
    pub no_default_features: bool,
    /// Does not use the network
    #[arg(long, help_heading = AS_FOR_CARGO)]
    pub offline: bool,
    /// The path of Cargo.toml
    #[arg(long, value_name = "PATH", help_heading = AS_FOR_CARGO)]
    pub manifest_path: Option<PathBuf>,
}

impl Write {
    /// The options that choose packages and features, in the form that the other commands have.
    pub fn packages(&self) -> Packages {
        Packages {
            package: self.package.clone(),
            workspace: self.workspace,
            features: self.features.clone(),
            all_features: self.all_features,
            no_default_features: self.no_default_features,
            offline: self.offline,
            manifest_path: self.manifest_path.clone(),
            no_settings: self.no_settings,
            ..Packages::default()
        }
    }
}
