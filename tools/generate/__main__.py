# SPDX-License-Identifier: Apache-2.0
"""Usage: python -m generate PATH. The file's name selects what is written."""

import sys
from collections.abc import Callable
from pathlib import Path

from generate import bls12_381, cortex_m, hash_to_g1, p256

GENERATORS: dict[str, Callable[[], str]] = {
    "p256_moduli.c": p256.moduli,
    "p256_constants.c": p256.constants,
    "bls12_381_constants.c": bls12_381.constants,
    "hash_to_g1_constants.c": hash_to_g1.constants,
    "relic_context.c": bls12_381.relic_context,
    "lookup_cortex_m.S": cortex_m.lookup,
    "p256_cortex_m.S": cortex_m.p256,
    "fp381_cortex_m.S": cortex_m.fp381,
}

path = Path(sys.argv[1])
path.write_text(f"/* Written by tools/generate. Do not edit. */\n\n{GENERATORS[path.name]()}\n")
