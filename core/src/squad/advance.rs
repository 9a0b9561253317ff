//! A job's share of the squads: each is aimed at its slots and steered.

use core::slice::{from_mut, from_ref};

use super::{Catalogue, Layout, SquadFlags, SquadRecord, Squads};
use crate::formation::{Formations, Roles};
use crate::intent::{Bound, Group, Member, MemberFlags, Roster, RosterPart};
use crate::march::{Column, Marches, MarchesPart};
use crate::math::Basis;
use crate::memory::prefetch_lines;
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
            prefetch_lines::<4>(&raw const *squad, 3 * size_of::<SquadRecord>());
            prefetch_lines::<1>(&raw const *group, 4 * size_of_val(group));
            let index = squad.key.index;
            let mut column = squad.flags.contains(SquadFlags::MARCHING).then(|| marches.column(index)).flatten();
            let on_path = column.as_ref().is_some_and(|column| column.record.is_on_path() && column.is_planned());
            if let Some((position, heading)) = column.as_ref().filter(|_| on_path).map(Column::pivot) {
                (squad.pivot, squad.asked) = (position, Basis::upright(heading));
                squad.adopt_rotation();
            } else if squad.time_turn(frame.seconds) {
                group.raised |= TURN_DUE;
            }
            let members = members.get_mut(index);
            if squad.flags.contains(SquadFlags::NEWCOMERS) {
                anchor_newcomers(frame, squad, members);
            }
            let leader = frame.bodies.motions.get(group.leader.index as usize).filter(|_| !group.leader.is_null());
            let leader = leader.map(|body| (body, body.position - squad.pivot));
            let mut pass = Pass::new(frame, (group, squad.pivot), leader, members, obstacles.get_rare(index), 0);
            pass.height = if squad.flags.contains(SquadFlags::UPRIGHT) { pass.height } else { 1.0 };
            work.gather(frame, from_ref(&pass));
            match &mut column {
                Some(column) if on_path => {
                    pass.group.raised |=
                        column.step(work, pass.members, pass.group, frame.seconds, squad.straggler_seconds);
                    pass.flow = Flow::loose(squad.basis.forward * column.record.progress.speed);
                }
                _ => aim_at_slots(frame, work, squad, &mut pass),
            }
            if catalogue.formations.table.get(squad.formation).is_some_and(|formation| !formation.has_direction()) {
                face_as_slots(work, squad, &catalogue.layout(squad), pass.members, on_path);
            }
            if let Some(column) = column.as_mut().filter(|_| !on_path) {
                column.divert(work, pass.members, pass.group.stall_seconds);
            }
            if work.has_modifiers(frame, Bound::Squad(index)) {
                let layout = catalogue.layout(squad);
                work.modify(frame, Bound::Squad(index), pass.members, &|_, member| Surroundings {
                    group: Group::Squad(squad.handle()),
                    role: roles.handle(frame.bodies.record_at(member.body).role),
                    slot: layout
                        .slot_of(member)
                        .and_then(|slot| layout.view(slot, squad, Some(member), frame.space, frame.tags, frame.bodies)),
                    group_tags: squad.tags,
                    traits: layout.formation.map_or(TagSet::EMPTY, |formation| formation.traits),
                });
            }
            let reforming = squad.flags.contains(SquadFlags::REFORMING) && !on_path;
            if reforming && work.arrive_together(frame) < FORMED_SECONDS {
                squad.flags.remove(SquadFlags::REFORMING);
            }
            work.steer(frame, from_mut(&mut pass));
            if let Some(column) = &mut column {
                column.heed(pass.members);
                if !on_path {
                    pass.group.raised |=
                        column.watch_forming(work, pass.members, frame.seconds, squad.straggler_seconds);
                }
            }
            raised |= pass.group.raised;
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

#[inline(always)]
fn aim_at_slots(frame: &Frame<'_>, work: &mut Workspace<'_>, squad: &mut SquadRecord, pass: &mut Pass<'_>) {
    let outruns = |member: usize, squared: f32| {
        let bound = 3.0 * work.body(member).top_speed;
        squared > bound * bound
    };
    let count = pass.members.len();
    let motion = squad.motion(pass.shift(), frame.seconds, |squared| (0..count).all(|member| outruns(member, squared)));
    work.place(frame, &motion, pass.group.catch_up_distance);
    pass.flow = Flow::rigid(squad.spin, squad.spacing);
}

/// Turns each member the way that its slot faces: from the pivot's rotation, or on a path from its own rank's.
#[inline(never)]
fn face_as_slots(
    work: &mut Workspace<'_>,
    squad: &SquadRecord,
    layout: &Layout<'_>,
    members: &[Member],
    on_path: bool,
) {
    for (place, member) in members.iter().enumerate() {
        work.turn(place, |rank| {
            if on_path { Basis::upright(rank.level()) } else { squad.basis }.apply(layout.facing(member))
        });
    }
}
