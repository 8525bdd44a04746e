cmake_minimum_required(VERSION 3.25)
project(earley-ls VERSION 0.2.0 DESCRIPTION "A language server for grammar files" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# GCC 12 sees overlaps in std::string that are not there.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

option(EARLEY_TESTS "Build the tests" ON)
option(EARLEY_BENCH "Build the benchmarks" OFF)
option(EARLEY_FUZZ "Build the fuzz targets; needs clang" OFF)
option(EARLEY_STANDALONE "Link earley-ls so that it needs only the C library" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Dependencies)
include(Layers)
include(Unity)

add_subdirectory(engine)

add_subdirectory(protocol)
add_subdirectory(server)

include(Install)

if(EARLEY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(EARLEY_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
