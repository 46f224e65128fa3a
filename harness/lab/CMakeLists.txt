pest_layer(lab)
add_subdirectory(serve)

# The ready labs, for `pest lab new --preset`.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/labs ${PEST_DATA_DIR}/labs SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/labs DESTINATION share/pest)
