//! Running the stages of a solve within a budget.

use pulp::{Simd, WithSimd};

use super::Solver;
use super::solver::stage;
use crate::simd::Backend;

/// The operations charged for a scan besides its cells, of which three count as one.
const SCAN_OVERHEAD: u64 = 40;
/// The operations charged for each unit and slot that is frozen and seeded.
const SETUP: u64 = 20;

struct Advance<'s, 'a>(&'s mut Solver<'a>, u64);

impl WithSimd for Advance<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> u64 {
        let Self(solver, budget) = self;
        let scan = solver.width() as u64 / 3 + SCAN_OVERHEAD;
        let allowed = budget.div_ceil(scan).clamp(1, u32::MAX.into());
        let (mut scans, mut setup) = (0, 0);
        while scans < allowed && !solver.is_idle() {
            let made = match solver.at.stage {
                stage::SEARCH => solver.search(simd, (allowed - scans) as u32),
                stage::PLACE => solver.place(simd),
                stage::BID => solver.bid(simd),
                stage::KEEP => solver.keep(simd),
                stage::DISCOUNT => solver.discount(simd),
                stage::VACATE => solver.vacate(simd),
                _ => {
                    solver.seed(simd);
                    let at = &solver.at;
                    setup += SETUP * u64::from(at.units + at.slots) + 2 * u64::from(at.roles * at.slots);
                    Some(0)
                }
            };
            match made {
                Some(made) => scans += u64::from(made),
                // Either nothing is left to do, or the state is damaged.
                None => solver.at.stage = stage::IDLE,
            }
            if setup + scans * scan >= budget {
                break;
            }
        }
        setup + scans * scan
    }
}

impl Solver<'_> {
    /// Works until the solve is finished, which returns true, or until `budget` is spent. It always makes progress.
    ///
    /// An operation is very roughly half a nanosecond. Neither the count nor the result depends on the vector width, or
    /// on how the work was sliced.
    pub fn advance(&mut self, backend: Backend, budget: &mut u64) -> bool {
        if !self.is_idle() {
            *budget = budget.saturating_sub(backend.run(Advance(self, *budget)));
        }
        self.is_idle()
    }
}
