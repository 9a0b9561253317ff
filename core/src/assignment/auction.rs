//! Bidding for slots (Bertsekas, 1988), which places most units with one scan each.
//!
//! A unit bids its cheapest slot up until the next cheapest is as good. Such bids are exact: whoever holds a slot after
//! them is optimally placed. In a large, hard problem, rough auctions first improve the prices. Their bids add a step,
//! which shrinks from one auction to the next, and only their prices are kept.

use pulp::Simd;

use super::Solver;
use super::scan::{Choice, Costs};
use super::solver::{NONE, VACANCY, WAITING, stage};
use crate::math::{max, min};
use crate::memory::SliceExt;
use crate::simd::{Floats, Least, Mask};

/// Units that bid on the same prices, so that the processor can overlap their scans.
const BATCH: usize = 16;
/// Rounds of exact bids before searches take over.
const EXACT_ROUNDS: u32 = 2;
/// The fewest units for which rough auctions pay.
const ROUGH_SIZE: u32 = 96;
/// How much smaller each rough auction's step is than the last.
const SHRINK: f32 = 0.25;
/// A rough auction ends after this many bids for each unit.
const ROUGH_BIDS: u32 = 16;

impl Solver<'_> {
    /// Frees every slot that is not locked, and queues its unit with the waiting ones.
    pub(super) fn open_auction(&mut self, step: f32) {
        let mut free = 0;
        for (owner, price) in self.owners.front_mut(self.at.slots as usize).iter_mut().zip(&*self.prices) {
            if price.is_finite() {
                if let Some(unit) = self.units.get_mut(*owner as usize) {
                    unit.slot = WAITING;
                }
                *owner = NONE;
                free += 1;
            }
        }
        let mut queued = 0;
        for (index, unit) in (0..self.at.units).zip(&*self.units) {
            self.queue.put(queued as usize, index);
            queued += u32::from(unit.slot == WAITING);
        }
        let at = &mut self.at;
        (at.stage, at.step, at.free, at.queued, at.cursor, at.kept) = (stage::BID, step, free, queued, 0, 0);
        (at.rounds, at.bids, at.vacancies) = (0, 0, if step > 0.0 { free.saturating_sub(queued) } else { 0 });
    }

    /// Takes one batch of bids, or ends the round. Returns the scans it made.
    #[inline(always)]
    pub(super) fn bid<S: Simd>(&mut self, simd: S) -> Option<u32> {
        if self.at.cursor >= self.at.queued {
            if self.at.vacancies > 0 && self.at.bids < ROUGH_BIDS * self.at.units {
                self.bid_for_vacancy(simd);
                return Some(2);
            }
            self.end_round(simd);
            return Some(0);
        }
        let mut at = self.at;
        let costs = Costs::new(simd, &at, [self.x, self.y, self.z, self.fits])?;
        let (prices, owners) = (self.prices.get_mut(..costs.width())?, self.owners.get_mut(..costs.width())?);
        let (units, queue) = (&mut *self.units, &mut *self.queue);
        let mut bids = [(0, Choice::default(), 0.0); BATCH];
        let bidders = queue.get(at.cursor as usize..at.queued as usize)?.front(BATCH);
        for (&index, bid) in bidders.iter().zip(&mut bids) {
            let unit = units.get(index as usize)?;
            // In a repair most units stay, and proving that takes less than choosing.
            let staying = if at.repair == 0 { None } else { costs.staying(unit, prices) };
            let choice = match staying {
                Some(best) if !costs.undercuts(unit, prices, best) => Choice { slot: unit.current, best, second: best },
                _ => costs.choose(unit, prices),
            };
            let price = prices.at(choice.slot as usize);
            let raised = min(price + (choice.second - choice.best) + at.step, at.dearest);
            *bid = (index, choice, max(raised, price));
        }
        let count = bidders.len() as u32;
        for &(index, Choice { slot, best, .. }, offer) in bids.iter().take(count as usize) {
            let unit = units.get_mut(index as usize)?;
            unit.least = best;
            if best == f32::INFINITY {
                // Locks hold all the slots that it may take.
                unit.slot = NONE;
                continue;
            }
            let (price, owner) = (prices.get_mut(slot as usize)?, owners.get_mut(slot as usize)?);
            let wins = (*owner == NONE) | (offer > *price + 0.5 * at.step);
            let (winner, loser) = if wins { (index, *owner) } else { (*owner, index) };
            // A taken slot is a hair dearer, so that among equals a free slot is met first.
            (*price, *owner) = (if wins { offer + at.rounding } else { *price }, winner);
            unit.slot = slot;
            if let Some(unit) = units.get_mut(loser as usize) {
                unit.slot = WAITING;
            }
            queue.put(at.kept as usize, loser);
            at.kept += u32::from(loser < VACANCY);
            at.vacancies += u32::from(loser == VACANCY);
            at.free = at.free.saturating_sub((loser == NONE).into());
        }
        (at.cursor, at.bids) = (at.cursor + count, at.bids.saturating_add(count));
        self.at = at;
        if at.repair != 0 && at.kept > 2 + at.bids / 8 {
            // The units have moved too far for the old prices to help.
            (self.at.stage, self.at.repair) = (stage::SEED, 0);
        }
        Some(count)
    }

    /// A spare slot's worth of nobody takes the cheapest slot. All vacancies are alike, so their prices rise together.
    #[inline(always)]
    fn bid_for_vacancy<S: Simd>(&mut self, simd: S) {
        let (width, splat) = (self.width(), |value| Floats::splat(simd, value));
        let prices = S::as_mut_simd_f32s(self.prices.front_mut(width)).0;
        let slots = S::as_simd_f32s(self.worth).0.iter().zip(S::as_simd_u32s(self.owners).0);
        let (vacancy, mut least) = (simd.splat_u32s(VACANCY), Least::new(simd));
        for (&price, (&worth, &owner)) in prices.iter().zip(slots.clone()) {
            let vacant = Mask(simd, simd.equal_u32s(owner, vacancy));
            least.see(vacant.select(splat(f32::INFINITY), Floats(simd, price) + Floats(simd, worth)));
        }
        let (slot, level) = (least.first().0 as usize, min(least.second() + self.at.step, self.at.dearest));
        for (price, (&worth, &owner)) in prices.iter_mut().zip(slots) {
            let vacant = Mask(simd, simd.equal_u32s(owner, vacancy));
            let floor = vacant.select(splat(level) - Floats(simd, worth), splat(f32::MIN));
            *price = Floats(simd, *price).max(floor).1;
        }
        let (loser, at) = (self.owners.at(slot), &mut self.at);
        self.prices.put(slot, max(self.prices.at(slot), level - self.worth.at(slot)));
        self.owners.put(slot, VACANCY);
        (at.vacancies, at.bids) = (at.vacancies - 1, at.bids + 1);
        at.free = at.free.saturating_sub((loser == NONE).into());
        if let Some(unit) = self.units.get_mut(loser as usize) {
            unit.slot = WAITING;
            self.queue.put(at.kept as usize, loser);
            at.kept = at.units.min(at.kept + 1);
        }
    }

    #[inline(always)]
    fn end_round<S: Simd>(&mut self, simd: S) {
        let at = &mut self.at;
        (at.queued, at.cursor, at.kept, at.rounds) = (at.kept, 0, 0, at.rounds.saturating_add(1));
        let (open, size) = (at.queued.min(at.free), at.units.min(at.slots));
        if at.step > 0.0 {
            // The last few units take the most bids, and change the prices least.
            if open <= size / 64 || at.bids >= ROUGH_BIDS * at.units {
                at.auctions = at.auctions.saturating_sub(1);
                let step = if at.auctions > 0 { at.step * SHRINK } else { 0.0 };
                self.level_prices(simd);
                self.open_auction(step);
            }
        } else if at.auctions > 0 && size >= ROUGH_SIZE && open > size / 8 {
            let step = at.first_step;
            self.open_auction(step);
        } else if at.rounds >= EXACT_ROUNDS || open == 0 {
            at.stage = stage::PLACE;
        }
    }
}
