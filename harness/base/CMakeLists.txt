find_library(PEST_XXHASH xxhash REQUIRED)
pest_layer(base fmt::fmt Threads::Threads ${PEST_XXHASH})
set_source_files_properties(installation.cpp PROPERTIES
  COMPILE_DEFINITIONS "PEST_VERSION=\"${PROJECT_VERSION}\";PEST_CLANG=\"${PEST_CLANG}\"")
