# SPDX-License-Identifier: Apache-2.0
"""The offline root, which signs each term and that term's bulletin key."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ioe._authority.authority import Authority, Row, setting
from ioe._authority.vault import LOCK_SIZE, Vault
from ioe._core import RNG, Output, call
from ioe._files import bulletins, files, records
from ioe._files.failures import BadInput

HEADER = records.header(records.Kind.ROOT_FILE)


@dataclass(frozen=True)
class Root:
    key: bytes
    public: bytes


def save(root: Root, path: Path, passphrase: str) -> None:
    vault = Vault()
    head = HEADER + vault.lock(passphrase)
    sealed = vault.seal(head, records.join([root.key, root.public]))
    files.write(path, head + sealed, may_replace=False)


def check_file(path: Path) -> bytes:
    if not (data := files.read(path)).startswith(HEADER):
        raise BadInput(f"{path} is not a root", "`ioe inspect` tells what a file is.")
    return data


def load(path: Path, passphrase: str) -> Root:
    data = check_file(path)
    head = data[: len(HEADER) + LOCK_SIZE]
    vault = Vault.unlock(head[len(HEADER) :], passphrase, "IOE_ROOT_PASSPHRASE")
    if (opened := vault.open(head, data[len(head) :])) is None:
        raise BadInput(f"{path} is damaged or incomplete", "Use another copy.")
    return Root(*records.split(opened))


def next_term(authority: Authority, keys: Sequence[bytes], issuer: bytes, root: bytes) -> Row:
    """Signed by the root's key, and then by each earlier one that some devices may still pin."""
    number = max(bulletins.order(authority.setting("bulletin"))[0] + 1, authority.floor)
    signed = []
    for key in keys:
        call("bulletin_sign_term", RNG, term := Output("TERM_MAX_SIZE"), key, number, issuer, root)
        signed.append(term.take())
    return setting("term", records.join(signed))
