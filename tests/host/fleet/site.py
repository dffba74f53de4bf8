# SPDX-License-Identifier: Apache-2.0
"""An authority, and nodes that hear each other."""

from ioe import Identity, Policy, bulletin, cls, gsc, idka, login
from ioe._core import call, lib
from ioe._files import bulletins
from ioe._fleet import TO_ALL
from ioe._policy import state_of
from support.nodes import GATEWAY_NAME, MESSAGE_MAX, Sensor

NOW, GATEWAY = 1_800_000_000, 1


class Authority:
    message_max = MESSAGE_MAX

    def __init__(self):
        self.master_key, self.authority = cls.setup()
        self.manager_key, self.group_key = gsc.setup()
        self.receiver_key, self.destination = gsc.receiver_keygen()
        self.bulletin_key, self.issuer = bulletin.keygen()
        self.idka_key = idka.setup()

    def keys_of(self, name, generation=1):
        identity = Identity(name, generation)
        pending, request = cls.request(self.authority, name)
        key = cls.accept(pending, cls.issue(self.master_key, request, identity))
        if name == GATEWAY_NAME:
            own = (
                self.receiver_key,
                self.group_key,
                idka.extract(self.idka_key, idka.Role.SERVER, identity),
            )
        else:
            member, _ = gsc.join(self.manager_key, identity)
            own = member, self.destination, idka.extract(self.idka_key, idka.Role.NODE, identity)
        return [key, self.authority, self.issuer, *own]

    def bulletin(self, number, *revoked):
        policy = Policy(NOW)
        for name in revoked:
            policy.revoke(Identity(name, 1))
        return bulletin.issue(self.bulletin_key, policy, number)


class PostQuantumAuthority:
    """With `classical`, an Authority, its fleet is mixed."""

    message_max = 8960

    def __init__(self, classical=None):
        self.classical, (self.master_key, self.authority) = classical, login.setup()
        self.bulletin_key, self.issuer = bulletin.keygen(login.Suite.MLDSA44_MLKEM768)
        self.provider_key, self.provider = login.provider_keygen(
            self.master_key, Identity(GATEWAY_NAME, 1)
        )

    def login_key(self, identity):
        pending, request = login.request(self.provider, identity)
        return login.accept(pending, login.issue(self.master_key, request, identity))

    def keys_of(self, name, generation=1):
        own = self.provider_key if name == GATEWAY_NAME else self.provider
        others = self.classical.keys_of(name, generation) if self.classical else []
        key = self.login_key(Identity(name, generation))
        return [key, self.authority, self.issuer, own, *others]

    def bulletin(self, number, *revoked):
        policy = Policy(NOW)
        if self.classical:
            other = self.classical.bulletin(number, *revoked)
            call("policy_add", state_of(policy), lib.POLICY_CLASSICAL, other[2:3] + other[-65:])
            for kind, value in bulletins.entries(other):
                call("policy_add", state_of(policy), kind, value)
        for name in revoked:
            policy.revoke(Identity(name, 1))
        return bulletin.issue(self.bulletin_key, policy, number)


class Site:
    """Its gateway keeps replay caches in its own store, as firmware does."""

    def __init__(self, authority=None):
        self.authority, self.now, self.nodes = authority or Authority(), 0, {}
        self.carried, self.messages = [], []
        self.gateway = self.add(GATEWAY, GATEWAY_NAME, is_gateway=True)

    def add(self, address, name, link=None, peers=4, authority=None, **config):
        authority = authority or self.authority
        sizes = {"peers": peers, "pool": 4 * ("forward_to" in config)}
        sizes["message_max"] = authority.message_max
        node = self.nodes[address] = Sensor(authority.keys_of(name), lambda: self.now, **sizes)
        node.link, node.config = node.link | {"address": address} | (link or {}), config
        return node.start(b"" if address == GATEWAY else GATEWAY_NAME)

    def settle(self, seconds=0):
        """Until nothing is left to send. Gives the source, destination and type of each letter."""
        self.now, self.carried, self.messages = self.now + seconds, [], []
        while letters := [(at, *each) for at, node in self.nodes.items() for each in node.flush()]:
            for source, to, _, message in letters:
                self.carried.append((source, to, message[0]))
                self.messages.append(message)
                for address, node in self.nodes.items():
                    if to in (address, TO_ALL) and address != source and node.is_awake:
                        node.hear(source, message, to == TO_ALL)
        return self.carried
