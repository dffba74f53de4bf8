# SPDX-License-Identifier: Apache-2.0

# Lets `target` include the C example of docs/<page>.md as "<page>_example.inc".
function(ioe_use_example target page)
  set(path ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  if(NOT text MATCHES "```c\n([^`]*(`[^`]+)*)```")
    message(FATAL_ERROR "${path} has no C example.")
  endif()
  file(CONFIGURE OUTPUT examples/${page}_example.inc CONTENT "@CMAKE_MATCH_1@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/examples)
endfunction()
