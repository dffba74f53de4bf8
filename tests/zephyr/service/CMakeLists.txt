# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_service)

target_sources(app PRIVATE src/boot.c src/fleet.c src/keys.c src/queue.c src/schemes.c)
include(../../support/example.cmake)
ioe_use_example(app service)
target_sources_ifdef(CONFIG_USERSPACE app PRIVATE src/userspace.c)
target_sources_ifdef(CONFIG_IOE_PQID app PRIVATE src/logins.c)
if(WITH_LOAD)
  target_sources(app PRIVATE src/stress.c)
  # native_sim computes in no time, and so preempts nothing.
  if(NOT CONFIG_ARCH_POSIX)
    target_sources(app PRIVATE src/isogeny_timing.c src/timing.c)
  endif()
endif()
