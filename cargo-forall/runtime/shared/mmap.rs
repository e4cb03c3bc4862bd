//! The one declaration of `mmap`, for the switch and the sensor. Neither can depend on `libc`, as
//! both are added to the user's build without touching its lock file or its registry.

use core::ffi::{c_int, c_long, c_void};
use core::ptr;

unsafe extern "C" {
    fn mmap(
        address: *mut c_void,
        len: usize,
        protection: c_int,
        flags: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut c_void;
}

// Linux and macOS agree on these values.
const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;
const MAP_FAILED: usize = usize::MAX;

/// Maps the first `len` bytes of the file with the descriptor `file`, for reading and writing, and
/// shared with other processes. The mapping starts at a page boundary and is never undone.
///
/// Returns `None` if the call fails, and leaves the reason in `errno`.
pub fn map_shared(file: c_int, len: usize) -> Option<*mut c_void> {
    // SAFETY: the system chooses the address, so no existing memory is affected.
    let start = unsafe { mmap(ptr::null_mut(), len, PROT_READ_WRITE, MAP_SHARED, file, 0) };
    (start.addr() != MAP_FAILED).then_some(start)
}
