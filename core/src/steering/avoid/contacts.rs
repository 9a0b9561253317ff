//! Whom a member touches, and whether that makes a heap.

use pulp::Simd;

use super::all;
use super::pair::{Own, Pair, in_disc};
use super::safety::MERGED;
use crate::crowd::{MARGIN, Wish};
use crate::simd::{Floats, Mask, Triple, Words};

/// Shares of two radii: the overlap that moves a member who wants to stand, and the one that keeps a heap scattering.
const NOTICED: f32 = 0.005;
const CRUSHED: f32 = 0.03;
/// The shares of its top speed that each crushing neighbour adds to a member's own way out, and at least pushes it with.
const OWN_WAY: f32 = 0.5;
const LEAST_PRESSURE: f32 = 0.35;
/// One that was buried goes on until fewer than this many are within this share of their radii. Stopping any sooner would
/// leave the middle of a large heap denser than bodies can stand.
const THRONG: f32 = 4.0;
const ARMS_LENGTH: f32 = 1.5;
/// The most metres a second at which a heap scatters.
const SCATTERING_SPEED: f32 = 10.0;

pub(super) struct Contacts<S: Simd> {
    /// It touches somebody that keeps a place.
    pub jostled: Mask<S>,
    overlapping: Mask<S>,
    /// How many are at arm's length, and how many it is crushed against and has merged with.
    near: Floats<S>,
    crushed: Floats<S>,
    merged: Floats<S>,
    /// Away from those that it overlaps, by the share of the radii that each does.
    pressure: Triple<S>,
}

impl<S: Simd> Contacts<S> {
    #[inline(always)]
    pub fn new(own: &Own<S>) -> Self {
        let (zero, none) = (all!(own.simd, 0.0), own.speed.less(own.speed));
        Self {
            jostled: none,
            overlapping: none,
            near: zero,
            crushed: zero,
            merged: zero,
            pressure: Triple { x: zero, y: zero, z: zero },
        }
    }

    #[inline(always)]
    pub fn see(&mut self, pair: &Pair<S>) {
        let simd = pair.present.0;
        let near = pair.present & pair.distance.less(pair.radii * all!(simd, ARMS_LENGTH));
        self.near = self.near + near.select(all!(simd, 1.0), all!(simd, 0.0));
        let touching = pair.present & pair.gap().less(all!(simd, 2.0 * MARGIN));
        if !touching.any() {
            return;
        }
        macro_rules! within {
            ($share:expr) => {
                touching & pair.distance.less(pair.radii * all!(simd, $share))
            };
        }
        self.jostled = self.jostled | touching & (pair.firm | pair.flags.has(Wish::SETTLED));
        self.overlapping = self.overlapping | within!(1.0 - NOTICED);
        let (crushed, depth) =
            (within!(1.0 - CRUSHED) & !pair.heedless, pair.gap() / pair.radii - all!(simd, LEAST_PRESSURE));
        self.crushed = self.crushed + crushed.select(all!(simd, 1.0), all!(simd, 0.0));
        self.pressure = crushed.choose(self.pressure + pair.normal * depth, self.pressure);
        self.merged = self.merged + (within!(MERGED) & !pair.heedless).select(all!(simd, 1.0), all!(simd, 0.0));
    }

    #[inline(always)]
    pub fn is_overlapping(&self) -> Mask<S> {
        self.overlapping
    }

    #[inline(always)]
    pub fn is_thronged(&self) -> Mask<S> {
        !self.near.less(all!(self.near.0, THRONG))
    }

    /// Two that have merged push each other apart. More would only push each other about.
    #[inline(always)]
    pub fn is_heaped(&self, was: Mask<S>) -> Mask<S> {
        all!(was.0, 1.5).less(self.merged) | was & all!(was.0, 0.5).less(self.crushed)
    }

    /// The velocity of a member of a heap. Each has one of its own, so that the heap grows evenly however large it is.
    /// One that is `buried` heeds none of its neighbours.
    #[inline(always)]
    pub fn scatter(&self, own: &Own<S>, bodies: Words<S>, buried: Mask<S>) -> Triple<S> {
        let (simd, one) = (own.simd, all!(own.simd, 1.0));
        let share = buried.select(one, (self.crushed * all!(simd, OWN_WAY)).min(one));
        let velocity =
            in_disc(bodies) * share + self.pressure.flat_unless(own.flying) * buried.select(all!(simd, 0.0), one);
        velocity.limited(one) * own.top_speed.min(all!(simd, SCATTERING_SPEED))
    }
}
