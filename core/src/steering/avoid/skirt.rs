//! Leads a walker round bodies that will not move, however many stand side by side.

use pulp::Simd;

use super::super::Block;
use super::anticipate::PARKED;
use super::neighbours::{Lists, Neighbourhood, entry};
use super::pair::{Own, STOREY};
use crate::crowd::{BERTH, Patience, Peer, Wish, between, rank};
use crate::ground::{Filter, Spot, Surface};
use crate::math::{Vec2, Vec3, max, min, sqrt};
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, MAX_LANES, Mask, Triple};

/// A way round turns past at most this many bodies that are in sight at once.
const MOST_TURNS: usize = 6;
/// The cosine of the widest turn that one who rests still takes.
const STRAIGHT_ON: f32 = 0.7;

/// The members' wishes, turned past whatever is parked in the way of the `barred` lanes.
#[inline(always)]
pub(super) fn skirt<S: Simd>(
    own: &Own<S>,
    barred: Mask<S>,
    block: &mut Block,
    (around, lists, numbers): (&Neighbourhood<'_>, &Lists, [u32; MAX_LANES]),
    at: usize,
) -> Triple<S> {
    let mut lanes = barred.bits() << at;
    if lanes == 0 {
        return own.wish;
    }
    let (mut wishes, mut trips) = (Columns::new([Column::splat(0.0); 3]), Column::splat(0.0));
    wishes.store(at, own.wish);
    trips.store(at, own.trip);
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize;
        let ground =
            around.frame.ground.and_then(|it| Some((it, around.spot(it, block, lane)?, around.filter(block, lane))));
        let walker = Walker {
            around,
            ground,
            own: around.peer(numbers.at(lane)),
            others: lists.of(lane),
            trip: trips.get(lane),
            patience: around.frame.crowd.patience.at_or_zero(block.body.get(lane).to_bits() as usize),
        };
        wishes.set(lane, walker.way_round(wishes.get(lane)));
        lanes &= lanes - 1;
    }
    wishes.load(own.simd, at)
}

struct Walker<'w> {
    around: &'w Neighbourhood<'w>,
    ground: Option<(&'w Surface<'w>, Spot, Filter)>,
    own: &'w Peer,
    others: &'w [u32],
    /// The metres to its goal. It walks up to a body that is no nearer than that.
    trip: f32,
    patience: Patience,
}

/// The directions in which a walker would come too near to a body.
struct Cone {
    axis: Vec2,
    sine: f32,
    cosine: f32,
    distance: f32,
}

impl Walker<'_> {
    #[inline(never)]
    fn way_round(&self, wish: Vec3) -> Vec3 {
        let Some(heading) = wish.level().direction() else { return wish };
        // The side that it is going round already wins, so that it follows a long row to its end.
        let momentum = self.own.velocity.level().limited(1.0) * 2.0;
        let merit = |way: Vec2| way.dot(heading + momentum);
        let pace = self.own.velocity.level().length() / min(wish.level().length(), 1.0);
        let bias = 0.02 + 2.5 * self.patience.leaning(pace);
        let way = match (self.clear_way(heading, 1.0), self.clear_way(heading, -1.0)) {
            (Some(right), Some(left)) => Some(if merit(left) > merit(right) + bias { left } else { right }),
            (right, left) => right.or(left),
        };
        match way {
            None if self.patience.has_given_up() => Vec3::ZERO,
            None => wish,
            Some(way) if self.patience.rests(self.around.frame.tick) && way.dot(heading) < STRAIGHT_ON => Vec3::ZERO,
            Some(way) => (way * wish.level().length()).with_height(0.0),
        }
    }

    /// The first direction from `heading` that is in no cone, turning right for a `side` of 1 and left for -1.
    fn clear_way(&self, heading: Vec2, side: f32) -> Option<Vec2> {
        let (mut way, mut beside) = (heading, None);
        for _ in 0..MOST_TURNS {
            let mut cones = self.others.iter().filter_map(|&entry| self.cone(entry));
            let Some(cone) = cones.find(|cone| way.dot(cone.axis) > cone.cosine + 1e-4) else {
                return beside.is_none_or(|beside| self.has_room(beside)).then_some(way);
            };
            way = cone.axis * cone.cosine + cone.axis.right() * (side * cone.sine);
            beside = Some((cone.axis * cone.distance, way.right() * (side * cone.sine * cone.distance)));
        }
        None
    }

    /// Whether the walls leave room to pass a body at `to` by `aside`.
    fn has_room(&self, (to, aside): (Vec2, Vec2)) -> bool {
        let Some((ground, spot, filter)) = self.ground else { return true };
        let (body, width) = (ground.ray(spot, to, filter).end, aside.length());
        let needed = width - 0.5 * BERTH + ground.clearance(self.own.radius);
        ground.ray(body, aside * (needed / max(width, 1e-6)), filter).share == 1.0
    }

    fn cone(&self, entry: u32) -> Option<Cone> {
        let other = self.around.peer(entry);
        let firm = other.wish.flagged & (Wish::UNSTEERED | Wish::STUCK) | entry & (entry::HEEDLESS | entry::REFUSING);
        let priority = |peer: &Peer| peer.wish.rank >> rank::PRIORITY_SHIFT;
        let stays = firm != 0 || other.wish.rank & rank::LEADING == 0 && priority(other) > priority(self.own);
        if !stays || other.velocity.length_squared() >= PARKED * PARKED && entry & entry::REFUSED == 0 {
            return None;
        }
        let (to, radii) = (between(self.own, other), self.own.radius + other.radius);
        let floor = match other.wish.flagged {
            flags if flags & Wish::OBSTACLE != 0 => radii + STOREY,
            flags if flags & Wish::FLYING != 0 => radii,
            _ => self.around.floor_height,
        };
        let (axis, distance) = (to.level().direction()?, to.level().length());
        let sine = min((radii + max(min(0.5 * BERTH, 0.25 * (distance - radii)), 0.0)) / distance, 1.0);
        (to.z.abs() <= floor && distance < self.trip).then(|| Cone {
            axis,
            distance,
            sine,
            cosine: sqrt(1.0 - sine * sine),
        })
    }
}
