//! Traffic's stage of a step: who is reviewed when, and what each march is told.

mod deal;
mod destination;
mod retreat;
mod review;
mod standing;
mod way;

use bytemuck::Zeroable;

use super::{AHEAD, State};
use crate::body::GroupKind;
use crate::ground::Surface;
use crate::handle::Key;
use crate::intent::GroupFlags;
use crate::march::{MarchPhase, MarchRecord, ProgressFlags, Signal, SignalFlags, Terrain};
use crate::math::{MAX_COORDINATE, MAX_LENGTH, Vec2, clamp, max};
use crate::memory::{SliceExt, prefetch_lines};
use crate::squad::SquadFlags;
use crate::traffic::{BEATS, BookingFlags, Bounds, Desk, Party};

/// The operations that a step may spend unless the host says otherwise: some, and more for each march.
const BUDGET: u32 = 100_000;
const BUDGET_PER_MARCH: u32 = 4000;
/// A squad is reviewed when it is this many seconds ahead of its booking or behind it, but no more often than that.
const TOLERANCE_SECONDS: f32 = 0.5;

/// Seconds by which units follow a change of their lanes.
const TRAILING_SECONDS: f32 = 0.45;
/// A shift that is under way changes by at least this many of the units' radii at a time.
const SHIFT_GRAIN: f32 = 0.25;

/// What one step's reviews share.
struct Rounds<'s> {
    ground: Option<&'s Surface<'s>>,
    operations: u32,
}

impl State<'_> {
    /// Reviews the squads that are due, as far as the budget goes, and has every march follow its booking.
    #[inline]
    pub fn direct_traffic(&mut self, seconds: f32, ground: Option<&Surface<'_>>) {
        if self.crowd.is_on() && self.marches.records.usage().live > 0 {
            self.run_traffic(seconds, ground);
        } else if !self.traffic.squads.is_empty() || !self.traffic.sweeps.is_empty() {
            self.stop_traffic();
        }
    }

    #[inline(never)]
    fn run_traffic(&mut self, seconds: f32, ground: Option<&Surface<'_>>) {
        let (squads, trains) = (self.units.groups.len() as u32, self.followers.groups.len() as u32);
        for train in 0..trains {
            self.age_standing(Party::train(train), seconds);
        }
        let mut any_due = false;
        for squad in 0..squads {
            let later = squad.wrapping_add(AHEAD);
            prefetch_lines::<3>(self.traffic.beats.get_inline(later).as_ptr(), 0);
            prefetch_lines::<3>(self.traffic.squads.as_ptr().wrapping_add(later as usize), 0);
            prefetch_lines::<4>(self.squads.table.items().as_ptr().wrapping_add(later as usize), 0);
            match self.takes_part(squad) {
                true => any_due |= self.age_marching(squad, seconds),
                false => self.age_standing(Party::squad(squad), seconds),
            }
        }
        if any_due {
            self.index_bookings();
            self.review_those_due(squads, &mut Rounds { ground, operations: 0 });
        }
        for squad in 0..squads {
            self.signal(squad);
        }
        self.lay_sweeps();
    }

    /// Drops every booking, and lets all marches go their own ways.
    #[inline(never)]
    fn stop_traffic(&mut self) {
        for squad in 0..self.traffic.squads.len() as u32 {
            self.traffic.forget(Party::squad(squad));
            if let Some(march) = self.marches.get_mut(squad) {
                march.progress.signal = Signal::zeroed();
            }
        }
        self.traffic.squads.truncate(0);
        self.traffic.trains.truncate(0);
        self.traffic.sweeps.truncate(0);
    }

    /// The ground as a squad sees it.
    fn terrain<'t>(&self, squad: u32, ground: Option<&'t Surface<'t>>) -> Option<Terrain<'t>> {
        let polygon = self.squads.table.items().get(squad as usize).map_or(0, |it| it.polygon);
        ground.map(|surface| Terrain::new(surface, self.navigation.settings(GroupKind::Squad, squad)).near(polygon))
    }

    /// Whether a squad is on its way over the ground.
    fn takes_part(&self, squad: u32) -> bool {
        let is_active = |it: &crate::squad::SquadRecord| it.flags.contains(SquadFlags::ACTIVE | SquadFlags::MARCHING);
        self.squads.table.items().get(squad as usize).is_some_and(is_active)
            && self.marches.get(squad).is_some_and(|march| march.phase() == MarchPhase::Marching)
            && self.units.groups.get(squad as usize).is_some_and(|group| !group.flags.contains(GroupFlags::FLYING))
            && !self.units.members.get(squad).is_empty()
    }

    /// The march of a squad whose ribbon follows its path.
    fn laid_march(&self, squad: u32) -> Option<&MarchRecord> {
        self.marches.get(squad).filter(|it| it.progress.flags.contains(ProgressFlags::PLANNED) && it.progress.laid >= 2)
    }

    /// Returns whether a marching squad is due for review.
    fn age_marching(&mut self, squad: u32, seconds: f32) -> bool {
        let party = Party::squad(squad);
        if !self.traffic.booked(party).is_some_and(|booked| booked.marches()) {
            // Until its turn comes, the others see it where it is.
            self.age_standing(party, seconds);
            return self.is_due(squad);
        }
        let moves = self.marches.get(squad).map_or(0.0, |march| march.progress.speed);
        let Some(booking) = self.traffic.booking_mut(party) else { return false };
        (booking.age, booking.due, booking.truce) =
            (booking.age + seconds, booking.due - seconds, max(booking.truce - seconds, 0.0));
        // Patience returns more slowly than it goes, so that a squad which has begun to push gets through.
        let waits = if booking.blocker != 0 && moves < 0.1 * booking.pace { seconds } else { -seconds };
        (booking.waited, booking.stuck) = (max(booking.waited + waits, 0.0), max(booking.stuck + waits, 0.0));
        self.is_due(squad)
    }

    fn is_due(&self, squad: u32) -> bool {
        let Some((booked, march)) = self.traffic.booked(Party::squad(squad)).zip(self.laid_march(squad)) else {
            return false;
        };
        let booking = booked.booking;
        let has_drifted =
            || (booking.progress(march.order.along) - booked.advance(0.0)).abs() > TOLERANCE_SECONDS * booking.pace;
        !booked.marches()
            || booking.order != march.progress.plans
            || booking.due <= 0.0
            || (booking.age > TOLERANCE_SECONDS && has_drifted())
    }

    fn index_bookings(&mut self) {
        let (squads, trains) = (self.traffic.squads.len() as u32, self.traffic.trains.len() as u32);
        self.traffic.booked.clear((squads + trains) as usize);
        for party in (0..squads).map(Party::squad).chain((0..trains).map(Party::train)) {
            let Some(booked) = self.traffic.booked(party).filter(|it| it.booking.flags.contains(BookingFlags::PRESENT))
            else {
                continue;
            };
            let (origin, mut bounds) = (booked.booking.origin, booked.booking.bounds);
            // One that has a new order may book anywhere within reach, later in this step.
            let march = party.as_squad().and_then(|squad| self.laid_march(squad));
            if march.is_some_and(|march| !booked.marches() || march.progress.plans != booked.booking.order) {
                bounds = bounds.join(Bounds::at(Vec2::ZERO).grown(BEATS as f32 * self.top_speed_of(party.index())));
            }
            self.traffic.booked.insert(origin, bounds, party.0);
        }
    }

    /// Takes the squads in turn, from where the last step's budget ran out. It always reviews one.
    fn review_those_due(&mut self, squads: u32, rounds: &mut Rounds<'_>) {
        let automatic = BUDGET.saturating_add(BUDGET_PER_MARCH.saturating_mul(self.marches.records.usage().live));
        let budget = if self.tuning.traffic_budget > 0 { self.tuning.traffic_budget } else { automatic };
        // The crowd's copy of the bodies is made after this, so its memory is free.
        let (first, peers) = (self.traffic.rota.next.min(squads), core::mem::take(&mut self.crowd.peers));
        let bytes = bytemuck::try_cast_slice_mut::<_, u8>(peers).unwrap_or_default().front_mut(size_of::<Desk>());
        let desk: &mut [Desk] = bytemuck::try_cast_slice_mut(bytes).unwrap_or_default();
        for squad in (first..squads).chain(0..first) {
            let Some(desk) = desk.first_mut().filter(|_| rounds.operations < budget) else { break };
            if self.is_due(squad) && self.takes_part(squad) {
                self.review(squad, desk, rounds);
                self.traffic.rota.next = squad + 1;
            }
        }
        self.crowd.peers = peers;
    }

    /// Tells a march how far aside to be and how fast to go, to keep to its booking.
    fn signal(&mut self, squad: u32) {
        let Some((booked, march)) = self.traffic.booked(Party::squad(squad)).zip(self.marches.get_mut(squad)) else {
            return;
        };
        let (booking, progress) = (booked.booking, &mut march.progress);
        let signal = &mut progress.signal;
        (signal.flags, signal.held_by) = (SignalFlags::empty(), Key::NULL);
        if !booked.marches() || booking.order != progress.plans || !progress.flags.contains(ProgressFlags::PLANNED) {
            return;
        }
        // Units trail their lanes, so the squad moves out a little early.
        let (now, soon) = (booked.shift(0.0), booked.shift(TRAILING_SECONDS));
        let shift = if soon.abs() > now.abs() { soon } else { now };
        // The march fits its whole ribbon again for each new shift.
        if (shift - signal.shift).abs() > SHIFT_GRAIN * progress.build.mean_radius || now == soon {
            signal.shift = clamp(shift, -MAX_COORDINATE as f32, MAX_COORDINATE as f32);
        }
        signal.flags.set(SignalFlags::WAITS, booking.age < booking.busy_until);
        if booking.age < booking.waits_until {
            signal.flags.insert(SignalFlags::LIMITED);
            let due = booked.advance(booking.beat) - booking.progress(march.order.along);
            signal.pace_limit = clamp(due / booking.beat, 0.0, MAX_LENGTH);
            signal.held_by =
                booking.blocker().and_then(Party::as_squad).map_or(Key::NULL, |it| self.squads.table.key_at(it));
        }
    }
}
