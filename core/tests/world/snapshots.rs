//! The state hash, rollback and restoring snapshots.

use maniple::*;

use crate::host::*;
use crate::skirmish::{Skirmish, arena, arena_for};
use crate::teams::teams_only;

pub fn save(world: &World) -> Vec<u8> {
    let mut bytes = vec![0; world.snapshot_size()];
    assert_eq!(world.save_snapshot(&mut bytes), Ok(bytes.len()));
    bytes
}

pub fn restore(world: &mut World, snapshot: &[u8]) -> Result {
    world.restore_snapshot(snapshot, &mut vec![0; world.snapshot_scratch_size()])
}

fn rollback_copy(world: &World) -> Vec<u8> {
    let mut copy = vec![0; world.rollback_size()];
    assert_eq!(world.save_rollback(&mut copy), Ok(copy.len()));
    copy
}

pub fn midgame(seed: u64) -> (Skirmish, World<'static>) {
    let (mut game, mut world) = Skirmish::start(seed, &arena());
    game.play(&mut world, 400);
    (game, world)
}

#[test]
fn a_restored_world_goes_on_for_10_000_steps_with_the_same_hashes_and_handles() {
    let (mut game, mut world) = midgame(1);
    let (mut twin, mut larger) = (game.clone(), world_with(&arena_for(1000)));
    restore(&mut larger, &save(&world)).unwrap();
    for _ in 0..200 {
        game.play(&mut world, 50);
        twin.play(&mut larger, 50);
        assert_eq!((world.state_hash(), &game.bodies), (larger.state_hash(), &twin.bodies));
    }
}

#[test]
fn a_world_restored_at_every_tick_shows_what_one_that_never_stopped_does() {
    for seed in 0..4 {
        let (mut game, mut world) = Skirmish::start(seed, &arena());
        // This one has other tags, formations and bodies at first.
        let (mut twin, (_, mut restored)) = (game.clone(), midgame(seed + 100));
        world.drain_events().for_each(drop);
        for tick in 0..600 {
            let snapshot = save(&world);
            assert_eq!(restore(&mut restored, &snapshot), Ok(()), "seed {seed}, tick {tick}");
            assert!(save(&restored) == snapshot, "seed {seed}, tick {tick}");
            assert_eq!(game.watch(&mut world), twin.watch(&mut restored), "seed {seed}, tick {tick}");
            assert_eq!(world.state_hash(), restored.state_hash(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_rollback_replays_the_same_ticks() {
    let (mut game, mut world) = midgame(2);
    for _ in 0..100 {
        let (copy, snapshot, mut ahead) = (rollback_copy(&world), save(&world), game.clone());
        let first: Vec<_> = (0..8).map(|_| ahead.watch(&mut world)).collect();
        world.restore_rollback(&copy).unwrap();
        assert!(save(&world) == snapshot && world.audit().is_ok());
        first.into_iter().for_each(|seen| assert_eq!(game.watch(&mut world), seen));
    }
}

#[test]
fn every_call_keeps_the_invariants_and_a_failed_one_changes_nothing() {
    let mut cramped = arena();
    let room = &mut cramped.capacities;
    (room.units, room.squads, room.squad_slots, room.formation_slots, room.formations) = (70, 5, 90, 120, 7);
    (room.listed_formations, room.tag_sets, room.modifiers, room.obstacles, room.agents) = (4, 6, 6, 2, 10);
    for (seed, desc) in (0..8).zip([arena(), cramped].iter().cycle()) {
        let (mut game, mut world) = Skirmish::start(seed, desc);
        for call in 0..1000 {
            let hash = world.state_hash();
            if let Err(error) = game.call(&mut world) {
                assert_eq!(world.state_hash(), hash, "seed {seed}, call {call}: {error}");
            }
            assert_eq!(world.audit(), Ok(()), "seed {seed}, call {call}");
            (0..call % 2).for_each(|_| game.step(&mut world));
        }
    }
}

#[test]
fn the_hash_depends_on_neither_capacities_nor_vectors_nor_jobs() {
    let mut other = arena_for(3000);
    (other.vectors, other.capacities.navigation_requests, other.capacities.events) = (Vectors::Portable, 5000, 1);
    let [(mut game, mut world), (mut twin, mut other)] = [arena(), other].map(|desc| Skirmish::start(3, &desc));
    twin.jobs = 3;
    for _ in 0..100 {
        game.play(&mut world, 10);
        twin.play(&mut other, 10);
        assert_eq!(world.state_hash(), other.state_hash());
    }
}

#[test]
fn looking_at_a_world_and_answering_its_drivers_leave_the_hash() {
    let (mut game, mut world) = midgame(4);
    let _ = game.call(&mut world);
    world.step(0.1).unwrap();
    let (hash, snapshot) = (world.state_hash(), save(&world));
    world.debug_draw(|_| {});
    world.drain_events().for_each(drop);
    world.drain_navigation_requests().for_each(drop);
    world.register_tag("Later").unwrap();
    let changes: Vec<_> = world.drain_driver_changes().collect();
    changes.iter().for_each(|change| world.answer_driver(change.body, true).unwrap());
    assert!(!changes.is_empty() && save(&world) != snapshot);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn the_hash_shows_the_least_change() {
    let mut host = Host::new(8);
    let (squad, units) = host.squad_in("line", Slots::Shape(Shape::new(ShapeKind::Line, 3, 2.0)));
    let (world, body) = (&mut host.world, units[0]);
    let (tag, mut hashes) = (world.find_tag("Slot").unwrap(), std::collections::BTreeSet::new());
    let changes: [&dyn Fn(&mut World) -> Result; 8] = [
        &|_| Ok(()),
        &|world| world.set_position((body, [1.0, 0.0, 0.0])),
        &|world| world.set_position((body, [1.0 + f64::EPSILON, 0.0, 0.0])),
        &|world| world.lock_slot(body, 1),
        &|world| world.set_squad_tags(squad, &[tag]),
        &|world| world.join_team(body, tag),
        &|world| world.set_team_info(tag, Visibility::Private, b"x"),
        &|world| world.create_role(&[], &[]).and_then(|role| world.destroy_role(role)),
    ];
    for change in changes {
        change(world).unwrap();
        assert!(hashes.insert(world.state_hash()));
    }
}

#[test]
fn a_world_that_is_too_small_names_the_capacity_and_stays_as_it_was() {
    let full = (5..20).map(|seed| midgame(seed).1).find(|world| world.usage().marches > 0).unwrap();
    let (snapshot, used) = (save(&full), full.usage());
    macro_rules! shrink {
        ($($name:ident)*) => {$(
            let mut desc = arena();
            desc.capacities.$name = used.$name.checked_sub(1).expect(stringify!($name));
            let mut world = world_with(&desc);
            let before = save(&world);
            let error = restore(&mut world, &snapshot).unwrap_err();
            assert_eq!((error.kind(), error.argument()), (ErrorKind::Full, concat!("capacities.", stringify!($name))));
            assert!(save(&world) == before && world.audit().is_ok());
        )*};
    }
    shrink!(bodies units squads group_size formations formation_slots formation_text_bytes listed_formations);
    shrink!(squad_slots roles tags tag_sets queries modifiers modifier_bindings obstacles);
    shrink!(leaders followers body_ids marches path_points agents teams team_info_bytes team_stacks);

    let mut exact = arena();
    exact.capacities = full.peak_usage();
    exact.capacities.published_bytes = 1;
    (exact.capacities.group_size, exact.capacities.navigation_requests) = (100, full.settings().navigation_budget);
    assert_eq!(restore(&mut world_with(&exact), &snapshot), Ok(()));
}

#[test]
fn short_buffers_and_an_unfinished_step_are_refused() {
    let (_, mut world) = midgame(6);
    let (snapshot, copy) = (save(&world), rollback_copy(&world));
    let short = |size: usize| vec![0; size - 1];
    assert_eq!(world.save_snapshot(&mut short(snapshot.len())).unwrap_err().argument(), "buffer");
    assert_eq!(world.save_rollback(&mut short(copy.len())).unwrap_err().argument(), "buffer");
    assert_eq!(world.restore_rollback(&copy[..copy.len() - 1]).unwrap_err().kind(), ErrorKind::Corrupt);
    let scratch = &mut short(world.snapshot_scratch_size());
    assert_eq!(world.restore_snapshot(&snapshot, scratch).unwrap_err().argument(), "scratch");

    world.begin_step(Step::new(0.1)).unwrap().for_each(Job::run);
    for saved in [world.save_snapshot(&mut vec![0; 1 << 20]), world.save_rollback(&mut vec![0; 1 << 20])] {
        assert_eq!(saved.unwrap_err().kind(), ErrorKind::InvalidState);
    }
    restore(&mut world, &snapshot).unwrap();
    world.finish_step();
    assert!(save(&world) == snapshot);
}

#[test]
fn restoring_drops_waiting_events_and_voids_later_handles() {
    let mut host = Host::new(8);
    let snapshot = save(&host.world);
    let (squad, units) = host.squad_in("line", Slots::Shape(Shape::new(ShapeKind::Line, 3, 2.0)));
    assert!(restore(&mut host.world, &snapshot[1..]).is_err() && host.world.usage().events > 0);
    restore(&mut host.world, &snapshot).unwrap();
    assert_eq!(host.world.drain_events().count(), 0);
    assert!(host.world.squad(squad).is_err() && !host.world.has_body(units[0]));
    assert!(host.world.find_formation("line").is_err());
}

#[test]
fn later_tags_stay_only_in_a_dictionary_that_agrees_with_the_snapshot() {
    let with_tags = |names: &[&str]| {
        let mut world = world_with(&arena());
        names.iter().for_each(|name| _ = world.register_tag(name).unwrap());
        world
    };
    let saved = with_tags(&["A.B", "C"]);
    for (names, keeps) in [(&["a", "A.B", "C", "New"][..], true), (&["New", "C", "A.B"], false), (&[], false)] {
        let mut world = with_tags(names);
        let copy = rollback_copy(&world);
        restore(&mut world, &save(&saved)).unwrap();
        ["A", "A.B", "C"].into_iter().for_each(|name| assert_eq!(world.find_tag(name), saved.find_tag(name)));
        assert_eq!(world.find_tag("New").is_ok(), keeps);
        // A rollback copy holds tags' numbers, which must still mean the same.
        assert_eq!(world.restore_rollback(&copy).is_ok(), keeps || names.is_empty());
    }
}

#[test]
fn a_world_with_only_teams_grows_into_one_with_every_feature() {
    let mut small = world_with(&teams_only(2));
    let (body, red) = (crate::teams::spawn(&mut small), small.register_tag("Red").unwrap());
    small.join_team(body, red).unwrap();
    let mut host = Host::new(8);
    restore(&mut host.world, &save(&small)).unwrap();
    assert_eq!(
        (host.world.body_settings(body), host.world.team_tags(body)),
        (small.body_settings(body), Ok(&[red][..]))
    );
    host.world.set_position((body, [3.0, 0.0, 0.0])).unwrap();
    let squad = host.world.form_squad(&[body], &Shape::new(ShapeKind::Box, 0, 0.0), EAST).unwrap();
    host.world.step(0.1).unwrap();
    assert_eq!(host.world.intent(body).unwrap().unwrap().location(), [3.0, 0.0, 0.0]);
    assert_eq!(host.world.navigation(squad), Ok(NavigationSettings::new(&Space::Z_UP)));
    assert_eq!(restore(&mut small, &save(&host.world)).unwrap_err().kind(), ErrorKind::Full);
}

#[test]
fn a_snapshot_opens_in_other_axes_and_units() {
    let mut host = Host::new(8);
    let body = host.spawn([1.0, 2.0, 3.0]);
    let mut unreal = world_with(&WorldDesc::new(Space::UNREAL, 8));
    restore(&mut unreal, &save(&host.world)).unwrap();
    assert_eq!(unreal.position(body).unwrap().position, [100.0, -200.0, 300.0]);
}
