# SPDX-License-Identifier: Apache-2.0

name: ioe-crypto
build:
  cmake: module
  kconfig: module/Kconfig
  settings:
    board_root: .
    dts_root: .
samples:
  - samples
tests:
  - tests/zephyr
