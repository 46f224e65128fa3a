# Each reference table must be what PEST gives today.
file(GLOB parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/tables/*)
list(FILTER parts EXCLUDE REGEX "/transform$") # takes minutes; scripts/results --check transform
foreach(part ${parts})
  cmake_path(GET part FILENAME name)
  add_test(NAME results/${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/results --check ${name})
  set_tests_properties(results/${name} PROPERTIES LABELS "${name};results" ENVIRONMENT PEST=$<TARGET_FILE:pest>)
endforeach()
