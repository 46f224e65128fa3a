# Commands register themselves, so their objects go straight into the program and not through a library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_executable(pest ${sources})
add_dependencies(pest pest_tools)

set(layers pest_experiment)
foreach(layer pest_report pest_lab)
  if(TARGET ${layer})
    list(APPEND layers ${layer})
  endif()
endforeach()
target_link_libraries(pest PRIVATE ${layers} Boost::program_options)
install(TARGETS pest DESTINATION bin)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
pest_test(cli ${tests})
target_link_libraries(cli_test PRIVATE ${layers})
add_dependencies(cli_test pest)
