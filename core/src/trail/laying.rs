//! Laying a trail as its leader moves.

use core::hint::cold_path;

use bytemuck::Zeroable;

use super::footing::STEEPEST;
use super::{DEEPEST, Mark, TrailState, Vertex};
use crate::math::{Point, Vec2, Vec3, clamp, max, min, sqrt};
use crate::memory::SliceExt;

/// The trail is sampled each time the leader has come this many metres.
const STRIDE: f32 = 0.25;
/// A leader that turns back, or stood and then turns aside, has only shuffled until it has come this many metres.
const SHUFFLE: f32 = 0.7;
/// A leader that walks against its facing has only stepped back until it has come this many metres.
const BACKING: f32 = 5.0;
/// The metres by which a straight segment may miss the line walked, and its greatest length.
const TOLERANCE: f32 = 0.05;
const LONGEST: f32 = 100.0;
/// The anchor moves up when the leader is this many metres from it.
const ANCHOR_RANGE: f32 = 256.0;
/// How many metres of a supplied path are kept in preference to its detail.
const SUPPLIED: f32 = 100.0;

/// A leader in one step.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'s> {
    pub position: Point,
    /// Since the last step.
    pub moved: Vec3,
    pub velocity: Vec3,
    /// Whether all of its climbing is trail.
    pub flying: bool,
    /// The facing that the host gave with the position.
    pub facing: &'s dyn Fn() -> Option<Vec2>,
    pub radius: f32,
}

/// The lengths of this step and the last. A move took one or the other, as the host moves bodies before a step or after.
#[derive(Clone, Copy)]
pub(crate) struct Seconds {
    pub now: f32,
    before: f32,
}

impl Seconds {
    #[inline(always)]
    pub(super) fn longer(self) -> f32 {
        max(self.now, self.before)
    }

    /// The speed of a move of `metres`: of those that it may have had, the nearest to the one `expected`.
    #[inline(always)]
    pub(super) fn rate(self, metres: f32, expected: f32) -> f32 {
        let (one, other) = (metres / self.now, metres / self.before);
        clamp(expected, min(one, other), max(one, other))
    }
}

/// A trail to write.
pub(crate) struct Pen<'t> {
    pub state: &'t mut TrailState,
    /// Its room; at least three.
    pub vertices: &'t mut [Vertex],
}

impl Pen<'_> {
    /// Begins a trail that comes to `position` in a straight line.
    pub fn begin(&mut self, position: Point, direction: Vec3) {
        *self.state = TrailState { anchor: position, count: 2, ..Zeroable::zeroed() };
        self.vertices.fill(Vertex::zeroed());
        self.vertices.put(0, Vertex { direction, ..Zeroable::zeroed() });
        self.vertices.put(1, Vertex { position: -direction, mark: Mark(0) + -1.0, direction });
    }

    /// Begins a trail along `path`. If that has no length, the trail is left not begun.
    pub fn begin_along(&mut self, mut path: impl Iterator<Item = Point> + Clone) {
        *self.state = TrailState::zeroed();
        self.vertices.fill(Vertex::zeroed());
        let Some(first) = path.next() else { return };
        let Some(direction) = path.clone().find_map(|point| (point - first).direction()) else { return };
        self.begin(first, direction);
        for point in path {
            let stride = point - self.state.anchor - self.vertices.at(0).position;
            if stride.length() > 1e-3 {
                self.state.needed = SUPPLIED;
                self.extend(stride, min(stride.length(), DEEPEST));
            }
        }
    }

    /// Follows the leader through one step.
    #[inline(always)]
    pub fn trace(&mut self, leader: &Sighting<'_>, seconds: f32) {
        let (newest, before) = (self.vertices.at(0), self.state.head);
        let last = core::mem::replace(&mut self.state.seconds, seconds);
        let seconds = Seconds { now: seconds, before: if last > 0.0 { last } else { seconds } };
        let (stride, length) = self.stride_to(leader, seconds);
        let onward = stride.dot(newest.direction);
        let least_cosine = if self.state.still > 0.3 { 0.7 } else { -0.4 };
        let walking_on = onward >= least_cosine * length;
        let backing = || (leader.facing)().is_some_and(|facing| facing.dot(stride.level()) < -0.5 * length);
        let needed = match walking_on {
            true => STRIDE,
            false if backing() => BACKING,
            false => SHUFFLE,
        };
        if length >= needed {
            self.extend(stride, length);
            self.find_folds(newest.mark, leader.radius);
        } else if walking_on && newest.mark + length - before > 0.0 {
            self.state.head = newest.mark + length;
        }

        let state = &mut *self.state;
        let advance = min(max(state.head - before, 0.0), leader.velocity.length() * seconds.longer());
        let (pace, seconds) = (seconds.rate(advance, state.pace), seconds.now);
        // Small changes are noise and are smoothed; a start or a stop counts at once.
        let (change, scale, least) = (pace - state.pace, max(max(pace, state.pace), 1e-3), 6.0 * seconds);
        let share = if change.abs() > least * scale {
            cold_path();
            change.abs() / scale
        } else {
            least
        };
        state.pace += change * min(share, 1.0);
        state.still = if pace > 0.02 { 0.0 } else { min(state.still + seconds, 60.0) };
    }

    /// From the newest vertex to the ground that the leader last stood on, and the metres of trail that this counts for.
    ///
    /// A lift carries the whole trail along, and a ledge is no longer than the steepest slope would be.
    #[inline(always)]
    fn stride_to(&mut self, leader: &Sighting<'_>, seconds: Seconds) -> (Vec3, f32) {
        let state = &mut *self.state;
        if leader.flying {
            let stride = leader.position - state.anchor - self.vertices.at(0).position;
            return (stride, stride.length());
        }
        state.anchor.z += f64::from(state.footing.follow(leader.moved, seconds));
        state.anchor = state.anchor.confined();
        let mut stride = leader.position - state.anchor - self.vertices.at(0).position;
        stride.z -= state.footing.height;
        let level = stride.level().length_squared();
        (stride, sqrt(level + min(stride.z * stride.z, STEEPEST * STEEPEST * level)))
    }

    /// Adds a stride, to the newest segment if it stays straight enough.
    #[inline(never)]
    fn extend(&mut self, stride: Vec3, length: f32) {
        let (newest, start) = (self.vertices.at(0), self.vertices.at(1));
        let next = Vertex {
            position: newest.position + stride,
            mark: newest.mark + length,
            // The trail goes on past its end, but a ledge does not.
            direction: match stride.z.abs() > length {
                true => stride.level().with_height(0.0).direction(),
                false => stride.direction(),
            }
            .unwrap_or(newest.direction),
        };
        let span = next.mark - start.mark;
        let direction = (next.position - start.position) * (1.0 / span);
        let strayed = self.state.strayed + (newest.position - start.position - direction * (newest.mark - start.mark));
        if strayed.length_squared() < TOLERANCE * TOLERANCE && span < LONGEST {
            self.vertices.put(1, Vertex { direction, ..start });
            self.state.strayed = strayed;
        } else {
            self.shorten(self.vertices.len().saturating_sub(1));
            self.vertices.shift(0, 1, self.state.count as usize);
            self.vertices.put(1, Vertex { direction: stride * (1.0 / length), ..newest });
            (self.state.count, self.state.strayed) = (self.state.count + 1, Vec3::ZERO);
        }
        self.vertices.put(0, next);
        self.state.head = next.mark;
        if !next.position.within(ANCHOR_RANGE) {
            self.state.anchor = (self.state.anchor + next.position).confined();
            self.vertices.front_mut(self.state.count as usize).iter_mut().for_each(|it| it.position -= next.position);
        }
    }

    /// Drops vertices until at most `most` are left: the oldest if nobody needs it, else the one that shows least.
    pub fn shorten(&mut self, most: usize) {
        while self.state.count as usize > most.max(2) {
            let used = self.vertices.front_mut(self.state.count as usize);
            let last = used.len().saturating_sub(1);
            if used.at(last.wrapping_sub(1)).mark - self.state.tail() > 0.0 {
                let bend = |index: usize| {
                    let [newer, own, older] = [index - 1, index, index + 1].map(|index| used.at(index));
                    let share = (own.mark - older.mark) / max(newer.mark - older.mark, 1e-3);
                    (own.position - older.position.lerp(newer.position, share)).length_squared()
                };
                let least = (1..last).reduce(|a, b| if bend(b) <= bend(a) { b } else { a }).unwrap_or(1);
                let (newer, older) = (used.at(least - 1), used.at(least + 1));
                let direction = (newer.position - older.position) * (1.0 / max(newer.mark - older.mark, 1e-3));
                used.put(least + 1, Vertex { direction, ..older });
                used.shift(least + 1, least, last.saturating_sub(least));
            }
            used.put(last, Vertex::zeroed());
            self.state.count -= 1;
        }
    }

    /// Notes each stretch that the stride from `before` has walked backward over.
    #[inline(never)]
    fn find_folds(&mut self, before: Mark, radius: f32) {
        let (state, newest) = (&mut *self.state, self.vertices.at(0));
        if !state.folds.is_empty() {
            state.folds.forget(state.tail());
        }
        let (mut end, tail, used) = (newest.mark, state.tail(), self.vertices.front(state.count as usize));
        let mut older = used.get(1..).unwrap_or_default().iter();
        while let Some(vertex) = older.next() {
            if vertex.direction.dot(newest.direction) < -0.5 {
                let start = if older.len() == 0 { -DEEPEST } else { 0.0 };
                if let Some(on) = vertex.passed_by(newest.position, [start, end - vertex.mark], radius) {
                    state.folds.note(vertex.mark + on, before, newest.mark);
                }
            }
            end = vertex.mark;
            if end - tail < 0.0 {
                break;
            }
        }
    }
}

impl Vertex {
    /// How many metres along this segment, within `extent`, a leader at `position` is walking back over it.
    #[cold]
    fn passed_by(&self, position: Vec3, [start, end]: [f32; 2], radius: f32) -> Option<f32> {
        // No wall fits between two places this close that the leader has stood in.
        let (width, from) = (max(2.5 * radius, 0.5), position - self.position);
        let along = self.project(from);
        let on = clamp(along, start, end);
        ((along - on).abs() < STRIDE && (from - self.direction * on).length() < width).then_some(on)
    }
}
