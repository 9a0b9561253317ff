#!/usr/bin/env bash
# Runs spawn scripts in a small zone server, with the Lua module compiled as C and as C++.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

apt_install g++ liblua5.4-dev pkg-config
pack

work=$(scratch lua)
read -ra includes < <(pkg-config --cflags lua5.4)
read -ra libraries < <(pkg-config --libs lua5.4)
flags=("${STRICT[@]}" -I "$PACK/include" -I bindings/lua "${includes[@]}")
cc -std=c99 "${flags[@]}" -c bindings/lua/maniple_lua.c -o "$work/module-c.o"
c++ -std=c++17 "${flags[@]}" -x c++ -c bindings/lua/maniple_lua.c -o "$work/module-c++.o"
for language in c c++; do
    cc -std=c99 "${flags[@]}" tests/lua/zone.c "$work/module-$language.o" "$ARCHIVE" "${libraries[@]}" -lm -o "$work/zone"
    "$work/zone" tests/lua/scripts.lua
done
