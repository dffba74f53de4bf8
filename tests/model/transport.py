# SPDX-License-Identifier: Apache-2.0
"""Bulletins, epoch announcements, signed readings, renewals and the replay cache's records."""

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from model import cls, gsc
from model.wire import Domain, fields_of, record

BULLETIN_KEY, ISSUER, REPLAY_EPOCHS, REPLAY_ENTRY = range(0x50, 0x54)
BULLETIN, ANNOUNCEMENT, SIGNED_READING = range(0x58, 0x5B)
RENEWAL_REQUEST, PARCEL = 0x68, 0x69
AUTHORITY_ROLE, GROUP_ROLE, ISSUER_ROLE, GATEWAY_ROLE, PROVIDER_ROLE = range(1, 6)


def keygen(random, suite=1):
    return cls.SUITES[suite].key_pair("bulletin", random, BULLETIN_KEY, ISSUER)


def entry(kind, value):
    return bytes([kind]) + len(value).to_bytes(2) + value


def sign_entries(random, key, number, issued, entries, purpose=cls.BULLETIN):
    S = cls.suite_of(key)
    d, PK = fields_of(BULLETIN_KEY, key, S.scalar, S.point)
    body = S.record(BULLETIN, number.to_bytes(4), issued.to_bytes(4), entries)
    return body + S.prove(random, d, 0, PK, purpose, b"", body)


def bulletin(random, key, number, issued, revoked=(), revocations=(), keys=()):
    """`revocations` are gsc's, and `keys` are pairs of a role and a key."""
    entries = [
        *(entry(1, each.generation.to_bytes(4) + each.name) for each in revoked),
        *(entry(2, *fields_of(gsc.REVOCATION, each, 40)) for each in revocations),
        *(entry(0x10 + role, each) for role, each in keys),
    ]
    return sign_entries(random, key, number, issued, b"".join(entries))


def announce(random, key, epoch, time=0, number=0):
    signer, news = cls.Signer(key), epoch.to_bytes(8) + time.to_bytes(4) + number.to_bytes(4)
    body = signer.suite.record(ANNOUNCEMENT, news, signer.ID, signer.PK)
    return body + signer.prove(random, cls.EPOCH, b"", body)


def sign_reading(random, key, epoch, counter, ad, payload, purpose=cls.READING):
    signer = cls.Signer(key)
    fields = (epoch.to_bytes(8), counter.to_bytes(4), signer.ID, signer.PK, payload)
    body = signer.suite.record(SIGNED_READING, *fields)
    return body + signer.prove(random, purpose, ad, body)


def signcrypt_reading(random, member_key, epoch, destinations, ad, payload):
    return gsc.signcrypt(random, member_key, destinations, ad, payload, epoch)


def renewal_request(random, key, authority, pending, purpose=cls.RENEWAL):
    signer = cls.Signer(key)
    S = signer.suite
    (M,) = fields_of(cls.AUTHORITY, authority, S.point)
    _, x, _ = fields_of(cls.PENDING, pending, None, S.scalar, S.point)
    body = S.record(RENEWAL_REQUEST, signer.ID, signer.PK, M, (S.H.decode(x) * S.G).encode())
    return body + signer.prove(random, purpose, b"", body)


def seal_parcel(random, master_key, request, contents):
    S = cls.suite_of(master_key)
    s, M = fields_of(cls.MASTER_KEY, master_key, S.scalar, S.point)
    name, X = fields_of(cls.REQUEST, request, None, S.point)
    head = S.record(PARCEL, name, X, S.H.expand(16, "salt", s, random, X, contents))
    z = (S.H.decode(s) * S.curve.decode(X)).encode()[1:]
    key = S.H.expand(28, "parcel", z, M, head)
    return head + AESGCM(key[:16]).encrypt(key[16:], contents, None)


def replay_slots(authority, epoch, ad, reading):
    """A cache of three slots, created in that epoch, once it has accepted a signed reading."""
    source = reading[15 : 28 + reading[15] + cls.suite_of(authority).point]
    digest = Domain("replay", None).hash("source", source)[:16]
    return (
        record(REPLAY_EPOCHS, epoch.to_bytes(8) * 2, (3).to_bytes(4), bytes(16)),
        record(REPLAY_ENTRY, epoch.to_bytes(8), digest, reading[11:15], (1).to_bytes(8)),
        record(REPLAY_ENTRY, bytes(36)),
    )
