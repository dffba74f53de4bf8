# SPDX-License-Identifier: Apache-2.0

include(algorithm.cmake)

ioe_find_west_project(IOE_PQCLEAN_DIR pqclean)
if(NOT EXISTS "${IOE_PQCLEAN_DIR}/crypto_sign")
  message(FATAL_ERROR
    "CONFIG_IOE_PQID needs PQClean. Import the project \"pqclean\" from ioe-crypto's west.yml and "
    "run \"west update\", or run \"make deps\" for a standalone build, or set IOE_PQCLEAN_DIR to "
    "its sources.")
endif()

foreach(level 44 65)
  if(CONFIG_IOE_PQID_MLDSA${level})
    ioe_pqclean_algorithm(crypto_sign/ml-dsa-${level}
      FAMILY MLDSA WRAPPERS mldsa${level}.c TOGETHER reduce.c rounding.c ntt.c poly.c
      REPLACED poly.c:poly_uniform_eta poly.c:poly_challenge polyvec.c:polyvecl_chknorm
        polyvec.c:polyveck_chknorm polyvec.c:polyveck_make_hint)
  endif()
endforeach()
foreach(level 512 768)
  if(CONFIG_IOE_PQID_MLKEM${level})
    # verify.c stays apart, or a compiler could make branches of its conditional moves.
    ioe_pqclean_algorithm(crypto_kem/ml-kem-${level}
      FAMILY MLKEM WRAPPERS mlkem${level}.c TOGETHER reduce.c ntt.c poly.c)
  endif()
endforeach()
if(CONFIG_IOE_PQID_FALCON512)
  ioe_pqclean_algorithm(crypto_sign/falcon-padded-512
    FAMILY FALCON WRAPPERS falcon512.c falcon512_key.c)
endif()
if(CONFIG_IOE_PQID_SPHINCS128S)
  set(built_in_sha256 "")
  if(CONFIG_IOE_SYMMETRIC_PSA)
    # PSA's hash has the usual names then, so the built-in one joins it under others.
    set(small ${IOE_MODULE_DIR}/backends/symmetric/small)
    set(built_in_sha256 -iquote ${small})
    foreach(name sha256 sha256_start sha256_update sha256_finish)
      list(APPEND built_in_sha256 -Dioe_${name}=ioe_pqclean_${name})
    endforeach()
    target_sources(ioe PRIVATE ${small}/sha256.c)
    set_source_files_properties(${small}/sha256.c TARGET_DIRECTORY ioe PROPERTIES
      COMPILE_OPTIONS "${built_in_sha256}")
  endif()
  ioe_pqclean_algorithm(crypto_sign/sphincs-sha2-128s-simple
    FAMILY SPHINCS WRAPPERS sphincs128s.c OPTIONS ${built_in_sha256})
endif()
