# SPDX-License-Identifier: Apache-2.0
"""renew."""

import time
from pathlib import Path

import click

from ioe._authority import renewals
from ioe._authority.authority import BULLETIN_FILE, LISTS_FILE, Authority
from ioe._authority.spellings import Spellings
from ioe._cli.common import (
    FOLDER,
    PATH,
    Decorated,
    authority_option,
    command,
    counted,
    open_authority,
    parsed,
    progress,
    reason_option,
    report,
    say,
    say_causes,
)
from ioe._cli.devices import issue_if_due
from ioe._files import files, json_forms, values
from ioe._files.failures import BadInput, Refused
from ioe._files.records import Kind

DAY = 86400


def expiry_options(function: Decorated) -> Decorated:
    for option in (
        click.option(
            "--expires",
            callback=parsed(values.parse_expiry),
            help="The new expiry, such as 2031-12-31 in UTC, or never.",
        ),
        click.option("--days", type=click.IntRange(1, 36500), help="Expire so many days from now."),
    ):
        function = option(function)
    return function


def expiry_of(days: int | None, expires: int | None) -> int | None:
    now = int(time.time())
    if days is not None and expires is not None:
        raise click.UsageError("give --days or --expires, not both")
    if days is not None:
        return min((now // DAY + days + 1) * DAY, values.UINT32_MAX)
    if expires and expires <= now:
        raise BadInput(f"{values.shown_time(expires)} has passed", "Correct --expires.")
    return expires


def _publish(authority: Authority, out: Path) -> None:
    with authority.changing():
        authority.check_not_behind(out / BULLETIN_FILE.name)
        for name, data in authority.news_files().items():
            files.write(out / name, data, is_public=True)


@command()
@authority_option()
@click.option(
    "--requests",
    type=FOLDER,
    metavar="DIR",
    required=True,
    help="The folder `requests` in the gateway's state, or a copy.",
)
@click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    required=True,
    help="The gateway's inbox, or one to copy there.",
)
@expiry_options
@click.option(
    "--id",
    "names",
    multiple=True,
    callback=parsed(values.parse_id),
    help="Answer only this device, and trust its request even after an alarm, or if it is "
    "classical and the device has asked with pqid before. It can be repeated.",
)
@click.option(
    "--late",
    is_flag=True,
    help="Also answer devices that have expired or missed a rollover. Expiry does not end a theft "
    "that you have not noticed, since a thief can renew too.",
)
@reason_option
def renew(
    folder: Path,
    requests: Path,
    out: Path,
    days: int | None,
    expires: int | None,
    names: list[str],
    late: bool,
) -> int:
    """Answer devices' requests for new keys.

    A device keeps its id, generation and rights, and gets a new secret. Without --days or --expires
    it keeps its expiry too, and none is ever shortened. A revoked device is refused, and so is a
    key that the authority has no record of. If any request is refused, the others are still
    answered, and the exit code is 1.

    Each answer is a parcel that only its device can open, which is what
    ioe_service_accept_renewal() takes. Neither folder holds a secret, so a copy can cross to an
    offline authority and back. The command issues a bulletin by itself when gateways need new
    lists.

    A request is skipped if a later one of the same device has overtaken it, whichever gateway it
    comes from. If one key asks for two different renewals, it may have been copied, so the second
    is refused with an ALARM. Revoke that device, or name it with --id if you trust the request.

    Once a device has signed a request with pqid, classical requests in its name are refused. At a
    gateway too, a classical request gives way to a post-quantum one.

    A gateway drops a request once its answer has reached the device's radio. The request comes back
    if the device could not keep the answer.

    When a device asks with cls, its login credential keeps its earlier expiry, until
    `ioe rollover login`. A node renews that credential only if its messages can be 1,024 bytes
    longer than its login key.
    """
    expiry = expiry_of(days, expires)
    authority, paths = open_authority(folder, unlocked=True), files.listing(requests)
    files.make_output_folder(out, files.PUBLIC)
    files.check_replaceable(out / BULLETIN_FILE.name, Kind.BULLETIN)
    files.check_replaceable(out / LISTS_FILE.name, Kind.LISTS_FILE)
    with authority.changing():
        ids = Spellings(authority).find_all(names, "Nothing was renewed.") if names else []
    # The gateway must know of a new group before any device does.
    _publish(authority, out)
    terms = renewals.Terms(expiry, late, frozenset(ids))
    with progress(len(paths)) as advance:
        outcome = renewals.renew(authority, paths, out, terms, advance)
    if outcome.renewed:
        issue_if_due(authority)
        _publish(authority, out)
    for name in outcome.alarms:
        say(f"ALARM: one key of {values.quoted(name)} has asked for two renewals.")
    say_causes("skipped", outcome.skipped)
    say_causes("refused", outcome.refused)
    if outcome.repeated:
        say(f"note: {counted(outcome.repeated, 'request')} got an earlier run's answer and expiry.")
    renewed = [json_forms.of_device(device, int(time.time())) for device in outcome.renewed]
    if count := sum(
        each.get("login_expires", each["expires"]) != each["expires"] for each in renewed
    ):
        say(f"note: the login credentials of {counted(count, 'device')} keep their earlier expiry.")
    report(
        {
            "renewed": renewed,
            "skipped": outcome.skipped,
            "refused": outcome.refused,
            "alarms": outcome.alarms,
        },
        f"Renewed {counted(len(renewed), 'device')}, with the answers in {out}.",
    )
    return Refused.code if outcome.refused else 0
