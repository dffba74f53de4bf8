# SPDX-License-Identifier: Apache-2.0
"""After `ioe recover`, there may be devices and renewals of which the authority has no record.

All of them have generations below the authority's floor.
"""

from dataclasses import replace

from ioe import Identity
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


def adopt(authority: Authority, identity: Identity, issuer: bytes, now: int) -> Device | None:
    """The record for the holder of an authentic cls key that may have been issued and lost.

    Only under the latest key of the lost time, and until the operator replaces that as stolen.
    """
    if issuer != authority.setting("unrecorded_under") or identity.generation >= authority.floor:
        return None
    name = identity.name.decode(errors="replace")
    if authority.gateway_purpose(name):
        return None
    later = [each for each in authority.generations(name) if each.generation >= identity.generation]
    if revoked := [each for each in later if each.revoked is not None]:
        return revoked[0]
    if later and later[0].generation == identity.generation:
        return later[0]
    schemes = " ".join(each for each in authority.schemes if each not in LOGIN_SCHEMES)
    terms = (identity.generation, identity.rights, identity.expires, schemes)
    return Device(name, *terms, now, delivered=True, first_expires=identity.expires)
