# SPDX-License-Identifier: Apache-2.0
"""What the headers in module/arch promise of each kernel, and which kernels are proven to do it."""

import re
from collections.abc import Callable
from functools import partial
from itertools import product
from operator import add, sub
from typing import NamedTuple

from generate import bls12_381, csidh, curves, sidh
from proofs.kernels import points
from proofs.kernels.avr import Avr
from proofs.kernels.forms import atoms_of
from proofs.kernels.rv32 import Rv32
from proofs.kernels.thumb import Armv6M, CortexM4
from proofs.kernels.x86_64 import X86

P, R = bls12_381.P, 2**384
P256, P384, P503 = curves.P256.field.value, curves.P384.field.value, sidh.CURVES[503].p


class Kernel(NamedTuple):
    core: type
    file: str
    name: str
    contract: Callable
    # The contract's further arguments, for each of which there is a proof.
    cases: tuple = ((),)

    def __str__(self):
        return f"{self.file.removesuffix('.S').replace('/field', '_avr')}-{self.name}"


def each(values):
    return tuple((value,) for value in values)


def width(p):
    return -(-p.bit_length() // 32) * 32


def plain(operation, bits, call):
    out, a, b = call.output(bits), call.input(bits), call.input(bits)
    call.run(out, a, b)
    call.claim(call.result(out), operation(a.value, b.value), modulo=2**bits)
    call.claim_in_place(out, a, b)


def wide_product(bits, is_square, call):
    """Both sides are below the modulus, so they are equal."""
    out, a = call.output(2 * bits), call.input(bits, 2 ** (bits - is_square))
    b = a if is_square else call.input(bits)
    call.run(out, a, b)
    call.claim(call.result(out), call.product(a, b), modulo=4**bits)


def modular(operation, p, call):
    out, a, b = call.output(width(p)), call.input(width(p), p), call.input(width(p), p)
    call.run(out, a, b)
    call.claim(call.result(out), operation(a.value, b.value), modulo=p, below=p)
    call.claim_in_place(out, a, b)


def modular_product(p, radix, is_square, call, bounds=None):
    a_below, b_below, result_below = bounds or (p, p, p)
    out, a = call.output(width(p)), call.input(width(p), a_below)
    b = a if is_square else call.input(width(p), b_below)
    call.run(out, a, b)
    result = call.result(out)
    call.claim(result * radix, call.product(a, b), modulo=p, below=result_below * radix)
    call.claim_in_place(out, a, b)


# The Cortex-M4's P-256 product relies on p being prime. It is at most p, and so could be p only
# if a factor were 0. For a factor of 0, it is 0.
BY_PRIMALITY = each([(P256, P256, P256 + 1), (1, P256, 1), (P256, 1, 1)])


def halve(p, call):
    a = call.overwritten(call.input(width(p), p))
    call.run(a)
    call.claim(2 * call.result(a), a.value, modulo=p, below=2 * p)


def negate_if(call, is_set):
    y = call.overwritten(call.input(256, P256))
    call.assume(-y.value, below=0)
    call.run(y, call.words.ones * is_set)
    call.claim(call.result(y), -y.value if is_set else y.value, modulo=P256, below=P256)


def copy_if(call, is_set):
    out, a = call.overwritten(call.input(384)), call.input(384)
    call.run(out, a, call.words.ones * is_set)
    call.claim(call.result(out), (a if is_set else out).value, modulo=R)


def add_multiple(call):
    out, a, b, (k,) = call.output(384), call.input(384), call.input(384), call.unknown(32)
    call.run(out, a, b, k)
    call.claim(call.result(out), a.value + call.words.multiply_out(k, b.value), modulo=R)
    call.claim_in_place(out, a, b)


def scale(call, k):
    out, a = call.output(384), call.input(384)
    call.run(out, a, k)
    call.claim(call.result(out), k * a.value, modulo=P, below=P)
    call.claim_in_place(out, a)


def reduce_halves(call):
    out, low, high = call.output(384), call.input(384), call.input(384)
    call.run(out, low, high)
    call.claim(call.result(out) * R, low.value + high.value * R, modulo=P, below=P * R)
    call.claim_in_place(out, low, high)


def claim_loosely(call, result, total):
    call.assume(total + P * R, below=R * R + 1)
    call.claim(result * R, total, modulo=P, below=total + P * R)


def mul_loosely(call):
    out, a, b = call.output(384), call.input(384), call.input(384, 8 * P)
    call.run(out, a, b)
    claim_loosely(call, call.result(out), call.product(a, b))
    call.claim_in_place(out, a, b)


def mul_sum_loosely(call):
    out, (a, b, c, d) = call.output(384), (call.input(384) for _ in range(4))
    call.assume(b.value + d.value, below=8 * P)
    # A product is at most what it would be if the words of one factor were full.
    for x, y in ((a, b), (c, d)):
        for word in atoms_of(x.value):
            shortfall = call.words.multiply_out(word.high - word.form, y.value)
            call.words.facts.append((shortfall, 0, None))
    call.run(out, a, b, c, d)
    claim_loosely(call, call.result(out), call.product(a, b) + call.product(c, d))
    call.claim_in_place(out, a, b, c, d)


def sqr_loosely(call):
    out, a = call.output(384), call.input(384, 2**383)
    call.run(out, a)
    claim_loosely(call, call.result(out), call.product(a, a))
    call.claim_in_place(out, a)


def dot_pair_loosely(call, *lengths):
    lists = [[(call.input(384), call.input(384)) for _ in range(n)] for n in lengths]
    tables = [call.table([x.address for pair in pairs for x in pair] + [0, 0]) for pairs in lists]
    out = call.output(768)
    call.run(out, *tables)
    shared, *others = (sum(call.words.multiply_out(a.value, b.value) for a, b in x) for x in lists)
    for i, total in enumerate(others):
        claim_loosely(call, call.result(out, i, 2), shared + total)
    call.claim_in_place(out, *call.inputs)


def sub_loosely(call):
    out, a, b, (k,) = call.output(384), call.input(384), call.input(384), call.unknown(32)
    call.run(out, a, b, k)
    call.claim(call.result(out), a.value - b.value + k * P, modulo=R)
    call.claim_in_place(out, a, b)


def shrink(below, call, count):
    out, a = call.output(384 * count), call.input(384 * count)
    call.run(out, a, count)
    for i in range(count):
        call.claim(call.result(out, i, count), call.result(a, i, count), modulo=P, below=below)
    call.claim_in_place(out, a)


def scale_add(call, k):
    out, a, b = call.output(384), call.input(384), call.input(384)
    call.run(out, a, k, b)
    call.claim(call.result(out), k * a.value + 2 * b.value, modulo=P, below=P * 101 // 100)
    call.claim_in_place(out, a, b)


def modulo_argument(operation, bits, call, m):
    modulus = m << bits - 512
    out, a, b = call.output(bits), call.input(bits, modulus), call.input(bits, modulus)
    call.run(out, a, b, call.constant(m, 512))
    call.claim(call.result(out), operation(a.value, b.value), modulo=modulus, below=modulus)
    call.claim_in_place(out, a, b)


def reduce_wide(call, m):
    out, wide = call.output(512), call.overwritten(call.input(1024, m << 512))
    call.run(out, wide, call.constant(m, 512), -pow(m, -1, 2**32) % 2**32)
    call.claim(call.result(out) * 2**512, wide.value, modulo=m, below=m << 512)


def field(prefix, p, radix):
    return {
        f"{prefix}_add": partial(modular, add, p),
        f"{prefix}_sub": partial(modular, sub, p),
        f"{prefix}_mul": partial(modular_product, p, radix, False),
        f"{prefix}_{'square' if radix == 1 else 'sqr'}": partial(modular_product, p, radix, True),
    }


def kernels(core, file, contracts, without=()):
    """A contract may come with its cases."""
    return [
        Kernel(core, file, name, *contract if isinstance(contract, tuple) else [contract])
        for name, contract in contracts.items()
        if name not in without
    ]


MASKS, MODULI = each([True, False]), each([csidh.P, P503])
# As in tower_loose.c: up to six terms, of which the last may share no product.
LISTS = tuple((shared, n, n) for n in range(1, 7) for shared in (n - 1, n) if shared)
FP256 = field("ioe_p256", P256, 2**256)
FP256_CORTEX_M = FP256 | {
    "ioe_p256_mul": (FP256["ioe_p256_mul"], BY_PRIMALITY),
    "ioe_p256_sqr": (FP256["ioe_p256_sqr"], BY_PRIMALITY[:2]),
    "ioe_p256_negate_if": (negate_if, MASKS),
    **{name: partial(points.step, name) for name in points.STEPS},
    "p256_mul": (partial(points.step, "p256_mul"), BY_PRIMALITY),
    "p256_sqr": (partial(points.step, "p256_sqr"), BY_PRIMALITY[:2]),
    "ioe_p256_double": points.double,
    "ioe_p256_add_same_z": points.add_same_z,
    "ioe_p256_add_distinct": points.add_distinct,
    "ioe_p256_square_repeatedly": (points.square_repeatedly, each(range(256, -1, -1))),
}
FP381 = {
    **{
        f"ioe_{operation.__name__}{bits}": partial(plain, operation, bits)
        for operation, bits in product((add, sub), (384, 768))
    },
    "ioe_add_multiple384": add_multiple,
    "ioe_copy384_if": (copy_if, MASKS),
    "ioe_mul384": partial(wide_product, 384, False),
    "ioe_sqr384": partial(wide_product, 384, True),
    "ioe_fp381_add": partial(modular, add, P),
    "ioe_fp381_sub": partial(modular, sub, P),
    "ioe_fp381_scale": (scale, each(range(255, 0, -1))),
    "ioe_fp381_reduce": reduce_halves,
}
FP381_LOOSE = {
    "ioe_fp381_mul_loosely": mul_loosely,
    "ioe_fp381_mul_sum_loosely": mul_sum_loosely,
    "ioe_fp381_sqr_loosely": sqr_loosely,
    "ioe_fp381_dot_pair_loosely": (dot_pair_loosely, LISTS),
    "ioe_fp381_sub_loosely": sub_loosely,
    "ioe_fp381_settle": (partial(shrink, P), each(range(1, 13))),
    "ioe_fp381_trim": (partial(shrink, P * 101 // 100), each(range(1, 13))),
    "ioe_fp381_scale_add": (scale_add, each(range(16, 0, -1))),
}
FP512 = {
    "ioe_add512": partial(plain, add, 512),
    "ioe_mul512": partial(wide_product, 512, False),
    "ioe_sqr512": partial(wide_product, 512, True),
    "ioe_fp512_add": (partial(modulo_argument, add, 512), MODULI),
    "ioe_fp512_sub": (partial(modulo_argument, sub, 512), MODULI),
    "ioe_fp512_sub_wide": (partial(modulo_argument, sub, 1024), MODULI),
    "ioe_fp512_reduce": (reduce_wide, MODULI),
    "ioe_fp512_reduce_sparse": (reduce_wide, each([P503])),
}


def for_adx(contracts, *names):
    return {f"ioe_adx_{name}": contracts[f"ioe_{name}"] for name in names}


def for_avr(curve):
    p = curve.field.value
    contracts = field("ioe_field", p, 1) | {"ioe_field_halve": partial(halve, p)}
    return kernels(Avr, f"{curve.name}/field.S", contracts)


KERNELS = [
    *kernels(CortexM4, "p256_cortex_m.S", FP256_CORTEX_M),
    *kernels(CortexM4, "p384_cortex_m.S", field("ioe_p384", P384, R), without=["ioe_p384_sqr"]),
    *kernels(CortexM4, "fp381_cortex_m.S", FP381),
    *kernels(CortexM4, "fp381_loose_cortex_m.S", FP381_LOOSE),
    *kernels(CortexM4, "fp512_cortex_m.S", FP512),
    *kernels(Armv6M, "p256_armv6m.S", FP256),
    *kernels(Armv6M, "fp381_armv6m.S", FP381),
    *kernels(Rv32, "p256_rv32.S", FP256),
    *kernels(Rv32, "fp381_rv32.S", FP381),
    *kernels(X86, "p256_x86_64.S", for_adx(FP256, "p256_mul", "p256_sqr")),
    *kernels(X86, "fp381_x86_64.S", for_adx(FP381, "mul384", "sqr384", "fp381_reduce")),
    *for_avr(curves.P160),
    *for_avr(curves.P192),
    *for_avr(curves.P256),
]

# The rest of the generated assembly: a pattern for the functions' names, and the reason.
NOT_PROVEN = {
    "Table look-ups": ("ioe_lookup|ioe_select_of_eight", "They only copy words."),
    "ML-KEM and ML-DSA": ("ioe_ml(kem|dsa)_.*", "The checker lacks their signed instructions."),
    "AES, GHASH, SHA-256 and Keccak": (
        "ioe_(aes|ghash|sha256|keccak)_.*",
        "They are bitwise logic, and the checker reasons about integers.",
    ),
}


def is_quick(kernel):
    """Whether `make test` has time for its first case."""
    slow = r"p256_(rv32|avr).*(mul|sqr|square)|armv6m.*(reduce|mul384)"
    return not re.search(slow, str(kernel))


def kernel_named(name):
    (kernel,) = (each for each in KERNELS if str(each) == name)
    return kernel
