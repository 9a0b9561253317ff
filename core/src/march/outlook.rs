//! A march as traffic sees it: the way ahead, beyond the ribbon too, and the two changes that traffic makes to a path.

use super::fit::usable;
use super::path::{Leg, point_at, stretch_at};
use super::ribbon::{Ribbon, StationFlags};
use super::{MarchRecord, Marches, ProgressFlags, Terrain, Waypoint, WaypointFlags};
use crate::math::{Point, Vec2, Vec3, max, min};
use crate::memory::SliceExt;

/// A march whose ribbon is laid.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'o> {
    pub march: &'o MarchRecord,
    /// The pivot's point on the path.
    pub origin: Point,
    ribbon: Ribbon<'o>,
    leg: Leg<'o>,
}

/// The way at one place. Distances aside are to the right of the anchor.
pub(crate) struct Prospect {
    /// From the outlook's origin.
    pub anchor: Vec3,
    pub heading: Vec2,
    pub free: [f32; 2],
    /// The lanes: as they are, or as they would be without walls.
    pub band: [f32; 2],
}

impl Marches<'_> {
    pub fn outlook(&self, squad: u32) -> Option<Outlook<'_>> {
        let (march, path) = (self.get(squad)?, self.paths.get(squad));
        let is_laid = march.progress.flags.contains(ProgressFlags::PLANNED);
        let ribbon = Ribbon::new(self.stations.get(squad).front(march.progress.laid as usize)).filter(|_| is_laid)?;
        let leg = march.leg(path, ribbon.at(march.progress.place).heading());
        Some(Outlook { march, origin: point_at(path, march.order.along), ribbon, leg })
    }

    /// Has a squad go to `point` first, and from there on with its order. Returns whether there was room for that.
    pub fn detour(&mut self, squad: u32, point: Point) -> bool {
        if self.paths.room() < 2 {
            return false;
        }
        let first = self.forget_corners(squad);
        let pace = self.paths.get(squad).at_or_zero(first).pace;
        let flags = WaypointFlags::GOAL | WaypointFlags::UNROUTED | WaypointFlags::SHORT;
        let is_made = self.paths.insert(squad, first, Waypoint::new(point, pace, flags)).is_ok();
        self.reroute(squad);
        is_made
    }

    /// Has a squad make do with another end of its path, which was chosen for it to face this way.
    pub fn move_goal(&mut self, squad: u32, point: Point, facing: Vec2) {
        self.forget_corners(squad);
        if let Some(march) = self.get_mut(squad) {
            march.order.facing = facing;
        }
        if let Some(goal) = self.paths.get_mut(squad).last_mut() {
            (goal.position, goal.flags) = (point, goal.flags | WaypointFlags::PARTIAL);
        }
        self.reroute(squad);
    }
}

impl Outlook<'_> {
    /// From the pivot to the end of the leg.
    pub fn remaining(&self) -> f32 {
        max((self.leg.end - self.march.order.along) as f32, 0.0)
    }

    /// The pace ordered, or zero.
    pub fn ordered_pace(&self) -> f32 {
        super::waypoint_after(self.leg.path, self.march.order.along).pace
    }

    /// Where the leg ends, and how the squad will face there.
    pub fn destination(&self) -> (Point, Vec2) {
        let ([_, onward], facing) = (self.leg.outer_headings, self.march.order.facing.direction());
        (point_at(self.leg.path, self.leg.end), facing.filter(|_| self.is_last_leg()).unwrap_or(onward))
    }

    pub fn is_last_leg(&self) -> bool {
        self.leg
            .path
            .last()
            .is_some_and(|last| last.along <= self.leg.end && !last.flags.contains(WaypointFlags::RECURS))
    }

    /// Whether the host named only the end of this leg, which is the last, and left the way to the library.
    pub fn ends_at_goal(&self) -> bool {
        self.is_last_leg() && self.leg.path.last().is_some_and(|last| last.flags.contains(WaypointFlags::GOAL))
    }

    pub fn is_on_detour(&self) -> bool {
        let ahead = self.leg.path.iter().skip(stretch_at(self.leg.path, self.march.order.along) + 1);
        ahead.take_while(|point| point.along <= self.leg.end).any(|point| point.flags.contains(WaypointFlags::SHORT))
    }

    fn pivot_distance(&self) -> f32 {
        (self.march.order.along - self.march.progress.origin_along) as f32
    }

    /// How far along the way from the pivot the last unit and the first one are.
    pub fn under(&self) -> [f32; 2] {
        let (progress, ribbon) = (&self.march.progress, self.ribbon);
        progress.span.map(|place| {
            let beyond = min(place, 0.0) + max(place - ribbon.end(), 0.0);
            ribbon.at(place).between(|station| station.along) + beyond * progress.spacing - self.pivot_distance()
        })
    }

    /// The place on the ribbon that is `along` ahead of the pivot.
    fn place(&self, along: f32) -> f32 {
        let progress = &self.march.progress;
        self.ribbon.place_where(self.pivot_distance() + along, progress.place + along / progress.spacing, |it| it.along)
    }

    /// The ribbon `along` ahead of the pivot, with its lanes as they are. It runs on straight past its ends.
    pub fn lanes(&self, along: f32) -> Prospect {
        let section = self.ribbon.at(self.place(along));
        let (heading, beyond) = (section.heading(), self.pivot_distance() + along - section.between(|it| it.along));
        let anchor =
            (self.march.progress.origin - self.origin) + section.behind.anchor.lerp(section.ahead.anchor, section.part);
        Prospect {
            anchor: anchor + (heading * beyond).with_height(0.0),
            heading,
            free: [section.between(|it| it.free[0]), section.between(|it| it.free[1])],
            band: [0.0, 1.0].map(|edge| section.between(|it| it.lane(edge))),
        }
    }

    /// The way `along` ahead of the pivot, with the least room within `half` of there, and the lanes that it wishes for.
    pub fn survey(&self, along: f32, half: f32, terrain: Option<&Terrain<'_>>) -> Prospect {
        let (progress, stations) = (&self.march.progress, self.ribbon.stations());
        let wished = |wish: f32| [wish + progress.build.left, wish + progress.build.right];
        if stations.last().is_some_and(|last| self.pivot_distance() + along <= last.along) {
            let (place, lanes) = (self.place(along), self.lanes(along));
            let near = |side: f32| (place + side * half / progress.spacing + 0.5) as usize;
            let known = stations
                .iter()
                .take(near(1.0).saturating_add(1))
                .skip(near(-1.0))
                .filter(|it| it.flags.contains(StationFlags::KNOWN));
            let free = known.fold(lanes.free, |[left, right], it| [max(left, it.free[0]), min(right, it.free[1])]);
            return Prospect {
                free: usable(free, &progress.build),
                band: wished(self.ribbon.at(place).between(|it| it.wish)),
                ..lanes
            };
        }
        let sample = self.leg.sample(self.march.order.along + f64::from(along));
        let found =
            terrain.and_then(|it| it.free_width(sample.anchor, sample.heading, half, progress.reach, &progress.build));
        let free = found.map_or([-1e9, 1e9], |found| usable(found.free, &progress.build));
        Prospect { anchor: sample.anchor - self.origin, heading: sample.heading, free, band: wished(sample.wish) }
    }
}
