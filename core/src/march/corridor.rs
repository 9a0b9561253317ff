//! The free width along a path, measured with the host's navmesh.
//!
//! Stations stand at even distances along the path, in a ring that moves with the squad. Each is projected onto the
//! mesh, casts a ray to either side, and is linked to the one before by a third. Its bounds are then eased backward
//! and forward, which makes a funnel before every gap.

use bytemuck::{Pod, Zeroable};

use super::Route;
use crate::math::{Point, Vec3, clamp, max, min};
use crate::memory::flags;
use crate::navigation::{Answer, Asker, Ticket};

/// A ticket has twelve bits for the station.
pub(crate) const MOST_STATIONS: usize = 1 << 12;
/// Metres that a funnel closes in a metre along the path.
pub(super) const FUNNEL: f32 = 0.6;
/// Marks keep this many metres from a wall, where there is room.
const CLEARANCE: f32 = 0.15;
/// Stations are projected at most this far past the last known one, whose height they start from.
const IN_FLIGHT: i64 = 32;
/// Requests that have gone unanswered for this long are made again.
const PATIENCE_SECONDS: f32 = 1.0;
/// A ray that grazes a wall may be blocked by rounding, so a link is tried this far inside the corridor, in turn.
const LINK_INSETS: [f32; 3] = [0.2, 0.0, 0.45];

flags! {
    /// A station's four measurements.
    Parts: u8 {
        const GROUND = 1;
        const LEFT = 1 << 1;
        const RIGHT = 1 << 2;
        const LINK = 1 << 3;
    }
}

const MEASURED: Parts = Parts::GROUND.union(Parts::LEFT).union(Parts::RIGHT);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Station {
    /// From the path to its projection.
    pub ground: Vec3,
    /// The least and most aside that are walkable.
    pub free: [f32; 2],
    /// The same within the funnels. The least may exceed the most, where the path misses a gap.
    pub eased: [f32; 2],
    pub asked: Parts,
    pub answered: Parts,
    /// Links to it that were blocked.
    pub failures: u8,
    /// Nonzero if its projection failed.
    pub lost: u8,
}

/// Stations are numbered by their distance along the path over `spacing`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Survey {
    /// The oldest station in the ring, the first whose bounds are not final, and the first that has not been started.
    pub first: i64,
    pub known: i64,
    pub next: i64,
    /// Up to this station a blocked link does not stop the march: the pivot started beyond it.
    pub start: i64,
    /// The distance along the path behind which the way is not known to be walkable.
    pub clear_from: f64,
    /// Zero without navigation.
    pub spacing: f32,
    /// The length of the sideways rays.
    pub reach: f32,
    /// Since the survey started, and since `known` last advanced or the requests were last repeated.
    pub age: f32,
    pub silence: f32,
    pub epoch: u32,
    /// The count of mesh changes when it started.
    pub mesh: u32,
}

#[inline]
fn place(number: i64, stations: usize) -> usize {
    number.checked_rem_euclid(stations as i64).unwrap_or(0) as usize
}

impl Survey {
    #[inline]
    pub fn number(&self, along: f64) -> i64 {
        // Far inside the range of a double's integers, so that no sum of numbers overflows.
        (libm::floor(along / f64::from(self.spacing)) as i64).clamp(-1 << 50, 1 << 50)
    }

    pub fn along(&self, number: i64) -> f64 {
        number as f64 * f64::from(self.spacing)
    }

    /// Where the way ends, if the next station cannot be reached.
    pub fn closed_at(&self, stations: &[Station], route: &Route<'_>) -> Option<f64> {
        let station = |number| stations.get(place(number, stations.len()));
        let closed = self.known < self.next && usize::from(station(self.known)?.failures) >= LINK_INSETS.len();
        let last = self.along(self.known.saturating_sub(1));
        let pushed_back = station(self.known.saturating_sub(1)).filter(|_| closed)?.ground.dot(route.at(last).1);
        Some(last + f64::from(min(pushed_back, 0.0) - CLEARANCE))
    }

    /// The least and most aside that have no wall within `length` of `along`.
    pub fn walls(&self, stations: &[Station], along: f64, length: f32) -> [f32; 2] {
        let mut bounds = [-f32::MAX, f32::MAX];
        let numbers = self.number(along).max(self.first)..(self.number(along + f64::from(length)) + 1).min(self.known);
        for station in numbers.take(stations.len()).filter_map(|number| stations.get(place(number, stations.len()))) {
            // The end of a ray that hit nothing is no wall.
            let ([low, high], [least, most]) = (station.free, bounds);
            bounds = [
                if low > -self.reach { max(least, low) } else { least },
                if high < self.reach { min(most, high) } else { most },
            ];
        }
        bounds
    }

    /// The least and most aside at `along`, and the ground's height over the path. `None` without navigation.
    #[inline]
    pub fn bounds(&self, stations: &[Station], along: f64) -> Option<([f32; 2], f32)> {
        if stations.is_empty() || self.known <= self.first {
            return None;
        }
        let number = self.number(along);
        if number < self.first.saturating_sub(1) {
            return Some(([0.0; 2], 0.0));
        }
        let station = |number: i64| stations.get(place(number.max(self.first).min(self.known - 1), stations.len()));
        let (behind, ahead) = (station(number)?, station(number + 1)?);
        let share = clamp((along - self.along(number)) as f32 / self.spacing, 0.0, 1.0);
        let between = |from: f32, to: f32| crate::math::lerp(from, to, share);
        let ([low, high], [next_low, next_high]) = (behind.eased, ahead.eased);
        Some(([between(low, next_low), between(high, next_high)], between(behind.ground.z, ahead.ground.z)))
    }
}

/// A survey with its stations, for asking and answering.
pub(crate) struct Corridor<'c> {
    pub survey: &'c mut Survey,
    pub stations: &'c mut [Station],
    pub route: Route<'c>,
}

impl Corridor<'_> {
    fn station(&self, number: i64) -> Station {
        self.stations.get(place(number, self.stations.len())).copied().unwrap_or_else(Station::zeroed)
    }

    #[inline(never)]
    fn station_mut(&mut self, number: i64) -> Option<&mut Station> {
        self.stations.get_mut(place(number, self.stations.len()))
    }

    /// The stations that are started but not final.
    fn open(&self) -> core::ops::Range<i64> {
        self.survey.known..self.survey.next.min(self.survey.known.saturating_add(IN_FLIGHT))
    }

    /// The point on the mesh that is `aside` from the path at a station.
    #[inline(never)]
    fn point(&self, number: i64, aside: f32) -> Point {
        let (frame, ground) = (self.route.frame(self.survey.along(number)), self.station(number).ground);
        frame.point(aside - ground.level().dot(frame.heading.right())) + ground
    }

    fn epoch(&self, number: i64) -> u32 {
        self.survey.epoch.wrapping_mul(16).wrapping_add((number >> 12) as u32 & 15) & Ticket::EPOCH_MASK
    }

    /// Makes the requests that the way up to `needed` still lacks, as far as the quota goes.
    pub fn ask(&mut self, needed: f64, asker: &mut Asker<'_, '_>) {
        let seconds = asker.seconds;
        let (wanted, room) = (self.survey.number(needed), self.stations.len() as i64);
        self.survey.age += seconds;
        self.survey.silence += seconds;
        if self.survey.silence > PATIENCE_SECONDS {
            self.survey.silence = 0.0;
            self.open().for_each(|number| self.station_mut(number).into_iter().for_each(|it| it.asked = it.answered));
        }
        if self.survey.closed_at(self.stations, &self.route).is_some() {
            return;
        }
        while self.survey.next <= wanted && self.survey.next.saturating_sub(self.survey.known) < IN_FLIGHT.min(room / 2)
        {
            let known = self.survey.known > self.survey.first;
            let height = if known { self.station(self.survey.known - 1).ground.z } else { 0.0 };
            let fresh = Station { ground: Vec3::UP * height, ..Station::zeroed() };
            self.station_mut(self.survey.next).into_iter().for_each(|station| *station = fresh);
            self.survey.next += 1;
            self.survey.first = self.survey.first.max(self.survey.next - room);
        }
        for number in self.open() {
            for (kind, part) in (0..).zip(Parts::all().iter()) {
                let Some((from, to)) = self.question(number, part) else { continue };
                let (item, epoch) = (((number & 0xFFF) as u32) << 2 | kind, self.epoch(number));
                let asked = match to {
                    Some(to) => asker.ray(item, epoch, from, to),
                    None => asker.project(item, epoch, from),
                };
                if !asked {
                    return;
                }
                self.station_mut(number).into_iter().for_each(|station| station.asked.insert(part));
            }
        }
    }

    /// The ends of a measurement, if it is due.
    #[inline(never)]
    fn question(&self, number: i64, part: Parts) -> Option<(Point, Option<Point>)> {
        let (station, reach) = (self.station(number), self.survey.reach);
        if station.asked.contains(part) || (part != Parts::GROUND && !station.answered.contains(Parts::GROUND)) {
            return None;
        }
        let centre = || self.route.at(self.survey.along(number)).0 + station.ground;
        match part {
            Parts::GROUND => Some((centre(), None)),
            Parts::LEFT => Some((centre(), Some(self.point(number, -reach)))),
            Parts::RIGHT => Some((centre(), Some(self.point(number, reach)))),
            _ => {
                let before = self.station(number.saturating_sub(1));
                let inset = *LINK_INSETS.get(usize::from(station.failures))?;
                let ([low, high], [other_low, other_high]) = (station.free, before.free);
                let (low, high) = (max(low, other_low), min(high, other_high));
                let inset = min(inset, 0.5 * (high - low));
                let aside = clamp(0.0, low + inset, high - inset);
                let ends = [(number - 1, before), (number, station)];
                let [from, to] =
                    ends.map(|(number, Station { free: [low, high], .. })| self.point(number, clamp(aside, low, high)));
                // A lost station may yet be found at another height, until all before it are final.
                let sure = station.lost | before.lost == 0 || number == self.survey.known;
                (sure && (station.answered & before.answered).contains(MEASURED)).then_some((from, Some(to)))
            }
        }
    }

    /// Takes an answer, with the ground raised by `lift`. One that is stale or repeated is dropped.
    pub fn answer(&mut self, answer: &Answer, lift: f32) {
        let (Ticket { item, epoch, .. }, success, point) =
            (answer.ticket, answer.success, answer.point + Vec3::UP * lift);
        let number = self.survey.known.saturating_add((i64::from(item >> 2).wrapping_sub(self.survey.known)) & 0xFFF);
        let (part, mut station) = (Parts::from_bits_retain(1 << (item & 3)), self.station(number));
        let awaited = station.asked.difference(station.answered).contains(part);
        if !(awaited && self.open().contains(&number) && epoch == self.epoch(number)) {
            return;
        }
        let (along, reach) = (self.survey.along(number), self.survey.reach);
        let frame = self.route.frame(along);
        let aside = |vector: Vec3| vector.level().dot(frame.heading.right());
        let ([low, high], own) = (station.free, aside(station.ground));
        let hit = aside(point - frame.centre);
        station.answered.insert(part);
        match part {
            Parts::GROUND => {
                station.lost = (!success || !(point - frame.centre).within(1e3)).into();
                station.ground = if station.lost == 0 { point - frame.centre } else { station.ground };
                station.free = [aside(station.ground); 2];
                if station.lost != 0 {
                    station.answered = MEASURED;
                }
                if number == self.survey.first || station.lost == 0 && self.turns_before(number) {
                    station.answered.insert(Parts::LINK);
                }
            }
            Parts::LEFT => station.free = [if success { -reach } else { min(max(hit, -reach), own) }, high],
            Parts::RIGHT => station.free = [low, if success { reach } else { max(min(hit, reach), own) }],
            _ if success => {}
            _ => {
                station.failures += 1;
                station.answered.remove(part);
                station.asked.remove(part);
            }
        }
        station.asked |= station.answered;
        self.station_mut(number).into_iter().for_each(|stored| *stored = station);
        self.settle();
    }

    /// Whether the path turns a corner just before the station, with both on the mesh. A link would cut that corner.
    #[inline(never)]
    fn turns_before(&self, number: i64) -> bool {
        let (from, to) = (self.survey.along(number - 1), self.survey.along(number));
        let turned = self.route.at(from).1.level().cross(self.route.at(to).1.level()).abs() > 0.05;
        let before = self.station(number - 1);
        turned && before.lost == 0 && before.ground.level().length() < 0.25 * self.survey.spacing
    }

    /// Makes the bounds of finished stations final, in order.
    fn settle(&mut self) {
        for number in self.open() {
            self.seek_lost_ground(number);
            let station = self.station(number);
            let closed = usize::from(station.failures) >= LINK_INSETS.len();
            if closed && number <= self.survey.start {
                self.survey.clear_from = self.survey.along(number + 1);
            } else if station.answered != Parts::all() {
                return;
            }
            self.ease(number, self.usable(number, station));
            (self.survey.known, self.survey.silence) = (number + 1, 0.0);
        }
    }

    /// If the next station is lost, has the lost ones projected again from the height of the last final one. A
    /// pathfinder's straight stretch may pass far above a valley or under a hill.
    fn seek_lost_ground(&mut self, next: i64) {
        let (station, height) = (self.station(next), self.station(next.saturating_sub(1)).ground.z);
        if next > self.survey.first && station.lost != 0 && station.ground.z != height {
            for number in self.open() {
                if let Some(station) = self.station_mut(number).filter(|station| station.lost != 0) {
                    *station = Station { ground: Vec3::UP * height, ..Station::zeroed() };
                }
            }
        }
    }

    /// The part of a station's free width that marks may use.
    #[inline(never)]
    fn usable(&self, number: i64, Station { free: [low, high], .. }: Station) -> [f32; 2] {
        let frame = self.route.frame(self.survey.along(number));
        let clearance = min(CLEARANCE, 0.5 * (high - low));
        // Outside a tight bend the rays fan too far apart. Where ranks stand askew to the path, files would collide.
        let trusted =
            min(1.5 / max(frame.curvature.abs(), 1e-6), max(frame.advance - 0.35, 0.0) * 6.0 * self.survey.reach);
        let [least, most] = frame.unfolded();
        let (low, high) = (low + clearance, high - clearance);
        [clamp(max(least, -trusted), low, high), max(min(min(most, trusted), high), low)]
    }

    fn ease(&mut self, number: i64, [low, high]: [f32; 2]) {
        let step = FUNNEL * self.survey.spacing;
        let mut eased = [low, high];
        if number > self.survey.first {
            // The narrowest point lies somewhere between two stations, so each takes its neighbours' bounds too.
            let before = self.station(number - 1);
            let ([usable_low, usable_high], [eased_low, eased_high]) = (self.usable(number - 1, before), before.eased);
            eased = [max(max(low, usable_low), eased_low - step), min(min(high, usable_high), eased_high + step)];
        }
        self.station_mut(number).into_iter().for_each(|station| station.eased = eased);
        let mut opening = 0.0;
        for earlier in (self.survey.first..number).rev().take(self.stations.len()) {
            let Some(Station { eased: [least, most], .. }) = self.station_mut(earlier) else { return };
            if *least >= low - opening && *most <= high + opening {
                return;
            }
            (*least, *most, opening) = (max(*least, low - opening), min(*most, high + opening), opening + step);
        }
    }
}
