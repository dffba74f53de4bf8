# SPDX-License-Identifier: Apache-2.0

target_sources(ioe PRIVATE scalar.c)

if(CONFIG_IOE_CLS)
  ioe_generated_source(p256_moduli.c)
  target_sources(ioe PRIVATE curve/encoding.c)
endif()
if(CONFIG_IOE_CURVE_NATIVE)
  ioe_generated_source(p256_constants.c)
  target_sources(ioe PRIVATE
    curve/native/p256.c
    curve/native/p256_field.c
    curve/native/p256_public.c
    curve/native/p256_secret.c
  )
elseif(CONFIG_IOE_CURVE_MBEDTLS)
  target_sources(ioe PRIVATE curve/mbedtls/curve.c)
endif()

if(CONFIG_IOE_SYMMETRIC_PSA)
  target_include_directories(ioe PRIVATE symmetric/psa)
  target_sources(ioe PRIVATE symmetric/psa/aead.c symmetric/psa/sha256.c)
else()
  target_include_directories(ioe PRIVATE symmetric/small)
  target_sources(ioe PRIVATE symmetric/small/aes.c symmetric/small/gcm.c symmetric/small/sha256.c)
endif()

if(CONFIG_IOE_BLS)
  target_sources(ioe PRIVATE symmetric/hkdf.c symmetric/xmd.c)
endif()

if(CONFIG_IOE_NEEDS_MBEDTLS)
  target_link_libraries(ioe PUBLIC mbedTLS)
endif()

if(CONFIG_IOE_PAIRING_RELIC)
  add_subdirectory(pairing/relic)
endif()
