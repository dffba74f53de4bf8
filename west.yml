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
    - name: mldsa-native
      url: https://github.com/pq-code-package/mldsa-native
      revision: 834a90d5e846ffa1e1611bd24e160bb2e9b86d35 # v2.0.0
      path: modules/crypto/mldsa-native
    - name: mlkem-native
      url: https://github.com/pq-code-package/mlkem-native
      revision: d1b2fe782888bdb761a50336012923180be7f502 # v2.0.0
      path: modules/crypto/mlkem-native
    - name: pqclean
      url: https://github.com/PQClean/PQClean
      revision: d746637a685935d6d960a13bce92b994994b2e80
      path: modules/crypto/pqclean
  self:
    path: ioe-crypto
    west-commands: tools/west_extension/commands.yml
