//! Deals: a squad that is held up asks whether it and its blocker would lose less by planning the other way round.

use super::Rounds;
use super::review::{Planner, follows};
use crate::math::min;
use crate::state::State;
use crate::traffic::*;

/// A squad offers a deal if it loses more than this, and then none for so many seconds unless it is about to collide.
const WORTH_ASKING: Cost = WAIT;
const TRUCE_SECONDS: f32 = 4.0;
/// A deal has to gain this many seconds, so that two squads do not trade places for ever.
const LEAST_GAIN: f32 = 0.6;
/// How much more the time of a squad of higher priority counts.
const PRECEDENCE: f32 = 10.0;
/// After waiting this many seconds, a squad's time counts double.
const FAIR_SECONDS: f32 = 15.0;

/// Two squads whose best plans collide for this many beats cannot pass each other where they meet.
const HOPELESS: i32 = 4;

/// The lanes in which the one that offers still has to mind the other: "I go first", "both keep right", "both keep left".
const DEALS: [LaneSet; 3] = [0, (1 << (MIDDLE + 3)) - 1, !((1 << (MIDDLE - 2)) - 1)];

impl Planner {
    pub(super) fn wants_deal(&self, plan: &Schedule, collides: bool) -> bool {
        collides || (plan.cost > WORTH_ASKING && self.booking.truce <= 0.0)
    }

    /// What a plan loses, in weighed seconds.
    fn loss(&self, plan: &Schedule, other: &Self) -> f32 {
        let rank = if self.booking.manners.priority > other.booking.manners.priority { PRECEDENCE } else { 1.0 };
        f32::from(plan.cost) / f32::from(WAIT) * self.booking.beat * rank * (1.0 + self.booking.waited / FAIR_SECONDS)
    }
}

impl State<'_> {
    /// `plan` is what `own` has just booked. Its chart is the desk's first.
    #[inline(never)]
    pub(super) fn offer_deals(
        &mut self,
        mut own: Planner,
        plan: Schedule,
        partner: u32,
        desk: &mut Desk,
        rounds: &mut Rounds<'_>,
    ) {
        let Desk { charts: [own_chart, their_chart], clashes: [own_clashes, their_clashes, trial], search } = desk;
        let (own_party, their_party) = (Party::squad(own.squad), Party::squad(partner));
        // One that has a new order has its own review first, in which it claims its destination.
        let order = self.marches.get(partner).filter(|_| self.takes_part(partner)).map(|march| march.progress.plans);
        let Some(booked) =
            self.traffic.booked(their_party).filter(|it| it.marches() && Some(it.booking.order) == order)
        else {
            return;
        };
        // A squad does not look out for those behind it, so it would not keep to a deal with one.
        let is_behind = |own: Booked<'_>| follows(own, booked.booking.origin, &booked.outline(0.0));
        if self.traffic.booked(own_party).is_some_and(is_behind) {
            return;
        }
        let Some(mut theirs) = self.chart(partner, their_chart, rounds).filter(|it| !it.is_committed) else { return };
        self.mark_others(&own, Some(their_party), own_chart, own_clashes, rounds);
        let their_blocker = self.mark_others(&theirs, Some(own_party), their_chart, their_clashes, rounds);

        // Each plan of ours is priced with the partner's best answer to it.
        let answer = |plan: &Schedule, trial: &mut Clashes, search: &mut Search, rounds: &mut Rounds<'_>| {
            let (booking, beats, count) = own.write(&own_chart.course, plan);
            let offered =
                self.other(&theirs, Booked { booking: &booking, beats: beats.get(..count).unwrap_or_default() });
            *trial = *their_clashes;
            let hinders = their_chart.mark(self.backend, &offered, trial, &mut rounds.operations).is_some();
            let answer = theirs.solve(their_chart, trial, search, rounds);
            (own.loss(plan, &theirs) + theirs.loss(&answer, &own), *plan, answer, hinders)
        };
        let mut best = answer(&plan, trial, search, rounds);
        best.0 -= LEAST_GAIN;
        let other = self.other(&own, booked);
        let crosses = other.booked.outline(0.0).heading().dot(own_chart.course.sections[0].heading).abs() < 0.5;
        for lanes in DEALS.into_iter().take(if crosses { 1 } else { DEALS.len() }) {
            *trial = *own_clashes;
            if lanes != 0 {
                own_chart.mark(self.backend, &Other { lanes, ..other }, trial, &mut rounds.operations);
            }
            let offer = own.solve(own_chart, trial, search, rounds);
            if own.loss(&offer, &theirs) < best.0 && offer.cells != plan.cells {
                let deal = answer(&offer, trial, search, rounds);
                best = if deal.0 < best.0 { deal } else { best };
            }
        }
        let (_, plan, answer, hinders) = best;
        own.booking.truce = TRUCE_SECONDS;
        let kept = theirs.booking.blocker().filter(|&party| party != own_party || hinders);
        theirs.booking.blocker = kept.or(hinders.then_some(own_party)).or(their_blocker).map_or(0, |party| party.0 + 1);
        // A deal does not put off the partner's own review, or a run of deals would keep it from claiming its destination.
        let due = booked.booking.due;
        self.book(&own, &own_chart.course, &plan);
        self.book(&theirs, &their_chart.course, &answer);
        if let Some(booking) = self.traffic.booking_mut(their_party) {
            booking.due = min(booking.due, due);
        }
        let collisions = (i32::from(plan.cost) + i32::from(answer.cost)) / i32::from(COLLISION);
        self.consider_retreat([own.squad, partner], hinders && collisions >= HOPELESS, rounds);
    }
}
