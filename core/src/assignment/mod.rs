//! Optimal assignment of units to slots.
//!
//! In order: no requirement or lock is broken, as many units as possible are placed, and the total cost is least. The
//! cost of a unit in a slot is [`Score::total`].
//!
//! Every slot has a price, and every placed unit holds the slot whose cost plus price is least for it. That makes the
//! placed units optimal among themselves whatever the prices are, so prices may start anywhere: `seed` guesses them,
//! `auction` refines them and places most units, and `search` places the rest by shortest augmenting paths (Jonker and
//! Volgenant, 1987). Costs are computed as they are scanned, so memory is linear.

mod advance;
mod auction;
mod plain;
mod scan;
mod score;
mod search;
mod seed;
mod solver;
mod spacing;
mod stored;
#[cfg(test)]
mod tests;

pub use plain::{AssignOptions, AssignSlot, AssignUnit, Assignment, assign, assign_scratch_size};
pub use score::{Bonuses, Score};
pub(crate) use score::{score, shift};
pub(crate) use solver::Solver;

use crate::math::Vec3;

/// The most distinct roles in one solve.
pub(crate) const MAX_ROLES: usize = 64;
/// The most units, and the most slots, in one solve.
pub(crate) const MAX_SIZE: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitInput {
    pub position: Vec3,
    /// Below [`Problem::roles`].
    pub role: u8,
    /// The index of the slot it holds now.
    pub current: Option<u16>,
    /// It takes `current` or nothing. Without a current slot this means nothing.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotInput {
    pub position: Vec3,
    pub weight: f32,
    /// From the last solve, for a repair.
    pub price: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Problem {
    /// The distance between neighbouring slots, which scales the bonuses.
    pub spacing: f32,
    pub bonuses: Bonuses,
    /// Zero means one role that may take any slot.
    pub roles: usize,
    /// Skips moving the units as a whole onto the formation.
    pub in_formation: bool,
    /// Starts from the slots' prices. That changes the time taken, never the total cost.
    pub repair: bool,
}

/// Where assignment puts a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The index of its slot.
    Slot(u32),
    /// Its role allows no slot, or not the one it is locked to.
    NoLegalSlot,
    /// Every slot that it may take went to another unit.
    NoFreeSlot,
}
