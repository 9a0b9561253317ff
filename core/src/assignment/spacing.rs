//! The slot spacing, for callers that do not know theirs.

use pulp::{Simd, WithSimd};

use super::Solver;
use super::solver::NONE;
use crate::math::max;
use crate::memory::SliceExt;
use crate::simd::{Backend, Floats};

/// The mean distance from a slot to the nearest one that stands elsewhere, or 1 m if there is none.
struct Spacing<'s, 'a>(&'s Solver<'a>);

impl WithSimd for Spacing<'_, '_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let Self(solver) = self;
        let splat = |value| Floats::splat(simd, value);
        let [x, y, z] = [&*solver.x, solver.y, solver.z].map(|column| S::as_simd_f32s(column.front(solver.width())).0);
        let mut sum = 0.0;
        for from in solver.slot_positions() {
            let mut nearest = splat(f32::INFINITY);
            for ((&x, &y), &z) in x.iter().zip(y).zip(z) {
                let (x, y) = (Floats(simd, x) - splat(from.x), Floats(simd, y) - splat(from.y));
                let z = Floats(simd, z) - splat(from.z);
                let squared = x * x + y * y + z * z;
                nearest = nearest.min(splat(0.0).less(squared).select(squared, splat(f32::INFINITY)));
            }
            sum += nearest.sqrt().least();
        }
        if sum.is_finite() { sum / solver.at.slots.max(1) as f32 } else { 1.0 }
    }
}

impl Solver<'_> {
    /// Scales the bonuses of a problem that was begun with a spacing of 1 m to its slots' own spacing.
    pub(super) fn derive_spacing(&mut self, backend: Backend) {
        let worth = self.worth.front(self.at.slots as usize);
        let weighted = self.at.units < self.at.slots && worth.iter().any(|&each| each != worth.at(0));
        let held = self.units.front(self.at.units as usize).iter().any(|unit| unit.current != NONE);
        if weighted || held || self.at.roles != 0 {
            let spacing = backend.run(Spacing(self));
            let area = max(spacing * spacing, 1e-12);
            self.at.stay *= area;
            self.worth.iter_mut().chain(&mut *self.fits).for_each(|bonus| *bonus *= area);
        }
    }
}
