# A game's build. It gets Maniple in one of three ways, by which variable is set.
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(maniple GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(maniple)
elseif(CHECKOUT)
  add_subdirectory("${CHECKOUT}" maniple)
else()
  find_package(maniple ${WANTED} REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE maniple::maniple m)
