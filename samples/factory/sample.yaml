sample:
  name: A production image
  description: Has no shell, keeps its keys in PSA's storage, and is enrolled through MCUmgr
tests:
  ioe.factory:
    tags: ioe
    platform_allow: nrf52840dk_renode/nrf52840
    extra_args: WITH_TESTS=y
    extra_configs:
      # Renode's serial port delivers a whole request at once.
      - CONFIG_UART_MCUMGR_RX_BUF_COUNT=32
    harness: ctest
    timeout: 900
