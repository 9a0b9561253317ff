#!/usr/bin/env bash
# Fills a copy of the Unreal plugin, builds its sources against stand-ins for the engine, and plays it.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

apt_install clang g++ python3
work=$(scratch unreal)
plugin="$work/My Game/Plugins/Maniple"
mkdir -p "$plugin"
cp -r bindings/unreal/Maniple/. "$plugin"
cargo pack --unreal "$plugin"

triple=$(rustc --print host-tuple)
library=$plugin/Source/ThirdParty/ManipleLibrary/$triple
module=$plugin/Source/Maniple
grep -q "\"$triple\"" "$library/../ManipleLibrary.Build.cs" || fail "the plugin does not look for $triple"
python3 -m json.tool "$plugin/Maniple.uplugin" >/dev/null
python3 tests/unreal/header_tool.py "$module" "$work/generated"

flags=(-std=c++20 -fno-exceptions -fno-rtti "${STRICT[@]}"
    -I "$library/include" -I "$module/Public" -I "$module/Private" -I "$work/generated" -I tests/unreal)
doc_sample docs/unreal.md "cpp unreal" >"$work/sample.cpp"
g++ "${flags[@]}" -c "$work/generated/unity.cpp" -o "$work/module.o" &
module_build=$!
g++ "${flags[@]}" -c tests/unreal/plugin.cpp -o "$work/plugin.o"
wait "$module_build"
clang++ "${flags[@]}" -fsyntax-only "$work/generated/unity.cpp" "$work/sample.cpp"
g++ "$work/module.o" "$work/plugin.o" "$library/lib/libmaniple.a" -o "$work/game"
"$work/game"
