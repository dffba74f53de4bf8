# SPDX-License-Identifier: Apache-2.0
"""Creates an authority, and its gateway's keys."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ioe import Identity, bulletin, cls, gsc, idka, login
from ioe._authority import issuing, journal
from ioe._authority.authority import DATABASE, JOURNAL, Authority, Key, position_rows, put, setting
from ioe._authority.vault import Vault
from ioe._files import files
from ioe._files.database import AUTHORITY
from ioe._files.failures import BadInput
from ioe._files.suites import SCHEMES
from ioe._research import INSECURE_SUITES

FIRST_GENERATION = 1

# The secret records, and the public ones.
Pair = tuple[list[bytes], list[bytes]]


def master_pair(scheme: str, suite: int) -> Pair:
    if scheme == "idka":
        return [idka.setup()], []
    if scheme == "cls":
        secret, public = cls.setup(cls.Suite(suite))
    else:
        secret, public = gsc.setup() if scheme == "gsc" else login.setup(login.Suite(suite))
    return [secret], [public]


def bulletin_pair(suites: Sequence[int]) -> Pair:
    """A key in each form. A root is such a key too."""
    made = [
        bulletin.keygen(cls.Suite(e) if e in list(cls.Suite) else login.Suite(e)) for e in suites
    ]
    return [key for key, _ in made], [issuer for _, issuer in made]


def _bulletin_suites(suites: Mapping[str, int]) -> list[int]:
    return [suites[each] for each in ("cls", "pqid") if each in suites] or [cls.Suite.P256]


def cls_key_for(master_key: bytes, authority: bytes, identity: Identity) -> bytes:
    pending, request = cls.request(authority, identity.name)
    return cls.accept(pending, cls.issue(master_key, request, identity))


def login_key_for(master_key: bytes, provider: bytes, identity: Identity) -> bytes:
    pending, request = login.request(provider, identity)
    return login.accept(pending, login.issue(master_key, request, identity))


def gateway_pair(masters: Mapping[str, Pair], identity: Identity, is_first: bool = True) -> Pair:
    """Clients log in to the first gateway. Each signs with a login key of pqid."""
    secrets, publics = [], []
    for scheme, ((master_key,), public) in masters.items():
        if scheme == "cls":
            secrets.append(cls_key_for(master_key, public[0], identity))
        elif scheme == "idka":
            secrets.append(idka.extract(master_key, idka.Role.SERVER, identity))
        elif scheme == "gsc":
            key, destination = gsc.receiver_keygen()
            secrets.append(key)
            publics.append(destination)
        elif is_first or scheme == "pqid":
            key, provider = login.provider_keygen(master_key, identity)
            secrets += [key] * is_first
            publics += [provider] * is_first
            if scheme == "pqid":
                secrets.append(login_key_for(master_key, provider, identity))
    return secrets, publics


def journal_setting(folder: Path, path: Path) -> str:
    """One in the folder moves with it."""
    path, folder = path.resolve(), folder.resolve()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _occupied(folder: Path) -> BadInput:
    return BadInput(f"{folder} already holds an authority", "Choose another folder.")


def check_vacant(folder: Path, journal_path: Path | None) -> None:
    if (folder / DATABASE).exists():
        raise _occupied(folder)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file", "Choose another folder.")
    path = journal_path or folder / JOURNAL
    if path.exists() or path.parent.resolve() != folder.resolve():
        files.check_vacant(path)


def install(folder: Path, database: bytes) -> None:
    files.make_folder(folder, files.PASSAGE)
    try:
        files.write(folder / DATABASE, database, may_replace=False)
    except FileExistsError:
        raise _occupied(folder) from None


def found(
    folder: Path,
    passphrase: str,
    suites: Mapping[str, int],
    gateway_name: str,
    journal_path: Path | None,
    reason: str | None = None,
) -> Authority:
    vault, connection = Vault(), AUTHORITY.in_memory()
    pairs = {scheme: master_pair(scheme, suite) for scheme, suite in suites.items()}
    pairs["gateway"] = gateway_pair(pairs, Identity(gateway_name.encode(), FIRST_GENERATION))
    pairs["bulletin"] = bulletin_pair(_bulletin_suites(suites))
    keys = [Key.seal(vault, name, 1, public, secret) for name, (secret, public) in pairs.items()]
    settings = {
        "lock": vault.lock(passphrase),
        "schemes": " ".join(scheme for scheme in SCHEMES if scheme in suites),
        "insecure": not INSECURE_SUITES.isdisjoint(suites.values()),
        "gateway_name": gateway_name,
        "journal": journal_setting(folder, journal_path or folder / JOURNAL),
    }
    rows = [setting(name, value) for name, value in settings.items()]
    put(connection, [*rows, *(key.row for key in keys), *position_rows(journal.Position.fresh())])
    draft = Authority(folder, db=connection)
    draft.vault, draft.reason = vault, reason
    issued, held = issuing.compose(draft, 1, int(time.time()))
    draft.keep_lists(issued, held)
    put(connection, [setting("bulletin", issued), draft.noted("init", schemes=draft.schemes)])
    install(folder, connection.serialize())

    authority = Authority(folder)
    authority.vault, authority.reason = vault, reason
    with authority.changing():
        return authority
