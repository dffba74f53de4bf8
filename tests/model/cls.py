# SPDX-License-Identifier: Apache-2.0
"""cls. `random` stands for the 32 bytes that the library draws in the same call."""

from model.curves import P160, P192, P256, P384
from model.wire import Domain, Identity, encode_name, fields_of, record, require

MASTER_KEY, AUTHORITY, PENDING, REQUEST, RESPONSE, KEY = range(0x10, 0x16)
PUBLIC_KEY, SIGNATURE = 0x18, 0x19
USER_MESSAGE, INITIATOR, RESPONDER, BULLETIN, READING, EPOCH, RENEWAL = (
    bytes([i]) for i in range(7)
)


class Suite:
    def __init__(self, number, curve, digest):
        self.number, self.curve, self.G = number, curve, curve.G
        self.H = Domain(f"cls-{curve.name}", curve.n, digest)
        self.scalar, self.point = self.H.scalar_size, 1 + curve.size

    def record(self, kind, *fields):
        return record(kind, *fields, suite=self.number)

    def key_pair(self, label, random, secret_kind, public_kind):
        s = self.H.scalar(label, random)
        M = (s * self.G).encode()
        return self.record(secret_kind, self.H.encode(s), M), self.record(public_kind, M)

    def challenge(self, mu, h, PK, T):
        return self.H.scalar("challenge", mu, self.H.encode(h), PK, T)

    def prove(self, random, d, h, PK, purpose, ad, message):
        """T and tau."""
        H = self.H
        mu = H.hash("message", purpose, ad, tail=message)
        t = H.scalar("nonce", d, random, mu, H.encode(h), PK)
        T = (t * self.G).encode()
        return T + H.encode(t + self.challenge(mu, h, PK, T) * H.decode(d))


SUITES = {
    1: Suite(1, P256, "sha256"),
    2: Suite(2, P384, "sha3_512"),
    3: Suite(3, P192, "sha3_512"),
    4: Suite(4, P160, "sha3_512"),
}
H, challenge = SUITES[1].H, SUITES[1].challenge


def suite_of(data):
    return SUITES[data[2]]


class Signer:
    def __init__(self, key):
        S = self.suite = suite_of(key)
        self.ID, self.PK, self.d, M = fields_of(KEY, key, None, S.point, S.scalar, S.point)
        self.h = S.H.scalar("identity", self.ID, self.PK, M)

    def prove(self, random, purpose, ad, message):
        return self.suite.prove(random, self.d, self.h, self.PK, purpose, ad, message)


def setup(random, suite=1):
    return SUITES[suite].key_pair("master", random, MASTER_KEY, AUTHORITY)


def request(random, authority, name):
    S = suite_of(authority)
    (M,) = fields_of(AUTHORITY, authority, S.point)
    x, name = S.H.scalar("device", random), encode_name(name)
    return S.record(PENDING, name, S.H.encode(x), M), S.record(REQUEST, name, (x * S.G).encode())


def issue(random, master_key, request, identity):
    S = suite_of(master_key)
    s, M = fields_of(MASTER_KEY, master_key, S.scalar, S.point)
    name, X = fields_of(REQUEST, request, None, S.point)
    require(name == encode_name(identity.name))
    ID = identity.encode()
    r = S.H.scalar("issue", s, random, M, ID, X)
    PK = (S.curve.decode(X) + r * S.G).encode()
    h = S.H.scalar("identity", ID, PK, M)
    return S.record(RESPONSE, ID, PK, S.H.encode(r + h * S.H.decode(s)))


def device_point(S, ID, PK, M):
    return S.curve.decode(PK) + S.H.scalar("identity", ID, PK, M) * S.curve.decode(M)


def accept(pending, response):
    S = suite_of(pending)
    _, x, M = fields_of(PENDING, pending, None, S.scalar, S.point)
    ID, PK, s_i = fields_of(RESPONSE, response, None, S.point, S.scalar)
    d = S.H.decode(x) + S.H.decode(s_i)
    require(d * S.G == device_point(S, ID, PK, M))
    return S.record(KEY, ID, PK, S.H.encode(d), M)


def public_key(key):
    signer = Signer(key)
    return signer.suite.record(PUBLIC_KEY, signer.ID, signer.PK)


def sign(random, key, ad, message, purpose=USER_MESSAGE):
    return suite_of(key).record(SIGNATURE, Signer(key).prove(random, purpose, ad, message))


def verify(authority, public_key, signature, ad, message):
    S = suite_of(authority)
    (M,) = fields_of(AUTHORITY, authority, S.point)
    ID, PK = fields_of(PUBLIC_KEY, public_key, None, S.point)
    T, tau = fields_of(SIGNATURE, signature, S.point, S.scalar)
    mu = S.H.hash("message", USER_MESSAGE, ad, tail=message)
    k = S.challenge(mu, S.H.scalar("identity", ID, PK, M), PK, T)
    require(S.H.decode(tau) * S.G == S.curve.decode(T) + k * device_point(S, ID, PK, M))
    return Identity.decode(ID)
