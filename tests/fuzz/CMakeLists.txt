# SPDX-License-Identifier: Apache-2.0

function(add_fuzzer name)
  add_executable(fuzz_${name} ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE fixture)
  if(readers.c IN_LIST ARGN)
    ioe_use_internals(fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE LINKER:--wrap=ioe_gcm_open,--wrap=ioe_cls_verify_bare)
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
