# SPDX-License-Identifier: Apache-2.0
"""The rules of a gateway with a database, where no story of a whole fleet reaches them."""

import pytest

from host.fleet.site import NOW
from ioe import Identity, cls, renewal
from ioe._core import ffi
from ioe._gateway.gateway_core import BATCH, GatewayCore
from ioe._gateway.ledger import Ledger
from ioe._gateway.ledger_store import LedgerStore
from ioe._gateway.renewal_requests import RenewalRequests
from ioe._identity import new_identity
from support.nodes import GATEWAY_NAME, Chip, outcome


@pytest.fixture
def store(tmp_path):
    ledger = Ledger(tmp_path / "state")
    yield LedgerStore(ledger, RenewalRequests(tmp_path / "requests"), print, print)
    ledger.close()


@pytest.fixture
def core(authority, store):
    running = GatewayCore(
        authority.keys_of(GATEWAY_NAME, generation=2), authority.issuer, store, b""
    )
    running.run("keep_up", NOW)
    return running


def test_a_parcel_goes_down_only_if_it_answers_the_request_that_waits(authority, core):
    def asking():
        request = Chip(keys).make("request_renewal", after=[True])
        _, inner = renewal.verify(cls.Verifier(authority.authority), authority.authority, request)
        response = cls.issue(authority.master_key, inner, Identity(b"pump", 1))
        return request, renewal.seal_parcel(authority.master_key, inner, [response])

    keys = authority.keys_of(b"pump")
    (request, parcel), (_, another) = asking(), asking()
    assert outcome(core.run, "check_parcel", parcel) == "not_found"
    core.run("take_request", new_identity(), 0, request)
    cut = (ffi.from_buffer("uint8_t[]", parcel), 20)
    verdicts = [outcome(core.run, "check_parcel", each) for each in (parcel, another, cut, b"x")]
    assert verdicts == ["ok", "mismatch", "mismatch", "length"]
    core.take_bulletin(authority.bulletin(1, b"pump"))
    assert outcome(core.run, "check_parcel", parcel) == "not_found"


def test_an_older_request_never_takes_the_place_of_a_later(authority, core):
    def verdict(time, keys):
        chip = Chip(keys)
        if time:
            chip.call("set_time", time)
        request = chip.make("request_renewal", after=[True])
        return outcome(core.run, "take_request", new_identity(), 0, request)

    keys = authority.keys_of(b"pump")
    times = (0, NOW, NOW, NOW - 1, 0, NOW + 1)
    assert [verdict(each, keys) for each in times] == ["ok", "ok", *["repeated"] * 3, "ok"]


def test_an_earlier_gateway_does_not_take_over_a_later_ones_state(authority, store, core):
    earlier = GatewayCore(authority.keys_of(GATEWAY_NAME), authority.issuer, store, b"")
    assert outcome(earlier.run, "keep_up", NOW + 1) == "stale"


def test_a_batch_has_a_limit(core):
    assert outcome(core.take_readings, [b"x"] * BATCH) == "ok"
    assert outcome(core.take_readings, [b"x"] * (BATCH + 1)) == "length"
