//! A job's share of the squads: each is aimed at its slots and steered.

use super::{Catalogue, Layout, SquadFlags, SquadRecord, Squads};
use crate::formation::{Formations, Roles};
use crate::intent::{Bound, Group, GroupFlags, Member, MemberFlags, Roster, RosterPart};
use crate::march::{Column, Marches, MarchesPart};
use crate::math::{Basis, Vec3};
use crate::simd::prefetch;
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
    marches: MarchesPart<'p>,
    catalogue: Catalogue<'p>,
    roles: &'p Roles<'p>,
}

impl Squads<'_> {
    /// All squads, to be split among jobs.
    pub fn part<'p>(
        &'p mut self,
        roster: &'p mut Roster<'_>,
        marches: &'p mut Marches<'_>,
        formations: &'p Formations<'_>,
        roles: &'p Roles<'_>,
    ) -> SquadsPart<'p> {
        let catalogue = Catalogue { formations, slots: &self.slots, grounds: &self.grounds };
        SquadsPart { roster: roster.part(), records: self.table.items_mut(), marches: marches.part(), catalogue, roles }
    }
}

impl SquadsPart<'_> {
    /// Splits off about one `parts`th of the work.
    pub fn split_share(&mut self, parts: usize) -> Self {
        let roster = self.roster.split_share(parts);
        let records = self.records.split_off_mut(..roster.groups.len()).unwrap_or_default();
        Self { roster, records, marches: self.marches.split_front(self.roster.first), ..*self }
    }

    /// Steps every active squad. Returns whether any raised something for the end of the step.
    pub fn run(self, frame: &Frame<'_>, work: &mut Workspace<'_>) -> bool {
        let Self { roster: RosterPart { groups, mut members, obstacles, .. }, records, mut marches, catalogue, roles } =
            self;
        let mut raised = 0;
        for (squad, group) in
            records.iter_mut().zip(groups).filter(|(squad, _)| squad.flags.contains(SquadFlags::ACTIVE))
        {
            (0..size_of::<SquadRecord>())
                .step_by(64)
                .for_each(|line| prefetch(squad, 3 * size_of::<SquadRecord>() + line));
            let (index, layout) = (squad.key.index, catalogue.layout(squad));
            let mut column = squad.flags.contains(SquadFlags::MARCHING).then(|| marches.column(index)).flatten();
            let on_path = column.as_ref().is_some_and(|column| column.record.is_on_path() && column.is_planned());
            if let Some((position, heading)) = column.as_ref().filter(|_| on_path).map(Column::pivot) {
                (squad.pivot, squad.asked) = (position, Basis::upright(heading));
                squad.adopt_rotation();
            } else if squad.time_turn(frame.seconds) {
                group.raised |= TURN_DUE;
            }
            let (members, shift) = (members.get_mut(index), squad.pivot - group.origin);
            group.origin = squad.pivot;
            if squad.flags.contains(SquadFlags::NEWCOMERS) {
                anchor_newcomers(frame, squad, members);
            }
            work.gather(frame, group, members);
            let flow = match column.as_mut().filter(|_| on_path) {
                Some(column) => {
                    group.raised |= column.step(work, members, group, frame.seconds, squad.straggler_seconds);
                    if !layout.has_direction() {
                        members
                            .iter_mut()
                            .for_each(|it| it.facing = Basis::upright(it.facing.level()).apply(layout.facing(it)));
                    }
                    Flow::Loose(squad.basis.forward * column.record.progress.speed)
                }
                None => aim_at_slots(frame, work, squad, &layout, members, shift),
            };
            column
                .as_mut()
                .filter(|_| !on_path)
                .into_iter()
                .for_each(|column| column.divert(work, members, group.stall_seconds));
            work.modify(frame, Bound::Squad(index), members, &|_, member| Surroundings {
                group: Group::Squad(squad.handle()),
                role: roles.handle(frame.bodies.record_at(member.body).role),
                slot: layout
                    .slot_of(member)
                    .and_then(|slot| layout.view(slot, squad, Some(member), frame.space, frame.tags, frame.bodies)),
                group_tags: squad.tags,
                traits: layout.formation.map_or(TagSet::EMPTY, |formation| formation.traits),
            });
            let flying = group.flags.contains(GroupFlags::FLYING) || !squad.flags.contains(SquadFlags::UPRIGHT);
            let reforming = squad.flags.contains(SquadFlags::REFORMING) && !on_path;
            if reforming && work.arrive_together(frame, flying) < FORMED_SECONDS {
                squad.flags.remove(SquadFlags::REFORMING);
            }
            let pass = Pass {
                group,
                shift,
                flow,
                flying,
                obstacles: obstacles.get_inline(index),
                leader: frame.leader_of(group),
            };
            work.steer(frame, &pass, members);
            if let Some(column) = &mut column {
                column.heed(members);
                group.raised |= if on_path {
                    0
                } else {
                    column.watch_forming(work, members, frame.seconds, squad.straggler_seconds)
                };
            }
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
