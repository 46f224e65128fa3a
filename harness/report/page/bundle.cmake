# Makes the file ${page}. Without npm or its packages that is put off until the next build, and the rest goes on.
if(${CMAKE_CURRENT_LIST_DIR}/package-lock.json IS_NEWER_THAN ${CMAKE_CURRENT_LIST_DIR}/node_modules/.package-lock.json)
  execute_process(COMMAND npm ci --ignore-scripts --no-audit --no-fund --loglevel=error RESULT_VARIABLE failed)
  if(failed)
    message(WARNING "npm ci failed (${failed}), so pest report and --html will have no page to fill")
    return()
  endif()
endif()
execute_process(COMMAND node bundle.js ${page} COMMAND_ERROR_IS_FATAL ANY)
