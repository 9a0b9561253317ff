//! One unit against every slot: the loops that a solve spends its time in.

use pulp::Simd;

use super::Solver;
use super::solver::{NONE, Unit};
use crate::memory::SliceExt;
use crate::simd::{Floats, Least};

impl Solver<'_> {
    /// The cost plus price of one slot, by the same operations as a scan. Level slots leave out [`Self::climb`].
    #[inline(always)]
    pub(super) fn value(&self, unit: &Unit, slot: u32) -> f32 {
        let index = slot as usize;
        let (x, y) = (self.x.at(index) - unit.position.x, self.y.at(index) - unit.position.y);
        let mut value = x * x + y * y + self.prices.at(index);
        if self.at.spatial != 0 {
            let z = self.z.at(index) - unit.position.z;
            value += z * z;
        }
        if self.at.roles != 0 {
            value += self.fits.at(self.fit_row(unit).wrapping_add(index));
        }
        if slot == unit.current { value - self.at.stay - self.at.rounding } else { value }
    }

    /// The part of a unit's cost that is the same for all slots when they are level.
    #[inline(always)]
    pub(super) fn climb(&self, unit: &Unit) -> f32 {
        let z = if self.at.spatial == 0 { self.z.at(0) - unit.position.z } else { 0.0 };
        z * z
    }

    #[inline(always)]
    fn fit_row(&self, unit: &Unit) -> usize {
        (unit.role as usize).wrapping_mul(self.width())
    }

    /// The unit's cheapest slot and its value.
    #[inline(always)]
    pub(super) fn cheapest<S: Simd>(&mut self, simd: S, unit: &Unit) -> (u32, f32) {
        let (slot, value) = self.scan::<S, false>(simd, unit, NONE, 0.0);
        let staying = if unit.current == NONE { f32::INFINITY } else { self.value(unit, unit.current) };
        if staying <= value { (unit.current, staying) } else { (slot, value) }
    }

    /// Shortens the paths that can go through a unit, whose values are `offset` short of path lengths. Returns the
    /// nearest slot not yet reached, and its distance.
    #[inline(always)]
    pub(super) fn relax<S: Simd>(&mut self, simd: S, index: u32, unit: &Unit, offset: f32) -> (u32, f32) {
        if unit.current != NONE && unit.current != unit.slot {
            let distance = self.value(unit, unit.current) + offset;
            if distance < self.distances.at(unit.current as usize) {
                self.distances.put(unit.current as usize, distance);
                self.via.put(unit.current as usize, index);
            }
        }
        self.scan::<S, true>(simd, unit, index, offset)
    }

    #[inline(always)]
    fn scan<S: Simd, const RELAX: bool>(&mut self, simd: S, unit: &Unit, index: u32, offset: f32) -> (u32, f32) {
        match (self.at.spatial != 0, self.at.roles != 0) {
            (false, false) => self.scan_as::<S, RELAX, false, false>(simd, unit, index, offset),
            (false, true) => self.scan_as::<S, RELAX, false, true>(simd, unit, index, offset),
            (true, false) => self.scan_as::<S, RELAX, true, false>(simd, unit, index, offset),
            (true, true) => self.scan_as::<S, RELAX, true, true>(simd, unit, index, offset),
        }
    }

    #[inline(always)]
    fn scan_as<S: Simd, const RELAX: bool, const SPATIAL: bool, const ROLES: bool>(
        &mut self,
        simd: S,
        unit: &Unit,
        index: u32,
        offset: f32,
    ) -> (u32, f32) {
        let width = self.width();
        let fits = if ROLES { self.fits.get(self.fit_row(unit)..).unwrap_or_default() } else { &*self.prices };
        let [x, y, z, prices, fits] =
            [&*self.x, self.y, self.z, self.prices, fits].map(|c| S::as_simd_f32s(c.front(width)).0);
        let paths = S::as_mut_simd_f32s(self.distances).0.iter_mut().zip(S::as_mut_simd_u32s(self.via).0);
        let splat = |value| Floats::splat(simd, value);
        let (from_x, from_y, from_z) = (splat(unit.position.x), splat(unit.position.y), splat(unit.position.z));
        let (offset, index) = (splat(offset), simd.splat_u32s(index));
        let mut least = Least::new(simd);
        for (((((&x, &y), &z), &price), &fit), (distance, via)) in
            x.iter().zip(y).zip(z).zip(prices).zip(fits).zip(paths)
        {
            let (x, y) = (Floats(simd, x) - from_x, Floats(simd, y) - from_y);
            let mut value = x * x + y * y + Floats(simd, price);
            if SPATIAL {
                let z = Floats(simd, z) - from_z;
                value = value + z * z;
            }
            if ROLES {
                value = value + Floats(simd, fit);
            }
            if RELAX {
                value = value + offset;
                *via = simd.select_u32s(value.less(Floats(simd, *distance)).1, index, *via);
                value = value.min(Floats(simd, *distance));
                *distance = value.1;
            }
            least.see(value);
        }
        least.finish()
    }
}
