# SPDX-License-Identifier: Apache-2.0
"""Both symmetric backends against OpenSSL and Wycheproof."""

import hashlib
import json
from random import Random

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from host.binding import ERRORS, UNWRITTEN, Memory
from host.scenarios import flipped


def seal(library, key, nonce, ad, plaintext):
    out = Memory(len(plaintext) + 16)
    library.call("ioe_aead_seal", Memory(key + nonce), out, ad, plaintext)
    return out.read()


def open_sealed(library, key, nonce, ad, sealed):
    out = Memory(len(sealed) - 16)
    result = library.raw("ioe_aead_open", Memory(key + nonce), out, ad, Memory(sealed), out.size)
    if result == 0:
        return out.read()
    assert ERRORS[-result] == "FORGED"
    assert set(out.read()) <= {0, *UNWRITTEN}
    return None


def test_sha256_at_every_length_around_a_block(library):
    rng = Random(1)
    for length in [*range(200), 100_000]:
        data, digest = rng.randbytes(length), Memory(32)
        library.call("probe_sha256", digest, data, rng.randint(0, length))
        assert digest.read() == hashlib.sha256(data).digest()


def test_aes_gcm_agrees_with_openssl(library):
    rng = Random(2)
    for length in [*range(100), 5000]:
        key, nonce, ad, plaintext = map(rng.randbytes, (16, 12, rng.randrange(40), length))
        sealed = seal(library, key, nonce, ad, plaintext)
        assert sealed == AESGCM(key).encrypt(nonce, plaintext, ad)
        assert open_sealed(library, key, nonce, ad, sealed) == plaintext
        damaged = flipped(sealed, rng.randrange(8 * len(sealed)))
        assert open_sealed(library, key, nonce, ad, damaged) is None


def test_wycheproof_aes_gcm(library, public_vectors):
    groups = json.loads(public_vectors("wycheproof/aes_gcm_test.json"))["testGroups"]
    # The only key, nonce and tag sizes that the library has.
    ours = [g for g in groups if (g["keySize"], g["ivSize"], g["tagSize"]) == (128, 96, 128)]
    cases = [case for group in ours for case in group["tests"]]
    assert {case["result"] for case in cases} == {"valid", "invalid"}
    for case in cases:
        key, nonce, ad, plaintext, c, tag = (
            bytes.fromhex(case[name]) for name in ("key", "iv", "aad", "msg", "ct", "tag")
        )
        valid = case["result"] == "valid"
        assert open_sealed(library, key, nonce, ad, c + tag) == (plaintext if valid else None)
        assert (seal(library, key, nonce, ad, plaintext) == c + tag) == valid
