# SPDX-License-Identifier: Apache-2.0
"""Keccak-f[1600] (FIPS 202) in place, on little-endian lanes at Y, with no scratch memory."""

from collections.abc import Iterator

from generate.avr.assembly import Assembly, registers

ROUNDS = 24
ROW = 40
ROUND, COUNT = "r25", "r24"
# A round constant has bits only at 2^i - 1. Those of later bytes ride in the first one's gaps.
FIRST_BYTE = 0x8B
GAP_OF_BYTE = {1: 2, 3: 4, 7: 5}


def round_constants() -> Iterator[int]:
    state = 1
    for _ in range(ROUNDS):
        packed = 0
        for bit in (0, 1, 3, 7, *GAP_OF_BYTE.values()):
            packed |= (state & 1) << bit
            state = state << 1 ^ (0x171 if state & 0x80 else 0)
        yield packed


PARITY, PREVIOUS, EFFECT = registers(8, 5), registers(13, 5), registers(18, 5)


def parity_routine(asm: Assembly) -> None:
    """Of one byte of each lane. It leaves Y at the last row."""
    asm.label("parity")
    for y in range(5):
        asm.advance("Y", ROW if y else 0)
        for x, parity in enumerate(PARITY):
            asm(f"ldd {'r0' if y else parity}, Y+{8 * x}", *[f"eor {parity}, r0"] * (y > 0))
    asm("ret")


def theta(asm: Assembly) -> None:
    """A byte of each lane at a time. The rotation takes a bit from the parity before."""
    asm.advance("Y", 7)
    asm("rcall parity")
    asm.advance("Y", -4 * ROW - 7)
    asm(f"ldi {COUNT}, 8")
    asm.label("theta")
    asm.each("mov", PREVIOUS, PARITY)
    asm("rcall parity")
    for x, effect in enumerate(EFFECT):
        asm(f"mov {effect}, {PARITY[(x + 1) % 5]}", f"lsl {PREVIOUS[(x + 1) % 5]}")
        asm(f"rol {effect}", f"eor {effect}, {PARITY[x - 1]}")
    asm("ldi r23, 5")
    asm.label("1")
    for x, effect in enumerate(EFFECT):
        asm(f"ldd r0, Y+{8 * x}", f"eor r0, {effect}", f"std Y+{8 * x}, r0")
    asm.advance("Y", -ROW)
    asm("dec r23", "brne 1b")
    asm.advance("Y", ROW + 1)
    asm(f"dec {COUNT}", "brne theta")


LANE, DISPLACED = registers(8, 8), registers(16, 8)


def lane_routines(asm: Assembly) -> None:
    """rotate_N turns the lane in hand and reads the one at Y; swap_N puts it there, N bytes up."""
    for bits in (3, 2, 1):
        asm.label(f"rotate_{8 - bits}")
        asm.rotate_right(LANE)
    asm("rjmp rotate_0")
    for bits in (4, 3, 2, 1):
        asm.label(f"rotate_{bits}")
        asm.rotate_left(LANE)
    asm.label("rotate_0")
    asm.load(DISPLACED, "Y")
    asm("ret")
    for shift in range(8):
        asm.label(f"swap_{shift}")
        asm.store([LANE[i - shift] for i in range(8)], "Y")
        asm(*["rjmp take_displaced"] * (shift < 7))
    asm.label("take_displaced")
    asm.copy(LANE, DISPLACED)
    asm("ret")


def rho_and_pi(asm: Assembly) -> None:
    """Pi is one cycle through all lanes but the first. Y starts at the second, and ends at 0."""
    x, y, at = 1, 0, 8
    asm.load(LANE, "Y")
    for step in range(24):
        bits = (step + 1) * (step + 2) // 2
        x, y = y, (2 * x + 3 * y) % 5
        asm.advance("Y", 8 * x + ROW * y - at)
        at = 8 * x + ROW * y
        asm(f"rcall rotate_{bits % 8}", f"rcall swap_{(bits + 3) // 8 % 8}")
    asm.advance("Y", -at)


def chi(asm: Assembly) -> None:
    row = registers(8, 5)
    asm(f"ldi {COUNT}, 5")
    asm.label("chi")
    asm("ldi r23, 8")
    asm.label("1")
    asm(*(f"ldd {each}, Y+{8 * x}" for x, each in enumerate(row)))
    for x in reversed(range(5)):
        asm(f"mov r0, {row[(x + 1) % 5]}", "com r0", f"and r0, {row[(x + 2) % 5]}")
        asm(f"eor r0, {row[x]}", f"std Y+{8 * x}, r0" if x else "st Y+, r0")
    asm("dec r23", "brne 1b")
    asm.advance("Y", ROW - 8)
    asm(f"dec {COUNT}", "brne chi")
    asm.advance("Y", -5 * ROW)


def iota(asm: Assembly) -> None:
    asm("lpm r22, Z+", "clr r23")
    for byte, gap in GAP_OF_BYTE.items():
        asm(f"bst r22, {gap}", "bld r23, 7")
        asm(f"ldd r0, Y+{byte}", "eor r0, r23", f"std Y+{byte}, r0")
    asm(f"andi r22, {FIRST_BYTE}", "ld r0, Y", "eor r0, r22", "st Y, r0")


def source() -> str:
    asm = Assembly("ioe_keccak_permute")
    asm.entry("ioe_keccak_permute")
    with asm.saving([*registers(8, 10), "r28", "r29"]):
        asm("movw r28, r24", "ldi r30, lo8(constants)", "ldi r31, hi8(constants)")
        asm(f"ldi {ROUND}, {ROUNDS}")
        asm.label("round")
        theta(asm)
        rho_and_pi(asm)
        chi(asm)
        iota(asm)
        asm(f"dec {ROUND}", "breq 1f", "rjmp round")
        asm.label("1")
    asm("ret")
    parity_routine(asm)
    lane_routines(asm)
    asm.table("constants", bytes(round_constants()))
    return str(asm)
