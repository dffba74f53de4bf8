# SPDX-License-Identifier: Apache-2.0
"""Revokes devices, and issues the bulletins that say so."""

import difflib
import time
from collections.abc import Sequence
from dataclasses import replace

from ioe import Error, Identity, KeyRole, Policy, bulletin, gsc
from ioe._core import constant
from ioe._tool import records
from ioe._tool.authority import Authority, Row, setting
from ioe._tool.failures import BadInput, Unavailable
from ioe._tool.fleet import Device
from ioe._tool.records import Kind
from ioe._tool.values import quoted, shown_time

LISTED = (
    ("cls", Kind.CLS_AUTHORITY, KeyRole.AUTHORITY),
    ("gsc", Kind.GSC_GROUP_KEY, KeyRole.GROUP),
    ("gateway", Kind.GSC_DESTINATION_KEY, KeyRole.GATEWAY),
    ("gateway", Kind.LOGIN_PROVIDER, KeyRole.PROVIDER),
)


def number_and_time(issued: bytes) -> tuple[int, int]:
    number, issued_at = records.numbers_in(issued, "II")
    return number, issued_at


def _revoke_members(policy: Policy, authority: Authority, now: int) -> None:
    for key in authority.keys_in_use("gsc"):
        group = gsc.Group(key.public[0], policy)
        # A receiver sees no identity, so it learns of an expiry only as a revoked member.
        lapsed = "group_number = ? AND (revoked IS NOT NULL OR expires BETWEEN 1 AND ?)"
        for _, entry in authority.members(lapsed, key.number, now):
            group.revoke(gsc.revoke(entry))


def _list_keys(policy: Policy, authority: Authority) -> None:
    """Until a key has rolled over, every device has it, and it need take no room."""
    for purpose, kind, role in LISTED:
        keys = authority.keys_in_use(purpose)
        is_wanted = role != KeyRole.PROVIDER or authority.setting("lists_providers")
        if keys and keys[0].number > 1 and is_wanted:
            for key in keys[:1] if role == KeyRole.PROVIDER else keys:
                for record in records.select(key.public, kind):
                    policy.add_key(role, record)


def _policy(authority: Authority, now: int) -> Policy:
    policy = Policy(now)
    query = "SELECT * FROM devices WHERE revoked IS NOT NULL ORDER BY id, generation"
    revoked = [Device(*row) for row in authority.db.execute(query)]
    # A bulletin's own time refuses those that have expired, and one entry all earlier generations.
    latest = {each.id: each for each in revoked if not 0 < each.expires <= now}
    for device in latest.values():
        policy.revoke(device.identity)
    if (generation := authority.current_keys()["gateway"].number) > 1:
        policy.revoke(Identity(authority.setting("gateway_name").encode(), generation - 1))
    _revoke_members(policy, authority, now)
    _list_keys(policy, authority)
    return policy


def _check_clock(authority: Authority, last_time: int, now: int) -> None:
    """Nothing takes back a bulletin's time, or the expired members' ids that it shows."""
    query = "SELECT count(*) FROM devices WHERE revoked IS NULL AND expires BETWEEN ? AND ?"
    (lapsing,) = authority.db.execute(query, (last_time + 1, now)).fetchone()
    if lapsing and now - last_time > constant("TIME_HORIZON"):
        raise BadInput(
            f"the clock says {shown_time(now)}, over 90 days after the last bulletin, "
            f"and a new one would end the keys of {lapsing:,} of the devices",
            "Nothing has changed. Correct the clock, or run `ioe bulletin --clock-is-right` first.",
            reason="clock",
        )


def commit_with_bulletin(
    authority: Authority, rows: Sequence[Row], is_clock_right: bool = False
) -> None:
    """The rows and the bulletin that follows from them take effect together."""
    number, last_time = number_and_time(authority.setting("bulletin"))
    now = max(int(time.time()), last_time)
    if not is_clock_right:
        _check_clock(authority, last_time, now)
    (key,) = authority.secrets_of(authority.current_keys()["bulletin"])
    try:
        with authority.supposing(rows):
            policy = _policy(authority, now)
    except Error as error:
        if error.reason != "full":
            raise
        raise Unavailable(
            f"the revoked and expired devices exceed a bulletin's "
            f"{constant('BULLETIN_ENTRIES_MAX'):,} bytes, so nothing has changed",
            "`ioe rollover group --now` empties the list of members.",
        ) from None
    authority.commit([*rows, setting("bulletin", bulletin.issue(key, policy, number + 1))])


def issue_bulletin(
    authority: Authority, lists_providers: bool | None, is_clock_right: bool
) -> None:
    """None leaves that as it was."""
    rows = [] if lists_providers is None else [setting("lists_providers", lists_providers)]
    with authority.changing():
        commit_with_bulletin(authority, rows, is_clock_right)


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
            commit_with_bulletin(authority, [("devices", vars(device)) for device in due])
        return due
