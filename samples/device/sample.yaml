sample:
  name: A device for the ioe tool
  description: Is enrolled over its shell or by a flash image, and prints readings for a gateway
tests:
  ioe.tool:
    tags: ioe
    platform_allow: nrf52840dk_renode/nrf52840
    extra_args: WITH_TESTS=y
    harness: ctest
    timeout: 1800
