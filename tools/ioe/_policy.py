# SPDX-License-Identifier: Apache-2.0
"""The time, who is revoked, and which keys are current."""

from enum import IntEnum
from typing import Any

from ioe._core import NULL, Bytes, Output, call, constant, ffi, lib, new, unsigned
from ioe._errors import Error
from ioe._identity import Identity, new_identity


class KeyRole(IntEnum):
    """What a key that a policy lists is for.

    The first three are trust anchors. Once a policy lists any key in one of those roles, whatever
    rests on a key that it does not list is refused.
    """

    AUTHORITY = lib.IOE_KEY_AUTHORITY
    GROUP = lib.IOE_KEY_GROUP
    ISSUER = lib.IOE_KEY_ISSUER
    GATEWAY = lib.IOE_KEY_GATEWAY
    PROVIDER = lib.IOE_KEY_PROVIDER


class Policy:
    """What is known of a fleet today: the time, who is revoked, and which keys are current.

    Verifiers, groups and sessions consult it at every call, so a change applies at once. Do not
    change one while another thread is in such a call.

    Args:
        time: The Unix time, or 0 if it is not known.
        capacity: How many bytes its entries may take. Past that, the policy refuses everyone.
    """

    # Kept alive for as long as the policy may point into it.
    _tree: object = None

    def __init__(self, time: int = 0, capacity: int = constant("BULLETIN_ENTRIES_MAX")) -> None:
        self._state = new("policy")
        self._storage = ffi.new("uint8_t[]", unsigned(capacity, "capacity"))
        call("policy_init", self._state, self._storage, capacity)
        self.set_time(time)

    def set_time(self, now: int) -> None:
        """Tells the policy the time. Until it has one, every identity that expires is refused.

        Args:
            now: The Unix time. An earlier one than it has changes nothing.
        """
        call("policy_set_time", self._state, unsigned(now, "the time"))

    def revoke(self, identity: Identity) -> None:
        """Refuses a name in this generation and all earlier ones.

        Args:
            identity: The name and the generation.
        """
        call("policy_revoke", self._state, new_identity(identity))

    def check(self, identity: Identity) -> None:
        """Raises RefusedError if a peer is revoked or has expired.

        Args:
            identity: The peer.
        """
        call("policy_check", self._state, new_identity(identity))

    def add_key(self, role: KeyRole, key: Bytes) -> None:
        """Lists a public key, after those already in its role.

        Args:
            role: What the key is for.
            key: The public key.
        """
        call("policy_add_key", self._state, role, key)

    def keys(self, role: KeyRole) -> list[bytes]:
        """Returns the keys that are listed in a role, with the current one first.

        Args:
            role: What the keys are for.
        """
        found: list[bytes] = []
        while True:
            key = Output("POLICY_KEY_MAX")
            try:
                call("policy_key", self._state, key, role, len(found))
            except Error as error:
                if error.reason != "not_found":
                    raise
                return found
            found.append(key.take())


def state_of(policy: Policy | None) -> Any:
    return NULL if policy is None else policy._state
