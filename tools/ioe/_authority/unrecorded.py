# SPDX-License-Identifier: Apache-2.0
"""After `ioe recover`, there may be devices and renewals of which the authority has no record.

All of them have generations below the authority's floor.
"""

from dataclasses import replace

from ioe._authority.askers import Asker
from ioe._authority.authority import Authority
from ioe._files.device_entry import Device
from ioe._files.suites import LOGIN_SCHEMES


def revocation_of(authority: Authority, device: Device, now: int) -> list[Device]:
    """The records that revoke every key that its id may have. None if they are all revoked."""
    known = authority.generations(device.id)
    due = [replace(each, revoked=now) for each in known if each.revoked is None]
    if device.generation < authority.floor - 1:
        # It stands for any lost generation, and for any lost expiry.
        due.append(replace(device, generation=authority.floor - 1, expires=0, revoked=now))
    return due


def holder(authority: Authority, asker: Asker, now: int) -> Device | None:
    """The record for whoever holds an authentic key of which there is no digest.

    Only under the latest key of the time in question, and those that recoveries have made since,
    until the operator replaces one as stolen.
    """
    identity, lost_under = asker.identity, authority.setting("unrecorded_under")
    keys = [key.public[0] for key in authority.all_keys() if key.purpose == "cls"]
    later = keys[: keys.index(lost_under)] if lost_under in keys else []
    is_vouched_for = asker.issuer in (lost_under, *later)
    if (
        asker.is_post_quantum
        and asker.issuer == (login := authority.current_keys()["pqid"]).public[0]
    ):
        known = authority.device(identity.name.decode(errors="replace"), identity.generation)
        # An earlier release recorded no login keys, and such a device has no other to ask with.
        has_no_other = known is not None and known.key is None and "cls" not in known.schemes
        if known and has_no_other and known.identity == identity and known.login == login.number:
            return known
        # In a mixed fleet it names the cls authority, and a new login authority unsets it.
        is_vouched_for = lost_under is not None
    if not is_vouched_for or identity.generation >= authority.floor:
        return None
    return _adopt(authority, asker, now)


def _adopt(authority: Authority, asker: Asker, now: int) -> Device | None:
    identity = asker.identity
    name = identity.name.decode(errors="replace")
    if authority.gateway_purpose(name):
        return None
    later = [each for each in authority.generations(name) if each.generation >= identity.generation]
    if revoked := [each for each in later if each.revoked is not None]:
        return revoked[0]
    if later and later[0].generation == identity.generation:
        return later[0]
    shown = {"cls": bool(asker.cls_request), "pqid": asker.is_post_quantum}
    schemes = " ".join(e for e in authority.schemes if shown.get(e, e not in LOGIN_SCHEMES))
    terms = (identity.generation, identity.rights, identity.expires, schemes)
    return Device(name, *terms, now, delivered=True, first_expires=identity.expires)
