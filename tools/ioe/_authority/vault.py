# SPDX-License-Identifier: Apache-2.0
"""Encryption under a random key, which is itself stored under the passphrase."""

import os
import struct
import unicodedata

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from ioe._files.failures import Unavailable

NONCE_SIZE, TAG_SIZE, KEY_SIZE = 12, 16, 32
# A salt, then Argon2id's passes, lanes and KiB of memory.
COSTS = struct.Struct(">16sBBI")
# RFC 9106's second recommendation.
PASSES, LANES, MEMORY = 3, 4, 1 << 16
LOCK_SIZE = COSTS.size + NONCE_SIZE + KEY_SIZE + TAG_SIZE


class Vault:
    def __init__(self, key: bytes | None = None) -> None:
        self._key = key or os.urandom(KEY_SIZE)
        self._cipher = AESGCM(self._key)

    def seal(self, label: bytes, plaintext: bytes) -> bytes:
        """The label says where it belongs, so that it opens nowhere else."""
        nonce = os.urandom(NONCE_SIZE)
        return nonce + self._cipher.encrypt(nonce, plaintext, label)

    def open(self, label: bytes, sealed: bytes) -> bytes | None:
        try:
            return self._cipher.decrypt(sealed[:NONCE_SIZE], sealed[NONCE_SIZE:], label)
        except (InvalidTag, ValueError):
            return None

    def lock(self, passphrase: str) -> bytes:
        costs = COSTS.pack(os.urandom(16), PASSES, LANES, MEMORY)
        return costs + _stretch(passphrase, costs).seal(costs, self._key)

    @classmethod
    def unlock(cls, lock: bytes, passphrase: str, variable: str = "IOE_PASSPHRASE") -> "Vault":
        costs = lock[: COSTS.size]
        key = _stretch(passphrase, costs).open(costs, lock[COSTS.size :])
        if key is None:
            raise Unavailable(
                "the passphrase is wrong",
                f"Type it again, or correct {variable} or its file.",
                reason="passphrase",
            )
        return cls(key)


def _stretch(passphrase: str, costs: bytes) -> Vault:
    salt, passes, lanes, memory = COSTS.unpack(costs.ljust(COSTS.size, b"\0"))
    # Damage must not cost hours, or all the memory.
    if not (1 <= passes <= 16 and 1 <= lanes <= 16 and 8 * lanes <= memory <= 1 << 21):
        raise Unavailable("the stored key is damaged", "Restore a sound backup, in a new folder.")
    kdf = Argon2id(salt=salt, length=KEY_SIZE, iterations=passes, lanes=lanes, memory_cost=memory)
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return Vault(kdf.derive(typed))
