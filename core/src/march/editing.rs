//! Changes to the path of a march that is under way.

use super::order::ProgressFlags;
use super::path::{SAME_POINT, Waypoint, WaypointFlags, point_at, remove_waypoints, stretch_at, waypoint_after};
use super::{MarchRecord, Marches};
use crate::math::{least, min, most};
use crate::memory::SliceExt;

/// At most this many waypoints are kept behind the ribbon for units that have been left there.
const MOST_BEHIND: usize = 16;

impl Marches<'_> {
    /// How many waypoints are left if the path is cut where the pivot is, and the last of them. A link is not cut.
    pub fn cut_at(&self, squad: u32, along: f64) -> (usize, Waypoint) {
        let path = self.paths.get(squad);
        let (index, next) = (stretch_at(path, along), waypoint_after(path, along));
        let passed = path.at_or_zero(index);
        match () {
            _ if along - passed.along < f64::from(SAME_POINT) || next.along <= along => (index + 1, passed),
            _ if next.flags.contains(WaypointFlags::LINK) => (index + 2, next),
            _ => (index + 2, Waypoint { position: point_at(path, along), along, flags: WaypointFlags::CORNER, ..next }),
        }
    }

    /// Measures a path that has changed, and has the ribbon follow it. Routing goes on past the points that are reached.
    pub fn path_changed(&mut self, squad: u32) {
        let path = self.paths.get_mut(squad);
        Waypoint::measure(path);
        let (first, last) = (path.at_or_zero(0).along, path.last().map_or(0.0, |point| point.along));
        if let Some(MarchRecord { order, progress }) = self.records.get_mut(squad).first_mut() {
            order.along = most(least(order.along, last), first);
            progress.leg = progress.leg.map(|along| most(least(along, last), first));
            let reached = path.iter_mut().take_while(|point| point.along <= order.along);
            reached.for_each(|point| point.flags.remove(WaypointFlags::SHORT));
            progress.flags.insert(ProgressFlags::UNROUTED);
            progress.replan();
        }
    }

    /// Frees the waypoints that no unit needs any more.
    pub fn drop_passed(&mut self, squad: u32) {
        let Some(MarchRecord { order, progress }) = self.records.get_mut(squad).first_mut() else { return };
        let Some(first) = self.stations.get(squad).front(progress.laid as usize).first() else { return };
        let rearmost = self.marchers.get(squad).iter().fold(0.0, |rearmost, marcher| min(rearmost, marcher.place));
        let tail = least(progress.origin_along + f64::from(first.along - progress.smoothing().widest), order.along);
        let path = self.paths.get_mut(squad);
        let needed = stretch_at(path, tail + f64::from(rearmost * progress.spacing));
        let passed = needed.max(stretch_at(path, tail).saturating_sub(MOST_BEHIND));
        let count = path.iter().take(passed).take_while(|point| !point.flags.contains(WaypointFlags::RECURS)).count();
        let left = remove_waypoints(path, 0, count);
        progress.leg = progress.leg.map(|along| most(along, path.at_or_zero(0).along));
        self.paths.truncate(squad, left);
    }

    /// Has the first waypoint of a patrol that the pivot has reached join the end of the path.
    pub fn renew_patrol(&mut self, squad: u32) {
        let (path, Some(march)) = (self.paths.get(squad), self.get(squad)) else { return };
        if !path.last().is_some_and(|last| last.flags.contains(WaypointFlags::RECURS)) {
            return;
        }
        let reached = path.iter().take_while(|point| point.along <= march.order.along);
        let Some((index, &point)) = reached.enumerate().find(|(_, point)| point.flags.contains(WaypointFlags::RECURS))
        else {
            return;
        };
        let flags = (point.flags & (WaypointFlags::GOAL | WaypointFlags::RECURS | WaypointFlags::LINK))
            | WaypointFlags::UNROUTED;
        if self.paths.push(squad, Waypoint { flags, ..point }).is_ok() {
            self.paths
                .get_mut(squad)
                .put(index, Waypoint { flags: point.flags.difference(WaypointFlags::RECURS), ..point });
            self.path_changed(squad);
        } else if index > 0 {
            // In a full pool, the way behind has to go first.
            self.paths.remove(squad, 0);
            self.path_changed(squad);
        }
        self.drop_passed(squad);
    }
}
