//! The files around the libraries: headers, licences, and descriptions for pkg-config and CMake.

use std::path::Path;
use std::{fs, process};

use anyhow::{Context, Result};

use crate::read;
use crate::target::Target;

/// Each finds the package from its own position, so the folder can be moved.
const TEMPLATES: [(&str, &str); 3] = [
    ("lib/pkgconfig/maniple.pc", include_str!("../templates/maniple.pc.in")),
    ("lib/cmake/maniple/maniple-config.cmake", include_str!("../templates/maniple-config.cmake.in")),
    ("lib/cmake/maniple/maniple-config-version.cmake", include_str!("../templates/maniple-config-version.cmake.in")),
];

pub fn describe(root: &Path, target: &Target, out: &Path) -> Result<()> {
    for entry in fs::read_dir(root.join("include")).context("cannot list the headers")? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "h" || extension == "hpp") {
            write(&out.join("include").join(entry.file_name()), &read(&entry.path())?)?;
        }
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        write(&out.join("share/doc/maniple").join(licence), &read(&root.join(licence))?)?;
    }
    TEMPLATES.iter().try_for_each(|(path, template)| {
        let text = template.replace("@VERSION@", env!("CARGO_PKG_VERSION")).replace("@ARCHIVE@", target.archive());
        write(&out.join(path), text.as_bytes())
    })
}

/// Leaves an unchanged file alone, so that hosts do not rebuild, and replaces a changed one in a single move.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let draft = path.with_added_extension(process::id().to_string());
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}
