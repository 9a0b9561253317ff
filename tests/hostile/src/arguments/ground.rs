//! Grounds, their tiles and their queries.

use std::ptr::{null, null_mut};

use maniple_ffi::*;

use crate::draw::Draw;
use crate::draw::Verdict::{Either, Refuse};
use crate::memory::zero;

impl Draw<'_, '_> {
    fn ground_or_null(&mut self, null: crate::Verdict) -> *mut ManipleGround {
        let (ground, blank) = (self.stage.ground(), self.stage.blank.start.cast());
        let ways = [
            ("null", null, null_mut()),
            ("misaligned", Refuse, ground.wrapping_byte_add(1)),
            ("unmade", Refuse, blank),
            ("a world", Refuse, self.stage.world(self.side).cast()),
        ];
        self.spoil(ground, &ways)
    }

    pub fn ground(&mut self) -> *mut ManipleGround {
        self.ground_or_null(Refuse)
    }

    pub fn lent_ground(&mut self) -> *const ManipleGround {
        if self.pick(2) == 1 { self.ground_or_null(Either) } else { null() }
    }

    pub fn ground_desc(&mut self) -> *const ManipleGroundDesc {
        let desc = ManipleGroundDesc {
            space: self.space(),
            tiles: self.number(9),
            polygons: self.number(99),
            corners: self.number(256),
            links: self.number(9),
            narrows: self.number(99),
            filters: self.number(3),
            margin: self.float(0.0, 1.0),
            weld: self.float(0.1, 0.9),
            step_height: self.float(0.0, 1.0),
            widest_gap: self.float(0.0, 20.0),
            ..zero()
        };
        self.desc(desc)
    }

    pub fn tile_id(&mut self) -> u64 {
        self.number(4).into()
    }

    pub fn costs(&mut self) -> *const f32 {
        // An infinite cost bans its area.
        let costs = self.leniently(true, |d| d.some(4, |d| d.float(0.5, 4.0)));
        self.array(&costs)
    }

    fn link(&mut self) -> ManipleLink {
        let (from, to, reach) = (self.point(), self.point(), self.float(0.1, 4.0));
        ManipleLink { from, to, id: self.number(9), reach, one_way: self.boolean(), area: self.choice(256) }
    }

    /// An array that may be left out.
    fn list_of<T: Copy>(&mut self, items: &[T]) -> *const T {
        self.leniently(true, |d| d.array(items))
    }

    pub fn tile(&mut self) -> *const ManipleTile {
        let (vertex_count, sizes) = (self.pick(8), self.some(3, |d| d.pick(6) as u32));
        let detail_sizes = self.times(sizes.len(), |d| d.pick(3) as u32);
        let indices = self.times(sizes.iter().sum::<u32>() as usize, |d| d.number(8));
        let detail_indices = self.times(3 * detail_sizes.iter().sum::<u32>() as usize, |d| d.pick(8) as u32);
        let (areas, links) = (self.times(sizes.len(), |d| d.pick(3) as u8), self.some(2, Self::link));
        let tile = ManipleTile {
            vertex_count: vertex_count as u32,
            index_count: indices.len() as u32,
            polygon_count: sizes.len() as u32,
            detail_index_count: detail_indices.len() as u32,
            link_count: links.len() as u32,
            origin: self.point(),
            // A polygon with a bad vertex is skipped.
            vertices: self.leniently(true, |d| d.vectors(vertex_count)),
            indices: self.array(&indices),
            sizes: self.list_of(&sizes),
            areas: self.list_of(&areas),
            detail_indices: self.array(&detail_indices),
            detail_sizes: self.list_of(&detail_sizes),
            links: self.elements(&links),
            link_size: self.size,
            ..zero()
        };
        self.desc(tile)
    }

    pub fn grid(&mut self) -> *const ManipleGrid {
        let (columns, rows) = (1 + self.pick(4), self.pick(4));
        let cells = self.times(columns * rows, |d| d.pick(3) as u8);
        let grid = ManipleGrid {
            columns: self.spoil(columns as u32, &[("zero", Either, 0), ("largest", Either, u32::MAX)]),
            origin: self.point(),
            column_step: self.point(),
            row_step: self.point(),
            cells: self.array(&cells),
            cell_count: cells.len(),
            ..zero()
        };
        self.desc(grid)
    }

    pub fn search(&mut self) -> *const ManipleGroundSearch {
        self.leniently(true, |d| {
            d.optional(|d| {
                let (extent_level, extent_height, radius) = (d.float(0.0, 9.0), d.float(1.0, 4.0), d.float(0.0, 2.0));
                let search = ManipleGroundSearch { filter: d.number(3), extent_level, extent_height, radius, ..zero() };
                d.desc(search)
            })
        })
    }

    pub fn corners(&mut self) -> ManipleVectors {
        let rows = self.pick(16);
        let corners = self.vectors(rows);
        self.count = rows;
        corners
    }
}
