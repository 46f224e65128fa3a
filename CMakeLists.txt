cmake_minimum_required(VERSION 3.25)
# PEST's compiler plugins and runtime must match the Clang that compiles its subjects.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_C_COMPILER clang-19)
  find_program(CMAKE_CXX_COMPILER clang++-19)
  if(NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR "PEST needs clang++-19 and the other packages in scripts/packages.txt. "
                        "scripts/pest --version installs them and builds PEST.")
  endif()
endif()
project(PEST VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Programs to evaluate software testing techniques")
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
  message(FATAL_ERROR "PEST is built with Clang 19, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Run: cmake --fresh --preset default")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Most of a file's compile time goes in the standard headers, so files are compiled in groups.
option(CMAKE_UNITY_BUILD "Compile several files as one: a faster first build, slower rebuilds" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# The build tree has the shape of an installed one, so PEST finds its parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(PEST_TOOL_DIR ${PROJECT_BINARY_DIR}/lib/pest)
set(PEST_DATA_DIR ${PROJECT_BINARY_DIR}/share/pest)
file(MAKE_DIRECTORY ${PEST_DATA_DIR} ${PEST_TOOL_DIR})
foreach(folder modules taxonomy harness/include harness/template)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PEST_DATA_DIR}/${name} SYMBOLIC)
endforeach()

enable_testing()
add_subdirectory(harness)
add_subdirectory(results)
include(harness/corpus_tests.cmake)
include(harness/packaging.cmake)
include(harness/sanitizers.cmake)
