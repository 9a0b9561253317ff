//! Little-endian bytes and their checksum, for snapshots and deltas.

use twox_hash::XxHash64;

use crate::error::{Error, ErrorKind, Result};
use crate::memory::SliceExt;

/// XXH64. Stored formats depend on it, so it never changes.
///
/// The crate's streaming form has a panic path. To cover several pieces, seed each with the result of the one before.
#[inline(never)]
pub(crate) fn checksum(seed: u64, bytes: &[u8]) -> u64 {
    XxHash64::oneshot(seed, bytes)
}

/// Appends to a buffer. It counts what does not fit, so an empty buffer measures.
pub(crate) struct Writer<'b> {
    buffer: &'b mut [u8],
    written: usize,
}

impl<'b> Writer<'b> {
    pub const fn new(buffer: &'b mut [u8]) -> Self {
        Self { buffer, written: 0 }
    }

    /// The bytes so far, with those that did not fit.
    pub const fn written(&self) -> usize {
        self.written
    }

    #[inline(never)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.patch(self.written, bytes);
        self.written = self.written.saturating_add(bytes.len());
    }

    /// Overwrites earlier bytes, such as a length that was not known yet.
    #[inline(never)]
    pub fn patch(&mut self, at: usize, bytes: &[u8]) {
        self.buffer.get_mut(at..).unwrap_or_default().copy_in(bytes);
    }

    /// Appends the checksum of everything so far, as 8 bytes.
    pub fn seal(&mut self) {
        self.u64(checksum(0, self.buffer.front(self.written)));
    }
}

/// Takes from the front of some bytes. Reading past their end fails as corrupt.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'b> {
    rest: &'b [u8],
    /// The argument that errors name.
    argument: &'static str,
}

impl<'b> Reader<'b> {
    pub const fn new(bytes: &'b [u8], argument: &'static str) -> Self {
        Self { rest: bytes, argument }
    }

    /// A reader of what came before [`Writer::seal`], if the checksum holds.
    pub fn unseal(bytes: &'b [u8], argument: &'static str) -> Result<Self> {
        match bytes.split_last_chunk() {
            Some((body, sum)) if checksum(0, body) == u64::from_le_bytes(*sum) => Ok(Self::new(body, argument)),
            _ => Err(Error::new(ErrorKind::Corrupt, argument, "is truncated or damaged: its checksum is wrong")),
        }
    }

    /// What is still to be read.
    pub const fn rest(&self) -> &'b [u8] {
        self.rest
    }

    pub const fn corrupt(&self, cause: &'static str) -> Error {
        Error::new(ErrorKind::Corrupt, self.argument, cause)
    }

    pub fn bytes(&mut self, count: usize) -> Result<&'b [u8]> {
        self.rest.split_off(..count).ok_or(self.corrupt("is truncated"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (front, rest) = self.rest.split_first_chunk().ok_or(self.corrupt("is truncated"))?;
        self.rest = rest;
        Ok(*front)
    }
}

macro_rules! numbers {
    ($($number:ident)*) => {
        impl Writer<'_> {
            $(pub fn $number(&mut self, value: $number) {
                self.bytes(&value.to_le_bytes());
            })*
        }

        impl Reader<'_> {
            $(pub fn $number(&mut self) -> Result<$number> {
                self.array().map($number::from_le_bytes)
            })*
        }
    };
}
numbers!(u8 u16 u32 u64 f32 f64);

impl Writer<'_> {
    /// Unsigned LEB128: seven bits a byte, lowest first, with the top bit set in all but the last.
    #[inline(never)]
    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.u8(value as u8 | 0x80);
            value >>= 7;
        }
        self.u8(value as u8);
    }
}

impl Reader<'_> {
    fn varint_of(&mut self, bits: u32) -> Result<u64> {
        let mut value = 0u128;
        for shift in (0..10).map(|byte| 7 * byte) {
            let byte = self.u8()?;
            value |= u128::from(byte & 0x7F) << shift;
            if byte < 0x80 && value >> bits == 0 {
                return Ok(value as u64);
            }
        }
        Err(self.corrupt("has a number that is too large"))
    }

    #[inline(never)]
    pub fn varint(&mut self) -> Result<u64> {
        self.varint_of(64)
    }

    #[inline(never)]
    pub fn varint32(&mut self) -> Result<u32> {
        self.varint_of(32).map(|value| value as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_is_xxh64() {
        assert_eq!([checksum(0, b""), checksum(0, b"abc")], [0xEF46_DB37_51D8_E999, 0x44BC_2CF5_AD77_0999]);
    }

    #[test]
    fn sealed_numbers_are_little_endian_and_any_flipped_bit_is_noticed() {
        let mut bytes = [0; 14];
        let mut out = Writer::new(&mut bytes);
        out.u16(0x0201);
        out.u32(0x0605_0403);
        out.seal();
        assert_eq!((out.written(), &bytes[..6]), (14, &[1, 2, 3, 4, 5, 6][..]));
        let mut from = Reader::unseal(&bytes, "bytes").unwrap();
        assert_eq!((from.u16(), from.u32(), from.u16().is_err()), (Ok(0x0201), Ok(0x0605_0403), true));
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes;
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(Reader::unseal(&damaged, "bytes").is_err());
        }
    }
}
