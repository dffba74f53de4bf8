# SPDX-License-Identifier: Apache-2.0
"""The serial bridge against frames that are built from docs/formats.md, and against itself."""

import struct
import zlib
from random import Random

import pytest

from host.calls.binding import Memory, Output, outcome, spans, structs
from ioe._core import ffi

BODY_MAX = 64


def frame(kind, sequence, lane=0, address=0, body=b"", version=1):
    plain = struct.pack(">BBIBH", version, kind, sequence, lane, address) + body
    plain += zlib.crc32(plain).to_bytes(4)
    return b"\xc0" + plain.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


class End:
    def __init__(self, library, random=6, body_max=BODY_MAX):
        self.library, self.buffer = library, Memory(2 * (13 + body_max))
        self.state = library.new("ioe_bridge")
        library.call("ioe_bridge_init", self.state, self.buffer, body_max, random)

    @property
    def is_idle(self):
        return self.library.raw("ioe_bridge_is_idle", self.state) & 1

    def send(self, body, kind=3):
        body = Memory(body)
        packet = structs("bridge_packet", [kind, 2, 0xC0DB, *spans(body)])
        self.library.call("ioe_bridge_send", self.state, packet)

    def output(self, now=0, size=400):
        piece = Output(size)
        self.library.call("ioe_bridge_output", self.state, piece, now % 2**32)
        return piece.written()

    def bodies_in(self, data):
        packet, used, bodies = self.library.new("ioe_bridge_packet"), Memory(8), []
        while self.library.result("ioe_bridge_input", self.state, packet, used, data) == "OK":
            arrived = packet.view("bridge_packet")
            bodies.append(bytes(ffi.buffer(arrived.body, arrived.body_len)))
            data = data[int.from_bytes(used.read(), "little") :]
        return bodies


@pytest.fixture
def end(default_library):
    return End(default_library)


def test_a_packet_is_repeated_ever_more_slowly_until_it_is_confirmed(end):
    end.send(b"\xc0\xdb\xdc")
    start, expected = 2**32 - 700, frame(3, 7, 2, 0xC0DB, b"\xc0\xdb\xdc")
    assert b"".join(end.output(start, size=1) for _ in expected) == expected
    times = [ms for ms in range(0, 12_000, 100) if end.output(start + ms)]
    assert times == [500, 1500, 3500, 7500, 11500]
    assert (end.bodies_in(frame(0, 6)), end.is_idle) == ([], False)
    assert (end.bodies_in(frame(0, 7)), end.is_idle, end.output(start + 99_000)) == ([], True, b"")


@pytest.mark.parametrize("size", [8960, 12032])
def test_a_post_quantum_message_is_repeated_only_once_the_line_can_have_carried_it(
    default_library, size
):
    near, far = (End(default_library, body_max=size) for _ in range(2))
    near.send(body := Random(size).randbytes(size))
    sent = near.output(size=2 * size)
    assert far.bodies_in(sent[:5000] + sent[5001:]) == []
    assert near.output(len(sent) * 10_000 // 115_200 + 300) == b""
    assert far.bodies_in(near.output(2000, size=2 * size)) == [body]


def test_a_repeat_is_confirmed_but_not_delivered(end):
    for bodies in ([b"one"], []):
        assert end.bodies_in(frame(3, 0, body=b"one")) == bodies
        assert end.output() == frame(0, 0)


def test_no_damaged_frame_is_taken_and_the_next_whole_one_is(end):
    whole = frame(3, 1, body=b"\xc0" * BODY_MAX)
    bad = [whole[:length] for length in range(len(whole) - 1)]
    bad += [whole[:i] + bytes([whole[i] ^ 1 << i % 8]) + whole[i + 1 :] for i in range(1, 140)]
    bad += [frame(3, 1, body=bytes(BODY_MAX + 1)), frame(3, 1, version=2), whole[:-1] + b"\xdb"]
    for number, each in enumerate(bad, 2):
        assert end.bodies_in(each + frame(3, number, body=b"next")) == [b"next"]
    assert end.bodies_in(whole) == [b"\xc0" * BODY_MAX]


def test_a_new_packet_cuts_off_the_last(end):
    end.send(b"old")
    begun = end.output(size=9)
    end.send(b"new")
    assert End(end.library).bodies_in(begun + end.output()) == [b"new"]


def test_limits(end):
    assert [outcome(end.send, bytes(n)) for n in (BODY_MAX, BODY_MAX + 1)] == ["OK", "LENGTH"]
    assert outcome(end.send, b"", kind=0) == "ARGUMENT"
    for size, result in ((65535, "OK"), (65536, "LENGTH")):
        buffer = Memory(2 * (13 + size))
        assert end.library.result("ioe_bridge_init", end.state, buffer, size, 0) == result


@pytest.mark.parametrize("restarts", [False, True])
def test_both_ways_through_noise_and_cuts(default_library, restarts):
    draw = Random(3)
    ends = [End(default_library, draw.getrandbits(32)) for _ in range(2)]
    confirmed, received = [-1, -1], [[], []]
    for now in range(0, 10**7, 200):
        for side, near in enumerate(ends):
            if near.is_idle:
                confirmed[side] += 1
                near.send(confirmed[side].to_bytes(2) + draw.randbytes(40))
            data = near.output(now, size=draw.randrange(1, 120))
            cut = draw.randrange(len(data) + 1)
            data = draw.choice(
                [data[:cut], data[:cut] + draw.randbytes(3) + data[cut:], *[data] * 9]
            )
            received[side] += [int.from_bytes(each[:2]) for each in ends[1 - side].bodies_in(data)]
            if restarts and draw.random() < 0.01:
                ends[side] = End(default_library, draw.getrandbits(32))
                confirmed[side] -= 1
        if min(confirmed) >= 150:
            break
    for numbers in received:
        assert (list(dict.fromkeys(numbers)) if restarts else numbers)[:150] == list(range(150))
