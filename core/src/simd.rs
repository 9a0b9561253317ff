//! Vector arithmetic, written once for every width.
//!
//! Each lane does exactly the IEEE operations that a scalar would, so the width never shows in a result. A kernel
//! implements [`pulp::WithSimd`], marks everything it calls `#[inline(always)]`, and runs through [`Backend::run`].

mod lanes;

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

pub(crate) use lanes::{Column, Columns, Triple, lane_starts};
use pulp::{Simd, WithSimd};

/// The most lanes that any backend has. Columns are padded to a multiple of it.
pub(crate) const MAX_LANES: usize = 8;

/// `count` rounded up to whole vectors of any width.
#[inline(always)]
pub(crate) const fn padded(count: usize) -> usize {
    count.saturating_add(MAX_LANES - 1) & !(MAX_LANES - 1)
}

/// Which vector instructions to use. Every choice gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vectors {
    /// AVX2 where the processor has it, NEON, or wasm SIMD where the build enables it; otherwise portable.
    #[default]
    Native,
    /// Plain code that every processor runs.
    Portable,
}

/// The instructions that kernels run on, detected once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backend(pulp::Arch);

impl Backend {
    pub fn new(vectors: Vectors) -> Self {
        Self(match vectors {
            Vectors::Native => pulp::Arch::new(),
            Vectors::Portable => pulp::Arch::Scalar,
        })
    }

    #[inline(always)]
    pub fn run<K: WithSimd>(self, kernel: K) -> K::Output {
        self.0.dispatch(kernel)
    }
}

/// One `f32` in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Floats<S: Simd>(pub S, pub S::f32s);

/// One truth value in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd>(pub S, pub S::m32s);

impl<S: Simd> Floats<S> {
    pub const LANES: usize = S::F32_LANES;

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(simd, simd.splat_f32s(value))
    }

    /// The lanes from `column[at]` on; zeros if the column ends before they do.
    #[inline(always)]
    pub fn load(simd: S, column: &[f32], at: usize) -> Self {
        let lanes = column.get(at..).and_then(|rest| S::as_simd_f32s(rest).0.first());
        lanes.map_or(Self::splat(simd, 0.0), |&lanes| Self(simd, lanes))
    }

    #[inline(always)]
    pub fn store(self, column: &mut [f32], at: usize) {
        if let Some(lanes) = column.get_mut(at..).and_then(|rest| S::as_mut_simd_f32s(rest).0.first_mut()) {
            *lanes = self.1;
        }
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Mask<S> {
        Mask(self.0, self.0.less_than_f32s(self.1, other.1))
    }

    /// Lane by lane like [`crate::math::min`].
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.less(other).select(self, other)
    }

    /// Lane by lane like [`crate::math::max`].
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        other.less(self).select(self, other)
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.sqrt_f32s(self.1))
    }
}

impl<S: Simd> Mask<S> {
    #[inline(always)]
    pub fn select(self, if_true: Floats<S>, if_false: Floats<S>) -> Floats<S> {
        Floats(self.0, self.0.select_f32s(self.1, if_true.1, if_false.1))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.first_true_m32s(self.1) < S::F32_LANES
    }
}

/// Finds the least of a run of vectors, and the first place where it stands.
pub(crate) struct Least<S: Simd> {
    value: Floats<S>,
    place: Floats<S>,
    next: Floats<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let next = Floats::load(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0], 0);
        Self { value: Floats::splat(simd, f32::INFINITY), place: next, next }
    }

    #[inline(always)]
    pub fn see(&mut self, values: Floats<S>) {
        self.place = values.less(self.value).select(self.next, self.place);
        self.value = values.min(self.value);
        self.next = self.next + Floats::splat(values.0, S::F32_LANES as f32);
    }

    /// The place and the value. No value may be NaN or negative zero, or the width could show.
    #[inline(always)]
    pub fn finish(self) -> (u32, f32) {
        let simd = self.value.0;
        let value = simd.reduce_min_f32s(self.value.1);
        let places = Floats::splat(simd, value).less(self.value).select(Floats::splat(simd, f32::INFINITY), self.place);
        (simd.reduce_min_f32s(places.1) as u32, value)
    }
}

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $lanes:ident),*) => {$(
        impl<S: Simd> $trait for $type<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$lanes(self.1, other.1))
            }
        }
    )*};
}

operators!(Floats: Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);
operators!(Mask: BitAnd bitand and_m32s, BitOr bitor or_m32s);
