//! Marching along a path.
//!
//! An order only edits the [`path`]. The squad's job then [`lay`]s a [`ribbon`] of cross-sections along it, which the
//! ground ([`terrain`]) or the host ([`survey`]) measures, and [`fit`]s the formation into their free width. Each step
//! aims the units along their [`lanes`], sets the [`pace`] by their lag, and near the goal lets them [`finish`]. Before a narrow
//! place their files [`merge`]. Keeping bodies apart is left to avoidance.

mod advice;
mod build;
mod editing;
mod finish;
mod fit;
mod islands;
mod lanes;
mod lay;
mod links;
mod marcher;
mod merge;
mod order;
mod outlook;
mod pace;
mod path;
mod rails;
mod ribbon;
mod routing;
mod stride;
mod survey;
mod terrain;

pub(crate) use advice::advised_pace;
pub(crate) use build::{Build, Density, FEWEST_STATIONS, FUNNEL, LEAST_SPACING, MOST_STATIONS};
pub(crate) use fit::{DRIFT, STEEPEST};
pub(crate) use marcher::{Marcher, MarcherFlags};
pub use order::{Hindrance, MarchPhase};
pub(crate) use order::{Manner, MarchRecord, Order, Progress, ProgressFlags, Signal, SignalFlags, Walls};
pub(crate) use outlook::{Outlook, Prospect};
pub(crate) use pace::HURRY;
pub(crate) use path::{SAME_POINT, Waypoint, WaypointFlags, point_at, waypoint_after};
use ribbon::Ribbon;
pub(crate) use ribbon::{Station, StationFlags};
pub(crate) use routing::Router;
pub(crate) use terrain::Terrain;

use crate::body::Bodies;
use crate::intent::Member;
use crate::math::{Point, Vec2, Vec3};
use crate::memory::{Carver, Pool, PoolPart, SliceExt, Usage, image, prefetch_lines};
use crate::simd::Backend;
use crate::steering::{Aim, Workspace};

/// What a job leaves for the end of the step, in a squad's `raised`.
pub(crate) mod raise {
    /// The pivot has reached the end of its leg. If another follows, so have the units.
    pub const REACHED: u32 = 1 << 1;
    pub const BLOCKED: u32 = 1 << 2;
    /// A marcher has `MarcherFlags::REPORT`.
    pub const STRAGGLER: u32 = 1 << 3;
    /// Units would be nearer to each other's slots.
    pub const REASSIGN: u32 = 1 << 4;
    pub const FORMED: u32 = 1 << 5;
    /// What holds only for the order that the job carried out.
    pub const OF_THE_ORDER: u32 = REACHED | BLOCKED | FORMED;
}

/// What a squad's march has to know of the step, the squad and its surroundings.
pub(crate) struct Conditions<'c> {
    pub seconds: f32,
    pub tick: u32,
    pub backend: Backend,
    pub bodies: &'c Bodies<'c>,
    pub terrain: Option<&'c Terrain<'c>>,
    /// The squad's pivot, and the way that its formation faces.
    pub pivot: Point,
    pub heading: Vec2,
    /// Whether units may trade slots in a turn, and the cosine of a turn in which they always do.
    pub trades_slots: bool,
    pub about_face_cosine: f32,
    /// Seconds that the squad waits for a unit.
    pub patience: f32,
    pub flies: bool,
    pub arrive_distance: f32,
    pub catch_up: f32,
    pub stall_seconds: f32,
}

impl Conditions<'_> {
    /// The aim of a member whose slot stands still.
    #[inline(always)]
    fn standing_at(&self, target: Vec3) -> Aim {
        let (facing, zero, fast) = (self.heading.with_height(0.0), Vec3::ZERO, f32::MAX);
        Aim {
            target,
            prediction: zero,
            facing,
            goal: target,
            feed: zero,
            speed_limit: fast,
            top_speed: fast,
            catch_up: self.catch_up,
        }
    }

    /// How far above the pivot the surface is, at `offset` from it.
    fn rise(&self, ribbon: Ribbon<'_>, progress: &Progress, to_pivot: Vec3, offset: Vec2) -> f32 {
        let (place, aside) = ribbon.track(to_pivot + offset.with_height(0.0), progress.place, progress.spacing, 0.0);
        let section = ribbon.at(place);
        let rise = section.between(|station| station.point(aside).z) - to_pivot.z;
        let found = self
            .terrain
            .filter(|_| !section.is_level())
            .and_then(|it| it.surface_at(self.pivot + offset.with_height(rise)));
        found.map_or(rise, |found| (found - self.pivot).z)
    }
}

/// A marching squad, for one job.
pub(crate) struct Marching<'m> {
    pub record: &'m mut MarchRecord,
    path: &'m [Waypoint],
    marchers: &'m mut [Marcher],
    stations: &'m mut [Station],
}

/// What [`Marching::guide`] leaves to its caller.
pub(crate) struct Guided {
    pub raised: u32,
    /// Whether the members walk straight to their slots, and should arrive together.
    pub together: bool,
    /// The share of the slots' least spacing that is sure to be left between targets. Zero promises nothing.
    pub spacing: f32,
}

impl Marching<'_> {
    /// Aims every member, and advances the march.
    pub fn guide(&mut self, work: &mut Workspace<'_>, members: &[Member], conditions: &Conditions<'_>) -> Guided {
        let is_loose = self.record.order.manner.contains(Manner::LOOSE);
        match self.record.phase() {
            MarchPhase::Forming => Guided { raised: 0, together: self.form(work, members, conditions), spacing: 0.0 },
            _ if self.is_gliding() => {
                Guided { raised: self.glide(work, members, conditions), together: !is_loose, spacing: 0.0 }
            }
            _ => self.march(work, members, conditions),
        }
    }

    pub fn is_gliding(&self) -> bool {
        self.record.progress.flags.contains(ProgressFlags::GLIDING)
    }
}

/// Every pool is owned by squad index.
pub(crate) struct Marches<'a> {
    /// One for a marching squad.
    pub records: Pool<'a, MarchRecord>,
    pub paths: Pool<'a, Waypoint>,
    pub marchers: Pool<'a, Marcher>,
    /// Room for a ribbon. [`Progress::laid`] says how much of it is in use.
    pub stations: Pool<'a, Station>,
    /// The squad whose way is looked for first in the next step.
    pub cursor: u32,
    /// The most of `capacities.corridor_stations` that was in use after a ribbon grew.
    pub station_peak: u32,
}

image!(Marches<'_>: records, paths, marchers, stations, cursor);

/// The stations under a squad of the usual size.
const STATIONS_UNDER: usize = 20;
/// A station takes the memory of this many of `capacities.corridor_stations`.
const STATION_COST: u32 = 2;

impl<'a> Marches<'a> {
    /// `units` is the most that can march at one time.
    pub fn new(carver: &mut Carver<'a>, squads: u32, units: u32, marches: u32, points: u32, stations: u32) -> Self {
        let stations = (stations / STATION_COST).saturating_add(marches.saturating_mul(FEWEST_STATIONS as u32));
        Self {
            records: Pool::new(carver, squads, marches, "capacities.marches"),
            paths: Pool::new(carver, squads, points, "capacities.path_points"),
            marchers: Pool::new(carver, squads, units, "capacities.marches"),
            stations: Pool::new(carver, squads, stations, "capacities.corridor_stations"),
            cursor: 0,
            station_peak: 0,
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
        self.marchers.truncate(squad, 0);
        self.stations.truncate(squad, 0);
    }

    /// Gives a march room for up to `wanted` stations, and leaves the fewest for every march that could still start.
    pub fn grow_ribbon(&mut self, squad: u32, wanted: usize) {
        let (held, spare) = (
            self.stations.get(squad).len(),
            self.stations.room().saturating_sub(FEWEST_STATIONS * self.records.room()),
        );
        let _ = self.stations.resize(squad, wanted.min(held + spare).max(held).max(FEWEST_STATIONS));
        self.station_peak = self.station_usage().peak;
    }

    /// The use of `capacities.corridor_stations`.
    pub fn station_usage(&self) -> Usage {
        let (pool, marches) = (self.stations.usage(), self.records.usage());
        let beyond_fewest =
            |stations: u32, marches: u32| STATION_COST * stations.saturating_sub(marches * FEWEST_STATIONS as u32);
        let (live, capacity) = (beyond_fewest(pool.live, marches.live), beyond_fewest(pool.capacity, marches.capacity));
        Usage { live, peak: self.station_peak.max(live), capacity }
    }

    /// Keeps one marcher for each member of a marching squad.
    pub fn sync(&mut self, squad: u32, members: &[Member]) {
        if self.get(squad).is_some() {
            let kept = Marcher::retain(self.marchers.get_mut(squad), members);
            // The pool has room for every unit.
            Marcher::spread(self.marchers.resize(squad, members.len()).unwrap_or_default(), kept, members);
        }
    }

    /// Has the host asked again about every station.
    pub fn survey_again(&mut self, squad: u32) {
        let laid = self.get(squad).map_or(0, |march| march.progress.laid as usize);
        self.stations.get_mut(squad).front_mut(laid).iter_mut().for_each(Station::survey_again);
    }

    /// Asks for the memory of a squad's path, and of the stations under it.
    pub fn prefetch_under(&self, squad: u32) {
        let Some(&MarchRecord { progress: Progress { span: [tail, _], .. }, .. }) = self.get(squad) else { return };
        prefetch_lines::<STATIONS_UNDER>(self.stations.get_inline(squad).as_ptr().wrapping_add(tail as usize), 0);
        prefetch_lines::<4>(self.paths.get_inline(squad).as_ptr(), 0);
    }

    /// The points of the path that lie ahead of the pivot.
    pub fn ahead(&self, squad: u32) -> impl Iterator<Item = Point> {
        let along = self.get(squad).map_or(f64::MAX, |record| record.order.along);
        self.paths.get(squad).iter().filter(move |point| point.along > along).map(|point| point.position)
    }

    /// All marches, to be split among jobs.
    pub fn part(&mut self) -> MarchesPart<'_> {
        let (records, marchers, stations) = (self.records.part(), self.marchers.part(), self.stations.part());
        MarchesPart { records, marchers, stations, paths: &self.paths }
    }
}

/// The marches of the squads that one job owns.
pub(crate) struct MarchesPart<'p> {
    records: PoolPart<'p, MarchRecord>,
    marchers: PoolPart<'p, Marcher>,
    stations: PoolPart<'p, Station>,
    paths: &'p Pool<'p, Waypoint>,
}

impl MarchesPart<'_> {
    /// Splits off the marches of the squads below `squad`.
    pub fn split_front(&mut self, squad: u32) -> Self {
        let (records, marchers) = (self.records.split_front(squad), self.marchers.split_front(squad));
        Self { records, marchers, stations: self.stations.split_front(squad), paths: self.paths }
    }

    /// Asks for the memory of the next squads' marches: the second one's record, and what the first one's points to.
    #[inline(always)]
    pub fn prefetch_after(&self, squad: u32) {
        let next = squad.wrapping_add(1);
        prefetch_lines::<4>(self.records.get(next.wrapping_add(1)).as_ptr(), 0);
        let Some(&MarchRecord { progress: Progress { span: [tail, _], laid, .. }, .. }) =
            self.records.get(next).first()
        else {
            return;
        };
        let stations = self.stations.get(next).as_ptr();
        prefetch_lines::<STATIONS_UNDER>(stations.wrapping_add(tail as usize), 0);
        prefetch_lines::<2>(stations.wrapping_add((laid as usize).saturating_sub(2)), 0);
        prefetch_lines::<4>(self.paths.get_inline(next).as_ptr(), 0);
        prefetch_lines::<8>(self.marchers.get(next).as_ptr(), 0);
    }

    pub fn get_mut(&mut self, squad: u32) -> Option<Marching<'_>> {
        Some(Marching {
            record: self.records.get_mut(squad).first_mut()?,
            path: self.paths.get(squad),
            marchers: self.marchers.get_mut(squad),
            stations: self.stations.get_mut(squad),
        })
    }
}
