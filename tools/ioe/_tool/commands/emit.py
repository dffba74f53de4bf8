# SPDX-License-Identifier: Apache-2.0
"""emit: keys in the form that a shell, a firmware build or a flash programmer takes."""

import io
from collections.abc import Callable
from pathlib import Path

import click
from intelhex import IntelHex

from ioe import Error, Policy
from ioe import bulletin as bulletins
from ioe._tool import c_header, files, flash_image, handles, records
from ioe._tool.commands.common import (
    PATH,
    Decorated,
    command,
    parsed,
    report,
    research_option,
    typed_options,
)
from ioe._tool.describe import SECRET_KINDS
from ioe._tool.failures import BadInput
from ioe._tool.records import Kind


def _number(text: str) -> int:
    if not 0 < (number := int(text, 0)) <= 2**32 - 2**24:
        raise ValueError(f"{text} is out of range")
    return number


def _partition_option(name: str, default: str, text: str) -> Callable[[Decorated], Decorated]:
    about = f"For flash: {text}  [default: {default}]"
    return click.option(name, default=default, metavar="N", callback=parsed(_number), help=about)


def _bulletin_for(held: list[bytes], path: Path | None) -> bytes | None:
    if path is None:
        return records.first(held, Kind.BULLETIN)
    offered = files.read_record(path, "bulletin", Kind.BULLETIN)
    try:
        if issuer := records.first(held, Kind.BULLETIN_ISSUER):
            bulletins.apply(issuer, Policy(), offered)
    except Error as error:
        raise BadInput(f"{path} is refused: {error}", "Use that of the keys' authority.") from None
    return offered


def _intel_hex(image: bytes, address: int) -> str:
    converter, text = IntelHex(), io.StringIO()
    converter.frombytes(image, address)
    converter.write_hex_file(text)
    return text.getvalue()


@command()
@click.argument("path", type=PATH, metavar="FILE")
@click.option(
    "--format",
    "form",
    type=click.Choice(["shell", "c", "flash"]),
    required=True,
    help="Commands for the device's shell, a C header, or the settings partition in Intel HEX.",
)
@click.option("--out", type=PATH, metavar="FILE", help="A new file.  [default: print it]")
@click.option("--bulletin", type=PATH, metavar="FILE", help="Include this bulletin.")
@click.option("--lock", is_flag=True, help="For shell and flash: end enrolment on the device.")
@_partition_option("--address", "0xf8000", "where the partition starts, as on an nRF52840 DK.")
@_partition_option("--size", "0x8000", "the bytes of it that settings use.")
@_partition_option("--sector-size", "4096", "the bytes in each NVS sector.")
@research_option
def emit(
    path: Path,
    form: str,
    out: Path | None,
    bulletin: Path | None,
    lock: bool,
    address: int,
    size: int,
    sector_size: int,
) -> None:
    """Turn a file of keys into what a device takes.

    FILE is from `ioe enrol` or `ioe export`, or is the authority's public/trust.ioe. The keys go to
    the handles of <ioe/handles.h>.
    """
    for name, flag in typed_options().items():
        if form != "flash" and name in ("address", "size", "sector_size"):
            raise click.UsageError(f"{flag} goes with --format flash")
    held = files.read_records(path)
    if not records.select(held, *SECRET_KINDS):
        # A trust file's other keys are for those who verify, and a sensor's build refuses them.
        held = [each for each in held if each[0] not in (Kind.GSC_GROUP_KEY, Kind.LOGIN_AUTHORITY)]
    keys, latest = handles.by_handle(held), _bulletin_for(held, bulletin)
    if not keys:
        raise BadInput(f"{path} holds no key for a device", "`ioe inspect` tells what a file is.")
    if form != "shell" and records.select(held, *handles.RESPONSES):
        raise BadInput(f"{path} answers a request, which only its device can finish", "Use shell.")
    if form == "c" and lock:
        raise click.UsageError("a header cannot lock: the firmware does, with IOE_OP_LOCK")
    if size > 2**24:
        raise click.UsageError("--size is at most 16 MiB")

    if form == "shell":
        lines = [handles.command_for(each) for each in (*keys.values(), latest) if each]
        if files.read_binary(path)[0] == Kind.RENEWAL_FILE:
            lines[0] = f"ioe renew {held[0].hex()}"
        text = "".join(f"{line}\n" for line in [*lines, *["ioe enrol lock"] * lock])
    elif form == "c":
        text = c_header.render(list(keys.values()), latest)
    else:
        settings = dict(flash_image.store_settings(keys, latest, lock))
        image = flash_image.build(flash_image.Partition(size, sector_size), settings)
        text = _intel_hex(image, address)
    if out is None:
        report({"format": form, "text": text}, text.expandtabs(4).removesuffix("\n"))
    else:
        files.check_vacant(out)
        files.write(out, text.encode(), may_replace=False)
        report({"format": form, "file": str(out)}, f"Wrote {out}, which is as secret as {path}.")
