//! Attitude against a model that works on the tags' names.

use std::collections::BTreeSet;

use maniple::*;

use crate::host::world_with;
use crate::teams::{spawn, teams_only};

#[derive(Clone, Default, PartialEq)]
struct Model {
    teams: BTreeSet<String>,
    hostile_to: BTreeSet<String>,
}

fn matches(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Model {
    fn hates(&self, other: &Self) -> bool {
        self.hostile_to.iter().any(|foe| other.teams.iter().any(|team| matches(team, foe)))
    }

    fn attitude(&self, other: &Self, rules: AttitudeRules) -> Attitude {
        let hostile = self.hates(other) || (!rules.one_way_hostility && other.hates(self));
        match (hostile, !self.teams.is_disjoint(&other.teams)) {
            (true, true) if rules.shared_team_wins => Attitude::Friendly,
            (true, _) => Attitude::Hostile,
            (false, true) => Attitude::Friendly,
            (false, false) => Attitude::Neutral,
        }
    }
}

fn assert_explained(world: &World, why: AttitudeExplanation, own: &Model, other: &Model) {
    let [tag, team] = [why.tag, why.team].map(|tag| world.tag_name(tag).unwrap_or_default());
    let hates = |a: &Model, b: &Model| a.hostile_to.contains(tag) && b.teams.contains(team) && matches(team, tag);
    assert!(match (why.reason, why.attitude) {
        (AttitudeReason::ObserverHostile, Attitude::Hostile) => hates(own, other),
        (AttitudeReason::TargetHostile, Attitude::Hostile) => hates(other, own) && !own.hates(other),
        (AttitudeReason::SharedTeam, Attitude::Friendly) => own.teams.contains(tag) && other.teams.contains(tag),
        (AttitudeReason::Unrelated, Attitude::Neutral) | (AttitudeReason::Oneself, _) => why.tag.is_none(),
        _ => false,
    });
}

/// Compares every pair, and counts the outcomes into `seen`.
fn assert_agrees(world: &World, agents: &[(Body, Model)], seen: &mut [u32; 3]) {
    let rules = world.attitude_rules();
    let mut one_way = BTreeSet::new();
    let first_like = |model: &Model| agents.iter().filter(|it| it.1 == *model).map(|it| it.0).min().unwrap();
    for (observer, own) in agents {
        let mut batch = Vec::new();
        world.attitudes(*observer, agents.iter().map(|it| it.0)).unwrap().for_each(|attitude| batch.push(attitude));
        for ((target, other), batched) in agents.iter().zip(batch) {
            let expected = if observer == target { Attitude::Friendly } else { own.attitude(other, rules) };
            let why = world.explain_attitude(*observer, *target).unwrap();
            assert_eq!([batched.unwrap(), world.attitude(*observer, *target).unwrap(), why.attitude], [expected; 3]);
            assert_explained(world, why, own, other);
            seen[expected as usize] += u32::from(observer != target);
            if expected == Attitude::Hostile && !other.hates(own) {
                one_way.insert((first_like(own), first_like(other)));
            }
        }
    }
    let mut listed: Vec<_> = world.one_way_hostilities().map(|row| (row.observer, row.target)).collect();
    listed.sort();
    assert!(listed.into_iter().eq(one_way));
}

/// Changes agents at random, with tags from a three-level tree of the given widths.
fn play(seed: u64, widths: [u32; 3]) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut desc = teams_only(40);
    (desc.capacities.tags, desc.capacities.tag_name_bytes, desc.capacities.tag_sets) = (16_000, 200_000, 82);
    let world = &mut world_with(&desc);
    let [a, b, c] = widths;
    let mut leaves: Vec<_> = (0..a * b * c).map(|at| format!("F{}.{}.{}", at % a, at / a % b, at / a / b)).collect();
    rng.shuffle(&mut leaves);
    leaves.iter().for_each(|name| assert!(world.register_tag(name).is_ok()));
    assert_eq!(world.usage().tags, a + a * b + a * b * c);

    let mut agents: Vec<_> = (0..40).map(|_| (spawn(world), Model::default())).collect();
    let mut seen = [0; 3];
    for turn in 1..=1500 {
        let depth = rng.usize(1..=3);
        let name = leaves[rng.usize(..leaves.len())].split('.').take(depth).collect::<Vec<_>>().join(".");
        let (tag, (body, model)) = (world.find_tag(&name).unwrap(), &mut agents[rng.usize(..40)]);
        let held = |names: &mut BTreeSet<String>| names.pop_first().map_or(tag, |name| world.find_tag(&name).unwrap());
        match rng.u32(..11) {
            0..3 => world.join_team(*body, tag).map(|()| model.teams.extend([name])),
            3..5 => world.add_hostile_tags(*body, &[tag]).map(|()| model.hostile_to.extend([name])),
            5..7 => world.leave_team(*body, held(&mut model.teams)),
            7..10 => world.remove_hostile_tags(*body, &[held(&mut model.hostile_to)]),
            _ => world.destroy_body(*body).map(|()| (*body, *model) = (spawn(world), Model::default())),
        }
        .unwrap();
        if turn % 50 == 0 {
            let mut rules = AttitudeRules::default();
            (rules.one_way_hostility, rules.shared_team_wins) = (rng.bool(), rng.bool());
            world.set_attitude_rules(rules).unwrap();
            assert_agrees(world, &agents, &mut seen);
            let members = agents.iter().filter(|it| it.1.teams.contains("F0")).map(|it| it.0);
            assert!(world.team_members(world.find_tag("F0").unwrap()).unwrap().eq(members));
        }
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn attitude_follows_the_rule_among_a_few_factions() {
    (0..3).for_each(|seed| play(seed, [3, 2, 2]));
}

#[test]
fn attitude_follows_the_rule_with_15000_tags() {
    (0..3).for_each(|seed| play(seed, [12, 25, 49]));
}
