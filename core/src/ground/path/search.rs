//! A* over the ways into polygons. A side that narrows cross is a door for each piece between them.

use bytemuck::Zeroable;

use super::Trip;
use super::nodes::{Node, Nodes, Via};
use super::sight::Sight;
use crate::ground::locate::Spot;
use crate::ground::plane::{Flat, Segment};
use crate::ground::polygon::Edge;
use crate::ground::slots::NONE;
use crate::math::{max, most};

/// The most pieces of one side.
const MOST_PIECES: u16 = 256;

pub(super) struct Search<'s, 'n> {
    trip: &'s Trip<'s>,
    nodes: &'s mut Nodes<'n>,
    goal: Spot,
    /// The least that a metre can cost.
    cheapest: f64,
    pub operations: u32,
    pub exhausted: bool,
}

/// The node whose polygon is being crossed.
struct Crossing {
    index: u32,
    node: Node,
    price: f64,
    has_narrows: bool,
}

fn point_door(at: Flat) -> Segment {
    Segment { from: at, to: at }
}

impl<'s, 'n> Search<'s, 'n> {
    pub fn new(trip: &'s Trip<'s>, nodes: &'s mut Nodes<'n>, goal: Spot) -> Self {
        Self { trip, nodes, goal, cheapest: trip.prices.cheapest.into(), operations: 0, exhausted: false }
    }

    /// Returns the node that reaches the goal.
    pub fn run(&mut self, start: Spot, most_operations: u32) -> Option<u32> {
        self.nodes.clear();
        let (at, polygon) = (Flat::from(start.point), start.polygon);
        let (sight, door) = (Sight::new(at, 0.0), point_door(at));
        self.exhausted =
            !self.nodes.open(NONE, Node { sight, door, polygon, via: Via::Start.code(), ..Node::zeroed() });
        while let Some((index, node)) = self.nodes.close_cheapest() {
            if node.via == Via::Goal.code() {
                return Some(node.parent);
            }
            if self.operations >= most_operations {
                self.exhausted = true;
                break;
            }
            self.operations += 1;
            self.cross(index, node);
        }
        None
    }

    /// Offers every way on from a node.
    #[inline(always)]
    fn cross(&mut self, index: u32, node: Node) {
        let Trip { ground, prices, gauge, .. } = self.trip;
        let Some(polygon) = ground.polygons.get(node.polygon) else { return };
        let has_narrows = gauge.narrows(ground, node.polygon).next().is_some();
        let from = Crossing { index, node, price: prices.of(polygon.area).into(), has_narrows };
        for edge in ground.edges(node.polygon) {
            if edge.side.beyond != node.behind && edge.side.is_open(prices) {
                self.offer_side(&from, edge);
            }
        }
        if node.polygon == self.goal.polygon {
            self.offer_goal(&from);
        }
        if polygon.first_exit != NONE {
            self.offer_links(&from, polygon.first_exit);
        }
    }

    /// The sight through a door with what the gaps before it cost, and the stretch then. None if one is closed.
    #[inline(always)]
    fn reach(&self, from: &Crossing, door: Segment) -> Option<(Sight, f32)> {
        let (Trip { ground, gauge, .. }, Node { polygon, mut stretch, door: entry, mut sight, .. }) =
            (self.trip, from.node);
        if from.has_narrows {
            stretch = max(gauge.stretch_across(ground, polygon, entry.at(0.5), door.at(0.5)), stretch);
            sight.cost += f64::from(stretch - from.node.stretch);
        }
        (stretch < f32::INFINITY).then(|| (sight.through(entry, door, from.price), stretch))
    }

    #[inline(always)]
    fn offer_side(&mut self, from: &Crossing, edge: Edge<'_>) {
        let (Trip { ground, gauge, .. }, line) = (self.trip, edge.line());
        let (mut door, mut share) = (line, 0.0);
        for piece in 0..MOST_PIECES {
            share = if from.has_narrows { gauge.next_cut(ground, from.node.polygon, line, share) } else { 1.0 };
            door.to = if share < 1.0 { line.at(share) } else { line.to };
            self.offer_door(from, edge, Via::Side(piece), door);
            if share >= 1.0 {
                break;
            }
            door.from = door.to;
        }
    }

    #[inline(always)]
    fn offer_door(&mut self, from: &Crossing, edge: Edge<'_>, via: Via, door: Segment) {
        let known = self.nodes.find(edge.index, via);
        if known.is_some_and(|(_, known)| known.closed != 0) {
            return;
        }
        let Some((mut sight, stretch)) = self.reach(from, door) else { return };
        let goal = Flat::from(self.goal.point);
        let mut estimate = sight.cost + self.cheapest * sight.distance(door, goal);
        let price_beyond = f64::from(self.trip.prices.of(edge.side.area_beyond));
        if from.price != self.cheapest || price_beyond != from.price {
            let at_door = sight.restarted(door, goal, from.price);
            estimate = at_door.cost + self.cheapest * (goal - at_door.root).length();
            if price_beyond != from.price {
                sight = at_door;
            }
        }
        let estimate = estimate as f32;
        if known.is_none_or(|(_, known)| estimate < known.estimate) {
            let (polygon, behind, through, via) = (edge.side.beyond, from.node.polygon, edge.index, via.code());
            let node = Node {
                sight,
                door,
                estimate,
                stretch,
                polygon,
                behind,
                through,
                via,
                parent: from.index,
                ..Node::zeroed()
            };
            self.exhausted |= !self.nodes.open(known.map_or(NONE, |(index, _)| index), node);
        }
    }

    /// The cost of the way to a point of the polygon that is being crossed, and the stretch there.
    fn arrive(&self, from: &Crossing, at: Flat) -> Option<(f64, f32)> {
        let (sight, stretch) = self.reach(from, point_door(at))?;
        Some((sight.cost + from.price * (at - sight.root).length(), stretch))
    }

    /// Offers a node that starts at a point.
    fn offer_point(&mut self, from: &Crossing, via: Via, through: u32, spot: Spot, (cost, stretch): (f64, f32)) {
        let (at, known) = (Flat::from(spot.point), self.nodes.find(through, via));
        let estimate = (cost + self.cheapest * (Flat::from(self.goal.point) - at).length()) as f32;
        if known.is_none_or(|(_, known)| known.closed == 0 && estimate < known.estimate) {
            let (sight, door, polygon, via) = (Sight::new(at, cost), point_door(at), spot.polygon, via.code());
            let node =
                Node { sight, door, estimate, stretch, polygon, through, via, parent: from.index, ..Node::zeroed() };
            self.exhausted |= !self.nodes.open(known.map_or(NONE, |(index, _)| index), node);
        }
    }

    #[inline(never)]
    fn offer_goal(&mut self, from: &Crossing) {
        if let Some(arrival) = self.arrive(from, self.goal.point.into()) {
            self.offer_point(from, Via::Goal, NONE, self.goal, arrival);
        }
    }

    #[inline(never)]
    fn offer_links(&mut self, from: &Crossing, first: u32) {
        let Trip { ground, prices, .. } = self.trip;
        for (index, exit) in ground.exits.chain(first, |exit| exit.next_in_polygon) {
            let allowed = prices.allows(exit.area) && prices.allows(ground.polygons.at(exit.to.polygon).area);
            let Some((cost, stretch)) = self.arrive(from, exit.from.point.into()).filter(|_| allowed) else { continue };
            let cost = cost + f64::from(prices.of(exit.area) * (exit.to.point - exit.from.point).length());
            self.offer_point(
                from,
                Via::Link,
                index,
                Spot { point: exit.to.point, polygon: exit.to.polygon },
                (cost, stretch),
            );
        }
    }

    /// After a search that failed: the nearest place to the goal that it reached, and the node that leads there.
    #[inline(never)]
    pub fn settle(&mut self, start: Spot) -> (u32, Spot) {
        const START: u32 = 1;
        let Some((node, end)) = self.nearest_reached() else { return (START, start) };
        if let Some(node) = node {
            return (node, end);
        }
        // Making room for the body took the end out of its node's reach. That is no farther than the search has been.
        self.goal = end;
        let most_operations = self.operations.saturating_mul(2).saturating_add(64);
        self.run(start, most_operations).map_or((START, start), |node| (node, end))
    }

    fn nearest_reached(&self) -> Option<(Option<u32>, Spot)> {
        let (Trip { ground, clearance, prices, .. }, goal) = (self.trip, Flat::from(self.goal.point));
        let (mut least, mut best) = ((f32::INFINITY, 0.0), None);
        for (index, node) in self.nodes.all().filter(|(_, node)| node.via() != Via::Goal) {
            let bounds = ground.polygons.get(node.polygon).map(|polygon| polygon.bounds);
            if !bounds.is_some_and(|bounds| bounds.grown(f64::from(least.0) + 1e-2).holds(goal)) {
                continue;
            }
            let rank = |spot: Spot| ((spot.point - self.goal.point).length(), node.estimate);
            let near = self.nearest_from(node);
            if rank(near) >= least {
                continue;
            }
            let end = self.trip.keep_clear(near);
            let is_clear =
                || ground.deepest_wall(end.polygon, end.point.into(), 0.99 * f64::from(*clearance), prices).is_none();
            if rank(end) < least && is_clear() && self.is_free_move(near, end) {
                (least, best) = (rank(end), Some(((end.polygon == node.polygon).then_some(index), end)));
            }
        }
        best
    }

    /// Whether a straight move crosses no wall and no closed narrow.
    fn is_free_move(&self, from: Spot, to: Spot) -> bool {
        let Trip { ground, prices, gauge, .. } = self.trip;
        let way = Segment { from: from.point.into(), to: to.point.into() };
        let mut free = true;
        let walk = ground.walk_through(from.polygon, way.from, way.span(), prices, &mut |polygon, _| {
            free &= gauge.first_closed(ground, polygon, way.from, way.to) >= 1.0;
        });
        free && walk.wall.is_none()
    }

    /// The point of a node's polygon that is nearest to the goal, short of any closed narrow on the way.
    fn nearest_from(&self, node: &Node) -> Spot {
        let Trip { ground, gauge, clearance, .. } = self.trip;
        let way = Segment { from: node.door.at(0.5), to: ground.nearest_in(node.polygon, self.goal.point.into()) };
        if gauge.stretch_across(ground, node.polygon, way.from, way.to) < f32::INFINITY {
            return ground.spot(node.polygon, way.to);
        }
        let share = gauge.first_closed(ground, node.polygon, way.from, way.to);
        ground.spot(node.polygon, way.at(most(share - f64::from(*clearance) / way.span().length(), 0.0)))
    }
}
