# With PEST_SANITIZE, every target is built with as much of ASan and UBSan as it can take.
option(PEST_SANITIZE "Build PEST and its tests with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT PEST_SANITIZE)
  return()
endif()

# What is in lib/pest shares a process with a subject or with Clang's own libraries, which have no sanitizer's
# runtime. It gets the checks that need none, as traps.
get_target_property(guests pest_tools MANUALLY_ADDED_DEPENDENCIES)
list(TRANSFORM guests REPLACE "_file$" "")
list(APPEND guests pest_tool)
list(REMOVE_ITEM guests pest-cc) # a program of its own, made of PEST's libraries

function(sanitize_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(target IN_LIST guests)
      target_compile_options(${target} PRIVATE -fsanitize=undefined -fno-sanitize=function,vptr -fsanitize-trap=all)
    elseif(NOT type MATCHES "INTERFACE_LIBRARY|UTILITY")
      target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
      target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner ${folders})
    sanitize_folder(${inner})
  endforeach()
endfunction()
sanitize_folder(${PROJECT_SOURCE_DIR})
