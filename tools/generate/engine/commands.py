# SPDX-License-Identifier: Apache-2.0
"""The microcode's commands. P, Q, F, CURVE and RESIDUE are the rows of interface.OPERANDS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from generate.engine import bls_field, nist, pairing
from generate.engine.assembler import Routine
from generate.engine.bls_groups import G1, G2, Bls
from generate.engine.elements import ZERO, join


@dataclass(frozen=True)
class Command:
    name: str
    routine: Routine
    meaning: str


def _command(prepare: Routine, name: str, body: Callable[[], None], meaning: str) -> Command:
    def whole() -> None:
        ZERO.set(ZERO - ZERO)
        prepare()
        body()

    return Command(name, Routine(whole), meaning)


_of_bls, _of_nist = (partial(_command, Routine(each.prepare)) for each in (bls_field, nist))


def _of_group(name: str, group: Bls) -> Iterator[Command]:
    for suffix, body, meaning in (
        ("ADD", group.add_command, "P = P + Q"),
        ("DOUBLE", group.double_command, "P = 2P"),
        ("MULTIPLY", partial(group.multiply, 1, 16), "P = kP, for the top 256 bits of key slot 0"),
        ("MULTIPLY_SHORT", partial(group.multiply, 1, 10), "The same for its top 160 bits"),
        ("ENCODE", group.encode, "P becomes its plain affine x and y, or zeros for infinity"),
        (
            "SOLVE_Y",
            group.solve_y,
            "From a plain x in P: a point in P, and its plain y in Q, if RESIDUE is 0",
        ),
        ("CHECK", group.check, "RESIDUE is 0 if P is in the subgroup"),
        ("MAP", group.map_to_group, "P is RFC 9380's point for the uniform bytes in F"),
    ):
        yield _of_bls(f"{name}_{suffix}", body, meaning)


def _field_operations() -> None:
    a, b = (each.split(3)[0] for each in (G1.p, G1.q))
    G1.p.set(join(a * b, a + b, a - b))


COMMANDS = [
    Command("FIELD", Routine(_field_operations), "P's three rows become PQ/R, P + Q and P - Q"),
    *_of_group("G1", G1),
    *_of_group("G2", G2),
    _of_bls("G1_COMPARE", G1.compare, "RESIDUE is 0 if P = Q"),
    _of_bls("G1_MULTIPLY_SUM", partial(G1.multiply, 2, 16), "P = kP + lQ, for key slots 0 and 1"),
    _of_bls("MILLER_LOOP", pairing.miller_loop, "F times the loop's value for finite P and Q"),
    _of_bls("FINAL_EXPONENTIATION", pairing.final_exponentiation, "F = F^(3(p^12 - 1)/r)"),
    _of_bls("GT_ENCODE", pairing.encode, "F becomes plain numbers"),
    _of_nist("CURVE_SOLVE_Y", nist.solve_y, "From x in P, a y in the next row, if RESIDUE is 0"),
    *(
        _of_nist(
            f"CURVE_SUM_{count}",
            partial(nist.add_multiples, count),
            f"The sum of {count} of the points from P on, each times its key slot."
            " RESIDUE is 0 unless that is infinity.",
        )
        for count in range(1, nist.TERMS + 1)
    ),
]
