# SPDX-License-Identifier: Apache-2.0
"""Long messages over short frames that are lost, repeated, reordered or junk."""

from itertools import count, pairwise
from random import Random

import pytest

from host.calls.binding import outcome
from host.calls.fragment_api import (
    GAP,
    HEADER,
    PATIENCE,
    PIECES_MAX,
    RETRIES,
    RETRY,
    TIMEOUT,
    TO_GROUP,
    Link,
    Receiver,
    Sender,
)

# As long as an ML-DSA-44 login.
LONG = Random(0).randbytes(7000)
PIECE = 100 - HEADER


@pytest.fixture
def library(default_library):
    return default_library


def fragment(number, length, piece_size, index, piece, kind=0x5C):
    return bytes([kind, 1, *number.to_bytes(2), *length.to_bytes(2), piece_size, index]) + piece


def test_the_frames_are_those_of_the_specification(library):
    sender = Sender(library, b"abcde", number=0x1234, frame_size=HEADER + 2)
    frames, receiver = sender.burst(), Receiver(library)
    assert [frame.hex(" ") for frame in frames] == [
        "5c 01 12 34 00 05 02 00 61 62",
        "5c 01 12 34 00 05 02 01 63 64",
        "5d 01 12 34 00 05 02 02 65",
    ]
    assert receiver.receive(7, frames[2]) == ("OK", bytes.fromhex("5e 01 1234 00 00 0002"))
    assert [receiver.receive(7, frame) for frame in frames[:2]] == [("OK", b"")] * 2
    assert receiver.take() == (7, b"abcde", bytes.fromhex("5e 01 1234 01 00 0000"))


@pytest.mark.parametrize("length", [1, PIECE, PIECE + 1, 17 * PIECE, 17 * PIECE + 1, len(LONG)])
@pytest.mark.parametrize("start", [0, 2**32 - 100], ids=["early", "as the clock wraps"])
def test_a_clean_link_carries_each_piece_once_at_the_pace(library, length, start):
    link, sender = Link(Receiver(library, now=start), now=start), Sender(library, LONG[:length])
    assert link.run({7: sender}) == ["OK"]
    assert link.delivered == [(7, LONG[:length])]
    assert len(sender.frames) == -(-length // PIECE)
    assert all(later[0] - earlier[0] >= GAP for earlier, later in pairwise(sender.frames))


@pytest.mark.parametrize("seed", range(12))
def test_loss_repeats_and_reordering_deliver_each_message_once(library, seed):
    random = Random(seed)

    def delays(_):
        return [random.randrange(60) for _ in range(random.choice([0, 1, 1, 1, 2]))]

    link = Link(Receiver(library, slots=3), delays)
    senders = {origin: Sender(library, LONG[origin:]) for origin in (1, 2, 3)}
    assert link.run(senders) == ["OK"] * 3
    assert sorted(link.delivered) == [(origin, LONG[origin:]) for origin in senders]
    # A fifth of the frames were lost, and not much more than those was sent again.
    assert all(len(sender.frames) < 1.8 * len(LONG) / PIECE for sender in senders.values())


def test_the_longest_mldsa65_message_survives_loss_in_the_mesh_models_frames(library):
    random, message = Random(3), Random(4).randbytes(12032)
    link = Link(
        Receiver(library, message_max=len(message)), lambda _: [1] * (random.random() > 0.2)
    )
    assert link.run({7: Sender(library, message, frame_size=137)}) == ["OK"]
    assert link.delivered == [(7, message)]


def test_a_transfer_resumes_where_an_outage_stopped_it(library):
    link = Link(Receiver(library), lambda now: [] if 400 < now < 2400 else [1])
    sender = Sender(library, LONG)
    assert link.run({7: sender}) == ["OK"]
    assert link.delivered == [(7, LONG)]
    assert min(frame[7] for now, frame in sender.frames if now >= 2400) >= 30


def test_a_transfer_survives_a_restart_of_the_receiver(library):
    link = Link(Receiver(library))

    def restart():
        if link.now == 300:
            link.receiver = Receiver(library, now=link.now)

    assert link.run({7: Sender(library, LONG)}, restart) == ["OK"]
    assert link.delivered == [(7, LONG)]


def test_a_sender_gives_up_on_silence_and_on_a_receiver_that_never_progresses(library):
    link, sender = Link(Receiver(library), lambda _: []), Sender(library, b"hello")
    assert link.run({7: sender}) == ["TIMEOUT"]
    assert [now - sender.frames[0][0] for now, _ in sender.frames] == [
        RETRY * i for i in range(RETRIES + 1)
    ]

    sender = Sender(library, LONG)
    for _ in range(RETRIES + 1):
        sender.burst()
        assert sender.take(bytes.fromhex("5e 01 0001 00 00 0000")) == "OK"
    assert (sender.next(sender.due), sender.result) == (b"", "TIMEOUT")


def test_a_group_gets_two_rounds_and_does_not_answer(library):
    sender, frames = Sender(library, LONG, to_group=True), count()
    # Every other frame is lost, and the rounds have an odd number of them.
    link = Link(Receiver(library), lambda _: [1] * (next(frames) % 2))
    assert link.run({7 | TO_GROUP: sender}) == ["OK"]
    assert link.delivered == [(7 | TO_GROUP, LONG)]
    assert next(frames) == len(sender.frames) == 2 * 77


def test_an_unfinished_message_frees_its_slot_at_the_timeout(library):
    receiver = Receiver(library, slots=1)
    # Its load stays below the newcomer's, so only the timeout can free the slot.
    assert receiver.receive(1, fragment(1, 2, 1, 0, b"a"))[0] == "OK"
    assert receiver.receive(2, fragment(1, 1, 1, 0, b"b"))[0] == "FULL"
    receiver.charge(2, 10 * TIMEOUT)
    assert receiver.receive(2, fragment(1, 1, 1, 0, b"b"), TIMEOUT - 1)[0] == "FULL"
    assert receiver.receive(2, fragment(1, 1, 1, 0, b"b"), TIMEOUT)[0] == "OK"


def test_the_least_loaded_sender_is_served_first_and_loads_fade(library):
    receiver = Receiver(library)
    for origin in (1, 2):
        receiver.receive(origin, fragment(1, 1, 1, 0, b"a"))
    receiver.charge(1, 1000)
    assert [receiver.take()[0] for _ in range(2)] == [2, 1]
    assert receiver.take(16 * PATIENCE) is None
    assert receiver.load(1) == 250


@pytest.mark.parametrize("new_ids", [False, True], ids=["squatting", "ever new messages"])
def test_a_flood_that_holds_every_slot_does_not_starve_an_honest_sender(library, new_ids):
    link = Link(Receiver(library, slots=2, sources=8))

    def flood():
        number = link.now % 65536 if new_ids else 1
        for origin in range(100, 106):
            link.receiver.receive(origin, fragment(number, 200, 1, 0, b"x"), link.now)

    while link.now < 4 * PATIENCE:
        link.now += 50
        flood()
    assert link.run({7: Sender(library, LONG)}, flood) == ["OK"]
    assert link.delivered == [(7, LONG)]


def test_a_slowed_sender_must_ask_again_for_a_minute(library):
    receiver = Receiver(library)

    def is_confirmed_at_once(origin, now):
        (frame,) = Sender(library, b"x", number=now % 65536).burst()
        receiver.receive(origin, frame, now)
        status = receiver.take(now)[2]
        assert receiver.receive(origin, frame, now)[1]
        return bool(status)

    assert all(is_confirmed_at_once(origin, 1) for origin in (7, 8, 9))
    for origin in (7, 8, 99):
        library.raw("ioe_reassembler_slow", receiver.state, origin, 2)
    assert [is_confirmed_at_once(origin, 60_001) for origin in (7, 8, 9)] == [False, False, True]
    assert is_confirmed_at_once(7, 60_002)


def test_limits(library):
    most = PIECES_MAX * PIECES_MAX
    message = Random(1).randbytes(most)
    link = Link(Receiver(library, message_max=most))
    assert link.run({7: Sender(library, message, frame_size=380)}) == ["OK"]
    assert link.delivered == [(7, message)]

    assert outcome(Sender, library, message + b"x", frame_size=380) == "LENGTH"
    assert outcome(Sender, library, bytes(PIECES_MAX + 1), frame_size=HEADER + 1) == "LENGTH"
    assert outcome(Sender, library, b"") == "LENGTH"
    assert outcome(Sender, library, b"x", frame_size=HEADER) == "ARGUMENT"
    assert outcome(Receiver, library, slots=2, sources=2) == "ARGUMENT"


@pytest.mark.parametrize(
    ("frame", "result"),
    [
        (fragment(2, 10, 9, 1, b"x"), "OK"),
        (fragment(2, 11, 10, 1, b"x"), "LENGTH"),
        (fragment(2, 10, 9, 1, b"xy"), "LENGTH"),
        (fragment(2, 10, 9, 1, b""), "LENGTH"),
        (fragment(2, 10, 9, 2, b"x"), "ENCODING"),
        (fragment(2, 10, 0, 0, b"x"), "ENCODING"),
        (fragment(2, 0, 1, 0, b"x"), "ENCODING"),
        (fragment(2, 256, 1, 0, b"x"), "ENCODING"),
        (fragment(1, 3, 1, 1, b"x"), "MISMATCH"),
        (fragment(2, 1, 1, 0, b"x", kind=0x5E), "TYPE"),
        (b"\x5c\x02" + fragment(2, 1, 1, 0, b"x")[2:], "UNSUPPORTED"),
        (b"", "TYPE"),
    ],
)
def test_a_bad_fragment_is_refused_and_spoils_nothing(library, frame, result):
    receiver = Receiver(library, message_max=10)
    receiver.receive(7, fragment(1, 2, 1, 0, b"a"))
    assert receiver.receive(7, frame)[0] == result
    receiver.receive(7, fragment(1, 2, 1, 1, b"b"))
    assert (receiver.take() is None) == (result == "OK")


@pytest.mark.parametrize(
    ("status", "result"),
    [
        ("5c 01 0001 01 00 0000", "TYPE"),
        ("5e 02 0001 01 00 0000", "UNSUPPORTED"),
        ("5e 01 0002 01 00 0000", "STALE"),
        ("5e 01 0001 00 02 0000", "ENCODING"),
        ("5e 01 0001 01 00 00", "LENGTH"),
    ],
)
def test_a_bad_status_ends_no_transfer(library, status, result):
    sender = Sender(library, b"hello")
    sender.burst()
    assert sender.take(bytes.fromhex(status)) == result
    assert (sender.next(sender.due), sender.result) == (b"", "PENDING")


def test_random_frames_stay_within_the_buffers(library):
    random, receiver, taken = Random(2), Receiver(library, sources=3, message_max=40), 0
    for now in range(0, 200_000, 20):
        length, size, index = random.randrange(45), random.randrange(30), random.randrange(3)
        piece = bytes(max(0, min(size, length - size * index)))
        frame = fragment(random.randrange(3), length, size, index, piece, random.choice(b"\\]"))
        receiver.receive(random.randrange(6), frame, now)
        taken += receiver.take(now) is not None
    assert taken > 100
