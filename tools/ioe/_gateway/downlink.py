# SPDX-License-Identifier: Apache-2.0
"""What waits to go down to the mesh. Each kind has a lane, so that none holds up another."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum

ALL_NODES = 0xFFFF
WAITING_MAX = 1 << 16


class Lane(IntEnum):
    EVERYONE = 0
    SESSIONS = 1
    NEWS = 2
    # And commands.
    PARCELS = 3


@dataclass(frozen=True)
class Letter:
    address: int
    # Called as it leaves. None drops it.
    compose: Callable[[], bytes | None]
    on_end: Callable[[bool], None] = lambda has_arrived: None
    # The name of its device, if it is of use to that one at any address.
    follows: bytes | None = None

    @staticmethod
    def of(address: int, message: bytes, on_end: Callable[[bool], None] = on_end) -> "Letter":
        return Letter(address, lambda: message, on_end)


class Downlink:
    def __init__(self) -> None:
        self.waiting: dict[Lane, dict[Hashable, Letter]] = {lane: {} for lane in Lane}
        self._under_way: dict[Lane, tuple[Hashable, Letter]] = {}

    def post(self, lane: Lane, topic: Hashable, letter: Letter) -> None:
        """It takes the place of one that waits with the same topic."""
        waiting = self.waiting[lane]
        if topic in waiting or len(waiting) < WAITING_MAX:
            waiting[topic] = letter
        else:
            letter.on_end(False)

    def start_next(self) -> tuple[Lane, int, bytes] | None:
        for lane, waiting in self.waiting.items():
            while waiting and lane not in self._under_way:
                key = next(iter(waiting))
                letter = waiting.pop(key)
                if (message := letter.compose()) is not None:
                    self._under_way[lane] = key, letter
                    return lane, letter.address, message
        return None

    def end(self, lane: int, has_arrived: bool) -> None:
        if lane in self._under_way:
            self._under_way.pop(Lane(lane))[1].on_end(has_arrived)

    def start_over(self) -> None:
        """The bridge has restarted, and forgotten what it was sending."""
        for lane, (key, letter) in self._under_way.items():
            self.waiting[lane] = {key: letter} | self.waiting[lane]
        self._under_way.clear()
