# SPDX-License-Identifier: Apache-2.0
"""The committed vectors pin every format, for the library and the model alike."""

import json

from host.calls.api import Bls, Cls, Gsc
from host.calls.channel_api import Idka, Sigma
from host.calls.transport_api import Transport
from vectors.record import PATH, from_json, record_calls, to_json

CALLS = json.loads(PATH.read_text())
APIS = {"bls": Bls, "cls": Cls, "gsc": Gsc, "idka": Idka, "sigma": Sigma, "transport": Transport}


def test_the_model_still_gives_them():
    assert record_calls() == CALLS


def test_the_library_gives_them(library):
    for each in CALLS:
        if each["inputs"].get("cipher", library.cipher) == library.cipher:
            scheme, name = each["call"].split(".")
            output = getattr(APIS[scheme](library), name)(*map(from_json, each["inputs"].values()))
            assert to_json(output) == each["output"], each["call"]
