//! The programs in `tests/c`. One passes by exiting with zero.

use super::*;

#[test]
fn every_c_and_cpp_program_passes() {
    check_each(&files("tests/c", &["c", "cpp"]), |source| {
        link_and_run(&mut compiler(source), source.file_name().unwrap().to_str().unwrap());
    });
}

#[test]
fn shared_library_serves_a_c_program() {
    let (lib, program) = (PACK.join("lib"), scratch("shared.exe"));
    let library = lib.join(format!("libmaniple{}", env::consts::DLL_SUFFIX));
    let rpath = format!("-Wl,-rpath,{}", lib.display());
    run(compiler(&ROOT.join("tests/c/version.c")).arg(library).args([&rpath, "-lm", "-o"]).arg(&program));
    run(&mut Command::new(program));
}
