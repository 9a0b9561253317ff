//! Two members that are within reach of each other, and how fast they may close.

use core::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use pulp::{Simd, WithSimd};

use super::give_way::{Agent, BRAKING, MARGIN};
use super::seek::{STILL, stopping_rates};
use crate::math::{Vec3, max, min, sqrt};
use crate::memory::SliceExt;
use crate::simd::{Backend, Floats, HALF, MAX_LANES, lane_starts, read_columns, write_columns};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    a: u16,
    b: u16,
    /// From `a` to `b`.
    pub normal: Vec3,
    /// Between the two rims. In a candidate, the squared distance between the centres.
    pub gap: f32,
    /// The closing speed that keeps the margin, and the one that only avoids touching.
    pub polite: f32,
    pub utmost: f32,
    /// The part of the excess that `a` takes.
    pub share: f32,
}

impl Pair {
    #[inline(always)]
    pub fn candidate(a: usize, b: usize, squared: f32) -> Self {
        Self { a: a as u16, b: b as u16, gap: squared, ..Self::zeroed() }
    }

    #[inline(always)]
    pub fn agents<'s>(&self, agents: &'s mut [Agent]) -> Option<[&'s mut Agent; 2]> {
        agents.get_disjoint_mut([usize::from(self.a), usize::from(self.b)]).ok()
    }

    #[inline(always)]
    fn ends<'s>(&self, agents: &'s [Agent]) -> Option<[&'s Agent; 2]> {
        Some([agents.get(usize::from(self.a))?, agents.get(usize::from(self.b))?])
    }

    /// Fills in a candidate, if the two can give way. It leaves the margin in `polite` and the acceleration in `utmost`.
    fn survey(&mut self, a: &Agent, b: &Agent) -> Option<()> {
        if a.yields < 0.0 || b.yields < 0.0 || a.yields + b.yields == 0.0 {
            return None;
        }
        let (distance, radii) = (sqrt(self.gap), a.radius + b.radius);
        self.normal =
            if distance > 1e-5 { (b.position - a.position) * (1.0 / distance) } else { self.any_normal(a, b) };
        self.gap = distance - radii;
        self.share = a.yields / (a.yields + b.yields);
        self.utmost = min(a.acceleration, b.acceleration);
        // Slots that are closer than the margin must still be reachable.
        let goals_gap = ((b.position + b.error) - (a.position + a.error)).length() - radii;
        self.polite = min(MARGIN, max(0.5 * goals_gap, 0.0));
        Some(())
    }

    /// Whether the two would close too fast.
    pub fn is_in_conflict(&self, agents: &[Agent]) -> bool {
        let Some([a, b]) = self.ends(agents) else { return false };
        let closing = (a.wanted - b.wanted).dot(self.normal);
        let unsafe_speed = |own: &Agent, other, normal| {
            max(own.wanted.dot(normal), self.sliding_speed(own, normal)) > self.safe_speed(other, normal)
        };
        closing > self.polite || unsafe_speed(a, b, self.normal) || unsafe_speed(b, a, -self.normal)
    }

    /// A direction for two bodies on one spot: between their goals, or else between two points of a circle. Either way
    /// each body in a stack has a way out that none of its pairs forbids.
    fn any_normal(&self, a: &Agent, b: &Agent) -> Vec3 {
        let on_circle = |member: u16| {
            let (sin, cos) = libm::sincosf(2.399_963 * f32::from(member));
            Vec3::new(cos, sin, 0.0)
        };
        let between = b.error - a.error + (on_circle(self.b) - on_circle(self.a)) * 0.01;
        between.direction().unwrap_or(Vec3::FORWARD)
    }

    /// How fast a member would go along `normal` if a wall kept it to the line that it is on. Zero if it has room to
    /// find out.
    pub fn sliding_speed(&self, own: &Agent, normal: Vec3) -> f32 {
        let closing = own.actual.dot(normal);
        let share = own.velocity.dot(own.actual) / max(own.actual.length_squared(), STILL * STILL);
        if self.gap < 0.5 * MARGIN || closing > self.utmost { max(closing, 0.0) * share } else { 0.0 }
    }

    /// The fastest that a member may go along `normal` toward `other`, whether or not that keeps to its intent.
    #[inline(always)]
    pub fn safe_speed(&self, other: &Agent, normal: Vec3) -> f32 {
        let (retreat, closing) = (min(other.actual.dot(normal), other.velocity.dot(normal)), max(self.utmost, 0.0));
        max(retreat + closing, 0.5 * closing)
    }
}

/// Measures the first `found` candidates, and moves those that can give way to the front. Returns how many they are.
pub(super) fn measure(pairs: &mut [Pair], found: usize, agents: &[Agent], backend: Backend, reaction: f32) -> usize {
    let mut kept = 0;
    for index in 0..found {
        let mut pair = pairs.at(index);
        if pair.ends(agents).and_then(|[a, b]| pair.survey(a, b)).is_some() {
            pairs.put(kept, pair);
            kept += 1;
        }
    }
    backend.run(Speeds { pairs: pairs.front_mut(kept.next_multiple_of(MAX_LANES)), reaction });
    kept
}

/// Turns the margins and accelerations that [`Pair::survey`] leaves into closing speeds.
struct Speeds<'k> {
    pairs: &'k mut [Pair],
    reaction: f32,
}

impl WithSimd for Speeds<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const GAP: usize = offset_of!(Pair, gap);
        const _: () = assert!(offset_of!(Pair, polite) == GAP + 4 && offset_of!(Pair, utmost) == GAP + 8);
        let (zero, reaction) = (Floats::splat(simd, 0.0), Floats::splat(simd, self.reaction));
        for [low, high] in self.pairs.as_chunks_mut::<HALF>().0.as_chunks_mut().0 {
            let [gaps, mut polite, mut utmost, shares] = read_columns(simd, [low, high], GAP);
            for at in lane_starts::<S>() {
                let (gap, margin, acceleration) = (gaps.load(simd, at), polite.load(simd, at), utmost.load(simd, at));
                let touching = closing_speeds(gap, acceleration, reaction);
                polite.store(at, closing_speeds((gap - margin).max(zero), acceleration, reaction).min(touching));
                utmost.store(at, touching);
            }
            write_columns(simd, &mut [low, high], GAP, [gaps, polite, utmost, shares]);
        }
    }
}

/// Lane by lane like [`closing_speed`](super::give_way::closing_speed).
#[inline(always)]
fn closing_speeds<S: Simd>(gap: Floats<S>, acceleration: Floats<S>, reaction: Floats<S>) -> Floats<S> {
    let simd = gap.0;
    let rate = stopping_rates(gap.abs(), Floats::splat(simd, BRAKING) * acceleration, reaction);
    Floats::splat(simd, 0.0).less(gap).select(gap * rate, (gap / reaction).max(Floats::splat(simd, -1.5)))
}
