find_library(PEST_SECCOMP seccomp REQUIRED)
pest_layer(execute ${PEST_SECCOMP} ${CMAKE_DL_LIBS})
