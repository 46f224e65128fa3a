# What `pest lab serve` starts. The pest program does not depend on it, so only a server waits for its build.
find_package(SQLite3 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pest-lab-server ${sources})
target_link_libraries(pest-lab-server PRIVATE pest_lab Boost::headers SQLite::SQLite3)
set_target_properties(pest-lab-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
set_source_files_properties(http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(pest-lab-server pest_tools)
install(TARGETS pest-lab-server DESTINATION libexec OPTIONAL)
