//! Taking the bodies' positions: one at a time, in a batch, or in a batch that is split among the host's threads.

use core::hint::cold_path;
use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::World;
use crate::body::{Bodies, BodyRecord, Clock, Motion, MotionFlags};
use crate::error::{Error, Result};
use crate::events::{Event, EventKind, Events};
use crate::handle::Body;
use crate::math::{Converter, MAX_COORDINATE, MAX_LENGTH, Point, Vec2, Vec3};
use crate::memory::{SliceExt, Table, prefetch};
use crate::simd::{Backend, Floats, difference, lane_starts, permute, product, set_window, window};
use crate::state::State;

/// Where a body is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyUpdate {
    /// The body.
    pub body: Body,
    /// Its position.
    pub position: [f64; 3],
    /// The way it faces, of any length. Without it, a body faces the way it moves.
    pub facing: Option<[f32; 3]>,
    /// Its velocity. Without it, the velocity is derived from the last position.
    pub velocity: Option<[f32; 3]>,
}

impl BodyUpdate {
    /// A position alone.
    #[inline(always)]
    pub const fn new(body: Body, position: [f64; 3]) -> Self {
        Self { body, position, facing: None, velocity: None }
    }
}

impl From<(Body, [f64; 3])> for BodyUpdate {
    #[inline(always)]
    fn from((body, position): (Body, [f64; 3])) -> Self {
        Self::new(body, position)
    }
}

/// The rows of a batch that were skipped. The others were applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkippedRows {
    /// How many.
    pub count: usize,
    /// The position of the first in the batch.
    pub first: usize,
    /// What was wrong with that one.
    pub error: Error,
}

/// A range of the bodies, whose positions one thread may take. See [`World::position_jobs`].
#[must_use = "bodies keep their old positions unless their job runs"]
pub struct PositionJob<'w> {
    space: &'w Converter,
    records: &'w Table<'w, BodyRecord>,
    clock: Clock,
    backend: Backend,
    /// The index of `motions[0]`.
    first: u32,
    motions: &'w mut [Motion],
    /// The highest index that it answers for. The last job also has the indices that no body has.
    last: u32,
}

/// A row's position, velocity and facing, once they are checked.
fn checked(space: &Converter, update: &BodyUpdate) -> Result<(Point, Option<Vec3>, Option<Vec2>)> {
    let position = space.point_in(update.position, "position")?;
    let velocity = update.velocity.map(|velocity| space.vector_in(velocity, "velocity")).transpose()?;
    let facing = update.facing.map(|facing| space.direction_in(facing, "facing")).transpose()?;
    Ok((position, velocity, facing.flatten().and_then(|facing| facing.level().direction())))
}

impl PositionJob<'_> {
    /// Applies those rows of the batch that belong to its bodies. Returns whether it skipped any as bad.
    #[must_use = "skipped rows are to be reported"]
    #[inline]
    pub fn run(self, updates: impl IntoIterator<Item: Into<BodyUpdate>>) -> bool {
        let mut skipped = false;
        self.take_all(updates.into_iter().map(Into::into), |_, _| skipped = true);
        skipped
    }

    /// Gives `skip` each bad row.
    #[inline(always)]
    fn take_all(self, rows: impl Iterator<Item = BodyUpdate>, skip: impl FnMut(usize, &BodyUpdate)) {
        self.backend.run(Take { job: self, rows, skip });
    }

    /// Applies any row of its own, and returns whether it was good. A bad one leaves its body without a position.
    #[inline(never)]
    fn take(&mut self, update: &BodyUpdate) -> bool {
        let motion = self.motions.get_mut(update.body.index().wrapping_sub(self.first) as usize);
        let Some(motion) = motion.filter(|_| self.records.contains(update.body.0)) else { return false };
        let Ok((position, velocity, facing)) = checked(self.space, update) else {
            motion.flags.remove(MotionFlags::PLACED);
            return false;
        };
        motion.place(self.clock, position, velocity, facing);
        true
    }
}

struct Take<'k, R, F> {
    job: PositionJob<'k>,
    rows: R,
    skip: F,
}

impl<R: Iterator<Item = BodyUpdate>, F: FnMut(usize, &BodyUpdate)> WithSimd for Take<'_, R, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (mut job, mut rows, mut skip) = (self.job, self.rows.enumerate(), self.skip);
        let [(x, along_x), (y, along_y), (z, along_z)] = job.space.inward();
        let order = [2 * x, 2 * x + 1, 2 * y, 2 * y + 1, 2 * z, 2 * z + 1, 6, 7];
        let (scale, clock, first, span) =
            ([along_x, along_y, along_z, 1.0], job.clock, job.first, job.last - job.first);
        let generations = job.records.generations().get(first as usize..).unwrap_or_default();
        loop {
            let motions = job.motions.front_mut(generations.len());
            // A loop without calls keeps all of this in registers.
            let (row, update) = loop {
                let Some((row, update)) = rows.next() else { return };
                let index = update.body.index().wrapping_sub(first);
                let Some(motion) = motions.get_mut(index as usize) else {
                    if index > span {
                        continue;
                    }
                    break (row, update);
                };
                prefetch(motion, 48 * size_of::<Motion>());
                // A dead body's record is zeroed, so an even generation that matches is not steady.
                let live = generations.at(index as usize) == update.body.0.generation;
                if !(live && update.facing.is_none() && update.velocity.is_none() && motion.is_steady(clock.tick)) {
                    break (row, update);
                }
                // A 1 in the spare lane keeps that clear of denormals.
                let [x, y, z] = update.position;
                let point = product(simd, bytemuck::cast(permute(simd, bytemuck::cast([x, y, z, 1.0]), order)), scale);
                if !advance(simd, motion, point, clock) {
                    break (row, update);
                }
            };
            cold_path();
            if !job.take(&update) {
                skip(row, &update);
            }
        }
    }
}

/// [`Motion::place`] for a steady body, if the position and the velocity are well within their limits.
#[inline(always)]
fn advance<S: Simd>(simd: S, motion: &mut Motion, point: [f64; 4], clock: Clock) -> bool {
    const _: () =
        assert!(offset_of!(Motion, position) == 0 && offset_of!(Motion, stamp) == offset_of!(Motion, velocity) + 12);
    const FAST: f32 = 0.5 * MAX_LENGTH;
    const FAR: f32 = 0.5 * MAX_COORDINATE as f32;
    let moved = difference(simd, point, window(motion, 0));
    let (mut both, mut sound) = (bytemuck::cast::<_, [f32; 8]>([moved, difference(simd, point, [0.0; 4])]), 0);
    for at in lane_starts::<S>() {
        let scaled = Floats::load(simd, &both, at) * Floats::halves(simd, at, clock.rate, 1.0);
        scaled.store(&mut both, at);
        sound |= scaled.abs().less(Floats::halves(simd, at, FAST, FAR)).bits() << at;
    }
    if sound & 0x77 != 0x77 {
        return false;
    }
    both.put(3, f32::from_bits(clock.tick));
    // The spare lane lands on the velocity, which is written next.
    set_window(motion, 0, &point);
    set_window(motion, offset_of!(Motion, velocity), &window::<_, [f32; 4]>(&both, 0));
    true
}

impl<'a> World<'a> {
    /// A body's last valid position, with the facing and velocity that were given or derived.
    pub fn position(&self, body: Body) -> Result<BodyUpdate> {
        let (space, motion) = (&self.state.space, self.state.bodies.motion(body, "body")?);
        let velocity = motion.velocity(motion.stamp);
        let moving = velocity.level().direction().filter(|_| !motion.flags.contains(MotionFlags::FACED));
        Ok(BodyUpdate {
            body,
            position: space.point_out(motion.position),
            facing: moving.or(motion.facing()).map(|facing| space.direction_out(facing.with_height(0.0))),
            velocity: Some(space.vector_out(velocity)),
        })
    }

    /// Tells the library where one body is: a [`BodyUpdate`] or a pair of body and position.
    pub fn set_position(&mut self, update: impl Into<BodyUpdate>) -> Result {
        let (update, state) = (update.into(), &mut self.state);
        let motion = state.bodies.motion_mut(update.body, "body")?;
        let (position, velocity, facing) = checked(&state.space, &update)?;
        motion.place(state.clock, position, velocity, facing);
        Ok(())
    }

    /// Tells the library where many bodies are. A bad row is skipped: it raises [`EventKind::BadPosition`], and its
    /// body has no intent until it gets a good one. The rest of its group carries on.
    #[inline]
    pub fn set_positions(&mut self, updates: impl IntoIterator<Item: Into<BodyUpdate>>) -> Option<SkippedRows> {
        let (job, mut report) = self.all_positions();
        job.take_all(updates.into_iter().map(Into::into), |row, update| report.if_bad(row, update));
        report.skipped
    }

    /// Splits [`Self::set_positions`] into `jobs` jobs, from 1 to the capacity, which may run on any threads.
    ///
    /// Run each with the whole batch. If any skipped a row, give the batch to [`Self::report_bad_positions`]. The
    /// result is then the same as that of the one call.
    pub fn position_jobs(&mut self, jobs: u32) -> Result<impl ExactSizeIterator<Item = PositionJob<'_>>> {
        if jobs as usize > self.state.raised.len() {
            return Err(Error::full("capacities.jobs"));
        }
        let (mut rest, _) = self.all_positions();
        Ok((0..jobs.max(1)).rev().map(move |later| {
            let (first, count) = (rest.first, rest.motions.len().div_ceil(later as usize + 1));
            let motions = rest.motions.split_off_mut(..count).unwrap_or_default();
            // With fewer bodies than jobs, each of the others answers for one index that no body has.
            rest.first += count.max(1) as u32;
            PositionJob { first, motions, last: if later == 0 { u32::MAX } else { rest.first - 1 }, ..rest }
        }))
    }

    /// Raises the events for the rows of a batch that [`Self::position_jobs`] skipped.
    #[inline]
    pub fn report_bad_positions(&mut self, updates: impl IntoIterator<Item: Into<BodyUpdate>>) -> Option<SkippedRows> {
        let (_, mut report) = self.all_positions();
        updates.into_iter().enumerate().for_each(|(row, update)| report.if_bad(row, &update.into()));
        report.skipped
    }

    fn all_positions(&mut self) -> (PositionJob<'_>, Report<'_, 'a>) {
        let State { space, bodies: Bodies { records, motions }, clock, backend, events, .. } = &mut self.state;
        let report = Report { space, records, moving: !motions.is_empty(), events, skipped: None };
        (PositionJob { space, records, clock: *clock, backend: *backend, first: 0, motions, last: u32::MAX }, report)
    }
}

/// Tells the host about bad rows.
struct Report<'w, 'a> {
    space: &'w Converter,
    records: &'w Table<'a, BodyRecord>,
    /// Whether the world keeps positions at all.
    moving: bool,
    events: &'w mut Events<'a>,
    skipped: Option<SkippedRows>,
}

impl Report<'_, '_> {
    #[inline(never)]
    fn if_bad(&mut self, row: usize, update: &BodyUpdate) {
        let (body, record) = (update.body, self.records.get(update.body.0));
        let error = match record {
            None => Some(Error::stale("body")),
            Some(_) if !self.moving => Some(Error::full("capacities.units")),
            Some(_) => checked(self.space, update).err(),
        };
        let Some(error) = error else { return };
        self.skipped.get_or_insert(SkippedRows { count: 0, first: row, error }).count += 1;
        let host_value = record.map_or(0, |record| record.host_value);
        self.events.push(Event { body, host_value, ..Event::new(EventKind::BadPosition) });
    }
}
