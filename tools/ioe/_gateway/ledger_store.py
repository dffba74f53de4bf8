# SPDX-License-Identifier: Apache-2.0
"""A gateway's database and its folder of requests, as the C core's struct ioe_ledger_store."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ioe._core import constant, ffi, lib
from ioe._files.records import Kind, header
from ioe._fleet import bytes_in
from ioe._gateway.ledger import HINT_SIZE, Ledger
from ioe._gateway.renewal_requests import RenewalRequests
from ioe._identity import identity_of
from ioe.reading import Reading

NOT_FOUND = constant("ERR_NOT_FOUND")
# SQLite's integers are signed.
EPOCH_MAX = 2**63 - 1


def _give(found: bytes | None, room: Any, length: Any) -> int:
    if found is None or len(found) > length[0]:
        return NOT_FOUND
    room[0 : len(found)], length[0] = found, len(found)
    return 0


class LedgerStore:
    """Each method is a member of that struct."""

    def __init__(
        self,
        ledger: Ledger,
        requests: RenewalRequests,
        post: Callable[[Reading, Reading, bytes, int | None], None],
        annex: Callable[[int, bytes], bytes | None],
    ) -> None:
        """`post` gets a reading, the same as first made, its bytes and any note's bulletin."""
        self._ledger, self._db, self._requests = ledger, ledger.db, requests
        self._post, self._annex = post, annex
        # On a link whose addresses are text, what a number stands for.
        self.peer_at: Callable[[int], str | None] = lambda address: None
        self.on_move: Callable[[bytes, int, int], None] = lambda name, old, new: None

    def epoch_at(self, age: int, found: Any) -> int:
        query = "SELECT epoch, anonymous FROM epochs ORDER BY epoch DESC LIMIT ?, 1"
        if (row := self._db.execute(query, (age,)).fetchone()) is None:
            return NOT_FOUND
        found[0] = (*row, self._ledger.get("epoch_bulletin") or 0)
        return 0

    def begin_epoch(self, epoch: int, bulletin: int, oldest: int, forgotten: int) -> int:
        self._db.execute("INSERT INTO epochs VALUES (?, 0, ?)", (epoch, bulletin))
        self._ledger.set("epoch_bulletin", bulletin)
        self._ledger.close_epochs_before(oldest, forgotten)
        return 0

    def counters_of(self, mark: Any, is_signed: bool, counters: Any, count: Any) -> int:
        if self._ledger.is_closed(mark.epoch):
            query = "SELECT epoch FROM last_closed WHERE source = ?"
            if not is_signed or mark.epoch < (self._ledger.value(query, bytes(mark.source)) or 0):
                return NOT_FOUND
        query = """SELECT counter FROM epochs LEFT JOIN seen ON seen.epoch = ?1 AND source = ?2
                   WHERE epochs.epoch = ?1 ORDER BY counter DESC LIMIT ?3"""
        key = min(mark.epoch, EPOCH_MAX), bytes(mark.source), constant("REPLAY_WINDOW")
        rows = self._db.execute(query, key).fetchall()
        kept = [counter for (counter,) in rows if counter is not None]
        counters[0 : len(kept)], count[0] = kept, len(kept)
        return 0 if rows else NOT_FOUND

    def guess_at(self, head: Any, place: int, epoch: Any, public_key: Any, length: Any) -> int:
        query = """SELECT epoch, public_key FROM signers, epochs WHERE hint = ? AND epoch % ? = ?
                   ORDER BY epoch DESC LIMIT ?, 1"""
        hints = bytes(head.key_hint), constant("EPOCH_DIVISOR"), head.epoch_hint
        epoch[0], found = self._db.execute(query, (*hints, place)).fetchone() or (0, None)
        return _give(found, public_key, length)

    def keep_reading(self, taken: Any, lowest: int) -> int:
        mark, sender = taken.mark, identity_of(taken.sender) if taken.sender.name_len else None
        reading = Reading(
            bytes_in(taken.payload), mark.epoch, sender, mark.counter, bytes(mark.source)
        )
        self._ledger.mark(reading, lowest)
        first = replace(reading, epoch=taken.receipt.epoch, counter=taken.receipt.counter)
        self._post(
            reading, first, bytes_in(taken.message), taken.bulletin if taken.has_note else None
        )
        return 0

    def whereabouts_of(self, device: Any, found: Any) -> int:
        query = "SELECT generation, address, asked FROM addresses WHERE name = ?"
        if (row := self._db.execute(query, (identity_of(device).name,)).fetchone()) is None:
            return NOT_FOUND
        found[0] = row
        return 0

    def keep_whereabouts(self, device: Any, known: Any) -> int:
        name = identity_of(device).name
        if (old := self._ledger.address_of(name)) and old != known.address:
            self.on_move(name, old, known.address)
        row = (name, known.generation, known.address, known.asked)
        peer = self.peer_at(known.address)
        self._db.execute("INSERT OR REPLACE INTO addresses VALUES (?, ?, ?, ?, ?)", (*row, peer))
        return 0

    def annex_for(self, question: Any, annex: Any, length: Any) -> int:
        subject = bytes(question.subject)
        if question.topic != lib.IOE_TOPIC_KNOWN_KEY:
            return _give(self._annex(question.topic, subject), annex, length)
        notice = header(Kind.NOTICE) + bytes([lib.IOE_NOTICE_KNOWN_KEY]) + subject[:HINT_SIZE]
        return _give(notice if self._ledger.knows_key(subject) else None, annex, length)

    def request_of(self, device: Any, request: Any, length: Any) -> int:
        return _give(self._requests.read(identity_of(device).name), request, length)

    def keep_request(self, device: Any, request: Any, length: int) -> int:
        self._requests.keep(identity_of(device).name, bytes(ffi.buffer(request, length)))
        return 0

    def session_of(self, session_id: Any, found: Any) -> int:
        own = bytes(ffi.buffer(session_id, constant("LASTING_ID_SIZE")))
        record = self._ledger.value("SELECT record FROM sessions WHERE id = ?", own)
        if record is None:
            return NOT_FOUND
        found[0] = len(record), record
        return 0

    def keep_session(self, device: Any, session: Any) -> int:
        self._ledger.keep_session(
            identity_of(device).name, bytes(ffi.buffer(session.bytes, session.len))
        )
        return 0

    def client_of(self, device: Any, record: Any, length: Any) -> int:
        query = "SELECT record FROM clients WHERE name = ?"
        return _give(self._ledger.value(query, identity_of(device).name), record, length)

    def keep_client(self, device: Any, record: Any, length: int) -> int:
        row = identity_of(device).name, bytes(ffi.buffer(record, length))
        self._db.execute("INSERT OR REPLACE INTO clients VALUES (?, ?)", row)
        return 0
