# SPDX-License-Identifier: Apache-2.0
"""A backup is the whole database, encrypted. It never holds the journal."""

import secrets
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ioe._authority import founding, journal
from ioe._authority.authority import (
    DATABASE,
    JOURNAL,
    Authority,
    Key,
    Row,
    position_rows,
    put,
    setting,
)
from ioe._authority.vault import LOCK_SIZE, NONCE_SIZE, TAG_SIZE, Vault
from ioe._files import files, records
from ioe._files.database import AUTHORITY
from ioe._files.failures import BadInput, Unavailable

HEADER = records.header(records.Kind.BACKUP)
# About three million devices, and the most that AES-GCM takes here in one piece.
SIZE_MAX = 2**31 - 1
OVERHEAD = len(HEADER) + LOCK_SIZE + NONCE_SIZE + TAG_SIZE


def _check_size(database: sqlite3.Connection) -> None:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    if (size := OVERHEAD + database.execute(query).fetchone()[0]) > SIZE_MAX:
        raise Unavailable(
            f"a backup has at most {SIZE_MAX:,} bytes, and this would have {size:,}",
            f"Copy {DATABASE} instead, while no command runs. It shows the devices in the clear.",
        )


def save(authority: Authority, path: Path) -> None:
    files.check_vacant(path)
    _check_size(authority.db)
    copy = sqlite3.connect(":memory:")
    authority.db.backup(copy)
    if copy.execute("PRAGMA quick_check").fetchone()[0] != "ok":
        raise Unavailable(f"the database in {authority.folder} is damaged", AUTHORITY.remedy)
    # Wherever it is restored, it must be shown the journal again.
    where = [setting("journal", None), setting("journal_was", authority.setting("journal"))]
    put(copy, [*where, setting("journal_exists", True)])
    # Those rows may have taken a page.
    _check_size(copy)
    head = HEADER + authority.setting("lock")
    files.write(path, head + authority.vault.seal(head, copy.serialize()), may_replace=False)


def _new_journal_rows(authority: Authority, path: Path) -> list[Row]:
    place = founding.journal_setting(authority.folder, path)
    rows = [setting("journal", place), setting("journal_exists", False)]
    return rows + position_rows(journal.Position.fresh())


def start_new_journal(authority: Authority, path: Path) -> None:
    """Earlier backups cannot catch up from it. An authority that is behind stays so."""
    files.check_vacant(path)
    # A backup must follow, or there would be none that can catch up.
    _check_size(authority.db)
    rows = _new_journal_rows(authority, path)
    if authority.journal_path is None:
        put(authority.db, [*rows, setting("behind", True), setting("superseded", False)])
        return
    try:
        with authority.in_step():
            authority.leave_journal(rows)
    except Unavailable as failure:
        if failure.reason != "journal":
            raise
        put(authority.db, rows)


def seal_anew(authority: Authority, passphrase: str) -> None:
    """Under a new key and in a new journal, so that a thief of the old reads nothing more."""
    with authority.changing():
        keys = [(key, authority.secrets_of(key)) for key in authority.all_keys()]
        members = authority.members("TRUE")
        old = authority.journal_path or authority.folder / JOURNAL
        path = old.with_name(f"journal-{secrets.token_hex(4)}{old.suffix}")
        authority.vault = vault = Vault()
        rows = [
            replace(
                Key.seal(vault, key.purpose, key.number, key.public, held), retired=key.retired
            ).row
            for key, held in keys
        ]
        rows += [authority.member_row(member) for member, _ in members]
        rows += [setting("lock", vault.lock(passphrase)), *_new_journal_rows(authority, path)]
        authority.leave_journal(rows)


def catch_up(authority: Authority, path: Path) -> None:
    """From a journal, which it then goes on using. That too may be old, so it stays behind."""
    place = founding.journal_setting(authority.folder, path)
    try:
        with authority.in_step(path):
            put(authority.db, [setting("journal", place), setting("behind", True)])
    except Unavailable as failure:
        if failure.reason in ("journal", "superseded"):
            failure.fix = (
                "Run this again with the latest backup and journal. If there are no better ones, "
                "`ioe recover` goes on from what has been restored."
            )
        raise


def restore(
    path: Path, folder: Path, journal_path: Path | None, passphrase: Callable[[], str]
) -> Authority:
    """A second run on the same folder goes on where the first stopped."""
    data = files.read(path, SIZE_MAX)
    if not data.startswith(HEADER):
        raise BadInput(f"{path} is not a backup", "`ioe inspect` tells what a file is.")
    head = data[: len(HEADER) + LOCK_SIZE]
    vault = Vault.unlock(head[len(HEADER) :], passphrase())
    database = vault.open(head, data[len(head) :])
    if database is None:
        raise BadInput(
            f"{path} is damaged or incomplete", "Use another copy, or an earlier backup."
        )

    if not (folder / DATABASE).exists():
        copy = sqlite3.connect(":memory:")
        copy.deserialize(database)
        AUTHORITY.check(copy, path)
        founding.install(folder, database)
    authority = Authority(folder)
    if authority.journal_path is not None or authority.setting("lock") != head[len(HEADER) :]:
        raise BadInput(f"{folder} already holds an authority", "Restore into another folder.")
    authority.vault = vault
    if journal_path is not None:
        catch_up(authority, journal_path)
    return authority
