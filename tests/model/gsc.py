# SPDX-License-Identifier: Apache-2.0
"""gsc for one receiver. `gr` is the equations' g'."""

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from model.bls12_381 import ORDER, decode, g, g2, pair
from model.wire import Domain, Identity, fields_of, record, require

H = Domain("gsc-bls12381", ORDER)
MANAGER_KEY, GROUP_KEY, MEMBER_KEY, ROSTER_ENTRY, REVOCATION, RECEIVER_KEY, DESTINATION_KEY = range(
    0x20, 0x27
)
MESSAGE = 0x28
SCALAR, G1, G2 = 32, 48, 96
HEADER = record(MESSAGE)


def setup(random):
    s = H.scalar("manager", random)
    P = (g2**s).encode()
    return record(MANAGER_KEY, H.encode(s), P), record(GROUP_KEY, P)


def join(random, manager_key, identity):
    s, P = fields_of(MANAGER_KEY, manager_key, SCALAR, G2)
    id_ = H.scalar("member", s, random, identity.encode())
    sk = g ** pow(H.decode(s) + id_, -1, ORDER)
    fingerprint, padded = H.expand(8, "fingerprint", P), identity.encode().ljust(77, b"\0")
    return (
        record(MEMBER_KEY, H.encode(id_), sk.encode(), P),
        record(ROSTER_ENTRY, fingerprint, H.encode(id_), padded),
    )


def receiver_keygen(random):
    sk_w = H.scalar("receiver", random)
    pk_w = (g**sk_w).encode()
    return record(RECEIVER_KEY, H.encode(sk_w), pk_w), record(DESTINATION_KEY, pk_w)


def content_key(shared, gr, pk_w):
    """The AEAD, its nonce, and com."""
    K = H.hash("shared", shared.encode(), gr.encode(), pk_w)
    material = H.expand(60, "content", K, gr.encode())
    return AESGCM(material[:16]), material[16:28], material[28:]


def challenge(P, points, ad, com, c):
    return H.scalar("challenge", P, *(point.encode() for point in points), HEADER, ad, b"", com, c)


def prove(P, gr, A, B, id_, r, rho1, rho2, ad, com, c):
    e = challenge(P, (gr, A, B, A**rho1, g**rho2), ad, com, c)
    scalars = map(H.encode, (e, rho1 + e * id_, rho2 - e * r))
    return record(MESSAGE, gr.encode(), A.encode(), B.encode(), *scalars, com, c)


def encrypt(r, gr, pk_w, ad, plaintext):
    aead, nonce, com = content_key(decode(pk_w) ** r, gr, pk_w)
    return com, aead.encrypt(nonce, plaintext, ad)


def signcrypt(random, member_key, destination_key, ad, plaintext):
    id_, sk, P = fields_of(MEMBER_KEY, member_key, SCALAR, G1, G2)
    (pk_w,) = fields_of(DESTINATION_KEY, destination_key, G1)
    seed = H.hash("seed", id_, sk, random, P, HEADER, ad, pk_w, plaintext)
    r, rho1, rho2 = (H.scalar(label, seed) for label in ("r", "rho1", "rho2"))
    gr, A, id_ = g**r, decode(sk) ** r, H.decode(id_)
    return prove(P, gr, A, A**-id_, id_, r, rho1, rho2, ad, *encrypt(r, gr, pk_w, ad, plaintext))


def message_fields(message):
    """g', A, B, e, s1, s2, com, c"""
    return fields_of(MESSAGE, message, G1, G1, G1, SCALAR, SCALAR, SCALAR, 32, None)


def verify(group_key, ad, message):
    (P,) = fields_of(GROUP_KEY, group_key, G2)
    *points, e, s1, s2, com, c = message_fields(message)
    (gr, A, B), (e, s1, s2) = map(decode, points), map(H.decode, (e, s1, s2))
    require(e == challenge(P, (gr, A, B, A**s1 * B**e, g**s2 * gr**e), ad, com, c))
    require(pair(B * gr, g2) == pair(A, decode(P)))
    return gr, A, B, com, c


def unsigncrypt(group_key, revocations, receiver_key, ad, message):
    gr, A, B, com, c = verify(group_key, ad, message)
    for revocation in revocations:
        require(A ** -H.decode(fields_of(REVOCATION, revocation, 8, SCALAR)[1]) != B)
    sk_w, pk_w = fields_of(RECEIVER_KEY, receiver_key, SCALAR, G1)
    aead, nonce, expected_com = content_key(gr ** H.decode(sk_w), gr, pk_w)
    require(com == expected_com)
    return aead.decrypt(nonce, c, ad)


def trace(group_key, roster, ad, message):
    _, A, B, _, _ = verify(group_key, ad, message)
    for position, entry in enumerate(roster):
        _, id_, identity = fields_of(ROSTER_ENTRY, entry, 8, SCALAR, 77)
        if A ** -H.decode(id_) == B:
            return Identity.decode(identity), position
    return None


def revoke(roster_entry):
    return record(REVOCATION, *fields_of(ROSTER_ENTRY, roster_entry, 8, SCALAR, 77)[:2])
