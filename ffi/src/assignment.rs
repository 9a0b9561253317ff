//! Optimal assignment without a world.

use core::ffi::c_void;

use maniple::{AssignOptions, AssignSlot, AssignUnit, Bonuses, Outcome};

use crate::support::*;
use crate::*;

/// Instead of a slot index: the unit's role allows no slot, or not the one it is locked to.
pub const MANIPLE_ASSIGN_NO_LEGAL_SLOT: i32 = -2;
/// Instead of a slot index: every slot that the unit may take went to another.
pub const MANIPLE_ASSIGN_NO_FREE_SLOT: i32 = -1;
/// In `fits`: the role may not take the slot.
pub const MANIPLE_ASSIGN_FORBIDDEN: u8 = 255;

/// An assignment problem. Give units and slots in a stable order, since that settles ties.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleAssignDesc {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The rows of each `unit_` column. At most 4,096.
    pub unit_count: u32,
    /// The rows of each `slot_` column. At most 4,096.
    pub slot_count: u32,
    /// The rows of `fits`. At most 64. Zero means one role that may take any slot.
    pub role_count: u32,
    /// The axes and unit of the positions and the spacing.
    pub space: ManipleSpace,
    /// The distance between neighbouring slots. Zero, the default, derives it as the mean distance from a slot to its
    /// nearest neighbour.
    pub spacing: f32,
    /// The bonus for each unit of a slot's weight. Bonuses are multiples of the spacing, from 0 to 1,000, and are
    /// squared in the cost. 3 by default.
    pub weight_bonus: f32,
    /// The bonus for each slot tag that a unit's role prefers. 2 by default.
    pub preferred_bonus: f32,
    /// The bonus for keeping one's slot. 0.25 by default.
    pub stay_bonus: f32,
    /// Boolean: the units stand in the formation already, so they are not first moved onto it as a whole.
    pub in_formation: u32,
    /// Must be zero.
    pub reserved: u32,
    /// Where each unit stands.
    pub unit_positions: ManipleVectors,
    /// Optional `uint32_t`: each unit's row of `fits`. 0 if left out.
    pub unit_roles: ManipleColumn,
    /// Optional `int32_t`: the index of the slot that each unit holds now, or any negative number for none.
    pub unit_slots: ManipleColumn,
    /// Optional `uint32_t` boolean: the unit takes the slot it holds or nothing. Ignored for a unit that holds none.
    pub unit_locks: ManipleColumn,
    /// Where each slot is, in the same frame as the units.
    pub slot_positions: ManipleVectors,
    /// Optional `float`: heavier slots fill first. At most 1e6 either way. 1 if left out.
    pub slot_weights: ManipleColumn,
    /// Optional `float`: the prices from the last solve. With them and `unit_slots`, a solve after a small change is
    /// much faster. The result is optimal whatever they hold.
    pub slot_prices: ManipleColumn,
    /// For each role in turn, a byte for each slot: how many of its tags the role prefers, or
    /// `MANIPLE_ASSIGN_FORBIDDEN`.
    pub fits: *const u8,
    /// Working memory, at any alignment and with any content. Nothing in it is kept between calls.
    pub scratch: *mut c_void,
    /// The bytes at `scratch`: at least `maniple_assign_scratch_size`.
    pub scratch_size: usize,
}

impl Growable for ManipleAssignDesc {}

/// Fills `size` bytes at `desc` with an empty problem in `space`, with the default bonuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_assign_desc_defaults(
    desc: *mut ManipleAssignDesc,
    size: usize,
    space: ManipleSpace,
) -> ManipleResult {
    let Bonuses { weight: weight_bonus, preferred: preferred_bonus, stay: stay_bonus, .. } = Bonuses::default();
    let made = ManipleAssignDesc { space, weight_bonus, preferred_bonus, stay_bonus, ..zeroed() };
    unsafe { defaults(desc, size, space.units_per_metre, |_| made) }
}

/// The bytes of scratch memory that `maniple_assign` needs, or 0 if a count is past its limit.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_assign_scratch_size(unit_count: u32, slot_count: u32, role_count: u32) -> usize {
    maniple::assign_scratch_size(unit_count as usize, slot_count as usize, role_count as usize).unwrap_or(0)
}

/// Assigns units to slots optimally: it breaks no requirement or lock, places as many units as it can, and minimises
/// the sum of squared distances less bonuses.
///
/// `slots` receives an `int32_t` for each unit: a slot index, `MANIPLE_ASSIGN_NO_LEGAL_SLOT` or
/// `MANIPLE_ASSIGN_NO_FREE_SLOT`. The optional `prices` receives a `float` for each slot. They may be the same memory
/// as `unit_slots` and `slot_prices`. `error` is optional.
///
/// Errors: `MANIPLE_ERROR_LIMIT_EXCEEDED`; `MANIPLE_ERROR_BUFFER_TOO_SMALL` for the scratch memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_assign(
    desc: *const ManipleAssignDesc,
    slots: ManipleColumnOut,
    prices: ManipleColumnOut,
    error: *mut ManipleError,
) -> ManipleResult {
    unsafe { plain(error, || assign(&descriptor(desc, "desc")?, slots, prices)) }
}

unsafe fn assign(desc: &ManipleAssignDesc, slots_out: ManipleColumnOut, prices_wanted: ManipleColumnOut) -> Result {
    let [unit_count, slot_count, role_count] = [desc.unit_count, desc.slot_count, desc.role_count].map(|n| n as usize);
    let needed = maniple::assign_scratch_size(unit_count, slot_count, role_count)?;
    require(desc.reserved == 0, "reserved", "must be zero")?;
    let mut options = AssignOptions::new(desc.space.get()?);
    options.spacing = desc.spacing;
    options.bonuses.weight = desc.weight_bonus;
    options.bonuses.preferred = desc.preferred_bonus;
    options.bonuses.stay = desc.stay_bonus;
    options.in_formation = boolean(desc.in_formation, "in_formation")?;
    options.repair = !desc.slot_prices.data.is_null();
    unsafe {
        options.fits = slice(desc.fits, role_count * slot_count, "fits")?;
        let roles = desc.unit_roles.optional::<u32>(unit_count, "unit_roles")?;
        let held = desc.unit_slots.optional::<i32>(unit_count, "unit_slots")?;
        let locks = desc.unit_locks.optional::<u32>(unit_count, "unit_locks")?;
        locks.iter().try_for_each(|lock| boolean(lock, "unit_locks").map(|_| ()))?;
        let standing = desc.unit_positions.rows(unit_count, "unit_positions")?;
        let units = (0..unit_count).map(move |row| {
            let mut unit = AssignUnit::new(standing.point(row).unwrap_or_default());
            unit.role = roles.get(row).unwrap_or(0);
            unit.current = held.get(row).and_then(|slot| u32::try_from(slot).ok());
            unit.locked = locks.get(row) == Some(1);
            unit
        });
        let weights = desc.slot_weights.optional::<f32>(slot_count, "slot_weights")?;
        let prices = desc.slot_prices.optional::<f32>(slot_count, "slot_prices")?;
        let places = desc.slot_positions.rows(slot_count, "slot_positions")?;
        let slots = (0..slot_count).map(move |row| {
            let mut slot = AssignSlot::new(places.point(row).unwrap_or_default());
            slot.weight = weights.get(row).unwrap_or(slot.weight);
            slot.price = prices.get(row).unwrap_or(0.0);
            slot
        });
        let slots_out = slots_out.rows::<i32>(unit_count, "slots")?;
        let prices_out = prices_wanted.optional::<f32>(slot_count, "prices")?;
        let scratch = slice_out(desc.scratch.cast::<u8>(), desc.scratch_size.min(needed), "scratch")?;

        let extras = [desc.unit_roles, desc.unit_slots, desc.slot_weights, desc.slot_prices];
        let assignment = if extras.iter().all(|column| column.data.is_null()) {
            // Asking each row for columns that are absent would be a tenth of a small solve.
            let (units, slots) = (standing.points().map(AssignUnit::new), places.points().map(AssignSlot::new));
            maniple::assign(&options, units, slots, scratch)?
        } else {
            maniple::assign(&options, units, slots, scratch)?
        };
        assignment.outcomes().enumerate().for_each(|(row, outcome)| {
            let slot = match outcome {
                Outcome::Slot(slot) => slot as i32,
                Outcome::NoLegalSlot => MANIPLE_ASSIGN_NO_LEGAL_SLOT,
                _ => MANIPLE_ASSIGN_NO_FREE_SLOT,
            };
            slots_out.set(row, slot);
        });
        if !prices_wanted.data.is_null() {
            assignment.prices().enumerate().for_each(|(row, price)| prices_out.set(row, price));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use core::ffi::CStr;
    use core::ptr::null_mut;
    use std::vec;

    use super::*;

    fn column<T>(values: &[T]) -> ManipleColumn {
        ManipleColumn { data: values.as_ptr().cast(), stride: 0 }
    }

    fn out<T>(values: &mut [T]) -> ManipleColumnOut {
        ManipleColumnOut { data: values.as_mut_ptr().cast(), stride: 0 }
    }

    /// Three units 5 km behind a line of three slots that are 2 m apart, in centimetres, far from the origin.
    fn line() -> ManipleAssignDesc {
        static UNITS: [[f64; 3]; 3] = [[1e8, 210.0, 0.0], [1e8, -190.0, 0.0], [1e8, 5.0, 0.0]];
        static SLOTS: [[f32; 3]; 3] = [[1.005e8, -200.0, 0.0], [1.005e8, 0.0, 0.0], [1.005e8, 200.0, 0.0]];
        let mut desc = zeroed::<ManipleAssignDesc>();
        let space = maniple_space(MANIPLE_SPACE_UNREAL);
        assert_eq!(unsafe { maniple_assign_desc_defaults(&raw mut desc, size_of_val(&desc), space) }, MANIPLE_OK);
        let scratch_size = maniple_assign_scratch_size(3, 3, 2);
        ManipleAssignDesc {
            unit_count: 3,
            slot_count: 3,
            unit_positions: ManipleVectors { data: UNITS.as_ptr().cast(), stride: 0, scalar: MANIPLE_SCALAR_F64 },
            slot_positions: ManipleVectors { data: SLOTS.as_ptr().cast(), stride: 0, scalar: MANIPLE_SCALAR_F32 },
            scratch: vec![0xAAu8; scratch_size + 1].leak()[1..].as_mut_ptr().cast(),
            scratch_size,
            ..desc
        }
    }

    fn solve(desc: ManipleAssignDesc) -> [i32; 3] {
        let mut slots = [9; 3];
        assert_eq!(unsafe { maniple_assign(&raw const desc, out(&mut slots), zeroed(), null_mut()) }, MANIPLE_OK);
        slots
    }

    #[test]
    fn units_five_kilometres_away_keep_their_order() {
        assert_eq!(solve(line()), [2, 0, 1]);
    }

    #[test]
    fn roles_and_locks_outrank_distance() {
        const NO: u8 = MANIPLE_ASSIGN_FORBIDDEN;
        let roles = |fits: &'static [u8; 6], roles: &'static [u32; 3]| ManipleAssignDesc {
            role_count: 2,
            fits: fits.as_ptr(),
            unit_roles: column(roles),
            ..line()
        };
        assert_eq!(solve(roles(&[0, 0, 0, 0, NO, NO], &[1, 0, 0])), [0, 1, 2]);
        assert_eq!(solve(roles(&[0, 0, 0, NO, NO, NO], &[1, 0, 0])), [MANIPLE_ASSIGN_NO_LEGAL_SLOT, 0, 1]);
        assert_eq!(solve(roles(&[0, 0, 0, 0, NO, NO], &[1, 1, 0])), [MANIPLE_ASSIGN_NO_FREE_SLOT, 0, 1]);
        let locked = ManipleAssignDesc { unit_slots: column(&[-1, 2, -1]), unit_locks: column(&[0, 1, 1]), ..line() };
        assert_eq!(solve(locked), [1, 2, 0]);
    }

    #[test]
    fn bonuses_scale_with_the_derived_spacing() {
        // A lone unit is moved onto the middle slot. The outer one costs s², and 9 s² for each unit of weight buys that.
        let lone =
            |weights: &[f32; 3]| solve(ManipleAssignDesc { unit_count: 1, slot_weights: column(weights), ..line() });
        assert_eq!(lone(&[1.10, 1.0, 1.0]), [1, 9, 9]);
        assert_eq!(lone(&[1.12, 1.0, 1.0]), [0, 9, 9]);
    }

    #[test]
    fn a_repair_may_read_and_write_the_same_arrays() {
        let (mut slots, mut prices) = ([-1i32; 3], [f32::NAN; 3]);
        let (slots_out, prices_out) = (out(&mut slots), out(&mut prices));
        let mut desc = line();
        (desc.unit_slots.data, desc.slot_prices.data) = (slots_out.data, prices_out.data);
        for count in [3, 2] {
            desc.unit_count = count;
            assert_eq!(unsafe { maniple_assign(&raw const desc, slots_out, prices_out, null_mut()) }, MANIPLE_OK);
        }
        assert_eq!(slots, [2, 0, 1]);
        assert!(prices.iter().all(|price| price.is_finite()));
    }

    #[test]
    fn bad_input_is_named_and_writes_nothing() {
        let lost = ManipleVectors { data: [[f32::NAN; 3]; 3].as_ptr().cast(), stride: 0, scalar: MANIPLE_SCALAR_F32 };
        let invalid = MANIPLE_ERROR_INVALID_ARGUMENT;
        let cases = [
            (ManipleAssignDesc { unit_count: 4097, ..line() }, MANIPLE_ERROR_LIMIT_EXCEEDED, "units:"),
            (ManipleAssignDesc { role_count: 65, ..line() }, MANIPLE_ERROR_LIMIT_EXCEEDED, "roles:"),
            (ManipleAssignDesc { scratch_size: 100, ..line() }, MANIPLE_ERROR_BUFFER_TOO_SMALL, "scratch:"),
            (ManipleAssignDesc { scratch: null_mut(), ..line() }, invalid, "scratch:"),
            (ManipleAssignDesc { role_count: 1, ..line() }, invalid, "fits:"),
            (ManipleAssignDesc { spacing: -1.0, ..line() }, invalid, "spacing:"),
            (ManipleAssignDesc { stay_bonus: f32::NAN, ..line() }, invalid, "bonuses.stay:"),
            (ManipleAssignDesc { unit_positions: lost, ..line() }, invalid, "units.position:"),
            (ManipleAssignDesc { slot_positions: lost, ..line() }, invalid, "slots.position:"),
            (ManipleAssignDesc { slot_weights: column(&[f32::INFINITY; 3]), ..line() }, invalid, "slots.weight:"),
            (ManipleAssignDesc { unit_roles: column(&[0, 0, 1]), ..line() }, invalid, "units.role:"),
            (ManipleAssignDesc { unit_slots: column(&[0, 3, 1]), ..line() }, invalid, "units.current:"),
            (ManipleAssignDesc { unit_locks: column(&[0, 2, 1]), ..line() }, invalid, "unit_locks:"),
        ];
        for (desc, code, argument) in cases {
            let (mut slots, mut error) = ([9; 3], zeroed::<ManipleError>());
            assert_eq!(unsafe { maniple_assign(&raw const desc, out(&mut slots), zeroed(), &raw mut error) }, code);
            let message = unsafe { CStr::from_ptr(error.message.as_ptr()) }.to_str().unwrap();
            assert!(message.starts_with(argument), "{message}");
            assert_eq!(slots, [9; 3]);
        }
    }
}
