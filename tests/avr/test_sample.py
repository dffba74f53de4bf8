# SPDX-License-Identifier: Apache-2.0
"""samples/uno over its UART. The simulator fails any test whose stack reaches the static data."""

import re

import pytest

from avr import fleet
from avr.fleet import RANDOM, SEED, flipped, key_of, longest, outcome
from lab.checkout import BUILD, ROOT, ToolError
from lab.emulators.avr import ERASED, RAM_END, RAM_START, SUITES, SUITES_WITH_HANDSHAKE, firmware
from lab.emulators.renode import run_firmware
from lab.uno import GATEWAY, Uno, parse_answer, run_gateway
from model import cls
from model.wire import fields_of
from tool import manual

MESSAGE = bytes(range(fleet.MESSAGE_MAX))


def test_an_uno_enrols_signs_and_verifies_as_the_model_does(suite):
    uno, name, (_, authority) = Uno(suite), longest(suite, b"sensor"), fleet.authority(suite)
    uno.ask("seed", SEED)
    randoms = (fleet.block(uno.eeprom, fleet.boot_count(uno.eeprom), i) for i in range(1, 3))
    pending, request = cls.request(next(randoms), authority, name)
    assert uno.ask("request", authority, name) == request
    response = fleet.issue(suite, request, name)
    assert (
        outcome(
            uno.ask, "accept", fleet.issue(suite, cls.request(RANDOM, authority, name)[1], name)
        )
        == "EBADMSG"
    )
    uno.ask("accept", response)

    key = cls.accept(pending, response)
    assert fleet.stored_key(uno.eeprom) == key
    assert set(uno.eeprom[fleet.PENDING]) == {0xFF}
    assert uno.ask("public-key") == cls.public_key(key)
    assert uno.ask("sign", MESSAGE) == cls.sign(next(randoms), key, b"", MESSAGE)

    peer = key_of(suite, longest(suite, b"peer"))
    claim = cls.public_key(peer), cls.sign(RANDOM, peer, b"", MESSAGE)
    assert uno.ask("verify", *claim, MESSAGE) == longest(suite, b"peer")
    assert outcome(uno.ask, "verify", *claim, flipped(MESSAGE, 0)) == "EBADMSG"
    assert uno.ram_bytes <= fleet.RAM_MAX


def test_the_image_leaves_room_for_the_bootloader_and_holds_no_eeprom(suite):
    assert len(firmware(suite).flash) <= 32768 - 512
    records = (BUILD / f"uno-{suite}/samples/uno/uno.hex").read_text().split()
    assert bytes.fromhex("".join(each[9:-2] for each in records)) == firmware(suite).flash
    uno = Uno(suite)
    assert (outcome(parse_answer, uno.greeting), uno.eeprom) == ("ENOENT", ERASED)
    assert outcome(uno.ask, "request", fleet.authority(suite)[1], b"sensor") == "EIO"


def test_the_simulator_notices_a_stack_that_overflows():
    uno = Uno("p192", fleet.enrolled("p192"))
    uno.place(1000)
    with pytest.raises(ToolError, match="overflowed"):
        uno.ask("sign", b"")


def test_signing_runs_the_same_instructions_for_any_key_and_nonce(suite):
    """The whole command, on the image that ships. It also leaves the same bytes in RAM."""
    runs, S = set(), cls.SUITES[SUITES[suite]]
    ID, PK, _, M = fields_of(cls.KEY, key_of(suite, b"sensor"), None, S.point, S.scalar, S.point)
    for d, seed in [(1, SEED), (S.curve.n - 1, RANDOM), (S.curve.n // 3, SEED)]:
        record = S.record(cls.KEY, ID, PK, S.H.encode(d), M)
        eeprom = fleet.seeded(suite, seed)
        uno = Uno(suite, fleet.changed(eeprom, fleet.KEY.start, bytes([len(record)]) + record))
        uno.ask("sign", seed)
        runs.add((uno.cycles, uno.path, uno.read(RAM_START, RAM_END - RAM_START)))
    assert len(runs) == 1


def test_a_request_runs_the_same_instructions_for_any_secret(suite):
    runs = set()
    for seed in (SEED, RANDOM):
        uno = Uno(suite)
        uno.ask("seed", seed)
        uno.ask("request", fleet.authority(suite)[1], b"sensor")
        runs.add((uno.cycles, uno.path))
    assert len(runs) == 1


def test_signing_leaves_no_secret_in_ram(suite):
    uno = Uno(suite, fleet.enrolled(suite))
    signature = uno.ask("sign", MESSAGE)
    signer, random = cls.Signer(fleet.stored_key(uno.eeprom)), fleet.block(uno.eeprom, 4, 1)
    H = signer.suite.H
    mu = H.hash("message", cls.USER_MESSAGE, b"", tail=MESSAGE)
    t = H.scalar("nonce", signer.d, random, mu, H.encode(signer.h), signer.PK)
    assert (t * signer.suite.G).encode() in signature
    ram = uno.read(0, RAM_END)
    for secret in (signer.d, H.encode(t), random, bytes(uno.eeprom[:32])):
        for at in range(len(secret) - 5):
            assert secret[at : at + 6] not in ram
            assert secret[at : at + 6][::-1] not in ram


def test_a_key_is_kept_until_it_is_forgotten():
    uno, (_, authority) = Uno("p160", fleet.enrolled("p160")), fleet.authority("p160")
    assert outcome(uno.ask, "request", authority, b"other") == "EEXIST"
    assert outcome(uno.ask, "accept", b"") == "ENOENT"
    assert outcome(uno.ask, "seed", RANDOM) == "EEXIST"
    assert outcome(uno.ask, "forget", b"x") == "EMSGSIZE"
    assert uno.ask("public-key") == cls.public_key(fleet.stored_key(fleet.enrolled("p160")))
    uno.ask("forget")
    assert uno.eeprom == ERASED
    assert outcome(uno.ask, "sign", b"") == "ENOENT"
    assert outcome(uno.ask, "request", authority, b"other") == "EIO"
    uno.ask("seed", RANDOM)
    assert outcome(uno.ask, "request", authority, b"other") == "OK"


def test_a_damaged_key_signs_nothing():
    eeprom = fleet.enrolled("p160")
    for at in range(1 + len(fleet.stored_key(eeprom))):
        uno = Uno("p160", flipped(eeprom, fleet.KEY.start + at))
        assert outcome(uno.ask, "sign", b"") != "OK"


def test_lines_as_terminals_send_them_and_bad_ones():
    uno = Uno("p160", fleet.enrolled("p160"))
    before, public_key = bytes(uno.eeprom), uno.ask("public-key")
    for line in (b"public-key\r", b"public-key\r\n", b"\n\r\n \tpublic-key  \n"):
        assert parse_answer(uno.talk(line)) == public_key
    for line, error in [
        (b"public", "ENOTSUP"),
        (b"public-keys", "ENOTSUP"),
        (b"x" * 3000, "ENOTSUP"),
        (bytes(range(14, 256)), "ENOTSUP"),
        (b"listen\0", "ENOTSUP"),
        (b"sign 123", "EPROTO"),
        (b"sign 1 2", "EPROTO"),
        (b"sign 0x12", "EPROTO"),
        (b"sign 1g", "EPROTO"),
        (b"sign 12 34", "EMSGSIZE"),
        (b"sign " + b"00" * (fleet.MESSAGE_MAX + 1), "EMSGSIZE"),
        (b"seed 0102", "EMSGSIZE"),
        (b"verify", "EMSGSIZE"),
        (b"connect", "EINVAL"),
        (b"connect " + b"61" * 33, "EMSGSIZE"),
    ]:
        assert outcome(parse_answer, uno.talk(line + b"\n")) == error
    signature = parse_answer(uno.talk(b"sign AbCdeF\n"))
    assert cls.verify(fleet.authority("p160")[1], public_key, signature, b"", b"\xab\xcd\xef")
    assert uno.eeprom == before


def test_each_bad_signature_gets_its_own_error():
    uno, S = Uno("p160", fleet.enrolled("p160")), cls.SUITES[SUITES["p160"]]

    def verify(key, change=lambda signature: signature):
        signature = change(cls.sign(RANDOM, key, b"", b"m"))
        return outcome(uno.ask, "verify", cls.public_key(key), signature, b"m")

    key = key_of("p160", b"peer")
    assert verify(key, lambda signature: signature[:-1]) == "EMSGSIZE"
    assert verify(key, lambda signature: flipped(signature, 0)) == "ENOMSG"
    assert (
        verify(key, lambda signature: signature[: -S.scalar] + S.curve.n.to_bytes(21)) == "EPROTO"
    )
    assert verify(key_of("p160", b"peer", expires=1)) == "ENODEV"
    assert verify(key_of("p160", b"n" * 33)) == "EPROTO"
    assert outcome(uno.ask, "verify", cls.public_key(key_of("p192", b"peer"))) == "ENOTSUP"


def test_the_host_gateway_and_an_uno(suite, tmp_path):
    uno, arguments = Uno(suite), (suite, tmp_path / "authority", "sensor-7")
    crossing = ["Verified the Uno's signature", "The Uno verified ours"]
    if suite in SUITES_WITH_HANDSHAKE:
        crossing += ["Agreed a session key", "Exchanged encrypted messages"]
    else:
        crossing += ["This firmware has no key exchange"]
    first = run_gateway(uno, *arguments)
    assert first.stdout.splitlines() == ["Seeded the Uno", "Enrolled the Uno", *crossing]
    assert first.returncode == 0
    if suite == "p192":
        assert manual.blocks("docs/avr.md", "text") == [first.stdout]
    row = re.search(rf"\| `uno-{suite}` .*", (ROOT / "docs/avr.md").read_text())[0]
    published = [int(each.replace(",", "")) for each in row.split("|")[-3:-1]]
    assert published == pytest.approx([len(uno.program.flash), uno.ram_bytes], rel=0.03)
    if suite == "p160":
        assert run_gateway(Uno(suite, uno.eeprom), *arguments).stdout.splitlines() == crossing


def test_the_manuals_commands_for_a_board_with_simavr_in_its_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    upload, gateway = manual.blocks("docs/avr.md", "sh")[1].splitlines()
    program, _, suite, *arguments = gateway.split()
    assert ROOT / program == GATEWAY
    assert ROOT / upload.split(":")[2] in BUILD.glob(f"uno-{suite}/**/*.hex")
    assert run_gateway(Uno(suite), suite, *arguments).returncode == 0


@pytest.mark.parametrize(
    ("eeprom", "arguments", "complaint"),
    [
        (fleet.enrolled, ("p160", "sensor"), "under this authority"),
        (fleet.seeded, ("p192", "sensor"), "refused this suite or name"),
        (fleet.seeded, ("p160", "n" * 33), "refused this suite or name"),
        (fleet.seeded, ("p160", ""), "1 to 64 bytes"),
        (fleet.seeded, ("P-160", "sensor"), "must be p160"),
    ],
)
def test_the_gateway_says_what_is_wrong(tmp_path, eeprom, arguments, complaint):
    uno = Uno("p160", eeprom("p160"))
    before = bytes(uno.eeprom)
    result = run_gateway(uno, arguments[0], tmp_path, arguments[1])
    assert (result.returncode, uno.eeprom) == (1, before)
    assert complaint in result.stderr


def test_signatures_cross_between_an_uno_and_a_cortex_m4():
    unos = {suite: Uno(suite, fleet.enrolled(suite)) for suite in SUITES}
    page = b""
    for suite, uno in unos.items():
        trust = fleet.authority(suite)[1], key_of(suite, b"m4")
        claim = uno.ask("public-key"), uno.ask("sign", MESSAGE)
        for message in (MESSAGE, flipped(MESSAGE, 0)):
            page += b"".join(bytes([len(each)]) + each for each in (*trust, *claim, message))
    peer = BUILD / "uno-cortex-m4/tests/avr/cortex_m_peer.elf"
    _research_warning, *lines = run_firmware(peer, provisioning=page)
    for (suite, uno), good, bad in zip(unos.items(), lines[::2], lines[1::2], strict=True):
        signature, *verdict = good.split()
        assert verdict == ["from", longest(suite, b"sensor").hex()]
        assert bad.split()[1:] == ["forged"]
        public_key = cls.public_key(key_of(suite, b"m4"))
        assert uno.ask("verify", public_key, bytes.fromhex(signature), MESSAGE) == b"m4"
