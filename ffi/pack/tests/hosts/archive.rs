//! What the sealed archive shows to a host's linker.

use std::collections::BTreeSet;

use object::read::archive::ArchiveFile;
use object::{File, Object, ObjectSection, ObjectSymbol};

use super::*;

fn inspect<T>(look: impl FnOnce(&File) -> T) -> T {
    let bytes = fs::read(sealed_archive()).unwrap();
    let members: Vec<_> = ArchiveFile::parse(&*bytes).unwrap().members().collect();
    assert_eq!(members.len(), 1);
    look(&File::parse(members[0].as_ref().unwrap().data(&*bytes).unwrap()).unwrap())
}

fn globals(undefined: bool) -> BTreeSet<String> {
    inspect(|file| {
        let symbols = file.symbols().filter(|symbol| symbol.is_global() && symbol.is_undefined() == undefined);
        symbols.map(|symbol| symbol.name().unwrap().trim_start_matches('_').to_owned()).collect()
    })
}

#[test]
fn archive_exports_exactly_the_functions_of_the_header() {
    let header = fs::read_to_string(PACK.join("include/maniple.h")).unwrap();
    let code = header.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let names = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared: BTreeSet<_> = names.filter(|name| name.starts_with("maniple_")).map(str::to_owned).collect();
    assert!(declared.contains("maniple_version"));
    assert_eq!(globals(false), declared);
}

#[test]
fn archive_needs_no_allocator_and_no_libm() {
    let banned = ["alloc", "free", "mmap", "rust", "sqrt", "fmod", "floor", "ceil", "round", "sin", "cos", "tan"];
    let needed: Vec<_> = globals(true).into_iter().filter(|name| banned.iter().any(|b| name.contains(b))).collect();
    assert!(needed.is_empty(), "{needed:?}");
}

#[test]
fn archive_keeps_unwind_tables_for_crash_stacks() {
    let is_table = |name: &str| name.ends_with("eh_frame") || name == "__compact_unwind";
    assert!(inspect(|file| file.sections().any(|section| section.size() > 0 && section.name().is_ok_and(is_table))));
}
