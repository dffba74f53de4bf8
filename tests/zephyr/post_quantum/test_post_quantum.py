# SPDX-License-Identifier: Apache-2.0
"""samples/post_quantum: what it links, and the RAM that its service takes."""

import os
import re
from pathlib import Path

from elftools.elf.elffile import ELFFile

ELF = Path(os.environ["IOE_ELF"])
RAM_START = 0x20000000
CURVES = re.compile(r"p(160|192|256|384)|fp381|curve|ioe_(cls|gsc|bls|idka|relic)_")


def test_the_service_takes_at_most_64_kb():
    """All that the library has in RAM, with its worker's stack."""
    sections = re.findall(
        r"(0x[0-9a-f]+) +(0x[0-9a-f]+) \S*libioe\.a\(", ELF.with_suffix(".map").read_text()
    )
    taken = sum(int(size, 16) for address, size in sections if int(address, 16) >= RAM_START)
    print(f"The service takes {taken} bytes of RAM")
    assert 32 * 1024 < taken <= 64 * 1024


def test_it_links_no_elliptic_curve():
    with ELF.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        names = [each.name for each in symbols if each["st_info"]["type"] == "STT_FUNC"]
    assert "ioe_bulletin_apply" in names
    assert list(filter(CURVES.search, names)) == []
