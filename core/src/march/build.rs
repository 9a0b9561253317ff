//! A squad's size, which everything about its march scales with.

use bytemuck::{Pod, Zeroable};
use pulp::Simd;

use crate::body::{Bodies, Motion};
use crate::intent::Member;
use crate::math::{Vec2, max, min};
use crate::simd::Floats;

/// Metres between the bodies of a rank, and of a file, when they march as closely as they can.
const RANK_GAP: f32 = 0.3;
const FILE_GAP: f32 = 0.4;
/// Metres that a lane moves sideways in a metre forward, as files close up.
pub(crate) const FUNNEL: f32 = 0.3;
/// A ribbon needs this many stations, and every march is sure to get them.
pub(crate) const FEWEST_STATIONS: usize = 24;
/// The fewest metres between stations. Places are counted in stations, so distances are divided by it.
pub(crate) const LEAST_SPACING: f32 = 0.25;
/// A ticket has twelve bits for the station.
pub(crate) const MOST_STATIONS: usize = 1 << 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Build {
    /// The extent of the members' offsets from the pivot, in the way's own axes.
    pub left: f32,
    pub right: f32,
    pub back: f32,
    pub front: f32,
    pub least_radius: f32,
    pub mean_radius: f32,
    pub largest_radius: f32,
    pub count: f32,
    /// The slowest unit's top speed, and the fastest's.
    pub top_speeds: [f32; 2],
}

/// An offset in the axes of a way that the formation faces `askew` to.
#[inline(always)]
pub(super) fn turned(offset: Vec2, askew: Vec2) -> Vec2 {
    askew * offset.x + askew.right() * offset.y
}

/// The share of a squad's length that a metre of way holds, by the width that its lanes span there.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Density {
    single_file: f32,
    /// Up to this width a second file is of no use.
    single_width: f32,
    per_metre: f32,
}

impl Density {
    /// It is 1 wherever enough files fit.
    #[inline(always)]
    pub fn at(&self, width: f32) -> f32 {
        min(self.single_file + self.per_metre * max(width - self.single_width, 0.0), 1.0)
    }

    /// Lane by lane like [`Self::at`].
    #[inline(always)]
    pub fn at_each<S: Simd>(&self, width: Floats<S>) -> Floats<S> {
        let beyond = (width - Floats::splat(width.0, self.single_width)).max(Floats::splat(width.0, 0.0));
        (Floats::splat(width.0, self.single_file) + Floats::splat(width.0, self.per_metre) * beyond)
            .min(Floats::splat(width.0, 1.0))
    }

    /// How many files walk side by side at a density.
    pub fn files(&self, density: f32) -> f32 {
        max(density / self.single_file, 1.0)
    }
}

impl Build {
    #[inline(never)]
    pub fn new(members: &[Member], bodies: &Bodies<'_>, askew: Vec2) -> Self {
        if members.is_empty() {
            return Self::zeroed();
        }
        let (far, count) = (f32::MAX, members.len() as f32);
        let mut it = Self { left: far, right: -far, back: far, front: -far, count, ..Self::zeroed() };
        (it.least_radius, it.top_speeds) = (far, [far, 0.0]);
        for member in members {
            let offset = turned(member.offset.level(), askew);
            let Some(&Motion { radius, top_speed, .. }) = bodies.motions.get(member.body as usize) else { continue };
            it.top_speeds = [min(it.top_speeds[0], top_speed), max(it.top_speeds[1], top_speed)];
            it = it.holding(offset);
            (it.least_radius, it.largest_radius) = (min(it.least_radius, radius), max(it.largest_radius, radius));
            it.mean_radius += radius / count;
        }
        it
    }

    /// Grown to take in an offset.
    #[inline(always)]
    pub fn holding(self, offset: Vec2) -> Self {
        let (left, right) = (min(self.left, offset.y), max(self.right, offset.y));
        Self { left, right, back: min(self.back, offset.x), front: max(self.front, offset.x), ..self }
    }

    /// Whether stations that were fitted for `self` still suit `other`.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let sizes = |it: &Self| [it.left, it.right, it.back, it.front, it.mean_radius, it.count];
        sizes(self).into_iter().zip(sizes(other)).all(|(own, other)| (own - other).abs() < 0.01)
    }

    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn half_width(&self) -> f32 {
        0.5 * self.width()
    }

    pub fn depth(&self) -> f32 {
        self.front - self.back
    }

    /// No offset is farther than this from the pivot.
    pub fn extent(&self) -> f32 {
        Vec2::new(max(-self.back, self.front), max(-self.left, self.right)).length()
    }

    /// The distance from one body to the next in a close file.
    pub fn pitch(&self) -> f32 {
        2.0 * self.mean_radius + FILE_GAP
    }

    /// Where an offset lies across the formation, from 0 at its left edge to 1 at its right.
    #[inline(always)]
    pub(super) fn share(&self, aside: f32) -> f32 {
        if self.width() > 1e-3 { (aside - self.left) / self.width() } else { 0.5 }
    }

    pub fn density(&self) -> Density {
        let file_width = 2.0 * self.mean_radius + RANK_GAP;
        let needed = self.count * self.pitch() / (self.depth() + self.pitch());
        let files = max(min(needed, 1.0 + self.width() / file_width), 1.0);
        // A hair less, so that rounding leaves a band of the full width open.
        let (single_file, full_width) = (1.0 / files, 0.999 * (files - 1.0) * file_width);
        let single_width = min(file_width, 0.5 * full_width);
        Density { single_file, single_width, per_metre: (1.0 - single_file) / max(full_width - single_width, 1e-6) }
    }

    /// How far before and after a corner its turn is spread: in the open, and between walls.
    pub fn windows(&self) -> (f32, f32) {
        let shortest = 4.0 * self.mean_radius + 0.4;
        let widest = max(1.8 * self.half_width(), shortest);
        // A wide line that is squeezed into a street has to turn with the street.
        (widest, min(widest, 3.0 * shortest))
    }

    /// How far to each side the free width matters: the formation may shift by its width, and again for traffic.
    pub(super) fn reach(&self, walls_are_cheap: bool) -> f32 {
        let own = max(self.width(), max(-self.left, self.right)) + 2.0 * self.largest_radius + 0.6;
        if walls_are_cheap { max(own + self.width() + 0.6, 7.0) } else { own }
    }

    /// How far ahead of the front a narrow place has to be known, for the files to close up in time.
    pub fn lookahead(&self) -> f32 {
        self.half_width() / FUNNEL + 8.0 * self.pitch()
    }

    /// The length of ribbon that the squad needs in the open, and in single file.
    pub(super) fn ribbon_lengths(&self) -> [f32; 2] {
        let spare = self.lookahead() + 4.0 * self.pitch();
        [self.depth(), max(self.depth(), self.count * self.pitch())].map(|length| length + spare)
    }

    /// The distance between stations at which no wall fits between two of them.
    pub(super) fn spacing(&self) -> f32 {
        max(1.75 * self.mean_radius, LEAST_SPACING)
    }

    /// How many stations the squad can use.
    pub fn stations(&self, walled: bool) -> usize {
        let [open, single_file] = self.ribbon_lengths();
        ((if walled { single_file } else { open } / self.spacing()) as usize + 1).clamp(FEWEST_STATIONS, MOST_STATIONS)
    }

    /// Within this many metres of its goal, a squad at `pace` walks straight to its final slots.
    pub fn glide_distance(&self, pace: f32) -> f32 {
        max(Vec2::new(self.width(), self.depth()).length(), 1.5 * pace)
    }
}
