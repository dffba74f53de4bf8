# SPDX-License-Identifier: Apache-2.0
"""The fleet core as a gateway: a device with a bundle's keys, and its ledger."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any

from ioe import Error, Identity, KeyRole, _periods, _pqid_readings, bulletin, pqid
from ioe._core import NULL, Output, constant, error_of, ffi, lib, new, pointer_to
from ioe._files import handles, records
from ioe._files.lists import Edition, GroupList, Revoked
from ioe._files.records import Kind
from ioe._files.trust import POLICY_SIZE
from ioe._fleet import Device, Node
from ioe._gateway.ledger_store import LedgerStore

DATA_SIZE = constant("BULLETIN_ENTRIES_MAX") + constant("BULLETIN_MAX_OVERHEAD")
# A session with every address that a mesh can have, and 4,096 handshakes.
PEERS = 32768 + 4096
# A hello may take long on a slow link. Its confirmation, not its time, shows that it is no replay.
LOGIN_WINDOW = 3600
BATCH = constant("LEDGER_BATCH")
# What it may need several of, with those that it needs most first.
SEVERAL = (Kind.LOGIN_PROVIDER_KEY, Kind.GSC_RECEIVER_KEY, Kind.CLS_AUTHORITY, Kind.LOGIN_AUTHORITY)
EARLIER_SERVER = lib.IOE_HANDLE_EARLIER_IDKA_SERVER
SPARE_HANDLES = range(handles.SECOND_ISSUER + 1, 65)
EARLIER = {
    Kind.IDKA_SERVER_KEY: EARLIER_SERVER,
    Kind.LOGIN_AUTHORITY: lib.IOE_HANDLE_EARLIER_LOGIN_AUTHORITY,
}
STATEMENT_SIZE = _pqid_readings.OVERHEAD + constant("EPOCH_ANNOUNCEMENT_MAX_SIZE")


def usable_cores() -> int:
    """Only some systems tell which of them the process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Takings:
    """An array of struct ioe_taking, and the memory that it points to."""

    def __init__(self, messages: Sequence[bytes]) -> None:
        self._lent = [(pointer_to(each), ffi.new("uint8_t[]", len(each))) for each in messages]
        items = [((message, len(room)), room, len(room)) for message, room in self._lent]
        self.array = ffi.new("struct ioe_taking[]", items)


class GatewayCore:
    def __init__(
        self, bundle: Sequence[bytes], issuer: bytes, store: LedgerStore, ad: bytes
    ) -> None:
        self._bundle, self._ad, self._listed = bundle, pointer_to(ad), list[GroupList]()
        self.device = Device(
            data_size=DATA_SIZE,
            policy_size=POLICY_SIZE,
            channels=PEERS,
            login_slots=constant("LOGIN_SLOTS_MAX"),
            login_window=LOGIN_WINDOW,
            record_max=2 * DATA_SIZE,
            tries_retired_keys=True,
        )
        standard = handles.by_handle([issuer, *bundle])
        for kind, handle in EARLIER.items():
            standard |= {handle: each for each in records.select(bundle, kind)[1:2]}
        self.has_both_forms = handles.SECOND_ISSUER in standard
        self.has_classical_form = lib.IOE_HANDLE_KEY in standard
        others = [
            each
            for kind in SEVERAL
            for each in dict.fromkeys(records.select(bundle, kind))
            if each not in standard.values()
        ]
        for handle, record in (standard | dict(zip(SPARE_HANDLES, others, strict=False))).items():
            self.device.call("import", handle, record)
        self._own_signature = cache(lambda key: pqid.sign(key, b""))
        self._store = {
            name: self.device.callback("ioe_ledger_store", name, getattr(store, name))
            for name, _ in ffi.typeof("struct ioe_ledger_store").fields
        }
        self.ledger = ffi.new(
            "struct ioe_ledger *", {"store": self._store, "ad": (self._ad, len(ad))}
        )
        self.ledger.threads = usable_cores()
        self.attach(NULL)

    def attach(self, node: Any) -> None:
        self.device.run("host_attach_ledger", self.device.host, self.ledger, node)

    def run(self, name: str, *arguments: Any) -> None:
        self.device.set_uptime(time.monotonic())
        self.device.run(f"ledger_{name}", self.ledger, *arguments)

    @property
    def bulletin_number(self) -> int:
        return bulletin.number(self.device.policy)

    @property
    def issuer(self) -> bytes:
        """It follows the bulletins."""
        handle = handles.SECOND_ISSUER if self.has_both_forms else lib.IOE_HANDLE_ISSUER
        self.device.call("public_key", handle, held := Output("BULLETIN_ISSUER_MAX_SIZE"))
        return held.take()

    @property
    def earlier_idka_server(self) -> int:
        """Its handle while the bundle's overlap lasts, which ends with that of its authority."""
        before = records.select(self._bundle, Kind.CLS_AUTHORITY)[1:2]
        has_two = len(records.select(self._bundle, Kind.IDKA_SERVER_KEY)) > 1
        is_listed = set(before) <= set(self.device.policy.keys(KeyRole.AUTHORITY))
        return EARLIER_SERVER if has_two and is_listed else 0

    def take_bulletin(self, offered: bytes) -> bool:
        """False if it is no later than the one in force."""
        try:
            self.device.call("apply_bulletin", lib.IOE_HANDLE_ISSUER, NULL, offered)
        except Error as error:
            if error.reason not in ("repeated", "stale"):
                raise
            return False
        return True

    def obey(self, edition: Edition, dropped: Revoked) -> None:
        """The lists of the bulletin in force, and whom only earlier ones revoke."""
        policy = self.device.policy
        edition.lend_to(policy)
        listed = edition.all_groups(policy, self._bundle, int(time.time()))
        # Without their lists, the periods that it knew can still say why they refuse a report.
        if "reports" in edition.lacks:
            listed += [replace(each, lapses=None) for each in self._listed if each.closes]
        self._listed = list({each.key: each for each in listed}.values())
        self._groups = [each.load(policy) for each in self._listed]
        pairs = list(zip(self._listed, self._groups, strict=True))
        items = [(group._state, _periods.of_group(e.key), e.closes) for e, group in pairs]
        self._lent = ffi.new("struct ioe_ledger_group[]", items)
        self.ledger.groups, self.ledger.group_count = self._lent, len(items)
        # With no tree it refuses everyone, and with no list every member.
        for name, last in dropped.names.items() if "readings" not in edition.lacks else ():
            policy.revoke(Identity(name, last))
        by_fingerprint = {_periods.fingerprint(e.key): g for e, g in pairs if not edition.lacks}
        for member in sorted(dropped.members | dropped.period_members):
            if group := by_fingerprint.get(member[:8]):
                group.revoke(records.frame(Kind.GSC_REVOCATION, member))

    def check_own_standing(self) -> None:
        if (key := records.own_key(self._bundle)) and key[0] == Kind.LOGIN_KEY:
            authority = records.select(self._bundle, Kind.LOGIN_AUTHORITY)[0]
            pqid.verify(authority, b"", self._own_signature(key), self.device.policy)
            return
        public_key, signature = Output("CLS_PUBLIC_KEY_MAX_SIZE"), Output("CLS_SIGNATURE_MAX_SIZE")
        self.device.call("public_key", lib.IOE_HANDLE_KEY, public_key)
        self.device.call("sign", lib.IOE_HANDLE_KEY, signature, b"", b"")
        signed = public_key.take(), signature.take()
        self.device.call("verify", lib.IOE_HANDLE_AUTHORITY, NULL, *signed, b"", b"")

    def announcement(self, form: int, is_post_quantum: bool = False) -> bytes:
        """`form` is the value of an IOE_OP_ANNOUNCE_EPOCH."""
        key = lib.IOE_HANDLE_LOGIN_KEY if is_post_quantum else lib.IOE_HANDLE_KEY
        self.run("announce", announcement := Output(STATEMENT_SIZE), key, form)
        return announcement.take()

    def has_made(self, announcement: bytes, name: bytes) -> bool:
        """Whether its own key has signed it, or a copy of that."""
        is_long = records.is_post_quantum(announcement)
        kind, sensor = (
            Kind.LOGIN_AUTHORITY if is_long else Kind.CLS_AUTHORITY,
            Device(data_size=STATEMENT_SIZE),
        )
        try:
            sensor.call("import", handles.handle_of(kind), records.first(self._bundle, kind) or b"")
            sensor.call("accept_epoch", lib.IOE_HANDLE_AUTHORITY, 0, name, announcement)
        except Error:
            return False
        return True

    def seal(self, session: bytes, counter: int, payload: bytes) -> bytes:
        (held := new("lasting"))[0] = len(session), session
        message = Output(constant("LASTING_OVERHEAD") + len(payload))
        self.run("seal", held, message, counter, payload)
        return message.take()

    def take_readings(self, messages: Sequence[bytes]) -> list[Error | None]:
        """At most BATCH. The store keeps those that are not refused."""
        takings = Takings(messages)
        self.run("take", takings.array, len(messages))
        return [error_of(each.result) if each.result else None for each in takings.array]

    @contextmanager
    def foreseeing(self, node: Node, batch: Sequence[tuple[int, bytes]]) -> Iterator[None]:
        """Verifies at most BATCH messages together, which the node then receives one by one."""
        takings = Takings([message for _, message in batch])
        try:
            # What fails here fails again for each message, and is told then.
            with suppress(Error):
                node.call("foresee", takings.array, [address for address, _ in batch], len(batch))
            yield
        finally:
            self.ledger.foreseen_count = 0
