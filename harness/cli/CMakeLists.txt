# Commands register themselves, so their objects go straight into the program and not through a library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp views/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_executable(pest ${sources})
add_dependencies(pest pest_tools)
target_link_libraries(pest PRIVATE pest_lab Boost::program_options)
install(TARGETS pest DESTINATION bin)

pest_tests(cli pest_lab)
add_dependencies(cli_test pest)
