# SPDX-License-Identifier: Apache-2.0

add_executable(card main.c)
target_link_libraries(card PRIVATE ioe)
target_link_options(card PRIVATE -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/card.ld)
target_include_directories(card PRIVATE ${PROJECT_SOURCE_DIR}/boards/baremetal)
