# SPDX-License-Identifier: Apache-2.0
"""The boards that a scenario declares under `boards:`."""

import difflib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import yaml

from ioe._files.values import quoted
from ioe._sim import boards, fields, schema, units
from ioe._sim.boards import DIMENSIONS, PEER, Board, Cycles, Profile
from ioe._sim.document import Document

TIME = fields.quantity(units.TIME, "0 s", "1 h")
CYCLES = fields.quantity(
    units.Dimension({"cycles": 1}, {"cycle": "cycles"}, "420000 cycles"), "0 cycles", "1e13 cycles"
)


def _timing(clock: float) -> fields.Field:
    """In cycles, so that it follows a case that changes the clock."""
    return fields.Field(
        lambda text: CYCLES.parse(text) if "cycle" in text.lower() else TIME.parse(text) * clock
    )


def _timings(
    document: Document, node: yaml.Node, clock: float, rows: Collection[str]
) -> dict[str, float]:
    found = {}
    for key, value in document.members(node, "timings").values():
        row = document.scalar(key, schema.NAME, "a row's name")
        # A scheme that was registered lately is in no benchmark yet.
        if row.removesuffix(PEER) not in rows and not row.startswith("registered."):
            near = difflib.get_close_matches(row, rows, 1)
            fix = (
                f"did you mean {near[0]}?" if near else "name a row of docs/generated/cortex-m4.md"
            )
            raise document.refuse(key, f"the benchmark has no row {quoted(row)}; {fix}")
        found[row] = document.scalar(value, _timing(clock), row)
    return found


def _profile(given: Mapping[str, Any]) -> Profile:
    """Raises ValueError."""
    like = boards.profiles().get(given.get("like", ""), {})
    own = {name: given[name] for name in DIMENSIONS if name in given}
    if not like and (missing := [name for name in DIMENSIONS if name not in own]):
        raise ValueError(f"it has no {', '.join(missing)}; give those, or add `like: nrf52840`")
    return {**like, "own": own, "target": given.get("cpu", like.get("target"))}


def read(document: Document, entries: yaml.Node | None, cycles: Cycles) -> dict[str, Profile]:
    """Those and the shipped ones."""
    known = dict(boards.profiles())
    if entries is None:
        return known
    if not isinstance(entries, yaml.MappingNode):
        raise document.refuse(entries, "boards declares new ones; to choose some, write `board:`")
    section = schema.of_declared_board(known, {each["target"] for each in known.values()})
    rows = {op for op, _, _ in cycles}
    for key, node in document.members(entries, "boards").values():
        name = document.scalar(key, schema.NAME, "a board's name")
        if name.casefold() in map(str.casefold, (*known, *schema.BOARD_ALIASES)):
            raise document.refuse(key, f"there is a board {quoted(name)} already; rename yours")
        members = document.members(node, name)
        timings = members.pop("timings", None)
        given, *others = document.combine(members, section, name, also=("timings",))
        try:
            if others:
                raise ValueError("it cannot be swept; write each as an entry of its own")
            profile = _profile({setting: value for setting, (value, _) in given.items()})
            if not (profile["target"] or timings):
                raise ValueError("nothing gives its speed; add `cpu`, `like` or `timings`")
        except ValueError as error:
            raise document.refuse(key, f"{name}: {error}") from None
        clock = profile["own"].get("clock") or units.FREQUENCY.parse(profile["clock"]["value"])
        own = _timings(document, timings[1], clock, rows) if timings else {}
        known[name] = {**profile, "timings": own}
    return known


def unused(known: Mapping[str, Profile], chosen: Sequence[Board]) -> Iterator[str]:
    """A sentence for each declared board, or its timings, that no case has needed."""
    for name in sorted(known.keys() - boards.profiles().keys()):
        if not (its := [board for board in chosen if board.name == name]):
            yield f"The board {quoted(name)} is not used, since no node has it."
            continue
        asked = set[str]().union(*(board.asked for board in its))
        if rows := [row for row in known[name]["timings"] if row not in asked]:
            yield (
                f"Of {quoted(name)}, these timings are not used: {', '.join(rows)}. "
                f"The study takes {', '.join(sorted(asked)) or 'none'}."
            )
