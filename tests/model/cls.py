# SPDX-License-Identifier: Apache-2.0
"""cls on P-256. `random` stands for the 32 bytes that the library draws in the same call."""

from model.p256 import G, N, Point
from model.wire import Domain, Identity, encode_name, fields_of, record, require

H = Domain("cls-p256", N)
MASTER_KEY, AUTHORITY, PENDING, REQUEST, RESPONSE, KEY = range(0x10, 0x16)
PUBLIC_KEY, SIGNATURE = 0x18, 0x19
SCALAR, POINT = 32, 33
USER_MESSAGE = b"\0"


def setup(random):
    s = H.scalar("master", random)
    M = (s * G).encode()
    return record(MASTER_KEY, H.encode(s), M), record(AUTHORITY, M)


def request(random, authority, name):
    (M,) = fields_of(AUTHORITY, authority, POINT)
    x = H.scalar("device", random)
    name = encode_name(name)
    return record(PENDING, name, H.encode(x), M), record(REQUEST, name, (x * G).encode())


def issue(random, master_key, request, identity):
    s, M = fields_of(MASTER_KEY, master_key, SCALAR, POINT)
    name, X = fields_of(REQUEST, request, None, POINT)
    require(name == encode_name(identity.name))
    ID = identity.encode()
    r = H.scalar("issue", s, random, M, ID, X)
    PK = (Point.decode(X) + r * G).encode()
    h = H.scalar("identity", ID, PK, M)
    return record(RESPONSE, ID, PK, H.encode(r + h * H.decode(s)))


def accept(pending, response):
    _, x, M = fields_of(PENDING, pending, None, SCALAR, POINT)
    ID, PK, s_i = fields_of(RESPONSE, response, None, POINT, SCALAR)
    d = H.decode(x) + H.decode(s_i)
    require(d * G == Point.decode(PK) + H.scalar("identity", ID, PK, M) * Point.decode(M))
    return record(KEY, ID, PK, H.encode(d), M)


def public_key(key):
    ID, PK, _, _ = fields_of(KEY, key, None, POINT, SCALAR, POINT)
    return record(PUBLIC_KEY, ID, PK)


def challenge(mu, h, PK, T):
    return H.scalar("challenge", mu, H.encode(h), PK, T)


def sign(random, key, ad, message, purpose=USER_MESSAGE):
    ID, PK, d, M = fields_of(KEY, key, None, POINT, SCALAR, POINT)
    h = H.scalar("identity", ID, PK, M)
    mu = H.hash("message", purpose, ad, tail=message)
    t = H.scalar("nonce", d, random, mu, H.encode(h), PK)
    T = (t * G).encode()
    return record(SIGNATURE, T, H.encode(t + challenge(mu, h, PK, T) * H.decode(d)))


def verify(authority, public_key, signature, ad, message):
    (M,) = fields_of(AUTHORITY, authority, POINT)
    ID, PK = fields_of(PUBLIC_KEY, public_key, None, POINT)
    T, tau = fields_of(SIGNATURE, signature, POINT, SCALAR)
    h = H.scalar("identity", ID, PK, M)
    k = challenge(H.hash("message", USER_MESSAGE, ad, tail=message), h, PK, T)
    require(H.decode(tau) * G == Point.decode(T) + k * (Point.decode(PK) + h * Point.decode(M)))
    return Identity.decode(ID)
