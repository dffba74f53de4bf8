# SPDX-License-Identifier: Apache-2.0
"""The ceilings that the library is held to."""

from dataclasses import dataclass

from lab.bench.figures import AVR, CARD, CORTEX_M0PLUS, CORTEX_M4, ENGINE, RV32IMAC, Figures

KB = 1024

CORTEX_M4_CYCLES = {
    "cls.p256.sign": 290_000,
    "cls.p256.verify": 1_000_000,
    "cls.p256.verify_known": 650_000,
    "cls.p384.sign": 2_000_000,
    "cls.p384.verify": 7_000_000,
    "pairing.pair": 12_000_000,
    "bls.sign": 3_000_000,
    "bls.verify": 17_000_000,
    "idka.node": 28_000_000,
    "gsc.signcrypt": 5_400_000,
    "gsc.unsigncrypt": 25_000_000,
    "aes128_gcm.encrypt": 16_000,
    "session.seal": 14_000,
    "pqid.mldsa65.sign": 28_000_000,
    "pqid.mldsa65.verify": 7_500_000,
}
CORTEX_M0PLUS_CYCLES = {
    "cls.p256.sign": 1_900_000,
    "cls.p256.verify": 6_000_000,
    "gsc.signcrypt": 35_000_000,
}
RV32IMAC_INSTRUCTIONS = {
    "cls.p256.sign": 650_000,
    "cls.p256.verify": 2_600_000,
    "gsc.signcrypt": 13_000_000,
    "pairing.pair": 32_000_000,
}
AVR_CYCLES = {
    "cls.p160.sign": 5_000_000,
    "cls.p160.verify": 12_000_000,
    "cls.p192.sign": 7_000_000,
    "cls.p192.verify": 18_000_000,
    "cls.p256.sign": 16_000_000,
    "cls.p256.verify": 45_000_000,
}
ENGINE_CYCLES = {
    "pairing.g1_mul": 350_000,
    "pairing.pair": 2_000_000,
    "bls.sign": 800_000,
    "bls.verify": 4_000_000,
    "idka.node": 6_000_000,
    "gsc.signcrypt": 2_000_000,
    "cls.p256.verify": 500_000,
    "core.sha256": 66,
    "core.aes128_cbc.encrypt": 22,
    "core.aes128_cbc.decrypt": 30,
    "core.aes128_gcm.encrypt": 60,
}
SPEEDS = {
    CORTEX_M4: CORTEX_M4_CYCLES,
    CORTEX_M0PLUS: CORTEX_M0PLUS_CYCLES,
    RV32IMAC: RV32IMAC_INSTRUCTIONS,
    AVR: AVR_CYCLES,
    ENGINE: ENGINE_CYCLES,
}
FLEET_SECONDS = {"fleet.10000.enrol": 120, "fleet.10000.trace": 10}


@dataclass(frozen=True)
class Target:
    name: str
    ceiling: int
    reached: int | None

    @property
    def verdict(self) -> str:
        if self.reached is None:
            return "not measured"
        return "met" if self.reached <= self.ceiling else "missed"


def on(figures: Figures, target: str) -> list[Target]:
    return [Target(op, most, figures.get(op, target).count) for op, most in SPEEDS[target].items()]


def on_card(figures: Figures) -> list[Target]:
    row = figures.get("card.signcrypt", CARD)
    return [Target("Cycles*", 20_000_000, row.cycles), Target("RAM", 2 * KB, row.ram_bytes)]


def of_memory(figures: Figures) -> list[Target]:
    def deepest(*starts: str) -> int | None:
        # The handshake is an option beside cls, and is weighed apart too.
        depths = (
            row.stack_bytes
            for row in figures.on(CORTEX_M4)
            if row.impl in ("ioe", "ioe-small-table", "ioe-fast-table")
            and row.op.startswith(starts)
            and ".sigma_" not in row.op
        )
        return max(filter(None, depths), default=None)

    pairings = figures.get("flash.pairing_all")
    return [
        Target("`cls`: flash", 32 * KB, figures.get("flash.cls").flash_bytes),
        Target("`cls`: stack", 2 * KB, deepest("cls.p256.")),
        Target("Pairing schemes: flash", 96 * KB, pairings.flash_bytes),
        Target("Pairing schemes: static RAM", 16 * KB, pairings.static_ram_bytes),
        Target("Pairing schemes: stack", 16 * KB, deepest("gsc.", "bls.", "idka.")),
        Target("`pqid` with ML-DSA-44: stack", 22 * KB, deepest("pqid.mldsa44.")),
        Target("`pqid` with ML-DSA-65: stack", 26 * KB, deepest("pqid.mldsa65.")),
    ]
