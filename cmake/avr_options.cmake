# SPDX-License-Identifier: Apache-2.0

# The defaults on an AVR, which has room for cls alone.

set(CONFIG_IOE_AVR ON)
set(CONFIG_IOE_AVR_NAME_MAX 32 CACHE STRING "Longest name of this device or a peer, 1 to 64")
if(NOT CONFIG_IOE_AVR_NAME_MAX MATCHES "^[1-9][0-9]?$" OR CONFIG_IOE_AVR_NAME_MAX GREATER 64)
  message(FATAL_ERROR "CONFIG_IOE_AVR_NAME_MAX must be 1 to 64.")
endif()

foreach(name CLS_P384 GSC BLS IDKA PQID CID LPQS SESSION_CCM BULLETIN READING FRAGMENT
             CURVE_MBEDTLS SYMMETRIC_PSA ARITH_CORTEX_M)
  option(CONFIG_IOE_${name} "Not available on an AVR" OFF)
  if(CONFIG_IOE_${name})
    message(FATAL_ERROR "CONFIG_IOE_${name} is not available on an AVR.")
  endif()
endforeach()
