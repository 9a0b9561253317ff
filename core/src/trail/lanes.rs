//! Finding many points on trails at once.

use core::mem::offset_of;
use core::ops::{Add, Sub};

use bytemuck::Zeroable;
use pulp::Simd;

use super::{DEEPEST, Mark, SHORTEST_COURSE, Trail, TrailState, Vertex};
use crate::math::Point;
use crate::simd::{
    Column, Columns, Floats, Half, MAX_LANES, Triple, Words, difference, lane_starts, read_columns, spread, window,
};

const _: () = assert!(offset_of!(Vertex, mark) == 12 && offset_of!(Vertex, direction) == 16);

/// One [`Mark`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Marks<S: Simd>(pub Words<S>);

impl<S: Simd> Add<Floats<S>> for Marks<S> {
    type Output = Self;
    /// It goes only forward.
    #[inline(always)]
    fn add(self, metres: Floats<S>) -> Self {
        let metres = metres.max(Floats::splat(metres.0, 0.0)).min(Floats::splat(metres.0, DEEPEST));
        Self(self.0 + Words::truncated(metres * Floats::splat(metres.0, Mark::PER_METRE)))
    }
}

impl<S: Simd> Sub for Marks<S> {
    type Output = Floats<S>;
    #[inline(always)]
    fn sub(self, from: Self) -> Floats<S> {
        let parts = (self.0 - from.0).signed();
        parts * Floats::splat(parts.0, 1.0 / Mark::PER_METRE)
    }
}

/// Eight vertices of a trail.
pub(crate) struct Stretch<'t> {
    pub state: &'t TrailState,
    vertices: &'t [Half<Vertex>; 2],
    /// From the origin of the positions to the anchor.
    offset: [f32; 4],
    /// The index of the first of them. It is [`NOWHERE`] if the trail has less room than that.
    first: u32,
}

/// Far past any trail's last vertex, so that every search misses.
const NOWHERE: u32 = 1 << 30;

/// A point on a trail in each lane.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Spots {
    pub position: Columns,
    pub direction: Columns,
    /// Words: the index of the vertex that its segment starts at.
    pub cursor: Column,
}

impl<'t> Stretch<'t> {
    /// The stretch that ends one vertex past `cursor`. `room` is all that the trail may use.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, state: &'t TrailState, room: &'t [Vertex], origin: Point, cursor: u16) -> Self {
        let first = usize::from(cursor).saturating_sub(MAX_LANES - 2).min(room.len().saturating_sub(MAX_LANES));
        // The spare lanes are kept clear of denormals.
        let [x, y, z, _] = window(state, offset_of!(TrailState, anchor));
        let offset = difference(simd, [x, y, z, 0.0], [origin.x, origin.y, origin.z, 0.0]);
        let Some(vertices) = room.get(first..).and_then(<[_]>::first_chunk::<MAX_LANES>) else {
            core::hint::cold_path();
            return Self { state, vertices: const { &bytemuck::zeroed() }, offset, first: NOWHERE };
        };
        Self { state, vertices: bytemuck::cast_ref(vertices), offset, first: first as u32 }
    }
}

impl Spots {
    /// [`Trail::spot`] for columns of marks: on `low` in the first half of the lanes, and on `high` in the second.
    /// Each column's marks are at or ahead of those of the one before.
    ///
    /// Returns a bit for each lane that has a mark off its stretch. Those are left to [`Self::seek`].
    #[inline(always)]
    pub fn find<S: Simd, const N: usize>(
        all: &mut [Self; N],
        simd: S,
        [low, high]: [&Stretch<'_>; 2],
        marks: &[Column; N],
    ) -> u32 {
        let ([newer, older], [other_newer, other_older]) = (low.vertices, high.vertices);
        let (newer, older) = ([newer, other_newer], [older, other_older]);
        let ([a, b, c, _], [starts, d, e, f]) = (read_columns(simd, newer, 0), read_columns(simd, newer, 12));
        let ([g, h, i, _], [older_starts, j, k, l]) = (read_columns(simd, older, 0), read_columns(simd, older, 12));
        let [x, y, z, _] = spread(simd, [&low.offset, &high.offset], 0);
        let [heads, ..] = spread(simd, [low.state, high.state], offset_of!(TrailState, head));
        // Measured from the head, marks compare as plain numbers. The last vertex is older than any mark.
        let (mut ages, mut lasts) = ([starts, older_starts], heads);
        for at in lane_starts::<S>() {
            let count = Words::halves(simd, at, low.state.count, high.state.count);
            let last = count - Words::splat(simd, 1) - Words::halves(simd, at, low.first, high.first);
            for (ages, numbers) in ages.iter_mut().zip([[0u32, 1, 2, 3], [4, 5, 6, 7]]) {
                let before_last = last.exceeds(bytemuck::cast::<_, Column>([numbers; 2]).words(simd, at));
                let age = ages.words(simd, at) - heads.words(simd, at);
                ages.store(at, before_last.select(age.floats(), Words::splat(simd, 1 << 31).floats()));
            }
            lasts.store(at, last.floats());
        }
        let mut missed = 0;
        for at in lane_starts::<S>() {
            let (first, zero) = (Words::halves(simd, at, low.first, high.first), Words::splat(simd, 0));
            let (offset, last) = (Columns::new([x, y, z]).load(simd, at), lasts.words(simd, at));
            let mut off = zero.exceeds(last);
            for (column, (spots, marks)) in all.iter_mut().zip(marks).enumerate() {
                // Halves its way to the count of the vertices that are newer than the mark.
                let (mark, [newer_ages, older_ages]) = (marks.words(simd, at), &ages);
                let (age, one) = (mark - heads.words(simd, at), Words::splat(simd, 1));
                let old = Words::of(newer_ages.pick(at, Words::splat(simd, 3))).exceeds(age);
                macro_rules! pick {
                    ($place:expr, $newer:ident $older:ident) => { old.select($older.pick(at, $place), $newer.pick(at, $place)) };
                    ($place:expr, $($axis:ident: $newer:ident $older:ident),*) => { Triple { $($axis: pick!($place, $newer $older)),* } };
                }
                let place =
                    Words::when(old, 4) | Words::when(Words::of(pick!(one, newer_ages older_ages)).exceeds(age), 2);
                let place = place | Words::when(Words::of(pick!(place, newer_ages older_ages)).exceeds(age), 1);
                let (start, direction) =
                    (Words::of(pick!(place, starts older_starts)), pick!(place, x: d j, y: e k, z: f l));
                let position = pick!(place, x: a g, y: b h, z: c i) + offset;
                spots.position.store(at, position + direction * (Marks(mark) - Marks(start)));
                spots.direction.store(at, direction);
                spots.cursor.store(at, (first + place).floats());
                if column == 0 {
                    off = off | ((mark - start).is_negative() & !place.equals(last));
                }
                if column == N - 1 {
                    off = off | (place.equals(zero) & !first.equals(zero));
                }
            }
            missed |= off.bits() << at;
        }
        missed
    }

    /// [`Trail::course`] from these points to those `metres` on.
    #[inline(always)]
    pub fn course<S: Simd>(&self, simd: S, at: usize, onward: &Self, metres: Floats<S>) -> Triple<S> {
        let (shortest, one) = (Floats::splat(simd, SHORTEST_COURSE), Floats::splat(simd, 1.0));
        let bends = shortest.less(metres) & !self.cursor.words(simd, at).equals(onward.cursor.words(simd, at));
        let chord = onward.position.load(simd, at) - self.position.load(simd, at);
        bends.choose(chord * (one / metres.max(shortest)), self.direction.load(simd, at))
    }

    /// Finds one lane's point by a search from `cursor`.
    #[inline(never)]
    pub fn seek(&mut self, lane: usize, trail: &Trail<'_>, marks: &Column, mut cursor: u16) {
        let spot = trail.spot(Mark(marks.get(lane).to_bits()), &mut cursor);
        self.position.set(lane, spot.position);
        self.direction.set(lane, spot.direction);
        self.cursor.set(lane, f32::from_bits(cursor.into()));
    }
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use pulp::WithSimd;

    use super::*;
    use crate::math::Vec3;
    use crate::simd::{Backend, Vectors};
    use crate::trail::Pen;

    struct Find<'k>(&'k mut Spots, &'k [(TrailState, Vec<Vertex>, u16); 2], Column);

    impl WithSimd for Find<'_> {
        type Output = u32;

        fn with_simd<S: Simd>(self, simd: S) -> u32 {
            let [low, high] = self.1.each_ref().map(|it| Stretch::new(simd, &it.0, &it.1, Point::zeroed(), it.2));
            Spots::find(core::array::from_mut(self.0), simd, [&low, &high], &[self.2])
        }
    }

    #[test]
    fn lanes_find_what_a_search_finds_or_say_that_they_missed() {
        let (mut rng, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..400 {
            let trails = [(); 2].map(|()| {
                let (mut state, mut vertices) = (TrailState::zeroed(), vec![Vertex::zeroed(); rng.usize(3..32)]);
                let corners = [(); 40].map(|()| Point::zeroed() + Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 9.0);
                Pen { state: &mut state, vertices: &mut vertices }
                    .begin_along(corners[..rng.usize(2..40)].iter().copied());
                (state, vertices, rng.u16(0..30))
            });
            let marks: [Mark; 8] = core::array::from_fn(|lane| {
                let (state, vertices, _) = &trails[lane / 4];
                vertices[rng.usize(..state.count as usize)].mark + rng.i32(-2..3) as f32 * rng.f32() * 4.0
            });
            for vectors in [Vectors::Native, Vectors::Portable] {
                let mut spots = Spots::zeroed();
                let missed = Backend::new(vectors).run(Find(&mut spots, &trails, bytemuck::cast(marks)));
                for lane in (0..8).filter(|lane| missed >> lane & 1 == 0) {
                    let ((state, vertices, _), mut cursor) = (&trails[lane / 4], 0);
                    let spot = Trail::new(state, vertices, Point::zeroed()).spot(marks[lane], &mut cursor);
                    assert_eq!((spots.position.get(lane), spots.direction.get(lane)), (spot.position, spot.direction));
                    assert_eq!(spots.cursor.get(lane).to_bits(), u32::from(cursor));
                    found += 1;
                }
            }
        }
        assert!(found > 1500, "{found}");
    }
}
