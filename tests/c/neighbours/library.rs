//! Another Rust static library in the same host, with its own std, allocator and panic handler.

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_count_digits(number: u32) -> usize {
    std::panic::catch_unwind(|| number.to_string().len()).unwrap_or(0)
}
