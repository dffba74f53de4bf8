# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_mesh_sample)

target_sources(app PRIVATE src/main.c src/commands.c src/join.c)

if(WITH_TEST_COMMANDS)
  target_sources(app PRIVATE
    ../../tests/zephyr/mesh/commands.c ../../tests/zephyr/mesh/provisioner.c)
  target_include_directories(app PRIVATE ../../module)
  include(../../tests/zephyr/pytest_in_renode.cmake)
  ioe_add_renode_test(mesh)
endif()
