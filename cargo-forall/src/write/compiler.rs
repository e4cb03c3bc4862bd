//! Asks the compiler about one package in the scratch copy: for the expansion of its library, and
//! for what is wrong with a draft of its test file.

use std::collections::BTreeSet;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Package, Target};

use super::code::Rendered;
use super::document::TARGET;
use crate::cli::role::Role;
use crate::testing::cargo::{self, Cargo, Log, Version};
use crate::testing::{diagnostics, rustc_wrapper};
use crate::util::text::abridged;
use forall_protocol::variables::internal;

/// The flag that makes rustc print a crate with its macros expanded.
const EXPAND: &str = "-Zunpretty=expanded";
/// An error message shows at most this many lines of the compiler's output.
const SHOWN_LINES: usize = 40;

/// What the compiler has said of a draft.
pub struct Check {
    /// The errors and warnings in the new code.
    pub complaints: Vec<Complaint>,
    /// The compiler's output, if the build failed, and otherwise `None`.
    pub failure: Option<String>,
    /// The features that the package was built with.
    pub features: BTreeSet<String>,
}

/// An error or a warning in the new code.
pub struct Complaint {
    /// The key of the innermost part at fault.
    pub part: String,
    /// The name of the item that holds the part.
    pub item: String,
    /// The name of the lint that complains, or `None` for an error that cannot be allowed.
    pub lint: Option<String>,
    pub message: String,
}

/// The entry point of [`Role::ExpandingWrapper`]. The flag that expands is unstable, and so needs
/// `RUSTC_BOOTSTRAP`. Set for all of cargo, that would change how dependencies are built.
pub fn run_wrapper() -> Result<ExitCode> {
    rustc_wrapper::exec_rustc_with(|rustc| {
        if rustc.get_args().any(|argument| argument == EXPAND) {
            rustc.env("RUSTC_BOOTSTRAP", "1");
        }
    })
}

/// The library of `package` that a test can link with, or `None` if it has none.
pub fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib() || target.is_dylib())
}

/// The source of the library of `package`, with its macros expanded and its `cfg`s applied.
pub fn expand(package: &Package, cargo: &Cargo) -> Result<String> {
    let mut command = without_debug_info(cargo.command("rustc", &[package]));
    cargo::install_helpers(
        &cargo.scratch.programs(),
        &cargo.config,
        &cargo.capture_folder(Version::Woven),
    )?;
    command.env(
        "RUSTC_WORKSPACE_WRAPPER",
        cargo.scratch.programs().join(Role::ExpandingWrapper.name()),
    );
    command.envs(cargo.config.workspace_wrapper.iter().map(|wrapper| (internal::WRAPPER, wrapper)));
    let log = cargo.run(command.args(["--lib", "--profile=check", "--", EXPAND]))?;
    ensure!(
        log.is_success(),
        "the library of `{}` does not build\n\n{}",
        package.name,
        log.errors()
    );
    Ok(log.lines.join("\n"))
}

/// Checks the test target of `package`, whose file in the scratch copy has the text of `file`.
pub fn check(package: &Package, cargo: &Cargo, file: &Rendered) -> Result<Check> {
    let mut command = without_debug_info(cargo.command("check", &[package]));
    let log = cargo.run(command.args(["--test", TARGET, "--message-format=json"]))?;
    let own = log.messages.iter().filter(|message| message.target.name == TARGET);
    let complaints = own.filter_map(|message| complaint(&message.message, file)).collect();
    let of_library = log.artifacts.iter().filter(|artifact| {
        artifact.manifest_path == cargo.scratch.copy_of(package.manifest_path.as_std_path())
    });
    let features = of_library.flat_map(|artifact| artifact.features.clone()).collect();
    Ok(Check { complaints, failure: (!log.is_success()).then(|| errors(&log)), features })
}

/// Fails with the compiler's errors unless `log` is of a build that succeeded.
pub fn ensure_built(log: &Log, what: &str) -> Result<()> {
    if !log.is_built {
        bail!("{what} does not build\n\n{}", errors(log));
    }
    Ok(())
}

/// Gives `cargo` the settings of the trial's build, so that the two share their macros and build scripts.
fn without_debug_info(mut cargo: Command) -> Command {
    cargo.arg("--config=profile.dev.debug=false").env("CARGO_INCREMENTAL", "0");
    cargo
}

fn errors(log: &Log) -> String {
    let rendered =
        String::from_iter(log.compiler_errors().filter_map(|error| error.message.rendered.clone()));
    abridged(if rendered.is_empty() { log.errors() } else { &rendered }, SHOWN_LINES)
}

/// `diagnostic` as a complaint, or `None` if it is not an error or a warning in a part of `file`.
fn complaint(diagnostic: &Diagnostic, file: &Rendered) -> Option<Complaint> {
    if !matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Warning) {
        return None;
    }
    let mut spans = diagnostics::spans(diagnostic)
        .filter(|span| span.file_name.ends_with(&format!("{TARGET}.rs")));
    let keys = spans.find_map(|span| {
        let keys = Vec::from_iter(file.keys_at(span.byte_start as usize));
        Some((keys.first()?.to_string(), keys.last()?.to_string()))
    });
    let (part, item) = keys?;
    let lint = diagnostic
        .code
        .as_ref()
        .map(|code| code.code.clone())
        .filter(|code| !code.starts_with('E'));
    Some(Complaint { part, item, lint, message: diagnostic.message.clone() })
}
