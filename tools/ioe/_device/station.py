# SPDX-License-Identifier: Apache-2.0
"""A factory station, which holds no secret, and the offline authority's side of its batches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ioe import Error, Identity
from ioe._authority import key_files
from ioe._authority.enrolment import WITH_REQUESTS, Enroller, Issue, anchors_for
from ioe._authority.spellings import plain
from ioe._device.shell_enrolment import KEY_KINDS, Firmware
from ioe._files import files, records, suites
from ioe._files.bulletins import pin_in
from ioe._files.device_entry import Device, Order
from ioe._files.failures import DeviceFailure, Failure
from ioe._files.handles import RESPONSES, handle_of
from ioe._files.records import Kind
from ioe._files.trust import Trust
from ioe._files.values import parse_id, quoted

AUTHORITY_KINDS = {"cls": Kind.CLS_AUTHORITY, "pqid": Kind.LOGIN_AUTHORITY}


def _schemes_of(firmware: Firmware, trust: Trust) -> tuple[str, ...]:
    """idka has no public record, so the authority decides. lpqs needs the whole identity first."""
    login = records.first(trust.records, Kind.LOGIN_AUTHORITY)
    logins = [each for each in ("pqid", "cid") if login and suites.suite_name(each, login[2])]
    has_group = records.first(trust.records, Kind.GSC_GROUP_KEY) is not None
    if trust.authorities and {"cls", "renewal"} <= {*firmware.schemes}:
        return ("cls", *["gsc"] * has_group, "idka", *logins)
    # Only a parcel can bring the secrets of the other schemes, and it is sealed to a cls request.
    if (
        logins == ["pqid"]
        and "pqid" in firmware.schemes
        and not ("cls" in firmware.schemes and trust.authorities)
    ):
        return ("pqid",)
    raise DeviceFailure(
        "a station needs cls and CONFIG_IOE_RENEWAL, or else pqid without cls",
        "Change the firmware or the authority, or enrol with `ioe enrol --port`.",
    )


def anchors_of(firmware: Firmware, trust: Trust) -> tuple[tuple[str, ...], list[bytes]]:
    """The device's schemes, and what it needs in them."""
    order = Order("", 0, 0, _schemes_of(firmware, trust))
    schemes = firmware.fit(order, is_explicit=False).schemes
    return schemes, anchors_for(trust.records, schemes, pin_in(trust.records))


def _ask(firmware: Firmware, trust: Trust, name: str, path: Path) -> None:
    schemes, anchors = anchors_of(firmware, trust)
    # A request from before would now be answered in vain.
    path.unlink(missing_ok=True)
    firmware.clear()
    for anchor in firmware.usable(anchors):
        firmware.give(anchor)
    asked = [scheme for scheme in schemes if scheme in WITH_REQUESTS]
    requests = [firmware.request(scheme, Identity(name.encode())) for scheme in asked]
    note = records.frame(Kind.SCHEME_LIST, " ".join(schemes).encode())
    authority = records.select(trust.records, AUTHORITY_KINDS[schemes[0]])[0]
    data = records.pack(Kind.STATION_REQUEST, [note, authority, *requests])
    records.unpack(data)
    files.write(path, data)


def _answer_to(request: Path, answer: Path) -> list[bytes] | None:
    """None also if the answer is to an earlier device of that id."""
    held = files.read_records(answer) if answer.exists() else []
    asked = files.read_record(request, "request", Kind.CLS_REQUEST, Kind.LOGIN_REQUEST)
    if asked[0] == Kind.LOGIN_REQUEST:
        return held if asked in held else None
    parcel = records.first(held, Kind.PARCEL)
    return held if parcel and records.answers(parcel, asked) else None


def visit(
    firmware: Firmware, trust: Trust, name: str, requests: Path, answers: Path, overwrite: bool
) -> str:
    """Takes the device's next step. Returns "requested", "waiting" or "enrolled"."""
    scheme = _schemes_of(firmware, trust)[0]
    request, held = requests / key_files.file_name(name, "request"), firmware.held()
    own, kind = held.get(handle_of(KEY_KINDS[scheme]), ""), AUTHORITY_KINDS[scheme]
    is_ours = firmware.public(kind) in (*trust.authorities, *records.select(trust.records, kind))
    if own.endswith("pending") and is_ours and request.exists() and not overwrite:
        answer = _answer_to(request, answers / key_files.file_name(name, "answer"))
        if answer is None:
            return "waiting"
        # The parcel comes last, and ends the enrolment.
        for record in records.select(answer, *RESPONSES):
            if held.get(handle_of(record[0]), "").endswith("pending"):
                firmware.give(record)
        return "enrolled"
    if own.endswith("key") and not overwrite:
        if is_ours and firmware.name_in(KEY_KINDS[scheme]) == name.encode():
            return "enrolled"
    # A pending secret may be waiting for its answer under another id.
    if (own or handle_of(Kind.GSC_MEMBER_KEY) in held) and not overwrite:
        raise DeviceFailure(
            f"the device holds keys or a request, and not those of {quoted(name)}",
            "Check --id and --requests. --overwrite destroys them.",
        )
    _ask(firmware, trust, name, request)
    return "requested"


def _order_in(
    path: Path, authority: Sequence[bytes], defaults: Order, listed: Mapping[str, Order] | None
) -> Order:
    held = files.read_records(path)
    note = records.first(held, Kind.SCHEME_LIST)
    request = records.first(held, Kind.CLS_REQUEST, Kind.LOGIN_REQUEST)
    scheme = "cls" if request and request[0] == Kind.CLS_REQUEST else "pqid"
    if note is None or request is None or scheme not in defaults.schemes:
        raise ValueError(f"it is no station's request, or --schemes leaves out {scheme}")
    if records.first(held, AUTHORITY_KINDS[scheme]) not in authority:
        raise ValueError(
            "it asks another authority, or this one's earlier key; unless it was answered, give "
            "the station the latest trust.ioe, and run it with --overwrite"
        )
    name = parse_id(records.name_in(request).decode())
    if listed is not None and plain(name) not in listed:
        raise ValueError(f"the fleet file does not list {quoted(name)}")
    order = defaults if listed is None else listed[plain(name)]
    has = note[records.HEADER_SIZE : -4].decode().split()
    requests = {scheme: request}
    for each in set(has) & set(order.schemes) & set(suites.LOGIN_SCHEMES):
        requests[each] = files.read_record(path, "login request", Kind.LOGIN_REQUEST)
    schemes = tuple(each for each in order.schemes if each in has)
    if scheme not in schemes or (scheme == "pqid" and schemes != ("pqid",)):
        raise ValueError(f"its device has no {scheme}, or its row leaves that out")
    return replace(order, id=name, schemes=schemes, line=None, requests=requests)


def answer_batch(
    enroller: Enroller,
    paths: Sequence[Path],
    folder: Path,
    defaults: Order,
    listed: Mapping[str, Order] | None,
    advance: Callable[[int], object],
) -> tuple[list[Device], dict[str, str]]:
    """The devices that it enrolled, and why it refused each other file.

    `listed` has the sheet's orders, by the plain spellings of their ids.
    """
    orders: dict[str, Order] = {}
    refused: dict[str, str] = {}
    keys = enroller.authority.current_keys()
    authority = [keys[scheme].public[0] for scheme in AUTHORITY_KINDS if scheme in keys]
    for path in paths:
        try:
            order = _order_in(path, authority, defaults, listed)
            if plain(order.id) in orders:
                raise ValueError(f"another file also asks for {quoted(order.id)}")
            enroller.check(order)
            if folder.exists():
                answer = folder / key_files.file_name(order.id, "answer")
                files.check_replaceable(answer, Kind.DEVICE_KEYS)
            orders[plain(order.id)] = order
        except (ValueError, Error, Failure) as error:
            refused[path.name] = str(error)
            advance(1)

    def sealed(issue: Issue) -> bytes:
        public = records.select(issue.records, Kind.LOGIN_RESPONSE)
        inner = [record for record in issue.records if record not in public]
        asked = orders[plain(issue.device.id)].requests
        # Without a parcel, the request itself shows what is answered.
        last = enroller.seal(asked["cls"], inner) if "cls" in asked else asked["pqid"]
        return records.pack(Kind.DEVICE_KEYS, [*public, last])

    def deliver(issues: Sequence[Issue]) -> None:
        names = (key_files.file_name(issue.device.id, "answer") for issue in issues)
        files.write_all(folder, {folder / n: sealed(i) for n, i in zip(names, issues, strict=True)})

    return key_files.in_batches(enroller, list(orders.values()), deliver, advance), refused
