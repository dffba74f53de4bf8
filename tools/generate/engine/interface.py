# SPDX-License-Identifier: Apache-2.0
"""What a driver sees of the engine. The RTL, the C header and the manual's tables follow this."""

from dataclasses import dataclass

IDENTITY = int.from_bytes(b"IOE\x01", "big")

# A row holds one number of the field.
ROW_WORDS, ROW_STRIDE, ROWS = 12, 0x40, 256
# The bus reaches these first rows, and can only write the last few of them.
OPEN_ROWS, KEY_ROWS = 28, 4
DIGIT_BITS = 16


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    words: int
    access: str
    meaning: str


_ROW = 0x800
REGISTERS = [
    Register("ID", 0x000, 1, "R", f"`{IDENTITY:#x}`: the letters IOE, and this map's version"),
    Register("STATUS", 0x004, 1, "R", "The flags below"),
    Register("COMMAND", 0x008, 1, "W", "Starts a command"),
    Register("INTERRUPT", 0x00C, 1, "W", "While it is 1, the line is high if the engine is idle"),
    Register("MINUS_INVERSE", 0x010, 1, "W", "-1/M modulo 2^32"),
    Register("DIGITS", 0x014, 1, "W", "The Montgomery radix R is 2^16 to this power, up to 24"),
    Register("MODULUS", 0x040, ROW_WORDS, "W", "M, which is any odd number below R"),
    Register("SHA_STATE", 0x080, 8, "RW", "The eight words of the hash"),
    Register("SHA_BLOCK", 0x0C0, 16, "W", "The next 64 bytes"),
    Register("AES_KEY", 0x100, 4, "W", "The key slot of AES"),
    Register("AES_CHAIN", 0x110, 4, "W", "CBC's vector, or the counter block"),
    Register("AES_BLOCK", 0x120, 4, "RW", "The input, and then the output"),
    Register(
        "ROW",
        _ROW,
        ROW_WORDS,
        "RW",
        f"The first of {OPEN_ROWS} numbers, {ROW_STRIDE} bytes apart, each with its low word first",
    ),
    Register(
        "KEY",
        _ROW + OPEN_ROWS * ROW_STRIDE,
        ROW_WORDS,
        "W",
        f"The first of {KEY_ROWS} key slots, laid out likewise. A scalar is moved to the top bits.",
    ),
]

# From bit 0.
FLAGS = {
    "BUSY": "A command or a wipe is running. Only `ID`, `STATUS`, `INTERRUPT` and `WIPE` work.",
    "CLAIMED": "`CLAIM` has come since the last wipe or reset",
    "REFUSED": "Since then, an access or a command was ignored",
}


@dataclass(frozen=True)
class FixedCommand:
    name: str
    clocks: int
    meaning: str


# From 0. The microcode's commands follow them.
FIXED_COMMANDS = [
    FixedCommand("WIPE", ROWS + 1, "Ends any command, and zeroes all. So does a reset."),
    FixedCommand("CLAIM", 1, "Sets `CLAIMED`, by which a driver notices a reset"),
    FixedCommand("SHA256", 66, "Compresses `SHA_BLOCK` into `SHA_STATE`"),
    FixedCommand("CBC_ENCRYPT", 12, "Encrypts the block, and moves the vector on"),
    FixedCommand("CBC_DECRYPT", 23, "Decrypts it, and moves the vector on"),
    FixedCommand("CTR", 12, "Adds the encrypted counter to the block, and counts its last 32 bits"),
    FixedCommand("GCM_START", 12, "Derives the hash key, and zeroes the sum"),
    FixedCommand("GCM_TAG", 12, "Gives the sum plus the encrypted counter"),
    FixedCommand("GCM_ABSORB", 17, "Takes the block into the sum"),
]

# The rows in which the microcode's commands take and leave their values.
OPERANDS = {"P": 0, "Q": 6, "F": 12, "CURVE": 24, "RESIDUE": 27}
OPERAND_MEANINGS = {
    "P": "A point of G1 or G2: homogeneous X, Y and Z, with the real part of each first",
    "Q": "A second point",
    "F": "An element of Fp12, in the order of the tower. For a `MAP`, two rows for each 64 bytes:"
    " their last 48, and their first 16.",
    "CURVE": "R² as a plain number, b, and (M - 3)/4 moved to the top bits",
    "RESIDUE": "The result of a test",
}
