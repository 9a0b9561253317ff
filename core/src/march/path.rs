//! The waypoints of an order, and the smooth line that a squad makes of them.

use bytemuck::{Pod, Zeroable};

use crate::math::{Point, Vec2, Vec3, clamp, max, min};
use crate::memory::{SliceExt, flags};

/// Waypoints nearer to each other than this many metres count as one.
pub(crate) const SAME_POINT: f32 = 0.05;

flags! {
    WaypointFlags: u32 {
        /// The ground's way to it has yet to be found.
        const UNROUTED = 1;
        /// The host named only this point, and not the way to it.
        const GOAL = 1 << 1;
        /// A corner of the ground's way to a later point. Routing again replaces it.
        const CORNER = 1 << 2;
        /// Once passed, it joins the end of the path again.
        const RECURS = 1 << 3;
        /// The way to it is a link, which the host carries units over.
        const LINK = 1 << 4;
        /// Routing stops here until the squad arrives: it is a lay-by, or a search ran out of room.
        const SHORT = 1 << 5;
        /// The point that the host named cannot be reached, and this is the nearest that can.
        const PARTIAL = 1 << 6;
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Waypoint {
    pub position: Point,
    /// The length of the path up to here, from any start.
    pub along: f64,
    /// The pace wanted on the way here; zero for the fastest possible.
    pub pace: f32,
    pub flags: WaypointFlags,
    /// With [`WaypointFlags::LINK`], the host's number for the link.
    pub link: u32,
    /// A hash of the ground under the way here, from when that was routed.
    pub stamp: u32,
    /// How far the ground lets the way cut this corner, in metres.
    pub cut: f32,
    pub reserved: u32,
}

impl Waypoint {
    pub fn new(position: Point, pace: f32, flags: WaypointFlags) -> Self {
        Self { position, pace, flags, ..Self::zeroed() }
    }

    /// Sets each `along` after the first.
    pub fn measure(path: &mut [Self]) {
        for index in 1..path.len() {
            let Ok([from, to]) = path.get_disjoint_mut([index - 1, index]) else { return };
            let (a, b) = (from.position, to.position);
            let (x, y, z) = (b.x - a.x, b.y - a.y, b.z - a.z);
            to.along = from.along + libm::sqrt(x * x + y * y + z * z);
        }
    }

    /// The level direction of the stretch to `next`, unless that is vertical.
    pub fn heading_to(&self, next: &Self) -> Option<Vec2> {
        (next.position - self.position).level().direction()
    }
}

/// The index of the last waypoint at or before `along`, or of the first.
pub(crate) fn stretch_at(path: &[Waypoint], along: f64) -> usize {
    path.partition_point(|point| point.along <= along).saturating_sub(1)
}

/// The point at `along`, which is held between the path's ends.
pub(crate) fn point_at(path: &[Waypoint], along: f64) -> Point {
    let index = stretch_at(path, along);
    let Some(from) = path.get(index) else { return Point::zeroed() };
    let Some(to) = path.get(index + 1).filter(|_| along > from.along) else { return from.position };
    let (a, b, share) = (from.position, to.position, (along - from.along) / (to.along - from.along));
    Point { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, z: a.z + (b.z - a.z) * share }
}

/// The waypoint that the way at `along` leads to.
pub(crate) fn waypoint_after(path: &[Waypoint], along: f64) -> Waypoint {
    path.get(stretch_at(path, along) + 1).or(path.last()).copied().unwrap_or_else(Waypoint::zeroed)
}

/// How a leg's corners are smoothed. A window is how far before and after a corner its turn is spread.
#[derive(Clone, Copy)]
pub(super) struct Smoothing {
    /// The window in the open.
    pub widest: f32,
    /// The least window for ranks. Between walls they wheel while the way itself keeps its corner.
    pub least: f32,
    /// Whether a corner may be cut only as far as its [`Waypoint::cut`].
    pub walled: bool,
}

/// The part of a path between two turns about. Past its ends it runs on straight and level.
#[derive(Clone, Copy)]
pub(super) struct Leg<'l> {
    pub path: &'l [Waypoint],
    pub start: f64,
    pub end: f64,
    /// The way that the leg runs before its start, and after its end.
    pub outer_headings: [Vec2; 2],
    pub smoothing: Smoothing,
}

/// The leg at one distance along it.
pub(super) struct Sample {
    /// A walkable point: on the path, or on a curve that cuts its corner.
    pub anchor: Point,
    /// The way that the anchor moves on from here.
    pub direction: Vec2,
    /// The way that a rank faces.
    pub heading: Vec2,
    /// How far to the right of the anchor the fully smoothed line runs.
    pub wish: f32,
}

impl<'l> Leg<'l> {
    /// `heading` serves a leg without any level length.
    pub fn new(path: &'l [Waypoint], [start, end]: [f64; 2], smoothing: Smoothing, heading: Vec2) -> Self {
        let chord = |from: f64, to: f64| (point_at(path, to) - point_at(path, from)).level().direction();
        let window = f64::from(min(smoothing.least, (end - start) as f32));
        let outer_headings = [chord(start, start + window), chord(end - window, end)].map(|it| it.unwrap_or(heading));
        Self { path, start, end, outer_headings, smoothing }
    }

    /// The point on the unsmoothed leg.
    pub fn point(&self, along: f64) -> Point {
        let [before, after] = self.outer_headings;
        match along {
            _ if along < self.start => {
                point_at(self.path, self.start) + (before * (along - self.start) as f32).with_height(0.0)
            }
            _ if along > self.end => {
                point_at(self.path, self.end) + (after * (along - self.end) as f32).with_height(0.0)
            }
            _ => point_at(self.path, along),
        }
    }

    /// The level direction of the stretch that starts at a waypoint. A vertical one has that of the leg's start.
    fn stretch_heading(&self, index: usize) -> Vec2 {
        let [before, _] = self.outer_headings;
        let heading = self.path.get(index).zip(self.path.get(index + 1)).and_then(|(from, to)| from.heading_to(to));
        heading.unwrap_or(before)
    }

    /// The level direction from one point of the unsmoothed leg to another.
    pub fn chord(&self, from: f64, to: f64) -> Option<Vec2> {
        (self.point(to) - self.point(from)).level().direction()
    }

    /// Whether the leg runs nearly straight from `along` to its end.
    pub fn is_straight_from(&self, along: f64) -> bool {
        (self.point(self.end) - self.point(along)).length() >= 0.98 * (self.end - along) as f32 - SAME_POINT
    }

    /// The level direction of the unsmoothed leg.
    pub fn direction(&self, along: f64) -> Vec2 {
        let [before, after] = self.outer_headings;
        match along {
            _ if along < self.start => before,
            _ if along >= self.end => after,
            _ => self.stretch_heading(stretch_at(self.path, along)),
        }
    }

    /// The corners strictly inside the leg and within `from..to`: where each is, and how the direction changes there.
    fn corners(&self, from: f64, to: f64) -> impl Iterator<Item = (&Waypoint, Vec2)> {
        let first = self.path.partition_point(|point| point.along <= from || point.along <= self.start).max(1);
        let inside = move |(_, point): &(usize, &Waypoint)| point.along < to && point.along < self.end;
        let points = self.path.iter().enumerate().skip(first).take_while(inside);
        points.map(|(index, point)| (point, self.stretch_heading(index) - self.stretch_heading(index - 1)))
    }

    /// The windows of a corner: for the way, and for the ranks.
    fn windows(&self, corner: &Waypoint, change: Vec2) -> [f32; 2] {
        let Smoothing { widest, least, walled } = self.smoothing;
        // A window of w cuts the corner by w times a quarter of the change.
        let allowed = if walled { min(widest, 4.0 * corner.cut / max(change.length(), 1e-3)) } else { widest };
        [min(allowed, (self.end - corner.along) as f32), max(allowed, least)]
    }

    /// The first waypoint in `from..to` that needs a station: a link starts there, or a straight step past its corner
    /// might cross a wall.
    pub fn stop_between(&self, from: f64, to: f64) -> Option<f64> {
        let needs_station = |(corner, change): &(&Waypoint, Vec2)| {
            let ([way, _], step) = (self.windows(corner, *change), (to - from) as f32);
            let missed = change.length() * (corner.along - from) as f32;
            (way < step && missed > 0.03 * step) || self.link_from(corner.along).is_some()
        };
        self.corners(from + 1e-3, to).find(needs_station).map(|(corner, _)| corner.along)
    }

    /// The end of the link that `along` is on.
    pub fn link_from(&self, along: f64) -> Option<Waypoint> {
        let next = waypoint_after(self.path, along + 2e-3);
        (next.flags.contains(WaypointFlags::LINK) && (self.start - 1e-2..next.along - 2e-3).contains(&along))
            .then_some(next)
    }

    /// Averaging a path over a window turns each corner into a parabola, and these add up.
    pub fn sample(&self, along: f64) -> Sample {
        let reach = f64::from(max(self.smoothing.widest, self.smoothing.least));
        let mut shifts = [Vec2::ZERO; 2];
        let raw = self.direction(along);
        // Beyond the ends, ranks finish their turns from the nearest stretch.
        let within = if along < self.start { self.start } else { self.end - 1e-6 };
        let inside = (self.start..self.end).contains(&along) || self.end <= self.start;
        let mut directions = [raw, if inside { raw } else { self.direction(within) }];
        for (corner, change) in self.corners(along - reach, along + reach) {
            let past = (along - corner.along) as f32;
            for ((window, shift), direction) in
                self.windows(corner, change).into_iter().zip(&mut shifts).zip(&mut directions)
            {
                let left = max(window - past.abs(), 0.0);
                let share = left / max(2.0 * window, 1e-6);
                *shift += change * (0.5 * left * share);
                *direction += change * if past < 0.0 { share } else { -share };
            }
        }
        let ([way_shift, rank_shift], [direction, heading]) = (shifts, directions);
        let direction = direction.direction().unwrap_or(raw);
        let heading = heading.direction().unwrap_or(direction);
        let fading = clamp((self.end - along) as f32 / reach as f32, 0.0, 1.0);
        Sample {
            anchor: self.point(along) + way_shift.with_height(0.0),
            direction,
            heading,
            wish: (rank_shift - way_shift).dot(heading.right()) * fading,
        }
    }

    /// Moves `along` to the point of the unsmoothed leg that is nearest to `position`, by at most a few metres.
    pub fn follow(&self, along: f64, position: Point) -> f64 {
        const STRIDE: f32 = 1.0;
        let slide = |along: f64| {
            let away: Vec3 = position - self.point(along);
            let moved = along + f64::from(clamp(away.level().dot(self.direction(along)), -STRIDE, STRIDE));
            (moved, (position - self.point(moved)).level().length_squared())
        };
        let ((here, distance), (ahead, other)) = (slide(along), slide(along + f64::from(STRIDE)));
        if other <= distance { ahead } else { here }
    }
}

/// Where the leg that holds `along` ends: where the path turns by more than `cosine` allows, or else at its end.
pub(super) fn leg_end(path: &[Waypoint], along: f64, cosine: f32) -> f64 {
    let ahead = path.get(stretch_at(path, along + f64::from(SAME_POINT))..).unwrap_or_default();
    let doubles_back = |[from, at, to]: &&[Waypoint; 3]| {
        let linked = (at.flags | to.flags).contains(WaypointFlags::LINK);
        let turn = from.heading_to(at).zip(at.heading_to(to)).map_or(1.0, |(before, after)| before.dot(after));
        at.flags.contains(WaypointFlags::SHORT) || (turn < cosine && !linked)
    };
    let cusp = ahead.array_windows().find(doubles_back).map(|[_, at, _]| at);
    cusp.or(path.last()).map_or(along, |point| point.along)
}

/// Removes `count` waypoints from `from` on, and returns the path's new length.
pub(crate) fn remove_waypoints(path: &mut [Waypoint], from: usize, count: usize) -> usize {
    let after = path.len().saturating_sub(from + count);
    path.shift(from + count, from, after);
    from + after
}
