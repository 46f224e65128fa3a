find_library(PEST_XXHASH xxhash REQUIRED)
pest_layer(base fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${PEST_XXHASH})
set_source_files_properties(installation.cpp PROPERTIES
  COMPILE_DEFINITIONS "PEST_LLVM_VERSION=${PEST_LLVM_VERSION};PEST_VERSION=\"${PROJECT_VERSION}\";PEST_CLANG=\"${PEST_CLANG}\"")

find_library(PEST_TOML tomlplusplus REQUIRED)
target_link_libraries(pest_base PRIVATE ${PEST_TOML})
set_source_files_properties(toml.cpp PROPERTIES COMPILE_DEFINITIONS "TOML_HEADER_ONLY=0;TOML_SHARED_LIB=1")
