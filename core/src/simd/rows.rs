//! Moving between records and columns, and the flag words that travel with them.

use core::ops::{BitAnd, BitOr};

use bytemuck::Pod;
use pulp::Simd;

use super::{Column, Floats, MAX_LANES, Mask};

/// Eight records of eight words each, or the eight columns that hold the same words.
pub(crate) type Square = [Column; MAX_LANES];

/// A record as rows of eight words.
#[inline(always)]
pub(crate) fn rows<T: Pod>(record: &T) -> &[Column] {
    bytemuck::try_cast_slice(core::slice::from_ref(record)).unwrap_or_default()
}

#[inline(always)]
pub(crate) fn rows_mut<T: Pod>(record: &mut T) -> &mut [Column] {
    bytemuck::try_cast_slice_mut(core::slice::from_mut(record)).unwrap_or_default()
}

/// Turns rows into columns, or back. It only moves bits, so words that are not numbers pass through unchanged.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: Square) -> Square {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = (&simd as &dyn core::any::Any).downcast_ref() {
        let [a, b, c, d, e, f, g, h] = bytemuck::cast::<_, [_; 8]>(rows);
        macro_rules! quads {
            ($a:ident $b:ident $c:ident $d:ident) => {{
                let (low, other_low) = (avx._mm256_unpacklo_ps($a, $b), avx._mm256_unpacklo_ps($c, $d));
                let (high, other_high) = (avx._mm256_unpackhi_ps($a, $b), avx._mm256_unpackhi_ps($c, $d));
                [
                    avx._mm256_shuffle_ps::<0x44>(low, other_low),
                    avx._mm256_shuffle_ps::<0xEE>(low, other_low),
                    avx._mm256_shuffle_ps::<0x44>(high, other_high),
                    avx._mm256_shuffle_ps::<0xEE>(high, other_high),
                ]
            }};
        }
        let ([a, b, c, d], [e, f, g, h]) = (quads!(a b c d), quads!(e f g h));
        macro_rules! halves {
            ($($which:literal: $first:ident $second:ident),*) => { [$(avx._mm256_permute2f128_ps::<$which>($first, $second)),*] };
        }
        return bytemuck::cast(
            halves!(0x20: a e, 0x20: b f, 0x20: c g, 0x20: d h, 0x31: a e, 0x31: b f, 0x31: c g, 0x31: d h),
        );
    }
    let _ = simd;
    transpose_plainly(&rows)
}

#[inline(never)]
fn transpose_plainly(rows: &Square) -> Square {
    let mut columns = *rows;
    for (word, column) in columns.iter_mut().enumerate() {
        rows.iter().enumerate().for_each(|(lane, row)| column.set(lane, row.get(word)));
    }
    columns
}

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
