//! Typed handles. Each is a struct of its own, so that a C compiler refuses one in place of another.

use maniple::{Body, Formation, ModifierSet, Query, Role, Squad, Tag};

use crate::support::*;

/// A body: one of the host's actors. It may be a unit or a follower, a leader, and a team agent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleBody {
    /// Zero is null. The low 32 bits are its `MANIPLE_INDEX`.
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
#[inline(never)]
pub(crate) unsafe fn tag_list<'a>(first: *const ManipleTag, count: usize, name: &'static str) -> Result<&'a [Tag]> {
    let numbers = unsafe { slice(first, count, name) }?;
    // SAFETY: `Tag` is a transparent `u16`, and any number is a valid one.
    Ok(unsafe { core::slice::from_raw_parts(numbers.as_ptr().cast(), numbers.len()) })
}

pub(crate) fn tag_numbers(tags: &[Tag]) -> impl Iterator<Item = ManipleTag> {
    tags.iter().map(|tag| tag.to_bits())
}

/// A C handle that has the same bytes as the core's.
///
/// # Safety
/// `Core` has this type's size, no stricter alignment and no invalid value.
pub(crate) unsafe trait Handle: layout::Pod {
    type Core;
}

const _: () = assert!(cfg!(target_endian = "little"), "a handle's index must come first in memory");

/// The host's array of handles. Null with count zero is legal.
pub(crate) unsafe fn handles<'a, H: Handle>(
    first: *const H,
    count: usize,
    name: &'static str,
) -> Result<&'a [H::Core]> {
    const { assert!(size_of::<H::Core>() == size_of::<H>() && align_of::<H::Core>() <= align_of::<H>()) };
    let handles = unsafe { slice(first, count, name) }?;
    Ok(unsafe { core::slice::from_raw_parts(handles.as_ptr().cast(), handles.len()) })
}

macro_rules! convert {
    ($($c:ident = $rust:ident,)*) => {$(
        // SAFETY: the core's handle is a transparent pair of `u32`, index first.
        unsafe impl Handle for $c {
            type Core = $rust;
        }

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
