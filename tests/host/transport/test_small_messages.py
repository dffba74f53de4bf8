# SPDX-License-Identifier: Apache-2.0
"""What compact readings, commands and lasting sessions refuse, below the fleet core."""

import ctypes

import pytest

from host.calls.api import ROOMY, Cls, Policy
from host.calls.binding import IDENTITY_SIZE, Memory, Output, Rng, spans, structs
from host.calls.scenarios import RANDOM, READING, SENSOR, run_cls
from ioe._core import constant
from model import cls as cls_model
from model import small_frames
from model.wire import record

C, EPOCH = run_cls(cls_model), 7
SIGNER = cls_model.Signer(C.key)
COMPACT = small_frames.compact(C.key, EPOCH, 1, READING)
HALF_SIZE, SCALAR_SIZE = 16, 32


class Field(Memory):
    """Passed as a struct ioe_field."""

    class Struct(ctypes.Structure):
        _fields_ = (("data", ctypes.c_void_p), ("len", ctypes.c_size_t))

    def arguments(self):
        return [self.Struct(self.address, self.size)]


def test_a_compact_reading_needs_random_bytes_and_room(cls):
    def result(random, room):
        arguments = cls.signer(C.key), Rng(random), Output(room), EPOCH, 1, Field(READING)
        return cls.library.result("ioe_compact_reading_sign", *arguments)

    assert result(RANDOM, len(COMPACT)) == "OK"
    assert result(RANDOM, len(COMPACT) - 1) == "BUFFER"
    assert result(None, len(COMPACT)) == "RANDOM"


def test_a_compact_reading_needs_a_sound_key_and_signature(cls):
    def result(reading=COMPACT, key=C.public_key):
        parts = Memory(EPOCH.to_bytes(8, "little") + bytes(40))
        arguments = cls.verifier(C.authority), Memory(IDENTITY_SIZE), parts
        return cls.library.result(
            "ioe_compact_reading_verify", *arguments, Field(key), Field(reading)
        )

    start, H = COMPACT[:-SCALAR_SIZE], SIGNER.suite.H
    tau_for_infinity = H.encode(int.from_bytes(start[-HALF_SIZE:]) * H.decode(SIGNER.d))
    off_the_curve = record(cls_model.PUBLIC_KEY, SIGNER.ID, b"\2" + (1).to_bytes(SCALAR_SIZE))
    assert result() == "OK"
    assert result(key=C.public_key + b"0") == "LENGTH"
    assert result(key=off_the_curve) == "OFF_CURVE"
    assert result(start + H.order.to_bytes(SCALAR_SIZE)) == "ENCODING"
    assert result(start + tau_for_infinity) == "FORGED"


def test_a_command_needs_a_target_that_could_be_a_name_and_room(default_library):
    def result(target, room):
        fields = Memory(target), Memory(READING)
        command = structs("command", [1, 2, False, *(spans(each) for each in fields)])
        signer = Cls(default_library).signer(C.key)
        return default_library.result(
            "ioe_command_sign", signer, Rng(RANDOM), Output(room), command
        )

    longest = bytes(constant("NAME_MAX"))
    size = len(small_frames.command(C.key, 1, 2, longest, READING))
    assert result(longest, size) == "OK"
    assert result(longest, size - 1) == "BUFFER"
    assert result(longest + b"0", ROOMY) == "LENGTH"


def as_lasting(stored):
    return Memory(len(stored).to_bytes(8, "little") + stored)


def lasting_with(authority=b""):
    """Its keys are zeros both ways, so it opens what it has sealed."""
    fields = bytes(4 + 2 * 32 + 12), bytes([1, len(authority)]), authority, SENSOR.encode()
    return as_lasting(record(small_frames.STORED_SESSION, *fields))


@pytest.mark.parametrize(
    ("lasting", "verdict"),
    [
        (lambda: lasting_with(bytes(33)), "OK"),
        (lambda: lasting_with(bytes(60)), "CORRUPT"),
        (lambda: as_lasting(record(small_frames.STORED_SESSION)), "CORRUPT"),
    ],
)
def test_a_stored_session_holds_all_its_fields(default_library, lasting, verdict):
    arguments = lasting(), Policy(default_library), Memory(IDENTITY_SIZE)
    assert default_library.result("ioe_lasting_check", *arguments) == verdict


def test_a_sealed_message_needs_room_and_its_whole_head(default_library):
    def seal(output):
        return default_library.result("ioe_lasting_seal", lasting_with(), output, 1, Field(READING))

    def unseal(message, room):
        arguments = lasting_with(), Output(room), Field(message)
        return default_library.result("ioe_lasting_open", *arguments)

    sealed = Output(ROOMY)
    assert seal(sealed) == "OK"
    message = sealed.written()
    assert seal(Output(len(message) - 1)) == "BUFFER"
    assert unseal(message, len(READING)) == "OK"
    assert unseal(message, len(READING) - 1) == "BUFFER"
    assert unseal(message[: -len(READING) - 1], ROOMY) == "LENGTH"
