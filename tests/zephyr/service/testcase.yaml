common:
  tags: ioe
  timeout: 300
tests:
  # The queue, keys and schemes, under load from eight threads. In Renode it prints the latencies.
  ioe.service.settings:
    platform_type: [native, sim]
    timeout: 600
    extra_args: WITH_LOAD=y
    extra_configs:
      - CONFIG_IOE_CID=y
  ioe.service.engine:
    tags: ioe_engine
    platform_type: [sim]
    filter: CONFIG_IOE_ENGINE
    timeout: 600
  # The three logins, with lent buffers and no fast worker.
  ioe.service.logins:
    platform_allow: native_sim
    extra_configs:
      - CONFIG_IOE_PQID=y
      - CONFIG_IOE_CID=y
      - CONFIG_IOE_LPQS=y
      - CONFIG_IOE_LPQS_ROUNDS=8
      - CONFIG_IOE_INSECURE_RESEARCH=y
      - CONFIG_IOE_SERVICE_COPY_SIZE=512
      - CONFIG_IOE_SERVICE_FAST_WORKER=n
    extra_dtc_overlay_files:
      - large_store.overlay
  ioe.service.psa_its:
    platform_allow: native_sim
    extra_configs:
      - CONFIG_MBEDTLS=y
      - CONFIG_MBEDTLS_PSA_CRYPTO_C=y
      - CONFIG_SECURE_STORAGE=y
      - CONFIG_IOE_SERVICE_STORE_PSA_ITS=y
      - CONFIG_IOE_SYMMETRIC_PSA=y
      - CONFIG_IOE_SERVICE_EXPORT=y
  ioe.service.psa_ps:
    platform_allow: native_sim
    extra_configs:
      - CONFIG_MBEDTLS=y
      - CONFIG_MBEDTLS_PSA_CRYPTO_C=y
      - CONFIG_SECURE_STORAGE=y
      - CONFIG_IOE_SERVICE_STORE_PSA_PS=y
  # The options that docs/service.md shows.
  ioe.service.psa_production:
    platform_allow: nrf52840dk_renode/nrf52840
    timeout: 600
    extra_configs:
      - CONFIG_MBEDTLS=y
      - CONFIG_MBEDTLS_PSA_CRYPTO_C=y
      - CONFIG_SECURE_STORAGE=y
      - CONFIG_HWINFO=y
      - CONFIG_IOE_SERVICE_STORE_PSA_ITS=y
  # System calls, grants and memory protection, with the Armv6-M kernels.
  ioe.service.userspace:
    platform_allow: mps2/an385
    extra_configs:
      - CONFIG_USERSPACE=y
      - CONFIG_ZTEST_FATAL_HOOK=y
      - CONFIG_IOE_SERVICE_COPY_SIZE=512
      - CONFIG_IOE_SERVICE_EXPORT=y
