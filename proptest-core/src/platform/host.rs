//! [`Host`]: the services that a WebAssembly program can get only from the program that runs it.

use std::sync::OnceLock;

use super::IS_BARE_WASM;

/// The program that runs tests on `wasm32-unknown-unknown`, such as Node.js or a browser.
///
/// With a host, a body that panics is shrunk and reported, each run has a new seed, and warnings are printed. The
/// feature `wasm-bindgen` supplies one. Implement this trait only for a test runner that does not use wasm-bindgen,
/// and pass it to [`set_host`].
pub trait Host: Sync {
    /// Has the host call `work`, once. If that traps or throws, the host catches it, and this returns the text of
    /// the error. Calls may be nested.
    fn catch(&self, work: &mut dyn FnMut()) -> Result<(), String>;

    /// Shows `text` to the user, followed by a line break.
    fn print(&self, text: &str);

    /// A random number.
    fn random_seed(&self) -> u64;
}

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

/// Makes all properties use `host`. Call this before the first of them runs. Later calls have no effect, and nor
/// has a call on a platform other than `wasm32-unknown-unknown`.
pub fn set_host(host: &'static dyn Host) {
    let _ = HOST.set(host);
}

/// The host that has been set, or else that of the feature `wasm-bindgen`.
#[inline(always)]
pub(super) fn host() -> Option<&'static dyn Host> {
    #[cfg(all(target_family = "wasm", target_os = "unknown", feature = "wasm-bindgen"))]
    set_host(&super::bindgen::JavaScript);
    if IS_BARE_WASM { HOST.get().copied() } else { None }
}
