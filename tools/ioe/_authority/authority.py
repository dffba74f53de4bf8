# SPDX-License-Identifier: Apache-2.0
"""An authority's folder: its database, kept in step with its journal."""

import json
import sqlite3
import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ioe._authority import clock_check, journal
from ioe._authority.vault import Vault
from ioe._files import files, lists, records
from ioe._files.bulletins import (
    POST_QUANTUM_FILE,
    forms_of,
    is_authentic,
    is_unknown,
    number_and_time,
)
from ioe._files.database import AUTHORITY
from ioe._files.device_entry import Device
from ioe._files.failures import BadInput, Unavailable
from ioe._files.records import Kind

DATABASE, JOURNAL = "authority.db", "journal.ioe"
# What may leave the authority's computer.
BULLETIN_FILE, TRUST_FILE = Path("public/bulletin.ioe"), Path("public/trust.ioe")
LISTS_FILE = BULLETIN_FILE.with_name(lists.FILE_NAME)
PUBLIC_FILES = (BULLETIN_FILE, BULLETIN_FILE.with_name(POST_QUANTUM_FILE), TRUST_FILE)
# The purpose of the first gateway's keys. Each further one's has a slash and its name after that.
GATEWAY = "gateway"
HOW_TO_RECOVER = "Run `ioe recover` on the folder `bulletins` of the gateway's state, or on a copy."

# A table, and the whole row to put in it.
Row = tuple[str, Mapping[str, Any]]


def setting(name: str, value: Any) -> Row:
    return "settings", {"name": name, "value": value}


def position_rows(position: journal.Position) -> list[Row]:
    return [setting("journal_offset", position.offset), setting("journal_link", position.link)]


def _insert(connection: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """The names are our own, or come from our authenticated journal."""
    for table, row in rows:
        marks = ", ".join("?" * len(row))
        query = f"INSERT OR REPLACE INTO {table} ({', '.join(row)}) VALUES ({marks})"
        connection.execute(query, tuple(row.values()))


def put(connection: sqlite3.Connection, rows: Sequence[Row]) -> None:
    """In one transaction."""
    with connection:
        _insert(connection, rows)


def label(*place: object) -> bytes:
    return json.dumps(place).encode()


@dataclass(frozen=True)
class Key:
    """A row of `keys`. Its purpose is a scheme, "bulletin", "root" or a gateway's.

    In a mixed fleet the bulletin key and the root each have two forms, the classical one first.
    """

    purpose: str
    number: int
    public: tuple[bytes, ...]
    sealed: bytes
    retired: bool = False

    @classmethod
    def seal(
        cls,
        vault: Vault,
        purpose: str,
        number: int,
        public: Sequence[bytes],
        secret: Sequence[bytes],
    ) -> "Key":
        # The label makes unlocking check the public half as well.
        place = label("keys", purpose, number) + records.join(public)
        return cls(purpose, number, tuple(public), vault.seal(place, records.join(secret)))

    @property
    def row(self) -> Row:
        place = {"purpose": self.purpose, "number": self.number, "retired": self.retired}
        return "keys", place | {"public": records.join(self.public), "secret": self.sealed}


MEMBER_PLACE = ("id", "generation", "group_number", "serial")


@dataclass(frozen=True)
class Member:
    """A row of `members`. Its serial counts the device's earlier ids in the group."""

    place: tuple[str, int, int, int]
    # Its lasting key and its roster entry.
    secrets: Sequence[bytes]
    # The last for which it was issued a credential, or 0.
    last_period: int = 0


class Authority:
    """Reading needs no passphrase. Secrets need unlock(), and commit() needs changing() too."""

    def __init__(
        self,
        folder: Path,
        on_wait: Callable[[], None] = lambda: None,
        db: sqlite3.Connection | None = None,
    ) -> None:
        """`db` is for one that is being founded."""
        if db is None and not (folder / DATABASE).is_file():
            raise Unavailable(
                f"there is no authority in {folder}",
                "Check --authority. `ioe init` makes one, and `ioe restore` brings one back.",
            )
        self.folder, self._on_wait = folder, on_wait
        self.db = db or AUTHORITY.connect(folder / DATABASE)
        # The operator's, for the log.
        self.reason: str | None = None
        self.vault: Vault
        self._journal: journal.Journal
        self.is_clock_right, self._latest_time = False, 0
        # Puts a question to the operator, if there is one to ask.
        self.ask: Callable[[str], bool] = lambda question: False

    def setting(self, name: str) -> Any:
        found = self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return None if found is None else found[0]

    @property
    def schemes(self) -> tuple[str, ...]:
        return tuple(self.setting("schemes").split())

    @property
    def issuers(self) -> list[bytes]:
        """Every key that has signed its bulletins or terms."""
        keys = (key for key in self.all_keys() if key.purpose in ("root", "bulletin"))
        return [each for key in keys for each in key.public]

    def _pinned(self) -> list[Key]:
        return self.keys_in_use("root") or self.keys_in_use("bulletin")

    @property
    def current_issuers(self) -> tuple[bytes, ...]:
        """Each form of its root, or else of its bulletin key. The last is the form of record."""
        return self._pinned()[0].public

    @property
    def is_post_quantum(self) -> bool:
        return records.is_post_quantum(self.current_issuers[-1])

    @property
    def issuer_to_pin(self) -> bytes:
        """In the form of record. Until a root has rolled over, the earlier one signs that."""
        return self._pinned()[-1].public[-1]

    @property
    def post_quantum_issuer(self) -> bytes | None:
        """For IOE_HANDLE_POST_QUANTUM_ISSUER. None unless its bulletins have both forms."""
        return self.issuer_to_pin if len(self.current_issuers) > 1 else None

    @property
    def is_moving_over(self) -> bool:
        """From `ioe rollover post-quantum` until its --finish, a cls key vouches for a pqid one."""
        return bool(self.setting("moving_over") and self.post_quantum_issuer)

    def gateway_name(self, purpose: str = GATEWAY) -> str:
        return str(self.setting("gateway_name")) + purpose.removeprefix(GATEWAY)

    def gateway_purpose(self, name: str) -> str | None:
        """That of a gateway of that name, whether or not there is one."""
        first = self.gateway_name()
        is_gateway = name == first or name.startswith(f"{first}/")
        return GATEWAY + name.removeprefix(first) if is_gateway else None

    def gateways(self) -> list[Key]:
        """The current key of each, from the first."""
        return [
            key for name, key in sorted(self.current_keys().items()) if name.startswith(GATEWAY)
        ]

    def noted(self, deed: str, ids: Sequence[str] = (), **details: object) -> Row:
        """A line of the log."""
        about = {"time": int(time.time()), "deed": deed, "reason": self.reason}
        return "log", about | {"ids": json.dumps(ids), "details": json.dumps(details)}

    @property
    def floor(self) -> int:
        """The least that a new bulletin's number or a new generation may be."""
        return int(self.setting("floor") or 1)

    @property
    def kept_members(self) -> list[bytes]:
        """Revocations that `ioe recover` found, whose members may be unknown here."""
        return records.split(self.setting("kept_members") or b"")

    def lists(self) -> list[bytes] | None:
        """Those of its bulletin. The journal has none, so a restored authority may lack them."""
        query = "SELECT records FROM lists WHERE bulletin = ?"
        found = self.db.execute(query, (self.setting("bulletin"),)).fetchone()
        return None if found is None else records.split(found[0])

    def keep_lists(self, issued: bytes, held: Sequence[bytes]) -> None:
        """Before that bulletin is committed."""
        with self.db:
            self.db.execute(
                "DELETE FROM lists WHERE bulletin IS NOT ?", (self.setting("bulletin"),)
            )
            self.db.execute("INSERT INTO lists VALUES (?, ?)", (issued, records.join(held)))

    def now(self) -> int:
        """The fleet's time, by which expiry is judged. It is never before the bulletin's."""
        return max(int(time.time()), number_and_time(self.setting("bulletin"))[1])

    def confirm_clock(self, latest: int, is_recovering: bool = False) -> None:
        """The operator is asked once at most. A recovery may know of a later bulletin."""
        self._latest_time = max(self._latest_time, latest)
        self.is_clock_right = self.is_clock_right or clock_check.confirm(
            self._latest_time, self.ask, is_recovering
        )

    def all_keys(self) -> list[Key]:
        """The latest of each purpose comes before the others."""
        rows = self.db.execute("SELECT * FROM keys ORDER BY purpose, number DESC")
        return [
            Key(purpose, number, tuple(records.split(public)), sealed, bool(retired))
            for purpose, number, public, sealed, retired in rows
        ]

    def keys_in_use(self, purpose: str) -> list[Key]:
        """The current one, and then any that overlap it."""
        return [key for key in self.all_keys() if key.purpose == purpose and not key.retired]

    def current_keys(self) -> dict[str, Key]:
        return {key.purpose: key for key in reversed(self.all_keys())}

    def public_records(self) -> list[bytes]:
        return [
            *(
                record
                for key in self.all_keys()
                for record in key.public
                if records.is_whole(record)
            ),
            *forms_of(self.setting("bulletin")),
            *(self.lists() or ()),
        ]

    def device(self, name: str, up_to_generation: int = 2**32) -> Device | None:
        query = "SELECT * FROM devices WHERE id = ? AND generation <= ? ORDER BY 2 DESC LIMIT 1"
        found = self.db.execute(query, (name, up_to_generation)).fetchone()
        return None if found is None else Device(*found)

    def generations(self, name: str) -> list[Device]:
        """From the earliest."""
        rows = self.db.execute("SELECT * FROM devices WHERE id = ? ORDER BY 2", (name,))
        return [Device(*row) for row in rows]

    def devices(self) -> list[Device]:
        """Every generation, by id and then from the earliest."""
        return [Device(*row) for row in self.db.execute("SELECT * FROM devices ORDER BY 1, 2")]

    def unlock(self, passphrase: str) -> None:
        self.vault = Vault.unlock(self.setting("lock"), passphrase)

    def _open(self, place: bytes, sealed: bytes) -> list[bytes]:
        if (opened := self.vault.open(place, sealed)) is None:
            raise Unavailable(f"a secret in {self.folder} is damaged", AUTHORITY.remedy)
        return records.split(opened)

    def secrets_of(self, key: Key) -> list[bytes]:
        place = label("keys", key.purpose, key.number) + records.join(key.public)
        return self._open(place, key.sealed)

    def member_row(self, member: Member) -> Row:
        place = dict(zip(MEMBER_PLACE, member.place, strict=True))
        sealed = self.vault.seal(label("members", *member.place), records.join(member.secrets))
        return "members", place | {"secret": sealed, "last_period": member.last_period}

    def members(self, condition: str, *arguments: Any) -> list[tuple[Member, Device]]:
        """In order, each that meets a condition with its device."""
        query = f"""SELECT {", ".join(MEMBER_PLACE)}, secret, last_period, devices.*
                    FROM members NATURAL JOIN devices WHERE {condition} ORDER BY 1, 2, 3, 4"""
        return [
            (
                Member(row[:4], self._open(label("members", *row[:4]), row[4]), row[5]),
                Device(*row[6:]),
            )
            for row in self.db.execute(query, arguments).fetchall()
        ]

    @property
    def journal_path(self) -> Path | None:
        """None if it was restored without one."""
        path = self.setting("journal")
        return None if path is None else self.folder / path

    @property
    def is_behind(self) -> bool:
        """Whether it may lack records, until `ioe recover`."""
        return self.journal_path is None or bool(self.setting("behind"))

    def _behind(self) -> Unavailable:
        cause = f"{self.folder} may be older than what it has issued, so it issues nothing"
        return Unavailable(cause, HOW_TO_RECOVER, reason="behind")

    def own_bulletins_in(self, path: Path) -> list[bytes]:
        """The authentic ones that differ from its latest. The file may be anything, or missing."""
        try:
            held = records.select(files.read_records(path), Kind.BULLETIN) if path.is_file() else []
        except BadInput:
            return []
        latest = self.setting("bulletin")
        others = (each for each in held if each not in forms_of(latest))
        return [each for each in others if is_authentic(self.current_issuers, each, latest)]

    def check_not_behind(self, path: Path) -> None:
        """Before a file with a bulletin is replaced, while the authority is changing."""
        for held in self.own_bulletins_in(path):
            if is_unknown(held, self.setting("bulletin")):
                number = number_and_time(held)[0]
                put(self.db, [setting("behind", True)])
                raise Unavailable(
                    f"{path} has a bulletin {number} of which {self.folder} has no record",
                    f"{HOW_TO_RECOVER} Give it that file too.",
                    reason="behind",
                )

    @property
    def _position(self) -> journal.Position:
        return journal.Position(self.setting("journal_offset"), self.setting("journal_link"))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """in_step(), for an authority that may issue."""
        with self.in_step():
            if self.is_behind:
                raise self._behind()
            for name in PUBLIC_FILES:
                self.check_not_behind(self.folder / name)
            yield
            self.publish()

    @contextmanager
    def in_step(self, path: Path | None = None) -> Iterator[None]:
        """Waits for other commands, and takes in whatever the journal has beyond the database."""
        if path is None:
            path = self._own_journal()
        with journal.locked(path, self.vault, self._on_wait) as self._journal:
            for entry, position in self._journal.entries_after(self._position):
                put(self.db, [*_decode(entry), *position_rows(position)])
            if self.setting("superseded"):
                raise Unavailable(
                    f"the authority has moved from {path} to a new journal",
                    "Restore the backup that was made then, with that journal. If those are lost, "
                    "restore any backup with no journal.",
                    reason="superseded",
                )
            yield

    def _own_journal(self) -> Path:
        if (path := self.journal_path) is None:
            raise self._behind()
        if not self.setting("journal_exists"):
            # The database is written first, so that a kill leaves no journal without one.
            if not path.exists():
                journal.create(path, self._position)
            put(self.db, [setting("journal_exists", True)])
        return path

    def commit(self, rows: Sequence[Row]) -> None:
        """Release nothing that the rows record until this has returned."""
        self.confirm_clock(number_and_time(self.setting("bulletin"))[1])
        position = self._journal.append(self._position, _encode(rows))
        put(self.db, [*rows, *position_rows(position)])

    @contextmanager
    def supposing(self, rows: Sequence[Row]) -> Iterator[None]:
        """Reads as if the rows were committed."""
        try:
            _insert(self.db, rows)
            yield
        finally:
            self.db.rollback()

    def leave_journal(self, rows: Sequence[Row]) -> None:
        """Takes the rows that name a new journal, and ends the old one for every other copy."""
        end = self._position
        put(self.db, rows)
        self._journal.append(end, _encode([setting("superseded", True)]))

    def news_files(self) -> dict[str, bytes]:
        """For a gateway's inbox, in the order in which to write them."""
        forms = forms_of(self.setting("bulletin"))
        whole = records.pack(Kind.LISTS_FILE, [*forms, *(self.lists() or ())])
        second = {POST_QUANTUM_FILE: each for each in forms[1:]}
        return {LISTS_FILE.name: whole, **second, BULLETIN_FILE.name: forms[0]}

    def publish(self) -> None:
        files.make_folder(folder := self.folder / BULLETIN_FILE.parent, files.PUBLIC)
        public = (each for each in self.public_records() if each[0] != Kind.SEALED_MEMBERS)
        trust = {TRUST_FILE.name: records.pack(Kind.TRUST_FILE, public)}
        for name, data in (self.news_files() | trust).items():
            if not (folder / name).is_file() or (folder / name).read_bytes() != data:
                files.write(folder / name, data, is_public=True)


def _encode(rows: Sequence[Row]) -> bytes:
    entry = {"schema": AUTHORITY.version, "rows": rows}
    return json.dumps(entry, default=lambda data: {"base64": b64encode(data).decode()}).encode()


def _decode(entry: bytes) -> list[Row]:
    decoded = json.loads(
        entry, object_hook=lambda d: b64decode(d["base64"]) if "base64" in d else d
    )
    if decoded["schema"] > AUTHORITY.version:
        raise Unavailable("a later ioe has written to the journal", "Install that version.")
    return [(table, row) for table, row in decoded["rows"]]
