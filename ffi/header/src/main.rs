//! Writes `include/maniple.h`. It is a crate of its own so that packing the library never has to build cbindgen.

use std::error::Error;
use std::fs;
use std::path::Path;

const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../include/maniple.h");

fn generate() -> Result<String, Box<dyn Error>> {
    let ffi = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = cbindgen::Config::from_file(ffi.join("cbindgen.toml"))?;
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(ffi.join("src/lib.rs")).generate()?.write(&mut header);
    Ok(String::from_utf8(header)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(HEADER, generate()?)?)
}

#[test]
fn committed_header_matches_the_source() {
    let committed = fs::read_to_string(HEADER).unwrap();
    assert!(committed.lines().eq(generate().unwrap().lines()), "include/maniple.h is stale: run `cargo pack --header`");
}

#[test]
fn header_declares_no_type_or_macro_without_the_prefix() {
    let header = fs::read_to_string(HEADER).unwrap();
    let declarations = header.lines().filter(|line| line.starts_with("typedef") || line.starts_with("#define"));
    let strays: Vec<_> = declarations.filter(|line| !line.to_lowercase().contains("maniple")).collect();
    assert!(strays.is_empty(), "mark these `/// cbindgen:ignore`: {strays:#?}");
}
