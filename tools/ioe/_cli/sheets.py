# SPDX-License-Identifier: Apache-2.0
"""The options of the commands that read a sheet, and what they say of it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ioe._cli.common import PATH, Decorated, say, say_causes, typed_options
from ioe._files.json_forms import Json
from ioe._files.values import quoted
from ioe._sheets.columns import TITLES, Choice
from ioe._sheets.sheet import Sheet, Source

SHEETS = """
IDS

An id is 1 to 64 bytes of visible text, with its accents normalised. Two ids name one device if they
differ only in letter case, runs of spaces or the kind of dash, or if they are one hex address of 6
bytes or more, such as 70:B3:D5:7E:D0:00:00:01 and 70b3d57ed0000001. Leading zeros count.

Keys are bound to the spelling that was enrolled first, which is the one that gateways print.
Commands find a device by any spelling. A request has its id inside, so it must use the enrolled
one.

A SHEET'S COLUMNS

Each row and column of a sheet is used, refused with its line, or named as unused on the standard
error and in the JSON. If any row is refused, nothing changes.

`id` is the only column that is required. It may also have a title such as Device ID, DevEUI, MAC or
Serial.

`rights`, or Permissions, holds 32 bits, like 5, 0x1f or 0b101.

`expires`, or Expiry, Valid until or Not after, holds a date or time up to 2106, or a Unix time. It
is in UTC unless it has a zone. The word never, and any date in 9999, mean no expiry.

`schemes` holds some of the authority's schemes, like `cls idka`.

`status` marks a device as gone with revoked, stolen, lost, retired, decommissioned or scrapped.

`revoked`, or Stolen, Lost or To revoke, marks it as gone with yes, x or a date.

`generation` is for `ioe revoke`, which then leaves a later generation in service.

The tool stops, and asks you to name or ignore a column, if two columns could be the same thing, if
`id` looks like row numbers beside a column such as DevEUI, or if a column may be the rights or the
expiry that the sheet otherwise lacks.

A SHEET'S ROWS

A row is unused if it lies above the header, or starts with # or //.

A row is refused if it repeats an id in any spelling. In a workbook, it is refused if it is hidden
or struck out, or has a formula with no result. `ioe enrol` refuses the new id 7 when 007 is
enrolled and is not in the sheet.

A row is also refused if its id looks like a sum, a heading, a footer, an error such as #N/A, or a
number that a spreadsheet has rounded. If that really is the id, write it as text, like `="Total"`.
An id that is in service is always taken.

`ioe enrol` leaves unused a row that is marked as gone. Without --replace, it does the same with a
revoked id, in a sheet that has a status or any device in service. `ioe revoke` refuses a sheet
whose devices in service are not all marked alike.

A SHEET'S FILE

A sheet has at most 64 MiB and 1,000,000 devices. It may have blank rows, and up to 100 rows above
the header. CSV may be split by commas, semicolons, tabs or bars. A workbook has at most 256
columns, and 256 MiB when it is unpacked. A merged cell counts on each of its rows.
"""


def _keep(context: click.Context, option: click.Parameter, value: Any) -> None:
    context.meta.setdefault("sheet", {})[option.name] = value


def sheet_options(text: str, columns: Sequence[str]) -> Callable[[Decorated], Decorated]:
    """The command gets only `csv`, and source_of() the others."""

    def option(name: str, about: str, **more: Any) -> Callable[[Decorated], Decorated]:
        return click.option(name, help=about, expose_value=False, callback=_keep, **more)

    def decorate(function: Decorated) -> Decorated:
        options = [
            click.option("--csv", "--sheet", "csv", type=PATH, metavar="FILE", help=text),
            *(
                option(f"--{what}-column", f"The column to take as {what}.", metavar="TITLE")
                for what in columns
            ),
            option("--ignore-column", "A column to leave unused.", metavar="TITLE", multiple=True),
            option("--worksheet", "The one to read, if several have ids.", metavar="NAME"),
            option("--encoding", "That of a CSV file, unless it is UTF-8, UTF-16 or Windows-1252."),
        ]
        for each in reversed(options):
            function = each(function)
        return function

    return decorate


def source_of(path: Path | None) -> Source | None:
    given = click.get_current_context().meta["sheet"]
    if path is None:
        for name, flag in typed_options().items():
            if name in given:
                raise click.UsageError(f"{flag} goes with --csv")
        return None
    named = {what: title for what in TITLES if (title := given.get(f"{what}_column"))}
    return Source(
        path, Choice(named, given["ignore_column"]), given["worksheet"], given["encoding"]
    )


def say_respelled(respelled: Mapping[str, str]) -> None:
    causes = {quoted(name): f"it is enrolled as {quoted(own)}" for name, own in respelled.items()}
    say_causes("respelled", causes)


def account_for(sheet: Sheet) -> Json:
    """Says how it was read, and returns the same for the JSON."""
    columns = {what: sheet.titles[place] for what, place in sheet.places.items()}
    notes = [
        f"{what} is the column {quoted(t)}" for what, t in columns.items() if t.lower() != what
    ]
    if unused := list(sheet.unused_columns.values()):
        notes.append(f"these columns are not used: {', '.join(map(quoted, unused))}")
    for note in (*sheet.notes, *notes):
        say(f"note: {sheet.source.path}: {note}.")
    rows = {f"line {line}": cause for line, cause in sorted(sheet.unused_rows.items())}
    say_causes("unused", rows)
    say_respelled(sheet.respelled)
    about = {"columns": columns, "unused_columns": unused, "unused_rows": rows}
    return about | {"respelled": sheet.respelled}
