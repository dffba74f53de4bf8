# SPDX-License-Identifier: Apache-2.0
"""What must hold after every step, however the network behaves."""

from ioe._files import records
from ioe._files.records import NOTE_SIZE, SIGNED_READINGS, Kind

POINT, SIGNATURE = 33, 65
SIGNED = (*SIGNED_READINGS, *records.ANNOUNCEMENTS, *records.RENEWAL_REQUESTS)


class Violation(Exception):
    """Its first argument names the invariant."""


def require(condition, invariant, *details):
    if not condition:
        raise Violation(invariant, *details)


class Invariants:
    def __init__(self):
        # By name and generation: the number of the first bulletin that revokes it.
        self.revoked = {}
        self._authors, self._receipts, self._payloads = {}, {}, {}
        self.posted, self._used, self._epochs = set(), {}, {}

    def payload_by(self, board):
        self._authors[text := f"reading {len(self._authors)}"] = board.who
        return text.encode()

    def accepted(self, party, who):
        since = self.revoked.get(who)
        require(since is None or party.bulletin < since, "revoked", party.who, who)

    def line(self, station, line):
        text, receipt = line["text"], line["receipt"]
        self.accepted(station, who := self._authors[text])
        require(line["id"] in (None, who[0].decode()), "author", line)
        require((station.address, text) not in self.posted, "twice", station.who, line)
        self.posted.add((station.address, text))
        require(self._receipts.setdefault(text, receipt) == receipt, "two receipts", line)
        require(self._payloads.setdefault(receipt, text) == text, "shared receipt", line)

    def has_arrived(self, payload):
        return payload.decode() in self._receipts

    def _once(self, number, message):
        require(self._used.setdefault(number, message) == message, "nonce", number)

    def sent(self, party, message):
        if message[0] in SIGNED and not records.is_post_quantum(message):
            self._once(message[-SIGNATURE:][:POINT], message)
        if message[0] in SIGNED_READINGS:
            start = NOTE_SIZE * (message[0] == Kind.READING_WITH_NOTE) + records.HEADER_SIZE
            self._once((party.who, message[start:][:12]), message)
        if message[0] in records.ANONYMOUS_READINGS:
            self._once(message[records.HEADER_SIZE + 8 :][:48], message)

    def heard_epoch(self, board):
        """It falls only after a new bulletin, by which a gateway's wrong clock is undone."""
        epoch = board.chip.status.epoch
        place = board.who, epoch >> 32
        before, held = self._epochs.get(place, (0, 0))
        require(epoch >= before or board.bulletin != held, "epoch fell", board.who, before, epoch)
        self._epochs[place] = epoch, board.bulletin

    def rebooted(self, board):
        """The write of its latest epoch may have been cut."""
        self._epochs = {at: each for at, each in self._epochs.items() if at[0] != board.who}
