# SPDX-License-Identifier: Apache-2.0
"""The generated Verilog and C."""

from collections.abc import Iterator
from itertools import islice
from math import isqrt

from generate import bls12_381, curves
from generate.engine import assembler, interface
from generate.engine.commands import COMMANDS
from generate.tables import braces, limbs

ALL_CLOCKS = {each.name: each.clocks for each in interface.FIXED_COMMANDS}
ALL_CLOCKS |= {each.name: 3 + each.routine.clocks for each in COMMANDS}


def constants() -> dict[str, int]:
    """What the RTL and its drivers share."""
    return {
        "IDENTITY": interface.IDENTITY,
        "ROW_WORDS": interface.ROW_WORDS,
        "ROW_STRIDE": interface.ROW_STRIDE,
        **{each.name: each.offset for each in interface.REGISTERS},
        **{f"{each.name}_WORDS": each.words for each in interface.REGISTERS},
        **{name: 1 << bit for bit, name in enumerate(interface.FLAGS)},
        **{f"ROW_{name}": row for name, row in interface.OPERANDS.items()},
        **{f"DO_{name}": number for number, name in enumerate(ALL_CLOCKS)},
    }


def c_header() -> str:
    lines = (f"#define ENGINE_{name} {value:#x}U" for name, value in constants().items())
    clocks = ", ".join(map(str, ALL_CLOCKS.values()))
    return "\n".join(
        ["#pragma once", *lines, f"/* At most, by command. */\n#define ENGINE_CLOCKS {clocks}"]
    )


def verilog_header() -> str:
    numbers = constants() | {
        "FIRST_PROGRAM": len(interface.FIXED_COMMANDS),
        "COMMANDS": len(ALL_CLOCKS),
        "OPEN_ROWS": interface.OPEN_ROWS,
        "ADDRESS_BITS": assembler.ADDRESS_BITS,
        "TIMES_BITS": assembler.TIMES_BITS,
        "STACK_BITS": assembler.STACK_BITS,
        **{f"OP_{op.name}": op.value for op in assembler.Op},
    }
    lines = (f"`define IOE_{name} {value}" for name, value in numbers.items())
    return "\n".join(["`ifndef IOE_IDENTITY", *lines, "`endif"])


def microcode() -> str:
    words = assembler.assemble([each.routine for each in COMMANDS])
    words += [0] * (2**assembler.ADDRESS_BITS - len(words))
    lines = "\n".join(f"  initial words[{at}] = 32'h{word:x};" for at, word in enumerate(words))
    return f"""module ioe_engine_microcode (
    input clock,
    input [{assembler.ADDRESS_BITS - 1}:0] address,
    output reg [31:0] word
);
  reg [31:0] words[0:{len(words) - 1}];
  always @(posedge clock) word <= words[address];
{lines}
endmodule"""


def _table(name: str, bits: int, values: list[int]) -> str:
    cases = "\n".join(f"    {at}: {name} = {bits}'h{value:x};" for at, value in enumerate(values))
    top = len(values).bit_length() - 2
    return f"""function automatic [{bits - 1}:0] {name}(input [{top}:0] at);
  case (at)
{cases}
  endcase
endfunction"""


def aes_table() -> str:
    """Inverses in GF(2^8), from the powers of its generator x + 1."""
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ powers[-1] << 1 ^ (powers[-1] >> 7) * 0x11B)
    return _table("inverse_of", 8, [0, *(powers[-powers.index(a)] for a in range(1, 256))])


def _primes() -> Iterator[int]:
    return (n for n in range(2, 1000) if all(n % d for d in range(2, isqrt(n) + 1)))


def _cube_root(number: int) -> int:
    root = 0
    for bit in reversed(range(number.bit_length())):
        root |= ((root | 1 << bit) ** 3 <= number) << bit
    return root


def sha256_table() -> str:
    fractions = [_cube_root(prime << 96) % 2**32 for prime in islice(_primes(), 64)]
    return _table("round_constant", 32, fractions)


VERILOG = {
    "ioe_engine_map.vh": verilog_header,
    "ioe_engine_microcode.v": microcode,
    "ioe_engine_aes_table.vh": aes_table,
    "ioe_engine_sha256_table.vh": sha256_table,
}


def curve_constants(curve: curves.NamedCurve) -> str:
    field = curve.field
    generator = (
        braces(*map(str, each.to_bytes(field.value.bit_length() // 8, "big")))
        for each in curve.generator
    )
    return f"""#include "backends/engine/curve.h"

const struct engine_curve ioe_{curve.name}_for_engine = {{
	.field = &ioe_{curve.name}_field,
	.b = {field.montgomery(curve.b)},
	.exponent = {limbs((field.value - 3) // 4 << 384 - field.width, 384)},
	.generator = {braces(*generator)},
}};"""


def pairing_constants() -> str:
    return f"""#include "backends/pairing/pairing.h"

{bls12_381.shared_constants()}
const struct ioe_g1_table ioe_g1_generator_table = {{{bls12_381.G1_GENERATOR}}};"""
