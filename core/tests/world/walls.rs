//! A navmesh for tests: a level floor at Z = 0 with walls on it, walkable at least a radius away from each.

use std::collections::VecDeque;

use maniple::*;

use crate::host::{Host, Position};

type Level = [f64; 2];

/// A point this far inside the mesh's edge still counts as on it, since rays start at points that were rounded.
const SKIN: f64 = 1e-4;

/// An oriented box seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    centre: Level,
    /// The unit vector along its length.
    axis: Level,
    half: Level,
}

impl Wall {
    /// The box whose middle line runs from `a` to `b`.
    pub fn between(a: Level, b: Level, thickness: f64) -> Self {
        let (x, y) = (b[0] - a[0], b[1] - a[1]);
        let length = x.hypot(y);
        Self {
            centre: [a[0] + x / 2.0, a[1] + y / 2.0],
            axis: [x / length, y / length],
            half: [length / 2.0, thickness / 2.0],
        }
    }

    /// The distance from the box, negative inside it, and the way out.
    fn field(&self, at: Position) -> (f64, Level) {
        let ([cos, sin], x, y) = (self.axis, at[0] - self.centre[0], at[1] - self.centre[1]);
        let local = [x * cos + y * sin, y * cos - x * sin];
        let [along, across] = [local[0].abs() - self.half[0], local[1].abs() - self.half[1]];
        let corner = (along * along + across * across).sqrt();
        let (distance, out) = match (along > 0.0 && across > 0.0, along > across) {
            (true, _) => (corner, [along / corner, across / corner]),
            (_, true) => (along, [1.0, 0.0]),
            _ => (across, [0.0, 1.0]),
        };
        let [u, v] = [out[0].copysign(local[0]), out[1].copysign(local[1])];
        (distance, [u * cos - v * sin, u * sin + v * cos])
    }
}

#[derive(Clone, Debug)]
pub struct Walls {
    pub walls: Vec<Wall>,
    /// How far the mesh keeps from the walls.
    pub radius: f64,
    /// How many ticks late the answers are.
    pub delay: usize,
    /// How many requests have been served.
    pub requests: usize,
    in_flight: VecDeque<Vec<NavigationAnswer>>,
}

impl Walls {
    pub fn new(radius: f64, walls: impl IntoIterator<Item = Wall>) -> Self {
        Self { walls: walls.into_iter().collect(), radius, delay: 0, requests: 0, in_flight: VecDeque::new() }
    }

    /// Four walls whose inner faces are the rectangle from `low` to `high`.
    pub fn room(radius: f64, low: Level, high: Level) -> Self {
        let ([left, bottom], [right, top]) = (low.map(|it| it - 0.25), high.map(|it| it + 0.25));
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
        Self::new(radius, (0..4).map(|k| Wall::between(corners[k], corners[(k + 1) % 4], 0.5)))
    }

    /// The distance to the nearest wall.
    pub fn clearance(&self, at: Position) -> f64 {
        self.walls.iter().map(|wall| wall.field(at).0).fold(f64::INFINITY, f64::min)
    }

    pub fn is_walkable(&self, at: Position) -> bool {
        self.clearance(at) >= self.radius - SKIN
    }

    /// Pushes a point until it is `radius` from every wall. Between walls that are too close, it does not get there.
    pub fn push_out(&self, mut at: Position, radius: f64) -> Position {
        for _ in 0..8 {
            let before = at;
            for wall in &self.walls {
                let (distance, out) = wall.field(at);
                if distance < radius {
                    (0..2).for_each(|k| at[k] += out[k] * (radius - distance));
                }
            }
            if at == before {
                break;
            }
        }
        at
    }

    /// The nearest walkable point within `extent`.
    pub fn project(&self, at: Position, extent: [f32; 3]) -> Option<Position> {
        let found = self.push_out([at[0], at[1], 0.0], self.radius);
        let near = (0..3).all(|k| (found[k] - at[k]).abs() <= f64::from(extent[k]));
        (near && self.is_walkable(found)).then_some(found)
    }

    /// Whether the straight walk from a walkable point is clear, and where it ends.
    pub fn ray(&self, from: Position, to: Position) -> (bool, Position) {
        let length = (to[0] - from[0]).hypot(to[1] - from[1]).max(1e-12);
        let at = |walked: f64| {
            let [x, y] = [0, 1].map(|k| from[k] + (to[k] - from[k]) * walked / length);
            [x, y, 0.0]
        };
        let mut walked = 0.0;
        while walked < length {
            let next = (walked + (self.clearance(at(walked)) - self.radius).max(0.005)).min(length);
            if !self.is_walkable(at(next)) {
                return (false, at(walked));
            }
            walked = next;
        }
        (true, at(length))
    }

    pub fn answer(&self, request: &NavigationRequest) -> NavigationAnswer {
        let (success, point) = match (self.project(request.from, request.extent), request.kind) {
            (None, _) => (false, request.from),
            (Some(start), NavigationKind::Ray) => self.ray(start, request.to),
            (Some(found), _) => (true, found),
        };
        NavigationAnswer::new(request.ticket, success, point)
    }

    /// Takes the world's requests, and gives it the answers that are due. Call it once a tick.
    pub fn serve(&mut self, world: &mut World) {
        let answers: Vec<_> = world.drain_navigation_requests().map(|request| self.answer(&request)).collect();
        self.requests += answers.len();
        self.in_flight.push_back(answers);
        while self.in_flight.len() > self.delay {
            world.answer_navigation(&self.in_flight.pop_front().unwrap()).unwrap();
        }
    }

    /// A tick of the host in which requests are answered and each body is held its own radius from the walls.
    pub fn tick(&mut self, host: &mut Host) {
        host.report_positions();
        host.world.step(host.seconds).unwrap();
        self.serve(&mut host.world);
        host.move_bodies(|actor, to| self.push_out(to, actor.radius));
    }

    pub fn run(&mut self, host: &mut Host, seconds: f32) {
        (0..(seconds / host.seconds).round() as u32).for_each(|_| self.tick(host));
    }
}
