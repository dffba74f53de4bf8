# SPDX-License-Identifier: Apache-2.0
"""command."""

import os
import time
from pathlib import Path

import click

from ioe import cls
from ioe._cli.common import FOLDER, PATH, command, counted, parsed, report, research_option
from ioe._core import RNG, Output, call, constant, ffi, pointer_to
from ioe._files import files, records, values
from ioe._files.failures import BadInput
from ioe._files.records import Kind
from ioe._files.values import shown_time

# With its sender's proof, a command then fits a device's 1,024 bytes.
PAYLOAD_MAX = 256
SIGNING = (Kind.CLS_KEY, Kind.LOGIN_KEY)
MINUTES_MAX = 366 * 24 * 60


def _signed(
    key: bytes, serial: int, expires: int, is_prefix: bool, target: bytes, payload: bytes
) -> bytes:
    lent = [(pointer_to(each), len(each)) for each in (target, payload)]
    fields = ffi.new("struct ioe_command *", [serial, expires, is_prefix, *lent])
    message = Output(constant("PQID_SIGNATURE_MAX_SIZE") + 512 + len(payload))
    if key[0] == Kind.CLS_KEY:
        signer = cls.Signer(key)
        call("command_sign", signer._state, RNG, message, fields)
    else:
        call("command_sign_pqid", key, RNG, message, fields)
    return message.take()


@command("command")
@click.option(
    "--key",
    "keys",
    type=PATH,
    metavar="FILE",
    required=True,
    help="The sender's file of keys. Enrol a sender like a device, with --rights.",
)
@click.option(
    "--to",
    "ids",
    metavar="ID",
    multiple=True,
    callback=parsed(values.parse_id),
    help="A device that it is for. Give it once for each.",
)
@click.option(
    "--prefix",
    metavar="TEXT",
    callback=parsed(values.parse_id),
    help="It is for every device whose id begins with this.",
)
@click.option("--all", "to_all", is_flag=True, help="It is for every device.")
@click.option("--text", help=f"What it says: at most {PAYLOAD_MAX} bytes, which are not encrypted.")
@click.option(
    "--hex", "data", metavar="BYTES", callback=parsed(bytes.fromhex), help="The same in hex."
)
@click.option(
    "--minutes",
    type=click.IntRange(1, MINUTES_MAX),
    default=60,
    help="How long it holds. Allow for a device that sleeps.  [default: 60]",
)
@click.option(
    "--out",
    type=FOLDER,
    metavar="DIR",
    help="A gateway's inbox.  [default: print it in hex, for the gateway's input]",
)
@research_option
def send_command(
    keys: Path,
    ids: list[str],
    prefix: str | None,
    to_all: bool,
    text: str | None,
    data: bytes | None,
    minutes: int,
    out: Path | None,
) -> None:
    """Sign a command for one device or many.

    A device acts on it once, before it expires, and only if its sender has the rights that the
    firmware asks for. A gateway can delay or drop a command, but cannot make one.

    The gateway offers it to each device whose address it knows, again after 10 s, and after twice
    as long each time up to an hour, and also whenever it hears the device. It sends the time first,
    offers no command that has expired, and stops once the device has answered.

    A sender with both keys signs with cls and with pqid, under one serial. The gateway offers the
    classical form to every device, and the long one to a device that has sent it a post-quantum
    query or reading.
    """
    if bool(ids) + (prefix is not None) + to_all != 1:
        raise click.UsageError("say whom it is for, with one of --to, --prefix and --all")
    if (text is None) == (data is None):
        raise click.UsageError("say what it is, with either --text or --hex")
    if len(payload := os.fsencode(text) if text is not None else data or b"") > PAYLOAD_MAX:
        raise click.UsageError(f"a command has at most {PAYLOAD_MAX} bytes")
    held = files.read_records(keys)
    if not (own := [*filter(None, (records.own_key(records.select(held, e)) for e in SIGNING))]):
        raise BadInput(
            f"{keys} holds no cls key or pqid key", "`ioe inspect` tells what a file is."
        )
    if not (sender := records.identity_in(own[0])).rights:
        raise BadInput(
            f"{values.shown(sender.name)} has no rights, so every device would refuse its commands",
            "Enrol a sender with --rights.",
        )
    serial = (time.time_ns() << 32) // 10**9
    expires = (serial >> 32) + 60 * minutes
    targets = dict.fromkeys(ids or [prefix or ""])
    made = [
        _signed(key, serial, expires, not ids, each.encode(), payload)
        for each in targets
        for key in own
    ]
    about = {"serial": f"{serial:016x}", "expires": shown_time(expires)}
    if out is None:
        digits = [each.hex() for each in made]
        report(about | {"hex": digits}, "\n".join(digits))
        return
    path = out / f"{about['serial']}.command"
    files.write(path, records.pack(Kind.COMMAND_FILE, made), is_public=True)
    whom = counted(len(targets), "device") if ids else f"{prefix or ''}*"
    report(
        about | {"file": str(path)}, f"Wrote {path} for {whom}. It expires at {about['expires']}."
    )
