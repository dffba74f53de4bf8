# SPDX-License-Identifier: Apache-2.0
"""The BLS12-381 kernels of arch/kernels.h for Cortex-M4 and M33. They hold no branch at all."""

from generate import bls12_381
from generate.thumb import Array, Assembly, listed, registers

# Four words of each operand, in the rising order that LDM and STM need.
LEFT, RIGHT = registers("r4 r5 r6 r7"), registers("r8 r9 r10 r11")
MODULUS = "fp381_modulus"


def combine(asm: Assembly, operation: str, words: int) -> None:
    """*r0++ = *r1++ (+ or -) *r2++."""
    for i in range(0, words, 4):
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
        asm.chain(operation, LEFT, RIGHT, first=i == 0)
        asm(f"stm r0!, {listed(LEFT)}")


def fp381_add_p_if_borrowed(asm: Assembly) -> None:
    """Corrects the 12 words that end at r0."""
    asm("sbc r1, r1, r1", "negs r1, r1", "movs r2, #0", "subs r0, #48", f"ldr r3, ={MODULUS}")
    for _ in range(3):
        asm(f"ldm r0, {listed(LEFT)}", f"ldm r3!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "r1", "r2")
        asm(f"stm r0!, {listed(LEFT)}")


def fp381_add(asm: Assembly) -> None:
    """*r0 = *r1 + *r2 + r12 mod p. The sum carries through r12, taking p off through flags."""
    asm("mov lr, #1", f"ldr r3, ={MODULUS}")
    for i in range(3):
        asm(f"ldm r1!, {listed(LEFT)}", f"ldm r2!, {listed(RIGHT)}")
        asm.row(LEFT, RIGHT, "lr", "r12")
        asm(f"ldm r3!, {listed(RIGHT)}")
        asm.chain("sub", LEFT, RIGHT, first=i == 0)
        asm(f"stm r0!, {listed(LEFT)}")
    fp381_add_p_if_borrowed(asm)


def fp381_reduce(asm: Assembly) -> None:
    """Divides the low half by R, four words a pass, on the stack; then adds the high half."""
    scratch, saved_out, saved_wide = Array("sp"), Array("sp", 12), Array("sp", 13)
    quotient = registers("r0 r2 r12 lr")
    asm(f"ldr r3, ={MODULUS}")
    for source in (Array("r1"), scratch, scratch):
        window, carry, minus_inverse = RIGHT, "r1", quotient[-1]
        asm(f"ldm {source.base}, {listed(window)}", f"ldm r3, {listed(LEFT)}")
        asm(f"ldr {minus_inverse}, [r3, #48]", f"movs {carry}, #0")
        for word in quotient:
            asm(f"mul {word}, {window[0]}, {minus_inverse}")
            # The finished word is zero by the choice of quotient: it is the next carry.
            carry, window = window[0], asm.row(window, LEFT, word, carry)
        if source != scratch:
            source = Array(carry)
            asm(f"ldr {carry}, {saved_wide}")
        asm.multiply_add(scratch, window, quotient, Array("r3", 4), source.at(4), 8, LEFT)
    asm.load(["r0", "r1"], saved_out)
    asm("adds r1, #48", "mov r2, sp", "mov r12, #0")
    fp381_add(asm)


def fp381() -> str:
    asm = Assembly()
    for name, operation, words in (
        ("ioe_add384", "add", 12),
        ("ioe_add768", "add", 24),
        ("ioe_sub768", "sub", 24),
    ):
        with asm.function(name):
            combine(asm, operation, words)
    for name, words in (("ioe_fp381_sub", 12), ("ioe_fp381_sub_wide", 24)):
        with asm.function(name):
            combine(asm, "sub", words)
            fp381_add_p_if_borrowed(asm)
    with asm.function("ioe_fp381_add"):
        asm("mov r12, #0")
        fp381_add(asm)
    with asm.function("ioe_fp381_add_wide"):
        combine(asm, "add", 12)
        asm("mov r12, #0", "adc r12, r12, #0")
        fp381_add(asm)
    with asm.function("ioe_fp381_reduce", saved="r0, r1, r4-r11", frame_words=12):
        fp381_reduce(asm)
    with asm.function("ioe_mul384", saved="r1, r4-r11"):
        for i in (0, 4, 8):
            if i:
                asm("ldr r1, [sp]")
            asm.load(LEFT, Array("r1", i))
            asm.load(RIGHT, None)
            out, spare = Array("r0", i), registers("r1 r3 r12 lr")
            asm.multiply_add(out, RIGHT, LEFT, Array("r2"), out if i else None, 12, spare)

    p = bls12_381.P
    asm(f'.section .rodata.{MODULUS}, "a"', ".p2align 2", f"{MODULUS}:")
    asm(*(f".word {p >> shift & 0xFFFFFFFF:#010x}" for shift in range(0, 384, 32)))
    asm(f".word {-pow(p, -1, 2**32) % 2**32:#010x}")
    return str(asm)
