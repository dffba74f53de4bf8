# SPDX-License-Identifier: Apache-2.0

# micro-ecc at its fastest correct setting: -O2, its own squaring, and its level 3 where that works.

set(IOE_MICRO_ECC_DIR ${PROJECT_SOURCE_DIR}/.deps/micro-ecc CACHE PATH "micro-ecc sources")
if(NOT EXISTS ${IOE_MICRO_ECC_DIR}/uECC.c)
  message(FATAL_ERROR "micro-ecc is not in IOE_MICRO_ECC_DIR. Run `make deps`.")
endif()

# The first curve is the one measured.
function(add_micro_ecc name level curve)
  add_library(${name}_library STATIC ${IOE_MICRO_ECC_DIR}/uECC.c)
  target_include_directories(${name}_library SYSTEM PUBLIC ${IOE_MICRO_ECC_DIR})
  target_compile_options(${name}_library PRIVATE -O2 -w)
  target_compile_definitions(${name}_library PUBLIC
    CURVE=uECC_${curve} uECC_OPTIMIZATION_LEVEL=${level} uECC_SQUARE_FUNC=1)
  foreach(each secp160r1 secp192r1 secp224r1 secp256r1 secp256k1)
    target_compile_definitions(${name}_library PUBLIC
      "uECC_SUPPORTS_${each}=$<IN_LIST:${each},${curve}$<SEMICOLON>${ARGN}>")
  endforeach()
  add_probe(${name} micro_ecc.c "${name}_library;ioe" ecdsa_keygen ecdsa_sign ecdsa_verify)
  ioe_use_internals(${name})
endfunction()

if(CONFIG_IOE_CLS_P160)
  # Level 3 has no 21-byte product for this curve's order, and its signatures fail.
  add_micro_ecc(micro_ecc 2 secp160r1)
  add_micro_ecc(micro_ecc_level_3 3 secp160r1)
elseif(CONFIG_IOE_CLS_P192)
  # With curves of one size only, its assembly does not compile.
  add_micro_ecc(micro_ecc 3 secp192r1 secp224r1)
else()
  add_micro_ecc(micro_ecc 3 secp256r1 secp224r1)
endif()
