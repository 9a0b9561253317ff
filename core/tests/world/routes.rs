//! Marches on a ground: finding the way, finding it again, and crossing links.

use maniple::*;

use crate::host::*;
use crate::marching::{assert_formed_at, block};
use crate::walls::{Wall, Walls};

/// Tiles are this many metres square, and cells half a metre.
const TILE: f64 = 20.0;
const CELLS: usize = 40;

/// A level ground from -20 to 80 along X and from -40 to 40 along Y, less some boxes.
pub struct Field {
    pub ground: Ground<'static>,
    pub walls: Walls,
}

impl Field {
    pub fn new(boxes: &[[f64; 4]]) -> Self {
        let desc = GroundDesc::new(Space::Z_UP, 2000);
        let ground = Ground::new(vec![0; Ground::size(&desc).unwrap()].leak(), &desc).unwrap();
        let mut field = Self { ground, walls: Walls::new(0.0, []) };
        field.build(boxes);
        field
    }

    pub fn build(&mut self, boxes: &[[f64; 4]]) {
        let wall = |&[left, low, right, high]: &[f64; 4]| {
            Wall::between([(left + right) / 2.0, low], [(left + right) / 2.0, high], right - left)
        };
        self.walls.walls.extend(boxes.iter().map(wall));
        for tile in 0..20 {
            let origin = [TILE * f64::from(tile % 5 - 1), TILE * f64::from(tile / 5 - 2), 0.0];
            let middle = |cell: usize| {
                [origin[0] + 0.25 + 0.5 * (cell % CELLS) as f64, origin[1] + 0.25 + 0.5 * (cell / CELLS) as f64, 0.0]
            };
            let cells: Vec<_> =
                (0..CELLS * CELLS).map(|cell| u8::from(self.walls.clearance(middle(cell)) > 0.0)).collect();
            let mut grid = Grid::new(&cells, CELLS as u32, [0.5, 0.0, 0.0], [0.0, 0.5, 0.0]);
            grid.origin = origin;
            self.ground.set_grid(tile as u64, &grid).unwrap();
        }
    }

    pub fn tick(&self, host: &mut Host) {
        host.report_positions();
        let mut step = Step::new(host.seconds);
        step.ground = Some(&self.ground);
        host.world.step(step).unwrap();
        assert_eq!(host.world.audit(), Ok(()));
        assert_eq!(host.world.drain_navigation_requests().count(), 0);
        host.move_bodies(|actor, to| self.walls.push_out(to, actor.radius));
    }

    /// Ticks until the squad stands, calling `watch` after each. Returns the seconds taken.
    fn finish(&self, host: &mut Host, squad: Squad, mut watch: impl FnMut(&mut Host)) -> f32 {
        for tick in 1..4000 {
            self.tick(host);
            watch(host);
            if host.world.march_info(squad).unwrap().phase == MarchPhase::Standing {
                (0..30).for_each(|_| self.tick(host));
                assert!(host.worst_overlap < 0.05, "bodies overlapped by {}", host.worst_overlap);
                return tick as f32 * host.seconds;
            }
        }
        panic!("still {:?}", host.world.march_info(squad));
    }
}

fn host_with(path_nodes: u32) -> Host {
    let mut desc = WorldDesc::new(Space::Z_UP, 64);
    desc.capacities.path_nodes = path_nodes;
    Host::with(&desc)
}

pub fn squad_of(files: u32, ranks: u32) -> (Host, Squad) {
    let mut host = host_with(2000);
    let (squad, _) = block(&mut host, files, ranks, 1.2);
    (host, squad)
}

fn ys(host: &Host) -> impl Iterator<Item = f64> {
    host.actors.iter().map(|actor| actor.position[1])
}

#[test]
fn a_squad_finds_its_way_round_a_wall_whether_it_is_sent_or_given_a_path_through_it() {
    let field = Field::new(&[[30.0, -25.0, 32.0, 10.0]]);
    for is_path in [false, true] {
        let ((mut host, squad), goal) = (squad_of(6, 4), [60.0, 0.0, 0.0]);
        let order = March::new(4.0);
        if is_path { host.world.march(squad, &[goal], &order) } else { host.world.go_to(squad, goal, &order) }.unwrap();
        // The outer file passes 7 m from the wall's end, so it walks about 70 m.
        let seconds = field.finish(&mut host, squad, |_| {});
        assert!(seconds < 1.2 * 70.0 / 4.0, "{seconds}");
        assert_formed_at(&host, squad, goal);
        assert_eq!(host.events(EventKind::Arrived).iter().map(|event| event.value).collect::<Vec<_>>(), [0]);
    }
}

#[test]
fn a_squad_whose_units_were_all_held_is_blocked_once_and_goes_on_when_they_are_free() {
    let (field, (mut host, squad), goal) = (Field::new(&[]), squad_of(2, 2), [30.0, 0.0, 0.0]);
    host.world.go_to(squad, goal, &March::new(2.0)).unwrap();
    let held = host.actors.clone();
    for _ in 0..1800 {
        field.tick(&mut host);
        host.actors.clone_from(&held);
    }
    assert_eq!(host.world.march_info(squad).unwrap().phase, MarchPhase::Blocked);
    field.finish(&mut host, squad, |_| {});
    assert_formed_at(&host, squad, goal);
    assert_eq!(host.events(EventKind::Blocked).len(), 1);
}

#[test]
fn a_large_squad_takes_a_wide_way_that_a_single_unit_would_not() {
    let field = Field::new(&[[30.0, -40.0, 31.0, -0.5], [30.0, 0.5, 31.0, 6.0], [30.0, 18.0, 31.0, 40.0]]);
    for (files, ranks, takes_wide) in [(1, 1, false), (8, 6, true)] {
        let (mut host, squad) = squad_of(files, ranks);
        host.world.go_to(squad, [60.0, 0.0, 0.0], &March::new(4.0)).unwrap();
        field.finish(&mut host, squad, |host| {
            let crossing = host.actors.iter().filter(|actor| (30.0..31.0).contains(&actor.position[0]));
            crossing.for_each(|actor| assert_eq!(actor.position[1] > 6.0, takes_wide));
        });
    }
}

#[test]
fn a_goal_that_cannot_be_reached_gives_the_nearest_place_and_says_so() {
    let field = Field::new(&[[30.0, -40.0, 32.0, 40.0]]);
    let (mut host, squad) = squad_of(4, 3);
    host.world.go_to(squad, [60.0, 10.0, 0.0], &March::new(4.0)).unwrap();
    field.tick(&mut host);
    assert!(host.world.march_info(squad).unwrap().partial);
    assert!(field.finish(&mut host, squad, |_| {}) < 12.0);
    assert!(distance(host.world.squad(squad).unwrap().pivot.position, [30.0, 10.0, 0.0]) < 0.6);
    assert!(host.worst_error() < 0.2);
    assert_eq!(host.events(EventKind::Arrived).iter().map(|event| event.value).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_wall_built_across_the_way_is_gone_round_and_one_built_elsewhere_changes_nothing() {
    let trace = |built: &[[f64; 4]]| {
        let (mut field, (mut host, squad)) = (Field::new(&[]), squad_of(4, 3));
        host.world.go_to(squad, [70.0, 10.0, 0.0], &March::new(4.0)).unwrap();
        (0..90).for_each(|_| field.tick(&mut host));
        field.build(built);
        let mut trace = Vec::new();
        field.finish(&mut host, squad, |host| trace.extend(host.actors.iter().map(|actor| actor.position)));
        assert_formed_at(&host, squad, [70.0, 10.0, 0.0]);
        trace
    };
    let plain = trace(&[]);
    assert!(plain == trace(&[[40.0, -35.0, 42.0, -25.0]]));
    assert!(trace(&[[40.0, -10.0, 42.0, 18.0]]).len() < plain.len() * 3 / 2);
}

/// Carries each unit that is on a link over it after half a second, once the far end is free, and counts them.
fn ferry(host: &mut Host, id: u32, waits: &mut [u32], carried: &mut usize) {
    for (index, waited) in waits.iter_mut().enumerate() {
        let (body, is_free) =
            (host.actors[index].body, |at| host.actors.iter().all(|it| distance(it.position, at) > 1.0));
        let intent = host.world.intent(body).unwrap().unwrap();
        assert_eq!(host.world.link_of(body).unwrap(), intent.is_on_link().then_some(id));
        *waited = if intent.is_on_link() { *waited + 1 } else { 0 };
        if *waited >= 15 && is_free(intent.location()) {
            (host.actors[index].position, host.actors[index].velocity) = (intent.location(), [0.0; 3]);
            *carried += 1;
        }
    }
}

#[test]
fn every_unit_is_flagged_at_a_link_once_and_goes_on_from_its_far_end() {
    let (near, far, goal) = ([28.0, 8.0, 0.0], [42.0, -5.0, 0.0], [65.0, 0.0, 0.0]);
    for is_marked_by_the_host in [false, true] {
        let (mut field, (mut host, squad)) = (Field::new(&[[29.0, -40.0, 41.0, 40.0]]), squad_of(4, 3));
        let mut order = March::new(3.0);
        if is_marked_by_the_host {
            order.extend = true;
            for (point, link) in [(near, None), (far, Some(7)), (goal, None)] {
                order.link = link;
                host.world.march(squad, &[point], &order).unwrap();
            }
        } else {
            field.ground.set_tile(100, &Tile::links(&[Link::new(7, near, far, 1.0)])).unwrap();
            host.world.go_to(squad, goal, &order).unwrap();
        }
        let (mut waits, mut carried) = ([0; 12], 0);
        field.finish(&mut host, squad, |host| ferry(host, 7, &mut waits, &mut carried));
        assert_eq!(carried, 12);
        assert_formed_at(&host, squad, goal);
        assert!(host.events(EventKind::Straggler).is_empty());
    }
}

#[test]
fn squads_set_off_at_once_and_arrive_with_the_least_budget() {
    let field = Field::new(&[[30.0, -25.0, 32.0, 25.0]]);
    let mut host = host_with(2000);
    let mut settings = host.world.settings();
    settings.path_budget = 1;
    host.world.set_settings(&settings).unwrap();
    let goal = |number: usize| [60.0, 6.0 * number as f64 - 21.0, 0.0];
    let squads: Vec<_> = (0..8)
        .map(|number| {
            let unit = host.spawn([0.0, goal(number)[1], 0.0]);
            let squad = host.world.form_squad(&[unit], &Shape::new(ShapeKind::Line, 0, 1.0), EAST).unwrap();
            host.world.go_to(squad, goal(number), &March::new(4.0)).unwrap();
            squad
        })
        .collect();
    (0..3).for_each(|_| field.tick(&mut host));
    assert!(host.actors.iter().all(|actor| actor.velocity[0] > 0.0));
    (0..900).for_each(|_| field.tick(&mut host));
    for (number, (actor, squad)) in host.actors.iter().zip(squads).enumerate() {
        assert_eq!(host.world.march_info(squad).unwrap().phase, MarchPhase::Standing);
        assert!(distance(actor.position, goal(number)) < 0.1);
    }
}

#[test]
fn files_pass_on_both_sides_of_a_tree() {
    let field = Field::new(&[[30.0, -0.5, 31.0, 0.5]]);
    let (mut host, squad) = squad_of(8, 4);
    host.world.march(squad, &[[60.0, 0.0, 0.0]], &March::new(4.0)).unwrap();
    let seconds = field.finish(&mut host, squad, |host| {
        assert!(ys(host).fold(f64::MAX, f64::min) < -3.0 && ys(host).fold(f64::MIN, f64::max) > 3.0);
    });
    assert!(seconds < 1.15 * 60.0 / 4.0, "{seconds}");
}

#[test]
fn a_pinned_unit_that_has_a_way_is_left_behind_and_needs_no_path() {
    let (field, (mut host, squad)) = (Field::new(&[]), squad_of(3, 3));
    let pinned = host.actors[4];
    host.world.go_to(squad, [50.0, 0.0, 0.0], &March::new(3.0)).unwrap();
    field.finish(&mut host, squad, |host| {
        host.actors[4] = pinned;
        assert!(!host.world.intent(pinned.body).unwrap().unwrap().needs_path());
    });
    assert_eq!(host.events(EventKind::Straggler).iter().map(|event| event.body).collect::<Vec<_>>(), [pinned.body]);
}
