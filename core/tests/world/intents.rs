//! What an intent says, and how bodies that follow it move.

use maniple::*;

use crate::host::*;
use crate::scenery::*;

#[test]
fn members_arrive_without_overshoot_within_their_top_speed_at_any_step_length() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let (mut host, squad, units) = Host::in_rank(1);
        let (goal, top_speed, acceleration) = (0.2 + 20.0 * rng.f64(), 2.0 + 10.0 * rng.f32(), 2.0 + 40.0 * rng.f32());
        host.edit_body(units[0], |it| (it.top_speed, it.acceleration) = (top_speed, acceleration)).unwrap();
        (host.actors[0].acceleration, host.seconds) = (acceleration.into(), pick(rng, &[0.007, 0.033, 0.1, 0.25]));
        host.send(squad, goal);
        for _ in 0..(16.0 / host.seconds) as u32 {
            host.tick();
            assert!(host.actors[0].position[0] < goal + 0.01, "{top_speed} {acceleration} {}", host.seconds);
            assert!(host.intent_of(units[0]).speed() <= top_speed * 1.0001);
        }
        assert!(host.worst_error() < 0.06 && !host.intent_of(units[0]).should_move());
        assert_near(host.world.position(units[0]).unwrap().position, host.actors[0].position, 0.0);
    }
}

#[test]
fn a_resting_squad_ignores_noise_on_its_positions() {
    let (rng, mut host) = (&mut fastrand::Rng::with_seed(2), Host::new(32));
    let (_, units) = host.squad_in("box", Slots::Shape(Shape::new(ShapeKind::Box, 16, 1.2)));
    host.tick();
    for _ in 0..300 {
        let noisy = host.actors.iter().map(|it| (it.body, it.position.map(|x| x + around(rng, 0.03))));
        host.world.set_positions(noisy);
        host.world.step(1.0 / 60.0).unwrap();
        let mut intents = units.iter().map(|&unit| host.intent_of(unit));
        assert!(intents.all(|it| !it.should_move() && !it.changed() && !it.needs_path() && it.response() == 0.0));
    }
}

#[test]
fn prediction_is_the_slots_own_velocity_and_members_keep_up_with_it() {
    let (mut host, squad, units) = Host::in_rank(2);
    for step in 1..=150 {
        // 2 m/s round a circle of 10 m, to the left.
        let (sin, cos) = (0.2 * f64::from(step) / 30.0).sin_cos();
        host.world
            .set_pivot(squad, &Pose::new([10.0 * sin, 10.0 - 10.0 * cos, 0.0], [cos as f32, sin as f32, 0.0]))
            .unwrap();
        host.tick();
        assert_near(host.intent_of(units[0]).prediction(), [1.8 * cos, 1.8 * sin, 0.0], 0.02);
        assert_near(host.intent_of(units[1]).prediction(), [2.2 * cos, 2.2 * sin, 0.0], 0.02);
        assert_near(host.intent_of(units[1]).facing(), [cos, sin, 0.0], 1e-6);
    }
    assert!(host.worst_error() < 0.1);
}

#[test]
fn response_rises_from_the_slot_to_the_catch_up_distance() {
    let (mut host, _, units) = Host::in_rank(1);
    for (away, response) in [(0.0, 0.0), (4.0, 0.5), (8.0, 1.0), (80.0, 1.0)] {
        host.actors[0].position = [away, 0.0, 0.0];
        host.tick();
        assert!((host.intent_of(units[0]).response() - response).abs() < 0.01);
    }
}

#[test]
fn velocity_and_facing_are_derived_unless_given() {
    let (mut host, _, units) = Host::in_rank(1);
    let mut report = |update: BodyUpdate| {
        host.world.step(0.125).unwrap();
        host.world.set_position(update).unwrap();
        host.world.position(units[0]).unwrap()
    };
    report(BodyUpdate::new(units[0], [0.0; 3]));
    let derived = report(BodyUpdate::new(units[0], [0.0, 0.5, 0.0]));
    assert_eq!((derived.velocity, derived.facing), (Some([0.0, 4.0, 0.0]), Some([0.0, 1.0, 0.0])));
    let given = with(derived, |it| (it.velocity, it.facing) = (Some([1.0, 2.0, 3.0]), Some(WEST)));
    assert_eq!(report(given), given);
}

#[test]
fn changed_is_measured_from_the_last_intent_so_flagged() {
    let (mut host, squad, units) = Host::in_rank(1);
    assert!(host.intent_of(units[0]).changed());
    host.edit_steering(squad, |it| it.changed_speed = 100.0);
    let flagged = (1..=30).filter(|&step| {
        host.world.set_pivot(squad, &Pose::new([0.06 * f64::from(step), 0.0, 0.0], EAST)).unwrap();
        host.tick();
        host.intent_of(units[0]).changed()
    });
    // Setting off, and then each time that the slot has gone over half a metre.
    assert_eq!(flagged.collect::<Vec<_>>(), [1, 10, 19, 28]);
}

#[test]
fn a_member_needs_a_path_while_it_makes_no_progress_and_the_rest_go_on() {
    let (mut host, squad, units) = Host::in_rank(2);
    host.send(squad, 12.0);
    for step in 0..180 {
        host.report_positions();
        host.world.step(host.seconds).unwrap();
        host.move_bodies(|actor, to| if actor.body == units[0] { actor.position } else { to });
        assert!(!host.intent_of(units[1]).needs_path());
        assert!((40..50).contains(&step) || host.intent_of(units[0]).needs_path() == (step >= 50));
    }
    assert!(host.actors[1].position[0] > 11.8);
    host.run(2.0);
    assert!(!host.intent_of(units[0]).needs_path());
}

#[test]
fn a_member_that_is_free_suspended_or_holding_does_not_slow_the_others() {
    let edits: [fn(&mut BodySettings); 3] = [
        |it| it.move_policy = MovePolicy::Free,
        |it| it.move_policy = MovePolicy::Hold,
        |it| it.driver_policy = DriverPolicy::Suspended,
    ];
    for edit in edits {
        let (mut host, squad, units) = Host::in_rank(2);
        host.edit_body(units[0], |it| *it = with(with(*it, edit), |it| it.top_speed = 2.5)).unwrap();
        host.send(squad, 30.0);
        host.run(1.0);
        let (apart, other) = (host.intent_of(units[0]), host.intent_of(units[1]));
        assert!(other.speed() > 4.99 && apart.slot() == Some(10));
        assert_eq!(apart.should_move(), apart.move_policy() == MovePolicy::ToSlot);
    }
}

#[test]
fn the_groups_pace_does_not_outlive_the_group() {
    let (mut host, squad, units) = Host::in_rank(2);
    host.edit_body(units[0], |it| it.top_speed = 2.0).unwrap();
    host.send(squad, 20.0);
    host.run(1.0);
    assert!((host.intent_of(units[1]).speed() - 2.0).abs() < 0.1);
    host.world.remove_units(&units[..1]).unwrap();
    host.run(0.1);
    assert!(host.intent_of(units[1]).speed() > 4.99 && host.world.intent(units[0]).unwrap().is_none());
}

#[test]
fn bodies_spawned_on_one_spot_come_apart_and_form() {
    for count in [2, 5, 9, 16, 40, 120] {
        let mut host = Host::new(128);
        let units: Vec<_> = (0..count).map(|_| host.spawn([3.0, 4.0, 0.0])).collect();
        host.world.form_squad(&units, &Shape::new(ShapeKind::Box, 0, 0.0), EAST).unwrap();
        host.run(12.0);
        assert!(host.worst_error() < 0.11, "{count} are off by {}", host.worst_error());
    }
}

#[test]
fn members_that_swap_places_give_way_unless_that_is_off() {
    for give_way in [true, false] {
        let (mut host, squad, units) = Host::in_rank(4);
        host.edit_steering(squad, |it| it.give_way = give_way);
        units.iter().zip([40, 30, 20, 10]).for_each(|(&unit, id)| host.world.lock_slot(unit, id).unwrap());
        host.run(10.0);
        assert!(host.worst_error() < 0.11);
        assert!(if give_way { host.worst_overlap < 0.02 } else { host.worst_overlap > 0.5 }, "{}", host.worst_overlap);
    }
}

#[test]
fn members_go_round_a_standing_obstacle_and_make_way_for_a_moving_one() {
    for (start, speed, goal) in [(6.0, 0.0, 12.0), (8.0, -2.0, 0.0), (12.0, -2.0, 20.0)] {
        let (mut host, squad, _) = Host::in_rank(3);
        let player = host.spawn([start, 0.0, 0.0]);
        host.actor(player).velocity = [speed, 0.0, 0.0];
        host.send(squad, goal);
        for _ in 0..300 {
            let obstacle = Obstacle::new(host.actor(player).position, [speed as f32, 0.0, 0.0], 0.4);
            host.world.set_obstacles(squad, &[obstacle]).unwrap();
            host.tick();
        }
        assert!(host.worst_overlap < 0.02 && host.worst_error() < 0.11, "{start}: {}", host.worst_overlap);
    }
}

#[test]
fn a_bad_row_costs_only_that_body_its_intent() {
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        let (mut host, squad, units) = Host::in_rank(3);
        host.send(squad, 10.0);
        let rows = [(units[0], [0.0, 2.0, 0.0]), (units[1], [0.0, 0.0, bad]), (Body::NULL, [0.0; 3])];
        let skipped = host.world.set_positions(rows).unwrap();
        assert_eq!((skipped.count, skipped.first, skipped.error.argument()), (2, 1, "position"));
        assert!(host.events(EventKind::BadPosition).iter().map(|it| it.body).eq([units[1], Body::NULL]));
        host.world.step(host.seconds).unwrap();
        assert!(host.world.intent(units[1]).unwrap().is_none() && host.intent_of(units[0]).speed() > 4.99);
        host.tick();
        assert_eq!(host.intent_of(units[1]).slot(), Some(20));
    }
}

#[test]
fn a_pause_changes_nothing_a_long_step_is_clamped_and_a_bad_one_is_refused() {
    let after = |seconds: &[f32]| {
        let (mut host, squad, _) = Host::in_rank(3);
        host.send(squad, 10.0);
        let failures = seconds.iter().filter(|&&seconds| host.world.step(seconds).is_err()).count();
        (host.world.state_hash(), failures)
    };
    assert_eq!(after(&[0.0, -0.1, f32::NAN, f32::INFINITY]), (after(&[]).0, 3));
    assert_eq!(after(&[1e9]), after(&[0.0, 0.25]));
    assert_ne!(after(&[0.2]), after(&[0.25]));
}

#[test]
fn debug_draw_shows_slots_facing_occupancy_and_intents_and_changes_nothing() {
    let (mut host, squad, units) = Host::in_rank(1);
    host.send(squad, 20.0);
    host.tick();
    let (hash, mut drawn) = (host.world.state_hash(), Vec::new());
    host.world.debug_draw(|it| drawn.push((it.layer, it.kind, it.from[0], it.to[0], it.text.to_owned(), it.body)));
    for (layer, kind, from, to, text) in [
        (DebugLayer::Slots, DebugKind::Point, 20.0, 20.0, ""),
        (DebugLayer::Slots, DebugKind::Label, 20.0, 20.0, "10"),
        (DebugLayer::Facing, DebugKind::Line, 20.0, 20.5, ""),
        (DebugLayer::Occupancy, DebugKind::Line, 0.0, 20.0, ""),
        (DebugLayer::Intents, DebugKind::Line, 0.0, 5.0, ""),
    ] {
        assert!(drawn.contains(&(layer, kind, from, to, text.to_owned(), units[0])), "{layer:?} in {drawn:?}");
    }
    assert_eq!(host.world.state_hash(), hash);
}
