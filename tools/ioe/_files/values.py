# SPDX-License-Identifier: Apache-2.0
"""Ids, rights and dates, as people and spreadsheets write them. A bad one raises ValueError."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from datetime import MAXYEAR, UTC, datetime
from typing import Literal

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

ID_MAX = 64
UINT32_MAX = 2**32 - 1
FORMULA_STARTS = ("=", "+", "-", "@")


def shown(text: str | bytes) -> str:
    """Harmless to a terminal."""
    text = text.decode(errors="backslashreplace") if isinstance(text, bytes) else text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    return f'"{shown(text[:80])}{"..." * (len(text) > 80)}"'


def shown_time(time: int | None) -> str | None:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if time else None


def as_cell(text: str) -> str:
    """Keeps a spreadsheet from running it. from_cell() undoes this."""
    return f"'{text}" if text.lstrip("'").startswith(FORMULA_STARTS) else text


def from_cell(text: str) -> str:
    """Also unwraps ="007", by which exports keep leading zeros."""
    if wrapped := re.fullmatch(r'="([^"]*)"', text):
        return wrapped[1]
    return text.removeprefix("'") if text.lstrip("'").startswith(FORMULA_STARTS) else text


def parse_id(text: str) -> str:
    # An accent can be typed in two ways, and keys are bound to bytes.
    name = unicodedata.normalize("NFC", text.strip())
    if not name:
        raise ValueError("the id is empty")
    if not name.isprintable() or "\ufffd" in name:
        raise ValueError(f"the id {quoted(name)} has a character that cannot be seen or typed")
    if len(name.encode()) > ID_MAX:
        raise ValueError(f"the id {quoted(name)} is longer than {ID_MAX} bytes")
    return name


def parse_rights(text: str) -> int:
    text = text.strip().lower()
    rights = None
    if whole := re.fullmatch(r"([0-9]{1,32})([.,]00?)?", text or "0"):
        rights = int(whole[1])
    elif re.fullmatch(r"0x[0-9a-f]{1,16}|0b[01]{1,32}", text):
        rights = int(text, 0)
    if rights is None or rights > UINT32_MAX:
        raise ValueError(
            f"the rights {quoted(text)} are not a whole number from 0 to {UINT32_MAX}; "
            "write them like 5 or 0x1f, with no separators"
        )
    return rights


def parse_schemes(text: str, offered: Sequence[str]) -> tuple[str, ...]:
    """In the order in which they are offered."""
    asked = set(re.findall(r"[^\s,;]+", text.lower()))
    if not asked or not asked <= set(offered):
        raise ValueError(f"this authority has {', '.join(offered)}, and not {quoted(text)}")
    return tuple(scheme for scheme in offered if scheme in asked)


def _read_date(text: str, day_first: bool) -> datetime:
    with warnings.catch_warnings(action="error"):
        # Two defaults that differ show whether the text leaves a part out.
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    if one != other:
        raise ValueError("incomplete")
    return one if one.tzinfo else one.replace(tzinfo=UTC)


def _parse_date(text: str, order: DateOrder | None) -> datetime:
    numeric = re.search(r"(?<![\d:./-])(\d{1,2})[./ -]+\d{1,2}[./ -]+(\d+)", text)
    try:
        day_first = _read_date(text, day_first=bool(numeric))
        month_first = _read_date(text, day_first=False)
    except (ValueError, OverflowError, ArithmeticError, Warning):
        raise ValueError(f"{quoted(text)} is not a date; write it like 2031-12-31") from None
    if numeric is None:
        return month_first
    if order is None:
        # With a short year, that could be the first number too.
        if day_first != month_first or len(numeric[2]) != 4:
            raise ValueError(
                f"the date {quoted(text)} is ambiguous; write it like 2031-12-31, "
                "or give --date-order dmy or mdy"
            )
        return day_first
    date = day_first if order == "dmy" else month_first
    if int(numeric[1]) != (date.day if order == "dmy" else date.month):
        raise ValueError(f"the date {quoted(text)} is not in the order {order}")
    return date


def parse_expiry(text: str, order: DateOrder | None = None) -> int:
    """A Unix time, or 0 for never. A date with no time or zone means midnight UTC at its start."""
    text = text.strip()
    if text.lower() in ("", "0", "never"):
        return 0
    if re.fullmatch(r"[0-9]{10}", text):
        time = int(text)
    elif len(text) > 64 or re.fullmatch(r"(?!2\d{7}$)\d+([.,]\d+)?", text):
        raise ValueError(f"{quoted(text)} is not a date; write it like 2031-12-31")
    elif (date := _parse_date(text, order)).year == MAXYEAR:
        # How databases write "never".
        return 0
    else:
        time = int(date.timestamp())
    if not 0 < time <= UINT32_MAX:
        raise ValueError(f"the date {quoted(text)} is not from 1970 to 2106; use `never` for none")
    return time


def parse_listener(text: str) -> tuple[str, int]:
    """A host, which is the loopback address unless one is given, and a port."""
    found = re.fullmatch(
        r"(?:([\w-]+(?:\.[\w-]+)*):|\[([0-9a-fA-F:.]+)\]:)?([0-9]{1,5})", text.strip()
    )
    if found is None or not 0 < int(found[3]) < 1 << 16:
        raise ValueError(f"{quoted(text)} is not like 9464, 0.0.0.0:9464 or [::1]:9464")
    return found[1] or found[2] or "127.0.0.1", int(found[3])
