# SPDX-License-Identifier: Apache-2.0
"""SHA-256's compression (FIPS 180-4). The block itself holds the last 16 words of the schedule."""

from generate.avr.assembly import Assembly, Registers, registers

ROUNDS = 64
TOTAL, VALUE, MIXED = registers(12, 4), registers(18, 4), registers(22, 4)
CHAIN, BLOCK = "r8", "r10"
# Four times the round, which wraps to 0 after the last.
OFFSET, COUNT = "r16", "r17"
# Where the working variables lie, from Y. The word at 1 takes the next `a`.
A, B, C, D, E, F, G, H = range(5, 37, 4)
FRAME = 36


def round_constants() -> bytes:
    primes = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
    words = []
    for prime in primes:
        root = 0
        for bit in reversed(range(36)):
            root |= ((root | 1 << bit) ** 3 <= prime << 96) << bit
        words.append((root % 2**32).to_bytes(4, "little"))
    return b"".join(words)


def add_sigma(asm: Assembly, *amounts: int, last_is_shift: bool = False) -> None:
    """TOTAL += the XOR of VALUE rotated right by each amount. Whole bytes only rename registers."""
    turned = 0
    # The fewest one-bit steps visit the amounts in the order of their distance from whole bytes.
    for i, amount in enumerate(sorted(amounts, key=lambda amount: (amount + 3) % 8)):
        while (amount - turned) % 8:
            rightwards = (amount - turned) % 8 <= 4
            (asm.rotate_right if rightwards else asm.rotate_left)(VALUE)
            turned += 1 if rightwards else -1
        term: Registers = [VALUE[(j + (amount - turned) // 8) % 4] for j in range(4)]
        kept = 32 - amount if last_is_shift and amount == amounts[-1] else 32
        for j, (mixed, byte) in enumerate(zip(MIXED, term, strict=True)):
            if kept - 8 * j >= 8:
                asm(f"{'eor' if i else 'mov'} {mixed}, {byte}")
            elif kept > 8 * j:
                assert i > 0
                asm(f"ldi r26, {(1 << kept % 8) - 1}", f"and r26, {byte}", f"eor {mixed}, r26")
    asm("rcall add_mixed")


def routines(asm: Assembly) -> None:
    asm.label("read_word")
    asm(f"add r30, {OFFSET}", "andi r30, 63", "clr r31", f"add r30, {BLOCK}", "adc r31, r11")
    asm.load(VALUE[::-1], "Z")
    asm("ret")
    asm.label("add_word")
    asm("rcall read_word")
    asm.label("add_value")
    asm.copy(MIXED, VALUE)
    asm.label("add_mixed")
    asm.each("add", TOTAL, MIXED)
    asm("ret")


def next_word(asm: Assembly) -> None:
    """TOTAL = W[t], with Z left at its place."""
    asm(*(f"clr {each}" for each in TOTAL), f"cpi {OFFSET}, 64", "brsh 1f", "rjmp 2f")
    asm.label("1")
    asm("ldi r30, -4 * 2", "rcall read_word")
    add_sigma(asm, 17, 19, 10, last_is_shift=True)
    asm("ldi r30, -4 * 15", "rcall read_word")
    add_sigma(asm, 7, 18, 3, last_is_shift=True)
    asm("ldi r30, -4 * 7", "rcall add_word")
    asm.label("2")
    asm("clr r30", "rcall add_word")
    asm.store(TOTAL[::-1], "Z")


def one_round(asm: Assembly) -> None:
    asm(f"mov r30, {OFFSET}", "clr r31", "subi r30, lo8(-(constants))")
    asm("sbci r31, hi8(-(constants))", *(f"lpm {each}, Z+" for each in MIXED), "rcall add_mixed")
    asm.load(MIXED, "Y", H)
    asm("rcall add_mixed")
    asm.load(VALUE, "Y", E)
    for i, (choice, e) in enumerate(zip(MIXED, VALUE, strict=True)):
        asm(f"ldd {choice}, Y+{F + i}", f"ldd r0, Y+{G + i}")
        asm(f"eor {choice}, r0", f"and {choice}, {e}", f"eor {choice}, r0")
    asm("rcall add_mixed")
    add_sigma(asm, 6, 11, 25)
    asm.load(MIXED, "Y", D)
    asm.each("add", MIXED, TOTAL)
    asm.store(MIXED, "Y", D)

    asm.load(VALUE, "Y", A)
    for i, (majority, a) in enumerate(zip(MIXED, VALUE, strict=True)):
        asm(f"ldd {majority}, Y+{B + i}", f"ldd r0, Y+{C + i}", f"eor {majority}, {a}")
        asm(f"eor r0, {a}", f"and {majority}, r0", f"eor {majority}, {a}")
    asm("rcall add_mixed")
    add_sigma(asm, 2, 13, 22)
    asm.store(TOTAL, "Y", 1)

    asm("movw r30, r28", f"adiw r30, {H}", f"ldi {COUNT}, 8")
    asm.label("1")
    asm(*["ld r0, -Z", "std Z+4, r0"] * 4, f"dec {COUNT}", "brne 1b")


def source() -> str:
    asm = Assembly("ioe_sha256_compress")
    asm.entry("ioe_sha256_compress")
    with asm.saving([*registers(8, 10), "r28", "r29"]):
        asm(f"movw {CHAIN}, r24", f"movw {BLOCK}, r22")
        asm.move_stack(-FRAME)
        asm("movw r26, r24", "movw r30, r28", f"adiw r30, {A}", f"ldi {COUNT}, 32")
        asm.label("1")
        asm("ld r0, X+", "st Z+, r0", f"dec {COUNT}", "brne 1b", f"clr {OFFSET}")
        asm.label("round")
        next_word(asm)
        one_round(asm)
        asm(f"subi {OFFSET}, -4", "breq 1f", "rjmp round")

        # Adds the variables to the chain, and wipes them.
        asm.label("1")
        asm.store(["r1"] * 4, "Y", 1)
        asm(f"movw r26, {CHAIN}", f"adiw r28, {A}", f"ldi {COUNT}, 8")
        asm.label("1")
        asm("clc", f"ldi {OFFSET}, 4")
        asm.label("2")
        asm("ld r0, X", "ld r18, Y", "st Y+, r1", "adc r0, r18", "st X+, r0")
        asm(f"dec {OFFSET}", "brne 2b", f"dec {COUNT}", "brne 1b")
        asm.move_stack(FRAME)
    asm("ret")
    routines(asm)
    asm.table("constants", round_constants())
    return str(asm)
