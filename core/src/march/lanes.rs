//! A step on the ribbon. [`stride`](super::stride) aims the units along their lanes, and here those that are out of the
//! ordinary are seen to one by one.

use bytemuck::Zeroable;

use super::build::{Density, turned};
use super::marcher::is_led;
use super::order::{Manner, ProgressFlags, Walls};
use super::pace::{HURRY, Tally};
use super::ribbon::{Ribbon, Section};
use super::stride::{EASE_SECONDS, LOOK, Stride, Strides};
use super::{Build, Conditions, Guided, MarchPhase, MarchRecord, Marcher, MarcherFlags, Marching, Waypoint, raise};
use crate::intent::{Member, MemberFlags};
use crate::math::{Vec2, Vec3, clamp, max, min};
use crate::simd::MAX_LANES;
use crate::steering::{Aim, Gathered, Workspace};

/// A unit within this many metres of a point of its lane may count as being there.
pub(super) const AT_GOAL: f32 = 0.6;
/// How often slots are reviewed, and units that have left the ribbon are looked for.
pub(super) const REVIEW_SECONDS: f32 = 0.5;
/// The most metres from the pivot at which a unit counts as standing. Absurd restored stations would give more.
const FARTHEST_STAND: f32 = 1e15;

/// What the units of one squad share in a step.
pub(super) struct Lanes<'l> {
    record: &'l MarchRecord,
    path: &'l [Waypoint],
    pub ribbon: Ribbon<'l>,
    pub build: &'l Build,
    pub density: Density,
    pub spacing: f32,
    /// From the ribbon's origin to the pivot, which the workspace's positions are relative to.
    pub to_pivot: Vec3,
    /// Where the pivot is, where it will stop, and where nobody may pass.
    pub pivot: Section<'l>,
    pub end: Section<'l>,
    pub limit: Section<'l>,
    /// The squad's speed, and the stations that the pivot passes in a second.
    pub speed: f32,
    pub rate: f32,
    /// The fastest that a unit goes to catch up, and the fewest seconds that it takes over that.
    pub hurrying_speed: f32,
    pub least_ease: f32,
    /// The formation's heading in the way's axes.
    pub askew: Vec2,
    pub keeps_facing: bool,
    pub is_loose: bool,
    pub is_forming: bool,
    pub is_review: bool,
    pub has_links: bool,
    pub has_narrows: bool,
}

/// One unit, on its lane.
pub(super) struct Walker {
    /// Its place among the members.
    pub index: usize,
    pub body: Gathered,
    /// Relative to the ribbon's origin.
    pub position: Vec3,
    pub share: f32,
    pub place: f32,
    /// The run that it wants to have in a moment.
    pub soon: f32,
}

impl<'l> Lanes<'l> {
    /// `places` are where the pivot will stop and where nobody may pass, and `ordered` is the pace.
    pub fn new(
        record: &'l MarchRecord,
        path: &'l [Waypoint],
        ribbon: Ribbon<'l>,
        [end, limit]: [f32; 2],
        ordered: f32,
        conditions: &Conditions<'_>,
    ) -> Self {
        let (progress, is_forming) = (&record.progress, record.phase() == MarchPhase::Forming);
        let (pivot, is_loose) = (ribbon.at(progress.place), record.order.manner.contains(Manner::LOOSE));
        let hurrying_speed = if is_loose { ordered } else { HURRY * ordered };
        Self {
            record,
            path,
            ribbon,
            build: &progress.build,
            density: progress.build.density(),
            spacing: progress.spacing,
            to_pivot: conditions.pivot - progress.origin,
            pivot,
            end: ribbon.at(end),
            limit: ribbon.at(limit),
            speed: if is_forming { min(hurrying_speed, progress.build.top_speeds[0]) } else { progress.speed },
            rate: progress.speed / pivot.run_gained(0.5),
            hurrying_speed,
            least_ease: max(EASE_SECONDS[0], 2.0 * conditions.seconds),
            askew: record.order.askew(pivot.heading()),
            keeps_facing: record.order.manner.contains(Manner::KEEPS_FACING),
            is_loose: is_loose && !is_forming,
            is_forming,
            is_review: progress.review_seconds >= REVIEW_SECONDS,
            has_narrows: progress.flags.contains(ProgressFlags::NARROWS),
            has_links: progress.flags.contains(ProgressFlags::LINKS),
        }
    }

    /// The place of a unit that was at `last` a step ago.
    pub fn track(&self, position: Vec3, last: f32) -> f32 {
        let (place, _) = self.ribbon.track(position, last, self.spacing, AT_GOAL);
        // Behind the ribbon it follows the path, which need not be straight.
        if last < -1.0 && place < 0.0 { last } else { place }
    }

    /// Looks all along the ribbon for a unit that is new to it, or far outside its free width.
    #[inline(never)]
    fn find(&self, marcher: &mut Marcher, member: &Member, position: Vec3) {
        let is_new = !marcher.flags.contains(MarcherFlags::LOCATED);
        if !is_new && self.ribbon.at(marcher.place).behind.distance(position) < 3.0 * self.spacing {
            return;
        }
        let nearest = self.ribbon.nearest(position, marcher.place, self.spacing);
        let has_landed = nearest > marcher.place && self.ribbon.at(nearest).behind.distance(position) < self.spacing;
        let (place, _) = self.ribbon.track(position, nearest, self.spacing, 0.0);
        let stays = (member.flags.contains(MemberFlags::ON_LINK) && !has_landed)
            || (!is_new && marcher.place < -1.0 && place < 0.0);
        marcher.place = if stays { marcher.place } else { place };
        marcher.flags.insert(MarcherFlags::LOCATED);
    }

    /// Aims every unit along its lane. After each block it calls `each` with the place of its first unit among the members.
    #[inline(always)]
    pub fn stride(
        &self,
        work: &mut Workspace<'_>,
        (marchers, members): (&mut [Marcher], &[Member]),
        conditions: &Conditions<'_>,
        mut each: impl FnMut(&mut Workspace<'_>, (usize, &mut [Marcher], &[Member]), &Strides),
    ) {
        for (index, (marcher, member)) in marchers.iter_mut().zip(members).enumerate() {
            if self.is_review || !marcher.flags.contains(MarcherFlags::LOCATED) {
                self.find(marcher, member, work.body(index).position + self.to_pivot);
            }
        }
        if self.has_narrows {
            self.merge(marchers, members, work.links, conditions);
        }
        let strides = &mut Strides::zeroed();
        for (turn, (marchers, members)) in marchers.chunks_mut(MAX_LANES).zip(members.chunks(MAX_LANES)).enumerate() {
            let Some(block) = work.used().get_mut(turn) else { return };
            conditions.backend.run(Stride { lanes: self, conditions, block, marchers, strides });
            marchers.iter_mut().enumerate().for_each(|(lane, marcher)| marcher.place = strides.place.get(lane));
            each(work, (turn * MAX_LANES, marchers, members), strides);
        }
    }

    /// A bit for each unit of a block whose ground asks for more than its stride.
    #[inline(always)]
    fn unusual(&self, strides: &Strides, conditions: &Conditions<'_>) -> u32 {
        if self.has_links || self.record.progress.walls == Walls::Asked as u32 {
            return u32::MAX;
        }
        conditions.terrain.map_or(0, |_| strides.among_islands | strides.on_slope)
    }

    /// Sees to one unit after its stride, and counts it. Returns what to raise.
    #[inline(always)]
    fn see_to(
        &self,
        work: &mut Workspace<'_>,
        (index, marcher, member): (usize, &mut Marcher, &Member),
        strides: &Strides,
        tally: &mut Tally,
        conditions: &Conditions<'_>,
    ) -> u32 {
        let (lane, body) = (index % MAX_LANES, work.body(index));
        if !is_led(member, &body) {
            marcher.flags.remove(MarcherFlags::LOCATED);
            marcher.stands = turned(member.offset.level(), self.askew);
            self.aim_absent(work, index, member, strides);
            return 0;
        }
        if self.unusual(strides, conditions) >> lane & 1 == 1 || marcher.place < -1.0 {
            let mut aim = work.aim_of(index);
            let surface = conditions.terrain.filter(|_| strides.on_slope >> lane & 1 == 1);
            let found =
                surface.and_then(|it| it.surface_at(conditions.pivot + aim.target + Vec3::UP * -member.offset.z));
            aim.target.z = found.map_or(aim.target.z, |found| (found - conditions.pivot).z + member.offset.z);
            self.attend(work, (index, marcher, member), strides, &mut aim, conditions);
            work.aim(index, &aim);
        }
        tally.count(marcher, member, &body, (strides, lane), conditions)
    }

    /// Changes the aim of a unit that is off the ribbon, among islands, at a link or near walls that only answers show.
    #[inline(never)]
    pub fn attend(
        &self,
        work: &mut Workspace<'_>,
        (index, marcher, member): (usize, &mut Marcher, &Member),
        strides: &Strides,
        aim: &mut Aim,
        conditions: &Conditions<'_>,
    ) {
        let (lane, body) = (index % MAX_LANES, work.body(index));
        let (share, run, soon) = (strides.share.get(lane), strides.run.get(lane), strides.soon.get(lane));
        let walker = Walker { index, body, position: body.position + self.to_pivot, share, place: marcher.place, soon };
        let (mut way, mut speed) = (strides.way.get(lane), strides.feed.get(lane).length());
        if walker.place < -1.0 && soon > run + 1.0 {
            (way, speed) = (self.trail(marcher, &walker), min(body.top_speed, self.hurrying_speed));
        } else if let Some(terrain) = conditions.terrain.filter(|_| strides.among_islands >> lane & 1 == 1) {
            way = terrain.round_islands(
                conditions.pivot + body.position,
                way,
                self.ribbon.at(walker.place).heading(),
                body.radius,
            );
        }
        (aim.goal, aim.speed_limit) = (body.position + way, speed);
        aim.feed = way.direction().unwrap_or(Vec3::ZERO) * speed;
        if self.has_links {
            self.cross_links(work, member, marcher, &walker, aim);
        }
        if self.record.progress.walls() == Walls::Asked && !member.flags.contains(MemberFlags::DETOUR) {
            self.set_rails(work, &walker, self.record.progress.reach);
        }
    }

    /// Has a unit that is behind the ribbon follow the path itself. Returns the way to its goal.
    fn trail(&self, marcher: &mut Marcher, walker: &Walker) -> Vec3 {
        let (progress, first) = (&self.record.progress, self.ribbon.at(0.0).behind);
        let (leg, position) = (self.record.leg(self.path, first.heading), progress.origin + walker.position);
        let start = progress.origin_along + f64::from(first.along);
        let along = leg.follow(start + f64::from(marcher.place * self.spacing), position);
        marcher.place = (along - start) as f32 / self.spacing;
        // Where no wall is known, it converges on the path rather than walking straight to it.
        let aside = if leg.smoothing.walled { 0.0 } else { (leg.point(along) - position).length() };
        (leg.point(along + f64::from(LOOK + aside)) - position).level().with_height(0.0)
    }

    /// Puts the target of a unit that the march does not move on its slot, however far away it is.
    #[inline(never)]
    fn aim_absent(&self, work: &mut Workspace<'_>, index: usize, member: &Member, strides: &Strides) {
        let (lane, aim) = (index % MAX_LANES, work.aim_of(index));
        let (share, run) = (strides.share.get(lane), strides.run.get(lane) + strides.lag.get(lane));
        let section = self.ribbon.at(self.ribbon.place_where(run, self.record.progress.place, |it| it.run(share)));
        let target = section.lane_point(share) + Vec3::UP * member.offset.z - self.to_pivot;
        work.aim(index, &Aim { target, goal: target, feed: aim.prediction, speed_limit: f32::MAX, ..aim });
    }

    /// The share of their spacing that slots between two places keep. Bends and shifts shear the formation.
    fn least_spacing(&self, [tail, front]: [f32; 2]) -> f32 {
        let (heading, mut shear, mut width) = (self.pivot.behind.heading, 0.0, self.build.width());
        let last = self.ribbon.stations().len() - 2;
        for index in (tail as usize).min(last)..=(front as usize).saturating_add(2).min(last) {
            let [behind, ahead] = self.ribbon.pair(index);
            let drift = behind.coordinates(ahead.point(ahead.lane(0.5))).y - behind.lane(0.5);
            shear = max(shear, heading.cross(ahead.heading).abs() + drift.abs() / self.spacing);
            width = min(width, ahead.band_width() * f32::from(heading.dot(ahead.heading) > 0.0));
        }
        (1.0 - 0.5 * shear) * (width + 1e-3) / (self.build.width() + 1e-3)
    }
}

impl Marching<'_> {
    /// Aims every member along its lane, and advances the pivot.
    pub(super) fn march(
        &mut self,
        work: &mut Workspace<'_>,
        members: &[Member],
        conditions: &Conditions<'_>,
    ) -> Guided {
        let (places, ordered) = (self.stopping_places(conditions), self.ordered_pace());
        let progress = &self.record.progress;
        let Some(ribbon) = Ribbon::new(self.stations.get(..progress.laid as usize).unwrap_or_default()) else {
            return Guided { raised: 0, together: false, spacing: 0.0 };
        };
        let lanes = Lanes::new(self.record, self.path, ribbon, places, ordered, conditions);
        let (mut tally, mut raised) = (Tally::new(ordered, members.len(), &lanes), 0);
        lanes.stride(work, (self.marchers, members), conditions, |work, (first, marchers, members), strides| {
            for (lane, marcher) in marchers.iter_mut().enumerate() {
                marcher.stands = Vec2::new(strides.stands[0].get(lane), strides.stands[1].get(lane));
            }
            let is_usual = lanes.unusual(strides, conditions) & ((1 << marchers.len().min(MAX_LANES)) - 1) == 0;
            let block = work.used().get(first / MAX_LANES).filter(|_| is_usual);
            if block.is_some_and(|block| tally.count_in_step(block, (marchers, members), strides, conditions)) {
                return;
            }
            for (lane, (marcher, member)) in marchers.iter_mut().zip(members).enumerate() {
                raised |= lanes.see_to(work, (first + lane, marcher, member), strides, &mut tally, conditions);
            }
        });
        let (mean_lag, unskewed) = (tally.mean_lag(), Vec2::new(lanes.askew.x, -lanes.askew.y));
        for marcher in self.marchers.iter_mut() {
            let lag = if marcher.flags.contains(MarcherFlags::LOCATED) { mean_lag } else { 0.0 };
            let Vec2 { x, y } = turned(marcher.stands + Vec2::FORWARD * lag, unskewed);
            let [x, y] = [x, y].map(|metres| clamp(metres, -FARTHEST_STAND, FARTHEST_STAND));
            marcher.stands = Vec2::new(x, y);
        }
        let may_trade =
            !progress.flags.contains(ProgressFlags::UNROUTED) && (conditions.trades_slots || tally.is_squeezed());
        if lanes.is_review && may_trade && tally.is_out_of_order(lanes.build) {
            raised |= raise::REASSIGN;
        }
        let is_open = !(lanes.has_narrows || lanes.has_links) && progress.walls() == Walls::Unknown;
        let spacing = if is_open && tally.is_in_ranks(members.len()) { lanes.least_spacing(tally.span) } else { 0.0 };
        Guided { raised: raised | self.advance_pivot(&tally, places, conditions), together: false, spacing }
    }
}
