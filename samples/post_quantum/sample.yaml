sample:
  name: A post-quantum sensor
  description: Bulletins, readings, logins and renewal with no elliptic curve, on a serial line
common:
  tags: ioe
tests:
  ioe.post_quantum:
    platform_allow: qemu_cortex_m0
    extra_args: WITH_TESTS=y
    extra_configs:
      - CONFIG_INIT_STACKS=y
    harness: ctest
    timeout: 600
  ioe.post_quantum.board:
    platform_allow: nrf52840dk/nrf52840
    build_only: true
