//! Navigation settings, requests, answers and their budget.

use maniple::*;

use crate::host::*;
use crate::projection::{navigating_squad, views};
use crate::walls::Walls;

fn step(host: &mut Host) -> Vec<NavigationRequest> {
    host.tick();
    host.world.drain_navigation_requests().collect()
}

fn image(world: &World) -> Vec<u8> {
    let mut copy = vec![0; world.rollback_size()];
    world.save_rollback(&mut copy).unwrap();
    copy
}

fn line(count: u32) -> Shape {
    Shape::new(ShapeKind::Line, count, 1.5)
}

#[test]
fn only_groups_made_after_the_default_changes_take_it() {
    let mut host = Host::new(8);
    let before = host.squad_in("before", Slots::Shape(line(2))).0;
    assert_eq!(step(&mut host), []);
    let on = NavigationSettings::on(&Space::Z_UP);
    host.world.set_default_navigation(&on).unwrap();
    let after = host.squad_in("after", Slots::Shape(line(2))).0;
    assert_eq!(host.world.navigation(before), Ok(NavigationSettings::new(&Space::Z_UP)));
    assert_eq!((host.world.navigation(after), host.world.default_navigation()), (Ok(on), on));
    assert!(views(&host, before).iter().all(|slot| slot.status == SlotStatus::Unprojected));
    assert!(views(&host, after).iter().all(|slot| slot.status == SlotStatus::Pending));
}

#[test]
fn requests_carry_the_settings_in_the_hosts_axes_and_unit() {
    let space = Space { units_per_metre: 100.0, ..Space::UNITY };
    let mut host = Host::with(&WorldDesc::new(space, 8));
    let squad = host.squad_in("one", Slots::Authored(&[Slot::new(1, [200.0, 100.0, 0.0])])).0;
    let mut settings = NavigationSettings::on(&space);
    assert_eq!((settings.extent_height, settings.fallback_radius), (200.0, 500.0));
    (settings.reachability, settings.filter, settings.start_height, settings.z_offset) = (false, 7, 75.0, 25.0);
    host.world.set_navigation(squad, &settings).unwrap();
    let [request] = step(&mut host)[..] else { panic!("one slot makes one request") };
    assert_eq!((request.kind, request.filter), (NavigationKind::Project, 7));
    assert_eq!((request.from, request.extent), ([100.0, 75.0, 200.0], [50.0, 200.0, 50.0]));
    host.world.answer_navigation(&[NavigationAnswer::new(request.ticket, true, [125.0, -50.0, 200.0])]).unwrap();
    let slot = host.world.slot(squad, 1).unwrap();
    assert_eq!((slot.status, slot.navigation_offset), (SlotStatus::Projected, [0.0, 25.0, -25.0]));
    assert_eq!((slot.pose.position, slot.slot.offset), ([125.0, -25.0, 200.0], [200.0, 100.0, 0.0]));
}

#[test]
fn bad_settings_and_answers_name_their_fault_and_change_nothing() {
    let (mut host, squad) = navigating_squad(&line(3), |_| {});
    let ticket = step(&mut host)[0].ticket;
    let before = image(&host.world);
    let mut settings = NavigationSettings::on(&Space::Z_UP);
    settings.fallback_radius = -1.0;
    assert_eq!(host.world.set_navigation(squad, &settings).unwrap_err().argument(), "fallback_radius");
    let answers = [[0.0; 3], [f64::NAN; 3]].map(|point| NavigationAnswer::new(ticket, true, point));
    assert_eq!(host.world.answer_navigation(&answers).unwrap_err().argument(), "answers.point");
    let mut rng = fastrand::Rng::with_seed(1);
    let unknown: Vec<_> =
        (0..1000).map(|_| NavigationAnswer::new(rng.u64(..) & !0xFF_FFFF_0000, true, [0.0; 3])).collect();
    host.world.answer_navigation(&unknown).unwrap();
    assert_eq!(image(&host.world), before);
}

#[test]
fn a_world_without_room_for_navigation_says_so() {
    let mut desc = WorldDesc::new(Space::Z_UP, 8);
    desc.capacities.navigation_requests = 0;
    let mut host = Host::with(&desc);
    let squad = host.squad_in("line", Slots::Shape(line(2))).0;
    let error = host.world.set_navigation(squad, &NavigationSettings::on(&Space::Z_UP)).unwrap_err();
    assert_eq!(error.argument(), "capacities.navigation_requests");
}

#[test]
fn draining_changes_no_state_and_requests_outlast_a_step() {
    let [(mut eager, _), (mut lazy, _)] = [0, 1].map(|_| navigating_squad(&line(5), |it| it.reachability = false));
    let drained = [step(&mut eager), step(&mut eager)].concat();
    lazy.tick();
    lazy.tick();
    assert_eq!(image(&eager.world), image(&lazy.world));
    assert_eq!((drained.len(), drained), (5, lazy.world.drain_navigation_requests().collect()));
}

#[test]
fn an_answer_for_a_dead_squad_never_reaches_the_heir_of_its_index() {
    let (mut host, old) = navigating_squad(&line(3), |it| it.reachability = false);
    let settings = host.world.navigation(old).unwrap();
    let stale: Vec<_> = step(&mut host).iter().map(|it| NavigationAnswer::new(it.ticket, true, it.from)).collect();
    host.world.destroy_squad(old).unwrap();
    let heir = host.squad_in("heir", Slots::Shape(line(3))).0;
    host.world.set_navigation(heir, &settings).unwrap();
    assert_eq!((step(&mut host).len(), heir.index()), (3, old.index()));
    host.world.answer_navigation(&stale).unwrap();
    assert!(views(&host, heir).iter().all(|slot| slot.status == SlotStatus::Pending));
}

#[test]
fn busy_squads_share_the_budget_equally() {
    let mut host = Host::new(512);
    let squads = [200, 40, 40, 40, 40].map(|count| {
        let (squad, units) = host.squad_in(&format!("box {}", host.world.squads().count()), Slots::Shape(line(count)));
        units.into_iter().for_each(|unit| host.despawn(unit));
        let mut settings = NavigationSettings::on(&Space::Z_UP);
        (settings.filter, settings.reachability) = (squad.index(), false);
        host.world.set_navigation(squad, &settings).unwrap();
        squad
    });
    let mut settings = host.world.settings();
    assert_eq!(settings.navigation_budget, host.world.capacities().navigation_requests);
    settings.navigation_budget = 50;
    host.world.set_settings(&settings).unwrap();
    let (walls, mut asked) = (Walls::new(0.4, []), [0; 5]);
    for _ in 0..200 {
        host.world.navigation_changed();
        let requests = step(&mut host);
        assert!(requests.len() <= 50);
        requests.iter().for_each(|request| asked[request.filter as usize] += 1);
        host.world.answer_navigation(&requests.iter().map(|it| walls.answer(it)).collect::<Vec<_>>()).unwrap();
    }
    assert!(asked.iter().all(|&count| (1400..3200).contains(&count)), "{asked:?} of 10,000 for {squads:?}");
}

#[test]
fn the_host_may_set_offsets_only_while_navigation_is_off() {
    let mut host = Host::new(8);
    let (squad, units) = host.squad_in("one", Slots::Authored(&[Slot::new(9, [2.0, 0.0, 0.0])]));
    host.tick();
    let wrong = [(9, [5.0; 3]), (8, [0.0; 3])];
    assert_eq!(host.world.set_navigation_offsets(squad, &wrong).unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(host.world.slot(squad, 9).unwrap().navigation_offset, [0.0; 3]);
    host.world.set_navigation_offsets(squad, &[(9, [1.0, 2.0, 3.0])]).unwrap();
    host.tick();
    assert_eq!(host.world.intent(units[0]).unwrap().unwrap().location(), [3.0, -2.0, 3.0]);
    host.world.set_navigation(squad, &NavigationSettings::on(&Space::Z_UP)).unwrap();
    assert_eq!(host.world.slot(squad, 9).unwrap().navigation_offset, [0.0; 3]);
    assert_eq!(host.world.set_navigation_offsets(squad, &[]).unwrap_err().kind(), ErrorKind::InvalidState);
}
