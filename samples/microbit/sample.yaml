sample:
  name: A sensor in 16 KB
  description: The quick start's sensor on a micro:bit, with a serial line for its radio
common:
  tags: ioe
tests:
  ioe.microbit:
    platform_allow: qemu_cortex_m0
    extra_args: WITH_TESTS=y
    extra_configs:
      - CONFIG_INIT_STACKS=y
    harness: ctest
    timeout: 300
  ioe.microbit.board:
    platform_allow: bbc_microbit
    build_only: true
