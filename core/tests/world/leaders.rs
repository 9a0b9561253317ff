//! Requests to follow: slots, ids, the queue and leaders that go.

use std::collections::{BTreeMap, BTreeSet};

use maniple::*;

use crate::host::{EAST, Host};
use crate::party::{PATTERNS, east};

const KINDS: [IdKind; 3] = [IdKind::Spawn, IdKind::Runtime, IdKind::Location];

fn host_with<const N: usize>() -> (Host, [Body; N]) {
    let mut host = Host::new(64);
    let bodies = std::array::from_fn(|n| host.spawn(east(-3.0 * n as f64)));
    (host, bodies)
}

fn behind(leader: impl Into<Leader>, slot: u32) -> FollowDesc {
    let mut desc = FollowDesc::new(leader, Pattern::Behind, 3.0, 0.0);
    desc.slot = slot;
    desc
}

fn slots<const N: usize>(host: &Host, bodies: [Body; N]) -> [u32; N] {
    bodies.map(|body| host.world.following(body).unwrap().unwrap().slot)
}

fn leader_of(host: &Host, follower: Body) -> Option<Body> {
    host.world.following(follower).unwrap().filter(|it| it.bound).map(|it| it.leader)
}

fn happened(host: &mut Host) -> Vec<(EventKind, Body, Body, u32)> {
    host.world.drain_events().map(|event| (event.kind, event.body, event.other, event.value)).collect()
}

#[test]
fn names_ignore_case_and_outer_spaces() {
    let names = [
        "behind follow column 0",
        "flank_left left 1",
        "flank_right right 2",
        "inverse_v wedge v 3",
        "staggered_column staggered 4",
        "echelon_left 5",
        "echelon_right 6",
    ];
    for (pattern, names) in PATTERNS.into_iter().zip(names) {
        assert!(names.split(' ').all(|it| Pattern::from_name(&format!(" {}\t", it.to_uppercase())) == Some(pattern)));
    }
    let names = ["spawn_id", "runtime_id id entity_id", "location_id spawn_location_id location"];
    for (kind, names) in KINDS.into_iter().zip(names) {
        assert!(names.split(' ').all(|it| IdKind::from_name(&format!(" {} ", it.to_uppercase())) == Some(kind)));
    }
    assert_eq!([IdKind::from_name(""), IdKind::from_name("guid")], [Some(IdKind::Spawn), None]);
}

#[test]
fn an_empty_or_unknown_pattern_means_behind_with_a_warning() {
    for name in ["", "circle", "7"] {
        let (mut host, [leader, a]) = host_with();
        host.world.follow(a, &FollowDesc::new(leader, Pattern::from_name(name), 3.0, 2.0)).unwrap();
        assert_eq!(host.world.following(a).unwrap().unwrap().pattern, Pattern::Behind);
        assert_eq!(host.events(EventKind::UnknownPattern).len(), 1);
    }
}

#[test]
fn automatic_slots_are_kept_per_leader_and_pattern() {
    let (mut host, [leader, other, a, b, c, d, e]) = host_with();
    use Pattern::*;
    for (body, leader, pattern) in
        [(a, leader, Behind), (b, leader, FlankLeft), (c, leader, FlankRight), (d, leader, Behind), (e, other, Behind)]
    {
        host.world.follow(body, &FollowDesc::new(leader, pattern, 4.0, 2.0)).unwrap();
    }
    assert_eq!(slots(&host, [a, b, c, d, e]), [1, 1, 1, 2, 1]);
    assert!(host.world.followers(leader).unwrap().eq([a, b, c, d]));
}

#[test]
fn a_claim_moves_an_automatic_holder_on_and_gaps_close_but_two_claims_clash() {
    let (mut host, [leader, a, b, c, d]) = host_with();
    for (body, slot) in [(b, 0), (a, 0), (c, 1)] {
        host.world.follow(body, &behind(leader, slot)).unwrap();
    }
    assert_eq!(slots(&host, [c, b, a]), [1, 2, 3]);
    assert_eq!(host.world.follow(a, &behind(leader, 1)).unwrap_err().kind(), ErrorKind::Conflict);
    host.world.follow(d, &behind(leader, 5)).unwrap();
    host.world.follow(b, &behind(leader, 0)).unwrap();
    assert_eq!(slots(&host, [c, b, a, d]), [1, 2, 3, 5]);
    host.world.stop_following(c).unwrap();
    host.despawn(b);
    host.tick();
    assert_eq!([a, d].map(|body| host.world.intent(body).unwrap().unwrap().slot()), [Some(1), Some(5)]);
    assert!(host.world.intent(c).unwrap().is_none());
}

#[test]
fn a_request_waits_for_its_leader_and_the_nearest_other_with_that_kind_of_id_wins() {
    for kind in KINDS {
        let (mut host, [a, decoy, near, far]) = host_with();
        host.world.follow(a, &behind(Leader::Id(kind, 9), 0)).unwrap();
        for other in KINDS {
            host.world.set_body_id(if other == kind { a } else { decoy }, other, 9).unwrap();
        }
        host.run(1.0);
        assert_eq!((leader_of(&host, a), happened(&mut host)), (None, vec![]));
        for body in [far, near] {
            host.world.set_body_id(body, kind, 9).unwrap();
        }
        assert_eq!((leader_of(&host, a), host.world.body_id(near, kind)), (None, Ok(9)));
        host.tick();
        assert_eq!(happened(&mut host), [(EventKind::LeaderBound, a, near, 1)]);
    }
}

#[test]
fn the_retry_window_is_thirty_seconds_and_does_not_run_while_the_zone_loads() {
    let (mut host, [leader, a, b]) = host_with();
    for (body, id) in [(a, 1), (b, 2)] {
        host.world.follow(body, &behind(Leader::Id(IdKind::Spawn, id), 0)).unwrap();
    }
    host.world.set_loading(true);
    host.run(40.0);
    host.world.set_loading(false);
    host.run(29.0);
    host.world.set_body_id(leader, IdKind::Spawn, 1).unwrap();
    host.run(0.9);
    assert_eq!(happened(&mut host), [(EventKind::LeaderBound, a, leader, 1)]);
    host.run(0.2);
    assert_eq!(happened(&mut host), [(EventKind::RequestTimedOut, b, Body::NULL, 0)]);
    assert_eq!(host.world.following(b), Ok(None));
}

#[test]
fn a_request_that_waits_for_a_path_keeps_to_the_very_leader_it_found() {
    for retires in [false, true] {
        let (mut host, [a, nearer, leader]) = host_with();
        let mut desc = behind(Leader::Id(IdKind::Location, 5), 0);
        desc.wait_for_path = true;
        host.world.set_body_id(leader, IdKind::Location, 5).unwrap();
        host.world.follow(a, &desc).unwrap();
        host.tick();
        host.world.set_body_id(nearer, IdKind::Location, 5).unwrap();
        host.world.set_trail(nearer, &[]).unwrap();
        host.tick();
        assert_eq!(leader_of(&host, a), None);
        host.world.set_trail(leader, &[east(-20.0)]).unwrap();
        if retires {
            host.despawn(leader);
        }
        host.tick();
        let event =
            if retires { (EventKind::LeaderLost, a, leader, 0) } else { (EventKind::LeaderBound, a, leader, 1) };
        assert_eq!(happened(&mut host), [event]);
    }
}

#[test]
fn each_follower_of_a_retired_leader_gets_one_event_and_one_release_and_no_new_leader() {
    let (mut host, [leader, a, b]) = host_with();
    host.world.set_body_id(leader, IdKind::Spawn, 7).unwrap();
    for body in [a, b] {
        host.world.follow(body, &behind(Leader::Id(IdKind::Spawn, 7), 0)).unwrap();
    }
    host.tick();
    for body in [a, b] {
        host.world.answer_driver(body, true).unwrap();
    }
    happened(&mut host);
    host.despawn(leader);
    let heir = host.spawn(east(0.0));
    host.world.set_body_id(heir, IdKind::Spawn, 7).unwrap();
    host.run(1.0);
    assert_eq!(happened(&mut host), [a, b].map(|body| (EventKind::LeaderLost, body, leader, 0)));
    let changes: Vec<_> = host.world.drain_driver_changes().map(|it| (it.body, it.phase)).collect();
    assert_eq!(changes, [(a, DriverPhase::Release), (b, DriverPhase::Release)]);
    assert_eq!((leader_of(&host, a), host.world.drain_driver_changes().count()), (None, 0));
}

#[test]
fn a_clash_or_a_cycle_found_at_binding_fails_the_request() {
    let (mut host, [leader, a, b]) = host_with();
    for (body, id) in [(leader, 1), (a, 2)] {
        host.world.set_body_id(body, IdKind::Spawn, id).unwrap();
    }
    for (body, id) in [(a, 1), (b, 1), (leader, 2)] {
        host.world.follow(body, &behind(Leader::Id(IdKind::Spawn, id), 1)).unwrap();
    }
    host.tick();
    let failed = |body, other, kind: ErrorKind| (EventKind::RequestFailed, body, other, kind as u32);
    let bound = (EventKind::LeaderBound, a, leader, 1);
    assert_eq!(
        happened(&mut host),
        [bound, failed(b, leader, ErrorKind::Conflict), failed(leader, a, ErrorKind::Cycle)]
    );
}

#[test]
fn cycles_through_bodies_and_squads_are_errors_and_units_and_followers_exclude_each_other() {
    let (mut host, [leader, a, b, unit, queued]) = host_with();
    let world = &mut host.world;
    let squad = world.form_squad(&[unit], &Shape::new(ShapeKind::Line, 1, 2.0), EAST).unwrap();
    world.follow(a, &behind(leader, 0)).unwrap();
    world.follow(squad, &behind(a, 0)).unwrap();
    world.follow(b, &behind(unit, 0)).unwrap();
    world.follow(queued, &behind(Leader::Id(IdKind::Spawn, 1), 0)).unwrap();
    let kind = |result: Result| result.unwrap_err().kind();
    for other in [leader, a, unit, b] {
        assert_eq!(kind(world.follow(leader, &behind(other, 0))), ErrorKind::Cycle);
    }
    assert_eq!(kind(world.follow(squad, &behind(b, 0))), ErrorKind::Cycle);
    assert_eq!(kind(world.add_units(squad, &[leader])), ErrorKind::Cycle);
    assert_eq!(kind(world.follow(unit, &behind(leader, 0))), ErrorKind::InvalidState);
    assert_eq!([b, queued].map(|body| kind(world.add_units(squad, &[body]))), [ErrorKind::InvalidState; 2]);
    world.destroy_body(a).unwrap();
    assert_eq!(host.events(EventKind::LeaderLost).iter().map(|event| event.squad).collect::<Vec<_>>(), [squad]);
}

#[test]
fn a_refused_request_names_its_cause_and_changes_nothing() {
    let mut desc = WorldDesc::new(Space::Z_UP, 8);
    (desc.capacities.followers, desc.capacities.leaders, desc.capacities.body_ids) = (1, 1, 0);
    let mut host = Host::with(&desc);
    let [leader, a, b] = [0.0, -3.0, -6.0].map(|x| host.spawn(east(x)));
    host.world.follow(a, &behind(leader, 0)).unwrap();
    let (hash, mut slow) = (host.world.state_hash(), behind(leader, 0));
    slow.speed = f32::NAN;
    for (body, desc, argument) in [
        (b, behind(leader, 0), "capacities.followers"),
        (a, behind(b, 0), "capacities.leaders"),
        (a, behind(leader, 4097), "slot"),
        (a, behind(Body::NULL, 0), "leader"),
        (a, behind(Leader::Id(IdKind::Spawn, 0), 0), "leader"),
        (Body::NULL, behind(leader, 0), "follower"),
        (a, FollowDesc::new(leader, Pattern::Behind, -1.0, 0.0), "back"),
        (a, slow, "speed"),
    ] {
        assert_eq!(host.world.follow(body, &desc).unwrap_err().argument(), argument);
    }
    assert_eq!(host.world.set_body_id(a, IdKind::Spawn, 1).unwrap_err().argument(), "capacities.body_ids");
    assert_eq!((host.world.state_hash(), leader_of(&host, a)), (hash, Some(leader)));

    desc.replica = true;
    let mut replica = Host::with(&desc);
    let [leader, a] = [0.0, -3.0].map(|x| replica.spawn(east(x)));
    assert_eq!(replica.world.follow(a, &behind(leader, 0)).unwrap_err().kind(), ErrorKind::NotAuthority);
}

/// Who follows whom, worked out by plain search. Bodies stand still, on a line.
#[derive(Default)]
struct Model {
    /// Each body's place and spawn id.
    bodies: BTreeMap<Body, (i32, u64)>,
    /// The follower, the id, the claimed slot and the steps left.
    queue: Vec<(Body, u64, u32, u32)>,
    /// Each follower's leader and claimed slot.
    bound: BTreeMap<Body, (Body, u32)>,
}

impl Model {
    fn stop(&mut self, body: Body) {
        self.queue.retain(|request| request.0 != body);
        self.bound.remove(&body);
    }

    fn step(&mut self) {
        for (body, id, slot, steps) in std::mem::take(&mut self.queue) {
            let holders = self.bodies.iter().filter(|(other, (_, held))| **other != body && *held == id);
            let Some((&leader, _)) = holders.min_by_key(|(_, (x, _))| x.abs_diff(self.bodies[&body].0)) else {
                self.queue.extend((steps > 1).then_some((body, id, slot, steps - 1)));
                continue;
            };
            let cycle = std::iter::successors(Some(leader), |it| Some(self.bound.get(it)?.0)).any(|it| it == body);
            if !cycle && (slot == 0 || !self.bound.values().any(|&held| held == (leader, slot))) {
                self.bound.insert(body, (leader, slot));
            }
        }
    }
}

#[test]
fn random_spawning_retiring_and_id_reuse_agree_with_a_model() {
    let (mut rng, mut model, mut desc) =
        (fastrand::Rng::with_seed(5), Model::default(), WorldDesc::new(Space::Z_UP, 24));
    desc.capacities.leaders = 24;
    let (mut world, mut most_bound) = (crate::host::world_with(&desc), 0);
    for _ in 0..20_000 {
        let (body, id, x) =
            (model.bodies.keys().nth(rng.usize(..24)).copied(), rng.u64(1..12), rng.i32(..).rem_euclid(100));
        match (body, rng.u32(..10)) {
            (None, _) => {
                let body = world.create_body(east(x.into()), &BodySettings::new(&Space::Z_UP)).unwrap();
                world.set_body_id(body, IdKind::Spawn, id).unwrap();
                model.bodies.insert(body, (x, id));
            }
            (Some(body), 0) => {
                world.destroy_body(body).unwrap();
                model.stop(body);
                model.bodies.remove(&body);
                model.bound.retain(|_, (leader, _)| *leader != body);
            }
            (Some(body), 1) => {
                world.set_body_id(body, IdKind::Spawn, id - 1).unwrap();
                model.bodies.get_mut(&body).unwrap().1 = id - 1;
            }
            (Some(body), 2) => {
                world.stop_following(body).unwrap();
                model.stop(body);
            }
            (Some(body), 3..9) => {
                let mut desc = behind(Leader::Id(IdKind::Spawn, id), rng.u32(..6).saturating_sub(3));
                desc.retry_seconds = 1.0;
                world.follow(body, &desc).unwrap();
                model.stop(body);
                model.queue.push((body, id, desc.slot, 4));
            }
            _ => {
                world.step(0.25).unwrap();
                model.step();
            }
        }
        let mut taken = BTreeSet::new();
        for &body in model.bodies.keys() {
            let (following, expected) = (world.following(body).unwrap(), model.bound.get(&body));
            assert_eq!(following.is_some_and(|it| !it.bound), model.queue.iter().any(|request| request.0 == body));
            assert_eq!(following.filter(|it| it.bound).map(|it| it.leader), expected.map(|it| it.0));
            if let Some((it, &(leader, claim))) = following.zip(expected) {
                assert!(taken.insert((leader, it.slot)) && (claim == 0 || claim == it.slot));
            }
        }
        for (&body, &(leader, _)) in model.bound.iter().filter(|(_, (_, claim))| *claim == 0) {
            assert!((1..world.following(body).unwrap().unwrap().slot).all(|slot| taken.contains(&(leader, slot))));
        }
        assert_eq!(world.usage().followers as usize, model.bound.len() + model.queue.len());
        most_bound = most_bound.max(model.bound.len());
    }
    assert!(most_bound > 12);
}
