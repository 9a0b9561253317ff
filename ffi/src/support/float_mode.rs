//! The thread's floating-point mode.
//!
//! Game threads often flush denormals to zero, round another way or trap on NaN. Any of those would change our bits.

use core::hint::black_box;

/// The contents of the control register: MXCSR on x86, FPCR on AArch64. WebAssembly has none.
///
/// cbindgen:ignore
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatMode(pub(super) usize);

impl FloatMode {
    /// Round to nearest, keep denormals, trap on nothing.
    pub const DEFAULT: Self = Self(register::DEFAULT);

    pub fn current() -> Self {
        Self(register::read())
    }

    /// Runs `body` in this mode, then gives the thread its own back.
    ///
    /// The compiler does not know that arithmetic depends on the mode. A call that it cannot see through keeps it from
    /// moving any across the switch.
    #[inline(never)]
    pub fn run<R>(self, body: &mut dyn FnMut() -> R) -> R {
        let before = register::read();
        let differs = (before ^ self.0) & register::CONTROL != 0;
        if differs {
            register::write(self.0);
        }
        let result = black_box(body)();
        if differs {
            register::write(before);
        }
        result
    }
}

#[cfg(all(any(target_arch = "x86_64", target_arch = "x86"), target_feature = "sse2"))]
mod register {
    use core::arch::asm;

    pub(super) const DEFAULT: usize = 0x1f80;
    /// The low six bits only record exceptions that happened.
    pub(super) const CONTROL: usize = !0x3f;

    pub(super) fn read() -> usize {
        let mut bits = 0u32;
        // SAFETY: it stores four bytes into `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits as usize
    }

    pub(super) fn write(bits: usize) {
        let bits = bits as u32;
        // SAFETY: the bits are the default or were read from the register, so no reserved bit is set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod register {
    use core::arch::asm;

    pub(super) const DEFAULT: usize = 0;
    pub(super) const CONTROL: usize = !0;

    pub(super) fn read() -> usize {
        let bits: u64;
        // SAFETY: user code may read FPCR.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits as usize
    }

    pub(super) fn write(bits: usize) {
        // SAFETY: the bits are the default or were read from the register.
        unsafe { asm!("msr fpcr, {}", in(reg) bits as u64, options(nostack)) };
    }
}

#[cfg(not(any(
    all(any(target_arch = "x86_64", target_arch = "x86"), target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
)))]
mod register {
    pub(super) const DEFAULT: usize = 0;
    pub(super) const CONTROL: usize = 0;

    pub(super) fn read() -> usize {
        DEFAULT
    }

    pub(super) fn write(_bits: usize) {}
}
