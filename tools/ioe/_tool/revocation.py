# SPDX-License-Identifier: Apache-2.0
"""Revokes devices, and issues the bulletins that say so."""

import difflib
import time
from collections.abc import Sequence
from dataclasses import replace

from ioe import Error, Policy, bulletin, gsc
from ioe._core import constant
from ioe._tool import records
from ioe._tool.authority import Authority, Row, setting
from ioe._tool.failures import BadInput, Unavailable
from ioe._tool.fleet import Device
from ioe._tool.values import quoted


def number_and_time(issued: bytes) -> tuple[int, int]:
    number, issued_at = records.numbers_in(issued, "II")
    return number, issued_at


def _policy(authority: Authority, now: int, revoking: Sequence[Device]) -> Policy:
    policy, keys = Policy(now), authority.current_keys()
    query = "SELECT * FROM devices WHERE revoked IS NOT NULL ORDER BY id, generation"
    revoked = [*(Device(*row) for row in authority.db.execute(query)), *revoking]
    # A bulletin's own time refuses those that have expired, and one entry all earlier generations.
    latest = {each.id: each for each in revoked if not 0 < each.expires <= now}
    for device in latest.values():
        policy.revoke(device.identity)

    if "gsc" in keys:
        group = gsc.Group(keys["gsc"].public[0], policy)
        # A receiver sees no identity, so it learns of an expiry only as a revoked member.
        lapsed = authority.members("revoked IS NOT NULL OR expires BETWEEN 1 AND ?", now)
        for device in revoking:
            lapsed += authority.members("(id, generation) = (?, ?)", device.id, device.generation)
        for _, entry in lapsed:
            group.revoke(gsc.revoke(entry))
    return policy


def bulletin_row(authority: Authority, revoking: Sequence[Device] = ()) -> Row:
    number, last_time = number_and_time(authority.setting("bulletin"))
    (key,) = authority.secrets_of(authority.current_keys()["bulletin"])
    try:
        policy = _policy(authority, max(int(time.time()), last_time), revoking)
    except Error as error:
        if error.reason != "full":
            raise
        raise Unavailable(
            f"the revoked and expired devices exceed a bulletin's "
            f"{constant('BULLETIN_ENTRIES_MAX'):,} bytes, so nothing has changed",
            "Enrol the devices that remain under a new authority.",
        ) from None
    return setting("bulletin", bulletin.issue(key, policy, number + 1))


def issue_bulletin(authority: Authority) -> None:
    with authority.changing():
        authority.commit([bulletin_row(authority)])


def _find(authority: Authority, name: str) -> Device:
    if (device := authority.device(name)) is None:
        near = difflib.get_close_matches(name, {each.id for each in authority.devices()}, 1)
        hint = f"Did you mean {quoted(near[0])}?" if near else "`ioe list` shows the ids."
        raise BadInput(f"no device has the id {quoted(name)}", f"Nothing was revoked. {hint}")
    return device


def revoke(authority: Authority, names: Sequence[str]) -> list[Device]:
    """All or none, with one bulletin. Returns those that had not been revoked before."""
    with authority.changing():
        devices = [_find(authority, name) for name in dict.fromkeys(names)]
        due = [replace(each, revoked=int(time.time())) for each in devices if each.revoked is None]
        if due:
            rows: list[Row] = [("devices", vars(device)) for device in due]
            authority.commit([*rows, bulletin_row(authority, due)])
        return due
