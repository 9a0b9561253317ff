//! Marches that start, queue and end among walls, or cross hills, without help from the host's pathfinder.

use maniple::*;

use crate::host::*;
use crate::marching::{assert_formed_at, block, finish, gate, navigate, open_field};
use crate::walls::{Wall, Walls};

/// Marches at top speed to `end`. No unit may straggle or need a path on the way.
fn march_unaided(host: &mut Host, walls: &mut Walls, squad: Squad, end: Position) {
    navigate(host, squad);
    walls.run(host, 4.0);
    host.worst_overlap = 0.0;
    host.world.march(squad, &[end], &March::new(0.0)).unwrap();
    finish(host, walls, squad, |host| {
        let march = host.world.march_info(squad).unwrap();
        for actor in &host.actors {
            let intent = host.world.intent(actor.body).unwrap().unwrap();
            assert!(!intent.needs_path(), "{actor:?} needs a path to {:?} in {march:?}", intent.location());
        }
        assert!(march.phase != MarchPhase::Standing || host.worst_error() < 0.25, "it ended before the units stood");
        assert!(host.events(EventKind::Straggler).is_empty());
    });
    assert_formed_at(host, squad, end);
}

#[test]
fn units_that_brake_for_the_queue_at_a_door_need_no_path() {
    let mut host = Host::new(32);
    let (squad, _) = block(&mut host, 6, 4, 1.5);
    march_unaided(&mut host, &mut gate([20.0, 21.0], [-0.7, 0.7]), squad, [45.0, 0.0, 0.0]);
}

#[test]
fn a_single_file_sets_off_sideways_without_a_jam() {
    for (count, x) in [(50, 8.0), (30, 18.0), (40, 0.0), (50, -15.0)] {
        let mut host = Host::new(64);
        let (squad, _) = block(&mut host, 1, count, 1.8);
        march_unaided(&mut host, &mut open_field(), squad, [x, -90.0, 0.0]);
    }
}

#[test]
fn units_go_round_a_wall_that_hides_their_slots() {
    let mut host = Host::new(16);
    let (squad, _) = block(&mut host, 6, 1, 4.0);
    march_unaided(&mut host, &mut gate([15.0, 30.0], [-0.7, 0.7]), squad, [30.6, 0.0, 0.0]);
}

#[test]
fn a_squad_with_its_back_to_a_wall_leaves_it() {
    let mut host = Host::new(32);
    let (squad, _) = block(&mut host, 3, 6, 1.5);
    let mut walls = Walls::new(0.4, [Wall::between([-30.0, -2.4], [30.0, -2.4], 0.5)]);
    march_unaided(&mut host, &mut walls, squad, [15.0, 25.0, 0.0]);
}

#[test]
fn a_straight_path_through_a_hill_is_marched_over_it() {
    let height = |x: f64| (6.0 - 0.6 * (x - 25.0).abs()).max(0.0);
    let on_ground = |[x, y, _]: Position| [x, y, height(x)];
    let mut host = Host::new(16);
    let (squad, _) = block(&mut host, 3, 3, 1.5);
    navigate(&mut host, squad);
    host.world.march(squad, &[[50.0, 0.0, 0.0]], &March::new(2.0)).unwrap();
    for _ in 0..1200 {
        host.report_positions();
        host.world.step(host.seconds).unwrap();
        let answer = |NavigationRequest { ticket, from, to, extent, .. }| {
            let found = (from[2] - height(from[0])).abs() <= f64::from(extent[2]);
            NavigationAnswer::new(ticket, found, if found { on_ground(to) } else { from })
        };
        let answers: Vec<_> = host.world.drain_navigation_requests().map(answer).collect();
        host.world.answer_navigation(&answers).unwrap();
        host.move_bodies(|_, to| on_ground(to));
        assert!(host.worst_error() < 1.5, "a target is {} from its unit", host.worst_error());
    }
    assert_eq!(host.events(EventKind::Arrived).len(), 1);
    assert_formed_at(&host, squad, [50.0, 0.0, 0.0]);
}
