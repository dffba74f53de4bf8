# SPDX-License-Identifier: Apache-2.0
"""Gives a fleet with pqid, which an earlier release founded, the post-quantum keys that it lacks."""

import time

from ioe import Identity
from ioe._authority import founding, rollover
from ioe._authority import root as roots
from ioe._authority.authority import GATEWAY, Authority, Key, Row, setting
from ioe._authority.issuing import commit_with_bulletin
from ioe._authority.root import Root
from ioe._files import records
from ioe._files.device_entry import Format
from ioe._files.failures import BadInput
from ioe._files.records import Kind

MOVE = "post-quantum"


def gateway_rows(authority: Authority) -> list[Row]:
    """A login key for each gateway that has none. It keeps its generation and its other keys."""
    keys, rows = authority.current_keys(), []
    for key in authority.gateways() if "pqid" in keys else ():
        held = authority.secrets_of(key)
        if held and not records.select(held, Kind.LOGIN_KEY):
            identity = Identity(authority.gateway_name(key.purpose).encode(), key.number)
            provider = records.select(keys[GATEWAY].public, Kind.LOGIN_PROVIDER)[0]
            (master_key,) = authority.secrets_of(keys["pqid"])
            held.append(founding.login_key_for(master_key, provider, identity))
            rows.append(Key.seal(authority.vault, key.purpose, key.number, key.public, held).row)
    return rows


def _suite(authority: Authority) -> int:
    if "pqid" not in authority.schemes:
        raise BadInput(
            "this fleet has no pqid, and a scheme cannot be added to a fleet",
            "Enrol its devices with a new authority that has pqid.",
        )
    return authority.current_keys()["pqid"].public[0][2]


def needs_root(authority: Authority) -> bool:
    return not authority.is_post_quantum and bool(authority.keys_in_use("root"))


def extended_root(authority: Authority, old: Root | None) -> Root:
    """It keeps its classical key, so that the other devices notice nothing."""
    suite = _suite(authority)
    rollover.check_may_replace_root(authority, old)
    return Root.make([suite], beside=old)


def begin(authority: Authority, root: Root | None) -> bool:
    """While the authority is changing. False if it lacked nothing."""
    suite, rows = _suite(authority), gateway_rows(authority)
    if not authority.is_post_quantum:
        keys, vault = authority.current_keys(), authority.vault
        old, (secret, public) = keys["bulletin"], founding.bulletin_pair([suite])
        secret, public = authority.secrets_of(old) + secret, [*old.public, *public]
        rows += [Key.seal(vault, "bulletin", old.number, public, secret).row]
        rows += [setting("moving_over", True)]
        if root is not None:
            rows.append(Key.seal(vault, "root", keys["root"].number, root.public, []).row)
            rows.append(roots.next_term(authority, (), public, root))
    if rows:
        note = authority.noted("rollover", key=MOVE, overlap=not authority.is_post_quantum)
        commit_with_bulletin(authority, [*rows, note], int(time.time()) if root else 0, True)
    return bool(rows)


def lagging(authority: Authority) -> list[str]:
    """The devices with both schemes, from before the move, that have not been issued its keys."""
    condition = """schemes LIKE '%cls%pqid%' AND format < :format AND id NOT IN
        (SELECT value FROM log, json_each(ids) WHERE deed = 'enrol' AND log.rowid >
         (SELECT max(rowid) FROM log WHERE json_extract(details, '$.key') = :key))"""
    if not authority.is_moving_over:
        return []
    return rollover.in_service(authority, condition, key=MOVE, format=Format.MOVING_OVER)


def finish(authority: Authority, force: bool) -> bool:
    """False if it was not moving over."""
    with authority.changing():
        if not authority.is_moving_over:
            return False
        if not force and (names := lagging(authority)):
            fix = "Run `ioe renew` on their requests, or leave them classical with --force."
            raise rollover.refusal_for(names, "have not moved over yet", fix)
        rows = [setting("moving_over", False), authority.noted("finish", key=MOVE)]
        commit_with_bulletin(authority, rows)
        return True
