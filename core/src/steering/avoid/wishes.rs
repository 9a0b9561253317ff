//! Each member's rank, and its wish as the others will see it.

use pulp::{Simd, WithSimd};

use super::super::block::NOT_MARCHING;
use super::super::seek::STILL;
use super::super::{Block, Frame, Pass, Workspace};
use super::all;
use crate::crowd::{Posted, Wish, rank};
use crate::intent::{GroupFlags, MemberFlags};
use crate::math::min;
use crate::memory::SliceExt;
use crate::simd::{Column, HALF, MAX_LANES, Mask, Words, lane_starts, quads_of};

/// A member is walking, and not just out of place, when it is this many radii from its goal.
const WALKING_RADII: f32 = 3.0;
/// It is late when it is this many radii from a moving slot, and then has a place above any [`lot`].
const LATE_RADII: f32 = 7.0;
const ABOVE_LOTS: f32 = 70_000.0;
/// Seconds of stalling after which a member that ignores its intent is stuck.
const STUCK_SECONDS: f32 = 0.3;

/// A bit for each lane that the library moves.
#[inline(always)]
pub(super) fn steered<S: Simd>(simd: S, block: &Block) -> u32 {
    let (status, mut lanes) = (bytemuck::cast::<_, Column>(block.status), 0);
    for at in lane_starts::<S>() {
        let able = all!(simd, 0.0).less(block.top_speed.load(simd, at) * block.scale.load(simd, at));
        lanes |= (status.words(simd, at).equals(Words::splat(simd, MemberFlags::VALID.bits())) & able).bits() << at;
    }
    lanes
}

/// Fills in every member's wish, rank and wish flags, as they are before it gives way.
pub(super) fn rank(work: &mut Workspace<'_>, frame: &Frame<'_>, passes: &[Pass<'_>]) {
    frame.backend.run(Rank { blocks: work.used(), frame, passes });
}

struct Rank<'k, 'p> {
    blocks: &'k mut [Block],
    frame: &'k Frame<'k>,
    passes: &'k [Pass<'p>],
}

impl WithSimd for Rank<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { blocks, frame, passes } = self;
        for block in blocks {
            let Some(groups) = block.groups(passes) else { continue };
            let [low, high] = groups.map(|pass| if pass.group.flags.contains(GroupFlags::GIVE_WAY) { 0xf } else { 0 });
            let (steered, mut stalled) = (steered(simd, block) & (low | high << HALF), 0);
            block.wish = block.velocity;
            for at in lane_starts::<S>() {
                let (along, feed) = (block.along.load(simd, at), block.feed.load(simd, at));
                let (distance, in_order) = (block.distance.load(simd, at), all!(simd, NOT_MARCHING).less(along));
                let marching = in_order & !Mask::of_bits(simd, (block.walking | block.standing) >> at);
                // A follower that is held up stands, and is on its way all the same.
                let lags = (all!(simd, WALKING_RADII) * block.radius.load(simd, at)).less(block.lag.load(simd, at));
                let in_step = marching | lags | all!(simd, STILL * STILL).less(feed.dot(feed));
                let far = (all!(simd, WALKING_RADII) * block.radius.load(simd, at)).less(distance);
                let walking = (far | Mask::of_bits(simd, block.walking >> at))
                    & !Mask::of_bits(simd, block.standing >> at)
                    & !in_step;
                // Walkers draw lots, afresh now and then. Of those who stand, the one farthest from its place is first.
                let lot = block.body.words(simd, at).map(|body| lot(body, frame.tick)).signed();
                // Of those who keep up with a moving slot, one that has fallen far behind its own is first.
                let away = block.away.load(simd, at).max(block.lag.load(simd, at));
                let is_late = in_step & (all!(simd, LATE_RADII) * block.radius.load(simd, at)).less(away);
                let lot = is_late.select(all!(simd, ABOVE_LOTS) + away * all!(simd, 100.0), lot);
                let place = (in_step | walking).select(lot, distance * all!(simd, 100.0));
                let place = in_order.select(along * all!(simd, 100.0) + all!(simd, (rank::PLACES / 2) as f32), place);
                let place = Words::truncated(place.max(all!(simd, 0.0)).min(all!(simd, rank::PLACES as f32)));
                let tier = Words::when(in_step, rank::MARCHING) | Words::when(walking, rank::WALKING);
                block.rank.store(at, (tier | place).floats());
                let flags = Words::when(!Mask::of_bits(simd, steered >> at), Wish::UNSTEERED)
                    | Words::when(all!(simd, 0.0).less(block.height.load(simd, at)), Wish::FLYING)
                    | Words::when(marching, Wish::MARCHING)
                    | Words::when(!(in_step | walking), Wish::SETTLED)
                    | block.wish_flags.words(simd, at);
                block.wish_flags.store(at, flags.floats());
                stalled |= all!(simd, STUCK_SECONDS).less(block.stalled.load(simd, at)).bits() << at;
            }
            if stalled != 0 {
                mark_stuck(block, groups, stalled, frame);
            }
            if frame.crowd.is_on() {
                add_standing(block, frame);
            }
        }
    }
}

/// A place among walkers, which each keeps for 512 steps.
#[inline(always)]
fn lot(body: u32, tick: u32) -> u32 {
    let seed = body.wrapping_mul(0x9e37_79b9);
    let hash = (seed ^ tick.wrapping_add(seed >> 23) >> 9).wrapping_mul(0x85eb_ca6b);
    ((hash ^ hash >> 15).wrapping_mul(0xc2b2_ae35) >> 16) + 4096
}

/// Flags those of the stalled `lanes` that did not move as they were told to: stunned, or held by an unknown wall.
#[inline(never)]
fn mark_stuck(block: &mut Block, groups: [&Pass<'_>; 2], lanes: u32, frame: &Frame<'_>) {
    for lane in (0..MAX_LANES).filter(|lane| lanes >> lane & 1 == 1) {
        let place = block.places.at(lane / HALF) as usize + lane % HALF;
        let Some(member) = groups.get(lane / HALF).and_then(|pass| pass.members.get(place)) else { continue };
        let told = frame.crowd.pending.get(member.body).first().unwrap_or(&member.velocity).level();
        let (speed, actual) = (told.length(), block.actual.get(lane).level());
        let expected = min(speed, block.acceleration.get(lane) * frame.seconds);
        // A wall that it meets nearly square lets it creep sideways.
        if speed > 5.0 * STILL && actual.dot(told) < 0.1 * expected * speed && actual.length() < 0.5 * expected {
            block.wish_flags.set(lane, f32::from_bits(block.wish_flags.get(lane).to_bits() | Wish::STUCK));
        }
    }
}

/// Raises the ranks by the host's priorities or by insistence, and puts leaders above those who follow them.
#[inline(always)]
fn add_standing(block: &mut Block, frame: &Frame<'_>) {
    for lane in 0..MAX_LANES {
        let (body, own) = (block.body.get(lane).to_bits(), block.rank.get(lane).to_bits());
        let leads = own >= rank::WALKING && frame.bodies.motions.get(body as usize).is_some_and(|it| it.leads != 0);
        let insists = frame.crowd.patience.at_or_zero(body as usize).insists() && own >= rank::WALKING;
        let priority =
            (if insists { 0xff } else { frame.crowd.manners_of(body).priority & 0xff }) << rank::PRIORITY_SHIFT;
        block.rank.set(lane, f32::from_bits(own | priority | if leads { rank::LEADING } else { 0 }));
    }
}

/// A block's wishes, each with its body.
#[inline(always)]
pub(super) fn of<S: Simd>(simd: S, block: &Block) -> [Posted; MAX_LANES] {
    let [mut level, mut flagged, mut bodies] = [Column::splat(0.0); 3];
    for at in lane_starts::<S>() {
        let wish = block.wish.load(simd, at) * all!(simd, 1.0 / Wish::SPEED);
        macro_rules! half {
            ($speed:expr) => {
                Words::truncated($speed.max(all!(simd, -Wish::MOST_SPEEDS)).min(all!(simd, Wish::MOST_SPEEDS))) & 0xffff
            };
        }
        level.store(at, (half!(wish.x) | half!(wish.y).map(|word| word << 16)).floats());
        let up = half!(wish.z * block.height.load(simd, at)) & Wish::UP;
        flagged.store(at, (up | block.wish_flags.words(simd, at)).floats());
        bodies.store(at, (block.body.words(simd, at) + Words::splat(simd, 1)).floats());
    }
    let [[a, e], [b, f], [c, g], [d, h]] = quads_of(simd, [level, flagged, block.rank, bodies]);
    bytemuck::cast([a, b, c, d, e, f, g, h])
}

/// Posts the batch's wishes for the next step.
pub(super) fn post(work: &mut Workspace<'_>, frame: &Frame<'_>) {
    frame.backend.run(Post(work));
}

struct Post<'k, 'w>(&'k mut Workspace<'w>);

impl WithSimd for Post<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Workspace { blocks, filled, posted, .. } = self.0;
        for block in blocks.front(*filled) {
            for wish in of(simd, block).into_iter().filter(|wish| wish.body != 0) {
                if let Some(next) = posted.split_off_first_mut() {
                    *next = wish;
                }
            }
        }
    }
}
