//! The crate `forall_silence`, which lets instrumented code link into a program without the library.
//! It comes last, so that the sensor wins where there is one.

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

/// A program that a test starts with no variables would leave a file of line counts each time.
#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_8bit_counters_init() {
    // SAFETY: both end in a zero, and no other thread has started.
    unsafe { setenv(c"LLVM_PROFILE_FILE".as_ptr(), c"/dev/null".as_ptr(), 0) };
}
