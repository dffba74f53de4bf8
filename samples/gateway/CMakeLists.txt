# SPDX-License-Identifier: Apache-2.0

add_executable(gateway main.c)
target_link_libraries(gateway PRIVATE ioe)
