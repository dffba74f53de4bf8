# SPDX-License-Identifier: Apache-2.0
"""The offline root, which signs each term and that term's bulletin key."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ioe._authority import founding
from ioe._authority.authority import Authority, Row, setting
from ioe._authority.vault import LOCK_SIZE, Vault
from ioe._core import RNG, Output, call
from ioe._files import bulletins, files, records
from ioe._files.failures import BadInput

HEADER = records.header(records.Kind.ROOT_FILE)


@dataclass(frozen=True)
class Root:
    # One of each form, the classical one first.
    keys: tuple[bytes, ...]
    public: tuple[bytes, ...]

    @classmethod
    def make(cls, suites: Sequence[int], beside: "Root | None" = None) -> "Root":
        keys, public = founding.bulletin_pair(suites)
        beside = beside or cls((), ())
        return cls((*beside.keys, *keys), (*beside.public, *public))


def save(root: Root, path: Path, passphrase: str) -> None:
    vault = Vault()
    head = HEADER + vault.lock(passphrase)
    pairs = zip(root.keys, root.public, strict=True)
    sealed = vault.seal(head, records.join([each for pair in pairs for each in pair]))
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
    held = records.split(opened)
    return Root(tuple(held[::2]), tuple(held[1::2]))


def next_term(
    authority: Authority, keys: Sequence[bytes], issuers: Sequence[bytes], root: Root
) -> Row:
    """In each form: signed by the root, and then by each earlier key that some devices may pin."""
    number = max(bulletins.order(authority.setting("bulletin"))[0] + 1, authority.floor)
    signed = []
    for named in zip(issuers, root.public, strict=True):
        for key in (each for each in (*root.keys, *keys) if each[2] == named[0][2]):
            call("bulletin_sign_term", RNG, term := Output("TERM_MAX_SIZE"), key, number, *named)
            signed.append(term.take())
    return setting("term", records.join(signed))


def terms_for(authority: Authority, issuer: bytes) -> list[bytes]:
    """Those that its bulletins carry. Two post-quantum ones would not fit a device."""
    terms = [e for e in records.split(authority.setting("term") or b"") if e[2] == issuer[2]]
    return terms[-1:] if records.is_post_quantum(issuer) else terms


def without_overlap(authority: Authority) -> Row:
    """The same term, signed by the current root alone."""
    firsts = {each[2]: each for each in reversed(records.split(authority.setting("term")))}
    return setting("term", records.join([firsts[suite] for suite in sorted(firsts)]))
