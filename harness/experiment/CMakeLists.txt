pest_layer(experiment pest_analysis pest_strategies)

pest_object(feedback_probe feedback_probe/probe.cpp)
target_compile_options(feedback_probe PRIVATE -fno-exceptions)
foreach(part judge side heap campaign)
  pest_object(fuzz_${part} fuzz_judge/${part}.cpp)
endforeach()

# A fuzz target's sources, for PEST to hand out.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fuzz_judge ${PEST_DATA_DIR}/fuzz_judge SYMBOLIC)
install(DIRECTORY fuzz_judge DESTINATION share/pest)

# What `pest export` hands out. It is compiled here only to be checked.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/export_kit ${PEST_DATA_DIR}/export_kit SYMBOLIC)
install(DIRECTORY export_kit DESTINATION share/pest)
file(GLOB export_kit CONFIGURE_DEPENDS export_kit/*.cpp)
add_library(export_kit OBJECT EXCLUDE_FROM_ALL ${export_kit})
target_link_libraries(export_kit PRIVATE pest_headers)
target_compile_definitions(export_kit PRIVATE ORACLE_PROGRAM="" BUG_PROGRAM="" VERIFY_PROGRAM="")
set_target_properties(export_kit PROPERTIES UNITY_BUILD OFF)
