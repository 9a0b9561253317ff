use core::ptr::{null, null_mut};
use std::vec::Vec;

use super::*;
use crate::*;

/// A descriptor that was released with two fields and has gained a third.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod)]
#[bytemuck(crate = "layout")]
struct Grown {
    struct_size: u32,
    old: u32,
    added: u32,
}

impl Growable for Grown {
    const FIRST_SIZE: usize = 8;
}

fn read_grown(words: &[u32]) -> Result<(u32, u32)> {
    unsafe { descriptor::<Grown>(words.as_ptr().cast(), "desc") }.map(|desc| (desc.old, desc.added))
}

#[test]
fn field_that_an_older_host_lacks_reads_as_zero() {
    assert_eq!(read_grown(&[8, 5, 99]), Ok((5, 0)));
}

#[test]
fn larger_descriptor_is_accepted_only_with_a_zero_tail() {
    assert_eq!(read_grown(&[20, 5, 6, 0, 0]), Ok((5, 6)));
    assert!(read_grown(&[20, 5, 6, 0, 1 << 31]).unwrap_err().cause().contains("does not know"));
}

#[test]
fn impossible_struct_sizes_are_refused() {
    for size in [0, 4, 10, 4100, u32::MAX] {
        assert!(read_grown(&[size, 0, 0]).unwrap_err().cause().contains("struct_size"), "{size}");
    }
}

#[test]
fn null_and_misaligned_pointers_are_named() {
    let words = [0u64; 2];
    let fault = |pointer| unsafe { value::<u64>(pointer, "x") }.unwrap_err().cause();
    assert_eq!(fault(null()), "is null");
    assert_eq!(fault(words.as_ptr().wrapping_byte_add(1)), "is not aligned for its type");
    assert_eq!(unsafe { slice::<u64>(null(), 0, "x") }, Ok(&[][..]));
    assert_eq!(unsafe { slice(words.as_ptr(), usize::MAX / 4, "x") }.unwrap_err().cause(), "is larger than memory");
}

#[test]
fn output_descriptor_takes_the_hosts_size() {
    for (size, expected) in [(8, [8, 1, 7, 7, 7]), (16, [16, 1, 2, 0, 7])] {
        let mut words = [7u32; 5];
        let out = unsafe { Out::<Grown>::descriptor(words.as_mut_ptr().cast(), size, "desc") };
        out.unwrap().set(Grown { struct_size: 0, old: 1, added: 2 });
        assert_eq!(words, expected);
    }
}

#[test]
fn arrays_advance_by_the_hosts_element_size() {
    let words = [1, 2, 3, 0, 4, 5, 6, 0u32];
    let items = unsafe { Items::<Grown>::new(words.as_ptr().cast(), 16, 2, "items") }.unwrap();
    let (mut older, mut count) = ([9u32; 5], 0);
    let out = unsafe { ItemsOut::<Grown>::growable(older.as_mut_ptr().cast(), 8, 2, &mut count, "items") };
    out.unwrap().list(items).unwrap();
    assert_eq!((older, count), ([1, 2, 4, 5, 9], 2));
}

#[test]
fn short_list_reports_the_count_that_it_needs() {
    let (mut room, mut count) = ([0u32; 3], 0);
    let listed = unsafe { ItemsOut::new(room.as_mut_ptr(), 2, &mut count, "list") }.unwrap().list(1..=5);
    assert_eq!((listed.unwrap_err().kind(), room, count), (ErrorKind::BufferTooSmall, [1, 2, 0], 5));
    unsafe { ItemsOut::<u32>::new(null_mut(), 0, &mut count, "list") }.unwrap().list(1..=4).unwrap();
    assert_eq!(count, 4);
}

#[test]
fn strings_are_utf8_and_never_cut() {
    assert_eq!(unsafe { text(c"Zoë".as_ptr(), "name") }, Ok("Zoë"));
    assert_eq!(unsafe { text(c"Zo\xeb".as_ptr(), "name") }.unwrap_err().cause(), "is not UTF-8");
    let (mut room, mut count) = ([1u8; 5], 0);
    let mut write = |capacity| {
        let out = unsafe { TextOut::new(room.as_mut_ptr().cast(), capacity, &mut count, "name") };
        (out.unwrap().set(["Zo", "ë"]).is_ok(), room, count)
    };
    assert_eq!(write(5), (true, *b"Zo\xc3\xab\0", 5));
    let (fits, [first, ..], needed) = write(4);
    assert_eq!((fits, first, needed), (false, 0, 5));
}

#[test]
fn columns_may_be_unaligned_and_leave_other_bytes_alone() {
    let mut bytes = [0xaau8; 1 + 2 * 13];
    let data = bytes[1..].as_mut_ptr().cast();
    let out = unsafe { ManipleVectorsOut { data, stride: 13, scalar: MANIPLE_SCALAR_F32 }.rows(2, "out") }.unwrap();
    for row in 0..3 {
        out.set_point(row, [row as f64, 0.5, -2.0]);
    }
    let column = ManipleVectors { data, stride: 13, scalar: MANIPLE_SCALAR_F32 };
    let points: Vec<_> = unsafe { column.rows(2, "in") }.unwrap().points().collect();
    assert_eq!(points, [[0.0, 0.5, -2.0], [1.0, 0.5, -2.0]]);
    assert_eq!([bytes[0], bytes[13], bytes[26]], [0xaa; 3]);
    assert!(unsafe { ManipleVectors { scalar: MANIPLE_SCALAR_F64, ..column }.rows(1, "in") }.is_err());
    assert!(unsafe { ManipleVectors { scalar: 2, ..column }.rows(1, "in") }.is_err());
}

#[test]
fn gate_admits_many_readers_or_one_writer() {
    let gate = Gate::new(1);
    assert_eq!(gate.read(|a| gate.read(|b| a + b)), Some(Some(2)));
    assert_eq!(gate.read(|_| gate.write(|_| ())), Some(None));
    assert_eq!(gate.write(|_| (gate.read(|_| ()), gate.write(|_| ()))), Some((None, None)));
    assert_eq!(gate.write(|value| *value), Some(1));
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn calls_keep_denormals_on_a_thread_that_flushes_them() {
    let flush_to_zero = if cfg!(target_arch = "x86_64") { 1 << 15 } else { 1 << 24 };
    let halve = || core::hint::black_box(core::hint::black_box(f32::MIN_POSITIVE) * 0.5).to_bits();
    let mut inside = 0;
    let after = FloatMode(FloatMode::DEFAULT.0 | flush_to_zero).run(&mut || {
        let call = || {
            inside = halve();
            Ok(())
        };
        unsafe { plain(null_mut(), call) };
        halve()
    });
    assert_eq!((inside, after), (1 << 22, 0));
}

#[test]
fn result_codes_are_the_numbers_of_the_error_kinds() {
    use ErrorKind::*;
    let pairs = [
        (InvalidArgument, MANIPLE_ERROR_INVALID_ARGUMENT),
        (StaleHandle, MANIPLE_ERROR_STALE_HANDLE),
        (Full, MANIPLE_ERROR_FULL),
        (BufferTooSmall, MANIPLE_ERROR_BUFFER_TOO_SMALL),
        (LimitExceeded, MANIPLE_ERROR_LIMIT_EXCEEDED),
        (NotFound, MANIPLE_ERROR_NOT_FOUND),
        (Conflict, MANIPLE_ERROR_CONFLICT),
        (InvalidState, MANIPLE_ERROR_INVALID_STATE),
        (Cycle, MANIPLE_ERROR_CYCLE),
        (NotAuthority, MANIPLE_ERROR_NOT_AUTHORITY),
        (Denied, MANIPLE_ERROR_DENIED),
        (Corrupt, MANIPLE_ERROR_CORRUPT),
        (Incompatible, MANIPLE_ERROR_INCOMPATIBLE),
    ];
    for (kind, code) in pairs {
        let mut error = zeroed::<ManipleError>();
        assert_eq!(unsafe { plain(&mut error, || Err(Error::new(kind, "radius", "is odd"))) }, code);
        assert_eq!((error.code, unsafe { text(error.message.as_ptr(), "") }), (code, Ok("radius: is odd")));
    }
}
