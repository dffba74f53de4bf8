# SPDX-License-Identifier: Apache-2.0

add_library(fixture OBJECT fixture.c)
target_include_directories(fixture PUBLIC .)
target_link_libraries(fixture PUBLIC ioe)
