# Each file registers itself, so every object is linked whether or not anything names it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(pest_strategy_objects OBJECT ${sources})
target_include_directories(pest_strategy_objects PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
target_link_libraries(pest_strategy_objects PRIVATE fmt::fmt)

add_library(pest_strategies INTERFACE)
target_link_libraries(pest_strategies INTERFACE pest_strategy_objects $<TARGET_OBJECTS:pest_strategy_objects>)
# A user's strategy is loaded at run time, and finds the functions of include/pest in the program.
target_link_options(pest_strategies INTERFACE -rdynamic)

pest_tests(strategies pest_transform)
