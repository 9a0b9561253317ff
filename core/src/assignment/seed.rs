//! First guesses at the prices. A good guess saves time; no guess changes the total cost.

use pulp::Simd;

use super::Solver;
use super::solver::stage;
use crate::math::{Vec3, max, sqrt};
use crate::memory::SliceExt;
use crate::simd::Floats;

/// The most rough auctions in a solve.
pub(super) const MAX_AUCTIONS: u32 = 8;
/// The fewest units for which rough auctions pay.
const ROUGH_SIZE: u32 = 160;
/// Two units in the last place of an `f32`.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// The covariance of a set of points, with height taken as independent of the rest.
struct Covariance {
    variance: Vec3,
    xy: f32,
}

impl Covariance {
    #[inline(always)]
    fn of(points: impl Iterator<Item = Vec3>, centre: Vec3, count: u32) -> Self {
        let (mut squares, mut xy) = (Vec3::ZERO, 0.0);
        for point in points {
            let at = point - centre;
            (squares, xy) = (squares + at.scaled(at), xy + at.x * at.y);
        }
        let share = 1.0 / count.max(1) as f32;
        Self { variance: squares * share, xy: xy * share }
    }

    fn spread(&self) -> f32 {
        self.variance.x + self.variance.y + self.variance.z
    }

    /// The symmetric linear map that takes this covariance to `to`'s: its diagonal, and its XY entry.
    ///
    /// It is the optimal transport between two Gaussians (Olkin and Pukelsheim, 1982).
    // Out of line, since `sqrt` is an SSE instruction, which stalls inside an AVX kernel.
    #[inline(never)]
    fn map_to(&self, to: &Self) -> (Vec3, f32) {
        // Widening both a little gives a line or a point an inverse.
        let scale = 1.0 / (self.spread() + to.spread() + 1e-12);
        let widen = |of: &Self| {
            let margin = 1e-5 * of.spread() * scale + 1e-9;
            (of.variance * scale + Vec3::new(margin, margin, margin), of.xy * scale)
        };
        let ((from, from_xy), (to, to_xy)) = (widen(self), widen(to));
        let from_det = max(from.x * from.y - from_xy * from_xy, 1e-6 * from.x * from.y);
        let ratio = sqrt(max(to.x * to.y - to_xy * to_xy, 0.0) / from_det);
        let trace = from.x * to.x + from.y * to.y + 2.0 * (from_xy * to_xy + ratio * from_det);
        let norm = 1.0 / sqrt(max(trace, 1e-18));
        let diagonal = Vec3::new((to.x + ratio * from.y) * norm, (to.y + ratio * from.x) * norm, sqrt(to.z / from.z));
        (diagonal, (to_xy - ratio * from_xy) * norm)
    }
}

impl Solver<'_> {
    /// Sets the price of every slot that is not locked, and opens the bidding.
    #[inline(always)]
    pub(super) fn seed<S: Simd>(&mut self, simd: S) {
        let at = self.at;
        let positions = self.units.front(at.units as usize).iter().map(|unit| unit.position);
        let units = Covariance::of(positions, at.unit_centre, at.units);
        let slots = Covariance::of(self.slot_positions(), at.slot_centre, at.slots);
        let apart = at.unit_centre - at.slot_centre;
        let scale = units.spread() + slots.spread() + apart.length_squared();
        self.at.auctions = 0;
        // How far apart the prices lie, and the mean squared distance that units will go.
        let (mut range, mut typical) = (0.0, 0.0);
        if at.repair != 0 {
            range = self.reprice(simd, Pricing { price: 1.0, slope: at.shift * 2.0, ..Pricing::default() });
            let heaviest = self.worth.front(at.slots as usize).iter().fold(0.0, |most, worth| max(most, worth.abs()));
            // Prices far above any cost would round the costs away.
            self.at.repair = (range <= 16.0 * scale + 2.0 * heaviest).into();
        }
        let fresh = self.at.repair == 0;
        if fresh && 4 * at.units.abs_diff(at.slots) > at.units.max(at.slots) {
            // With this many to spare, the two shapes say little about who goes where.
            range = self.reprice(simd, Pricing { worth: -1.0, ..Pricing::default() });
        } else if fresh {
            // At these prices a unit likes best the slot that the map takes to it.
            let (diagonal, xy) = slots.map_to(&units);
            let squares = diagonal - Vec3::new(1.0, 1.0, 1.0);
            range = self.reprice(simd, Pricing { squares, xy: 2.0 * xy, slope: apart * 2.0, ..Pricing::default() });
            // The mean product of a unit's and its slot's offsets from their centres: the scale of what a swap changes.
            let overlap = diagonal.dot(slots.variance) + 2.0 * xy * slots.xy;
            typical = scale - 2.0 * overlap;
            // Requirements and preferences send units far from where the map would.
            self.at.next_step = max(overlap, 1e-4 * scale) * if at.roles != 0 { 0.16 } else { 0.04 };
            if at.units.min(at.slots) >= ROUGH_SIZE && self.at.next_step > 0.0 {
                self.at.auctions = (at.slots / 4).max(1).ilog2() / 2;
            }
        }
        self.level_prices(simd);
        (self.at.rounding, self.at.dearest) = (ROUNDING * max(max(range, 2.0 * typical), 1e-9), range + 8.0 * scale);
        self.open_auction(0.0);
        if !fresh {
            self.at.stage = stage::KEEP;
        }
    }

    /// Sets the prices of the slots that are not locked, and returns how far apart they lie.
    #[inline(always)]
    fn reprice<S: Simd>(&mut self, simd: S, by: Pricing) -> f32 {
        let (width, centre) = (self.width(), self.at.slot_centre);
        let splat = |value| Floats::splat(simd, value);
        let (mut low, mut negated_high) = (splat(f32::MAX), splat(f32::MAX));
        let places = S::as_simd_f32s(self.x).0.iter().zip(S::as_simd_f32s(self.y).0).zip(S::as_simd_f32s(self.z).0);
        let slots = S::as_mut_simd_f32s(self.prices.front_mut(width)).0.iter_mut().zip(S::as_simd_f32s(self.worth).0);
        for ((price, &worth), ((&x, &y), &z)) in slots.zip(places) {
            let (x, y) = (Floats(simd, x) - splat(centre.x), Floats(simd, y) - splat(centre.y));
            let (z, old) = (Floats(simd, z) - splat(centre.z), Floats(simd, *price));
            let new = x * (x * splat(by.squares.x) + y * splat(by.xy) + splat(by.slope.x))
                + y * (y * splat(by.squares.y) + splat(by.slope.y))
                + z * (z * splat(by.squares.z) + splat(by.slope.z))
                + (old * splat(by.price) + Floats(simd, worth) * splat(by.worth));
            let open = old.less(splat(f32::INFINITY));
            // The cap keeps a huge old price finite, so that its slot stays open.
            let new = open.select(new.min(splat(1e30)).max(splat(-1e30)), splat(f32::INFINITY));
            (*price, low) = (new.1, low.lesser(new));
            negated_high = negated_high.lesser(open.select(splat(0.0) - new, splat(f32::MAX)));
        }
        max(-negated_high.least() - low.least(), 0.0)
    }

    /// Makes the lowest price zero.
    #[inline(always)]
    pub(super) fn level_prices<S: Simd>(&mut self, simd: S) {
        let width = self.width();
        let prices = S::as_mut_simd_f32s(self.prices.front_mut(width)).0;
        let mut low = Floats::splat(simd, f32::MAX);
        for &price in &*prices {
            low = low.lesser(Floats(simd, price));
        }
        let low = Floats::splat(simd, low.least() + 0.0);
        for price in prices {
            *price = (Floats(simd, *price) - low).1;
        }
    }
}

/// A price as multiples of the old price, the weight bonus, and the slot's offset from the centre and its products.
#[derive(Clone, Copy, Default)]
struct Pricing {
    price: f32,
    worth: f32,
    slope: Vec3,
    squares: Vec3,
    xy: f32,
}
