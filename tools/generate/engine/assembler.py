# SPDX-License-Identifier: Apache-2.0
"""Turns Python functions into microcode.

A routine's function runs once, and what it emits is its code. The instructions have no branch but
a call that is repeated a fixed number of times, so no value can change a command's path or time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import count

from generate.engine.interface import KEY_ROWS, OPEN_ROWS, ROW_WORDS, ROWS

ADDRESS_BITS, TIMES_BITS, STACK_BITS = 13, 10, 3
MOST_DIGITS = 2 * ROW_WORDS
# As a number of times: what the register DIGITS holds.
EACH_DIGIT = 0


class Op(IntEnum):
    """Bits 26 to 24. The first six name their rows d, a and b in the three bytes below."""

    # d = ab/R, a + b and a - b, modulo M. The third sets the flag if a < b.
    MULTIPLY = 0
    ADD = 1
    SUBTRACT = 2
    # d = a + b modulo 2^384, and the flag takes the carry.
    WRAP = 3
    # d = a if the flag is set, and else b.
    SELECT = 4
    # d = the next twelve words.
    LOAD = 5
    # The number of times stands above the address.
    CALL = 6
    RETURN = 7


# At most. One less if the instruction before does not write b.
CLOCKS = {Op.MULTIPLY: MOST_DIGITS + 8, Op.ADD: 6, Op.SUBTRACT: 6, Op.WRAP: 5, Op.SELECT: 4}
CLOCKS[Op.LOAD] = 1 + ROW_WORDS


@dataclass(eq=False)
class Row:
    """A variable outlasts its routine. Any other row is written once."""

    is_variable: bool = False
    number: int | None = None


@dataclass(frozen=True)
class Step:
    op: Op
    d: Row
    sources: tuple[Row, ...]
    literal: int = 0


@dataclass(frozen=True)
class Call:
    routine: Routine
    times: int


_open_code: list[list[Step | Call]] = []


def emit(op: Op, *sources: Row, into: Row | None = None, literal: int = 0) -> Row:
    code = _open_code[-1]
    # The sequencer reads b while it writes the last result, and must wait if they are one row.
    follows_b = code and isinstance(code[-1], Step) and code[-1].d in sources[1:]
    if op in (Op.MULTIPLY, Op.ADD) and follows_b:
        sources = sources[::-1]
    code.append(step := Step(op, into or Row(), sources, literal))
    return step.d


class Routine:
    """Use it as a decorator. Routines pass values in variables."""

    def __init__(self, body: Callable[[], None]) -> None:
        self.body = body

    def __call__(self, times: int = 1) -> None:
        assert times < 1 << TIMES_BITS
        _open_code[-1].append(Call(self, times))

    @cached_property
    def code(self) -> list[Step | Call]:
        _open_code.append([])
        self.body()
        return _open_code.pop()

    @cached_property
    def callees(self) -> list[Routine]:
        return list(dict.fromkeys(each.routine for each in self.code if isinstance(each, Call)))

    @cached_property
    def reach(self) -> list[Routine]:
        """Itself, and all that it leads to."""
        return list(dict.fromkeys([self, *(r for each in self.callees for r in each.reach)]))

    @cached_property
    def depth(self) -> int:
        return 1 + max((each.depth for each in self.callees), default=0)

    @cached_property
    def clocks(self) -> int:
        return 1 + sum(
            CLOCKS[each.op]
            if isinstance(each, Step)
            else 1 + (each.times or MOST_DIGITS) * each.routine.clocks
            for each in self.code
        )

    def rows(self) -> Iterator[tuple[int, Row]]:
        for at, each in enumerate(self.code):
            if isinstance(each, Step):
                yield from ((at, row) for row in (*each.sources, each.d))

    @cached_property
    def lowest_temporary(self) -> int:
        """Numbers the temporaries, from the last row down and below those of its callees."""
        top = min((each.lowest_temporary for each in self.callees), default=ROWS)
        last_uses = {row: at for at, row in self.rows() if not row.is_variable}
        live: list[Row] = []
        for at, row in self.rows():
            if row.number is None and not row.is_variable:
                live = [each for each in live if last_uses[each] > at]
                taken = {each.number for each in live}
                row.number = next(n for n in count(top - 1, -1) if n not in taken)
                live.append(row)
        return min((row.number or 0 for row in last_uses), default=top)

    def words(self, addresses: dict[Routine, int]) -> Iterator[int]:
        for each in self.code:
            if isinstance(each, Call):
                yield Op.CALL << 24 | each.times << ADDRESS_BITS | addresses.get(each.routine, 0)
                continue
            d, a, b = ([row.number or 0 for row in (each.d, *each.sources)] + [0, 0])[:3]
            yield each.op << 24 | d << 16 | a << 8 | b
            if each.op == Op.LOAD:
                yield from (each.literal >> 32 * i & 0xFFFFFFFF for i in range(ROW_WORDS))
        yield Op.RETURN << 24


def _place_variables(commands: Sequence[Routine]) -> None:
    """Two may share a row if no command uses both."""
    users: dict[Row, list[Routine]] = {}
    for command in commands:
        for row in dict.fromkeys(row for each in command.reach for _, row in each.rows()):
            if row.is_variable and row.number is None:
                users.setdefault(row, []).append(command)
    taken: dict[Routine, set[int]] = {command: set() for command in commands}
    for row, sharers in sorted(users.items(), key=lambda item: -len(item[1])):
        rows = range(OPEN_ROWS + KEY_ROWS, min(each.lowest_temporary for each in sharers))
        row.number = next(n for n in rows if not any(n in taken[each] for each in sharers))
        for command in sharers:
            taken[command].add(row.number)


def assemble(commands: Sequence[Routine]) -> list[int]:
    """Command i begins at address 2i."""
    assert max(each.depth for each in commands) < 1 << STACK_BITS
    for command in commands:
        assert command.lowest_temporary >= OPEN_ROWS + KEY_ROWS
    _place_variables(commands)
    entries = [Routine(command) for command in commands]
    routines = [*entries, *dict.fromkeys(r for command in commands for r in command.reach)]
    addresses, end = {}, 0
    for routine in routines:
        addresses[routine] = end
        end += len(list(routine.words({})))
    assert end <= 1 << ADDRESS_BITS
    return [word for routine in routines for word in routine.words(addresses)]
