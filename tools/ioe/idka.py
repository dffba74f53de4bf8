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
    """A node begins handshakes, and a server answers them. One key cannot do both."""

    NODE = lib.IOE_IDKA_NODE
    SERVER = lib.IOE_IDKA_SERVER


def setup() -> bytes:
    """Creates an authority, and returns its secret master key. There is no public one."""
    master_key = Output("IDKA_MASTER_KEY_SIZE", exact=True)
    call("idka_setup", RNG, master_key)
    return master_key.take()


def extract(master_key: Bytes, role: Role, identity: Identity) -> bytes:
    """Returns an identity's secret key, which is always the same.

    Args:
        master_key: The authority's secret.
        role: Which side of a handshake the key is for.
        identity: Who is to hold it.
    """
    key = Output("IDKA_KEY_MAX_SIZE")
    call("idka_extract", key, master_key, role, new_identity(identity))
    return key.take()


def connect(
    node_key: Bytes, server_name: Bytes, policy: Policy | None = None, *, ad: Bytes = b""
) -> Handshake:
    """Starts a handshake with a server.

    Args:
        node_key: This device's key.
        server_name: The name that the server must prove.
        policy: Says who is revoked or has expired.
        ad: Associated data, which both sides must give alike.
    """
    node = new("idka_node")
    call("idka_node_load", node, node_key)
    arguments = (node, state_of(policy), RNG, server_name, ad)
    return Handshake("idka_connect", *arguments, lent=(node, policy))


def listen(server_key: Bytes, policy: Policy | None = None, *, ad: Bytes = b"") -> Handshake:
    """Prepares to answer one node.

    Args:
        server_key: This device's key.
        policy: Says who is revoked or has expired.
        ad: Associated data, which both sides must give alike.
    """
    server = new("idka_server")
    call("idka_server_load", server, server_key)
    return Handshake("idka_listen", server, state_of(policy), RNG, ad, lent=(server, policy))
