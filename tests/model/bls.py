# SPDX-License-Identifier: Apache-2.0
"""The IETF draft's BLS signatures with minimal signature size, on arkworks and py_ecc."""

from functools import reduce
from operator import mul

from py_arkworks_bls12381 import G1Point
from py_ecc.bls import G2Basic

from model.bls12_381 import Element, decode, g2

BASIC, POP = 1, 2
TAGS = {
    BASIC: b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_",
    POP: b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_",
}
PROOF_TAG = b"BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_"


def H(tag, message):
    return Element(G1Point.hash_to_curve(message, tag))


def keygen(random):
    # KeyGen is the same whichever group holds the signatures.
    return G2Basic.KeyGen(random).to_bytes(32)


def public_key(secret_key):
    return (g2 ** int.from_bytes(secret_key)).encode()


def prove_possession(secret_key):
    return (H(PROOF_TAG, public_key(secret_key)) ** int.from_bytes(secret_key)).encode()


def sign(suite, secret_key, message):
    return (H(TAGS[suite], message) ** int.from_bytes(secret_key)).encode()


def aggregate(signatures):
    return reduce(mul, map(decode, signatures)).encode()
