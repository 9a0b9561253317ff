//! Positions in `f64`. A single one has its coordinates side by side, and a spare fourth lane.

use pulp::Simd;

use super::{Column, Quad};
use crate::memory::SliceExt;

/// For each lane of one half, eight words: `(origin + offset) * scale` on three axes, and the two of `more`.
#[inline(always)]
pub(crate) fn widen_beside<S: Simd>(
    simd: S,
    [x, y, z]: [(f64, Quad, f64); 3],
    [first, second]: [Quad; 2],
) -> [Column; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, sse, .. }) = super::avx2(simd) {
        macro_rules! widened {
            ($($axis:ident)*) => {($({
                let sum = avx._mm256_add_pd(avx._mm256_set1_pd($axis.0), avx._mm256_cvtps_pd(bytemuck::cast($axis.1)));
                avx._mm256_mul_pd(sum, avx._mm256_set1_pd($axis.2))
            }),*)};
        }
        let ((x, y, z), first, second) = (widened!(x y z), bytemuck::cast(first), bytemuck::cast(second));
        let more = avx._mm256_set_m128(sse._mm_unpackhi_ps(first, second), sse._mm_unpacklo_ps(first, second));
        let (even, odd) = (avx._mm256_unpacklo_pd(x, y), avx._mm256_unpackhi_pd(x, y));
        let more = bytemuck::cast(more);
        let (even_end, odd_end) = (avx._mm256_unpacklo_pd(z, more), avx._mm256_unpackhi_pd(z, more));
        return bytemuck::cast([
            avx._mm256_permute2f128_pd::<0x20>(even, even_end),
            avx._mm256_permute2f128_pd::<0x20>(odd, odd_end),
            avx._mm256_permute2f128_pd::<0x31>(even, even_end),
            avx._mm256_permute2f128_pd::<0x31>(odd, odd_end),
        ]);
    }
    let _ = simd;
    core::array::from_fn(|lane| {
        let [x, y, z] = [x, y, z].map(|(origin, offsets, scale)| (origin + f64::from(offsets.at(lane))) * scale);
        let more = bytemuck::cast([first.at(lane), second.at(lane)]);
        bytemuck::cast([x.to_bits(), y.to_bits(), z.to_bits(), more])
    })
}

/// `point - origin`, rounded.
#[inline(always)]
pub(crate) fn difference<S: Simd>(simd: S, point: [f64; 4], origin: [f64; 4]) -> [f32; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
        return bytemuck::cast(avx._mm256_cvtpd_ps(avx._mm256_sub_pd(bytemuck::cast(point), bytemuck::cast(origin))));
    }
    let _ = simd;
    core::array::from_fn(|lane| (point.at(lane) - origin.at(lane)) as f32)
}

#[inline(always)]
pub(crate) fn product<S: Simd>(simd: S, point: [f64; 4], scale: [f64; 4]) -> [f64; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
        return bytemuck::cast(avx._mm256_mul_pd(bytemuck::cast(point), bytemuck::cast(scale)));
    }
    let _ = simd;
    core::array::from_fn(|lane| point.at(lane) * scale.at(lane))
}
