# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_post_quantum_sample)

target_sources(app PRIVATE src/main.c ../microbit/src/serial_radio.c)
target_include_directories(app PRIVATE ../quickstart/src)

if(WITH_TESTS)
  include(../../tests/zephyr/pytest_in_renode.cmake)
  ioe_add_renode_test(post_quantum)
endif()
