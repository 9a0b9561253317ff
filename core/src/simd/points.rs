//! One position at a time, with its coordinates side by side in a vector. The fourth lane is spare.

use pulp::Simd;

use crate::memory::SliceExt;

/// `(origin + offset) * scale`.
#[inline(always)]
pub(crate) fn widen_and_scale<S: Simd>(simd: S, offset: [f32; 4], origin: [f64; 4], scale: [f64; 4]) -> [f64; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(pulp::x86::V3 { avx, .. }) = super::avx2(simd) {
        let sum = avx._mm256_add_pd(bytemuck::cast(origin), avx._mm256_cvtps_pd(bytemuck::cast(offset)));
        return bytemuck::cast(avx._mm256_mul_pd(sum, bytemuck::cast(scale)));
    }
    let _ = simd;
    core::array::from_fn(|lane| (origin.at(lane) + f64::from(offset.at(lane))) * scale.at(lane))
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
