# SPDX-License-Identifier: Apache-2.0
"""Reads a list of devices as spreadsheets save it."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ioe._tool import files, table, values
from ioe._tool.failures import BadInput
from ioe._tool.fleet import Order, refuse_all
from ioe._tool.table import Header

COLUMNS = ("id", "rights", "expires")
DEVICES_MAX = 1_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _check_titles(header: Header) -> None:
    for column in COLUMNS:
        if header.titles.count(column) > 1:
            raise ValueError(f"line {header.line}: two columns are called {column}")
    # Other columns are the user's own, but one that was meant for us must not pass for theirs.
    for column, stem in (("rights", r"\bright"), ("expires", r"expir")):
        near = difflib.get_close_matches(column, header.titles, cutoff=0.85)
        near += [title for title in header.titles if sorted(title) == sorted(column)]
        near += [title for title in header.titles if re.search(stem, title)]
        if near and column not in header.titles:
            raise ValueError(
                f"line {header.line}: rename the column {values.quoted(near[0])} to {column}, "
                "or to something unlike it if it is to be ignored"
            )


def _device_rows(text: str, header: Header, strict: bool) -> Iterator[tuple[int, list[str]]]:
    rows = table.rows(text, header.delimiter, strict)
    return ((line, row) for line, row in rows if line > header.line and any(row))


def _check_count(text: str, header: Header) -> None:
    """A pass of its own, since parsing a million dates takes minutes."""
    if excess := next(islice(_device_rows(text, header, strict=False), DEVICES_MAX, None), None):
        raise ValueError(f"line {excess[0]}: a file has at most {DEVICES_MAX:,} devices")


def _order_of(
    row: list[str], header: Header, defaults: Order, date_order: values.DateOrder | None
) -> Order:
    if any(row[len(header.titles) :]):
        raise ValueError("the row has more cells than the header")
    cells = {title: values.from_cell(cell) for title, cell in zip(header.titles, row, strict=False)}
    order = replace(defaults, id=values.parse_id(cells.get("id", "")))
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", order.id):
        raise ValueError(f"a spreadsheet has rounded the id to {order.id}; format it as text")
    if order.id.casefold() in ("id", "total", "```"):
        raise ValueError(f"{values.quoted(order.id)} looks like a heading or a sum; remove the row")
    if cells.get("rights"):
        order = replace(order, rights=values.parse_rights(cells["rights"]))
    if cells.get("expires"):
        order = replace(order, expires=values.parse_expiry(cells["expires"], date_order))
    return order


def _text_of(path: Path, encoding: str | None) -> tuple[str, str]:
    data = files.read(path)
    if data.startswith(WORKBOOK_STARTS):
        raise BadInput(f"{path} is a workbook", "Save it as CSV.")
    try:
        return files.decode(data) if encoding is None else (data.decode(encoding), encoding)
    except (LookupError, UnicodeError) as error:
        raise BadInput(f"cannot read {path}: {error}", "Check --encoding.") from None


def read(
    path: Path, defaults: Order, date_order: values.DateOrder | None, encoding: str | None
) -> tuple[list[Order], str]:
    """All its devices or a refusal, and the encoding. Empty cells take the defaults."""
    text, encoding = _text_of(path, encoding)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    header = table.find_header(text, "id")
    if header is None:
        raise BadInput(
            f"{path} has no column called id",
            "Give it a header such as id,rights,expires, and save it as CSV in UTF-8.",
        )
    orders: dict[str, Order] = {}
    mistakes: list[str] = []
    try:
        _check_titles(header)
        _check_count(text, header)
        for line, row in _device_rows(text, header, strict=True):
            try:
                order = _order_of(row, header, replace(defaults, line=line), date_order)
                if (earlier := orders.setdefault(order.id, order)) is not order:
                    name = values.quoted(order.id)
                    raise ValueError(f"duplicate id {name}, first on line {earlier.line}")
            except ValueError as error:
                mistakes.append(f"line {line}: {error}")
    except ValueError as error:
        mistakes.insert(0, str(error))
    refuse_all([f"{path}, {mistake}" for mistake in mistakes])
    if not orders:
        raise BadInput(f"{path} lists no device", "Put one on each row under the header.")
    return list(orders.values()), encoding
