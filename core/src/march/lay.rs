//! Lays the ribbon along the path: afresh for each order, and then a few stations at a time as the squad advances.

use bytemuck::Zeroable;

use super::fit::Fit;
use super::order::{Manner, ProgressFlags, Walls};
use super::path::{Leg, SAME_POINT, leg_end};
use super::ribbon::{Ribbon, Station, StationFlags};
use super::{Build, Conditions, MarcherFlags, Marching};
use crate::intent::Member;
use crate::math::{Point, Vec2, Vec3, least, max, min, most};
use crate::memory::SliceExt;

/// The cosine of a turn that doubles back, in the open and between walls. There a nearly full turn may round a wall.
const DOUBLING_BACK: [f32; 2] = [-0.87, -0.997];
/// A formation wheels into a new order if that moves no slot farther than this many metres, or the turn is gentle.
const WHEELING_SWEEP: f32 = 2.5;
const GENTLE_TURN: f32 = 0.8;
/// A short move is a side-step, unless the cosine of its turn is over this.
const STRAIGHT_ON: f32 = 0.99;
/// The cosine and sine of the most that a rank stands askew to its way, and that it turns from one station to the next.
const MOST_ASKEW: Vec2 = Vec2::new(0.71, 0.704);
const MOST_TURN: Vec2 = Vec2::new(0.928, 0.372);
/// Stations are added this many at a time, since each addition fits the whole ribbon again.
const BATCH: f32 = 5.0;
/// The host's answers about a station are kept for a new one that is within this many metres, and faces the same way.
const SAME_STATION: f32 = 0.6;
/// The pivot goes at most this many times as fast as the fastest unit.
const PIVOT_HURRY: f32 = 1.4;
/// The origin moves to the ribbon once that is this many metres away.
const FAR: f32 = 128.0;
/// The free width where no wall is known.
const BOUNDLESS: f32 = 1e9;

/// `from`, turned toward `to` by no more than the angle whose cosine and sine are `most`.
fn turned_toward(from: Vec2, to: Vec2, most: Vec2) -> Vec2 {
    if from.dot(to) >= most.x {
        return to;
    }
    (from * most.x + from.right() * most.y.copysign(from.cross(to))).direction().unwrap_or(to)
}

impl Marching<'_> {
    /// Has the ribbon follow the path, reach far enough ahead, and fit the formation.
    pub fn prepare(&mut self, members: &[Member], conditions: &Conditions<'_>) {
        let way = self.ribbon().map_or(conditions.heading, |ribbon| ribbon.at(self.record.progress.place).heading());
        let (build, progress) =
            (Build::new(members, conditions.bodies, self.record.order.askew(way)), &mut self.record.progress);
        progress.build.top_speeds = build.top_speeds;
        if !progress.build.resembles(&build) {
            progress.build = build;
            progress.flags.remove(ProgressFlags::FITTED);
            if build.reach(false) > 1.1 * progress.reach {
                progress.replan();
            }
        }
        if !progress.flags.contains(ProgressFlags::PLANNED) {
            self.plan(members, conditions);
        } else if self.shortfall(1.0) > 0.0 {
            self.trim();
            self.lay(self.shortfall(1.0) + BATCH * self.record.progress.spacing, 0, conditions);
        }
        let progress = &self.record.progress;
        if !progress.flags.contains(ProgressFlags::FITTED) || progress.signal.shift != progress.fitted_shift {
            self.fit();
        }
    }

    /// Whether units are much farther behind the pivot than their slots would be in the open.
    pub(super) fn is_strung_out(&self) -> bool {
        let (progress, [tail, _]) = (&self.record.progress, self.record.progress.span);
        let behind = self.ribbon().map_or(0.0, |_| self.distance_at(progress.place) - self.distance_at(tail));
        behind > progress.build.extent() + 2.0 * progress.build.pitch()
    }

    /// Whether the squad comes into the new part of its path by the way behind it, rather than forming anew on it.
    fn wheels(&self, leg: &Leg<'_>, conditions: &Conditions<'_>) -> bool {
        let (order, build, window) = (&self.record.order, &self.record.progress.build, f64::from(leg.smoothing.least));
        let before = leg.chord(order.along - window, order.along).unwrap_or(conditions.heading);
        let after = leg.chord(order.along, least(leg.end, order.along + window)).unwrap_or(before);
        let turn = before.dot(after);
        let sweep = (after - before).length() * max(build.half_width(), build.front);
        let is_short = (leg.end - order.along) as f32 <= build.glide_distance(self.record.progress.speed);
        let is_aligned = before.dot(conditions.heading) > GENTLE_TURN && !order.manner.contains(Manner::KEEPS_FACING);
        let is_easy = turn > GENTLE_TURN || sweep < WHEELING_SWEEP || !conditions.trades_slots;
        let is_about_face = turn < max(conditions.about_face_cosine, DOUBLING_BACK.at(0));
        !is_about_face && (self.is_strung_out() || (is_aligned && is_easy && (!is_short || turn > STRAIGHT_ON)))
    }

    #[inline(never)]
    fn plan(&mut self, members: &[Member], conditions: &Conditions<'_>) {
        let (along, walls) = (self.record.order.along, self.record.progress.walls());
        let first = self.path.first().map_or(along, |point| point.along);
        let end_from = |along: f64| leg_end(self.path, along, DOUBLING_BACK.at(usize::from(walls != Walls::Unknown)));
        let ([start, _], end) = (self.record.progress.leg, end_from(along));
        // No leg goes through a turn about, whatever has the squad plan while its pivot is at one.
        let turn_about = end_from(along - f64::from(2.0 * SAME_POINT));
        let is_turning_about = start < turn_about && turn_about < end;
        self.record.progress.leg =
            [if self.ribbon().is_some() { least(most(start, first), along) } else { first }, end];
        let turns = self.record.progress.flags.contains(ProgressFlags::TURNS);
        let anew =
            is_turning_about || (turns && !self.wheels(&self.record.leg(self.path, conditions.heading), conditions));
        if anew {
            self.record.progress.leg = [along, end];
        }
        let leg = self.record.leg(self.path, conditions.heading);
        if self.record.order.manner.contains(Manner::KEEPS_FACING) {
            self.record.progress.build =
                Build::new(members, conditions.bodies, self.record.order.askew(leg.sample(along).heading));
        }

        let (progress, room) = (&self.record.progress, self.stations.len() as f32);
        let (build, [open, _]) = (progress.build, progress.build.ribbon_lengths());
        let (spacing, reach) = (max(build.spacing(), open / room), build.reach(walls == Walls::Ground));
        let (pivot, way) = (leg.point(along), leg.direction(along - 1e-2));
        let positions =
            members.iter().map(|member| conditions.bodies.motions.at(member.body as usize).position - pivot);
        let (behind, ahead) = positions.fold((-build.back, build.front), |(behind, ahead), away| {
            let forward = away.level().dot(way);
            (max(behind, -forward), max(ahead, if forward > 0.0 { away.level().length() } else { 0.0 }))
        });
        let behind = min(behind, max(-build.back, 0.4 * room * spacing)) + 2.0 * spacing;
        let old = self.ribbon().filter(|_| !anew && (spacing - progress.spacing).abs() < 0.01 * spacing);
        let from = old.map_or(along - f64::from(behind), |_| progress.origin_along + f64::from(self.distance_at(0.0)));
        let reusable = old.filter(|_| walls == Walls::Asked && reach <= progress.reach).map_or(0, |_| progress.laid);

        let (is_new, progress) = (old.is_none(), &mut self.record.progress);
        if is_new {
            (progress.origin, progress.origin_along, progress.place) = (pivot, along, behind / spacing);
            progress.flags.remove(ProgressFlags::TRIMMED);
            self.marchers.iter_mut().for_each(|marcher| marcher.place = progress.place);
        }
        progress.speed *= max(way.dot(conditions.heading), if anew { 0.0 } else { 1.0 });
        progress.reach = if reusable > 0 { progress.reach } else { reach };
        (progress.spacing, progress.laid, progress.plans) = (spacing, 0, progress.plans.wrapping_add(1));
        // Traffic and assignment see the result at once.
        progress.review_seconds = super::lanes::REVIEW_SECONDS;
        progress.flags.insert(ProgressFlags::PLANNED);
        progress.flags.set(ProgressFlags::TURNS, turns && progress.flags.contains(ProgressFlags::UNROUTED));
        let (first, band) = (self.station(&leg, from, None), self.stations.first().map(|it| it.band));
        self.push(Station { band: band.unwrap_or_default(), ..first }, reusable, conditions);
        self.lay((along - from) as f32 + ahead + build.lookahead(), reusable, conditions);

        let distance = (along - self.record.progress.origin_along) as f32;
        let place = self.ribbon().map_or(0.0, |it| it.place_where(distance, self.record.progress.place, |it| it.along));
        let progress = &mut self.record.progress;
        progress.span = progress.span.map(|edge| if is_new { place } else { edge + (place - progress.place) });
        (progress.place, progress.unanswered_seconds) = (place, 0.0);
        self.marchers.iter_mut().for_each(|marcher| marcher.flags &= MarcherFlags::STRAGGLER | MarcherFlags::REPORT);
    }

    /// How far along the path a place is, from `origin_along`. It may be off the ribbon.
    pub(super) fn distance_at(&self, place: f32) -> f32 {
        let Some(ribbon) = self.ribbon() else { return 0.0 };
        let beyond = min(place, 0.0) + max(place - ribbon.end(), 0.0);
        ribbon.at(place).between(|station| station.along) + beyond * self.record.progress.spacing
    }

    /// How far past the end of its leg the ribbon goes, from `origin_along`.
    fn farthest(&self) -> f32 {
        let (progress, [_, end]) = (&self.record.progress, self.record.progress.leg);
        (end - progress.origin_along) as f32 + max(progress.build.front, 0.0) + 2.0 * progress.spacing
    }

    /// How many metres the ribbon lacks for this share of the lookahead, ahead of the front.
    fn shortfall(&self, share: f32) -> f32 {
        let (progress, [_, front]) = (&self.record.progress, self.record.progress.span);
        let front = max(self.distance_at(front), self.distance_at(progress.place) + progress.build.front);
        min(front + share * progress.build.lookahead(), self.farthest()) - self.distance_at(progress.laid as f32 - 1.0)
    }

    /// Drops the stations behind the tail. If that leaves too little room ahead, the tail has to do without some.
    fn trim(&mut self) {
        let (progress, [tail, _]) = (&self.record.progress, self.record.progress.span);
        let (laid, spacing) = (progress.laid as usize, progress.spacing);
        let unused = min(tail, progress.place + progress.build.back / spacing) - 2.0;
        let lacking = self.shortfall(0.5) / spacing - (self.stations.len() - laid) as f32;
        let count = (min(max(unused, lacking), progress.place - 1.0) as usize).min(laid.saturating_sub(2));
        if count == 0 {
            return;
        }
        let skipped = self.distance_at(count as f32) - self.distance_at(0.0);
        self.stations.shift(count, 0, laid - count);
        let progress = &mut self.record.progress;
        (progress.laid, progress.passed) = ((laid - count) as u32, progress.passed.wrapping_add(count as u32));
        progress.place -= count as f32;
        progress.span = progress.span.map(|place| place - count as f32);
        progress.flags = (progress.flags | ProgressFlags::TRIMMED).difference(ProgressFlags::FITTED);
        for marcher in self.marchers.iter_mut() {
            marcher.place -= if marcher.place < 0.0 { skipped / spacing } else { count as f32 };
        }
        let Station { anchor, along, .. } = self.stations.at(0);
        if along.abs() > FAR {
            (progress.origin, progress.origin_along) =
                ((progress.origin + anchor).confined(), progress.origin_along + f64::from(along));
            for station in self.stations.front_mut(laid - count) {
                (station.anchor, station.along) = (station.anchor - anchor, station.along - along);
            }
        }
    }

    /// Adds stations for `length` metres, as far as there is room. The first `reusable` hold an earlier plan's.
    fn lay(&mut self, length: f32, reusable: u32, conditions: &Conditions<'_>) {
        let leg = self.record.leg(self.path, conditions.heading);
        let mut last = self.stations.at((self.record.progress.laid as usize).saturating_sub(1));
        let until = min(last.along + length, self.farthest());
        while (last.along < until || self.record.progress.laid < 2)
            && (self.record.progress.laid as usize) < self.stations.len()
        {
            last = self.push(self.station_after(&leg, &last), reusable, conditions);
        }
    }

    /// The station at `along`. Between walls it keeps the height over the path that the one before was found at.
    fn station(&self, leg: &Leg<'_>, along: f64, before: Option<&Station>) -> Station {
        let (progress, sample) = (&self.record.progress, leg.sample(along - 1e-4));
        let over =
            |it: &Station| it.anchor.z - (leg.point(progress.origin_along + f64::from(it.along)) - progress.origin).z;
        let heading = turned_toward(sample.direction, sample.heading, MOST_ASKEW);
        let reach = if progress.walls() == Walls::Unknown { BOUNDLESS } else { progress.reach };
        Station {
            anchor: (sample.anchor - progress.origin)
                + Vec3::UP * before.filter(|_| leg.smoothing.walled).map_or(0.0, over),
            heading: before.map_or(heading, |before| turned_toward(before.heading, heading, MOST_TURN)),
            along: (along - progress.origin_along) as f32,
            wish: sample.wish,
            free: [-reach, reach],
            ..Station::zeroed()
        }
    }

    /// The next station: at the far end of a link, a part of a fan round a sharp corner, or a step along the way.
    fn station_after(&self, leg: &Leg<'_>, last: &Station) -> Station {
        let progress = &self.record.progress;
        let along = progress.origin_along + f64::from(last.along);
        if let Some(link) = leg.link_from(along) {
            let (anchor, heading) = (link.position - progress.origin, leg.direction(link.along + 1e-2));
            return Station { anchor, heading, flags: StationFlags::LINKED, ..self.station(leg, link.along, None) };
        }
        let onward = leg.sample(along + 2e-3).direction;
        if last.heading.dot(onward) < MOST_ASKEW.x - 0.05 {
            let heading = turned_toward(last.heading, onward, MOST_TURN);
            return Station { anchor: last.anchor, heading, ..self.station(leg, along, None) };
        }
        let next = along + f64::from(progress.spacing);
        self.station(leg, leg.stop_between(along, next).unwrap_or(next), Some(last))
    }

    /// Measures a station, or takes over the host's answers about the one that it replaces, and appends it.
    fn push(&mut self, mut station: Station, reusable: u32, conditions: &Conditions<'_>) -> Station {
        let (index, progress) = (self.record.progress.laid, &mut self.record.progress);
        let old = self.stations.at(index as usize);
        let is_same =
            (old.anchor - station.anchor).level().length() < SAME_STATION && old.heading.dot(station.heading) > 0.99;
        match (progress.walls(), conditions.terrain) {
            (Walls::Asked, _) if index < reusable && is_same => {
                let wish = station.wish + old.coordinates(station.anchor).y;
                station = Station { along: station.along, wish, ..old };
            }
            (Walls::Asked, _) => {}
            (Walls::Ground, Some(terrain)) if !progress.flags.contains(ProgressFlags::UNROUTED) => {
                terrain.measure(&mut station, progress);
            }
            _ => station.flags.insert(StationFlags::KNOWN),
        }
        self.stations.put(index as usize, station);
        progress.laid += 1;
        progress.flags.remove(ProgressFlags::FITTED);
        station
    }

    #[inline(never)]
    fn fit(&mut self) {
        let progress = &mut self.record.progress;
        let stations = self.stations.front_mut(progress.laid as usize);
        let first = stations.first().filter(|_| progress.flags.contains(ProgressFlags::TRIMMED));
        let kept = first.map(|first| first.band.map(|edge| edge - progress.fitted_shift));
        Fit { build: &progress.build, spacing: progress.spacing, shift: progress.signal.shift, kept }.apply(stations);
        progress.fitted_shift = progress.signal.shift;
        progress.flags.insert(ProgressFlags::FITTED);
        progress.flags.set(ProgressFlags::LINKS, stations.iter().any(|it| it.flags.contains(StationFlags::LINKED)));
        let density = progress.build.density();
        progress.flags.set(ProgressFlags::NARROWS, stations.iter().any(|it| density.at(it.band_width()) < 1.0));
        // The way to the pivot's next station counts as open, since the pivot is on it.
        let ahead = stations.iter().enumerate().skip(progress.place as usize + 2);
        let is_open = |it: &Station| it.flags & (StationFlags::KNOWN | StationFlags::CLOSED) == StationFlags::KNOWN;
        let routed = (progress.leg[1] - progress.origin_along) as f32;
        let counts = |it: &Station| progress.walls() == Walls::Asked || it.along > routed;
        let first_shut = ahead.into_iter().find(|(_, it)| !is_open(it) && counts(it));
        progress.limit = first_shut.map_or(BOUNDLESS, |(index, _)| index as f32 - 1.0);
    }

    pub fn ribbon(&self) -> Option<Ribbon<'_>> {
        Ribbon::new(self.stations.front(self.record.progress.laid as usize))
    }

    /// Where the pivot is `seconds` after it was at `last`, and the way that the formation faces.
    ///
    /// A new plan may move its place on the ribbon. Hosts hang cameras on it, so it follows no faster than units run.
    pub fn pivot(&self, last: Point, heading: Vec2, seconds: f32) -> (Point, Vec2) {
        let (order, progress, [_, end]) = (&self.record.order, &self.record.progress, self.record.progress.leg);
        let Some(ribbon) = self.ribbon() else { return (super::point_at(self.path, order.along), heading) };
        let section = ribbon.at(progress.place);
        let anchor = progress.origin + section.behind.anchor.lerp(section.ahead.anchor, section.part);
        let position =
            if order.along < end { anchor } else { Point { z: anchor.z, ..super::point_at(self.path, end) } };
        let (stride, away) = (PIVOT_HURRY * progress.build.top_speeds[1] * seconds, position - last);
        let trails = self.record.is_on_path() && (stride..progress.build.lookahead()).contains(&away.length());
        let position = if trails { last + away.limited(stride) } else { position };
        let is_final = progress.flags.contains(ProgressFlags::GLIDING) || !self.record.is_on_path();
        let is_fixed = is_final || order.manner.contains(Manner::KEEPS_FACING);
        (position, if is_fixed { self.final_facing(heading) } else { section.heading() })
    }

    pub(super) fn final_facing(&self, heading: Vec2) -> Vec2 {
        let arriving = super::path::stretch_at(self.path, self.record.progress.leg[1] - 1e-3);
        let last = || self.path.get(arriving)?.heading_to(self.path.get(arriving + 1)?);
        self.record.order.facing.direction().or_else(last).unwrap_or(heading)
    }
}
