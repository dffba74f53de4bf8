# SPDX-License-Identifier: Apache-2.0
"""What a gateway must remember across restarts: its epochs, and what it has taken in them."""

import fcntl
import os
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ioe import Identity
from ioe._core import constant
from ioe._files import files, records
from ioe._files.database import GATEWAY
from ioe._files.failures import Unavailable
from ioe._files.records import Kind
from ioe.reading import Reading

WITNESS = "witness-"
HINT_SIZE = constant("HINT_SIZE")


def _stamp(path: Path) -> str:
    return f"{path.name} {path.stat().st_ctime_ns}"


class Ledger:
    """Make every change inside `with ledger.db:`, or `with ledger.taking():` if it takes a message.

    A restored copy would take again what the original took since. So the database names an empty
    file, its witness, with that file's ctime, which no copy can preserve. Each commit that takes a
    message names a new witness, and then removes the old.
    """

    def __init__(self, folder: Path) -> None:
        files.make_folder(folder, files.PASSAGE)
        self.folder, self._lock = folder, (folder / "lock").open("ab")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise Unavailable(f"another gateway is using {folder}", "Stop that one.") from None
        if not (folder / "gateway.db").exists():
            files.write(folder / "gateway.db", GATEWAY.in_memory().serialize())
        self.db = GATEWAY.connect(folder / "gateway.db")
        self.is_copy = self.get("witness") not in (None, *map(_stamp, self._witnesses()))
        if self.is_copy or self.get("witness") is None:
            with self.taking():
                if self.is_copy:
                    latest = self.value("SELECT max(epoch) FROM epochs") or 0
                    self.close_epochs_before(latest + 1, forgotten=1 << 32)
                    self.db.execute("DELETE FROM sessions")
                self._has_taken = True

    def _witnesses(self) -> list[Path]:
        return list(self.folder.glob(f"{WITNESS}*"))

    @contextmanager
    def taking(self) -> Iterator[None]:
        self._has_taken = False
        with self.db:
            yield
            if not self._has_taken:
                return
            earlier, path = self._witnesses(), self.folder / f"{WITNESS}{secrets.token_hex(8)}"
            with path.open("xb") as file:
                os.fsync(file.fileno())
            self.set("witness", _stamp(path))
        for path in earlier:
            path.unlink()

    def close(self) -> None:
        self.db.close()
        self._lock.close()

    def value(self, query: str, *arguments: Any) -> Any:
        found = self.db.execute(query, arguments).fetchone()
        return None if found is None else found[0]

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def raise_to(self, name: str, value: int) -> None:
        query = """INSERT INTO settings VALUES (?1, ?2)
                   ON CONFLICT (name) DO UPDATE SET value = ?2 WHERE value < ?2"""
        self.db.execute(query, (name, value))

    @property
    def generation(self) -> int:
        """Of the gateway whose epoch is the latest, or 0."""
        return int(self.value("SELECT max(epoch) FROM epochs") or 0) >> 32

    def inherit(self, marks: Sequence[tuple[int, bytes, int]]) -> None:
        """Opens an earlier gateway's epoch, given all that it accepted in it, but never again."""
        if self.is_closed(marks[0][0]):
            return
        self.db.execute("INSERT OR IGNORE INTO epochs VALUES (?, 0, NULL)", marks[0][:1])
        self.db.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, 1)", marks)

    def is_closed(self, epoch: int) -> bool:
        return epoch < (self.get("closed_before") or 0)

    def close_epochs_before(self, oldest: int, forgotten: int) -> None:
        """A signer's marks stay for the last of them, in which it may go on signing.

        Those of an earlier gateway are forgotten, like those that began before that time.
        """
        if self.is_closed(oldest - 1) and forgotten < 1 << 32:
            return
        self.raise_to("closed_before", oldest)
        for statement in (
            """DELETE FROM epochs WHERE epoch <= (SELECT max(epoch) FROM epochs
               WHERE epoch < :oldest
               AND (epoch & 0xffffffff < :forgotten
                    OR epoch >> 32 < (SELECT max(epoch) >> 32 FROM epochs)))""",
            """INSERT OR REPLACE INTO last_closed SELECT source, max(epoch) FROM seen
               WHERE epoch < :oldest AND is_signed GROUP BY source""",
            "DELETE FROM last_closed WHERE epoch NOT IN (SELECT epoch FROM epochs)",
            """DELETE FROM seen WHERE epoch < :oldest
               AND epoch IS NOT (SELECT epoch FROM last_closed WHERE source = seen.source)""",
        ):
            self.db.execute(statement, {"oldest": oldest, "forgotten": forgotten})

    def mark(self, reading: Reading, lowest: int) -> None:
        """And forgets its source's counters below that one."""
        epoch, source, _ = reading.mark
        self._has_taken = True
        self.db.execute(
            "INSERT INTO seen VALUES (?, ?, ?, ?)", (*reading.mark, bool(reading.sender))
        )
        if lowest:
            mine = "FROM seen WHERE epoch = ? AND source = ?"
            self.db.execute(f"DELETE {mine} AND counter < ?", (epoch, source, lowest))
        if reading.sender is None:
            self.db.execute("UPDATE epochs SET anonymous = anonymous + 1 WHERE epoch = ?", (epoch,))

    def address_of(self, name: bytes) -> int | None:
        found: int | None = self.value("SELECT address FROM addresses WHERE name = ?", name)
        return found or None

    def names_at(self, address: int) -> list[bytes]:
        query = "SELECT name FROM addresses WHERE address = ?"
        return [name for (name,) in self.db.execute(query, (address,))]

    def has_epoch(self, epoch: int) -> bool:
        return bool(self.value("SELECT 1 FROM epochs WHERE epoch = ?", min(epoch, 2**63 - 1)))

    def sight(self, sender: Identity, epoch: int, bulletin: int | None, reading: bytes) -> None:
        """With no bulletin, it has that of the epoch."""
        if reading[0] == Kind.COMPACT_READING:
            reading = self.value("SELECT public_key FROM signers WHERE name = ?", sender.name)
        query = """INSERT INTO sightings VALUES
                   (?1, ?2, ?3, ?4, coalesce(?5, (SELECT bulletin FROM epochs WHERE epoch = ?6)))
                   ON CONFLICT DO UPDATE
                   SET (generation, time, key, bulletin) = (?2, ?3, ?4, excluded.bulletin)
                   WHERE generation <= ?2"""
        seen = sender.generation, int(time.time()), records.key_digest(reading), bulletin, epoch
        is_latest = self.db.execute(query, (sender.name, *seen)).rowcount
        # Only cls has compact readings.
        if is_latest and not records.is_post_quantum(reading):
            public_key = records.public_key_in(reading)
            hint = records.key_hint(public_key)
            query = """INSERT INTO signers VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
                       SET (hint, public_key) = (?2, ?3) WHERE public_key != ?3"""
            self.db.execute(query, (sender.name, hint, public_key))

    def knows_key(self, start: bytes) -> bool:
        """By the start of its x coordinate."""
        query = "SELECT 1 FROM signers WHERE hint = ? AND instr(public_key, ?)"
        return bool(self.value(query, start[:HINT_SIZE], start))

    def keep_session(self, name: bytes, record: bytes) -> None:
        self._has_taken, own = True, record[records.HEADER_SIZE :][: constant("LASTING_ID_SIZE")]
        self.db.execute("DELETE FROM sessions WHERE name = ? AND id != ?", (name, own))
        query = "INSERT INTO sessions VALUES (?1, ?2, ?3, 0) ON CONFLICT DO UPDATE SET record = ?3"
        self.db.execute(query, (own, name, record))

    def next_in_session(self, name: bytes) -> tuple[bytes, int] | None:
        """Its record, and a counter that nothing has been sent with."""
        query = "UPDATE sessions SET sent = sent + 1 WHERE name = ? RETURNING record, sent"
        with self.db:
            return next(iter(self.db.execute(query, (name,)).fetchall()), None)

    def post(self, line: str) -> None:
        self.db.execute("INSERT INTO outbox (line) VALUES (?)", (line,))

    def deliver(self, write: Callable[[str], None]) -> None:
        """`write` returns once the lines are safe. A kill may repeat one, but cannot lose it."""
        lines = self.db.execute("SELECT line FROM outbox ORDER BY number").fetchall()
        if lines:
            write("".join(f"{line}\n" for (line,) in lines))
            with self.db:
                self.db.execute("DELETE FROM outbox")
