use std::vec::Vec;
use std::{format, vec};

use fastrand::Rng;

use super::*;
use crate::math::{Converter, Point, Space};
use crate::memory::{Carver, Image, ImageReader, ImageWriter};
use crate::simd::{Backend, Vectors};

type Costs = [Vec<Option<f64>>];

#[derive(Clone, Debug)]
struct Case {
    problem: Problem,
    units: Vec<UnitInput>,
    slots: Vec<SlotInput>,
    fits: Vec<Vec<Option<u8>>>,
}

/// Large enough for rough auctions.
const LARGE: usize = 220;

/// The most units and slots in a seed's case.
fn size(seed: u64) -> usize {
    [16, 16, 30, 40, 40, 90, LARGE][seed as usize % 7]
}

fn solver(capacity: u32) -> Solver<'static> {
    Carver::leak(|carver| Solver::new(carver, capacity))
}

fn native() -> Backend {
    Backend::new(Vectors::Native)
}

impl Case {
    fn plain(units: impl IntoIterator<Item = Vec3>, slots: impl IntoIterator<Item = Vec3>) -> Self {
        let slots: Vec<_> = slots.into_iter().map(|position| SlotInput { position, weight: 1.0, price: 0.0 }).collect();
        let unit = |position| UnitInput { position, role: 0, current: None, locked: false };
        Self {
            problem: Problem {
                spacing: 1.0,
                bonuses: Bonuses::default(),
                roles: 1,
                in_formation: false,
                repair: false,
            },
            units: units.into_iter().map(unit).collect(),
            fits: vec![vec![Some(0); slots.len()]],
            slots,
        }
    }

    /// Up to `most` units and slots, with each feature on in some cases and off in others.
    fn random(seed: u64, most: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let cloud = |rng: &mut Rng, count: usize| -> Vec<Vec3> {
            let (kind, size) = (rng.u32(..7), 1.0 + rng.f32() * 9.0);
            let mut point = || {
                let [x, y, z] = [(); 3].map(|()| (rng.f32() - 0.5) * size);
                match kind {
                    0 => Vec3::new(x.round(), y.round(), 0.0),
                    1 => Vec3::new(x, y, z),
                    2 => Vec3::new(x, 0.5 * x, 1.0),
                    3 => Vec3::new(0.0, y.round(), 0.0),
                    4 if size < 4.0 => Vec3::new(1.0, 2.0, 3.0),
                    _ => Vec3::new(x, y, 0.0),
                }
            };
            (0..count).map(|_| point()).collect()
        };
        let slots = rng.usize(if most == LARGE { 180 } else { 0 }..=most);
        let units =
            [slots, (slots + rng.usize(..5 + slots / 4)).saturating_sub(2 + slots / 8).min(most), rng.usize(..=most)]
                [rng.usize(..3)];
        let mut case = Self::plain(cloud(rng, units), cloud(rng, slots));
        let [weights, masks, likes, holds, locks, far] = [(); 6].map(|()| rng.u32(..3) == 0);
        let roles = rng.usize(1..5);
        case.problem = Problem { roles, in_formation: !far && rng.bool(), repair: rng.bool(), ..case.problem };
        case.problem.bonuses.stay = [0.0, 0.25, 1.0][rng.usize(..3)];
        let legal_share = [0.5, 0.2][rng.usize(..2)];
        let mut fit = || (!masks || rng.f32() < legal_share).then(|| if likes { rng.u8(..3) } else { 0 });
        case.fits = (0..roles).map(|_| (0..slots).map(|_| fit()).collect()).collect();
        let prices = [0.0, 3.0, 100.0, 1e30, f32::NAN][rng.usize(..5)];
        for slot in &mut case.slots {
            slot.weight = if weights { rng.u8(..4) as f32 * 0.5 } else { 1.0 };
            slot.price = prices * rng.f32();
        }
        for unit in &mut case.units {
            unit.role = rng.u8(..roles as u8);
            unit.current = (holds && slots > 0 && rng.u32(..4) > 0).then(|| rng.u16(..slots as u16));
            unit.locked = locks && rng.u32(..4) == 0;
            unit.position.x += if far { 5000.0 } else { 0.0 };
        }
        case
    }

    fn begin(&self, solver: &mut Solver<'_>) {
        solver.begin(&self.problem, self.units.iter().copied(), self.slots.iter().copied(), |r, s| self.fits[r][s]);
    }

    fn answer(&self, solver: &Solver<'_>) -> (Vec<Outcome>, Vec<u32>) {
        let prices = (0..self.slots.len()).map(|slot| solver.price(slot).to_bits());
        ((0..self.units.len()).map(|unit| solver.outcome(unit)).collect(), prices.collect())
    }

    /// The outcomes and the work they took.
    fn solve(&self, solver: &mut Solver<'_>) -> (Vec<Outcome>, u64) {
        self.begin(solver);
        let mut budget = u64::MAX;
        assert!(solver.advance(native(), &mut budget));
        (self.answer(solver).0, u64::MAX - budget)
    }

    /// Makes the solver's answer the starting point of a repair.
    fn adopt(&mut self, solver: &Solver<'_>) {
        self.problem.repair = true;
        self.slots.iter_mut().enumerate().for_each(|(index, slot)| slot.price = solver.price(index));
        for (index, unit) in self.units.iter_mut().enumerate() {
            unit.current = slot_of(solver.outcome(index)).map(|slot| slot as u16);
        }
    }

    /// The cost of each unit in each slot, in doubles, straight from the rules. `None` is forbidden.
    fn costs(&self) -> Vec<Vec<Option<f64>>> {
        let mean = |points: Vec<Vec3>| {
            [0, 1, 2].map(|axis| points.iter().map(|at| at.to_array()[axis] as f64).sum::<f64>() / points.len() as f64)
        };
        let from = mean(self.units.iter().map(|unit| unit.position).collect());
        let to = mean(self.slots.iter().map(|slot| slot.position).collect());
        let area = |bonus: f32| f64::from(bonus * self.problem.spacing).powi(2);
        let Bonuses { weight, preferred, stay } = self.problem.bonuses;
        let cost = |index: usize, slot: usize| {
            let (unit, here) = (&self.units[index], Some(slot as u16));
            let holds =
                |unit: &UnitInput| unit.locked && unit.current == here && self.fits[unit.role as usize][slot].is_some();
            let barred = match self.units.iter().position(holds) {
                Some(holder) => holder != index,
                None => unit.locked && unit.current.is_some(),
            };
            let tags = self.fits[unit.role as usize][slot].filter(|_| !barred)?;
            let apart = [0, 1, 2].map(|axis| {
                let shift = if self.problem.in_formation { 0.0 } else { to[axis] - from[axis] };
                unit.position.to_array()[axis] as f64 + shift - self.slots[slot].position.to_array()[axis] as f64
            });
            let bonus = area(weight) * self.slots[slot].weight as f64
                + area(preferred) * tags as f64
                + if unit.current == here { area(stay) } else { 0.0 };
            Some(apart.iter().map(|along| along * along).sum::<f64>() - bonus)
        };
        (0..self.units.len()).map(|unit| (0..self.slots.len()).map(|slot| cost(unit, slot)).collect()).collect()
    }

    /// Checks the outcomes against an oracle that gives the most units placed and their least total cost.
    fn check(&self, outcomes: &[Outcome], oracle: fn(&Costs) -> (usize, f64), name: &str) {
        let costs = self.costs();
        let mut taken = vec![false; self.slots.len()];
        let (mut placed, mut total) = (0, 0.0);
        for ((unit, row), &outcome) in self.units.iter().zip(&costs).zip(outcomes) {
            let fits = &self.fits[unit.role as usize];
            let legal = match unit.current.filter(|_| unit.locked) {
                Some(slot) => fits[slot as usize].is_some(),
                None => fits.iter().any(Option::is_some),
            };
            assert_eq!(outcome == Outcome::NoLegalSlot, !legal, "{name}");
            if let Some(slot) = slot_of(outcome) {
                assert!(!std::mem::replace(&mut taken[slot], true), "{name}: two units in a slot");
                total += row[slot].unwrap_or_else(|| panic!("{name}: a forbidden slot"));
                placed += 1;
            }
        }
        let (most, least) = oracle(&costs);
        let largest = costs.iter().flatten().flatten().fold(1.0, |most, cost| cost.abs().max(most));
        // Positions 5 km away are rounded to half a millimetre, and so is their shift.
        let coarse = if self.units.iter().any(|unit| unit.position.x > 1000.0) { 2e-3 } else { 0.0 };
        assert_eq!(placed, most, "{name}");
        assert!((total - least).abs() <= placed as f64 * (1e-6 * largest + coarse), "{name}: {total} for {least}");
    }
}

fn slot_of(outcome: Outcome) -> Option<usize> {
    if let Outcome::Slot(slot) = outcome { Some(slot as usize) } else { None }
}

/// Tries every set of slots.
fn brute_force(costs: &Costs) -> (usize, f64) {
    let mut best = vec![f64::INFINITY; 1 << costs.first().map_or(0, Vec::len)];
    best[0] = 0.0;
    for row in costs {
        for set in (0..best.len()).rev() {
            for (slot, cost) in row.iter().enumerate().filter(|(slot, _)| set >> slot & 1 == 1) {
                best[set] = best[set].min(best[set ^ 1 << slot] + cost.unwrap_or(f64::INFINITY));
            }
        }
    }
    let sets = best.iter().enumerate().filter(|(_, cost)| cost.is_finite());
    let ranked = sets.map(|(set, &cost)| (set.count_ones() as usize, cost));
    ranked.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))).unwrap()
}

/// The textbook Hungarian method in doubles, on a square matrix in which a forbidden pair is merely very dear.
fn hungarian(costs: &Costs) -> (usize, f64) {
    let size = costs.len().max(costs.first().map_or(0, Vec::len));
    let legal = |unit: usize, slot: usize| *costs.get(unit)?.get(slot)?;
    let (mut unit_duals, mut slot_duals) = (vec![0.0; size], vec![0.0; size + 1]);
    let mut owners = vec![usize::MAX; size + 1];
    for root in 0..size {
        let (mut slack, mut from, mut seen) = (vec![f64::INFINITY; size], vec![0; size], vec![false; size + 1]);
        let mut at = size;
        owners[at] = root;
        while owners[at] != usize::MAX {
            seen[at] = true;
            let (unit, mut nearest) = (owners[at], (f64::INFINITY, 0));
            for slot in (0..size).filter(|&slot| !seen[slot]) {
                let reduced = legal(unit, slot).unwrap_or(1e6) - unit_duals[unit] - slot_duals[slot];
                if reduced < slack[slot] {
                    (slack[slot], from[slot]) = (reduced, at);
                }
                if slack[slot] < nearest.0 {
                    nearest = (slack[slot], slot);
                }
            }
            for slot in 0..=size {
                if seen[slot] {
                    unit_duals[owners[slot]] += nearest.0;
                    slot_duals[slot] -= nearest.0;
                } else {
                    slack[slot] -= nearest.0;
                }
            }
            at = nearest.1;
        }
        while at != size {
            owners[at] = owners[from[at]];
            at = from[at];
        }
    }
    let placed: Vec<f64> = (0..size).filter_map(|slot| legal(owners[slot], slot)).collect();
    (placed.len(), placed.iter().sum())
}

fn grid(count: usize, files: usize) -> impl Iterator<Item = Vec3> + Clone {
    (0..count).map(move |index| Vec3::new(-((index / files) as f32), (index % files) as f32, 0.0))
}

#[test]
fn small_cases_cost_what_brute_force_finds() {
    let solver = &mut solver(9);
    for seed in 0..6000 {
        let case = Case::random(seed, 9);
        case.check(&case.solve(solver).0, brute_force, &format!("seed {seed}"));
    }
}

#[test]
fn larger_cases_and_their_repairs_cost_what_the_hungarian_method_finds() {
    let solver = &mut solver(LARGE as u32);
    for seed in 0..300 {
        let mut case = Case::random(seed, size(seed));
        case.check(&case.solve(solver).0, hungarian, &format!("seed {seed}"));
        case.adopt(solver);
        case.units.pop();
        case.check(&case.solve(solver).0, hungarian, &format!("repair of seed {seed}"));
    }
}

#[test]
fn neither_width_nor_slicing_nor_saving_changes_a_bit() {
    let [whole, sliced, larger] = &mut [LARGE as u32, LARGE as u32, 1000].map(solver);
    for seed in 0..150 {
        let case = Case::random(seed, size(seed));
        let (_, work) = case.solve(whole);
        case.begin(sliced);
        let mut rng = Rng::with_seed(seed);
        while !sliced.is_idle() {
            let mut image = vec![0; 1 << 16];
            sliced.save(&mut ImageWriter { buffer: &mut image, written: 0 });
            Case::random(seed + 1, 70).begin(sliced);
            sliced.load(&mut ImageReader(&image));
            larger.read_words(&sliced.words().flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
            let given = rng.u64(..work / 4 + 1);
            let [mut left, mut left_of_larger] = [given; 2];
            sliced.advance(Backend::new(Vectors::Portable), &mut left);
            larger.advance(native(), &mut left_of_larger);
            assert!(left == left_of_larger && sliced.words().eq(larger.words()), "seed {seed}");
            // Processors differ in the bits of a NaN.
            let (at, count) = (sliced.at, case.units.len());
            let floats =
                [&*sliced.prices, sliced.distances, &[at.distance, at.loss, at.ceiling, at.vacancy_level]].concat();
            assert!(!floats.into_iter().chain(sliced.units[..count].iter().map(|unit| unit.least)).any(f32::is_nan));
        }
        assert_eq!(case.answer(sliced), case.answer(whole), "seed {seed}");
        assert_eq!(case.answer(larger), case.answer(whole), "seed {seed}");
    }
}

#[test]
fn damaged_words_are_refused_or_finish_with_one_unit_a_slot() {
    let (solver, mut rng) = (&mut solver(LARGE as u32), Rng::with_seed(1));
    let mut refused = 0;
    for seed in 0..1000 {
        let case = Case::random(seed, size(seed));
        let (_, work) = case.solve(solver);
        case.begin(solver);
        solver.advance(native(), &mut rng.u64(..=work));
        let mut words: Vec<u32> = solver.words().collect();
        for _ in 0..rng.usize(1..20).min(words.len()) {
            let at = rng.usize(..words.len());
            words[at] = [rng.u32(..), rng.u32(..48), !rng.u32(..4), f32::NEG_INFINITY.to_bits()][rng.usize(..4)];
        }
        if solver.read_words(&words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>()).is_err() {
            refused += 1;
            continue;
        }
        assert!(solver.advance(native(), &mut 100_000_000), "seed {seed}");
        let mut slots: Vec<_> = (0..LARGE).filter_map(|unit| slot_of(solver.outcome(unit))).collect();
        slots.sort_unstable();
        assert!(slots.windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}");
    }
    assert!(refused > 0);
}

#[test]
fn a_distant_squad_fills_its_heaviest_slot() {
    let wedge = [(0.0, 0.0), (-1.0, -1.0), (-1.0, 1.0), (-2.0, -2.0), (-2.0, 2.0)].map(|(x, y)| Vec3::new(x, y, 0.0));
    let mut case = Case::plain([-2.0, 0.0, 2.0].map(|y| Vec3::new(-20.0, y, 0.0)), wedge);
    case.slots[0].weight = 2.0;
    assert_eq!(case.solve(&mut solver(5)).0[1], Outcome::Slot(0));
}

#[test]
fn after_a_death_only_its_file_steps_up() {
    let (solver, files) = (&mut solver(100), 10);
    let mut case = Case::plain(grid(100, files), grid(100, files));
    case.slots.iter_mut().for_each(|slot| slot.weight = 10.0 + slot.position.x);
    case.problem.in_formation = true;
    case.solve(solver);
    case.adopt(solver);
    case.units.remove(23);
    for (unit, outcome) in case.units.iter().zip(case.solve(solver).0) {
        let held = u32::from(unit.current.unwrap());
        assert_eq!(outcome, Outcome::Slot(if held % 10 == 3 && held > 23 { held - 10 } else { held }));
    }
}

#[test]
fn among_equal_optima_units_stay() {
    for count in [8, 60] {
        let mut case = Case::plain(vec![Vec3::ZERO; count], grid(count, 4));
        case.problem.bonuses.stay = 0.0;
        let held = (0..count as u16).map(|index| (index * 7 + 3) % count as u16);
        case.units.iter_mut().zip(held.clone()).for_each(|(unit, slot)| unit.current = Some(slot));
        assert!(case.solve(&mut solver(60)).0.into_iter().eq(held.map(|slot| Outcome::Slot(slot.into()))));
    }
}

#[test]
fn ties_do_not_make_the_work_cubic() {
    let (solver, point) = (&mut solver(512), vec![Vec3::UP; 512]);
    let (square, line): (Vec<_>, Vec<_>) = (grid(512, 23).collect(), grid(512, 1).collect());
    let across: Vec<_> = grid(512, 512).collect();
    for (units, slots) in [(&point, &point), (&point, &square), (&square, &point), (&line, &across), (&line, &square)] {
        let (outcomes, work) = Case::plain(units.clone(), slots.clone()).solve(solver);
        assert!(outcomes.into_iter().all(|outcome| slot_of(outcome).is_some()));
        assert!(work < 30 * 512 * 512, "{work}");
    }
}

#[test]
fn a_slice_overruns_its_budget_by_little_and_a_repair_takes_a_fraction() {
    let (solver, mut rng) = (&mut solver(400), Rng::with_seed(1));
    let crowd: Vec<_> = (0..400).map(|_| Vec3::new(rng.f32(), rng.f32(), 0.0) * 40.0).collect();
    let mut case = Case::plain(crowd, grid(400, 20));
    let (_, work) = case.solve(solver);
    case.begin(solver);
    let slices = (1..).find(|_| solver.advance(native(), &mut 20_000)).unwrap();
    assert!((work / 25_000..=work / 20_000 + 1).contains(&slices), "{slices} slices for {work}");
    case.adopt(solver);
    case.units.pop();
    assert!(case.solve(solver).1 < work / 5);
}

#[test]
fn the_plain_function_is_optimal_and_alike_in_every_space() {
    for seed in 0..200 {
        let mut case = Case::random(seed, 9);
        case.problem.repair = false;
        let fits: Vec<u8> = case.fits.concat().iter().map(|fit| fit.unwrap_or(AssignOptions::FORBIDDEN)).collect();
        let mut scratch = vec![7; assign_scratch_size(9, 9, 4).unwrap()];
        let [z_up, godot, unreal] = [Space::Z_UP, Space::GODOT, Space::UNREAL].map(|space| {
            let host = |at| Converter::new(space).unwrap().point_out(Point { x: 1e6, y: 0.0, z: 0.0 } + at);
            let Problem { bonuses, in_formation, .. } = case.problem;
            let options = AssignOptions {
                space,
                spacing: space.units_per_metre,
                bonuses,
                fits: &fits,
                in_formation,
                repair: false,
            };
            let units = case.units.iter().map(|&UnitInput { position, role, current, locked }| AssignUnit {
                position: host(position),
                role: role.into(),
                current: current.map(u32::from),
                locked,
            });
            let slots = case
                .slots
                .iter()
                .map(|slot| AssignSlot { weight: slot.weight, ..AssignSlot::new(host(slot.position)) });
            assign(&options, units, slots, &mut scratch).unwrap().outcomes().collect::<Vec<_>>()
        });
        case.check(&z_up, brute_force, &format!("seed {seed}"));
        case.check(&unreal, brute_force, &format!("seed {seed} in centimetres"));
        assert_eq!(z_up, godot, "seed {seed}");
    }
}

#[test]
fn an_idle_solver_saves_one_word() {
    let solver = &mut solver(0);
    Case::plain([], []).solve(solver);
    let mut out = ImageWriter { buffer: &mut [], written: 0 };
    solver.save(&mut out);
    assert_eq!((out.written, solver.words().count()), (4, 0));
}

#[test]
fn a_score_has_the_default_bonuses() {
    let problem = Problem { spacing: 2.0, ..Case::plain([], []).problem };
    let terms = score(&problem, Vec3::new(3.0, 4.0, 0.0), 0.5, 2, true);
    assert_eq!(terms, Score { distance_squared: 25.0, weight: 18.0, preferred: 32.0, stay: 0.25 });
    assert_eq!(terms.total(), -25.25);
}
