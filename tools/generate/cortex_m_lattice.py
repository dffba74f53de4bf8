# SPDX-License-Identifier: Apache-2.0
"""backends/pq/kernels.h, for a Cortex-M whose long multiplication takes constant time.

Both rings use Montgomery's product with R = 2^32, whose result is hardly above q / 2.
"""

from typing import NamedTuple

from generate.thumb import Assembly, listed, registers

N, R = 256, 1 << 32
WORDS, TWIDDLES = registers("r3 r4 r5 r6"), registers("r7 r8 r9")
Q, MINUS_INVERSE, LOW, FACTOR = registers("r10 r11 r12 lr")


class Ring(NamedTuple):
    name: str
    q: int
    root: int
    layers: int
    # Of a coefficient in memory.
    bits: int

    def zeta(self, k: int) -> int:
        return pow(self.root, int(f"{k:0{self.layers}b}"[::-1], 2), self.q)

    @property
    def scale(self) -> int:
        """The inverse transform's last factor, with the library's own Montgomery radix."""
        return 1 << self.bits - self.layers


MLDSA = Ring("mldsa", 8380417, 1753, 8, 32)
MLKEM = Ring("mlkem", 3329, 17, 7, 16)


def set_constant(asm: Assembly, register: str, value: int) -> None:
    high, low = divmod(value, 1 << 16)
    asm(f"movw {register}, #{low}", *[f"movt {register}, #{high}"] * (high != 0))


def set_modulus(asm: Assembly, ring: Ring) -> None:
    set_constant(asm, Q, ring.q)
    set_constant(asm, MINUS_INVERSE, -pow(ring.q, -1, R) % R)


def multiply(asm: Assembly, word: str, by: str) -> None:
    asm(f"smull {LOW}, {word}, {word}, {by}", f"mul {FACTOR}, {LOW}, {MINUS_INVERSE}")
    asm(f"smlal {LOW}, {word}, {FACTOR}, {Q}")


def butterflies(asm: Assembly, words: list[str], inverse: bool) -> None:
    """One layer on two words, or two layers on four."""
    steps = [(0, 1, 0)] if len(words) == 2 else [(0, 2, 0), (1, 3, 0), (0, 1, 1), (2, 3, 2)]
    for i, j, twiddle in reversed(steps) if inverse else steps:
        a, b = words[i], words[j]
        if inverse:
            asm(f"sub {b}, {a}, {b}", f"rsb {a}, {b}, {a}, lsl #1")
        multiply(asm, b, TWIDDLES[twiddle])
        if not inverse:
            asm(f"add {a}, {b}", f"sub {b}, {a}, {b}, lsl #1")


def one_pass(asm: Assembly, ring: Ring, layer: int, inverse: bool) -> list[int]:
    """This layer and any next one, on the polynomial at r0. Returns what it reads at r1."""
    words = WORDS[: 4 if layer + 1 < ring.layers else 2]
    size = ring.bits // 8
    stride = (size * N >> layer) // len(words)
    load, store = ("ldr", "str") if size == 4 else ("ldrsh", "strh")
    # The sums of the inverse double in each layer. Only 32 bits have room for that.
    scaled = dict.fromkeys(words[:1] if inverse and size == 2 else [], 1)
    if inverse and layer == 0:
        scaled = dict.fromkeys(words[:2], ring.scale)

    asm(".p2align 2", "1:", f"ldm r1!, {listed(TWIDDLES[: len(words) - 1])}")
    if stride > size:
        asm(f"add r2, r0, #{stride}", ".p2align 2", "2:")
    asm(*(f"{load} {word}, [r0, #{i * stride}]" for i, word in enumerate(words)))
    butterflies(asm, words, inverse)
    for word, factor in scaled.items():
        set_constant(asm, FACTOR, factor * R % ring.q)
        multiply(asm, word, FACTOR)
    asm(*(f"{store} {word}, [r0, #{i * stride}]" for i, word in enumerate(words) if i))
    asm(f"{store} {words[0]}, [r0], #{size}")
    if stride > size:
        asm("cmp r0, r2", "bne 2b")
    asm(f"add r0, #{(len(words) - 1) * stride}", "ldr r2, [sp]", "cmp r0, r2", "bne 1b")
    asm(f"sub r0, #{size * N}")

    blocks = range(1 << layer, 2 << layer)
    nodes = [k for block in blocks for k in (block, 2 * block, 2 * block + 1)[: len(words) - 1]]
    if inverse:
        return [pow(ring.zeta(k), -1, ring.q) * (ring.scale if k == 1 else 1) for k in nodes]
    return [*map(ring.zeta, nodes)]


def transforms(ring: Ring) -> Assembly:
    asm, layers = Assembly(), range(0, ring.layers, 2)
    for name, inverse in ("ntt", False), ("inverse_ntt", True):
        table = []
        with asm.function(f"ioe_{ring.name}_{name}", frame_words=1):
            set_modulus(asm, ring)
            asm(f"add r2, r0, #{N * ring.bits // 8}", "str r2, [sp]", "adr r1, 3f")
            for layer in reversed(layers) if inverse else layers:
                table += one_pass(asm, ring, layer, inverse)
        centred = ((each * R + ring.q // 2) % ring.q - ring.q // 2 for each in table)
        asm(".p2align 2", "3:", *(f".word {each}" for each in centred))
    return asm


def multiply_pointwise(asm: Assembly) -> None:
    a, b = registers("r2 r3 r4 r5"), registers("r6 r7 r8 r9")
    with asm.function("ioe_mldsa_multiply", frame_words=1):
        set_modulus(asm, MLDSA)
        asm(f"add r2, r0, #{4 * N}", "str r2, [sp]", ".p2align 2", "1:")
        for _ in range(2):
            asm(f"ldm r0, {listed(a)}", f"ldm r1!, {listed(b)}")
            for word, by in zip(a, b, strict=True):
                multiply(asm, word, by)
            asm(f"stm r0!, {listed(a)}")
        asm("ldr r2, [sp]", "cmp r0, r2", "bne 1b")


def sample(asm: Assembly) -> None:
    """Three words hold four numbers. The bytes may have any alignment."""
    with asm.function("ioe_mldsa_sample"):
        set_constant(asm, Q, MLDSA.q)
        asm("mov r12, r0", "add r1, r0, r1, lsl #2", "add r3, r2", "cmp r0, r1", "beq 3f", "b 2f")
        asm(".p2align 2", "1:", "ldr r5, [r2, #4]", "ldr r6, [r2, #8]", "ldr r4, [r2], #12")
        for first in range(0, 96, 24):
            low, high, shift = f"r{4 + first // 32}", f"r{5 + first // 32}", first % 32
            if shift + 23 <= 32:
                asm(f"ubfx r7, {low}, #{shift}, #23")
            else:
                asm(f"lsrs r7, {low}, #{shift}", f"bfi r7, {high}, #{32 - shift}, #{shift - 9}")
            asm(f"cmp r7, {Q}", "it lo", "strlo r7, [r0], #4", "cmp r0, r1", "beq 3f")
        asm("2:", "cmp r2, r3", "bne 1b", "3:", "sub r0, r12", "lsrs r0, #2")


def mldsa() -> str:
    asm = transforms(MLDSA)
    multiply_pointwise(asm)
    sample(asm)
    return str(asm)


def mlkem() -> str:
    return str(transforms(MLKEM))
