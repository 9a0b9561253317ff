//! A generated town: square districts, parted by walls that have gates, streets and tunnels through them.

use fastrand::Rng;
use maniple::*;

use crate::host::Position;

/// The metres across a district. Cells are a metre across.
const DISTRICT: usize = 36;

/// The columns and the rows of a rectangle of cells.
pub type Block = [std::ops::Range<usize>; 2];

/// What a town's walls are drawn from: their thicknesses, the widths of the ways through them, and the most ways in one.
pub struct Walls(pub &'static [usize], pub &'static [usize], pub usize);

pub const MIXED: Walls = Walls(&[1, 1, 2, 8, 16], &[2, 3, 4, 6, 8], 2);
pub const TUNNELS: Walls = Walls(&[8, 16], &[2, 2, 3], 1);

pub struct Town {
    size: [usize; 2],
    cells: Vec<u8>,
    pub ground: Ground<'static>,
    /// Four open places in each district, with room for a squad on each.
    pub stands: Vec<Position>,
    /// Places between the stands, for those who walk alone.
    pub corners: Vec<Position>,
    /// A slice across each way between districts, where a wall can be built.
    pub openings: Vec<Block>,
}

impl Town {
    pub fn new(rng: &mut Rng, districts: [usize; 2], Walls(thicknesses, widths, most_ways): Walls) -> Self {
        let starts = districts.map(|count| {
            let mut at = 0;
            let start = |_| {
                let start = at;
                at += DISTRICT + rng.choice(thicknesses).unwrap();
                start
            };
            (0..count).map(start).collect::<Vec<_>>()
        });
        let size = [0, 1].map(|axis| starts[axis][districts[axis] - 1] + DISTRICT);
        let desc = GroundDesc::new(Space::Z_UP, 2048);
        let ground = Ground::new(vec![0; Ground::size(&desc).unwrap()].leak(), &desc).unwrap();
        let cells = vec![0; size[0] * size[1]];
        let mut town = Self { size, cells, ground, stands: vec![], corners: vec![], openings: vec![] };
        for index in (0..districts[0]).flat_map(|x| (0..districts[1]).map(move |y| [x, y])) {
            let low = [0, 1].map(|axis| starts[axis][index[axis]]);
            town.fill(&low.map(|low| low..low + DISTRICT), 1);
            if rng.bool() {
                town.fill(&low.map(|low| low + 16..low + 20), 0);
            }
            let at = |[x, y]: [usize; 2]| [(low[0] + x) as f64, (low[1] + y) as f64, 0.0];
            town.stands.extend([[10, 10], [10, 26], [26, 10], [26, 26]].map(at));
            town.corners.extend([[2, 2], [2, 34], [34, 2], [34, 34], [18, 7], [18, 29], [7, 18], [29, 18]].map(at));
            for axis in (0..2).filter(|&axis| index[axis] + 1 < districts[axis]) {
                let through = low[axis] + DISTRICT..starts[axis][index[axis] + 1];
                let ways = rng.usize(1..=most_ways);
                for way in 0..ways {
                    let (width, share) = (*rng.choice(widths).unwrap(), (DISTRICT - 8) / ways);
                    let side = low[1 - axis] + 4 + way * share + rng.usize(..share - width);
                    let mut block = [side..side + width, side..side + width];
                    block[axis] = through.clone();
                    town.fill(&block, 1);
                    block[axis] = through.start..through.start + 1;
                    town.openings.push(block);
                }
            }
        }
        town.publish();
        town
    }

    fn fill(&mut self, [columns, rows]: &Block, value: u8) {
        rows.clone().for_each(|row| self.cells[row * self.size[0]..][columns.clone()].fill(value));
    }

    fn publish(&mut self) {
        let grid = Grid::new(&self.cells, self.size[0] as u32, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
        self.ground.set_grid(0, &grid).unwrap();
    }

    pub fn build(&mut self, wall: &Block) {
        self.fill(wall, 0);
        self.publish();
    }

    pub fn is_open(&self, x: f64, y: f64) -> bool {
        let inside = x >= 0.0 && y >= 0.0 && (x as usize) < self.size[0] && (y as usize) < self.size[1];
        inside && self.cells[y as usize * self.size[0] + x as usize] != 0
    }

    /// How deep a body stands in a wall.
    pub fn intrusion(&self, [x, y, _]: Position, radius: f64) -> f64 {
        let cells = [-radius, radius].into_iter().flat_map(|dx| [-radius, radius].map(|dy| [x + dx, y + dy]));
        let gap = |at: f64, cell: f64| (cell.floor() - at).max(at - cell.floor() - 1.0).max(0.0);
        let blocked = cells.filter(|&[x, y]| !self.is_open(x, y));
        blocked.map(|[cx, cy]| radius - gap(x, cx).hypot(gap(y, cy))).fold(0.0, f64::max)
    }

    /// A function that is equal for two places if one can walk between them.
    pub fn regions(&self) -> impl Fn(Position) -> usize + use<> {
        let (mut regions, width) = (vec![0; self.cells.len()], self.size[0]);
        for first in 0..self.cells.len() {
            let mut open = vec![[first % width, first / width]];
            while let Some([x, y]) = open.pop() {
                if self.is_open(x as f64, y as f64) && regions[y * width + x] == 0 {
                    regions[y * width + x] = first + 1;
                    open.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
                }
            }
        }
        move |[x, y, _]| regions[y as usize * width + x as usize]
    }

    /// The cells, as text.
    pub fn map(&self) -> String {
        let row = |cells: &[u8]| {
            cells.iter().map(|&cell| if cell == 0 { '@' } else { '.' }).chain(['\n']).collect::<String>()
        };
        self.cells.chunks(self.size[0]).map(row).collect()
    }
}
