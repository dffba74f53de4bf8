# SPDX-License-Identifier: Apache-2.0
"""Bulletins: signed, numbered copies of the authority's policy."""

from ioe import cls, login
from ioe._core import RNG, Bytes, Output, call, constant, ffi, unsigned
from ioe._policy import Policy, state_of
from ioe._research import allowed, allowed_suite

__all__ = ["apply", "issue", "keygen", "number"]


def keygen(suite: cls.Suite | login.Suite = cls.Suite.P256) -> tuple[bytes, bytes]:
    """The secret key that signs bulletins, and the public issuer. A login suite must be pqid's."""
    key, issuer = Output("BULLETIN_KEY_MAX_SIZE"), Output("BULLETIN_ISSUER_MAX_SIZE")
    call("bulletin_keygen", RNG, key, issuer, allowed_suite(suite))
    return key.take(), issuer.take()


def issue(key: Bytes, policy: Policy, number: int) -> bytes:
    """Signs a policy that was built afresh. Never give a number twice."""
    made = Output(len(policy._storage) + constant("BULLETIN_MAX_OVERHEAD"))
    call("bulletin_issue", state_of(policy), RNG, made, allowed(key), unsigned(number, "a number"))
    return made.take()


def apply(issuer: Bytes, policy: Policy, bulletin: Bytes) -> None:
    """Verifies a later bulletin, and puts it in place of the policy's last."""
    call("bulletin_apply", state_of(policy), allowed(issuer), bulletin)


def number(policy: Policy) -> int:
    """That of the bulletin in force, or 0."""
    found = ffi.new("uint32_t *")
    call("bulletin_number", state_of(policy), found)
    return int(found[0])
