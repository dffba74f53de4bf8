# SPDX-License-Identifier: Apache-2.0
"""The typed calls that no node makes, against the library's own."""

import subprocess

from host.calls.binding import Memory, structs
from host.fleet.site import NOW
from ioe import Identity, Policy, bls, cls, gsc, login, pqid
from ioe._core import NULL, ffi, lib
from ioe._identity import identity_of, new_identity
from lab.checkout import ROOT
from support.nodes import AUTHORITY, DESTINATION, GATEWAY_NAME, KEY, MEMBER, Chip, outcome

ONE, OTHER = 20, 21
RECEIVER, GROUP = lib.IOE_HANDLE_RECEIVER, lib.IOE_HANDLE_GROUP
PUMP = Identity(b"pump", 1)


def test_a_key_is_born_on_the_device_and_signs(authority):
    chip, kind, signer = Chip([authority.authority]), ffi.new("uint32_t *"), new_identity()
    request = chip.make("enrol_begin", [KEY, AUTHORITY], [b"pump", b""])
    chip.call("enrol_finish", KEY, cls.issue(authority.master_key, request, PUMP))
    chip.call("describe", KEY, kind)
    signed = chip.make("public_key", [KEY]), chip.make("sign", [KEY], [b"ad", b"hello"])
    assert kind[0] == lib.IOE_CLS_KEY
    assert (
        cls.Verifier(authority.authority).verify(signed[0], b"hello", signed[1], ad=b"ad") == PUMP
    )
    chip.call("verify", AUTHORITY, signer, *signed, b"ad", b"hello")
    assert identity_of(signer) == PUMP
    assert outcome(chip.call, "verify", AUTHORITY, NULL, *signed, b"", b"hello") == "forged"
    assert outcome(chip.make, "sign", [KEY], [b"", b""], 10) == "buffer"
    assert outcome(chip.make, "sign", [AUTHORITY], [b"", b""]) == "type"
    assert outcome(chip.make, "sign", [KEY], [b"x", bytes(2048)]) == "length"


def test_bls():
    chip = Chip()
    chip.call("generate_bls", ONE, lib.IOE_BLS_BASIC)
    public_key, signature = chip.make("public_key", [ONE]), chip.make("sign", [ONE], [b"", b"hi"])
    assert bls.verify(public_key, b"hi", signature)
    chip.call("import_bls_peer", OTHER, lib.IOE_BLS_BASIC, public_key, b"")
    verdicts = [
        outcome(chip.call, "verify", OTHER, NULL, b"", signature, b"", m) for m in (b"hi", b"")
    ]
    assert verdicts == ["ok", "forged"]


def test_signcrypting_to_one_and_to_two(authority):
    pump, gateway = Chip(authority.keys_of(b"pump")), Chip(authority.keys_of(GATEWAY_NAME))
    gateway.call("generate_receiver", ONE)
    pump.call("import", DESTINATION + 1, gateway.make("public_key", [ONE]))
    for receivers, verdict in ((1, "receiver"), (2, "ok")):
        message = pump.make("signcrypt", [MEMBER, DESTINATION, receivers], [b"ad", b"door"])
        assert gateway.make("unsigncrypt", [RECEIVER, GROUP], [b"ad", message]) == b"door"
        assert outcome(gateway.make, "unsigncrypt", [ONE, GROUP], [b"ad", message]) == verdict
    assert gsc.Group(authority.group_key).unsigncrypt(authority.receiver_key, message, ad=b"ad")
    for receivers in (0, 5):
        assert (
            outcome(pump.make, "signcrypt", [MEMBER, DESTINATION, receivers], [b"", b""])
            == "length"
        )


def test_a_login_and_a_dated_signature():
    master_key, public = login.setup()
    provider_key, pinned = login.provider_keygen(master_key, Identity(b"provider"))
    client, provider = (Chip(each, data_size=9000) for each in ([pinned], [provider_key, public]))
    key, anchor, own = (
        lib.IOE_HANDLE_LOGIN_KEY,
        lib.IOE_HANDLE_PROVIDER,
        lib.IOE_HANDLE_PROVIDER_KEY,
    )
    mine, theirs, peer = ffi.new("uint32_t *"), ffi.new("uint32_t *"), new_identity()
    request = client.make("enrol_begin", [key, anchor], [b"pump", b""], 9000)
    client.call("enrol_finish", key, login.issue(master_key, request, PUMP))
    for each in (client, provider):
        each.call("set_time", NOW)

    message = client.make("connect", [key, anchor, mine], [b"", b"ad"], 9000)
    provider.call("listen", own, 0, theirs, b"")
    message = provider.make("handshake", [own, theirs[0], NULL], [b"ad", message])
    message = client.make("handshake", [key, mine[0], NULL], [b"", message])
    sealed = client.make("seal", [key, mine[0]], [b"", b"hello"])
    forged = message[:-1] + bytes([message[-1] ^ 1])
    assert outcome(provider.make, "handshake", [own, theirs[0], peer], [b"", forged]) == "forged"
    assert outcome(provider.make, "open", [own, theirs[0], NULL], [b"", sealed]) == "state"
    provider.make("handshake", [own, theirs[0], peer], [b"", message])
    assert (identity_of(peer), provider.make("open", [own, theirs[0], NULL], [b"", sealed])) == (
        PUMP,
        b"hello",
    )

    signature = client.make("sign_dated", [key], [NOW, b"", b"hello"], 9000)
    assert pqid.verify(public, b"hello", signature) == (PUMP, NOW)
    provider.call(
        "verify_dated", lib.IOE_HANDLE_LOGIN_AUTHORITY, NULL, mine, signature, b"", b"hello"
    )
    assert mine[0] == NOW


def test_the_message_that_a_provider_drops_from_a_hello_is_wiped(default_library):
    master_key, public = login.setup()
    provider_key, pinned = login.provider_keygen(master_key, Identity(b"provider"))
    pending, request = login.request(pinned, PUMP)
    key = login.accept(pending, login.issue(master_key, request, PUMP))
    client = login.Client(key, pinned, Policy(NOW), b"a secret order")
    provider, own = Chip([provider_key, public], data_size=9000), lib.IOE_HANDLE_PROVIDER_KEY
    provider.call("set_time", NOW)
    provider.call("listen", own, 0, channel := ffi.new("uint32_t *"), b"")
    answer = provider.make("handshake", [own, channel[0], NULL], [b"", client.hello])

    last, output = Memory(client.confirm(answer)[1]), Memory(9000)
    step = structs("request", (lib.IOE_OP_HANDSHAKE, own, 0, channel[0], (last.pointer, last.size)))
    provider.lib.ioe_host_attach_ledger(
        provider.host, ledger := ffi.new("struct ioe_ledger *"), NULL
    )
    device = int(ffi.cast("uintptr_t", ledger.device))
    assert default_library.result("probe_run", device, step, output, output.size) == "OK"
    assert output.read().startswith(bytes(len(b"a secret order")))


def test_the_compiler_warns_of_an_ignored_result():
    source = "#include <ioe/calls.h>\nvoid f(struct ioe_service *s) { ioe_service_lock(s); }"
    command = ["cc", f"-I{ROOT}/module/include", "-c", "-xc", "-", "-o/dev/null"]
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
    assert "unused-result" in result.stderr
