//! The follow controller.
//!
//! Each follower has a station: a point that moves along the trail, never faster than the follower can, and never
//! backward while the leader moves. In the steady state it is the slot. It lags while the follower catches up, which
//! keeps that on the trail, and it waits while the slot is behind it.

use bytemuck::{Pod, Zeroable};

use super::formula::{self, Lane, SLACK, Situation};
use super::orders::{OrderFlags, Orders};
use super::room::Room;
use super::seating::FAR_OUT;
use crate::math::{Vec2, Vec3, clamp, max, min};
use crate::memory::flags;
use crate::steering::Aim;
use crate::trail::{Mark, Spot, Trail, Way};

/// A follower this many metres past its slot stays there when the leader stops. Farther past, it steps back.
pub(super) const OVERSHOOT: f32 = 0.28;
/// A leader has stopped once it has stood for this many seconds.
pub(super) const STOPPED_SECONDS: f32 = 0.6;
/// A follower that has stalled for this many seconds is blocked.
pub(super) const BLOCKED_SECONDS: f32 = 0.3;

flags! {
    StationFlags: u16 {
        /// `mark`, `offset` and the headings are set.
        const SEATED = 1;
        const CATCHING_UP = 1 << 1;
        const STEPPING_BACK = 1 << 2;
        /// The leader has come back past it, and its slot has not yet.
        const PASSED = 1 << 3;
        /// It keeps its side of the road, which is now the leader's other side.
        const MIRRORED = 1 << 4;
        const LEFT_BEHIND = 1 << 5;
        /// The end of the step has yet to report that it is left behind.
        const UNREPORTED = 1 << 6;
        /// Its slot is ahead of the leader, and it has left the trail. Its offset is from the trail's end.
        const AHEAD = 1 << 7;
        /// The host has been asked for rays to this side.
        const LEFT_WATCHED = 1 << 8;
        const RIGHT_WATCHED = 1 << 9;
        /// The next answer replaces this side's width.
        const LEFT_STALE = 1 << 10;
        const RIGHT_STALE = 1 << 11;
    }
}

impl StationFlags {
    /// Those that say how far the host's rays have come.
    pub(super) const RAYS: Self =
        Self::LEFT_WATCHED.union(Self::RIGHT_WATCHED).union(Self::LEFT_STALE).union(Self::RIGHT_STALE);

    pub(super) fn watching(side: usize) -> Self {
        if side == 0 { Self::LEFT_WATCHED } else { Self::RIGHT_WATCHED }
    }
}

/// The controller's state. Zeroed, it starts afresh from wherever the follower is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Station {
    /// How far the slot is behind the leader and to its right, once overlaps are resolved.
    pub depth: f32,
    pub lateral: f32,
    /// Lags behind `heading`, to tell turning back from a bend.
    pub settled: Vec2,
    pub mark: Mark,
    /// From the trail to the station.
    pub offset: Vec2,
    /// The way that the slot faces.
    pub heading: Vec2,
    /// Where to start looking on the trail: for the station in the low 16 bits, and for the slot in the high ones.
    pub cursors: u32,
    /// The place plus one of the follower before it in its column.
    pub predecessor: u16,
    pub flags: StationFlags,
    /// Left and right are those of `heading`.
    pub room: Room,
}

/// What all of a leader's followers see in one step. Positions are relative to the leader.
pub(crate) struct Scene<'s> {
    pub trail: Trail<'s>,
    pub leader_radius: f32,
    pub seconds: f32,
    /// The share of a small error to correct in a second.
    pub rate: f32,
    /// Whether followers that are adrift look for a new station in this step.
    pub searching: bool,
}

impl<'s> Scene<'s> {
    #[inline(always)]
    pub fn new(trail: Trail<'s>, leader_radius: f32, seconds: f32, tick: u32) -> Self {
        Self { trail, leader_radius, seconds, rate: Self::rate(seconds), searching: tick.is_multiple_of(8) }
    }

    #[inline(always)]
    pub fn rate(seconds: f32) -> f32 {
        1.0 / max(0.4, 1.5 * seconds)
    }
}

/// A follower in one step.
pub(crate) struct Walker {
    pub position: Vec3,
    /// Zero for a pivot, which never steps aside.
    pub radius: f32,
    pub top_speed: f32,
    pub acceleration: f32,
    /// Whether it holds, is free or is suspended.
    pub apart: bool,
    /// Whether something keeps it from moving.
    pub blocked: bool,
    /// The position of the follower before it in its column.
    pub predecessor: Option<Vec3>,
}

/// The speeds that a follower may use in one step.
#[derive(Clone, Copy)]
pub(super) struct Speeds {
    pub limit: f32,
    pub top: f32,
}

impl Station {
    /// Whether it has been left behind since this was last asked.
    pub fn take_report(&mut self) -> bool {
        let unreported = self.flags.contains(StationFlags::UNREPORTED);
        self.flags.remove(StationFlags::UNREPORTED);
        unreported
    }

    /// How many metres of trail it needs.
    #[inline(always)]
    pub fn reach(&self, head: Mark) -> f32 {
        max(head - self.mark, self.depth)
    }

    /// How far it is behind its slot, by the shortcuts.
    pub fn lag(&self, trail: &Trail<'_>) -> f32 {
        let head = trail.state.head;
        let saved = trail.state.folds.way(self.mark, head).saved;
        if self.flags.contains(StationFlags::AHEAD) { 0.0 } else { (head - self.mark) - saved - max(self.depth, 0.0) }
    }

    /// To the right of the trail, as the trail runs now.
    #[inline(always)]
    pub fn side(&self) -> f32 {
        self.mirrored(self.lateral)
    }

    /// To the right of the trail as it runs now, for a place that is `lateral` to the right of the way that it first ran.
    pub(super) fn mirrored(&self, lateral: f32) -> f32 {
        if self.flags.contains(StationFlags::MIRRORED) { -lateral } else { lateral }
    }

    /// Moves the station through one step, and aims the follower at it.
    #[inline(never)]
    pub fn advance(&mut self, scene: &Scene<'_>, orders: &Orders, walker: &Walker) -> Aim {
        let (trail, state) = (&scene.trail, scene.trail.state);
        let is_seated = self.flags & (StationFlags::SEATED | StationFlags::LEFT_BEHIND) == StationFlags::SEATED;
        let is_recalled = self.flags.contains(StationFlags::AHEAD) && self.depth >= 0.0;
        if walker.apart || !is_seated || is_recalled {
            self.seat(scene, walker);
        }
        if self.goes_ahead(scene) {
            return self.keep_ahead(scene, orders, walker);
        }
        if self.lateral.abs() > FAR_OUT {
            self.cut_across(trail);
        }
        let way = if state.folds.is_empty() { Way::PLAIN } else { self.take_shortcuts(trail) };
        let behind = (state.head - self.mark) - way.saved;
        let (pace, lag) = (if way.oncoming { 0.0 } else { state.pace }, behind - max(self.depth, 0.0));
        let cruise = max(orders.speed, state.pace);

        let spot = self.search(trail, self.mark, 0);
        let sight = [cruise, walker.acceleration, self.lateral, min(behind, way.open)].map(Lane::lane);
        let course = |metres| trail.course(&spot, self.mark, self.cursors as u16, f32::of(metres));
        let [course, outlook] = formula::sight(sight, scene.seconds).map(course);
        self.face(outlook.level(), orders, cruise * scene.seconds);
        let (heading, right) = (self.heading, self.heading.right());

        let astray = (walker.position - spot.position).level() - self.offset;
        let ahead = astray.dot(heading);
        let wanted = right * self.choose_side(scene, orders, walker, (&way, behind), astray);
        let station = spot.position + self.offset.with_height(0.0);
        let error = (station - walker.position).level();
        let shift = wanted - self.offset;
        let (target, prediction) = self.slot(trail, &spot, &way, lag, pace);

        let miss = Vec2::new(max(lag + (error + shift).dot(heading), 0.0), (error + shift).dot(right));
        let speeds = self.speeds(orders, walker, cruise, miss.length_squared());
        self.decide_on_stepping_back(trail, &way, lag, ahead - lag);
        let meeting = self.way_to_meet_slot(trail, &way, lag);
        let goes_back = meeting.is_some() || self.flags.contains(StationFlags::STEPPING_BACK);
        let holds = !goes_back && ahead < self.depth + orders.catch_up_distance;

        let situation = Situation {
            station: station.lane(),
            error: error.lane(),
            course: course.lane(),
            heading: heading.lane(),
            shift: shift.lane(),
            lag: meeting.unwrap_or(lag).lane(),
            pace: meeting.map_or(pace, |_| 0.0).lane(),
            range: [
                if goes_back { -min(cruise, speeds.limit) } else { 0.0 },
                self.queue_speed(scene, orders, walker, cruise),
            ]
            .map(Lane::lane),
            limit: speeds.limit.lane(),
            acceleration: walker.acceleration.lane(),
            holds: 0.0.lane().less(f32::from(holds).lane()),
        };
        let stride = situation.stride(scene.rate);
        let (speed, mut goal) = (f32::of(stride.speed), Vec3::of(stride.goal));
        self.mark = self.mark + speed * scene.seconds;
        self.offset += Vec2::of(stride.drift) * scene.seconds;
        self.check_drift(scene, walker, error);

        if walker.blocked {
            // It is led round whatever stands in its way only if its goal is beyond that.
            let reach = 2.0 + 4.0 * walker.radius;
            goal += course * clamp(lag, if goes_back { -reach } else { 0.0 }, reach);
        }
        if state.still >= STOPPED_SECONDS && (speed.abs() < SLACK || lag.abs() < 2.0) {
            goal = self.clear_of_leader(goal, scene, walker);
        }
        let (facing, feed, catch_up) = (heading.with_height(0.0), Vec3::of(stride.feed), orders.catch_up_distance);
        Aim { target, prediction, facing, goal, feed, speed_limit: speeds.limit, top_speed: speeds.top, catch_up }
    }

    /// The station's greatest speed. Close behind an earlier follower of its column, it only cruises.
    fn queue_speed(&self, scene: &Scene<'_>, orders: &Orders, walker: &Walker, cruise: f32) -> f32 {
        let gap = walker.predecessor.map(|position| position - walker.position);
        let gap = gap.filter(|gap| gap.level().dot(self.heading) > 0.0);
        gap.map_or(f32::MAX, |gap| cruise + max(gap.length() - 0.6 * orders.rank_spacing(), 0.0) * scene.rate)
    }

    /// The point at `mark`, found with the cursor that starts at `bit`.
    #[inline(never)]
    fn search(&mut self, trail: &Trail<'_>, mark: Mark, bit: u32) -> Spot {
        let mut cursor = (self.cursors >> bit) as u16;
        let spot = trail.spot(mark, &mut cursor);
        self.cursors = self.cursors & !(0xFFFF << bit) | u32::from(cursor) << bit;
        spot
    }

    pub(super) fn face(&mut self, outlook: Vec2, orders: &Orders, metres: f32) {
        self.heading = Vec2::of(formula::facing(outlook.lane(), self.heading.lane()));
        self.keep_side(orders, metres);
    }

    /// Notes when a follower that keeps its side of the road has turned back, over the step's `metres`.
    pub fn keep_side(&mut self, orders: &Orders, metres: f32) {
        if orders.flags.contains(OrderFlags::KEEP_SIDE) {
            if self.heading.dot(self.settled) < -0.3 {
                self.flags.toggle(StationFlags::MIRRORED);
                self.settled = self.heading;
            }
            let turned = self.settled + (self.heading - self.settled).limited(0.25 * metres);
            self.settled = turned.direction().unwrap_or(self.heading);
        }
    }

    /// Where the slot is, and its velocity.
    #[inline(always)]
    fn slot(&mut self, trail: &Trail<'_>, station: &Spot, way: &Way, lag: f32, pace: f32) -> (Vec3, Vec3) {
        let (position, direction, heading) = if lag.abs() < 0.5 {
            (station.position + station.direction * lag, station.direction, self.heading)
        } else {
            let folds = &trail.state.folds;
            let mark = if self.may_go_back(trail, way, lag) { folds.onward(self.mark, lag) } else { self.mark };
            let spot = self.search(trail, mark, 16);
            (spot.position, spot.direction, spot.direction.level().direction().unwrap_or(self.heading))
        };
        let beside = heading.right() * self.side() - heading * min(self.depth, 0.0);
        (position + beside.with_height(0.0), direction * pace)
    }

    /// `miss` is the squared distance to the slot, without any lead that it has on it.
    #[inline(always)]
    pub(super) fn speeds(&mut self, orders: &Orders, walker: &Walker, cruise: f32, miss: f32) -> Speeds {
        if miss > orders.catch_up_distance * orders.catch_up_distance {
            self.flags.insert(StationFlags::CATCHING_UP);
            let lost = miss > orders.left_behind_distance * orders.left_behind_distance;
            if lost && !walker.apart && !self.flags.contains(StationFlags::LEFT_BEHIND) {
                self.flags.insert(StationFlags::LEFT_BEHIND | StationFlags::UNREPORTED);
            }
        } else {
            self.flags.remove(StationFlags::LEFT_BEHIND);
            if miss < OVERSHOOT * OVERSHOOT {
                self.flags.remove(StationFlags::CATCHING_UP);
            }
        }
        let [near, top] =
            formula::speeds([cruise, orders.catch_up_speed, walker.top_speed].map(Lane::lane)).map(f32::of);
        Speeds { limit: if self.flags.contains(StationFlags::CATCHING_UP) { top } else { near }, top }
    }
}
