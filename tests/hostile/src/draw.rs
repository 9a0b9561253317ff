//! Draws one call's arguments from bytes, with at most one fault, and judges the result.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::slice::from_raw_parts;

use maniple_ffi::*;

use crate::calls::Call;
use crate::growth::first_size;
use crate::handles::{Handle, Kind};
use crate::invariants::{audit, is_as_it_was, is_busy, message, rollback_copy};
use crate::memory::Block;
use crate::meshes::info;
use crate::stage::{Side, Stage};
use Verdict::{Accept, Either, Refuse};

/// What a call that would have succeeded must do about a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Refuse,
    Accept,
    Either,
}

/// Spoils the `site`th value that a call draws, in the `way`th of the ways that it can be spoilt.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub site: usize,
    pub way: usize,
}

/// How a call went.
#[derive(Default)]
pub struct Outcome {
    pub code: ManipleResult,
    /// The number of ways at each site.
    pub sites: Vec<usize>,
    /// The fault's description and verdict, and the type that it was in.
    pub met: Option<(&'static str, Verdict, &'static str)>,
}

/// What outputs hold before a call, and what stands for an input that was never set.
const JUNK: u8 = 0xCD;

/// Takes a byte from the front. Past the end, all are zero.
pub fn take(bytes: &mut &[u8]) -> u8 {
    bytes.split_off_first().copied().unwrap_or(0)
}

pub struct Draw<'d, 'b> {
    pub stage: &'d mut Stage,
    pub side: Side,
    bytes: &'d mut &'b [u8],
    fault: Option<Fault>,
    outcome: Outcome,
    /// Faults need not fail the call: they are in a batch's row, or in a field that may go unused.
    lenient: bool,
    inputs: Vec<Block>,
    outputs: Vec<Block>,
    /// The element size and the length of the last struct or array.
    pub size: usize,
    pub count: usize,
    made: Option<(Kind, *mut u64)>,
    /// A step or a batch was begun for the call, so the hash moves whatever the call does.
    pub stepping: bool,
}

impl Stage {
    /// Makes a call with arguments drawn from the front of `bytes`, and checks what must hold after any call.
    pub fn make(&mut self, call: &Call, side: Side, bytes: &mut &[u8], fault: Option<Fault>) -> Outcome {
        let (world, outcome, inputs, outputs) = (self.world(side), Outcome::default(), Vec::new(), Vec::new());
        let (before, lenient, stepping) = (rollback_copy(world), false, false);
        let ground_before = info(self.ground()).hash;
        let mut draw = Draw {
            stage: self,
            side,
            bytes,
            fault,
            outcome,
            lenient,
            inputs,
            outputs,
            size: 0,
            count: 0,
            made: None,
            stepping,
        };
        let code = (call.make)(&mut draw);
        let context = (call.name, side, code, draw.outcome.met);
        if code == MANIPLE_ERROR_FULL && !call.name.starts_with("maniple_ground_") {
            assert!(message(world).contains("capacities."), "{context:?} names no capacity: {}", message(world));
        }
        if is_busy(world) {
            let ends = unsafe { [maniple_step_finish(world), maniple_positions_finish(world, std::ptr::null_mut())] };
            assert!(ends.contains(&MANIPLE_OK), "{context:?} left the world busy");
        }
        let untouched = rollback_copy(world) == before;
        if code == MANIPLE_OK {
            if let Some((kind, bits)) = draw.made.filter(|(_, bits)| !bits.is_null()) {
                draw.stage.known.add(kind, unsafe { bits.read_unaligned() });
            }
        } else {
            let is_same = untouched || draw.stepping || is_as_it_was(world, &before);
            assert!(is_same, "{context:?} failed, but changed the world");
            assert_eq!(info(draw.stage.ground()).hash, ground_before, "{context:?} failed, but changed the ground");
            let is_junk = |block: &Block| unsafe { from_raw_parts(block.start, block.size) } == vec![JUNK; block.size];
            let may_write = code == MANIPLE_ERROR_BUFFER_TOO_SMALL || draw.stage.leave_outputs_unset;
            assert!(may_write || draw.outputs.iter().all(is_junk), "{context:?} failed, but wrote an output");
        }
        // Most calls change nothing, and then the last audit stands.
        if !untouched {
            audit(world, &context);
        }
        let removal = unsafe { maniple_ground_remove_tile(draw.stage.ground(), 99, null_mut()) };
        assert_eq!(removal, MANIPLE_ERROR_NOT_FOUND, "{context:?} left the ground busy");
        Outcome { code, ..draw.outcome }
    }
}

impl Draw<'_, '_> {
    /// A number below `bound`, which is at most 256.
    pub fn pick(&mut self, bound: usize) -> usize {
        usize::from(take(self.bytes)) % bound
    }

    pub fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.pick(values.len())]
    }

    /// Up to `most` values.
    pub fn some<T>(&mut self, most: usize, each: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.pick(most + 1);
        self.times(count, each)
    }

    pub fn times<T>(&mut self, count: usize, mut each: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| each(self)).collect()
    }

    /// A site: gives `good`, or one of `ways` if the call's fault is here.
    pub fn spoil<T: Copy>(&mut self, good: T, ways: &[(&'static str, Verdict, T)]) -> T {
        self.spoil_in::<T, T>(good, ways)
    }

    fn spoil_in<Of, T: Copy>(&mut self, good: T, ways: &[(&'static str, Verdict, T)]) -> T {
        let fault = self.fault.filter(|fault| fault.site == self.outcome.sites.len());
        self.outcome.sites.push(ways.len());
        let Some(fault) = fault else { return good };
        let (name, verdict, value) = ways[fault.way % ways.len()];
        let verdict = if self.lenient && verdict == Refuse { Either } else { verdict };
        self.outcome.met = Some((name, verdict, std::any::type_name::<Of>()));
        value
    }

    pub fn leniently<T>(&mut self, is_lenient: bool, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.lenient;
        self.lenient |= is_lenient;
        let value = draw(self);
        self.lenient = outer;
        value
    }

    pub fn world(&mut self) -> *mut ManipleWorld {
        let (world, blank) = (self.stage.world(self.side), self.stage.blank.start.cast());
        let ways = [
            ("null", Refuse, null_mut()),
            ("misaligned", Refuse, world.wrapping_byte_add(1)),
            ("unmade", Refuse, blank),
        ];
        self.spoil(world, &ways)
    }

    /// A number from `low` to `high`; now and then, one that is finite but extreme.
    pub fn double(&mut self, low: f64, high: f64) -> f64 {
        const EXTREMES: [f64; 12] = [0.0, -0.0, 1e-42, 1e-20, 1e-4, 999.0, 1e4, 1e6, -1e6, 9e9, -9e9, 3e38];
        let good = match self.pick(256) {
            255 => self.one_of(&EXTREMES),
            part => low + (high - low) * part as f64 / 254.0,
        };
        let ways = [
            ("NaN", Refuse, f64::NAN),
            ("infinite", Refuse, f64::INFINITY),
            ("minus infinite", Refuse, f64::NEG_INFINITY),
            ("1e300", Refuse, 1e300),
            ("huge", Either, 3e38),
            ("large", Either, 1e6),
            ("tiny", Either, 1e-42),
            ("zero", Either, 0.0),
            ("negative", Either, -1.0),
        ];
        self.spoil(good, &ways)
    }

    pub fn float(&mut self, low: f64, high: f64) -> f32 {
        self.double(low, high) as f32
    }

    pub fn vector(&mut self, reach: f64) -> [f32; 3] {
        [self.float(-reach, reach), self.float(-reach, reach), self.float(0.0, reach / 16.0)]
    }

    pub fn point(&mut self) -> [f64; 3] {
        [self.double(-20.0, 20.0), self.double(-20.0, 20.0), self.double(0.0, 1.0)]
    }

    /// A value of an enum with `count` values, or a set of flags below `count`.
    pub fn choice(&mut self, count: u32) -> u32 {
        let good = self.pick(count as usize) as u32;
        self.spoil(good, &[("first unknown value", Refuse, count), ("unknown value", Refuse, u32::MAX)])
    }

    pub fn boolean(&mut self) -> u32 {
        self.choice(2)
    }

    pub fn reserved(&mut self) -> u32 {
        self.spoil(0, &[("reserved", Refuse, 1)])
    }

    /// A count or an id, which has no unknown values.
    pub fn number(&mut self, bound: usize) -> u32 {
        let good = self.pick(bound) as u32;
        self.spoil(good, &[("zero", Either, 0), ("4,096", Either, 4096), ("largest", Either, u32::MAX)])
    }

    pub fn tag(&mut self) -> ManipleTag {
        let good = 1 + self.pick(self.stage.tags.into()) as ManipleTag;
        self.spoil(good, &[("no tag", Either, 0), ("unknown tag", Refuse, ManipleTag::MAX)])
    }

    fn handle_or_null<T: Handle>(&mut self, null: Verdict) -> T {
        let index = self.pick(256);
        let (known, kind) = (&self.stage.known, T::KIND as usize);
        let (good, [near, far]) = (known.live[kind][index % known.live[kind].len()], known.foreign[kind]);
        let ways = [
            ("null", null, 0),
            ("stale", Refuse, known.stale[kind]),
            ("another world's", Either, near),
            ("a larger world's", Refuse, far),
            ("all ones", Refuse, u64::MAX),
        ];
        T::from_bits(self.spoil_in::<T, _>(good, &ways))
    }

    pub fn handle<T: Handle>(&mut self) -> T {
        self.handle_or_null(Refuse)
    }

    /// A handle that may be null.
    pub fn filter<T: Handle>(&mut self) -> T {
        if self.pick(3) == 1 { self.handle_or_null(Either) } else { T::from_bits(0) }
    }

    /// A copy that lasts for the call, and is never at fault.
    pub fn keep<T: Copy>(&mut self, items: &[T]) -> *mut T {
        let block = Block::new(size_of_val(items));
        let start = block.start.cast::<T>();
        unsafe { start.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.inputs.push(block);
        start
    }

    /// Room for `count` structs, `size` bytes apart, and where it starts if that is not null.
    fn place<T>(&mut self, size: usize, count: usize, optional: bool) -> (Block, *mut u8) {
        let null = if optional || count == 0 { Either } else { Refuse };
        let misaligned = if align_of::<T>() == 1 {
            Accept
        } else if count == 0 {
            Either
        } else {
            Refuse
        };
        let shift = self.spoil_in::<T, _>(Some(0), &[("null", null, None), ("misaligned", misaligned, Some(1))]);
        let block = Block::new(size * count + shift.unwrap_or(0));
        let start = shift.map_or(null_mut(), |shift| block.start.wrapping_add(shift));
        (self.size, self.count) = (size, count);
        (block, start)
    }

    /// The size to state for a struct that may grow, and the byte to fill any excess with.
    fn stated_size<T>(&mut self, count: usize, is_input: bool) -> (usize, u8) {
        let (size, refuse) = (size_of::<T>(), if count == 0 { Either } else { Refuse });
        let first = first_size::<T>();
        let ways = [
            ("size 4", refuse, (4, 0)),
            ("short", refuse, (first - align_of::<T>(), 0)),
            // An input loses its later fields, which the earlier ones may need.
            ("as first released", if is_input { Either } else { Accept }, (first, 0)),
            ("odd size", refuse, (size + 1, 0)),
            ("oversized", Accept, (size + 64, 0)),
            ("oversized with a field set", if is_input { refuse } else { Accept }, (size + 64, 1)),
            ("absurd size", refuse, (8192, 0)),
        ];
        self.spoil_in::<T, _>((size, 0), &ways)
    }

    fn lay_out<T: Copy>(&mut self, items: &[T], (size, excess): (usize, u8), optional: bool) -> *mut T {
        let (block, start) = self.place::<T>(size, items.len(), optional);
        let unset = self.spoil_in::<T, _>(false, &[("never set", Either, true)]);
        self.inputs.push(block);
        if start.is_null() {
            return null_mut();
        }
        if unset {
            unsafe { start.write_bytes(JUNK, size * items.len()) };
        } else if size == size_of::<T>() {
            unsafe { start.copy_from_nonoverlapping(items.as_ptr().cast(), size_of_val(items)) };
        } else {
            unsafe { start.write_bytes(excess, size * items.len()) };
            for (row, item) in items.iter().enumerate() {
                let from = (&raw const *item).cast();
                unsafe { start.add(row * size).copy_from_nonoverlapping(from, size.min(size_of::<T>())) };
            }
        }
        start.cast()
    }

    /// A packed array.
    pub fn array<T: Copy>(&mut self, items: &[T]) -> *const T {
        self.lay_out(items, (size_of::<T>(), 0), false)
    }

    /// An array of structs that may grow.
    pub fn elements<T: Copy>(&mut self, items: &[T]) -> *const T {
        let size = self.stated_size::<T>(items.len(), true);
        self.lay_out(items, size, false)
    }

    /// A struct that starts with `struct_size`, which this sets.
    pub fn desc<T: Copy>(&mut self, mut desc: T) -> *const T {
        let size = self.stated_size::<T>(1, true);
        unsafe { (&raw mut desc).cast::<u32>().write(size.0 as u32) };
        self.lay_out(&[desc], size, false)
    }

    /// An input that may be left out. A null one is no fault.
    pub fn optional<T>(&mut self, draw: impl FnOnce(&mut Self) -> *const T) -> *const T {
        let met = self.outcome.met;
        let pointer = if self.pick(2) == 0 { draw(self) } else { std::ptr::null() };
        if pointer.is_null() && met.is_none() {
            self.outcome.met = None;
        }
        pointer
    }

    pub fn text(&mut self, choices: &[&str]) -> *const c_char {
        let good = [self.one_of(choices).as_bytes(), b"\0"].concat();
        let ways: [(_, _, Option<&[u8]>); 4] = [
            ("null", Refuse, None),
            ("not UTF-8", Refuse, Some(b"A\xFF\0")),
            ("endless", Refuse, Some(&[b'A'; 1 << 16])),
            ("empty", Either, Some(b"\0")),
        ];
        self.spoil(Some(&good[..]), &ways).map_or(null_mut(), |bytes| self.keep(bytes)).cast()
    }

    fn room<T>(&mut self, size: usize, count: usize, optional: bool) -> *mut T {
        let (block, start) = self.place::<T>(size, count, optional);
        if !self.stage.leave_outputs_unset {
            unsafe { block.start.write_bytes(JUNK, block.size) };
        }
        self.outputs.push(block);
        start.cast()
    }

    pub fn out<T>(&mut self) -> *mut T {
        self.room(size_of::<T>(), 1, false)
    }

    pub fn optional_out<T>(&mut self) -> *mut T {
        self.room(size_of::<T>(), 1, true)
    }

    /// The one output that a failed call writes. A call that succeeds need not look at it.
    pub fn error(&mut self) -> *mut ManipleError {
        let error = self.leniently(true, Self::optional_out);
        self.inputs.extend(self.outputs.pop());
        error
    }

    /// The output of a new handle, which later calls may be given.
    pub fn made<T: Handle>(&mut self) -> *mut T {
        let handle = self.out::<T>();
        self.made = Some((T::KIND, handle.cast()));
        handle
    }

    /// An output that may grow.
    pub fn sized<T>(&mut self) -> *mut T {
        let (size, _) = self.stated_size::<T>(1, false);
        self.room(size, 1, false)
    }

    /// A packed output array.
    pub fn list<T>(&mut self) -> *mut T {
        let capacity = self.one_of(&[64, 0, 1, 3]);
        self.room(size_of::<T>(), capacity, false)
    }

    /// An output array of structs that may grow.
    pub fn sized_list<T>(&mut self) -> *mut T {
        let capacity = self.one_of(&[300, 0, 1, 3]);
        let (size, _) = self.stated_size::<T>(capacity, false);
        self.room(size, capacity, false)
    }

    /// Room for `needed` bytes.
    pub fn buffer(&mut self, needed: usize) -> *mut c_void {
        let short = if needed == 0 { Either } else { Refuse };
        let bytes = self.spoil(needed, &[("half the bytes", short, needed / 2), ("more bytes", Accept, needed + 9)]);
        self.room::<u8>(1, bytes, false).cast()
    }

    /// Working memory, which even a failed call may write.
    pub fn scratch(&mut self, needed: usize) -> *mut c_void {
        let scratch = self.buffer(needed);
        self.inputs.extend(self.outputs.pop());
        scratch
    }

    /// The address and the stride of a column of `items`, which may have any alignment.
    pub fn column_of<T: Copy>(&mut self, items: &[T], optional: bool) -> (*mut c_void, usize) {
        let (size, short) = (size_of::<T>(), if items.is_empty() || size_of::<T>() == 1 { Either } else { Refuse });
        let stride = self.spoil_in::<T, _>(0, &[("odd stride", Accept, size + 3), ("short stride", short, size - 1)]);
        let step = stride.max(size);
        let mut bytes = vec![0u8; items.len() * step];
        for (row, item) in bytes.chunks_mut(step).zip(items) {
            unsafe { row.as_mut_ptr().cast::<T>().write_unaligned(*item) };
        }
        (self.lay_out(&bytes, (1, 0), optional).cast(), stride)
    }
}
