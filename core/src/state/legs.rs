//! Plans a leg of a march: where it ends, whether it turns about, and where the marks and the survey start.

use bytemuck::Zeroable;

use super::State;
use crate::body::GroupKind;
use crate::handle::Squad;
use crate::intent::MemberFlags;
use crate::march::{MOST_STATIONS, MarchPhase, Mark, MarkFlags, Progress, Survey, Waypoint};
use crate::math::{Point, Vec2, Vec3, clamp, max, min};
use crate::memory::{SliceExt, sort_by_key};
use crate::squad::SquadFlags;

/// Waypoints nearer to each other than this many metres count as one.
pub(super) const SAME_POINT: f32 = 0.05;
/// The cosine of a turn that doubles back, in the open and between walls. There a nearly full turn may round a wall.
const DOUBLING_BACK: [f32; 2] = [-0.87, -0.997];
/// A corridor of fewer stations is of no use.
pub(super) const FEWEST_STATIONS: usize = 32;
/// Rays reach at most this many metres for the sake of a unit that is far from the path.
const LONGEST_RAY: f32 = 100.0;

/// A squad's size, which its corridor and its corners scale with.
#[derive(Clone, Copy)]
struct Build {
    half_width: f32,
    front: f32,
    depth: f32,
    mean_radius: f32,
    largest_radius: f32,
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
        let radii = members.iter().map(|member| self.bodies.motions.at(member.body as usize).radius);
        let (radii, largest_radius) = radii.fold((0.0, 0.0), |(sum, most), radius| (sum + radius, max(most, radius)));
        let (mean_radius, file) = (radii / members.len().max(1) as f32, 2.0 * radii + 0.5 * members.len() as f32);
        Build { half_width, front, depth: front - back, mean_radius, largest_radius, file }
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
        // The rays also cover room for one unit to pass another, and the units that have yet to step in.
        let widest = self.marches.marks.get(index).iter().fold(0.0, |widest, mark| max(widest, mark.aside.abs()));
        let reach = max(march.progress.breadth(), max(min(widest, LONGEST_RAY), 2.0 * build.largest_radius) + 0.6);
        let mut survey = Survey { spacing, clear_from, reach, mesh, ..Zeroable::zeroed() };
        self.marches.surveys = self.marches.surveys.wrapping_add(1);
        survey.epoch = self.marches.surveys;
        survey.start = survey.number(march.order.along);
        survey.first = survey.number(march.order.along + f64::from(rearmost));
        (survey.known, survey.next) = (survey.first, survey.first);
        march.progress.survey = survey;

        let length = 2.0 * (build.depth + march.progress.lookahead()) + build.file + 10.0;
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
    pub(super) fn surveys_corridor(&self, squad: Squad) -> Option<u32> {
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
    pub(super) fn replan(&mut self, squad: Squad) {
        self.pause_projection(squad);
        self.plan_leg(squad, None);
    }
}

/// A waypoint a metre before `start`, so that the path runs back from there against `heading`.
pub(super) fn lead_in(start: Point, heading: Vec2, along: f64) -> Waypoint {
    Waypoint { along: along - 1.0, ..Waypoint::new(start + (-heading).with_height(0.0), 0.0) }
}
