# SPDX-License-Identifier: Apache-2.0

# Sets `variable` to the folder of a west project that is no Zephyr module, unless the user has.
macro(ioe_find_west_project variable project)
  if(COMMAND zephyr_get)
    zephyr_get(${variable})
  endif()
  if(NOT ${variable} AND WEST)
    execute_process(
      COMMAND ${WEST} list --format {posixpath} ${project}
      WORKING_DIRECTORY ${ZEPHYR_BASE}
      OUTPUT_VARIABLE ${variable} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET
    )
  endif()
endmacro()
