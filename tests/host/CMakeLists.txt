# SPDX-License-Identifier: Apache-2.0

if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_library(probe SHARED probe.c)
  ioe_use_internals(probe)
  target_link_libraries(probe PRIVATE -Wl,--whole-archive $<TARGET_FILE:ioe> -Wl,--no-whole-archive ioe)
  target_link_options(probe PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/probe.map)
elseif(CMAKE_C_FLAGS MATCHES "IOE_CHECK_SECRETS")
  add_executable(constant_time constant_time.c)
  target_link_libraries(constant_time PRIVATE fixture)
  add_executable(residue residue.c)
  target_link_libraries(residue PRIVATE fixture)
  # A lazy linker would save registers on the stack, in the first run only.
  target_link_options(residue PRIVATE LINKER:-z,now)
endif()
