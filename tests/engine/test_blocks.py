# SPDX-License-Identifier: Apache-2.0
"""Each block of the RTL, through the bus, against Python's integers, OpenSSL and the model."""

import hashlib
import shutil
import subprocess
from itertools import product
from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from generate.engine.outputs import ALL_CLOCKS
from lab.engine import rtl
from lab.engine.model import MAP, Engine
from model.bls12_381 import P
from model.curves import P160, P256, P384

MODULI = [(P, 24), (P256.p, 16), (P256.n, 16), (P384.p, 24), (P160.p, 12), (2**384 - 1, 24)]
MODULI += [(2**383 + 1, 24), (3, 24), (0xFFFF, 1), (Random(1).getrandbits(320) | 1, 20)]


def little(data):
    return int.from_bytes(data, "little")


def edges_of(modulus):
    """They carry through every digit, fill every column, or need a correction only just."""
    top, ones = modulus.bit_length(), 2**384 - 1
    patterns = [0, 1, 2, modulus - 1, modulus - 2, modulus // 2, modulus // 2 + 1, 2 ** (top - 1)]
    patterns += [2 ** (top - 1) - 1, ones // 0x10001, ones // 0xFFFF, ones // 3, 2**192 - 1]
    return sorted({each % modulus for each in patterns})


def wrong_field_results(engine):
    draw = Random(2).randrange
    for modulus, digits in MODULI:
        engine.set_modulus(modulus, digits)
        pairs = [*product(edges_of(modulus), repeat=2)]
        for a, b in pairs + [(draw(modulus), draw(modulus)) for _ in range(100)]:
            engine.put(MAP.ROW_P, [a])
            engine.put(MAP.ROW_Q, [b])
            engine.do("FIELD")
            expected = (a * b * pow(2, -16 * digits, modulus), a + b, a - b)
            if engine.get(MAP.ROW_P, 3) != [each % modulus for each in expected]:
                yield modulus, a, b


def test_products_sums_and_differences_under_any_modulus():
    assert list(wrong_field_results(Engine())) == []


def test_a_lost_carry_in_one_column_of_the_multiplier_is_found(tmp_path):
    sound = rtl.RTL / "ioe_engine_multiplier.v"
    text = sound.read_text()
    faulty = text.replace(
        "increased[i][33:16]", "{i != 13 ? increased[i][33:32] : 2'b0, increased[i][31:16]}"
    )
    assert faulty != text
    (tmp_path / sound.name).write_text(faulty)
    others = [each for each in rtl.sources() if each != sound]
    rtl.build([*others, tmp_path / sound.name], tmp_path / "faulty.so")
    assert next(wrong_field_results(Engine(tmp_path / "faulty.so")), None)


def test_sha256_takes_a_block_in_66_clocks():
    engine, draw = Engine(), Random(3).randbytes
    primes = (2, 3, 5, 7, 11, 13, 17, 19)
    initial = sum(int(prime**0.5 % 1 * 2**32) << 32 * at for at, prime in enumerate(primes))
    for message in [b"", bytes(119), b"\xff" * 183, *map(draw, range(1, 200, 7))]:
        padded = (
            message + b"\x80" + bytes(-(len(message) + 9) % 64) + (8 * len(message)).to_bytes(8)
        )
        engine.write(MAP.SHA_STATE, initial, 8)
        for at in range(0, len(padded), 64):
            engine.write(MAP.SHA_BLOCK, little(padded[at : at + 64]), 16)
            assert engine.do("SHA256") == ALL_CLOCKS["SHA256"] == 66
        digest = b"".join(engine.read(MAP.SHA_STATE + 4 * at).to_bytes(4) for at in range(8))
        assert digest == hashlib.sha256(message).digest()


def through(engine, command, data):
    output = b""
    for at in range(0, len(data), 16):
        engine.write(MAP.AES_BLOCK, little(data[at : at + 16]), 4)
        assert engine.do(command) == ALL_CLOCKS[command]
        output += engine.read(MAP.AES_BLOCK, 4).to_bytes(16, "little")
    return output


def test_cbc_both_ways():
    engine, draw = Engine(), Random(4).randbytes
    # Under the first key, the first round puts every byte through every S-box.
    every_byte = b"".join(bytes([each]) * 16 for each in range(256))
    cases = [(bytes(16), bytes(16), every_byte), (b"\xff" * 16, b"\xff" * 16, b"\xff" * 32)]
    for key, vector, plaintext in cases + [(draw(16), draw(16), draw(64)) for _ in range(100)]:
        ciphertext = Cipher(algorithms.AES(key), modes.CBC(vector)).encryptor().update(plaintext)
        engine.write(MAP.AES_KEY, little(key), 4)
        engine.write(MAP.AES_CHAIN, little(vector), 4)
        assert through(engine, "CBC_ENCRYPT", plaintext) == ciphertext
        engine.write(MAP.AES_CHAIN, little(vector), 4)
        assert through(engine, "CBC_DECRYPT", ciphertext) == plaintext


@pytest.mark.parametrize("count", [0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF])
def test_the_counter_carries_within_its_last_32_bits(count):
    engine, key, nonce = Engine(), bytes(range(16)), b"\xff" * 12
    engine.write(MAP.AES_KEY, little(key), 4)
    engine.write(MAP.AES_CHAIN, little(nonce + count.to_bytes(4)), 4)
    counters = b"".join(nonce + ((count + step) % 2**32).to_bytes(4) for step in range(2))
    expected = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(counters)
    assert through(engine, "CTR", bytes(32)) == expected


def test_icarus_runs_each_block(tmp_path):
    bench = shutil.copy(rtl.ROOT / "tests/engine/smoke.v", tmp_path)
    program = tmp_path / "smoke"
    command = ["iverilog", "-g2005", f"-I{rtl.FOLDER}", "-o", program, bench, *rtl.sources()]
    subprocess.run(command, check=True)
    lines = subprocess.check_output(["vvp", program], text=True).split()
    key, block = bytes(range(16)), bytes(16)
    assert lines[:3] == [
        hashlib.sha256(b"").hexdigest(),
        Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)[::-1].hex(),
        f"{(P - 2) * (P - 3) * pow(2, -384, P) % P:096x}",
    ]
