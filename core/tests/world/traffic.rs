//! Squads among squads in the open, and one order for several.

use maniple::*;

use crate::host::{EAST, Host, Position, distance};

const WEST: [f32; 3] = [-1.0, 0.0, 0.0];
const NORTH: [f32; 3] = [0.0, 1.0, 0.0];

fn crowd() -> Host {
    let uses = Uses::MARCHING | Uses::CROWD | Uses::LONERS | Uses::TEAMS | Uses::FOLLOWING;
    Host::with(&WorldDesc::for_needs(Space::Z_UP, &Needs::new(256, uses)))
}

/// Sixteen units 1.2 m apart, which cover a square of 4.4 m.
fn square(host: &mut Host, [x, y]: [f64; 2], forward: [f32; 3]) -> (Squad, Vec<Body>) {
    let place = |unit: u8| [x + 1.2 * (f64::from(unit / 4) - 1.5), y + 1.2 * (f64::from(unit % 4) - 1.5), 0.0];
    let units: Vec<Body> = (0..16).map(|unit| host.spawn(place(unit))).collect();
    let mut shape = Shape::new(ShapeKind::Box, 16, 1.2);
    shape.files = 4;
    (host.world.form_squad(&units, &shape, forward).unwrap(), units)
}

fn pivot(host: &Host, squad: Squad) -> Position {
    host.world.squad(squad).unwrap().pivot.position
}

fn send(host: &mut Host, squad: Squad, [x, y]: [f64; 2]) {
    host.world.go_to(squad, [x, y, 0.0], &March::new(2.0)).unwrap();
}

fn gap(host: &Host, first: &[Body], second: &[Body]) -> f64 {
    let of = |units: &[Body]| {
        host.actors.iter().filter(|it| units.contains(&it.body)).map(|it| it.position).collect::<Vec<_>>()
    };
    let others = of(second);
    of(first).iter().flat_map(|&a| others.iter().map(move |&b| distance(a, b) - 0.8)).fold(f64::MAX, f64::min)
}

/// Runs, and returns the least room that there was between two groups' bodies.
fn least_gap(host: &mut Host, seconds: u32, first: &[Body], second: &[Body]) -> f64 {
    let gaps = (0..5 * seconds).map(|_| {
        host.run(0.2);
        gap(host, first, second)
    });
    gaps.fold(f64::MAX, f64::min)
}

#[test]
fn squads_that_meet_head_on_both_keep_right_and_lose_no_time() {
    let mut host = crowd();
    let ((a, first), (b, second)) = (square(&mut host, [-20.0, 0.0], EAST), square(&mut host, [20.0, 0.0], WEST));
    send(&mut host, a, [20.0, 0.0]);
    send(&mut host, b, [-20.0, 0.0]);
    assert!(least_gap(&mut host, 10, &first, &second) > 0.2);
    assert!(first.iter().all(|&unit| host.actor(unit).position[1] < 0.0));
    assert!(second.iter().all(|&unit| host.actor(unit).position[1] > 0.0));
    assert!(least_gap(&mut host, 12, &first, &second) > 0.2);
    assert_eq!(host.events(EventKind::Arrived).len(), 2);
}

#[test]
fn at_a_crossing_the_squad_of_lower_priority_waits_and_says_for_whom() {
    for high in 0..2 {
        let mut host = crowd();
        let squads = [square(&mut host, [-20.0, 0.0], EAST), square(&mut host, [0.0, -20.0], NORTH)];
        let mut avoidance = Avoidance::default();
        avoidance.priority = 1;
        host.world.set_avoidance(squads[high].1[5], &avoidance).unwrap();
        send(&mut host, squads[0].0, [20.0, 0.0]);
        send(&mut host, squads[1].0, [0.0, 20.0]);
        let mut held = [false; 2];
        for _ in 0..140 {
            host.run(0.2);
            for (own, held) in held.iter_mut().enumerate() {
                let info = host.world.march_info(squads[own].0).unwrap();
                *held |= info.pace < 1.5 && info.hindrance == Hindrance::Squad && info.held_by == squads[1 - own].0;
            }
            assert!(gap(&host, &squads[0].1, &squads[1].1) > 0.1);
        }
        assert!(!held[high] && held[1 - high], "{high}: {held:?}");
        assert_eq!(host.events(EventKind::Arrived).len(), 2);
    }
}

#[test]
fn a_squad_goes_round_a_leader_and_its_followers() {
    let mut host = crowd();
    let (squad, units) = square(&mut host, [-20.0, 0.0], EAST);
    let mut patrol = vec![host.spawn([10.0, 0.0, 0.0])];
    host.actor(patrol[0]).velocity = [-1.0, 0.0, 0.0];
    for place in 1..4u8 {
        patrol.push(host.spawn([10.0 + 1.5 * f64::from(place), 0.0, 0.0]));
        host.world.follow(patrol[usize::from(place)], &FollowDesc::new(patrol[0], None, 1.5, 0.0)).unwrap();
    }
    send(&mut host, squad, [20.0, 0.0]);
    assert!(least_gap(&mut host, 24, &units, &patrol) > 0.2);
    assert_eq!(host.events(EventKind::Arrived).len(), 1);
}

#[test]
fn squads_sent_to_one_spot_form_up_beside_each_other() {
    let mut host = crowd();
    let squads = [[-20.0, 0.0], [22.0, 0.0], [0.0, 25.0]].map(|at| square(&mut host, at, EAST));
    squads.iter().for_each(|squad| send(&mut host, squad.0, [0.0, 0.0]));
    host.run(20.0);
    let mut partial: Vec<_> = host.events(EventKind::Arrived).iter().map(|event| event.value).collect();
    partial.sort_unstable();
    assert_eq!(partial, [0, 1, 1]);
    assert!(host.worst_error() < 0.2);
    assert!(squads.iter().all(|squad| distance(pivot(&host, squad.0), [0.0; 3]) < 9.0));
}

#[test]
fn a_squad_sent_at_an_enemy_closes_with_its_front_rank() {
    let mut host = crowd();
    let ((squad, units), (_, enemies)) = (square(&mut host, [-20.0, 0.0], EAST), square(&mut host, [0.0, 0.0], WEST));
    let [red, blue] = ["Red", "Blue"].map(|name| host.world.register_tag(name).unwrap());
    units.iter().for_each(|&unit| host.world.set_agent(unit, &[red], &[blue]).unwrap());
    enemies.iter().for_each(|&unit| host.world.set_agent(unit, &[blue], &[red]).unwrap());
    send(&mut host, squad, [0.0, 0.0]);
    host.run(11.0);
    assert_eq!(host.events(EventKind::Arrived).len(), 1);
    assert!((0.0..0.5).contains(&gap(&host, &units, &enemies)));
    assert!(pivot(&host, squad)[1].abs() < 0.01 && host.worst_error() < 0.2);
}

#[test]
fn switching_the_crowd_off_lets_a_waiting_squad_go() {
    let mut host = crowd();
    let squads = [square(&mut host, [-9.0, 0.0], EAST).0, square(&mut host, [0.0, -9.0], NORTH).0];
    send(&mut host, squads[0], [20.0, 0.0]);
    send(&mut host, squads[1], [0.0, 20.0]);
    let is_held = |host: &Host| squads.iter().any(|&it| !host.world.march_info(it).unwrap().held_by.is_null());
    let held = (0..120).any(|_| {
        host.tick();
        is_held(&host)
    });
    assert!(held);
    host.world.set_crowd_settings(&CrowdSettings::new(&Space::Z_UP)).unwrap();
    host.run(0.5);
    assert!(!is_held(&host));
}

/// Where three squads that stand from north to south end, when they are sent to (30, 0) in the frame that forms them.
fn deployed(arrangement: Arrangement, ranks: &[u32]) -> [Position; 3] {
    let mut host = crowd();
    let squads = [[0.0, 10.0], [4.0, 0.0], [-4.0, -10.0]].map(|at| square(&mut host, at, EAST).0);
    let mut order = Deployment::new(3.0);
    (order.arrangement, order.facing, order.gap) = (arrangement, EAST, 1.6);
    host.world.deploy(&squads, ranks, [30.0, 0.0, 0.0], &order).unwrap();
    host.run(20.0);
    assert_eq!(host.events(EventKind::Arrived).len(), 3);
    squads.map(|squad| pivot(&host, squad))
}

#[test]
fn one_order_lays_squads_out_abreast_in_column_or_in_lines() {
    type Centres = [[f64; 2]; 3];
    let cases: [(Arrangement, &[u32], Centres); 4] = [
        (Arrangement::Abreast, &[], [[30.0, 6.0], [30.0, 0.0], [30.0, -6.0]]),
        (Arrangement::Column, &[], [[24.0, 0.0], [30.0, 0.0], [18.0, 0.0]]),
        (Arrangement::Column, &[2, 1, 0], [[18.0, 0.0], [24.0, 0.0], [30.0, 0.0]]),
        (Arrangement::Lines, &[0, 7, 0], [[30.0, 3.0], [24.0, 0.0], [30.0, -3.0]]),
    ];
    for (arrangement, ranks, expected) in cases {
        let ends = deployed(arrangement, ranks);
        assert!(
            ends.iter().zip(expected).all(|(&end, [x, y])| distance(end, [x, y, 0.0]) < 0.01),
            "{arrangement:?}: {ends:?}"
        );
    }
}

#[test]
fn the_ways_of_squads_that_are_sent_abreast_do_not_cross() {
    let side = |a: Position, b: Position, c: Position| (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    for seed in 0..12 {
        let (mut rng, mut host) = (fastrand::Rng::with_seed(seed), crowd());
        let mut stands: Vec<_> =
            (0..24).map(|it| [-12.0 * f64::from(it / 6), 10.0 * f64::from(it % 6) - 25.0]).collect();
        rng.shuffle(&mut stands);
        let mut muster = |&[x, y]: &[f64; 2]| square(&mut host, [x + 2.0 * rng.f64(), y + 2.0 * rng.f64()], EAST).0;
        let squads: Vec<_> = stands[..6].iter().map(&mut muster).collect();
        let starts: Vec<_> = squads.iter().map(|&squad| pivot(&host, squad)).collect();
        let mut order = Deployment::new(3.0);
        order.facing = EAST;
        host.world.deploy(&squads, &[], [14.0, 80.0 * rng.f64() - 40.0, 0.0], &order).unwrap();
        host.run(50.0);
        assert!(host.events(EventKind::Arrived).len() == 6 && host.worst_overlap < 0.05, "seed {seed}");
        let ways: Vec<_> = starts.into_iter().zip(squads.iter().map(|&squad| pivot(&host, squad))).collect();
        for (index, &(a, b)) in ways.iter().enumerate() {
            let crosses =
                |&(c, d): &(Position, Position)| side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b);
            assert!(!ways[..index].iter().any(crosses), "seed {seed}: {ways:.1?}");
        }
    }
}

#[test]
fn a_place_is_taken_in_the_very_steps_in_which_its_squad_arrives() {
    for ticks in 0..24 {
        let mut host = crowd();
        let (first, second) = (square(&mut host, [-8.0, 0.0], EAST).0, square(&mut host, [0.0, 14.0], EAST).0);
        send(&mut host, first, [0.0, 0.0]);
        while host.world.march_info(first).unwrap().remaining > 0.02 || pivot(&host, first)[0] < -1.0 {
            host.tick();
        }
        (0..ticks).for_each(|_| host.tick());
        send(&mut host, second, [0.0, 0.0]);
        host.run(8.0);
        assert!(distance(pivot(&host, first), pivot(&host, second)) > 4.4, "after {ticks} steps");
    }
}

#[test]
fn a_squad_gives_up_its_claim_to_one_that_comes_to_stand_there_first() {
    let mut host = crowd();
    let (first, first_units) = square(&mut host, [0.0, 0.0], EAST);
    send(&mut host, first, [24.0, 0.0]);
    host.run(2.0);
    let (_, second_units) = square(&mut host, [24.0, 0.0], WEST);
    assert!(least_gap(&mut host, 20, &first_units, &second_units) > 0.0);
    assert!(host.worst_error() < 0.1 && (4.4..10.0).contains(&distance(pivot(&host, first), [24.0, 0.0, 0.0])));
}

#[test]
fn squads_that_keep_together_go_at_the_pace_of_the_slowest() {
    let mut host = crowd();
    let ((fast, _), (slow, units)) = (square(&mut host, [0.0, 4.0], EAST), square(&mut host, [0.0, -4.0], EAST));
    let mut settings = BodySettings::new(&Space::Z_UP);
    settings.top_speed = 1.5;
    host.world.set_body_settings(units[3], &settings).unwrap();
    let mut order = Deployment::default();
    order.keep_together = true;
    host.world.deploy(&[fast, slow], &[], [60.0, 0.0, 0.0], &order).unwrap();
    host.run(10.0);
    assert!([fast, slow].iter().all(|&squad| (12.0..=15.0).contains(&pivot(&host, squad)[0])));
}

#[test]
fn an_order_for_several_squads_that_fails_changes_nothing() {
    let mut desc = WorldDesc::new(Space::Z_UP, 64);
    desc.capacities.marches = 2;
    let mut host = Host::with(&desc);
    let [a, b, c] = [0.0, 10.0, 20.0].map(|y| square(&mut host, [0.0, y], EAST).0);
    let (before, order) = (host.world.state_hash(), Deployment::new(2.0));
    let mut refusal =
        |squads: &[Squad], ranks: &[u32]| host.world.deploy(squads, ranks, [9.0; 3], &order).unwrap_err().kind();
    assert_eq!(refusal(&[a, b, c], &[]), ErrorKind::Full);
    assert_eq!(refusal(&[a, b, a], &[]), ErrorKind::InvalidArgument);
    assert_eq!(refusal(&[a, b], &[1]), ErrorKind::InvalidArgument);
    assert_eq!(refusal(&[a; 257], &[]), ErrorKind::LimitExceeded);
    assert_ne!(refusal(&[a, Squad::NULL], &[]), ErrorKind::Full);
    assert_eq!(host.world.state_hash(), before);
}
