# SPDX-License-Identifier: Apache-2.0
"""The tree of revoked names that a bulletin has no room for."""

import json
from collections.abc import Mapping

from ioe._core import Bytes, Output, call, constant, ffi, pointer_to
from ioe._joined import HEADER_SIZE
from ioe._policy import Policy, state_of


def key_of(name: bytes) -> bytes:
    call("tree_key", key := Output("TREE_KEY_SIZE", exact=True), name)
    return key.take()


def names_in(record: Bytes) -> dict[bytes, int]:
    """The last revoked generation of each, from a record of revoked names."""
    return {name.encode(): last for name, last in json.loads(bytes(record[HEADER_SIZE:-4])).items()}


class Tree:
    def __init__(self, revoked: Mapping[bytes, int]) -> None:
        self.revoked = revoked
        leaves = sorted(key_of(name) + last.to_bytes(4) for name, last in revoked.items())
        self._leaves = pointer_to(b"".join(leaves))
        self._hashes = ffi.new("uint8_t[]", (2 * len(leaves) + 22) * constant("TREE_HASH_SIZE"))
        names = ffi.cast("struct ioe_tree_name *", self._leaves)
        self._state = ffi.new("struct ioe_tree *", [names, len(leaves), self._hashes])
        call("tree_build", self._state)
        self.root = bytes(self._state.root)

    def prove(self, key: bytes) -> bytes:
        call("tree_prove", self._state, proof := Output("PROOF_MAX_SIZE"), pointer_to(key))
        return proof.take()

    def lend_to(self, policy: Policy) -> None:
        """It is refused unless it is that of the policy's bulletin."""
        call("tree_lend", self._state, state_of(policy))
        policy._tree = self
