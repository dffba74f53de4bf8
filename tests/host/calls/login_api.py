# SPDX-License-Identifier: Apache-2.0
"""The login calls with the model's signatures, and a pass through them that keeps each object."""

from random import Random
from types import SimpleNamespace

from host.calls.api import NOW, Policy
from host.calls.binding import (
    IDENTITY_SIZE,
    Memory,
    Output,
    Rng,
    identity_memory,
    outcome,
    read_identity,
    structs,
)
from host.calls.channel_api import Session
from host.calls.scenarios import AD, GATEWAY, RANDOM, READING, SENSOR
from ioe._core import NULL, constant, ffi, lib
from model import session
from model.cid import Cid
from model.lpqs import Lpqs
from model.pqid import Pqid
from model.session import Exchange

PQID, FALCON = lib.IOE_PQID_MLDSA44_MLKEM768, lib.IOE_PQID_FALCON512_MLKEM512
SPHINCS, CID, LPQS = lib.IOE_PQID_SPHINCS128S_MLKEM768, lib.IOE_CID_CSIDH512, lib.IOE_LPQS_P503
# As the sanitized presets have it.
ROUNDS = 6
WINDOW, MESSAGE_MAX, ROOMY = 30, 256, 24_000


class Context(Memory):
    def __init__(self, random=None, policy=None, progress=None):
        self.lent = Rng(random), policy, progress
        pointers = [each.pointer if each else NULL for each in self.lent]
        super().__init__(structs("login_context", pointers).read())


class Cache(Memory):
    def __init__(self, library, slots=4, window=WINDOW):
        super().__init__(library.new("ioe_login_cache").size)
        self.slots = library.new("ioe_login_slot", slots)
        library.call("ioe_login_cache_init", self, self.slots, slots, window)


class Clients(Memory):
    """A provider's memory: each name's public key and credential."""

    def __init__(self, known=()):
        def recall(_, ID, out, length):
            found = self.known.get(bytes(ID.data[1 : 1 + ID.data[0]]), b"")
            if len(found) != length:
                return constant("ERR_NOT_FOUND")
            ffi.memmove(out, found, length)
            return 0

        def remember(_, client, certified):
            ID = bytes(client.id.bytes)
            self.known[ID[1 : 1 + ID[0]]] = bytes(certified.data[0 : certified.len])
            return 0

        self.known, members = dict(known), dict(ffi.typeof("struct login_clients").fields)
        self.lent = [ffi.callback(members[each.__name__].type, each) for each in (recall, remember)]
        super().__init__(bytes(ffi.buffer(ffi.new("struct login_clients *", self.lent))))


class Side(Memory):
    def __init__(self, library, policy):
        super().__init__(library.new("ioe_login").size)
        self.library, self.policy = library, policy or Policy(library)


class Client(Side):
    def __init__(
        self,
        library,
        key,
        provider,
        *,
        random=RANDOM,
        ad=AD,
        message=READING,
        policy=None,
        progress=None,
        is_short=False,
    ):
        super().__init__(library, policy)
        self.key, self.buffer = key, Output(ROOMY)
        context = Context(random, self.policy, progress)
        name = "ioe_login_start_short" if is_short else "ioe_login_start"
        library.call(name, self, context, self.buffer, key, provider, ad, message)
        self.hello = self.buffer.written()

    def confirm(self, answer):
        self.session, confirmation = Session(self.library, self.policy), Memory(19)
        self.library.call(
            "ioe_login_confirm", self, Context(), self.session, confirmation, self.key, answer
        )
        return confirmation.read()


class Provider(Side):
    def __init__(
        self,
        library,
        key,
        hello,
        *,
        random=RANDOM,
        ad=AD,
        policy=None,
        cache=None,
        progress=None,
        clients=None,
    ):
        super().__init__(library, policy)
        answer, context = Output(ROOMY), Context(random, self.policy, progress)
        rest = cache or Cache(library), answer, key, ad, hello
        if clients:
            library.call("ioe_login_validate_among", self, context, clients, *rest)
        else:
            library.call("ioe_login_validate", self, context, *rest)
        self.answer = answer.written()

    def admit(self, confirmation):
        self.session = Session(self.library, self.policy)
        client, message = Memory(IDENTITY_SIZE), Output(MESSAGE_MAX)
        self.library.call("ioe_login_admit", self, self.session, client, message, confirmation)
        return read_identity(client), message.written()


class Login:
    def __init__(self, library, suite):
        self.library, self.call, self.suite = library, library.call, suite

    def pair(self, name, first, *inputs):
        secret, public = Output(ROOMY), Output(ROOMY)
        self.call(name, first, secret, public, *inputs)
        return secret.written(), public.written()

    def one(self, name, first, *inputs):
        output = Output(ROOMY)
        self.call(name, *first, output, *inputs)
        return output.written()

    def setup(self, random):
        return self.pair("ioe_login_setup", Rng(random), self.suite)

    def provider_keygen(self, random, master_key, identity):
        return self.pair(
            "ioe_login_provider_keygen", Context(random), master_key, identity_memory(identity)
        )

    def request(self, random, provider, identity):
        return self.pair("ioe_login_request", Context(random), provider, identity_memory(identity))

    def issue(self, random, master_key, request, identity):
        return self.one(
            "ioe_login_issue", [Context(random)], master_key, request, identity_memory(identity)
        )

    def accept(self, pending, response):
        return self.one("ioe_login_accept", [], pending, response)

    def inspect(self, record):
        suite, identity = Memory(4), Memory(IDENTITY_SIZE)
        self.call("ioe_login_inspect", suite, identity, record)
        return int.from_bytes(suite.read(), "little"), read_identity(identity)

    def exchange(self, random_c, random_p, key, provider_key, provider, ad, message, now):
        policy = Policy(self.library, now=now)
        client = Client(
            self.library, key, provider, random=random_c, ad=ad, message=message, policy=policy
        )
        server = Provider(
            self.library, provider_key, client.hello, random=random_p, ad=ad, policy=policy
        )
        confirmation = client.confirm(server.answer)
        assert server.admit(confirmation) == (self.inspect(key)[1], message)
        sealed = [side.session.seal(message) for side in (client, server)]
        assert server.session.open(sealed[0]) == client.session.open(sealed[1]) == message
        return Exchange(client.hello, server.answer, confirmation, *sealed)

    def sign(self, random, key, now, ad, message):
        return self.one("ioe_pqid_sign", [Rng(random)], key, now, ad, message)

    def verify(self, authority, signature, ad, message, policy=None):
        signer, time = Memory(IDENTITY_SIZE), Memory(4)
        arguments = (signer, time, authority, signature, ad, message)
        self.call("ioe_pqid_verify", policy or Policy(self.library), *arguments)
        return read_identity(signer), int.from_bytes(time.read(), "little")

    def bulletin_keygen(self, random):
        return self.pair("ioe_bulletin_keygen", Rng(random), self.suite)


def model_of(suite, cipher=session.GCM):
    if suite >= LPQS:
        return Lpqs(suite, cipher, ROUNDS)
    return (Cid if suite == CID else Pqid)(suite, cipher)


def register(scheme, seed=0, identity=SENSOR):
    draw, s = Random(seed).randbytes, SimpleNamespace()
    s.master_key, s.authority = scheme.setup(draw(32))
    s.provider_key, s.provider = scheme.provider_keygen(draw(32), s.master_key, GATEWAY)
    s.pending, s.request = scheme.request(draw(32), s.provider, identity)
    s.response = scheme.issue(draw(32), s.master_key, s.request, identity)
    s.key = scheme.accept(s.pending, s.response)
    return s


def log_in(scheme, s, message=READING):
    return scheme.exchange(
        RANDOM, RANDOM[::-1], s.key, s.provider_key, s.provider, AD, message, NOW
    )


def verdict(library, fleet, hello, **options):
    return outcome(Provider, library, fleet.provider_key, hello, **options)
