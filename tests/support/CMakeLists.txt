# SPDX-License-Identifier: Apache-2.0

include(sources.cmake)
add_library(fixture OBJECT ${fixture_sources} issuing_steps.c login_steps.c residue.c)
ioe_use_internals(fixture)
target_include_directories(fixture PUBLIC .)
target_link_libraries(fixture PUBLIC ioe)
# A build of the logins alone links only their steps.
target_compile_options(fixture PRIVATE -ffunction-sections -fdata-sections)

set(vehicle ${CMAKE_CURRENT_SOURCE_DIR}/../../samples/vehicle/src)
target_include_directories(fixture PUBLIC ${vehicle})
if(CONFIG_IOE_CARD AND CONFIG_IOE_GSC_VERIFY)
  target_sources(fixture PRIVATE card_steps.c ${vehicle}/reader.c)
endif()
