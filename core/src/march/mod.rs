//! Marching along a path.
//!
//! Each member has a mark in the path's own coordinates, so far along it and so far aside, and is steered to that
//! mark. In the open, marks sit at the formation's offsets from the pivot, so ranks bend with the path. Where the
//! [`corridor`] narrows, marks close up and queue. A mark never leaves the corridor, so no body cuts a corner.

mod column;
mod corridor;
mod detour;
mod forming;
mod mark;
mod pace;
mod queue;
mod route;

use bytemuck::{Pod, Zeroable};
pub(crate) use column::Column;
pub(crate) use corridor::{Corridor, MOST_STATIONS, Parts, Station, Survey};
pub(crate) use mark::{Mark, MarkFlags};
pub(crate) use pace::advised_pace;
pub(crate) use route::{Route, Waypoint};

use crate::math::{Point, Vec2, max};
use crate::memory::{Carver, Pool, PoolPart, image};
use crate::navigation::Asker;

/// Where a squad is in its march.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum MarchPhase {
    /// It has no order, and the host moves its pivot.
    #[default]
    Standing = 0,
    /// It is on its way.
    Marching = 1,
    /// Its path is blocked. It stands until it gets a new order, is halted, or hears that the mesh changed.
    Blocked = 2,
    /// Its pivot has arrived, and its units are taking their slots.
    Forming = 3,
}

/// What a job leaves for the end of the step, in a squad's `raised`.
pub(crate) mod raise {
    /// The pivot has reached the end of its leg.
    pub const REACHED: u32 = 1 << 1;
    /// So have all marks.
    pub const GATHERED: u32 = 1 << 2;
    pub const BLOCKED: u32 = 1 << 3;
    /// A mark has `MarkFlags::REPORT`.
    pub const STRAGGLER: u32 = 1 << 4;
    /// Units are in each other's way while forming.
    pub const JAMMED: u32 = 1 << 5;
    pub const FORMED: u32 = 1 << 6;
    /// The leg has no plan, because a snapshot of another behaviour version dropped it.
    pub const UNPLANNED: u32 = 1 << 7;
}

/// What the host ordered, with the path in [`Marches::paths`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Order {
    /// How far along the path the pivot is.
    pub along: f64,
    /// The heading at the end; zero for the path's own.
    pub facing: Vec2,
    /// A [`MarchPhase`].
    pub phase: u32,
    /// Nonzero when the host has halted it, so that the end of the path is no arrival.
    pub halted: u32,
}

/// How the order is being carried out. All zeros has the next step plan it afresh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Progress {
    /// Where the leg ends: at the end of the path, or where that doubles back.
    pub end: f64,
    pub survey: Survey,
    /// How many waypoints belong to the leg; zero until it is planned.
    pub points: u32,
    /// The pivot's speed along the path.
    pub speed: f32,
    /// Corners are smoothed over this far either way.
    pub window: f32,
    /// The farthest that any slot was to one side when the leg was planned.
    pub half_width: f32,
    /// How long nothing has advanced, or how long the squad has been forming.
    pub idle_seconds: f32,
    /// Nonzero once the pivot has reached the end of the leg.
    pub reached: u32,
}

impl Progress {
    /// How far to each side the whole formation could shift.
    pub fn breadth(&self) -> f32 {
        2.0 * self.half_width + 0.5
    }

    /// How far ahead of the front rank the survey must be for a funnel to open in time.
    pub fn lookahead(&self) -> f32 {
        self.breadth() / corridor::FUNNEL + 2.0 * self.survey.spacing
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MarchRecord {
    pub order: Order,
    pub progress: Progress,
}

impl MarchRecord {
    pub fn phase(&self) -> MarchPhase {
        let phases = [MarchPhase::Marching, MarchPhase::Blocked, MarchPhase::Forming];
        phases.into_iter().find(|&phase| phase as u32 == self.order.phase).unwrap_or_default()
    }

    /// Whether members follow marks rather than slots.
    pub fn is_on_path(&self) -> bool {
        matches!(self.phase(), MarchPhase::Marching | MarchPhase::Blocked)
    }

    /// The leg being marched.
    pub fn route<'r>(&self, path: &'r [Waypoint]) -> Route<'r> {
        let points = path.get(..self.progress.points as usize).unwrap_or(path);
        Route { points, window: self.progress.window, rounds: self.progress.survey.spacing == 0.0 }
    }
}

/// Every pool is owned by squad index.
pub(crate) struct Marches<'a> {
    /// One for a marching squad.
    pub records: Pool<'a, MarchRecord>,
    pub paths: Pool<'a, Waypoint>,
    /// One for each member, foremost first.
    pub marks: Pool<'a, Mark>,
    pub stations: Pool<'a, Station>,
    /// Counts surveys, so that an answer to an earlier one is known to be stale.
    pub surveys: u32,
}

image!(Marches<'_>: records, paths, marks, stations, surveys);

impl<'a> Marches<'a> {
    /// `units` is the most that can march at one time.
    pub fn new(carver: &mut Carver<'a>, squads: u32, units: u32, marches: u32, points: u32, stations: u32) -> Self {
        Self {
            records: Pool::new(carver, squads, marches, "capacities.marches"),
            paths: Pool::new(carver, squads, points, "capacities.path_points"),
            marks: Pool::new(carver, squads, units, "capacities.marches"),
            stations: Pool::new(carver, squads, stations, "capacities.corridor_stations"),
            surveys: 0,
        }
    }

    #[inline]
    pub fn get(&self, squad: u32) -> Option<&MarchRecord> {
        self.records.get(squad).first()
    }

    pub fn get_mut(&mut self, squad: u32) -> Option<&mut MarchRecord> {
        self.records.get_mut(squad).first_mut()
    }

    pub fn end(&mut self, squad: u32) {
        self.records.truncate(squad, 0);
        self.paths.truncate(squad, 0);
        self.marks.truncate(squad, 0);
        self.stations.truncate(squad, 0);
    }

    /// The squad's corridor, if it is surveying one.
    pub fn corridor(&mut self, squad: u32) -> Option<Corridor<'_>> {
        let record = self.records.get_mut(squad).first_mut().filter(|record| record.is_on_path())?;
        let (route, stations) = (record.route(self.paths.get(squad)), self.stations.get_mut(squad));
        (!stations.is_empty()).then_some(Corridor { survey: &mut record.progress.survey, stations, route })
    }

    /// Gives a squad its turn to ask about the way ahead of its foremost mark.
    pub fn ask(&mut self, asker: &mut Asker<'_, '_>) {
        let foremost = self.marks.get(asker.group).first().map_or(0.0, |mark| max(mark.ahead, 0.0));
        let Some(&MarchRecord { order, progress }) = self.get(asker.group) else { return };
        // A second's march beyond the funnel leaves time for the answers.
        let needed = order.along + f64::from(foremost + progress.lookahead() + progress.speed);
        self.corridor(asker.group).into_iter().for_each(|mut corridor| corridor.ask(needed, asker));
    }

    /// The points of the path that lie ahead of the pivot.
    pub fn ahead(&self, squad: u32) -> impl Iterator<Item = Point> {
        let along = self.get(squad).map_or(f64::MAX, |record| record.order.along);
        self.paths.get(squad).iter().filter(move |point| point.along > along).map(|point| point.position)
    }

    /// All marches, to be split among jobs.
    pub fn part(&mut self) -> MarchesPart<'_> {
        MarchesPart {
            records: self.records.part(),
            marks: self.marks.part(),
            paths: &self.paths,
            stations: &self.stations,
        }
    }
}

/// The marches of the squads that one job owns.
pub(crate) struct MarchesPart<'p> {
    records: PoolPart<'p, MarchRecord>,
    marks: PoolPart<'p, Mark>,
    paths: &'p Pool<'p, Waypoint>,
    stations: &'p Pool<'p, Station>,
}

impl MarchesPart<'_> {
    /// Splits off the marches of the squads below `squad`.
    pub fn split_front(&mut self, squad: u32) -> Self {
        Self { records: self.records.split_front(squad), marks: self.marks.split_front(squad), ..*self }
    }

    pub fn column(&mut self, squad: u32) -> Option<Column<'_>> {
        let record = self.records.get_mut(squad).first_mut()?;
        let route = record.route(self.paths.get(squad));
        Some(Column { record, route, marks: self.marks.get_mut(squad), stations: self.stations.get(squad) })
    }
}
