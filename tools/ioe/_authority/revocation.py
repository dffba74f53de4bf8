# SPDX-License-Identifier: Apache-2.0
"""Revokes devices and changes their rights, each with a bulletin."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ioe._authority import unrecorded
from ioe._authority.authority import Authority
from ioe._authority.issuing import commit_with_bulletin
from ioe._files.device_entry import Device
from ioe._files.failures import BadInput
from ioe._files.values import quoted


def records_revoking(authority: Authority, names: Sequence[str]) -> list[Device]:
    devices, now = filter(None, map(authority.device, names)), int(time.time())
    return [row for each in devices for row in unrecorded.revocation_of(authority, each, now)]


def revoke(authority: Authority, names: Sequence[str]) -> list[Device]:
    """By their enrolled ids, with one bulletin. Returns those that had not been revoked before."""
    with authority.changing():
        due = records_revoking(authority, names)
        latest = {device.id: device for device in due}
        if due:
            rows = [("devices", vars(device)) for device in due]
            commit_with_bulletin(authority, [*rows, authority.noted("revoke", list(latest))])
        return list(latest.values())


def change_rights(authority: Authority, names: Sequence[str], rights: int) -> list[Device]:
    """Returns those that had others."""
    with authority.changing():
        devices = list(filter(None, map(authority.device, names)))
        for each in devices:
            if each.revoked is not None:
                fix = "Nothing has changed. Enrol its replacement with those rights."
                raise BadInput(f"{quoted(each.id)} is revoked", fix)
        due = [
            replace(d, rights=rights, key_rights=d.rights if d.key_rights is None else d.key_rights)
            for d in devices
            if d.rights != rights
        ]
        if due:
            note = authority.noted("rights", [each.id for each in due], rights=rights)
            commit_with_bulletin(authority, [*(("devices", vars(each)) for each in due), note])
        return due
