# SPDX-License-Identifier: Apache-2.0
"""Identity-based key agreement: a node needs only its key and the server's name.

The authority computes every key, so it can pose as anyone. It cannot read recorded sessions.
"""

from enum import IntEnum

from ioe._core import RNG, Bytes, Output, call, lib, new
from ioe._identity import Identity, new_identity
from ioe._policy import Policy, state_of
from ioe._session import Handshake

__all__ = ["Role", "connect", "extract", "listen", "setup"]


class Role(IntEnum):
    NODE = lib.IOE_IDKA_NODE
    SERVER = lib.IOE_IDKA_SERVER


def setup() -> bytes:
    """The secret master key. There is no public one."""
    master_key = Output("IDKA_MASTER_KEY_SIZE", exact=True)
    call("idka_setup", RNG, master_key)
    return master_key.take()


def extract(master_key: Bytes, role: Role, identity: Identity) -> bytes:
    """The identity's secret key, which is always the same."""
    key = Output("IDKA_KEY_MAX_SIZE")
    call("idka_extract", key, master_key, role, new_identity(identity))
    return key.take()


def connect(
    node_key: Bytes, server_name: Bytes, policy: Policy | None = None, *, ad: Bytes = b""
) -> Handshake:
    node = new("idka_node")
    call("idka_node_load", node, node_key)
    arguments = (node, state_of(policy), RNG, server_name, ad)
    return Handshake("idka_connect", *arguments, lent=(node, policy))


def listen(server_key: Bytes, policy: Policy | None = None, *, ad: Bytes = b"") -> Handshake:
    """Prepares to answer one node."""
    server = new("idka_server")
    call("idka_server_load", server, server_key)
    return Handshake("idka_listen", server, state_of(policy), RNG, ad, lent=(server, policy))
