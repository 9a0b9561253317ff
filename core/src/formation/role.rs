//! Roles: the slot tags that a unit requires and prefers.

use bytemuck::{Pod, Zeroable};

use crate::error::{Error, ErrorKind, Result};
use crate::handle::Role;
use crate::memory::{Carver, SliceExt, Table, image};
use crate::tags::{Tag, TagSet, Tags};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RoleRecord {
    pub requires: TagSet,
    pub prefers: TagSet,
    /// How many bodies have it.
    pub holders: u32,
}

/// A body refers to its role by a link: the role's index plus one, or zero for none.
pub(crate) struct Roles<'a> {
    pub table: Table<'a, RoleRecord>,
}

image!(Roles<'_>: table);

impl<'a> Roles<'a> {
    pub fn new(carver: &mut Carver<'a>, capacity: u32) -> Self {
        Self { table: Table::new(carver, capacity, "capacities.roles") }
    }

    pub fn create(&mut self, tags: &mut Tags<'_>, requires: &[Tag], prefers: &[Tag]) -> Result<Role> {
        self.table.reserve(1)?;
        let [requires, prefers] = tags.intern_all([(requires, "requires"), (prefers, "prefers")])?;
        self.table.insert(RoleRecord { requires, prefers, holders: 0 }).map(Role)
    }

    pub fn destroy(&mut self, tags: &mut Tags<'_>, role: Role) -> Result {
        let record = *self.table.get(role.0).ok_or(Error::stale("role"))?;
        if record.holders > 0 {
            return Err(Error::new(ErrorKind::InvalidState, "role", "a body still has it"));
        }
        tags.release(record.requires);
        tags.release(record.prefers);
        self.table.remove(role.0);
        Ok(())
    }

    /// Checks a handle that may be null.
    pub fn link(&self, role: Role) -> Result<u16> {
        match self.table.contains(role.0) {
            true => Ok((role.index() + 1) as u16),
            false if role.is_null() => Ok(0),
            false => Err(Error::stale("role")),
        }
    }

    pub fn handle(&self, link: u16) -> Role {
        link.checked_sub(1).map_or(Role::NULL, |index| Role(self.table.key_at(index.into())))
    }

    /// Counts one body as having gone from one role to another.
    pub fn exchange(&mut self, old: u16, new: u16) {
        for (link, change) in [(old, -1), (new, 1)] {
            if let Some(record) = self.table.items_mut().get_mut(usize::from(link).wrapping_sub(1)) {
                record.holders = record.holders.saturating_add_signed(change);
            }
        }
    }

    /// How many of the role's preferred tags a slot has, or `None` if it lacks a required one.
    #[inline]
    pub fn fit(&self, tags: &Tags<'_>, link: u16, slot: TagSet) -> Option<u8> {
        if link == 0 {
            return Some(0);
        }
        let role = self.table.items().at(usize::from(link) - 1);
        let allowed = tags.count(slot, role.requires) as usize == tags.members(role.requires).len();
        allowed.then(|| tags.count(slot, role.prefers).min(255) as u8)
    }
}
