# The code that runs in a subject's process.

# Linked into every subject. It shares the subject's C library, so it takes nothing from the C++ one.
file(GLOB worker_sources CONFIGURE_DEPENDS worker/*.cpp)
add_library(pest-worker SHARED ${worker_sources})
target_link_libraries(pest-worker PRIVATE pest_headers)
target_compile_options(pest-worker PRIVATE -O2 -fno-exceptions -fno-rtti -fvisibility=hidden
  -fno-stack-protector -fno-sanitize=all -fno-builtin-malloc -fno-builtin-calloc -U_FORTIFY_SOURCE)
target_link_options(pest-worker PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,now)
set_target_properties(pest-worker PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PEST_TOOL_DIR})
add_dependencies(pest_tools pest-worker)
install(TARGETS pest-worker DESTINATION lib/pest)

# Linked into every metamutant, and built here so that no analysis has to wait for it.
pest_object(metamutant_probe metamutant_probe/probe.cpp)
target_compile_options(metamutant_probe PRIVATE -O2 -fno-exceptions -ffp-contract=off -fno-pic)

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
