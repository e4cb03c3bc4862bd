//! Generates fifty types of five published crates with `from_serde`. Run it with `--nocapture` for the table.

use std::any::type_name;
use std::collections::HashSet;
use std::fmt::Debug;
use std::time::Instant;

use proptest_core::bridges::from_serde;
use proptest_core::prelude::*;
use serde::de::DeserializeOwned;

const CASES: u64 = 64;

/// Prints a row for `T`, and returns true if a run passes with no case rejected and with varied values.
fn is_generated<T: DeserializeOwned + Debug + 'static>() -> bool {
    let start = Instant::now();
    let _ = from_serde::<T>().tree(0);
    let learning = start.elapsed();
    let mut texts = HashSet::new();
    let report = Runner::new().seed(1).cases(CASES).check(from_serde::<T>(), |value| {
        texts.insert(format!("{value:?}"));
    });
    let longest = texts.iter().map(String::len).max().unwrap_or(0);
    println!(
        "{}: learnt in {learning:.0?}, {} distinct values, the longest {longest} bytes. {report}",
        type_name::<T>(),
        texts.len()
    );
    report.passed()
        && report.rejected() == 0
        && (report.exhausted() || texts.len() as u64 >= CASES / 4)
}

/// Defines a test for ten types of one crate. Each must be generated with no hint, but for those after `except`.
macro_rules! types {
    ($($krate:ident: $($name:ident),* $(; except $($refused:ident),*)?.)*) => {$(
        #[test]
        fn $krate() {
            let results: [bool; 10] = [$(is_generated::<$krate::$name>(),)* $($(!is_generated::<$krate::$refused>(),)*)?];
            assert_eq!(results, [true; 10]);
        }
    )*};
}

types! {
    cargo_metadata: Metadata, Package, Dependency, Target, Resolve, Message, Artifact, BuildScript, CompilerMessage, Edition.
    docker_compose_types: Compose, ComposeFile, Service, BuildStep, Deploy, Healthcheck, Ports, Volumes, Environment, Networks.
    lsp_types: InitializeParams, ServerCapabilities, CompletionItem, CompletionResponse, Diagnostic, WorkspaceEdit, Hover,
        DocumentSymbol, CodeActionOrCommand, ProgressParams.
    openapiv3: OpenAPI, Schema, Operation, PathItem, Responses, SecurityScheme, Server, StatusCode; except Parameter, Header.
    rustdoc_types: Crate, Item, ItemEnum, Type, Generics, GenericBound, Function, Impl, Trait, WherePredicate.
}

/// Both types flatten an enum without a tag, whose variants serde does not reveal.
#[test]
fn the_refused_types_are_generated_once_their_variants_are_named() {
    let variants = ["schema", "content"];
    let parameters = from_serde::<openapiv3::Parameter>().names(variants);
    let headers = from_serde::<openapiv3::Header>().names(variants);
    Runner::new().seed(1).cases(CASES).check((parameters, headers), drop).assert_passed();
}
