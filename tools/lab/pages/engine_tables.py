# SPDX-License-Identifier: Apache-2.0
"""The tables of docs/engine.md, from the engine's map."""

from collections.abc import Iterable

from generate.engine import interface
from generate.engine.commands import COMMANDS
from generate.engine.outputs import ALL_CLOCKS


def table(headers: str, lines: Iterable[Iterable[object]]) -> str:
    names = headers.split(", ")
    rows = [names, ["---"] * len(names), *lines]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def of_manual() -> dict[str, str]:
    meanings = {each.name: each.meaning for each in interface.FIXED_COMMANDS}
    meanings |= {each.name: each.meaning for each in COMMANDS}
    return {
        "registers": table(
            "Offset, Name, Words, Access, Holds",
            (
                (f"`{each.offset:#05x}`", f"`{each.name}`", each.words, each.access, each.meaning)
                for each in interface.REGISTERS
            ),
        ),
        "flags": table(
            "Bit, Flag, Means",
            ((bit, f"`{name}`", text) for bit, (name, text) in enumerate(interface.FLAGS.items())),
        ),
        "operands": table(
            "Operand, First row, Holds",
            (
                (name, row, interface.OPERAND_MEANINGS[name])
                for name, row in interface.OPERANDS.items()
            ),
        ),
        "commands": table(
            "Number, Command, Most clocks, Does",
            (
                (number, f"`{name}`", f"{clocks:,}", meanings[name])
                for number, (name, clocks) in enumerate(ALL_CLOCKS.items())
            ),
        ),
    }
