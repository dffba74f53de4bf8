# SPDX-License-Identifier: Apache-2.0
"""Which gsc members a gateway must refuse, and from when. It learns no name, and no earlier id."""

from collections.abc import Iterable, Iterator, Sequence

from ioe import _periods
from ioe._authority.authority import Authority, Key
from ioe._files import records
from ioe._files.lists import GroupList

# The current one and those that follow, so that an authority may be silent for half a year.
PERIODS_LISTED = 3
# For the reports that were on their way when their period ended.
GRACE_SECONDS = 86400


def horizon(now: int) -> int:
    """Lists that are made now tell of every expiry before this."""
    return (_periods.of(now) + PERIODS_LISTED) * _periods.SECONDS


def last_period(now: int, expires: int) -> int:
    """The last for which a member gets a credential now."""
    last = _periods.of(now) + _periods.MOST - 1
    return min(last, _periods.of(expires - 1)) if expires else last


def _closing_time(authority: Authority, period: int) -> int:
    """A member that lapses after the period has no id on its list, so that ends the grace."""
    end = (period + 1) * _periods.SECONDS
    query = """SELECT min(iif(revoked >= ?1, revoked, expires)) FROM devices
               WHERE revoked >= ?1 OR revoked IS NULL AND expires >= ?1"""
    return min(end + GRACE_SECONDS, authority.db.execute(query, (end,)).fetchone()[0] or 2**32)


def open_periods(authority: Authority, now: int) -> dict[int, int]:
    """With the time at which each closes."""
    periods = range(_periods.of(now) - 1, _periods.of(now) + PERIODS_LISTED)
    closing = {each: min(_closing_time(authority, each), 2**32 - 1) for each in periods}
    return {each: closes for each, closes in closing.items() if now < closes}


def _listed(
    authority: Authority, key: bytes, closes: int, lapses: Iterable[tuple[int, bytes]]
) -> GroupList:
    """In the order of their values, which says nothing of their names."""
    fingerprint = _periods.fingerprint(key)
    kept = [(0, each[11:-4]) for each in authority.kept_members if each[3:11] == fingerprint]
    ordered = sorted({*lapses, *kept})
    return GroupList(key, closes, b"".join(since.to_bytes(4) + each for since, each in ordered))


def _groups_of(
    authority: Authority, key: Key, periods: dict[int, int], now: int
) -> Iterator[GroupList]:
    # A lost renewal may have moved any expiry of a doubted group.
    is_doubted = key.number <= (authority.setting("doubted_group") or 0)
    # A device with only its lasting key would have all its reports linked, so that is told late.
    condition = """group_number = ? AND (revoked IS NOT NULL
                   OR expires BETWEEN 1 AND iif(format > 1 AND last_period, ?, ?))"""
    times = (0, 0) if is_doubted else (horizon(now), now)
    lapsing = [
        (0 if device.revoked is not None else device.expires, member)
        for member, device in authority.members(condition, key.number, *times)
    ]
    for manager_key in authority.secrets_of(key):
        for period, closes in periods.items():
            end = (period + 1) * _periods.SECONDS
            due = [(at, each) for at, each in lapsing if at < end and period <= each.last_period]
            lasting = [_periods.lasting_id(each.secrets[0]) for _, each in due]
            ids = zip(
                (at for at, _ in due), _periods.ids(manager_key, lasting, period), strict=True
            )
            yield _listed(authority, _periods.group_key(manager_key, period), closes, ids)
    # The periods of a group whose secret is lost, as `ioe recover` found them.
    kept = b"" if authority.secrets_of(key) else authority.setting("kept_periods") or b""
    for found in records.split(kept):
        closes = periods.get(_periods.of_group(found), 0)
        if closes and found[3:11] == _periods.fingerprint(key.public[0]):
            yield _listed(authority, found, closes, ())
    lasting_lapses = ((at, _periods.lasting_id(each.secrets[0])) for at, each in lapsing)
    yield _listed(authority, key.public[0], 0, lasting_lapses)


def groups(authority: Authority, periods: dict[int, int], now: int) -> Sequence[GroupList]:
    """The likeliest first: while two overlap, members use the earlier, and its periods."""
    periods = periods if "cls" in authority.schemes else {}
    keys = reversed(authority.keys_in_use("gsc"))
    found = [each for key in keys for each in _groups_of(authority, key, periods, now)]
    return sorted(found, key=lambda each: not each.closes)
