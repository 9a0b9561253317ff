//! What a replica refuses. A refusal changes nothing.

use maniple::*;

use crate::battle::*;
use crate::host::{EAST, world_with};

const HEADER: usize = 22;

fn refusal<T: std::fmt::Debug>(world: &mut World, call: impl FnOnce(&mut World) -> Result<T>) -> Error {
    world.drain_events().count();
    let before = (world.state_hash(), world.acknowledgement(), world.usage());
    let error = call(world).unwrap_err();
    assert_eq!((world.state_hash(), world.acknowledgement(), world.usage()), before, "{error}");
    error
}

fn mix(state: u64, word: u64) -> u64 {
    let x = (state ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    let steps = [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)];
    steps.into_iter().fold(x, |x, (shift, factor)| (x ^ x >> shift).wrapping_mul(factor))
}

/// Gives bytes a valid checksum.
fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &twox_hash::XxHash64::oneshot(0, body).to_le_bytes()].concat()
}

#[test]
fn a_replica_refuses_every_mutation_of_replicated_state() {
    let (mut server, mut replica) = (peer(false), peer(true));
    let ([red, blue, _], units) = (teams(&server), [1, 2].map(|id| bind(&mut server, id)));
    let formations = ["line", "ring"].map(|id| server.find_formation(id).unwrap());
    let squad = server.create_squad(&SquadDesc::new(Pose::default(), &formations, &units)).unwrap();
    server.step(0.1).unwrap();
    sync(&mut server, &mut replica, &[]);
    let (body, ring, shape) = (bind(&mut replica, 1), formations[1], Shape::new(ShapeKind::Box, 4, 1.0));
    let (pose, navigation) = (Pose::new([1.0; 3], EAST), NavigationSettings::on(&Space::Z_UP));
    let mut with_role = replica.body_settings(body).unwrap();
    with_role.role = replica.create_role(&[], &[red]).unwrap();

    let calls: &[&dyn Fn(&mut World) -> Result] = &[
        &|it| it.destroy_body(body),
        &|it| it.set_body_settings(body, &with_role),
        &|it| it.set_network_id(body, 9),
        &|it| it.set_formation_slots(ring, Slots::Shape(shape)),
        &|it| it.create_squad(&SquadDesc::default()).map(drop),
        &|it| it.form_squad(&[body], &shape, EAST).map(drop),
        &|it| it.set_squad_shape(squad, &shape),
        &|it| it.destroy_squad(squad),
        &|it| it.set_squad_active(squad, false),
        &|it| it.set_squad_settings(squad, &SquadSettings::default()),
        &|it| it.set_squad_tags(squad, &[red]),
        &|it| it.set_pivot(squad, &pose),
        &|it| it.teleport_pivot(squad, &pose),
        &|it| it.add_units(squad, &[body]),
        &|it| it.remove_units(&[body]),
        &|it| it.add_formations(squad, &[]),
        &|it| it.set_formation_enabled(squad, ring, false),
        &|it| it.select_formation(squad, ring),
        &|it| it.select_matching_formation(squad, Query::NULL).map(drop),
        &|it| it.request_formation(squad, 1, FormationRequest::Formation(ring), |_, _| true).map(drop),
        &|it| it.lock_slot(body, 1),
        &|it| it.unlock_slot(body),
        &|it| it.reassign(squad),
        &|it| it.march(squad, &[[9.0; 3]], &March::new(1.0)),
        &|it| it.halt(squad),
        &|it| it.set_navigation(squad, &navigation),
        &|it| it.stop_following(squad),
        &|it| it.set_trail(body, &[[9.0; 3]]),
        &|it| it.set_navigation_offsets(squad, &[]),
        &|it| it.answer_navigation(&[]),
        &|it| it.set_agent(body, &[red], &[blue]),
        &|it| it.join_team(body, red),
        &|it| it.leave_team(body, red),
        &|it| it.add_hostile_tags(body, &[red]),
        &|it| it.remove_hostile_tags(body, &[red]),
        &|it| it.set_attitude_rules(AttitudeRules::default()),
        &|it| it.set_team_info(red, Visibility::Public, b"ours"),
        &|it| it.add_team_stack(red, blue, 1).map(drop),
        &|it| it.publish(1),
        &|it| it.delta_size(&Viewer::default()).map(drop),
    ];
    for (number, call) in calls.iter().enumerate() {
        assert_eq!(refusal(&mut replica, call).kind(), ErrorKind::NotAuthority, "call {number}");
    }
    replica.set_position((body, [50.0; 3])).unwrap();
    replica.step(0.1).unwrap();
    assert!(replica.intent(body).unwrap().is_none() && replica.drain_navigation_requests().next().is_none());
    assert_mirrors(&server, &replica, &[]);
}

#[test]
fn an_authority_receives_nothing() {
    let mut server = Battle::under_way(0, 100).world;
    let (bytes, team) = (next_delta(&mut server, &peer(true), &[]), teams(&server)[0]);
    assert_eq!(refusal(&mut server, |it| it.apply_delta(&bytes)).kind(), ErrorKind::InvalidState);
    assert_eq!(refusal(&mut server, |it| it.receive_team_stack(team, team, 1)).kind(), ErrorKind::InvalidState);
}

#[test]
fn peers_with_other_definitions_are_told_which() {
    let define = |replica, [tags, role, id, traits]: [&[&str]; 4], length| {
        let mut world = world_with(&desc(replica));
        tags.iter().for_each(|name| _ = world.register_tag(name).unwrap());
        let [role, traits] = [role, traits].map(|it| Vec::from_iter(it.iter().flat_map(|name| world.find_tag(name))));
        world.create_role(&role, &[]).unwrap();
        let mut formation = FormationDesc::new(id[0]);
        formation.traits = &traits;
        world.create_formation(&formation, Slots::Authored(&[Slot::new(1, [length, 0.0, 0.0])])).unwrap();
        world
    };
    let mut server = define(false, [&["A", "B"], &["A"], &["file"], &["B"]], 1.0);
    let bytes = next_delta(&mut server, &peer(true), &[]);
    let cases: [([&[&str]; 4], f32, &str); 6] = [
        ([&["B", "A"], &["A"], &["file"], &["B"]], 1.0, "other tags"),
        ([&["A"], &["A"], &["file"], &["B"]], 1.0, "tags that this one has not registered"),
        ([&["A", "B"], &["B"], &["file"], &["B"]], 1.0, "other roles"),
        ([&["A", "B"], &["A"], &["rank"], &["B"]], 1.0, "a formation that this one has not registered"),
        ([&["A", "B"], &["A"], &["file"], &["A"]], 1.0, "other traits"),
        ([&["A", "B"], &["A"], &["file"], &["B"]], 1.01, "other slots"),
    ];
    for (definitions, length, cause) in cases {
        let error = refusal(&mut define(true, definitions, length), |it| it.apply_delta(&bytes));
        assert!(error.kind() == ErrorKind::Incompatible && error.cause().contains(cause), "{error}");
    }

    let mut replica = define(true, [&["a", "b", "Local"], &["A"], &["file"], &["B"]], 1.0);
    assert_eq!(replica.apply_delta(&bytes), Ok(true));
    // A definition that is swapped afterwards is compared again.
    replica.destroy_formation(replica.find_formation("file").unwrap()).unwrap();
    replica.create_formation(&FormationDesc::new("file"), Slots::Authored(&[Slot::new(2, [0.0; 3])])).unwrap();
    let bytes = next_delta(&mut server, &replica, &[]);
    assert_eq!(refusal(&mut replica, |it| it.apply_delta(&bytes)).kind(), ErrorKind::Incompatible);
}

#[test]
fn truncated_flipped_and_wrong_version_deltas_are_refused() {
    let (mut battle, mut replica) = (Battle::under_way(2, 200), peer(true));
    sync(&mut battle.world, &mut replica, &[]);
    (0..12).for_each(|_| battle.act());
    let bytes = next_delta(&mut battle.world, &replica, &[]);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&bytes[..at], &flipped] {
            assert_eq!(refusal(&mut replica, |it| it.apply_delta(damaged)).kind(), ErrorKind::Corrupt);
        }
    }
    let newer = sealed(&[&[2], &bytes[1..bytes.len() - 8]].concat());
    assert_eq!(refusal(&mut replica, |it| it.apply_delta(&newer)).kind(), ErrorKind::Incompatible);
    assert_eq!([replica.apply_delta(&bytes), replica.apply_delta(&bytes)], [Ok(true), Ok(false)]);
}

#[test]
fn a_delta_written_by_hand_from_the_manual_is_read_and_its_unsound_variants_are_refused() {
    let mut replica = peer(true);
    let hash = |start, text: &str| text.bytes().fold(start, |hash, byte| mix(hash, byte.into()));
    let fingerprint =
        [(0, "slot"), (1, "front")].iter().fold(0, |sum, &(parent, it)| mix(sum, hash(mix(0, parent), it)));
    let world = [&[0, 0, 11, 2, 0][..], &fingerprint.to_le_bytes(), &[0]].concat();
    let delta = |records: &[(u8, u8, &[u8])]| {
        let header = [&[1, 1][..], &9u32.to_le_bytes(), &1u32.to_le_bytes(), &[0; 8], &[0; 4], &world].concat();
        let records = records.iter().map(|&(kind, key, payload)| [&[kind, key, payload.len() as u8], payload].concat());
        sealed(&[header, records.flatten().collect()].concat())
    };
    let floats = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let line = [
        &[1, 0b1011][..],
        &floats(&[1.0; 3]),
        &[7, 4, 0],
        &[2, 0, 0, 0, 0],
        &floats(&[2.0, 0.0, 0.0]),
        &[1],
        &hash(0, "ring").to_le_bytes(),
        &[1, 1],
    ];
    let pivot = |heading| [&[1, 0][..], &5f64.to_le_bytes(), &[0; 16], &floats(heading)].concat();
    let (line, east, skewed, nan) = (line.concat(), pivot(&[1.0, 0.0]), pivot(&[1.0, 1.0]), pivot(&[f32::NAN, 0.0]));
    let (squad, pivot) = ((3, 0, &line[..]), (4, 0, &east[..]));
    let unit = |key, payload| (9, key, payload);
    let (first, second) = (unit(0, &[5, 0, 1, 2, 0, 0, 0, 1, 1, 1][..]), unit(1, &[6, 0, 0, 0, 0, 1, 2, 2]));

    let unsound: [&[(u8, u8, &[u8])]; 13] = [
        &[squad],
        &[pivot],
        &[pivot, squad],
        &[squad, (4, 0, &skewed)],
        &[squad, (4, 0, &nan)],
        &[first],
        &[squad, pivot, second, first],
        &[squad, pivot, first, unit(1, &[5, 0, 0, 0])],
        &[squad, pivot, first, unit(1, &[6, 0, 0, 0, 0, 1, 1, 1])],
        &[squad, pivot, unit(1, &[6, 0, 0, 0, 0, 1, 1, 3])],
        &[unit(0, &[5, 9, 0, 0])],
        &[unit(0, &[5, 0, 1, 255, 255, 0])],
        &[(10, 0, &[1])],
    ];
    for (number, records) in unsound.into_iter().enumerate() {
        assert_eq!(refusal(&mut replica, |it| it.apply_delta(&delta(records))).kind(), ErrorKind::Corrupt, "{number}");
    }
    assert_eq!(replica.apply_delta(&delta(&[squad, pivot, first, second])), Ok(true));
    let [first, second] = [5, 6].map(|id| replica.find_network_body(id).unwrap());
    let UnitInfo { squad, seat, locked, .. } = replica.unit(second).unwrap().unwrap();
    assert_eq!((seat, locked, replica.team_tags(first).unwrap()), (Seat::Slot(2), true, &[Tag::from_bits(2)][..]));
    let listed: Vec<_> =
        replica.available_formations(squad).unwrap().map(|it| (it.formation, it.private, it.disabled)).collect();
    let (line, ring) = (replica.squad(squad).unwrap().formation, replica.find_formation("ring").unwrap());
    assert_eq!(listed, [(line, true, false), (ring, false, true)]);
    let slot = replica.slot(squad, 1).unwrap();
    assert_eq!((slot.occupant, slot.pose.position.map(f64::abs)), (first, [5.0, 1.0, 0.0]));
    assert_eq!((replica.squad_settings(squad).unwrap().owner, replica.squad(squad).unwrap().layout_version), (7, 4));
}

#[test]
fn a_tampered_delta_with_a_valid_checksum_is_refused_or_leaves_a_sound_world() {
    let (mut refused, mut taken) = (0, 0);
    for seed in 0..12 {
        let (mut battle, mut replica) = (Battle::under_way(seed, 200), peer(true));
        let all = teams(&replica);
        sync(&mut battle.world, &mut replica, &all);
        (0..25).for_each(|_| battle.act());
        battle.world.publish(1).unwrap();
        let base = if seed % 3 == 0 { Acknowledgement::NONE } else { replica.acknowledgement() };
        let (bytes, rng, mut copy) =
            (delta(&battle.world, base, &all), &mut battle.rng, vec![0; replica.rollback_size()]);
        replica.save_rollback(&mut copy).unwrap();
        replica.drain_events().count();
        let before = (replica.state_hash(), replica.acknowledgement());
        for _ in 0..600 {
            let mut body = bytes[..bytes.len() - 8].to_vec();
            for _ in 0..rng.u32(1..3) {
                let at = rng.usize(HEADER..body.len());
                body[at] =
                    rng.choice([0, 1, 2, 255, body[at] ^ 1, body[at].wrapping_add(2), rng.clone().u8(..)]).unwrap();
            }
            if replica.apply_delta(&sealed(&body)).is_err() {
                assert_eq!((replica.state_hash(), replica.acknowledgement()), before);
                assert_eq!(replica.drain_events().count(), 0);
                refused += 1;
            } else {
                taken += 1;
            }
            replica.audit().unwrap();
            replica.restore_rollback(&copy).unwrap();
        }
    }
    assert!(refused > 1000 && taken > 1000, "{refused} refused, {taken} taken");
}

type Field = fn(&mut Capacities) -> &mut u32;

macro_rules! fields {
    ($($name:ident)*) => { [$((concat!("capacities.", stringify!($name)), (|it| &mut it.$name) as Field)),*] };
}

#[test]
fn a_replica_needs_no_more_room_than_its_authority_and_names_what_it_lacks() {
    let fields = fields! {
        bodies units squads group_size formations formation_slots listed_formations squad_slots agents teams
        team_info_bytes team_stacks
    };
    let mut lacked = std::collections::BTreeSet::new();
    for seed in 0..4 {
        let (mut battle, mut deltas, mut most) = (Battle::new(seed), vec![], peer(true).usage());
        let (mut roomy, all) = (peer(true), teams(&battle.world));
        for _ in 0..30 {
            (0..25).for_each(|_| battle.act());
            deltas.push(next_delta(&mut battle.world, &roomy, &all));
            roomy.apply_delta(deltas.last().unwrap()).unwrap();
            let (mut now, mut peak) = (battle.world.usage(), battle.world.peak_usage());
            // Bodies and squads keep the authority's indices, so those count by its peak.
            (now.bodies, now.squads) = (peak.bodies, std::mem::take(&mut peak.squads));
            fields.iter().for_each(|(_, field)| *field(&mut most) = *field(&mut most).max(field(&mut now)));
        }
        let mut tight = desc(true);
        tight.capacities.navigation_requests = 0;
        fields.iter().for_each(|(_, field)| *field(&mut tight.capacities) = *field(&mut most));
        let mut replica = peer_with(&tight);
        deltas.iter().for_each(|bytes| _ = replica.apply_delta(bytes).unwrap());
        assert_mirrors(&battle.world, &replica, &all);

        let mut defined = peer(true).usage();
        for (name, field) in fields.iter().chain(&fields!(tag_sets)) {
            let mut small = tight;
            *field(&mut small.capacities) = field(&mut most).saturating_sub(1).max(*field(&mut defined));
            let mut replica = peer_with(&small);
            for bytes in &deltas {
                let before = replica.state_hash();
                if let Err(error) = replica.apply_delta(bytes) {
                    assert_eq!(
                        (error.kind(), error.argument(), replica.state_hash()),
                        (ErrorKind::Full, *name, before)
                    );
                    replica.audit().unwrap();
                    lacked.insert(name.to_owned());
                    break;
                }
            }
        }
    }
    assert_eq!(lacked.len(), fields.len() + 1, "{lacked:?}");
}

#[test]
fn an_authority_names_the_capacity_that_publishing_needs_and_keeps_its_last_publication() {
    let mut small = desc(false);
    small.capacities.published_bytes = 0;
    let (mut server, without) = (peer_with(&small), World::size(&small).unwrap());
    let unbound = refusal(&mut server, |it| it.bind_body(1, [0.0; 3], &BodySettings::new(&Space::Z_UP)));
    assert_eq!(
        [unbound, refusal(&mut server, |it| it.publish(1))].map(|it| it.argument()),
        ["capacities.published_bytes"; 2]
    );

    small.capacities.published_bytes = 1000;
    assert!(World::size(&small).unwrap() > without + 2000);
    let mut server = peer_with(&small);
    assert_eq!(server.delta_size(&Viewer::default()).unwrap_err().kind(), ErrorKind::InvalidState);
    let published = next_delta(&mut server, &peer(true), &[]);
    server.set_team_info(teams(&server)[0], Visibility::Public, &[1; 900]).unwrap();
    assert_eq!(refusal(&mut server, |it| it.publish(1)).argument(), "capacities.published_bytes");
    assert_eq!(delta(&server, Acknowledgement::NONE, &[]), published);
    let short = server.write_delta(&Viewer::default(), &mut vec![0; published.len() - 1]);
    assert_eq!(short.unwrap_err().kind(), ErrorKind::BufferTooSmall);
}
