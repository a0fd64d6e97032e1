//! Picks the instructions for this processor at run time, so that one binary runs on all.

/// Compiles a function once more for x86-64 with AVX2, BMI and POPCNT. Only code that is inlined
/// into it gains. Floats are not fused or reordered, so every copy gives the same results.
macro_rules! for_each_cpu {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
        $function
    };
}
pub(crate) use for_each_cpu;

/// Within [`for_each_cpu`]: whether this is the copy for x86-64 without AVX2. Such processors are rare, so
/// leaving their shortcuts out shortens the build for everyone else.
macro_rules! is_old_processor {
    () => {
        const { multiversion::target::target_cfg_f!(all(target_arch = "x86_64", not(target_feature = "avx2"))) }
    };
}
pub(crate) use is_old_processor;

/// Like [`for_each_cpu`], for long rows of floats: with fused multiplication, and once more for AVX-512.
/// `multiversion` picks that copy only from Ice Lake and Zen 4 on, where it does not slow the clock.
macro_rules! for_each_vector_width {
    ($function:item) => {
        #[multiversion::multiversion(
            targets(
                "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx2+fma+bmi1+bmi2+lzcnt+popcnt",
                "x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"
            ),
            dispatcher = "direct"
        )]
        $function
    };
}
pub(crate) use for_each_vector_width;

/// Like [`for_each_cpu`], for a few wide multiplications between games. They make a Skylake slow down the games
/// around them. The SHA instructions are asked for only to tell the later processors from it.
macro_rules! for_later_cpus {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx2+sha"))]
        #[inline(never)]
        $function
    };
}
pub(crate) use for_later_cpus;
