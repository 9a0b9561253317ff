#!/usr/bin/env bash
# Runs fuzz targets in turn, each for SECONDS, with debug assertions and overflow checks. It needs a C++ compiler.
#
#     tests/fuzz/fuzz.sh SECONDS [TARGET...]
#
# A failing input is left in tests/fuzz/artifacts/TARGET. Copy it to tests/hostile/finds/TARGET to make it a test.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "usage: tests/fuzz/fuzz.sh SECONDS [calls] [battle] [snapshot] [delta] [tags] [meshes]"
seconds=$1 targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || targets=(calls battle snapshot delta tags meshes)

# ASan would cost most of the speed, and the core has no unsafe code. tests/sanitize covers the C interface.
# So would tracing comparisons, and the targets choose by single bytes, which plain mutation finds.
coverage=(-Cllvm-args=-sanitizer-coverage-{level=3,inline-8bit-counters,pc-table})
# An input is kept for a new edge, not for a new count of passes over one, which nearly any long input has. Inputs may be
# long from the start, since faults lie in sequences of calls, but those that run quickly are mutated most.
options=(-use_counters=0 -max_len=300 -len_control=0 -entropic_scale_per_exec_time=1)
host=$(rustc --print host-tuple)
cd tests/fuzz
# With debug assertions, vector instructions are inlined only if all of the code may use them.
RUSTFLAGS="-Ctarget-cpu=native -Cpasses=sancov-module ${coverage[*]}" \
    cargo build --release --target "$host" --target-dir target
for target in "${targets[@]}"; do
    mkdir -p "corpus/$target" "artifacts/$target"
    log=target/$target.log
    # A failure leaves its input, which is looked for below. The other targets still get their turn.
    "target/$host/release/$target" "corpus/$target" -max_total_time="$seconds" -timeout=20 "${options[@]}" \
        -print_final_stats=1 -artifact_prefix="artifacts/$target/" 2>"$log" || echo "$target failed; see tests/fuzz/$log"
    progress=$(grep '^#[0-9]' "$log" | tail -n 1) || fail "$target did not run; see tests/fuzz/$log"
    echo "$target: $progress"
done
! find artifacts -type f ! -name 'slow-*' | grep . || fail "those inputs fail"
