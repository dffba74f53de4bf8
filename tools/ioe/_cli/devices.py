# SPDX-License-Identifier: Apache-2.0
"""list, revoke, rights and bulletin."""

import csv
import io
import time
from contextlib import nullcontext
from pathlib import Path

import click
from tabulate import tabulate

from ioe._authority import clock_check, issuing, revocation, rollover
from ioe._authority.authority import BULLETIN_FILE, Authority, setting
from ioe._authority.spellings import Spellings
from ioe._cli.common import (
    NO_CHANGE,
    authority_option,
    command,
    counted,
    dry_run_option,
    open_authority,
    parsed,
    reason_option,
    report,
    say,
    wants_json,
    warn_if_long,
)
from ioe._cli.sheets import account_for, say_respelled, sheet_options, source_of
from ioe._core import constant
from ioe._files import json_forms, values
from ioe._files.bulletins import forms_of, number_and_time
from ioe._files.device_entry import NOT_REVOKED
from ioe._sheets import fleet_file

COLUMNS = ("id", "generation", "status", "rights", "expires", "schemes", "enrolled", "revoked")
# The default of CONFIG_IOE_SERVICE_RENEWAL_DAYS.
WARNING_DAYS = 30


def _cells(row: json_forms.Json) -> list[str]:
    row = row | {"schemes": " ".join(row["schemes"])}
    return ["" if row[column] is None else str(row[column]) for column in COLUMNS]


@command("list")
@authority_option()
@click.option("--all", "every_generation", is_flag=True, help="Include earlier generations.")
@click.option(
    "--csv",
    "as_csv",
    is_flag=True,
    help="Print CSV in UTF-8, for a spreadsheet. It can go back to `ioe enrol`, where revoked "
    "devices stay revoked. An id that a spreadsheet would run as a formula gets an apostrophe, "
    "which `ioe enrol` and `ioe revoke` take off again.",
)
@click.option(
    "--expiring",
    "days",
    type=click.IntRange(0, 36500),
    is_flag=False,
    flag_value=WARNING_DAYS,
    metavar="[DAYS]",
    help=f"Only those that have expired, or will within {WARNING_DAYS} days or these.",
)
def list_devices(folder: Path, every_generation: bool, as_csv: bool, days: int | None) -> None:
    """List the devices. It needs no passphrase.

    A status is active, expired, revoked or, after an interrupted enrolment, unfinished.

    The expiry is the one that was last issued, which may not have reached the device yet. A login
    credential may keep an earlier one, which --json shows as `login_expires`.
    """
    if as_csv and wants_json():
        raise click.UsageError("give --csv or --json, not both")
    authority = open_authority(folder)
    devices, now = authority.devices(), authority.now()
    if not every_generation:
        devices = list({device.id: device for device in devices}.values())
    within = WARNING_DAYS if days is None else days
    expiring = [d for d in devices if d.revoked is None and 0 < d.expires <= now + within * 86400]
    if expiring:
        say(
            f"warning: {counted(len(expiring), 'device')} will have expired in {within} days. "
            "Answer their requests with `ioe renew --days`."
        )
    devices = devices if days is None else expiring
    rows = [json_forms.of_device(device, now) for device in devices]
    if as_csv:
        text = io.StringIO()
        # Quoted, or a spreadsheet that splits at semicolons could find a formula inside an id.
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        writer.writerows([COLUMNS, *(map(values.as_cell, _cells(row)) for row in rows)])
        click.echo(text.getvalue().encode("utf-8-sig"), nl=False)
    elif wants_json():
        report(rows, "")
    else:
        table = tabulate(map(_cells, rows), COLUMNS, disable_numparse=True) if rows else ""
        report(rows, table or "No devices.")


def report_bulletin(authority: Authority, result: json_forms.Json, deed: str) -> None:
    issued, path = authority.setting("bulletin"), authority.folder / BULLETIN_FILE
    number, issued_at = number_and_time(issued)
    if issued_at > time.time() + clock_check.SLACK_SECONDS:
        say(
            f"warning: the bulletin is dated {values.shown_time(issued_at)}, as an earlier one "
            "was. Check this computer's clock."
        )
    forms = forms_of(issued)
    for each, limit in zip(forms, issuing.size_limits(authority), strict=True):
        if len(each) > limit:
            warn_if_long(each)
    report(
        result | {"bulletin": number, "file": str(path), "bytes": len(forms[0])},
        f"{deed}Bulletin {number} is in {path}: give its folder to the gateways.",
    )


def _revoke_gateway(authority: Authority, purpose: str, dry_run: bool) -> None:
    name = authority.gateway_name(purpose)
    result: json_forms.Json = {"revoked": [name], "already_revoked": [], "dry_run": dry_run}
    if dry_run:
        report(result, f"Would revoke the gateway {name}. {NO_CHANGE}")
    else:
        rollover.begin(authority, purpose, with_overlap=False)
        deed = f"Revoked the gateway {name}. `ioe export` gives a replacement its keys.\n"
        report_bulletin(authority, result, deed)


@command()
@authority_option()
@click.argument("typed", metavar="[ID]...", nargs=-1, callback=parsed(values.parse_id))
@sheet_options("Revoke every device in this CSV or .xlsx file.", ["id"])
@dry_run_option
@reason_option
def revoke(folder: Path, typed: list[str], csv: Path | None, dry_run: bool) -> None:
    """Revoke devices in every scheme, and issue a bulletin.

    Once a gateway has the bulletin, it refuses each ID's readings, reports, handshakes and renewal
    requests, and ends its sessions. Other nodes do the same as the bulletin reaches them. Gateways
    can also recognise the device's anonymous reports from this period on.

    A revocation cannot be undone, but the id can be enrolled again, in its next generation. If any
    id is unknown, nothing is revoked. A gateway's name, such as ioe-gateway/north, revokes that
    gateway and leaves the others working. It must then be the only id.

    `ioe enrol --help` describes ids and sheets.
    """
    source = source_of(csv)
    if bool(typed) == (source is not None):
        raise click.UsageError("give either ids, or a sheet of them with --csv")
    authority = open_authority(folder, unlocked=not dry_run)
    purpose = authority.gateway_purpose(typed[0]) if len(typed) == 1 else None
    if purpose and purpose in authority.current_keys() and authority.device(typed[0]) is None:
        _revoke_gateway(authority, purpose, dry_run)
        return
    with nullcontext() if dry_run else authority.changing():
        known = Spellings(authority)
    if source is not None:
        names, sheet = fleet_file.to_revoke(source, known)
        result = account_for(sheet)
    else:
        names, result = known.find_all(typed, NOT_REVOKED), {}
        say_respelled({name: known.find(name)[0] for name in typed if name not in known.names})
    for other in sorted({other for name in names for other in known.alike(name)} - set(names)):
        if known.is_in_service(other):
            say(f"note: {values.quoted(other)} is another device, and stays in service.")

    act = revocation.records_revoking if dry_run else revocation.revoke
    revoked = list(dict.fromkeys(device.id for device in act(authority, names)))
    before = sorted(set(names) - set(revoked))
    result |= {"revoked": revoked, "already_revoked": before, "dry_run": dry_run}
    already = f"Already revoked: {', '.join(before)}. " if before else ""
    if dry_run:
        deed = f"Would revoke {counted(len(revoked), 'device')}. {already}{NO_CHANGE}"
        report(result, "\n".join([*revoked, deed]))
    else:
        report_bulletin(authority, result, f"Revoked {counted(len(revoked), 'device')}. {already}")


@command()
@authority_option()
@click.argument("typed", metavar="ID...", nargs=-1, required=True, callback=parsed(values.parse_id))
@click.option(
    "--to",
    required=True,
    callback=parsed(values.parse_rights),
    help="The new rights: 32 bits, such as 5 or 0x1f.",
)
@reason_option
def rights(folder: Path, typed: list[str], to: int) -> None:
    """Change the rights of each ID, and issue a bulletin.

    Gateways and `ioe verify` show the new rights at once. Each device asks for a key that has them,
    which `ioe renew` gives. Its peers take its old key, with the old rights, until that expires, so
    revoke a device that you distrust.
    """
    authority = open_authority(folder, unlocked=True)
    with authority.changing():
        names = Spellings(authority).find_all(typed, "Nothing has changed.")
    changed = [each.id for each in revocation.change_rights(authority, names, to)]
    deed = f"Changed the rights of {counted(len(changed), 'device')} to {to}. "
    report_bulletin(authority, {"changed": changed, "rights": to}, deed)


@command()
@authority_option()
@click.option(
    "--providers/--no-providers",
    default=None,
    help="From now on, list a new gateway's whole login provider, for clients that cannot fetch "
    "it from a gateway. For pqid that adds about 1,300 bytes beyond the bulletin's limit.",
)
@click.option(
    "--max-bytes",
    type=click.IntRange(512, constant("BULLETIN_ENTRIES_MAX")),
    help="From now on, the longest bulletin that every device takes, which is the least "
    "CONFIG_IOE_SERVICE_DATA_SIZE in the fleet. If pqid signs the bulletin, the limit is at first "
    "that option's default for the suite.  [at first: 1024]",
)
@click.option(
    "--clock-is-right",
    is_flag=True,
    help="Trust this computer's clock, even if it is over 90 days after the last bulletin.",
)
@reason_option
def bulletin(
    folder: Path, providers: bool | None, max_bytes: int | None, clock_is_right: bool
) -> None:
    """Issue a bulletin with today's time. Run it at least every two months.

    Devices take the time from their gateway only up to 90 days past their bulletin's, which is all
    that a stolen gateway can add. Gateways have the lists for anonymous reports for half a year.

    Only a new bulletin key or root can take a bulletin's time back. So once the clock is over 90
    days past the last bulletin, every command that would record anything first asks whether it is
    right. With no terminal it stops, until you run this with --clock-is-right.

    A bulletin must fit every device, and in a mixed fleet both of its forms must. Beside a root,
    1,024 bytes hold 45 revoked names of 10 bytes, and further ones go into a hash tree. Keys are
    never left out, so a rollover whose overlap would not fit is refused.
    """
    authority = open_authority(folder, unlocked=True)
    authority.is_clock_right = clock_is_right
    chosen = {"lists_providers": providers, "bulletin_size": max_bytes}
    rows = [setting(name, value) for name, value in chosen.items() if value is not None]
    with authority.changing():
        issuing.commit_with_bulletin(authority, rows)
    report_bulletin(authority, {}, "")


def issue_if_due(authority: Authority) -> None:
    if issuing.issue_if_due(authority):
        say(f"note: gateways need to know of this, so {authority.folder / BULLETIN_FILE} is new.")
