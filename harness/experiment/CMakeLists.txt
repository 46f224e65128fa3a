pest_layer(experiment pest_analysis pest_strategies)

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

pest_object(feedback_probe feedback_probe/probe.cpp)
target_compile_options(feedback_probe PRIVATE -fno-exceptions)
foreach(part judge side heap campaign)
  pest_object(fuzz_${part} fuzz_judge/${part}.cpp)
endforeach()

# A fuzz target's sources, for PEST to hand out.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_judge ${PEST_DATA_DIR}/fuzz_judge SYMBOLIC)
install(DIRECTORY fuzz_judge DESTINATION share/pest)
