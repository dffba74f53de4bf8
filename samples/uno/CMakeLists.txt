# SPDX-License-Identifier: Apache-2.0

if(CONFIG_IOE_AVR)
  add_executable(uno main.c console.c store.c)
  if(CONFIG_IOE_CLS_HANDSHAKE)
    target_sources(uno PRIVATE channel.c)
  endif()
  target_compile_definitions(uno PRIVATE F_CPU=16000000UL)
  target_link_libraries(uno PRIVATE ioe)
  # The last 512 bytes of flash are the bootloader's.
  target_link_options(uno PRIVATE LINKER:--defsym=__TEXT_REGION_LENGTH__=32256)
  add_custom_command(TARGET uno POST_BUILD
    COMMAND ${CMAKE_OBJCOPY} -O ihex $<TARGET_FILE:uno> uno.hex BYPRODUCTS uno.hex)
elseif(NOT CMAKE_CROSSCOMPILING)
  add_executable(uno_gateway gateway/main.c gateway/authority.c gateway/serial.c)
  target_link_libraries(uno_gateway PRIVATE ioe)
endif()
