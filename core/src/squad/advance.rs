//! A job's share of the squads: each is aimed at its slots and steered.

use super::{Catalogue, Layout, SquadFlags, SquadRecord, Squads};
use crate::formation::{Formations, Roles};
use crate::intent::{Bound, Group, GroupFlags, Member, MemberFlags, Roster, RosterPart};
use crate::math::Vec3;
use crate::steering::{Flow, Frame, Pass, Surroundings, Workspace};
use crate::tags::TagSet;

/// Raised when a sharp turn has lasted, so that the end of the step queues the squad for assignment.
pub(crate) const TURN_DUE: u32 = 1;

/// Members that are this many seconds from their slots have arrived.
const FORMED_SECONDS: f32 = 0.05;

/// A span of squads that one job owns.
pub(crate) struct SquadsPart<'p> {
    roster: RosterPart<'p>,
    records: &'p mut [SquadRecord],
    catalogue: Catalogue<'p>,
    roles: &'p Roles<'p>,
}

impl Squads<'_> {
    /// All squads, to be split among jobs.
    pub fn part<'p>(
        &'p mut self,
        roster: &'p mut Roster<'_>,
        formations: &'p Formations<'_>,
        roles: &'p Roles<'_>,
    ) -> SquadsPart<'p> {
        let catalogue = Catalogue { formations, slots: &self.slots, grounds: &self.grounds };
        SquadsPart { roster: roster.part(), records: self.table.items_mut(), catalogue, roles }
    }
}

impl SquadsPart<'_> {
    /// Splits off about one `parts`th of the work.
    pub fn split_share(&mut self, parts: usize) -> Self {
        let roster = self.roster.split_share(parts);
        let records = self.records.split_off_mut(..roster.groups.len()).unwrap_or_default();
        Self { roster, records, ..*self }
    }

    /// Steps every active squad. Returns whether any raised something for the end of the step.
    pub fn run(self, frame: &Frame<'_>, work: &mut Workspace<'_>) -> bool {
        let Self { roster: RosterPart { groups, mut members, obstacles, .. }, records, catalogue, roles } = self;
        let mut raised = 0;
        for (squad, group) in
            records.iter_mut().zip(groups).filter(|(squad, _)| squad.flags.contains(SquadFlags::ACTIVE))
        {
            let (index, layout) = (squad.key.index, catalogue.layout(squad));
            let (members, shift) = (members.get_mut(index), squad.pivot - group.origin);
            group.origin = squad.pivot;
            if squad.time_turn(frame.seconds) {
                group.raised |= TURN_DUE;
            }
            if squad.flags.contains(SquadFlags::NEWCOMERS) {
                anchor_newcomers(frame, squad, members);
            }
            work.gather(frame, group, members);
            let flow = aim_at_slots(frame, work, squad, &layout, members, shift);
            work.modify(frame, Bound::Squad(index), members, &|_, member| Surroundings {
                group: Group::Squad(squad.handle()),
                role: roles.handle(frame.bodies.record_at(member.body).role),
                slot: layout
                    .slot_of(member)
                    .and_then(|slot| layout.view(slot, squad, frame.space, frame.tags, frame.bodies)),
                group_tags: squad.tags,
                traits: layout.formation.map_or(TagSet::EMPTY, |formation| formation.traits),
            });
            let flying = group.flags.contains(GroupFlags::FLYING) || !squad.flags.contains(SquadFlags::UPRIGHT);
            if squad.flags.contains(SquadFlags::REFORMING) && work.arrive_together(frame, flying) < FORMED_SECONDS {
                squad.flags.remove(SquadFlags::REFORMING);
            }
            let pass = Pass { group, shift, flow, flying, lead: 0.0, obstacles: obstacles.get(index), leader: None };
            work.steer(frame, &pass, members);
            raised |= group.raised;
        }
        raised != 0
    }
}

/// Until a member is assigned, it keeps the place where it stands and moves with the pivot.
fn anchor_newcomers(frame: &Frame<'_>, squad: &mut SquadRecord, members: &mut [Member]) {
    for member in members.iter_mut().filter(|member| !member.flags.contains(MemberFlags::ANCHORED)) {
        if let Some(motion) = frame.bodies.motions.get(member.body as usize) {
            member.offset = squad.basis.undo(motion.position - squad.pivot);
            member.flags.insert(MemberFlags::ANCHORED);
            squad.spacing = 0.0;
        }
    }
    squad.flags.remove(SquadFlags::NEWCOMERS);
}

#[inline]
fn aim_at_slots(
    frame: &Frame<'_>,
    work: &mut Workspace<'_>,
    squad: &mut SquadRecord,
    layout: &Layout<'_>,
    members: &mut [Member],
    shift: Vec3,
) -> Flow {
    let outruns = |member: usize, squared: f32| {
        let bound = 3.0 * work.body(member).top_speed;
        squared > bound * bound
    };
    let motion =
        squad.motion(shift, frame.seconds, |squared| (0..members.len()).all(|member| outruns(member, squared)));
    work.place(frame, &motion);
    if layout.has_direction() {
        members.iter_mut().for_each(|member| member.facing = motion.basis.forward);
    } else {
        members.iter_mut().for_each(|member| member.facing = motion.basis.apply(layout.facing(member)));
    }
    Flow::Rigid { spin: squad.spin, spacing: squad.spacing }
}
