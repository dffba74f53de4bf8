# SPDX-License-Identifier: Apache-2.0
"""How the commands' JSON shows identities, payloads and readings."""

from typing import Any

from ioe import Identity
from ioe._files.device_entry import Device
from ioe._files.suites import LOGIN_SCHEMES
from ioe._files.values import shown_time
from ioe.reading import Reading

Json = dict[str, Any]


def of_identity(identity: Identity | None) -> Json:
    if identity is None:
        return {"id": None}
    return {
        "id": identity.name.decode(errors="backslashreplace"),
        "generation": identity.generation,
        "rights": identity.rights,
        "expires": shown_time(identity.expires),
    }


def of_device(device: Device, now: int) -> Json:
    has_login = not set(LOGIN_SCHEMES).isdisjoint(device.schemes.split())
    login = {"login_expires": shown_time(device.login_expires)} if has_login else {}
    return of_identity(device.identity) | {
        "status": device.status(now),
        "schemes": device.schemes.split(),
        "enrolled": shown_time(device.enrolled),
        "revoked": shown_time(device.revoked),
        **login,
    }


def of_payload(payload: bytes) -> Json:
    try:
        text = payload.decode()
    except UnicodeError:
        text = None
    return {"text": text, "hex": payload.hex()}


def receipt(reading: Reading) -> str:
    """The same for a replay, or a line that is written twice, and for nothing else."""
    return f"{reading.epoch:016x}-{reading.source.hex()}-{reading.counter:08x}"


def mark_in(receipt_text: str) -> tuple[int, bytes, int]:
    epoch, source, counter = receipt_text.split("-")
    return int(epoch, 16), bytes.fromhex(source), int(counter, 16)


def of_reading(reading: Reading) -> Json:
    kind = {"type": "report" if reading.sender is None else "reading"}
    contents = of_identity(reading.sender) | of_payload(reading.payload)
    return kind | contents | {"receipt": receipt(reading)}
