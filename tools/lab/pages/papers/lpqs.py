# SPDX-License-Identifier: Apache-2.0
"""The LPQS paper, tables 2, 4 and 7.

The public key agrees in kind: ours is a compressed key with its identity. A client's private key
also holds its curve, points and ticket. The times do not agree: a signature is 128 rounds of two or
more isogenies each. The paper also finds LPQS to take 19 times less energy than SPHINCS.
"""

from lab.bench.figures import CORTEX_M4, HOST
from lab.pages.papers.cells import Cell, Source, Table

PC = "Core i7-8700"
NOT_HERE = "The paper quotes another's scheme, which the library does not have."
SIZES = ["public key", "private key", "signature"]
QUOTED = {
    "Lattice-based (6)": [11653, 6769, 2444],
    "Lattice-based (33)": [7168, 2048, 5120],
    "Multivariate-based (28)": [417408, 14208, 48],
    "Multivariate-based (29)": [81800, 8900, 337],
    "Multivariate-based (30)": [136100, 101300, 79],
    "Hash-based (9)": [1000, 1000, 41000],
    "Isogeny-based (11)": [768, 48, 141312],
}
PHASES = {
    "Key generation": ("provider_keygen", [1.25, 2.96, 6.45, 11.17]),
    "Signature": ("start", [1.75, 3.9, 9.20, 16.44]),
    "Verification": ("validate", [3.45, 8.17, 18.84, 33.66]),
}
PRIMES = ["p503", "p751", "p1019", "p1533"]


def ours(title: str, published: list[int] | None, rows: list[str], notes: list[str]) -> list[Cell]:
    fields = ["public_bytes", "secret_bytes", "public_bytes"]
    return [
        Cell(
            f"{title}: {size}",
            published[i] if published else None,
            "",
            Source(rows[i], HOST, size=fields[i]),
            notes[i],
            "bytes",
        )
        for i, size in enumerate(SIZES)
    ]


def sizes() -> list[Cell]:
    cells = [
        Cell(f"{scheme}: {size}", value, "", None, NOT_HERE, "bytes")
        for scheme, values in QUOTED.items()
        for size, value in zip(SIZES, values, strict=True)
    ]
    key = "The client's whole key record, with its identity and credential."
    # The paper's table 7 puts 128 bits on p503, but it derives these sizes from a 768-bit prime.
    for prime in ("p503", "p751"):
        rows = [f"lpqs.{prime}.{step}" for step in ("provider_keygen", "accept", "start")]
        notes = [
            "The provider's record, with its identity and the authority's fingerprint.",
            key,
            "The whole hello, with 64 bytes of message. The paper's own sum gives 79,872.",
        ]
        cells += ours(f"LPQS on {prime}", [336, 96, 9984], rows, notes)
    for suite in ("mldsa44", "mldsa65", "falcon512_mlkem512", "sphincs128s"):
        rows = [f"pqid.{suite}.{step}" for step in ("setup", "accept", "sign")]
        notes = ["The authority's record.", key, "With the identity and its credential."]
        cells += ours(f"pqid.{suite}", None, rows, notes)
    return cells


def times() -> list[Cell]:
    note = "The paper's is the mean that it gives for its ten iterations. Ours is one run."
    cells = []
    for phase, (step, means) in PHASES.items():
        for prime, ms in zip(PRIMES, means, strict=True):
            item, op = f"{phase}, {prime}", f"lpqs.{prime}.{step}"
            cells.append(Cell(item, ms, PC, Source(op, HOST), note))
            if prime == "p503":
                cells.append(Cell(item, ms, PC, Source(op), note))
    return cells


def totals() -> list[Cell]:
    def lpqs(prime: str) -> str:
        return " + ".join(f"lpqs.{prime}.{step}" for step, _ in PHASES.values())

    sphincs = " + ".join(f"pqid.sphincs128s.{step}" for step in ("setup", "sign", "verify"))
    higher = "The library has SPHINCS+ at 128 bits only."
    # The paper's millijoules and milliseconds, then our rows or the reason for none.
    lines = [
        ("Rainbow, 128 bits", 234.76, 9.12, "", NOT_HERE),
        ("Rainbow, 192 bits", 3421.63, 134.93, "", NOT_HERE),
        ("Rainbow, 256 bits", 8518.95, 340.86, "", NOT_HERE),
        ("SPHINCS, 128 bits", 3706.66, 125.90, sphincs, "SPHINCS+ 128s, with a credential."),
        ("SPHINCS, 192 bits", 4812.19, 176.57, "", higher),
        ("SPHINCS, 256 bits", 15394.60, 548.30, "", higher),
        ("LPQS, 128 bits", 196.58, 8.057, lpqs("p503"), ""),
        ("LPQS, 192 bits", 467.15, 19.12, lpqs("p751"), ""),
        ("LPQS, 256 bits", 1070.64, 43.82, lpqs("p1019"), ""),
    ]
    cells = []
    for item, mj, ms, rows, note in lines:
        cells.append(Cell(item, ms, PC, Source(rows, HOST) if rows else None, note))
        if rows and not item.endswith("128 bits"):
            rows, note = "", "Energy is modelled for the Cortex-M4, whose build has only p503."
        cells.append(Cell(item, mj, PC, Source(rows, CORTEX_M4) if rows else None, note, "mJ"))
    return cells


TABLES = [
    Table("lpqs-2.csv", "LPQS 2", sizes()),
    Table("lpqs-4.csv", "LPQS 4", times()),
    Table("lpqs-7.csv", "LPQS 7", totals()),
]
