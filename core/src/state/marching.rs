//! March orders: taking them, planning each leg, and acting on what the jobs report.

use bytemuck::Zeroable;

use super::State;
use crate::body::GroupKind;
use crate::error::{Error, ErrorKind, Result};
use crate::events::EventKind;
use crate::handle::Squad;
use crate::intent::MemberFlags;
use crate::march::{MOST_STATIONS, MarchPhase, MarchRecord, Mark, MarkFlags, Progress, Survey, Waypoint, raise};
use crate::math::{Basis, Point, Vec2, Vec3, clamp, max, min};
use crate::memory::{SliceExt, sort_by_key};
use crate::squad::SquadFlags;

/// Waypoints nearer to each other than this many metres count as one.
const SAME_POINT: f32 = 0.05;
/// The cosine of a turn that doubles back, in the open and between walls. There a nearly full turn may round a wall.
const DOUBLING_BACK: [f32; 2] = [-0.87, -0.997];
/// A corridor of fewer stations is of no use.
const FEWEST_STATIONS: usize = 32;

/// A squad's size, which its corridor and its corners scale with.
#[derive(Clone, Copy)]
struct Build {
    half_width: f32,
    front: f32,
    depth: f32,
    mean_radius: f32,
    /// Its length in single file.
    file: f32,
}

impl State<'_> {
    #[inline(never)]
    fn build(&self, squad: Squad) -> Build {
        let (mut half_width, mut front, mut back) = (0.0, 0.0, 0.0);
        if let Ok(inputs) = self.inputs(squad) {
            for offset in inputs.layout.slots.iter().map(|slot| slot.offset.scaled(inputs.layout.spread)) {
                (half_width, front, back) =
                    (max(half_width, offset.y.abs()), max(front, offset.x), min(back, offset.x));
            }
        }
        let members = self.units.members.get(squad.index());
        let radii: f32 = members.iter().map(|member| self.bodies.motions.at(member.body as usize).radius).sum();
        let (mean_radius, file) = (radii / members.len().max(1) as f32, 2.0 * radii + 0.5 * members.len() as f32);
        Build { half_width, front, depth: front - back, mean_radius, file }
    }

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

    /// Plans the leg that the pivot is on, and sets every mark where its body stands, so that nothing jumps.
    ///
    /// `turn` is the waypoint at which a new leg starts. If it turns about there, the path behind it is dropped.
    pub fn plan_leg(&mut self, squad: Squad, turn: Option<usize>) {
        let (index, build, mesh) = (squad.index(), self.build(squad), self.surveys_corridor(squad));
        let (Some(mut march), Ok(&record)) = (self.marches.get(index).copied(), self.squads.get(squad)) else { return };
        let window = match mesh {
            Some(_) => clamp(1.2 * build.half_width, 4.0 * build.mean_radius + 0.4, 15.0 * build.mean_radius + 0.4),
            None => max(1.8 * build.half_width, 4.0 * build.mean_radius + 0.4),
        };
        let sharp = max(self.wheeling_cosine(squad, build, window, mesh.is_some()), record.about_face_cosine);
        let about =
            turn.is_some_and(|turn| self.turn_about(squad, turn, window, record.basis.heading(), sharp).is_some());
        if about {
            self.marches.marks.get_mut(index).iter_mut().for_each(|mark| mark.flags.remove(MarkFlags::SET));
            march.progress.speed = 0.0;
        }
        let rearmost = self.marches.marks.get(index).iter().fold(-build.depth, |rear, mark| min(rear, mark.ahead));
        self.drop_passed(index, march.order.along + f64::from(rearmost - window - build.file));

        let path = self.marches.paths.get(index);
        let doubling = DOUBLING_BACK.at(mesh.is_some().into());
        let cusp = path.array_windows().position(|[from, at]: &[Waypoint; 2]| {
            at.along > march.order.along + f64::from(SAME_POINT) && from.direction.dot(at.direction) < doubling
        });
        let points = cusp.map_or(path.len(), |before| before + 2);
        let (end, speed) = (path.at(points.saturating_sub(1)).along, march.progress.speed);
        march.progress =
            Progress { end, points: points as u32, speed, window, half_width: build.half_width, ..Zeroable::zeroed() };
        march.progress.survey.spacing = mesh.map_or(0.0, |_| max(1.25 * build.mean_radius, 0.25));
        march.progress.survey.clear_from = f64::MIN;
        march.order.phase = MarchPhase::Marching as u32;
        self.marches.records.get_mut(index).put(0, march);
        self.sync_marks(squad);

        let skipped =
            self.set_marks(squad, turn.map(|_| build.front + if about { 0.0 } else { build.half_width + 1.0 }));
        self.start_survey(squad, build, mesh);
        let marks = self.marches.marks.get(index);
        let scattered =
            marks.iter().filter(|mark| mark.aside.abs() > 1.25 * build.half_width + 1.0).count() > marks.len() / 8;
        if ((about || scattered) && record.about_face_angle > 0.0) || skipped || record.flags.contains(SquadFlags::DUE)
        {
            self.reassign_from_marks(squad);
        }
        if let Ok(record) = self.squads.get_mut(squad) {
            record.flags.insert(SquadFlags::ON_PATH);
            record.flags.remove(SquadFlags::TURNING | SquadFlags::TURNED);
        }
    }

    /// The cosine of the sharpest turn that the squad can wheel through from where it stands.
    fn wheeling_cosine(&self, squad: Squad, build: Build, window: f32, walled: bool) -> f32 {
        // Between walls corners are tight, and would crush a wide squad. And ranks that stand ahead of the pivot are
        // off the new path altogether; on a march that is the lesser evil, since the way behind has to be kept.
        let marks = self.marches.marks.get(squad.index());
        let breadth = marks.iter().map(|mark| mark.aside.abs()).reduce(max).unwrap_or(build.half_width);
        let extent =
            max(if walled { breadth / 0.6 } else { 0.0 }, if walled && !marks.is_empty() { 0.0 } else { build.front });
        max(libm::cosf(clamp(window / max(extent, 1e-3), 0.2, 3.0)), DOUBLING_BACK.at(0))
    }

    /// If the path turns at waypoint `turn` by more than `cosine` allows, replaces what is behind it by a straight lead-in.
    fn turn_about(&mut self, squad: Squad, turn: usize, window: f32, heading: Vec2, cosine: f32) -> Option<()> {
        let path = self.marches.paths.get_mut(squad.index());
        let (start, next) = (*path.get(turn)?, *path.get(turn + 1)?);
        let onward = crate::march::Route { points: path.get(turn..)?, window, rounds: false };
        let direction = (onward.at(start.along + f64::from(window)).0 - start.position).level().direction();
        let first = (next.position - start.position).level().direction()?;
        let turned = min(direction.unwrap_or(first).dot(heading), first.dot(heading));
        if turned > cosine {
            return None;
        }
        let dropped = turn.checked_sub(1)?;
        path.put(dropped, lead_in(start.position, first, start.along));
        let kept = path.len() - dropped;
        path.shift(dropped, 0, kept);
        self.marches.paths.truncate(squad.index(), kept);
        Waypoint::measure(self.marches.paths.get_mut(squad.index()));
        Some(())
    }

    /// Frees the waypoints whose stretches end before `along`.
    #[inline(never)]
    fn drop_passed(&mut self, index: u32, along: f64) {
        let path = self.marches.paths.get_mut(index);
        let dropped =
            path.partition_point(|point| point.along < along).saturating_sub(1).min(path.len().saturating_sub(2));
        if dropped > 0 {
            let kept = path.len() - dropped;
            path.shift(dropped, 0, kept);
            self.marches.paths.truncate(index, kept);
            Waypoint::measure(self.marches.paths.get_mut(index));
        }
    }

    /// Keeps one mark for each member of a marching squad, in the order that they had.
    pub fn sync_marks(&mut self, squad: Squad) {
        let index = squad.index();
        let members = self.units.members.get_mut(index);
        if self.marches.get(index).is_none() {
            return;
        }
        let (marks, mut kept) = (self.marches.marks.get_mut(index), 0);
        for turn in 0..marks.len() {
            let mark = marks.at(turn);
            let place = members.binary_search_by_key(&mark.body, |member| member.body).ok();
            // A body that reuses a dead member's index is not anchored yet.
            let member =
                place.and_then(|place| members.get_mut(place)).filter(|it| it.flags.contains(MemberFlags::ANCHORED));
            if let Some((member, place)) = member.zip(place) {
                member.flags.insert(MemberFlags::SINGLED_OUT);
                marks.put(kept, Mark { place: place as u16, ..mark });
                kept += 1;
            }
        }
        // The pool has room for a mark for every unit.
        let mut fresh = self.marches.marks.resize(index, members.len()).unwrap_or_default().iter_mut().skip(kept);
        for (place, member) in (0..).zip(members) {
            if let Some(mark) = (!member.flags.contains(MemberFlags::SINGLED_OUT)).then(|| fresh.next()).flatten() {
                *mark = Mark { body: member.body, place, ..Mark::zeroed() };
            }
            member.flags.remove(MemberFlags::SINGLED_OUT);
        }
    }

    /// Sets the marks where the bodies stand. If much of the squad is more than `front` ahead of the pivot, the pivot
    /// skips ahead to it rather than make it wait; then this returns true.
    fn set_marks(&mut self, squad: Squad, front: Option<f32>) -> bool {
        let index = squad.index();
        let Some(march) = self.marches.records.get_mut(index).first_mut() else { return false };
        let (route, marks) = (march.route(self.marches.paths.get(index)), self.marches.marks.get_mut(index));
        for mark in marks.iter_mut() {
            let motion = self.bodies.motions.at(mark.body as usize);
            if !mark.flags.contains(MarkFlags::SET) {
                mark.speed = max(motion.velocity(motion.stamp).dot(route.at(march.order.along).1), 0.0);
            }
            // Between a step and the next positions, the pivot is a step ahead of the bodies.
            let late =
                if self.clock.tick.wrapping_sub(motion.stamp) == 1 { 1.0 / max(self.clock.rate, 0.1) } else { 0.0 };
            mark.set(&route, march.order.along, motion.position + motion.velocity(motion.stamp) * late);
        }
        sort_by_key(marks, |mark| (-mark.ahead, mark.body));
        let Some((front, mark)) = front.zip(marks.get(marks.len() / 8)) else { return false };
        let skip = min(mark.ahead - front, (march.progress.end - march.order.along) as f32);
        if skip > 0.5 {
            march.order.along += f64::from(skip);
            marks.iter_mut().for_each(|mark| mark.ahead -= skip);
        }
        skip > 0.5
    }

    fn start_survey(&mut self, squad: Squad, build: Build, mesh: Option<u32>) {
        let index = squad.index();
        let (Some(mesh), Some(march)) = (mesh, self.marches.records.get_mut(index).first_mut()) else {
            return self.marches.stations.truncate(index, 0);
        };
        let rearmost =
            self.marches.marks.get(index).last().map_or(0.0, |mark| clamp(mark.ahead, -build.file - build.depth, 0.0));
        let Survey { spacing, clear_from, .. } = march.progress.survey;
        // The rays reach far enough for the whole formation to shift to one side of the path.
        let mut survey =
            Survey { spacing, clear_from, reach: 2.0 * build.half_width + 0.5, mesh, ..Zeroable::zeroed() };
        self.marches.surveys = self.marches.surveys.wrapping_add(1);
        survey.epoch = self.marches.surveys;
        survey.start = survey.number(march.order.along);
        survey.first = survey.number(march.order.along + f64::from(rearmost));
        (survey.known, survey.next) = (survey.first, survey.first);
        march.progress.survey = survey;

        let length = 2.0 * (build.depth + survey.lookahead()) + build.file + 10.0;
        let room = self.marches.stations.room() + self.marches.stations.get(index).len();
        let count = ((length / spacing) as usize).clamp(FEWEST_STATIONS, MOST_STATIONS).min(room);
        // It asks for no more than there is.
        let _ = self.marches.stations.resize(index, if count < FEWEST_STATIONS { 0 } else { count });
    }

    /// Has the units assigned from where they are in the path's coordinates.
    fn reassign_from_marks(&mut self, squad: Squad) {
        let members = self.units.members.get_mut(squad.index());
        for mark in self.marches.marks.get(squad.index()) {
            if let Some(member) = members.get_mut(usize::from(mark.place)) {
                member.offset = Vec3::new(mark.ahead, mark.aside, member.offset.z);
                member.flags.insert(MemberFlags::ANCHORED);
            }
        }
        self.restart_assignment(squad);
    }

    /// Plans the leg again if the formation has become much wider or narrower than it was planned for.
    pub fn refit_march(&mut self, squad: Squad) {
        let planned = self.marches.get(squad.index()).filter(|march| march.phase() == MarchPhase::Marching);
        if planned.is_some_and(|it| {
            (self.build(squad).half_width - it.progress.half_width).abs() > 0.25 * it.progress.half_width + 0.25
        }) {
            self.replan(squad);
        }
    }

    /// The mesh version, if the squad's marches measure their corridor.
    #[inline(never)]
    fn surveys_corridor(&self, squad: Squad) -> Option<u32> {
        self.navigation.is_enabled(GroupKind::Squad, squad.index()).then_some(self.navigation.mesh_version)
    }

    /// Plans the leg again if the mesh has changed, or navigation was turned on or off. A blocked squad tries again.
    pub fn resurvey(&mut self, squad: Squad) {
        let survey =
            self.marches.get(squad.index()).filter(|march| march.is_on_path()).map(|march| march.progress.survey);
        if survey.is_some_and(|survey| (survey.spacing > 0.0).then_some(survey.mesh) != self.surveys_corridor(squad)) {
            self.replan(squad);
        }
    }

    #[inline(never)]
    fn replan(&mut self, squad: Squad) {
        self.pause_projection(squad);
        self.plan_leg(squad, None);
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
        let Some(march) = self.marches.get_mut(squad.index()) else { return };
        (march.order.phase, march.progress.idle_seconds) = (MarchPhase::Forming as u32, 0.0);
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

/// A waypoint a metre before `start`, so that the path runs back from there against `heading`.
fn lead_in(start: Point, heading: Vec2, along: f64) -> Waypoint {
    Waypoint { along: along - 1.0, ..Waypoint::new(start + (-heading).with_height(0.0), 0.0) }
}

/// The most points in one order.
pub(crate) fn check_path_length(points: usize) -> Result {
    match points {
        0 => Err(Error::invalid("path", "needs at least one point")),
        1..=65_536 => Ok(()),
        _ => Err(Error::new(ErrorKind::LimitExceeded, "path", "has at most 65,536 points")),
    }
}
