sample:
  name: A production image
  description: Has no shell, keeps its keys in PSA's storage, and is enrolled through MCUmgr
tests:
  ioe.factory:
    tags: ioe
    platform_allow: nrf52840dk_renode/nrf52840
    extra_args: WITH_TESTS=y
    harness: ctest
    timeout: 900
