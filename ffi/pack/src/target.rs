//! What a platform calls its libraries.

use anyhow::{Result, ensure};
use ar_archive_writer::ArchiveKind;

/// A platform, by its Rust target triple.
pub struct Target(String);

impl Target {
    pub fn parse(triple: &str) -> Result<Self> {
        let legal = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        ensure!(triple.contains('-') && triple.chars().all(legal), "see `rustc --print target-list` for the targets");
        Ok(Self(triple.to_owned()))
    }

    pub fn triple(&self) -> &str {
        &self.0
    }

    fn is(&self, part: &str) -> bool {
        self.0.split('-').any(|each| each == part)
    }

    pub fn archive(&self) -> &'static str {
        if self.is("msvc") { "maniple.lib" } else { "libmaniple.a" }
    }

    pub fn archive_kind(&self) -> ArchiveKind {
        match () {
            () if self.is("msvc") => ArchiveKind::Coff,
            () if self.is("apple") => ArchiveKind::Darwin,
            () => ArchiveKind::Gnu,
        }
    }

    /// The shared library, and its import library if the platform has such a thing.
    pub fn shared_files(&self) -> &'static [&'static str] {
        match () {
            () if self.is("msvc") => &["maniple.dll", "maniple.dll.lib"],
            () if self.is("windows") => &["maniple.dll", "libmaniple.dll.a"],
            () if self.is("apple") => &["libmaniple.dylib"],
            () if self.is("wasm32") => &["maniple.wasm"],
            () => &["libmaniple.so"],
        }
    }

    /// Makes hosts record the shared library's bare name, not the path that it was linked from.
    pub fn shared_name_flag(&self) -> Option<&'static str> {
        match self.shared_files() {
            ["libmaniple.dylib"] => Some("-Clink-arg=-Wl,-install_name,@rpath/libmaniple.dylib"),
            ["libmaniple.so"] => Some("-Clink-arg=-Wl,-soname,libmaniple.so"),
            _ => None,
        }
    }
}
