# Commands register themselves, so their objects go straight into the program and not through a library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp views/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_executable(pest ${sources})
add_dependencies(pest pest_tools)
target_link_libraries(pest PRIVATE pest_harness Boost::program_options)
install(TARGETS pest DESTINATION bin)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp commands/*_test.cpp views/*_test.cpp)
pest_test(cli ${tests})
target_link_libraries(cli_test PRIVATE pest_harness)
add_dependencies(cli_test pest)
