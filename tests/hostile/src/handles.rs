//! The handles that calls are given: live, stale and foreign ones of each kind.

use std::ffi::CString;
use std::ptr::null;

use maniple_ffi::*;

use crate::memory::{World, defaults, ok, zero};

pub trait Handle: Copy {
    const KIND: Kind;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! kinds {
    ($($kind:ident: $handle:ident, $destroy:ident;)*) => {
        #[derive(Clone, Copy)]
        pub enum Kind { $($kind),* }

        const KINDS: [Kind; 6] = [$(Kind::$kind),*];

        fn destroy(world: *mut ManipleWorld, kind: Kind, bits: u64) {
            let code = match kind { $(Kind::$kind => unsafe { $destroy(world, $handle { bits }) }),* };
            assert_eq!(code, MANIPLE_OK);
        }

        $(impl Handle for $handle {
            const KIND: Kind = Kind::$kind;
            fn from_bits(bits: u64) -> Self {
                Self { bits }
            }
        })*
    };
}

kinds! {
    Body: ManipleBody, maniple_body_destroy;
    Squad: ManipleSquad, maniple_squad_destroy;
    Formation: ManipleFormation, maniple_formation_destroy;
    Role: ManipleRole, maniple_role_destroy;
    Query: ManipleQuery, maniple_query_destroy;
    Modifiers: ManipleModifierSet, maniple_modifiers_destroy;
}

/// Makes a plain object. `number` tells formations apart, and picks their shape.
pub fn create(world: *mut ManipleWorld, kind: Kind, number: u32) -> u64 {
    let id = CString::new(format!("formation{number}")).unwrap();
    let desc = ManipleFormationDesc { id: id.as_ptr(), ..defaults(maniple_formation_desc_defaults) };
    let shape = ManipleShape { kind: number % 13, count: 6, ..defaults(maniple_shape_defaults) };
    ok(|bits: *mut u64| unsafe {
        match kind {
            Kind::Body => maniple_body_create(world, [0.0; 3].as_ptr().cast(), null(), bits.cast()),
            Kind::Squad => maniple_squad_create(world, &defaults(maniple_squad_desc_defaults), bits.cast()),
            Kind::Formation => maniple_formation_create_from_shape(world, &desc, &shape, bits.cast()),
            Kind::Role => maniple_role_create(world, null(), 0, null(), 0, bits.cast()),
            Kind::Query => maniple_query_parse(world, c"all()".as_ptr(), bits.cast()),
            Kind::Modifiers => {
                maniple_modifiers_create(world, &zero(), size_of::<ManipleModifier>(), 1, null(), bits.cast())
            }
        }
    })
}

/// Makes and destroys one object of each kind. A replica makes no squads.
pub fn make_stale(world: *mut ManipleWorld, is_replica: bool) -> [u64; 6] {
    KINDS.map(|kind| match kind {
        Kind::Squad if is_replica => 0,
        _ => {
            let bits = create(world, kind, 0);
            destroy(world, kind, bits);
            bits
        }
    })
}

#[derive(Clone, Default)]
pub struct Known {
    /// Every handle that was made. Calls may have destroyed some since.
    pub live: [Vec<u64>; 6],
    pub stale: [u64; 6],
    /// One that may name an object here too, and one from past the end of the pools.
    pub foreign: [[u64; 2]; 6],
}

impl Known {
    pub fn new(stale: [u64; 6]) -> Self {
        let room = ManipleCapacities { roles: 64, queries: 64, formations: 64, modifiers: 64, ..World::room(512) };
        let other = World::new(&room, false);
        let foreign = KINDS.map(|kind| {
            let made: Vec<_> = (0..64).map(|number| create(other.raw, kind, number)).collect();
            [made[1], made[63]]
        });
        Self { stale, foreign, ..Self::default() }
    }

    pub fn add(&mut self, kind: Kind, bits: u64) {
        self.live[kind as usize].push(bits);
    }

    pub fn all<T: Handle>(&self) -> Vec<T> {
        self.live[T::KIND as usize].iter().copied().map(T::from_bits).collect()
    }
}
