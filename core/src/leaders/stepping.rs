//! What following does at the two ends of a step.

use crate::body::MotionFlags;
use crate::events::EventKind;
use crate::follow::{LEFT_BEHIND, Pace, TELEPORTED, TrainFlags};
use crate::handle::Body;
use crate::intent::{GroupFlags, MemberFlags};
use crate::math::{Basis, MAX_LENGTH, max, min};
use crate::memory::SliceExt;
use crate::squad::SquadFlags;
use crate::state::State;
use crate::trail::Trail;

impl State<'_> {
    /// Moves the pivots that follow a leader.
    pub fn drive_pivots(&mut self, seconds: f32) {
        if self.trains.escorting > 0 {
            for squad in 0..self.trains.escorts.len() as u32 {
                self.drive_pivot(squad, seconds);
            }
        }
    }

    fn drive_pivot(&mut self, index: u32, seconds: f32) -> Option<()> {
        let leader = Some(Body(self.units.groups.get(index as usize)?.leader)).filter(|leader| !leader.is_null())?;
        let (train_index, pace, squad) = (self.train_of(leader)?, self.pace_of(index), self.squads.handle(index));
        let (motion, time) = (self.bodies.motions.get(leader.index() as usize)?, (self.clock.tick, seconds));
        let record = self.squads.get_mut(squad).ok()?;
        let (train, vertices) =
            (self.trains.table.items_mut().get_mut(train_index as usize)?, self.trains.vertices.get_mut(train_index));
        let (escort, position) = (self.trains.escorts.get_mut(index as usize)?, record.pivot - motion.position);
        if !train.flags.contains(TrainFlags::TRACED) {
            let group = self.followers.groups.get_mut(train_index as usize)?;
            let flags = group.flags | self.units.groups.get(index as usize)?.flags;
            let flying = flags.contains(GroupFlags::FLYING) || !record.flags.contains(SquadFlags::UPRIGHT);
            group.raised |= train.trace(vertices, motion, (motion.position - group.origin, flying), time, || position);
            train.flags.insert(TrainFlags::TRACED);
            train.trail.needed = 0.0;
        }
        let active = record.flags.contains(SquadFlags::ACTIVE);
        if train.flags.contains(TrainFlags::NEW_TRAIL) || !active {
            escort.station.unseat();
        }
        active.then_some(())?;
        let trail = Trail::new(&train.trail, vertices, motion.position);
        let (moved, heading) = escort.advance(trail, (position, record.asked.heading()), pace, time);
        record.steer_pivot((record.pivot + moved).confined(), Basis::upright(heading));
        train.trail.needed = max(train.trail.needed, escort.station.reach(train.trail.head));
        if escort.station.take_report() {
            self.report(EventKind::LeftBehind, squad.into(), leader, 0);
        }
        Some(())
    }

    /// What the units that the library steers can keep up with.
    fn pace_of(&self, squad: u32) -> Pace {
        let mut pace = Pace { top_speed: MAX_LENGTH, acceleration: MAX_LENGTH, extent: 0.0 };
        for member in self.units.members.get(squad) {
            let Some(motion) = self.bodies.motions.get(member.body as usize) else { continue };
            let apart = member.flags.intersects(MemberFlags::APART);
            if motion.flags.contains(MotionFlags::PLACED) && !apart {
                pace.top_speed = min(pace.top_speed, motion.top_speed);
                pace.acceleration = min(pace.acceleration, motion.acceleration);
                pace.extent = max(pace.extent, member.offset.length());
            }
        }
        pace
    }

    /// Reports, in train order, what the jobs raised.
    pub fn finish_trains(&mut self) {
        for train in 0..self.followers.groups.len() as u32 {
            let Some(group) = self.followers.groups.get_mut(train as usize) else { break };
            let (raised, leader) = (core::mem::take(&mut group.raised), Body(group.leader));
            if raised & TELEPORTED != 0 {
                self.report(EventKind::LeaderTeleported, leader.into(), Body::NULL, 0);
            }
            let count = if raised & LEFT_BEHIND != 0 { self.trains.followers.get(train).len() } else { 0 };
            for place in 0..count {
                if self.trains.followers.get_mut(train).get_mut(place).is_some_and(|it| it.station.take_report()) {
                    let follower = self.bodies.handle(self.followers.members.get(train).at(place).body);
                    self.report(EventKind::LeftBehind, follower.into(), leader, 0);
                }
            }
        }
    }
}
