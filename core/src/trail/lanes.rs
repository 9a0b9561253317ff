//! Finding many points on trails at once.

use core::mem::offset_of;
use core::ops::{Add, Sub};

use bytemuck::Zeroable;
use pulp::Simd;

use super::{DEEPEST, Mark, SHORTEST_COURSE, Trail, TrailState, Vertex};
use crate::math::Point;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Square, Triple, Words, absent, lane_starts, transpose, window};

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

/// Eight vertices of a trail, field by field.
pub(crate) struct Stretch<'t> {
    pub trail: Trail<'t>,
    columns: Square,
    /// The indices of the first of them, and of the trail's oldest.
    first: u32,
    last: u32,
}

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
        // A row is a word longer than a vertex.
        const READ: usize = MAX_LANES + 1;
        let first = usize::from(cursor).saturating_sub(MAX_LANES - 2).min(room.len().saturating_sub(READ));
        let vertices = room.get(first..).and_then(<[_]>::first_chunk::<READ>).unwrap_or_else(absent!());
        let rows = core::array::from_fn(|row| window(vertices, row * size_of::<Vertex>()));
        let trail = Trail::new(state, room, origin);
        Self { trail, columns: transpose(simd, rows), first: first as u32, last: state.count.saturating_sub(1) }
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
        let ([a, b, c, starts, d, e, f, _], [g, h, i, other_starts, j, k, l, _]) = (&low.columns, &high.columns);
        let mut missed = 0;
        for at in lane_starts::<S>() {
            let (first, zero) = (Words::halves(simd, at, low.first, high.first), Words::splat(simd, 0));
            let last = Words::halves(simd, at, low.last, high.last) - first;
            // Counts the vertices that are newer than each mark.
            let mut places = [zero; N];
            for vertex in 0..MAX_LANES as u32 - 1 {
                let vertex = Words::splat(simd, vertex);
                let start = Words::of(Column::pick(starts, other_starts, at, vertex));
                for (place, mark) in places.iter_mut().zip(marks) {
                    let newer = (mark.words(simd, at) - start).is_negative() & (vertex - last).is_negative();
                    *place = *place + Words::when(newer, 1);
                }
            }
            let (offset, mut off) = (Triple::halves(simd, at, low.trail.offset, high.trail.offset), !zero.equals(zero));
            for (column, ((spots, marks), &place)) in all.iter_mut().zip(marks).zip(&places).enumerate() {
                macro_rules! pick {
                    ($($axis:ident: $low:ident $high:ident),*) => { Triple { $($axis: Column::pick($low, $high, at, place)),* } };
                }
                let (mark, start) = (marks.words(simd, at), Words::of(Column::pick(starts, other_starts, at, place)));
                let direction = pick!(x: d j, y: e k, z: f l);
                spots
                    .position
                    .store(at, pick!(x: a g, y: b h, z: c i) + offset + direction * (Marks(mark) - Marks(start)));
                spots.direction.store(at, direction);
                spots.cursor.store(at, (first + place).floats());
                if column == 0 {
                    off = (mark - start).is_negative() & !place.equals(last);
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
    use pulp::WithSimd;

    use super::*;
    use crate::math::Vec3;
    use crate::simd::{Backend, Vectors};
    use crate::trail::Pen;

    struct Find<'k>(&'k mut Spots, &'k [(TrailState, [Vertex; 26], u16); 2], Column);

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
                let (mut state, mut vertices) = (TrailState::zeroed(), [Vertex::zeroed(); 26]);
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
