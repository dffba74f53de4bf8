# SPDX-License-Identifier: Apache-2.0
"""Enrolment into files: a whole fleet for a factory, or the answer to one device's requests."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from ioe import MalformedError
from ioe._tool import files, records
from ioe._tool.enrolment import Enroller, Issue
from ioe._tool.failures import BadInput
from ioe._tool.fleet import Device, Order
from ioe._tool.founding import FIRST_GENERATION
from ioe._tool.records import Kind

BATCH = 500
# Each file waits for the disk.
WRITERS = 8


def file_name(device: Device) -> str:
    """An id is never a path, a hidden file or an option."""
    name = quote(device.id, safe="")
    name = f"%{ord(name[0]):02X}{name[1:]}" if name[0] in ".-~" else name
    later = f"@{device.generation}" if device.generation != FIRST_GENERATION else ""
    return f"{name}{later}.keys"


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
    anchors = enroller.anchors(orders[0].schemes)

    def check(device: Device) -> Path:
        path = folder / file_name(device)
        _check_place(path, device, lambda held: anchors[0] in held)
        return path

    def write(issue: Issue) -> None:
        data = records.pack(Kind.DEVICE_KEYS, [*anchors, *issue.records])
        files.write(check(issue.device), data, sync_name=False)

    def deliver(issues: Sequence[Issue]) -> None:
        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(write, issues))
        files.sync_folder(folder)

    plans = enroller.plan(orders)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file", "Give --out a folder.")
    files.make_folder(folder)
    for plan in plans:
        if not plan.device.delivered:
            check(plan.device)
    enrolled = []
    for start in range(0, len(orders), BATCH):
        batch = orders[start : start + BATCH]
        enrolled += enroller.enrol(batch, deliver)
        advance(len(batch))
    return enrolled


def answer_requests(
    enroller: Enroller, order: Order, requests: dict[str, bytes], path: Path
) -> Device:
    def is_earlier_answer(held: list[bytes]) -> bool:
        responses = records.select(held, Kind.CLS_RESPONSE, Kind.LOGIN_RESPONSE)
        return plan.is_recorded and bool(responses)

    def deliver(issues: Sequence[Issue]) -> None:
        files.write(path, records.pack(Kind.DEVICE_KEYS, issues[0].records))

    (plan,) = enroller.plan([order])
    _check_place(path, plan.device, is_earlier_answer)
    return enroller.enrol([order], deliver, requests)[0]
