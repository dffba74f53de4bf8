# SPDX-License-Identifier: Apache-2.0
"""card personalise, card renew and card sign."""

import sys
from pathlib import Path

import click

from ioe import RefusedError, _periods, gsc
from ioe._authority.authority import Authority
from ioe._authority.renewals import Terms
from ioe._authority.spellings import Spellings
from ioe._cli.common import (
    PATH,
    ad_option,
    authority_option,
    command,
    open_authority,
    parsed,
    reason_option,
    report,
    secret_in,
)
from ioe._cli.devices import issue_if_due
from ioe._cli.renew import expiry_of, expiry_options
from ioe._device import card_issuing, pcsc
from ioe._device.card import Card, order_for, parse_pin
from ioe._files import files, json_forms, records, values
from ioe._files.device_entry import Device
from ioe._files.failures import BadInput, Refused
from ioe._files.lists import Edition
from ioe._files.records import Kind
from ioe._files.trust import by_any_key, period_of

reader_option = click.option(
    "--reader",
    default="",
    metavar="TEXT",
    help="A part of the reader's name, if several have cards.",
)
id_option = click.option(
    "--id", "name", required=True, callback=parsed(values.parse_id), help="Whose card it is."
)


def _ask_pin(is_new: bool = False) -> bytes:
    text = secret_in("IOE_PIN")
    if not text and not sys.stdin.isatty():
        raise BadInput("a PIN is needed, and there is no terminal to ask on", "Set IOE_PIN.")
    question = "New PIN" if is_new else "PIN"
    return parse_pin(
        text or click.prompt(question, hide_input=True, confirmation_prompt=is_new, err=True)
    )


def _open_group(folder: Path) -> Authority:
    authority = open_authority(folder, unlocked=True)
    if "gsc" not in authority.schemes:
        raise BadInput(f"{folder} has no gsc group", "Check --authority.")
    return authority


def _conclude(authority: Authority, device: Device, deed: str) -> None:
    issue_if_due(authority)
    report(json_forms.of_device(device, authority.now()), f"{deed} the card of {device.id}.")


@command()
@authority_option()
@id_option
@click.option(
    "--expires",
    default="never",
    callback=parsed(values.parse_expiry),
    help="Such as 2031-12-31.  [default: never]",
)
@reader_option
@reason_option
def personalise(folder: Path, name: str, expires: int, reader: str) -> None:
    """Enrol a blank card in the group, set its PIN, and lock it.

    The card's own key crosses the reader in the clear, so use one that you trust.
    """
    authority, pin = _open_group(folder), _ask_pin(is_new=True)
    with pcsc.connect(reader) as transmit:
        device = card_issuing.personalise(authority, Card(transmit), name, expires, pin)
    _conclude(authority, device, "Personalised and locked")


@command()
@authority_option()
@id_option
@expiry_options
@click.option("--new-pin", is_flag=True, help="Also set a PIN, which unblocks the card.")
@reader_option
@reason_option
def renew(
    folder: Path, name: str, days: int | None, expires: int | None, new_pin: bool, reader: str
) -> None:
    """Load the coming periods' credentials, in the current group.

    Do it once a year, and after the group has rolled over. They are encrypted to the card. A card
    from before `ioe rollover all` is refused, since a thief of the authority can work out its key.
    """
    terms = Terms(expiry_of(days, expires), is_late_allowed=True)
    authority, pin = _open_group(folder), _ask_pin(is_new=True) if new_pin else None
    with authority.changing():
        (name,) = Spellings(authority).find_all([name], "Nothing was renewed.")
    with pcsc.connect(reader) as transmit:
        device = card_issuing.renew(authority, Card(transmit), name, terms, pin)
    _conclude(authority, device, "Renewed")


def _check_period(receiver: Path, made: bytes, ad: bytes) -> None:
    """A card does not say that it lacks a period, but a trust file has the keys that show it."""
    held, period = files.read_records(receiver), period_of(made)
    issued = records.first(held, Kind.BULLETIN)
    listed = Edition(issued, held).groups(0) if issued and period else []
    if groups := [each.key for each in listed if _periods.of_group(each.key) == period]:
        try:
            by_any_key(groups, lambda key: gsc.Group(key).verify(made, ad=ad))
        except RefusedError:
            cause = f"the card has no credential for this period in the group of {receiver}"
            raise Refused(cause, "Run `ioe card renew`.", reason="expired") from None


@command()
@click.argument("path", type=PATH, metavar="FILE")
@click.option(
    "--to",
    "receivers",
    type=PATH,
    metavar="FILE",
    multiple=True,
    required=True,
    help="A receiver's destination key, or public/trust.ioe for the gateway. It can be repeated.",
)
@click.option("--out", type=PATH, metavar="FILE", help="A new file.  [default: print it in hex]")
@click.option(
    "--reading",
    "announcement",
    type=PATH,
    metavar="ANNOUNCEMENT",
    help="Make a reading for `ioe gateway`, in the epoch that this file announces.",
)
@ad_option
@reader_option
def sign(
    path: Path,
    receivers: tuple[Path, ...],
    out: Path | None,
    announcement: Path | None,
    ad: bytes,
    reader: str,
) -> None:
    """Have the card signcrypt a short FILE. `ioe open` and `ioe trace` take the result."""
    kind, epoch = Kind.GSC_DESTINATION_KEY, 0
    keys = [files.read_record(each, "destination key", kind) for each in receivers]
    if announcement is not None:
        announced = files.read_record(announcement, "announcement", *records.ANNOUNCEMENTS)
        (epoch,) = records.numbers_in(announced, "Q")
        keys[0] = records.destination_in(announced) or keys[0]
    order = order_for(keys, files.read(path), ad, epoch)
    if out is not None:
        files.check_vacant(out)
    pin = _ask_pin()
    with pcsc.connect(reader) as transmit:
        if not (inserted := Card(transmit)).is_locked:
            raise BadInput("the card is not ready", "Run `ioe card personalise`.")
        made = inserted.signcrypt(pin, order)
    _check_period(receivers[0], made, ad)
    if out is None:
        report({"hex": made.hex()}, made.hex())
    else:
        files.write(out, made, may_replace=False)
        report({"file": str(out)}, f"Wrote {out}.")


@click.group(commands=[personalise, renew, sign])
def card() -> None:
    """Issue and use smart cards, through PC/SC.

    Each of these commands has --json. The PIN comes from IOE_PIN, or else a prompt.
    """
