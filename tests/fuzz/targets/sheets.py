# SPDX-License-Identifier: Apache-2.0
"""A sheet of devices: CSV, a whole workbook, or one of the XML files in a workbook."""

import io
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from openpyxl import Workbook

from fuzz.reader import Reader
from ioe._authority.authority import Authority
from ioe._authority.spellings import Spellings
from ioe._core import lib
from ioe._files.device_entry import Order
from ioe._files.failures import BadInput
from ioe._sheets import fleet_file
from ioe._sheets.sheet import Source
from simulation.machine import Machine
from tool.cli import ioe

FILE = Path("input")


def a_workbook():
    book, file = Workbook(), io.BytesIO()
    for row in (("ID", "Rights", "Expires"), (7, 31, date(2031, 12, 31)), ("x", None, "never")):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.active.merge_cells("B2:B3")
    book.save(file)
    return file.getvalue()


def readers(patch):
    Machine(patch, 1, lib)
    ioe("init", "fleet", "--schemes", "cls")
    known = Spellings(Authority(Path("fleet")))

    def read(data, _):
        FILE.write_bytes(data)
        with suppress(BadInput):
            orders, _ = fleet_file.to_enrol(Source(FILE), known, Order("", 0, 0, ("cls",)))
            assert len({order.id for order in orders}) == len(orders)
            assert all(
                0 <= each < 2**32 for order in orders for each in (order.rights, order.expires)
            )

    with ZipFile(io.BytesIO(whole := a_workbook())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def read_part(name, data, choice):
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for each, contents in (parts | {name: data}).items():
                archive.writestr(each, contents)
        read(file.getvalue(), choice)

    text = "Site\n\nID;Rights;Expires\n007;0x1f;2031-12-31\n"
    text += '="Café";5;31 Dec 2031 10:00 +01:00\nx;;never'
    for seed in (text.encode(), text.replace(";", ",").encode("utf-16"), whole):
        yield Reader(read, seed)
    for name in ("xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"):
        yield Reader(partial(read_part, name), parts[name])
