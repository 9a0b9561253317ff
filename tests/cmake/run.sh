#!/usr/bin/env bash
# Builds the README's example outside the checkout, in every way that a host can get Maniple, and runs it.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

apt_install clang cmake g++ git make pkg-config
pack

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
game="$work/my game"
cp -r tests/cmake/consumer "$game"
doc_sample README.md c >"$game/game.c"

# configure SOURCE BUILD OPTION...: all builds share the workspace's cargo directory, so the library is optimised once.
configure() {
    cmake -S "$1" -B "$work/$2" --no-warn-unused-cli "-DMANIPLE_CARGO_TARGET_DIR=$TARGET_DIR" "${@:3}" >/dev/null
}

play() {
    cmake --build "$work/$1" >/dev/null
    "$work/$1/game"
}

echo "Headers under strict flags"
grep -h '^#include <' include/* | grep -v maniple | sort -u >"$work/includes"
{ grep '\.h>' "$work/includes"; echo '#ifdef __cplusplus'; cat "$work/includes"; echo '#endif'; } >"$work/standard_headers.h"
for header in "$PACK"/include/*; do
    dialects=("c++ -std=c++17 -fno-exceptions -fno-rtti" "c++ -std=c++20 -fno-exceptions -fno-rtti")
    [[ $header == *.hpp ]] || dialects+=("c -std=c99")
    for compiler in gcc clang; do
        for dialect in "${dialects[@]}"; do
            read -ra options <<<"$dialect"
            # Twice, for the include guard.
            printf '#include "%s"\n' "$header" "$header" | "$compiler" -x "${options[@]}" "${STRICT[@]}" -fsyntax-only \
                -I "$work" -include tests/cmake/unreal_macros.h -
        done
    done
done

echo "add_subdirectory"
configure "$game" subdirectory "-DCHECKOUT=$ROOT"
play subdirectory

echo "find_package, from an installation that was moved"
configure "$ROOT" top
cmake --build "$work/top" >/dev/null
cmake --install "$work/top" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$work/moved"
configure "$game" package "-DCMAKE_PREFIX_PATH=$work/moved" -DWANTED=0.1
play package
if configure "$game" too-new "-DCMAKE_PREFIX_PATH=$work/moved" -DWANTED=99 2>/dev/null; then
    fail "find_package accepted a release that is older than the one asked for"
fi

echo "pkg-config"
read -ra flags <<<"$(PKG_CONFIG_PATH=$work/moved/lib/pkgconfig pkg-config --cflags --libs maniple)"
cc "$game/game.c" "${flags[@]}" -lm -o "$work/pkg-config-game"
"$work/pkg-config-game"

echo "FetchContent"
# A repository of the working tree, so that changes are tested before they are committed.
sources() { git ls-files -z --cached --others --exclude-standard; }
git init -q -b main "$work/repository"
sources | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/repository"
git -C "$work/repository" add -A
git -C "$work/repository" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm Snapshot
configure "$game" fetched "-DGIT_URL=file://$work/repository"
# Cargo goes by file times, and would take the clone's for changes.
sources | while IFS= read -r -d '' file; do
    [[ ! -e $file ]] || touch -chr "$file" "$work/fetched/_deps/maniple-src/$file"
done
play fetched

echo "A Rust crate with a git dependency"
export CARGO_TARGET_DIR=$TARGET_DIR/hosts/rust-consumers CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
cargo new --quiet --vcs none "$work/rust-game"
cp tests/cmake/game.rs "$work/rust-game/src/main.rs"
cp Cargo.lock "$work/rust-game"
echo "maniple = { git = \"file://$work/repository\" }" >>"$work/rust-game/Cargo.toml"
(cd "$work/rust-game" && cargo run --quiet)

echo "cargo package"
cargo package --quiet --allow-dirty --package maniple
packaged=$(cargo package --list --allow-dirty --package maniple)
for file in LICENSE-APACHE LICENSE-MIT README.md; do
    grep -qx "$file" <<<"$packaged" || fail "the packaged crate has no $file"
done
