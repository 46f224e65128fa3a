find_library(PEST_CSV csv REQUIRED)
find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
pest_layer(suites ${PEST_CSV} EXPAT::EXPAT LibArchive::LibArchive)
