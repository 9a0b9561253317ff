//! Writes a module for each page, with the page as its documentation.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("../..");
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        modules += &format!("#[doc = include_str!({page:?})]\nmod page_{name} {{}}\n");
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), modules)
}
