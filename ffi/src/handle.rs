//! Typed handles. Each is a struct of its own, so that a C compiler refuses one in place of another.

use maniple::{Body, Formation, ModifierSet, Query, Role, Squad, Tag};

use crate::support::*;

/// A body: one of the host's actors. It may be a unit or a follower, a leader, and a team agent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleBody {
    /// Zero is null. The low 32 bits are an index, below the pool's capacity, that no other live body has.
    pub bits: u64,
}

/// A formation's definition.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleFormation {
    /// Zero is null.
    pub bits: u64,
}

/// A squad.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSquad {
    /// Zero is null.
    pub bits: u64,
}

/// A role: the slot tags that a unit requires and prefers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleRole {
    /// Zero is null.
    pub bits: u64,
}

/// A tag query.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleQuery {
    /// Zero is null.
    pub bits: u64,
}

/// An ordered set of intent modifiers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleModifierSet {
    /// Zero is null.
    pub bits: u64,
}

/// A registered dotted name, such as `Faction.Guard`. Tags are numbered from 1 as they are registered; zero is none.
pub type ManipleTag = u16;

/// The host's array of tags. Null with count zero is legal.
pub(crate) unsafe fn tag_list<'a>(first: *const ManipleTag, count: usize, name: &'static str) -> Result<&'a [Tag]> {
    let numbers = unsafe { slice(first, count, name) }?;
    // SAFETY: `Tag` is a transparent `u16`, and any number is a valid one.
    Ok(unsafe { core::slice::from_raw_parts(numbers.as_ptr().cast(), numbers.len()) })
}

macro_rules! convert {
    ($($c:ident = $rust:ident,)*) => {$(
        impl From<$c> for $rust {
            fn from(handle: $c) -> Self {
                Self::from_bits(handle.bits)
            }
        }

        impl From<$rust> for $c {
            fn from(handle: $rust) -> Self {
                Self { bits: handle.to_bits() }
            }
        }
    )*};
}

convert! {
    ManipleBody = Body,
    ManipleFormation = Formation,
    ManipleSquad = Squad,
    ManipleRole = Role,
    ManipleQuery = Query,
    ManipleModifierSet = ModifierSet,
}
