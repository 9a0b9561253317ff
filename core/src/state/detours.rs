//! The start of a step, for members that cannot walk straight to their targets.

use super::{AHEAD, State};
use crate::body::{GroupKind, Motion};
use crate::detours::{AT_HEIGHT, Detour, DetourFlags};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Extent, Filter, PathQuery, Surface};
use crate::intent::{GroupFlags, Member, MemberFlags};
use crate::march::ProgressFlags;
use crate::math::Point;
use crate::memory::{SliceExt, prefetch};
use crate::squad::SquadFlags;

/// A member looks for its target once in this many steps.
const LOOK_STEPS: u32 = 8;
/// A member that has a lane or a trail to follow looks only once it has stalled for this many seconds.
const PATIENCE: f32 = 0.1;
/// A detour is found again when its target has moved this many metres.
const OUTDATED: f32 = 2.0;
/// The most operations of one search, and what it costs besides its own.
const MOST_OPERATIONS: u32 = 8192;
const OVERHEAD: u32 = 24;

const ON_DETOUR: MemberFlags = MemberFlags::DETOUR.union(MemberFlags::NO_WAY);

/// A member that is being looked at.
#[derive(Clone, Copy)]
struct Stray {
    member: Member,
    body: Motion,
    target: Point,
    filter: Filter,
    extent: Extent,
    is_stuck: bool,
}

impl Stray {
    fn sees(&self, ground: &Surface<'_>, point: Point) -> bool {
        let Motion { position, radius, .. } = self.body;
        // Off the ground there is no path to find either.
        let spot = ground.locate(position, self.extent, self.filter);
        spot.is_none_or(|spot| ground.leads_straight(spot, point, radius, self.extent.height, self.filter))
    }

    fn is_at_target(&self) -> bool {
        let away = self.target - self.body.position;
        away.level().length() < self.body.radius && away.z.abs() < AT_HEIGHT
    }
}

impl State<'_> {
    /// Moves the detours on, ends those that have served, and finds the ground's way for members that need one.
    pub fn plan_detours(&mut self, ground: Option<&Surface<'_>>) {
        if !self.detours.list.is_empty() {
            self.advance_detours(ground);
        }
        let Some(ground) = ground.filter(|_| self.capacities.path_nodes > 0) else { return };
        let mut budget = self.path_budget();
        for kind in [GroupKind::Squad, GroupKind::Train] {
            for group in 0..self.roster(kind).groups.len() as u32 {
                let later = group.wrapping_add(AHEAD);
                let members = self.roster(kind).members.get_inline(later).iter().skip(self.first_look(later));
                members.step_by(LOOK_STEPS as usize).for_each(|member| prefetch(&raw const member.flags, 0));
                self.look_for_strays(ground, kind, group, &mut budget);
            }
        }
    }

    fn stray(&self, body: u32) -> Option<Stray> {
        let record = self.bodies.record_at(body);
        let ((kind, group), &member) = (record.group.get()?, self.member(&record)?);
        let (settings, group) = (self.navigation.settings(kind, group), self.roster(kind).groups.get(group as usize)?);
        let is_stuck = member.is_stuck(group.stall_seconds);
        let (body, target) = (*self.bodies.motions.get(body as usize)?, group.origin + member.target);
        Some(Stray { member, is_stuck, body, target, filter: Filter(settings.filter), extent: settings.body_extent() })
    }

    fn change_flags(&mut self, body: u32, change: impl FnOnce(&mut MemberFlags)) {
        if let Some(member) = self.member_mut(&self.bodies.record_at(body)) {
            change(&mut member.flags);
        }
    }

    #[inline(never)]
    fn advance_detours(&mut self, ground: Option<&Surface<'_>>) {
        let mut kept = 0;
        for index in 0..self.detours.list.len() {
            let mut detour = self.detours.list.at(index);
            let Some(stray) = self.stray(detour.body).filter(|it| it.member.flags.contains(MemberFlags::DETOUR)) else {
                continue;
            };
            let was_on_link = detour.is_on_link();
            detour.advance(stray.body.position, stray.body.radius);
            let goes_on = self.goes_on(&detour, &stray, ground);
            self.change_flags(detour.body, |flags| {
                let is_on_link = goes_on && detour.is_on_link();
                if is_on_link != was_on_link {
                    flags.set(MemberFlags::ON_LINK, is_on_link);
                    flags.insert(MemberFlags::RESEND);
                }
                flags.remove(if goes_on { MemberFlags::empty() } else { ON_DETOUR });
            });
            if goes_on {
                self.detours.list.put(kept, detour);
                kept += 1;
            }
        }
        self.detours.list.truncate(kept);
    }

    fn goes_on(&self, detour: &Detour, stray: &Stray, ground: Option<&Surface<'_>>) -> bool {
        if detour.flags.contains(DetourFlags::FROM_HOST) {
            // A target that has not moved may be within reach, and still round a corner.
            let has_come = stray.is_at_target() && (stray.target - detour.target).length() > stray.body.radius;
            return !detour.is_over() && !stray.is_stuck && !has_come;
        }
        let Some(ground) = ground else { return false };
        let looks = self.clock.tick.wrapping_add(detour.body).is_multiple_of(2) && !detour.is_on_link();
        (!detour.is_over() || detour.flags.contains(DetourFlags::NO_WAY))
            && !(looks && stray.sees(ground, stray.target))
    }

    /// The place of a group's first member that looks in this step.
    fn first_look(&self, group: u32) -> usize {
        (self.clock.tick.wrapping_add(group) % LOOK_STEPS) as usize
    }

    fn look_for_strays(&mut self, ground: &Surface<'_>, kind: GroupKind, group: u32, budget: &mut u32) {
        let roster = self.roster(kind);
        let Some(record) = roster.groups.get(group as usize).filter(|it| !it.flags.contains(GroupFlags::FLYING)) else {
            return;
        };
        // A squad that is crossing a link has units and slots on either side of it, and its lanes bring them together.
        let march = self.marches.get(group).filter(|_| kind == GroupKind::Squad);
        if march.is_some_and(|march| march.progress.flags.contains(ProgressFlags::LINKS)) {
            return;
        }
        let is_guided = kind == GroupKind::Train
            || self.squads.table.items().get(group as usize).is_some_and(|it| it.flags.contains(SquadFlags::ON_PATH));
        let (origin, first) = (record.origin, self.first_look(group));
        for place in (first..roster.members.get(group).len()).step_by(LOOK_STEPS as usize) {
            let Some(member) = self.roster(kind).members.get(group).get(place).filter(|_| *budget > 0) else { return };
            let is_steered =
                member.flags & (MemberFlags::VALID | MemberFlags::APART | MemberFlags::ON_LINK) == MemberFlags::VALID;
            let is_lost =
                member.stalled > PATIENCE || member.flags.intersects(MemberFlags::CUT_OFF | MemberFlags::DETOUR);
            let is_away = || {
                let Motion { position, radius, .. } = self.bodies.motions.at(member.body as usize);
                ((origin - position) + member.target).length_squared() > radius * radius
            };
            if is_steered
                && (is_lost || (!is_guided && is_away()))
                && let Some(stray) = self.stray(member.body).filter(|stray| self.needs_detour(ground, stray))
            {
                *budget = budget.saturating_sub(OVERHEAD + self.find_detour(ground, &stray));
            }
        }
    }

    fn needs_detour(&self, ground: &Surface<'_>, stray: &Stray) -> bool {
        let Some(detour) = self.detour_of(&stray.member) else {
            return self.detours.list.room() > 0 && !stray.is_at_target() && !stray.sees(ground, stray.target);
        };
        let next = detour.ahead(stray.body.position).next();
        let is_blocked = || next.is_some_and(|next| !stray.sees(ground, stray.body.position + next));
        let may_have_opened = detour.flags.contains(DetourFlags::NO_WAY) && detour.ground != ground.hash() as u32;
        !detour.flags.contains(DetourFlags::FROM_HOST)
            && ((stray.target - detour.target).length() > OUTDATED || may_have_opened || is_blocked())
    }

    /// Returns the operations that it took.
    #[inline(never)]
    fn find_detour(&mut self, ground: &Surface<'_>, stray: &Stray) -> u32 {
        let Stray { body: Motion { position: from, radius, .. }, target: to, filter, extent, .. } = *stray;
        let query =
            PathQuery { from, to, radius, filter, width: 0.0, depth: 0.0, extent, most_operations: MOST_OPERATIONS };
        let mut path = ground.path(&query, &mut self.paths);
        // A lane may run through a pillar, inside which the mesh has an island. The unit then makes for its pivot.
        if let Some(pivot) = self.marching_pivot(stray).filter(|_| path.partial && !path.exhausted) {
            let spent = path.operations;
            path = ground.path(&PathQuery { to: pivot, ..query }, &mut self.paths);
            path.operations += spent;
        }
        let corners = self.paths.waypoints().iter().map(|waypoint| (waypoint.point, waypoint.link()));
        // The first point is where it stands, which counts only if a link starts there.
        let skipped = usize::from(corners.len() > 1 && corners.clone().next().is_some_and(|(_, link)| link.is_none()));
        let mut detour = Detour::new(stray.member.body, from, to, corners.skip(skipped));
        let no_way = path.partial && !path.exhausted && self.has_final_target(ground, stray);
        detour.flags.set(DetourFlags::NO_WAY, no_way && !detour.is_cut_short());
        detour.ground = ground.hash() as u32;
        self.begin_detour(detour, no_way);
        path.operations
    }

    /// The pivot of a unit's squad, while that is on its way.
    fn marching_pivot(&self, stray: &Stray) -> Option<Point> {
        let index = self.bodies.record_at(stray.member.body).group.index(GroupKind::Squad)?;
        self.marches.get(index).filter(|march| march.is_on_path())?;
        self.squads.table.items().get(index as usize).map(|squad| squad.pivot)
    }

    /// Whether a member's target is where it is meant to be. A slot that has yet to be projected may lie in a wall, and so
    /// may a place on a lane.
    fn has_final_target(&self, ground: &Surface<'_>, stray: &Stray) -> bool {
        let Some(index) = self.bodies.record_at(stray.member.body).group.index(GroupKind::Squad) else { return true };
        if self.marching_pivot(stray).is_some() {
            let spot = ground.locate(stray.target, stray.extent, stray.filter);
            return spot.is_some_and(|spot| (spot.point - stray.target).level().length() < stray.body.radius);
        }
        // The target is the last step's, and this one may have moved the slot.
        let squad = self.squads.handle(index);
        let slot = self.squads.get(squad).map(|it| it.pivot + it.basis.apply(stray.member.offset));
        self.projection_settled(squad) && slot.is_ok_and(|slot| (slot - stray.target).length() < stray.body.radius)
    }

    /// Returns false if there is no room.
    fn begin_detour(&mut self, detour: Detour, no_way: bool) -> bool {
        let fits = self.detours.set(detour);
        if let Some(member) = self.member_mut(&self.bodies.record_at(detour.body)).filter(|_| fits) {
            if !member.flags.contains(MemberFlags::DETOUR) || detour.flags.contains(DetourFlags::FROM_HOST) {
                member.stalled = 0.0;
                member.flags.remove(MemberFlags::NEEDS_PATH);
            }
            member.flags.insert(MemberFlags::DETOUR | MemberFlags::RESEND);
            member.flags.set(MemberFlags::NO_WAY, no_way);
        }
        fits
    }

    pub fn detour_of(&self, member: &Member) -> Option<&Detour> {
        self.detours.get(member.body).filter(|_| member.flags.contains(MemberFlags::DETOUR))
    }

    /// Has a unit or a follower walk the host's corners.
    pub fn take_path(&mut self, body: u32, corners: &mut dyn Iterator<Item = Point>) -> Result {
        let in_group = self.bodies.record_at(body).group.get().is_some_and(|(kind, _)| kind != GroupKind::Band);
        let stray = self.stray(body).filter(|stray| in_group && !stray.member.flags.contains(MemberFlags::ON_LINK));
        let stray = stray.ok_or(Error::new(ErrorKind::InvalidState, "body", "is in no group, or is on a link"))?;
        let mut detour = Detour::new(body, stray.body.position, stray.target, corners.map(|corner| (corner, None)));
        detour.flags = DetourFlags::FROM_HOST;
        if self.begin_detour(detour, false) { Ok(()) } else { Err(Error::full("capacities.detours")) }
    }
}
