# SPDX-License-Identifier: Apache-2.0

# Lets a test or benchmark include the library's private headers.
function(ioe_use_internals target)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:ioe,INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:ioe,COMPILE_DEFINITIONS>)
  target_compile_options(${target} PRIVATE -fno-strict-aliasing)
endfunction()
