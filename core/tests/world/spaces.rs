//! Axes, units, pivots, and the same bits however a step is run.

use std::array::from_fn;

use maniple::Axis::*;
use maniple::*;

use crate::host::*;
use crate::scenery::*;

const AXES: [Axis; 6] = [PositiveX, NegativeX, PositiveY, NegativeY, PositiveZ, NegativeZ];

/// Forward, right and up, as the space's coordinates.
fn along(space: &Space, local: Position) -> Position {
    let mut world = [0.0; 3];
    for (axis, length) in [space.forward, space.right, space.up].into_iter().zip(local) {
        let number = AXES.iter().position(|&it| it == axis).unwrap();
        world[number / 2] = if number % 2 == 0 { length } else { -length };
    }
    world
}

/// The presets, and all 48 choices of axes.
fn spaces() -> Vec<Space> {
    let all = (0..216)
        .map(|n| [n % 6, n / 6 % 6, n / 36])
        .filter(|[a, b, c]| 1 << (a / 2) | 1 << (b / 2) | 1 << (c / 2) == 7);
    let all = all.map(|[a, b, c]| Space { forward: AXES[a], right: AXES[b], up: AXES[c], units_per_metre: 1.0 });
    all.chain([Space::UNREAL, Space::UNITY, Space::GODOT, Space::Z_UP]).collect()
}

fn narrow(vector: Position) -> [f32; 3] {
    vector.map(|x| x as f32)
}

#[test]
fn left_is_each_engines_left() {
    let lefts = [[0.0, -1.0, 0.0], [-1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    for (space, left) in [Space::UNREAL, Space::UNITY, Space::GODOT, Space::Z_UP].into_iter().zip(lefts) {
        let mut host = Host::with(&WorldDesc::new(space, 4));
        let (squad, _) = host.squad_in("rank", Slots::Authored(&rank(2)));
        assert_near(host.views(squad)[0].pose.position, left, 1e-6);
    }
    let flat = with(Space::UNITY, |it| it.up = NegativeZ);
    assert_eq!(World::size(&WorldDesc::new(flat, 4)).unwrap_err().argument(), "space");
}

/// Plays a scene that is authored in metres forward, right and up of `origin`. Returns the seats and where units are.
fn scene(space: Space, origin: f64) -> (Vec<Seat>, Vec<Position>) {
    let (mut host, unit) = (Host::with(&WorldDesc::new(space, 16)), f64::from(space.units_per_metre));
    let place = |local: Position| along(&space, local.map(|x| (x + origin) * unit));
    let starts = Shape::new(ShapeKind::Scatter, 9, 1.3).slots();
    let units: Vec<_> = starts.map(|slot| host.spawn(place(slot.offset.map(f64::from)))).collect();
    let forward = narrow(along(&space, [0.6, -0.8, 0.0]));
    let squad =
        host.world.form_squad(&units, &Shape::new(ShapeKind::EchelonLeft, 0, 1.5 * unit as f32), forward).unwrap();
    host.world.set_obstacles(squad, &[Obstacle::new(place([4.0, -4.0, 0.0]), [0.0; 3], 0.5 * unit as f32)]).unwrap();
    for step in 0..90 {
        let gone = f64::from(step) * 0.05;
        host.world.set_pivot(squad, &Pose::new(place([gone, -gone, 0.1 * gone]), forward)).unwrap();
        host.tick();
    }
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| along(&space, axis));
    let local = |at: Position| axes.map(|axis| (0..3).map(|k| axis[k] * at[k]).sum::<f64>() / unit - origin);
    (host.seats(&units), host.actors.iter().map(|actor| local(actor.position)).collect())
}

#[test]
fn a_scene_plays_alike_in_any_axes_and_unit_and_10_000_km_out() {
    let (seats, places) = scene(Space::Z_UP, 0.0);
    for (space, origin) in spaces().into_iter().flat_map(|space| [(space, 0.0), (space, 1e7)]) {
        let played = scene(space, origin);
        assert_eq!(played.0, seats, "{space:?}");
        played.1.into_iter().zip(&places).for_each(|(at, &expected)| assert_near(at, expected, 2e-3));
    }
}

/// Rolls to the right, pitches up and then yaws to the right, on forward, right and up.
fn turned([yaw, pitch, roll]: Position, mut vector: Position) -> Position {
    for (angle, from, to) in [(roll, 2, 1), (pitch, 0, 2), (yaw, 0, 1)] {
        let (sin, cos) = angle.sin_cos();
        (vector[from], vector[to]) = (vector[from] * cos - vector[to] * sin, vector[from] * sin + vector[to] * cos);
    }
    vector
}

#[test]
fn place_slots_equals_a_squads_slots_and_a_plain_model() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for space in spaces().repeat(3) {
        let (upright, has_direction, count) = (rng.bool(), rng.bool(), rng.u32(1..20));
        let mut triple = |reach| from_fn(|_| around(rng, reach));
        let (position, angles, spread) = (triple(1e7), triple(1.5), narrow(triple(1.0).map(|x| x + 1.5)));
        let slots: Vec<_> = (0..count)
            .map(|id| with(Slot::new(id, narrow(triple(20.0))), |it| it.rotation = narrow(triple(3.0))))
            .collect();
        let [forward, up] = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
        let [forward_out, up_out] = [forward, up].map(|axis| narrow(along(&space, turned(angles, axis))));
        let pivot = Pose { position, forward: forward_out, up: up_out };
        let placement = with(Placement::new(space, pivot), |it| {
            (it.upright, it.spread, it.has_direction) = (upright, spread, has_direction)
        });
        let mut placed = Vec::new();
        place_slots(&placement, slots.iter().copied(), |pose| placed.push(pose)).unwrap();

        let mut host = Host::with(&WorldDesc::new(space, 32));
        let desc = with(FormationDesc::new("any"), |it| it.has_direction = Some(has_direction));
        let formations = [host.world.create_formation(&desc, Slots::Authored(&slots)).unwrap()];
        let units: Vec<_> = placed.iter().map(|pose| host.spawn(pose.position)).collect();
        let desc = with(SquadDesc::new(pivot, &formations, &units), |it| {
            (it.settings.upright, it.settings.spread) = (upright, spread)
        });
        let squad = host.world.create_squad(&desc).unwrap();
        host.tick();
        assert!(host.views(squad).iter().map(|view| view.pose).eq(placed.iter().copied()));

        let angles = if upright { [angles[0], 0.0, 0.0] } else { angles };
        for ((slot, pose), unit) in slots.iter().zip(placed).zip(units) {
            let offset = along(&space, turned(angles, from_fn(|k| f64::from(slot.offset[k] * spread[k]))));
            let own = if has_direction { [0.0; 3] } else { slot.rotation.map(f64::from) };
            let [forward, up] = [forward, up].map(|axis| along(&space, turned(angles, turned(own, axis))));
            assert_near(pose.position, from_fn(|k| position[k] + offset[k]), 1e-4);
            assert_near(pose.forward, forward, 1e-5);
            assert_near(pose.up, up, 1e-5);
            assert_near(host.intent_of(unit).location(), pose.position, 0.0);
            assert_near(host.intent_of(unit).facing(), forward, 1e-5);
        }
    }
}

#[test]
fn a_flight_keeps_its_slots_through_a_loop() {
    let (mut host, squad, units) = Host::in_rank(3);
    host.edit_squad(squad, |it| it.upright = false);
    for step in 0..=630 {
        let (sin, cos) = (f64::from(step) * 0.01).sin_cos();
        let (forward, up) = (narrow([cos, 0.0, sin]), narrow([-sin, 0.0, cos]));
        host.world.set_pivot(squad, &Pose { position: [10.0 * sin, 0.0, 10.0 - 10.0 * cos], forward, up }).unwrap();
        host.tick();
        assert!(step < 60 || host.worst_error() < 0.15);
        assert_near(host.intent_of(units[0]).location(), [10.0 * sin, 2.0, 10.0 - 10.0 * cos], 1e-4);
    }
}

#[test]
fn vectors_jobs_and_threads_never_change_the_hash() {
    let hashes = |vectors, jobs| {
        let mut host =
            Host::with(&with(WorldDesc::new(Space::Z_UP, 256), |it| (it.vectors, it.capacities.jobs) = (vectors, 64)));
        let squads = [3, 130, 1, 17, 8, 45].map(|count| {
            let units = host.crowd(count, [0.0; 3]);
            let squad = host.world.form_squad(&units, &Shape::new(ShapeKind::Box, 0, 1.2), EAST).unwrap();
            // Locks in this order send the units through each other.
            units.iter().zip(1..).for_each(|(&unit, id)| host.world.lock_slot(unit, id).unwrap());
            host.world.set_obstacles(squad, &[Obstacle::new([2.0, 0.0, 0.0], WEST, 0.5)]).unwrap();
            squad
        });
        let step = |number| {
            let pivot = Pose::new([0.03 * f64::from(number), 0.0, 0.0], [1.0, 0.01 * number as f32, 0.0]);
            squads.iter().for_each(|&squad| host.world.set_pivot(squad, &pivot).unwrap());
            host.report_positions();
            let mut mine: Vec<_> =
                host.world.begin_step(with(Step::new(host.seconds), |it| it.jobs = jobs)).unwrap().collect();
            let theirs = mine.split_off(mine.len() / 2);
            std::thread::scope(|scope| {
                scope.spawn(|| theirs.into_iter().for_each(Job::run));
                mine.into_iter().rev().for_each(Job::run);
            });
            host.world.finish_step();
            host.move_bodies(|_, to| to);
            host.world.state_hash()
        };
        (0..60).map(step).collect::<Vec<_>>()
    };
    let expected = hashes(Vectors::Portable, 1);
    for (vectors, jobs) in [(Vectors::Native, 1), (Vectors::Native, 2), (Vectors::Portable, 5), (Vectors::Native, 64)] {
        assert!(hashes(vectors, jobs) == expected, "{vectors:?} in {jobs} jobs");
    }
}
