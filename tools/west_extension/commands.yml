# SPDX-License-Identifier: Apache-2.0

west-commands:
  - file: tools/west_extension/west_ioe.py
    commands:
      - name: ioe
        class: Ioe
        help: enrol and revoke ioe-crypto devices, and run their gateway
