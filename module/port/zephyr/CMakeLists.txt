# SPDX-License-Identifier: Apache-2.0

target_sources(ioe PRIVATE build_checks.c)
if(CONFIG_IOE_INSECURE_RESEARCH)
  target_sources(ioe PRIVATE research_warning.c)
endif()

include(entropy.cmake)

if(CONFIG_IOE_ENGINE)
  if(NOT CONFIG_DT_HAS_IOE_ENGINE_ENABLED)
    message(FATAL_ERROR "CONFIG_IOE_ENGINE needs an enabled \"ioe,engine\" in the devicetree.")
  endif()
  target_sources(ioe PRIVATE engine.c)
  zephyr_library_sources_ifdef(CONFIG_CRYPTO engine_crypto.c)
endif()

foreach(option SHELL IOE_SERVICE_EXPORT IOE_INSECURE_RESEARCH IOE_INSECURE_TEST_ENTROPY)
  if(CONFIG_IOE_PRODUCTION AND CONFIG_${option})
    message(FATAL_ERROR "CONFIG_IOE_PRODUCTION does not allow CONFIG_${option}.")
  endif()
endforeach()

if(NOT CONFIG_IOE_SERVICE)
  target_sources(ioe PRIVATE entropy.c)
  return()
endif()

if(CONFIG_IOE_NEEDS_MBEDTLS AND CONFIG_MBEDTLS_ENABLE_HEAP)
  message(FATAL_ERROR
    "CONFIG_IOE_SERVICE runs Mbed TLS on preemptible threads, but the heap of "
    "CONFIG_MBEDTLS_ENABLE_HEAP has no lock. Use the C library's heap, or the built-in backends.")
endif()
if(NOT CONFIG_IOE_SERVICE_STORE_SETTINGS AND NOT (CONFIG_SECURE_STORAGE OR CONFIG_BUILD_WITH_TFM))
  message(FATAL_ERROR
    "A PSA store needs TF-M or CONFIG_SECURE_STORAGE. docs/service.md lists a set of options.")
endif()
if(NOT CONFIG_IOE_SERVICE_STORE_SETTINGS AND CONFIG_IOE_PRODUCTION AND
   CONFIG_SECURE_STORAGE_ITS_TRANSFORM_AEAD_KEY_PROVIDER_ENTRY_UID_HASH)
  message(FATAL_ERROR
    "CONFIG_IOE_PRODUCTION does not allow a PSA store whose key is the hash of a public number. "
    "Set CONFIG_SECURE_STORAGE_ITS_TRANSFORM_AEAD_KEY_PROVIDER_CUSTOM.")
endif()
if(CONFIG_IOE_PRODUCTION AND CONFIG_MCUMGR_GRP_SETTINGS AND NOT CONFIG_MCUMGR_GRP_SETTINGS_ACCESS_HOOK)
  message(FATAL_ERROR
    "CONFIG_IOE_PRODUCTION does not allow CONFIG_MCUMGR_GRP_SETTINGS, which can delete the lock and "
    "the keys. Set CONFIG_MCUMGR_GRP_SETTINGS_ACCESS_HOOK, and let through only your own names.")
endif()
if((CONFIG_SETTINGS_NONE AND (CONFIG_IOE_SERVICE_STORE_SETTINGS OR
                              CONFIG_SECURE_STORAGE_ITS_STORE_IMPLEMENTATION_SETTINGS)) OR
   (CONFIG_SECURE_STORAGE_ITS_STORE_IMPLEMENTATION_NONE AND NOT CONFIG_IOE_SERVICE_STORE_SETTINGS))
  message(FATAL_ERROR
    "CONFIG_IOE_SERVICE has nowhere to keep keys. Enable a settings backend, such as CONFIG_NVS "
    "with CONFIG_SETTINGS, CONFIG_FLASH and CONFIG_FLASH_MAP.")
endif()
if(CONFIG_USERSPACE AND CONFIG_IOE_SERVICE_STORE_SETTINGS AND NOT CONFIG_IOE_SERVICE_STORE_IS_PRIVATE)
  message(FATAL_ERROR
    "With CONFIG_USERSPACE, user threads can usually read all internal flash, and so the keys in "
    "the settings partition. Choose a PSA store, or hide the partition from them and set "
    "CONFIG_IOE_SERVICE_STORE_IS_PRIVATE.")
endif()

zephyr_syscall_header(${IOE_MODULE_DIR}/include/ioe/service.h)
target_sources(ioe PRIVATE device.c)
if(CONFIG_IOE_SERVICE_WORKERS)
  target_sources(ioe PRIVATE queue.c worker.c)
else()
  target_sources(ioe PRIVATE direct.c)
endif()
zephyr_library_sources_ifdef(CONFIG_IOE_SERVICE_MCUMGR mcumgr.c)
zephyr_library_sources_ifdef(CONFIG_IOE_SERVICE_SHELL shell.c)
zephyr_library_sources_ifdef(CONFIG_USERSPACE system_calls.c)
if(CONFIG_IOE_SERVICE_STORE_SETTINGS)
  target_sources(ioe PRIVATE store_settings.c)
else()
  target_sources(ioe PRIVATE store_psa.c)
endif()
if(CONFIG_SETTINGS_NVS OR CONFIG_SETTINGS_ZMS OR CONFIG_SETTINGS_FCB)
  target_sources(ioe PRIVATE partition.c)
  zephyr_ld_options(-Wl,--wrap=settings_backend_init)
endif()
if(CONFIG_SETTINGS_NVS)
  target_sources(ioe PRIVATE nvs_guard.c)
  zephyr_ld_options(-Wl,--wrap=nvs_mount,--wrap=nvs_read,--wrap=nvs_write,--wrap=nvs_delete)
elseif(CONFIG_SETTINGS_ZMS)
  zephyr_ld_options(-Wl,--wrap=zms_read,--wrap=zms_write,--wrap=zms_delete
    -Wl,--wrap=zms_get_data_length)
endif()
if(CONFIG_SETTINGS_ZMS OR CONFIG_SECURE_STORAGE_ITS_STORE_IMPLEMENTATION_ZMS)
  target_sources(ioe PRIVATE zms_guard.c)
  zephyr_ld_options(-Wl,--wrap=zms_mount)
endif()
if(CONFIG_IOE_SYMMETRIC_PSA OR NOT CONFIG_IOE_SERVICE_STORE_SETTINGS)
  target_sources(ioe PRIVATE psa_guard.c)
endif()
