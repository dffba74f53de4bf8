# SPDX-License-Identifier: Apache-2.0
"""Usage: python -m generate.avr CURVE FOLDER"""

import sys
from pathlib import Path

from generate import curves
from generate.avr import constants, field, keccak, sha256

curve = next(each for each in curves.ALL if each.name == sys.argv[1])
for name, text in {
    "constants.c": constants.source(curve),
    "field.S": field.source(curve.field.value),
    "keccak.S": keccak.source(),
    "sha256.S": sha256.source(),
}.items():
    Path(sys.argv[2], name).write_text(f"/* Written by tools/generate. Do not edit. */\n\n{text}\n")
