# SPDX-License-Identifier: Apache-2.0
"""Readings, which are bound to an epoch that the gateway announces.

The audits do NOT detect a replay. `ioe gateway` does: it takes each `mark` once, and only in an
epoch that is open.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from ioe import cls, gsc
from ioe._core import RNG, Bytes, Output, call, constant, ffi, unsigned
from ioe._errors import Error
from ioe._identity import Identity
from ioe._native.record_types import Kind

__all__ = [
    "Announcement",
    "Reading",
    "accept_epoch",
    "announce",
    "audit",
    "audit_anonymous",
    "sign",
    "signcrypt",
]

_POINT_SIZES: dict[int, int] = {
    cls.Suite.P256: 33,
    cls.Suite.P384: 49,
    cls.Suite.P192: 25,
    cls.Suite.P160: 21,
}


@dataclass(frozen=True)
class Reading:
    """A reading that has been verified.

    Args:
        payload: What it says.
        epoch: The epoch that it was made for.
        sender: Who sent it, or None if it is anonymous.
        counter: The sender's count within the epoch, or 0 if it is anonymous.
        source: Stands for the sender's key, or for this one reading if it is anonymous.
    """

    payload: bytes
    epoch: int
    sender: Identity | None
    counter: int
    source: bytes

    @property
    def mark(self) -> tuple[int, bytes, int]:
        """What a replay has in common with its original, and with no other reading."""
        return self.epoch, self.source, self.counter


@dataclass(frozen=True)
class Announcement:
    """What a gateway tells its sensors.

    Args:
        epoch: The epoch that readings are to be made for. Its high 32 bits are the gateway's
            generation.
        time: The Unix time.
        bulletin: The number of the gateway's bulletin.
        confirmed: At a sensor, the highest such number that it has both held and heard announced.
    """

    epoch: int = 0
    time: int = 0
    bulletin: int = 0
    confirmed: int = field(default=0, compare=False)

    def _struct(self) -> Any:
        numbers = [unsigned(self.time, "the time"), unsigned(self.bulletin, "a number")]
        numbers.append(unsigned(self.confirmed, "a number"))
        return ffi.new(
            "struct ioe_announcement *", [unsigned(self.epoch, "an epoch", 64), *numbers]
        )


def announce(gateway: cls.Signer, news: Announcement) -> bytes:
    """Returns a signed announcement.

    Args:
        gateway: The gateway's key.
        news: What it is to say.
    """
    announcement = Output("EPOCH_ANNOUNCEMENT_MAX_SIZE")
    call("epoch_announce", gateway._state, RNG, announcement, news._struct())
    return announcement.take()


def accept_epoch(
    verifier: cls.Verifier,
    gateway_name: Bytes,
    announcement: Bytes,
    known: Announcement | None = None,
) -> Announcement:
    """Verifies an announcement as ioe_epoch_accept() does, and returns what the sensor now knows.

    Args:
        verifier: The gateway's authority.
        gateway_name: The name of the gateway to believe.
        announcement: What arrived.
        known: What the last call returned.
    """
    heard = (known or Announcement())._struct()
    call("epoch_accept", verifier._state, heard, gateway_name, announcement)
    return Announcement(heard.epoch, heard.time, heard.bulletin, heard.confirmed)


def sign(signer: cls.Signer, epoch: int, counter: int, payload: Bytes, *, ad: Bytes = b"") -> bytes:
    """Returns a reading that names its sender, and is not encrypted.

    Args:
        signer: The sensor's key.
        epoch: The epoch that the gateway last announced.
        counter: A number that is higher than in this sender's earlier readings of the epoch.
        payload: What to send: at most 1 MiB.
        ad: Associated data, which both sides must give alike.
    """
    reading = Output(len(payload) + constant("READING_MAX_OVERHEAD"))
    numbers = unsigned(epoch, "an epoch", 64), unsigned(counter, "a counter")
    call("reading_sign", signer._state, RNG, reading, *numbers, ad, payload)
    return reading.take()


def signcrypt(
    member: gsc.Member,
    destinations: Sequence[Bytes],
    epoch: int,
    payload: Bytes,
    *,
    ad: Bytes = b"",
) -> bytes:
    """Returns an encrypted reading that shows only its group and its epoch.

    Args:
        member: The sender's key.
        destinations: The destination keys of its receivers.
        epoch: The epoch that the gateway last announced.
        payload: What to send: at most 1 MiB.
        ad: Associated data, which both sides must give alike.
    """
    numbers = [unsigned(epoch, "an epoch", 64)]
    return member._send("reading_signcrypt", numbers, destinations, ad, payload)


def _signed(reading: bytes, sender: Identity) -> Reading:
    suite, epoch, counter = struct.unpack_from(">2xBQI", reading)
    point = _POINT_SIZES[suite]
    # On secp160r1 a scalar is as long as a point, and on the others one byte shorter.
    signature = 2 * point - (suite != cls.Suite.P160)
    body = 15 + 13 + len(sender.name) + point
    source = sha256(reading[15:body]).digest()[:16]
    return Reading(reading[body:-signature], epoch, sender, counter, source)


def _anonymous(reading: bytes, payload: bytes) -> Reading:
    proof = 11 + (reading[0] == Kind.ANONYMOUS_READING_TO_SEVERAL)
    source = sha256(reading[proof : proof + 48]).digest()[:16]
    return Reading(payload, int.from_bytes(reading[3:11]), None, 0, source)


def audit(
    verifier: cls.Verifier, readings: Sequence[Bytes], *, ad: Bytes = b""
) -> list[Reading | Error]:
    """Verifies signed readings as a batch, and lists each one's contents or its error.

    Args:
        verifier: The senders' authority.
        readings: The readings.
        ad: Associated data, which both sides must give alike.
    """
    copies = [bytes(memoryview(each)) for each in readings]
    verdicts = verifier._judge("reading_audit", [{"message": each, "ad": ad} for each in copies])
    return [
        verdict if isinstance(verdict, Error) else _signed(each, verdict)
        for each, verdict in zip(copies, verdicts, strict=True)
    ]


def audit_anonymous(
    group: gsc.Group, receiver_key: Bytes, readings: Sequence[Bytes], *, ad: Bytes = b""
) -> list[Reading | Error]:
    """Opens anonymous readings as a batch, and lists each one's contents or its error.

    Args:
        group: The senders' group.
        receiver_key: The receiver's secret key.
        readings: The readings.
        ad: Associated data, which both sides must give alike.
    """
    copies = [bytes(memoryview(each)) for each in readings]
    verdicts = group._open("reading_audit_anonymous", receiver_key, copies, ad)
    return [
        verdict if isinstance(verdict, Error) else _anonymous(each, verdict)
        for each, verdict in zip(copies, verdicts, strict=True)
    ]
