//! First guesses at the prices. A good guess saves time; no guess changes the total cost.

use super::Solver;
use super::solver::{NONE, WAITING, stage};
use crate::math::{Vec3, max, min, sqrt};
use crate::memory::SliceExt;

/// Two units in the last place of an `f32`.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// The mean and covariance of a set of points, with height taken as independent of the rest.
struct Moments {
    count: u32,
    mean: Vec3,
    variance: Vec3,
    xy: f32,
}

impl Moments {
    fn of(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let (sum, count) = points.clone().fold((Vec3::ZERO, 0u32), |(sum, count), at| (sum + at, count + 1));
        let share = 1.0 / count.max(1) as f32;
        let mean = sum * share;
        let (squares, xy) = points
            .map(|at| at - mean)
            .fold((Vec3::ZERO, 0.0), |(squares, xy), at| (squares + at.scaled(at), xy + at.x * at.y));
        Self { count, mean, variance: squares * share, xy: xy * share }
    }

    fn spread(&self) -> f32 {
        self.variance.x + self.variance.y + self.variance.z
    }

    /// The symmetric linear map that takes this covariance to `to`'s: its diagonal, and its XY entry.
    ///
    /// It is the optimal transport between two Gaussians (Olkin and Pukelsheim, 1982).
    fn map_to(&self, to: &Self) -> (Vec3, f32) {
        // Widening both a little gives a line or a point an inverse.
        let scale = 1.0 / (self.spread() + to.spread() + 1e-12);
        let widen = |of: &Self| {
            let margin = 1e-5 * of.spread() * scale + 1e-9;
            (of.variance * scale + Vec3::new(margin, margin, margin), of.xy * scale)
        };
        let ((from, from_xy), (to, to_xy)) = (widen(self), widen(to));
        let from_det = max(from.x * from.y - from_xy * from_xy, 1e-18);
        let ratio = sqrt(max(to.x * to.y - to_xy * to_xy, 0.0) / from_det);
        let trace = from.x * to.x + from.y * to.y + 2.0 * (from_xy * to_xy + ratio * from_det);
        let norm = 1.0 / sqrt(max(trace, 1e-18));
        let diagonal = Vec3::new((to.x + ratio * from.y) * norm, (to.y + ratio * from.x) * norm, sqrt(to.z / from.z));
        (diagonal, (to_xy - ratio * from_xy) * norm)
    }
}

impl Solver<'_> {
    /// Sets the price of every slot that is not locked.
    pub(super) fn seed(&mut self) {
        let count = self.at.slots as usize;
        let waiting = self.units.front(self.at.units as usize).iter().filter(|unit| unit.slot == WAITING);
        let units = Moments::of(waiting.map(|unit| unit.position));
        let open = (0..count).filter(|&slot| self.owners.at(slot) == NONE);
        let slots = Moments::of(open.map(|slot| self.slot_position(slot)));
        let apart = units.mean - slots.mean;
        if self.at.repair != 0 {
            let (low, high) = self.reprice(|solver, slot| solver.prices.at(slot) + solver.shift_price(slot));
            let heaviest = self.worth.front(count).iter().fold(0.0, |most, worth| max(most, worth.abs()));
            // Prices far above any cost would round the costs away.
            let plausible = 16.0 * (units.spread() + slots.spread() + apart.length_squared()) + 2.0 * heaviest;
            self.at.repair = (high - low <= plausible).into();
            if self.at.repair != 0 {
                self.reprice(|solver, slot| solver.prices.at(slot) - low);
            }
        }
        if self.at.repair != 0 {
        } else if 4 * units.count.abs_diff(slots.count) > units.count.max(slots.count) {
            // With this many to spare, the two shapes say little about who goes where.
            self.reprice(|solver, slot| 0.0 - solver.worth.at(slot));
        } else {
            // At these prices a unit likes best the slot that the map takes to it.
            let (diagonal, xy) = slots.map_to(&units);
            let stretch = diagonal - Vec3::new(1.0, 1.0, 1.0);
            self.reprice(|solver, slot| {
                let at = solver.slot_position(slot) - slots.mean;
                at.dot(at.scaled(stretch) + apart * 2.0) + 2.0 * xy * at.x * at.y
            });
        }
        (self.at.stage, self.at.cursor) = (stage::CLAIM, 0);
    }

    /// Sets the prices of the free slots, and returns the lowest and the highest.
    #[inline(always)]
    fn reprice(&mut self, price: impl Fn(&Self, usize) -> f32) -> (f32, f32) {
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for slot in 0..self.at.slots as usize {
            if self.owners.at(slot) == NONE {
                let price = price(self, slot);
                self.prices.put(slot, price);
                (low, high) = (min(low, price), max(high, price));
            }
        }
        self.at.rounding = ROUNDING * max(max(high, -low), 1e-9);
        (low, high)
    }
}
