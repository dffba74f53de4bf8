# SPDX-License-Identifier: Apache-2.0
"""Enrolment into files: a whole fleet for a factory, or the answer to one device's requests."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from ioe import MalformedError
from ioe._authority import first_bulletin
from ioe._authority.enrolment import Enroller, Issue
from ioe._authority.founding import FIRST_GENERATION
from ioe._files import files, records
from ioe._files.bulletins import in_form
from ioe._files.device_entry import Device, Order
from ioe._files.failures import BadInput
from ioe._files.handles import RESPONSES, name_of
from ioe._files.records import Kind

BATCH = 500


def file_name(name: str | bytes, suffix: str, generation: int = FIRST_GENERATION) -> str:
    """An id is never a path, a hidden file or an option."""
    stem = quote(name, safe="")
    stem = f"%{ord(stem[0]):02X}{stem[1:]}" if stem[0] in ".-~" else stem
    later = f"@{generation}" if generation != FIRST_GENERATION else ""
    return f"{stem}{later}.{suffix}"


def keys_name(device: Device) -> str:
    return file_name(device.id, "keys", device.generation)


def in_batches(
    enroller: Enroller,
    orders: Sequence[Order],
    deliver: Callable[[Sequence[Issue]], None],
    advance: Callable[[int], object],
) -> list[Device]:
    enrolled = []
    for start in range(0, len(orders), BATCH):
        batch = orders[start : start + BATCH]
        enrolled += enroller.enrol(batch, deliver)
        advance(len(batch))
    return enrolled


def _check_place(path: Path, device: Device, is_own: Callable[[list[bytes]], bool]) -> None:
    """Only what an interrupted enrolment of this same device left may be replaced."""
    try:
        held = records.unpack(files.read(path)) if path.is_file() else []
        named = {records.identity_in(each) for each in held if each[0] in records.IDENTITY_OFFSETS}
        if held and device.identity in (named or {device.identity}) and is_own(held):
            return
    except MalformedError:
        pass
    files.check_vacant(path)


def enrol_fleet(
    enroller: Enroller, orders: Sequence[Order], folder: Path, advance: Callable[[int], object]
) -> list[Device]:
    authority, issuers = enroller.authority, set(enroller.authority.issuers)

    def check(device: Device) -> Path:
        path = folder / keys_name(device)
        _check_place(path, device, lambda held: not issuers.isdisjoint(held))
        return path

    def deliver(issues: Sequence[Issue]) -> None:
        latest, origin = authority.setting("bulletin"), first_bulletin.origin(authority.folder)
        news, contents = cache(lambda issuer: in_form(issuer, latest)), {}
        for issue in issues:
            anchors = enroller.anchors(issue.device.schemes.split())
            held = [*anchors, news(anchors[0]), origin, *issue.records]
            contents[check(issue.device)] = records.pack(Kind.DEVICE_KEYS, held)
        files.write_all(folder, contents)

    plans = enroller.plan(orders)
    prepare_folder(enroller, folder)
    for plan in plans if folder.exists() else ():
        if not plan.device.delivered:
            check(plan.device)
    return in_batches(enroller, orders, deliver, advance)


def prepare_folder(enroller: Enroller, folder: Path) -> None:
    if folder.exists() or not enroller.is_dry_run:
        files.make_output_folder(folder)


def files_beside(answer: Path) -> dict[str, Path]:
    """Where an answer's other records may lie, by the names of their handles."""
    names = ("MEMBER", "IDKA_NODE", "LOGIN_KEY", "LOGIN_AUTHORITY", "POST_QUANTUM_ISSUER")
    return {name: answer.with_name(f"{answer.name}.{name.lower()}") for name in names}


def answer_requests(
    enroller: Enroller, order: Order, path: Path
) -> tuple[Device, dict[Path, bytes]]:
    """Each file holds one record, as a device takes it. Also returns those."""
    written: dict[Path, bytes] = {}

    def is_earlier_answer(held: list[bytes]) -> bool:
        return plan.is_recorded and bool(records.select(held, *RESPONSES))

    def deliver(issues: Sequence[Issue]) -> None:
        # Only some firmware has a place for periods, and that asks for them.
        held = (each for each in issues[0].records if each[0] != Kind.GSC_PERIODS)
        response, *others = sorted(held, key=lambda each: each[0] not in RESPONSES)
        if "pqid" in order.schemes:
            others += records.select(enroller.anchors(order.schemes), Kind.LOGIN_AUTHORITY)
            others += filter(None, [enroller.authority.post_quantum_issuer])
        beside = {files_beside(path)[name_of(each, is_second=True)]: each for each in others}
        for place, record in ({path: response} | beside).items():
            files.write(place, record)
            written[place] = record

    (plan,) = enroller.plan([order])
    _check_place(path, plan.device, is_earlier_answer)
    for place in files_beside(path).values():
        _check_place(place, plan.device, lambda held: path.exists())
    enroller.check(order)
    return enroller.enrol([order], deliver)[0], written


def with_files_beside(path: Path) -> list[bytes]:
    """A file's records, and those of the files beside it if it answers a request."""
    held = files.read_records(path)
    if len(held) == 1 and held[0][0] in (Kind.CLS_RESPONSE, Kind.LOGIN_RESPONSE):
        for place in filter(Path.exists, files_beside(path).values()):
            held += files.read_records(place)
        named = (each for each in held if each[0] in records.IDENTITY_OFFSETS)
        if len(set(map(records.identity_in, named))) > 1:
            raise BadInput(f"a file beside {path} is another device's", "Copy them all again.")
    return held
