# The pest program does not depend on this target, so only what writes a page waits for npm.
set(page ${PEST_DATA_DIR}/page.html)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT ${page} BYPRODUCTS ${PEST_DATA_DIR}/lab.html
                   DEPENDS ${sources} bundle.cmake bundle.js package-lock.json
                   COMMAND ${CMAKE_COMMAND} -D page=${page} -P bundle.cmake
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Bundling the web page")
add_custom_target(pest_page ALL DEPENDS ${page})
install(FILES ${page} ${PEST_DATA_DIR}/lab.html DESTINATION share/pest OPTIONAL)

add_test(NAME page COMMAND node --test test/page.test.js WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME lab/serve COMMAND node --test test/lab-server.test.js WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME lab/page COMMAND node --test test/lab-page.test.js WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(page lab/serve lab/page PROPERTIES LABELS harness ENVIRONMENT PEST=$<TARGET_FILE:pest>)
