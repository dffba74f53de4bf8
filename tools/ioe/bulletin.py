# SPDX-License-Identifier: Apache-2.0
"""Bulletins: signed, numbered copies of the authority's policy."""

from ioe import cls, login
from ioe._core import RNG, Bytes, Output, call, constant, ffi, unsigned
from ioe._errors import Error
from ioe._joined import HEADER_SIZE, split
from ioe._native.record_types import Kind
from ioe._policy import Policy, state_of
from ioe._research import allowed, allowed_suite
from ioe._tree import Tree, names_in

__all__ = ["apply", "apply_lists", "apply_proof", "issue", "keygen", "number", "root"]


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


def root(policy: Policy) -> bytes | None:
    """That of the bulletin in force, if the fleet has one. Give it as the issuer from then on."""
    try:
        call("bulletin_root", state_of(policy), found := Output("BULLETIN_ISSUER_MAX_SIZE"))
    except Error as error:
        if error.reason != "not_found":
            raise
        return None
    return found.take()


def apply_proof(policy: Policy, proof: Bytes) -> None:
    """A peer's, just before its signature, where the bulletin has no room for all revoked names."""
    call("bulletin_apply_proof", state_of(policy), proof)


def apply_lists(policy: Policy, lists: Bytes) -> None:
    """The contents of public/lists.ioe, after its bulletin. The policy then needs no proofs."""
    for record in split(bytes(lists[HEADER_SIZE:-4])):
        if record[0] == Kind.REVOKED_NAMES:
            Tree(names_in(record)).lend_to(policy)


def number(policy: Policy) -> int:
    """That of the bulletin in force, or 0."""
    found = ffi.new("uint32_t *")
    call("bulletin_number", state_of(policy), found)
    return int(found[0])
