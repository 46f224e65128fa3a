find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(doctest REQUIRED)
find_program(PEST_CLANG clang-19 REQUIRED)

# One layer of the harness: every source in the calling folder, and a test program from its *_test.cpp.
function(pest_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER sources EXCLUDE REGEX "(_test|/main)\\.cpp$")
  add_library(pest_${name} STATIC ${sources})
  target_link_libraries(pest_${name} PUBLIC pest_headers ${ARGN})
  target_link_libraries(pest_harness INTERFACE pest_${name})
  if(tests)
    pest_test(${name} ${tests})
    if(name MATCHES "^(base|statistics)$")
      target_link_libraries(${name}_test PRIVATE pest_${name})
    else()
      target_link_libraries(${name}_test PRIVATE pest_harness)
      add_dependencies(${name}_test pest_tools)
    endif()
  endif()
  if(NOT name STREQUAL base)
    target_link_libraries(pest_${name} PUBLIC pest_base nlohmann_json::nlohmann_json)
  endif()
endfunction()

# Test code is built unoptimised: it compiles several times faster, and the work is in the layers.
function(pest_test name)
  add_executable(${name}_test ${ARGN})
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE pest_testing)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES LABELS harness)
endfunction()

# An object file in lib/pest, which PEST links into programs that it builds.
function(pest_object name source)
  add_library(${name} OBJECT ${source})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${name} PRIVATE pest_headers)
  add_custom_command(OUTPUT ${PEST_TOOL_DIR}/${name}.o DEPENDS ${name} $<TARGET_OBJECTS:${name}>
                     COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:${name}> ${PEST_TOOL_DIR}/${name}.o)
  add_custom_target(${name}_file DEPENDS ${PEST_TOOL_DIR}/${name}.o)
  add_dependencies(pest_tools ${name}_file)
  install(FILES ${PEST_TOOL_DIR}/${name}.o DESTINATION lib/pest)
endfunction()

add_library(pest_headers INTERFACE)
target_include_directories(pest_headers INTERFACE . include)
target_compile_definitions(pest_headers INTERFACE _GNU_SOURCE)

# Everything in lib/pest that the pest program starts or loads.
add_custom_target(pest_tools)

# Every layer.
add_library(pest_harness INTERFACE)

foreach(layer base testing statistics corpus suites instrument runtime compile execute project mutation pie
              ../strategies generate trial fuzzers transform advice study check exchange report lab cli)
  cmake_path(GET layer FILENAME name)
  add_subdirectory(${layer} ${name})
endforeach()

# Each built-in oracle is checked against an independent reference.
file(GLOB oracle_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/modules/*/oracle_test.cpp)
foreach(source ${oracle_tests})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME module)
  pest_test(${module} ${source})
  set_tests_properties(${module} PROPERTIES LABELS ${module})
endforeach()

add_executable(engine_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/scripts/benchmarks/engine_bench.cpp)
target_link_libraries(engine_bench PRIVATE pest_harness)
add_dependencies(engine_bench pest_tools)
