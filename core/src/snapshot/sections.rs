//! The sections of a snapshot, and where in the state each one lives.

use super::field::{Field, Part, Record};
use super::irregular::{self, Irregular};
use crate::body::{GroupKind, Motion};
use crate::error::{Error, Result};
use crate::handle::Key;
use crate::loners::Loners;
use crate::state::State;

/// The generation of every index of the table whose objects a section describes.
type Owners = for<'s> fn(&'s State<'_>) -> &'s [u32];

pub(super) struct Section {
    /// Stored. A number is never used for anything else.
    pub number: u16,
    pub owners: Owners,
    pub content: Content,
}

pub(super) enum Content {
    /// The owners' generations. The function puts a zeroed object, or a dead one, under a key.
    Handles(fn(&mut State<'_>, Key) -> Result),
    Records(Records),
    Irregular(&'static Irregular),
}

pub(super) struct Records {
    pub fields: &'static [Field],
    /// Of one record in memory.
    pub size: usize,
    /// For a run of records an owner, how many there are in all. Otherwise each owner has one.
    pub pool: Option<fn(&State<'_>) -> u32>,
    /// Whether a record of zeros is a gap, which is not stored.
    pub gaps: bool,
    /// The bytes of an owner's records.
    pub get: for<'s> fn(&'s State<'_>, u32) -> &'s [u8],
    /// The same to fill in, after making room for this many.
    pub open: for<'s> fn(&'s mut State<'_>, u32, usize) -> Result<&'s mut [u8]>,
}

impl Section {
    /// The indices of the live owners.
    pub fn live<'s>(&self, state: &'s State<'_>) -> impl Iterator<Item = u32> + use<'s> {
        (0..).zip((self.owners)(state)).filter(|(_, generation)| *generation & 1 == 1).map(|(index, _)| index)
    }

    /// The first live owner from `index` on. It borrows nothing, for loops that change the state.
    pub fn next_live(&self, state: &State<'_>, index: u32) -> Option<u32> {
        let later = (self.owners)(state).get(index as usize..)?;
        later.iter().position(|generation| generation & 1 == 1).map(|skipped| index + skipped as u32)
    }
}

impl Content {
    const fn with_gaps(mut self) -> Self {
        if let Self::Records(records) = &mut self {
            records.gaps = true;
        }
        self
    }
}

impl Records {
    pub fn fields_in(&self, part: Part) -> impl Iterator<Item = &'static Field> + use<> {
        self.fields.iter().filter(move |field| field.part == part)
    }

    /// The stored bytes of one record's part.
    #[inline(never)]
    pub fn stored_size(&self, part: Part) -> usize {
        self.fields_in(part).map(Field::stored_size).sum()
    }

    pub fn of<'s>(&self, state: &'s State<'_>, owner: u32) -> core::slice::ChunksExact<'s, u8> {
        (self.get)(state, owner).chunks_exact(self.size.max(1))
    }

    /// The same without gaps.
    pub fn stored<'s>(&self, state: &'s State<'_>, owner: u32) -> impl Iterator<Item = &'s [u8]> + Clone + use<'s> {
        let gaps = self.gaps;
        self.of(state, owner).filter(move |record| !gaps || record.iter().any(|&byte| byte != 0))
    }
}

const fn layout<T: Record>(_: for<'s> fn(&'s State<'_>, u32) -> &'s [T]) -> (&'static [Field], usize) {
    (T::FIELDS, size_of::<T>())
}

fn bytes<T: Record>(records: &[T]) -> &[u8] {
    bytemuck::try_cast_slice(records).unwrap_or_default()
}

fn bytes_mut<T: Record>(records: &mut [T]) -> &mut [u8] {
    bytemuck::try_cast_slice_mut(records).unwrap_or_default()
}

/// A section's content, from a path in the state.
macro_rules! content {
    (handles $($table:ident).+) => {
        Content::Handles(|state, key| state.$($table).+.place(key, bytemuck::Zeroable::zeroed()))
    };
    (value $($value:ident).+) => {
        content!(None, |state, _owner, _count| core::slice::from_ref(&state.$($value).+),
            core::slice::from_mut(&mut state.$($value).+))
    };
    (table $($table:ident).+ $(, $field:ident)?) => {
        content!(None, |state, owner, _count|
            state.$($table).+.items().get(owner as usize).map_or(&[], |it| core::slice::from_ref(&(*it)$(.$field)?)),
            state.$($table).+.items_mut().get_mut(owner as usize)
                .map_or(&mut [], |it| core::slice::from_mut(&mut (*it)$(.$field)?)))
    };
    (list $($list:ident).+, $capacity:literal) => {
        content!(None, |state, owner, _count| state.$($list).+.get(owner as usize).map_or(&[], core::slice::from_ref),
            core::slice::from_mut(state.$($list).+.reach(owner).ok_or(Error::full($capacity))?))
    };
    (pool $($pool:ident).+) => {
        content!(Some(|state| state.$($pool).+.usage().live), |state, owner, count| state.$($pool).+.get(owner),
            state.$($pool).+.resize(owner, count)?)
    };
    ($pool:expr, |$state:ident, $owner:ident, $count:ident| $get:expr, $open:expr) => {{
        let (fields, size) = layout(|$state, $owner| $get);
        Content::Records(Records {
            fields,
            size,
            pool: $pool,
            gaps: false,
            get: |$state, $owner| bytes($get),
            open: |$state, $owner, $count| Ok(bytes_mut($open)),
        })
    }};
}

const WORLD: Owners = |_| &[1];
const QUERIES: Owners = |state| state.tags.queries.generations();
const ROLES: Owners = |state| state.roles.table.generations();
const BODIES: Owners = |state| state.bodies.records.generations();
const FORMATIONS: Owners = |state| state.formations.table.generations();
const MODIFIER_SETS: Owners = |state| state.modifiers.sets.generations();
const SQUADS: Owners = |state| state.squads.table.generations();
const TRAINS: Owners = |state| state.trains.table.generations();

/// Only a squad that follows a leader has one.
const ESCORTS: Content = content!(
    Some(|state| state.trains.escorting),
    |state, owner, _count| {
        let follows = state.units.groups.get(owner as usize).is_some_and(|group| !group.leader.is_null());
        state.trains.escorts.get(owner as usize).filter(|_| follows).map_or(&[], core::slice::from_ref)
    },
    core::slice::from_mut(state.trains.escorts.reach(owner).ok_or(Error::full("capacities.followers"))?)
);

/// Cancelled requests leave gaps, for a time that depends on the capacity.
const REQUESTS: Content = content!(
    Some(|state| state.trains.queue.live),
    |state, _owner, count| state.trains.queue.all(),
    state.trains.queue.open(count).ok_or(Error::full("capacities.followers"))?
)
.with_gaps();

const DETOURS: Content = content!(
    Some(|state| state.detours.list.len() as u32),
    |state, _owner, count| &*state.detours.list,
    state.detours.open(count).ok_or(Error::full("capacities.detours"))?
);

/// A loner's order comes first, and makes it one.
const LONER_ORDERS: Content = content!(
    Some(|state| state.loners.orders.usage().live),
    |state, owner, _count| state.loners.order(&state.bodies, owner).map_or(&[], core::slice::from_ref),
    state.loners.admit(&mut state.bodies, owner)?
);

const LONER_MEMBERS: Content = content!(
    Some(|state| state.loners.roster.members.usage().live),
    |state, owner, _count| Loners::find(&state.bodies, owner)
        .and_then(|(band, place)| state.loners.roster.members.get(band).get(place..=place))
        .unwrap_or_default(),
    Loners::find(&state.bodies, owner)
        .and_then(|(band, place)| state.loners.roster.members.get_mut(band).get_mut(place..=place))
        .ok_or(Error::invalid("snapshot", "holds a loner without an order"))?
);

/// The loners have made all the bands that there can be.
const BANDS: Content = content!(
    Some(|state| state.loners.roster.groups.len() as u32),
    |state, _owner, _count| &state.loners.roster.groups,
    &mut state.loners.roster.groups
);

const fn section(number: u16, owners: Owners, content: Content) -> Section {
    Section { number, owners, content }
}

/// A body from a world without units has no motion stored. Here it becomes a person that has no position yet.
fn place_body(state: &mut State<'_>, key: Key) -> Result {
    state.bodies.records.place(key, bytemuck::Zeroable::zeroed())?;
    if let Some(motion) = state.bodies.motions.reach(key.index).filter(|_| key.generation & 1 == 1) {
        [motion.radius, motion.top_speed, motion.acceleration] = Motion::PERSON;
    }
    Ok(())
}

/// A squad from a world without navigation has no settings for it stored, and keeps these.
fn place_squad(state: &mut State<'_>, key: Key) -> Result {
    state.navigation.close(GroupKind::Squad, key.index);
    state.units.groups.reach(key.index);
    state.squads.table.place(key, bytemuck::Zeroable::zeroed())
}

fn place_train(state: &mut State<'_>, key: Key) -> Result {
    state.navigation.close(GroupKind::Train, key.index);
    state.followers.groups.reach(key.index);
    state.trains.table.place(key, bytemuck::Zeroable::zeroed())
}

/// The numbers of sections that earlier releases wrote. The reader passes over them, and they are never used again.
#[cfg(test)]
pub(super) const RETIRED: &[u16] = &[];

/// In the order of reading: a table's handles come before whatever they own.
pub(super) static SECTIONS: &[Section] = &[
    section(1, WORLD, content!(value clock)),
    section(2, WORLD, content!(value tuning)),
    section(3, WORLD, content!(value navigation.defaults)),
    section(4, WORLD, Content::Irregular(&irregular::ASKING)),
    section(10, WORLD, Content::Irregular(&irregular::DICTIONARY)),
    section(11, WORLD, Content::Irregular(&irregular::TAG_SETS)),
    section(12, WORLD, content!(value formations.sides)),
    section(13, QUERIES, content!(handles tags.queries)),
    section(14, QUERIES, content!(pool tags.query_nodes)),
    section(20, ROLES, content!(handles roles.table)),
    section(21, ROLES, content!(table roles.table)),
    section(30, FORMATIONS, content!(handles formations.table)),
    section(31, FORMATIONS, content!(table formations.table)),
    section(32, FORMATIONS, content!(table formations.table, shape)),
    section(33, FORMATIONS, content!(pool formations.text)),
    section(34, FORMATIONS, content!(pool formations.slots)),
    section(40, MODIFIER_SETS, content!(handles modifiers.sets)),
    section(41, MODIFIER_SETS, content!(table modifiers.sets)),
    section(42, MODIFIER_SETS, content!(pool modifiers.records)),
    section(50, BODIES, Content::Handles(place_body)),
    section(51, BODIES, content!(table bodies.records)),
    section(52, BODIES, content!(list bodies.motions, "capacities.units")),
    section(53, BODIES, content!(pool modifiers.on_bodies)),
    section(54, WORLD, Content::Irregular(&irregular::DRIVERS)),
    section(60, SQUADS, Content::Handles(place_squad)),
    section(61, SQUADS, content!(table squads.table)),
    section(62, SQUADS, content!(list units.groups, "capacities.squads")),
    section(63, SQUADS, content!(pool units.members)),
    section(64, SQUADS, content!(pool units.obstacles)),
    section(65, SQUADS, content!(pool modifiers.on_squads)),
    section(66, SQUADS, content!(pool squads.listed)),
    section(67, SQUADS, content!(pool squads.slots)),
    section(68, SQUADS, content!(pool squads.grounds)),
    section(69, SQUADS, content!(list navigation.squads, "capacities.navigation_requests")),
    section(70, WORLD, Content::Irregular(&irregular::SOLVING)),
    section(71, WORLD, Content::Irregular(&irregular::SOLVE)),
    section(72, SQUADS, content!(pool marches.records)),
    section(73, SQUADS, content!(pool marches.paths)),
    section(76, SQUADS, content!(pool marches.marchers)),
    section(77, SQUADS, content!(pool marches.stations)),
    section(79, SQUADS, content!(pool squads.rounds)),
    section(80, WORLD, Content::Irregular(&irregular::AGENTS)),
    section(81, WORLD, Content::Irregular(&irregular::TEAMS)),
    section(85, WORLD, Content::Irregular(&irregular::NETWORK)),
    section(90, TRAINS, Content::Handles(place_train)),
    section(91, TRAINS, content!(table trains.table)),
    section(92, TRAINS, content!(list followers.groups, "capacities.leaders")),
    section(93, TRAINS, content!(pool followers.members)),
    section(94, TRAINS, content!(pool followers.obstacles)),
    section(95, TRAINS, content!(pool modifiers.on_trains)),
    section(96, TRAINS, content!(pool trains.followers)),
    section(97, TRAINS, content!(pool trains.vertices)),
    section(99, TRAINS, content!(list navigation.trains, "capacities.navigation_requests")),
    section(100, SQUADS, ESCORTS),
    section(101, WORLD, REQUESTS),
    section(102, WORLD, Content::Irregular(&irregular::IDS)),
    section(120, WORLD, content!(value navigation.ground)),
    section(121, WORLD, DETOURS),
    section(130, WORLD, content!(value crowd.settings)),
    section(131, BODIES, content!(list crowd.manners, "capacities.crowd")),
    section(132, BODIES, LONER_ORDERS),
    section(133, BODIES, LONER_MEMBERS),
    section(134, BODIES, content!(pool loners.paths)),
    section(135, WORLD, BANDS),
    section(136, BODIES, content!(list crowd.wishes, "capacities.crowd")),
    section(137, BODIES, content!(pool crowd.pending)),
    section(138, BODIES, content!(list crowd.patience, "capacities.crowd")),
    section(139, WORLD, content!(value crowd.cadence)),
    section(150, WORLD, content!(value traffic.rota)),
    section(151, SQUADS, content!(list traffic.squads, "capacities.crowd")),
    section(152, SQUADS, content!(pool traffic.beats)),
    section(153, TRAINS, content!(list traffic.trains, "capacities.crowd")),
];

/// The sections that hold records.
pub(super) fn record_sections() -> impl Iterator<Item = (&'static Section, &'static Records)> {
    SECTIONS.iter().filter_map(|section| match &section.content {
        Content::Records(records) => Some((section, records)),
        _ => None,
    })
}
