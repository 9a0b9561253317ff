//! Shortest augmenting paths, one scan at a time, so that a solve can pause after any scan.
//!
//! A search for a unit that finds no free slot has met more units than their slots can hold, and the one whose absence
//! costs least is left out. That keeps requirements as masks. Slots left over at the end are free only because of how
//! the prices were guessed, so each is then won by a vacancy: a unit for which every slot costs the same.

use pulp::{Simd, WithSimd};

use super::Solver;
use super::solver::{NONE, Reached, VACANCY, WAITING, stage};
use crate::math::{max, min};
use crate::memory::SliceExt;
use crate::simd::Backend;

/// The operations charged for a scan besides its cells.
const SCAN_OVERHEAD: u64 = 40;
/// The operations charged for each unit and slot that is frozen and seeded.
const SETUP: u64 = 24;

struct Advance<'s, 'a>(&'s mut Solver<'a>, u64);

impl WithSimd for Advance<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let Self(solver, budget) = self;
        let scan = solver.width() as u64 / 2 + SCAN_OVERHEAD;
        let mut spent = 0;
        loop {
            spent += scan;
            match solver.at.stage {
                stage::SEARCH => solver.search(simd),
                stage::CLAIM => solver.claim(simd),
                stage::PLACE => solver.place(simd),
                stage::VACATE => {
                    solver.vacate();
                    spent += 4 * u64::from(solver.at.slots);
                }
                _ => {
                    solver.seed();
                    let at = &solver.at;
                    spent += SETUP * u64::from(at.units + at.slots) + 4 * u64::from(at.roles * at.slots);
                }
            }
            if spent >= budget || solver.is_idle() {
                return spent;
            }
        }
    }
}

impl Solver<'_> {
    /// Works until the solve is finished, which returns true, or until `budget` is spent. It always makes progress.
    ///
    /// An operation is very roughly half a nanosecond. Neither the count nor the result depends on the vector width, or
    /// on how the work was sliced.
    pub fn advance(&mut self, backend: Backend, budget: &mut u64) -> bool {
        if !self.is_idle() {
            *budget = budget.saturating_sub(backend.run(Advance(self, *budget)));
        }
        self.is_idle()
    }

    /// Moves the cursor past the next waiting unit, and returns that unit.
    #[inline(always)]
    fn next_waiting(&mut self) -> Option<u32> {
        let index = (self.at.cursor..self.at.units).find(|&index| self.units.at(index as usize).slot == WAITING)?;
        self.at.cursor = index + 1;
        Some(index)
    }

    #[inline(always)]
    fn claim<S: Simd>(&mut self, simd: S) {
        let Some(index) = self.next_waiting() else {
            (self.at.stage, self.at.cursor) = (stage::PLACE, 0);
            return;
        };
        let mut unit = self.units.at(index as usize);
        let (slot, value) = self.cheapest(simd, &unit);
        if value == f32::INFINITY {
            unit.slot = NONE;
        } else if self.owners.get(slot as usize) == Some(&NONE) {
            self.take(slot);
            self.owners.put(slot as usize, index);
            unit.slot = slot;
        }
        unit.least = value;
        self.units.put(index as usize, unit);
        self.at.moved = self.at.moved.saturating_add((unit.current != NONE && unit.slot != unit.current).into());
        if self.at.repair != 0 && self.at.moved > 2 + self.at.cursor / 4 {
            self.abandon_repair();
        }
    }

    /// Starts afresh, since the units have moved too far for the old prices to help.
    #[cold]
    fn abandon_repair(&mut self) {
        for (owner, price) in self.owners.front_mut(self.at.slots as usize).iter_mut().zip(&*self.prices) {
            if let Some(unit) = self.units.get_mut(*owner as usize).filter(|_| price.is_finite()) {
                (unit.slot, *owner) = (WAITING, NONE);
                self.at.free = self.at.free.wrapping_add(1);
            }
        }
        (self.at.stage, self.at.repair) = (stage::SEED, 0);
    }

    /// Counts a free slot as taken. It becomes a hair dearer, so that among equals a search meets a free slot first.
    #[inline(always)]
    fn take(&mut self, slot: u32) {
        self.prices.put(slot as usize, self.prices.at(slot as usize) + self.at.rounding);
        self.at.free = self.at.free.saturating_sub(1);
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S) {
        let Some(root) = self.next_waiting() else {
            self.at.stage = if self.at.free == 0 { stage::IDLE } else { stage::VACATE };
            return;
        };
        let unit = self.units.at(root as usize);
        self.distances.front_mut(self.width()).fill(f32::INFINITY);
        self.start(root);
        self.at.loss = -unit.least - self.climb(&unit);
        if self.at.free == 0 {
            self.at.ceiling = self.dearest();
        }
        (self.at.next, self.at.distance) = self.relax(simd, root, &unit, -unit.least);
    }

    #[inline(always)]
    fn start(&mut self, root: u32) {
        let at = &mut self.at;
        (at.stage, at.root, at.reached, at.loser, at.ceiling) = (stage::SEARCH, root, 0, NONE, f32::INFINITY);
    }

    /// The highest cost plus price that a unit pays for a slot it is not locked to.
    #[inline(never)]
    fn dearest(&self) -> f32 {
        (0..self.at.slots).fold(f32::MIN, |most, slot| {
            let unit = self.units.at(self.owners.at(slot as usize) as usize);
            let value = self.value(&unit, slot) + self.climb(&unit);
            if value.is_finite() { max(most, value) } else { most }
        })
    }

    /// Leaves empty the free slots that are cheapest of all, and starts a search for the next vacancy.
    #[inline(never)]
    fn vacate(&mut self) {
        let width = self.width();
        let levels = self.prices.front(width).iter().zip(&*self.worth).map(|(price, worth)| price + worth);
        let lowest = levels.fold(f32::INFINITY, min);
        (self.at.next, self.at.distance, self.at.free, self.at.vacancy_level) = (NONE, f32::INFINITY, 0, lowest);
        let columns = self.prices.iter_mut().zip(&*self.worth).zip(&mut *self.owners).zip(&mut *self.distances);
        for (slot, (((price, worth), owner), distance)) in (0..width as u32).zip(columns) {
            *distance = if price.is_finite() { *price + worth - lowest } else { f32::INFINITY };
            if *owner == NONE && *distance <= 2.0 * self.at.rounding {
                (*owner, *price, *distance) = (VACANCY, f32::INFINITY, f32::INFINITY);
            } else if *owner == NONE && distance.is_finite() {
                self.at.free += 1;
            }
            if *distance < self.at.distance {
                (self.at.next, self.at.distance) = (slot, *distance);
            }
        }
        self.via.front_mut(width).fill(VACANCY);
        self.start(VACANCY);
        if self.at.free == 0 {
            self.at.stage = stage::IDLE;
        }
    }

    /// Reaches the nearest slot, and either ends the search there or goes on through its owner.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S) {
        let (slot, distance) = (self.at.next, self.at.distance);
        let hopeful = distance < self.at.loss + self.at.ceiling && self.at.reached < self.at.slots;
        let Some(&owner) = self.owners.get(slot as usize).filter(|_| hopeful) else { return self.leave_one_out() };
        if owner == NONE {
            self.take(slot);
            return self.augment(slot, distance);
        }
        let unit = self.units.at(owner as usize);
        let offset = distance - self.value(&unit, slot);
        let loss = offset - self.climb(&unit);
        if loss < self.at.loss {
            (self.at.loser, self.at.loss) = (self.at.reached, loss);
        }
        self.reached.put(self.at.reached as usize, Reached { slot, distance, price: self.prices.at(slot as usize) });
        self.at.reached += 1;
        self.prices.put(slot as usize, f32::INFINITY);
        self.distances.put(slot as usize, f32::INFINITY);
        let (next, further) = self.relax(simd, owner, &unit, offset);
        // Rounding must not make a longer path seem shorter.
        (self.at.next, self.at.distance) = (next, max(further, distance));
    }

    /// Ends a search that found no free slot.
    #[inline(never)]
    fn leave_one_out(&mut self) {
        let loser = self.reached.front(self.at.reached as usize).get(self.at.loser as usize).copied();
        let unit = loser.map_or(self.at.root, |loser| self.owners.at(loser.slot as usize));
        if let Some(unit) = self.units.get_mut(unit as usize) {
            unit.slot = NONE;
        }
        let (slot, distance) = loser.map_or((NONE, f32::MIN), |loser| (loser.slot, loser.distance));
        self.augment(slot, distance);
        if self.at.root == VACANCY {
            // A vacancy can take any free slot, so only damaged state comes here.
            self.at.stage = stage::IDLE;
        }
    }

    /// Moves each unit on the path to `slot` one slot along, and raises prices so that all are content again.
    #[inline(always)]
    fn augment(&mut self, mut slot: u32, distance: f32) {
        for reached in self.reached.front(self.at.reached as usize) {
            self.prices.put(reached.slot as usize, reached.price + max(distance - reached.distance, 0.0));
        }
        for _ in 0..=self.at.reached {
            let Some(&via) = self.via.get(slot as usize) else { break };
            self.owners.put(slot as usize, via);
            let Some(unit) = self.units.get_mut(via as usize) else {
                self.at.vacancy_level = self.prices.at(slot as usize) + self.worth.at(slot as usize);
                self.prices.put(slot as usize, f32::INFINITY);
                break;
            };
            slot = core::mem::replace(&mut unit.slot, slot);
        }
        self.at.reached = 0;
        self.at.stage = match self.at.root {
            VACANCY if self.at.free == 0 => stage::IDLE,
            VACANCY => stage::VACATE,
            _ => stage::PLACE,
        };
    }
}
