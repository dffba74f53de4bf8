# SPDX-License-Identifier: Apache-2.0
"""The 512-bit kernels of arch/kernels.h for Cortex-M4 and M33. They hold no branch at all."""

from generate.strips import LEFT, RIGHT, ascending, combine, multiply, square
from generate.thumb import Array, Assembly, Registers, listed, registers

WORDS = 16
STRIPS = range(0, WORDS, 4)
# The low words of a modulus that ioe_fp512_reduce_sparse() takes to be all ones.
FULL_WORDS = 7


def add_modulus_if_borrowed(asm: Assembly) -> None:
    """Corrects the 16 words that end at r0. The modulus is at r3."""
    asm("sbc r1, r1, r1", "negs r1, r1", "movs r2, #0", f"subs r0, #{4 * WORDS}")
    for _ in STRIPS:
        asm(f"ldm r0, {listed(LEFT)}", f"ldm r3!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "r1", "r2")
        asm(f"stm r0!, {listed(LEFT)}")


def add(asm: Assembly) -> None:
    """*r0 = *r1 + *r2 mod *r3. The sum carries through r12, taking m off through the flags."""
    asm("mov r12, #0", "mov lr, #1")
    for i in STRIPS:
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "lr", "r12")
        asm(f"ldm r3!, {listed(RIGHT)}")
        asm.chain("sub", LEFT, RIGHT, first=i == 0)
        asm(f"stm r0!, {listed(LEFT)}")
    asm(f"sub r3, #{4 * WORDS}")
    add_modulus_if_borrowed(asm)


def add_to_high_half(asm: Assembly, strip: int, window: Registers, spare: Registers) -> None:
    """Ends a strip of a reduction. The flags carry from each strip to the next."""
    high = Array("r1", WORDS + strip)
    asm.load(spare, high)
    asm.chain("add", window, spare, first=strip == 0)
    asm.store(window, high)


def finish_reduction(asm: Assembly, modulus: str) -> None:
    """Brings the high half at r1 from below 2m to below m."""
    asm(f"mov r3, {modulus}", "ldr r0, [sp]", f"adds r1, #{4 * WORDS}")
    for i in STRIPS:
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r3!, {listed(RIGHT)}")
        asm.chain("sub", LEFT, RIGHT, first=i == 0)
        asm(f"stm r0!, {listed(LEFT)}")
    asm(f"sub r3, #{4 * WORDS}")
    add_modulus_if_borrowed(asm)


def reduce(asm: Assembly) -> None:
    """Montgomery's, four quotient words a strip. The stack holds `out`, m and -1/m."""
    quotient, modulus = registers("r0 r3 r12 lr"), "r2"
    for i in STRIPS:
        wide, minus_inverse = Array("r1", i), quotient[-1]
        free = ascending([name for name in (*LEFT, *RIGHT, "r2") if name != modulus])
        low_words, window, carry = free[:4], free[4:], modulus
        asm(f"ldm {modulus}, {listed(low_words)}", f"ldr {minus_inverse}, [sp, #8]")
        asm.load(window, wide)
        asm(f"mov {carry}, #0")
        for word in quotient:
            asm(f"mul {word}, {window[0]}, {minus_inverse}")
            # The finished word is zero by the choice of quotient: it is the next carry.
            carry, window = window[0], asm.row(window, low_words, word, carry)
        modulus = carry
        asm(f"ldr {modulus}, [sp, #4]")
        window, spare = asm.stream_past(
            wide.at(4), window, quotient, Array(modulus, 4), wide.at(4), WORDS - 4, low_words
        )
        add_to_high_half(asm, i, window, spare)
    finish_reduction(asm, modulus)


def reduce_sparse(asm: Assembly) -> None:
    """Each quotient word is a word of the input, and the words of all ones only pass it on."""
    for i in STRIPS:
        wide, stream = Array("r1", i + FULL_WORDS), Array("r2", FULL_WORDS)
        asm.load(LEFT, Array("r1", i))
        asm.load(RIGHT, Array("r1", i))
        window, spare = asm.stream_past(
            wide, RIGHT, LEFT, stream, wide, WORDS - FULL_WORDS, registers("r0 r3 r12 lr")
        )
        add_to_high_half(asm, i, window, spare)
    finish_reduction(asm, "r2")


def fp512() -> str:
    asm = Assembly()
    with asm.function("ioe_add512"):
        combine(asm, "add", WORDS)
    with asm.function("ioe_mul512", saved="r1, r4-r11"):
        multiply(asm, WORDS)
    with asm.function("ioe_sqr512", frame_words=WORDS - 4):
        square(asm, WORDS)
    with asm.function("ioe_fp512_add"):
        add(asm)
    for name, words in (("ioe_fp512_sub", WORDS), ("ioe_fp512_sub_wide", 2 * WORDS)):
        with asm.function(name):
            combine(asm, "sub", words)
            add_modulus_if_borrowed(asm)
    with asm.function("ioe_fp512_reduce", saved="r0, r2-r11"):
        reduce(asm)
    with asm.function("ioe_fp512_reduce_sparse", saved="r0, r4-r11"):
        reduce_sparse(asm)
    return str(asm)
