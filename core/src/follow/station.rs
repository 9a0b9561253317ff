//! The follow controller.
//!
//! Each follower has a station: a point that moves along the trail, never faster than the follower can, and never
//! backward while the leader moves. In the steady state it is the slot. It lags while the follower catches up, which
//! keeps that on the trail, and it waits while the slot is behind it.

use bytemuck::{Pod, Zeroable};

use super::orders::{OrderFlags, Orders};
use crate::math::{Vec2, Vec3, clamp, max, min, sqrt};
use crate::memory::flags;
use crate::steering::{Aim, stopping_rate};
use crate::trail::{Mark, Spot, Trail, Way};

/// A follower this many metres past its slot stays there when the leader stops. Farther past, it steps back.
const OVERSHOOT: f32 = 0.28;
/// A leader has stopped once it has stood for this many seconds.
const STOPPED_SECONDS: f32 = 0.6;
/// The gap, in metres, that a follower leaves when it steps aside.
const BERTH: f32 = 0.35;
/// A station slows once its follower is this many metres behind it.
const SLACK: f32 = 0.3;
/// A follower this many metres from its station has been moved by something else, and looks for a new one.
const ADRIFT: f32 = 3.0;
/// The share of its acceleration that a follower plans to use on reaching its slot.
const BRAKING: f32 = 0.4;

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
        /// Others will come along its side of the trail when the leader turns back.
        const IN_LANE = 1 << 7;
        /// The next answer to a ray replaces its tuck.
        const REMEASURING = 1 << 8;
    }
}

/// The controller's state. Zeroed, it starts afresh from wherever the follower is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Station {
    /// How far the slot is behind the leader and to its right, once overlaps are resolved.
    pub depth: f32,
    pub lateral: f32,
    pub mark: Mark,
    /// From the trail to the station.
    pub offset: Vec2,
    /// The way that the slot faces.
    pub heading: Vec2,
    /// Lags behind `heading`, to tell turning back from a bend.
    pub settled: Vec2,
    /// How far behind the leader the last is, of this follower and those that belong before it in its column.
    pub rearmost: f32,
    /// The place plus one of the follower before it in its column.
    pub predecessor: u16,
    /// Where to start looking on the trail, for the station and for the slot.
    pub cursors: [u16; 2],
    pub flags: StationFlags,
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
        let rate = 1.0 / max(0.4, 1.5 * seconds);
        Self { trail, leader_radius, seconds, rate, searching: tick.is_multiple_of(8) }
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
    /// The position and `rearmost` of the follower before it in its column.
    pub predecessor: Option<(Vec3, f32)>,
}

/// The speeds that a follower may use in one step.
#[derive(Clone, Copy)]
struct Speeds {
    limit: f32,
    top: f32,
}

impl Station {
    /// Makes it look for its place on the trail again.
    pub fn unseat(&mut self) {
        self.flags &= StationFlags::IN_LANE | StationFlags::LEFT_BEHIND | StationFlags::UNREPORTED;
    }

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

    /// To the right of the trail, as the trail runs now.
    #[inline(always)]
    pub fn side(&self) -> f32 {
        if self.flags.contains(StationFlags::MIRRORED) { -self.lateral } else { self.lateral }
    }

    /// Moves the station through one step, and aims the follower at it.
    #[inline(always)]
    pub fn advance(&mut self, scene: &Scene<'_>, orders: &Orders, walker: &Walker) -> Aim {
        let (trail, state) = (&scene.trail, scene.trail.state);
        if walker.apart || self.flags & (StationFlags::SEATED | StationFlags::LEFT_BEHIND) != StationFlags::SEATED {
            self.seat(scene, walker);
        }
        let way = if state.folds.is_empty() { Way::PLAIN } else { self.take_shortcuts(trail) };
        let behind = (state.head - self.mark) - way.saved;
        let (pace, mut lag) = (if way.oncoming { 0.0 } else { state.pace }, behind - self.depth);
        let cruise = max(orders.speed, state.pace);

        let [cursor, _] = &mut self.cursors;
        let spot = trail.spot(self.mark, cursor);
        let cursor = *cursor;
        // It starts to turn as early as it needs to, and the farther out it is, the earlier its side swings round.
        let sight = min(behind, way.open);
        let turning = cruise * max(scene.seconds, 0.8 * cruise / walker.acceleration);
        let course = trail.course(&spot, self.mark, cursor, min(min(turning, 2.0), sight));
        let bend = 1.5 * self.lateral.abs();
        let outlook = if bend > turning { trail.course(&spot, self.mark, cursor, min(bend, sight)) } else { course };
        self.face(outlook, orders, cruise * scene.seconds);
        let (heading, right) = (self.heading, self.heading.right());

        let mut goal = spot.position + self.offset.with_height(0.0);
        let error = (goal - walker.position).level();
        let ahead = -error.dot(heading);
        let wanted = right * self.choose_side(scene, orders, walker, &way, behind - max(ahead, 0.0), lag);
        let shift = wanted - self.offset;
        let (target, prediction) = self.slot(trail, &spot, &way, lag, pace);

        let across = (error + shift).dot(right);
        let along = max(lag + (error + shift).dot(heading), 0.0);
        let speeds = self.speeds(orders, walker, cruise, along * along + across * across);
        if state.still >= STOPPED_SECONDS || self.flags.contains(StationFlags::STEPPING_BACK) {
            self.decide_on_stepping_back(trail, &way, lag, ahead - lag);
        }
        let stepping_back = self.flags.contains(StationFlags::STEPPING_BACK);
        // Two that swap sides would meet in the middle, so the one bound for the right goes behind the other.
        if self.side() > 0.0 && wanted.dot(self.offset) < 0.0 {
            lag -= 3.5 * walker.radius;
        }

        let mut speed = if lag > 0.0 {
            pace + lag * stopping_rate(lag, BRAKING * walker.acceleration, 0.6 / scene.rate)
        } else {
            max(pace + lag * scene.rate, if stepping_back { -min(cruise, speeds.limit) } else { 0.0 })
        };
        if let Some((position, _)) = walker.predecessor.filter(|_| speed > cruise) {
            let gap = position - walker.position;
            if gap.level().dot(heading) > 0.0 {
                speed = min(speed, cruise + max(gap.length() - 0.6 * orders.back, 0.0) * scene.rate);
            }
        }
        // Keeping pace comes first, then getting to its side, then closing up.
        let spare = |used: f32| sqrt(max(speeds.limit * speeds.limit - used * used, 0.0));
        let mut drift = shift * scene.rate;
        if drift.length_squared() + speed * speed > speeds.limit * speeds.limit {
            drift = drift.limited(max(spare(min(speed, pace)), 0.5 * speeds.limit));
            speed = min(speed, spare(drift.length()));
        }
        let straggling = max(error.dot(heading) * speed.signum() - SLACK, 0.0) * 1.6 * scene.rate;
        speed -= clamp(speed, -straggling, straggling);
        self.mark = self.mark + speed * scene.seconds;
        self.offset += drift * scene.seconds;

        let mut feed = course * speed + drift.with_height(0.0);
        if !stepping_back && ahead < self.depth + orders.catch_up_distance {
            // Ahead of its station it slows or holds, and never walks back.
            let (ahead, forward) = (max(ahead, 0.0), feed.level().dot(heading));
            let change = max(forward - ahead * scene.rate, 0.0) - forward;
            let slope = heading.with_height(course.z);
            (goal, feed) = (goal + slope * ahead, feed + slope * change);
        }
        if walker.blocked {
            // Giving way lets a member by only if its goal is beyond the other.
            goal += course * clamp(lag, -2.0, 2.0);
        }
        if scene.searching && error.length_squared() > ADRIFT * ADRIFT {
            self.flags.remove(StationFlags::SEATED);
        }
        let catch_up = orders.catch_up_distance;
        Aim { target, prediction, goal, feed, speed_limit: speeds.limit, top_speed: speeds.top, catch_up }
    }

    /// Puts the station where the follower is, or in the slot if the follower is not near the trail.
    #[cold]
    fn seat(&mut self, scene: &Scene<'_>, walker: &Walker) {
        let (trail, head) = (&scene.trail, scene.trail.state.head);
        let (slot, direct) = (head + -self.depth, walker.apart || self.flags.contains(StationFlags::LEFT_BEHIND));
        let (nearest, distance) = if direct { (slot, 0.0) } else { trail.nearest(walker.position, slot) };
        let among_the_others = head - nearest > 0.5 && distance < self.lateral.abs() + ADRIFT;
        self.mark = if nearest - slot < 0.0 || among_the_others { nearest } else { slot };
        let spot = trail.spot(self.mark, &mut 0);
        self.heading = spot.direction.level().direction().unwrap_or(Vec2::FORWARD);
        self.settled = self.heading;
        let right = self.heading.right();
        self.offset = right * if direct { self.side() } else { (walker.position - spot.position).level().dot(right) };
        self.flags.set(StationFlags::SEATED, !direct);
    }

    /// Moves the station to the way back if the leader has come past it, and looks at what is left of the way.
    #[cold]
    fn take_shortcuts(&mut self, trail: &Trail<'_>) -> Way {
        let folds = &trail.state.folds;
        if let Some(mark) = folds.passed(self.mark) {
            self.offset += (trail.spot(self.mark, &mut 0).position - trail.spot(mark, &mut 0).position).level();
            self.mark = mark;
            self.flags.insert(StationFlags::PASSED);
        }
        folds.way(self.mark, trail.vertices.first().map_or(self.mark, |newest| newest.mark))
    }

    /// Turns to face along `course`, unless that is too steep or too bent to have a heading.
    #[inline(always)]
    fn face(&mut self, course: Vec3, orders: &Orders, metres: f32) {
        let squared = course.level().length_squared();
        if squared > 0.04 {
            self.heading = course.level() * (1.0 / sqrt(squared));
        }
        if orders.flags.contains(OrderFlags::KEEP_SIDE) {
            if self.heading.dot(self.settled) < -0.3 {
                self.flags.toggle(StationFlags::MIRRORED);
                self.settled = self.heading;
            }
            let turned = self.settled + (self.heading - self.settled).limited(0.25 * metres);
            self.settled = turned.direction().unwrap_or(self.heading);
        }
    }

    /// How far to the right of the trail to be: in line with the slot, or aside while others have to come through.
    #[inline(always)]
    fn choose_side(
        &mut self,
        scene: &Scene<'_>,
        orders: &Orders,
        walker: &Walker,
        way: &Way,
        behind: f32,
        lag: f32,
    ) -> f32 {
        let room = walker.radius + max(scene.leader_radius, walker.radius) + BERTH;
        if lag > -0.3 * orders.back {
            self.flags.remove(StationFlags::PASSED);
        }
        let before = walker.predecessor.map_or(0.0, |(_, rearmost)| rearmost);
        let counts = !(walker.apart || walker.blocked || self.flags.contains(StationFlags::LEFT_BEHIND));
        self.rearmost = if counts { max(before, behind) } else { before };
        let out_of_turn = before > behind - walker.radius && self.depth > walker.radius;
        let met = way.oncoming && behind < room + 2.5 * max(scene.trail.state.pace, 1.0);
        let turning_back = met || self.flags.contains(StationFlags::PASSED);
        if !(out_of_turn || turning_back) || walker.radius == 0.0 {
            return self.side();
        }
        let in_lane = self.flags.contains(StationFlags::IN_LANE) && (turning_back || before > 0.0);
        let width = if in_lane { self.lateral.abs() + room } else { max(self.lateral.abs(), room) };
        // It stays on the side that it is on. From the middle, it goes to the side that the leader is leaving free.
        let mut side = self.offset.dot(self.heading.right());
        if side.abs() < if met { walker.radius } else { 0.05 } {
            let leader = scene.trail.vertices.first().map_or(Vec2::FORWARD, |newest| newest.direction.level());
            side = leader.cross(walker.position.level()) * leader.dot(self.heading) + 0.02;
        }
        if side < 0.0 { -width } else { width }
    }

    /// Where the slot is, and its velocity.
    #[inline(always)]
    fn slot(&mut self, trail: &Trail<'_>, station: &Spot, way: &Way, lag: f32, pace: f32) -> (Vec3, Vec3) {
        let (position, direction, heading) = if lag.abs() < 0.5 {
            (station.position + station.direction * lag, station.direction, self.heading)
        } else {
            let folds = &trail.state.folds;
            let mark = if self.may_go_back(trail, way, lag) { folds.onward(self.mark, lag) } else { self.mark };
            let [_, cursor] = &mut self.cursors;
            let spot = trail.spot(mark, cursor);
            (spot.position, spot.direction, spot.direction.level().direction().unwrap_or(self.heading))
        };
        (position + (heading.right() * self.side()).with_height(0.0), direction * pace)
    }

    /// False if its slot is behind it only because the leader has turned back, and will come by again.
    fn may_go_back(&self, trail: &Trail<'_>, way: &Way, lag: f32) -> bool {
        lag > 0.0 || !(way.oncoming || trail.state.folds.turns_between(self.mark + lag, self.mark))
    }

    /// `miss` is the squared distance to the slot, without any lead that it has on it.
    #[inline(always)]
    fn speeds(&mut self, orders: &Orders, walker: &Walker, cruise: f32, miss: f32) -> Speeds {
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
        let top = min(if orders.catch_up_speed > 0.0 { orders.catch_up_speed } else { 2.5 * cruise }, walker.top_speed);
        let limit = if self.flags.contains(StationFlags::CATCHING_UP) { top } else { min(1.5 * cruise, top) };
        Speeds { limit, top }
    }

    fn decide_on_stepping_back(&mut self, trail: &Trail<'_>, way: &Way, lag: f32, past: f32) {
        let least = if self.flags.contains(StationFlags::STEPPING_BACK) { 0.05 } else { OVERSHOOT };
        let stopped = trail.state.still >= STOPPED_SECONDS;
        self.flags.set(StationFlags::STEPPING_BACK, stopped && past > least && self.may_go_back(trail, way, lag));
    }
}
