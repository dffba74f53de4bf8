# SPDX-License-Identifier: Apache-2.0
"""The few figures that a newcomer needs: the README's table, and each scheme's costs."""

from lab.bench.figures import AVR, CARD, CORTEX_M0PLUS, CORTEX_M4, ENGINE, FLASH, Figures
from lab.pages.tables import NONE, markdown, peers_of, rounded, whole

PEER_NAMES = {
    "p256-cortex-m4": "P256-Cortex-M4",
    "mbedtls": "Mbed TLS",
    "stock-relic": "RELIC",
    "micro-ecc": "micro-ecc",
}
# Each step is the sum of these rows.
PQID_CLIENT = ("pqid.mldsa44.start", "pqid.mldsa44.confirm")
PQID_PROVIDER = ("pqid.mldsa44.validate", "pqid.mldsa44.admit")
HEADLINE = [
    ("Sign (`cls`)", CORTEX_M4, ("cls.p256.sign",)),
    ("Verify a stranger", CORTEX_M4, ("cls.p256.verify",)),
    ("Verify a known peer", CORTEX_M4, ("cls.p256.verify_known",)),
    ("Agree a key (`cls`)", CORTEX_M4, ("cls.p256.sigma_initiator",)),
    ("Signcrypt (`gsc`)", CORTEX_M4, ("gsc.signcrypt",)),
    ("Sign (`bls`)", CORTEX_M4, ("bls.sign",)),
    ("Log in (`pqid`)", CORTEX_M4, PQID_CLIENT),
    ("A pairing", CORTEX_M4, ("pairing.pair",)),
    ("A pairing, with the engine", ENGINE, ("pairing.pair",)),
    ("Sign, on a Cortex-M0+", CORTEX_M0PLUS, ("cls.p256.sign",)),
    ("Sign, on an Arduino Uno", AVR, ("cls.p256.sign",)),
    ("Signcrypt, on the smart card", CARD, ("card.signcrypt",)),
]
# The step, its rows, and the part of the library that is weighed for it.
COSTS: list[tuple[str, tuple[str, ...], str | None]] = [
    ("`cls`: sign", ("cls.p256.sign",), "cls"),
    ("`cls`: verify a stranger", ("cls.p256.verify",), "cls"),
    ("`cls`: verify a known peer", ("cls.p256.verify_known",), "cls"),
    ("`cls`: one side of a handshake", ("cls.p256.sigma_initiator",), "cls_all"),
    ("`cls` on P-384: sign", ("cls.p384.sign",), None),
    ("`cls` on P-384: verify a stranger", ("cls.p384.verify",), None),
    ("Session: encrypt a message", ("session.seal",), None),
    ("`idka`: the node's side of a handshake", ("idka.node",), "idka"),
    ("`idka`: the server's side", ("idka.server",), "idka"),
    ("`gsc`: signcrypt for one receiver", ("gsc.signcrypt",), "gsc_send"),
    ("`gsc`: open", ("gsc.unsigncrypt",), "gsc"),
    ("`bls`: sign", ("bls.sign",), "bls"),
    ("`bls`: verify", ("bls.verify",), "bls"),
    ("`pqid`: the client's side of a login", PQID_CLIENT, None),
    ("`pqid`: the provider's side", PQID_PROVIDER, None),
    ("`pqid`: sign", ("pqid.mldsa44.sign",), None),
    ("`pqid`: verify", ("pqid.mldsa44.verify",), None),
]


def total(values: list[int | None] | list[float | None]) -> float | None:
    return None if None in values else sum(filter(None, values))


def headline(figures: Figures) -> str:
    def line(title: str, target: str, ops: tuple[str, ...]) -> list[str]:
        ours = total([figures.get(op, target).cycles for op in ops])
        peers = peers_of(figures, ops[0], target)
        theirs = (f"{PEER_NAMES[peer.impl]} {rounded(peer.cycles, 1e6)}" for peer in peers)
        return [title, rounded(ours, 1e6), ", ".join(theirs)]

    headers = ["Operation", "Million cycles", "Other libraries"]
    return markdown(headers, (line(*each) for each in HEADLINE))


def costs(figures: Figures) -> str:
    def line(title: str, ops: tuple[str, ...], part: str | None) -> list[str]:
        rows = [figures.get(op) for op in ops]
        return [
            title,
            rounded(total([row.cycles for row in rows]), 1e6),
            rounded(total([row.milliseconds for row in rows])),
            whole(max(filter(None, (row.stack_bytes for row in rows)), default=None)),
            whole(figures.get(FLASH + part).flash_bytes) if part else NONE,
        ]

    headers = ["Step", "Million cycles", "Milliseconds", "Stack, bytes", "Flash, bytes"]
    return markdown(headers, (line(*each) for each in COSTS))
