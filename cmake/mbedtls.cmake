# SPDX-License-Identifier: Apache-2.0

# Mbed TLS for the standalone tier, under the target name that Zephyr gives it.

if(NOT EXISTS ${IOE_MBEDTLS_DIR}/library/ecp.c)
  message(FATAL_ERROR
    "CONFIG_IOE_CURVE_MBEDTLS and CONFIG_IOE_SYMMETRIC_PSA need Mbed TLS 3.6. "
    "Run \"make deps\", or set IOE_MBEDTLS_DIR to its sources.")
endif()

file(GLOB mbedtls_sources ${IOE_MBEDTLS_DIR}/library/*.c)
list(FILTER mbedtls_sources EXCLUDE REGEX "/(ssl|x509|pk|net_)[^/]*$")
add_library(mbedTLS STATIC ${mbedtls_sources} ${CMAKE_CURRENT_LIST_DIR}/mbedtls_no_rng.c)
target_include_directories(mbedTLS SYSTEM PUBLIC ${IOE_MBEDTLS_DIR}/include)
target_compile_definitions(mbedTLS PUBLIC
  MBEDTLS_CONFIG_FILE="${CMAKE_CURRENT_LIST_DIR}/mbedtls_config.h")
target_compile_options(mbedTLS PRIVATE -w -ffunction-sections -fdata-sections)
