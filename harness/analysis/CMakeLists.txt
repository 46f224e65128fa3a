pest_layer(analysis pest_execute)

# Linked into every metamutant, and built here so that no analysis has to wait for it.
pest_object(metamutant_probe probe/probe.cpp)
target_compile_options(metamutant_probe PRIVATE -O2 -fno-exceptions -ffp-contract=off -fno-pic)

# For scripts/benchmarks/mutation.
add_executable(live_mutants EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/scripts/benchmarks/live_mutants.cpp)
target_link_libraries(live_mutants PRIVATE pest_analysis)
add_dependencies(live_mutants pest_tools)
