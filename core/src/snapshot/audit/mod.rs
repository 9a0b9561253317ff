//! Every invariant of the state. A restored snapshot has to pass, and so does any world between two calls.

mod following;

use crate::body::{GroupKind, GroupLink, MotionFlags};
use crate::error::{Error, Result};
use crate::formation::{FormationRecord, Shape};
use crate::handle::{Formation, Key};
use crate::intent::{Bound, MAX_IN_A_ROW, MAX_OBSTACLES, MemberFlags};
use crate::march::{MOST_STATIONS, MarchPhase};
use crate::math::Basis;
use crate::memory::{SliceExt, mix};
use crate::snapshot::sections::record_sections;
use crate::snapshot::sound;
use crate::squad::{MAX_LISTED, SquadFlags, SquadRecord};
use crate::state::{State, check_roles};

/// Compares the references to each object with the count that it keeps, in no memory: both sides add up a hash of the
/// object's number.
#[derive(Default)]
struct Balance(u64);

impl Balance {
    fn refer(&mut self, object: u32) {
        self.0 = self.0.wrapping_add(mix(0, object.into()));
    }

    #[inline(never)]
    fn settles(&self, counts: &mut dyn Iterator<Item = (u32, u32)>) -> bool {
        counts.fold(self.0, |rest, (object, count)| rest.wrapping_sub(mix(0, object.into()).wrapping_mul(count.into())))
            == 0
    }
}

pub(crate) fn audit(state: &State<'_>) -> Result {
    values(state)?;
    sound(state.tuning.assignment_budget > 0, "has no assignment budget")?;
    sound(state.tags.queries_are_well_formed(), "holds a malformed query")?;
    state.formations.table.iter().try_for_each(|(key, record)| formation(state, key, record))?;
    bodies(state)?;
    modifiers(state)?;
    squads(state)?;
    following::audit(state)
}

/// Checks each field by itself, that no pool has leaked, and the tag sets' reference counts.
fn values(state: &State<'_>) -> Result {
    let mut sets = Balance::default();
    let mut refer = |set: crate::tags::TagSet| (set.0 != 0).then(|| sets.refer(set.0.into()));
    for (section, records) in record_sections() {
        let mut count = 0;
        for record in section.live(state).flat_map(|owner| records.stored(state, owner)) {
            count += 1;
            for field in records.fields {
                sound(field.holds(record, &state.tags), field.fault)?;
                field.sets(record).for_each(|set| _ = refer(set));
            }
        }
        sound(records.pool.is_none_or(|live| live(state) == count), "keeps records of an object that is gone")?;
    }
    state.teams.agents.held_sets().for_each(|set| _ = refer(set));
    let counted = sets.settles(&mut state.tags.references().map(|(set, count)| (set.0.into(), count)));
    sound(counted && state.tags.references().all(|(_, count)| count > 0), "miscounts the uses of a tag set")
}

/// Fails unless a group or a formation of this size fits.
fn fits(state: &State<'_>, size: usize) -> Result {
    sound(size <= Shape::MAX_COUNT as usize, "holds a group or a formation of over 4,096")?;
    if size <= state.capacities.group_size as usize { Ok(()) } else { Err(Error::full("capacities.group_size")) }
}

fn formation(state: &State<'_>, key: Key, record: &FormationRecord) -> Result {
    let formations = &state.formations;
    let (slots, texts @ [id, ..]) = (formations.slots.get(key.index), formations.texts(key.index));
    fits(state, slots.len())?;
    sound(slots.is_sorted_by(|a, b| a.id < b.id), "holds slots that are out of order or share an id")?;
    let whole = texts.iter().zip(record.text_lengths).all(|(text, length)| text.len() == length.into());
    let bytes: usize = texts.iter().map(|text| text.len()).sum();
    sound(whole && bytes == formations.text.get(key.index).len(), "holds a formation whose texts are damaged")?;
    let valid = match record.is_private() {
        true => bytes == 0 && record.shape.shape(1, 1.0).check().is_ok(),
        false => !slots.is_empty() && formations.find(id) == Some(Formation(key)),
    };
    sound(valid && (record.max_units == 0 || record.min_units <= record.max_units), "holds an invalid formation")
}

fn bodies(state: &State<'_>) -> Result {
    let mut roles = Balance::default();
    for (key, record) in state.bodies.records.iter() {
        if record.role != 0 {
            sound(!state.roles.handle(record.role).is_null(), "gives a body a role that it lacks")?;
            roles.refer(u32::from(record.role) - 1);
        }
        let listed = state.member(record).is_some_and(|member| member.body == key.index);
        sound(listed || record.group == GroupLink::NONE, "links a body to a group that does not list it")?;
        let modified = state.bodies.motions.at(key.index as usize).flags.contains(MotionFlags::MODIFIED);
        sound(modified != state.modifiers.bound(Bound::Body(key.index)).is_empty(), "has lost a body's modifiers")?;
    }
    let holders = &mut state.roles.table.iter().map(|(key, role)| (key.index, role.holders));
    sound(roles.settles(holders), "miscounts a role's holders")
}

fn modifiers(state: &State<'_>) -> Result {
    let (modifiers, mut bindings) = (&state.modifiers, Balance::default());
    let bodies = state.bodies.records.iter().map(|(key, _)| Bound::Body(key.index));
    let squads = (0..state.units.groups.len() as u32).map(Bound::Squad);
    let trains = (0..state.followers.groups.len() as u32).map(Bound::Train);
    for sets in bodies.chain(squads).chain(trains).map(|target| modifiers.bound(target)) {
        let live = sets.iter().all(|&set| modifiers.sets.contains(set));
        sound(live && sets.len() <= MAX_IN_A_ROW, "binds a modifier set that it lacks, or too many")?;
        sets.iter().for_each(|set| bindings.refer(set.index));
    }
    for (key, set) in modifiers.sets.iter() {
        let sized = (1..=MAX_IN_A_ROW).contains(&modifiers.records.get(key.index).len());
        sound(sized && (set.inline == 0 || set.bindings > 0), "holds an invalid modifier set")?;
    }
    let counts = &mut modifiers.sets.iter().map(|(key, set)| (key.index, set.bindings));
    sound(bindings.settles(counts), "miscounts a modifier set's bindings")
}

/// What squads and trains share.
fn group(state: &State<'_>, kind: GroupKind, index: u32) -> Result {
    let roster = state.roster(kind);
    let members = roster.members.get(index);
    fits(state, members.len())?;
    sound((index as usize) < roster.groups.len(), "holds a group without steering")?;
    sound(roster.obstacles.get(index).len() <= MAX_OBSTACLES, "gives a group too many obstacles")?;
    sound(members.is_sorted_by(|a, b| a.body < b.body), "holds members that are out of order or listed twice")?;
    members.iter().enumerate().try_for_each(|(place, member)| {
        sound(!state.bodies.handle(member.body).is_null(), "holds a member whose body it lacks")?;
        let record = state.bodies.record_at(member.body);
        let linked = record.group == GroupLink::new(kind, index) && usize::from(record.place) == place;
        sound(linked && !member.flags.contains(MemberFlags::SINGLED_OUT), "has a body in two groups")
    })
}

fn squads(state: &State<'_>) -> Result {
    let mut layouts = Balance::default();
    for (key, record) in state.squads.table.iter() {
        group(state, GroupKind::Squad, key.index)?;
        sound(record.key == key && is_rotation(&record.basis) && is_rotation(&record.asked), "holds an invalid pivot")?;
        choices(state, record)?;
        seats(state, record)?;
        march(state, record)?;
        if !record.private.is_null() {
            layouts.refer(record.private.index);
        }
    }
    let owners = &mut state.formations.table.iter().map(|(key, record)| (key.index, record.is_private().into()));
    sound(layouts.settles(owners), "holds a private layout that has no squad, or two")?;
    let solve = &state.assigner;
    let valid = match solve.slow.is_idle() {
        true => solve.squad.is_null() && solve.units.is_empty(),
        false => state.squads.table.contains(solve.squad) && solve.units.is_sorted_by(|a, b| a.index < b.index),
    };
    sound(valid, "holds an unfinished assignment for a squad that it lacks")
}

fn is_rotation(basis: &Basis) -> bool {
    let unit = [basis.forward, basis.right].iter().all(|axis| (axis.length_squared() - 1.0).abs() < 0.01);
    unit && basis.forward.cross(basis.right).dot(basis.up) > 0.98 && basis.up.length_squared() < 1.01
}

/// The squad's available and current formations.
fn choices(state: &State<'_>, squad: &SquadRecord) -> Result {
    let (listed, index) = (state.squads.listed.get(squad.key.index), squad.key.index);
    let privacy = |formation| state.formations.table.get(formation).map(FormationRecord::is_private);
    sound(listed.len() <= MAX_LISTED, "lists too many formations for a squad")?;
    for (place, entry) in listed.iter().enumerate() {
        let again = listed.front(place).iter().any(|earlier| earlier.formation == entry.formation);
        sound(privacy(entry.formation) == Some(false) && !again, "lists a formation twice, or one that it lacks")?;
    }
    let fitted = state.formations.slots.get(squad.private.index).len() == state.units.members.get(index).len();
    let private = privacy(squad.private) == Some(true) && (fitted || state.replica);
    sound(private || squad.private.is_null(), "gives a squad an invalid private layout")?;
    let available = state.available(squad).any(|entry| entry.formation == squad.formation);
    sound(available || squad.formation.is_null(), "gives a squad a formation that is not available to it")
}

/// Who holds which slot.
fn seats(state: &State<'_>, squad: &SquadRecord) -> Result {
    let (layout, members) =
        (state.squads.catalogue(&state.formations).layout(squad), state.units.members.get(squad.key.index));
    // A replica may be told of offsets, slots and roles in any order.
    let grounded = [0, layout.slots.len()].contains(&layout.grounds.len()) || state.replica;
    sound(layout.states.len() == layout.slots.len() && grounded, "gives a squad other slots than its formation has")?;
    let role = |body| state.bodies.record_at(body).role;
    let roles = check_roles(members.iter().map(|member| role(member.body)));
    sound(roles.is_ok() || state.replica, "gives a squad too many roles")?;
    let mut unclaimed = layout.states.iter().filter(|slot| slot.occupant != 0).count();
    for member in members {
        if member.slot_id().is_none() {
            sound(!member.flags.intersects(MemberFlags::LOCKED | MemberFlags::PINNED), "locks a unit to no slot")?;
            continue;
        }
        let slot = layout.slot_of(member).filter(|&slot| layout.states.at(slot).occupant == member.body + 1);
        let slot = slot.and_then(|slot| layout.slots.get(slot));
        sound(slot.is_some(), "has two units in one slot, or one in a slot that it lacks")?;
        let allowed = slot.and_then(|slot| state.roles.fit(&state.tags, role(member.body), slot.tags));
        sound(allowed.is_some() || state.replica, "has a unit in a slot that its role forbids")?;
        unclaimed = unclaimed.wrapping_sub(1);
    }
    sound(unclaimed == 0, "has a slot whose occupant does not hold it")
}

fn march(state: &State<'_>, squad: &SquadRecord) -> Result {
    let (marches, index) = (&state.marches, squad.key.index);
    let (path, marks, stations) = (marches.paths.get(index), marches.marks.get(index), marches.stations.get(index));
    let on_path = squad.flags.contains(SquadFlags::ON_PATH);
    let Some(march) = marches.get(index) else {
        let bare = path.is_empty() && marks.is_empty() && stations.is_empty();
        return sound(
            bare && !on_path && !squad.flags.contains(SquadFlags::MARCHING),
            "holds a march without an order",
        );
    };
    let measured = !path.is_empty() && path.is_sorted_by(|a, b| a.along <= b.along);
    sound(measured && march.phase() != MarchPhase::Standing, "holds an order without a path")?;
    let members = state.units.members.get(index);
    let marked = marks.iter().all(|mark| members.get(usize::from(mark.place)).is_some_and(|it| it.body == mark.body));
    sound(marked && marks.len() == members.len(), "holds a march of other units than its squad has")?;
    let (progress, survey) = (march.progress, march.progress.survey);
    let planned = march.is_on_path() && progress.window > 0.0 && progress.points as usize <= path.len();
    let ordered = survey.first <= survey.known && survey.known <= survey.next;
    sound((planned || !on_path) && ordered && stations.len() <= MOST_STATIONS, "holds an invalid plan for a march")
}
