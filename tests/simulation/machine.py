# SPDX-License-Identifier: Apache-2.0
"""Puts the time, every random byte and the devices' library under the simulation's control."""

# Its import draws random bytes, which must not be the seed's.
import multiprocessing  # noqa: F401
import os
import secrets
import sys
import time
from random import Random

from ioe._core import RNG, ffi
from ioe._files.database import Schema
from ioe._fleet import Device
from support import nodes
from tool.cli import PASSPHRASE

START, HOUR, DAY = 1_800_000_000, 3600, 86400


class Machine:
    def __init__(self, patch, seed, library):
        self.now, self.skew, self.choices = START, 0, Random(seed)
        patch.setattr(time, "time", lambda: self.now + self.skew)
        patch.setattr(time, "monotonic", lambda: self.now - START)
        patch.setattr(time, "sleep", self.pass_time)
        self._seed_keys(patch, Random(f"keys {seed}"))
        patch.setattr(nodes, "sanitized", lambda: library)
        patch.setattr(Device.__init__, "__defaults__", (library,))

        # No computer loses its power here, and the passphrase need not be slow.
        def connect(*arguments, real=Schema.connect):
            (db := real(*arguments)).execute("PRAGMA synchronous = OFF")
            return db

        patch.setattr(Schema, "connect", connect)
        patch.setattr(os, "fsync", lambda descriptor: None)
        patch.setattr("ioe._authority.vault.MEMORY", 64)
        for name in ("", "NEW_", "ROOT_", "NEW_ROOT_"):
            patch.setenv(f"IOE_{name}PASSPHRASE", PASSPHRASE)

    def _seed_keys(self, patch, entropy):
        @ffi.callback("int (void *, uint8_t *, size_t)")
        def fill(_, out, size):
            ffi.memmove(out, entropy.randbytes(size), size)
            return 0

        self._fill, seeded = fill, ffi.new("struct ioe_rng *", [fill])
        for name, module in list(sys.modules.items()):
            if name.startswith("ioe.") and getattr(module, "RNG", None) is RNG:
                patch.setattr(module, "RNG", seeded)
        patch.setattr(os, "urandom", entropy.randbytes)
        patch.setattr(secrets, "token_hex", lambda size: entropy.randbytes(size).hex())
        # Threads would draw in any order.
        patch.setattr(os, "cpu_count", lambda: 1)

    def pass_time(self, seconds):
        self.now += seconds

    def chance(self, probability):
        return self.choices.random() < probability
