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
          - zcbor
    - name: relic
      url: https://github.com/relic-toolkit/relic
      revision: "0.6.0"
      path: modules/crypto/relic
    - name: pqclean
      url: https://github.com/PQClean/PQClean
      revision: d746637a685935d6d960a13bce92b994994b2e80
      path: modules/crypto/pqclean
  self:
    path: ioe-crypto
    west-commands: tools/west_extension/commands.yml
