# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_mesh_sample)

target_sources(app PRIVATE src/main.c src/commands.c src/join.c)

# Under Twister: the Mesh model's test, or one story of a fleet's life.
if(WITH_TEST_COMMANDS OR STORY)
  target_sources(app PRIVATE ../../tests/zephyr/mesh/commands.c)
  target_include_directories(app PRIVATE ../../module)
  include(../../tests/zephyr/pytest_in_renode.cmake)
endif()
if(WITH_TEST_COMMANDS)
  target_sources(app PRIVATE ../../tests/zephyr/mesh/provisioner.c ../../tests/zephyr/mesh/example.c)
  include(../../tests/support/example.cmake)
  ioe_use_example(app mesh)
  ioe_add_renode_test(mesh)
elseif(STORY STREQUAL "model")
  target_sources(app PRIVATE ../../tests/zephyr/model/stopwatch.c)
  zephyr_ld_options(-Wl,--wrap=ioe_link_receive)
  ioe_add_renode_test(model)
elseif(STORY)
  ioe_add_renode_test(fleet test_stories.py::test_${STORY})
endif()
