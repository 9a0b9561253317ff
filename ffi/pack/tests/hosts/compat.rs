//! Each folder of `tests/compat` holds a release's header and a program written against it.

use super::*;

fn releases() -> Vec<PathBuf> {
    let paths = fs::read_dir(ROOT.join("tests/compat")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_dir()).collect()
}

/// A header without its comments and its spacing, one declaration an item. A struct's item stops before its closing
/// brace, since later releases may add fields there.
fn declarations(header: &Path) -> Vec<String> {
    let text = fs::read_to_string(header).unwrap();
    let (mut all, mut open) = (Vec::new(), String::new());
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with("//") && !line.contains("_VERSION")) {
        if !line.starts_with('}') {
            open.extend(line.split_whitespace());
        }
        let in_struct = open.starts_with("typedefstruct") && open.contains('{') && !line.starts_with('}');
        if !in_struct && (line.ends_with([';', '{']) || line.starts_with(['#', '}'])) && !open.is_empty() {
            all.push(std::mem::take(&mut open));
        }
    }
    all
}

#[test]
fn every_released_declaration_stands_unchanged_and_structs_only_grow_at_their_end() {
    let current = declarations(&PACK.join("include/maniple.h"));
    check_each(&releases(), |release| {
        let released = declarations(&release.join("maniple.h"));
        assert!(released.len() > 300);
        for old in released {
            let grows = old.starts_with("typedefstruct") && old.contains('{');
            assert!(current.iter().any(|new| *new == old || grows && new.starts_with(&old)), "{old} has changed");
        }
    });
}

#[test]
fn a_program_built_against_each_released_header_runs_on_this_library() {
    check_each(&releases(), |release| {
        link_and_run(
            &mut compiler(&release.join("host.c")),
            &format!("compat-{}", release.file_name().unwrap().display()),
        );
    });
}
