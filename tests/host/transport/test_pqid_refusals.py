# SPDX-License-Identifier: Apache-2.0
"""What pqid's renewals and readings refuse, each for one reason."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from host.calls.login_api import CID, Login
from host.calls.scenarios import RANDOM, SENSOR
from host.fleet.site import NOW
from host.fleet.test_post_quantum_renewal import CLASSICAL, FLEET, NEW, OLD, SIZE, order_in
from ioe import Policy, _pqid_readings, login
from ioe._core import RNG, Output, call, constant, ffi, pointer_to
from ioe._files.records import Kind
from ioe._identity import new_identity
from model.pqid import Pqid
from model.wire import Identity, record
from support.nodes import outcome

pytestmark = pytest.mark.usefixtures("sanitized_calls")

KEY, SEED, STRANGER = FLEET.login_key(OLD), bytes(range(32)), replace(OLD, name=b"other")
# Its signatures are of the same size.
OTHER_MASTER, OTHER_AUTHORITY = login.setup(login.Suite.MLDSA44_MLKEM512)
# A real one takes seconds to make.
CID_KEY = record(Kind.LOGIN_KEY, SENSOR.encode().ljust(261, b"\0"), suite=CID)


def with_pending(function, device=OLD, authority=FLEET.authority, classical=b""):
    lent = pointer_to(SEED), new_identity(device)
    fields = [(pointer_to(each), len(each)) for each in (authority, classical, classical)]
    function(ffi.new("struct ioe_pqid_pending *", [*lent, *fields]))


def ask(room=SIZE, **changes):
    made, details = Output(room), ffi.new("struct ioe_renewal_details *")
    with_pending(lambda own: call("pqid_renewal_request", RNG, made, KEY, own, details), **changes)
    return made.take()


def seal(request, master_key=FLEET.master_key, identity=NEW, contents=b"", outputs=None):
    outputs = outputs or (Output(SIZE), Output(SIZE))
    call("pqid_parcel_seal", RNG, *outputs, master_key, request, new_identity(identity), contents)
    return outputs[0].take()


def unseal(parcel, room=SIZE, **changes):
    outputs = Output(SIZE), Output(room)
    with_pending(lambda own: call("pqid_parcel_open", *outputs, own, parcel), **changes)


def read(request):
    call("pqid_renewal_read", ffi.new("struct ioe_pqid_order *"), request)


def test_a_request_needs_room_and_the_keys_own_name_and_suite(default_library):
    assert outcome(ask, 100) == "buffer"
    assert outcome(lambda: ask(device=STRANGER)) == "mismatch"
    assert outcome(lambda: ask(authority=OTHER_AUTHORITY)) == "mismatch"
    _, of_cid = Login(default_library, CID).setup(RANDOM)
    assert outcome(lambda: ask(authority=of_cid)) == "type"


def test_a_request_is_read_only_if_it_is_whole():
    request, mixed = ask(), ask(classical=CLASSICAL.authority)
    assert [outcome(read, each) for each in (request, mixed)] == ["ok", "ok"]
    assert outcome(read, b"\1" + request[1:]) == "type"
    assert outcome(read, request[:2] + b"\1" + request[3:]) == "unsupported"
    too_long = mixed + bytes(constant("PQID_RENEWAL_MAX_SIZE"))
    for each in (request[:100], request[:-1], request + b"\0", too_long):
        assert outcome(read, each) == "length"
    order = ffi.new("struct ioe_pqid_order *")
    assert outcome(call, "pqid_renewal_verify", order, OTHER_AUTHORITY, request) == "mismatch"


def test_a_parcel_is_sealed_only_for_the_one_who_asked_this_authority():
    request = ask()
    of_other_suite = request.replace(order_in(request)[0], OTHER_AUTHORITY[3:35])
    assert outcome(seal, of_other_suite, OTHER_MASTER) == "mismatch"
    assert outcome(seal, request, login.setup()[0]) == "mismatch"
    assert outcome(seal, request, FLEET.master_key, STRANGER) == "mismatch"


def test_a_parcel_and_its_credential_need_room_of_their_own():
    request, wide, narrow = ask(), Output(SIZE), Output(100)
    too_long = bytes(constant("PARCEL_CONTENTS_MAX") + 1)
    assert outcome(lambda: seal(request, contents=too_long)) == "length"
    pairs = ((narrow, wide), (wide, narrow), (wide, wide))
    verdicts = [outcome(lambda each=each: seal(request, outputs=each)) for each in pairs]
    assert verdicts == ["buffer", "buffer", "argument"]


def test_a_parcel_opens_with_room_and_with_the_devices_name_outside_and_in():
    def holding(encoded):
        identity = SimpleNamespace(name=OLD.name, encode=lambda: encoded)
        order = Pqid().open_renewal(FLEET.authority, request)[2]
        return Pqid().seal_parcel(RANDOM, FLEET.master_key, identity, order, b"")

    parcel = seal(request := ask())
    assert [outcome(unseal, parcel, room) for room in (SIZE, 100)] == ["ok", "buffer"]
    assert outcome(lambda: unseal(parcel, device=STRANGER)) == "mismatch"
    inside = [*(Identity(**vars(each)).encode() for each in (NEW, STRANGER)), b"\4pump"]
    assert [outcome(unseal, holding(each)) for each in inside] == ["ok", "mismatch", "length"]


def test_a_reading_is_signed_and_audited_within_its_limits():
    def sign(key=KEY, ad=b""):
        return _pqid_readings.sign(key, 1, 1, b"21.5", ad)

    def audit(message, authority=FLEET.authority, ad=b""):
        return outcome(_pqid_readings.audit, authority, Policy(NOW), message, ad)

    reading, too_long = sign(), bytes(constant("AD_MAX") + 1)
    assert outcome(sign, CID_KEY) == "type"
    assert outcome(sign, KEY, too_long) == audit(reading, ad=too_long) == "length"
    assert (audit(reading), audit(reading, ad=b"elsewhere")) == ("ok", "forged")
    assert (audit(b"\1" + reading[1:]), audit(reading, b"\1")) == ("type", "length")
