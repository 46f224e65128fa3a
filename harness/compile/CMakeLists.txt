pest_layer(compile)

add_library(fork_server MODULE fork_server/preload.cpp)
target_link_libraries(fork_server PRIVATE pest_headers ${CMAKE_DL_LIBS})
set_target_properties(fork_server PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PEST_TOOL_DIR})
add_dependencies(pest_tools fork_server)
install(TARGETS fork_server DESTINATION lib/pest)
