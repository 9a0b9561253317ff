//! What must hold between any two calls.

use std::ffi::CStr;
use std::fmt::Debug;
use std::ptr::null;

use maniple_ffi::*;

use crate::handles::Known;
use crate::memory::{list, ok, saved};
use crate::stage::{restore, snapshot_of};

pub fn hash(world: *mut ManipleWorld) -> u64 {
    ok(|hash| unsafe { maniple_state_hash(world, hash) })
}

pub fn rollback_copy(world: *mut ManipleWorld) -> Vec<u8> {
    saved(|to, room, used| unsafe { maniple_rollback_save(world, to, room, used) })
}

/// Whether the world has the hash that it had at a rollback copy. Equal bytes settle that far sooner than hashing does.
pub fn is_as_it_was(world: *mut ManipleWorld, copy: &[u8]) -> bool {
    if rollback_copy(world) == copy {
        return true;
    }
    let now = hash(world);
    assert_eq!(unsafe { maniple_rollback_restore(world, copy.as_ptr().cast(), copy.len()) }, MANIPLE_OK);
    hash(world) == now
}

/// Why the world's last failed call failed.
pub fn message(world: *mut ManipleWorld) -> String {
    let error = ok(|error| unsafe { maniple_last_error(world, error) });
    unsafe { CStr::from_ptr(error.message.as_ptr().cast()) }.to_str().unwrap().to_owned()
}

/// Whether a step or a batch of positions has begun and not finished.
pub fn is_busy(world: *mut ManipleWorld) -> bool {
    unsafe { maniple_attitude_get_rules(world, &mut 0) == MANIPLE_ERROR_BUSY }
}

pub fn audit(world: *mut ManipleWorld, after: &dyn Debug) {
    let result = unsafe { ManipleWorld::audit(world) };
    assert!(matches!(result, Some(Ok(()))), "after {after:?}: {result:?}");
}

pub fn intent(world: *mut ManipleWorld, body: ManipleBody) -> ManipleIntent {
    ok(|intent| unsafe { maniple_intent_get(world, body, intent, size_of::<ManipleIntent>()) })
}

#[track_caller]
fn assert_finite(output: &dyn Debug, point: [f64; 3], others: &[&[f32]]) {
    let finite = point.iter().all(|x| x.is_finite()) && others.iter().copied().flatten().all(|x| x.is_finite());
    assert!(finite, "not finite: {output:?}");
}

/// Checks, through the interface alone, that every output is finite and that no unit has two slots.
pub fn check_outputs(world: *mut ManipleWorld, known: &Known) {
    audit(world, &"a frame");
    for body in known.all() {
        if ok(|exists| unsafe { maniple_body_exists(world, body, exists) }) == 1 {
            let it = intent(world, body);
            assert_finite(&it, it.location, &[&it.velocity, &it.facing, &it.prediction, &[it.speed, it.response]]);
        }
    }
    let mut seated = Vec::new();
    for squad in list(|to, _, room, count| unsafe { maniple_world_get_squads(world, to, room, count) }) {
        let march = ok(|info| unsafe { maniple_squad_get_march(world, squad, info, size_of::<ManipleMarchInfo>()) });
        assert_finite(&march, [0.0; 3], &[&[march.pace, march.remaining]]);
        for slot in list(|to, size, room, count| unsafe {
            maniple_squad_get_slots(world, squad, null(), to, size, room, count)
        }) {
            assert_finite(&slot, slot.pose.position, &[&slot.pose.forward, &slot.pose.up, &slot.navigation_offset]);
            if slot.occupant.bits != 0 {
                let unit =
                    ok(|unit| unsafe { maniple_unit_get(world, slot.occupant, unit, size_of::<ManipleUnitInfo>()) });
                assert_eq!((unit.squad.bits, unit.seat, unit.slot), (squad.bits, MANIPLE_SEAT_SLOT, slot.id));
                assert!(!seated.contains(&slot.occupant.bits), "a unit has two slots");
                seated.push(slot.occupant.bits);
            }
        }
    }
}

/// Checks the debug shapes, and that the world's own snapshot restores it.
pub fn check_at_rest(world: *mut ManipleWorld, known: &Known) {
    check_outputs(world, known);
    for shape in
        list(|to, size, room, count| unsafe { maniple_debug_draw(world, MANIPLE_LAYER_ALL, to, size, room, count) })
    {
        [shape.from, shape.to].into_iter().for_each(|point| assert_finite(&shape, point, &[]));
    }
    let before = hash(world);
    assert_eq!(restore(world, &snapshot_of(world)), MANIPLE_OK, "{}", message(world));
    assert_eq!(hash(world), before, "a snapshot lost part of the state");
}
