# SPDX-License-Identifier: Apache-2.0
"""Tests of the ATmega328P build, in simavr.

tools/generate/avr writes its field arithmetic, Keccak, SHA-256 and a comb for the generator, which
stays in flash. module/backends/curve/avr has the curve, and module/port/avr the random bytes.

- The assembly is right: every kernel against Python, on random and carry-edge inputs.
- The bytes are the same: enrolment, signatures, both sides of the handshake and sessions, against
  the model. Signatures cross to and from the host and a Cortex-M4 in Renode, on all three suites.
- Time does not depend on a secret: the cycles and the trace of instruction addresses are equal, for
  each kernel, and for `seed`, `request`, `sign` and a listener's first answer in the sample.
- No count of boots is used twice: the power is cut at every write, with the byte old, erased, half
  written and written.
- The sample leaves 64 bytes of RAM free, with the longest names and messages.

`python -m lab.uno SUITE` prints its flash and RAM, and `Chip.profile()` gives cycles by label.
"""
