//! Squads, walkers and patrols in generated towns, while orders change, units die and walls are built.
//!
//! `MANIPLE_TOWNS=0..1000` plays other seeds than the quick set, and `MANIPLE_TOWN_TRACE=FILE` writes a town's tracks.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;
use maniple::*;

use crate::host::{EAST, Host, Position, distance};
use crate::town::{MIXED, TUNNELS, Town};

/// Orders change until this many seconds have passed, and all must rest by the second number.
const EVENTFUL: f32 = 40.0;
const LONGEST: f32 = 600.0;
const HERTZ: u32 = 20;

struct Company {
    squad: Squad,
    units: Vec<Body>,
    pace: f32,
    /// The first two are enemies.
    team: usize,
    /// The index of the stand that it was last sent to.
    goal: usize,
}

struct Game {
    rng: Rng,
    town: Town,
    host: Host,
    companies: Vec<Company>,
    /// Bodies in no group, which include the patrols' leaders, and their goals.
    walkers: Vec<(Body, Position)>,
    leaders: Vec<Body>,
    /// How many times each stand has been a squad's start or goal.
    uses: Vec<u32>,
}

impl Game {
    fn new(seed: u64, most_squads: usize, budget: u32) -> Self {
        let mut rng = Rng::with_seed(seed);
        let squads = rng.usize(2..=most_squads);
        let districts = [[2, 1], [2, 2], [3, 2], [3, 3], [4, 3], [4, 4], [5, 4]];
        let districts = districts.into_iter().find(|[x, y]| 2 * x * y >= squads).unwrap();
        let town = Town::new(&mut rng, districts, MIXED);
        let mut game = Self::empty(rng, town, budget);
        let mut stands: Vec<usize> = (0..game.town.stands.len()).collect();
        game.rng.shuffle(&mut stands);
        stands[..squads].iter().for_each(|&stand| game.muster(stand));
        game.rng.shuffle(&mut stands);
        stands[..squads].iter().enumerate().for_each(|(company, &stand)| game.send(company, stand));
        game.add_walkers(squads);
        game
    }

    /// Four squads on each side of one tunnel change sides. No wall is built across it.
    fn at_a_tunnel(seed: u64, budget: u32) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut town = Town::new(&mut rng, [2, 1], TUNNELS);
        town.openings.clear();
        let mut game = Self::empty(rng, town, budget);
        (0..8).for_each(|stand| game.muster(stand));
        (0..8).for_each(|company| game.send(company, (company + 4) % 8));
        game.add_walkers(4);
        game
    }

    fn empty(rng: Rng, town: Town, budget: u32) -> Self {
        let uses = Uses::MARCHING | Uses::CROWD | Uses::LONERS | Uses::FOLLOWING | Uses::TEAMS;
        let mut needs = Needs::new(1400, uses);
        needs.groups = 64;
        let mut host = Host::with(&WorldDesc::for_needs(Space::Z_UP, &needs));
        host.seconds = 1.0 / HERTZ as f32;
        let mut settings = host.world.settings();
        settings.traffic_budget = budget;
        host.world.set_settings(&settings).unwrap();
        let uses = vec![0; town.stands.len()];
        Self { rng, town, host, companies: vec![], walkers: vec![], leaders: vec![], uses }
    }

    fn muster(&mut self, stand: usize) {
        let rng = &mut self.rng;
        let (count, radius) =
            (rng.choice([1, 3, 6, 9, 12, 16, 24, 30]).unwrap(), rng.choice([0.3, 0.4, 0.4, 0.5]).unwrap());
        let (pace, team, priority) = (1.5 + 2.0 * rng.f32(), rng.usize(..3), u32::from(rng.u32(..8) == 0));
        let (shape, [x, y, _]) = (Shape::new(ShapeKind::Box, count, 2.0 * radius + 0.4), self.town.stands[stand]);
        let teams = ["Red", "Blue", "Grey"].map(|name| self.host.world.register_tag(name).unwrap());
        let mut units = Vec::new();
        for slot in shape.slots() {
            let position = [x + f64::from(slot.offset[0]), y - f64::from(slot.offset[1]), 0.0];
            let top_speed = pace * (1.3 + 0.5 * rng.f32());
            let unit = self.host.spawn_with(position, |body| (body.radius, body.top_speed) = (radius, top_speed));
            let enemies = [&teams[1..2], &teams[..1], &[]][team];
            self.host.world.set_agent(unit, &[teams[team]], enemies).unwrap();
            let mut avoidance = Avoidance::default();
            avoidance.priority = priority;
            self.host.world.set_avoidance(unit, &avoidance).unwrap();
            units.push(unit);
        }
        let squad = self.host.world.form_squad(&units, &shape, EAST).unwrap();
        self.uses[stand] += 1;
        self.companies.push(Company { squad, units, pace, team, goal: stand });
    }

    fn send(&mut self, company: usize, stand: usize) {
        let company = &mut self.companies[company];
        company.goal = stand;
        self.uses[stand] += 1;
        self.host.world.go_to(company.squad, self.town.stands[stand], &March::new(company.pace)).unwrap();
    }

    /// Each starts on a corner of its own, and goes to another. Some lead a patrol of three.
    fn add_walkers(&mut self, most: usize) {
        let mut corners = self.town.corners.clone();
        self.rng.shuffle(&mut corners);
        for pair in corners.chunks(2).take(self.rng.usize(1..=most)) {
            let (walker, [x, y, _]) = (self.host.spawn(pair[0]), pair[0]);
            self.host.world.steer_body(walker, Goal::Point(pair[1]), &Walk::new(1.2 + self.rng.f32())).unwrap();
            self.walkers.push((walker, pair[1]));
            if self.rng.u32(..4) == 0 {
                self.leaders.push(walker);
                for [east, north] in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]] {
                    let follower = self.host.spawn([x + east, y + north, 0.0]);
                    self.host.world.follow(follower, &FollowDesc::new(walker, None, 1.2, 1.0)).unwrap();
                }
            }
        }
    }

    /// A new order, a death or a new wall.
    fn upset(&mut self) {
        let company = self.rng.usize(..self.companies.len());
        match self.rng.u32(..8) {
            0..3 => {
                let stand = self.rng.usize(..self.town.stands.len());
                self.send(company, stand);
            }
            3..7 if self.companies[company].units.len() > 1 => {
                let units = &mut self.companies[company].units;
                self.host.despawn(units.swap_remove(self.rng.usize(..units.len())));
            }
            _ => {
                let Some(wall) = self.rng.choice(&self.town.openings).cloned() else { return };
                let is_near = |position: Position| {
                    (0..2).all(|axis| {
                        position[axis] > wall[axis].start as f64 - 2.0 && position[axis] < wall[axis].end as f64 + 2.0
                    })
                };
                if !self.host.actors.iter().any(|actor| is_near(actor.position)) {
                    self.town.build(&wall);
                }
            }
        }
    }

    /// The host has no physics: nothing but their intents keeps bodies out of the walls and each other.
    fn tick(&mut self) {
        self.host.report_positions();
        let mut step = Step::new(self.host.seconds);
        step.ground = Some(&self.town.ground);
        self.host.world.step(step).unwrap();
        self.host.world.drain_events().for_each(drop);
        self.host.move_bodies(|_, to| to);
    }

    fn position(&self, body: Body) -> Position {
        self.host.actors.iter().find(|actor| actor.body == body).unwrap().position
    }

    /// Whether another squad has had to make do with a place that this one's goal would reach into.
    fn is_taken(&self, company: &Company) -> bool {
        let pivot = |company: &Company| self.host.world.squad(company.squad).unwrap().pivot.position;
        let reach = |company: &Company| {
            company.units.iter().map(|&unit| distance(self.position(unit), pivot(company))).fold(0.0, f64::max) + 0.5
        };
        let mut others = self.companies.iter().filter(|other| other.squad != company.squad);
        others.any(|other| distance(pivot(other), self.town.stands[company.goal]) < reach(other) + reach(company))
    }

    /// Whether enemies, who hold their ground, and walls leave a unit no way to get 8 m from where it is.
    fn is_shut_in(&self, company: &Company, unit: Body) -> bool {
        let own = self.host.actors.iter().find(|actor| actor.body == unit).unwrap();
        let enemies = self.companies.iter().filter(|other| other.team + company.team == 1).flat_map(|it| &it.units);
        let enemies: Vec<_> = enemies.flat_map(|&body| self.host.actors.iter().find(|it| it.body == body)).collect();
        let (mut seen, mut open) = (std::collections::HashSet::from([[0, 0]]), vec![[0, 0]]);
        while let Some([x, y]) = open.pop() {
            for cell in [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]] {
                let [east, north] = [0, 1].map(|axis| own.position[axis] + 0.02 * f64::from(cell[axis]));
                let at = [east, north, 0.0];
                let fits = self.town.intrusion(at, own.radius) == 0.0
                    && enemies.iter().all(|enemy| distance(enemy.position, at) >= enemy.radius + own.radius);
                if fits && distance(at, own.position) > 8.0 {
                    return false;
                } else if fits && seen.insert(cell) {
                    open.push(cell);
                }
            }
        }
        true
    }

    /// The first of those who could have arrived, and have not.
    fn absentee(&self) -> Option<String> {
        let (region, world) = (self.town.regions(), &self.host.world);
        for (number, company) in self.companies.iter().enumerate() {
            let goal = self.town.stands[company.goal];
            if company.units.iter().any(|&unit| region(self.position(unit)) != region(goal)) {
                continue;
            }
            // A squad makes do with a place nearby only if another group may have been on its own.
            let near_patrol = !self.leaders.is_empty() && self.walkers.iter().any(|it| distance(it.1, goal) < 12.0);
            let allowed = if self.uses[company.goal] > 1 || near_patrol || self.is_taken(company) { 20.0 } else { 0.1 };
            let pivot = world.squad(company.squad).unwrap().pivot.position;
            let error = |&unit: &Body| distance(world.intent(unit).unwrap().unwrap().location(), self.position(unit));
            let free = company.units.iter().filter(|&unit| error(unit) <= 1.5 || !self.is_shut_in(company, *unit));
            let (phase, worst) = (world.march_info(company.squad).unwrap().phase, free.map(error).fold(0.0, f64::max));
            if phase != MarchPhase::Standing || distance(pivot, goal) > allowed || worst > 1.5 {
                return Some(format!(
                    "squad {number} is {phase:?} at {pivot:.1?}, not {goal:?}, with a unit {worst:.1} m out"
                ));
            }
        }
        self.walkers.iter().find_map(|&(walker, goal)| {
            let (at, info) = (self.position(walker), world.walk_info(walker).unwrap().unwrap());
            let is_short = !info.arrived || distance(at, goal) > if info.partial { 8.0 } else { 1.5 };
            (region(at) == region(goal) && is_short).then(|| format!("a walker is at {at:.1?}, not {goal:?}"))
        })
    }

    /// The seconds until all have arrived and rest.
    fn play(&mut self, trace: &mut Option<String>) -> std::result::Result<f32, String> {
        let (mut rested, mut complaint) = (0, String::new());
        for second in 0..LONGEST as u32 {
            if (second as f32) < EVENTFUL && self.rng.usize(..24) < self.companies.len() + 2 {
                self.upset();
            }
            let before: Vec<Position> = self.host.actors.iter().map(|actor| actor.position).collect();
            (0..HERTZ).for_each(|_| self.tick());
            self.trace(second, trace);
            self.host.world.audit().map_err(|error| format!("{error} after {second} s"))?;
            let in_wall =
                self.host.actors.iter().find(|actor| self.town.intrusion(actor.position, actor.radius) > 0.05);
            if let Some(actor) = in_wall {
                return Err(format!("a body is in a wall at {:.1?} after {second} s", actor.position));
            } else if self.host.worst_overlap > 0.05 {
                return Err(format!("bodies overlap by {:.2} after {second} s", self.host.worst_overlap));
            }
            let moving =
                self.host.actors.iter().zip(before).find(|(actor, before)| distance(actor.position, *before) > 0.02);
            rested = if moving.is_some() || (second as f32) < EVENTFUL { 0 } else { rested + 1 };
            if rested >= 2 || second + 1 == LONGEST as u32 {
                let restless = moving.map(|(actor, _)| format!("a body still moves at {:.1?}", actor.position));
                let Some(fault) = self.absentee().or(restless) else { return Ok(second as f32) };
                complaint = fault;
            }
            if rested > 60 {
                break;
            }
        }
        Err(complaint)
    }

    fn trace(&self, second: u32, trace: &mut Option<String>) {
        let Some(trace) = trace else { return };
        for actor in &self.host.actors {
            let company =
                self.companies.iter().position(|it| it.units.contains(&actor.body)).map_or(-1, |it| it as i32);
            let [x, y, _] = actor.position;
            writeln!(trace, "{second},{company},{x:.2},{y:.2},{}", actor.radius).unwrap();
        }
    }
}

/// Plays the seeds, and returns the mean seconds that a town took.
fn play_all(quick: Range<u64>, new_game: impl Fn(u64) -> Game) -> f32 {
    let asked = std::env::var("MANIPLE_TOWNS").ok().map(|text| {
        let (first, end) = text.split_once("..").expect("MANIPLE_TOWNS is a range, such as 0..1000");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (mut failures, mut seconds) = (Vec::new(), Vec::new());
    for seed in asked.unwrap_or(quick) {
        let file = std::env::var_os("MANIPLE_TOWN_TRACE");
        let (mut game, mut trace) = (new_game(seed), file.as_ref().map(|_| String::new()));
        match game.play(&mut trace) {
            Ok(taken) => seconds.push(taken),
            Err(fault) => failures.push(format!("seed {seed}, {} squads: {fault}", game.companies.len())),
        }
        if let Some((file, trace)) = file.zip(trace) {
            std::fs::write(file, game.town.map() + "\n" + &trace).unwrap();
        }
    }
    let mean = seconds.iter().sum::<f32>() / seconds.len() as f32;
    println!(
        "{} towns hold, after {mean:.0} s on average and {} s at most",
        seconds.len(),
        seconds.iter().fold(0.0, |a: f32, &b| a.max(b))
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    mean
}

/// Every fourth town may be a large one.
fn any_town(seed: u64, budget: u32) -> Game {
    Game::new(seed, if seed % 4 == 3 { 40 } else { 12 }, budget)
}

#[test]
fn everyone_who_can_arrive_does_and_rests() {
    assert!(play_all(0..8, |seed| any_town(seed, 0)) < 200.0);
}

#[test]
fn a_walker_neither_shuttles_at_a_corner_nor_sticks_in_ranks_of_higher_priority() {
    for (seed, squads) in [(11, 40), (16, 12)] {
        assert_eq!(Game::new(seed, squads, 0).play(&mut None).err(), None, "seed {seed}");
    }
}

#[test]
fn nobody_overlaps_at_a_corner_or_stays_restless_in_a_dead_end() {
    for (seed, squads) in [(830, 12), (84, 12), (225, 12), (868, 12), (841, 12), (406, 12), (494, 12)] {
        assert_eq!(Game::new(seed, squads, 0).play(&mut None).err(), None, "seed {seed}");
    }
}

#[test]
fn the_least_budget_brings_everyone_home_too() {
    assert!(play_all(0..4, |seed| any_town(seed, 1)) < 300.0);
}

#[test]
fn a_squad_that_is_offered_deal_after_deal_still_claims_its_destination() {
    assert_eq!(any_town(1627, 1).play(&mut None).err(), None);
}

#[test]
fn neither_enemies_nor_a_dozen_squads_jam_a_tunnel() {
    for (seed, budget) in [(684, 0), (723, 1), (969, 1)] {
        assert_eq!(any_town(seed, budget).play(&mut None).err(), None, "seed {seed}");
    }
}

/// The least budget takes the odd seeds.
#[test]
fn eight_squads_change_sides_through_one_tunnel() {
    assert!(play_all(0..8, |seed| Game::at_a_tunnel(seed, seed as u32 % 2)) < 120.0);
}
