//! Turns the C interface into a final artefact, which is the only place where a panic handler may live.

#![no_std]

extern crate maniple_ffi;
#[cfg(not(all(feature = "freestanding", panic = "abort")))]
extern crate std;

/// Nothing else calls `abort`, so an optimised library that does not import it has no path to a panic.
#[cfg(all(feature = "freestanding", panic = "abort"))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    #[cfg_attr(unix, link(name = "c"))]
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    // Keeps the source position of each panic in the object, where `cargo pack` finds it for its report.
    core::hint::black_box(info);
    abort()
}
