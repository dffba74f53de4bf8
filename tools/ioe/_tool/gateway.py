# SPDX-License-Identifier: Apache-2.0
"""Accepts each authentic reading once, whatever link it came by."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ioe import Error, bulletin, cls
from ioe import reading as readings
from ioe._tool import files, records, shapes
from ioe._tool.failures import BadInput, Failure
from ioe._tool.ledger import Ledger
from ioe._tool.records import Kind
from ioe._tool.trust import Trust
from ioe._tool.values import shown_time

ANNOUNCEMENT_FILE = "announcement.ioe"


class Gateway:
    def __init__(
        self,
        trust: Trust,
        ledger: Ledger,
        write: Callable[[str], None],
        tell: Callable[[shapes.Json], None],
        inbox: Path | None = None,
        ad: bytes = b"",
    ) -> None:
        """`write` gets whole lines for the backend, and `tell` events for the operator."""
        key = records.first(trust.records, Kind.CLS_KEY)
        if key is None:
            raise BadInput(
                "the bundle has no cls key, with which a gateway announces its epochs",
                "Make it with `ioe export`, from an authority that has cls.",
            )
        self.trust, self.ledger, self.write, self.tell = trust, ledger, write, tell
        self.signer, self.identity = cls.Signer(key), records.identity_in(key)
        self.accepted = self.refused = self.epoch = 0
        self._inbox, self._ad, self._inbox_seen = inbox, ad, dict[Path, tuple[int, ...]]()
        if ledger.get("issuer") not in (None, trust.issuer):
            raise BadInput(f"{ledger.folder} is another fleet's state", "Give another --state.")
        # A restart with an old bundle must not bring a revoked device back.
        trust.take_bulletin(ledger.get("bulletin") or trust.bulletin)
        trust.policy.set_time(ledger.get("time") or 0)
        with ledger.db:
            ledger.set("issuer", trust.issuer)
            ledger.set("bulletin", trust.bulletin)
        ledger.deliver(write)

    def _new_files(self) -> Iterator[Path]:
        for path in sorted(self._inbox.glob("[!.]*")) if self._inbox else ():
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            version = (status.st_ino, status.st_mtime_ns, status.st_size)
            if path.is_file() and self._inbox_seen.get(path) != version:
                self._inbox_seen[path] = version
                yield path

    def _take_bulletin(self, offered: bytes) -> None:
        if self.trust.take_bulletin(offered):
            with self.ledger.db:
                self.ledger.set("bulletin", offered)
            self.tell({"event": "bulletin", "number": bulletin.number(self.trust.policy)})

    def keep_up(self) -> None:
        """With the time and the inbox. Call it before each batch, and now and then without one."""
        for path in self._new_files():
            try:
                for offered in records.select(files.read_records(path), Kind.BULLETIN):
                    self._take_bulletin(offered)
            except (Error, Failure) as error:
                self.tell({"event": "ignored", "file": str(path), "cause": str(error)})
        self.trust.policy.set_time(int(time.time()))
        with self.ledger.db:
            epoch = self.ledger.epoch(self.identity.generation)
        if epoch != self.epoch:
            self.epoch, path = epoch, self.ledger.folder / ANNOUNCEMENT_FILE
            files.write(path, readings.announce(self.signer, epoch))
            self.tell({"event": "epoch", "epoch": epoch, "announcement": str(path)})

    def refuse(self, origin: shapes.Json, error: Error) -> None:
        self.refused += 1
        self.tell({"event": "refused", **origin, "reason": error.reason, "cause": str(error)})

    def take(self, batch: Sequence[tuple[shapes.Json, bytes]]) -> None:
        """Readings and bulletins, each with where it came from."""
        others = []
        for origin, message in batch:
            try:
                if message[:1] == bytes([Kind.BULLETIN]):
                    self._take_bulletin(message)
                else:
                    others.append((origin, message))
            except Error as error:
                self.refuse(origin, error)

        verdicts = self.trust.audit([message for _, message in others], self._ad)
        now = int(time.time())
        with self.ledger.db:
            for (origin, message), verdict in zip(others, verdicts, strict=True):
                try:
                    if isinstance(verdict, Error):
                        raise verdict
                    self.ledger.take(verdict)
                except Error as error:
                    self.refuse(origin, error)
                    continue
                line = shapes.of_reading(verdict) | {"received": shown_time(now)}
                # The authority needs the message itself to trace it.
                evidence = {"evidence": message.hex()} if verdict.sender is None else {}
                self.ledger.post(json.dumps(line | evidence))
                self.ledger.set("time", max(now, self.ledger.get("time") or 0))
                self.accepted += 1
        self.ledger.deliver(self.write)
