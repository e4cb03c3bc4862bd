//! Tests that `cargo forall fuzz` builds what `cargo test` builds, and is guided by all of the workspace's code.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::fuzz::{MAGIC, assert_outcomes, fuzz, project, search};
use crate::support::{Project, Run};

const OPENS: &str = "#[inline(never)] #[no_mangle]
pub extern \"C\" fn opens(n: u64) -> bool { n == 7 * std::hint::black_box(0x1234_5678_9ABC) }";

#[test]
#[ignore = "builds the library, optimised"]
fn the_users_flags_wrapper_and_build_layout_are_followed() {
    let project = Project::with_library(
        "pub fn is_wide() -> bool { env!(\"IS_WIDE\") == \"true\" }
        #[cfg(test)] #[proptest_core::property] fn wide(_n: u8) -> bool { is_wide() }",
    );
    project
        .write("build.rs", "fn main() { println!(\"cargo::rustc-env=IS_WIDE={}\", cfg!(wide)) }");
    let remap = format!("--remap-path-prefix={}=/elsewhere", project.root.display());
    project.write(".cargo/config.toml", format!("build.rustflags = ['--cfg', 'wide', {remap:?}]"));
    // Like sccache, this wrapper refuses incremental builds.
    let wrapper = project.folder.path().join("wrapper");
    let script = "#!/bin/sh\n[ \"$CARGO_INCREMENTAL\" = 1 ] && exit 1\necho \"$@\" >> \"$0.log\"\nexec \"$@\"";
    fs::write(&wrapper, script).unwrap();
    fs::set_permissions(&wrapper, Permissions::from_mode(0o755)).unwrap();

    let mut command = fuzz(&project, "--time 100ms");
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("with-flags"));
    command.env_remove("CARGO_INCREMENTAL");
    command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true");
    Run::of(command.env("RUSTC_WRAPPER", &wrapper)).exits(0).says("They reached 1 of 1 lines");
    assert!(fs::read_to_string(wrapper.with_extension("log")).unwrap().contains("sancov"));
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_helper_of_a_procedural_macro_guides_the_search() {
    let project = Project::with_library(
        "#[proc_macro] pub fn same(input: proc_macro::TokenStream) -> proc_macro::TokenStream { lock::opens(1); input }
        #[cfg(test)] #[proptest_core::property] fn closed(n: u64) -> bool { !lock::opens(n) }",
    );
    let manifest = project.read("Cargo.toml").replace("[lib]", "[lib]\nproc-macro = true");
    project.write("Cargo.toml", manifest + "[dependencies]\nlock.path = 'lock'\n[workspace]");
    project.write("lock/Cargo.toml", "[package]\nname = 'lock'\nedition = '2021'");
    project.write("lock/src/lib.rs", OPENS);
    project.write("tests/expands.rs", "it::same! { #[test] fn passes() {} }");
    search(&project, "--time 1m").exits(1).says(MAGIC);
    let is_litter = |path: &std::path::PathBuf| path.extension() == Some("profraw".as_ref());
    assert!(!crate::support::tree(&project.root).keys().any(is_litter));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "builds the library, optimised"]
fn a_shared_library_of_the_workspace_guides_the_search_even_if_it_is_unloaded() {
    let project = Project::with_library(OPENS);
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest.replace("[lib]", "[lib]\nname = 'shared'\ncrate-type = ['cdylib', 'rlib']"),
    );
    project.write(
        "tests/abi.rs",
        r#"use std::ffi::{CString, c_char, c_int};
        extern "C" {
            fn dlopen(path: *const c_char, flags: c_int) -> usize;
            fn dlsym(library: usize, name: *const c_char) -> extern "C" fn(u64) -> bool;
            fn dlclose(library: usize) -> c_int;
        }
        fn opens(n: u64, unloads: bool) -> bool { unsafe {
            let path = std::env::current_exe().unwrap().with_file_name("libshared.so");
            let library = dlopen(CString::new(path.to_str().unwrap()).unwrap().as_ptr(), 2);
            let opens = dlsym(library, c"opens".as_ptr())(n);
            if unloads { dlclose(library); }
            opens
        } }
        #[proptest_core::property] fn loaded(n: u64) -> bool { !opens(n, false) }
        #[proptest_core::property] fn unloaded(n: u64) -> bool { !opens(n, true) }
        #[proptest_core::property] fn holds(n: u8) -> bool { !opens(n.into(), false) }"#,
    );
    search(&project, "loaded --time 1m").exits(1);
    assert_outcomes(&project, &[("loaded", MAGIC), ("unloaded", MAGIC)]);
    let run = search(&project, "holds --time 100ms").exits(0).says("They reached 1 of 1 lines");
    assert!(!run.text.contains("warning"), "{}", run.text);
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_property_that_reaches_no_instrumented_code_gets_a_warning() {
    let project = project(
        "#[property] fn inside(n: u8) -> bool { !is_magic(n.into()) }
        #[property] fn outside(n: u8) -> bool { !lock::opens(n.into()) }",
    );
    project.write("../lock/Cargo.toml", "[package]\nname = 'lock'\nedition = '2021'");
    project.write("../lock/src/lib.rs", OPENS);
    project.write("Cargo.toml", project.read("Cargo.toml") + "lock.path = '../lock'");
    let run = search(&project, "--time 200ms")
        .exits(0)
        .says("`tests::outside` reached no instrumented code");
    assert_eq!(run.text.matches("warning").count(), 1, "{}", run.text);
}

#[test]
#[ignore = "builds the library, optimised"]
fn a_function_that_is_inlined_in_two_crates_counts_as_reached_from_either() {
    let project = Project::with_library(
        "pub fn half(n: u8) -> u8 { n / 2 }
        #[inline(never)] pub fn quarter(n: u8) -> u8 { half(half(n)) }",
    );
    project.write(
        "tests/t.rs",
        "#[proptest_core::property] fn direct(n: u8) -> bool { it::half(n) <= n }
        #[proptest_core::property] fn through(n: u8) -> bool { it::quarter(n) <= n }",
    );
    for (name, lines) in [("direct", "1 of 2 lines"), ("through", "2 of 2 lines")] {
        let run = search(&project, &format!("{name} --time 100ms")).exits(0).says(lines);
        assert!(!run.text.contains("warning"), "{}", run.text);
    }
}
