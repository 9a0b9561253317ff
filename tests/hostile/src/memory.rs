//! Memory as a C host has it, and small helpers for calling the interface.

use std::alloc::{Layout, alloc, dealloc};
use std::ptr::null_mut;

use maniple_ffi::*;

/// An uninitialised allocation of an exact size, so that a memory checker sees any access past its end.
pub struct Block {
    pub start: *mut u8,
    pub size: usize,
}

impl Block {
    fn layout(size: usize) -> Layout {
        Layout::from_size_align(size.max(1), 16).unwrap()
    }

    pub fn new(size: usize) -> Self {
        let start = unsafe { alloc(Self::layout(size)) };
        assert!(!start.is_null());
        Self { start, size }
    }

    pub fn zeroed(size: usize) -> Self {
        let block = Self::new(size);
        unsafe { block.start.write_bytes(0, size) };
        block
    }

    pub fn copy(&self) -> Self {
        let copy = Self::new(self.size);
        copy.copy_from(self);
        copy
    }

    /// Copies a block of the same size, initialised or not.
    pub fn copy_from(&self, other: &Self) {
        assert_eq!(self.size, other.size);
        unsafe { self.start.copy_from_nonoverlapping(other.start, self.size) };
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        unsafe { dealloc(self.start, Self::layout(self.size)) };
    }
}

/// A world, with the block that holds it.
pub struct World {
    pub raw: *mut ManipleWorld,
    pub(crate) block: Block,
}

impl World {
    /// A world in metres, with Z up.
    pub fn new(capacities: &ManipleCapacities, replica: bool) -> Self {
        let (space, replica) = (maniple_space(MANIPLE_SPACE_Z_UP), replica.into());
        let struct_size = size_of::<ManipleWorldDesc>() as u32;
        let desc = ManipleWorldDesc { struct_size, space, replica, capacities, ..zero() };
        let block = Block::new(ok(|bytes| unsafe { maniple_world_size(&desc, bytes, null_mut()) }));
        let raw = ok(|world| unsafe { maniple_world_init(block.start.cast(), block.size, &desc, world, null_mut()) });
        Self { raw, block }
    }

    /// The default capacities for this many bodies.
    pub fn room(bodies: u32) -> ManipleCapacities {
        ok(|room| unsafe { maniple_capacities_defaults(room, size_of::<ManipleCapacities>(), bodies) })
    }
}

/// Only for the interface's own types, for which all zeros is a value.
pub fn zero<T: Copy>() -> T {
    unsafe { std::mem::zeroed() }
}

/// The output of a call that has to succeed.
#[track_caller]
pub fn ok<T: Copy>(call: impl FnOnce(*mut T) -> ManipleResult) -> T {
    let mut output = zero();
    assert_eq!(call(&mut output), MANIPLE_OK);
    output
}

/// What a defaults function gives, in metres.
pub fn defaults<T: Copy>(fill: unsafe extern "C" fn(*mut T, usize, f32) -> ManipleResult) -> T {
    ok(|output| unsafe { fill(output, size_of::<T>(), 1.0) })
}

/// All that a call lists. It is given the array, the size of an element, the capacity and the count.
#[track_caller]
pub fn list<T: Copy>(call: impl Fn(*mut T, usize, usize, *mut usize) -> ManipleResult) -> Vec<T> {
    let mut items = vec![zero(); ok(|count| call(null_mut(), size_of::<T>(), 0, count))];
    assert_eq!(ok(|count| call(items.as_mut_ptr(), size_of::<T>(), items.len(), count)), items.len());
    items
}

/// The bytes that a call writes into ample room. Measuring them first would take as long again.
pub fn saved(write: impl FnOnce(*mut std::ffi::c_void, usize, *mut usize) -> ManipleResult) -> Vec<u8> {
    let mut bytes = Vec::<u8>::with_capacity(100_000);
    let used = ok(|used| write(bytes.as_mut_ptr().cast(), bytes.capacity(), used));
    unsafe { bytes.set_len(used) };
    bytes
}

/// The bytes that a call writes, after asking how many it needs.
pub fn stored(
    size: impl FnOnce(*mut usize) -> ManipleResult,
    write: impl FnOnce(*mut std::ffi::c_void, usize, *mut usize) -> ManipleResult,
) -> Option<Vec<u8>> {
    let mut needed = 0;
    (size(&mut needed) == MANIPLE_OK).then(|| {
        let mut bytes = vec![0u8; needed];
        let used = ok(|used| write(bytes.as_mut_ptr().cast(), needed, used));
        bytes.truncate(used);
        bytes
    })
}
