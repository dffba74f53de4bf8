# SPDX-License-Identifier: Apache-2.0
"""Names the sender of an anonymous message."""

import os
from concurrent.futures import ThreadPoolExecutor

from ioe import Identity, RefusedError, _periods, gsc
from ioe._authority.authority import Authority, Key
from ioe._files import records
from ioe._files.failures import BadInput, Refused
from ioe._files.records import Kind
from ioe._files.trust import by_any_key, period_of


def _search(group: gsc.Group, roster: list[bytes], message: bytes, ad: bytes) -> Identity | None:
    def search_part(start: int) -> Identity | None:
        try:
            return group.trace(roster[start::parts], message, ad=ad)
        except RefusedError as error:
            if error.reason != "not_found":
                raise
            return None

    parts = os.cpu_count() or 1
    with ThreadPoolExecutor(parts) as pool:
        return next(filter(None, list(pool.map(search_part, range(parts)))), None)


def _roster(authority: Authority, key: Key, period: int, group: bytes) -> list[bytes]:
    """For a period, or with 0 for lasting keys."""
    found = authority.members("group_number = ? AND last_period >= ?", key.number, period)
    entries = [member.secrets[1] for member, _ in found]
    if not period:
        return entries
    (manager_key,) = authority.secrets_of(key)
    lasting = [_periods.lasting_id(member.secrets[0]) for member, _ in found]
    fingerprint, start = (
        _periods.fingerprint(group),
        records.IDENTITY_OFFSETS[Kind.GSC_ROSTER_ENTRY],
    )
    return [
        records.frame(Kind.GSC_ROSTER_ENTRY, fingerprint + own + entry[start:-4])
        for own, entry in zip(_periods.ids(manager_key, lasting, period), entries, strict=True)
    ]


def trace(authority: Authority, message: bytes, ad: bytes) -> Identity:
    keys, period = [key for key in authority.all_keys() if key.purpose == "gsc"], period_of(message)
    if not keys:
        raise BadInput(f"{authority.folder} has no gsc group", "Check --authority.")
    places = [(key, period) for key in keys if period and authority.secrets_of(key)]

    def search_group(place: tuple[Key, int]) -> Identity | None:
        key, period = place
        # A roster takes long to open, so the group must be the right one first.
        group = key.public[0]
        if period:
            group = _periods.group_key(authority.secrets_of(key)[0], period)
        gsc.Group(group).verify(message, ad=ad)
        return _search(gsc.Group(group), _roster(authority, key, period, group), message, ad)

    if (sender := by_any_key([*places, *((key, 0) for key in keys)], search_group)) is None:
        raise Refused(
            "the message is authentic, but its sender is not in this database",
            "If this authority was restored, give `ioe restore` the latest journal.",
            reason="not_found",
        )
    return sender
