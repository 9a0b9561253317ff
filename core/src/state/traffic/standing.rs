//! The bookings of groups that do not march: the ground that their places cover, and how the host moves that.

use bytemuck::Zeroable;

use crate::crowd::Manners;
use crate::intent::{GroupFlags, Member, MemberFlags};
use crate::math::{Vec2, max};
use crate::memory::SliceExt;
use crate::squad::SquadFlags;
use crate::state::State;
use crate::traffic::{Booking, BookingFlags, Bounds, DRIFT_SECONDS, Party, Plot};

/// A group that does not march is looked at this often, in seconds.
const LOOK_SECONDS: f32 = 0.5;
/// Metres a second below which it stands.
const STANDSTILL: f32 = 0.2;

impl State<'_> {
    pub(super) fn age_standing(&mut self, party: Party, seconds: f32) {
        if let Some(squad) = party.as_squad().filter(|&squad| !self.traffic.beats.get(squad).is_empty()) {
            self.traffic.forget(Party::squad(squad));
        }
        let bookings = if party.as_squad().is_some() { &mut self.traffic.squads } else { &mut self.traffic.trains };
        let Some(booking) = bookings.reach(party.index()) else { return };
        (booking.age, booking.due) = (booking.age + seconds, booking.due - seconds);
        if booking.due <= 0.0 {
            let old = *booking;
            let new = self.book_standing(party, &old).unwrap_or(Booking::zeroed());
            self.traffic.booking_mut(party).into_iter().for_each(|booking| *booking = new);
        }
    }

    /// The layers and the highest priority among some members, and the first of them.
    pub(super) fn manners_among(&self, members: &[Member]) -> (Manners, u32) {
        let each = members.iter().map(|member| self.crowd.manners_of(member.body));
        (each.reduce(Manners::join).unwrap_or(Manners::zeroed()), members.first().map_or(0, |member| member.body))
    }

    /// The ground that a squad's slots and the units in them cover, forward and right of its pivot.
    pub(crate) fn extent_of(&self, squad: u32) -> Bounds {
        let (members, record) = (self.units.members.get(squad), self.squads.table.items().at(squad as usize));
        let radius = members.iter().fold(0.0, |most, it| max(most, self.bodies.motions.at(it.body as usize).radius));
        let layout = self.squads.catalogue(&self.formations).layout(&record);
        // Until its units are assigned, any slot may be filled.
        let is_new = record.flags.contains(SquadFlags::DUE) || members.iter().all(|member| member.slot_id().is_none());
        let extent = match is_new && !layout.slots.is_empty() {
            true => (0..layout.slots.len()).map(|slot| Bounds::at(layout.offset(slot).level())).reduce(Bounds::join),
            false => members.iter().map(|member| Bounds::at(member.offset.level())).reduce(Bounds::join),
        };
        extent.unwrap_or(Bounds::zeroed()).grown(radius)
    }

    /// `None` for a group that is in nobody's way.
    #[inline(never)]
    fn book_standing(&self, party: Party, old: &Booking) -> Option<Booking> {
        let (index, squad) = (party.index(), party.as_squad());
        let roster = if squad.is_some() { &self.units } else { &self.followers };
        let group = roster.groups.get(index as usize).filter(|group| !group.flags.contains(GroupFlags::FLYING))?;
        let members = roster.members.get(index);
        let was_present = old.flags.contains(BookingFlags::PRESENT);
        let moved = (group.origin - old.origin).level() * (1.0 / old.age);
        let top_speed = self.bodies.motions.at(members.first()?.body as usize).top_speed;
        let march = squad.and_then(|squad| self.marches.get(squad));
        let is_on_path = march.is_some_and(|march| march.is_on_path());
        // The last of a march is no sign that the host moves the squad.
        let drifts = was_present && march.is_none() && (STANDSTILL..=2.0 * top_speed).contains(&moved.length());
        let velocity = if drifts { moved } else { Vec2::ZERO };
        let heading = match squad {
            Some(squad) => self.squads.table.items().get(squad as usize)?.basis.heading(),
            None => velocity.direction().or(old.rest.heading.direction()).unwrap_or(Vec2::FORWARD),
        };
        let disc = |member: &Member| {
            let motion = self.bodies.motions.at(member.body as usize);
            let is_aimed = member.flags.contains(MemberFlags::VALID);
            let place = if is_aimed { member.target } else { motion.position - group.origin }.level();
            Bounds::at(Vec2::new(place.dot(heading), heading.cross(place))).grown(motion.radius)
        };
        let present = members.iter().filter(|member| !member.is_away()).map(disc);
        // Followers and their leader are one group.
        let leader = self.bodies.motions.get(group.leader.index as usize).filter(|_| squad.is_none());
        let extent = present.chain(leader.map(|it| Bounds::at(Vec2::ZERO).grown(it.radius))).reduce(Bounds::join)?;
        let (rest, (manners, spokesman)) = (Plot::new(Vec2::ZERO, heading, extent), self.manners_among(members));
        let mut flags = BookingFlags::PRESENT;
        flags.set(BookingFlags::CLAIMED, !drifts && !is_on_path);
        flags.set(BookingFlags::STANDS, squad.is_some() && !is_on_path);
        Some(Booking {
            origin: group.origin,
            rest,
            velocity,
            bounds: rest.outline().bounds().join(rest.moved(velocity * DRIFT_SECONDS).outline().bounds()),
            // Groups that start together come due at different times.
            due: if was_present || march.is_some() && !is_on_path {
                LOOK_SECONDS
            } else {
                LOOK_SECONDS * (1 + index % 16) as f32 / 16.0
            },
            beat: 1.0,
            pace: velocity.length(),
            span: 2.0 * max(rest.half.x, rest.half.y),
            stuck: if drifts { 0.0 } else { 1e6 },
            manners,
            spokesman,
            flags,
            ..Booking::zeroed()
        })
    }
}
