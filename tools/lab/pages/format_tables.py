# SPDX-License-Identifier: Apache-2.0
"""The tables of docs/formats*.md, from the source's own tables of types, kinds and columns."""

import re
from collections.abc import Iterator
from contextlib import closing

from ioe._files import database
from lab.checkout import ROOT
from lab.pages.engine_tables import table
from lab.pages.record_layouts import NAMED, Layout, enumerators, layouts

ENUMS = {
    "entries": ("module/schemes/policy.h", "policy_kind", "Kind, Entry, Value"),
    "topics": ("module/fleet/query.h", "ioe_topic", "Topic, Asks for, Meaning"),
    "notices": ("module/fleet/query.h", "ioe_notice_kind", "Kind, Notice, Meaning"),
    "shelves": ("module/fleet/port.h", "ioe_shelf", "Letter, Shelf, Holds"),
    "card commands": ("module/include/ioe/card.h", "ioe_card_command", "CLA and INS, Command, Use"),
}
SCHEMAS = {"authority.db": database.AUTHORITY, "gateway.db": database.GATEWAY}


def types_under(mark: str) -> list[int]:
    """Such as "records 10-15 19", in hex."""
    ranges = (each.split("-") for each in mark.split()[1:])
    return [n for ends in ranges for n in range(int(ends[0], 16), int(ends[-1], 16) + 1)]


def _bytes(layout: Layout) -> str:
    suite = 1 if layout.exists_in(1) else 0x10
    sizes = [(each, each.size(suite)) for each in layout.fields]
    fixed = layout.header_size + sum(size or 0 for _, size in sizes) + layout.checksum_size
    varying = (each.label if size is None else "n" * (each.form in NAMED) for each, size in sizes)
    return " + ".join([f"{fixed:,}", *filter(None, varying)])


def _record_rows(types: list[int]) -> Iterator[tuple[str, ...]]:
    for each in layouts():
        if each.type in types:
            about = f"**{each.title}**. {each.meaning}"
            yield f"`{each.type:#x}`", about, f"`{each.notation}`", _bytes(each)


def _schema_rows(schema: database.Schema) -> Iterator[tuple[str, ...]]:
    commented = re.findall(r"((?: *-- .*\n)+) *CREATE TABLE (\w+)", "".join(schema.steps))
    holds = {name: " ".join(comment.replace("--", "").split()) for comment, name in commented}
    with closing(schema.in_memory()) as connection:
        for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            columns = connection.execute("SELECT name, pk FROM pragma_table_info(?)", [name])
            listed = ", ".join(f"**{each}**" if is_key else each for each, is_key in columns)
            yield f"`{name}`", listed, holds[name]


def table_for(mark: str) -> str:
    if mark in SCHEMAS:
        return table("Table, Columns, Holds", _schema_rows(SCHEMAS[mark]))
    if mark in ENUMS:
        path, enum, headers = ENUMS[mark]
        rows = enumerators(ROOT / path, enum)
        return table(headers, (("`" + value.strip("'") + "`", *rest) for value, *rest in rows))
    return table("Type, Record, Fields, Bytes", _record_rows(types_under(mark)))
