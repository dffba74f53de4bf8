# SPDX-License-Identifier: Apache-2.0

# The library's tests for Arm targets on which Python cannot load it. CMakePresets.json has them.

cmake_minimum_required(VERSION 3.21)
project(ioe-arm-tests LANGUAGES C ASM)

set(CMAKE_C_STANDARD 11)
add_compile_options(-O2 -Wall -Wextra -Wshadow -Wvla)
add_subdirectory(../.. library)
add_subdirectory(../support support)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(board OBJECT linux.c)
  target_link_libraries(board PUBLIC ioe)
else()
  add_subdirectory(../../boards/baremetal board)
endif()

add_executable(steps steps.c)
add_executable(calls calls.c signature_calls.c group_calls.c channel_calls.c transport_calls.c)
foreach(program steps calls)
  target_link_libraries(${program} PRIVATE board fixture)
endforeach()
