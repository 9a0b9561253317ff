//! Tucking in: rays sideways from the trail, ahead of each flanking follower, find how much of its side is free.

use bytemuck::{Pod, Zeroable};

use super::{FollowerRecord, StationFlags, TrainFlags, Trains};
use crate::intent::Roster;
use crate::math::{Point, Vec2, Vec3, max, min};
use crate::memory::SliceExt;
use crate::navigation::{Answer, Asker};
use crate::trail::{Mark, Trail};

/// The metres of trail between two rays, and the most rays for one follower in one step.
const SPACING: f32 = 0.5;
const BURST: u32 = 8;
/// The gap, in metres, that a follower keeps from the edge of the mesh.
const MARGIN: f32 = 0.2;
/// A follower stays tucked in for this many metres past a narrow place.
const TRAILING: f32 = 1.0;
/// Rays are asked for again after this many seconds without any answer.
const PATIENCE: f32 = 1.0;

/// How far a follower has to come in toward the trail. Zeroed, it starts afresh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tuck {
    /// In metres, until its station passes the mark.
    pub metres: f32,
    pub until: Mark,
    /// The same for the stretch after that.
    pub next_metres: f32,
    pub next_until: Mark,
    /// Where the next ray starts.
    pub probe: Mark,
    /// The seconds for which it has had no answer; zero if it expects none.
    pub waited: f32,
    /// The mesh that it knows of.
    pub mesh_version: u32,
}

impl Trains<'_> {
    /// Gives a train its turn to ask for rays. The follower that asks first changes from step to step.
    pub fn ask(&mut self, roster: &Roster<'_>, asker: &mut Asker<'_, '_>) {
        let count = roster.members.get(asker.group).len() as u32;
        let first = asker.tick.checked_rem(count).unwrap_or(0);
        for place in (first..count).chain(0..first) {
            self.visit(roster, asker.group, place, |it, trail, origin, body| {
                it.probe(asker, trail, origin, place, body)
            });
        }
    }

    pub fn answer(&mut self, roster: &Roster<'_>, answer: &Answer) {
        let (train, place) = (answer.ticket.group, answer.ticket.item);
        self.visit(roster, train, place, |it, trail, origin, body| it.hear(answer, trail, origin, body));
    }

    /// Drops what a train's rays have found.
    pub fn forget_walls(&mut self, train: u32) {
        self.followers.get_mut(train).iter_mut().for_each(|follower| follower.tuck = Tuck::zeroed());
        self.get_mut(train).into_iter().for_each(|train| train.flags.remove(TrainFlags::LAID_OUT));
    }

    /// Gives `act` a follower with its trail, origin and body. If its tuck changes, the places are laid out again.
    fn visit(
        &mut self,
        roster: &Roster<'_>,
        index: u32,
        place: u32,
        act: impl FnOnce(&mut FollowerRecord, &Trail<'_>, Point, u32),
    ) -> Option<()> {
        let train = self.table.items_mut().get_mut(index as usize).filter(|train| train.trail.count > 0)?;
        let follower = self.followers.get_mut(index).get_mut(place as usize)?;
        let (origin, before) = (roster.groups.get(index as usize)?.origin, follower.tuck.metres);
        let trail = Trail::new(&train.trail, self.vertices.get(index), origin);
        act(follower, &trail, origin, roster.members.get(index).at(place as usize).body);
        (follower.tuck.metres != before).then(|| train.flags.remove(TrainFlags::LAID_OUT))
    }
}

impl FollowerRecord {
    /// The start of the ray at `mark`, relative to the leader, and the way to its end.
    fn ray(&self, trail: &Trail<'_>, mark: Mark) -> (Vec3, Vec2) {
        let (spot, [_, lateral]) = (trail.spot(mark, &mut 0), self.orders.place());
        let right = spot.direction.level().direction().unwrap_or(self.station.heading).right();
        let mirrored = self.station.flags.contains(StationFlags::MIRRORED);
        (spot.position, right * (lateral.abs() + MARGIN) * if (lateral < 0.0) == mirrored { 1.0 } else { -1.0 })
    }

    /// Tells this follower's tickets from those of an earlier one in its place, or for its other side.
    fn stamp(&self, body: u32) -> u32 {
        (body << 1 | u32::from(self.station.flags.contains(StationFlags::MIRRORED))) & 0xFF
    }

    /// Asks for the rays that are due. The follower is `body`, at `place` in the train whose leader is at `origin`.
    fn probe(&mut self, asker: &mut Asker<'_, '_>, trail: &Trail<'_>, origin: Point, place: u32, body: u32) {
        let ([_, lateral], mark, tuck) = (self.orders.place(), self.station.mark, &mut self.tuck);
        if lateral == 0.0 {
            *tuck = Tuck::zeroed();
            return;
        }
        tuck.waited += if tuck.waited > 0.0 { asker.seconds } else { 0.0 };
        let astray = tuck.probe - mark < -4.0 * SPACING || tuck.probe - trail.state.head > SPACING;
        if astray || tuck.waited > PATIENCE || tuck.mesh_version != asker.mesh_version {
            let (metres, mesh_version) = (tuck.metres, asker.mesh_version);
            *tuck = Tuck { metres, until: mark + TRAILING, probe: mark, mesh_version, ..Tuck::zeroed() };
            self.station.flags.insert(StationFlags::REMEASURING);
        }
        if tuck.metres > 0.0 && mark - tuck.until > 0.0 {
            (tuck.metres, tuck.until) = (core::mem::take(&mut tuck.next_metres), tuck.next_until);
        }
        // It comes in about as fast as it walks on, and needs a second more to fall into line.
        let sight = min(lateral.abs() + max(self.orders.speed, trail.state.pace), trail.state.head - mark);
        for _ in 0..BURST {
            let probe = self.tuck.probe;
            if probe - mark > max(sight, 0.0) {
                break;
            }
            let (from, way) = self.ray(trail, probe);
            let epoch = u32::from(probe.coarse()) << 8 | self.stamp(body);
            if !asker.ray(place, epoch, origin + from, origin + (from + way.with_height(0.0))) {
                break;
            }
            (self.tuck.probe, self.tuck.waited) = (probe + SPACING, max(self.tuck.waited, asker.seconds));
        }
    }

    /// Takes the answer to one of its rays, unless that is stale.
    fn hear(&mut self, answer: &Answer, trail: &Trail<'_>, origin: Point, body: u32) {
        let mark = self.station.mark.near((answer.ticket.epoch >> 8) as u16);
        let (from, way) = self.ray(trail, mark);
        let hit = (answer.point - origin - from).level();
        let on_the_ray = answer.success || hit.cross(way).abs() < SPACING * way.length();
        let ahead = mark - self.station.mark > -TRAILING && self.tuck.probe - mark > 0.0;
        if answer.ticket.epoch & 0xFF != self.stamp(body) || !on_the_ray || !ahead {
            return;
        }
        let blocked = if answer.success { 0.0 } else { max(way.length() - max(hit.dot(way), 0.0) / way.length(), 0.0) };
        let (tuck, until) = (&mut self.tuck, mark + TRAILING);
        if self.station.flags.contains(StationFlags::REMEASURING) || blocked > tuck.metres + 0.02 {
            tuck.metres = blocked;
            self.station.flags.remove(StationFlags::REMEASURING);
        }
        let later = |known: Mark, metres: f32| if metres > 0.0 && known - until > 0.0 { known } else { until };
        if blocked > tuck.metres - 0.1 {
            tuck.until = later(tuck.until, tuck.metres);
        } else if blocked > 0.0 {
            (tuck.next_until, tuck.next_metres) =
                (later(tuck.next_until, tuck.next_metres), max(tuck.next_metres, blocked));
        }
        tuck.waited = 0.0;
    }
}
