//! A game of seeded random calls that uses every feature. It keeps no world, so a test can copy it and play both on.

use std::fmt::Write;

use fastrand::Rng;
use maniple::*;

use crate::host::{Position, world_with};
use crate::walls::{Wall, Walls};

pub const MOST_BODIES: usize = 90;
const SECONDS: f32 = 1.0 / 20.0;

#[derive(Clone)]
pub struct Skirmish {
    rng: Rng,
    walls: Walls,
    pub bodies: Vec<(Body, Position)>,
    tags: Vec<Tag>,
    formations: Vec<Formation>,
    roles: Vec<Role>,
    queries: Vec<Query>,
    sets: Vec<ModifierSet>,
    ticks: u32,
    pub jobs: u32,
}

/// Room that the game never fills.
pub fn arena() -> WorldDesc<'static> {
    arena_for(400)
}

/// Room for every feature, network ids included.
pub fn arena_for(bodies: u32) -> WorldDesc<'static> {
    let mut desc = WorldDesc::new(Space::Z_UP, bodies);
    desc.capacities.published_bytes = 1 << 16;
    desc
}

/// Now and then null, so that calls fail too.
fn any<T: Copy + Default>(rng: &mut Rng, items: &[T]) -> T {
    if rng.u32(..16) == 0 { T::default() } else { rng.choice(items).copied().unwrap_or_default() }
}

/// One of `items` once there are `enough`, to destroy.
fn surplus<T: Copy>(rng: &mut Rng, items: &[T], enough: usize) -> Option<T> {
    rng.choice(items).copied().filter(|_| items.len() >= enough)
}

impl Skirmish {
    pub fn start(seed: u64, desc: &WorldDesc) -> (Self, World<'static>) {
        let mut world = world_with(desc);
        let names = ["Team.Red.Scouts", "Team.Blue", "Slot.Front", "Mood.Calm", "Team", "Größe"];
        let mut game = Self {
            rng: Rng::with_seed(seed),
            walls: Walls::new(
                0.4,
                [Wall::between([0.0, 1.5], [0.0, 30.0], 1.0), Wall::between([0.0, -1.5], [0.0, -30.0], 1.0)],
            ),
            bodies: Vec::new(),
            tags: names.map(|name| world.register_tag(name).unwrap()).into(),
            formations: Vec::new(),
            roles: Vec::new(),
            queries: Vec::new(),
            sets: Vec::new(),
            ticks: 0,
            jobs: 1,
        };
        // Large solves take several steps on this budget.
        let mut settings = world.settings();
        settings.assignment_budget = 3000;
        world.set_settings(&settings).unwrap();
        (0..MOST_BODIES - 10).for_each(|_| game.spawn(&mut world).unwrap());
        (game, world)
    }

    fn point(&mut self) -> Position {
        [self.rng.f64() * 40.0 - 20.0, self.rng.f64() * 40.0 - 20.0, 0.0]
    }

    fn pose(&mut self) -> Pose {
        Pose::new(self.point(), self.point().map(|part| part as f32))
    }

    fn some_tags(&mut self) -> Vec<Tag> {
        (0..self.rng.u32(..3)).map(|_| any(&mut self.rng, &self.tags)).collect()
    }

    fn body(&mut self) -> Body {
        self.rng.choice(&self.bodies).map_or(Body::NULL, |body| body.0)
    }

    /// One of a few, so that trains grow and chains form.
    fn leader(&mut self) -> Body {
        self.bodies.iter().rev().nth(self.rng.usize(..5)).map_or(Body::NULL, |body| body.0)
    }

    fn crowd(&mut self) -> Vec<Body> {
        let count = if self.rng.u32(..4) == 0 { 50 } else { self.rng.usize(..9) };
        self.bodies.iter().skip(self.rng.usize(..MOST_BODIES - 20 - count)).take(count).map(|body| body.0).collect()
    }

    fn shape(&mut self) -> Shape {
        Shape::new(*self.rng.choice(ShapeKind::ALL).unwrap(), self.rng.u32(1..40), 1.5)
    }

    fn spawn(&mut self, world: &mut World) -> Result {
        let (position, mut settings) = (self.point(), BodySettings::new(&world.space()));
        (settings.host_value, settings.radius) = (self.rng.u64(..), 0.2 + 0.2 * self.rng.f32());
        world.create_body(position, &settings).map(|body| self.bodies.push((body, position)))
    }

    /// One call, which may fail.
    pub fn call(&mut self, world: &mut World) -> Result {
        let squad = any(&mut self.rng, &world.squads().collect::<Vec<_>>());
        let body = self.body();
        match self.rng.u32(..12) {
            10..=11 => self.on_following(world, squad, body),
            0 => self.define(world),
            1..=2 => self.on_body(world, body),
            3..=4 => self.regroup(world, squad, body),
            5..=6 => self.order(world, squad),
            7 => self.on_group(world, squad.into(), body),
            8 => {
                let leader = self.leader();
                self.on_group(world, Group::Followers(leader), body)
            }
            _ => self.on_teams(world, body),
        }
    }

    fn define(&mut self, world: &mut World) -> Result {
        let (tags, other_tags, shape) = (self.some_tags(), self.some_tags(), self.shape());
        let slots: Vec<_> = (0..self.rng.u32(..7))
            .map(|id| {
                let mut slot = Slot::new(3 * id, [id as f32, 2.0 * self.rng.f32(), 0.0]);
                (slot.tags, slot.rotation) =
                    (if self.rng.bool() { &tags } else { &other_tags }, [self.rng.f32(), 0.0, 0.0]);
                slot
            })
            .collect();
        let slots = if self.rng.bool() { Slots::Authored(&slots) } else { Slots::Shape(shape) };
        let rng = &mut self.rng;
        match rng.u32(..5) {
            0 | 1 => {
                if let Some(old) = surplus(rng, &self.formations, 6) {
                    return world.destroy_formation(old).map(|()| self.formations.retain(|&it| it != old));
                }
                let id = format!("formation {}", rng.u32(..20));
                let mut desc = FormationDesc::new(&id);
                (desc.icon, desc.traits, desc.has_direction) = ("é.png", &tags, Some(rng.bool()));
                world.create_formation(&desc, slots).map(|new| self.formations.push(new))
            }
            2 => world.set_formation_slots(any(rng, &self.formations), slots),
            3 => match surplus(rng, &self.roles, 4) {
                Some(old) => world.destroy_role(old).map(|()| self.roles.retain(|&it| it != old)),
                None => world.create_role(&tags, &other_tags).map(|new| self.roles.push(new)),
            },
            _ => match surplus(rng, &self.queries, 3) {
                Some(old) => world.destroy_query(old).map(|()| self.queries.retain(|&it| it != old)),
                None => world.parse_query("any(Team, none_exact(Mood.Calm))").map(|new| self.queries.push(new)),
            },
        }
    }

    fn on_body(&mut self, world: &mut World, body: Body) -> Result {
        match self.rng.u32(..7) {
            0..=2 if self.bodies.len() < MOST_BODIES => self.spawn(world),
            0..=3 => world.destroy_body(body).map(|()| self.bodies.retain(|it| it.0 != body)),
            4 => world.set_body_tags(body, &self.some_tags()),
            _ => {
                let mut settings = world.body_settings(body)?;
                settings.role = any(&mut self.rng, &self.roles);
                settings.move_policy =
                    [MovePolicy::Hold, MovePolicy::Free].get(self.rng.usize(..8)).copied().unwrap_or_default();
                world.set_body_settings(body, &settings)
            }
        }
    }

    fn regroup(&mut self, world: &mut World, squad: Squad, body: Body) -> Result {
        let (units, shape, formation) = (self.crowd(), self.shape(), any(&mut self.rng, &self.formations));
        match self.rng.u32(..11) {
            0..=2 if world.squads().count() > 6 => world.destroy_squad(squad),
            0 | 1 => world.form_squad(&units, &shape, self.pose().forward).map(drop),
            2 => world.create_squad(&SquadDesc::new(self.pose(), &[formation], &units)).map(drop),
            3 => world.add_units(squad, &units),
            4 => world.remove_units(&[body]),
            5 => world.add_formations(squad, &[formation]),
            6 => world.select_formation(squad, formation),
            7 => world.set_formation_enabled(squad, formation, self.rng.bool()),
            8 => world.set_squad_shape(squad, &shape),
            9 => world.lock_slot(body, self.rng.u32(..7)),
            _ => world.unlock_slot(body),
        }
    }

    fn order(&mut self, world: &mut World, squad: Squad) -> Result {
        match self.rng.u32(..11) {
            10 => world.set_navigation_offsets(squad, &[(3, [0.5, self.rng.f32(), 0.0])]),
            6..=8 => {
                let mut order = March::new(3.0 * self.rng.f32() * f32::from(self.rng.bool()));
                (order.facing, order.extend) = (self.pose().forward, self.rng.u32(..4) == 0);
                let near = world.squad(squad)?.pivot.position.map(|part| 0.9 * part);
                world.march(squad, &[near, [0.0; 3], self.point()][..self.rng.usize(1..=3)], &order)
            }
            9 => world.halt(squad),
            0 => world.set_squad_active(squad, self.rng.u32(..4) > 0),
            1 => world.set_squad_tags(squad, &self.some_tags()),
            2 => world.teleport_pivot(squad, &self.pose()),
            3 => {
                let mut settings = world.squad_settings(squad)?;
                (settings.spread, settings.owner) = ([0.8 + self.rng.f32(); 3], self.rng.u64(..));
                world.set_squad_settings(squad, &settings)
            }
            _ => world.set_pivot(squad, &Pose::new(world.squad(squad)?.pivot.position, self.pose().forward)),
        }
    }

    fn on_group(&mut self, world: &mut World, group: Group, body: Body) -> Result {
        let target = if self.rng.bool() { ModifierTarget::Group(group) } else { ModifierTarget::Body(body) };
        let mut modifier = Modifier::default();
        (modifier.condition, modifier.speed_multiplier) = (any(&mut self.rng, &self.queries), 0.5 + self.rng.f32());
        modifier.driver_policy = (self.rng.u32(..8) == 0).then_some(DriverPolicy::Suspended);
        modifier.add_tags.insert(any(&mut self.rng, &self.tags))?;
        let (set, roomy) = (any(&mut self.rng, &self.sets), world.usage().modifier_bindings < 12);
        match self.rng.u32(..8) {
            0 if self.sets.len() < 4 => world.create_modifier_set(&[modifier; 2]).map(|new| self.sets.push(new)),
            0 => world.destroy_modifier_set(set).map(|()| self.sets.retain(|&it| it != set)),
            1 if roomy => world.bind_inline_modifiers(target, &[modifier]).map(drop),
            2 if roomy => world.bind_modifiers(target, set),
            1..=3 => world.release_modifiers(target, set),
            4 => world.set_obstacles(group, &[Obstacle::new(self.point(), [0.5, 0.0, 0.0], 1.0)]),
            5 => {
                let mut steering = world.steering(group)?;
                (steering.give_way, steering.changed_distance) = (self.rng.u32(..4) > 0, self.rng.f32());
                world.set_steering(group, &steering)
            }
            _ => {
                let mut settings = world.navigation(group)?;
                (settings.enabled, settings.filter) = (self.rng.u32(..4) > 0, self.rng.u32(..));
                world.set_navigation(group, &settings).map(|()| world.navigation_changed())
            }
        }
    }

    fn on_following(&mut self, world: &mut World, squad: Squad, body: Body) -> Result {
        let (leader, kind, id) =
            (self.leader(), [IdKind::Spawn, IdKind::Location][self.rng.usize(..2)], self.rng.u64(..4));
        let follower = match self.rng.u32(..6) {
            0 => squad.into(),
            1 => body.into(),
            _ => Follower::Body(self.bodies[self.bodies.len() - self.rng.usize(1..20)].0),
        };
        let named = if self.rng.u32(..3) == 0 { Leader::Id(kind, id) } else { Leader::Body(leader) };
        let mut desc = FollowDesc::new(named, Pattern::from_number(self.rng.u32(..7)).unwrap(), 2.0, 1.5);
        (desc.slot, desc.retry_seconds) = (self.rng.u32(..8).saturating_sub(4), 3.0);
        (desc.keep_side, desc.wait_for_path) = (self.rng.bool(), self.rng.u32(..4) == 0);
        match self.rng.u32(..12) {
            0 => world.stop_following(follower),
            1 => world.set_body_id(leader, kind, id),
            2 => world.set_trail(leader, &[self.point(), self.point()]),
            3 => world.set_network_id(body, id).map(|()| world.set_loading(self.rng.u32(..4) == 0)),
            _ => world.follow(follower, &desc),
        }
    }

    fn on_teams(&mut self, world: &mut World, body: Body) -> Result {
        let [team, tag] = [(); 2].map(|()| any(&mut self.rng, &self.tags));
        match self.rng.u32(..6) {
            0 => world.add_team_stack(team, tag, self.rng.i64(-3..4)).map(drop),
            1 => world.set_team_info(team, Visibility::Private, &b"plans"[self.rng.usize(..=5)..]),
            2 => {
                let mut rules = AttitudeRules::default();
                rules.one_way_hostility = self.rng.bool();
                world.set_attitude_rules(rules)
            }
            _ => world.set_agent(body, &self.some_tags(), &self.some_tags()),
        }
    }

    /// Reports positions, steps, answers the world's questions and moves the bodies.
    pub fn step(&mut self, world: &mut World) {
        world.set_positions(self.bodies.iter().copied());
        let mut step = Step::new(SECONDS);
        step.jobs = self.jobs;
        world.step(step).unwrap();
        self.walls.serve(world);
        self.ticks += 1;
        for (body, position) in &mut self.bodies {
            // A body without an intent paces to and fro, so that leaders lay trails.
            let pacing = [if self.ticks % 160 < 80 { 2.0 } else { -2.0 }, (body.index() % 3) as f32 * 0.01, 0.0];
            let velocity = world.intent(*body).unwrap().map_or(pacing, |intent| intent.velocity());
            (0..3).for_each(|axis| position[axis] += f64::from(velocity[axis] * SECONDS));
        }
    }

    /// A call and a step, with the events dropped.
    pub fn play(&mut self, world: &mut World, ticks: u32) {
        for _ in 0..ticks {
            let _ = self.call(world);
            self.step(world);
            world.drain_events().for_each(drop);
        }
    }

    /// Plays one tick as a host with drivers does, and tells all that it saw.
    pub fn watch(&mut self, world: &mut World) -> String {
        let mut seen = format!("{:?}", self.call(world));
        self.step(world);
        write!(seen, "{:?}", world.drain_events().collect::<Vec<_>>()).unwrap();
        for change in world.drain_driver_changes().collect::<Vec<_>>() {
            write!(seen, "{change:?}{:?}", world.answer_driver(change.body, change.body.index() % 4 > 0)).unwrap();
        }
        for &(body, position) in &self.bodies {
            let flags = world.intent(body).unwrap().map(|it| (it.changed(), it.needs_path(), it.slot()));
            let attitude = world.attitude(self.bodies[0].0, body);
            write!(seen, "{:x}{:x?}{flags:?}{attitude:?}", body.to_bits(), position.map(f64::to_bits)).unwrap();
        }
        seen
    }
}
