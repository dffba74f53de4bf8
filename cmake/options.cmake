# SPDX-License-Identifier: Apache-2.0

# Kconfig's part in a standalone build: the same option names, defaults and consequences.

include(CheckSymbolExists)
check_symbol_exists(__ARM_FEATURE_SIMD32 "" CONFIG_IOE_CPU_HAS_UMAAL)

option(CONFIG_IOE_CLS "Certificateless signatures" ON)
option(CONFIG_IOE_GSC "Anonymous group signcryption" ON)
option(CONFIG_IOE_GSC_VERIFY "Receive gsc messages and manage a group" ON)
option(CONFIG_IOE_CURVE_MBEDTLS "P-256 from Mbed TLS instead of the native backend" OFF)
option(CONFIG_IOE_SYMMETRIC_PSA "SHA-256 and AES from PSA instead of the built-in ones" OFF)
option(CONFIG_IOE_ARITH_CORTEX_M "Assembly kernels instead of C" ${CONFIG_IOE_CPU_HAS_UMAAL})
set(IOE_LIMB_BITS "" CACHE STRING "32 or 64; empty follows the pointer size")
set(IOE_RELIC_DIR ${PROJECT_SOURCE_DIR}/.deps/relic CACHE PATH "RELIC 0.6.0 sources")
set(IOE_MBEDTLS_DIR ${PROJECT_SOURCE_DIR}/.deps/mbedtls CACHE PATH "Mbed TLS 3.6 sources")
option(IOE_BUILD_PROGRAMS "Build the samples, tests and benchmark" OFF)
option(IOE_BUILD_PEERS "Build the libraries that the benchmark compares against" OFF)
option(IOE_BUILD_NETSIM "Build the ns-3 scenario" OFF)

if(NOT CONFIG_IOE_CLS AND NOT CONFIG_IOE_GSC)
  message(FATAL_ERROR "No scheme is on. Set CONFIG_IOE_CLS or CONFIG_IOE_GSC.")
endif()
if(CONFIG_IOE_CURVE_MBEDTLS AND NOT CONFIG_IOE_CLS)
  message(FATAL_ERROR "CONFIG_IOE_CURVE_MBEDTLS needs CONFIG_IOE_CLS.")
endif()

set(CONFIG_IOE ON)
set(CONFIG_IOE_PAIRING_RELIC ${CONFIG_IOE_GSC})
if(NOT CONFIG_IOE_GSC)
  set(CONFIG_IOE_GSC_VERIFY OFF)
endif()
if(CONFIG_IOE_CLS AND NOT CONFIG_IOE_CURVE_MBEDTLS)
  set(CONFIG_IOE_CURVE_NATIVE ON)
endif()
if(CONFIG_IOE_CURVE_MBEDTLS OR CONFIG_IOE_SYMMETRIC_PSA)
  set(CONFIG_IOE_NEEDS_MBEDTLS ON)
endif()
