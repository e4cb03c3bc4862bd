//! Runs a scenario on WebAssembly, with the functions that `run.mjs` provides.

use proptest_core::ext::{Host, set_host};

use crate::scenarios::Platform;

#[link(wasm_import_module = "runner")]
unsafe extern "C" {
    safe fn wants_host() -> bool;
    safe fn print_bytes(start: *const u8, len: usize);
    /// Calls `call_work` with `work`, and returns false if that traps.
    fn try_work(work: *mut ()) -> bool;
}

#[unsafe(no_mangle)]
extern "C" fn call_work(work: &mut &mut dyn FnMut()) {
    work();
}

struct Node;

impl Host for Node {
    fn catch(&self, mut work: &mut dyn FnMut()) -> Result<(), String> {
        // SAFETY: the pointer is only handed to `call_work`, before this call returns.
        if unsafe { try_work((&raw mut work).cast()) } { Ok(()) } else { Err("a trap".to_owned()) }
    }

    fn print(&self, _: &str) {}

    fn random_seed(&self) -> u64 {
        0x5eed
    }
}

pub fn prepare() -> Platform {
    if !wants_host() {
        return Platform::Wasm;
    }
    set_host(&Node);
    Platform::WasmWithHost
}

pub fn passes(_: &str, mut scenario: fn()) -> bool {
    Node.catch(&mut scenario).is_ok()
}

pub fn print(text: &str) {
    print_bytes(text.as_ptr(), text.len());
}
