# Gives the target maniple::maniple, by running `cargo pack`. See docs/linking.md.
cmake_minimum_required(VERSION 3.20)
project(maniple LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(MANIPLE_INSTALL "Install Maniple's libraries, headers and package files" ${top_level})
if(NOT DEFINED MANIPLE_RUST_TARGET)
  set(MANIPLE_RUST_TARGET "" CACHE STRING "The Rust target triple; empty for that of the build machine")
endif()
if(NOT DEFINED MANIPLE_CARGO_TARGET_DIR)
  set(MANIPLE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
endif()

find_program(MANIPLE_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT MANIPLE_CARGO)
  message(FATAL_ERROR "Maniple is built with Rust, and cargo was not found. Install Rust, or set MANIPLE_CARGO.")
endif()

set(pack "${PROJECT_BINARY_DIR}/pack")
set(pack_options --out "${pack}")
if(MANIPLE_RUST_TARGET)
  list(APPEND pack_options --target "${MANIPLE_RUST_TARGET}")
  string(APPEND pack "/${MANIPLE_RUST_TARGET}")
elseif(CMAKE_CROSSCOMPILING OR MINGW)
  message(FATAL_ERROR "Set MANIPLE_RUST_TARGET to this platform's Rust target. `rustc --print target-list` lists them.")
endif()

if(MANIPLE_RUST_TARGET MATCHES "-msvc$" OR (WIN32 AND NOT MANIPLE_RUST_TARGET))
  set(archive "${pack}/lib/maniple.lib")
else()
  set(archive "${pack}/lib/libmaniple.a")
endif()

# It always runs: cargo knows what is out of date, and an archive that did not change keeps its time.
add_custom_target(maniple_pack ALL
  COMMAND "${MANIPLE_CARGO}" run --quiet --package maniple-pack --target-dir "${MANIPLE_CARGO_TARGET_DIR}"
    -- ${pack_options}
  BYPRODUCTS "${archive}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Packing Maniple"
  USES_TERMINAL VERBATIM)

add_library(maniple::maniple STATIC IMPORTED GLOBAL)
set_target_properties(maniple::maniple PROPERTIES
  IMPORTED_LOCATION "${archive}"
  INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include")
add_dependencies(maniple::maniple maniple_pack)

if(MANIPLE_INSTALL)
  install(DIRECTORY "${pack}/" DESTINATION .)
endif()
