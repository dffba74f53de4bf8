# SPDX-License-Identifier: Apache-2.0
"""Fares et al., tables I to III."""

from lab.bench.figures import CORE, ENGINE
from lab.pages.papers.cells import Cell, Source, Table

FPGA = "FPGA, 10 MHz"
HEADLINES = ("Pairing", "BLS sign", "BLS verify", "Node's session key")


COMMANDED = "A command for each doubling and addition, with no transfer."
TWO_ENGINES = "One engine doubles and a second adds, with the transfers between them."
INVERSION = "With an inversion by a power, in constant time."
BLOCK = "One block, inside the core."
# By item: the engine's rows, and a note.
ON_ENGINE = {
    **{
        f"{group}, {method} method": (f"{CORE}{group.lower()}_{method.split()[-1]}", note)
        for group in ("G1", "G2")
        for method, note in {
            "binary": COMMANDED,
            "fixed window": "",
            "parallel": TWO_ENGINES,
        }.items()
    },
    "To affine in G1": ("core.g1_to_affine", INVERSION),
    "To affine in G2": ("core.g2_to_affine", INVERSION),
    "Miller loop": ("core.miller_loop", ""),
    "Final exponentiation": ("core.final_exponentiation", ""),
    "Pairing": ("pairing.pair", "With the transfers."),
    "Hash to curve": ("core.map_to_g1", "By RFC 9380, from the bytes that SHA-256 gives."),
    "SHA-256": ("core.sha256", BLOCK),
    "AES-128-CBC encryption": ("core.aes128_cbc.encrypt", BLOCK),
    "AES-128-CBC decryption": ("core.aes128_cbc.decrypt", BLOCK),
    "AES-128-GCM encryption": ("core.aes128_gcm.encrypt", BLOCK),
    "AES-128-GCM tag": ("core.aes128_gcm.tag", "The block of lengths, and then the tag's mask."),
    "BLS sign": ("bls.sign", "The whole call."),
    "BLS verify": ("bls.verify", "The whole call."),
    "Node's session key": ("idka.node", "The whole of the repaired protocol."),
}


def table(number: str, *lines: tuple[str, float, int, Source | None, str]) -> Table:
    cells = []
    for item, ms, cycles, software, software_note in lines:
        rows, remark = ON_ENGINE[item]
        for source, note in ((Source(rows, ENGINE), remark), (software, software_note)):
            cells.append(Cell(item, ms, FPGA, source, note, "ms", item in HEADLINES))
            cells.append(Cell(item, cycles, FPGA, source, note, "cycles"))
    return Table(f"fares-{len(number)}.csv", f"Fares {number}", cells)


def cycles_by_row() -> dict[str, int]:
    """The paper's, beside the engine's rows. Its best multiplication stands for the library's."""
    found = {
        cell.source.rows: int(cell.published or 0)
        for each in TABLES
        for cell in each.cells
        if cell.source and cell.source.target == ENGINE and cell.unit == "cycles"
    }
    return found | {"pairing.g1_mul": found["core.g1_parallel"]}


BINARY = "Double and add on the library's formulas, written for this table."
WINDOW = "The library's own multiplication, in constant time."
PARALLEL = "The method needs two processors, and a Cortex-M4 is one."
PROJECTIVE = "In constant time, and with writing the point as bytes."
MILLER = "The pairing less its final exponentiation, so with making its inputs affine."
BLOCKS = "Of 64 bytes, with any key set-up. The paper does not give its length."
PSA = BLOCKS + " Only the Mbed TLS backend can decrypt CBC."
WHOLE_CALL = "The whole call, with hashing, decoding and validation."
REPAIRED = "All of the node's work in the repaired protocol, which does more."

TABLES = [
    table(
        "I",
        ("G1, binary method", 770, 7721112, Source("fares.g1_binary"), BINARY),
        ("G1, fixed window method", 520, 5204351, Source("fares.g1_window"), WINDOW),
        ("G1, parallel method", 480, 4842298, None, PARALLEL),
        ("G2, binary method", 3060, 30633615, Source("fares.g2_binary"), BINARY),
        ("G2, fixed window method", 2060, 20633658, Source("fares.g2_window"), WINDOW),
        ("G2, parallel method", 1920, 19232301, None, PARALLEL),
    ),
    table(
        "II",
        ("To affine in G1", 0.43, 4311, Source("fares.g1_encode"), PROJECTIVE),
        ("To affine in G2", 2.02, 20232, Source("fares.g2_encode"), PROJECTIVE),
        (
            "Miller loop",
            1140,
            11360796,
            Source("pairing.pair - fares.final_exponentiation"),
            MILLER,
        ),
        ("Final exponentiation", 2540, 25389316, Source("fares.final_exponentiation"), ""),
        ("Pairing", 3680, 36750115, Source("pairing.pair"), ""),
        ("Hash to curve", 140, 1352342, Source("fares.hash_to_g1"), "By RFC 9380, not by trial."),
    ),
    table(
        "III",
        ("SHA-256", 0.0065, 66, Source("sha256.hash"), BLOCKS),
        ("AES-128-CBC encryption", 0.0021, 22, Source("aes128_cbc.encrypt"), BLOCKS),
        (
            "AES-128-CBC decryption",
            0.0029,
            30,
            Source("aes128_cbc.decrypt", impl="ioe-mbedtls"),
            PSA,
        ),
        ("AES-128-GCM encryption", 0.006, 60, Source("aes128_gcm.encrypt"), BLOCKS),
        ("AES-128-GCM tag", 0.0017, 17, Source("fares.gcm_tag"), BLOCKS),
        ("BLS sign", 760, 7558411, Source("bls.sign"), WHOLE_CALL),
        ("BLS verify", 7350, 73493726, Source("bls.verify"), WHOLE_CALL),
        ("Node's session key", 4300, 43060920, Source("idka.node"), REPAIRED),
    ),
]
