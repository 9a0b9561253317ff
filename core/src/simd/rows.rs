//! Moving between records and columns. Only bits move, so words that are not numbers pass through unchanged.

use bytemuck::Pod;
use pulp::Simd;

use super::{Column, MAX_LANES};
use crate::memory::SliceExt;

/// Eight records of eight words each, or the eight columns that hold the same words.
pub(crate) type Square = [Column; MAX_LANES];
/// Eight records of four words each.
pub(crate) type Quads = [[f32; 4]; MAX_LANES];

/// The bytes of a record from `offset` on, as another type.
#[inline(always)]
pub(crate) fn window<T: Pod, W: Pod>(record: &T, offset: usize) -> W {
    let mut window = W::zeroed();
    copy_window(&mut window, record, offset);
    window
}

/// [`window`] straight into memory.
#[inline(always)]
pub(crate) fn copy_window<T: Pod, W: Pod>(window: &mut W, record: &T, offset: usize) {
    if let Some(bytes) = bytemuck::bytes_of(record).get(offset..offset + size_of::<W>()) {
        bytemuck::bytes_of_mut(window).copy_from_slice(bytes);
    }
}

/// Overwrites a [`window`].
#[inline(always)]
pub(crate) fn set_window<T: Pod, W: Pod>(record: &mut T, offset: usize, window: &W) {
    if let Some(bytes) = bytemuck::bytes_of_mut(record).get_mut(offset..offset + size_of::<W>()) {
        bytes.copy_from_slice(bytemuck::bytes_of(window));
    }
}

/// The record of a lane that has none.
macro_rules! absent {
    () => {
        || {
            core::hint::cold_path();
            const { &bytemuck::zeroed() }
        }
    };
}
pub(crate) use absent;

/// The words of `row` at the places that `order` names.
#[inline(always)]
pub(crate) fn permute<S: Simd>(simd: S, row: [f32; 8], order: [u32; 8]) -> [f32; 8] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx2, .. }) = super::avx2(simd) {
        return bytemuck::cast(avx2._mm256_permutevar8x32_ps(bytemuck::cast(row), bytemuck::cast(order)));
    }
    let _ = simd;
    order.map(|place| row.at(place as usize % 8))
}

/// A column for each of four words from `offset` on, with `low`'s in its first half and `high`'s in its second.
#[inline(always)]
pub(crate) fn spread<S: Simd, T: Pod>(simd: S, [low, high]: [&T; 2], offset: usize) -> [Column; 4] {
    let (low, high): ([f32; 4], [f32; 4]) = (window(low, offset), window(high, offset));
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
        let both = avx._mm256_set_m128(bytemuck::cast(high), bytemuck::cast(low));
        macro_rules! words {
            ($($which:literal)*) => { bytemuck::cast([$(avx._mm256_permute_ps::<$which>(both)),*]) };
        }
        return words!(0x00 0x55 0xAA 0xFF);
    }
    let _ = simd;
    [0, 1, 2, 3].map(|word| bytemuck::cast([[low.at(word); 4], [high.at(word); 4]]))
}

/// The columns of the records' first three words.
#[inline(always)]
pub(crate) fn transpose_quads<S: Simd>(simd: S, quads: &Quads) -> [Column; 3] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
        let [a, b, c, d, e, f, g, h] = *quads;
        let [a, b, c, d] = bytemuck::cast::<_, [_; 4]>([a, e, b, f, c, g, d, h]);
        let (low, other_low) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpacklo_ps(c, d));
        let (high, other_high) = (avx._mm256_unpackhi_ps(a, b), avx._mm256_unpackhi_ps(c, d));
        return bytemuck::cast([
            avx._mm256_shuffle_ps::<0x44>(low, other_low),
            avx._mm256_shuffle_ps::<0xEE>(low, other_low),
            avx._mm256_shuffle_ps::<0x44>(high, other_high),
        ]);
    }
    let _ = simd;
    [0, 1, 2].map(|word| bytemuck::cast(quads.map(|quad| quad.at(word))))
}

/// Turns rows into columns, or back.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: Square) -> Square {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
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
