# SPDX-License-Identifier: Apache-2.0
"""The clocks of the engine alone, counted on its RTL, for what Fares et al. time."""

from collections.abc import Iterator
from random import Random

from generate.bls12_381 import G1, G2, ORDER, P
from lab.bench.figures import CORE, ENGINE, Row
from lab.checkout import ToolError
from lab.engine.model import MAP, Engine

SCALAR = Random(1).randrange(ORDER.value)
GENERATORS = {"G1": [*G1, 1], "G2": [*G2[0], *G2[1], 1, 0]}
# Each op's commands. Their times do not depend on their values.
COMMANDS = {
    "g1_to_affine": ["G1_ENCODE"],
    "g2_to_affine": ["G2_ENCODE"],
    "miller_loop": ["MILLER_LOOP"],
    "final_exponentiation": ["FINAL_EXPONENTIATION"],
    "map_to_g1": ["G1_MAP"],
    "sha256": ["SHA256"],
    "aes128_cbc.encrypt": ["CBC_ENCRYPT"],
    "aes128_cbc.decrypt": ["CBC_DECRYPT"],
    "aes128_gcm.encrypt": ["CTR", "GCM_ABSORB"],
    "aes128_gcm.tag": ["GCM_ABSORB", "GCM_TAG"],
}


def _with(p: list[int], q: list[int]) -> Engine:
    engine = Engine()
    engine.set_modulus(P)
    engine.put(MAP.ROW_P, p)
    engine.put(MAP.ROW_Q, q)
    return engine


def _by_window(group: str, base: list[int]) -> tuple[Engine, int]:
    engine = _with(base, base)
    engine.set_key(0, SCALAR)
    return engine, engine.do(f"{group}_MULTIPLY")


def _by_bits(group: str, base: list[int]) -> tuple[Engine, int]:
    """It shows the scalar, so the library has no such method, nor the next."""
    engine, steps = _with(base, base), {"0": ["DOUBLE"], "1": ["DOUBLE", "ADD"]}
    bits = f"{SCALAR:b}"[1:]
    return engine, sum(engine.do(f"{group}_{step}") for bit in bits for step in steps[bit])


def _in_parallel(group: str, base: list[int]) -> tuple[Engine, int]:
    """From the lowest bit. One engine doubles, and a second adds the points that it is sent."""
    one, third = base[2 * len(base) // 3 :], len(base) // 3
    doubler, adder = _with(base, base), _with([0] * third + one + [0] * third, base)
    start, done = doubler.call("clocks"), 0
    for place, bit in enumerate(reversed(f"{SCALAR:b}")):
        if place > 0:
            doubler.do(f"{group}_DOUBLE")
        if bit == "1":
            point, before = doubler.get(MAP.ROW_P, len(base)), adder.call("clocks")
            adder.put(MAP.ROW_Q, point)
            adder.do(f"{group}_ADD")
            done = max(done, doubler.call("clocks") - start) + adder.call("clocks") - before
    return adder, done


def _multiply(group: str) -> Iterator[tuple[str, int]]:
    base, points = [(each << 384) % P for each in GENERATORS[group]], set()
    for name, method in {
        "binary": _by_bits,
        "window": _by_window,
        "parallel": _in_parallel,
    }.items():
        engine, clocks = method(group, base)
        engine.do(f"{group}_ENCODE")
        points.add(tuple(engine.get(MAP.ROW_P, 2 * len(base) // 3)))
        yield f"{group.lower()}_{name}", clocks
    if len(points) != 1:
        raise ToolError(f"the three methods give different points of {group}")


def measure() -> list[Row]:
    engine = _with([], [])
    clocks = {op: sum(map(engine.do, commands)) for op, commands in COMMANDS.items()}
    counts = [*_multiply("G1"), *_multiply("G2"), *clocks.items()]
    return [Row(CORE + op, ENGINE, cycles=cycles) for op, cycles in counts]
