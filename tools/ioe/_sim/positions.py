# SPDX-License-Identifier: Apache-2.0
"""Reads nodes' places and own settings from a file, as spreadsheets and maps save it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ioe._files import csv_table
from ioe._files.values import from_cell, quoted
from ioe._sim import coordinates, fields, schema
from ioe._sim.document import mistake, text_of
from ioe._sim.topology import ROLES, Node
from ioe._sim.units import CHARGE, LENGTH, NUMBER, SIZE, SPEED, TIME, Dimension

SIZE_MAX = 4 << 20
METRES_MAX = 1e8
ROLE = fields.choice(ROLES)
NO_HEADER = (
    "it needs one column each of x, y and role, or of lat, lon and role; "
    "save it as CSV, headed name,x,y,role"
)
METRES, DEGREES = ("x", "y"), ("longitude", "latitude")
# For the manual's reference.
COLUMNS = {
    "`role`": f"One of {', '.join(f'`{each}`' for each in ROLES)}. An empty cell is a sensor.",
    "`name` or `id`": "The node's name, which is optional",
    "`x`, `y`": "Its place in metres",
    "`lat`, `lon`": "Or its place in WGS 84, as in `-33.8575`, `33,8575° S` or `33°51'27\"S`. "
    "`latitude`, `longitude`, `lng` and `long` also do. They become metres east and north of the "
    "first gateway. If every row has the two swapped, only a letter or a value over 90° shows it.",
    "`period`, `payload`, `sleep`": "A sensor's own value of that setting. With `relays: all`, a "
    "sensor whose `sleep` is `yes` does not relay.",
    "`battery`, `speed`, `pause`": "The same, for a sensor or a relay",
    "`board`": "The name of any node's board. What the scenario changes of its own board holds "
    "only for the nodes that have that one.",
}
# The scenario's settings that a node can have of its own, by their columns.
SETTINGS = {
    "period": "traffic.period",
    "payload": "traffic.payload",
    "battery": "battery",
    "board": "board.name",
    "sleep": "link.sleep",
    "speed": "mobility.speed",
    "pause": "mobility.pause",
}
# The roles that cannot have one, unless it is zero, `mains` or `no`.
NOT_FOR = {
    **dict.fromkeys(("period", "payload"), (("gateway", "relay"), "takes no readings")),
    "battery": (("gateway",), "is on the mains"),
    "sleep": (("gateway", "relay"), "does not sleep as a sensor does"),
    "speed": (("gateway",), "stays still"),
}
ALIASES = {name: column for column, name in SETTINGS.items()} | {
    "lat": "latitude",
    **dict.fromkeys(("lon", "lng", "long"), "longitude"),
}
ANGLE = Dimension({"°": 1}, dict.fromkeys(("deg", "degree", "dd", "wgs84"), "°"), "51.5°")
# The columns whose title may end in a unit, as in "period (s)" or "x_m".
DIMENSIONS = {
    **dict.fromkeys(METRES, LENGTH),
    **dict.fromkeys(DEGREES, ANGLE),
    **{"period": TIME, "pause": TIME, "payload": SIZE, "battery": CHARGE, "speed": SPEED},
}


class Positions(NamedTuple):
    nodes: list[Node]
    # Sentences on what in the file has no effect, or is likely a mistake.
    notes: list[str]


class Column(NamedTuple):
    name: str
    # Of the cells that have none.
    unit: str = ""


def _column(title: str) -> Column:
    def named(text: str) -> str:
        return ALIASES.get(text.casefold(), text.casefold())

    split = re.fullmatch(r"([A-Za-z.]+)[ _]*[ _(\[]([^ ()\[\]]+)[)\]]?", title)
    if split and (name := named(split[1])) in DIMENSIONS:
        with suppress(ValueError):
            return Column(name, DIMENSIONS[name].unit(split[2]))
    return Column(named(title))


def _cell(row: Sequence[str], index: int) -> str:
    return from_cell(row[index]) if index < len(row) else ""


def _quantity(text: str, unit: str, doubtful_marks: str) -> str:
    """With a decimal point, and the column's unit unless it has its own."""
    grouped = re.match(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?![0-9.,eE])", text)
    if grouped and grouped[1] in doubtful_marks:
        raise ValueError(f"{text} could be thousands or a fraction; write it like 1500 or 1.5")
    if text.count(",") + text.count(".") > 1:
        raise ValueError(f"{quoted(text)} is no plain number; write it without marks for thousands")
    text = text.replace(",", ".")
    return f"{text} {unit}".strip() if re.fullmatch(NUMBER, text) else text


def _doubtful_marks(coordinates: str, delimiter: str) -> str:
    """Those that could stand between thousands. Semicolons go with a decimal comma."""
    if "." in coordinates and "," in coordinates:
        return ".,"
    return "" if delimiter == ";" else ","


@dataclass(frozen=True)
class _Sheet:
    """What a row needs to be read."""

    # By their place in a row.
    columns: Mapping[int, Column]
    axes: Sequence[str]
    settings: Mapping[str, fields.Field]
    doubtful_in_places: str
    doubtful_in_settings: str

    def _value(self, column: Column, text: str) -> Any:
        if column.name in DIMENSIONS:
            text = text.replace("\u2212", "-")
        if column.name in DEGREES:
            return coordinates.degrees(text, column.name)
        if column.name in METRES:
            value = LENGTH.parse(_quantity(text, column.unit or "m", self.doubtful_in_places))
            if not abs(value) <= METRES_MAX:
                raise ValueError(
                    f"{quoted(text)} is too far away; give places in metres from near the site"
                )
            return value
        if column.name in DIMENSIONS:
            text = _quantity(text, column.unit, self.doubtful_in_settings)
        return self.settings[SETTINGS[column.name]].parse(text)

    def node(self, row: Sequence[str], number: int) -> Node:
        cells = {each.name: _cell(row, i) for i, each in self.columns.items()}
        role = ROLE.parse(cells["role"] or "sensor")
        name = schema.NAME.parse(cells.get("name") or cells.get("id") or f"{role}-{number}")
        if name.casefold() == "total" and not cells["role"]:
            raise ValueError("this looks like a sum; remove the row, or give it a role")
        values = {}
        for column in self.columns.values():
            text = cells[column.name]
            if column.name in self.axes or (text and column.name in SETTINGS):
                try:
                    values[column.name] = self._value(column, text)
                except ValueError as error:
                    raise ValueError(f"{column.name}: {error}") from None
        x, y = map(values.pop, self.axes)
        node = Node(name, role, x, y, {SETTINGS[each]: value for each, value in values.items()})
        _check_role(node)
        return node


def _check_role(node: Node) -> None:
    for column, (roles, reason) in NOT_FOR.items():
        if node.role in roles and node.own.get(SETTINGS[column]):
            raise ValueError(f"a {node.role} {reason}; empty its {column}")


def _choose(columns: Sequence[Column]) -> tuple[Sequence[str], dict[int, Column]]:
    """The two axes, and the columns that are used."""
    names = [each.name for each in columns]
    axes = next((pair for pair in (METRES, DEGREES) if set(pair) <= set(names)), None)
    if axes is None and set(METRES) & set(names) and set(DEGREES) & set(names):
        raise ValueError("it mixes metres and degrees; head the columns x and y, or lat and lon")
    if axes is None:
        raise ValueError(NO_HEADER)
    for name in ("role", *axes, *SETTINGS):
        if names.count(name) > 1:
            raise ValueError(f"two columns give the {name}; remove one")
    known = [each for each in ("name", "id", "role", *axes, *SETTINGS) if each in names]
    return axes, {names.index(each): columns[names.index(each)] for each in known}


@contextmanager
def _at(path: Path, line: int | None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise mistake(path, line, str(error)) from None


def _notes(
    titles: Sequence[str], sheet: _Sheet, rows: Sequence[Sequence[str]], nodes: Sequence[Node]
) -> Iterator[str]:
    place = {column.name: i for i, column in sheet.columns.items()}

    def is_ignored(i: int, row: Sequence[str]) -> bool:
        if i == place.get("id") and "name" in place:
            return bool(_cell(row, place["name"]))
        return i not in sheet.columns

    ignored = {i for row in rows for i, cell in enumerate(row) if cell and is_ignored(i, row)}
    unused = [
        quoted(titles[i].casefold()) if titles[i] else f"number {i + 1}" for i in sorted(ignored)
    ]
    if unused:
        yield f"these columns are not used: {', '.join(unused)}."
    first = nodes[0]
    if 1 < max(abs(first.x), abs(first.y)) <= 360 and all(
        abs(node.x - first.x) + abs(node.y - first.y) < 1 for node in nodes
    ):
        yield "all nodes are within a metre. If x and y are degrees, head them lon and lat."


def read(path: Path, settings: Mapping[str, fields.Field]) -> Positions:
    """`settings` has the scenario's, by their dotted names."""
    text = text_of(path, SIZE_MAX)
    if (header := csv_table.find_header(text, "role")) is None:
        raise mistake(path, None, NO_HEADER)
    with _at(path, None):
        table = dict(csv_table.rows(text, header.delimiter, strict=True))
    # The header's own titles have lost their case, which tells B from b.
    titles = table[header.line]
    with _at(path, header.line):
        axes, columns = _choose([*map(_column, titles)])
    rows = {line: row for line, row in table.items() if line > header.line and any(row)}
    places = "".join(
        _cell(row, i) for i in columns if columns[i].name in axes for row in rows.values()
    )
    sheet = _Sheet(
        columns,
        axes,
        settings,
        _doubtful_marks(places, header.delimiter),
        "," if header.delimiter == "," else ".,",
    )
    nodes, names = dict[int, Node](), set[str]()
    for line, row in rows.items():
        with _at(path, line):
            if len(nodes) == schema.NODES_MAX:
                raise ValueError(f"a study has at most {schema.NODES_MAX:,} nodes; split the site")
            if any(row[len(titles) :]):
                raise ValueError("the row has more cells than the header; check its commas")
            node = nodes[line] = sheet.node(row, len(nodes) + 1)
            if node.name in names:
                raise ValueError(f"two nodes are called {quoted(node.name)}; rename one")
            names.add(node.name)
    first = {node.role: node for node in reversed(nodes.values())}
    for role in ("gateway", "sensor"):
        if role not in first:
            raise mistake(path, None, f"it has no {role}; give a node that role")
    if axes == DEGREES:
        for line, node in nodes.items():
            with _at(path, line):
                x, y = coordinates.project(
                    (node.x, node.y), (first["gateway"].x, first["gateway"].y)
                )
            nodes[line] = replace(node, x=x, y=y)
    found = list(nodes.values())
    return Positions(found, list(_notes(titles, sheet, list(rows.values()), found)))
