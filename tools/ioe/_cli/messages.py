# SPDX-License-Identifier: Apache-2.0
"""sign, verify, open, trace and inspect."""

import mmap
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from ioe import (
    Error,
    Identity,
    MalformedError,
    RefusedError,
    _periods,
    _pqid_readings,
    cls,
    gsc,
    pqid,
    reading,
)
from ioe._authority import lapses, tracing
from ioe._cli.common import (
    PATH,
    ad_option,
    authority_option,
    command,
    open_authority,
    open_trust,
    report,
    research_option,
    trust_options,
    wants_json,
)
from ioe._core import Bytes, constant
from ioe._device import describe
from ioe._files import files, json_forms, records
from ioe._files.bulletins import POST_QUANTUM_FILE, classical
from ioe._files.failures import BadInput, Refused
from ioe._files.records import ANONYMOUS_READINGS, PLAIN_GSC, Kind
from ioe._files.trust import Trust, period_of
from ioe._files.values import shown

Result = TypeVar("Result")

ANONYMOUS = (*PLAIN_GSC, *ANONYMOUS_READINGS)
SIGNING_KEYS = {"cls": Kind.CLS_KEY, "pqid": Kind.LOGIN_KEY, "gsc": Kind.GSC_MEMBER_KEY}
ADVICE = {
    "revoked": "Do not trust it. `ioe list` shows who is revoked.",
    "expired": "Do not trust it. `ioe list` shows who has expired.",
    "no_proof": "Use --authority, or the gateway's bundle with --bulletin and its lists.ioe.",
    "receiver": "It was sent to another gateway's key.",
}


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    """A message that is damaged in any way is refused, and is no mistake of the user's."""
    try:
        yield
    except Error as error:
        advice = "Do not trust it, unless the keys or --ad are not those that it was made for."
        raise Refused(
            f"{path} is refused: {error}", ADVICE.get(error.reason, advice), reason=error.reason
        ) from None


def _contents(path: Path) -> Bytes:
    """Of any length."""
    if not path.is_file() or path.stat().st_size <= files.SIZE_MAX:
        return files.read(path)
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _named(identity: Identity) -> str:
    return f"{shown(identity.name)} (generation {identity.generation}, rights {identity.rights})"


def _write_result(data: bytes, out: Path) -> None:
    files.check_vacant(out)
    files.write(out, data, may_replace=False)


def _signcrypt(keys: Path, key: bytes, path: Path, announced: bytes | None, ad: bytes) -> bytes:
    destination = files.read_record(keys, "destination key", Kind.GSC_DESTINATION_KEY)
    plaintext = files.read(path, constant("GSC_PLAINTEXT_MAX"))
    if announced is None:
        return gsc.Member(key).signcrypt([destination], plaintext, ad=ad)
    (epoch,) = records.numbers_in(announced, "Q")
    periods = records.first(files.read_records(keys), Kind.GSC_PERIODS)
    if periods and _periods.of(epoch):
        try:
            key = _periods.member_key(periods, _periods.of(epoch))
        except RefusedError:
            raise BadInput(f"{keys} has no credential for that epoch", "Use later keys.") from None
    destination = records.destination_in(announced) or destination
    return reading.signcrypt(gsc.Member(key), [destination], epoch, plaintext, ad=ad)


@command()
@click.argument("path", type=PATH, metavar="FILE")
@click.option(
    "--key",
    "keys",
    type=PATH,
    metavar="FILE",
    required=True,
    help="The device's file of keys, from `ioe enrol`.",
)
@click.option(
    "--scheme",
    type=click.Choice(list(SIGNING_KEYS)),
    help="gsc also encrypts to the gateway, and hides who signed.  [default: cls, or else pqid]",
)
@click.option("--out", type=PATH, metavar="FILE", help="A new file.  [default: print it in hex]")
@click.option(
    "--reading",
    "announcement",
    type=PATH,
    metavar="ANNOUNCEMENT",
    help="Make a reading for `ioe gateway`, in the epoch that this file announces.",
)
@click.option(
    "--counter",
    type=click.IntRange(0, 2**32 - 1),
    help="The number of a signed reading. Raise it for each.",
)
@ad_option
@research_option
def sign(
    path: Path,
    keys: Path,
    scheme: str | None,
    out: Path | None,
    announcement: Path | None,
    counter: int | None,
    ad: bytes,
) -> None:
    """Sign FILE with a device's keys, as that device would.

    A cls or pqid signature stands apart from the file. A gsc message or a reading contains it.
    """
    if scheme is None:
        scheme = "cls" if records.first(files.read_records(keys), Kind.CLS_KEY) else "pqid"
    key = files.read_record(keys, f"{scheme} key", SIGNING_KEYS[scheme])
    if (counter is not None) != (scheme != "gsc" and announcement is not None):
        raise click.UsageError("--counter goes with --reading in cls or pqid, which need it")
    epoch = announced = None
    if announcement is not None:
        announced = files.read_record(announcement, "announcement", *records.ANNOUNCEMENTS)
        (epoch,) = records.numbers_in(announced, "Q")

    if scheme == "gsc":
        made = _signcrypt(keys, key, path, announced, ad)
    elif epoch is not None and counter is not None:
        payload = files.read(path, constant("READING_PAYLOAD_MAX"))
        if scheme == "pqid":
            made = _pqid_readings.sign(key, epoch, counter, payload, ad)
        else:
            made = reading.sign(cls.Signer(key), epoch, counter, payload, ad=ad)
    elif scheme == "pqid":
        made = pqid.sign(key, _contents(path), time=int(time.time()), ad=ad)
    else:
        signer = cls.Signer(key)
        signature = signer.sign(_contents(path), ad=ad)
        made = records.pack(Kind.SIGNATURE_FILE, [signer.public_key, signature])
    if out is None:
        report({"scheme": scheme, "hex": made.hex()}, made.hex())
    else:
        _write_result(made, out)
        report({"scheme": scheme, "file": str(out)}, f"Wrote {out}.")


def _judged(
    trust: Trust, folder: Path | None, message: bytes, judge: Callable[[], Result]
) -> Result:
    """Only the authority's secrets can judge a report of any period, or one that is not for it."""
    try:
        return judge()
    except RefusedError as error:
        if error.reason != "no_proof" or folder is None or message[0] not in ANONYMOUS:
            raise
    authority, period = open_authority(folder, unlocked=True), period_of(message)
    trust.use_groups(lapses.groups(authority, {period: 1} if period else {}, authority.now()))
    return judge()


def _verify_whole(
    trust: Trust, path: Path, message: bytes, ad: bytes
) -> tuple[json_forms.Json, str]:
    kind = message[0] if message else None
    if kind == Kind.BULLETIN:
        # Its post-quantum form vouches for it, if that lies beside it.
        twin = path.with_name(POST_QUANTUM_FILE)
        is_wanted = records.is_post_quantum(trust.bulletin) and twin.is_file()
        longer = files.read_binary(twin) if is_wanted else message
        trust.check_bulletin(longer if classical(longer) == message else message)
        number = records.numbers_in(message, "I")[0]
        return {"bulletin": number}, f"Valid: the authority's bulletin {number}."
    if kind in records.SIGNED_READINGS:
        sender = trust.audit(message, ad).sender
        return json_forms.of_identity(sender), f"Valid: a reading by {sender and _named(sender)}."
    if kind in ANONYMOUS:
        trust.verify_anonymous(message, ad)
        return json_forms.of_identity(None), "Valid: from a member of the group who is not revoked."
    raise MalformedError("type", "it is no message or bulletin, and no SIGNATURE was given")


@command()
@click.argument("path", type=PATH, metavar="FILE")
@click.argument("signature", type=PATH, required=False)
@click.option(
    "--public-key",
    type=PATH,
    metavar="FILE",
    help="The signer's public key, for a bare cls signature that a device made.",
)
@trust_options
def verify(
    path: Path,
    signature: Path | None,
    public_key: Path | None,
    folder: Path | None,
    bundle: Path | None,
    bulletin: Path | None,
    ad: bytes,
) -> None:
    """Say who signed FILE.

    With no SIGNATURE, FILE is a reading, a gsc message or a bulletin. Any enrolled device can sign,
    so check the id. Only `ioe gateway` detects a replay. This needs the passphrase only to know
    which gsc members have lapsed.
    """
    if public_key is not None and signature is None:
        raise click.UsageError("--public-key goes with a SIGNATURE: a reading holds its own")
    trust = open_trust(folder, bundle, bulletin)
    with _refusing(signature or path):
        if signature is None:
            whole, own = files.read_binary(path), None if bundle else folder
            result, text = _judged(trust, own, whole, lambda: _verify_whole(trust, path, whole, ad))
        else:
            parts = records.unpack(files.read_binary(signature))
            if public_key is not None:
                parts.insert(0, files.read_record(public_key, "public key", Kind.CLS_PUBLIC_KEY))
            signer = trust.verify(parts, _contents(path), ad)
            result, text = json_forms.of_identity(signer), f"Valid: signed by {_named(signer)}."
    report({"valid": True} | result, text)


@command("open")
@click.argument("path", type=PATH, metavar="FILE")
@click.option("--out", type=PATH, metavar="FILE", help="A new file.  [default: print it]")
@trust_options
def open_message(
    path: Path,
    out: Path | None,
    folder: Path | None,
    bundle: Path | None,
    bulletin: Path | None,
    ad: bytes,
) -> None:
    """Verify a gsc message or a reading, and give its contents.

    FILE holds the message. It needs the authority's passphrase, or a gateway's bundle. Only
    `ioe gateway` detects a replay.
    """
    message, trust = files.read_binary(path), open_trust(folder, bundle, bulletin, to_open=True)
    if not records.first(trust.records, Kind.GSC_RECEIVER_KEY, Kind.CLS_KEY, Kind.LOGIN_KEY):
        raise BadInput("these keys open nothing", "Use the authority, or `ioe export`'s bundle.")
    with _refusing(path):
        if message and message[0] in PLAIN_GSC:
            payload = trust.unsigncrypt(message, ad)
            result = json_forms.of_identity(None) | json_forms.of_payload(payload)
        else:
            opened = _judged(
                trust, None if bundle else folder, message, lambda: trust.audit(message, ad)
            )
            payload, result = opened.payload, json_forms.of_reading(opened)
    if out is not None:
        _write_result(payload, out)
        report({"id": result["id"], "file": str(out)}, f"Wrote {out}.")
    elif wants_json() or sys.stdout.isatty():
        report(result, payload.decode(errors="backslashreplace").removesuffix("\n"))
    else:
        click.echo(payload, nl=False)


@command()
@authority_option()
@click.argument("path", type=PATH, metavar="FILE")
@ad_option
def trace(folder: Path, path: Path, ad: bytes) -> None:
    """Name the sender of an anonymous message, revoked or not.

    FILE holds a gsc message, or the `evidence` of a gateway's line.
    """
    message, authority = files.read_binary(path), open_authority(folder, unlocked=True)
    with _refusing(path):
        sender = tracing.trace(authority, message, ad)
    device = authority.device(sender.name.decode(), sender.generation)
    assert device is not None
    about = json_forms.of_device(device, authority.now())
    report(about, f"Sent by {_named(device.identity)}, which is {about['status']}.")


def _outline(about: json_forms.Json) -> Iterator[str]:
    for name, value in about.items():
        if isinstance(value, list):
            yield f"{name}: {len(value)}"
            for item in value:
                for place, line in enumerate(_outline(item)):
                    yield f"  {' ' if place else '-'} {line}"
        elif isinstance(value, dict):
            yield f"{name}: {', '.join(_outline(value)) or 'none'}"
        else:
            words = {None: "never", True: "yes", False: "no"}
            is_word = value is None or isinstance(value, bool)
            yield f"{name}: {words[value] if is_word else shown(str(value))}"


@command()
@click.argument("path", type=PATH, metavar="FILE")
def inspect(path: Path) -> None:
    """Say what FILE is, which may be any file of ioe-crypto.

    It shows no secret, and verifies nothing: an id here is only a claim.
    """
    try:
        about = describe.of_file(path)
    except MalformedError as error:
        raise BadInput(f"{path} is {error}", "Check the path, or copy the file again.") from None
    report(about, "\n".join(_outline(about)))
