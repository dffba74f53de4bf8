# SPDX-License-Identifier: Apache-2.0
"""Requests that a device refuses, each for one reason."""

import pytest

from host.fleet.site import NOW
from ioe import Identity, bls, cls, login, renewal
from ioe._core import NULL, RNG, Output, call, constant, ffi, lib
from ioe._files.records import Kind
from model.wire import record
from support.nodes import AUTHORITY, GATEWAY_NAME, ISSUER, KEY, MEMBER, Chip, outcome

SPARE, OTHER, BASIC, POP = 20, 21, lib.IOE_BLS_BASIC, lib.IOE_BLS_POP
CLIENT, PINNED = lib.IOE_HANDLE_LOGIN_KEY, lib.IOE_HANDLE_PROVIDER
PROVIDER, PUMP = lib.IOE_HANDLE_PROVIDER_KEY, Identity(b"pump", 1)
BLS_KEY = bls.public_key(bls.keygen())


@pytest.fixture
def chip(authority):
    return Chip(authority.keys_of(b"pump"), data_size=60_000)


def channel_of(chip, operation, *arguments):
    number = ffi.new("uint32_t *")
    if operation == "connect":
        return chip.make("connect", [*arguments[:2], number], arguments[2:], 9000), number[0]
    chip.call("listen", *arguments[:2], number, *arguments[2:])
    return number[0]


@pytest.mark.parametrize(
    ("handle", "verdict"), [(KEY, "exists"), (0, "argument"), (65, "argument")]
)
def test_no_key_is_put_over_another_or_outside_the_handles(authority, chip, handle, verdict):
    key = chip.export(KEY)
    assert {
        outcome(chip.call, "import", handle, authority.issuer),
        outcome(chip.call, "import_bls_peer", handle, BASIC, BLS_KEY, b""),
        outcome(chip.call, "generate_bls", handle, BASIC),
        outcome(chip.call, "generate_receiver", handle),
        outcome(chip.make, "enrol_begin", [handle, AUTHORITY], [b"pump", b""]),
    } == {verdict}
    assert chip.export(KEY) == key


@pytest.mark.parametrize("handle", [0, 65])
def test_no_key_is_read_or_destroyed_outside_the_handles(chip, handle):
    assert outcome(chip.export, handle) == outcome(chip.call, "destroy", handle) == "argument"


@pytest.mark.parametrize(
    ("offered", "verdict"),
    [
        (b"", "length"),
        (record(Kind.BULLETIN_ISSUER, bytes(constant("LOGIN_RECORD_MAX_SIZE"))), "length"),
        (record(Kind.BULLETIN_ISSUER, bytes(33))[:-1] + b"?", "corrupt"),
        (record(Kind.BULLETIN_ISSUER)[:6], "corrupt"),
        (record(Kind.CLS_SIGNATURE, bytes(64)), "corrupt"),
        (record(Kind.CLS_MASTER_KEY, bytes(65)), "unsupported"),
        (record(Kind.CLS_AUTHORITY, bytes(33)), "infinity"),
        (record(Kind.LOGIN_AUTHORITY, bytes(32), suite=0x10), "length"),
        (record(Kind.CLS_PENDING, bytes(32)), "type"),
        (record(Kind.LOGIN_PENDING, bytes(32)), "type"),
        (record(Kind.STORED_BLS_KEY, bytes(32)), "type"),
        (record(Kind.STORED_BLS_PEER, BLS_KEY), "type"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[:1].hex(),
)
def test_only_a_sound_key_is_imported(chip, offered, verdict):
    assert outcome(chip.call, "import", SPARE, offered) == verdict
    assert outcome(chip.export, SPARE) == "not_found"


def test_bls_takes_known_suites_exact_keys_and_no_associated_data(chip):
    for suite, key, proof, verdict in (
        (BASIC + 256, BLS_KEY, b"", "unsupported"),
        (BASIC, BLS_KEY[:-1], BLS_KEY[-1:], "length"),
        (POP, BLS_KEY, bytes(50_000), "length"),
    ):
        assert outcome(chip.call, "import_bls_peer", SPARE, suite, key, proof) == verdict
    assert outcome(chip.call, "generate_bls", SPARE, 9) == "unsupported"
    chip.call("generate_bls", SPARE, BASIC)
    chip.call("import_bls_peer", OTHER, BASIC, chip.make("public_key", [SPARE]), b"")
    signature = chip.make("sign", [SPARE], [b"", b"hi"])
    assert outcome(chip.make, "sign", [SPARE], [b"ad", b"hi"]) == "argument"
    assert outcome(chip.call, "verify", OTHER, NULL, b"", signature, b"ad", b"hi") == "argument"


def test_a_request_is_whole_and_its_reply_has_room(chip):
    def result(**members):
        request = ffi.new("struct ioe_request *", members)
        return chip.service.call(chip.service.context, request, NULL)

    assert result(op=lib.IOE_OP_DESCRIBE, key=KEY) == 0
    assert result(op=lib.IOE_OP_ACCEPT_COMMAND + 1) == constant("ERR_UNSUPPORTED")
    assert result(op=lib.IOE_OP_IMPORT, key=SPARE, data=(NULL, 9)) == constant("ERR_ARGUMENT")
    with_ad = {
        "op": lib.IOE_OP_SIGN_COMPACT,
        "key": KEY,
        "ad": (ad := ffi.new("uint8_t[1]"), len(ad)),
    }
    assert result(**with_ad) == constant("ERR_ARGUMENT")
    assert chip.service.call(chip.service.context, NULL, NULL) == constant("ERR_ARGUMENT")
    assert outcome(chip.run, "service_lock", NULL) == "argument"
    assert outcome(chip.call, "export", KEY, ffi.new("uint8_t[999]"), NULL) == "argument"
    assert outcome(chip.make, "export", [KEY], [], len(chip.export(KEY)) - 1) == "buffer"
    assert outcome(chip.make, "get_bulletin", [0, NULL]) == "not_found"


def test_a_notice_has_its_version_and_its_length(chip):
    notice = bytes([Kind.NOTICE, 1, 1, lib.IOE_NOTICE_KNOWN_CLIENT, 0, 0, 0, 0])
    offered = (notice[:1] + b"\2" + notice[2:], notice + b"\0", notice)
    verdicts = [outcome(chip.call, "apply_notice", KEY, each) for each in offered]
    assert verdicts == ["unsupported", "length", "ok"]


def test_a_key_serves_only_as_what_it_is(authority, chip):
    assert outcome(chip.call, "apply_bulletin", AUTHORITY, NULL, authority.bulletin(1)) == "type"
    assert outcome(channel_of, chip, "connect", MEMBER, 0, b"gateway", b"") == "type"


def test_a_channel_is_found_by_its_key_and_number_and_seals_only_in_a_session(chip):
    numbers = [channel_of(chip, "listen", KEY, AUTHORITY, b"") for _ in range(4)]
    assert outcome(channel_of, chip, "listen", KEY, AUTHORITY, b"") == "full"
    assert outcome(chip.make, "seal", [KEY, numbers[0]], [b"", b""]) == "state"
    for key, number in ((KEY, 99), (KEY, 0), (MEMBER, numbers[0])):
        assert outcome(chip.call, "close", key, number) == "not_found"


def test_a_gateway_takes_nothing_before_it_announces_and_its_address_has_16_bits(authority, chip):
    gateway = Chip(authority.keys_of(GATEWAY_NAME))
    opening = [lib.IOE_HANDLE_RECEIVER, lib.IOE_HANDLE_GROUP, NULL]
    assert outcome(gateway.make, "verify_reading", [AUTHORITY, NULL, NULL], [b"", b"x"]) == "state"
    assert outcome(gateway.make, "unsigncrypt_reading", opening, [b"", b"x"]) == "state"
    news = GATEWAY_NAME, gateway.make("announce_epoch", [KEY])
    verdicts = [outcome(chip.call, "accept_epoch", AUTHORITY, at, *news) for at in (65536, 65535)]
    assert verdicts == ["argument", "ok"]


def test_an_issuer_that_is_too_long_to_be_stored_with_its_bulletin(authority, chip):
    chip.replace(record(Kind.BULLETIN_ISSUER, bytes(constant("BULLETIN_ISSUER_MAX_SIZE"))))
    assert outcome(chip.call, "apply_bulletin", ISSUER, NULL, authority.bulletin(1)) == "length"


def test_a_login_takes_its_steps_in_order():
    master_key, _ = login.setup()
    provider_key, pinned = login.provider_keygen(master_key, Identity(b"provider"))
    chip = Chip([pinned, provider_key], data_size=9000, channels=9)
    chip.call("set_time", NOW)
    for name, rest in ((b"n" * 300, b""), (b"pump", bytes(11))):
        assert outcome(chip.make, "enrol_begin", [CLIENT, PINNED], [name, rest], 9000) == "argument"
    request = chip.make("enrol_begin", [CLIENT, PINNED], [b"pump", b""], 9000)
    chip.call("enrol_finish", CLIENT, login.issue(master_key, request, PUMP))
    assert outcome(channel_of, chip, "listen", CLIENT, 0, b"") == "type"
    assert outcome(channel_of, chip, "listen", PROVIDER, 0, b"ad") == "argument"
    assert outcome(channel_of, chip, "connect", CLIENT, PINNED, b"provider", b"") == "argument"

    def step(key, channel, message, size=9000):
        return chip.make("handshake", [key, channel, NULL], [b"", message], size)

    hello, mine = channel_of(chip, "connect", CLIENT, PINNED, b"", b"")
    theirs = channel_of(chip, "listen", PROVIDER, 0, b"")
    assert outcome(step, PROVIDER, theirs, b"") == "state"
    answer = step(PROVIDER, theirs, hello)
    assert outcome(step, PROVIDER, theirs, hello) == "state"
    assert outcome(step, CLIENT, mine, answer, constant("LOGIN_CONFIRMATION_SIZE") - 1) == "buffer"
    step(PROVIDER, theirs, confirmation := step(CLIENT, mine, answer))
    assert outcome(step, PROVIDER, theirs, confirmation) == "state"


def test_a_parcel_is_authentic_and_its_records_are_whole(authority, chip):
    asking = chip.make("request_renewal", after=[True])
    _, request = renewal.verify(cls.Verifier(authority.authority), authority.authority, asking)
    response = cls.issue(authority.master_key, request, Identity(b"pump", 2))

    def parcel(tail=b""):
        sealed, contents = Output(999), len(response).to_bytes(4) + response + tail
        call("parcel_seal", RNG, sealed, authority.master_key, request, contents)
        return sealed.take()

    old, good = chip.export(KEY), parcel()
    for tail in (b"\x7f\0\0", b"\x7f\0\0\0x", bytes(4) + b"\0\0\0\1x"):
        assert outcome(chip.call, "accept_renewal", parcel(tail)) == "length"
    assert outcome(chip.call, "accept_renewal", good[:-1] + bytes([good[-1] ^ 1])) == "forged"
    chip.call("destroy", KEY)
    assert outcome(chip.call, "accept_renewal", good) == "not_found"
    chip.call("import", KEY, old)
    chip.call("accept_renewal", good)
    assert chip.export(KEY) != old
