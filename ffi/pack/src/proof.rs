//! The link-time proof that no exported function can panic or allocate.
//!
//! The optimiser keeps only what the exports can reach, and the panic handler is the only caller of `abort`. So if the
//! object imports nothing but `memcpy` and its kin, there is no path to a panic, an allocator or the host's libm.

use std::collections::{BTreeSet, HashMap, VecDeque};

use anyhow::Result;
use object::{BinaryFormat, File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex, SymbolKind};

use crate::seal;

const MEMORY_ROUTINES: [&str; 6] = ["bcmp", "bzero", "memcmp", "memcpy", "memmove", "memset"];

/// The step of a call path at which a panic starts.
const PANICKING: &str = " -> core::panicking::";

/// Why the proof does not hold for `object`, if it does not.
pub fn fault(object: &[u8]) -> Result<Option<String>> {
    let file = File::parse(object)?;
    let foreign: Vec<_> = seal::imports(&file).into_iter().filter(|name| !comes_with_every_compiler(name)).collect();
    if foreign.is_empty() {
        return Ok(None);
    }
    let mut report = match foreign.contains(&"abort") {
        true => format!("the library can panic; it imports {}", foreign.join(", ")),
        false => format!("the library imports {}", foreign.join(", ")),
    };
    // Only ELF has a section for each function and constant, and only its 64-bit form has explicit addends.
    if file.format() == BinaryFormat::Elf && file.is_64() && file.is_little_endian() {
        report.extend(Graph::new(&file).culprits(&foreign).iter().map(|line| format!("\n  {line}")));
    } else {
        report.push_str("\n  Pack for 64-bit Linux to see the functions and source lines.");
    }
    Ok(Some(report))
}

/// The memory routines, and the names reserved for the compiler's own runtime: stack probes and soft arithmetic.
fn comes_with_every_compiler(name: &str) -> bool {
    let reserved = name.starts_with('_') && !format!("{:#}", rustc_demangle::demangle(name)).contains("rust");
    MEMORY_ROUTINES.contains(&name) || name == "memset_pattern16" || (reserved && !name.starts_with("_Unwind"))
}

/// What one relocation points at.
enum Reference<'a> {
    Import(&'a str),
    Section { index: SectionIndex, offset: u64 },
}

/// The object's sections, joined by their relocations.
struct Graph<'a> {
    file: &'a File<'a>,
    functions: HashMap<SectionIndex, String>,
}

impl<'a> Graph<'a> {
    fn new(file: &'a File<'a>) -> Self {
        let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text).filter_map(|symbol| {
            Some((symbol.section_index()?, format!("{:#}", rustc_demangle::demangle(symbol.name().ok()?))))
        });
        Self { file, functions: functions.collect() }
    }

    fn references(&self, from: SectionIndex) -> Vec<Reference<'a>> {
        let relocations = self.file.section_by_index(from).into_iter().flat_map(|section| section.relocations());
        let references = relocations.filter_map(|(_, relocation)| {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let symbol = self.file.symbol_by_index(symbol).ok()?;
            let offset = symbol.address().wrapping_add_signed(relocation.addend());
            Some(match symbol.section_index() {
                Some(index) => Reference::Section { index, offset },
                None => Reference::Import(symbol.name().ok()?),
            })
        });
        references.collect()
    }

    /// A line for each function that starts a panic or uses a `foreign` import, with its shortest path from an export.
    fn culprits(&self, foreign: &[&str]) -> BTreeSet<String> {
        let exports = self.file.symbols().filter(|symbol| symbol.is_global());
        let mut queue: VecDeque<_> = exports.filter_map(|symbol| symbol.section_index()).collect();
        let mut paths: HashMap<_, _> =
            queue.iter().map(|index| (*index, self.functions.get(index).cloned().unwrap_or_default())).collect();
        let mut lines = BTreeSet::new();
        while let Some(from) = queue.pop_front() {
            let path = paths[&from].clone();
            // Inside the panic machinery only positions matter: one that all callers share is folded into it.
            let (caller, inside) = path.split_once(PANICKING).map_or((&*path, false), |(caller, _)| (caller, true));
            for reference in self.references(from) {
                match reference {
                    Reference::Import(name) if foreign.contains(&name) && !inside => {
                        lines.insert(format!("{path} -> {name}"));
                    }
                    Reference::Import(_) => {}
                    Reference::Section { index, .. } => {
                        let next = self.functions.get(&index).map_or(path.clone(), |name| format!("{path} -> {name}"));
                        if let Some(position) = self.panic_position(index) {
                            lines.insert(format!("{caller} can panic at {position}"));
                        } else if !inside && next.contains(PANICKING) {
                            lines.insert(next.clone());
                        }
                        paths.entry(index).or_insert_with(|| {
                            queue.push_back(index);
                            next
                        });
                    }
                }
            }
        }
        lines
    }

    /// Reads a section as a `core::panic::Location`: a file name's address and length, a line and a column.
    fn panic_position(&self, index: SectionIndex) -> Option<String> {
        let data = |index| self.file.section_by_index(index).ok()?.data().ok();
        let ([_, length, position], []) = data(index)?.as_chunks::<8>() else { return None };
        let [Reference::Section { index: strings, offset }] = self.references(index)[..] else { return None };
        let name = data(strings)?.get(offset as usize..)?.get(..u64::from_le_bytes(*length) as usize)?;
        let name = str::from_utf8(name).ok().filter(|name| name.ends_with(".rs"))?;
        let position = u64::from_le_bytes(*position);
        Some(format!("{name}:{}:{}", position as u32, position >> 32))
    }
}

#[cfg(all(test, target_os = "linux", target_pointer_width = "64"))]
mod tests {
    use std::{env, fs, process};

    use super::*;
    use crate::build;

    /// Links `code` through the real wrapper, in place of the C interface, and tries the proof on it.
    fn fault_of(name: &str, code: &str) -> Result<Option<String>> {
        let directory = env::temp_dir().join(format!("maniple-proof-{}-{name}", process::id()));
        fs::create_dir_all(&directory)?;
        fs::write(directory.join("maniple_ffi.rs"), format!("#![no_std]\n{code}"))?;
        let rustc = |arguments: &[&str]| {
            build::run(
                build::rustc().current_dir(&directory).args(["--edition=2024", "-O", "-Cpanic=abort"]).args(arguments),
            )
        };
        rustc(&["--crate-type=lib", "maniple_ffi.rs"])?;
        let wrapper = concat!(env!("CARGO_MANIFEST_DIR"), "/../link/src/lib.rs");
        let link = ["--crate-type=staticlib", "--crate-name=maniple", "-Clto", "-Ccodegen-units=1", "-L."];
        rustc(&[&link[..], &["--cfg=feature=\"freestanding\"", wrapper]].concat())?;
        let raw = fs::read(directory.join("libmaniple.a"))?;
        fs::remove_dir_all(directory)?;
        fault(&seal::own_object(&raw)?)
    }

    fn export(name: &str, body: &str) -> String {
        format!("#[unsafe(no_mangle)] extern \"C\" fn {name}(values: &[f32; 4], i: usize) -> f32 {{ {body} }}")
    }

    #[test]
    fn checked_code_passes() {
        assert_eq!(fault_of("checked", &export("maniple_get", "*values.get(i).unwrap_or(&0.0)")).unwrap(), None);
    }

    #[test]
    fn planted_panic_is_traced_to_its_export_function_and_line() {
        let helper = "#[inline(never)] fn pick(values: &[f32; 4], i: usize) -> f32 {\nvalues[i] }\n";
        let code = format!("{helper}{}", export("maniple_get", "pick(values, i) + 1.0"));
        let fault = fault_of("panic", &code).unwrap().unwrap();
        assert!(fault.contains("maniple_get -> maniple_ffi::pick can panic at maniple_ffi.rs:3:1"), "{fault}");
    }

    #[test]
    fn allocator_and_libm_are_refused() {
        let body = "unsafe extern \"C\" { safe fn malloc(size: usize) -> usize; } values[0] % malloc(i) as f32";
        let fault = fault_of("imports", &export("maniple_get", body)).unwrap().unwrap();
        assert!(fault.contains("maniple_get -> malloc") && fault.contains("maniple_get -> fmodf"), "{fault}");
    }
}
