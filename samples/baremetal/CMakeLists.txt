# SPDX-License-Identifier: Apache-2.0

add_executable(sensor main.c)
target_link_libraries(sensor PRIVATE board)
