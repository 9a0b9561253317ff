//! Modifier sets and their bindings.

use super::World;
use crate::body::{GroupKind, MotionFlags};
use crate::error::{Error, ErrorKind, Result};
use crate::handle::ModifierSet;
use crate::intent::{Bound, Modifier, ModifierTarget};

fn bound((kind, index): (GroupKind, u32)) -> Bound {
    if kind == GroupKind::Squad { Bound::Squad(index) } else { Bound::Train(index) }
}

impl World<'_> {
    /// Makes a set of 1 to 64 modifiers that any number of groups and bodies can share.
    pub fn create_modifier_set(&mut self, modifiers: &[Modifier]) -> Result<ModifierSet> {
        self.create_modifier_set_from(modifiers.iter().copied().map(Ok), None)
    }

    /// Makes a set and binds it to `target`. It is destroyed when its last binding is released.
    pub fn bind_inline_modifiers(
        &mut self,
        target: impl Into<ModifierTarget>,
        modifiers: &[Modifier],
    ) -> Result<ModifierSet> {
        self.create_modifier_set_from(modifiers.iter().copied().map(Ok), Some(target.into()))
    }

    #[doc(hidden)]
    pub fn create_modifier_set_from(
        &mut self,
        modifiers: impl Iterator<Item = Result<Modifier>> + Clone,
        inline: Option<ModifierTarget>,
    ) -> Result<ModifierSet> {
        inline.map_or(Ok(()), |target| self.reserve_binding(target))?;
        let state = &mut self.state;
        let set = state.modifiers.create(modifiers, inline.is_some(), &state.space, &state.tags)?;
        inline.map_or(Ok(()), |target| self.bind_modifiers(target, set)).map(|()| set)
    }

    /// Destroys a set that is bound to nothing.
    pub fn destroy_modifier_set(&mut self, set: ModifierSet) -> Result {
        self.state.modifiers.destroy(set)
    }

    /// Applies a set to `target` in every step, after those bound earlier, until it is released or the target goes.
    pub fn bind_modifiers(&mut self, target: impl Into<ModifierTarget>, set: ModifierSet) -> Result {
        let target = target.into();
        self.state.modifiers.sets.get(set.0).ok_or(Error::stale("set"))?;
        self.reserve_binding(target)?;
        let owner = match target {
            ModifierTarget::Group(group) => bound(self.state.open_group(group)?),
            ModifierTarget::Body(body) => Bound::Body(body.index()),
        };
        self.state.modifiers.bind(owner, set)?;
        self.note_bindings(target)
    }

    /// Undoes one binding of a set to `target`.
    pub fn release_modifiers(&mut self, target: impl Into<ModifierTarget>, set: ModifierSet) -> Result {
        let target = target.into();
        let owner =
            self.find_target(target)?.ok_or(Error::new(ErrorKind::NotFound, "set", "is not bound to this target"))?;
        self.state.modifiers.release(owner, set)?;
        self.note_bindings(target)
    }

    fn find_target(&self, target: ModifierTarget) -> Result<Option<Bound>> {
        match target {
            ModifierTarget::Group(group) => Ok(self.state.find_group(group)?.map(bound)),
            ModifierTarget::Body(body) => {
                self.state.bodies.motion(body, "body").map(|_| Some(Bound::Body(body.index())))
            }
        }
    }

    fn reserve_binding(&mut self, target: ModifierTarget) -> Result {
        match self.find_target(target)? {
            Some(owner) => self.state.modifiers.reserve_binding(owner),
            None => self.state.reserve_group().and(self.state.modifiers.on_trains.reserve(1)),
        }
    }

    /// Keeps the flag by which a step skips the bodies that have no modifiers.
    fn note_bindings(&mut self, target: ModifierTarget) -> Result {
        if let ModifierTarget::Body(body) = target {
            let any = !self.state.modifiers.bound(Bound::Body(body.index())).is_empty();
            self.state.bodies.motion_mut(body, "body")?.flags.set(MotionFlags::MODIFIED, any);
        }
        Ok(())
    }
}
