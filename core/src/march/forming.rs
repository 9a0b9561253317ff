//! The end of a march: waiting until the units stand in their slots.

use super::{Column, MarkFlags, raise};
use crate::intent::{Member, MemberFlags};
use crate::steering::Workspace;

/// A unit this many metres from its slot is in it, even if others still jostle it.
const IN_SLOT: f32 = 0.15;
/// Units that are stuck get their slots dealt again this often, in seconds.
const JAM_SECONDS: f32 = 2.0;

impl Column<'_> {
    /// Watches a squad that is steered to its slots rather than its marks. Returns what the end of the step has to do.
    pub fn watch_forming(&mut self, work: &Workspace<'_>, members: &[Member], seconds: f32, patience: f32) -> u32 {
        if self.record.is_on_path() {
            return raise::UNPLANNED;
        }
        let before = self.record.progress.idle_seconds;
        self.record.progress.idle_seconds += seconds;
        let (mut raised, mut formed, mut jammed) = (0, true, false);
        for mark in self.marks.iter_mut().filter(|mark| !mark.flags.contains(MarkFlags::STRAGGLER)) {
            let (place, Some(member)) = (usize::from(mark.place), members.get(usize::from(mark.place))) else {
                continue;
            };
            let resting = !member.flags.contains(MemberFlags::MOVING) && member.response == 0.0;
            let led = member.flags.contains(MemberFlags::VALID) && !mark.flags.contains(MarkFlags::APART);
            if !led || resting || work.error(place).level().length() < IN_SLOT {
                continue;
            }
            // A unit that is on its way is worth waiting for, but not for ever.
            let stuck = member.stalled > 0.5 || !member.flags.contains(MemberFlags::MOVING);
            mark.waited += if stuck { seconds } else { 0.25 * seconds };
            if mark.waited > patience {
                mark.flags.insert(MarkFlags::STRAGGLER | MarkFlags::REPORT);
                raised |= raise::STRAGGLER;
            }
            (formed, jammed) = (false, jammed | stuck);
        }
        let turn = |seconds: f32| (seconds / JAM_SECONDS) as u32;
        match formed {
            true => raised | raise::FORMED,
            false if jammed && turn(before) != turn(before + seconds) => raised | raise::JAMMED,
            false => raised,
        }
    }
}
