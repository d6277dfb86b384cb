//! Vector instructions, and hints for the loops that use them.

use std::arch::asm;

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum InstructionSet {
    /// What every processor of this kind has, and the compiler uses unasked.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

#[cfg(target_arch = "x86_64")]
impl InstructionSet {
    pub const ALL: [Self; 3] = [Self::Baseline, Self::Avx2, Self::Avx512];

    /// The widest that this processor has.
    #[inline]
    pub fn widest() -> Self {
        if is_x86_feature_detected!("avx512vl") && is_x86_feature_detected!("avx512dq") {
            Self::Avx512
        } else if is_x86_feature_detected!("avx2") {
            Self::Avx2
        } else {
            Self::Baseline
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "SSE2",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        }
    }
}

#[cfg(target_arch = "aarch64")]
impl InstructionSet {
    pub const ALL: [Self; 1] = [Self::Baseline];

    pub fn widest() -> Self {
        Self::Baseline
    }

    pub fn name(self) -> &'static str {
        "Neon"
    }
}

/// Evaluates an expression whose loops gain from wider vector instructions than every processor has.
macro_rules! widely {
    ($body:expr) => {
        $crate::processor::with_wide_vectors(
            #[inline(always)]
            || $body,
        )
    };
}

/// What is inlined into `body` is compiled twice. Use it through `widely!`.
#[inline(always)]
pub fn with_wide_vectors<T>(body: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: the processor has these instructions.
        return unsafe { with_avx2(body) };
    }
    body()
}

/// `x`, which the compiler can no longer reason about. It stays in its register, and loops stay vectorised.
#[inline(always)]
pub fn opaque(mut x: f64) -> f64 {
    // SAFETY: there is no instruction.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("/* {} */", inout(xmm_reg) x, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("/* {:d} */", inout(vreg) x, options(pure, nomem, nostack, preserves_flags));
    }
    x
}

/// Starts the cache miss of a read that is soon to come.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    let place = place.addr();
    // SAFETY: a hint that never faults, with an instruction that every such processor has.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("prefetcht0 [{}]", in(reg) place, options(readonly, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("prfm pldl1keep, [{}]", in(reg) place, options(readonly, nostack, preserves_flags));
    }
}
