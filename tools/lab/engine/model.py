# SPDX-License-Identifier: Apache-2.0
"""Drives the engine's Verilator model through its bus, as a processor would."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from generate.engine import outputs
from lab.checkout import ToolError, require_built
from lab.engine.rtl import LIBRARY

MAP = SimpleNamespace(**outputs.constants())
ROW_BITS = 32 * MAP.ROW_WORDS


class Engine:
    def __init__(self, library: Path = LIBRARY) -> None:
        self._library = ctypes.CDLL(str(require_built(library)))
        self._library.engine_model_create.restype = ctypes.c_void_p
        for name in ("run", "clocks", "take_path"):
            getattr(self._library, f"engine_model_{name}").restype = ctypes.c_uint64
        self._library.engine_model_read.restype = ctypes.c_uint32
        self._library.engine_model_interrupts.restype = ctypes.c_bool
        self._model = ctypes.c_void_p(self._library.engine_model_create())
        self.run()

    def __del__(self) -> None:
        self.call("destroy")

    def call(self, name: str, *arguments: object) -> int:
        """A function of rtl/model/model.h."""
        return int(getattr(self._library, f"engine_model_{name}")(self._model, *arguments))

    def run(self, clocks: int = 10**7) -> int:
        return self.call("run", ctypes.c_uint64(clocks))

    def write(self, address: int, number: int, words: int = 1) -> None:
        for at in range(words):
            self.call("write", address + 4 * at, ctypes.c_uint32(number >> 32 * at))

    def read(self, address: int, words: int = 1) -> int:
        return sum(self.call("read", address + 4 * at) << 32 * at for at in range(words))

    def start(self, command: str) -> None:
        self.write(MAP.COMMAND, getattr(MAP, f"DO_{command}"))

    def do(self, command: str) -> int:
        """Gives the clocks from the one that takes the command until the engine is idle."""
        self.start(command)
        clocks = 1 + self.run()
        if self.read(MAP.STATUS) & (MAP.BUSY | MAP.REFUSED):
            raise ToolError(f"the engine did not do {command}")
        return clocks

    def set_modulus(self, modulus: int, digits: int = ROW_BITS // 16) -> None:
        self.write(MAP.MODULUS, modulus, MAP.ROW_WORDS)
        self.write(MAP.MINUS_INVERSE, -pow(modulus, -1, 2**32))
        self.write(MAP.DIGITS, digits)

    def set_key(self, slot: int, scalar: int, bits: int = 256) -> None:
        self.write(MAP.KEY + slot * MAP.ROW_STRIDE, scalar << ROW_BITS - bits, MAP.ROW_WORDS)

    def put(self, first_row: int, numbers: Sequence[int]) -> None:
        for row, number in enumerate(numbers, first_row):
            self.write(MAP.ROW + row * MAP.ROW_STRIDE, number, MAP.ROW_WORDS)

    def get(self, first_row: int, count: int = 1) -> list[int]:
        rows = range(first_row, first_row + count)
        return [self.read(MAP.ROW + row * MAP.ROW_STRIDE, MAP.ROW_WORDS) for row in rows]
