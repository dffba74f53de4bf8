# SPDX-License-Identifier: Apache-2.0
"""Ricci et al.: table 5, and the costs by receivers and by revoked members in section 9.3."""

from lab.bench.figures import CARD
from lab.pages.papers.cells import Cell, Source, Table

CURVE = "On BLS12-381, in constant time. The paper's curve is BN254."
OPERATIONS = {
    "Multiplication in G1": (Source("pairing.g1_mul"), CURVE),
    "Multiplication in G2": (Source("fares.g2_window"), CURVE),
    "Exponentiation in GT": (
        None,
        "No scheme here raises to a power in GT, so the library cannot.",
    ),
    "Pairing": (Source("pairing.pair"), CURVE),
}
DEVICES = {
    "Raspberry Pi B+": [6.2, 12.9, 19.0, 38.7],
    "Raspberry Pi Zero W": [4.2, 8.9, 13.1, 26.4],
    "Raspberry Pi 3 B+": [2.2, 5.1, 7.6, 11.9],
    "Raspberry Pi 4 B": [0.8, 1.6, 2.5, 5.1],
}


def operations() -> list[Cell]:
    return [
        Cell(item, ms, device, source, note, "ms", (device, item) == ("Raspberry Pi B+", "Pairing"))
        for device, times in DEVICES.items()
        for (item, (source, note)), ms in zip(OPERATIONS.items(), times, strict=True)
    ]


def receivers(count: int, is_on_card: bool) -> Cell:
    ms, note = 969.5, "The paper's time includes talking to the card."
    if count > 1:
        ms, note = ms + 95 * count, "The paper's time is its prediction, 969.5 + 95n."
    if not is_on_card:
        source = Source(f"ricci.receivers_{count}")
        return Cell(f"Signcrypt to {count}", ms, "Smart card", source, note)
    note += " Ours includes the reset, the PIN and the transfer, at 115,200 bits a second."
    source, item = Source(f"card.receivers_{count:02}", CARD), f"Signcrypt on a card to {count}"
    return Cell(item, ms, "Smart card", source, note, "ms", count in (1, 10))


def revoked(count: int) -> Cell:
    source = Source(f"ricci.revoked_{count} - ricci.revoked_0")
    note = "What the list adds to opening. The paper predicts 0.8r, but prints 800 for r = 100."
    item = f"Check {count} revoked"
    return Cell(item, 0.8 * count, "Raspberry Pi 4 B", source, note, "ms", count == 100)


OPENING = Cell(
    "Unsigncrypt with none revoked",
    None,
    "",
    Source("ricci.revoked_0"),
    "The paper gives this only in a chart.",
)
TABLES = [
    Table("ricci-5.csv", "Ricci 5", operations()),
    Table("ricci-receivers.csv", "Ricci", [receivers(n, False) for n in (1, 2, 5, 10, 20, 32)]),
    Table("ricci-card.csv", "Ricci", [receivers(n, True) for n in range(1, 11)]),
    Table("ricci-revoked.csv", "Ricci", [OPENING, *(revoked(r) for r in (1, 10, 50, 100))]),
]
