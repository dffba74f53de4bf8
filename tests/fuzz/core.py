# SPDX-License-Identifier: Apache-2.0
"""The C library as the fuzzers build it, with leniency.c and snapshot.c."""

import ctypes

from ioe._core import ffi
from lab.fuzz import CORE

LIBRARY, _extras = ffi.dlopen(str(CORE)), ctypes.CDLL(str(CORE))
_extras.probe_save.restype = ctypes.c_void_p
is_lenient = ctypes.c_bool.in_dll(_extras, "probe_is_lenient")
forget_coverage = _extras.probe_forget_coverage


class Snapshot:
    """Of a Sensor, and of any other memory that is given."""

    def __init__(self, sensor, *others):
        self._sensor, self._node = sensor, sensor.node
        self._host = ctypes.c_void_p(int(ffi.cast("uintptr_t", sensor.chip.host)))
        self._saved = ctypes.c_void_p(_extras.probe_save(self._host))
        places = (sensor.node._kept[0], sensor.node.keys, *others)
        self._copies = [(buffer, buffer[:]) for buffer in map(ffi.buffer, places)]

    def restore(self):
        _extras.probe_restore(self._host, self._saved)
        for buffer, copy in self._copies:
            buffer[:] = copy
        self._sensor.node = self._node
        self._sensor.letters.clear()
        self._sensor.events.clear()
