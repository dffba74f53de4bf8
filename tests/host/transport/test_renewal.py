# SPDX-License-Identifier: Apache-2.0
"""Renewal requests, parcels, and when a renewal is due."""

from dataclasses import replace

import pytest

from host.calls.api import NOW, Policy
from host.calls.binding import Output, Rng, outcome
from host.calls.scenarios import (
    RANDOM,
    READING,
    SENSOR,
    STUCK,
    enrol_another,
    flipped,
    run_cls,
    run_gsc,
)
from host.calls.transport_api import Transport
from model import cls as cls_model
from model import gsc as gsc_model
from model import transport as model

C, NEXT, G = run_cls(cls_model), run_cls(cls_model, seed=5), run_gsc(gsc_model)
REQUEST = model.renewal_request(RANDOM, C.key, NEXT.authority, NEXT.pending)
PARCEL = model.seal_parcel(RANDOM, NEXT.master_key, NEXT.request, READING)


@pytest.fixture
def api(default_library):
    return Transport(default_library)


def damaged(message):
    cut = [message[:length] for length in range(len(message))]
    return [*cut, message + b"\0", *(flipped(message, bit) for bit in range(8 * len(message)))]


@pytest.mark.parametrize("suite", cls_model.SUITES)
def test_a_device_moves_to_another_authority(library, suite):
    api = Transport(library)
    old, new = (run_cls(cls_model, seed, suite=suite) for seed in (0, 5))
    request = api.renewal_request(RANDOM, old.key, new.authority, new.pending)
    verifier = api.cls.verifier(old.authority)
    assert api.verify_renewal(verifier, new.authority, request) == (SENSOR, new.request)
    parcel = model.seal_parcel(RANDOM, new.master_key, new.request, new.response)
    assert api.open_parcel(new.pending, parcel) == new.response


def test_a_request_is_refused_after_any_change(api):
    verifier = api.cls.verifier(C.authority)

    def verdict(request, authority=NEXT.authority):
        return outcome(api.verify_renewal, verifier, authority, request)

    assert "OK" not in set(map(verdict, damaged(REQUEST)))
    as_a_message = (C.key, NEXT.authority, NEXT.pending, cls_model.USER_MESSAGE)
    assert verdict(model.renewal_request(RANDOM, *as_a_message)) == "FORGED"
    assert (verdict(REQUEST), verdict(REQUEST, C.authority)) == ("OK", "STALE")
    other = run_cls(cls_model, suite=2)
    of_other_suite = model.renewal_request(RANDOM, other.key, other.authority, other.pending)
    assert (verdict(REQUEST + b"x"), verdict(of_other_suite)) == ("LENGTH", "MISMATCH")
    verifier.policy.revoke(SENSOR)
    assert verdict(REQUEST) == "REVOKED"


def test_a_pending_secret_serves_one_name_and_one_authority(api):
    other_name = cls_model.request(RANDOM, NEXT.authority, b"other")[0]
    for pending in (C.pending, other_name, run_cls(cls_model, suite=2).pending):
        assert outcome(api.renewal_request, RANDOM, C.key, NEXT.authority, pending) == "MISMATCH"


def test_only_the_device_opens_a_parcel_and_only_the_authority_makes_one(api):
    assert "OK" not in {outcome(api.open_parcel, NEXT.pending, each) for each in damaged(PARCEL)}
    same_name = cls_model.request(RANDOM, NEXT.authority, SENSOR.name)[0]
    other_name = cls_model.request(RANDOM, NEXT.authority, b"other")[0]
    assert outcome(api.open_parcel, same_name, PARCEL) == "FORGED"
    assert outcome(api.open_parcel, other_name, PARCEL) == "MISMATCH"
    impostors = model.seal_parcel(RANDOM, C.master_key, NEXT.request, READING)
    assert outcome(api.open_parcel, NEXT.pending, impostors) == "FORGED"


def test_a_stuck_generator_never_reuses_a_parcels_key(api):
    def key_stream(contents):
        parcel = api.seal_parcel(STUCK, NEXT.master_key, NEXT.request, contents)
        return int.from_bytes(parcel[-32:-16]) ^ int.from_bytes(contents)

    assert key_stream(bytes(16)) != key_stream(b"\1" * 16)
    assert outcome(api.seal_parcel, None, NEXT.master_key, NEXT.request, b"") == "RANDOM"


def test_the_limits_of_a_parcel(api):
    largest = api.seal_parcel(RANDOM, NEXT.master_key, NEXT.request, bytes(16384))
    assert api.open_parcel(NEXT.pending, largest) == bytes(16384)
    too_long = (RANDOM, NEXT.master_key, NEXT.request, bytes(16385))
    assert outcome(api.seal_parcel, *too_long) == "LENGTH"
    assert outcome(api.open_parcel, NEXT.pending, model.seal_parcel(*too_long)) == "LENGTH"
    short = Output(len(PARCEL) - 1), NEXT.master_key, NEXT.request, READING
    assert outcome(api.call, "ioe_parcel_seal", Rng(RANDOM), *short) == "BUFFER"
    short = Output(len(READING) - 1), NEXT.pending, PARCEL
    assert outcome(api.call, "ioe_parcel_open", *short) == "BUFFER"


def test_a_renewal_is_due_near_the_expiry(api):
    policy, left = Policy(api.library), SENSOR.expires - NOW
    assert [api.is_due(policy, each, C.key) for each in (left - 1, left, 2**32 - 1)] == [0, 1, 1]
    for_good = enrol_another(cls_model, C, replace(SENSOR, expires=0))
    assert not api.is_due(policy, 2**32 - 1, for_good)
    assert outcome(api.is_due, policy, 0, flipped(C.key, 999)) == "CORRUPT"
    assert outcome(api.is_due, policy, 0, C.key, G.group_key) == "TYPE"


@pytest.mark.parametrize(
    ("role", "own", "later"),
    [
        (model.AUTHORITY_ROLE, C.authority, NEXT.authority),
        (model.GROUP_ROLE, G.group_key, gsc_model.setup(RANDOM)[1]),
    ],
)
def test_a_renewal_is_due_under_a_later_anchor(api, role, own, later):
    for listed, is_due in (([], False), ([own, later], False), ([later, own], True)):
        policy = Policy(api.library)
        for key in listed:
            policy.add_key(role, key)
        assert api.is_due(policy, 0, C.key, G.member_key) == is_due
    assert api.is_due(policy, 0, C.key) == (role == model.AUTHORITY_ROLE)
