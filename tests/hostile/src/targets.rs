//! The bodies of the fuzz targets that work on the stage. Each panics when a rule is broken.

use std::cell::RefCell;
use std::sync::LazyLock;

use maniple_ffi::*;

use crate::calls::{Call, all_calls};
use crate::draw::{Fault, take};
use crate::frame::{Ground, frame};
use crate::invariants::{check_at_rest, check_outputs, is_as_it_was, message, rollback_copy};
use crate::mutation::{continuation_tops, mutate};
use crate::stage::{Side, Stage, apply, delta_of, restore, snapshot_of};

fn on_fresh_stage(play: impl FnOnce(&mut Stage)) {
    thread_local!(static STAGE: RefCell<Stage> = RefCell::default());
    STAGE.with_borrow_mut(|stage| {
        stage.reset();
        play(stage);
    });
}

fn frame_seconds(choice: u8) -> f32 {
    [0.25, 0.1, 0.016, 0.25, 0.0, 1e-30, 1e-5, 1e9][usize::from(choice % 8)]
}

/// Runs a few frames on some ground.
fn frames(stage: &Stage, side: Side, input: &mut &[u8]) {
    let [pace, kind, size] = [(); 3].map(|()| take(input));
    let size = f64::from(size) / 16.0;
    let grounds = [
        Ground::Open,
        Ground::Corridor(size),
        Ground::Wall(size),
        Ground::Void,
        Ground::Lying(size.exp()),
        Ground::Silent,
        Ground::Lent(stage.ground()),
        Ground::Lent(stage.ground()),
    ];
    for _ in 0..=pace / 32 {
        frame(stage.world(side), &stage.known, frame_seconds(pace), grounds[usize::from(kind) % grounds.len()]);
    }
}

/// Makes the calls and runs the frames that `input` describes, mostly on `home`.
fn play(stage: &mut Stage, home: Side, mut input: &[u8]) {
    let (calls, mut visited) = (all_calls(), vec![home]);
    while !input.is_empty() {
        let [which, how] = [(); 2].map(|()| usize::from(take(&mut input)));
        let side = Side::ALL.get(how % 16).copied().unwrap_or(home);
        if !visited.contains(&side) {
            visited.push(side);
        }
        if let Some(call) = calls.get(which) {
            let fault = (how >= 224).then(|| Fault { site: take(&mut input).into(), way: take(&mut input).into() });
            stage.make(call, side, &mut input, fault);
        } else {
            frames(stage, side, &mut input);
        }
    }
    visited.into_iter().for_each(|side| check_at_rest(stage.world(side), &stage.known));
}

/// Any sequence of calls.
pub fn calls(input: &[u8]) {
    on_fresh_stage(|stage| play(stage, Side::Authority, input));
}

/// The calls that change what the ground, the crowd and traffic have to do.
const BATTLE_CALLS: [&str; 28] = [
    "maniple_agent_set",
    "maniple_bodies_set_wishes",
    "maniple_body_create",
    "maniple_body_destroy",
    "maniple_body_give_path",
    "maniple_body_release",
    "maniple_body_set_avoidance",
    "maniple_body_set_position",
    "maniple_body_set_settings",
    "maniple_body_steer",
    "maniple_crowd_set_settings",
    "maniple_follower_start",
    "maniple_ground_remove_tile",
    "maniple_ground_set_filter",
    "maniple_ground_set_grid",
    "maniple_ground_set_tile",
    "maniple_group_set_steering",
    "maniple_squad_add_units",
    "maniple_squad_destroy",
    "maniple_squad_form",
    "maniple_squad_go_to",
    "maniple_squad_halt",
    "maniple_squad_march",
    "maniple_squad_set_settings",
    "maniple_squad_set_shape",
    "maniple_squad_teleport",
    "maniple_squads_deploy",
    "maniple_units_remove",
];

/// Any orders and changes in a battle on the ground, with frames between them.
pub fn battle(mut input: &[u8]) {
    static CALLS: LazyLock<[&Call; BATTLE_CALLS.len()]> =
        LazyLock::new(|| BATTLE_CALLS.map(|name| all_calls().iter().find(|call| call.name == name).unwrap()));
    on_fresh_stage(|stage| {
        stage.skip_to_battle();
        let world = stage.world(Side::Authority);
        while !input.is_empty() {
            let [which, pace] = [(); 2].map(|()| take(&mut input));
            stage.make(CALLS[usize::from(which) % CALLS.len()], Side::Authority, &mut input, None);
            for _ in 0..pace / 64 {
                frame(world, &stage.known, frame_seconds(pace), Ground::Lent(stage.ground()));
            }
        }
        check_at_rest(world, &stage.known);
    });
}

/// Any meshes, with queries on them and a world that steps over them.
pub fn meshes(input: &[u8]) {
    on_fresh_stage(|stage| {
        stage.skip_to_battle();
        let step = || frame(stage.world(Side::Authority), &stage.known, 0.25, Ground::Lent(stage.ground()));
        crate::meshes::change(stage.ground(), input, step);
        check_at_rest(stage.world(Side::Authority), &stage.known);
    });
}

/// Loads damaged bytes. They must be refused without a trace, or give a sound world that can be played on.
fn load_damaged(
    stage: &mut Stage,
    side: Side,
    sound: &[u8],
    load: fn(*mut ManipleWorld, &[u8]) -> ManipleResult,
    mut input: &[u8],
) {
    let (world, damaged) = (stage.world(side), mutate(sound, &mut input));
    let before = rollback_copy(world);
    if load(world, &damaged) == MANIPLE_OK {
        check_outputs(world, &stage.known);
        (0..2).for_each(|_| frames(stage, side, &mut input));
        play(stage, side, input);
    } else {
        let refusal = message(world);
        check_outputs(world, &stage.known);
        assert!(is_as_it_was(world, &before), "refused bytes changed the world: {refusal}");
    }
}

/// Lets the start of `input` vary the state that gets stored, and gives a byte to choose by.
fn prelude(stage: &mut Stage, input: &mut &[u8]) -> u8 {
    let choice = take(input);
    if choice & 4 != 0 {
        stage.skip_to_battle();
    }
    if choice >= 192 {
        play(stage, Side::Authority, input.split_off(..input.len() / 2).unwrap());
    }
    choice
}

/// A damaged snapshot.
pub fn snapshot(mut input: &[u8]) {
    on_fresh_stage(|stage| {
        let (from, to) = match prelude(stage, &mut input) % 4 {
            0 => (Side::Replica, Side::Replica),
            1 => (Side::Authority, Side::Full),
            _ => (Side::Authority, Side::Authority),
        };
        load_damaged(stage, to, &snapshot_of(stage.world(from)), restore, input);
    });
}

/// Inputs for [`snapshot`] that each make one number of the continuation tiny or huge, and then run a few frames.
///
/// They follow the format of the day, where an input that the fuzzer found names a fixed offset.
pub fn extreme_snapshots() -> Vec<Vec<u8>> {
    /// The top bytes of floats near 1e-38, 1e14 and -1e14.
    const TOPS: [u8; 3] = [0x01, 0x57, 0xD7];
    let mut inputs = Vec::new();
    // In a corridor that the host answers for, and in the battle on the ground.
    for (choice, ground) in [(2, 1), (6, 6)] {
        on_fresh_stage(|stage| {
            prelude(stage, &mut &[choice][..]);
            for top in continuation_tops(&snapshot_of(stage.world(Side::Authority))) {
                let [low, high] = u16::try_from(top).unwrap().to_le_bytes();
                inputs.extend(TOPS.map(|value| vec![choice, 0, low, high, 0, value, 33, ground, 40, 0, ground, 40]));
            }
        });
    }
    inputs
}

/// A damaged delta: of the last few changes, or of everything.
pub fn delta(mut input: &[u8]) {
    on_fresh_stage(|stage| {
        let replica = prelude(stage, &mut input).is_multiple_of(2).then(|| stage.world(Side::Replica));
        load_damaged(stage, Side::Replica, &delta_of(stage.world(Side::Authority), replica), apply, input);
    });
}
