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
from ioe._files import files
from ioe._files.database import GATEWAY
from ioe._files.failures import Unavailable
from ioe.reading import Reading

WITNESS = "witness-"


def _stamp(path: Path) -> str:
    return f"{path.name} {path.stat().st_ctime_ns}"


class Ledger:
    """Make every change inside `with ledger.db:`, or `with ledger.taking():` if it takes a reading.

    A restored copy would take again what the original took since. So the database names an empty
    file, its witness, with that file's ctime, which no copy can preserve. Each commit that takes a
    reading names a new witness, and then removes the old.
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
                    self.close_epochs_before(
                        (self._value("SELECT max(epoch) FROM epochs") or 0) + 1
                    )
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

    def _value(self, query: str, *arguments: Any) -> Any:
        found = self.db.execute(query, arguments).fetchone()
        return None if found is None else found[0]

    def get(self, name: str) -> Any:
        return self._value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def raise_to(self, name: str, value: int) -> None:
        query = """INSERT INTO settings VALUES (?1, ?2)
                   ON CONFLICT (name) DO UPDATE SET value = ?2 WHERE value < ?2"""
        self.db.execute(query, (name, value))

    @property
    def generation(self) -> int:
        """Of the gateway whose epoch is the latest, or 0."""
        return int(self._value("SELECT max(epoch) FROM epochs") or 0) >> 32

    def inherit(self, marks: Sequence[tuple[int, bytes, int]]) -> None:
        """Opens an earlier gateway's epoch, given all that it accepted in it, but never again."""
        if marks[0][0] < (self.get("closed_before") or 0):
            return
        self.db.execute("INSERT OR IGNORE INTO epochs VALUES (?, 0, NULL)", marks[0][:1])
        self.db.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", marks)

    def close_epochs_before(self, epoch: int) -> None:
        self.raise_to("closed_before", epoch)
        for table in ("epochs", "seen"):
            self.db.execute(f"DELETE FROM {table} WHERE epoch < ?", (epoch,))

    def mark(self, reading: Reading, lowest: int) -> None:
        """And forgets its source's counters below that one."""
        epoch, source, _ = reading.mark
        self._has_taken = True
        self.db.execute("INSERT INTO seen VALUES (?, ?, ?)", reading.mark)
        if lowest:
            mine = "FROM seen WHERE epoch = ? AND source = ?"
            self.db.execute(f"DELETE {mine} AND counter < ?", (epoch, source, lowest))
        if reading.sender is None:
            self.db.execute("UPDATE epochs SET anonymous = anonymous + 1 WHERE epoch = ?", (epoch,))

    def address_of(self, name: bytes) -> int | None:
        found: int | None = self._value("SELECT address FROM addresses WHERE name = ?", name)
        return found or None

    def has_epoch(self, epoch: int) -> bool:
        return bool(self._value("SELECT 1 FROM epochs WHERE epoch = ?", min(epoch, 2**63 - 1)))

    def sight(self, sender: Identity, key: bytes, epoch: int, bulletin: int | None) -> bool:
        """With no bulletin, it has that of the epoch. Returns whether its key is another."""
        known = self._value("SELECT key FROM sightings WHERE name = ?", sender.name)
        query = """INSERT INTO sightings VALUES
                   (?1, ?2, ?3, ?4, coalesce(?5, (SELECT bulletin FROM epochs WHERE epoch = ?6)))
                   ON CONFLICT DO UPDATE
                   SET (generation, time, key, bulletin) = (?2, ?3, ?4, excluded.bulletin)
                   WHERE generation <= ?2"""
        self.db.execute(
            query, (sender.name, sender.generation, int(time.time()), key, bulletin, epoch)
        )
        return known not in (None, key)

    def post(self, line: str) -> None:
        self.db.execute("INSERT INTO outbox (line) VALUES (?)", (line,))

    def deliver(self, write: Callable[[str], None]) -> None:
        """`write` returns once the lines are safe. A kill may repeat one, but cannot lose it."""
        lines = self.db.execute("SELECT line FROM outbox ORDER BY number").fetchall()
        if lines:
            write("".join(f"{line}\n" for (line,) in lines))
            with self.db:
                self.db.execute("DELETE FROM outbox")
