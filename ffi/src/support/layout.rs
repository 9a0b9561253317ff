//! Which types may cross the boundary as raw bytes.

pub(crate) use bytemuck_derive::Pod;

/// A type without padding, for which any bytes are a valid value.
///
/// This is bytemuck's trait with raw pointers added. Its derive macro checks the layout at compile time, and
/// implements this trait when given `#[bytemuck(crate = "layout")]`.
///
/// # Safety
/// The type has no padding and no invalid bit pattern.
pub(crate) unsafe trait Pod: Copy + 'static {}

macro_rules! numbers {
    ($($number:ty)*) => {$(unsafe impl Pod for $number {})*};
}

numbers!(u8 i8 u16 i16 u32 i32 u64 i64 usize f32 f64);
unsafe impl<T: 'static> Pod for *const T {}
unsafe impl<T: 'static> Pod for *mut T {}
unsafe impl<T: Pod, const N: usize> Pod for [T; N] {}

/// A struct that later releases may extend at its end.
pub(crate) trait Growable: Pod {
    /// Its size in the release that introduced it. Pin this when a field is added: older hosts pass that size.
    const FIRST_SIZE: usize = size_of::<Self>();
}

/// The value whose bytes are all zero.
pub(crate) const fn zeroed<T: Pod>() -> T {
    // SAFETY: any bytes are a valid `T`.
    unsafe { core::mem::zeroed() }
}

/// No struct of ours will ever be larger, so a larger size is a mistake, such as an uninitialised `struct_size`.
const MAX_STRUCT_SIZE: usize = 4096;

/// What the checks need to know of a growable struct. Through it, all types share one copy of their code.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: usize,
    first_size: u16,
    align: u16,
}

impl Extent {
    pub const fn of<T: Growable>() -> Self {
        const { assert!(size_of::<T>() <= MAX_STRUCT_SIZE) };
        Self { size: size_of::<T>(), first_size: T::FIRST_SIZE as u16, align: align_of::<T>() as u16 }
    }

    /// Checks an array of `count` structs, and the `size` that the host gives for each.
    #[inline(never)]
    pub fn check(self, address: usize, size: usize, count: usize, name: &'static str) -> super::Result {
        let align = usize::from(self.align);
        let is_size = (self.first_size.into()..=MAX_STRUCT_SIZE).contains(&size) && size.is_multiple_of(align);
        super::require(
            is_size || count == 0,
            name,
            "its struct_size, size or element_size is not the sizeof of its type",
        )?;
        check_rows(address, align, size, count, name)
    }
}

/// Checks the address of `count` rows that lie `stride` bytes apart. With no rows, any address will do.
#[inline(never)]
pub(super) fn check_rows(
    address: usize,
    align: usize,
    stride: usize,
    count: usize,
    name: &'static str,
) -> super::Result {
    if count == 0 {
        return Ok(());
    }
    super::require(address != 0, name, "is null")?;
    super::require(address & align.wrapping_sub(1) == 0, name, "is not aligned for its type")?;
    let bytes = stride.checked_mul(count).filter(|&bytes| bytes <= isize::MAX as usize);
    super::require(bytes.and_then(|bytes| address.checked_add(bytes)).is_some(), name, "is larger than memory")
}

/// Checks a pointer to `count` packed values.
pub(super) fn check_array<T>(first: *const T, count: usize, name: &'static str) -> super::Result {
    check_rows(first.addr(), align_of::<T>(), size_of::<T>(), count, name)
}

/// Copies a struct into one of another size. It is cut short, or filled up with zeros.
#[inline(never)]
pub(super) unsafe fn resize(from: *const u8, from_size: usize, to: *mut u8, to_size: usize) {
    let shared = from_size.min(to_size);
    unsafe {
        to.copy_from_nonoverlapping(from, shared);
        if shared < to_size {
            to.add(shared).write_bytes(0, to_size - shared);
        }
    }
}
