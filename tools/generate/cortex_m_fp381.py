# SPDX-License-Identifier: Apache-2.0
"""The BLS12-381 kernels of arch/kernels.h for Cortex-M4 and M33. They hold no branch at all.

Each reduction ends alike. It takes off a multiple of p that leaves a value between -p and p, by
adding as many times R - p, and then adds p if that value is negative.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from generate.bls12_381 import P
from generate.strips import LEFT, RIGHT, combine, multiply, square
from generate.thumb import Array, Assembly, listed, registers

WORDS = 12
# Local labels of the constants that follow a function: r3 runs from R - p into p.
NEGATED, MODULUS = 1, 2
# The top 20 bits of a number give its quotient by p to well within a half.
DROPPED_BITS = 12
RECIPROCAL = round(2 ** (32 * WORDS + DROPPED_BITS) / P)


def round_quotient(asm: Assembly, top: str, spare: str) -> None:
    """Turns the top bits of a number into the nearest whole multiple of p."""
    asm(f"movw {spare}, #{RECIPROCAL}", f"smmulr {top}, {top}, {spare}")


def add_p_if_negative(asm: Assembly, top: str = LEFT[-1]) -> None:
    """Corrects the words that end at r0, whose last is still in `top`. p is at r3."""
    asm(f"lsrs r1, {top}, #31", "movs r2, #0", f"subs r0, #{4 * WORDS}")
    for _ in range(0, WORDS, 4):
        asm(f"ldm r0, {listed(LEFT)}", f"ldm r3!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "r1", "r2")
        asm(f"stm r0!, {listed(LEFT)}")


def add_and_reduce(asm: Assembly) -> None:
    """*r0 = *r1 + *r2 - lr * p, made positive. R - p is at r3."""
    asm("mov r12, #0")
    for i in range(0, WORDS, 4):
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
        asm.chain("add", LEFT, RIGHT, first=i == 0)
        asm(f"ldm r3!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "lr", "r12")
        asm(f"stm r0!, {listed(LEFT)}")
    add_p_if_negative(asm)


def scale(asm: Assembly) -> None:
    """Two carries leave room for three words at a time."""
    value, negated, carries = LEFT[:3], RIGHT[:3], [LEFT[3], RIGHT[3]]
    asm(f"ldr lr, {Array('r1', WORDS - 1)}", f"lsr lr, lr, #{DROPPED_BITS}", "mul lr, lr, r2")
    round_quotient(asm, "lr", "r3")
    asm("subs r2, #1", f"adr r3, {NEGATED}f")
    asm.load(carries, None)
    for _ in range(0, WORDS, 3):
        asm(f"ldm r1!, {listed(value)}", f"ldm r3!, {listed(negated)}")
        asm.row(value, value, "r2", carries[0])
        asm.row(value, negated, "lr", carries[1])
        asm(f"stm r0!, {listed(value)}")
    add_p_if_negative(asm, value[-1])


def reduce(asm: Assembly) -> None:
    """Divides the low half by R, four words a pass, on the stack; then adds the high half."""
    scratch, saved_out, saved_low, saved_high = (Array("sp", i) for i in (0, 12, 13, 14))
    quotient = registers("r0 r2 r12 lr")
    asm(f"adr r3, {MODULUS}f")
    for source in (Array("r1"), scratch, scratch):
        window, carry, minus_inverse = RIGHT, "r1", quotient[-1]
        asm(f"ldm {source.base}, {listed(window)}", f"ldm r3, {listed(LEFT)}")
        asm(f"ldr {minus_inverse}, {Array('r3', WORDS)}", f"movs {carry}, #0")
        for word in quotient:
            asm(f"mul {word}, {window[0]}, {minus_inverse}")
            # The finished word is zero by the choice of quotient: it is the next carry.
            carry, window = window[0], asm.row(window, LEFT, word, carry)
        if source != scratch:
            source = Array(carry)
            asm(f"ldr {carry}, {saved_low}")
        window, _ = asm.stream_past(
            scratch, window, quotient, Array("r3", 4), source.at(4), 8, LEFT
        )
        asm.store(window, scratch.at(8))
    asm(f"ldr r0, {saved_out}", f"ldr r2, {saved_high}", f"ldr lr, {Array('r2', WORDS - 1)}")
    asm(f"lsr lr, lr, #{DROPPED_BITS}", f"add lr, lr, {window[-1]}, lsr #{DROPPED_BITS}")
    round_quotient(asm, "lr", "r12")
    asm("mov r1, sp", f"subs r3, #{4 * WORDS}")
    add_and_reduce(asm)


def words_of(number: int) -> list[str]:
    return [f".word {number >> 32 * i & 0xFFFFFFFF:#010x}" for i in range(WORDS)]


@contextmanager
def modular(asm: Assembly, name: str, saved: str = "r4-r11", frame: int = 0) -> Iterator[None]:
    """A function with its own R - p, p and -1/p, so that it can be linked at any address."""
    with asm.function(f"ioe_fp381_{name}", saved, frame):
        yield
    asm(".p2align 2", f"{NEGATED}:", *words_of(-P), f"{MODULUS}:", *words_of(P))
    asm(f".word {-pow(P, -1, 2**32) % 2**32:#010x}")


def fp381() -> str:
    asm = Assembly()
    for operation in ("add", "sub"):
        for words in (WORDS, 2 * WORDS):
            with asm.function(f"ioe_{operation}{32 * words}"):
                combine(asm, operation, words)
    with asm.function("ioe_add_multiple384"):
        asm("mov r12, #0")
        for _ in range(0, WORDS, 4):
            asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
            asm.row(LEFT, RIGHT, "r3", "r12")
            asm(f"stm r0!, {listed(LEFT)}")
    with asm.function("ioe_copy384_if"):
        # UADD8 turns the mask into the GE flags that SEL reads.
        asm("uadd8 r2, r2, r2")
        for _ in range(0, WORDS, 4):
            asm(f"ldm r0, {listed(LEFT)}", f"ldm r1!, {listed(RIGHT)}")
            asm(*(f"sel {old}, {new}, {old}" for old, new in zip(LEFT, RIGHT, strict=True)))
            asm(f"stm r0!, {listed(LEFT)}")
    with asm.function("ioe_mul384", saved="r1, r4-r11"):
        multiply(asm, WORDS)
    with asm.function("ioe_sqr384", frame_words=WORDS - 4):
        square(asm, WORDS)

    with modular(asm, "add"):
        asm("mov lr, #1", f"adr r3, {NEGATED}f")
        add_and_reduce(asm)
    with modular(asm, "sub"):
        combine(asm, "sub", WORDS)
        asm(f"adr r3, {MODULUS}f")
        add_p_if_negative(asm)
    with modular(asm, "scale"):
        scale(asm)
    with modular(asm, "reduce", saved="r0-r2, r4-r11", frame=WORDS):
        reduce(asm)
    return str(asm)
