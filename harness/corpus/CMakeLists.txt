find_library(PEST_CSV csv REQUIRED)
find_package(nlohmann_json REQUIRED)
pest_layer(corpus pest_base ${PEST_CSV} nlohmann_json::nlohmann_json)
