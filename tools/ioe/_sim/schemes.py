# SPDX-License-Identifier: Apache-2.0
"""The schemes that a study can compare, and the benchmark's rows behind each of their steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ioe._core import lib
from ioe._sim.boards import PEER, Board, Cycles
from ioe._sim.simulator import registered_names

# Rows of the benchmark, as Board.seconds() takes them, or else seconds.
Cost = str | float
# The size of the message in the benchmark's rows.
BENCHMARK_BYTES = 64


@dataclass(frozen=True)
class LifeCycle:
    """The suite of a fleet's own signatures, and the steps that a node and its gateway take."""

    suite: int
    # To take an announcement, and to make it.
    news: Sequence[Cost]
    # With cls, the benchmark's has 100 names.
    bulletin: Sequence[Cost]
    # To ask, to check that, to take the parcel, and to check the request again for it.
    renewal: Sequence[Cost]
    # To take a login key: it is hashed, as are those in the store.
    key: Sequence[Cost] = ()
    # Of a tree of 10,000 names.
    proof: Sequence[Cost] = ("+".join(["sha256.hash"] * 14),)

    @classmethod
    def with_cls(cls, curve: str, suite: int) -> "LifeCycle":
        op = f"cls.{curve}."
        # The benchmark has these three for P-256 alone. On other curves, like work stands in.
        apply, request, unseal = (
            ("bulletin.apply", "renewal.request", "renewal.open")
            if suite == lib.IOE_CLS_P256
            else (f"{op}verify", f"{op}request+{op}sign", f"{op}verify")
        )
        take = f"{unseal}+{op}accept+{op}accept+{op}signer_load"
        renewal = (f"{op}request+{request}", f"{op}verify", take, f"{op}verify")
        return cls(suite, (f"{op}verify", f"{op}sign"), (apply, apply), renewal)

    @classmethod
    def with_pqid(cls, rows: str, suite: int) -> "LifeCycle":
        def of(*steps: str) -> str:
            return "+".join(f"{rows}.{step}" for step in steps)

        # Accepting a credential is one verification, and a provider's key one ML-KEM key.
        ask = of("request", "provider_keygen")
        take = of("setup", "provider_keygen", "confirm", "accept", "accept")
        return cls(
            suite,
            (of("verify"), of("sign")),
            (of("accept"), of("accept")),
            (ask, of("verify"), take, of("verify")),
            ("+".join(["cls.p256.sign_per_kib"] * 4),),
        )


ON_P256 = LifeCycle.with_cls("p256", lib.IOE_CLS_P256)
NO_LIFE_CYCLE = LifeCycle(lib.IOE_CLS_P256, (), (), (), (), ())


@dataclass(frozen=True)
class Scheme:
    about: str
    # How netsim/study/deployment.cc makes it.
    family: str
    # Each exchange's steps, which sensor and gateway take in turn.
    reading: Sequence[Cost]
    enrolment: Sequence[Cost] = ()
    handshake: Sequence[Cost] = ()
    first_check: Cost | None = None
    # What each KiB of payload adds to a reading's steps, whose own costs are for `costed_bytes`.
    per_kib: Sequence[Cost] = (0, 0)
    costed_bytes: int = BENCHMARK_BYTES
    per_revoked: Cost = 0
    life_cycle: LifeCycle = ON_P256
    is_compact: bool = False
    # For a family "login".
    suite: int = 0
    # For a family "declared".
    overhead: int = 0
    enrolment_sizes: Sequence[int] = (1, 1)
    handshake_sizes: Sequence[int] = ()

    @property
    def authenticates(self) -> bool:
        return self.life_cycle is not NO_LIFE_CYCLE

    @property
    def can_be_skipped(self) -> bool:
        """A gateway's node answers the others' messages by what they say, so it must read them."""
        return self.family in ("gsc", "registered", "login")

    def costs(
        self, cycles: Cycles, sensor: Board, gateway: Board, exchanges: Sequence[str], payload: int
    ) -> dict[str, list[float]]:
        """In seconds. Raises ValueError if the benchmark lacks one."""

        def timed(
            steps: Sequence[Cost], boards: Sequence[Board] = (sensor, gateway) * 2
        ) -> list[float]:
            pairs = zip(steps, boards, strict=False)
            return [
                on.seconds(cycles, cost) if isinstance(cost, str) else cost for cost, on in pairs
            ]

        steps = {"handshake": self.handshake, "enrolment": self.enrolment}
        steps |= {name: each for name, each in vars(self.life_cycle).items() if name != "suite"}
        first_check = self.reading[1] if self.first_check is None else self.first_check
        protect, check, first = timed([*self.reading, first_check], [sensor, gateway, gateway])
        to_protect, to_check = (
            max(each, 0) * (payload - self.costed_bytes) / 1024 for each in timed(self.per_kib)
        )
        return {
            "reading": [max(protect + to_protect, 0), max(check + to_check, 0)],
            **{name: timed(each) if name in exchanges else [0.0] for name, each in steps.items()},
            "first_check": [max(first + to_check, 0)],
            "per_revoked": timed([self.per_revoked], [gateway]),
        }


SESSION = ("session.seal", "session.open")
SESSION_PER_KIB = ("session.seal_per_kib", "session.open_per_kib")
# A cls reading of a ten-byte name: its frame, epoch, counter, identity, public key and signature.
CLS_OVERHEAD = 17 + 23 + 32 + 64
ECDSA_SIGNATURE = 64
# What the study adds to a registered scheme's reading, as netsim/model/schemes/counters.h does.
SENDER_AND_COUNTER = 6


def _cls(name: str, curve: str, suite: int, warning: str = "") -> dict[str, Scheme]:
    op = f"cls.{curve}."
    signed = Scheme(
        f"A certificateless signature on each reading, on {curve.upper()}{warning}",
        "carried",
        (f"{op}sign", f"{op}verify_known"),
        (f"{op}request", f"{op}issue", f"{op}accept+{op}signer_load"),
        first_check=f"{op}verify_and_cache",
        # Signing and verifying each hash the message once.
        per_kib=(f"{op}sign_per_kib",) * 2,
        life_cycle=LifeCycle.with_cls(curve, suite),
    )
    # The benchmark has each party's whole work, which falls on its first answer.
    handshake = (0, f"{op}sigma_responder", f"{op}sigma_initiator", 0)
    about = f"A certificateless handshake on {curve.upper()}, and then a session{warning}"
    in_session = replace(
        signed,
        about=about,
        reading=SESSION,
        per_kib=SESSION_PER_KIB,
        handshake=handshake,
        first_check=None,
    )
    about = "A shorter certificateless signature on each reading, once the gateway knows the key"
    compact = {"cls-compact": replace(signed, about=about, is_compact=True)}
    return {name: signed, f"{name}-session": in_session} | (compact if name == "cls" else {})


def _login(name: str, rows: str, suite: int, about: str) -> dict[str, Scheme]:
    enrolment = [f"{rows}.{step}" for step in ("request", "issue", "accept")]
    handshake = [f"{rows}.{step}" for step in ("start", "validate", "confirm", "admit")]
    login = Scheme(
        f"A login, and then a session: {about}",
        "login",
        SESSION,
        enrolment,
        handshake,
        per_kib=SESSION_PER_KIB,
        suite=suite,
    )
    if not name.startswith("pqid"):
        return {name: login}
    login = replace(login, family="carried", life_cycle=LifeCycle.with_pqid(rows, suite))
    signing = (f"{rows}.sign", f"{rows}.verify")
    about = f"A signature and a credential on each reading: {about.split(' and ')[0]}"
    return {
        name: login,
        f"{name}-signed": replace(
            login,
            about=about,
            reading=signing,
            per_kib=("sha3_512.hash_per_kib",) * 2,
            handshake=(),
        ),
    }


def _registered(name: str) -> Scheme:
    op = f"registered.{name}."
    reading, enrolment = (f"{op}protect", f"{op}check"), (f"{op}request", f"{op}admit", 0)
    return Scheme(
        f"The code in netsim/registered/{name}.c",
        "registered",
        reading,
        enrolment,
        per_kib=(f"{op}protect_per_kib", f"{op}check_per_kib"),
        costed_bytes=BENCHMARK_BYTES - SENDER_AND_COUNTER,
    )


def _ecdsa() -> dict[str, Scheme]:
    keygen, verify = f"ecdsa.p256.keygen{PEER}", f"cls.p256.verify_known{PEER}"
    kept = Scheme(
        "ECDSA on each reading, under a key that the gateway keeps, at the fastest peer's speed",
        "declared",
        (f"cls.p256.sign{PEER}", verify),
        (keygen, 0, 0),
        # The peers hash with our SHA-256, as cls does.
        per_kib=("cls.p256.sign_per_kib",) * 2,
        overhead=SENDER_AND_COUNTER + ECDSA_SIGNATURE,
        # The uncompressed key, and the name that it is kept under.
        enrolment_sizes=(65, 10),
    )
    certified = replace(
        kept,
        about="ECDSA and the smallest certificate on each reading, at the fastest peer's speed",
        enrolment=(keygen, f"ecdsa.p256.sign{PEER}", f"ecdsa.p256.verify{PEER}"),
        first_check=f"cls.p256.verify{PEER}",
        overhead=CLS_OVERHEAD + 1 + ECDSA_SIGNATURE,
        enrolment_sizes=(3 + 11 + 33, 3 + 23 + 33 + ECDSA_SIGNATURE),
    )
    return {"ecdsa": certified, "ecdsa-kept": kept}


def built_in() -> dict[str, Scheme]:
    return {name: _registered(name) for name in registered_names()} | {
        "none": Scheme("No security", "declared", (0, 0), life_cycle=NO_LIFE_CYCLE),
        **_ecdsa(),
        **_cls("cls", "p256", lib.IOE_CLS_P256),
        **_cls("cls-p384", "p384", lib.IOE_CLS_P384),
        **_cls("cls-p192", "p192", lib.IOE_CLS_P192, " (INSECURE)"),
        **_cls("cls-p160", "p160", lib.IOE_CLS_P160, " (INSECURE)"),
        "idka": Scheme(
            "An identity-based handshake, and then a session",
            "idka",
            SESSION,
            (0, "idka.extract_node", "idka.node_load"),
            (0, "idka.server", "idka.node", 0),
            per_kib=SESSION_PER_KIB,
        ),
        "gsc": Scheme(
            "Each reading encrypted, and signed anonymously as the group",
            "gsc",
            ("reading.signcrypt", "reading.unsigncrypt"),
            (0, "gsc.join", "gsc.member_load+gsc.destination_load"),
            per_kib=("gsc.signcrypt_per_kib", "gsc.unsigncrypt_per_kib"),
            per_revoked="gsc.revocation_entry",
        ),
        **_login("pqid", "pqid.mldsa44", lib.IOE_PQID_MLDSA44_MLKEM768, "ML-DSA-44 and ML-KEM-768"),
        **_login(
            "pqid-mldsa65",
            "pqid.mldsa65",
            lib.IOE_PQID_MLDSA65_MLKEM768,
            "ML-DSA-65 and ML-KEM-768",
        ),
        **_login(
            "pqid-falcon",
            "pqid.falcon512_mlkem512",
            lib.IOE_PQID_FALCON512_MLKEM512,
            "Falcon-512 and ML-KEM-512",
        ),
        **_login(
            "pqid-sphincs",
            "pqid.sphincs128s",
            lib.IOE_PQID_SPHINCS128S_MLKEM768,
            "SPHINCS+ 128s and ML-KEM-768",
        ),
        **_login("cid", "cid", lib.IOE_CID_CSIDH512, "CSIDH-512 (experimental)"),
        **_login("lpqs", "lpqs.p503", lib.IOE_LPQS_P503, "SIDH on p503 (BROKEN)"),
    }


def declared(given: Mapping[str, Any]) -> Scheme:
    """From the fields of schema.DECLARED. Raises ValueError."""

    def sizes(exchange: str, *messages: str) -> list[int]:
        found = [given[f"{exchange}.{each}"] for each in messages]
        is_given = any(value for name, value in given.items() if name.startswith(exchange))
        if is_given and None in found:
            raise ValueError(f"its {exchange} lacks a message's size; give {', '.join(messages)}")
        return found if is_given else []

    if given["overhead"] is None:
        raise ValueError("it needs the bytes that it adds to a reading; add `overhead: 64 B`")
    handshake_sizes = sizes("handshake", "first", "second", "third")
    return Scheme(
        "Declared by the scenario",
        "declared",
        (given["protect"], given["check"]),
        (given["enrolment.sensor"], given["enrolment.gateway"], 0),
        (0, given["handshake.gateway"], given["handshake.sensor"], 0) if handshake_sizes else (),
        given["first_check"],
        per_kib=(given["per_kib"],) * 2,
        costed_bytes=0,
        overhead=given["overhead"],
        enrolment_sizes=sizes("enrolment", "request", "response"),
        handshake_sizes=handshake_sizes,
    )
