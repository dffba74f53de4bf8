# SPDX-License-Identifier: Apache-2.0
"""A gateway's files and events around the fleet core, whatever link its messages come by."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ioe import Error, RefusedError
from ioe._core import constant
from ioe._files import files, json_forms, lists, records
from ioe._files.bulletins import POST_QUANTUM_FILE, number_and_time
from ioe._files.failures import BadInput, Unavailable
from ioe._files.records import Kind
from ioe._files.trust import Trust
from ioe._files.values import shown_time
from ioe._gateway.commands import Commands
from ioe._gateway.gateway_core import GatewayCore
from ioe._gateway.inbox import Inbox
from ioe._gateway.ledger import Ledger
from ioe._gateway.ledger_store import LedgerStore
from ioe._gateway.metrics import Metrics
from ioe._gateway.news import News, first_issuer
from ioe._gateway.renewal_requests import RenewalRequests
from ioe.reading import Reading

ANNOUNCEMENT_FILE, REQUESTS_FOLDER = "announcement.ioe", "requests"
POST_QUANTUM_ANNOUNCEMENT_FILE = "post-quantum-announcement.ioe"
ANNOUNCE_SECONDS = constant("ANNOUNCE_MS") // 1000
OLD_BULLETIN_SECONDS = constant("TIME_HORIZON") * 2 // 3
READINGS = (*records.SIGNED_READINGS, Kind.COMPACT_READING, *records.ANONYMOUS_READINGS)
# These come from the operator, and not from a device.
NEWS = (Kind.BULLETIN, Kind.LISTS_FILE, Kind.COMMAND)
# What the library's words for these mean when a reading is refused.
CAUSES = {
    "stale": "its sender has not heard this gateway's announcement",
    "repeated": "a replay, or a counter that is too far behind to rule one out",
    "forged": "it is forged, or its key is of an authority, group or period that has ended",
    "not_found": "it is compact, and the gateway lacks its sender's key or its epoch",
    "no_proof": f"the gateway lacks the {lists.FILE_NAME} of its bulletin",
}


def _turn_of(path: Path) -> tuple[bool, ...]:
    return path.name != lists.FILE_NAME, path.name != POST_QUANTUM_FILE, path.suffix != ".ioe"


class Gateway:
    def __init__(
        self,
        trust: Trust,
        ledger: Ledger,
        write: Callable[[str], None],
        tell: Callable[[json_forms.Json], None],
        inbox: Path | None = None,
        ad: bytes = b"",
    ) -> None:
        """`write` gets whole lines for the backend, and `tell` events for the operator."""
        if (key := records.own_key(trust.records)) is None:
            raise BadInput(
                "the bundle has no cls or pqid key, with which a gateway announces its epochs",
                "Make it with `ioe export`. An earlier release's fleet with pqid and no cls first "
                "needs `ioe rollover post-quantum`.",
            )
        self.ledger, self.write, self._tell, self.metrics = ledger, write, tell, Metrics()
        tell = self.tell
        self.identity = records.identity_in(key)
        self.name = self.identity.name.decode(errors="backslashreplace")
        if ledger.get("name") not in (None, self.name):
            cause = f"{ledger.folder} is the state of the gateway {ledger.get('name')}"
            raise BadInput(cause, "Give each gateway a --state of its own.")
        self.accepted = self.refused = self.epoch = 0
        self.requests = RenewalRequests(ledger.folder / REQUESTS_FOLDER)
        self.parcels: dict[bytes, bytes] = {}
        self.store = LedgerStore(
            ledger, self.requests, self._keep, lambda *about: self.news.annex(*about)
        )
        self.core = GatewayCore(trust.records, first_issuer(trust, ledger), self.store, ad)
        self.commands = Commands(ledger, self.core, tell)
        self._inbox, self._written_at = inbox and Inbox(inbox, tell), 0
        if ledger.is_copy:
            cause = "it may lack readings that were accepted, so all earlier epochs are closed"
            tell({"event": "state_copied", "cause": cause})
        self.news: News = News(trust, ledger, self.core, tell)
        latest = ledger.get("time") or 0
        self.core.device.call("set_time", max(latest, int(time.time())))
        if latest > time.time() + ANNOUNCE_SECONDS:
            cause = (
                f"its state has reached {shown_time(latest)}, and expiry is judged by that; if the "
                "clock is right now, run `ioe bulletin` and start with a new --state"
            )
            tell({"event": "clock_behind", "cause": cause})
        with ledger.db:
            ledger.set("name", self.name)
        ledger.deliver(write)
        self.news.check_own_standing()

    def tell(self, event: json_forms.Json) -> None:
        self.metrics.events.labels(event["event"]).inc()
        self._tell(event)

    def _read_inbox(self) -> list[bytes]:
        names: list[bytes] = []
        paths = list(self._inbox.new_files()) if self._inbox else []
        # A bulletin is best taken with its lists, and a command may need both.
        for path in sorted(paths, key=_turn_of):
            try:
                held = files.read_records(path)
                self.news.take_all(held)
                for parcel in records.select(held, Kind.PARCEL):
                    names.append(name := records.name_in(parcel))
                    self.parcels[name] = parcel
                self.commands.add(records.select(held, Kind.COMMAND))
            except (Error, BadInput) as error:
                self.tell({"event": "ignored", "file": str(path), "cause": str(error)})
        return names

    def keep_up(self) -> list[bytes]:
        """With the time and the inbox: before each batch, and now and then without one.

        Returns the names for which a parcel has come.
        """
        if not self.epoch and self.ledger.generation < self.identity.generation:
            # Past any epoch that a lost state began within this second.
            time.sleep(1 - time.time() % 1)
        names, now = self._read_inbox(), int(time.time())
        try:
            with self.ledger.db:
                self.core.run("keep_up", now)
        except RefusedError:
            raise Unavailable(
                f"{self.ledger.folder} is the state of a later gateway than this bundle's",
                "Use the latest bundle from `ioe export`.",
            ) from None
        epoch = self.core.ledger.epoch
        is_new, self.epoch = epoch != self.epoch, epoch
        path = self.ledger.folder / ANNOUNCEMENT_FILE
        if is_new or now - self._written_at >= ANNOUNCE_SECONDS:
            self._written_at = now
            # Only the kind with an address has room for a further gateway's destination.
            is_further = self.news.edition.is_further_gateway(self.identity.name)
            form = constant("ADDRESSED") * is_further
            files.write(path, self.core.announcement(form), is_public=True)
            if self.core.has_both_forms:
                second = path.with_name(POST_QUANTUM_ANNOUNCEMENT_FILE)
                files.write(second, self.core.announcement(form, True), is_public=True)
        number, issued_at = number_and_time(self.news.edition.bulletin)
        self.metrics.bulletin.set(number)
        self.metrics.bulletin_time.set(issued_at)
        self.metrics.requests.set(len(self.requests))
        self.metrics.awake_time.set(now)
        if is_new:
            self.tell({"event": "epoch", "epoch": epoch, "announcement": str(path)})
            self.news.tell_if_lacking()
            if now - issued_at > OLD_BULLETIN_SECONDS:
                cause = "devices soon stop taking the time from it: run `ioe bulletin`"
                self.tell({"event": "old_bulletin", "cause": cause})
        return names

    def refuse(self, origin: json_forms.Json, error: Error, message: bytes = b"") -> None:
        self.refused += 1
        self.metrics.refused.labels(error.reason).inc()
        # A flood would otherwise fill the log.
        if error.reason == "busy":
            return
        cause = CAUSES.get(error.reason) if message and message[0] in READINGS else None
        about = {"reason": error.reason, "cause": cause or str(error)}
        with suppress(Error, ValueError, LookupError):
            about = {
                "claims_id": json_forms.of_identity(records.identity_in(message))["id"]
            } | about
        self.tell({"event": "refused", **origin, **about})

    def post(self, line: json_forms.Json) -> None:
        """Within a change to the ledger."""
        now = int(time.time())
        self.ledger.post(json.dumps(line | {"gateway": self.name, "received": shown_time(now)}))
        self.ledger.raise_to("time", now)
        self.accepted += 1
        self.metrics.accepted.labels(line["type"]).inc()

    def _keep(self, reading: Reading, first: Reading, message: bytes, bulletin: int | None) -> None:
        if (sender := reading.sender) is None:
            # The authority needs the message itself to trace it.
            self.post(json_forms.of_reading(reading) | {"evidence": message.hex()})
            return
        self.ledger.sight(sender, reading.epoch, bulletin, message)
        line = json_forms.of_reading(replace(first, sender=self.news.edition.with_rights(sender)))
        flags = {"resent": first.mark != reading.mark, "late": self.ledger.is_closed(reading.epoch)}
        self.post(line | {name: True for name, is_set in flags.items() if is_set})

    def parcel_for(self, name: bytes) -> bytes | None:
        """If it answers the request that waits."""
        try:
            self.core.run("check_parcel", self.parcels[name])
        except (Error, KeyError):
            return None
        return self.parcels[name]

    def _take_news(self, message: bytes) -> Error | None:
        try:
            held = records.unpack(message) if message[0] == Kind.LISTS_FILE else [message]
            self.news.take_all(held)
            self.commands.add(records.select(held, Kind.COMMAND))
        except Error as error:
            return error
        return None

    def take(self, batch: Sequence[tuple[json_forms.Json, bytes]]) -> list[Error | None]:
        """Readings and news, none empty, each with its origin."""
        messages = dict(enumerate(message for _, message in batch))
        refusals = {
            place: self._take_news(messages.pop(place))
            for place in list(messages)
            if messages[place][0] in NEWS
        }
        with self.ledger.taking():
            verdicts = self.core.take_readings(list(messages.values()))
        self.ledger.deliver(self.write)
        refusals |= dict(zip(messages, verdicts, strict=True))
        for place, (origin, message) in enumerate(batch):
            if error := refusals[place]:
                self.refuse(origin, error, message)
        return [refusals[place] for place in range(len(batch))]
