pest_layer(mutation)
target_link_libraries(mutation_test PRIVATE pest_pie)

# For scripts/benchmarks/mutation.
add_executable(live_mutants EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/scripts/benchmarks/live_mutants.cpp)
target_link_libraries(live_mutants PRIVATE pest_mutation)
add_dependencies(live_mutants pest_tools)

add_executable(pest-cc stand_in/main.cpp)
target_link_libraries(pest-cc PRIVATE pest_mutation)
target_link_options(pest-cc PRIVATE LINKER:--as-needed) # a build starts it for every file
set_target_properties(pest-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(pest_tools pest-cc)
install(TARGETS pest-cc DESTINATION libexec)
