# SPDX-License-Identifier: Apache-2.0
"""The SIDH backend against the model, against sibc, and against its own equations."""

import functools
import math
import random
import warnings

import pytest

from host.calls.binding import (
    ERRORS,
    UNWRITTEN,
    Library,
    LibraryError,
    Memory,
    Progress,
    invoke,
    outcome,
)
from model import sidh_curves as ec
from model.sidh import PRIMES, THREE, TWO

SIDES = pytest.mark.parametrize("side", [TWO, THREE], ids=["two", "three"])
OPERATIONS = ("keygen", "agree", "compress", "decompress", "push", "quotient", "pair")
PRESETS = {64: "sanitize", 32: "sanitize-32"}
MODEL = PRIMES[503]


class Sidh:
    """A `struct ioe_sidh`, with the model's methods."""

    def __init__(self, bits, limb_bits):
        self.table = Library(PRESETS[limb_bits]).table(f"sidh_p{bits}")
        self.model, self.size, self.progress = PRIMES[bits], self.table.element_size, None

    def call(self, name, side, sizes, *inputs):
        outputs = [Memory(size) for size in sizes]
        memories = outputs + [data and Memory(data) for data in inputs]
        result = invoke(getattr(self.table, name), *side, *memories, self.progress)
        written = tuple(output.read() for output in outputs)
        if result != 0:
            assert written == tuple(UNWRITTEN * size for size in sizes)
            raise LibraryError(ERRORS[-result])
        return written if len(written) > 1 else written[0]

    def keygen(self, side, scalar):
        return self.call("keygen", [side], [3 * self.size], scalar)

    def agree(self, side, scalar, key):
        return self.call("agree", [side], [self.size], scalar, key)

    def compress(self, side, key):
        return self.call("compress", [side], [self.table.compressed_size[side]], key)

    def decompress(self, side, compressed):
        return self.call("decompress", [side], [3 * self.size], compressed)

    def push(self, r, s, unit):
        return self.call("push", [], [self.size, 2 * self.size], r, s, unit)

    def quotient(self, image):
        return self.call("quotient", [], [self.size, self.size], image)

    def pair(self, k, key):
        return self.call("pair", [], [self.size], k, key)


def builds(*cases):
    return pytest.mark.parametrize(
        "sidh", cases, indirect=True, ids=[f"p{bits}-{limb_bits}" for bits, limb_bits in cases]
    )


# The large primes are slow under ASan, and slowest on small limbs.
P503 = builds((503, 64), (503, 32))
LARGE_PRIMES = builds((751, 64), (1019, 64), (1533, 64))
EVERY_PRIME = builds((503, 32), (751, 64), (1019, 64), (1533, 64))
EVERY_BUILD = builds(*((bits, limb_bits) for bits in PRIMES for limb_bits in PRESETS))


build = functools.cache(Sidh)


@pytest.fixture
def sidh(request):
    sidh = build(*getattr(request, "param", (503, 64)))
    yield sidh
    sidh.progress = None


def scalar(model, side, seed=0):
    return random.Random(f"{side} {seed}").randbytes(model.scalar_size[side])


def spell(model, side, number):
    return number.to_bytes(model.scalar_size[side])


@functools.cache
def expect(method, *arguments):
    """The model's answer, computed once for all builds."""
    return method(*arguments)


def model_key(model, side):
    return expect(model.keygen, side, scalar(model, side))


@functools.cache
def library_key(sidh):
    return sidh.keygen(THREE, scalar(sidh.model, THREE))


@functools.cache
def library_secret(sidh):
    return sidh.agree(TWO, scalar(sidh.model, TWO), library_key(sidh))


@functools.cache
def model_compressed(side):
    return MODEL.compress(side, model_key(MODEL, side))


@functools.cache
def model_image():
    return MODEL.push(scalar(MODEL, TWO), scalar(MODEL, THREE), scalar(MODEL, THREE, 1))[1]


def refusal(sidh, operation, *arguments):
    """The error that both the library and the model give."""
    with pytest.raises(ValueError, match=r"^[A-Z]+$") as expected:
        getattr(sidh.model, operation)(*arguments)
    assert outcome(getattr(sidh, operation), *arguments) == str(expected.value)
    return str(expected.value)


@pytest.mark.parametrize("bits", PRIMES)
def test_the_modulus_is_prime(bits):
    """Elements of norm 1 and orders 2^n and 3^m make every factor of p +-1 modulo 2^n 3^m."""
    model = PRIMES[bits]
    p = model.p
    assert p.bit_length() == bits
    for prime in 2, 3:
        zs = (ec.Fp2(p, c, 1) for c in range(2, 99))
        roots = ((z / z.conjugate()) ** ((p + 1) // prime) for z in zs)
        root = next(root for root in roots if root != 1)
        assert root**prime == 1
        assert math.gcd((root - 1).norm(), p) == 1


@EVERY_BUILD
def test_sizes_and_a_key_match_the_model(sidh):
    model = sidh.model
    assert sidh.size == model.element_size
    for name in "scalar_bits", "scalar_size", "compressed_size":
        assert tuple(getattr(sidh.table, name)) == getattr(model, name)
    assert sidh.keygen(TWO, scalar(model, TWO)) == model_key(model, TWO)


@LARGE_PRIMES
def test_both_sides_and_an_image_give_one_secret(sidh):
    r, s, unit = scalar(sidh.model, TWO), scalar(sidh.model, THREE), scalar(sidh.model, THREE, 1)
    shared = library_secret(sidh)
    assert sidh.agree(THREE, s, model_key(sidh.model, TWO)) == shared
    j1, image = sidh.push(r, s, unit)
    assert sidh.quotient(image) == (j1, shared)


@pytest.mark.parametrize(("bits", "side"), [(751, THREE), (1019, THREE), (1533, TWO)])
def test_compression_keeps_the_kernels_on_large_primes(bits, side):
    sidh = build(bits, 64)
    key = library_key(sidh) if side == THREE else model_key(sidh.model, TWO)
    restored = sidh.decompress(side, sidh.compress(side, key))
    assert sidh.agree(1 - side, scalar(sidh.model, 1 - side), restored) == library_secret(sidh)


@P503
@SIDES
def test_edge_scalars_match_the_model_on_a_decompressed_key(sidh, side):
    restored = sidh.decompress(1 - side, model_compressed(1 - side))
    for number in 0, 1, 2 ** MODEL.scalar_bits[side] - 1:
        k = spell(MODEL, side, number)
        assert sidh.keygen(side, k) == expect(MODEL.keygen, side, k)
        shared = expect(MODEL.agree, side, k, model_key(MODEL, 1 - side))
        assert sidh.agree(side, k, restored) == shared


@P503
@SIDES
def test_agree_on_the_starting_curve_ignores_the_high_bits(sidh, side):
    low = spell(MODEL, side, 2 ** MODEL.scalar_bits[side] - 1)
    assert sidh.agree(side, b"\xff" * len(low), None) == expect(MODEL.agree, side, low, None)


@P503
@pytest.mark.parametrize("fill", [b"\x00", b"\xff"], ids=["zeros", "ones"])
def test_push_and_quotient_match_the_model_and_agree(sidh, fill):
    r, s = fill * MODEL.scalar_size[TWO], fill * MODEL.scalar_size[THREE]
    j1, image = sidh.push(r, s, s)
    assert (j1, image) == expect(MODEL.push, r, s, s)
    expected = sidh.agree(TWO, r, None), sidh.agree(TWO, r, sidh.keygen(THREE, s))
    assert sidh.quotient(image) == expect(MODEL.quotient, image) == expected
    assert j1 == expected[0]


@P503
@SIDES
def test_compression_matches_the_model(sidh, side):
    compressed = model_compressed(side)
    assert sidh.compress(side, model_key(MODEL, side)) == compressed
    assert sidh.decompress(side, compressed) == expect(MODEL.decompress, side, compressed)


@pytest.mark.parametrize(
    ("side", "coefficients", "flag"),
    [
        (TWO, (0, 0, 1), 0),
        (TWO, (0, 1, 0), 1),
        (TWO, (3**158, 2, 3**159 - 1), 1),
        (THREE, (0, 0, 1), 0),
        (THREE, (2**249, 2**249, 2**250 - 1), 0),
    ],
)
def test_each_compressed_key_is_the_encoding_of_its_value(sidh, side, coefficients, flag):
    """These points are the basis or close to it, so the pairings' lines pass through them."""
    (A,) = MODEL.elements(model_compressed(side)[: sidh.size])
    compressed = MODEL.compressed(side, A, coefficients, flag)
    key = sidh.decompress(side, compressed)
    assert key == MODEL.decompress(side, compressed)
    assert sidh.compress(side, key) == compressed


@SIDES
def test_decompression_on_the_curve_with_j_1728(sidh, side):
    """There, the points at x = c + i would hold no basis."""
    compressed = MODEL.compressed(side, ec.Fp2(MODEL.p, 0), (5, 6, 7), 0)
    assert sidh.decompress(side, compressed) == MODEL.decompress(side, compressed)


@EVERY_PRIME
def test_the_pairing_survives_an_isogeny_and_is_bilinear(sidh):
    model, k = sidh.model, scalar(sidh.model, TWO, 2)
    (base,) = model.elements(sidh.pair(spell(model, TWO, 1), None))
    assert base ** (model.orders[TWO] // 2) == -1
    assert sidh.pair(k, library_key(sidh)) == bytes(base ** model.scalar(TWO, k))


def test_the_pairing_is_linear_in_a_point(sidh):
    key, k = model_key(MODEL, THREE), scalar(MODEL, TWO, 3)[:-1] + b"\x01"
    A, xs = MODEL.key(TWO, key)
    U, V = MODEL.whole_points(A, xs)
    U = ec.multiply(A, MODEL.scalar(TWO, k), U)
    scaled = b"".join(bytes(x) for x, _ in (U, V, ec.add(A, U, ec.negate(V))))
    assert sidh.pair(spell(MODEL, TWO, 1), scaled) == sidh.pair(k, key) == MODEL.pair(k, key)
    assert sidh.pair(k, None) == MODEL.pair(k, None)


def with_p_at(data, part):
    size = MODEL.element_size // 2
    return data[: part * size] + MODEL.p.to_bytes(size) + data[(part + 1) * size :]


@P503
def test_quotient_refuses_bad_encodings(sidh):
    image = model_image()
    singular = [bytes(ec.Fp2(MODEL.p, a)) + image[sidh.size :] for a in (2, -2)]
    for bad in *singular, *(with_p_at(image, part) for part in range(4)):
        assert refusal(sidh, "quotient", bad) == "ENCODING"


def test_quotient_refuses_points_of_other_orders(sidh):
    A, x = MODEL.elements(model_image())
    others = (ec.Fp2(MODEL.p, c, 1) for c in range(99))
    on_twist = next(other for other in others if not ec.lift(A, other))
    # 1/x belongs to the point plus (0, 0), of order 2 * 3^m.
    for bad in A * 0, A**0, A**0 / x, MODEL.socle(A, THREE, ec.projective(x)), on_twist:
        assert refusal(sidh, "quotient", bytes(A) + bytes(bad)) == "SUBGROUP"
    assert refusal(sidh, "quotient", MODEL.wrong_order_image(model_image())) == "SUBGROUP"


@builds((503, 32), (1019, 64))
def test_ordinary_curves_are_refused_promptly(sidh):
    model, honest = sidh.model, Progress()
    sidh.progress = honest
    sidh.agree(THREE, scalar(model, THREE), None)
    for operation, *arguments in (
        ("quotient", model.ordinary_image()),
        ("decompress", TWO, model.ordinary_compressed(TWO)),
        ("decompress", THREE, model.ordinary_compressed(THREE)),
    ):
        sidh.progress = Progress()
        assert refusal(sidh, operation, *arguments) == "ORDINARY"
        assert sidh.progress.steps < 2 * honest.steps


@P503
@SIDES
def test_decompress_refuses_bad_encodings(sidh, side):
    good, order = model_compressed(side), MODEL.orders[1 - side]
    (A,) = MODEL.elements(good[: sidh.size])
    for bad in (
        with_p_at(good, 0),
        with_p_at(good, 1),
        good[:-1] + b"\x02",
        MODEL.compressed(side, ec.Fp2(MODEL.p, 2), (0, 0, 1), 0),
        MODEL.compressed(side, ec.Fp2(MODEL.p, -2), (0, 0, 1), 0),
        MODEL.compressed(side, A, (order, 0, 1), 0),
        MODEL.compressed(side, A, (0, order, 1), 0),
        MODEL.compressed(side, A, (0, 0, order + 1), 0),
        # This P has an encoding with the other flag.
        MODEL.compressed(side, A, (1, 0, 1), 1),
    ):
        assert refusal(sidh, "decompress", side, bad) == "ENCODING"


@pytest.mark.parametrize(
    ("side", "coefficients", "flag"),
    [
        (TWO, (0, 0, 0), 0),
        (TWO, (2, 2, 2**200), 0),
        (TWO, (3, 3, 1), 1),
        (THREE, (1, 0, 2), 0),
        # Bases, but with a kernel above (0, 0).
        (THREE, (1, 1, 0), 0),
        (THREE, (0, 1, 0), 1),
    ],
)
def test_decompress_refuses_what_is_no_basis(sidh, side, coefficients, flag):
    bad = MODEL.compressed(side, MODEL.start, coefficients, flag)
    assert refusal(sidh, "decompress", side, bad) == "SUBGROUP"


def test_keys_must_be_canonical(sidh):
    k = scalar(MODEL, TWO)
    for part in range(6):
        bad = with_p_at(model_key(MODEL, THREE), part)
        assert refusal(sidh, "agree", TWO, k, bad) == "ENCODING"
        assert refusal(sidh, "compress", THREE, bad) == "ENCODING"
        assert refusal(sidh, "pair", k, bad) == "ENCODING"


@SIDES
def test_compress_refuses_what_is_no_key_of_its_side(sidh, side):
    for bad in model_key(MODEL, 1 - side), bytes(3 * sidh.size):
        assert outcome(sidh.compress, side, bad) in ("SUBGROUP", "ORDINARY")


@pytest.mark.parametrize("operation", [*OPERATIONS, "refused quotient"])
def test_cancellation_is_immediate_and_writes_nothing(sidh, operation):
    r, s, key = scalar(MODEL, TWO), scalar(MODEL, THREE), model_key(MODEL, THREE)
    arguments = {
        "keygen": (THREE, s),
        "agree": (TWO, r, key),
        "compress": (THREE, key),
        "decompress": (THREE, model_compressed(THREE)),
        "push": (r, s, s),
        "quotient": (model_image(),),
        "refused quotient": (MODEL.wrong_order_image(),),
        "pair": (r, key),
    }[operation]
    function = getattr(sidh, operation.split()[-1])
    sidh.progress = Progress()
    assert outcome(function, *arguments) == ("OK" if operation in OPERATIONS else "SUBGROUP")
    steps = sidh.progress.steps
    assert steps > 100
    for last in 1, steps // 7, steps // 2, steps:
        sidh.progress = Progress(last)
        assert outcome(function, *arguments) == "CANCELLED"
        assert sidh.progress.steps == last


@builds((503, 64), (751, 64))
def test_keys_and_secrets_equal_those_of_sibc(sidh):
    with warnings.catch_warnings(action="ignore"):
        from sibc.sidh import SIDH

    model, size = sidh.model, sidh.size // 2
    other = SIDH("montgomery", f"p{model.p.bit_length()}", False, False)

    def swapped(data):
        """sibc's integers are little-endian."""
        return b"".join(data[at : at + size][::-1] for at in range(0, len(data), size))

    r, s = scalar(model, TWO, 4), scalar(model, THREE, 4)
    their_r, their_s = (
        model.scalar(side, k).to_bytes(size, "little") for side, k in ((TWO, r), (THREE, s))
    )
    key_two, key_three = sidh.keygen(TWO, r), sidh.keygen(THREE, s)
    assert key_two == swapped(other.public_key_a(their_r))
    assert key_three == swapped(other.public_key_b(their_s))
    shared = swapped(other.dh_a(their_r, swapped(key_three)))
    assert sidh.agree(TWO, r, key_three) == sidh.agree(THREE, s, key_two) == shared
