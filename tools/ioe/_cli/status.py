# SPDX-License-Identifier: Apache-2.0
"""status and log."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
from tabulate import tabulate

from ioe._authority import survey
from ioe._authority.authority import Authority
from ioe._authority.moving_over import MOVE
from ioe._authority.spellings import Spellings
from ioe._cli.common import (
    FOLDER,
    authority_option,
    command,
    counted,
    open_authority,
    parsed,
    report,
    wants_json,
)
from ioe._cli.rollover import NO_ROOT
from ioe._files.json_forms import Json
from ioe._files.values import parse_expiry, parse_id, quoted, shown_time

IDS_SHOWN = 3
COLUMNS = ("id", "status", "last_seen", "gateway", "key", "bulletin")


def _table(rows: Sequence[Json], columns: Sequence[str]) -> str:
    cells = (["" if row[each] is None else row[each] for each in columns] for row in rows)
    return str(tabulate(cells, [each.replace("_", " ") for each in columns], disable_numparse=True))


def _some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - IDS_SHOWN:,} more" * (len(ids) > IDS_SHOWN)
    return ", ".join(map(quoted, ids[:IDS_SHOWN])) + more


def _lines_of(about: Json, has_states: bool) -> list[str]:
    counts = ", ".join(f"{count:,} {name}" for name, count in about["counts"].items())
    lines = [
        f"Bulletin {about['bulletin']} of term {about['term']}, issued {about['issued']}.",
        f"Devices: {counts or 'none'}.",
    ]
    if has_states:
        lines.append(
            f"Of those in service: {about['seen']:,} seen, {about['seen_today']:,} in the last "
            f"day, {about['hold_bulletin']:,} with this bulletin."
        )
    for each in about["gateways"]:
        held = (
            "its state was not given"
            if each["bulletin"] is None
            else f"bulletin {each['bulletin']}, {counted(each['requests'], 'request')} waiting"
        )
        lines.append(f"Gateway {each['name']}, generation {each['generation']}: {held}.")
    for each in about["rollovers"]:
        progress = ""
        if each["issued"] is not None:
            progress = f"{each['issued']:,} issued a new key, "
        verdict = "It can be finished." if each["can_finish"] else "It should not be finished yet."
        what = "fleet is moving" if each["key"] == MOVE else f"{each['key']} is rolling"
        lines.append(
            f"The {what} over. Of {counted(each['devices'], 'device')}: "
            f"{progress}{each['in_use']:,} seen with it. {verdict}"
        )
    if ending := about["periods_ending"]:
        lines.append(f"warning: {_some(ending)} can report only in this period, unless renewed.")
    if about["alarms"]:
        lines.append(f"ALARM: a key has asked for two renewals: {_some(about['alarms'])}.")
    return lines + ([] if about["term"] else [f"note: {NO_ROOT}"])


def _enrolled(authority: Authority, typed: Sequence[str]) -> list[str]:
    gateways = [
        name for name in typed if authority.gateway_purpose(name) in authority.current_keys()
    ]
    devices = [name for name in typed if name not in gateways]
    return gateways + (Spellings(authority).find_all(devices, "") if devices else [])


@command()
@authority_option()
@click.argument("typed", metavar="[ID]...", nargs=-1, callback=parsed(parse_id))
@click.option(
    "--state",
    "states",
    type=FOLDER,
    metavar="DIR",
    multiple=True,
    help="A gateway's state, or a copy. Give one for each gateway.",
)
@click.option("--all", "every_device", is_flag=True, help="List every device.")
def status(folder: Path, typed: list[str], states: tuple[Path, ...], every_device: bool) -> None:
    """Show how the fleet is doing. It needs no passphrase.

    It shows each gateway's bulletin and waiting requests, each rollover's progress, the members
    whose periods are running out, and any alarms.

    For each ID, or with --all, it shows when and where the device was last seen, whether that was
    with the latest key that it was issued, and which bulletin it holds. Only signed readings show
    that.
    """
    authority = open_authority(folder)
    names, surveyed = set(_enrolled(authority, typed)), survey.Survey(authority, states)
    about = surveyed.summary()
    rows = [surveyed.of_device(d) for d in surveyed.devices if every_device or d.id in names]
    lines = [
        *_lines_of(about, bool(states)),
        *([_table(rows, COLUMNS)] if rows and not wants_json() else []),
    ]
    report(about | {"devices": rows}, "\n".join(lines))


@command()
@authority_option()
@click.argument("typed", metavar="[ID]...", nargs=-1, callback=parsed(parse_id))
@click.option(
    "--since",
    callback=parsed(parse_expiry),
    help="Show only what was done from this date on, such as 2031-12-31, in UTC.",
)
def log(folder: Path, typed: list[str], since: int | None) -> None:
    """Show what was done, when, and why. It needs no passphrase.

    With an ID or several, it shows only what concerns them. Each command that changes anything
    takes a --reason for this log.
    """
    authority = open_authority(folder)
    names, rows = set(_enrolled(authority, typed)), []
    query = "SELECT * FROM log WHERE time >= ? ORDER BY rowid"
    for time, deed, listed, details, reason in authority.db.execute(query, (since or 0,)):
        ids = [each for each in json.loads(listed) if not names or each in names]
        if ids or not names:
            about = {"time": shown_time(time), "deed": deed, "ids": ids, "reason": reason}
            rows.append(about | {"details": json.loads(details)})
    shown = [
        row
        | {
            "ids": _some(row["ids"]),
            "details": ", ".join(f"{k} {v}" for k, v in row["details"].items()),
        }
        for row in rows
    ]
    table = (
        _table(shown, ("time", "deed", "ids", "details", "reason"))
        if rows and not wants_json()
        else ""
    )
    report(rows, table or "Nothing is on record.")
