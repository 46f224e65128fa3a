find_library(PEST_SECCOMP seccomp REQUIRED)
pest_layer(execute pest_compile ${PEST_SECCOMP} ${CMAKE_DL_LIBS})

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
