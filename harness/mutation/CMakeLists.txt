pest_layer(mutation)
target_link_libraries(mutation_test PRIVATE pest_pie)

# For scripts/benchmarks/mutation.
add_executable(live_mutants EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/scripts/benchmarks/live_mutants.cpp)
target_link_libraries(live_mutants PRIVATE pest_mutation)
add_dependencies(live_mutants pest_tools)
