# SPDX-License-Identifier: Apache-2.0
"""Usage, in tests/: python -m vectors.record. Writes the model's fixed vectors for this version.

A released file never changes: later formats get files of their own.

Each call has its `inputs` and its `output`, with bytes in hex and an `epoch` as one integer.

- A call that makes a secret and a public object lists them in that order.
- An `exchange` gives the three messages, and then the initiator's and the responder's first session
  message, with no `ad`.
- `replay_slots` is a cache of three slots that has taken one reading.
- A bulletin lists its `revoked` identities, its gsc `revocations` and its `keys`, in that order.
  Each key is a pair of its role and its bytes.
"""

import inspect
import json
from dataclasses import asdict
from pathlib import Path
from random import Random

from host.calls.scenarios import AD, GATEWAY, READING, SENSOR, enrol_another, run_cls, run_gsc
from model import bls, cls, gsc, idka, session, sigma, transport
from model.wire import VERSION, Identity

PATH = Path(__file__).with_name(f"version-{VERSION}.json")
EPOCH = GATEWAY.generation << 32 | 7


def to_json(value):
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Identity):
        return {name: to_json(field) for name, field in asdict(value).items()}
    return list(map(to_json, value)) if isinstance(value, list | tuple) else value


def from_json(value):
    if isinstance(value, str):
        return bytes.fromhex(value)
    if isinstance(value, dict):
        return Identity(**{name: from_json(field) for name, field in value.items()})
    return list(map(from_json, value)) if isinstance(value, list) else value


class Recorder:
    """Stands for a module of the model, and notes each call."""

    def __init__(self, module, calls):
        self.module, self.calls = module, calls

    def __getattr__(self, name):
        function = getattr(self.module, name)

        def call(*arguments):
            inputs, output = (
                inspect.signature(function).bind(*arguments).arguments,
                function(*arguments),
            )
            self.calls.append(
                {
                    "call": f"{self.module.__name__.removeprefix('model.')}.{name}",
                    "inputs": {key: to_json(value) for key, value in inputs.items()},
                    "output": to_json(output),
                }
            )
            return output

        return call


def record_calls():
    calls, draw = [], Random(1).randbytes
    C, G, B, K, S, T = (Recorder(each, calls) for each in (cls, gsc, bls, idka, sigma, transport))

    group = run_gsc(G)
    destinations = [group.destination_key, *(G.receiver_keygen(draw(32))[1] for _ in range(2))]
    for message in (
        group.message,
        G.signcrypt(draw(32), group.member_key, destinations, AD, READING),
    ):
        G.unsigncrypt(group.group_key, [], group.receiver_key, AD, message)
    for count in (1, 3):
        T.signcrypt_reading(draw(32), group.member_key, EPOCH, destinations[:count], AD, READING)

    for suite in cls.SUITES:
        fleet = run_cls(C, suite, suite=suite)
        C.verify(fleet.authority, fleet.public_key, fleet.signature, AD, READING)
        gateway = enrol_another(C, fleet, GATEWAY)
        for cipher in session.CIPHERS:
            S.exchange(draw(32), draw(32), fleet.key, gateway, GATEWAY.name, AD, cipher, READING)
        key, issuer = T.keygen(draw(32), suite)
        keys = list(
            enumerate([fleet.authority, group.group_key, issuer, destinations[0], b"pk"], 1)
        )
        T.bulletin(draw(32), key, 9, 1_800_000_000, [SENSOR], [group.revocation], keys)
        T.announce(draw(32), gateway, EPOCH, 1_800_000_600, 9)
        T.replay_slots(
            fleet.authority, EPOCH, AD, T.sign_reading(draw(32), fleet.key, EPOCH, 5, AD, READING)
        )

    master_key = K.setup(draw(32))
    keys = K.extract(master_key, idka.NODE, SENSOR), K.extract(master_key, idka.SERVER, GATEWAY)
    for cipher in session.CIPHERS:
        K.exchange(draw(32), draw(32), *keys, GATEWAY.name, AD, cipher, READING)

    secret_key = B.keygen(draw(32))
    B.public_key(secret_key)
    B.prove_possession(secret_key)
    B.aggregate([B.sign(suite, secret_key, READING) for suite in bls.TAGS])

    for suite in cls.SUITES:
        fleet = run_cls(cls, suite, suite=suite)
        pending, request = cls.request(draw(32), fleet.authority, SENSOR.name)
        T.renewal_request(draw(32), fleet.key, fleet.authority, pending)
        T.seal_parcel(draw(32), fleet.master_key, request, READING)
    return calls


if __name__ == "__main__":
    PATH.write_text("[\n" + ",\n".join(map(json.dumps, record_calls())) + "\n]\n")
