# SPDX-License-Identifier: Apache-2.0
"""What a bulletin has only the hashes of, and a gateway holds whole: public/lists.ioe.

The ids of lapsed gsc members name their reports, so those are encrypted to each gateway.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ioe import Error, Identity, KeyRole, Policy, _periods, _tree
from ioe._core import call, ffi, lib
from ioe._files import bulletins, files, records
from ioe._files.records import Kind
from ioe._periods import ListedGroup
from ioe._policy import state_of

FILE_NAME = "lists.ioe"
LAPSE_SIZE, NONCE_SIZE = ffi.sizeof("struct ioe_gsc_lapse"), 12
ANNEXES = (Kind.LOGIN_PROVIDER, Kind.LOGIN_AUTHORITY)


@dataclass(frozen=True)
class GroupList:
    key: bytes
    # For a period: the time from which its reports are refused.
    closes: int = 0
    # Each is the time from which it is refused and an id, in order. None if they are not known.
    lapses: bytes | None = None

    def ids_lapsed_by(self, time: int) -> Iterator[bytes]:
        lapses = self.lapses or b""
        for start in range(0, len(lapses), LAPSE_SIZE):
            if int.from_bytes(lapses[start : start + 4]) > time:
                return
            yield lapses[start + 4 : start + LAPSE_SIZE]

    def load(self, policy: Policy) -> ListedGroup:
        group = ListedGroup(self.key, policy)
        if self.lapses is not None:
            group.lend(self.lapses)
        return group


@dataclass
class Revoked:
    # The last generation of each name; and each member's group, by its fingerprint, with its id.
    names: dict[bytes, int] = field(default_factory=dict)
    members: set[bytes] = field(default_factory=set)
    # These leave the lists with their periods, and tell of no loss.
    period_members: set[bytes] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.names or self.members)

    def __or__(self, other: "Revoked") -> "Revoked":
        members = self.members | other.members, self.period_members | other.period_members
        return Revoked(self.names | (other - self).names, *members)

    def __sub__(self, other: "Revoked") -> "Revoked":
        names = {n: last for n, last in self.names.items() if last > other.names.get(n, -1)}
        members = self.members - other.members, self.period_members - other.period_members
        return Revoked(names, *members)


def _cipher_of(receiver_key: bytes) -> AESGCM:
    """The authority made that key too."""
    return AESGCM(sha256(b"ioe/1/lists/wrap" + receiver_key).digest())


def _seal(cipher: AESGCM, plaintext: bytes) -> bytes:
    return (nonce := os.urandom(NONCE_SIZE)) + cipher.encrypt(nonce, plaintext, None)


def _open(cipher: AESGCM, sealed: bytes) -> bytes:
    return cipher.decrypt(sealed[:NONCE_SIZE], sealed[NONCE_SIZE:], None)


def _json_record(kind: Kind, value: Any) -> bytes:
    return records.frame(kind, json.dumps(value, separators=(",", ":"), sort_keys=True).encode())


def names_record(revoked: Mapping[bytes, int]) -> bytes:
    return _json_record(Kind.REVOKED_NAMES, {name.decode(): n for name, n in revoked.items()})


def group_records(
    groups: Sequence[GroupList], rights: Mapping[str, tuple[int, int]], receivers: Iterable[bytes]
) -> tuple[bytes, bytes]:
    """The public one, whose hash the bulletin has, and the one that is sealed."""
    plaintext, key = b"".join(each.lapses or b"" for each in groups), os.urandom(32)
    described = [
        {
            "key": each.key.hex(),
            "closes": each.closes,
            "lapses": len(each.lapses or b"") // LAPSE_SIZE,
            "first_lapse": int.from_bytes((each.lapses or b"")[:4]),
        }
        for each in groups
    ]
    public = {"groups": described, "lapses": sha256(plaintext).hexdigest(), "rights": rights}
    wraps = (_seal(_cipher_of(each), key) for each in receivers)
    sealed = records.frame(
        Kind.SEALED_MEMBERS, records.join([_seal(AESGCM(key), plaintext), *wraps])
    )
    return _json_record(Kind.GROUPS_AND_RIGHTS, public), sealed


def beside(path: Path) -> list[bytes]:
    """The records in a file with a bulletin, and in the other form and the lists beside it."""
    places = filter(Path.is_file, map(path.with_name, (bulletins.POST_QUANTUM_FILE, FILE_NAME)))
    return [record for each in (path, *places) for record in files.read_records(each)]


class Edition:
    """An authentic bulletin, with those of some records that it vouches for."""

    def __init__(
        self, issued: bytes, held: Sequence[bytes] = (), receivers: Sequence[bytes] = ()
    ) -> None:
        """`receivers` are a gateway's secret keys."""
        self.bulletin, self._receivers = issued, receivers
        self._roots = bulletins.values(issued, lib.POLICY_TREE)
        self._digests = [each[:-1] for each in bulletins.values(issued, lib.POLICY_LISTS)]
        self.tree: _tree.Tree | None = None
        self._public: Any = None
        self._lapses: bytes | None = None
        self.records = [issued]
        named = [each[1:] for each in bulletins.values(issued, lib.POLICY_KEY_HASH)]
        self.annexes = [e for e in records.select(held, *ANNEXES) if sha256(e).digest() in named]
        self.records += dict.fromkeys(self.annexes)
        for take, kind in (
            (self._take_names, Kind.REVOKED_NAMES),
            (self._take_public, Kind.GROUPS_AND_RIGHTS),
            (self._take_sealed, Kind.SEALED_MEMBERS),
        ):
            self.records += next(([each] for each in records.select(held, kind) if take(each)), [])

    def _take_names(self, record: bytes) -> bool:
        # Only its root can show that it is the authority's.
        with suppress(Error, ValueError, AttributeError, OverflowError, RecursionError):
            if self._roots and (tree := _tree.Tree(_tree.names_in(record))).root in self._roots:
                self.tree = tree
        return self.tree is not None

    def _take_public(self, record: bytes) -> bool:
        if sha256(record).digest() in self._digests:
            self._public = json.loads(record[records.HEADER_SIZE : -4])
        return self._public is not None

    def _take_sealed(self, record: bytes) -> bool:
        """One who can open none keeps the first, for whoever can."""
        if self._public is None or not self._receivers:
            return self._public is not None
        with suppress(Error, ValueError):
            contents, *wraps = records.split(record[records.HEADER_SIZE : -4])
            for cipher in map(_cipher_of, self._receivers):
                for wrap in wraps:
                    with suppress(InvalidTag):
                        opened = _open(AESGCM(_open(cipher, wrap)), contents)
                        if sha256(opened).hexdigest() == self._public["lapses"]:
                            self._lapses = opened
        return self._lapses is not None

    @property
    def lacks(self) -> list[str]:
        """What cannot be judged for want of its lists."""
        is_sealed = bool(self._receivers) and self._lapses is None
        return ["readings"] * (bool(self._roots) and self.tree is None) + ["reports"] * (
            bool(self._digests) and (self._public is None or is_sealed)
        )

    @property
    def rights(self) -> dict[str, list[int]] | None:
        """The generation and the present rights of each id whose keys may show others."""
        return self._public["rights"] if self._public else None if self._digests else {}

    def is_further_gateway(self, name: bytes) -> bool:
        starts = bulletins.values(self.bulletin, lib.POLICY_GATEWAYS)
        return any(each.endswith(b"/") and name.startswith(each) for each in starts)

    def with_rights(self, identity: Identity) -> Identity:
        generation, rights = (self.rights or {}).get(identity.name.decode(errors="replace"), (0, 0))
        return replace(identity, rights=rights) if generation == identity.generation else identity

    def groups(self, now: int) -> list[GroupList]:
        """Without the secret part, it knows only that nobody has lapsed yet."""
        found, start = [], 0
        for each in self._public["groups"] if self._public else ():
            end = start + each["lapses"] * LAPSE_SIZE
            lapses = b"" if not each["lapses"] or now < each["first_lapse"] else None
            lapses = lapses if self._lapses is None else self._lapses[start:end]
            found.append(GroupList(bytes.fromhex(each["key"]), each["closes"], lapses))
            start = end
        return found

    def all_groups(self, policy: Policy, held: Sequence[bytes], now: int) -> list[GroupList]:
        """With the retired ones among those records, so that a refusal can say why."""
        own = self.groups(max(now, bulletins.number_and_time(self.bulletin)[1]))
        known = [*policy.keys(KeyRole.GROUP), *records.select(held, Kind.GSC_GROUP_KEY)]
        others = [key for key in dict.fromkeys(known) if all(key != each.key for each in own)]
        return [*own, *map(GroupList, others)]

    def lend_to(self, policy: Policy) -> None:
        """One in which its bulletin is in force."""
        if self.tree is not None:
            self.tree.lend_to(policy)
        for key in self._receivers if self._lapses is None else ():
            with suppress(Error):
                call("bulletin_reveal", state_of(policy), key)

    @cached_property
    def revoked(self) -> Revoked:
        members = set(bulletins.values(self.bulletin, lib.POLICY_REVOKED_MEMBER))
        found = Revoked(bulletins.names_in(self.bulletin), members)
        for group in self.groups(0):
            kept = found.period_members if _periods.of_group(group.key) else found.members
            fingerprint = _periods.fingerprint(group.key)
            kept.update(fingerprint + each for each in group.ids_lapsed_by(0))
        return found | Revoked(dict(self.tree.revoked) if self.tree else {})
