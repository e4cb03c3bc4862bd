//! The crate `forall_silence`, which lets instrumented code link into a program without the library.
//! It comes last, so that the sensor wins where there is one.

#![no_std]

macro_rules! silent {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() {}
    )*};
}

silent! {
    __sanitizer_cov_8bit_counters_init __sanitizer_cov_trace_switch
    __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1
    __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2
    __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4
    __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8
}
