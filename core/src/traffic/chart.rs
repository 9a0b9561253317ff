//! Marks on a squad's course when and where other groups are in its way.

use core::array::from_fn;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use pulp::{Simd, WithSimd};

use super::{BEATS, Booked, Clashes, Course, Cut, LANES, LaneSet, MIDDLE, Outline, SECTIONS};
use crate::math::Vec3;
use crate::memory::SliceExt;
use crate::simd::{Backend, Column, Floats, Level, MAX_LANES, Mask, Words};

/// Squads like this many beats between one's tail and the other's front, for each of the two.
const HEADWAY: f32 = 0.45;
/// Two squads collide within this share of a berth, unless they are enemies.
const TOUCHING: f32 = 0.25;

/// Another group, as one squad sees it.
#[derive(Clone, Copy)]
pub(crate) struct Other<'o> {
    pub booked: Booked<'o>,
    /// From the squad's pivot to the origin of the booking.
    pub offset: Vec3,
    /// Whether it opens for the squad once it stands.
    pub opens: bool,
    /// Whether it is an enemy on the march. Its units will not make way, so the two need a whole berth to pass.
    pub is_hostile: bool,
    /// The lanes in which it counts. A deal leaves out those that it is asked to clear.
    pub lanes: LaneSet,
}

/// Distances to a course are measured to every so many of its sections.
const SAMPLED: usize = 3;
const SAMPLES: usize = SECTIONS.div_ceil(SAMPLED).next_multiple_of(MAX_LANES);

/// A number for each section, and a spare vector.
type BySection = [f32; SECTIONS + MAX_LANES];

/// A course, with its sections as columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Chart {
    pub course: Course,
    x: BySection,
    y: BySection,
    headings: [BySection; 2],
    heights: BySection,
    frees: [BySection; 2],
    bands: [BySection; 2],
    /// Forward and right of every [`SAMPLED`]th section.
    samples: [[f32; SAMPLES]; 2],
    /// Half the length of way that each section stands for.
    slabs: BySection,
    /// By time: how many sections the squad can have reached.
    reached: [u32; BEATS],
    floor_height: f32,
}

/// When and how a group is in the way, on one chart.
struct Marks<'m> {
    clashes: &'m mut Clashes,
    /// The lanes in which it counts.
    lanes: LaneSet,
    /// The metres within which the squad collides with it.
    least_berth: f32,
    /// The first beat at which it would hinder the squad if that went straight on.
    hinders: Option<usize>,
    operations: u32,
}

impl Chart {
    /// Readies it for marking, once its course is laid.
    pub fn prepare(&mut self, floor_height: f32) {
        let course = &mut self.course;
        course.cover();
        let [forward, right] = &mut self.headings;
        for (index, &Cut { point, heading, height, free, band }) in course.sections.iter().enumerate() {
            self.x.put(index, point.x);
            self.y.put(index, point.y);
            forward.put(index, heading.x);
            right.put(index, heading.y);
            self.heights.put(index, height);
            self.frees.iter_mut().zip(free).for_each(|(column, edge)| column.put(index, edge));
            self.bands.iter_mut().zip(band).for_each(|(column, edge)| column.put(index, edge));
        }
        self.samples = [&self.x, &self.y].map(|column| from_fn(|sample| column.at_or_zero(SAMPLED * sample)));
        let along = |section: usize| course.alongs.at(section.min(SECTIONS - 1));
        self.slabs = from_fn(|section| 0.25 * (along(section + 1) - along(section.saturating_sub(1))));
        let mut reached = 0;
        for (time, count) in self.reached.iter_mut().enumerate() {
            reached +=
                course.covers.iter().skip(reached).rposition(|rows| rows.at(time) != 0).map_or(0, |last| last + 1);
            *count = reached as u32;
        }
        self.floor_height = floor_height;
    }

    /// Adds a group to `clashes`. Returns the first beat at which it would hinder the squad if that went straight on.
    #[inline(never)]
    pub fn mark(
        &self,
        backend: Backend,
        other: &Other<'_>,
        clashes: &mut Clashes,
        operations: &mut u32,
    ) -> Option<usize> {
        let least_berth = self.course.mover.berth() * if other.is_hostile { 1.0 } else { TOUCHING };
        let mut marks = Marks { clashes, lanes: other.lanes, least_berth, hinders: None, operations: 0 };
        backend.run(Follow { chart: self, other, marks: &mut marks });
        *operations += marks.operations;
        marks.hinders
    }

    /// For the sections from `first` on: the [`LaneSet`] in which the squad comes within `berth` of a span across each.
    #[inline(always)]
    fn lanes_over<S: Simd>(&self, first: usize, [left, right]: [Floats<S>; 2], berth: f32) -> Words<S> {
        let (simd, [walls, far_walls], [nears, fars]) = (left.0, &self.frees, &self.bands);
        let (berth, radius) = (Floats::splat(simd, berth), Floats::splat(simd, self.course.mover.radius));
        let (left, right) = (left - berth - radius, right + berth + radius);
        let (wall, far_wall) = (Floats::load(simd, walls, first), Floats::load(simd, far_walls, first));
        let (none, all) = (Words::splat(simd, 0).floats(), Words::splat(simd, LaneSet::MAX.into()).floats());
        let clear_to_left = left.less(wall).select(none, self.lanes_below(left - Floats::load(simd, fars, first)));
        let not_clear_to_right =
            far_wall.less(right).select(all, self.lanes_below(right - Floats::load(simd, nears, first)));
        let lanes = Words::of(not_clear_to_right).common(Words::of(clear_to_left).map(|lanes| !lanes));
        Words::of((left.less(far_wall) & wall.less(right)).select(lanes.floats(), none))
    }

    /// As words: the lanes that shift the squad by no more than this.
    #[inline(always)]
    fn lanes_below<S: Simd>(&self, shift: Floats<S>) -> Floats<S> {
        let simd = shift.0;
        let count = shift / Floats::splat(simd, self.course.lane)
            + Floats::splat(simd, MIDDLE as f32)
            + Floats::splat(simd, 1.0);
        let count = Words::truncated(count.max(Floats::splat(simd, 0.0)).min(Floats::splat(simd, LANES as f32)));
        count.map(|count| (1 << (count % 32)) - 1).floats()
    }

    /// About how far an outline is from all that the squad can cover by a time.
    #[inline(always)]
    fn distance<S: Simd>(&self, simd: S, outline: &Outline, time: usize) -> f32 {
        let (bounds, count) = (outline.bounds(), self.reached.at(time).div_ceil(SAMPLED as u32).min(SAMPLES as u32));
        let ([xs, ys], centre, mut nearest) =
            (&self.samples, Level::splat(simd, bounds.centre()), Floats::splat(simd, f32::MAX));
        for vector in 0..SAMPLES / S::F32_LANES {
            let at = vector * S::F32_LANES;
            let away = Level { x: Floats::load(simd, xs, at), y: Floats::load(simd, ys, at) } - centre;
            nearest = Mask::of_bits(simd, ((1 << count) - 1) >> at).select(nearest.min(away.dot(away)), nearest);
        }
        let size = Floats::splat(simd, bounds.half().length_squared()).sqrt();
        (nearest.sqrt() - size).least() - self.course.reach()
    }
}

/// Follows a group through its booking, and marks it at each beat at which it is near.
struct Follow<'k, 'm> {
    chart: &'k Chart,
    other: &'k Other<'k>,
    marks: &'k mut Marks<'m>,
}

impl WithSimd for Follow<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { chart, other: Other { booked, offset, opens, .. }, marks } = self;
        let (beat, rests_in) = (chart.course.beat, booked.rests_in());
        // A front that is squeezed out of a narrow place outruns its pivot.
        let closing = 1.3 * (chart.course.mover.pace + booked.booking.pace) * beat;
        let mut time = 1;
        while time < BEATS && (time as f32) * beat < rests_in {
            let body = booked.outline(time as f32 * beat).moved(offset.level());
            let beats_apart = chart.distance(simd, &body, time) / closing;
            if beats_apart < 1.0 {
                let height = offset.z + booked.height(time as f32 * beat);
                let earlier = booked.outline((time as f32 - HEADWAY) * beat).moved(offset.level());
                let later = booked.outline((time as f32 + HEADWAY) * beat).moved(offset.level());
                let (fringe, times) = (&body.stretched(&earlier, &later), time..time + 1);
                Mark { chart, body: Some(&body), fringe, height, times, marks }.run(simd);
            }
            marks.operations += 100;
            time += (beats_apart as usize).clamp(1, BEATS);
        }
        let time = (1..BEATS).find(|&time| time as f32 * beat >= rests_in).unwrap_or(BEATS);
        if time < BEATS {
            let drift = booked.booking.velocity * super::DRIFT_SECONDS;
            let fringe = &booked.booking.rest.moved(offset.level() + drift).outline();
            let (height, body) = (offset.z + booked.height(f32::MAX), (!opens).then_some(fringe));
            Mark { chart, body, fringe, height, times: time..BEATS, marks }.run(simd);
        }
    }
}

/// Marks a `body` that the squad would collide with, and the `fringe` round it that it would brush.
struct Mark<'k, 'm> {
    chart: &'k Chart,
    body: Option<&'k Outline>,
    fringe: &'k Outline,
    height: f32,
    times: Range<usize>,
    marks: &'k mut Marks<'m>,
}

impl Mark<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let (chart, course, bounds) = (self.chart, &self.chart.course, self.fringe.bounds());
        let headway =
            if self.times.len() > 1 { course.mover.berth() } else { HEADWAY * course.mover.pace * course.beat };
        let (centre, half) = (Level::splat(simd, bounds.centre()), Level::splat(simd, bounds.half()));
        let [headway, reach, height, floor_height] = [
            Floats::splat(simd, headway),
            Floats::splat(simd, course.reach()),
            Floats::splat(simd, self.height),
            Floats::splat(simd, chart.floor_height),
        ];
        let (reached, mut first) = ((chart.reached.at(self.times.end.saturating_sub(1)) as usize).min(SECTIONS), 0);
        while first < reached {
            let point = Level { x: Floats::load(simd, &chart.x, first), y: Floats::load(simd, &chart.y, first) };
            let [forward, right] = &chart.headings;
            let heading = Level { x: Floats::load(simd, forward, first), y: Floats::load(simd, right, first) };
            let (to, slab) = (centre - point, Floats::load(simd, &chart.slabs, first));
            let (x, y, ahead) = (heading.x.abs(), heading.y.abs(), to.dot(heading).abs());
            let apart = (ahead - (x * half.x + y * half.y) - slab - headway)
                .max(heading.cross(to).abs() - (y * half.x + x * half.y) - reach);
            // A group on a slope is higher at one end.
            let rise = (height - Floats::load(simd, &chart.heights, first)).abs();
            let is_clear =
                Floats::splat(simd, 0.0).less(apart) | (floor_height + Floats::splat(simd, 0.5) * ahead).less(rise);
            let mut near = (!is_clear).bits() & ((1 << (reached - first).min(S::F32_LANES)) - 1);
            if near & 1 == 0 {
                first += (near.trailing_zeros() as usize).min(S::F32_LANES);
                continue;
            }
            self.marks.operations += 250 * near.count_ones();
            let fringe = self.fringe.across(point, heading, slab + headway);
            let brushes = chart.lanes_over(first, fringe, course.mover.berth()) & u32::from(self.marks.lanes);
            near &= !brushes.equals(Words::splat(simd, 0)).bits();
            let mut collides = Words::splat(simd, 0);
            if let Some(body) = self.body.filter(|_| near != 0) {
                collides = chart.lanes_over(first, body.across(point, heading, slab), self.marks.least_berth);
            }
            let [brushes, collides] = columns([brushes.floats(), (collides & u32::from(self.marks.lanes)).floats()]);
            while near != 0 {
                let lane = near.trailing_zeros() as usize;
                near &= near - 1;
                let (brushes, collides) = (brushes.get(lane).to_bits(), collides.get(lane).to_bits());
                self.mark_section(first + lane, brushes as LaneSet, collides as LaneSet);
            }
            first += S::F32_LANES;
        }
        self.marks.operations += 15 * reached as u32;
    }

    #[inline(always)]
    fn mark_section(&mut self, index: usize, brushes: LaneSet, collides: LaneSet) {
        let (course, marks) = (&self.chart.course, &mut *self.marks);
        let Some(rows) = course.covers.get(index) else { return };
        for time in self.times.clone() {
            for (table, lanes) in [(&mut marks.clashes.brushes, brushes), (&mut marks.clashes.collides, collides)] {
                let Some(marked) = table.get_mut(time) else { return };
                *marked = from_fn(|row| marked.at(row) | rows.at(row) & lanes);
            }
            if (rows.at(time.min(course.goal as usize)) & brushes) >> MIDDLE & 1 == 1 {
                marks.hinders = Some(marks.hinders.map_or(time, |first| first.min(time)));
            }
        }
    }
}

#[inline(always)]
fn columns<S: Simd>([left, right]: [Floats<S>; 2]) -> [Column; 2] {
    let mut columns = [Column::splat(0.0); 2];
    columns[0].store(0, left);
    columns[1].store(0, right);
    columns
}
