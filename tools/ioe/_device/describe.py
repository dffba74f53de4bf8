# SPDX-License-Identifier: Apache-2.0
"""Says what a file of ours is. It verifies nothing, and shows no secret."""

import os
from collections import Counter
from hashlib import sha256
from pathlib import Path

from ioe import KeyRole, MalformedError, bls
from ioe._authority.authority import DATABASE
from ioe._core import lib
from ioe._device import flash_image
from ioe._files import bulletins, files, json_forms, records
from ioe._files.database import AUTHORITY, GATEWAY
from ioe._files.json_forms import Json
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES, suite_name
from ioe._files.values import shown_time

PUBLIC_KEYS = (Kind.CLS_PUBLIC_KEY, Kind.GSC_GROUP_KEY, Kind.GSC_DESTINATION_KEY)
SECRET_KINDS = frozenset(
    kind
    for kind in Kind
    if kind.name.endswith(("_KEY", "_PENDING", "ROSTER_ENTRY", "_PERIODS", "STORED_SESSION"))
    and kind not in PUBLIC_KEYS
)
ANCHORS = (
    *PUBLIC_KEYS,
    Kind.CLS_AUTHORITY,
    Kind.BULLETIN_ISSUER,
    Kind.LOGIN_AUTHORITY,
    Kind.LOGIN_PROVIDER,
)
WITH_EPOCH = (*records.ANNOUNCEMENTS, Kind.SIGNED_READING, *records.ANONYMOUS_READINGS)
# The schemes that the suite byte may be of, by the high half of the type.
FAMILIES = {
    1: ("cls",),
    2: ("gsc",),
    3: ("idka",),
    5: ("cls", "pqid"),
    6: ("cls", "pqid"),
    7: LOGIN_SCHEMES,
}
SQLITE_START = b"SQLite format 3\0"


def _suite_of(kind: Kind, record: bytes) -> str | None:
    if (
        kind.name.startswith(("FRAGMENT", "REPLAY", "STORED", "BULLETIN_QUERY"))
        or kind in (Kind.READING_WITH_NOTE, *range(Kind.QUERY, Kind.TERM + 1))
        or kind >> 4 not in FAMILIES
    ):
        return None
    for scheme in FAMILIES[kind >> 4]:
        if name := suite_name(scheme, record[2]):
            return name
    raise MalformedError("unsupported", f"a {kind.title} of an unknown suite")


def _of_bulletin(record: bytes) -> Json:
    term, number, issued = bulletins.order(record)
    counts = Counter(entry for entry, _ in bulletins.entries(record))
    revoked = [
        {"id": value[4:].decode(errors="backslashreplace"), "generation": int.from_bytes(value[:4])}
        for value in bulletins.values(record, lib.POLICY_REVOKED_IDENTITY)
    ]
    roles = {role.name.lower(): counts[lib.POLICY_KEY + role] for role in KeyRole}
    return {
        "number": number,
        "term": term,
        "issued": shown_time(issued),
        "revoked": revoked,
        "has_tree": bool(counts[lib.POLICY_TREE]),
        "revoked_members": counts[lib.POLICY_REVOKED_MEMBER]
        + max(counts[lib.POLICY_HIDDEN_MEMBER] - 1, 0),
        "listed_keys": {name: count for name, count in roles.items() if count},
    }


def _of_parts(parts: list[Json]) -> Json:
    named = [each["id"] for each in parts if each["secret"] and "id" in each]
    about = {"secret": any(part["secret"] for part in parts)}
    return about | ({"id": named[0]} if named else {}) | {"records": parts}


def of_record(record: bytes) -> Json:
    kind = records.kind_of(record)
    about: Json = {"type": kind.title, "bytes": len(record), "secret": kind in SECRET_KINDS}
    if kind in records.CONTAINERS:
        return about | _of_parts([of_record(each) for each in records.unpack(record)])
    if kind == Kind.ORIGIN:
        about["authority"] = os.fsdecode(record[records.HEADER_SIZE : -4])
    if suite := _suite_of(kind, record):
        about["suite"] = suite
    if kind in records.IDENTITY_OFFSETS:
        about |= json_forms.of_identity(records.identity_in(record))
    elif kind in (Kind.CLS_PENDING, Kind.CLS_REQUEST, Kind.PARCEL):
        about["id"] = records.name_in(record).decode(errors="backslashreplace")
    if kind in WITH_EPOCH:
        about["epoch"] = records.numbers_in(record, "Q")[0]
    if kind in records.ANNOUNCEMENTS:
        _, time, number = records.numbers_in(record, "QII")
        about |= {"time": shown_time(time), "bulletin": number}
    if kind == Kind.COMMAND:
        serial, expires, is_prefix = records.numbers_in(record, "QI?")
        to = records.name_in(record, 16).decode(errors="backslashreplace") + "*" * is_prefix
        about |= {"serial": f"{serial:016x}", "to": to, "expires": shown_time(expires)}
    if kind in ANCHORS:
        about["fingerprint"] = sha256(record).hexdigest()[:32]
    return about | (_of_bulletin(record) if kind == Kind.BULLETIN else {})


def _of_database(head: bytes, size: int) -> Json:
    version, _, application_id = records.numbers_in(head, "III", 60)
    for schema in (AUTHORITY, GATEWAY):
        if application_id == schema.application_id:
            return {"type": schema.title, "bytes": size, "secret": True, "schema": version}
    raise MalformedError("type", "another program's database")


def _of_bls(data: bytes) -> Json | None:
    """These have no frame. A secret key cannot be told from any other 32 bytes."""
    if len(data) == 96 and bls.is_public_key(data):
        return {"type": "bls public key", "bytes": len(data), "secret": False}
    try:
        bls.aggregate([data])
    except MalformedError:
        return None
    return {"type": "bls signature or proof", "bytes": len(data), "secret": False}


def _of_image(data: bytes) -> Json | None:
    # A colon is also the type of a record, whose next byte is its version.
    is_hex = data.startswith(b":") and data[1:2].isalnum()
    image, address = flash_image.from_hex(data) if is_hex else (data, None)
    if (found := flash_image.read(image)) is None:
        return None
    partition, contents = found
    about: Json = {"type": "flash image", "bytes": len(image), "store": partition.store.name}
    about |= {} if address is None else {"address": f"{address:#x}"}
    about |= {"sector_size": partition.sector_size, "write_block_up_to": partition.write_block}
    parts = [{"handle": handle} | of_record(key) for handle, key in contents.keys.items()]
    parts += [of_record(contents.bulletin)] if contents.bulletin else []
    return about | {"locked": contents.is_locked} | _of_parts(parts)


def of_file(path: Path) -> Json:
    if path.is_dir() and (path / DATABASE).is_file():
        path /= DATABASE
    if path.is_file():
        # These can be larger than any record.
        with path.open("rb") as file:
            head, size = file.read(100), path.stat().st_size
        if head.startswith(SQLITE_START):
            return _of_database(head, size)
        for kind in (Kind.BACKUP, Kind.JOURNAL, Kind.ROOT_FILE):
            if head.startswith(records.header(kind)):
                return {"type": kind.title, "bytes": size, "secret": True, "encrypted": True}
    data = files.read_binary(path)
    return _of_bls(data) or _of_image(data) or of_record(data)
