//! The tags that shapes put on their slots.
//!
//! They are registered and interned when the world is made. So refitting a shape after a death cannot fail, and peers
//! with the same root number their tags alike whatever shapes they go on to make.

use bytemuck::{Pod, Zeroable};
use heapless::{String, Vec};

use super::SIDE_NAMES;
use crate::error::{Error, Result};
use crate::memory::SliceExt;
use crate::tags::{Tag, TagSet, Tags};

/// The tag set for each value of [`ShapeSlot::sides`](super::ShapeSlot::sides).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Sides(pub [TagSet; 1 << SIDE_NAMES.len()]);

impl Sides {
    pub const MAX_ROOT_BYTES: usize = 120;
    pub const UNTAGGED: Self = Self([TagSet::EMPTY; 1 << SIDE_NAMES.len()]);

    /// Front and back exclude each other, as do left and right. A slot is either inner or outer.
    fn possible() -> impl Iterator<Item = usize> {
        (0..1usize << SIDE_NAMES.len()).filter(|bits| bits & 3 != 3 && bits & 12 != 12 && (bits >> 5).count_ones() == 1)
    }

    /// The tags, name bytes and sets that [`Self::new`] takes for `root`.
    pub fn needs(root: &str) -> [u32; 3] {
        let root = root.trim().as_bytes();
        let parents = root.iter().enumerate().filter(|(_, byte)| **byte == b'.').map(|(length, _)| length);
        let names = parents.chain([root.len()]).chain(SIDE_NAMES.iter().map(|side| root.len() + 1 + side.len()));
        [names.clone().count(), names.sum(), Self::possible().count()].map(|count| count as u32)
    }

    pub fn new(tags: &mut Tags<'_>, root: &str) -> Result<Self> {
        let mut sides = [Tag::NONE; SIDE_NAMES.len()];
        for (tag, side) in sides.iter_mut().zip(SIDE_NAMES) {
            let mut name = String::<{ Self::MAX_ROOT_BYTES + 7 }>::new();
            // The root was checked to fit.
            let _ = [root.trim(), ".", side].into_iter().try_for_each(|part| name.push_str(part));
            *tag = tags.register(&name).map_err(|error| Error::new(error.kind(), "slot_tag_root", error.cause()))?;
        }
        let mut sets = Self::UNTAGGED;
        for bits in Self::possible() {
            let mut members = Vec::<Tag, { SIDE_NAMES.len() }>::new();
            for (_, &tag) in sides.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
                // There is room for every side.
                let _ = members.push(tag);
            }
            sets.0.put(bits, tags.intern(&members, "slot_tag_root")?);
        }
        Ok(sets)
    }
}
