# shellcheck shell=bash disable=SC2034
# Helpers for tests/NAME/run.sh, which starts like this and then runs in the root of the checkout:
#
#     # shellcheck source=tests/lib.sh
#     source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$ROOT"
TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# What `pack` leaves.
PACK=$TARGET_DIR/pack
ARCHIVE=$PACK/lib/libmaniple.a
STRICT=(-Wall -Wextra -Wpedantic -Wshadow -Wundef -Werror)

fail() {
    echo "error: $*" >&2
    exit 1
}

# apt_install PACKAGE...: installs those of the Debian packages that are missing.
apt_install() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    command -v dpkg-query >/dev/null || { echo "No apt here; assuming that you have: $*" >&2; return; }
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    [[ $EUID -eq 0 ]] || apt=(sudo "${apt[@]}")
    echo "Installing ${missing[*]}"
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# pack: brings $PACK up to date. All suites and `cargo test` share one optimised build.
pack() {
    cargo pack
}

# scratch NAME: prints the path of an empty folder under target/.
scratch() {
    local folder=$TARGET_DIR/hosts/$1
    rm -rf "$folder"
    mkdir -p "$folder"
    echo "$folder"
}

# doc_sample FILE INFO: prints the first sample of a Markdown file whose fence is ```INFO.
doc_sample() {
    awk -v fence="\`\`\`$2" 'inside && /^```/ { found = 1; exit } inside; $0 == fence { inside = 1 } END { exit !found }' "$1" ||
        fail "$1 has no $2 sample"
}
