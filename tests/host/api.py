# SPDX-License-Identifier: Apache-2.0
"""The public API with the model's signatures, so that tests can put the two side by side."""

import struct

from host.binding import IDENTITY, Memory, Output, Rng, identity_memory, read_identity

ROOMY = 256
GSC_OVERHEAD = 291


class Cls:
    def __init__(self, library):
        self.library, self.call = library, library.call

    def setup(self, random, suite=1):
        master_key, authority = Output(ROOMY), Output(ROOMY)
        self.call("ioe_cls_setup", Rng(random), master_key, authority, suite)
        return master_key.written(), authority.written()

    def request(self, random, authority, name):
        pending, request = Output(ROOMY), Output(ROOMY)
        self.call("ioe_cls_request", Rng(random), pending, request, authority, name)
        return pending.written(), request.written()

    def issue(self, random, master_key, request, identity):
        response, identity = Output(ROOMY), identity_memory(identity)
        self.call("ioe_cls_issue", Rng(random), response, master_key, request, identity)
        return response.written()

    def accept(self, pending, response):
        key = Output(ROOMY)
        self.call("ioe_cls_accept", key, pending, response)
        return key.written()

    def signer(self, key):
        signer = self.library.new("ioe_cls_signer")
        self.call("ioe_cls_signer_load", signer, key)
        return signer

    def public_key(self, key):
        public_key = Output(ROOMY)
        self.call("ioe_cls_public_key", self.signer(key), public_key)
        return public_key.written()

    def sign(self, random, key, ad, message):
        signature = Output(ROOMY)
        self.call("ioe_cls_sign", self.signer(key), Rng(random), signature, ad, message)
        return signature.written()

    def verifier(self, authority, slots=0):
        verifier = self.library.new("ioe_cls_verifier")
        verifier.peers = self.library.new("ioe_cls_peer", slots)
        self.call("ioe_cls_verifier_load", verifier, verifier.peers, slots, authority)
        return verifier

    def verify(self, authority, public_key, signature, ad, message):
        """`authority` may also be a loaded verifier."""
        verifier = self.verifier(authority) if isinstance(authority, bytes) else authority
        signer = Memory(IDENTITY.size)
        self.call("ioe_cls_verify", verifier, signer, public_key, signature, ad, message)
        return read_identity(signer)


class Gsc:
    def __init__(self, library):
        self.library, self.call = library, library.call

    def setup(self, random):
        manager_key, group_key = Memory(135), Memory(103)
        self.call("ioe_gsc_setup", Rng(random), manager_key, group_key)
        return manager_key.read(), group_key.read()

    def join(self, random, manager_key, identity):
        key, entry = Memory(183), Memory(124)
        self.call("ioe_gsc_join", Rng(random), key, entry, manager_key, identity_memory(identity))
        return key.read(), entry.read()

    def receiver_keygen(self, random):
        receiver_key, destination_key = Memory(87), Memory(55)
        self.call("ioe_gsc_receiver_keygen", Rng(random), receiver_key, destination_key)
        return receiver_key.read(), destination_key.read()

    def member(self, member_key):
        member = self.library.new("ioe_gsc_member")
        self.call("ioe_gsc_member_load", member, member_key)
        return member

    def destination(self, destination_key):
        destination = self.library.new("ioe_gsc_destination")
        self.call("ioe_gsc_destination_load", destination, destination_key)
        return destination

    def signcrypt(self, random, member_key, destination_key, ad, plaintext):
        member, to = self.member(member_key), self.destination(destination_key)
        message = Output(len(plaintext) + GSC_OVERHEAD)
        self.call("ioe_gsc_signcrypt", member, Rng(random), message, to, ad, plaintext)
        return message.written()

    def group(self, group_key, revocations=(), slots=4):
        group = self.library.new("ioe_gsc_group")
        group.revoked = self.library.new("ioe_gsc_revoked", slots)
        self.call("ioe_gsc_group_load", group, group.revoked, slots, group_key)
        for revocation in revocations:
            self.call("ioe_gsc_group_revoke", group, revocation)
        return group

    def open(self, group, receiver_key, ad, message):
        plaintext = Output(max(0, len(message) - GSC_OVERHEAD))
        self.call("ioe_gsc_unsigncrypt", group, plaintext, receiver_key, ad, message)
        return plaintext.written()

    def unsigncrypt(self, group_key, revocations, receiver_key, ad, message):
        return self.open(self.group(group_key, revocations), receiver_key, ad, message)

    def trace(self, group_key, roster, ad, message):
        group, sender, position = self.group(group_key), Memory(IDENTITY.size), Memory(8)
        self.call("ioe_gsc_trace", group, sender, position, b"".join(roster), ad, message)
        return read_identity(sender), int.from_bytes(position.read(), "little")

    def revoke(self, roster_entry):
        revocation = Memory(47)
        self.call("ioe_gsc_revoke", revocation, roster_entry)
        return revocation.read()


class Bls:
    def __init__(self, library):
        self.library, self.call = library, library.call

    def _make(self, size, name, *inputs):
        out = Memory(size)
        self.call(name, out, *inputs)
        return out.read()

    def keygen(self, random):
        secret_key = Memory(32)
        self.call("ioe_bls_keygen", Rng(random), secret_key)
        return secret_key.read()

    def public_key(self, secret_key):
        return self._make(96, "ioe_bls_public_key", secret_key)

    def prove_possession(self, secret_key):
        return self._make(48, "ioe_bls_prove_possession", secret_key)

    def sign(self, suite, secret_key, message):
        return self._make(48, "ioe_bls_sign", suite, secret_key, message)

    def aggregate(self, signatures):
        return self._make(48, "ioe_bls_aggregate", b"".join(signatures))

    def peer(self, suite, public_key, proof=b""):
        peer = self.library.new("ioe_bls_peer")
        self.call("ioe_bls_peer_load", peer, suite, public_key, proof)
        return peer

    def verify(self, peer, signature, message):
        self.call("ioe_bls_verify", peer, signature, message)

    def verify_aggregate(self, aggregate, claims):
        held = [(peer, Memory(message)) for peer, message in claims]
        array = b"".join(struct.pack("PPN", p.address, m.address, m.size) for p, m in held)
        self.call("ioe_bls_verify_aggregate", aggregate, Memory(array), len(claims))
