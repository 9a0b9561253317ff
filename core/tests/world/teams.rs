//! Agents, their events, perception refresh, and what teams keep.

use std::collections::BTreeMap;

use maniple::Attitude::{Friendly, Hostile, Neutral};
use maniple::EventKind::{AttitudeChanged, HostileTagsChanged, TeamInfoChanged, TeamStackChanged, TeamTagsChanged};
use maniple::*;

use crate::host::world_with;

/// Room for teams and nothing else.
pub fn teams_only(bodies: u32) -> WorldDesc<'static> {
    let mut desc = WorldDesc::new(Space::Z_UP, 0);
    desc.capacities = Capacities::default();
    let room = &mut desc.capacities;
    (room.bodies, room.agents, room.events) = (bodies, bodies, 64);
    (room.tags, room.tag_name_bytes, room.tag_sets) = (64, 1024, 64);
    (room.teams, room.team_info_bytes, room.team_stacks) = (4, 40, 6);
    desc
}

pub fn spawn(world: &mut World) -> Body {
    let mut settings = BodySettings::new(&world.space());
    settings.host_value = 100 + u64::from(world.usage().bodies);
    world.create_body([0.0; 3], &settings).unwrap()
}

fn tags<const N: usize>(world: &mut World, names: [&str; N]) -> [Tag; N] {
    names.map(|name| world.register_tag(name).unwrap())
}

fn agent(world: &mut World, teams: &[Tag], hostile_to: &[Tag]) -> Body {
    let body = spawn(world);
    world.set_agent(body, teams, hostile_to).unwrap();
    world.drain_events().for_each(drop);
    body
}

fn kinds(world: &mut World) -> Vec<EventKind> {
    world.drain_events().map(|event| event.kind).collect()
}

#[test]
fn each_real_change_raises_its_tags_event_and_then_attitude_changed() {
    let world = &mut world_with(&teams_only(1));
    let ([red, blue], body) = (tags(world, ["Red", "Blue"]), spawn(world));
    for expected in [&[TeamTagsChanged, AttitudeChanged][..], &[]] {
        world.join_team(body, red).unwrap();
        assert_eq!(kinds(world), expected);
    }
    for expected in [&[HostileTagsChanged, AttitudeChanged][..], &[]] {
        world.add_hostile_tags(body, &[blue, red, blue]).unwrap();
        assert_eq!(kinds(world), expected);
    }
    world.leave_team(body, blue).unwrap();
    world.set_agent(body, &[blue], &[red]).unwrap();
    let events: Vec<_> = world.drain_events().map(|event| (event.kind, event.body, event.host_value)).collect();
    assert_eq!(events, [TeamTagsChanged, HostileTagsChanged, AttitudeChanged].map(|kind| (kind, body, 100)));
}

#[test]
fn a_new_alliance_is_friendly_at_once_and_its_cached_rows_come_back() {
    let world = &mut world_with(&teams_only(3));
    let [red, blue] = tags(world, ["Red", "Blue"]);
    let [guard, raider, other] =
        [(red, &[blue][..]), (blue, &[]), (blue, &[])].map(|(team, foes)| agent(world, &[team], foes));
    let cache = [(guard, other, Hostile), (guard, raider, Hostile), (raider, guard, Hostile)];
    assert_eq!(world.refresh_attitudes(cache).count(), 0);

    world.set_agent(raider, &[red], &[]).unwrap();
    assert_eq!(world.attitude(guard, raider), Ok(Friendly));
    assert_eq!(kinds(world), [TeamTagsChanged, AttitudeChanged]);
    assert!(world.refresh_attitudes(cache).eq([(1, Friendly), (2, Friendly)]));
}

#[test]
fn hostility_that_one_side_states_is_listed_until_it_is_returned() {
    let world = &mut world_with(&teams_only(4));
    let [a, b, scouts] = tags(world, ["A", "B", "B.Scouts"]);
    let [first, hater] = [(); 2].map(|()| agent(world, &[a], &[b]));
    let hated = agent(world, &[scouts], &[]);
    let listed = |world: &World| -> Vec<_> {
        world.one_way_hostilities().map(|row| (row.observer, row.target, row.tag, row.team)).collect()
    };
    assert_eq!(listed(world), [(first, hated, b, scouts)]);
    world.destroy_body(first).unwrap();
    assert_eq!(listed(world), [(hater, hated, b, scouts)]);
    world.add_hostile_tags(hated, &[a]).unwrap();
    assert_eq!(listed(world), []);
}

#[test]
fn a_destroyed_agent_is_stale_and_leaves_nothing_to_the_next_body() {
    let world = &mut world_with(&teams_only(2));
    let [red, blue] = tags(world, ["Red", "Blue"]);
    let (guard, gone) = (agent(world, &[red], &[blue]), agent(world, &[blue], &[red]));
    world.destroy_body(gone).unwrap();
    let heir = spawn(world);
    assert_eq!(world.attitude(guard, gone).unwrap_err().argument(), "target");
    assert!(world.attitudes(guard, [gone, heir, Body::NULL]).unwrap().eq([None, Some(Neutral), None]));
    assert!(world.filter_by_attitude(guard, &[Neutral, Hostile], [gone, heir, guard]).unwrap().eq([heir]));
    assert!(world.refresh_attitudes([(guard, gone, Hostile)]).eq([(0, Neutral)]));
    world.destroy_body(guard).unwrap();
    assert_eq!((world.usage().agents, world.usage().tag_sets, world.peak_usage().agents), (0, 0, 2));
}

#[test]
fn a_replica_refuses_every_change() {
    let mut desc = teams_only(1);
    desc.replica = true;
    let world = &mut world_with(&desc);
    let ([red], body) = (tags(world, ["Red"]), spawn(world));
    let usage = world.usage();
    for result in [
        world.set_agent(body, &[red], &[]),
        world.join_team(body, red),
        world.leave_team(body, red),
        world.add_hostile_tags(body, &[red]),
        world.remove_hostile_tags(body, &[red]),
        world.set_attitude_rules(AttitudeRules::default()),
        world.set_team_info(red, Visibility::Public, b"x"),
        world.add_team_stack(red, red, 1).map(drop),
    ] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::NotAuthority);
    }
    assert_eq!(world.usage(), usage);
}

#[test]
fn a_refused_change_names_its_cause_and_keeps_the_old_tags() {
    let mut desc = teams_only(14);
    (desc.capacities.agents, desc.capacities.tag_sets) = (13, 3);
    let world = &mut world_with(&desc);
    let [a, b, c] = tags(world, ["A", "B", "C"]);
    let sets = [&[a][..], &[b], &[c], &[]];
    let bodies: Vec<_> = (0..13).map(|at| agent(world, sets[at % 3], sets[at / 3 % 4])).collect();
    let (twin, extra) = (bodies[12], spawn(world));
    let usage = world.usage();
    for (result, argument) in [
        (world.join_team(extra, a), "capacities.agents"),
        (world.join_team(twin, b), "capacities.tag_sets"),
        (world.leave_team(twin, a), "capacities.tag_sets"),
        (world.set_agent(twin, &[b], &[Tag::from_bits(9)]), "hostile_to"),
        (world.join_team(twin, Tag::NONE), "team"),
    ] {
        assert_eq!(result.unwrap_err().argument(), argument);
    }
    assert_eq!((world.team_tags(twin), world.hostile_tags(twin)), (Ok(&[a][..]), Ok(&[a][..])));
    assert_eq!(world.usage(), usage);
    bodies.into_iter().for_each(|body| world.destroy_body(body).unwrap());
    assert_eq!(world.usage().tag_sets, 0);
}

#[test]
fn rollback_restores_agents_rules_info_and_stacks() {
    let world = &mut world_with(&teams_only(2));
    let [red, blue, green] = tags(world, ["Red", "Blue", "Green"]);
    let (guard, raider) = (agent(world, &[red], &[blue]), agent(world, &[blue], &[]));
    world.set_team_info(red, Visibility::Private, b"plan").unwrap();
    let mut copy = vec![0; world.rollback_size()];
    world.save_rollback(&mut copy).unwrap();

    let mut rules = AttitudeRules::default();
    rules.one_way_hostility = true;
    world.set_attitude_rules(rules).unwrap();
    world.set_agent(guard, &[green], &[]).unwrap();
    world.set_team_info(red, Visibility::Private, b"").unwrap();
    world.add_team_stack(blue, green, 3).unwrap();

    world.restore_rollback(&copy).unwrap();
    assert_eq!((world.attitude(raider, guard), world.team_tags(guard)), (Ok(Hostile), Ok(&[red][..])));
    assert_eq!((world.team_info(red, Visibility::Private), world.team_stack(blue, green)), (Ok(&b"plan"[..]), Ok(0)));
    world.set_agent(raider, &[green], &[]).unwrap();
    assert_eq!(world.attitude(raider, guard), Ok(Neutral));
}

#[test]
fn info_and_stacks_behave_like_maps_within_their_capacities() {
    let mut rng = fastrand::Rng::with_seed(1);
    let world = &mut world_with(&teams_only(0));
    let all = tags(world, ["A", "A.B", "C", "D", "E", "F"]);
    // Keyed by team and then by visibility or tag. Nothing empty is kept.
    let (mut info, mut stacks) = (BTreeMap::<(Tag, u16), Vec<u8>>::new(), BTreeMap::<(Tag, u16), u32>::new());
    for _ in 0..4000 {
        let (team, tag) = (all[rng.usize(..6)], all[rng.usize(..2)]);
        let (mut next_info, mut next_stacks) = (info.clone(), stacks.clone());
        let (result, kind, detail) = if rng.bool() {
            let visibility = [Visibility::Public, Visibility::Private][rng.usize(..2)];
            let bytes = vec![rng.u8(..2); rng.usize(..2) * rng.usize(..25)];
            next_info.insert((team, visibility as u16), bytes.clone());
            (world.set_team_info(team, visibility, &bytes), TeamInfoChanged, visibility as u16)
        } else {
            let (change, count) = (rng.i32(-6..4), next_stacks.entry((team, tag.to_bits())).or_default());
            *count = count.saturating_add_signed(change);
            let result = world.add_team_stack(team, tag, change.into());
            (result.map(|now| assert_eq!(now, *count)), TeamStackChanged, tag.to_bits())
        };
        next_info.retain(|_, bytes| !bytes.is_empty());
        next_stacks.retain(|_, count| *count > 0);
        let kept = |team: &Tag| next_info.keys().chain(next_stacks.keys()).any(|key| key.0 == *team);
        let teams: Vec<Tag> = all.into_iter().filter(kept).collect();
        let fits = teams.len() <= 4 && next_info.values().flatten().count() <= 40 && next_stacks.len() <= 6;
        assert_eq!(result.map_err(|error| error.kind()), if fits { Ok(()) } else { Err(ErrorKind::Full) });
        let changed = fits && (next_info != info || next_stacks != stacks);
        let event = changed.then_some((kind, u32::from(detail) << 16 | u32::from(team.to_bits())));
        assert!(world.drain_events().map(|event| (event.kind, event.value)).eq(event));
        if fits {
            (info, stacks) = (next_info, next_stacks);
            assert!(world.teams().eq(teams));
        }
        for (team, visibility) in
            all.into_iter().flat_map(|team| [(team, Visibility::Public), (team, Visibility::Private)])
        {
            let expected = info.get(&(team, visibility as u16)).map_or(&[][..], Vec::as_slice);
            assert_eq!(world.team_info(team, visibility), Ok(expected));
        }
        let of = |team| world.team_stacks(team).unwrap().map(move |(tag, count)| ((team, tag.to_bits()), count));
        assert!(all.into_iter().flat_map(of).eq(stacks.clone()));
    }
}

#[test]
fn a_count_never_wraps() {
    let world = &mut world_with(&teams_only(0));
    let [red] = tags(world, ["Red"]);
    assert_eq!(world.add_team_stack(red, red, u32::MAX.into()), Ok(u32::MAX));
    for change in [1, i64::MAX] {
        assert_eq!(world.add_team_stack(red, red, change).unwrap_err().argument(), "change");
    }
    assert_eq!(world.add_team_stack(red, red, i64::MIN), Ok(0));
}

#[test]
fn a_host_with_only_teams_pays_under_32_bytes_a_body() {
    let size = |bodies| World::size(&teams_only(bodies)).unwrap();
    assert!(size(100_000) < 32 * 100_000, "{}", size(100_000));
    let mut without = teams_only(100_000);
    without.capacities.agents = 0;
    assert!(size(100_000) - World::size(&without).unwrap() >= 4 * 100_000);
}
