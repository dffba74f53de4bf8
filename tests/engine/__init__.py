# SPDX-License-Identifier: Apache-2.0
"""What is claimed of the engine, and how `make test` checks it.

- Each block is right. In Verilator, it agrees with Python's integers on carry edges and random
  inputs under ten moduli, with OpenSSL, and with Wycheproof's GCM and RFC 9380's vectors. A carry
  that is dropped from one column of the multiplier must be found.
- The bytes are the same. The library on the RTL gives a fixed vector of each call, and bare-metal
  firmware runs each scheme on the RTL in Renode.
- Time is constant. Each command takes the same clocks and the same sequence of microcode addresses
  under three sets of keys and values.
- The bus's handshake holds, and no read returns a key. SymbiYosys proves both by induction, of the
  module through which all reads pass, whatever the master and the cores do. It must refute three
  planted faults.
- A wipe or a reset clears every secret. The simulator's whole state is then the same under
  different secrets, even in the middle of a command.
- A failure gives an error. The engine is reset, stuck or cut off at six places in each of three
  calls, and reset in each turn of two.
- The Verilog is clean. Verilator's lint gives no warning, and Icarus runs a hash, a cipher and a
  product.

`make engine` adds the other backends' longer tests, faults at 30 places and in each turn of ten
calls, and the cycles and stack residue of whole calls under different keys. Twister runs the
driver, the schemes' suites and the service on the board nrf52840dk_engine.
"""
