//! The crate `forall_silence`, which defines the coverage hooks as functions that do nothing.
//!
//! It lets instrumented code link into a program that does not use the library. It comes last on
//! the linker's command line, so that the sensor's definitions win where there is a sensor.

#![no_std]

use core::ffi::{c_char, c_int};

macro_rules! silent {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {}
    )*};
}

silent! {
    __sanitizer_cov_trace_switch
    __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1
    __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2
    __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4
    __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8
}

unsafe extern "C" {
    fn setenv(name: *const c_char, value: *const c_char, overwrites: c_int) -> c_int;
}

/// Turns off line counts in a program that a test has started with an empty environment. Otherwise
/// each run of it would leave a profile file behind.
#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_8bit_counters_init() {
    // SAFETY: both strings end in a zero, and no other thread has started.
    unsafe { setenv(c"LLVM_PROFILE_FILE".as_ptr(), c"/dev/null".as_ptr(), 0) };
}
