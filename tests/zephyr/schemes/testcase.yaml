common:
  tags: ioe
  platform_allow:
    - native_sim
    - nrf52840dk_renode
tests:
  ioe.schemes.cls:
    extra_configs:
      - CONFIG_IOE_CLS=y
  ioe.schemes.gsc:
    extra_configs:
      - CONFIG_IOE_GSC=y
  ioe.schemes.bls:
    extra_configs:
      - CONFIG_IOE_BLS=y
  ioe.schemes.portable:
    extra_configs:
      - CONFIG_IOE_CLS=y
      - CONFIG_IOE_GSC=y
      - CONFIG_IOE_ARITH_PORTABLE=y
  ioe.schemes.mbedtls:
    extra_configs:
      - CONFIG_IOE_CLS=y
      - CONFIG_IOE_GSC=y
      - CONFIG_IOE_BLS=y
      - CONFIG_IOE_CURVE_MBEDTLS=y
      - CONFIG_IOE_SYMMETRIC_PSA=y
