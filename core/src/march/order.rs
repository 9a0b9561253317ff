//! A march's own record: what was ordered, and how far that has come.

use bytemuck::{Pod, Zeroable};

use super::Build;
use super::path::{Leg, Smoothing, Waypoint};
use crate::handle::Key;
use crate::math::{Point, Vec2};
use crate::memory::flags;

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
    /// Over a ground, it also goes on once a unit that was held has caught up.
    Blocked = 2,
    /// Its pivot has arrived, and its units are taking their slots.
    Forming = 3,
}

/// What keeps a marching squad below its pace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum Hindrance {
    /// Nothing, but for setting off and stopping.
    #[default]
    None = 0,
    /// The outer file of a bend has farther to go.
    Bend = 1,
    /// Its files do not fit side by side.
    Narrow = 2,
    /// One unit is behind its place.
    Laggard = 3,
    /// It gives way to another squad.
    Squad = 4,
}

flags! {
    Manner: u32 {
        /// The formation faces [`Order::facing`] all the way.
        const KEEPS_FACING = 1;
        /// Each unit goes at its own best speed.
        const LOOSE = 1 << 1;
    }
}

/// What the host ordered, with the path in [`Marches::paths`](super::Marches::paths).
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
    pub manner: Manner,
    pub reserved: u32,
}

impl Order {
    /// The formation's heading in the axes of a way.
    pub(super) fn askew(&self, way: Vec2) -> Vec2 {
        let facing = self.manner.contains(Manner::KEEPS_FACING).then(|| self.facing.direction()).flatten();
        facing.map_or(Vec2::FORWARD, |facing| Vec2::new(facing.dot(way), facing.dot(way.right())))
    }
}

/// What a march knows of walls.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Walls {
    Unknown = 0,
    /// The host answers requests.
    Asked = 1,
    Ground = 2,
}

flags! {
    ProgressFlags: u32 {
        /// The ribbon follows the present path. Without this, the next job lays it again.
        const PLANNED = 1;
        /// The path is new from the pivot on, so the next plan decides whether to wheel into it.
        const TURNS = 1 << 1;
        /// Every station's band and runs fit its free width.
        const FITTED = 1 << 2;
        /// The units walk straight to their final slots.
        const GLIDING = 1 << 3;
        /// Some waypoint is unrouted.
        const UNROUTED = 1 << 4;
        /// The ribbon has lost stations from its tail, so the band of its first one has to stay.
        const TRIMMED = 1 << 5;
        /// The ribbon holds a link.
        const LINKS = 1 << 6;
        /// It holds a place where not all files fit.
        const NARROWS = 1 << 7;
    }
}

flags! {
    SignalFlags: u32 {
        /// [`Signal::pace_limit`] holds.
        const LIMITED = 1;
        /// The squad stays on its ribbon to the end.
        const WAITS = 1 << 1;
    }
}

/// What traffic asks of a march. All zeros asks nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Signal {
    /// Metres that the lanes move to the right. They narrow where that takes them to a wall.
    pub shift: f32,
    pub pace_limit: f32,
    /// The squad that the limit is for.
    pub held_by: Key,
    pub flags: SignalFlags,
}

/// How the order is being carried out. All zeros has the next step plan it afresh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Progress {
    /// The stations' anchors are relative to this point, and their distances to `origin_along`.
    pub origin: Point,
    pub origin_along: f64,
    /// Where the leg starts and ends along the path.
    pub leg: [f64; 2],
    /// A hash of the ground that the path was routed on; zero for none.
    pub ground: u64,
    pub flags: ProgressFlags,
    /// A [`Walls`].
    pub walls: u32,
    /// The count of the host's mesh changes that the stations were measured under.
    pub mesh: u32,
    /// How many stations are laid, and how many have left the tail.
    pub laid: u32,
    pub passed: u32,
    /// Counts plans, so that others can tell that the path has changed.
    pub plans: u32,
    /// Metres between stations, and how far to each side they are measured.
    pub spacing: f32,
    pub reach: f32,
    /// The places on the ribbon, counted in stations: the pivot's, and the rearmost and foremost units'.
    pub place: f32,
    pub span: [f32; 2],
    /// The place that nobody may pass, because the way is closed or not known there.
    pub limit: f32,
    /// The speed of a slot in the open.
    pub speed: f32,
    /// The shift that the stations were fitted with.
    pub fitted_shift: f32,
    /// Seconds since the last review of the slots, without any advance, and with the way ahead unanswered.
    pub review_seconds: f32,
    pub idle_seconds: f32,
    pub unanswered_seconds: f32,
    /// A [`Hindrance`], and the index of the body that is the laggard.
    pub hindrance: u32,
    pub laggard: u32,
    /// What the stations were fitted for.
    pub build: Build,
    pub signal: Signal,
}

impl Progress {
    pub fn walls(&self) -> Walls {
        [Walls::Asked, Walls::Ground].into_iter().find(|&walls| walls as u32 == self.walls).unwrap_or(Walls::Unknown)
    }

    pub fn hindrance(&self) -> Hindrance {
        let all = [Hindrance::Bend, Hindrance::Narrow, Hindrance::Laggard, Hindrance::Squad];
        all.into_iter().find(|&hindrance| hindrance as u32 == self.hindrance).unwrap_or_default()
    }

    /// Has the next job lay the ribbon again.
    pub fn replan(&mut self) {
        self.flags.remove(ProgressFlags::PLANNED | ProgressFlags::GLIDING);
    }

    pub(super) fn smoothing(&self) -> Smoothing {
        let ((widest, between_walls), walled) = (self.build.windows(), self.walls() != Walls::Unknown);
        Smoothing { widest, least: if walled { between_walls } else { widest }, walled }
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

    pub fn set_phase(&mut self, phase: MarchPhase) {
        (self.order.phase, self.progress.idle_seconds) = (phase as u32, 0.0);
    }

    /// Whether the pivot has yet to arrive.
    pub fn is_on_path(&self) -> bool {
        matches!(self.phase(), MarchPhase::Marching | MarchPhase::Blocked)
    }

    pub(super) fn leg<'l>(&self, path: &'l [Waypoint], heading: Vec2) -> Leg<'l> {
        Leg::new(path, self.progress.leg, self.progress.smoothing(), heading)
    }
}
