# SPDX-License-Identifier: Apache-2.0
"""Damage, limits and misuse. The binding also checks that no failed call changes anything."""

import ctypes
import re
import subprocess
from types import SimpleNamespace

import pytest

from host.calls.api import GSC_OVERHEAD, NOW, Cls, Gsc, Policy
from host.calls.binding import (
    ERRORS,
    IDENTITY_SIZE,
    Library,
    Memory,
    Output,
    Rng,
    identity_memory,
    outcome,
)
from host.calls.channel_api import Idka
from host.calls.parties import Parties, key_of
from host.calls.scenarios import (
    AD,
    RANDOM,
    READING,
    SENSOR,
    STUCK,
    flipped,
    replaced,
    run_cls,
    run_gsc,
)
from host.calls.transport_api import Transport
from lab.checkout import ROOT
from model import cls as cls_model
from model import gsc as gsc_model
from model import idka as idka_model
from model import sigma as sigma_model
from model import transport as transport_model
from model.wire import Identity

C, G = run_cls(cls_model), run_gsc(gsc_model)

K = SimpleNamespace(idka_master_key=idka_model.setup(RANDOM))
K.node_key, K.server_key = (idka_model.extract(K.idka_master_key, role, SENSOR) for role in (1, 2))
K.bulletin_key, K.issuer = transport_model.keygen(RANDOM)
BULLETIN = transport_model.bulletin(RANDOM, K.bulletin_key, 1, NOW)

# Each object, and a call that reads it.
READERS = {
    "master_key": (C, lambda c, g, x: c.issue(RANDOM, x, C.request, SENSOR)),
    "authority": (C, lambda c, g, x: c.verifier(x)),
    "pending": (C, lambda c, g, x: c.accept(x, C.response)),
    "request": (C, lambda c, g, x: c.issue(RANDOM, C.master_key, x, SENSOR)),
    "response": (C, lambda c, g, x: c.accept(C.pending, x)),
    "key": (C, lambda c, g, x: c.signer(x)),
    "public_key": (C, lambda c, g, x: c.verify(C.authority, x, C.signature, AD, READING)),
    "signature": (C, lambda c, g, x: c.verify(C.authority, C.public_key, x, AD, READING)),
    "manager_key": (G, lambda c, g, x: g.join(RANDOM, x, SENSOR)),
    "group_key": (G, lambda c, g, x: g.group(x)),
    "member_key": (G, lambda c, g, x: g.member(x)),
    "roster_entry": (G, lambda c, g, x: g.revoke(x)),
    "revocation": (G, lambda c, g, x: g.call("ioe_gsc_group_revoke", g.loaded, x)),
    "receiver_key": (G, lambda c, g, x: g.open(g.loaded, x, AD, G.message)),
    "destination_key": (G, lambda c, g, x: g.destination(x)),
    "idka_master_key": (K, lambda c, g, x: Idka(c.library).extract(x, 1, SENSOR)),
    "node_key": (K, lambda c, g, x: Idka(c.library).load(x, "node")),
    "server_key": (K, lambda c, g, x: Idka(c.library).load(x, "server")),
    "bulletin_key": (K, lambda c, g, x: Transport(c.library).bulletin(RANDOM, x, 1, NOW)),
    "issuer": (K, lambda c, g, x: c.call("ioe_bulletin_apply", Policy(c.library), x, BULLETIN)),
    "message": (G, lambda c, g, x: g.open(g.loaded, G.receiver_key, AD, x)),
}


@pytest.mark.parametrize("name", READERS)
def test_any_damage_is_refused(default_library, name):
    cls, gsc = Cls(default_library), Gsc(default_library)
    gsc.loaded = gsc.group(G.group_key)
    fleet, reader = READERS[name]
    data = getattr(fleet, name)

    def read(damaged):
        return outcome(reader, cls, gsc, damaged)

    assert read(data) == "OK"
    assert read(replaced(data, 0, b"\x7f")) == "TYPE"
    assert read(replaced(data, 1, b"\2")) == read(replaced(data, 2, b"\x7f")) == "UNSUPPORTED"
    # A message's plaintext has any length, so there only the proof notices.
    ends_anywhere = name == "message"
    assert read(data + b"\0") == ("FORGED" if ends_anywhere else "LENGTH")
    for length in range(len(data)):
        assert read(data[:length]) == (
            "FORGED" if ends_anywhere and length >= GSC_OVERHEAD else "LENGTH"
        )
    # Each try on a message costs several point multiplications: one bit of every byte there.
    for bit in range(0, 8 * len(data), 7 if ends_anywhere else 1):
        assert read(flipped(data, bit)) != "OK", f"bit {bit}"


def test_a_short_output_is_refused_and_an_exact_one_is_filled(cls, gsc):
    rng, signer, roomy = Rng(RANDOM), cls.signer(C.key), lambda: Output(256)
    member, to = gsc.member(G.member_key), gsc.destination(G.destination_key)
    group, identity = gsc.group(G.group_key), identity_memory(SENSOR)
    for expected, name, *arguments in (
        (C.master_key, "ioe_cls_setup", rng, ..., roomy(), 1),
        (C.authority, "ioe_cls_setup", rng, roomy(), ..., 1),
        (C.pending, "ioe_cls_request", rng, ..., roomy(), C.authority, SENSOR.name),
        (C.request, "ioe_cls_request", rng, roomy(), ..., C.authority, SENSOR.name),
        (C.response, "ioe_cls_issue", rng, ..., C.master_key, C.request, identity),
        (C.key, "ioe_cls_accept", ..., C.pending, C.response),
        (C.public_key, "ioe_cls_public_key", signer, ...),
        (C.signature, "ioe_cls_sign", signer, rng, ..., AD, READING),
        (G.message, "ioe_gsc_signcrypt", member, rng, ..., to, 1, AD, READING),
        (READING, "ioe_gsc_unsigncrypt", group, ..., G.receiver_key, AD, G.message),
    ):
        for size, result in ((len(expected) - 1, "BUFFER"), (len(expected), "OK")):
            out = Output(size)
            assert outcome(cls.call, name, *(out if a is ... else a for a in arguments)) == result
            assert out.length.value == size


def test_published_sizes_fit_the_largest_objects():
    """Those of a build without logins, whose keys would make bulletins larger."""

    headers = "".join(f"#include <ioe/{each}.h>\n" for each in ("idka", "renewal", "transport"))

    def value(name):
        source = f"{headers}int value = {name};"
        command = ["cc", "-S", "-o-", f"-I{ROOT}/module/include", "-xc", "-"]
        built = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
        return int(re.search(r"value:\s+\.(?:long|word)\s+(\d+)", built.stdout)[1])

    longest = Identity(b"n" * 64)
    for name, data in vars(run_cls(cls_model, identity=longest, suite=2)).items():
        assert len(data) == value(f"IOE_CLS_{name.upper()}_MAX_SIZE")
    made = vars(run_gsc(gsc_model, identity=longest, plaintext=b""))
    assert len(made.pop("message")) == value("IOE_GSC_OVERHEAD")
    for name, data in made.items():
        assert len(data) == value(f"IOE_GSC_{name.upper()}_SIZE")

    key, (bulletin_key, issuer) = key_of("sigma2", longest, 1), transport_model.keygen(RANDOM, 2)
    fleet = run_cls(cls_model, identity=longest, suite=2)
    asking, answering = (key, fleet.authority, fleet.pending), (fleet.master_key, fleet.request)
    for name, data in {
        "IDKA_MASTER_KEY_SIZE": K.idka_master_key,
        "IDKA_KEY_MAX_SIZE": idka_model.extract(K.idka_master_key, 2, longest),
        "HANDSHAKE_MESSAGE_MAX_SIZE": sigma_model.run(RANDOM, RANDOM, key, key, b"n", b"", 1)[0][1],
        "BULLETIN_KEY_MAX_SIZE": bulletin_key,
        "BULLETIN_ISSUER_MAX_SIZE": issuer,
        "BULLETIN_MAX_OVERHEAD": transport_model.bulletin(RANDOM, bulletin_key, 1, NOW),
        # With an address and a destination; and with a date and a flag.
        "EPOCH_ANNOUNCEMENT_MAX_SIZE": transport_model.announce(RANDOM, key, 0)
        + bytes(2)
        + made["destination_key"],
        "RENEWAL_REQUEST_MAX_SIZE": transport_model.renewal_request(RANDOM, *asking) + bytes(5),
        "PARCEL_MAX_OVERHEAD": transport_model.seal_parcel(RANDOM, *answering, b""),
        "READING_MAX_OVERHEAD": transport_model.sign_reading(RANDOM, key, 0, 0, b"", b""),
    }.items():
        assert len(data) == value(f"IOE_{name}"), name


def test_a_failing_generator_fails_the_call(cls, gsc):
    makers_of_keys = [
        cls.setup,
        lambda random: cls.request(random, C.authority, b"a"),
        gsc.setup,
        gsc.receiver_keygen,
    ]
    users_of_nonces = [
        lambda random: cls.issue(random, C.master_key, C.request, SENSOR),
        lambda random: cls.sign(random, C.key, AD, READING),
        lambda random: gsc.join(random, G.manager_key, SENSOR),
        lambda random: gsc.signcrypt(random, G.member_key, G.destination_key, AD, READING),
    ]
    for call in makers_of_keys + users_of_nonces:
        assert outcome(call, None) == "RANDOM"
    for call in makers_of_keys:
        assert {outcome(call, stuck) for stuck in (STUCK, b"\xff" * 32, b"")} == {"RANDOM"}
    assert outcome(cls.call, "ioe_cls_setup", None, Output(99), Output(99), 1) == "RANDOM"


def test_inputs_just_above_their_limits_are_refused(cls, gsc):
    """The tests against the model use the limits themselves."""
    ad = bytes(32769)
    assert outcome(cls.sign, RANDOM, C.key, ad, READING) == "LENGTH"
    assert outcome(cls.verify, C.authority, C.public_key, C.signature, ad, READING) == "LENGTH"
    for arguments in ((ad, READING), (AD, bytes(2**20 + 1))):
        assert (
            outcome(gsc.signcrypt, RANDOM, G.member_key, G.destination_key, *arguments) == "LENGTH"
        )
    for arguments in ((ad, G.message), (AD, G.message.ljust(2**20 + GSC_OVERHEAD + 1))):
        assert outcome(gsc.unsigncrypt, G.group_key, [], G.receiver_key, *arguments) == "LENGTH"
    for name in (b"", b"n" * 65):
        assert outcome(cls.request, RANDOM, C.authority, name) == "ARGUMENT"
        assert outcome(cls.issue, RANDOM, C.master_key, C.request, Identity(name)) == "ARGUMENT"
        assert outcome(gsc.join, RANDOM, G.manager_key, Identity(name)) == "ARGUMENT"
        claimed = C.public_key[:3] + Identity(name).encode() + C.public_key[-33:]
        assert outcome(cls.verify, C.authority, claimed, C.signature, AD, READING) == "ENCODING"
    for name, result in ((b"", "ARGUMENT"), (b"n" * 64, "OK"), (b"n" * 65, "ARGUMENT")):
        arguments = Memory(IDENTITY_SIZE), Memory(name + b"\0")
        assert outcome(cls.call, "ioe_identity_init", *arguments) == result
    assert outcome(cls.setup, RANDOM, suite=0x101) == "UNSUPPORTED"


def test_objects_that_are_wiped_or_missing_are_refused(cls, gsc):
    rng, member, to = Rng(RANDOM), gsc.member(G.member_key), gsc.destination(G.destination_key)
    sender = Memory(IDENTITY_SIZE)
    for loaded, name, *arguments in (
        (cls.signer(C.key), "ioe_cls_sign", ..., rng, Output(99), AD, READING),
        (cls.signer(C.key), "ioe_cls_public_key", ..., Output(99)),
        (
            cls.verifier(C.authority),
            "ioe_cls_verify",
            ...,
            sender,
            C.public_key,
            C.signature,
            AD,
            READING,
        ),
        (gsc.member(G.member_key), "ioe_gsc_signcrypt", ..., rng, Output(400), to, 1, AD, READING),
        (
            gsc.destination(G.destination_key),
            "ioe_gsc_signcrypt",
            member,
            rng,
            Output(400),
            ...,
            1,
            AD,
            READING,
        ),
        (
            gsc.group(G.group_key),
            "ioe_gsc_unsigncrypt",
            ...,
            Output(9),
            G.receiver_key,
            AD,
            G.message,
        ),
        (
            gsc.group(G.group_key),
            "ioe_gsc_trace",
            ...,
            sender,
            Memory(8),
            G.roster_entry,
            AD,
            G.message,
        ),
        (gsc.group(G.group_key), "ioe_gsc_group_revoke", ..., G.revocation),
    ):

        def call(first, name=name, arguments=arguments):
            return outcome(cls.call, name, *(first if a is ... else a for a in arguments))

        assert call(loaded) == "OK"
        cls.library.raw("ioe_wipe", loaded, loaded.size)
        assert loaded.read() == bytes(loaded.size)
        assert call(loaded) == call(None) == "ARGUMENT"


def test_null_is_an_empty_input_and_nothing_else(cls, gsc):
    signer, rng = cls.signer(C.key), Rng(RANDOM)
    signature = Output(99)
    cls.call("ioe_cls_sign", signer, rng, signature, None, 0, None, 0)
    assert signature.written() == cls.sign(RANDOM, C.key, b"", b"")
    for name, *arguments in (
        ("ioe_cls_sign", signer, rng, Output(99), None, 1, READING),
        ("ioe_cls_sign", signer, rng, Output(99), AD, None, 1),
        ("ioe_cls_sign", signer, rng, Memory(99), None, AD, READING),
        ("ioe_cls_signer_load", signer, None, len(C.key)),
        ("ioe_cls_signer_load", None, C.key),
        ("ioe_cls_verifier_load", cls.verifier(C.authority), None, None, 1, C.authority),
        ("ioe_gsc_group_load", gsc.group(G.group_key), Memory(56), G.group_key),
        ("ioe_gsc_setup", rng, None, Memory(103)),
        ("ioe_gsc_receiver_keygen", rng, Memory(87), None),
        ("ioe_gsc_member_load", None, G.member_key),
        ("ioe_gsc_destination_load", None, G.destination_key),
        ("ioe_gsc_revoke", None, G.roster_entry),
    ):
        assert outcome(cls.call, name, *arguments) == "ARGUMENT", name


def test_a_failed_load_keeps_the_loaded_key(cls, gsc):
    for loaded, name, *arguments in (
        (cls.signer(C.key), "ioe_cls_signer_load", flipped(C.key, 400)),
        (gsc.member(G.member_key), "ioe_gsc_member_load", flipped(G.member_key, 400)),
        (gsc.group(G.group_key), "ioe_gsc_group_load", None, flipped(G.group_key, 400)),
    ):
        before = loaded.read()
        assert outcome(cls.call, name, loaded, *arguments) == "CORRUPT"
        assert loaded.read() == before


def test_an_output_may_not_overlap_an_input_or_another_output(cls, gsc):
    def holding(data):
        """One buffer as an output with a length, as one without, and as an input."""
        out = Output(400)
        ctypes.memmove(out.address, data, len(data))
        pointer = ctypes.c_void_p(out.address)
        bare = SimpleNamespace(arguments=lambda: [pointer])
        same = SimpleNamespace(arguments=lambda: [pointer, ctypes.c_size_t(len(data))])
        return {"out": out, "bare": bare, "same": same}

    rng, identity, group = Rng(RANDOM), identity_memory(SENSOR), gsc.group(G.group_key)
    member, to = gsc.member(G.member_key), gsc.destination(G.destination_key)
    for contents, name, *arguments in (
        (b"", "ioe_cls_setup", rng, "out", "out", 1),
        (b"", "ioe_cls_request", rng, "out", "out", C.authority, b"a"),
        (C.master_key, "ioe_cls_issue", rng, "out", "same", C.request, identity),
        (C.pending, "ioe_cls_accept", "out", "same", C.response),
        (C.response, "ioe_cls_accept", "out", C.pending, "same"),
        (b"", "ioe_gsc_setup", rng, "bare", "bare"),
        (b"", "ioe_gsc_receiver_keygen", rng, "bare", "bare"),
        (b"", "ioe_gsc_join", rng, "bare", "bare", G.manager_key, identity),
        (G.manager_key, "ioe_gsc_join", rng, "bare", Memory(124), "same", identity),
        (G.manager_key, "ioe_gsc_join", rng, Memory(183), "bare", "same", identity),
        (G.roster_entry, "ioe_gsc_revoke", "bare", "same"),
        (READING, "ioe_gsc_signcrypt", member, rng, "out", to, 1, AD, "same"),
        (AD, "ioe_gsc_signcrypt", member, rng, "out", to, 1, "same", READING),
        (G.message, "ioe_gsc_unsigncrypt", group, "out", G.receiver_key, AD, "same"),
        (G.receiver_key, "ioe_gsc_unsigncrypt", group, "out", "same", AD, G.message),
    ):
        views = holding(contents)
        values = (views[a] if isinstance(a, str) else a for a in arguments)
        assert outcome(cls.call, name, *values) == "ARGUMENT", name
        assert views["out"].read().startswith(contents)


def test_every_error_has_its_own_text(default_library):
    describe = default_library.c.ioe_strerror
    describe.restype = ctypes.c_char_p
    results = [0, -9999, *(-number for number in ERRORS)]
    assert len({describe(result) for result in results}) == len(results)


def exchange_by_raising(parties):
    sides = parties.connect(), parties.listen()
    for index in range(3):
        parties.library.call("ioe_handshake_receive", sides[1 - index % 2], sides[index % 2].output)
    assert sides[1].finish().open(sides[0].finish().seal(READING)) == READING


@pytest.mark.parametrize(
    "operation",
    [
        lambda c, g: c.sign(RANDOM, C.key, AD, READING),
        lambda c, g: c.verify(C.authority, C.public_key, C.signature, AD, READING),
        lambda c, g: g.signcrypt(RANDOM, G.member_key, G.destination_key, AD, READING),
        lambda c, g: g.unsigncrypt(G.group_key, [], G.receiver_key, AD, G.message),
        lambda c, g: exchange_by_raising(Parties(c.library, "sigma1")),
    ],
    ids=["sign", "verify", "signcrypt", "unsigncrypt", "handshake"],
)
def test_mbedtls_running_out_of_heap_is_an_error_and_no_leak(operation):
    library = Library("sanitize-mbedtls")
    sides, blocks = (
        (Cls(library), Gsc(library)),
        ctypes.c_long.in_dll(library.c, "probe_blocks_in_use"),
    )
    # The first use allocates PSA's own table of keys.
    operation(*sides)
    failures, allowed = 0, 0
    while True:
        library.c.probe_fail_allocation(ctypes.c_long(allowed))
        before, result = blocks.value, outcome(operation, *sides)
        if not library.c.probe_fail_allocation(ctypes.c_long(-1)):
            break
        assert (result, blocks.value) == ("BACKEND", before), f"allocation {allowed}"
        failures, allowed = failures + 1, allowed + 1 + allowed // 8
    assert (result, failures > 0) == ("OK", True)
