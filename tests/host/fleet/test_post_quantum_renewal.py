# SPDX-License-Identifier: Apache-2.0
"""A device renews with pqid, and a classical one moves over."""

from dataclasses import replace
from functools import cache
from hashlib import sha256
from itertools import count

import pytest

from host.calls.binding import Rng
from host.calls.scenarios import RANDOM
from host.fleet.site import NOW, Authority, PostQuantumAuthority
from ioe import Identity, Policy, bulletin, cls, gsc, login, pqid, renewal
from ioe._authority import askers
from ioe._core import call, lib, pointer_to
from ioe._files import handles, records
from ioe._files.records import Kind
from ioe._policy import state_of
from model import pqid as model
from model import wire
from support.nodes import AUTHORITY, KEY, MEMBER, Chip, outcome

DAY, SIZE = 86400, PostQuantumAuthority.message_max
OLD = Identity(b"n" * 64, 1, 0, NOW + 100 * DAY)
NEW = replace(OLD, expires=NOW + 900 * DAY)
LOGIN_KEY, LOGIN_AUTHORITY = lib.IOE_HANDLE_LOGIN_KEY, lib.IOE_HANDLE_LOGIN_AUTHORITY
SECOND_ISSUER, SEED = lib.IOE_HANDLE_POST_QUANTUM_ISSUER, Kind.STORED_RENEWAL_SEED
CLASSICAL, FLEET = Authority(), PostQuantumAuthority()


@cache
def keys_of(kind):
    own = [FLEET.login_key(OLD), FLEET.provider]
    if kind != "classical":
        own += [FLEET.authority, FLEET.issuer]
    if kind == "pqid":
        return own
    pending, request = cls.request(CLASSICAL.authority, OLD.name)
    key = cls.accept(pending, cls.issue(CLASSICAL.master_key, request, OLD))
    return [*own, key, *CLASSICAL.keys_of(OLD.name)[1:]]


def chip_with(held, size=SIZE):
    chip = Chip(held, data_size=size, record_max=size)
    chip.call("set_time", NOW)
    return chip


def device(kind):
    return chip_with(keys_of(kind))


def ask(chip, anyway=True, size=SIZE):
    return chip.make("request_renewal", after=[anyway], size=size)


def take(chip, parcel):
    return outcome(chip.call, "accept_renewal", parcel)


def asker_of(request, *authorities):
    return askers.by_pqid([*authorities, FLEET.authority], CLASSICAL.authority, request)


def answer(request):
    others = []
    if cls_request := asker_of(request).cls_request:
        member, _ = gsc.join(CLASSICAL.manager_key, NEW)
        others = [cls.issue(CLASSICAL.master_key, cls_request, NEW), member]
    return askers.seal_with_pqid(FLEET.master_key, request, NEW, others)[0]


def signer(chip, authority=FLEET.authority):
    """As a verifier of its login key sees it."""
    signature = pqid.sign(chip.export(LOGIN_KEY), b"hello", time=NOW)
    return pqid.verify(authority, b"hello", signature, Policy(NOW))[0]


def public_key_in(key):
    return model.Pqid().read(key).client_public


def order_in(request):
    return model.Pqid().open_renewal(FLEET.authority, request)[2][:3]


def with_entry(key, number, kind, value):
    policy = Policy(NOW)
    call("policy_add", state_of(policy), kind, value)
    return bulletin.issue(key, policy, number)


@pytest.mark.parametrize("kind", ["pqid", "mixed"])
def test_from_near_the_expiry_to_new_keys(kind):
    chip = device(kind)
    before = chip.export(LOGIN_KEY)
    chip.call("set_time", OLD.expires - 31 * DAY)
    assert not ask(chip, anyway=False)
    chip.call("set_time", OLD.expires - 30 * DAY)
    parcel = answer(first := ask(chip, anyway=False))
    chip.restart()
    chip.call("set_time", OLD.expires + DAY)
    early, late = asker_of(first), asker_of(ask(chip, anyway=False))
    assert early.order < late.order
    assert replace(early, order=late.order) == late
    assert (take(chip, parcel), take(chip, parcel)) == ("ok", "not_found")
    assert signer(chip) == NEW
    assert public_key_in(chip.export(LOGIN_KEY)) != public_key_in(before)
    if kind == "mixed":
        assert records.identity_in(chip.export(KEY)) == NEW
        assert chip.export(MEMBER) not in keys_of(kind)
    assert not ask(chip, anyway=False)
    assert asker_of(ask(chip)).subject != early.subject
    assert take(chip, parcel) == "forged"


@pytest.mark.parametrize(
    ("suite", "size"),
    [(0x10, 8960), (0x11, 8960), (0x12, 12032), (0x14, 5120), (0x16, 20480)],
)
def test_each_suite_fits_its_devices(suite, size):
    classical = cls.setup(cls.Suite.P384)
    pending, request = cls.request(classical[1], OLD.name)
    cls_key = cls.accept(pending, cls.issue(classical[0], request, OLD))
    master_key, authority = login.setup(login.Suite(suite))
    pending, request = login.request(login.provider_keygen(master_key, OLD)[1], OLD)
    key = login.accept(pending, login.issue(master_key, request, OLD))
    issuer = records.frame(Kind.BULLETIN_ISSUER, authority[35:-4], suite)
    chip = chip_with([key, authority, issuer, cls_key, classical[1], CLASSICAL.issuer], size)
    request = ask(chip, size=size)
    assert len(request) == lib.ioe_pqid_renewal_size(suite)
    asker = askers.by_pqid([authority], classical[1], request)
    # Longer than a member's key, its periods and an idka key.
    others = [cls.issue(classical[0], asker.cls_request, NEW), b"\xff" * 1024]
    assert take(chip, askers.seal_with_pqid(master_key, request, NEW, others)[0]) == "ok"
    assert records.identity_in(chip.make("export", [LOGIN_KEY], size=size)) == NEW


def test_the_model_reads_the_request_and_makes_the_parcel():
    scheme, chip, seed = model.Pqid(), device("mixed"), bytes(range(32))
    chip.put("s", SEED, wire.record(SEED, seed))
    who, numbers, order = scheme.open_renewal(FLEET.authority, ask(chip))
    fingerprint = FLEET.authority[3:35]
    (ek, _), (public, _) = scheme.renewal_keys(seed, OLD.name, fingerprint, CLASSICAL.authority)
    assert (who, numbers) == (wire.Identity(**vars(OLD)), NOW.to_bytes(4) + b"\0")
    assert order[:4] == (fingerprint, ek, public, CLASSICAL.authority)

    def sealed(order=order, master_key=FLEET.master_key, identity=NEW, **changes):
        contents = records.join([cls.issue(CLASSICAL.master_key, cls_request, NEW)])
        identity = wire.Identity(**vars(identity))
        return scheme.seal_parcel(RANDOM, master_key, identity, order, contents, **changes)

    cls_request, thiefs = order[4], scheme.make_authority(seed)[0]
    assert take(chip, sealed(master_key=login.setup()[0])) == "forged"
    assert take(chip, sealed((*order[:2], thiefs, *order[3:]))) == "forged"
    assert take(chip, sealed((*order[:3], b"", b""))) == "forged"
    assert take(chip, sealed(certified=thiefs)) == "credential"
    assert take(chip, sealed(identity=replace(NEW, name=b"other"))) == "mismatch"
    assert signer(chip) == OLD
    assert take(chip, sealed()) == "ok"
    assert signer(chip) == records.identity_in(chip.export(KEY)) == NEW


def altered(message):
    """In each field, of which only the first are short."""
    places = [*range(140), *range(140, len(message), 29), len(message) - 1]
    flipped = (message[:at] + bytes([message[at] ^ 1]) + message[at + 1 :] for at in places)
    return [*flipped, *(message[:at] for at in places[1::7]), message[:-1], message + b"\0"]


def test_no_field_can_be_altered():
    chip = device("mixed")
    parcel = answer(request := ask(chip))
    assert "ok" not in {outcome(asker_of, each) for each in altered(request)}
    assert "ok" not in {take(chip, each) for each in altered(parcel)}
    assert (signer(chip), take(chip, parcel)) == (OLD, "ok")


def test_the_authority_answers_only_what_is_asked_of_it():
    request, (other_key, other) = ask(device("mixed")), login.setup()
    assert outcome(askers.by_pqid, [other], CLASSICAL.authority, request) == "forged"
    assert outcome(asker_of, request, other) == "stale"
    assert outcome(askers.by_pqid, [FLEET.authority], cls.setup()[1], request) == "stale"
    assert outcome(askers.seal_with_pqid, other_key, request, NEW, []) == "mismatch"
    stranger = replace(NEW, name=b"other")
    assert outcome(askers.seal_with_pqid, FLEET.master_key, request, stranger, []) == "mismatch"
    assert outcome(ask, device("pqid"), True, len(request) - 200) == "buffer"


def test_a_post_quantum_device_refuses_a_classical_parcel():
    chip = device("mixed")
    pending, request = cls.request(CLASSICAL.authority, OLD.name)
    chip.put("s", Kind.CLS_PENDING, pending)
    for each in (request, asker_of(ask(chip)).cls_request):
        response = cls.issue(CLASSICAL.master_key, each, NEW)
        parcel = renewal.seal_parcel(CLASSICAL.master_key, each, [response])
        assert take(chip, parcel) == "unsupported"
    assert records.identity_in(chip.export(KEY)) == OLD


def test_a_new_login_authority_ends_the_earlier_order():
    chip, later = device("pqid"), PostQuantumAuthority()
    parcel = answer(first := ask(chip))
    policy = Policy(NOW)
    policy.add_key(lib.IOE_KEY_AUTHORITY, later.authority)
    for each in (later.authority, later.provider):
        call("policy_add", state_of(policy), lib.POLICY_KEY_HASH, each[:1] + sha256(each).digest())
    chip.take_bulletin(bulletin.issue(FLEET.bulletin_key, policy, 1))
    assert take(chip, parcel) == "revoked"
    for each in (later.authority, later.provider):
        chip.call("apply_annex", each)
    assert take(chip, parcel) == "forged"
    asker = asker_of(request := ask(chip, anyway=False), later.authority)
    assert asker.lacks_keys
    assert not {*order_in(first)} & {*order_in(request)}
    parcel, _ = askers.seal_with_pqid(later.master_key, request, NEW, [])
    chip.put("k", lib.IOE_HANDLE_NEXT_PROVIDER, later.provider[:-1])
    assert take(chip, parcel) == "corrupt"
    chip.put("k", lib.IOE_HANDLE_NEXT_PROVIDER, later.provider)
    assert take(chip, parcel) == "ok"
    assert signer(chip, later.authority) == NEW
    assert chip.export(lib.IOE_HANDLE_PROVIDER) == later.provider
    assert not ask(chip, anyway=False)


@pytest.mark.parametrize("role", [lib.IOE_KEY_AUTHORITY, lib.IOE_KEY_GROUP])
def test_a_later_classical_anchor_makes_it_due(role):
    is_cls, chip = role == lib.IOE_KEY_AUTHORITY, device("mixed")
    own, later = (
        (CLASSICAL.authority, cls.setup()) if is_cls else (CLASSICAL.group_key, gsc.setup())
    )
    for number, listed in enumerate((own, later[1]), 1):
        chip.take_bulletin(with_entry(FLEET.bulletin_key, number, lib.POLICY_KEY + role, listed))
        assert bool(ask(chip, anyway=False)) == (listed != own)


def test_a_damaged_seed_is_replaced_and_an_erased_one_is_gone():
    chip = device("pqid")
    for damaged in (wire.record(SEED, bytes(31)), wire.record(SEED, bytes(32))[:-1] + b"?"):
        chip.put("s", SEED, damaged)
        assert take(chip, b"any parcel") == "corrupt"
        assert take(chip, answer(ask(chip, anyway=False))) == "ok"
    parcel = answer(ask(chip))
    chip.call("erase")
    for handle, record in ((LOGIN_KEY, keys_of("pqid")[0]), (LOGIN_AUTHORITY, FLEET.authority)):
        chip.call("import", handle, record)
    assert take(chip, parcel) == "not_found"


def test_it_asks_for_nothing_with_a_damaged_key_or_no_random_bytes():
    for handle, damaged, verdict in (
        (MEMBER, wire.record(Kind.GSC_MEMBER_KEY, bytes(9))[:-1], "corrupt"),
        (AUTHORITY, wire.record(Kind.CLS_AUTHORITY, bytes(99)), "unsupported"),
    ):
        (chip := device("mixed")).put("k", handle, damaged)
        assert outcome(ask, chip) == verdict
    broken = Rng(None)
    chip = Chip(keys_of("pqid"), data_size=SIZE, record_max=SIZE, rng=broken.pointer)
    assert (outcome(ask, chip), take(chip, b"any parcel")) == ("random", "not_found")


def test_the_authority_that_it_lacks_must_come_whole():
    chip = chip_with([each for each in keys_of("pqid") if each != FLEET.authority])
    # The rest of the fingerprint lies beyond the end.
    assert outcome(chip.call, "apply_annex", (pointer_to(FLEET.authority), 34)) == "not_found"
    chip.call("apply_annex", FLEET.authority)
    assert chip.export(LOGIN_AUTHORITY) == FLEET.authority


@pytest.mark.parametrize("kind", ["pqid", "mixed"])
def test_a_power_cut_at_any_write_leaves_a_renewal_that_can_end(kind):
    for writes in count():
        # In pieces, as in NVS.
        chip = Chip(data_size=SIZE, record_max=2048)
        for handle, record in sorted(handles.by_handle(keys_of(kind)).items()):
            chip.call("import", handle, record)
        chip.call("set_time", NOW)
        chip.cut_power_after(writes)
        parcel = None
        if outcome(ask, chip) == "ok":
            take(chip, parcel := answer(ask(chip)))
        if chip.has_power:
            break
        chip.restart()
        assert signer(chip) in (OLD, NEW)
        if request := ask(chip, anyway=parcel is None):
            assert take(chip, parcel or answer(request)) == "ok"
        assert signer(chip) == NEW
        assert kind == "pqid" or records.identity_in(chip.export(KEY)) == NEW
        assert not ask(chip, anyway=False)
    assert writes > 5


def invited():
    chip, listed = device("classical"), FLEET.issuer[:1] + sha256(FLEET.issuer).digest()
    assert not ask(chip, anyway=False)
    chip.take_bulletin(with_entry(CLASSICAL.bulletin_key, 1, lib.POLICY_KEY_HASH, listed))
    return chip


def moving_parcel(request, has_credential=True):
    asker = askers.by_cls([CLASSICAL.authority], request)
    assert asker.moves_over
    credential = [login.issue(FLEET.master_key, asker.login_request, NEW)] * has_credential
    response = cls.issue(CLASSICAL.master_key, asker.cls_request, NEW)
    contents = [response, *credential, FLEET.authority, FLEET.issuer]
    return renewal.seal_parcel(CLASSICAL.master_key, asker.cls_request, contents)


def test_a_device_moves_over_whatever_write_is_cut():
    for writes in count():
        chip = invited()
        parcel = moving_parcel(ask(chip, anyway=False))
        chip.cut_power_after(writes)
        take(chip, parcel)
        if chip.has_power:
            break
        chip.restart()
        if not chip.status.is_post_quantum:
            assert take(chip, parcel) == "ok"
        if not chip.status.is_post_quantum:
            assert take(chip, moving_parcel(ask(chip, anyway=False))) == "ok"
        assert chip.export(SECOND_ISSUER) == FLEET.issuer
        assert signer(chip, chip.export(LOGIN_AUTHORITY)) == NEW
        assert not ask(chip, anyway=False)
        assert take(chip, answer(ask(chip))) == "ok"
    assert writes > 3
    assert chip.status.is_post_quantum


def test_it_stays_classical_without_room_or_a_new_credential():
    chip = invited()
    assert not ask(chip, anyway=False, size=8192)
    assert not askers.by_cls([CLASSICAL.authority], ask(chip, size=8192)).login_request
    assert take(chip, moving_parcel(ask(chip), has_credential=False)) == "ok"
    assert not chip.status.is_post_quantum


def test_it_stays_classical_if_it_cannot_use_its_new_credential():
    parcel = moving_parcel(ask(chip := invited()))
    chip.put("k", lib.IOE_HANDLE_PROVIDER, FLEET.provider[:-1])
    assert (take(chip, parcel), chip.status.is_post_quantum) == ("ok", False)


def test_the_parcel_of_an_enrolment_moves_no_device_over():
    (chip := invited()).call("destroy", KEY)
    request = chip.make("enrol_begin", [KEY, AUTHORITY], [OLD.name, b""])
    contents = [cls.issue(CLASSICAL.master_key, request, NEW), FLEET.authority, FLEET.issuer]
    chip.call("enrol_finish", KEY, renewal.seal_parcel(CLASSICAL.master_key, request, contents))
    assert not chip.status.is_post_quantum
