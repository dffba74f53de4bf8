# SPDX-License-Identifier: Apache-2.0

cmake_minimum_required(VERSION 3.20)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(ioe_engine)

target_sources(app PRIVATE src/$<IF:$<BOOL:${CONFIG_BOARD_NRF52840DK_ENGINE}>,main,missing>.c)
