//! Typed generational handles.

use bytemuck::{Pod, Zeroable};

/// An index into a table, with the generation of the entry it was issued for. Live generations are odd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: u32,
}

impl Key {
    pub const NULL: Self = Self { index: 0, generation: 0 };

    pub const fn is_null(self) -> bool {
        self.generation == 0 && self.index == 0
    }

    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// The handle that refers to nothing.
            pub const NULL: Self = Self(Key::NULL);

            /// Whether this is [`Self::NULL`].
            pub const fn is_null(self) -> bool {
                self.0.is_null()
            }

            /// A number below the pool's capacity that no other live object of this type has, for the host's arrays.
            pub const fn index(self) -> u32 {
                self.0.index
            }

            /// The handle as one number, to store or send. Null is zero.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The handle that [`Self::to_bits`] came from. Any number is safe: calls refuse a handle that is not live.
            pub const fn from_bits(bits: u64) -> Self {
                Self(Key::from_bits(bits))
            }
        }
    )*};
}

handles! {
    /// A body: one of the host's actors. It may be a unit or a follower, a leader, and a team agent.
    Body
    /// A formation's definition.
    Formation
    /// A squad.
    Squad
    /// A role: the slot tags that a unit requires and prefers.
    Role
    /// A tag query.
    Query
    /// An ordered set of intent modifiers.
    ModifierSet
}
