# SPDX-License-Identifier: Apache-2.0
"""Enrols a device through its shell or MCUmgr. Its cls and login secrets never leave it."""

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ioe import Identity, MalformedError
from ioe._authority.enrolment import WITH_REQUESTS, Enroller, Issue, Plan, digest_of
from ioe._core import constant, error_of
from ioe._device.shell import Console, ShellRefusal, quote
from ioe._files import records
from ioe._files.bulletins import classical
from ioe._files.device_entry import Device, Order
from ioe._files.failures import BadInput, DeviceFailure
from ioe._files.handles import HANDLE_NAMES, SECOND_ISSUER, command_for, handle_of, second_issuers
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES
from ioe._files.values import quoted

LOCKED = str(error_of(constant("ERR_LOCKED")))
KEY_KINDS = {
    "cls": Kind.CLS_KEY,
    "gsc": Kind.GSC_MEMBER_KEY,
    "idka": Kind.IDKA_NODE_KEY,
    **dict.fromkeys(LOGIN_SCHEMES, Kind.LOGIN_KEY),
}


@contextmanager
def garbling() -> Iterator[None]:
    """Within it, a malformed record is the device's or the cable's fault."""
    try:
        yield
    except MalformedError as error:
        fix = "Check the cable, and run this again."
        raise DeviceFailure(f"the device sent {error}", fix) from None


class Firmware:
    def __init__(self, shell: Console) -> None:
        info = shell.describe()
        try:
            self.schemes = info["schemes"]
            self.handles, self._line_max = int(info["handles"][0]), int(info["line"][0])
        except (LookupError, ValueError):
            raise DeviceFailure("the device's answer was garbled", "Run this again.") from None
        self.shell = shell

    def held(self) -> dict[int, str]:
        """What is in the standard handles."""
        found = (re.fullmatch(r"(\d{1,2}) (.+)", line) for line in self.shell.run("ioe keys"))
        standard = {SECOND_ISSUER, *map(handle_of, HANDLE_NAMES)}
        return {int(each[1]): each[2] for each in found if each and int(each[1]) in standard}

    def public(self, kind: int) -> bytes | None:
        try:
            return self.shell.ask(f"ioe public {handle_of(kind)}")
        except ShellRefusal:
            return None

    def name_in(self, kind: int) -> bytes | None:
        """That of its key. A login key shows it only in a signature, which MCUmgr does not make."""
        ask = (
            f"public {handle_of(kind)}" if kind == Kind.CLS_KEY else f"sign {handle_of(kind)} name"
        )
        try:
            return records.name_in(self.shell.ask(f"ioe {ask}"))
        except ShellRefusal:
            return None

    def give(self, record: bytes, handle: int = 0) -> None:
        if len(command := command_for(record, handle)) > self._line_max:
            raise DeviceFailure(
                f"the {Kind(record[0]).title} is too long for the device's shell",
                f"Set {self.shell.line_option} to at least {len(command) + 1}, and for a "
                f"bulletin CONFIG_IOE_SERVICE_DATA_SIZE to at least {len(record)}.",
            )
        self.shell.run(command)

    def usable(self, held: Sequence[bytes]) -> list[bytes]:
        """A second issuer comes later, in `conclude`."""
        has_place = {
            Kind.LOGIN_AUTHORITY: self.handles >= handle_of(Kind.LOGIN_AUTHORITY),
            Kind.BULLETIN_ISSUER: "bulletin" in self.schemes,
            Kind.GSC_PERIODS: "periods" in self.schemes
            and self.handles > handle_of(Kind.GSC_PERIODS),
        }
        second = second_issuers(held)
        return [e for e in held if has_place.get(Kind(e[0]), True) and e not in second]

    def clear(self) -> None:
        for handle in self.held():
            self.shell.run(f"ioe enrol destroy {handle}")

    def request(self, scheme: str, identity: Identity) -> bytes:
        anchor = Kind.CLS_AUTHORITY if scheme == "cls" else Kind.LOGIN_PROVIDER
        rest = struct.pack(">III", identity.generation, identity.rights, identity.expires).hex()
        words = (handle_of(KEY_KINDS[scheme]), handle_of(anchor), quote(identity.name), rest)
        return self.shell.ask("ioe enrol begin {} {} {} {}".format(*words))

    def _give_bulletin(self, bulletin: bytes) -> list[str]:
        if records.is_post_quantum(bulletin) and len(command_for(bulletin)) > self._line_max:
            return ["the bulletin is too long for the device's shell, so a gateway must bring it."]
        try:
            self.give(bulletin)
        except ShellRefusal as refusal:
            if refusal.verdict not in ("repeated message", "outdated number or epoch"):
                raise
        return []

    def _give_second_issuer(self, issuer: bytes) -> list[str]:
        lack = f"CONFIG_IOE_SERVICE_KEYS is below {SECOND_ISSUER}"
        if self.handles >= SECOND_ISSUER:
            try:
                self.give(issuer, SECOND_ISSUER)
                return []
            except ShellRefusal as refusal:
                if (lack := refusal.verdict) != LOCKED:
                    raise
        return [f"the device obeys classical signatures, and takes no post-quantum issuer: {lack}."]

    def conclude(self, anchors: Sequence[bytes], bulletin: bytes, lock: bool) -> list[str]:
        """Returns warnings. The classical form is short, so it comes before a second issuer."""
        warnings = []
        if "bulletin" in self.schemes:
            has_moved, own = SECOND_ISSUER in self.held(), self.public(Kind.BULLETIN_ISSUER)
            is_long = has_moved or records.is_post_quantum(own or b"")
            warnings += self._give_bulletin(bulletin if is_long else classical(bulletin))
            for issuer in second_issuers(anchors) if not has_moved else ():
                warnings += self._give_second_issuer(issuer)
        if lock:
            self.shell.run("ioe enrol lock")
        return warnings

    def fit(self, order: Order, is_explicit: bool) -> Order:
        """Leaves out the schemes that the firmware lacks, unless they were asked for by name."""
        schemes = tuple(scheme for scheme in order.schemes if scheme in self.schemes)
        if not schemes or (is_explicit and schemes != order.schemes):
            raise DeviceFailure(
                f"the firmware has {' '.join(self.schemes)}, but not {' '.join(order.schemes)}",
                "Change its Kconfig, or --schemes.",
            )
        kinds = [KEY_KINDS[each] for each in schemes] + [Kind.BULLETIN_ISSUER]
        kinds += [Kind.GSC_DESTINATION_KEY] * ("gsc" in schemes)
        if (needed := max(map(handle_of, kinds))) > self.handles:
            raise DeviceFailure(
                f"the firmware has only {self.handles} handles",
                f"Set CONFIG_IOE_SERVICE_KEYS to at least {needed}.",
            )
        return replace(order, schemes=schemes)


def _is_this_enrolment(firmware: Firmware, enroller: Enroller, plan: Plan) -> bool:
    """Whether all that the device holds could have come from an earlier run of this command."""
    device, held = plan.device, firmware.held()
    schemes = device.schemes.split()
    anchors = firmware.usable(enroller.anchors(schemes))
    keys = {handle_of(KEY_KINDS[scheme]) for scheme in schemes}
    others = (Kind.GSC_PERIODS, *(anchor[0] for anchor in anchors))
    if not held.keys() <= {*keys, SECOND_ISSUER, *map(handle_of, others)}:
        return False
    # A bulletin puts its root in place of the issuer.
    own = {*anchors, *enroller.authority.issuers}
    if SECOND_ISSUER in held and firmware.shell.ask(f"ioe public {SECOND_ISSUER}") not in own:
        return False
    if any(handle_of(each[0]) in held and firmware.public(each[0]) not in own for each in anchors):
        return False
    finished = {handle for handle in keys & held.keys() if not held[handle].endswith("pending")}
    if handle_of(Kind.CLS_KEY) in finished:
        holder = enroller.holder_of(digest_of(firmware.public(Kind.CLS_KEY) or b""))
        if holder != (device.id, device.generation):
            return False
    return finished == keys if device.delivered else plan.is_recorded or not finished


def enrol(
    firmware: Firmware, enroller: Enroller, order: Order, overwrite: bool
) -> tuple[Device, bool]:
    """The device, and whether it was enrolled now."""
    (plan,) = enroller.plan([order])
    is_ours = _is_this_enrolment(firmware, enroller, plan)
    if plan.device.delivered:
        if not is_ours:
            raise BadInput(
                f"{quoted(order.id)} is already enrolled, and this is another device",
                "To replace that device, revoke it first.",
            )
        return plan.device, False
    if not is_ours and not overwrite:
        raise DeviceFailure(
            "the device already holds other keys",
            "Check that it is the right one. --overwrite destroys them.",
        )
    if enroller.is_dry_run:
        return plan.device, True

    def deliver(issues: Sequence[Issue]) -> None:
        for record in firmware.usable(issues[0].records):
            firmware.give(record)

    firmware.clear()
    for anchor in firmware.usable(enroller.anchors(order.schemes)):
        firmware.give(anchor)
    asked = [scheme for scheme in order.schemes if scheme in WITH_REQUESTS]
    requests = {scheme: firmware.request(scheme, plan.device.identity) for scheme in asked}
    for request in requests.values():
        records.kind_of(request)
    enrolled = enroller.enrol([replace(order, requests=requests)], deliver)
    if not enrolled:
        raise BadInput(f"another command has just enrolled {quoted(order.id)}", "Check the id.")
    return enrolled[0], True
