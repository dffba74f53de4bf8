# SPDX-License-Identifier: Apache-2.0
"""The post-quantum backend against independent libraries, Wycheproof and PQClean's own answers."""

import ctypes
import hashlib
import json
import re
from collections import Counter
from copy import copy
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from host.calls.binding import (
    UNWRITTEN,
    Input,
    LibraryError,
    Memory,
    invoke,
    libc,
    name_of,
    outcome,
    size_of,
)
from host.calls.scenarios import flipped, replaced
from lab.checkout import DEPS
from model import pq

MLDSA = {"mldsa44": pq.MLDSA44, "mldsa65": pq.MLDSA65}
MLKEM = {"mlkem512": pq.MLKEM512, "mlkem768": pq.MLKEM768}
SEED = bytes(range(pq.SEED_SIZE))
MESSAGE = b"21.5 C"


def require(result, *outputs):
    if result != 0:
        assert all(set(output.read()) == set(UNWRITTEN) for output in outputs)
        raise LibraryError(name_of(result))


class Algorithm:
    """A table of pq.h, with the model's methods."""

    def __init__(self, library, name):
        self.table = library.table(name)

    def __getattr__(self, size):
        return getattr(self.table, size)

    def keygen(self, seed):
        public, secret = Memory(self.public_key_size), Memory(self.secret_key_size)
        invoke(self.table.keygen, public, secret, Memory(seed))
        return public.read(), secret.read()


class Signature(Algorithm):
    def sign(self, secret, seed, message):
        out, inputs = Memory(self.signature_size), (Memory(secret), Memory(seed), Input(message))
        require(invoke(self.table.sign, out, *inputs), out)
        return out.read()

    def verify(self, public, signature, message):
        inputs = Memory(public), Memory(signature), Input(message)
        result = name_of(invoke(self.table.verify, *inputs))
        assert result in ("OK", "FORGED")
        return result == "OK"


class Kem(Algorithm):
    def encapsulate(self, public, seed):
        outputs = Memory(self.ciphertext_size), Memory(pq.SECRET_SIZE)
        inputs = Memory(public), Memory(seed)
        require(invoke(self.table.encapsulate, *outputs, *inputs), *outputs)
        return tuple(output.read() for output in outputs)

    def decapsulate(self, secret, ciphertext):
        shared = Memory(pq.SECRET_SIZE)
        invoke(self.table.decapsulate, shared, Memory(secret), Memory(ciphertext))
        return shared.read()


def with_field(data, offset, bits, index, value):
    """Replaces one of the little-endian fields that start at a byte offset."""
    number, shift = int.from_bytes(data, "little"), 8 * offset + bits * index
    number = number & ~((1 << bits) - 1 << shift) | value << shift
    return number.to_bytes(len(data), "little")


def wycheproof(public_vectors, name):
    for group in json.loads(public_vectors(f"wycheproof/{name}_test.json"))["testGroups"]:
        for case in group["tests"]:
            yield group | case


@pytest.mark.parametrize(
    ("name", "suffix"), [("shake_128", 0x1F), ("shake_256", 0x1F), ("sha3_256", 6)]
)
def test_sponge_absorbs_and_squeezes_in_any_pieces(library, name, suffix):
    rng = Random(1)
    for length in range(350):
        data = rng.randbytes(length)
        oracle = hashlib.new(name, data)
        expected = oracle.digest() if oracle.digest_size else oracle.digest(400)
        cut_in, cut_out = rng.randint(0, length), rng.randint(0, len(expected))
        sponge, pieces = Memory(size_of("keccak")), [Input(cut_out), Input(len(expected) - cut_out)]
        library.raw("ioe_keccak_start", sponge, oracle.block_size)
        for piece in data[:cut_in], data[cut_in:]:
            library.raw("ioe_keccak_absorb", sponge, piece)
        library.raw("ioe_keccak_pad", sponge, suffix)
        for piece in pieces:
            library.raw("ioe_keccak_squeeze", sponge, piece)
        assert b"".join(piece.read() for piece in pieces) == expected


@cache
def modelled_signature(name, length):
    rng, model = Random(length), MLDSA[name]
    key_seed, seed, message = map(rng.randbytes, (pq.SEED_SIZE, pq.SEED_SIZE, length))
    keys = model.keygen(key_seed)
    return key_seed, keys, seed, message, model.sign(keys[1], seed, message)


@pytest.mark.parametrize("name", MLDSA)
def test_mldsa_agrees_with_the_model(library, name):
    ours, model = Signature(library, name), MLDSA[name]
    for length in 0, 1, 70, 1000:
        key_seed, (public, secret), seed, message, signature = modelled_signature(name, length)
        assert ours.keygen(key_seed) == (public, secret)
        assert ours.sign(secret, seed, message) == signature
        assert ours.verify(public, signature, message)
    sizes = model.public_key_size, model.secret_key_size, model.signature_size
    assert sizes == (len(public), len(secret), len(signature))
    assert model.verify(public, signature, message)
    for wrong in flipped(signature, 0), signature[:-1] + b"\xff", signature[:-1]:
        assert not model.verify(public, wrong, message)


@pytest.mark.parametrize("name", MLKEM)
def test_mlkem_agrees_with_the_model(library, name):
    ours, model, rng = Kem(library, name), MLKEM[name], Random(2)
    for _ in range(4):
        key_seed, seed = rng.randbytes(pq.SEED_SIZE), rng.randbytes(pq.SEED_SIZE)
        public, secret = ours.keygen(key_seed)
        assert (public, secret) == model.keygen(key_seed)
        ciphertext, shared = ours.encapsulate(public, seed)
        assert (ciphertext, shared) == model.encapsulate(public, seed)
        assert ours.decapsulate(secret, ciphertext) == shared
        wrong = flipped(ciphertext, rng.randrange(8 * len(ciphertext)))
        assert ours.decapsulate(secret, wrong) == model.decapsulate(secret, wrong) != shared
    sizes = model.public_key_size, model.secret_key_size, model.ciphertext_size
    assert sizes == (len(public), len(secret), len(ciphertext))


def test_mldsa44_on_wycheproof(library, public_vectors):
    ours, seen = Signature(library, "mldsa44"), Counter()
    for case in wycheproof(public_vectors, "mldsa_44_verify"):
        public, signature, message, context = (
            bytes.fromhex(case.get(name, "")) for name in ("publicKey", "sig", "msg", "ctx")
        )
        sizes = ours.public_key_size, ours.signature_size
        if (len(public), len(signature)) != sizes or len(context) > 255:
            route, accepted = "cannot be passed", False
        elif context:
            prefix = bytes([0, len(context)]) + context
            arguments = Memory(signature), message, prefix, Memory(public), 0
            route = "mldsa-native"
            accepted = library.raw("ioe_mldsa44_verify_internal", *arguments) == 0
        else:
            route, accepted = "seam", ours.verify(public, signature, message)
        assert accepted == (case["result"] == "valid"), case["tcId"]
        seen[route, accepted] += 1
    assert seen == {
        ("seam", True): 75,
        ("seam", False): 91,
        ("mldsa-native", True): 2,
        ("cannot be passed", False): 12,
    }


def test_mlkem768_on_wycheproof(library, public_vectors):
    ours, seen = Kem(library, "mlkem768"), Counter()
    for case in wycheproof(public_vectors, "mlkem_768"):
        seed, ciphertext = bytes.fromhex(case["seed"]), bytes.fromhex(case["c"])
        # Every invalid case has a wrong length, which the seam's fixed sizes cannot express.
        fits = (len(seed), len(ciphertext)) == (pq.SEED_SIZE, ours.ciphertext_size)
        assert fits == (case["result"] == "valid"), case["tcId"]
        if fits:
            public, secret = ours.keygen(seed)
            assert public.hex() == case["ek"], case["tcId"]
            assert ours.decapsulate(secret, ciphertext).hex() == case["K"], case["tcId"]
        seen[case["result"]] += 1
    assert seen == {"valid": 153, "invalid": 40}


class NistGenerator:
    """SP 800-90A's CTR_DRBG on AES-256 with no derivation, which drives NIST's known answers."""

    def __init__(self, entropy):
        self.state = bytes(48)
        self.draw(0, entropy)

    def draw(self, length, entropy=bytes(48)):
        counter = (int.from_bytes(self.state[32:]) + 1).to_bytes(16)
        stream = Cipher(algorithms.AES(self.state[:32]), modes.CTR(counter)).encryptor()
        drawn = stream.update(bytes(length + -length % 16))
        self.state = stream.update(entropy)
        return drawn[:length]


class KnownAnswer:
    """The first case of a NIST answer file, of which PQClean publishes the hash."""

    def __init__(self, algorithm):
        generator = NistGenerator(bytes(range(48)))
        self.seed, self.message = generator.draw(48), generator.draw(33)
        self.draw = NistGenerator(self.seed).draw
        self.public, self.secret = algorithm.keygen(self.draw(48).ljust(pq.SEED_SIZE))

    def check(self, folder, signature):
        signed = signature + self.message
        lines = {"count": 0, "seed": self.seed, "mlen": len(self.message), "msg": self.message}
        lines |= {"pk": self.public, "sk": self.secret, "smlen": len(signed), "sm": signed}
        text = "".join(
            f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
            for name, value in lines.items()
        )
        metadata = (DEPS / "pqclean/crypto_sign" / folder / "META.yml").read_text()
        published = re.search(r"nistkat-sha256: (\w+)", metadata)[1]
        assert hashlib.sha256(text.encode()).hexdigest() == published


def falcon_with_random_bytes(library, secret, random, message):
    """PQClean's own entry point, given a struct ioe_falcon512_input."""
    signature, entry = Memory(666), "ioe_pqclean_falconpadded512_crypto_sign_signature"
    assert library.raw(entry, signature, Memory(8), message, Memory(secret + random)) == 0
    return signature.read()


def test_falcon_gives_the_known_answer(library):
    case = KnownAnswer(Signature(library, "falcon512"))
    random = case.draw(40) + case.draw(48)
    signature = falcon_with_random_bytes(library, case.secret, random, case.message)
    case.check("falcon-padded-512", signature)


def test_falcon_hedges_with_the_key_and_the_message(default_library):
    ours = Signature(default_library, "falcon512")
    for number in range(8):
        public, secret = ours.keygen(bytes([number]) * pq.SEED_SIZE)
        message = MESSAGE * number
        random = hashlib.shake_256(SEED + secret + message).digest(88)
        signature = ours.sign(secret, SEED, message)
        assert signature == falcon_with_random_bytes(default_library, secret, random, message)
        assert ours.verify(public, signature, message)


@pytest.fixture(scope="module")
def sphincs_answer(default_library):
    """Signing takes seconds, so the tests share one signature."""
    ours = Signature(default_library, "sphincs128s")
    case = KnownAnswer(ours)
    return case, ours.sign(case.secret, case.draw(16).ljust(pq.SEED_SIZE), case.message)


def test_sphincs_gives_the_known_answer(sphincs_answer):
    case, signature = sphincs_answer
    case.check("sphincs-sha2-128s-simple", signature)


def check_that_changes_are_refused(ours, public, signature, message):
    rng = Random(3)
    assert ours.verify(public, signature, message)
    for other in b"", message + b"\0", flipped(message, 0):
        assert not ours.verify(public, signature, other)
    for data, accepts in (
        (signature, lambda changed: ours.verify(public, changed, message)),
        (public, lambda changed: ours.verify(changed, signature, message)),
    ):
        bits = 8 * len(data)
        for bit in 0, bits - 1, *rng.sample(range(bits), 20):
            assert not accepts(flipped(data, bit)), bit
        for filler in bytes(len(data)), b"\xff" * len(data), rng.randbytes(len(data)):
            for kept in 0, 1, len(data) // 2:
                assert not accepts(data[:kept] + filler[kept:])


@pytest.mark.parametrize("name", [*MLDSA, "falcon512"])
def test_changed_signatures_keys_and_messages_are_refused(default_library, name):
    ours = Signature(default_library, name)
    public, secret = ours.keygen(SEED)
    check_that_changes_are_refused(ours, public, ours.sign(secret, SEED, MESSAGE), MESSAGE)


@pytest.mark.parametrize("name", MLDSA)
def test_mldsa_takes_its_hints_in_one_encoding_only(default_library, name):
    """FIPS 204, algorithm 21. All but the last two would decode to the signer's own hints."""
    ours, model = Signature(default_library, name), MLDSA[name].library
    public, secret = ours.keygen(SEED)
    signature = ours.sign(secret, SEED, MESSAGE)
    start = len(signature) - model.omega - model.k
    places, ends = signature[start : -model.k], signature[-model.k :]
    assert 2 <= ends[0] < ends[1] <= ends[-1] < model.omega
    assert ours.verify(public, signature[:start] + places + ends, MESSAGE)
    faults = {
        "out of order": places[1::-1] + places[2:] + ends,
        "repeated": places[:1] + places[:-1] + bytes(end + 1 for end in ends),
        "padded with ones": places[:-1] + b"\1" + ends,
        "ends that fall": places + ends[1::-1] + ends[2:],
        "too many": places + ends[:-1] + bytes([model.omega + 1]),
    }
    for fault, hints in faults.items():
        assert not ours.verify(public, signature[:start] + hints, MESSAGE), fault


@pytest.mark.parametrize("name", MLDSA)
def test_mldsa_refuses_a_signature_whose_only_fault_is_a_long_z(default_library, name):
    ours, model = Signature(default_library, name), MLDSA[name]
    lax = replace(model, library=copy(model.library))
    lax.library.beta = 0
    public, secret = ours.keygen(SEED)
    for number in range(50):
        signature = lax.sign(secret, bytes([number]) * 32, MESSAGE)
        if lax.verify(public, signature, MESSAGE) and not model.verify(public, signature, MESSAGE):
            assert not ours.verify(public, signature, MESSAGE)
            return
    pytest.fail("no z was too long")


def test_sphincs_refuses_changes(library, sphincs_answer):
    ours, (case, signature) = Signature(library, "sphincs128s"), sphincs_answer
    check_that_changes_are_refused(ours, case.public, signature, case.message)
    inputs = Memory(case.public), Memory(signature), None, 0
    assert name_of(invoke(ours.table.verify, *inputs)) == "FORGED"


@pytest.mark.parametrize("name", MLKEM)
def test_mlkem_checks_the_modulus_and_takes_any_secret_key(default_library, name):
    ours, q = Kem(default_library, name), 3329
    public, _ = ours.keygen(SEED)
    for index in 0, 1, (len(public) - 32) * 8 // 12 - 1:
        for value, expected in (q - 1, "OK"), (q, "ENCODING"), (4095, "ENCODING"):
            changed = with_field(public, 0, 12, index, value)
            assert outcome(ours.encapsulate, changed, SEED) == expected
    with pytest.raises(ValueError, match="Modulus"):
        MLKEM[name].encapsulate(changed, SEED)

    secret, ciphertext = b"\xff" * ours.secret_key_size, b"\xff" * ours.ciphertext_size
    rejection = hashlib.shake_256(secret[-32:] + ciphertext).digest(pq.SECRET_SIZE)
    assert ours.decapsulate(secret, ciphertext) == rejection


@pytest.mark.parametrize("name", MLKEM)
def test_mlkem_checks_the_hash_in_a_secret_key(default_library, name):
    ours = Kem(default_library, name)
    public, secret = ours.keygen(SEED)
    ciphertext, _ = ours.encapsulate(public, SEED)
    damaged = flipped(secret, 8 * (len(secret) - 40))
    rejection = hashlib.shake_256(secret[-32:] + ciphertext).digest(pq.SECRET_SIZE)
    assert ours.decapsulate(damaged, ciphertext) == rejection
    pairs = (public, secret), (public, damaged), (flipped(public, 0), secret)
    results = [name_of(invoke(ours.table.check_pair, *map(Memory, pair))) for pair in pairs]
    assert results == ["OK", "ENCODING", "ENCODING"]


@pytest.mark.parametrize(
    ("name", "eta", "bits", "vectors"), [("mldsa44", 2, 3, 8), ("mldsa65", 4, 4, 11)]
)
def test_mldsa_refuses_a_malformed_secret_key(default_library, name, eta, bits, vectors):
    ours, start = Signature(default_library, name), 128
    _, secret = ours.keygen(SEED)
    for index in 0, 256 * vectors - 1:
        for value, expected in (2 * eta, "OK"), (2 * eta + 1, "ENCODING"):
            changed = with_field(secret, start, bits, index, value)
            assert outcome(ours.sign, changed, SEED, MESSAGE) == expected
    largest_t0 = secret[: start + 32 * bits * vectors].ljust(len(secret), b"\0")
    assert outcome(ours.sign, largest_t0, SEED, MESSAGE) == "ENCODING"


def falcon_key(*polynomials):
    """From the first coefficients of f, g and F."""
    digits = "".join(
        f"{value % (1 << bits):0{bits}b}"
        for values, bits in zip(polynomials, (6, 6, 8), strict=True)
        for value in [*values, *[0] * (512 - len(values))]
    )
    return b"\x59" + int(digits, 2).to_bytes(len(digits) // 8)


def test_falcon_refuses_a_malformed_secret_key(default_library):
    ours, rng = Signature(default_library, "falcon512"), Random(4)
    _, secret = ours.keygen(SEED)
    for changed in (
        *(flipped(secret, bit) for bit in [0, *rng.sample(range(8 * len(secret)), 30)]),
        falcon_key([], [], []),
        falcon_key([-32], [1], [1]),
        # These decode, but their determinant is 0.
        replaced(secret, len(secret) - 512, bytes(512)),
        falcon_key([1], [1], [1]),
    ):
        assert outcome(ours.sign, changed, SEED, MESSAGE) == "ENCODING"


def test_falcon_refuses_a_skewed_basis(default_library):
    # x^256 squares to -1, so Gaussian integers give a solution whose (f, g) is too short.
    f, g, big_f, big_g = 28 + 28j, 28 + 31j, -84 + 111j, 125 - 107j
    assert f * big_g - g * big_f == 12289
    secret = falcon_key(*([int(z.real), *[0] * 255, int(z.imag)] for z in (f, g, big_f)))
    ours = Signature(default_library, "falcon512")
    assert outcome(ours.sign, secret, SEED, MESSAGE) == "ENCODING"


def stack_after(function, *arguments):
    """Calls it on a thread whose stack can be read."""
    stack, attributes, thread = Memory(1 << 20), Memory(128), ctypes.c_ulong()
    results = []
    run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: results.append(function(*arguments)))
    size = ctypes.c_size_t(stack.size)
    assert libc.pthread_attr_init(*attributes.arguments()) == 0
    assert libc.pthread_attr_setstack(*attributes.arguments(), *stack.arguments(), size) == 0
    assert libc.pthread_create(ctypes.byref(thread), *attributes.arguments(), run, None) == 0
    assert libc.pthread_join(thread, None) == 0
    assert results
    return stack.read()


@pytest.mark.parametrize("name", MLKEM)
def test_mlkem_clears_the_stack(default_library, name):
    ours = Kem(default_library, name)
    public, secret = ours.keygen(SEED)
    ciphertext, _ = ours.encapsulate(public, SEED)
    noise_seed = hashlib.sha3_512(SEED[:32] + bytes([len(public) // 384])).digest()[32:]
    coins = hashlib.sha3_512(SEED[:32] + hashlib.sha3_256(public).digest()).digest()[32:]
    assert noise_seed not in stack_after(ours.keygen, SEED)
    assert coins not in stack_after(ours.encapsulate, public, SEED)
    assert coins not in stack_after(ours.decapsulate, secret, ciphertext)


def test_a_library_without_its_wrapper_leaves_a_secret_on_the_stack(default_library):
    _, secret = Signature(default_library, "falcon512").keygen(SEED)
    random = Random(5).randbytes(88)
    arguments = default_library, secret, random, MESSAGE
    assert random[40:] in stack_after(falcon_with_random_bytes, *arguments)


@pytest.mark.parametrize(
    ("name", "part"),
    [("mldsa44", slice(32, 64)), ("mldsa65", slice(32, 64)), ("falcon512", slice(-64, None))],
)
def test_signers_clear_the_stack(default_library, name, part):
    ours = Signature(default_library, name)
    _, secret = ours.keygen(SEED)
    assert secret[part] not in stack_after(ours.keygen, SEED)
    assert secret[part] not in stack_after(ours.sign, secret, SEED, MESSAGE)
