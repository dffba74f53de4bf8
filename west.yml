# SPDX-License-Identifier: Apache-2.0

manifest:
  version: "0.13"
  projects:
    - name: zephyr
      url: https://github.com/zephyrproject-rtos/zephyr
      revision: v4.3.0
      import:
        name-allowlist:
          - cmsis_6
          - hal_nordic
          - mbedtls
          - picolibc
    - name: relic
      url: https://github.com/relic-toolkit/relic
      revision: "0.6.0"
      path: modules/crypto/relic
  self:
    path: ioe-crypto
