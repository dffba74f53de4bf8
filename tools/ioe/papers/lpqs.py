# SPDX-License-Identifier: Apache-2.0
"""The LPQS paper, tables 2 and 4."""

from ioe.figures import HOST
from ioe.papers.cells import Cell, Source, Table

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
    reason = "The paper quotes another's scheme, which the library does not have."
    cells = [
        Cell(f"{scheme}: {size}", value, "", None, reason, "bytes")
        for scheme, values in QUOTED.items()
        for size, value in zip(SIZES, values, strict=True)
    ]
    key = "The client's whole key record, with its identity and credential."
    cells += ours(
        "LPQS",
        [336, 96, 9984],
        [f"lpqs.p751.{step}" for step in ("provider_keygen", "accept", "start")],
        [
            "On p751. The provider's record, with its identity and the authority's fingerprint.",
            f"On p751. {key}",
            "On p751. The whole hello, with 64 bytes of message. The paper's own sum gives 79,872.",
        ],
    )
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
            cells.append(
                Cell(item, ms, "Core i7-8700", Source(op, HOST), note, "ms", prime == "p503")
            )
            if prime == "p503":
                cells.append(Cell(item, ms, "Core i7-8700", Source(op), note))
    return cells


TABLES = [Table("lpqs-2.csv", "LPQS 2", sizes()), Table("lpqs-4.csv", "LPQS 4", times())]
