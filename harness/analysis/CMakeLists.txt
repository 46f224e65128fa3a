pest_layer(analysis pest_execute)

# Linked into every metamutant, and built here so that no analysis has to wait for it.
add_library(metamutant_probe OBJECT probe/probe.cpp)
target_link_libraries(metamutant_probe PRIVATE pest_headers)
target_compile_options(metamutant_probe PRIVATE -O2 -fno-exceptions -fno-rtti -ffp-contract=off -fno-pic
                                                -fno-stack-protector -fcf-protection=none)
set(probe_object ${PEST_TOOL_DIR}/metamutant_probe.o)
add_custom_command(OUTPUT ${probe_object} DEPENDS metamutant_probe $<TARGET_OBJECTS:metamutant_probe>
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:metamutant_probe> ${probe_object})
add_custom_target(metamutant_probe_file DEPENDS ${probe_object})
add_dependencies(pest_tools metamutant_probe_file)
install(FILES ${probe_object} DESTINATION lib/pest)

# For scripts/benchmarks/mutation.
add_executable(live_mutants EXCLUDE_FROM_ALL bench/live_mutants.cpp)
target_link_libraries(live_mutants PRIVATE pest_analysis)
add_dependencies(live_mutants pest_tools)
