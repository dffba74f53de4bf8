# SPDX-License-Identifier: Apache-2.0

description: |
  ioe-crypto's Verilog engine for SHA-256, AES-128 and elliptic curves. A system has at most one.

compatible: "ioe,engine"

include: base.yaml

properties:
  reg:
    required: true

  interrupts:
    required: true

  clock-frequency:
    type: int
    required: true
    description: The lowest rate of its clock, in Hz. The driver's time limits follow from it.
