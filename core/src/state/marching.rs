//! March orders: taking them, ending them, and acting on what the jobs report.

use bytemuck::Zeroable;

use super::State;
use crate::error::{Error, ErrorKind, Result};
use crate::events::{Event, EventKind};
use crate::handle::Squad;
use crate::intent::MemberFlags;
use crate::march::{
    Build, Manner, MarchPhase, MarchRecord, MarcherFlags, ProgressFlags, SAME_POINT, Waypoint, WaypointFlags, raise,
};
use crate::math::{Point, Vec2};
use crate::memory::SliceExt;
use crate::squad::SquadFlags;

/// A halted pivot goes on for this many seconds at its speed.
const HALTING_SECONDS: f32 = 0.25;
/// A forming squad waits this many seconds at most for its slots to be projected.
const PROJECTION_SECONDS: f32 = 3.0;

/// Whether an order ends at its last point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[repr(u32)]
pub enum Patrol {
    /// It does.
    #[default]
    None = 0,
    /// From its last point the squad goes to its first again, for ever. With one point, that is where it started.
    Loop = 1,
    /// From its last point the squad goes back the way that it came, to where it started, and so on for ever.
    ToAndFro = 2,
}

/// A checked order, without its points.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    pub pace: f32,
    /// Zero for none.
    pub facing: Vec2,
    pub extend: bool,
    pub manner: Manner,
    pub patrol: Patrol,
}

impl Command {
    /// The most waypoints that an order of so many points adds.
    fn waypoints(&self, points: usize) -> usize {
        match self.patrol {
            Patrol::None => points,
            // One more lets a patrol renew its points.
            Patrol::Loop => points + 2,
            Patrol::ToAndFro => 2 * points + 1,
        }
    }
}

impl State<'_> {
    /// A squad's size. A new squad is often ordered off before its units have their slots, so it counts those too.
    pub fn build_of(&self, squad: Squad) -> Build {
        let members = self.units.members.get(squad.index());
        let build = Build::new(members, &self.bodies, Vec2::FORWARD);
        let Some(inputs) = self.inputs(squad).ok().filter(|_| members.iter().any(|it| it.slot_id().is_none())) else {
            return build;
        };
        (0..inputs.layout.slots.len()).fold(build, |build, slot| build.holding(inputs.layout.offset(slot).level()))
    }

    /// Whether an order adds to the path that is under way. A patrol has no end to add to.
    fn extends(&self, squad: Squad, command: &Command) -> bool {
        let goes_on =
            self.marches.get(squad.index()).is_some_and(|march| march.is_on_path() && march.order.halted == 0);
        let patrols =
            self.marches.paths.get(squad.index()).last().is_some_and(|it| it.flags.contains(WaypointFlags::RECURS));
        command.extend && goes_on && !patrols
    }

    /// How many waypoints of its present path a squad keeps under an order, or is given to lead into the first.
    fn kept_waypoints(&self, squad: Squad, command: &Command) -> usize {
        match self.marches.get(squad.index()) {
            Some(_) if self.extends(squad, command) => self.marches.paths.get(squad.index()).len(),
            Some(march) => self.marches.cut_at(squad.index(), march.order.along).0,
            None => 2,
        }
    }

    /// How many more marches and waypoints an order of so many points needs room for.
    pub fn order_needs(&self, squad: Squad, points: usize, command: &Command) -> [usize; 2] {
        let length = self.kept_waypoints(squad, command) + command.waypoints(points);
        let held = self.marches.paths.get(squad.index()).len();
        [usize::from(self.marches.get(squad.index()).is_none()), length.saturating_sub(held)]
    }

    /// Starts a march along checked points, or appends them to the one under way.
    pub fn order_march(
        &mut self,
        squad: Squad,
        points: impl ExactSizeIterator<Item = Waypoint>,
        command: &Command,
    ) -> Result {
        let (index, record) = (squad.index(), *self.squads.get(squad)?);
        let [marches, waypoints] = self.order_needs(squad, points.len(), command);
        self.marches.paths.reserve(waypoints)?;
        self.marches.records.reserve(marches)?;
        self.order_members(squad);
        self.units.members.get(index).iter().for_each(|member| self.crowd.encourage(member.body));

        let (extends, kept) = (self.extends(squad, command), self.kept_waypoints(squad, command));
        let start = self.marches.get(index).map(|march| self.marches.cut_at(index, march.order.along).1);
        let lead_in = (-record.basis.heading() * self.build_of(squad).windows().0).with_height(0.0);
        let path = self.marches.paths.resize(index, kept + command.waypoints(points.len()))?;
        match start {
            _ if extends => {}
            Some(start) => path.put(kept - 1, start),
            None => {
                let behind = Waypoint::new(record.pivot + lead_in, command.pace, WaypointFlags::empty());
                path.put(0, Waypoint { along: -f64::from(lead_in.length()), ..behind });
                path.put(1, Waypoint { position: record.pivot, ..behind });
            }
        }
        path.front_mut(kept).iter_mut().for_each(|point| point.flags.remove(WaypointFlags::RECURS));
        let (mut length, count) = (kept, points.len());
        for (number, point) in (1..).zip(points) {
            let near = |to: Point| (point.position - to).length_squared() < SAME_POINT * SAME_POINT;
            // A pathfinder starts its path at the pivot, which may be cutting a corner of the old one.
            let is_start = length == kept && number < count && !extends && near(record.pivot);
            if !is_start && !near(path.at(length - 1).position) {
                path.put(length, Waypoint { flags: point.flags | WaypointFlags::UNROUTED, ..point });
                length += 1;
            }
        }
        let length = close_patrol(path, kept..length, command.patrol);
        self.marches.paths.truncate(index, length);

        if start.is_none() {
            Waypoint::measure(self.marches.paths.get_mut(index));
            let mut march = MarchRecord::zeroed();
            march.order.along = self.marches.paths.get(index).at(1).along;
            self.marches.records.push(index, march)?;
            self.marches.grow_ribbon(index, 0);
            self.sync_marchers(squad);
        }
        let keeps = command.manner.contains(Manner::KEEPS_FACING) && command.facing == Vec2::ZERO;
        self.set_off(squad, if keeps { record.basis.heading() } else { command.facing }, command.manner, !extends);
        Ok(())
    }

    /// Has a squad follow the path that it has just been given.
    fn set_off(&mut self, squad: Squad, facing: Vec2, manner: Manner, turns: bool) {
        let (index, build) = (squad.index(), self.build_of(squad));
        if let Some(march) = self.marches.get_mut(index) {
            (march.order.facing, march.order.halted, march.order.manner) = (facing, 0, manner);
            march
                .progress
                .flags
                .set(ProgressFlags::TURNS, turns || march.progress.flags.contains(ProgressFlags::TURNS));
            march.progress.build = if march.progress.laid == 0 { build } else { march.progress.build };
            march.set_phase(MarchPhase::Marching);
        }
        self.marches.path_changed(index);
        self.marches.drop_passed(index);
        self.leave_links(squad);
        // The jobs may have run, and what they found holds for the earlier order.
        self.units.groups.get_mut(index as usize).into_iter().for_each(|group| group.raised &= !raise::OF_THE_ORDER);
        self.squads.get_mut(squad).into_iter().for_each(|record| record.flags.insert(SquadFlags::MARCHING));
        self.pause_projection(squad);
    }

    /// Sends a squad to a point by a way that the ground gives. A short move without a facing is a side-step.
    pub fn go_to(&mut self, squad: Squad, goal: Point, command: &Command) -> Result {
        let (record, build) = (self.squads.get(squad)?, self.build_of(squad));
        let pace = if command.pace > 0.0 { command.pace } else { build.top_speeds[0] };
        let is_short = (goal - record.pivot).length() <= build.glide_distance(pace) && !self.extends(squad, command);
        let side_steps = is_short && command.facing == Vec2::ZERO && command.patrol == Patrol::None;
        let facing = if side_steps { record.basis.heading() } else { command.facing };
        let point = Waypoint::new(goal, command.pace, WaypointFlags::GOAL);
        self.order_march(squad, [point].into_iter(), &Command { facing, ..*command })
    }

    /// Cuts the path short where the pivot can stop.
    pub fn halt(&mut self, squad: Squad) -> Result {
        let (index, heading) = (squad.index(), self.squads.get(squad)?.basis.heading());
        let Some(&MarchRecord { order, progress }) = self.marches.get(index) else { return Ok(()) };
        if self.marches.get(index).is_some_and(MarchRecord::is_on_path) {
            let (kept, last) = self.marches.cut_at(index, order.along + f64::from(HALTING_SECONDS * progress.speed));
            self.marches.paths.truncate(index, kept);
            let path = self.marches.paths.get_mut(index);
            path.put(kept - 1, Waypoint { flags: last.flags & WaypointFlags::LINK, ..last });
            path.iter_mut().for_each(|point| point.flags.remove(WaypointFlags::RECURS | WaypointFlags::UNROUTED));
            self.set_off(squad, heading, order.manner, false);
        }
        self.marches.get_mut(index).into_iter().for_each(|march| march.order.halted = 1);
        Ok(())
    }

    /// Drops the march, if there is one, and leaves the pivot where it is.
    pub fn end_march(&mut self, squad: Squad) {
        let Some(record) = self.squads.table.get_mut(squad.0).filter(|it| it.flags.contains(SquadFlags::MARCHING))
        else {
            return;
        };
        record.flags.remove(SquadFlags::MARCHING | SquadFlags::ON_PATH);
        if record.flags.contains(SquadFlags::PROJECTION_PAUSED) {
            self.resume_projection(squad);
        }
        self.marches.end(squad.index());
        self.leave_links(squad);
        self.lay_out(squad);
    }

    fn leave_links(&mut self, squad: Squad) {
        self.units
            .members
            .get_mut(squad.index())
            .iter_mut()
            .for_each(|member| member.flags.remove(MemberFlags::ON_LINK));
    }

    /// Keeps one marcher for each member of a marching squad.
    pub fn sync_marchers(&mut self, squad: Squad) {
        self.marches.sync(squad.index(), self.units.members.get(squad.index()));
    }

    /// Acts on what the squad's job raised.
    pub fn finish_march(&mut self, squad: Squad, raised: u32) {
        let (index, path) = (squad.index(), self.marches.paths.get(squad.index()));
        let Some(&march) = self.marches.get(index) else { return };
        let last = path.last().copied().unwrap_or_else(Waypoint::zeroed);
        if raised & raise::STRAGGLER != 0 {
            self.report_stragglers(squad);
        }
        if raised & raise::REASSIGN != 0 && self.assigner.squad != squad.0 {
            self.squads.request_assignment(squad);
        }
        if raised & raise::BLOCKED != 0 {
            self.marches.get_mut(index).into_iter().for_each(|march| march.set_phase(MarchPhase::Blocked));
            self.events.push(self.squad_event(EventKind::Blocked, squad));
        } else if raised & raise::REACHED != 0 && march.order.along < last.along {
            self.start_next_leg(index);
        } else if raised & raise::REACHED != 0 && !last.flags.contains(WaypointFlags::RECURS) {
            self.start_forming(squad);
        } else if raised & raise::FORMED != 0
            && (self.projection_settled(squad) || march.progress.idle_seconds > PROJECTION_SECONDS)
        {
            if march.order.halted == 0 {
                let value = last.flags.contains(WaypointFlags::PARTIAL).into();
                self.events.push(Event { value, ..self.squad_event(EventKind::Arrived, squad) });
            }
            self.end_march(squad);
        }
    }

    fn start_next_leg(&mut self, index: u32) {
        let Some(march) = self.marches.get_mut(index) else { return };
        march.progress.flags.insert(ProgressFlags::TURNS);
        self.marches.path_changed(index);
        self.marches.drop_passed(index);
    }

    fn report_stragglers(&mut self, squad: Squad) {
        for place in 0..self.marches.marchers.get(squad.index()).len() {
            let Some(marcher) = self.marches.marchers.get_mut(squad.index()).get_mut(place) else { break };
            let (body, report) = (marcher.body, marcher.flags.contains(MarcherFlags::REPORT));
            marcher.flags.remove(MarcherFlags::REPORT);
            if report {
                self.events.push(self.unit_event(EventKind::Straggler, squad, body, 0));
            }
        }
    }

    /// Puts the pivot on its goal, and has the slots projected there. Units that are far from theirs are assigned
    /// again, so that they do not cross.
    fn start_forming(&mut self, squad: Squad) {
        let index = squad.index();
        self.marches.get_mut(index).into_iter().for_each(|march| march.set_phase(MarchPhase::Forming));
        self.marches.marchers.get_mut(index).iter_mut().for_each(|marcher| marcher.waited = 0.0);
        let (mut marches, Ok(record)) = (self.marches.part(), self.squads.get_mut(squad)) else { return };
        let Some(march) = marches.get_mut(index) else { return };
        record.follow_march(&march, 0.0);
        let trades = record.about_face_angle > 0.0 && !march.is_gliding();
        self.resume_projection(squad);
        self.lay_out(squad);
        if trades && self.inputs(squad).is_ok_and(|inputs| inputs.has_strays()) {
            self.restart_assignment(squad);
        }
    }
}

/// Makes a round of the `given` points, and marks it to recur. Returns the path's new length.
fn close_patrol(path: &mut [Waypoint], given: core::ops::Range<usize>, patrol: Patrol) -> usize {
    if patrol == Patrol::None || given.is_empty() {
        return given.end;
    }
    let mut length = given.end;
    let (first, last) = (path.at(given.start).position, path.at(given.end - 1).position);
    let is_closed = given.len() > 1 && (last - first).length() < SAME_POINT;
    if patrol == Patrol::ToAndFro || given.len() == 1 {
        // The way back to a point is as the way from it was: the host's own, the ground's, or a link.
        for index in given.clone().rev() {
            path.put(length, Waypoint { position: path.at(index - 1).position, ..path.at(index) });
            length += 1;
        }
    }
    let round = path.get_mut(given.start + usize::from(is_closed && patrol == Patrol::Loop)..length);
    round.unwrap_or_default().iter_mut().for_each(|point| point.flags.insert(WaypointFlags::RECURS));
    length
}

/// The most points in one order.
pub(crate) fn check_path_length(points: usize) -> Result {
    match points {
        0 => Err(Error::invalid("path", "needs at least one point")),
        1..=65_536 => Ok(()),
        _ => Err(Error::new(ErrorKind::LimitExceeded, "path", "has at most 65,536 points")),
    }
}
