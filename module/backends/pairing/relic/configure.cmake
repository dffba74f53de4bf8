# SPDX-License-Identifier: Apache-2.0

# Fills in RELIC's own template for BLS12-381 without a heap, and writes it to `folder`.
# Further arguments are NAME=VALUE overrides. RELIC's CMake project is not used, since it
# replaces the compiler flags and takes no outside sources.
function(ioe_configure_relic relic folder)
  file(READ ${relic}/include/relic_conf.h.in template)
  # Names such as ARCH and DEBUG may be set for other reasons; none may leak in.
  string(REGEX MATCHALL "#cmakedefine [A-Z0-9_]+" switches "${template}")
  foreach(switch ${switches})
    string(REPLACE "#cmakedefine " "" name ${switch})
    set(${name} OFF)
  endforeach()
  string(REGEX MATCHALL "@[A-Z0-9_]+@" values "${template}")
  foreach(value ${values})
    string(REPLACE "@" "" name ${value})
    set(${name} 0)
  endforeach()

  foreach(setting
      VERSION=0.6.0 QUIET=ON STRIP=ON ALIGN=1 ALLOC=AUTO ARITH=EASY RAND=CALL MD_MAP=SH256
      WITH_BN=ON WITH_FP=ON WITH_FPX=ON WITH_EP=ON WITH_EPX=ON WITH_PP=ON
      BN_PRECI=384 BN_MAGNI=DOUBLE BN_MUL=COMBA BN_SQR=COMBA BN_MOD=MONTY BN_MXP=SLIDE
      BN_GCD=BASIC BN_GEN=BASIC
      FP_PRIME=381 FP_QNRES=ON FP_WIDTH=4 FP_ADD=INTEG FP_MUL=INTEG FP_SQR=INTEG FP_RDC=MONTY
      FP_INV=LOWER FP_SMB=LOWER FP_EXP=SLIDE FPX_QDR=INTEG FPX_CBC=INTEG FPX_RDC=LAZYR
      EP_ENDOM=ON EP_MIXED=ON EP_DEPTH=4 EP_WIDTH=4 EP_ADD=PROJC EP_MUL=LWNAF EP_FIX=COMBS
      EP_SIM=INTER EC_CUR=PRIME PP_EXT=LAZYR PP_MAP=OATEP FB_POLYN=283
      ${ARGN})
    string(REGEX MATCH "^([^=]+)=(.*)$" matched ${setting})
    set(${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  endforeach()
  configure_file(${relic}/include/relic_conf.h.in ${folder}/relic_conf.h)
endfunction()
