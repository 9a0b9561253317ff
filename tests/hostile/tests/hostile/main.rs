//! Bad input, input past the limits, and short seeded runs of the fuzz targets.

mod faults;
mod seeded;

/// Bytes that depend on the seed alone.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
