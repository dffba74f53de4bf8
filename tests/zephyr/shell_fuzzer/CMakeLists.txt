# SPDX-License-Identifier: Apache-2.0

# `make fuzz` builds and runs this. Twister does not.

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_shell_fuzzer)

target_sources(app PRIVATE src/main.c)
zephyr_compile_options(-fno-sanitize-recover=all
  -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/../../fuzz/arithmetic.txt)
