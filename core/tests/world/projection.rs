//! Fitting slots to the navmesh.

use maniple::*;

use crate::host::*;
use crate::walls::{Wall, Walls};

/// A squad at the origin with navigation on, whose units stand in their slots.
pub fn navigating_squad(shape: &Shape, edit: impl FnOnce(&mut NavigationSettings)) -> (Host, Squad) {
    let mut host = Host::new(shape.count.max(64));
    let squad = host.squad_in("shape", Slots::Shape(*shape)).0;
    let mut settings = NavigationSettings::on(&Space::Z_UP);
    edit(&mut settings);
    host.world.set_navigation(squad, &settings).unwrap();
    (host, squad)
}

pub fn views(host: &Host, squad: Squad) -> Vec<SlotView<'_>> {
    host.world.slots(squad, &SlotQuery::default()).unwrap().collect()
}

fn places(host: &Host, squad: Squad) -> Vec<Position> {
    views(host, squad).iter().map(|slot| slot.pose.position).collect()
}

fn count(host: &Host, squad: Squad, status: SlotStatus) -> usize {
    views(host, squad).iter().filter(|slot| slot.status == status).count()
}

/// Steps without moving the bodies until projection is done, and returns the ticks that it took.
fn settle(host: &mut Host, squad: Squad, walls: &mut Walls) -> usize {
    let done = (1..2000).find(|_| {
        host.world.step(host.seconds).unwrap();
        walls.serve(&mut host.world);
        !host.world.squad(squad).unwrap().projecting
    });
    done.expect("projection never ends")
}

#[track_caller]
fn assert_clear_and_apart(places: &[Position], walls: &Walls) {
    for (index, &place) in places.iter().enumerate() {
        assert!(walls.is_walkable(place), "{place:?} is off the mesh");
        assert!(places[..index].iter().all(|&other| distance(place, other) >= 0.8), "{place:?} is stacked");
    }
}

fn line(count: u32, spacing: f32) -> Shape {
    Shape::new(ShapeKind::Line, count, spacing)
}

/// A long wall whose near face is `y` metres north of the origin.
fn north_wall(y: f64, thickness: f64) -> Walls {
    Walls::new(0.4, [Wall::between([-200.0, y + thickness / 2.0], [200.0, y + thickness / 2.0], thickness)])
}

#[test]
fn six_units_of_a_line_wider_than_their_room_stand_inside_it_and_apart() {
    let (mut host, squad) = navigating_squad(&line(6, 1.2), |_| {});
    let mut walls = Walls::room(0.4, [-2.0, -2.0], [2.0, 2.0]);
    for (index, actor) in host.actors.iter_mut().enumerate() {
        actor.position = [(index % 2) as f64 * 2.0 - 1.0, (index / 2) as f64 * 1.2 - 1.2, 0.0];
    }
    walls.run(&mut host, 6.0);
    assert_clear_and_apart(&places(&host, squad), &walls);
    assert!(places(&host, squad).iter().all(|place| place[0].abs() < 2.0 && place[1].abs() < 2.0));
    assert_eq!(count(&host, squad, SlotStatus::Failed) + count(&host, squad, SlotStatus::Pending), 0);
    assert!(host.worst_error() < 0.11 && host.worst_overlap < 0.05, "{} {}", host.worst_error(), host.worst_overlap);
}

#[test]
fn only_reachability_keeps_slots_from_the_far_side_of_a_wall() {
    for reachability in [false, true] {
        let (mut host, squad) = navigating_squad(&line(7, 1.5), |it| it.reachability = reachability);
        let mut walls = north_wall(2.0, 0.2);
        settle(&mut host, squad, &mut walls);
        assert_clear_and_apart(&places(&host, squad), &walls);
        let beyond = places(&host, squad).iter().filter(|place| place[1] > 2.0).count();
        assert_eq!(beyond, if reachability { 0 } else { 2 });
    }
}

#[test]
fn a_slot_falls_back_toward_the_pivot_within_the_radius_and_fails_beyond_it() {
    let cases = [(true, 5.0, SlotStatus::Fallback), (true, 1.0, SlotStatus::Failed), (false, 5.0, SlotStatus::Failed)];
    for (reachability, (fallback, radius, status)) in
        [false, true].into_iter().flat_map(|it| cases.map(|case| (it, case)))
    {
        let (mut host, squad) = navigating_squad(&line(2, 12.0), |it| {
            (it.reachability, it.fallback, it.fallback_radius) = (reachability, fallback, radius);
        });
        let mut walls = north_wall(3.4, 10.0);
        settle(&mut host, squad, &mut walls);
        assert_eq!((count(&host, squad, SlotStatus::Projected), count(&host, squad, status)), (1, 1));
        assert_clear_and_apart(&places(&host, squad), &walls);
        if status == SlotStatus::Fallback {
            assert!(places(&host, squad).iter().any(|&place| distance(place, [0.0, 3.0, 0.0]) < 0.02));
        }
    }
}

#[test]
fn a_post_between_the_pivot_and_a_slot_does_not_move_it() {
    let (mut host, squad) = navigating_squad(&Shape::new(ShapeKind::Box, 9, 3.0), |_| {});
    let own = places(&host, squad);
    let corner = own.iter().max_by(|a, b| distance(**a, [0.0; 3]).total_cmp(&distance(**b, [0.0; 3]))).unwrap();
    let [x, y] = [corner[0] / 2.0, corner[1] / 2.0];
    settle(&mut host, squad, &mut Walls::new(0.4, [Wall::between([x - 0.1, y], [x + 0.1, y], 0.2)]));
    assert_eq!((places(&host, squad), count(&host, squad, SlotStatus::Projected)), (own, 9));
}

#[test]
fn slots_authored_closer_than_their_units_fit_are_left_alone_on_open_ground() {
    let (mut host, squad) = navigating_squad(&line(8, 0.6), |_| {});
    let (own, mut walls) = (places(&host, squad), Walls::new(0.4, []));
    settle(&mut host, squad, &mut walls);
    assert_eq!((places(&host, squad), walls.requests), (own, 9));
}

#[test]
fn a_pivot_inside_a_wall_leaves_its_slots_on_the_units_side() {
    let (mut host, squad) = navigating_squad(&line(4, 1.5), |_| {});
    host.actors.iter_mut().for_each(|actor| actor.position[1] -= 6.0);
    host.report_positions();
    let mut walls = north_wall(-2.0, 3.0);
    settle(&mut host, squad, &mut walls);
    assert_clear_and_apart(&places(&host, squad), &walls);
    assert!(places(&host, squad).iter().all(|place| place[1] < -2.0));
}

#[test]
fn with_no_mesh_at_all_slots_fail_in_their_own_places_and_asking_stops() {
    for reachability in [false, true] {
        let (mut host, squad) = navigating_squad(&line(4, 1.5), |it| it.reachability = reachability);
        let (own, mut walls) = (places(&host, squad), north_wall(-100.0, 200.0));
        settle(&mut host, squad, &mut walls);
        assert_eq!((places(&host, squad), count(&host, squad, SlotStatus::Failed)), (own, 4));
    }
}

#[test]
fn a_squad_fills_a_corridor_at_any_angle_though_answers_are_lost_late_repeated_and_shuffled() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let ((sin, cos), half) = ((rng.f64() * 6.3).sin_cos(), 0.65 + rng.f64());
        let turned = |x: f64, y: f64| [x * cos - y * sin, x * sin + y * cos];
        let sides = [-1.0, 1.0]
            .map(|side| Wall::between(turned(-60.0, side * (half + 0.1)), turned(60.0, side * (half + 0.1)), 0.2));
        let (walls, mut post) = (Walls::new(0.4, sides), Vec::new());
        let (mut host, squad) = navigating_squad(&Shape::new(ShapeKind::Box, 24, 1.5), |_| {});
        for tick in 0.. {
            assert!(tick < 3000, "projection never ends");
            host.world.step(host.seconds).unwrap();
            for request in host.world.drain_navigation_requests() {
                post.extend(
                    (0..[0, 1, 1, 1, 1, 1, 2, 2][rng.usize(..8)])
                        .map(|_| (tick + rng.u32(..8), walls.answer(&request))),
                );
            }
            rng.shuffle(&mut post);
            let due: Vec<_> = post.iter().filter(|it| it.0 == tick).map(|it| it.1).collect();
            host.world.answer_navigation(&due).unwrap();
            if !host.world.squad(squad).unwrap().projecting {
                break;
            }
        }
        assert_clear_and_apart(&places(&host, squad), &walls);
        assert!(places(&host, squad).iter().all(|place| (place[1] * cos - place[0] * sin).abs() < half));
    }
}

#[test]
fn a_host_slower_than_the_retry_still_gets_a_result() {
    let (mut host, squad) = navigating_squad(&line(7, 1.5), |_| {});
    let mut walls = north_wall(2.0, 0.2);
    walls.delay = 50;
    settle(&mut host, squad, &mut walls);
    assert_clear_and_apart(&places(&host, squad), &walls);
}

#[test]
fn a_resting_squad_asks_again_only_past_a_threshold_or_after_a_change() {
    type Change = fn(&mut World, Squad);
    let changes: [(Change, bool); 8] = [
        (|_, _| {}, false),
        (|world, squad| world.set_pivot(squad, &Pose::new([0.2, 0.0, 0.0], EAST)).unwrap(), false),
        (|world, squad| world.set_pivot(squad, &Pose::new([0.3, 0.0, 0.0], EAST)).unwrap(), true),
        (|world, squad| world.set_pivot(squad, &Pose::new([0.0; 3], [1.0, 0.07, 0.0])).unwrap(), false),
        (|world, squad| world.set_pivot(squad, &Pose::new([0.0; 3], [1.0, 0.1, 0.0])).unwrap(), true),
        (|world, _| world.navigation_changed(), true),
        (|world, squad| world.set_squad_shape(squad, &Shape::new(ShapeKind::Ring, 0, 0.0)).unwrap(), true),
        (
            |world, squad| {
                let mut settings = world.squad_settings(squad).unwrap();
                settings.spread = [1.5; 3];
                world.set_squad_settings(squad, &settings).unwrap();
            },
            true,
        ),
    ];
    for (number, (change, asks)) in changes.into_iter().enumerate() {
        let ((mut host, squad), mut walls) = (navigating_squad(&line(4, 1.5), |_| {}), Walls::new(0.4, []));
        walls.run(&mut host, 1.0);
        change(&mut host.world, squad);
        walls.run(&mut host, 3.0);
        // A round on open ground is one request for the pivot and one for each slot.
        assert_eq!(walls.requests, if asks { 10 } else { 5 }, "change {number}");
    }
}

#[test]
fn a_moving_squad_asks_once_an_interval_and_ends_exactly_on_the_mesh() {
    let (mut host, squad) =
        navigating_squad(&line(1, 1.5), |it| (it.update_seconds, it.distance_threshold) = (0.5, 0.9));
    let mut walls = north_wall(10.0, 5.0);
    for tick in 0..=149 {
        host.world.set_pivot(squad, &Pose::new([0.0, f64::from(tick) / 15.0, 0.0], EAST)).unwrap();
        walls.tick(&mut host);
    }
    assert_eq!(walls.requests, 2 * 10);
    host.world.set_pivot(squad, &Pose::new([0.0, 9.8, 0.0], EAST)).unwrap();
    walls.run(&mut host, 2.0);
    assert_clear_and_apart(&places(&host, squad), &walls);
}

#[test]
fn a_squad_that_is_led_along_a_wall_keeps_up_without_overlap() {
    let (mut host, squad) = navigating_squad(&Shape::new(ShapeKind::Box, 16, 1.5), |_| {});
    let mut walls =
        Walls::new(0.4, [Wall::between([5.0, 6.0], [15.0, 1.5], 1.0), Wall::between([15.0, 1.5], [60.0, 1.5], 1.0)]);
    walls.delay = 2;
    let mut reassigned = 0;
    for tick in 0..600 {
        host.world.set_pivot(squad, &Pose::new([f64::from(tick) / 15.0, 0.0, 0.0], EAST)).unwrap();
        walls.tick(&mut host);
        // Measure from where the wall runs straight.
        if tick == 450 {
            (host.worst_overlap, reassigned) = (0.0, 0);
        }
        reassigned += host.events(EventKind::SlotAssigned).len();
    }
    assert!(host.worst_error() < 0.2 && host.worst_overlap < 0.1, "{} {}", host.worst_error(), host.worst_overlap);
    assert_eq!(reassigned, 0);
}

#[test]
fn a_death_sends_nobody_into_a_wall_while_answers_are_late() {
    let (mut host, mut walls) = (Host::new(16), Walls::room(0.4, [-2.5, -2.5], [2.5, 2.5]));
    let units: Vec<_> =
        (0..9).map(|n| host.spawn([f64::from(n % 3 - 1) * 1.5, f64::from(n / 3 - 1) * 1.5, 0.0])).collect();
    let squad = host.world.form_squad(&units, &line(0, 1.5), EAST).unwrap();
    host.world.set_navigation(squad, &NavigationSettings::on(&Space::Z_UP)).unwrap();
    walls.run(&mut host, 5.0);
    walls.delay = 5;
    host.despawn(units[4]);
    for _ in 0..150 {
        walls.tick(&mut host);
        let targets = host.actors.iter().map(|actor| host.world.intent(actor.body).unwrap().unwrap().location());
        assert!(targets.into_iter().all(|at| walls.is_walkable(at) && at[1].abs() < 2.5));
    }
    assert_clear_and_apart(&places(&host, squad), &walls);
}

#[test]
fn a_member_on_another_floor_needs_a_path_until_it_is_level_with_its_slot() {
    let ((mut host, _), mut walls) = (navigating_squad(&line(1, 1.5), |_| {}), Walls::new(0.4, []));
    let mut needs_path_at = |position| {
        for _ in 0..10 {
            host.actors[0].position = position;
            walls.tick(&mut host);
        }
        host.world.intent(host.actors[0].body).unwrap().unwrap().needs_path()
    };
    let tour = [[0.0, 0.0, 0.9], [9.0, 0.0, 3.0], [0.0, 0.0, 3.0], [9.0, 0.0, 3.0], [0.0; 3]];
    assert_eq!(tour.map(&mut needs_path_at), [false, false, true, true, false]);
}

#[test]
fn turning_navigation_off_returns_the_units_to_their_own_places() {
    let (mut host, squad) = navigating_squad(&line(7, 1.5), |_| {});
    let own = places(&host, squad);
    settle(&mut host, squad, &mut north_wall(2.0, 0.2));
    assert_ne!(places(&host, squad), own);
    host.world.set_navigation(squad, &NavigationSettings::new(&Space::Z_UP)).unwrap();
    host.run(5.0);
    assert_eq!((places(&host, squad), count(&host, squad, SlotStatus::Unprojected)), (own, 7));
    assert!(host.worst_error() < 0.11);
}

#[test]
fn a_march_that_ends_with_a_slight_turn_leaves_its_slots_on_the_mesh() {
    let ((mut host, squad), mut walls) =
        (navigating_squad(&Shape::new(ShapeKind::Column, 12, 1.5), |_| {}), north_wall(0.5, 2.0));
    let mut order = March::new(2.0);
    order.facing = [1.0, 0.07, 0.0];
    host.world.march(squad, &[[10.0, 0.0, 0.0]], &order).unwrap();
    walls.run(&mut host, 15.0);
    assert_clear_and_apart(&places(&host, squad), &walls);
    assert_eq!(host.events(EventKind::Arrived).len(), 1);
}
