# SPDX-License-Identifier: Apache-2.0

include(algorithm.cmake)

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
