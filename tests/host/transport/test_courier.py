# SPDX-License-Identifier: Apache-2.0
"""Several messages on their way at once."""

from random import Random

import pytest

from host.calls.binding import name_of
from host.calls.fragment_api import GAP, HEADER, PENDING, RETRIES, RETRY, Receiver
from ioe._core import constant, ffi
from support.nodes import sanitized

LANES, PIECE, NEVER = 4, 10, 2**32 - 1


class Courier:
    def __init__(self, library):
        self.lib, self.now, self.ends, self.lent = sanitized(), 0, [], []
        self.receiver, self.transfers = Receiver(library), ffi.new("struct ioe_transfer[]", LANES)
        self.ended = ffi.callback("void(void *, size_t, int)", self._note)
        self.state = ffi.new("struct ioe_courier *", [self.transfers, LANES, self.ended])
        self.state.last_order = NEVER - 1
        self.state.reassembler = self.receiver.state.view("reassembler")[0]

    def _note(self, _, lane, result):
        self.ends.append((lane, name_of(result)))

    def start(self, lane, address, pieces=1, to_group=False):
        self.lent.append(message := ffi.new("uint8_t[]", pieces * PIECE))
        pace = ffi.new("struct ioe_fragment_pace *", [HEADER + PIECE, GAP, RETRY, RETRIES, 1])
        to = (address, to_group)
        assert self.lib.ioe_courier_start(self.state, lane, pace, to, message, len(message)) == 0

    def frames(self, leave=True):
        """Each with its lane, until the courier has nothing to wait for."""
        frame, wait = ffi.new("uint8_t[]", HEADER + PIECE), ffi.new("uint32_t *")
        while True:
            size = ffi.new("size_t *", len(frame))
            if due := self.lib.ioe_courier_next(self.state, frame, size, wait, self.now):
                due.has_left = leave
                yield due - self.transfers, bytes(frame)[: size[0]]
            elif wait[0] == NEVER:
                return
            else:
                self.now += wait[0]

    def hear(self, address, frame):
        status = ffi.new("struct ioe_fragment_status *")
        arguments = (status, (address, False), frame, len(frame), self.now)
        return self.lib.ioe_courier_take_frame(self.state, *arguments)


@pytest.fixture
def courier(default_library):
    return Courier(default_library)


def test_lanes_take_turns_but_messages_to_one_address_keep_their_order(courier, default_library):
    receivers, addresses, lanes = {at: Receiver(default_library) for at in (7, 8)}, (7, 7, 7, 8), []
    for lane in (2, 1, 0, 3):
        courier.start(lane, addresses[lane], pieces=2)
    for lane, frame in courier.frames():
        lanes.append(lane)
        (receiver := receivers[addresses[lane]]).receive(1, frame, courier.now)
        if taken := receiver.take(courier.now):
            assert courier.hear(9, taken[2]) == constant("ERR_TYPE")
            assert courier.hear(addresses[lane], taken[2]) == PENDING
    assert lanes[:3] == [2, 3, 2]
    assert [each for each in lanes if each != 3] == [2, 2, 1, 1, 0, 0]
    assert sorted(courier.ends) == [(lane, "OK") for lane in range(LANES)]


def test_messages_share_an_outbox_and_arrive_whole_though_they_move(courier, default_library):
    outbox, sent, arrived = ffi.new("uint8_t[]", 100), {}, {}
    pace = ffi.new("struct ioe_fragment_pace *", [HEADER + PIECE, GAP, RETRY, RETRIES, 1])
    receiver = Receiver(default_library, slots=LANES)

    def post(lane, size):
        used = courier.lib.ioe_courier_pack(courier.state, outbox)
        sent[lane] = outbox[used : used + size] = Random(size).randbytes(size)
        to = (lane, False)
        assert (
            courier.lib.ioe_courier_start(courier.state, lane, pace, to, outbox + used, size) == 0
        )
        return used

    assert [post(3, 5), post(2, 60), post(0, 35)] == [0, 5, 65]
    for lane, frame in courier.frames():
        receiver.receive(lane, frame, courier.now)
        if taken := receiver.take(courier.now):
            arrived[lane] = taken[1]
            courier.hear(lane, taken[2])
        if courier.ends == [(3, "OK")] and 1 not in sent:
            assert post(1, 4) == 95
    assert arrived == sent
    assert len(sent) == LANES
    assert courier.lib.ioe_courier_pack(courier.state, outbox) == 0


@pytest.mark.parametrize(("leave", "result"), [(True, "OK"), (False, "TIMEOUT")])
def test_messages_to_groups_go_one_at_a_time_and_fail_if_none_of_them_left(courier, leave, result):
    courier.start(1, 0xC000, pieces=2, to_group=True)
    courier.start(0, 0xC001, pieces=2, to_group=True)
    frames = list(courier.frames(leave))
    assert [lane for lane, _ in frames] == [1, 1, 0, 0]
    assert courier.ends == [(1, result), (0, result)]


def test_a_message_ends_once_when_nobody_answers_or_the_link_gives_up(courier):
    courier.start(0, 7)
    assert len(list(courier.frames())) == 1 + RETRIES
    courier.start(1, 7)
    courier.lib.ioe_courier_end_all(courier.state, constant("ERR_STATE"))
    assert (list(courier.frames()), courier.ends) == ([], [(0, "TIMEOUT"), (1, "STATE")])
