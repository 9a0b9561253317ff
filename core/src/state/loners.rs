//! The loners' part in the beginning and the end of a step.

use bytemuck::Zeroable;

use super::State;
use crate::body::Motion;
use crate::crowd::{MARGIN, Peer, Wish, between};
use crate::events::{Event, EventKind};
use crate::ground::{Extent, PathQuery, Surface};
use crate::loners::{Loner, LonerFlags, Loners};
use crate::math::Vec3;
use crate::memory::SliceExt;

/// The operations that a step spends on loners' paths, and what a search costs besides its own.
const PATH_BUDGET: u32 = 4000;
const PATH_OVERHEAD: u32 = 24;
/// A band's loners ask once in this many steps whether their places are taken.
const REVIEW_STEPS: u32 = 8;
/// Bodies that have one goal fill this share of the ground round it.
const PACKING: f32 = 0.35;

impl State<'_> {
    /// Finds paths for the loners that have none or have lost theirs. A different band is first in each step.
    #[inline(never)]
    pub fn plan_loners(&mut self, ground: &Surface<'_>) {
        let (bands, mut spent) = (self.loners.roster.groups.len() as u32, 0);
        let (first, stamp) = (self.clock.tick.checked_rem(bands).unwrap_or(0), ground.hash() as u32);
        for band in (first..bands).chain(0..first) {
            let mut place = 0;
            while let Some(skipped) =
                self.loners.orders.get(band).iter().skip(place).position(|loner| loner.needs_path(stamp))
            {
                spent += PATH_OVERHEAD + self.plan_loner(ground, band, place + skipped);
                place += skipped + 1;
                if spent >= PATH_BUDGET {
                    return;
                }
            }
        }
    }

    /// Returns the operations that it took.
    fn plan_loner(&mut self, ground: &Surface<'_>, band: u32, place: usize) -> u32 {
        let Loners { roster, orders, paths } = &mut self.loners;
        let (Some(member), Some(loner)) = (roster.members.get(band).get(place), orders.get_mut(band).get_mut(place))
        else {
            return 0;
        };
        let Motion { position: from, radius, .. } = self.bodies.motions.at(member.body as usize);
        let to = if loner.flags.contains(LonerFlags::DISPLACED) { loner.place() } else { loner.goal };
        let (filter, extent) = (loner.filter, Extent::BODY);
        let query = PathQuery { from, to, radius, filter, width: 0.0, depth: 0.0, extent, most_operations: u32::MAX };
        let path = ground.path(&query, &mut self.paths);
        loner.flags.remove(LonerFlags::LOST | LonerFlags::LINKED | LonerFlags::CARRIED);
        (loner.ground, loner.passed, loner.door) = (ground.hash() as u32, 0, Zeroable::zeroed());
        let [_, corners @ .., end] = self.paths.waypoints() else {
            // It is off the ground, or as near as it can get.
            paths.truncate(member.body, 0);
            if !self.paths.waypoints().is_empty() && path.partial {
                loner.make_do(from, LonerFlags::PARTIAL);
            }
            return path.operations;
        };
        let end = ground
            .locate(end.point, extent, filter)
            .map_or(end.point, |spot| ground.keep_clear(spot, ground.clearance(radius), filter).point);
        if (end - loner.place()).length() > radius {
            loner.flags.remove(LonerFlags::ARRIVED | LonerFlags::URGED);
        }
        loner.shortfall = end - loner.goal;
        let short = path.partial || loner.shortfall.level().length() > 2.0 * loner.arrive_distance;
        loner.flags.set(LonerFlags::PARTIAL, short);
        if !short {
            loner.shortfall = Vec3::new(0.0, 0.0, loner.shortfall.z);
        }
        let points = self.paths.waypoints();
        let link = points.iter().enumerate().find_map(|(near, point)| Some((near, point.link()?)));
        let corners = link.and_then(|(near, _)| points.get(near.min(1)..near + 2)).unwrap_or(corners);
        // Where the corners that fit run out, it finds that it is lost again.
        let room = paths.room() + paths.get(member.body).len();
        let kept = paths.resize(member.body, corners.len().min(room)).unwrap_or_default();
        loner.flags.set(LonerFlags::LINKED, link.is_some() && kept.len() == corners.len());
        loner.link = link.map_or(0, |(_, id)| id);
        kept.iter_mut().zip(corners).for_each(|(point, corner)| *point = corner.point);
        path.operations
    }

    /// Has the loners whose places are taken make do with where they are.
    #[inline(never)]
    pub fn review_loners(&mut self) {
        for band in
            (self.clock.tick % REVIEW_STEPS..self.loners.roster.groups.len() as u32).step_by(REVIEW_STEPS as usize)
        {
            for place in 0..self.loners.orders.get(band).len() {
                let member = self.loners.roster.members.get(band).get(place);
                let Some((body, stalled)) = member.map(|member| (member.body, member.stalled)) else { continue };
                let is_jostled =
                    self.crowd.wishes.at_or_zero(body as usize).flagged & (Wish::JOSTLED | Wish::HEAPED) != 0;
                // One that has arrived does not insist on its place, if others have come to stand round it.
                let is_kept_out = self.crowd.patience.at_or_zero(body as usize).insists()
                    && self.loners.order(&self.bodies, body).is_some_and(Loner::has_arrived);
                if (is_kept_out || is_jostled && self.is_crowded_out(body, stalled))
                    && let Some(loner) = self.loners.orders.get_mut(band).get_mut(place)
                {
                    loner.make_do(
                        self.bodies.motions.at(body as usize).position,
                        LonerFlags::PARTIAL | LonerFlags::DISPLACED,
                    );
                    self.loners.paths.truncate(body, 0);
                }
            }
        }
    }

    /// Whether a loner touches a body that has its place, or one of a heap that has filled the ground round its goal.
    fn is_crowded_out(&self, body: u32, stalled: f32) -> bool {
        let order = self.loners.order(&self.bodies, body).filter(|it| !it.flags.contains(LonerFlags::WISHING));
        let (Some(loner), Some(own)) = (order, self.crowd.peers.get(body as usize)) else { return false };
        let position = self.bodies.motions.at(body as usize).position;
        let to_place = loner.flattened(loner.place() - position);
        // A place that it only made do with is not worth pushing for.
        let resigned = loner.flags.contains(LonerFlags::DISPLACED | LonerFlags::ARRIVED);
        if to_place.length() < if resigned { 1.0 } else { 2.0 } * loner.arrive_distance {
            return false;
        } else if resigned && (to_place.length() < own.radius || stalled > 0.2) {
            return true;
        }
        let (mut taken, mut shared) = (own.wish.flagged & Wish::HEAPED != 0 && loner.has_arrived(), false);
        self.crowd.visit(self.backend, position, own.radius + MARGIN, body, &mut |index, other| {
            let (to, radii) = (between(own, other), own.radius + other.radius);
            let on_floor = to.z.abs() <= self.crowd.settings.floor_height();
            let heeded = self.crowd.manners_of(body).avoids(self.crowd.manners_of(index));
            if on_floor && heeded && loner.flattened(to).length() < radii + 2.0 * MARGIN {
                let place = self.place_of(index, other, body).map(|place| loner.flattened(place - loner.place()));
                let covers = |apart: Vec3| apart.length() < 0.98 * radii - loner.arrive_distance;
                taken |= place.is_some_and(covers) && covers((loner.flattened(to) - to_place) * 0.8);
                shared |= self.shares_goal(loner, index, radii);
            }
            !taken
        });
        // Walls may leave less ground to fill. Waiting in a queue stalls a body too, so it is slow to conclude that.
        let gives_up = stalled > 0.9 && (self.clock.tick / REVIEW_STEPS).wrapping_add(body).is_multiple_of(4);
        taken || shared && !loner.has_arrived() && (gives_up || self.is_full(loner, body, to_place.length()))
    }

    /// The place that a body keeps, if it keeps one against a loner. That one's followers move when it does.
    fn place_of(&self, body: u32, peer: &Peer, against: u32) -> Option<crate::math::Point> {
        let (position, record) = (self.bodies.motions.at(body as usize).position, self.bodies.record_at(body));
        if !peer.wish.is_steered() {
            return (peer.velocity.length() < MARGIN).then_some(position);
        } else if let Some(loner) = self.loners.order(&self.bodies, body) {
            return loner.has_arrived().then(|| loner.place());
        }
        let ((kind, group), member) = (record.group.get()?, self.member(&record)?);
        let group = self.roster(kind).groups.get(group as usize)?;
        let follows = group.leader == self.bodies.handle(against).0;
        (peer.wish.flagged & Wish::SETTLED != 0 && !follows).then(|| group.origin + member.target)
    }

    fn shares_goal(&self, loner: &Loner, other: u32, radii: f32) -> bool {
        let other = self.loners.order(&self.bodies, other).filter(|other| other.has_arrived());
        other.is_some_and(|other| (other.goal - loner.goal).length() < radii)
    }

    /// Whether those who have arrived fill the disc of this radius round a loner's place.
    fn is_full(&self, loner: &Loner, body: u32, radius: f32) -> bool {
        let mut room = PACKING * radius * radius;
        let whole = self.crowd.visit(self.backend, loner.place(), radius, body, &mut |index, other| {
            let distance = loner.flattened(self.bodies.motions.at(index as usize).position - loner.place()).length();
            if other.wish.flagged & Wish::SETTLED != 0 && distance < radius {
                room -= other.radius * other.radius;
            }
            room > 0.0
        });
        !whole
    }

    /// Raises the arrivals that the jobs flagged, in body order.
    pub fn finish_loners(&mut self) {
        let roster = &mut self.loners.roster;
        for (band, group) in (0..).zip(roster.groups.iter_mut()) {
            if core::mem::take(&mut group.raised) == 0 {
                continue;
            }
            for (member, loner) in roster.members.get(band).iter().zip(self.loners.orders.get_mut(band)) {
                if loner.flags.contains(LonerFlags::UNREPORTED) {
                    loner.flags.remove(LonerFlags::UNREPORTED);
                    let body = self.bodies.handle(member.body);
                    let (host_value, value) =
                        (self.bodies.host_value(body.0), loner.flags.contains(LonerFlags::PARTIAL).into());
                    self.events.push(Event { body, host_value, value, ..Event::new(EventKind::BodyArrived) });
                }
            }
        }
    }
}
