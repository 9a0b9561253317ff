//! Moves a taut string off the walls: each corner near it becomes a disc, and the string a band round those discs.

use super::pegs::{Peg, hand_of, insert, remove};
use super::{PathScratch, Trip};
use crate::ground::TOUCH;
use crate::ground::plane::{Flat, Segment};
use crate::ground::polygon::Edge;
use crate::ground::slots::NONE;
use crate::math::{least, most};
use crate::memory::SliceExt;

/// The cosine of the sharpest bend at one waypoint, a little over 45 degrees. It swings 8% of the radius wide.
const SHARPEST: f64 = 0.7;
/// How many changes the band may take for each corner, before the taut string is used instead.
const CHANGES: usize = 8;

/// The straight part of the band between two pegs.
#[derive(Clone, Copy)]
struct Tangent {
    from: Flat,
    direction: Flat,
    length: f64,
}

impl Trip<'_> {
    /// The radius of a peg's disc; negative on the left.
    fn radius(&self, peg: Peg) -> f64 {
        if peg.corner == NONE { 0.0 } else { f64::from(peg.hand * self.clearance) }
    }

    fn tangent(&self, from: Peg, to: Peg) -> Tangent {
        let (span, apart) = ((to.at - from.at).direction(), (to.at - from.at).length());
        let sine = least(most((self.radius(to) - self.radius(from)) / most(apart, 1e-9), -1.0), 1.0);
        let cosine = libm::sqrt(1.0 - sine * sine);
        let direction = span * cosine - span.right() * sine;
        Tangent { from: from.at - direction.right() * self.radius(from), direction, length: apart * cosine }
    }

    /// Turns the scratch's pegs into waypoints. Returns false if they do not fit.
    pub(super) fn round_corners(&self, scratch: &mut PathScratch<'_>) -> bool {
        let laid = scratch.waypoints.len();
        if f64::from(self.clearance) > TOUCH && self.gather(scratch) && self.tighten(scratch) && self.trace(scratch) {
            return true;
        }
        scratch.waypoints.truncate(laid);
        (0..scratch.pegs.len()).all(|index| {
            let peg = scratch.pegs.at(index);
            scratch.pass(self.ground.spot(peg.polygon, peg.at).point)
        })
    }

    /// Lists the corners that the band may come to touch, leg by leg, and starts the band as the string.
    fn gather(&self, PathScratch { pegs, corners, band, .. }: &mut PathScratch<'_>) -> bool {
        let (reach, mut fits) = (2.0 * f64::from(self.clearance), pegs.len() < usize::from(u16::MAX));
        corners.truncate(0);
        band.truncate(0);
        for (leg, (&from, &to)) in (0..u16::MAX).zip(pegs.iter().zip(pegs.iter().skip(1))) {
            let line = Segment { from: from.at, to: to.at };
            self.ground.flood(from.polygon, |polygon, edge| {
                if edge.side.is_open(self.prices) {
                    return edge.line().comes_within(reach, line);
                }
                if line.is_within(reach, edge.side.from) {
                    fits &= corners.push(Peg {
                        legs: [leg; 2],
                        ..Peg::on(edge, polygon, hand_beside(edge, from, to, self.ground.measures.weld))
                    });
                }
                false
            });
        }
        for (leg, mut peg) in (0..u16::MAX).zip(pegs.iter().copied()) {
            if peg.corner == NONE {
                let spot = self.keep_clear(self.ground.spot(peg.polygon, peg.at));
                (peg.at, peg.polygon) = (spot.point.into(), spot.polygon);
            }
            fits &= band.push(Peg { legs: [leg.saturating_sub(1), leg], ..peg });
        }
        fits
    }

    /// Adds the discs that the band cuts, and drops those that it has come off. Returns false if it does not settle.
    fn tighten(&self, PathScratch { corners, band, .. }: &mut PathScratch<'_>) -> bool {
        let mut index = 0;
        for _ in 0..CHANGES * (corners.len() + band.len()) {
            let (Some(&peg), Some(&next)) = (band.get(index), band.get(index + 1)) else { return true };
            let tangent = self.tangent(peg, next);
            if index > 0 && self.is_slack(band.at(index - 1), peg, tangent) {
                remove(band, index);
                index -= 1;
            } else if let Some(corner) = self.deepest_cut(corners, peg, next, tangent) {
                if !insert(band, index + 1, corner) {
                    return false;
                }
            } else {
                index += 1;
            }
        }
        false
    }

    fn is_slack(&self, before: Peg, peg: Peg, onward: Tangent) -> bool {
        let coming = self.tangent(before, peg).direction;
        // The band may turn more than half way round the tip of a thin wall.
        coming.cross(onward.direction) * f64::from(peg.hand) <= 1e-9 && coming.dot(onward.direction) > -0.5
    }

    fn deepest_cut(&self, corners: &[Peg], from: Peg, to: Peg, tangent: Tangent) -> Option<Peg> {
        let first = corners.partition_point(|corner| corner.legs[0] < from.legs[1]);
        let beside = corners.iter().skip(first).take_while(|corner| corner.legs[0] <= to.legs[0].max(from.legs[1]));
        let mut deepest = (TOUCH, None);
        for &corner in beside {
            let offset = corner.at - tangent.from;
            let depth = f64::from(self.clearance) - f64::from(corner.hand) * tangent.direction.cross(offset);
            let is_an_end = [from, to].iter().any(|end| end.is_at(corner.at, self.ground.measures.weld));
            if depth > deepest.0 && (0.0..tangent.length).contains(&tangent.direction.dot(offset)) && !is_an_end {
                deepest = (depth, Some(corner));
            }
        }
        deepest.1
    }

    /// Walks the band, and lays a waypoint at each bend. Returns false if it leaves the ground, or they do not fit.
    fn trace(&self, scratch: &mut PathScratch<'_>) -> bool {
        let (first, last) = (scratch.band.at(0), scratch.band.at(scratch.band.len().wrapping_sub(1)));
        let mut here = self.ground.spot(first.polygon, first.at);
        let mut go = |scratch: &mut PathScratch<'_>, to: Flat| {
            let walk = self.ground.walk(here.polygon, here.point.into(), to - here.point.into(), self.prices);
            here = self.ground.spot(walk.polygon, to);
            walk.wall.is_none() && scratch.pass(here.point)
        };
        let mut sound = go(scratch, first.at);
        for index in 1..scratch.band.len().saturating_sub(1) {
            let [before, peg, after] = [index - 1, index, index + 1].map(|index| scratch.band.at(index));
            let (mut heading, onward) = (self.tangent(before, peg).direction, self.tangent(peg, after).direction);
            let (bends, turn) = split_turn(heading, onward, peg.hand.into());
            for _ in 0..bends {
                let next = heading * turn.x + heading.right() * turn.y;
                sound = sound && go(scratch, peg.at - (heading + next).right() * (self.radius(peg) / (1.0 + turn.x)));
                heading = next;
            }
        }
        sound && go(scratch, last.at)
    }
}

/// Splits a turn toward `hand` into equal bends, and gives their number, and their cosine and sine.
fn split_turn(from: Flat, to: Flat, hand: f64) -> (u32, Flat) {
    let (mut bends, mut turn) = (1, Flat { x: from.dot(to), y: from.cross(to) });
    while turn.x < SHARPEST && bends < 8 {
        let cosine = libm::sqrt(most(0.5 + 0.5 * turn.x, 0.0));
        let past_half_way = turn.y * hand < 0.0;
        turn = Flat { x: if past_half_way { -cosine } else { cosine }, y: hand * libm::sqrt(0.5 - 0.5 * turn.x) };
        bends *= 2;
    }
    (bends, turn)
}

/// On which hand a leg of the string passes the corner that a wall starts at.
fn hand_beside(wall: Edge<'_>, from: Peg, to: Peg, weld: f64) -> f32 {
    let leg = Segment { from: from.at, to: to.at };
    let ends = [(leg.share(wall.side.from) <= 0.0, from), (leg.share(wall.side.from) >= 1.0, to)];
    // Near a bend there is no wall on the other hand, or the search would not have come this way.
    let bend = ends.into_iter().find(|(is_past, end)| *is_past && end.corner != NONE);
    bend.map_or_else(|| hand_of(wall, leg, weld), |(_, bend)| bend.hand)
}
