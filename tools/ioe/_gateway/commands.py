# SPDX-License-Identifier: Apache-2.0
"""The signed commands that wait for devices. Each is offered until its device answers."""

import time
from collections.abc import Callable, Sequence

from ioe._core import ffi, lib
from ioe._files import json_forms, records
from ioe._files.records import Kind
from ioe._files.values import shown_time
from ioe._gateway.gateway_core import GatewayCore
from ioe._gateway.ledger import Ledger
from ioe._identity import identity_of, new_identity

# Before a command is offered again. It doubles each time.
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 10, 3600
AT_ONCE = (0.0, FIRST_WAIT_SECONDS)
OUTCOMES = {
    lib.IOE_NOTICE_COMMAND_TAKEN: "command_taken",
    lib.IOE_NOTICE_COMMAND_REFUSED: "command_refused",
}


def _later(wait: int) -> tuple[float, int]:
    """When the next offer is due, and the wait after that."""
    return time.monotonic() + wait, min(2 * wait, LONGEST_WAIT_SECONDS)


class Commands:
    def __init__(
        self, ledger: Ledger, core: GatewayCore, tell: Callable[[json_forms.Json], None]
    ) -> None:
        self._ledger, self._db, self._core, self._tell = ledger, ledger.db, core, tell
        self._last_expiry = ledger.value("SELECT max(expires) FROM commands") or 0
        # By serial, for the devices that listen; and by name, for one that has just been heard.
        self._rounds = {
            each: AT_ONCE for (each,) in self._db.execute("SELECT serial FROM commands")
        }
        self._offers: dict[bytes, tuple[float, int]] = {}

    @property
    def has_any(self) -> bool:
        return bool(time.time() < self._last_expiry)

    def add(self, messages: Sequence[bytes]) -> None:
        """All of them or, if one is refused, none."""
        now = int(time.time())
        live = [each for each in messages if records.numbers_in(each, "QI")[1] > now]
        if not live:
            return
        with self._db:
            self._db.execute("DELETE FROM commands WHERE expires <= ?", (now,))
            self._db.execute(
                "DELETE FROM settled WHERE serial NOT IN (SELECT serial FROM commands)"
            )
            news = [about for each in live if (about := self._add(each))]
        for about in news:
            self._tell(about)

    def _add(self, message: bytes) -> json_forms.Json | None:
        sender, command = new_identity(), ffi.new("struct ioe_command *")
        self._core.run("check_command", sender, command, message)
        target = bytes(ffi.buffer(command.target.data, command.target.len))
        serial, name = command.serial.to_bytes(8), identity_of(sender).name
        row = command.is_prefix, target, serial, command.expires, name, message
        query = "SELECT 1 FROM commands WHERE (is_prefix, target, serial) = (?, ?, ?)"
        has_other_form = self._ledger.value(query, *row[:3])
        query = "INSERT OR IGNORE INTO commands VALUES (?, ?, ?, ?, ?, ?, ?)"
        if not self._db.execute(query, (*row, records.is_post_quantum(message))).rowcount:
            return None
        self._last_expiry = max(self._last_expiry, command.expires)
        self._rounds[serial] = AT_ONCE
        if has_other_form:
            return None
        to = target.decode(errors="backslashreplace") + "*" * command.is_prefix
        about = {"serial": serial.hex(), "to": to, "expires": shown_time(command.expires)}
        return {"event": "command", **about}

    def _waiting(self, name: bytes) -> list[tuple[bytes, bytes, bytes]]:
        query = """SELECT serial, sender, message FROM commands
                   WHERE (is_prefix = 0 AND target = ?1
                          OR is_prefix = 1 AND target = substr(?1, 1, length(target)))
                   AND expires > ?2 AND NOT EXISTS
                       (SELECT 1 FROM settled WHERE serial = commands.serial AND name = ?1)
                   ORDER BY serial, is_post_quantum"""
        return self._db.execute(query, (name, int(time.time()))).fetchall()

    def due_names(self) -> list[bytes]:
        """Those who have an address, and have not answered a command whose round has come."""
        names: list[bytes] = []
        for serial, (due, wait) in list(self._rounds.items()):
            if time.monotonic() < due:
                continue
            self._rounds[serial] = _later(wait)
            query = "SELECT is_prefix, target FROM commands WHERE serial = ? AND expires > ?"
            if not (targets := self._db.execute(query, (serial, int(time.time()))).fetchall()):
                del self._rounds[serial]
            query = """SELECT name FROM addresses WHERE name BETWEEN ? AND ?
                       AND name NOT IN (SELECT name FROM settled WHERE serial = ?)"""
            for is_prefix, target in targets:
                # No name is as long as that.
                bounds = target, target + b"\xff" * 65 * is_prefix
                names += (each for (each,) in self._db.execute(query, (*bounds, serial)))
        offers = dict.fromkeys(names, _later(FIRST_WAIT_SECONDS))
        self._offers |= offers
        return list(offers)

    def hasten(self, name: bytes) -> None:
        self._offers.pop(name, None)

    def is_due(self, name: bytes) -> bool:
        """For a device that has just been heard. One that never answers is offered ever fewer."""
        due, wait = self._offers.get(name, AT_ONCE)
        if time.monotonic() < due or not self._waiting(name):
            return False
        self._offers[name] = _later(wait)
        return True

    def waiting_for(
        self, name: bytes, prove: Callable[[bytes], bytes | None], is_post_quantum: bool
    ) -> list[bytes]:
        """In their order, each with its sender's proof if that needs one.

        The long form is only for a device that may be post-quantum.
        """
        envelope = records.header(Kind.MESSAGE_WITH_PROOF)
        return [
            envelope + len(proof).to_bytes(2) + proof + message
            if (proof := prove(sender))
            else message
            for _, sender, message in self._waiting(name)
            if is_post_quantum or not records.is_post_quantum(message)
        ]

    def take_notice(self, name: bytes, notice: bytes) -> None:
        """Within a change to the ledger."""
        kind, subject = notice[records.HEADER_SIZE], notice[records.HEADER_SIZE + 1 :]
        for serial in dict.fromkeys(each for each, *_ in self._waiting(name)):
            if serial[4:] == subject and kind in OUTCOMES:
                self._db.execute("INSERT OR IGNORE INTO settled VALUES (?, ?)", (serial, name))
                self._offers.pop(name, None)
                about = {"id": name.decode(errors="backslashreplace"), "serial": serial.hex()}
                self._tell({"event": OUTCOMES[kind], **about})
