# SPDX-License-Identifier: Apache-2.0
"""A backup, a journal and a root. None that has been changed may give other contents."""

import shutil
from contextlib import suppress
from pathlib import Path

from fuzz import life
from fuzz.reader import Reader
from ioe._authority import journal, root, vault
from ioe._authority.authority import Authority
from ioe._core import lib
from ioe._files.failures import Failure
from simulation.machine import Machine
from tool.cli import PASSPHRASE, enrol, ioe

FILE, HEAD = Path("input"), 256


def readers(patch):
    Machine(patch, 1, lib)
    ioe("init", "fleet", "--schemes", "cls", "--root", "root")
    ioe("backup", "--authority", "fleet", "backup")
    for name in ("pump", "valve"):
        enrol(name)
    (authority := Authority(Path("fleet"))).unlock(PASSPHRASE)
    backup, entries = Path("backup").read_bytes(), authority.journal_path.read_bytes()

    # The costs that a file may ask for take seconds.
    def stretch(real=vault.Argon2id, **costs):
        return real(**costs | {"memory_cost": min(costs["memory_cost"], 128)})

    patch.setattr(vault, "Argon2id", stretch)

    def read_backup(data, choice):
        """Only its start, since the rest is one ciphertext."""
        FILE.write_bytes(whole := data + backup[HEAD:] * (choice % 2))
        assert (life.run("restore", FILE, "restored") == 0) == (whole == backup)
        shutil.rmtree("restored", ignore_errors=True)

    def entries_in(data):
        FILE.write_bytes(data)
        start, found = journal.FIRST_ENTRY, []
        first = journal.Position(start, entries[start - journal.LINK_SIZE : start])
        with suppress(Failure), journal.locked(FILE, authority.vault, print) as opened:
            for entry, _ in opened.entries_after(first):
                found.append(entry)
        return found

    def read_journal(data, _):
        assert (found := entries_in(data)) == genuine[: len(found)]

    def read_root(data, _):
        FILE.write_bytes(data)
        with suppress(Failure):
            root.load(FILE, PASSPHRASE)
            assert data == Path("root").read_bytes()

    assert (genuine := entries_in(entries))
    yield Reader(read_backup, backup[:HEAD], (0, 1))
    yield Reader(read_journal, entries)
    yield Reader(read_root, Path("root").read_bytes())
