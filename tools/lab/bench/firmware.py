# SPDX-License-Identifier: Apache-2.0
"""The benchmark's programs for each 32-bit core, and the rows that each one supplies."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from lab.bench.figures import CARD, CORTEX_M0PLUS, CORTEX_M4, ENGINE, PER_KIB, RV32IMAC
from lab.checkout import BUILD, ROOT

DRAWS = 100


class Draws(Enum):
    """Whether a firmware's rows that depend on the random bytes are means of DRAWS."""

    ONE = auto()
    MANY = auto()
    # They take minutes, so a quick run keeps the means that are committed.
    SLOW = auto()


@dataclass(frozen=True)
class Firmware:
    impl: str
    preset: str
    name: str
    # How its rows' names start, by which the profiler finds it.
    ops: tuple[str, ...]
    # Goes before each name that it prints.
    prefix: str = ""
    provisioning: bytes = b""
    draws: Draws = Draws.ONE
    target: str = CORTEX_M4

    def page(self, draws: int) -> bytes:
        """As measure_next_draw() reads it."""
        return self.provisioning.ljust(1, b"\xff") + bytes([draws])

    @property
    def elf(self) -> Path:
        return BUILD / self.preset / "tests/bench" / f"{self.name}.elf"


LOGIN_SUITES = {
    "pqid.mldsa44": 0x10,
    "pqid.mldsa65": 0x12,
    "pqid.falcon512_mlkem512": 0x15,
    "pqid.sphincs128s": 0x16,
    "cid": 0x20,
    "lpqs.p503": 0x30,
    "lpqs.p751": 0x31,
    "lpqs.p1019": 0x32,
    "lpqs.p1533": 0x33,
}


def login(suite: str, preset: str = "cortex-m4-logins", draws: Draws = Draws.ONE) -> Firmware:
    prefix, number = f"{suite}.", bytes([LOGIN_SUITES[suite]])
    return Firmware("ioe", preset, "bench_login", (prefix,), prefix, number, draws)


def registered(name: str) -> Firmware:
    prefix = f"registered.{name}."
    return Firmware(
        "ioe", "cortex-m4", f"bench_registered_{name}", (prefix,), prefix, draws=Draws.MANY
    )


def on_another_core(target: str) -> list[Firmware]:
    ops = ("cls.p256.", "gsc.", "pairing.")
    return [
        Firmware("ioe", target, "bench_ioe", DEFAULT_OPS, draws=Draws.MANY, target=target),
        Firmware("ioe-portable", f"{target}-portable", "bench_ioe", ops, target=target),
        Firmware("micro-ecc", target, "bench_micro_ecc", ops[:1], target=target),
    ]


def _per_kib(*ops: str) -> tuple[str, ...]:
    return tuple(op + PER_KIB for op in ops)


DEFAULT_OPS = (
    "cls.p256.",
    "gsc.",
    "bls.",
    "idka.",
    "pairing.",
    "session.",
    "hedge.",
    "bulletin.",
    "reading.",
    "renewal.",
    "sha256.",
    "aes128_",
)
PAYLOAD_OPS = _per_kib(
    "cls.p256.sign", "session.seal", "session.open", "gsc.signcrypt", "gsc.unsigncrypt"
)
SUITE_OPS = ("cls.p160.", "cls.p192.", "cls.p384.", "sha3_512.")

DEFAULT = Firmware("ioe", "cortex-m4", "bench_ioe", DEFAULT_OPS, draws=Draws.MANY)
# Each ML-DSA has a build of its own, whose stack is not sized for the larger suites.
DEFAULT_LOGIN = login("pqid.mldsa44", "cortex-m4-pqid", draws=Draws.MANY)
FIRMWARE = [
    # First, since the profiler takes the first whose rows' names could be the one it wants.
    Firmware("ioe", "cortex-m4", "bench_payload", PAYLOAD_OPS),
    Firmware(
        "ioe",
        "cortex-m4-suites",
        "bench_payload",
        _per_kib("cls.p160.sign", "cls.p192.sign", "cls.p384.sign", "sha3_512.hash"),
    ),
    DEFAULT,
    Firmware("ioe", "cortex-m4-engine", "bench_ioe", DEFAULT_OPS, target=ENGINE),
    Firmware("ioe", "cortex-m4-engine", "bench_payload", PAYLOAD_OPS, target=ENGINE),
    Firmware("ioe", "cortex-m4-suites", "bench_ioe", SUITE_OPS, draws=Draws.SLOW),
    Firmware("ioe", "cortex-m4-logins", "bench_isogeny", ("csidh512.", "sidh."), draws=Draws.SLOW),
    Firmware("ioe", "cortex-m4-suites", "bench_yeh", ("yeh.",)),
    Firmware("ioe", "cortex-m4", "bench_ricci", ("ricci.",)),
    Firmware("ioe", "cortex-m4", "bench_fares", ("fares.",)),
    *(registered(path.stem) for path in sorted(ROOT.glob("netsim/registered/*.c"))),
    DEFAULT_LOGIN,
    login("pqid.mldsa65", "cortex-m4-mldsa65", draws=Draws.MANY),
    login("pqid.falcon512_mlkem512", draws=Draws.SLOW),
    login("pqid.sphincs128s"),
    login("cid"),
    login("lpqs.p503"),
    Firmware("ioe-small-table", "cortex-m4-small-table", "bench_ioe", ("cls.p256.",)),
    Firmware("ioe-fast-table", "cortex-m4-fast-table", "bench_ioe", ("cls.p256.",)),
    Firmware("ioe", "cortex-m4-card", "bench_card", ("card.",), target=CARD),
    Firmware("ioe-small-sender", "cortex-m4-card", "bench_ioe", ("gsc.signcrypt", "gsc.member")),
    Firmware("ioe-portable", "cortex-m4-portable", "bench_ioe", DEFAULT_OPS),
    Firmware("ioe-mbedtls", "cortex-m4-peers", "bench_ioe", DEFAULT_OPS),
    Firmware("ioe-mbedtls", "cortex-m4-suites-mbedtls", "bench_ioe", SUITE_OPS),
    Firmware(
        "p256-cortex-m4",
        "cortex-m4-peers",
        "bench_p256_cortex_m4",
        ("cls.p256.",),
        draws=Draws.MANY,
    ),
    Firmware(
        "p256-cortex-m4", "cortex-m4-peers", "bench_cycle_check", ("ecdsa.p256.",), draws=Draws.MANY
    ),
    Firmware("mbedtls", "cortex-m4-peers", "bench_mbedtls", ("cls.p256.",), draws=Draws.SLOW),
    Firmware("stock-relic", "cortex-m4-peers", "bench_stock_relic", ("pairing.", "gsc.")),
    *on_another_core(CORTEX_M0PLUS),
    *on_another_core(RV32IMAC),
]
