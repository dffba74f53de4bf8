# SPDX-License-Identifier: Apache-2.0
"""Both P-256 backends against OpenSSL, the model and Wycheproof."""

import json
from itertools import product
from random import Random

from cryptography.hazmat.primitives.asymmetric import ec

from host.binding import ERRORS, Memory
from model.p256 import INFINITY, G, N, Point

EDGE_SCALARS = [1, 2, 3, 7, 8, 15, 16, 17, 2**128, 2**255, N // 2, N // 2 + 1, N - 2, N - 1]


def little(*scalars):
    return Memory(b"".join(k.to_bytes(32, "little") for k in scalars))


def point_in(memory):
    return Point(int.from_bytes(memory.read()[:32]), int.from_bytes(memory.read()[32:]))


def sum_public(library, k, *terms):
    out = Memory(64)
    points = Memory(b"".join(p.x.to_bytes(32) + p.y.to_bytes(32) for _, p in terms))
    scalars = little(*(scalar for scalar, _ in terms))
    base = None if k is None else little(k)
    result = library.raw("probe_sum_public", out, base, scalars, points, len(terms))
    assert result == 0 or ERRORS[-result] == "INFINITY"
    return INFINITY if result else point_in(out)


def decode(library, data):
    out = Memory(64)
    result = library.raw("ioe_point_decode", library.symbol("ioe_curve_p256"), out, Memory(data))
    return None if result else point_in(out)


def test_multiples_of_the_generator_agree_with_openssl(library):
    rng = Random(1)
    for k in EDGE_SCALARS + [rng.randrange(1, N) for _ in range(100)]:
        expected = ec.derive_private_key(k, ec.SECP256R1()).public_key().public_numbers()
        out = Memory(64)
        library.call("probe_mul_base", out, little(k))
        assert point_in(out) == sum_public(library, k) == Point(expected.x, expected.y)
        assert sum_public(library, None, (k, G)) == point_in(out)


def test_sums_that_double_or_cancel_along_the_way(library):
    logs = {1: G, N - 1: -1 * G, 2: 2 * G}
    scalars = [0, 1, 2, N - 1, N // 2]
    multiples = {}
    for k, a, b, (i, P), (j, Q) in product(
        [None, 0, 1, N - 3], scalars, scalars, *[logs.items()] * 2
    ):
        log = ((k or 0) + a * i + b * j) % N
        if log not in multiples:
            multiples[log] = log * G
        assert sum_public(library, k, (a, P), (b, Q)) == multiples[log]


def test_wycheproof_ecdh(library, public_vectors):
    document = json.loads(public_vectors("wycheproof/ecdh_secp256r1_ecpoint_test.json"))
    # One case is the empty string, which a fixed-size field cannot hold.
    cases = [case for group in document["testGroups"] for case in group["tests"] if case["public"]]
    assert len(cases) == document["numberOfTests"] - 1
    for case in cases:
        public = bytes.fromhex(case["public"])
        if len(public) == 65:
            # Only compressed points can arrive. The given y must be the one that decoding finds.
            given = Point(int.from_bytes(public[1:33]), int.from_bytes(public[33:]))
            point = given if decode(library, given.encode()) == given else None
        else:
            point = decode(library, public)
        assert (point is None) == (case["result"] == "invalid"), case["tcId"]
        if point is not None:
            shared = sum_public(library, None, (int(case["private"], 16), point))
            assert shared.x == int(case["shared"], 16), case["tcId"]
