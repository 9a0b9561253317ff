//! Whether any two of a small group are on course to meet. A group that changes shape or rounds a bend is out of its
//! ranks, and yet mostly has no such two.

use pulp::{Simd, WithSimd};

use super::super::{Block, Frame};
use super::{all, wishes};
use crate::crowd::{BRAKING, HORIZON, MARGIN};
use crate::intent::MemberFlags;
use crate::math::{Vec2, max};
use crate::simd::{Column, Floats, Level, MAX_LANES, Mask, lane_starts};

/// Larger groups are quicker to search through an index.
const MOST_BLOCKS: usize = 4;
/// A member that has stalled for this many seconds may not do as it is told.
const DOUBTFUL: f32 = 0.2;

/// False only if all members of a group of more than half a block will stay apart, whether they go on or brake.
pub(super) fn may_meet(frame: &Frame<'_>, blocks: &[Block]) -> bool {
    blocks.len() > MOST_BLOCKS
        || frame.timing().lag > 0.0
        || frame.backend.run(Courses { blocks, seconds: frame.seconds })
}

struct Courses<'k> {
    blocks: &'k [Block],
    seconds: f32,
}

/// Seen from above, where a block's members get to: by their wishes over the horizon, and if they brake from those or
/// from their velocities.
type Ways = [[Column; 2]; 3];

impl WithSimd for Courses<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { blocks, seconds } = self;
        let (mut ways, mut present) = ([[[Column::splat(0.0); 2]; 3]; MOST_BLOCKS], [0; MOST_BLOCKS]);
        for ((block, ways), present) in blocks.iter().zip(&mut ways).zip(&mut present) {
            let (status, mut stalled) = (bytemuck::cast::<_, Column>(block.status), 0);
            for at in lane_starts::<S>() {
                *present |= status.words(simd, at).has(MemberFlags::VALID.bits()).bits() << at;
                stalled |= all!(simd, DOUBTFUL).less(block.stalled.load(simd, at)).bits() << at;
                find_ways(simd, block, max(0.15, 2.0 * seconds), ways, at);
            }
            if *present & (stalled | !wishes::steered(simd, block)) != 0 {
                return true;
            }
        }
        let all = || blocks.iter().zip(&ways).zip(present);
        for (turn, ((block, own_ways), lanes)) in all().enumerate() {
            for lane in (0..MAX_LANES).filter(|lane| lanes >> lane & 1 == 1) {
                let (own, radius) = (block.position.get(lane).level(), block.radius.get(lane) + MARGIN);
                let own_ways = own_ways.map(|[x, y]| Vec2::new(x.get(lane), y.get(lane)));
                let (mut later, mut meeting) = (!1 << lane, 0);
                for ((others, ways), present) in all().skip(turn) {
                    for at in lane_starts::<S>() {
                        let to = others.position.load(simd, at).level() - splat(simd, own);
                        let clearance = others.radius.load(simd, at) + all!(simd, radius);
                        let room = to.dot(to) - clearance * clearance;
                        let mut meets = room.less(all!(simd, 0.0));
                        for ([x, y], &own) in ways.iter().zip(&own_ways) {
                            let closing = splat(simd, own) - Level { x: x.load(simd, at), y: y.load(simd, at) };
                            meets = meets | enters(to, room, closing);
                        }
                        meeting |= meets.bits() << at & present & later;
                    }
                    later = u32::MAX;
                }
                if meeting != 0 {
                    return true;
                }
            }
        }
        false
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, Vec2 { x, y }: Vec2) -> Level<S> {
    Level { x: all!(simd, x), y: all!(simd, y) }
}

#[inline(always)]
fn find_ways<S: Simd>(simd: S, block: &Block, reaction: f32, ways: &mut Ways, at: usize) {
    let (wish, actual) = (block.velocity.load(simd, at).level(), block.actual.load(simd, at).level());
    let halting = block.slowness.load(simd, at) * all!(simd, 0.5 / BRAKING);
    let [after_wish, after_actual] = [
        wish.dot(wish).sqrt() * halting + all!(simd, reaction),
        actual.dot(actual).sqrt() * halting + all!(simd, reaction),
    ];
    for ([x, y], way) in ways.iter_mut().zip([wish * all!(simd, HORIZON), wish * after_wish, actual * after_actual]) {
        x.store(at, way.x);
        y.store(at, way.y);
    }
}

/// Whether `way` enters a circle round `to`, whose square distance is `room` more than its square radius.
#[inline(always)]
fn enters<S: Simd>(to: Level<S>, room: Floats<S>, way: Level<S>) -> Mask<S> {
    let (along, squared) = (to.dot(way), way.dot(way));
    let nearest = along.max(all!(room.0, 0.0)).min(squared);
    (room * squared).less(nearest * (along + along - nearest))
}
