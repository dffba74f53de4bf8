# SPDX-License-Identifier: Apache-2.0
"""Compact readings, lasting sessions and commands."""

from model import cls
from model.wire import Domain, fields_of, require

STORED_SESSION, COMPACT_READING, SEALED_MESSAGE, COMMAND = 0x42, 0x49, 0x4A, 0x4C
LASTING = Domain("lasting", None)


def _challenge(signer, epoch, signed, T):
    H = signer.suite.H
    mu = H.hash("message", b"\7", epoch.to_bytes(8), tail=signed)
    return H.expand(
        (H.scalar_size + 1) // 2, "short challenge", mu, H.encode(signer.h), signer.PK, T
    )


def compact(key, epoch, counter, payload):
    signer = cls.Signer(key)
    S, hints = signer.suite, signer.PK[1:5] + bytes([epoch % 251])
    signed = S.record(COMPACT_READING, hints, counter.to_bytes(4), payload)
    t = S.H.scalar("any nonce", signer.d, signed)
    k = _challenge(signer, epoch, signed, (t * S.G).encode())
    return signed + k + S.H.encode(t + int.from_bytes(k) * S.H.decode(signer.d))


def open_compact(authority, key, epoch, reading):
    signer = cls.Signer(key)
    S, half = signer.suite, (signer.suite.scalar + 1) // 2
    hints, _, payload, k, tau = fields_of(COMPACT_READING, reading, 5, 4, None, half, S.scalar)
    Y = cls.device_point(S, signer.ID, signer.PK, *fields_of(cls.AUTHORITY, authority, S.point))
    T = S.H.decode(tau) * S.G + (S.curve.n - int.from_bytes(k)) * Y
    require(hints == signer.PK[1:5] + bytes([epoch % 251]))
    require(k == _challenge(signer, epoch, reading[: -half - S.scalar], T.encode()))
    return payload


def unseal(session, message):
    """One that the holder of that record has sent."""
    own, key, other, _ = fields_of(STORED_SESSION, session, 4, 32, 32, None)
    its_id, _, tag, c = fields_of(SEALED_MESSAGE, message, 4, 4, 16, None)
    require(
        own
        == its_id
        == LASTING.expand(4, "id", bytes(a ^ b for a, b in zip(key, other, strict=True)))
    )
    plaintext = bytes(
        a ^ b for a, b in zip(c, LASTING.expand(len(c), "stream", key, tag), strict=True)
    )
    require(tag == LASTING.expand(16, "tag", key, message[:11], plaintext))
    return plaintext


def command(key, serial, expires, target, payload, is_prefix=0):
    signer = cls.Signer(key)
    head = serial.to_bytes(8) + expires.to_bytes(4) + bytes([is_prefix, len(target)])
    signed = signer.suite.record(COMMAND, head, target, signer.ID, signer.PK, payload)
    return signed + signer.prove(bytes(32), b"\x08", b"", signed)
