# SPDX-License-Identifier: Apache-2.0

find_path(SIMAVR_INCLUDE sim_avr.h PATH_SUFFIXES simavr REQUIRED)
find_library(SIMAVR_LIBRARY simavr REQUIRED)

add_library(chip SHARED chip.c)
target_include_directories(chip SYSTEM PRIVATE ${SIMAVR_INCLUDE})
target_link_libraries(chip PRIVATE ${SIMAVR_LIBRARY})
