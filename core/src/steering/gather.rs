//! Loads a batch's members and bodies into the workspace.

use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::block::{Block, NOT_MARCHING};
use super::workspace::Workspace;
use super::{Frame, Pass};
use crate::body::{Motion, MotionFlags};
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::simd::{
    Column, Columns, Floats, HALF, Half, MAX_LANES, Quad, Spare, Triple, Words, absent, columns_of, difference,
    lane_starts, read_columns, spread, window,
};

// The kernels here and in `publish` take these records apart by position.
const _: () = assert!(
    offset_of!(Motion, velocity) == 24
        && offset_of!(Motion, stamp) == 36
        && offset_of!(Motion, radius) == 40
        && offset_of!(Motion, acceleration) == 48
        && offset_of!(Motion, flags) == 54
        && offset_of!(Member, body) == 16
        && offset_of!(Member, flags) == 32
        && offset_of!(Member, slot) == 40
        && offset_of!(Member, prediction) == 56
        && offset_of!(Member, facing) == 80
        && offset_of!(Member, sent_target) == 96
        && offset_of!(Member, sent_facing) == 120
);

const ARRIVE: usize = offset_of!(GroupRecord, arrive_distance);
const _: () = assert!(offset_of!(GroupRecord, stall_seconds) == ARRIVE + 8);

/// A body's flags, as they lie in their word of its record.
const fn in_word(flags: MotionFlags) -> u32 {
    (flags.bits() as u32) << if cfg!(target_endian = "little") { 16 } else { 0 }
}

impl Workspace<'_> {
    /// Loads the members' bodies, relative to their groups' origins, and puts the first group in focus.
    #[inline(always)]
    pub fn gather(&mut self, frame: &Frame<'_>, passes: &[Pass<'_>]) {
        passes.first().into_iter().for_each(|pass| self.focus(pass));
        self.filled = passes.last().map_or(0, |pass| (pass.first + pass.members.len().max(1)).div_ceil(MAX_LANES));
        let motions = &*frame.bodies.motions;
        self.modified = frame.backend.run(Gather { blocks: self.used(), passes, motions, tick: frame.tick });
    }
}

struct Gather<'k, 'p> {
    blocks: &'k mut [Block],
    passes: &'k [Pass<'p>],
    motions: &'k [Motion],
    tick: u32,
}

/// Fills the lanes that have no member.
pub(super) const NOBODY: Member = Member { body: u32::MAX, ..bytemuck::zeroed() };

/// For each of half a block's members: its body's position from the group's origin, and the next two rows of its record.
#[inline(always)]
fn bodies<S: Simd>(simd: S, members: &Half<Member>, motions: &[Motion], group: &GroupRecord) -> Half<[Quad; 3]> {
    // The spare lane is taken from a number that keeps it clear of denormals.
    let [x, y, z, _] = window(group, offset_of!(GroupRecord, origin));
    let mut rows = [[[0.0; 4]; 3]; HALF];
    for (row, member) in rows.iter_mut().zip(members) {
        let motion = motions.get(member.body as usize).unwrap_or_else(absent!());
        let position = difference(simd, window(motion, 0), [x, y, z, 1.0]);
        *row = [position, window(motion, offset_of!(Motion, velocity)), window(motion, offset_of!(Motion, radius))];
    }
    rows
}

/// Where half a block comes from.
struct Source<'s> {
    /// The group's members from `place` on.
    members: &'s [Member],
    group: &'s GroupRecord,
    turn: u32,
    place: u32,
    height: f32,
}

impl WithSimd for Gather<'_, '_> {
    /// Whether any has modifiers, or tags that modifiers left.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { blocks, passes, motions, tick } = self;
        let (zero, Some((mut pass, mut later))) = (Floats::splat(simd, 0.0), passes.split_first()) else {
            return false;
        };
        let (mut modified, mut spares) = (zero.less(zero), (Spare::new(), Spare::new()));
        let (mut members, mut turn, mut lane) = (&*pass.members, 0, 0);
        for block in blocks {
            let mut next_half = || {
                if let Some((next, rest)) = later.split_first().filter(|(next, _)| next.first == lane) {
                    (pass, later, members, turn) = (next, rest, &*next.members, turn + 1);
                }
                let own = members;
                (members, lane) = (own.get(HALF..).unwrap_or_default(), lane + HALF);
                Source {
                    members: own,
                    group: pass.group,
                    turn,
                    place: (lane - HALF - pass.first) as u32,
                    height: pass.height,
                }
            };
            let (low, high) = (next_half(), next_half());
            let halves = [spares.0.read(low.members, &NOBODY), spares.1.read(high.members, &NOBODY)];
            let [a, b, c, d] = bodies(simd, halves[0], motions, low.group);
            let [e, f, g, h] = bodies(simd, halves[1], motions, high.group);
            macro_rules! columns {
                ($row:literal) => {
                    columns_of(simd, [a[$row], b[$row], c[$row], d[$row], e[$row], f[$row], g[$row], h[$row]])
                };
            }
            let [x, y, z, _] = columns!(0);
            (block.owners, block.position) = ([low.turn, high.turn], Columns::new([x, y, z]));
            let ([x, y, z, stamp], [radius, top_speed, acceleration, given]) = (columns!(1), columns!(2));
            let [body, forward, right, up] = read_columns(simd, halves, offset_of!(Member, body));
            let [flags, stalled, slot, _] = read_columns(simd, halves, offset_of!(Member, flags));
            let [arrive_distance, _, stall_seconds, _] = spread(simd, [low.group, high.group], ARRIVE);
            (block.arrive_distance, block.stall_seconds) = (arrive_distance, stall_seconds);
            (block.body, block.places) = (body, [low.place, high.place]);
            (block.walking, block.standing, block.polygon, block.wish_flags) =
                (0, 0, [0; MAX_LANES], Column::splat(0.0));
            (block.flags, block.slot) = (bytemuck::cast(flags), slot);
            (block.stalled, block.error) = (stalled, Columns::new([forward, right, up]));
            (block.radius, block.top_speed, block.acceleration) = (radius, top_speed, acceleration);
            block.railed = 0;
            block.lag = Column::splat(0.0);
            (block.rate, block.along) = (Column::splat(f32::MAX), Column::splat(NOT_MARCHING));
            let (velocity, mut statuses) = (Columns::new([x, y, z]), Column::splat(0.0));
            for at in lane_starts::<S>() {
                let (flags, given) = (Words::of(flags.load(simd, at)), Words::of(given.load(simd, at)));
                block.height.store(at, Floats::halves(simd, at, low.height, high.height));
                // A body whose position was not given for this step stands still.
                let fresh = Words::of(stamp.load(simd, at)).equals(Words::splat(simd, tick));
                block.actual.store(at, fresh.choose(velocity.load(simd, at), Triple { x: zero, y: zero, z: zero }));
                let (placed, hold) = (given.has(in_word(MotionFlags::PLACED)), given.has(in_word(MotionFlags::HOLD)));
                let free = given.has(in_word(MotionFlags::FREE));
                let status = Words::when(placed, MemberFlags::VALID.bits())
                    | Words::when(hold, MemberFlags::HOLD.bits())
                    | Words::when(free, MemberFlags::FREE.bits())
                    | Words::when(given.has(in_word(MotionFlags::SUSPENDED)), MemberFlags::SUSPENDED.bits());
                statuses.store(at, status.floats());
                block.scale.store(at, (placed & !(hold | free)).select(Floats::splat(simd, 1.0), zero));
                modified = modified | given.has(in_word(MotionFlags::MODIFIED)) | flags.has(MemberFlags::TAGGED.bits());
            }
            block.status = bytemuck::cast(statuses);
        }
        modified.bits() != 0
    }
}
