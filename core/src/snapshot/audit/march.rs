//! The invariants of a squad's march.

use crate::error::Result;
use crate::march::{FEWEST_STATIONS, LEAST_SPACING, MOST_STATIONS, MarchPhase, ProgressFlags};
use crate::snapshot::sound;
use crate::squad::{SquadFlags, SquadRecord};
use crate::state::State;

pub(super) fn audit(state: &State<'_>, squad: &SquadRecord) -> Result {
    let (marches, index) = (&state.marches, squad.key.index);
    let (path, marchers) = (marches.paths.get(index), marches.marchers.get(index));
    let stations = marches.stations.get(index);
    let Some(march) = marches.get(index) else {
        let bare = path.is_empty() && marchers.is_empty() && stations.is_empty();
        let stands = !squad.flags.intersects(SquadFlags::MARCHING | SquadFlags::ON_PATH);
        return sound(bare && stands, "holds a march without an order");
    };
    let ends = path.first().zip(path.last()).filter(|_| path.is_sorted_by(|a, b| a.along <= b.along));
    let is_on_path =
        |along: f64| ends.is_some_and(|(first, last)| (first.along - 1.0..=last.along + 1.0).contains(&along));
    sound(is_on_path(march.order.along) && march.phase() != MarchPhase::Standing, "holds an order without a path")?;
    let members = state.units.members.get(index);
    let matched = marchers.iter().map(|marcher| marcher.body).eq(members.iter().map(|member| member.body));
    sound(matched, "holds a march of other units than its squad has")?;
    let (progress, [start, end]) = (march.progress, march.progress.leg);
    let has_room =
        (FEWEST_STATIONS..=MOST_STATIONS).contains(&stations.len()) && progress.laid as usize <= stations.len();
    let is_spaced = progress.laid == 0 || progress.spacing >= LEAST_SPACING;
    let is_laid = progress.laid >= 2 && is_on_path(start) && is_on_path(end) && start <= end;
    sound(
        has_room && is_spaced && (is_laid || !progress.flags.contains(ProgressFlags::PLANNED)),
        "holds an invalid plan for a march",
    )
}
