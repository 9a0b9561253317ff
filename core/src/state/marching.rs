//! March orders: taking them, ending them, and acting on what the jobs report.

use bytemuck::Zeroable;

use super::State;
use super::legs::{FEWEST_STATIONS, SAME_POINT, lead_in};
use crate::error::{Error, ErrorKind, Result};
use crate::events::EventKind;
use crate::handle::Squad;
use crate::march::{MarchPhase, MarchRecord, MarkFlags, Waypoint, raise};
use crate::math::{Basis, Point, Vec2};
use crate::memory::SliceExt;
use crate::squad::SquadFlags;

impl State<'_> {
    /// Starts a march along checked points, or with `extend` appends them to the one under way.
    pub fn order_march(
        &mut self,
        squad: Squad,
        points: impl ExactSizeIterator<Item = Point>,
        pace: f32,
        facing: Vec2,
        extend: bool,
    ) -> Result {
        let (index, record) = (squad.index(), *self.squads.get(squad)?);
        let under_way = self.marches.get(index).filter(|march| march.is_on_path()).copied();
        let (old, extend) =
            (self.marches.paths.get(index), extend && under_way.is_some_and(|march| march.order.halted == 0));
        let along = under_way.map_or(0.0, |march| march.order.along);
        let behind = if under_way.is_some() {
            old.partition_point(|point| point.along < along - f64::from(SAME_POINT))
        } else {
            0
        };
        let kept = if extend { old.len() } else { behind.max(1) + 1 };
        self.marches.paths.reserve_len(index, kept + points.len())?;
        self.marches.records.reserve_len(index, 1)?;
        if self.surveys_corridor(squad).is_some() {
            self.marches.stations.reserve_len(index, FEWEST_STATIONS)?;
        }

        let start = under_way.map_or(record.pivot, |march| march.route(old).at(along).0);
        let path = self.marches.paths.resize(index, kept + points.len())?;
        if !extend {
            path.put(kept - 1, Waypoint::new(start, pace));
            if behind == 0 {
                path.put(0, lead_in(start, record.basis.heading(), along));
            }
        }
        let mut length = kept;
        for point in points {
            let near = |to: Point| (point - to).length_squared() < SAME_POINT * SAME_POINT;
            // A pathfinder starts its path at the pivot, which may be cutting a corner of the old one.
            if !(near(path.at(length - 1).position) || (length == kept && !extend && near(record.pivot))) {
                path.put(length, Waypoint::new(point, pace));
                length += 1;
            }
        }
        self.marches.paths.truncate(index, length);
        Waypoint::measure(self.marches.paths.get_mut(index));

        let mut march = under_way.unwrap_or_else(MarchRecord::zeroed);
        (march.order.facing, march.order.halted, march.order.phase) = (facing, 0, MarchPhase::Marching as u32);
        self.marches.records.resize(index, 1)?.put(0, march);
        self.squads.get_mut(squad)?.flags.insert(SquadFlags::MARCHING);
        self.pause_projection(squad);
        if under_way.is_none() {
            self.marches.marks.truncate(index, 0);
        }
        self.plan_leg(squad, (!extend).then_some(kept - 1));
        Ok(())
    }

    /// Cuts the path short where the pivot can stop.
    pub fn halt(&mut self, squad: Squad) -> Result {
        let (index, heading) = (squad.index(), self.squads.get(squad)?.basis.heading());
        let Some(&march) = self.marches.get(index).filter(|march| march.is_on_path()) else {
            self.end_march(squad);
            return Ok(());
        };
        let stop = march.order.along + f64::from(0.25 * march.progress.speed);
        let route = march.route(self.marches.paths.get(index));
        let (last, position) = (route.stretch_at(stop - f64::from(SAME_POINT)) + 1, route.at(stop).0);
        if last < route.points.len() {
            self.marches.paths.truncate(index, last + 1);
            self.marches.paths.get_mut(index).last_mut().into_iter().for_each(|point| point.position = position);
        } else {
            self.marches.paths.truncate(index, last);
        }
        Waypoint::measure(self.marches.paths.get_mut(index));
        if let Some(MarchRecord { order, .. }) = self.marches.get_mut(index) {
            (order.facing, order.halted, order.phase) = (heading, 1, MarchPhase::Marching as u32);
        }
        self.plan_leg(squad, None);
        Ok(())
    }

    /// Drops the march, if there is one, and leaves the pivot where it is.
    pub fn end_march(&mut self, squad: Squad) {
        let Some(record) = self.squads.table.get_mut(squad.0).filter(|it| it.flags.contains(SquadFlags::MARCHING))
        else {
            return;
        };
        record.flags.remove(SquadFlags::MARCHING | SquadFlags::ON_PATH);
        if self.marches.get(squad.index()).is_some_and(|march| march.is_on_path() && march.progress.reached == 0) {
            self.resume_projection(squad);
        }
        self.marches.end(squad.index());
        self.lay_out(squad);
    }

    /// Acts on what the squad's job raised.
    pub fn finish_march(&mut self, squad: Squad, raised: u32) {
        let index = squad.index();
        let Some(&march) = self.marches.get(index) else { return };
        let is_last_leg = march.progress.points as usize >= self.marches.paths.get(index).len();
        if raised & raise::STRAGGLER != 0 {
            self.report_stragglers(squad);
        }
        if raised & raise::UNPLANNED != 0 {
            self.replan(squad);
        } else if raised & raise::BLOCKED != 0 {
            self.marches.get_mut(index).into_iter().for_each(|march| march.order.phase = MarchPhase::Blocked as u32);
            self.events.push(self.squad_event(EventKind::Blocked, squad));
        } else if raised & raise::REACHED != 0 && is_last_leg {
            self.resume_projection(squad);
        } else if raised & raise::GATHERED != 0 && !is_last_leg {
            self.plan_leg(squad, (march.progress.points as usize).checked_sub(1));
        } else if raised & raise::GATHERED != 0 && (self.projection_settled(squad) || march.progress.idle_seconds > 3.0)
        {
            self.start_forming(squad);
        } else if raised & raise::JAMMED != 0 {
            self.squads.request_assignment(squad);
        } else if raised & raise::FORMED != 0 {
            if march.order.halted == 0 {
                self.events.push(self.squad_event(EventKind::Arrived, squad));
            }
            self.end_march(squad);
        }
    }

    fn report_stragglers(&mut self, squad: Squad) {
        for turn in 0..self.marches.marks.get(squad.index()).len() {
            let Some(mark) = self.marches.marks.get_mut(squad.index()).get_mut(turn) else { break };
            let (body, report) = (mark.body, mark.flags.contains(MarkFlags::REPORT));
            mark.flags.remove(MarkFlags::REPORT);
            if report {
                self.events.push(self.unit_event(EventKind::Straggler, squad, body, 0));
            }
        }
    }

    /// Leaves the path for the slots. Units that are far from theirs are assigned again, so that they do not cross.
    fn start_forming(&mut self, squad: Squad) {
        let Some(march) = self.marches.records.get_mut(squad.index()).first_mut() else { return };
        (march.order.phase, march.progress.idle_seconds) = (MarchPhase::Forming as u32, 0.0);
        self.marches.surveys = self.marches.surveys.wrapping_add(1);
        march.progress.survey.epoch = self.marches.surveys;
        self.marches.stations.truncate(squad.index(), 0);
        let Ok(record) = self.squads.get_mut(squad) else { return };
        record.flags.remove(SquadFlags::ON_PATH);
        record.asked = Basis::upright(record.basis.heading());
        record.adopt_rotation();
        let turns_about = record.about_face_angle > 0.0;
        self.lay_out(squad);
        if turns_about && self.inputs(squad).is_ok_and(|inputs| inputs.has_strays()) {
            self.restart_assignment(squad);
        }
    }
}

/// The most points in one order.
pub(crate) fn check_path_length(points: usize) -> Result {
    match points {
        0 => Err(Error::invalid("path", "needs at least one point")),
        1..=65_536 => Ok(()),
        _ => Err(Error::new(ErrorKind::LimitExceeded, "path", "has at most 65,536 points")),
    }
}
