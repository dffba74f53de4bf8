# SPDX-License-Identifier: Apache-2.0

function(make_lenient target)
  target_sources(${target} PRIVATE leniency.c)
  foreach(check gcm_open cls_verify_bare cls_check cls_check_and_cache pqid_verify_fields
      pqid_verify_statement pqid_check_credential)
    target_link_options(${target} PRIVATE LINKER:--wrap=ioe_${check})
  endforeach()
endfunction()

function(add_fuzzer name)
  add_executable(fuzz_${name} ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE fixture)
  ioe_use_internals(fuzz_${name})
  if(readers.c IN_LIST ARGN)
    make_lenient(fuzz_${name})
  endif()
endfunction()

foreach(name keys messages bulletins handshakes node shell)
  add_fuzzer(${name} ${name}.c fleet.c readers.c)
endforeach()
add_fuzzer(card card.c readers.c)
add_fuzzer(links links.c)
add_fuzzer(console console.c ../../samples/uno/console.c)
target_include_directories(fuzz_console PRIVATE uart ../../samples/uno)
# Apart, or the slow suites would take all the time.
add_fuzzer(pqid logins.c readers.c)
target_compile_definitions(fuzz_pqid PRIVATE
  SUITES=IOE_PQID_MLDSA44_MLKEM768,IOE_PQID_FALCON512_MLKEM512)
add_fuzzer(isogenies logins.c readers.c)
target_compile_definitions(fuzz_isogenies PRIVATE SUITES=IOE_CID_CSIDH512,IOE_LPQS_P503)

# The whole library, for the fuzzers that drive it from Python. snapshot.c holds port/host/host.c.
add_library(fuzz_core SHARED snapshot.c)
ioe_use_internals(fuzz_core)
make_lenient(fuzz_core)
target_link_libraries(fuzz_core PRIVATE -Wl,--whole-archive $<TARGET_FILE:ioe> -Wl,--no-whole-archive ioe)
target_link_options(fuzz_core PRIVATE LINKER:--allow-multiple-definition
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/tests/host/probe.map)
