# SPDX-License-Identifier: Apache-2.0

# Nothing here supplies _sbrk, so firmware that reaches malloc() does not link.
add_library(board OBJECT board.c startup.c)
if(CONFIG_IOE_ENGINE)
  target_sources(board PRIVATE engine.c)
endif()
target_include_directories(board PUBLIC .)
target_link_libraries(board PUBLIC ioe)
target_link_options(board PUBLIC -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/nrf52840.ld)
