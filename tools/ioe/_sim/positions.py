# SPDX-License-Identifier: Apache-2.0
"""Reads nodes' places from a file, as spreadsheets save it."""

import re
from collections.abc import Mapping
from pathlib import Path

from ioe._sim import fields, schema
from ioe._sim.document import mistake, text_of
from ioe._sim.topology import ROLES, Node
from ioe._sim.units import LENGTH, NUMBER
from ioe._tool import table
from ioe._tool.values import from_cell, quoted

SIZE_MAX = 4 << 20
METRES_MAX = 1e8
ROLE = fields.choice(ROLES)


def _metres(text: str, has_decimal_comma: bool) -> float:
    text = text.replace("\u2212", "-")
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text) and not has_decimal_comma:
        raise ValueError(f"{text} could be thousands or a fraction; write it with no comma")
    text = text.replace(",", ".")
    value = float(text) if re.fullmatch(NUMBER, text) else LENGTH.parse(text)
    if not abs(value) <= METRES_MAX:
        raise ValueError(
            f"{quoted(text)} is too far away; give places in metres from near the site"
        )
    return value


def _node(cells: Mapping[str, str], number: int, delimiter: str) -> Node:
    role = ROLE.parse(cells.get("role") or "sensor")
    name = schema.NAME.parse(cells.get("name") or cells.get("id") or f"{role}-{number}")
    if name.casefold() == "total" and not cells.get("role"):
        raise ValueError("this looks like a sum; remove the row, or give it a role")
    x, y = (_metres(cells.get(axis, ""), delimiter == ";") for axis in "xy")
    return Node(name, role, x, y)


def read(path: Path) -> list[Node]:
    text = text_of(path, SIZE_MAX)
    header = table.find_header(text, "x")
    if header is None or any(header.titles.count(each) != 1 for each in ("x", "y", "role")):
        raise mistake(
            path,
            header.line if header else None,
            "it needs one column each of x, y and role; save it as CSV, headed name,x,y,role",
        )
    nodes: dict[str, Node] = {}
    try:
        rows = list(table.rows(text, header.delimiter, strict=True))
    except ValueError as error:
        raise mistake(path, None, str(error)) from None
    for line, row in rows:
        if line <= header.line or not any(row):
            continue
        try:
            if len(nodes) == schema.NODES_MAX:
                raise ValueError(f"a study has at most {schema.NODES_MAX:,} nodes; split the site")
            if any(row[len(header.titles) :]):
                raise ValueError("the row has more cells than the header; check its commas")
            cells = dict(zip(header.titles, map(from_cell, row), strict=False))
            node = _node(cells, len(nodes) + 1, header.delimiter)
            if nodes.setdefault(node.name, node) is not node:
                raise ValueError(f"two nodes are called {quoted(node.name)}; rename one")
        except ValueError as error:
            raise mistake(path, line, str(error)) from None
    for role in ("gateway", "sensor"):
        if not any(node.role == role for node in nodes.values()):
            raise mistake(path, None, f"it has no {role}; give a node that role")
    return list(nodes.values())
