# SPDX-License-Identifier: Apache-2.0
"""A gsc group's periods, in each of which every member has another id."""

from collections.abc import Sequence

from ioe import gsc
from ioe._core import Output, call, constant, ffi, lib, pointer_to
from ioe._joined import HEADER_SIZE
from ioe._native.record_types import Kind

SECONDS, MOST = constant("GSC_PERIOD_SECONDS"), constant("GSC_PERIODS_MAX")
ID_SIZE = constant("GSC_ID_SIZE")
# A group's fingerprint and a period's number.
NAME_SIZE = 12


def of(epoch_or_time: int) -> int:
    return int(lib.ioe_gsc_period_of(epoch_or_time))


def of_group(group_key: bytes) -> int:
    """0 for a group of lasting keys."""
    return int.from_bytes(group_key[11:15]) if group_key[0] == Kind.GSC_PERIOD_GROUP else 0


def fingerprint(group_key: bytes) -> bytes:
    named = group_key[HEADER_SIZE:][: NAME_SIZE if of_group(group_key) else 96].ljust(96, b"\0")
    call("gsc_fingerprint", found := Output(8, exact=True), pointer_to(named))
    return found.take()


def lasting_id(member_key: bytes) -> bytes:
    return member_key[HEADER_SIZE : HEADER_SIZE + ID_SIZE]


def group_key(manager_key: bytes, period: int) -> bytes:
    made = Output("GSC_PERIOD_GROUP_SIZE", exact=True)
    call("gsc_period_group", made, manager_key, period)
    return made.take()


def issue(manager_key: bytes, member_key: bytes, first: int, last: int) -> bytes:
    made, own = Output("GSC_PERIODS_MAX_SIZE"), pointer_to(lasting_id(member_key))
    call("gsc_periods_issue", made, manager_key, own, first, last + 1 - first)
    return made.take()


def held_in(periods: bytes) -> range:
    call("gsc_periods_span", span := ffi.new("struct ioe_gsc_span *"), periods)
    return range(span.first, span.first + span.count)


def member_key(periods: bytes, period: int) -> bytes:
    call("gsc_period_key", made := Output("GSC_MEMBER_KEY_SIZE", exact=True), periods, period)
    return made.take()


def ids(manager_key: bytes, lasting_ids: Sequence[bytes], period: int) -> list[bytes]:
    room = ffi.new("uint8_t[]", b"".join(lasting_ids))
    call("gsc_period_ids", room, len(lasting_ids), manager_key, period)
    made = bytes(ffi.buffer(room))
    return [made[at : at + ID_SIZE] for at in range(0, ID_SIZE * len(lasting_ids), ID_SIZE)]


class ListedGroup(gsc.Group):
    def lend(self, lapses: bytes) -> None:
        self._lapses = pointer_to(lapses + b"\0")
        count = len(lapses) // ffi.sizeof("struct ioe_gsc_lapse")
        lent = ffi.cast("struct ioe_gsc_lapse *", self._lapses)
        lib.ioe_gsc_group_lend_lapses(self._state, lent, count)
