# SPDX-License-Identifier: Apache-2.0
"""Puts a new key in place of any of the authority's."""

import time
from collections.abc import Sequence
from dataclasses import replace

from ioe import Identity
from ioe._authority import founding
from ioe._authority import root as roots
from ioe._authority.authority import GATEWAY, Authority, Key, Row, setting
from ioe._authority.issuing import NoRoom, commit_with_bulletin
from ioe._authority.root import Root
from ioe._core import constant
from ioe._files import records
from ioe._files.failures import BadInput
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES
from ioe._files.values import quoted

# A device asks for renewal when the cls authority is new, so the other master keys take it along.
PURPOSES = {
    "gateway": (GATEWAY,),
    "group": ("gsc",),
    "authority": ("cls",),
    "idka": ("idka", "cls"),
    "login": ("pqid", "cid", "cls"),
    "bulletin": ("bulletin",),
    "root": ("root",),
}
NAMES_SHOWN = 5


def purposes_of(authority: Authority, what: str) -> list[str]:
    """The key that it is named for comes first."""
    if what.startswith(GATEWAY) or what in ("bulletin", "root"):
        return [what]
    found = [each for each in PURPOSES[what] if each in authority.schemes]
    if what == "login" and found == ["pqid"]:
        return found
    if "cls" not in authority.schemes or (found == ["cls"] and what != "authority") or not found:
        needed = {"authority": "cls", "login": "pqid, or cid and cls,"}.get(what)
        cause = f"only an authority with {needed or f'{PURPOSES[what][0]} and cls'} can do this"
        raise BadInput(cause, "Check --authority.")
    return found


def _keys_for_gateway(
    authority: Authority, schemes: Sequence[str], purpose: str, number: int
) -> founding.Pair:
    keys = authority.current_keys()
    masters = {e: (authority.secrets_of(keys[e]), list(keys[e].public)) for e in schemes}
    identity = Identity(authority.gateway_name(purpose).encode(), number)
    return founding.gateway_pair(masters, identity, purpose == GATEWAY)


def new_gateway(authority: Authority, purpose: str) -> Key:
    """No two gateways have one generation, so a reading's epoch shows which it is for."""
    taken = (key.number for key in authority.all_keys() if key.purpose.startswith(GATEWAY))
    number = max(max(taken) + 1, authority.floor)
    secret, public = _keys_for_gateway(authority, authority.schemes, purpose, number)
    return Key.seal(authority.vault, purpose, number, public, secret)


def _under_new_master(authority: Authority, gateway: Key, scheme: str) -> Key:
    """It keeps its generation, and its key under the master before, for an overlap."""
    secret, public = _keys_for_gateway(authority, [scheme], gateway.purpose, gateway.number)
    held, kinds = authority.secrets_of(gateway), [each[0] for each in (*secret, *public)]
    signing = (Kind.CLS_KEY, Kind.LOGIN_KEY)
    earlier = [each for each in held if each[0] in kinds and each[0] not in signing][:1]
    secret += [*earlier, *(each for each in held if each[0] not in kinds)]
    public = [*(each for each in gateway.public if each[0] not in kinds), *public]
    return Key.seal(authority.vault, gateway.purpose, gateway.number, public, secret)


def successors(authority: Authority, purposes: Sequence[str]) -> list[Row]:
    """New keys for schemes and gateways, each made under those before it."""
    rows: list[Row] = []
    for purpose in purposes:
        with authority.supposing(rows):
            if purpose.startswith(GATEWAY):
                rows.append(new_gateway(authority, purpose).row)
                continue
            old = authority.current_keys()[purpose]
            secret, public = founding.master_pair(purpose, old.public[0][2] if old.public else 1)
            rows.append(Key.seal(authority.vault, purpose, old.number + 1, public, secret).row)
        with authority.supposing(rows):
            if purpose != "gsc":
                rows += [_under_new_master(authority, e, purpose).row for e in authority.gateways()]
    return rows


def _retiring(authority: Authority, purposes: Sequence[str], from_place: int) -> list[Row]:
    keys = (key for each in purposes for key in authority.keys_in_use(each)[from_place:])
    return [replace(key, retired=True).row for key in keys]


def lagging(authority: Authority, what: str) -> list[str]:
    """The devices in good standing that have been issued no key under the current one."""
    if what.startswith(GATEWAY) or what in ("bulletin", "root"):
        return []
    keys, purposes = authority.current_keys(), purposes_of(authority, what)
    behind = "schemes LIKE '%cls%' AND authority < :cls"
    cls = keys["cls"].number if "cls" in keys else 0
    if what == "group":
        behind = """schemes LIKE '%gsc%' AND (id, generation) NOT IN
            (SELECT id, generation FROM members WHERE group_number = :number)"""
    elif what == "login":
        behind += " OR instr(schemes, :scheme) AND login < :number"
    return in_service(
        authority, behind, number=keys[purposes[0]].number, cls=cls, scheme=purposes[0]
    )


def in_service(authority: Authority, condition: str, **values: object) -> list[str]:
    standing = "revoked IS NULL AND expires NOT BETWEEN 1 AND :now"
    query = f"SELECT id FROM devices WHERE {standing} AND ({condition}) ORDER BY id"
    return [name for (name,) in authority.db.execute(query, values | {"now": authority.now()})]


def _check_no_overlap(authority: Authority, purposes: Sequence[str]) -> None:
    for what, (purpose, *_) in reversed(PURPOSES.items()):
        own = purposes[0] if what == "login" and purposes[0] in LOGIN_SCHEMES else purpose
        if own in purposes and len(authority.keys_in_use(own)) > 1:
            raise BadInput(
                f"the {what} is already rolling over",
                f"End that with `ioe rollover {what} --finish`.",
            )


def refusal_for(names: Sequence[str], lack: str, fix: str) -> BadInput:
    some = ", ".join(map(quoted, names[:NAMES_SHOWN]))
    return BadInput(f"{len(names):,} of the devices {lack}, such as {some}", fix)


def _master_rows(authority: Authority, purposes: Sequence[str], with_overlap: bool) -> list[Row]:
    # The old key may be stolen, so from now on only a record vouches for a device.
    distrust = [setting("unrecorded_under", None)] if {"cls", "pqid"} & {*purposes} else []
    retired = [] if with_overlap else _retiring(authority, purposes, 0)
    made = successors(authority, purposes)
    # A gateway's old key may have been sealed anew, and must stay retired.
    return [*made, *retired, *distrust]


def begin(authority: Authority, what: str, with_overlap: bool) -> None:
    """`what` is no bulletin key or root. It may be a further gateway's purpose."""
    with authority.changing():
        purposes = purposes_of(authority, what)
        # A second gateway may be stolen before the first overlap has ended.
        if with_overlap and not what.startswith(GATEWAY):
            _check_no_overlap(authority, purposes)
        note = authority.noted("rollover", key=what, overlap=with_overlap)
        rows = [*_master_rows(authority, purposes, with_overlap), note]
        commit_with_bulletin(authority, rows, must_fit=with_overlap)


def add_gateway(authority: Authority, purpose: str) -> None:
    """While the authority is changing."""
    name, first = authority.gateway_name(purpose), authority.gateway_name()
    if {"cls", "pqid"}.isdisjoint(authority.schemes) or len(name.encode()) > constant("NAME_MAX"):
        cause = f"a further gateway needs cls or pqid, and {quoted(name)} may have 64 bytes at most"
        raise BadInput(cause, "Check --authority and --gateway.")
    check_gateway_names(authority, first)
    rows = [new_gateway(authority, purpose).row, authority.noted("add gateway", [name])]
    if authority.floor > 1:
        # It stands for any of that name that was lost, which the bulletin then revokes.
        rows.append(replace(Key.seal(authority.vault, purpose, 0, [], []), retired=True).row)
    commit_with_bulletin(authority, rows)


def check_gateway_names(authority: Authority, first: str) -> None:
    query = "SELECT id FROM devices WHERE instr(id, ?) = 1 AND revoked IS NULL"
    if names := [name for (name,) in authority.db.execute(query, (f"{first}/",))]:
        raise refusal_for(names, "have ids that would pass for a gateway's", "Revoke them first.")


def check_root(authority: Authority, root: Root | None) -> Root:
    if not authority.keys_in_use("root"):
        raise BadInput(
            "this authority has no root, which must sign a new bulletin key",
            "Make one with `ioe rollover root --new-root FILE`, and let its bulletin spread first.",
        )
    if root is None or root.public != authority.current_issuers:
        raise BadInput("this needs the authority's current root", "Give its file with --root.")
    return root


def new_bulletin_key(authority: Authority, root: Root, with_overlap: bool) -> list[Row]:
    old = authority.current_keys()["bulletin"]
    secret, public = founding.bulletin_pair([each[2] for each in root.public])
    # A device that has not yet heard of the root still pins the old key. No post-quantum bulletin
    # has room for that one's signature.
    held = authority.secrets_of(old) if with_overlap else []
    signers = [each for each in held if not records.is_post_quantum(each)]
    return [
        *_retiring(authority, ["bulletin"], with_overlap),
        *_retiring(authority, ["root"], 1),
        Key.seal(authority.vault, "bulletin", old.number + 1, public, secret).row,
        roots.next_term(authority, signers, public, root),
    ]


def replace_bulletin_key(
    authority: Authority, root: Root | None, with_overlap: bool, force: bool
) -> None:
    with authority.changing():
        root = check_root(authority, root)
        query = "SELECT id FROM devices WHERE format = 1 AND revoked IS NULL ORDER BY id"
        if with_overlap:
            _check_no_overlap(authority, ["bulletin", "root"])
        if not force and (names := [name for (name,) in authority.db.execute(query)]):
            raise refusal_for(
                names,
                "may have firmware 0.1.0, which would take no bulletin again",
                "Later firmware shows itself when it renews. Add --force if they all have it.",
            )
        note = authority.noted("rollover", key="bulletin", overlap=with_overlap)
        rows = [*new_bulletin_key(authority, root, with_overlap), note]
        commit_with_bulletin(authority, rows, int(time.time()), must_fit=with_overlap)


def check_may_replace_root(authority: Authority, old: Root | None) -> None:
    if authority.keys_in_use("root"):
        check_root(authority, old)
    _check_no_overlap(authority, ["bulletin", "root"])


def replace_root(authority: Authority, old: Root | None, new: Root) -> None:
    """While the authority is changing. The first root needs no old one."""
    earlier = authority.keys_in_use("root")
    number = earlier[0].number + 1 if earlier else 1
    issuers = authority.current_keys()["bulletin"].public
    rows = [
        Key.seal(authority.vault, "root", number, new.public, []).row,
        roots.next_term(authority, old.keys if old and earlier else (), issuers, new),
        authority.noted("rollover", key="root", overlap=bool(earlier)),
    ]
    commit_with_bulletin(authority, rows, int(time.time()), must_fit=True)


def replace_all(authority: Authority, root: Root) -> None:
    """After a theft. No old key overlaps, but that it leads devices with no root to the root."""
    with authority.changing():
        gateways = [key.purpose for key in authority.gateways()]
        rows = _master_rows(authority, [*authority.schemes, *gateways], with_overlap=False)
        rows.append(authority.noted("rollover", key="all", overlap=False))
        try:
            led = new_bulletin_key(authority, root, with_overlap=True)
            commit_with_bulletin(authority, rows + led, int(time.time()), must_fit=True)
        except NoRoom:
            rows += new_bulletin_key(authority, root, with_overlap=False)
            commit_with_bulletin(authority, rows, int(time.time()))


def finish(authority: Authority, what: str, force: bool) -> bool:
    """False if there was no overlap to end."""
    with authority.changing():
        purposes = purposes_of(authority, what)
        rows = _retiring(authority, [*purposes, *["idka"] * ("cls" in purposes)], 1)
        if not rows:
            return False
        if not force and (names := lagging(authority, what)):
            fix = "Run `ioe renew` on their requests, or shut them out for now with --force."
            raise refusal_for(names, "have no new key yet", fix)
        if what in ("bulletin", "root"):
            rows.append(roots.without_overlap(authority))
        commit_with_bulletin(authority, [*rows, authority.noted("finish", key=what)])
        return True
