//! Seeded patrols like those of real games: bends, turn-backs, waits, short zigzags and stairs.

use std::f64::consts::PI;

use fastrand::Rng;
use maniple::*;

use crate::host::{Actor, Position, distance};
use crate::party::{PATTERNS, Party};

/// A leader's velocity, and for how many seconds.
type Leg = ([f64; 3], f64);

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// It starts eastward, and ends on a long straight.
fn route(rng: &mut Rng, speed: f64) -> Vec<Leg> {
    let (mut legs, mut heading) = (Vec::<Leg>::new(), 0.0f64);
    for _ in 0..rng.u32(4..14) {
        let metres = if rng.u32(..3) == 0 { between(rng, 0.4, 3.0) } else { between(rng, 3.0, 20.0) };
        let (sin, cos) = if rng.u32(..6) == 0 { between(rng, -0.7, 0.7).sin_cos() } else { (0.0, 1.0) };
        legs.push(([cos * heading.cos(), cos * heading.sin(), sin].map(|it| it * speed), metres / speed));
        if rng.u32(..5) == 0 {
            legs.push(([0.0; 3], between(rng, 0.3, 6.0)));
        }
        heading += match rng.u32(..10) {
            0 => PI,
            1 => PI + between(rng, -0.5, 0.5),
            2..5 => between(rng, -2.6, 2.6),
            _ => between(rng, -1.0, 1.0),
        };
    }
    if rng.bool() {
        legs.extend(legs.clone().into_iter().rev().map(|(velocity, seconds)| (velocity.map(|it| -it), seconds)));
    }
    legs.push(([heading.cos() * speed, heading.sin() * speed, 0.0], 45.0 / speed));
    legs
}

/// Every body after one tick, the leader first.
type Moment = Vec<Actor>;

/// The share of their radii by which two bodies may overlap.
const OVERLAP: f64 = 0.1;

fn overlap(a: &Actor, b: &Actor) -> f64 {
    1.0 - (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]) / (a.radius + b.radius)
}

/// Whether a follower is run down by a leader that goes along `path`, whatever it does and even if it knows that path.
///
/// After *n* ticks it is within a dt² n (n + 1) / 2 of where coasting takes it. At some tick that whole disc overlaps.
fn is_doomed(follower: &Actor, path: impl Iterator<Item = Actor>, seconds: f64) -> bool {
    (1..).map(f64::from).zip(path).any(|(ticks, leader)| {
        let position = std::array::from_fn(|k| follower.position[k] + follower.velocity[k] * seconds * ticks);
        let reach = follower.acceleration * seconds * seconds * ticks * (ticks + 1.0) / 2.0;
        overlap(&Actor { position, ..*follower }, &leader) - reach / (follower.radius + leader.radius) >= OVERLAP
    })
}

/// Whether, in the second before `tick`, the leader changed course so that a follower which had been safe was doomed
/// before it could first react.
fn had_no_escape(moments: &[Moment], tick: usize, follower: usize, seconds: f64) -> bool {
    let second = (1.0 / seconds).round() as usize;
    (tick.saturating_sub(second).max(1)..=tick).any(|turn| {
        let (before, own) = (moments[turn - 1][0], &moments[turn][follower]);
        let kept_on = (2..=second).map(|ticks| Actor {
            position: std::array::from_fn(|k| before.position[k] + before.velocity[k] * seconds * ticks as f64),
            ..before
        });
        let taken = moments[turn + 1..].iter().take(second).map(|moment| moment[0]);
        let is_hit = overlap(own, &moments[turn][0]) >= OVERLAP && overlap(&moments[turn - 1][follower], &before) < 0.0;
        before.velocity != moments[turn][0].velocity
            && (is_hit || is_doomed(own, taken, seconds))
            && !is_doomed(own, kept_on, seconds)
    })
}

/// The deepest overlap that could have been escaped, and whether there was one that could not.
fn worst_overlap(moments: &[Moment], seconds: f64) -> (f64, bool) {
    let (mut worst, mut exempt) = (0.0f64, false);
    for (tick, moment) in moments.iter().enumerate() {
        for (first, second) in (1..moment.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let depth = overlap(&moment[first], &moment[second]);
            if depth >= OVERLAP && first == 0 && had_no_escape(moments, tick, second, seconds) {
                exempt = true;
            } else {
                worst = worst.max(depth);
            }
        }
    }
    (worst, exempt)
}

/// Each is the worst over all followers.
#[derive(Debug, Default)]
struct Figures {
    overlap: f64,
    /// Whether `overlap` leaves out one that no follower could have escaped.
    exempt: bool,
    /// How much farther from the leader than its slot, beyond what crossing over and a turn at speed must cost.
    stray: f64,
    /// From the slot, near the end of the last straight and then at rest.
    moving_error: f64,
    resting_error: f64,
    /// Metres walked, over the leader's.
    walked: f64,
    resting_speed: f64,
}

fn patrol(seed: u64) -> (String, Figures) {
    let (mut rng, mut party) = (Rng::with_seed(seed), Party::new());
    let (pattern, count) = (PATTERNS[seed as usize % 7], rng.u32(2..=5));
    let (back, side) = (between(&mut rng, 2.0, 4.0) as f32, between(&mut rng, 1.0, 2.5) as f32);
    let (speed, hz) = ([1.0, 2.0, 2.0, 3.0, 4.0][rng.usize(..5)], [10.0, 20.0, 30.0, 60.0][rng.usize(..4)]);
    // Any nearer, and no body with this acceleration could get out of the way of a leader that turns back at once.
    let back = back.max(2.0 * speed as f32 * (0.4 + 1.0 / hz));
    party.host.seconds = 1.0 / hz;
    // These stairs have no floors between them, so bodies keep apart at any height.
    let mut settings = party.host.world.crowd_settings();
    settings.floor_height = 1e3;
    party.host.world.set_crowd_settings(&settings).unwrap();
    party.fill(count, &FollowDesc::new(party.leader, pattern, back, side));
    let offsets: Vec<_> = (1..=count).map(|slot| pattern.offset(slot, back, side).unwrap().map(f64::from)).collect();
    let (legs, faces, mut figures) = (route(&mut rng, speed), rng.bool(), Figures::default());
    let (mut walked, mut moments) = (vec![0.0; offsets.len() + 1], Vec::new());
    for &(velocity, seconds) in &legs {
        party.facing = (faces && velocity != [0.0; 3]).then(|| velocity.map(|it| it as f32));
        party.watch(velocity, seconds, |party| {
            let actors = &party.host.actors;
            moments.push(actors.clone());
            walked.iter_mut().zip(actors).for_each(|(sum, actor)| *sum += distance(actor.velocity, [0.0; 3]));
            for (actor, [behind, right]) in actors[1..].iter().zip(&offsets) {
                figures.stray = figures
                    .stray
                    .max(distance(actor.position, actors[0].position) - behind.hypot(*right) - right.abs() - speed);
            }
        });
    }
    let [x, y, _] = legs[legs.len() - 1].0.map(|it| it / speed);
    let error = |party: &Party| {
        let ([east, north, up], followers) = (party.host.actors[0].position, &party.host.actors[1..]);
        let place = |&[behind, right]: &[f64; 2]| -> Position {
            [east - x * behind + y * right, north - y * behind - x * right, up]
        };
        followers
            .iter()
            .zip(&offsets)
            .map(|(actor, offset)| distance(actor.position, place(offset)))
            .fold(0.0, f64::max)
    };
    figures.moving_error = error(&party);
    party.watch([0.0; 3], 4.0, |party| moments.push(party.host.actors.clone()));
    figures.resting_error = error(&party);
    figures.resting_speed = party.host.actors.iter().map(|it| distance(it.velocity, [0.0; 3])).fold(0.0, f64::max);
    figures.walked = walked[1..].iter().fold(0.0, |most, metres| (metres / walked[0]).max(most));
    (figures.overlap, figures.exempt) = worst_overlap(&moments, party.host.seconds.into());
    (format!("seed {seed}: {count} in {pattern:?} {back:.1} by {side:.1}, at {speed} m/s and {hz} Hz"), figures)
}

fn check(seeds: impl Iterator<Item = u64>) {
    let holds = |it: &Figures| {
        let in_slot = it.moving_error < 0.1 && it.resting_error < 0.3 && it.resting_speed == 0.0;
        in_slot && it.overlap < OVERLAP && it.stray < 4.0 && it.walked < 1.6
    };
    let patrols: Vec<_> = seeds.map(patrol).collect();
    let failed = patrols.iter().filter(|(_, figures)| !holds(figures));
    let failed: Vec<_> = failed.map(|(name, figures)| format!("{name}: {figures:.2?}")).collect();
    // The generator may run a leader at a follower from any distance, but exemptions must stay rare.
    let exempt = patrols.iter().filter(|(_, figures)| figures.exempt).count();
    println!("{exempt} of {} had an overlap without escape", patrols.len());
    assert!(failed.is_empty() && exempt < patrols.len() / 50, "{} failed:\n{}", failed.len(), failed.join("\n"));
}

#[test]
fn followers_keep_together_and_apart_on_seeded_patrols() {
    // In the last two, a follower has to press a comrade to escape its leader, and to keep its rank while it is held up.
    check((0..400).chain([444, 1257]));
}

#[test]
#[ignore = "takes a while"]
fn followers_keep_together_and_apart_on_the_rest_of_2000_patrols() {
    std::thread::scope(|scope| [400..1200, 1200..2000].map(|seeds| scope.spawn(|| check(seeds))).map(drop));
}
