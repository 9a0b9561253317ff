//! Flag words in lanes.

use core::ops::{BitAnd, BitOr};

use pulp::Simd;

use super::{Floats, Mask};

/// One 32-bit word in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Words<S: Simd>(S, S::u32s);

impl<S: Simd> Words<S> {
    #[inline(always)]
    pub fn splat(simd: S, word: u32) -> Self {
        Self(simd, simd.splat_u32s(word))
    }

    #[inline(always)]
    pub fn of(floats: Floats<S>) -> Self {
        Self(floats.0, floats.0.transmute_u32s_f32s(floats.1))
    }

    #[inline(always)]
    pub fn floats(self) -> Floats<S> {
        Floats(self.0, self.0.transmute_f32s_u32s(self.1))
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Mask<S> {
        Mask(self.0, self.0.equal_u32s(self.1, other.1))
    }

    /// The lanes that have all of `bits`.
    #[inline(always)]
    pub fn has(self, bits: u32) -> Mask<S> {
        (self & bits).equals(Self::splat(self.0, bits))
    }

    /// `bits` in the lanes of `mask`, and zero in the others.
    #[inline(always)]
    pub fn when(mask: Mask<S>, bits: u32) -> Self {
        let simd = mask.0;
        Self(simd, simd.select_u32s(mask.1, simd.splat_u32s(bits), simd.splat_u32s(0)))
    }

    /// Without `bits` in the lanes of `mask`.
    #[inline(always)]
    pub fn unless(self, mask: Mask<S>, bits: u32) -> Self {
        Self(self.0, self.0.and_u32s(self.1, self.0.not_u32s(Self::when(mask, bits).1)))
    }
}

impl<S: Simd> BitAnd<u32> for Words<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, bits: u32) -> Self {
        Self(self.0, self.0.and_u32s(self.1, self.0.splat_u32s(bits)))
    }
}

impl<S: Simd> BitOr for Words<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0, self.0.or_u32s(self.1, other.1))
    }
}

impl<S: Simd> core::ops::Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, self.0.not_m32s(self.1))
    }
}
