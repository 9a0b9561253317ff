# shellcheck shell=bash disable=SC2034
# The platforms of the cross suite, and what it takes to build for them. Source it after tests/lib.sh.

RUN_TARGETS=(aarch64-unknown-linux-gnu x86_64-pc-windows-gnu x86_64-pc-windows-msvc wasm32-unknown-unknown)
CHECK_TARGETS=(aarch64-apple-darwin aarch64-linux-android thumbv7em-none-eabihf)

install_cross_tools() {
    apt_install clang lld gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user gcc-mingw-w64-x86-64-win32 wine wine64
    command -v node >/dev/null || apt_install nodejs
}

# Makes the targets buildable. Sets BUILD_STD to true if `core` has to be compiled from source for them.
install_rust_targets() {
    local target sysroot version private
    sysroot=$(rustc --print sysroot)
    BUILD_STD=false
    for target in "${RUN_TARGETS[@]}" "${CHECK_TARGETS[@]}"; do
        [[ -d $sysroot/lib/rustlib/$target/lib ]] || BUILD_STD=true
    done
    $BUILD_STD || return 0

    # Where there is micromamba, rustup may have nowhere to download from. The installed toolchain is left untouched:
    # the source goes into a private sysroot.
    read -r _ version _ <<<"$(rustc --version)"
    private=$TARGET_DIR/sysroot-$version
    if [[ -x $private/rustc ]] || { command -v micromamba >/dev/null &&
        micromamba create -qy -p "$private" -c conda-forge --no-deps "rust-src=$version" >/dev/null; }; then
        ln -sfn "$sysroot/lib/rustlib/$(rustc --print host-tuple)" "$private/lib/rustlib/"
        printf '#!/usr/bin/env bash\nexec %q --sysroot %q "$@"\n' "$sysroot/bin/rustc" "$private" >"$private/rustc"
        chmod +x "$private/rustc"
        export RUSTC=$private/rustc
    else
        rustup target add "${RUN_TARGETS[@]}" "${CHECK_TARGETS[@]}"
        BUILD_STD=false
    fi
}
