//! Cuts rustc's static library down to Maniple's own object.
//!
//! The raw archive also holds `compiler_builtins`, whose `sqrt`, `fmod` and `floor` would clash with the host's libm or
//! silently replace it. Link-time optimisation has already merged all else into one object and made its helpers local.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use ar_archive_writer::{DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::build::elf::{Builder, SectionData};
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, File, Object, ObjectSymbol, Symbol, SymbolKind, elf, macho, pe};

use crate::target::Target;

const PREFIX: &str = "maniple_";

/// COFF pools equal constants across objects through global symbols, which any number of objects may define.
const POOLED_CONSTANTS: [&str; 4] = ["__real@", "__xmm@", "__ymm@", "__zmm@"];

/// The one member of `raw` that is ours, with nothing left in it that could clash with a host's symbols.
pub fn own_object(raw: &[u8]) -> Result<Vec<u8>> {
    let members = ArchiveFile::parse(raw)?.members().collect::<Result<Vec<_>, _>>()?;
    let own: Vec<_> = members.iter().filter(|member| member.name().starts_with(b"maniple")).collect();
    let [member] = own[..] else {
        bail!("the library is in {} objects, not one: the release profile must keep `lto = true`", own.len());
    };
    let object = member.data(raw)?;
    let file = File::parse(object).context("the library is not machine code")?;
    let (exports, mut strays): (Vec<_>, Vec<_>) =
        globals(&file).filter(|(symbol, _)| !symbol.is_undefined()).partition(|(_, name)| name.starts_with(PREFIX));
    ensure!(!exports.is_empty(), "the library exports nothing");
    strays.retain(|(_, name)| !POOLED_CONSTANTS.iter().any(|pool| name.starts_with(pool)));
    if strays.is_empty() { Ok(object.to_vec()) } else { hide(object, &file, &strays) }
}

/// Takes `strays` out of a linker's sight. They come from assembly (pulp has some on x86), which the optimiser skips.
fn hide(object: &[u8], file: &File, strays: &[(Symbol, &str)]) -> Result<Vec<u8>> {
    let mut hidden = object.to_vec();
    let offset = |field: *const u8| field.addr() - object.as_ptr().addr();
    match file {
        // Local symbols must come first in ELF, so the tables are written anew.
        File::Elf32(_) | File::Elf64(_) => {
            let mut builder = Builder::read(object)?;
            for symbol in builder.symbols.iter_mut() {
                if strays.iter().any(|(_, name)| name.as_bytes() == &*symbol.name) {
                    symbol.set_st_info(elf::STB_LOCAL, symbol.st_type());
                }
            }
            // LLVM keeps the names of sections with those of symbols, and the builder wants them apart.
            let names = builder.sections.add();
            (names.name, names.sh_type) = (".shstrtab".into(), elf::SHT_STRTAB);
            names.data = SectionData::SectionString;
            hidden.clear();
            builder.write(&mut hidden)?;
        }
        File::Coff(coff) => {
            for (symbol, _) in strays {
                let entry = coff.symbol_by_index(symbol.index())?.coff_symbol();
                hidden[offset(&entry.storage_class)] = pe::IMAGE_SYM_CLASS_STATIC;
            }
        }
        // Mach-O orders its table too. A weak, private symbol can stay in place, and neither clashes nor leaks.
        File::MachO64(macho) => {
            for (symbol, _) in strays {
                let entry = macho.symbol_by_index(symbol.index())?.macho_symbol();
                hidden[offset(&entry.n_type)] |= macho::N_PEXT;
                hidden[offset((&raw const entry.n_desc).cast())] |= macho::N_WEAK_DEF as u8;
            }
        }
        _ => bail!("the library exports more than {PREFIX}*, such as {}", strays[0].1),
    }
    Ok(hidden)
}

/// The symbols that the object leaves for the host's linker to find.
pub fn imports<'a>(file: &File<'a>) -> Vec<&'a str> {
    globals(file).filter(|(symbol, _)| symbol.is_undefined()).map(|(_, name)| name).collect()
}

/// Symbols with their names as C spells them, without the underscore that some platforms put in front.
fn globals<'a, 'f>(file: &'f File<'a>) -> impl Iterator<Item = (Symbol<'a, 'f>, &'a str)> {
    let underscored = file.format() == BinaryFormat::MachO
        || (file.format() == BinaryFormat::Coff && file.architecture() == object::Architecture::I386);
    let symbols = file.symbols().filter(|symbol| !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section));
    symbols.filter(|symbol| symbol.is_global() || symbol.is_undefined()).filter_map(move |symbol| {
        let name = symbol.name().ok().filter(|name| !name.is_empty())?;
        Some((symbol, name.strip_prefix('_').filter(|_| underscored && !name.contains('@')).unwrap_or(name)))
    })
}

/// An indexed, reproducible archive of `object` alone.
pub fn archive(object: &[u8], target: &Target) -> Result<Vec<u8>> {
    let members = [NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, "maniple.o".to_owned())];
    let mut bytes = Cursor::new(Vec::new());
    write_archive_to_stream(&mut bytes, &members, target.archive_kind(), false, Some(false))?;
    Ok(bytes.into_inner())
}
