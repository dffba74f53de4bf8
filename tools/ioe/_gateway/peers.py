# SPDX-License-Identifier: Apache-2.0
"""The node's numbers for the addresses of a link that has them as text."""

import secrets
from collections import OrderedDict

from ioe._fleet import TO_GATEWAY
from ioe._gateway.downlink import ALL_NODES
from ioe._gateway.ledger import Ledger

ADDRESS_MAX, REMEMBERED = 256, 1 << 18


class Peers:
    """The ledger keeps one only once a device has proved to be there."""

    def __init__(self, ledger: Ledger, link: str) -> None:
        self._ledger, self._link = ledger, f"{link} "
        self._numbers, self._texts = OrderedDict[str, int](), dict[int, str]()

    def stored_form(self, number: int) -> str | None:
        query = "SELECT peer FROM addresses WHERE address = ?"
        return self._texts.get(number) or self._ledger.value(query, number)

    def text_of(self, number: int) -> str | None:
        found = self.stored_form(number) or ""
        return found.removeprefix(self._link) if found.startswith(self._link) else None

    def _unused(self) -> int:
        while True:
            number = ALL_NODES + secrets.randbelow(TO_GATEWAY - ALL_NODES)
            if self.stored_form(number) is None:
                return number

    def number_of(self, text: str) -> int:
        if (text := self._link + text) not in self._numbers:
            if len(self._numbers) == REMEMBERED:
                del self._texts[self._numbers.popitem(last=False)[1]]
            query = "SELECT address FROM addresses WHERE peer = ?"
            number = self._numbers[text] = self._ledger.value(query, text) or self._unused()
            self._texts[number] = text
        self._numbers.move_to_end(text)
        return self._numbers[text]
