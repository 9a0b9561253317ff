//! Short paths that bring members back to targets that they cannot walk straight to: the ground's, or the host's.

use bytemuck::{Pod, Zeroable};

use crate::math::{Point, Vec2, Vec3, max};
use crate::memory::{Carver, List, SliceExt, flags, image};

/// The corners that a detour keeps. A member that is still cut off after them gets another.
const CORNERS: usize = 12;
/// A member is at a corner within this many metres and its radius, seen from above. At a link it is also within this
/// height.
const AT_CORNER: f32 = 0.1;
pub(crate) const AT_HEIGHT: f32 = 1.5;
/// A shortest path touches the corners of the mesh, where a body would catch. It is led round them by this many metres.
const BERTH: f32 = 0.15;

/// Why a member needs a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathNeed {
    /// It has made no progress for a while, and not for other steered bodies alone.
    Stalled,
    /// Its slot is on another floor, or its leader's trail has left it behind.
    CutOff,
    /// The ground has no way to its slot. It goes as near as it can.
    NoWay,
}

flags! {
    DetourFlags: u32 {
        const FROM_HOST = 1;
        /// Its last two corners are the ends of a link.
        const ENDS_IN_LINK = 1 << 1;
        /// Its last corner is as near to the target as one can get.
        const NO_WAY = 1 << 2;
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detour {
    /// Where the member's target was when it began.
    pub target: Point,
    /// Relative to that.
    pub corners: [Vec3; CORNERS],
    pub body: u32,
    pub flags: DetourFlags,
    pub count: u32,
    pub passed: u32,
    pub link: u32,
    /// The low bits of the hash of the ground that it was found on.
    pub ground: u32,
    /// A bit for each corner at which it turns left, and right.
    pub turns: [u32; 2],
}

impl Detour {
    /// Takes corners, each with the link that starts there, up to the far end of the first link.
    pub fn new(body: u32, from: Point, target: Point, corners: impl Iterator<Item = (Point, Option<u32>)>) -> Self {
        let target = target.confined();
        let mut detour = Self { target, body, ..Self::zeroed() };
        for (corner, link) in corners.take(CORNERS) {
            detour.corners.put(detour.count as usize, corner - target);
            detour.count += 1;
            if detour.flags.contains(DetourFlags::ENDS_IN_LINK) {
                break;
            } else if let Some(link) = link.filter(|_| (detour.count as usize) < CORNERS) {
                (detour.link, detour.flags) = (link, DetourFlags::ENDS_IN_LINK);
            }
        }
        let (exact, mut before) = (detour.corners, from - target);
        for (index, &[corner, next]) in exact.front(detour.bends() + 1).array_windows().enumerate() {
            let [arriving, leaving] = [corner - before, next - corner].map(|leg| leg.level().direction());
            let turn = arriving.zip(leaving).map(|(arriving, leaving)| arriving - leaving);
            let outward = turn.filter(|turn| turn.length() > 0.01).and_then(Vec2::direction).unwrap_or(Vec2::ZERO);
            detour.corners.put(index, corner + (outward * BERTH).with_height(0.0));
            let inward = -leaving.unwrap_or(Vec2::ZERO).right().dot(outward);
            let [lefts, rights] = &mut detour.turns;
            *lefts |= u32::from(inward < 0.0) << index;
            *rights |= u32::from(inward > 0.0) << index;
            before = corner;
        }
        detour
    }

    /// How many corners it only walks round: all but the last, and the start of a link.
    fn bends(&self) -> usize {
        (self.count as usize).saturating_sub(1 + usize::from(self.flags.contains(DetourFlags::ENDS_IN_LINK)))
    }

    /// The corners that it has yet to pass, relative to `position`.
    pub fn ahead(&self, position: Point) -> impl Iterator<Item = Vec3> + Clone {
        let to_target = self.target - position;
        self.corners.iter().take(self.count as usize).skip(self.passed as usize).map(move |&corner| corner + to_target)
    }

    /// Whether it is too long to have been kept whole.
    pub fn is_cut_short(&self) -> bool {
        self.count as usize == CORNERS || self.flags.contains(DetourFlags::ENDS_IN_LINK)
    }

    pub fn is_on_link(&self) -> bool {
        self.flags.contains(DetourFlags::ENDS_IN_LINK) && self.passed.wrapping_add(1) == self.count
    }

    pub fn is_over(&self) -> bool {
        self.passed >= self.count
    }

    /// Passes the corners that a body has reached, or that the crowd has carried it past.
    pub fn advance(&mut self, position: Point, radius: f32) {
        while let Some(is_passed) = self.has_passed_next(position, radius)
            && is_passed
        {
            self.passed += 1;
        }
    }

    fn has_passed_next(&self, position: Point, radius: f32) -> Option<bool> {
        let mut ahead = self.ahead(position);
        let (corner, next) = (ahead.next()?, ahead.next());
        let onward = next.filter(|_| (self.passed as usize) < self.bends()).map(|next| (next - corner).level());
        let reach = match onward.and_then(Vec2::direction) {
            None => AT_CORNER + radius,
            Some(leg) if self.is_round(-corner.level(), leg) => AT_CORNER + 2.0 * radius,
            Some(_) => 0.0,
        };
        // The two ends of a ladder may both be in reach.
        let near_end = || self.corners.at_or_zero(self.passed.wrapping_sub(1) as usize) + (self.target - position);
        let is_carried = self.is_on_link() && near_end().length_squared() < corner.length_squared();
        // Elsewhere a leg leads to no other floor, and a pathfinder's heights are rough.
        let is_level = corner.z.abs() < AT_HEIGHT || !self.flags.contains(DetourFlags::ENDS_IN_LINK);
        Some(corner.level().length() < reach && is_level && !is_carried)
    }

    /// Whether a body at `at` from its next corner is round it. From inside the turn, the wall still hides the next `leg`.
    fn is_round(&self, at: Vec2, leg: Vec2) -> bool {
        let [left, right] = self.turns.map(|bits| f32::from(bits >> (self.passed % 32) & 1 == 1));
        (right - left) * at.dot(leg.right()) < 0.25 * BERTH + max(at.dot(leg) - 2.0 * BERTH, 0.0)
    }

    /// Toward the next corner, and as long as all the way that is left, so that the member brakes only for its end.
    pub fn error(&self, position: Point) -> Vec3 {
        let ahead = self.ahead(position);
        let Some(next) = ahead.clone().next() else { return Vec3::ZERO };
        let onward = ahead.clone().zip(ahead.skip(1)).fold(0.0, |sum, (from, to)| sum + (to - from).length());
        next + next.direction().unwrap_or(Vec3::ZERO) * onward
    }
}

/// In the order of their bodies. One counts only while its member has `MemberFlags::DETOUR`.
pub(crate) struct Detours<'a> {
    pub list: List<'a, Detour>,
}

image!(Detours<'_>: list);

impl<'a> Detours<'a> {
    pub fn new(carver: &mut Carver<'a>, capacity: u32) -> Self {
        Self { list: List::new(carver, capacity) }
    }

    fn place(&self, body: u32) -> usize {
        self.list.partition_point(|detour| detour.body < body)
    }

    pub fn get(&self, body: u32) -> Option<&Detour> {
        self.list.get(self.place(body)).filter(|detour| detour.body == body)
    }

    /// Returns false if there is no room.
    pub fn set(&mut self, detour: Detour) -> bool {
        let (place, len) = (self.place(detour.body), self.list.len());
        if self.get(detour.body).is_none() {
            if !self.list.push(detour) {
                return false;
            }
            self.list.shift(place, place + 1, len - place);
        }
        self.list.put(place, detour);
        true
    }

    /// Makes the list `count` long, for a snapshot to fill.
    pub fn open(&mut self, count: usize) -> Option<&mut [Detour]> {
        self.list.truncate(0);
        (0..count).all(|_| self.list.push(Detour::zeroed())).then_some(&mut *self.list)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corner_is_passed_from_outside_its_turn_only() {
        for side in [-1.0, 1.0] {
            let point = |x: f64, y: f64| Point { x, y: y * side, z: 0.0 };
            let corners = [point(5.0, 0.0), point(5.0, 5.0)].map(|corner| (corner, None));
            let detour = Detour::new(0, point(0.0, 0.0), point(5.0, 5.0), corners.into_iter());
            let corner = detour.ahead(point(0.0, 0.0)).next().unwrap().level();
            let is_round =
                |x: f32, y: f32| detour.is_round(Vec2::new(x, y * side as f32) - corner, Vec2::new(0.0, side as f32));
            assert!(is_round(5.3, 0.0) && !is_round(4.9, 0.0) && !is_round(4.7, -0.1));
        }
    }
}
