# SPDX-License-Identifier: Apache-2.0
"""An authority, and nodes that hear each other."""

from ioe import Identity, Policy, bulletin, cls, gsc, idka
from ioe._fleet import TO_ALL
from support.nodes import GATEWAY_NAME, Sensor

NOW, GATEWAY = 1_800_000_000, 1


class Authority:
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


class Site:
    """Its gateway keeps replay caches in its own store, as firmware does."""

    def __init__(self):
        self.authority, self.now, self.nodes, self.carried = Authority(), 0, {}, []
        self.gateway = self.add(GATEWAY, GATEWAY_NAME, is_gateway=True)

    def add(self, address, name, link=None, peers=4, **config):
        sizes = {"peers": peers, "pool": 4 * ("forward_to" in config)}
        node = self.nodes[address] = Sensor(self.authority.keys_of(name), lambda: self.now, **sizes)
        node.link, node.config = node.link | {"address": address} | (link or {}), config
        return node.start(b"" if address == GATEWAY else GATEWAY_NAME)

    def settle(self, seconds=0):
        """Until nothing is left to send. Gives the source, destination and type of each letter."""
        self.now, self.carried = self.now + seconds, []
        while letters := [(at, *each) for at, node in self.nodes.items() for each in node.flush()]:
            for source, to, _, message in letters:
                self.carried.append((source, to, message[0]))
                for address, node in self.nodes.items():
                    if to in (address, TO_ALL) and address != source and node.is_awake:
                        node.hear(source, message, to == TO_ALL)
        return self.carried
