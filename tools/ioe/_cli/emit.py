# SPDX-License-Identifier: Apache-2.0
"""emit: keys in the form that a shell, a firmware build or a flash programmer takes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from ioe import RefusedError
from ioe._authority import first_bulletin, key_files
from ioe._authority.authority import BULLETIN_FILE
from ioe._cli.common import (
    PATH,
    Decorated,
    authority_option,
    command,
    counted,
    parsed,
    progress,
    report,
    research_option,
    say,
    say_causes,
    typed_options,
    warn_if_long,
)
from ioe._core import lib
from ioe._device import c_header, flash_image
from ioe._device.describe import SECRET_KINDS
from ioe._device.flash_image import Contents
from ioe._device.partition import WRITE_BLOCKS, Partition
from ioe._device.settings_stores import STORES
from ioe._files import files, handles, records
from ioe._files.bulletins import number_and_time, pin_in, signer_of, values
from ioe._files.failures import BadInput
from ioe._files.records import Kind

SUFFIXES = {"shell": ".txt", "c": ".h", "flash": ".hex", "bin": ".bin"}
IMAGES = ("flash", "bin")
# A programmer goes by these, so a file must not be called so and hold something else.
IMAGE_SUFFIXES = (".hex", ".bin", ".elf", ".uf2", ".srec", ".s19", ".dfu")
PARTITION_OPTIONS = ("store", "address", "size", "sector_size", "write_block")
NO_ROOM = "the partition has no room for the post-quantum issuer, so the device stays classical."


class _Lapsed(BadInput):
    """The device is revoked or has expired."""


@dataclass(frozen=True)
class _Emitter:
    form: str
    lock: bool
    partition: Partition
    address: int
    # Files that hold a bulletin, as first_bulletin.latest() takes them.
    given: Sequence[Path]
    likely: Sequence[Path]
    warnings: set[str] = field(default_factory=set)

    def contents(self, path: Path) -> Contents:
        held = key_files.with_files_beside(path)
        second = handles.second_issuers(held)
        held = [each for each in held if each not in second]
        if files.read_binary(path)[0] == Kind.GATEWAY_BUNDLE and second:
            second = [pin_in([*held, *second])]
        if not records.select(held, *SECRET_KINDS, *handles.RESPONSES):
            # A trust file's other keys are for those who verify, and a sensor's build refuses them.
            unwanted = (Kind.GSC_GROUP_KEY, Kind.LOGIN_AUTHORITY)
            held, second = [each for each in held if each[0] not in unwanted], []
        if self.form not in IMAGES:
            # Only some firmware has a place for periods, and that asks for them.
            held = [each for each in held if each[0] != Kind.GSC_PERIODS]
        if not (keys := handles.by_handle(held)):
            fix = "`ioe inspect` tells what a file is."
            raise BadInput(f"{path} holds no key for a device", fix)
        if self.form != "shell" and records.select(held, *handles.RESPONSES):
            cause = f"{path} answers a request, which only its device can finish"
            raise BadInput(cause, "Use shell.")
        if pin := next(iter(second), None):
            keys[handles.SECOND_ISSUER] = pin
        latest = first_bulletin.latest(path, held, self.given, self.likely, pin)
        issuer = records.first(held, Kind.BULLETIN_ISSUER)
        if latest and issuer:
            keys[handles.handle_of(issuer[0])] = issuer = signer_of(latest) or issuer
        own = records.first(held, Kind.CLS_KEY, Kind.IDKA_NODE_KEY, Kind.LOGIN_KEY)
        if latest and issuer and own:
            policy = first_bulletin.policy_of(issuer, latest)
            policy.set_time(int(time.time()))
            if values(latest, lib.POLICY_TREE):
                first_bulletin.edition_of(latest, path, held, [*self.given, *self.likely]).lend_to(
                    policy
                )
            try:
                policy.check(records.identity_in(own))
            except RefusedError as error:
                cause = f"the keys in {path} are {error.reason}"
                raise _Lapsed(cause, "Enrol the device again.", reason=error.reason) from None
        return Contents(keys, latest, self.lock)

    def _image_of(self, contents: Contents) -> bytes:
        try:
            return flash_image.build(self.partition, contents)
        except BadInput:
            if handles.SECOND_ISSUER not in contents.keys:
                raise
        # Nor would it have room for a post-quantum bulletin.
        unused = (handles.SECOND_ISSUER, lib.IOE_HANDLE_LOGIN_AUTHORITY)
        keys = {handle: key for handle, key in contents.keys.items() if handle not in unused}
        image = flash_image.build(self.partition, replace(contents, keys=keys))
        self.warnings.add(NO_ROOM)
        return image

    def render(self, path: Path, contents: Contents) -> bytes:
        keys = [key for handle, key in contents.keys.items() if handle != handles.SECOND_ISSUER]
        second = contents.keys.get(handles.SECOND_ISSUER)
        if self.form == "c":
            return c_header.render(keys, contents.bulletin, second).encode()
        if self.form == "shell":
            lines = [handles.command_for(each) for each in (*keys, contents.bulletin) if each]
            if files.read_binary(path)[0] in (Kind.PARCEL, Kind.RENEWAL_FILE):
                lines[0] = f"ioe renew {keys[0].hex()}"
            # From then on it would refuse that bulletin.
            lines += [handles.command_for(second, handles.SECOND_ISSUER)] if second else []
            lines += ["ioe enrol lock"] * self.lock
            return "".join(f"{line}\n" for line in lines).encode()
        image = self._image_of(contents)
        return image if self.form == "bin" else flash_image.to_hex(image, self.address).encode()


def _about(bulletin: bytes | None) -> tuple[dict[str, int | None], str]:
    if bulletin is None:
        return {"bulletin": None}, ""
    warn_if_long(bulletin)
    number, _ = number_and_time(bulletin)
    return {"bulletin": number}, f" with bulletin {number}"


def _emit_file(emitter: _Emitter, path: Path, out: Path | None) -> None:
    contents = emitter.contents(path)
    data = emitter.render(path, contents)
    about, words = _about(contents.bulletin)
    if out is None:
        text = data.decode()
        result = {"format": emitter.form, "text": text, **about}
        report(result, text.expandtabs(4).removesuffix("\n"))
    else:
        files.check_vacant(out)
        files.write(out, data, may_replace=False)
        result = {"format": emitter.form, "file": str(out), **about}
        report(result, f"Wrote {out}{words}. It is as secret as {path}.")


def _emit_folder(emitter: _Emitter, folder: Path, out: Path) -> None:
    """Every file of keys is checked before any is written. A second run finishes a first."""
    due: dict[Path, tuple[Path, Contents]] = {}
    skipped = {}
    for path in files.listing(folder):
        try:
            if path.suffix == ".keys":
                due[out / f"{path.stem}{SUFFIXES[emitter.form]}"] = path, emitter.contents(path)
            else:
                skipped[path.name] = "its name does not end in .keys"
        except _Lapsed as lapsed:
            skipped[path.name] = f"its keys are {lapsed.reason}"
    say_causes("skipped", skipped)
    if not due:
        raise BadInput(f"{folder} holds no keys to emit", "Name the --out of `ioe enrol --csv`.")
    for place in filter(Path.exists, out.glob(f"*{SUFFIXES[emitter.form]}")):
        if place not in due or files.read(place) != emitter.render(*due[place]):
            fix = "Choose another folder, or empty it, so that no outdated file is flashed."
            raise BadInput(f"{place} already exists, and is not what this would write", fix)
    files.make_output_folder(out)
    with progress(len(due)) as advance:
        for place, source in due.items():
            files.write(place, emitter.render(*source), sync_name=False)
            advance(1)
    files.sync_folder(out)
    bulletins = {contents.bulletin for _, contents in due.values()}
    about, words = _about(bulletins.pop() if len(bulletins) == 1 else None)
    written = {path.name: place.name for place, (path, _) in due.items()}
    report(
        {"format": emitter.form, "files": written, "skipped": skipped, **about},
        f"Wrote {counted(len(due), 'file')} to {out}{words}. They are as secret as {folder}.",
    )


def _form_for(form: str, out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    form = "bin" if (form, suffix) == ("flash", ".bin") else form
    if suffix in IMAGE_SUFFIXES and suffix != SUFFIXES[form]:
        raise click.UsageError(f"--format {form} writes no {suffix}; end --out in {SUFFIXES[form]}")
    if form == "bin" and out is None:
        raise click.UsageError("--format bin needs --out")
    return form


def _check_address(address: int, partition: Partition) -> None:
    if address % partition.sector_size or address + partition.size > 2**32:
        raise BadInput(
            f"a partition in sectors of {partition.sector_size} bytes cannot start at {address:#x}",
            "Copy --address from the devicetree. A .bin has none, and can be put anywhere.",
        )


def _number(text: str) -> int:
    if not 0 <= (number := int(text, 0)) < 2**32:
        raise ValueError(f"{text} is out of range")
    return number


def _partition_option(name: str, default: str, text: str) -> Callable[[Decorated], Decorated]:
    about = f"For an image: {text}  [default: {default}]"
    return click.option(name, default=default, metavar="N", callback=parsed(_number), help=about)


@command()
@click.argument("path", type=PATH, metavar="FILE|DIR")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(SUFFIXES)),
    required=True,
    help="Commands for the device's shell, a C header, or an image of the settings partition: "
    "flash is Intel HEX, unless --out ends in .bin.",
)
@click.option("--out", type=PATH, help="A new file, or a folder for DIR.  [default: print it]")
@authority_option(required=False)
@click.option(
    "--bulletin",
    type=PATH,
    metavar="FILE",
    help="Where the authority is out of reach, a fresh copy of its public/bulletin.ioe, with the "
    "other files of that folder beside it.",
)
@click.option(
    "--lock", is_flag=True, help="End enrolment on the device, for good. A header cannot do that."
)
@click.option(
    "--store",
    type=click.Choice(list(STORES), case_sensitive=False),
    default="nvs",
    help="For an image: the firmware's settings backend. Firmware with the other one leaves the "
    "image as it is, and reports a storage error.  [default: nvs]",
)
@_partition_option("--address", "0xf8000", "where the partition starts, as on an nRF52840 DK.")
@_partition_option(
    "--size", "0x8000", "the partition's bytes, in whole sectors and at most 16 MiB."
)
@_partition_option(
    "--sector-size",
    "4096",
    "the bytes in each of the backend's sectors, a power of two from 2 KiB. Zephyr's settings take "
    "at most 32 KiB with NVS, so larger sectors need ZMS.",
)
@click.option(
    "--write-block",
    type=click.Choice(WRITE_BLOCKS),
    default=4,
    help="For an image: the flash's write-block-size.  [default: 4]",
)
@research_option
def emit(
    path: Path,
    form: str,
    out: Path | None,
    folder: Path | None,
    bulletin: Path | None,
    lock: bool,
    store: str,
    address: int,
    size: int,
    sector_size: int,
    write_block: int,
) -> None:
    """Turn a file of keys, or a folder of them, into what a device takes.

    FILE is from `ioe enrol` or `ioe export`, or is the authority's public/trust.ioe. DIR is the
    --out of `ioe enrol --csv`. The keys go to the handles of <ioe/handles.h>. Keys that are revoked
    or have expired are not emitted.

    Every form includes the authority's latest bulletin, which gives the device its time and its
    revocations. A file of keys names its authority's folder. If that has moved, give --authority or
    --bulletin.

    An image replaces all that the settings partition held, and `ioe inspect` describes one. Images
    are for flash that erases to 0xFF, and for firmware without CONFIG_NVS_DATA_CRC or
    CONFIG_ZMS_ID_64BIT. With ZMS, the firmware must keep Murmur3, Zephyr's default, as its
    sys_hash32(). Give other firmware its keys by the shell or a header.

    In a mixed fleet the bulletin is the classical one, which any firmware opens. A device that has
    the post-quantum issuer refuses that form, so shell commands import the issuer last. A header
    leaves it to the macro IOE_ENROLLED_POST_QUANTUM, which firmware with pqid applies after the
    bulletin. If a partition has no room for the issuer, the image leaves it out, with a warning. A
    gateway in firmware serves post-quantum devices once it has been given a later post-quantum.ioe.
    """
    typed, is_folder = typed_options(), path.is_dir()
    if is_folder and out is None:
        raise click.UsageError("a folder of keys needs --out, with a folder")
    form = _form_for(form, out)
    for name in PARTITION_OPTIONS:
        if name in typed and form not in IMAGES:
            raise click.UsageError(f"{typed[name]} goes with --format flash")
    if form == "c" and lock:
        raise click.UsageError("a header cannot lock: the firmware does, with IOE_OP_LOCK")
    partition = Partition(STORES[store], size, sector_size, write_block)
    partition.check()
    if form == "flash" or "address" in typed:
        _check_address(address, partition)

    given, likely = [bulletin] if bulletin else [], list[Path]()
    if folder is not None:
        (given if "folder" in typed else likely).append(folder / BULLETIN_FILE)
    emitter = _Emitter(form, lock, partition, address, given, likely)
    if is_folder and out is not None:
        _emit_folder(emitter, path, out)
    else:
        _emit_file(emitter, path, out)
    for warning in emitter.warnings:
        say(f"warning: {warning}")
