# SPDX-License-Identifier: Apache-2.0
"""Usage: python -m generate PATH. The file's name selects what is written."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from generate import (
    bls12_381,
    cortex_m_fp381,
    cortex_m_fp381_loose,
    cortex_m_fp512,
    cortex_m_lookup,
    cortex_m_p256,
    cortex_m_p384,
    curves,
    hash_to_curve,
)


def lazily(module: str, function: str, *arguments: object) -> str:
    """Only a build that needs the module's output pays for importing it."""
    return str(getattr(import_module(f"generate.{module}"), function)(*arguments))


GENERATORS: dict[str, Callable[[], str]] = {
    **{f"{curve.name}_moduli.c": curve.moduli for curve in curves.ALL},
    **{f"{curve.name}_constants.c": curve.constants for curve in curves.ALL},
    "bls12_381_constants.c": bls12_381.constants,
    "hash_to_g1_constants.c": hash_to_curve.g1_constants,
    "hash_to_g2_constants.c": hash_to_curve.g2_constants,
    "aes_sbox.c": partial(lazily, "aes_sbox", "in_c"),
    "aes_cortex_m.S": partial(lazily, "cortex_m_aes", "aes"),
    "ghash_cortex_m.S": partial(lazily, "cortex_m_ghash", "ghash"),
    "sha256_cortex_m.S": partial(lazily, "cortex_m_sha256", "sha256"),
    "keccak_cortex_m.S": partial(lazily, "cortex_m_keccak", "keccak"),
    "mldsa_cortex_m.S": partial(lazily, "cortex_m_lattice", "mldsa"),
    "mlkem_cortex_m.S": partial(lazily, "cortex_m_lattice", "mlkem"),
    "relic_context.c": bls12_381.relic_context,
    "csidh_constants.c": partial(lazily, "csidh", "constants"),
    **{
        f"sidh_p{bits}_constants.c": partial(lazily, "sidh", "constants", bits)
        for bits in (503, 751, 1019, 1533)
    },
    **{f"{name}_x86_64.S": partial(lazily, f"x86_64_{name}", name) for name in ("p256", "fp381")},
    "engine_map.h": partial(lazily, "engine.outputs", "c_header"),
    "engine_bls12_381.c": partial(lazily, "engine.outputs", "pairing_constants"),
    **{
        f"engine_{curve.name}.c": partial(lazily, "engine.outputs", "curve_constants", curve)
        for curve in curves.ALL
    },
    "lookup_cortex_m.S": cortex_m_lookup.lookup,
    "p256_cortex_m.S": cortex_m_p256.p256,
    "p384_cortex_m.S": cortex_m_p384.p384,
    "fp381_cortex_m.S": cortex_m_fp381.fp381,
    "fp381_loose_cortex_m.S": cortex_m_fp381_loose.fp381_loose,
    "fp512_cortex_m.S": cortex_m_fp512.fp512,
    **{
        f"{kernel}_{core}.S": partial(lazily, f"{core}_{kernel}", kernel)
        for kernel in ("lookup", "p256", "fp381")
        for core in ("armv6m", "rv32")
    },
}

if __name__ == "__main__":
    path = Path(sys.argv[1])
    text = GENERATORS[path.name]()
    path.write_text(f"/* Written by tools/generate. Do not edit. */\n\n{text}\n")
