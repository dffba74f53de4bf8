# SPDX-License-Identifier: Apache-2.0
"""The hello of a pqid client whose credential its provider keeps."""

from dataclasses import replace

import pytest

from host.calls.api import NOW, Policy
from host.calls.binding import outcome
from host.calls.login_api import (
    CID,
    FALCON,
    MESSAGE_MAX,
    PQID,
    WINDOW,
    Cache,
    Client,
    Clients,
    Login,
    Provider,
    register,
    verdict,
)
from host.calls.scenarios import AD, RANDOM, READING, SENSOR, flipped
from host.schemes.test_login import fleet_of
from host.schemes.test_pqid import MODEL, F
from model import transport
from model.login import HELLO, SHORT_HELLO
from model.pqid import Pqid

OWN = MODEL.read(F.key)
KNOWN = {SENSOR.name: OWN.client_public + OWN.credential}


@pytest.fixture
def short(default_library):
    return Client(default_library, F.key, F.provider, is_short=True).hello


@pytest.fixture
def check(default_library):
    def run(hello, known=KNOWN, **options):
        return verdict(default_library, F, hello, clients=Clients(known), **options)

    return run


def test_a_short_login_is_the_models(library):
    model = Pqid(PQID, library.cipher)
    hello, kept = model.start(RANDOM, F.key, F.provider, AD, READING, NOW, SHORT_HELLO)
    answer, found = model.validate(RANDOM, F.provider_key, AD, hello, NOW, KNOWN)
    client = Client(library, F.key, F.provider, is_short=True)
    provider = Provider(library, F.provider_key, hello, clients=Clients(KNOWN))
    confirmation = client.confirm(answer)
    assert (client.hello, provider.answer) == (hello, answer)
    assert confirmation == model.confirm(kept, answer)[0]
    assert provider.admit(confirmation) == found[::2] == (SENSOR, READING)
    assert len(hello) == 4825 + len(READING)


@pytest.mark.parametrize("suite", [PQID, FALCON])
def test_a_provider_keeps_only_what_has_passed_every_check(default_library, suite):
    fleet, clients = register(Login(default_library, suite)), Clients()
    whole = Client(default_library, fleet.key, fleet.provider).hello
    longest = {"message": bytes(MESSAGE_MAX), "is_short": True}
    short = Client(default_library, fleet.key, fleet.provider, **longest).hello
    late = Policy(default_library, now=NOW + WINDOW + 1)

    def check(hello, **options):
        return verdict(default_library, fleet, hello, clients=clients, **options)

    assert (check(whole, policy=late), check(short)) == ("STALE", "NOT_FOUND")
    assert (check(whole), check(short), check(short + b"0")) == ("OK", "OK", "LENGTH")


def test_what_is_kept_must_be_what_is_named_and_is_verified_again(default_library, short, check):
    assert check(short, {SENSOR.name: flipped(KNOWN[SENSOR.name], 0)}) == "NOT_FOUND"
    other = MODEL.read(register(Login(default_library, PQID), seed=1).key)
    key = MODEL.write(F.key[0], other, fingerprint=OWN.fingerprint)
    planted = Client(default_library, key, F.provider, is_short=True).hello
    assert check(planted) == "NOT_FOUND"
    assert check(planted, {SENSOR.name: other.client_public + other.credential}) == "CREDENTIAL"


def test_a_known_credential_needs_its_key_and_its_identity(default_library, check):
    def hello_with(**parts):
        key = MODEL.write(F.key[0], OWN, **parts)
        return Client(default_library, key, F.provider, is_short=True).hello

    assert check(hello_with(client_secret=MODEL.read(F.master_key).master)) == "FORGED"
    assert check(hello_with(ID=replace(SENSOR, rights=3).encode())) == "CREDENTIAL"


def test_a_known_client_is_judged_like_any_other(default_library, short, check):
    times = NOW + WINDOW + 1, SENSOR.expires, NOW, NOW
    policies = [Policy(default_library, 2048, now) for now in times]
    policies[2].revoke(SENSOR)
    policies[3].add_key(transport.AUTHORITY_ROLE, Login(default_library, PQID).setup(RANDOM)[1])
    results = [check(short, policy=each) for each in policies]
    assert results == ["STALE", "EXPIRED", "REVOKED", "REVOKED"]
    cache = Cache(default_library)
    assert [check(short, cache=cache) for _ in "12"] == ["OK", "REPEATED"]


def test_neither_form_passes_for_the_other(default_library, short, check):
    whole = Client(default_library, F.key, F.provider).hello
    assert verdict(default_library, F, short) == "TYPE"
    assert check(bytes([SHORT_HELLO]) + whole[1:]) == check(bytes([HELLO]) + short[1:]) == "LENGTH"
    # The generator is stuck, and one key must not seal both.
    assert whole[4:36] != short[4:36]
    assert "OK" not in {check(flipped(short, bit)) for bit in range(0, 8 * len(short), 997)}


@pytest.mark.parametrize("length", [0, 108, 109, 2532])
def test_a_sealed_part_that_ends_early(check, length):
    class Cheat(Pqid):
        def seal(self, secret, salt, text):
            return super().seal(secret, salt, text[:length])

    hello, _ = Cheat().start(RANDOM, F.key, F.provider, AD, b"", NOW, SHORT_HELLO)
    assert check(hello) == "LENGTH"


def test_a_badly_padded_identity_is_refused_before_it_is_looked_up(check):
    class Cheat(Pqid):
        def seal(self, secret, salt, text):
            return super().seal(secret, salt, text[:76] + b"?" + text[77:])

    hello, _ = Cheat().start(RANDOM, F.key, F.provider, AD, b"", NOW, SHORT_HELLO)
    assert check(hello, {}) == "ENCODING"


def test_only_pqid_has_one(default_library, short):
    fleet = fleet_of(default_library, CID)
    assert outcome(Client, fleet.library, fleet.key, fleet.provider, is_short=True) == "UNSUPPORTED"
    assert verdict(fleet.library, fleet, short, clients=Clients()) == "UNSUPPORTED"
