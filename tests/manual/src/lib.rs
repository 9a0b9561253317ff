//! The README and every page under `docs/`, so that their Rust samples run as doctests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
