//! Keeps bodies apart: the one avoidance, with and without the crowd.
//!
//! The lanes are eight members. Each has a list of [`neighbours`], and the rules run once for each place in those
//! lists, so every lane does its sums in its own order whatever the vector width.
//!
//! | Rule | Changes the velocity so that |
//! |---|---|
//! | [`veer`] | it turns right while strangers hold it up |
//! | [`anticipate`] | it misses those whom it would meet soon |
//! | [`skirt`] | it leads round those who will not move |
//! | [`resign`] | it stands, when it has long been kept out of a place nearby |
//! | [`give_way`] | those with right of way can do as they wish. The result is the member's own wish. |
//! | [`safety`] | it can always brake before it touches anybody, or one of the [`walls`] |
//! | [`dodge`] | it escapes one that heeds nobody and will not brake |

mod anticipate;
mod company;
mod contacts;
mod courses;
mod dodge;
mod give_way;
mod neighbours;
mod pair;
mod resign;
mod safety;
mod skirt;
mod veer;
mod walls;
mod wishes;

use bytemuck::{Pod, Zeroable};
use pulp::{Simd, WithSimd};

use self::anticipate::Anticipation;
use self::company::Bounds;
use self::contacts::Contacts;
use self::dodge::Charge;
use self::give_way::{Claim, Yielding};
pub(super) use self::neighbours::Locals;
use self::neighbours::{Lists, MOST_NEIGHBOURS, Neighbourhood};
use self::pair::{AllWalk, Own, Pair, Peers};
use self::safety::{Limit, Safety};
use self::veer::Veering;
pub(super) use self::walls::Fence;
use self::walls::MOST_WALLS;
use super::seek::{Risks, STILL};
use super::{BATCH, Block, Frame, Pass, Workspace};
use crate::crowd::{Wish, rank};
use crate::ground::Patch;
use crate::intent::GroupFlags;
use crate::math::Vec3;
use crate::memory::SliceExt;
use crate::simd::{Floats, HALF, MAX_LANES, Mask, Triple, Words, lane_starts};

/// The same number in every lane.
macro_rules! all {
    ($simd:expr, $value:expr) => {
        $crate::simd::Floats::splat($simd, $value)
    };
}
use all;

/// A member that only others hold up counts as stalled for at most this share of the time after which it needs a path.
const CROWDED_STALL: f32 = 2.0 / 3.0;

/// A member has nearly stopped once it can do so within this share of its radius.
const NEARLY_STOPPED: f32 = 0.05;

/// A member that advances at less than this share of its speed gets nowhere.
const HEADWAY: f32 = 0.4;

/// Each rule sees this many of a member's neighbours before the next rule does.
const PAIRS_AT_ONCE: usize = 8;

/// What one block's avoidance works in.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Scratch {
    claims: [Claim; MOST_NEIGHBOURS + MOST_WALLS],
    limits: [Limit; MOST_NEIGHBOURS + MOST_WALLS],
    fences: [Fence; MOST_WALLS],
    lists: Lists,
}

impl Workspace<'_> {
    /// Changes the velocities that seeking left, in the groups that may meet anybody.
    #[inline(never)]
    pub(super) fn avoid(&mut self, frame: &Frame<'_>, passes: &[Pass<'_>], risks: &Risks) {
        wishes::rank(self, frame, passes);
        for (turn, pass) in passes.iter().enumerate() {
            let [each_other, leader] = [risks.each_other, risks.leader].map(|bits| bits >> (turn % BATCH) & 1 == 1);
            let threatened = leader || !pass.obstacles.is_empty();
            let gives_way = pass.group.flags.contains(GroupFlags::GIVE_WAY);
            if gives_way && (frame.crowd.is_on() || (each_other || threatened) && !pass.alone) {
                self.focus(pass);
                self.avoid_in(frame, pass, [each_other, threatened]);
            }
        }
        if frame.crowd.is_on() {
            wishes::post(self, frame);
        }
    }

    /// The members may be out of their ranks, and may be threatened by their leader or by an obstacle.
    fn avoid_in(&mut self, frame: &Frame<'_>, pass: &Pass<'_>, [out_of_ranks, threatened]: [bool; 2]) {
        let lanes = self.first..self.first + self.count;
        let blocks = self.blocks.get_mut(lanes.start / MAX_LANES..lanes.end.div_ceil(MAX_LANES)).unwrap_or_default();
        let (Some(scratch), skip) = (self.scratch.first_mut(), lanes.start % MAX_LANES) else { return };
        let (mut walled, mut patch, mut middle) = (frame.ground.is_some(), Patch::new(), None);
        let at_risk =
            |blocks: &[Block]| threatened || out_of_ranks && (lanes.len() <= HALF || courses::may_meet(frame, blocks));
        if !frame.crowd.is_on() && !walled && !at_risk(blocks) {
            return;
        } else if !pass.alone && (walled || frame.crowd.is_on()) {
            let Some(bounds) = Bounds::new(frame, pass, blocks, (skip, lanes.len())) else { return };
            let leader = if pass.leader.radius >= 0.0 { pass.group.leader.index } else { u32::MAX };
            walled = frame.ground.is_some_and(|ground| bounds.has_walls(frame, pass, ground));
            if !(walled || bounds.has_strangers(frame, pass, leader) || at_risk(blocks)) {
                return;
            }
            if let Some(ground) = frame.ground.filter(|_| walled && lanes.len() > HALF) {
                bounds.copy_ground(pass, ground, &mut patch);
                middle = Some(bounds.middle);
            }
        }
        let patch = middle.map(|middle| (&patch, middle));
        let around = self.locals.survey(frame, pass, blocks, skip);
        for (index, block) in blocks.iter_mut().enumerate() {
            let count = (lanes.len() - index * MAX_LANES).min(MAX_LANES);
            let (lanes, first) = (((1 << count) - 1) << skip, (index * MAX_LANES).wrapping_sub(skip));
            let flies = (0..MAX_LANES).any(|lane| lanes >> lane & 1 == 1 && block.height.get(lane) > 0.0);
            let around = &around;
            if flies || frame.crowd.is_on() && frame.crowd.has_flyers {
                frame.backend.run(Avoid::<false> { block, lanes, first, walled, patch, around, scratch });
            } else {
                frame.backend.run(Avoid::<true> { block, lanes, first, walled, patch, around, scratch });
            }
        }
    }
}

struct Avoid<'k, const ALL_WALK: bool> {
    block: &'k mut Block,
    /// A bit for each lane of the group, and the place that the block's first lane has or would have there.
    lanes: u32,
    first: usize,
    /// Whether the ground may have a wall near any of them.
    walled: bool,
    /// The ground round them, if it has been copied, and its middle from the group's origin.
    patch: Option<(&'k Patch, Vec3)>,
    around: &'k Neighbourhood<'k>,
    scratch: &'k mut Scratch,
}

impl<const ALL_WALK: bool> WithSimd for Avoid<'_, ALL_WALK> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { block, lanes, first, walled, patch, around, scratch } = self;
        let Scratch { claims, limits, fences, lists } = scratch;
        let Frame { seconds, tick, ground, .. } = *around.frame;
        let (lanes, numbers) = (lanes & wishes::steered(simd, block), around.numbers(block, first));
        let selves = Peers::gather(simd, around, numbers);
        let buried = around.list(simd, block, &selves, (lanes, numbers), lists);
        let (count, fenced) = match ground {
            Some(ground) if walled => {
                let room = walls::room(simd, patch, block);
                around.fence(ground, block, (lanes, numbers), &room, fences)
            }
            Some(_) => (0, 0),
            None if block.railed == 0 => (0, 0),
            None => {
                fences.copy_in(&block.rails);
                (block.rails.len(), block.railed)
            }
        };
        let fences = fences.front(count);
        for at in lane_starts::<S>() {
            let (count, steered) = (lists.longest(at..at + S::F32_LANES), Mask::of_bits(simd, lanes >> at));
            let last = selves.flagged.words(simd, at);
            let (buried, veers) = (Mask::of_bits(simd, buried >> at), all!(simd, 0.0).less(veer::of(last)));
            let steered = steered & (lists.holds(simd, 0, at) | buried | veers | Mask::of_bits(simd, fenced >> at));
            if !steered.any() {
                continue;
            }
            let was_buried = last.has(Wish::HEAPED) & !last.has(Wish::JOSTLED);
            let own = Own::new(simd, block, &selves, at, AllWalk(ALL_WALK));
            let (mut anticipation, mut yielding) = (Anticipation::new(&own), Yielding::new(&own));
            let (mut veering, mut contacts, mut safety) =
                (Veering::new(&own), Contacts::new(&own), Safety::new(&own, around.frame.timing()));
            let (claims, limits) = (claims.front_mut(count + fences.len()), limits.front_mut(count + fences.len()));
            let mut charge = Charge::new(&own);
            // Roots and divisions are slow. Short loops let the processor overlap those of different neighbours.
            for start in (0..count).step_by(PAIRS_AT_ONCE) {
                let mut pairs = heapless::Vec::<_, PAIRS_AT_ONCE>::new();
                for turn in start..count.min(start + PAIRS_AT_ONCE) {
                    let (others, listed) =
                        (Peers::gather_from(simd, around, lists.entries(turn), at), lists.holds(simd, turn, at));
                    let _ = pairs.push(Pair::new(&own, (&selves, &others), at, listed, around.floor_height));
                }
                for (turn, pair) in (start..count).zip(&pairs) {
                    let pair = &pair.read(own.level);
                    // Comrades neither veer nor anticipate, unless one will not make way.
                    if (pair.present & (pair.firm | !pair.comrades)).any() {
                        veering.see(&own, pair);
                        anticipation.see(&own, pair);
                        charge.see(&own, pair, turn);
                    }
                    contacts.see(pair);
                }
                for (pair, claim) in pairs.iter().zip(claims.get_mut(start..).unwrap_or_default()) {
                    yielding.see(&own, &pair.read(own.level), claim, at);
                }
                let limits = limits.get_mut(start..).unwrap_or_default();
                for (pair, limit) in pairs.iter().zip(&mut *limits) {
                    limit.part(&own, &pair.read(own.level), at);
                }
                for (pair, limit) in pairs.iter().zip(limits) {
                    safety.see(&own, &pair.read(own.level), last.has(Wish::HEAPED), limit, at);
                }
            }
            for claim in claims.front_mut(count) {
                claim.normalise(&own, at);
            }
            // The buried heed no neighbour, but still mind the walls.
            let buried = buried | was_buried & contacts.is_thronged();
            if buried.any() {
                limits.iter_mut().take(count).for_each(|limit| limit.lift(buried, at));
                safety.forgive(buried);
            }
            for (fence, (claim, limit)) in fences.iter().zip(claims.iter_mut().zip(limits.iter_mut()).skip(count)) {
                claim.of_fence(simd, fence, at);
                safety.see_fence(&own, fence, limit, at);
            }
            let course = skirt::skirt(&own, anticipation.barred, block, (around, lists, numbers), at);
            // A loner whose place is taken is given another instead.
            let kept_out = (yielding.crowded | anticipation.barred)
                & own.nearly_home
                & Mask::of_bits(simd, if around.pass.alone { 0 } else { !0 });
            let course = resign::resigned(kept_out, block, (around, lists, numbers), at)
                .choose(Triple::splat(simd, Vec3::ZERO), course + anticipation.turn());
            let [mut wish, mut wanted] = yielding.give_way(&own, own.level.keep(course), claims, at);
            let heaped = buried | contacts.is_heaped(last.has(Wish::HEAPED));
            if heaped.any() {
                let scattered = contacts.scatter(&own, block.body.words(simd, at), buried);
                yielding.rank = yielding.rank | Words::when(heaped, rank::LEADING);
                (wish, wanted) = (heaped.choose(scattered, wish), heaped.choose(scattered, wanted));
            }
            // Noise in the positions moves nobody who wants to stand. One that is only held up may not stop dead.
            let (slow, stands) = (own.radius * all!(simd, NEARLY_STOPPED), all!(simd, STILL * STILL));
            let content = wanted.dot(wanted).less(stands)
                & (own.speed.less(all!(simd, STILL))
                    | (own.velocity.dot(own.velocity) * own.coasting * own.coasting).less(slow * slow))
                & !contacts.is_overlapping();
            let velocity = content.choose(wanted, safety.keep(&own, wanted, limits, at));
            let (velocity, dodges) = charge.dodge(&own, velocity, (&safety, limits), at, seconds);
            let wish = dodges.choose(velocity, wish);
            let gets_nowhere = velocity.dot(own.straight).less(own.speed * all!(simd, HEADWAY));
            let flags = block.wish_flags.words(simd, at)
                | veering.next(&own, velocity, seconds, (tick.wrapping_mul(159) % 256) as f32 / 257.0 + 0.002)
                | Words::when((contacts.jostled | heaped) & !buried, Wish::JOSTLED)
                | Words::when(anticipation.barred | kept_out, Wish::BARRED)
                | Words::when(gets_nowhere, Wish::SLOWED)
                | Words::when(heaped, Wish::HEAPED);
            block.wish.store(at, steered.choose(wish, block.wish.load(simd, at)));
            block.wish_flags.update(at, steered, flags.floats());
            block.rank.update(at, steered, yielding.rank.floats());
            settle(block, at, &own, steered, velocity, yielding.crowded);
        }
    }
}

/// Stores the velocity of the `steered` lanes.
#[inline(always)]
fn settle<S: Simd>(
    block: &mut Block,
    at: usize,
    own: &Own<S>,
    steered: Mask<S>,
    velocity: Triple<S>,
    crowded: Mask<S>,
) {
    let simd = steered.0;
    let (sought, change, squared) = (block.velocity.load(simd, at), velocity - own.sought, velocity.dot(velocity));
    let changed = steered & all!(simd, 0.0).less(change.dot(change));
    // A walker climbs only as it advances.
    let advance = velocity.dot(own.sought) / (own.speed * own.speed).max(all!(simd, 1e-12));
    let climb: Floats<S> = sought.z * advance.max(all!(simd, 0.0)).min(all!(simd, 1.0));
    let velocity = Triple { z: own.flying.select(velocity.z, climb), ..velocity }.limited(own.top_speed);
    let feed = block.feed.load(simd, at);
    let resting = squared.max(feed.dot(feed)).less(all!(simd, STILL * STILL));
    block.velocity.store(at, changed.choose(resting.choose(Triple::splat(simd, Vec3::ZERO), velocity), sought));
    let most = block.stall_seconds.load(simd, at) * all!(simd, CROWDED_STALL);
    // One that does not move as it is told has more in its way than the crowd.
    let crowded = crowded & !block.wish_flags.words(simd, at).has(Wish::STUCK);
    block.stalled.update(at, changed & crowded, block.stalled.load(simd, at).min(most));
    // One that steps back for another is not trying to advance. If it does not get back either, it is stuck.
    let moves = (squared * all!(simd, 0.02)).less(block.actual.load(simd, at).dot(velocity));
    block.stalled.update(at, changed & moves & advance.less(all!(simd, -0.1)), all!(simd, 0.0));
}
