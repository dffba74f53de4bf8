# SPDX-License-Identifier: Apache-2.0
"""Bulletins: signed, numbered copies of the authority's policy.

A mixed fleet's `trust.ioe` has the classical issuer and bulletin first. To rest on no classical
key, pin the pqid issuer, and apply `post-quantum.ioe`. While its root rolls over, go on giving the
old root, which alone signs that term.
"""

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
    """Returns the secret key that signs bulletins, and its public half, the issuer.

    Args:
        suite: A suite of cls, or of pqid.
    """
    key, issuer = Output("BULLETIN_KEY_MAX_SIZE"), Output("BULLETIN_ISSUER_MAX_SIZE")
    call("bulletin_keygen", RNG, key, issuer, allowed_suite(suite))
    return key.take(), issuer.take()


def issue(key: Bytes, policy: Policy, number: int) -> bytes:
    """Returns a bulletin with the policy's time and all its entries.

    Args:
        key: The secret key.
        policy: A policy that was built afresh.
        number: A number above that of every earlier bulletin. Never give one twice.
    """
    made = Output(len(policy._storage) + constant("BULLETIN_MAX_OVERHEAD"))
    call("bulletin_issue", state_of(policy), RNG, made, allowed(key), unsigned(number, "a number"))
    return made.take()


def apply(issuer: Bytes, policy: Policy, bulletin: Bytes) -> None:
    """Verifies a later bulletin, and puts it in place of the policy's last.

    Args:
        issuer: The key that signed it, or the root that signed its term.
        policy: The policy to change.
        bulletin: The bulletin.
    """
    call("bulletin_apply", state_of(policy), allowed(issuer), bulletin)


def root(policy: Policy) -> bytes | None:
    """Returns the root that the bulletin in force names, or None if the fleet has none.

    Give it as the issuer from then on.

    Args:
        policy: The policy that holds the bulletin.
    """
    try:
        call("bulletin_root", state_of(policy), found := Output("BULLETIN_ISSUER_MAX_SIZE"))
    except Error as error:
        if error.reason != "not_found":
            raise
        return None
    return found.take()


def apply_proof(policy: Policy, proof: Bytes) -> None:
    """Takes a peer's proof, which is needed if the bulletin has no room for all revoked names.

    Args:
        policy: The policy that holds the bulletin.
        proof: The peer's proof. The policy keeps only the latest, so give it just before that
            peer's signature.
    """
    call("bulletin_apply_proof", state_of(policy), proof)


def apply_lists(policy: Policy, lists: Bytes) -> None:
    """Takes all the revoked names, after their bulletin. The policy then needs no proofs.

    Args:
        policy: The policy that holds the bulletin.
        lists: The contents of the authority's `public/lists.ioe`.
    """
    for record in split(bytes(lists[HEADER_SIZE:-4])):
        if record[0] == Kind.REVOKED_NAMES:
            Tree(names_in(record)).lend_to(policy)


def number(policy: Policy) -> int:
    """Returns the number of the bulletin in force, or 0.

    Args:
        policy: The policy that holds the bulletin.
    """
    found = ffi.new("uint32_t *")
    call("bulletin_number", state_of(policy), found)
    return int(found[0])
