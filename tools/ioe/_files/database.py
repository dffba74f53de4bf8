# SPDX-License-Identifier: Apache-2.0
"""SQLite files that name their kind and their schema's version."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from ioe._files.failures import Unavailable

BUSY_SECONDS = 600


@dataclass(frozen=True)
class Schema:
    title: str
    application_id: int
    # What makes each version of the one before it, from the first. The manual's tables are made
    # from its comments, in which a semicolon would end the statement.
    steps: tuple[str, ...]
    # For a file that is damaged.
    remedy: str

    @property
    def version(self) -> int:
        return len(self.steps)

    def in_memory(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:")
        connection.execute(f"PRAGMA application_id = {self.application_id}")
        self._migrate(connection)
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """All at once or not at all, and by only one of several commands."""
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            for statement in ";".join(self.steps[version:]).split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {self.version}")

    def check(self, connection: sqlite3.Connection, path: Path) -> int:
        """Gives its version."""
        query = "SELECT * FROM pragma_application_id, pragma_user_version"
        application_id, version = connection.execute(query).fetchone()
        if application_id != self.application_id:
            raise Unavailable(f"{path} is no {self.title}", self.remedy)
        if not 1 <= version <= self.version:
            raise Unavailable(
                f"{path} has schema version {version}, and this ioe reads up to {self.version}",
                "Install a later ioe.",
            )
        return int(version)

    def connect(self, path: Path) -> sqlite3.Connection:
        """Never creates the file."""
        uri = f"{path.resolve().as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;")
        if self.check(connection, path) < self.version:
            self._migrate(connection)
        return connection


AUTHORITY = Schema(
    "authority database",
    application_id=int.from_bytes(b"ioeA"),
    steps=(
        """
    -- The lock, the schemes, the bulletin with its term and greatest size, the place reached in
    -- the journal, whether it is moving over, and what `ioe recover` found.
    CREATE TABLE settings (name TEXT PRIMARY KEY, value);
    -- Each of the authority's keys, with its secret records sealed.
    CREATE TABLE keys (
        purpose TEXT, number INTEGER, public BLOB NOT NULL, secret BLOB NOT NULL,
        retired INTEGER NOT NULL, PRIMARY KEY (purpose, number));
    -- Each generation of each id.
    CREATE TABLE devices (
        id TEXT, generation INTEGER, rights INTEGER NOT NULL, expires INTEGER NOT NULL,
        schemes TEXT NOT NULL, enrolled INTEGER NOT NULL, delivered INTEGER NOT NULL,
        revoked INTEGER, first_expires INTEGER NOT NULL, authority INTEGER NOT NULL,
        PRIMARY KEY (id, generation)) WITHOUT ROWID;
    -- Each gsc key and roster entry, sealed, and its last period.
    CREATE TABLE members (
        id TEXT, generation INTEGER, group_number INTEGER, serial INTEGER,
        secret BLOB NOT NULL, PRIMARY KEY (id, generation, group_number, serial));
    -- Each device's latest renewal.
    CREATE TABLE parcels (
        id TEXT, generation INTEGER, request BLOB NOT NULL, parcel BLOB NOT NULL,
        PRIMARY KEY (id, generation));
    -- The first 16 bytes of the SHA-256 of each request answered, and of each cls public key or
    -- pqid credential issued.
    CREATE TABLE credentials (
        digest BLOB PRIMARY KEY, id TEXT NOT NULL, generation INTEGER NOT NULL) WITHOUT ROWID;
    """,
        """
    ALTER TABLE devices ADD format INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE devices ADD login INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE devices ADD key BLOB;
    ALTER TABLE devices ADD key_rights INTEGER;
    ALTER TABLE devices ADD is_card INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE members ADD last_period INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE parcels ADD asked INTEGER NOT NULL DEFAULT 0;
    -- The request with which each key renewed.
    CREATE TABLE renewals (
        key BLOB PRIMARY KEY, request BLOB NOT NULL, authority INTEGER NOT NULL) WITHOUT ROWID;
    -- What was done.
    CREATE TABLE log (
        time INTEGER NOT NULL, deed TEXT NOT NULL, ids TEXT NOT NULL, details TEXT NOT NULL,
        reason TEXT);
    -- The bulletin's lists.
    CREATE TABLE lists (bulletin BLOB PRIMARY KEY, records BLOB NOT NULL);
    """,
    ),
    remedy="Move authority.db out of its folder, and `ioe restore` a backup into that folder.",
)

GATEWAY = Schema(
    "gateway database",
    application_id=int.from_bytes(b"ioeG"),
    steps=(
        """
    -- The gateway's name, the bulletin and its issuers, and the name and ctime of `witness-*`.
    CREATE TABLE settings (name TEXT PRIMARY KEY, value);
    -- The epochs that are open.
    CREATE TABLE epochs (epoch INTEGER PRIMARY KEY, anonymous INTEGER NOT NULL);
    -- What was accepted in those epochs.
    CREATE TABLE seen (
        epoch INTEGER, source BLOB, counter INTEGER,
        PRIMARY KEY (epoch, source, counter)) WITHOUT ROWID;
    -- Where each device was last heard, and when it last asked for renewal.
    CREATE TABLE addresses (
        name BLOB PRIMARY KEY, generation INTEGER NOT NULL, address INTEGER NOT NULL
    ) WITHOUT ROWID;
    -- Lines that may not have been printed.
    CREATE TABLE outbox (number INTEGER PRIMARY KEY, line TEXT NOT NULL);
    """,
        """
    ALTER TABLE epochs ADD bulletin INTEGER;
    ALTER TABLE addresses ADD asked INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE addresses ADD peer TEXT;
    ALTER TABLE seen ADD is_signed INTEGER NOT NULL DEFAULT 1;
    CREATE INDEX by_address ON addresses (address);
    CREATE INDEX by_peer ON addresses (peer);
    -- For each signer, the one closed epoch in which it may go on signing.
    CREATE TABLE last_closed (source BLOB PRIMARY KEY, epoch INTEGER NOT NULL) WITHOUT ROWID;
    -- The time, key and bulletin of each device's last signed reading.
    CREATE TABLE sightings (
        name BLOB PRIMARY KEY, generation INTEGER NOT NULL, time INTEGER NOT NULL,
        key BLOB NOT NULL, bulletin INTEGER) WITHOUT ROWID;
    -- Each device's latest cls public key, for compact readings.
    CREATE TABLE signers (name BLOB PRIMARY KEY, hint BLOB NOT NULL, public_key BLOB NOT NULL);
    CREATE INDEX by_hint ON signers (hint);
    -- Each device's lasting session, in the clear.
    CREATE TABLE sessions (
        id BLOB PRIMARY KEY, name BLOB NOT NULL UNIQUE, record BLOB NOT NULL,
        sent INTEGER NOT NULL DEFAULT 0);
    -- The commands that have not expired, in each form.
    CREATE TABLE commands (
        is_prefix INTEGER, target BLOB, serial BLOB, expires INTEGER NOT NULL,
        sender BLOB NOT NULL, message BLOB NOT NULL, PRIMARY KEY (is_prefix, target, serial));
    -- Who has answered each command.
    CREATE TABLE settled (serial BLOB, name BLOB, PRIMARY KEY (serial, name)) WITHOUT ROWID;
    """,
        """
    ALTER TABLE commands RENAME TO earlier_commands;
    CREATE TABLE commands (
        is_prefix INTEGER, target BLOB, serial BLOB, expires INTEGER NOT NULL,
        sender BLOB NOT NULL, message BLOB NOT NULL, is_post_quantum INTEGER,
        PRIMARY KEY (is_prefix, target, serial, is_post_quantum));
    INSERT INTO commands SELECT *, 0 FROM earlier_commands;
    DROP TABLE earlier_commands;
    -- The credential with which each name last logged in.
    CREATE TABLE clients (name BLOB PRIMARY KEY, record BLOB NOT NULL);
    """,
    ),
    remedy="Move gateway.db out of the state, and start again. Earlier readings are then refused.",
)
