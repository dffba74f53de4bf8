# SPDX-License-Identifier: Apache-2.0
"""The card's application under ASan, on flash that keeps a record of every change."""

import os
from functools import cache

from ioe._core import constant, ffi
from lab.checkout import BUILD

BLOCK, SIZE = constant("CARD_BLOCK_SIZE"), constant("CARD_MEMORY_SIZE")


class PulledOut(OSError):
    pass


@cache
def small_sender():
    return ffi.dlopen(str(BUILD / "sanitize-32/tests/host/libprobe.so"))


class Chip:
    def __init__(self, image=b"\xff" * SIZE):
        self._memory = ffi.new("uint64_t[]", SIZE // 8)
        self.flash = ffi.buffer(self._memory)
        self.flash[:] = image
        # Each is an offset, and the bytes that are there afterwards.
        self.changes, self.faults, self.heard = [], [], []
        self.random = os.urandom
        # The flash takes so many more changes, and the card so many more commands.
        self.changes_left = self.commands_left = float("inf")
        fill = ffi.callback("int(void *, uint8_t *, size_t)", self._fill, error=1)
        self._lent = (
            ffi.callback("void(void *, size_t)", self._erase),
            ffi.callback("void(void *, size_t, const void *, size_t)", self._write),
            ffi.NULL,
            ffi.new("struct ioe_rng *", [fill]),
        )
        memory = ffi.cast("uint8_t *", self._memory)
        self._fill_call, self._port = fill, ffi.new("struct ioe_card_port *", [memory, *self._lent])
        self.card = ffi.new("struct ioe_card *")
        self.reset()

    def _fill(self, _context, out, size):
        if (data := self.random(size)) is not None:
            ffi.memmove(out, data, size)
        return data is None

    def _change(self, offset, data):
        if self.changes_left > 0:
            self.changes_left -= 1
            self.changes.append((offset, data))
            self.flash[offset : offset + len(data)] = data

    def _erase(self, _context, offset):
        self.faults += [offset] * bool(offset % BLOCK)
        self._change(offset, b"\xff" * BLOCK)

    def _write(self, _context, offset, data, size):
        is_aligned = (offset | size | int(ffi.cast("uintptr_t", data))) % 8 == 0
        if not is_aligned or self.flash[offset : offset + size] != b"\xff" * size:
            self.faults.append(offset)
        self._change(offset, bytes(ffi.buffer(data, size)))

    def reset(self):
        small_sender().ioe_card_reset(self.card, self._port)
        return self

    def transmit(self, apdu):
        if self.commands_left <= 0:
            raise PulledOut
        self.commands_left -= 1
        response, size = ffi.new("const uint8_t **"), ffi.new("size_t *")
        exact = ffi.new("uint8_t[]", list(apdu))
        status = small_sender().ioe_card_run(self.card, response, size, exact, len(apdu))
        assert not self.faults
        self.heard.append(ffi.unpack(ffi.cast("char *", response[0]), size[0]) if size[0] else b"")
        self.heard[-1] += status.to_bytes(2)
        return self.heard[-1]
