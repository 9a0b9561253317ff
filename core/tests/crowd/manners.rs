//! Who makes way for whom: attitude, layers, priorities, floors and flight.

use maniple::*;

use crate::arena::*;

/// Five people stand shoulder to shoulder across a corridor, and walker 5 wants to get past them.
fn line_across_a_corridor(enemies_block: bool) -> Arena {
    let mut arena = Arena::with(8, |_, crowd| crowd.enemies_block = enemies_block);
    arena.build(20.0, &[[-20.0, 2.1, 20.0, 20.0], [-20.0, -20.0, 20.0, -2.1]], &[0.0]);
    for file in -2..=2 {
        let guard = arena.stander([0.0, 0.82 * f64::from(file)]);
        enlist(&mut arena, guard, "Blue", "Red");
    }
    arena.walker([-5.0, 0.1], [5.0, 0.0]);
    arena
}

fn enlist(arena: &mut Arena, actor: usize, team: &str, enemy: &str) {
    let [team, enemy] = [team, enemy].map(|name| arena.world.register_tag(name).unwrap());
    arena.world.set_agent(arena.actors[actor].body, &[team], &[enemy]).unwrap();
}

#[test]
fn a_friendly_or_neutral_line_opens_for_a_walker_and_closes_again() {
    for (team, enemies_block) in [("Blue", true), ("Green", true), ("Red", false)] {
        let mut arena = line_across_a_corridor(enemies_block);
        enlist(&mut arena, 5, team, "Nobody");
        assert!(arena.settles_within(9.0) && arena.overlap < 0.05, "{team}");
    }
}

#[test]
fn a_hostile_line_holds_until_the_step_after_a_defection() {
    let mut arena = line_across_a_corridor(true);
    enlist(&mut arena, 5, "Red", "Blue");
    arena.run(20.0);
    assert!(arena.actors[5].at[0] < 0.0 && arena.overlap < 0.05);
    assert!(arena.actors[..5].iter().all(|guard| guard.walked < 0.02));

    enlist(&mut arena, 5, "Blue", "Red");
    arena.tick();
    assert!(arena.actors[..5].iter().any(|guard| length(guard.velocity) > 0.1));
    assert!(arena.settles_within(8.0) && arena.overlap < 0.05);
}

#[test]
fn one_that_a_hostile_line_holds_gives_up_and_rests_until_the_line_has_gone() {
    let mut arena = line_across_a_corridor(true);
    enlist(&mut arena, 5, "Red", "Blue");
    arena.run(70.0);
    let walked = arena.actors[5].walked;
    arena.run(10.0);
    assert!(arena.actors[5].walked == walked && arena.actors[5].at[0] < 0.0);

    (0..5).for_each(|guard| arena.send(guard, [10.0, arena.actors[guard].at[1], 0.0], &Walk::new(2.0)));
    assert!(arena.settles_within(10.0));
}

/// A walker that has given up in front of an enemy, whom the walls left no room to pass until just now.
fn given_up() -> Arena {
    let mut arena = Arena::new(2);
    arena.build(20.0, &[[-20.0, 0.7, 20.0, 20.0], [-20.0, -20.0, 20.0, -0.7]], &[0.0]);
    let (guard, walker) = (arena.stander([0.0, 0.0]), arena.walker([-5.0, 0.0], [5.0, 0.0]));
    enlist(&mut arena, guard, "Blue", "Red");
    enlist(&mut arena, walker, "Red", "Blue");
    arena.run(45.0);
    arena.build(20.0, &[], &[0.0]);
    arena.run(3.0);
    assert!(arena.fastest() == 0.0 && arena.actors[walker].at[0] < 0.0);
    arena
}

#[test]
fn one_that_has_given_up_tries_the_way_round_again_within_1024_steps() {
    let mut arena = given_up();
    (0..1024).for_each(|_| arena.tick());
    assert!(arena.settles_within(5.0));
}

#[test]
fn a_new_order_renews_its_patience_and_so_does_switching_the_crowd_off() {
    let mut arena = given_up();
    arena.send(1, [6.0, 0.0, 0.0], &Walk::new(2.0));
    assert!(arena.settles_within(6.0));

    let mut arena = given_up();
    let mut crowd = arena.world.crowd_settings();
    for enabled in [false, true] {
        crowd.enabled = enabled;
        arena.world.set_crowd_settings(&crowd).unwrap();
    }
    assert!(arena.settles_within(6.0));
}

#[test]
fn a_line_of_higher_priority_holds_a_walker_for_eight_seconds_and_then_lets_it_through() {
    let (mut arena, mut avoidance) = (line_across_a_corridor(true), Avoidance::default());
    avoidance.priority = 9;
    (0..5).for_each(|guard| arena.world.set_avoidance(arena.actors[guard].body, &avoidance).unwrap());
    arena.run(9.0);
    assert!(arena.actors[5].at[0] < -0.4, "{:?}", arena.actors[5].at);
    assert!(arena.settles_within(30.0) && arena.overlap < 0.05, "{:?}", arena.actors[5].at);
}

/// Two walk at each other along one line. Returns the farthest that each leaves it, and their deepest overlap.
fn head_on(manners: [(u32, u32, u32); 2]) -> ([f64; 2], f64) {
    let (mut arena, mut aside) = (Arena::new(2), [0.0f64; 2]);
    for (side, (layers, mask, priority)) in [-5.0, 5.0].into_iter().zip(manners) {
        let (actor, mut avoidance) = (arena.walker([side, 0.0], [-side, 0.0]), Avoidance::default());
        (avoidance.layers, avoidance.mask, avoidance.priority) = (layers, mask, priority);
        arena.world.set_avoidance(arena.actors[actor].body, &avoidance).unwrap();
    }
    while arena.now < 8.0 {
        arena.tick();
        aside = [0, 1].map(|actor| aside[actor].max(arena.actors[actor].at[1].abs()));
    }
    assert!(arena.farthest() < 0.1);
    (aside, arena.overlap)
}

#[test]
fn equals_both_step_aside_and_little_farther_than_their_radii_need() {
    let ([first, second], overlap) = head_on([(1, !0, 0); 2]);
    assert!(first.min(second) > 0.1 && (0.8..1.1).contains(&(first + second)) && overlap < 0.02, "{first} {second}");
}

#[test]
fn the_lower_priority_makes_way() {
    for high in 0..2 {
        let (aside, overlap) = head_on([0, 1].map(|actor| (1, !0, u32::from(actor == high))));
        assert!(aside[1 - high] > 3.0 * aside[high] && overlap < 0.02, "{aside:?}");
    }
}

#[test]
fn a_body_avoids_only_the_layers_in_its_mask() {
    let (aside, overlap) = head_on([(1, 1, 0), (2, 2, 0)]);
    assert!(aside == [0.0; 2] && overlap > 0.9);
    let (aside, overlap) = head_on([(1, 1, 0), (2, 3, 0)]);
    assert!(aside[0] == 0.0 && aside[1] >= 0.8 && overlap < 0.02, "{aside:?}");
}

#[test]
fn bodies_on_different_floors_ignore_each_other() {
    for (height, ignored) in [(1.9, false), (2.1, true)] {
        let mut arena = Arena::new(2);
        for (x, z) in [(-5.0, 0.0), (5.0, height)] {
            let actor = arena.spawn([x, 0.0, z], PERSON);
            arena.send(actor, [-x, 0.0, z], &Walk::new(2.0));
        }
        arena.run(2.5);
        assert_eq!(arena.actors.iter().all(|actor| actor.at[1] == 0.0), ignored);
    }
}

#[test]
fn two_who_run_at_each_other_on_a_steep_slope_do_not_touch() {
    let mut arena = Arena::new(2);
    for x in [-8.0, 8.0] {
        let actor = arena.spawn([x, 0.0, x], [0.4, 6.0, 12.0]);
        arena
            .world
            .steer_body(
                arena.actors[actor].body,
                Goal::Velocity([-x.signum() as f32 * 6.0, 0.0, 0.0]),
                &Walk::default(),
            )
            .unwrap();
    }
    for _ in 0..120 {
        arena.advance();
        arena.actors.iter_mut().for_each(|actor| actor.at[2] = actor.at[0]);
        let [a, b] = [0, 1].map(|actor| arena.actors[actor].at);
        assert!((a[0] - b[0]).hypot(a[1] - b[1]) > 0.76, "{a:?} {b:?}");
    }
}

#[test]
fn flyers_cross_a_sphere_without_touching_and_pass_over_walkers() {
    let (mut arena, mut flight) = (Arena::new(64), Walk::new(3.0));
    flight.flying = true;
    for index in 0..60 {
        let (up, (sin, cos)) = (f64::from(index) / 29.5 - 1.0, (2.399_963 * f64::from(index)).sin_cos());
        let at = [cos * (1.0 - up * up).sqrt(), sin * (1.0 - up * up).sqrt(), up].map(|part| 8.0 * part);
        let actor = arena.spawn(at, PERSON);
        arena.send(actor, at.map(|part| -part), &flight);
    }
    assert!(arena.settles_within(16.0) && arena.overlap < 0.05, "{} {}", arena.now, arena.overlap);

    let mut arena = Arena::new(2);
    let (walker, flyer) = (arena.walker([5.0, 0.0], [-5.0, 0.0]), arena.spawn([-5.0, 0.0, 1.2], PERSON));
    arena.send(flyer, [5.0, 0.0, 1.2], &flight);
    arena.run(2.1);
    assert_eq!([arena.actors[walker].at[1], arena.actors[flyer].at[1]], [0.0; 2]);
}

#[test]
fn a_crowd_lets_a_player_through_and_returns() {
    let mut arena = Arena::new(128);
    (0..100).for_each(|index| _ = arena.stander([f64::from(index / 10) * 1.2, f64::from(index % 10) * 1.2]));
    let player = arena.spawn([-6.0, 5.0, 0.0], PERSON);
    arena.actors[player].velocity = [3.0, 0.0, 0.0];
    arena.run(8.0);
    (arena.actors[player].velocity, arena.actors[player].goal) = ([0.0; 3], arena.actors[player].at);
    assert!(arena.settles_within(3.0) && arena.overlap < 0.05, "{}", arena.overlap);
}
