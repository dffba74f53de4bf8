# SPDX-License-Identifier: Apache-2.0
"""ML-DSA, ML-KEM and Keccak on the Cortex-M4's assembly: their results, and constant time."""

import hashlib
import json
import re
import struct
import subprocess
from collections import Counter, defaultdict
from functools import cache
from random import Random

import pytest

from lab.bench.tracer import INPUT_SIZE, printed_by, trace
from lab.checkout import BUILD
from model import pq

BUILT = BUILD / "cortex-m4-logins"
SHAKE, KERNEL, SAMPLE, SIGN, VERIFY, EXCHANGE, DECAPSULATE = range(7)
KEM_Q, DSA_Q = 3329, 8380417


def run(calls):
    """The output of each call, which is its operation, its variant and its inputs."""
    batches = [bytearray()]
    for operation, variant, *inputs in calls:
        fields = (len(each).to_bytes(2) + each for each in [*inputs, b"", b""][:3])
        encoded = bytes([operation, variant]) + b"".join(fields)
        if len(batches[-1]) + len(encoded) >= INPUT_SIZE:
            batches.append(bytearray())
        batches[-1] += encoded
    elf = BUILT / "tests/firmware/pq_calls.elf"
    lines = [line for batch in batches for line in printed_by(elf, given=batch)]
    text = "".join(line for line in lines if not line.startswith("WARNING"))
    return [*map(bytes.fromhex, text.split(",")[:-1])]


def test_keccak_agrees_with_openssl():
    rng = Random(1)
    messages = [*map(rng.randbytes, range(171)), bytes(400), b"\xff" * 400]
    hashes = [
        (data, new(data)) for data in messages for new in (hashlib.shake_128, hashlib.shake_256)
    ]
    outputs = run((SHAKE, oracle.block_size, data) for data, oracle in hashes)
    assert outputs == [oracle.digest(200) for _, oracle in hashes]


@cache
def powers(q):
    """Of each point at which FIPS 203 or 204 evaluates a polynomial."""
    root, bits = (17, 7) if q == KEM_Q else (1753, 8)
    points = (pow(root, 2 * int(f"{i:0{bits}b}"[::-1], 2) + 1, q) for i in range(1 << bits))
    return [[pow(point, j, q) for j in range(1 << bits)] for point in points]


def ntt(q, a):
    """By its definition. ML-KEM's takes the even and the odd coefficients apart."""
    step = 256 // len(powers(q))
    parts = [a[start::step] for start in range(step)]
    return [sum(map(int.__mul__, row, part)) % q for row in powers(q) for part in parts]


def polynomials(bound, seed=2):
    """The sums of each layer are largest where the signs follow one bit of the index."""
    rng = Random(seed)
    edges = [[bound * (-1) ** (i >> bit & 1) for i in range(256)] for bit in range(9)]
    edges += [[-bound] * 256, [0] * 256, [rng.choice((-bound, bound)) for _ in range(256)]]
    return edges + [[rng.randint(-bound, bound) for _ in range(256)] for _ in range(8)]


def run_kernel(variant, q, *operands):
    layout = struct.Struct("<256h" if q == KEM_Q else "<256i")
    packed = ([layout.pack(*each) for each in call] for call in zip(*operands, strict=True))
    return [*map(layout.unpack, run((KERNEL, variant, *call) for call in packed))]


@pytest.mark.parametrize(("variant", "q"), [(0, KEM_Q), (2, DSA_Q)])
def test_the_ntt_is_the_standards(variant, q):
    given = polynomials(q - 1)
    for a, found in zip(given, run_kernel(variant, q, given), strict=True):
        assert [each % q for each in found] == ntt(q, a)
        assert max(map(abs, found)) < 8 * q


@pytest.mark.parametrize(
    ("variant", "q", "bound", "radix"), [(1, KEM_Q, 2**15 - 1, 2**16), (3, DSA_Q, DSA_Q - 1, 2**32)]
)
def test_the_inverse_undoes_it(variant, q, bound, radix):
    given = polynomials(bound)
    for a, found in zip(given, run_kernel(variant, q, given), strict=True):
        assert ntt(q, found) == [each * radix % q for each in a]
        assert max(map(abs, found)) < q


def test_the_pointwise_product_is_montgomerys():
    left, right = (polynomials(12 * DSA_Q, seed) for seed in (3, 4))
    for rows in zip(left, right, run_kernel(4, DSA_Q, left, right), strict=True):
        for a, b, found in zip(*rows, strict=True):
            assert (found * 2**32 - a * b) % DSA_Q == 0
            assert abs(found) < DSA_Q


def test_sampling_keeps_what_is_below_q():
    rng, calls, expected = Random(5), [], []
    edges = [0, DSA_Q - 1, DSA_Q, 2**23 - 1]
    for wanted in 0, 1, 2, 3, 4, 5, 255, 256:
        for count, share in (0, 0), (4, 1), (280, 0), (280, 0.1), (280, 1):
            numbers = [
                rng.choice(edges) if rng.random() < share else rng.getrandbits(23)
                for _ in range(count)
            ]
            data = b"".join((n | rng.getrandbits(1) << 23).to_bytes(3, "little") for n in numbers)
            # The last input moves the next call's to another alignment.
            calls.append((SAMPLE, 0, data, wanted.to_bytes(2), b"."))
            kept = [each for each in numbers if each < DSA_Q][:wanted]
            expected.append(struct.pack(f"<{len(kept)}i", *kept))
    assert run(calls) == expected


@pytest.mark.parametrize(
    ("variant", "signature", "kem"), [(0, pq.MLDSA44, pq.MLKEM512), (1, pq.MLDSA65, pq.MLKEM768)]
)
def test_keys_signatures_and_ciphertexts_are_the_models(variant, signature, kem):
    key_seed, seed, message = map(Random(6).randbytes, (pq.SEED_SIZE, pq.SEED_SIZE, 70))
    public, secret = signature.keygen(key_seed)
    encapsulation_key, _ = kem.keygen(key_seed)
    ciphertext, shared = kem.encapsulate(encapsulation_key, seed)
    assert run([(SIGN, variant, key_seed, seed, message), (EXCHANGE, variant, key_seed, seed)]) == [
        public + secret + signature.sign(secret, seed, message),
        encapsulation_key + ciphertext + 2 * shared,
    ]


def wycheproof(public_vectors, name, *fields):
    for group in json.loads(public_vectors(f"wycheproof/{name}_test.json"))["testGroups"]:
        for case in group["tests"]:
            values = (bytes.fromhex((group | case).get(field, "")) for field in fields)
            yield case["tcId"], case["result"] == "valid", *values


def test_mldsa44_on_wycheproof(public_vectors):
    cases = wycheproof(public_vectors, "mldsa_44_verify", "publicKey", "sig", "msg", "ctx")
    sizes, calls, expected = (pq.MLDSA44.public_key_size, pq.MLDSA44.signature_size), [], {}
    for number, is_valid, public, signature, message, context in cases:
        # Other lengths cannot be passed.
        if (len(public), len(signature)) == sizes and len(context) < 256:
            prefix = bytes([0, len(context)]) + context if context else b""
            calls.append((VERIFY, bool(context), public, signature, prefix + message))
            expected[number] = bytes([is_valid])
    assert dict(zip(expected, run(calls), strict=True)) == expected
    assert Counter(expected.values()) == {b"\1": 77, b"\0": 91}


def test_mlkem768_on_wycheproof(public_vectors):
    cases = wycheproof(public_vectors, "mlkem_768", "seed", "c", "ek", "K")
    # Every invalid case has a length that cannot be passed.
    valid = {number: fields for number, is_valid, *fields in cases if is_valid}
    outputs = run((DECAPSULATE, 1, seed, ciphertext) for seed, ciphertext, *_ in valid.values())
    expected = {number: public + shared for number, (*_, public, shared) in valid.items()}
    assert dict(zip(valid, outputs, strict=True)) == expected
    assert len(valid) == 153


@pytest.mark.parametrize("larger", [0, 1], ids=["44 and 512", "65 and 768"])
def test_no_branch_or_address_depends_on_more_than_is_declassified(larger):
    paths, seed = defaultdict(list), 10
    program = BUILT / "tests/firmware/pq_twins.elf"
    for each in trace(program, bytes([larger, seed]), with_addresses=True):
        paths[each.op].append(each.path)
        if each.op == "mldsa.sign":
            # The seed has some attempts rejected, but few, since this is slow.
            assert each.cost.calls[f"ioe_mldsa{(44, 65)[larger]}_poly_challenge"] in range(3, 6)
    assert [*map(len, paths.values())] == [3] * 7
    assert {op for op, seen in paths.items() if len(set(seen)) > 1} == {"mldsa.leak", "mlkem.leak"}


def test_nothing_divides():
    """The one instruction of a Cortex-M4 whose time follows its operands."""
    objects = [*(BUILT / "module/CMakeFiles/ioe.dir/backends/pq").glob("ml*/*.c.obj")]
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-dr", *objects], text=True)
    assert len(objects) == 4
    assert re.findall(r"\t[su]div|__aeabi_\w*div\w*", listing) == []
