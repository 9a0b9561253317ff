//! What the narrows in a polygon mean for one body or formation.

use crate::ground::Surface;
use crate::ground::narrows::Narrow;
use crate::ground::plane::{Flat, Segment};
use crate::math::{least, max, min, sqrt};

/// A formation passes on both sides of islands up to this many metres across, or half its width if that is less.
const PASSED_ISLAND: f32 = 3.0;
/// A gap may be this much narrower than a body, in metres, so that rounding does not close one of just its size.
const SQUEEZE: f32 = 2e-3;

/// Widths are between the edges of the mesh, and squared.
#[derive(Clone, Copy)]
pub(super) struct Gauge {
    /// A narrower gap is closed.
    body: f32,
    /// A narrower gap costs.
    formation: f32,
    island: f32,
    width: f32,
    depth: f32,
    margins: f32,
    weld: f64,
}

impl Gauge {
    pub fn new(ground: &Surface<'_>, radius: f32, width: f32, depth: f32) -> Self {
        let margins = 2.0 * ground.margin();
        let between_edges = |width: f32| max(width - margins - SQUEEZE, 0.0) * max(width - margins - SQUEEZE, 0.0);
        let formation = if depth > 0.0 { between_edges(width) } else { 0.0 };
        let (island, weld) = (min(PASSED_ISLAND, 0.5 * width), ground.measures.weld);
        Self { body: between_edges(2.0 * radius), formation, island, width, depth, margins, weld }
    }

    /// The narrows of a polygon that are closed, or cost.
    #[inline(always)]
    pub fn narrows<'g>(&self, ground: &'g Surface<'_>, polygon: u32) -> impl Iterator<Item = &'g Narrow> {
        let Self { body, formation, island, .. } = *self;
        let polygon = ground.polygons.get(polygon).filter(|_| body > 0.0 || formation > 0.0);
        let all = ground.narrows.chain(polygon.map_or(0, |polygon| polygon.first_narrow), |narrow| narrow.next);
        all.map(|(_, narrow)| narrow).filter(move |narrow| {
            let squared = narrow.span.length_squared();
            squared < body || (squared < formation && narrow.island > island)
        })
    }

    /// By how much the formation stretches to get through a narrow; infinite if the body does not fit.
    pub fn stretch(&self, narrow: &Narrow) -> f32 {
        let squared = narrow.span.length_squared();
        if squared < self.body {
            f32::INFINITY
        } else {
            self.depth * (self.width / (sqrt(squared) + self.margins) - 1.0)
        }
    }

    /// The most stretch on a straight move within a polygon. A move onto a narrow crosses it, and one off it does not.
    pub fn stretch_across(&self, ground: &Surface<'_>, polygon: u32, from: Flat, to: Flat) -> f32 {
        let crossed = self.narrows(ground, polygon).filter(|narrow| {
            let line = narrow.line();
            let (before, after, on) = (line.aside(from), line.aside(to), self.weld * line.span().length());
            if after.abs() <= on { line.is_within(self.weld, to) } else { before.abs() > on && before * after < 0.0 }
        });
        crossed.map(|narrow| self.stretch(narrow)).fold(0.0, max)
    }

    /// The first share of a side, past `after`, at which a narrow crosses it; 1 if none does.
    pub fn next_cut(&self, ground: &Surface<'_>, polygon: u32, side: Segment, after: f64) -> f64 {
        let slack = 2.0 * self.weld / side.span().length();
        let cuts = self.narrows(ground, polygon).filter_map(|narrow| {
            let line = narrow.line();
            let (from, to) = (line.aside(side.from), line.aside(side.to));
            let crosses = from * to < 0.0 && (from - to).abs() > self.weld * line.span().length();
            crosses.then(|| from / (from - to))
        });
        cuts.filter(|&cut| cut > after + slack && cut < 1.0 - slack).fold(1.0, least)
    }

    /// The share of a straight move within a polygon at which it first meets a closed narrow; 1 if it meets none.
    pub fn first_closed(&self, ground: &Surface<'_>, polygon: u32, from: Flat, to: Flat) -> f64 {
        let closed = self.narrows(ground, polygon).filter(|narrow| narrow.span.length_squared() < self.body);
        let asides = closed.map(|narrow| (narrow.line().aside(from), narrow.line().aside(to)));
        asides.filter(|(from, to)| from * to < 0.0).map(|(from, to)| from / (from - to)).fold(1.0, least)
    }
}
