//! How marks wait for each other where files merge.
//!
//! A mark only ever waits for marks that are before it in the queue, so the queue cannot deadlock. `widest` is the
//! largest distance that any two of them keep.

use super::{Column, Mark};
use crate::intent::Member;
use crate::math::{Vec3, clamp, max, min, sqrt};
use crate::memory::SliceExt;
use crate::steering::Workspace;

/// The metres between the rims of two bodies in a queue.
pub(super) const HEADWAY: f32 = 0.35;
/// Metres a second at which a mark edges into a file that has no room for it yet.
const EDGING_SPEED: f32 = 0.3;
/// The most marks that one heeds in each direction of the queue, which bounds the work in a heap or a very wide rank.
const MOST_HEEDED: usize = 512;

/// A mark that looks for its place in the queue.
pub(super) struct Queued {
    pub mark: Mark,
    pub offset: Vec3,
    pub target: Vec3,
    pub radius: f32,
    /// Metres over the ground for one along the path.
    pub stretch: f32,
    /// How far the files are about to be squeezed.
    pub scale: f32,
    /// Whether it is catching up between walls, and so may be out of its own file.
    pub late: bool,
}

impl Column<'_> {
    /// The share of its speed that a mark keeps while a wall is just ahead of it and it has yet to step in.
    pub(super) fn clear_of_walls(&self, along: f64, mark: &Mark) -> f32 {
        let survey = &self.record.progress.survey;
        let [low, high] = survey.walls(self.stations, along, 2.0 * survey.spacing + 0.3 * mark.speed);
        clamp(1.25 - max(low - mark.aside, mark.aside - high) / 0.3, 0.0, 1.0)
    }

    /// The fastest that a mark may step toward `side` (1 or -1) among merging files.
    ///
    /// It waits for those that are before it in the queue, and edges in among the others, who wait for it.
    pub(super) fn merging_speed(
        &self,
        turn: usize,
        own: &Queued,
        side: f32,
        work: &Workspace<'_>,
        widest: f32,
        ease: f32,
    ) -> f32 {
        let level = |other: &&Mark| (other.ahead - own.mark.ahead).abs() * own.stretch < widest;
        let earlier = self.marks.front(turn).iter().rev().take(MOST_HEEDED).take_while(level).map(|other| (other, 0.0));
        let later =
            self.marks.iter().skip(turn + 1).take(MOST_HEEDED).take_while(level).map(|other| (other, EDGING_SPEED));
        let mut speed = f32::MAX;
        for (other, least) in earlier.chain(later).filter(|(other, _)| other.is_queued()) {
            let (beside, behind) =
                ((other.aside - own.mark.aside) * side, (other.ahead - own.mark.ahead) * own.stretch);
            let pitch = own.radius + work.body(other.place.into()).radius + 0.4 * HEADWAY;
            if beside > 0.0 && behind.abs() < pitch {
                let room = beside - sqrt(pitch * pitch - behind * behind);
                speed = min(speed, max(other.sideways * side + room / ease, least));
            }
        }
        speed
    }

    /// The fastest that a mark may go behind those ahead of it whose files are about to merge with its own.
    pub(super) fn queue_speed(
        &self,
        turn: usize,
        own: &Queued,
        work: &Workspace<'_>,
        members: &[Member],
        widest: f32,
        ease: f32,
    ) -> f32 {
        let mut speed = f32::MAX;
        let earlier =
            self.marks.front(turn).iter().rev().take_while(|other| other.ahead - own.mark.ahead < 8.0 * widest);
        for other in earlier.take(MOST_HEEDED).filter(|other| other.is_queued()) {
            let Some(member) = members.get(usize::from(other.place)) else { continue };
            let defined = (member.offset - own.offset).level();
            let outranks = defined.x > 0.1 * widest;
            // In the open, a mark may pass those that belong beside or behind it.
            let open = own.scale == 1.0 && (!own.late || defined.x < -0.1 * widest);
            if open && !outranks {
                continue;
            }
            let pitch = min(own.radius + work.body(other.place.into()).radius + HEADWAY, defined.length());
            let beside = (other.aside - own.mark.aside).abs();
            let beside = if own.scale == 1.0 { beside } else { min(beside, defined.y.abs() * own.scale) };
            if beside >= pitch && (own.scale == 1.0 || !outranks) {
                continue;
            }
            // In a narrow place ranks keep their order, even where the files have room to pass.
            let needed = max(sqrt(max(pitch * pitch - beside * beside, 0.0)), if outranks { 0.3 * pitch } else { 0.0 });
            let apart = (member.target - own.target).level().length_squared();
            let gap = sqrt(max(apart - (other.aside - own.mark.aside) * (other.aside - own.mark.aside), 0.0));
            speed = min(speed, other.speed + (gap - needed) / ease);
        }
        speed
    }
}
