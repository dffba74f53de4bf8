# SPDX-License-Identifier: Apache-2.0
"""pqid, for ML-DSA."""

from dataclasses import replace
from types import SimpleNamespace

from model import pq, session
from model.login import PADDED, Login, pad, split, unpad
from model.transport import BULLETIN, BULLETIN_KEY, ISSUER, PARCEL
from model.wire import Identity, encode_name, fields_of, record, require

SIGNATURE = 0x7B
SUITES = {
    0x10: ("mldsa44-mlkem768", pq.MLDSA44, pq.MLKEM768),
    0x11: ("mldsa44-mlkem512", pq.MLDSA44, pq.MLKEM512),
    0x12: ("mldsa65-mlkem768", pq.MLDSA65, pq.MLKEM768),
    0x13: ("mldsa65-mlkem512", pq.MLDSA65, pq.MLKEM512),
}


class Pqid(Login):
    def __init__(self, suite=0x10, cipher=session.GCM):
        name, self.dsa, self.kem = SUITES[suite]
        super().__init__(suite, f"pqid-{name}", cipher)
        self.wide, self.share_size = replace(self.H, function="sha3_512"), self.kem.ciphertext_size
        self.sizes = {
            **dict.fromkeys(("anchor", "checker", "client_public"), self.dsa.public_key_size),
            **dict.fromkeys(("master", "client_secret"), self.dsa.secret_key_size),
            **dict.fromkeys(("proof", "credential"), self.dsa.signature_size),
            "provider_public": self.kem.public_key_size,
            "provider_secret": self.kem.secret_key_size,
        }

    def sign_fields(self, seed, secret, label, *fields):
        digest = self.wide.hash(label, *fields)
        return self.dsa.sign(secret, self.H.expand(64, "nonce", seed, digest), digest)

    def check_fields(self, public, signature, label, *fields):
        require(self.dsa.verify(public, signature, self.wide.hash(label, *fields)))

    def holder(self, c):
        return self.H.hash("holder", c.fingerprint, c.ID, c.client_public, c.credential)

    def check_statement(self, anchor, c, sigma, label, *stated):
        self.check_fields(anchor, c.credential, "credential", c.fingerprint, c.ID, c.client_public)
        self.check_fields(c.client_public, sigma, label, self.holder(c), *stated)

    def make_authority(self, seed):
        return self.dsa.keygen(self.H.expand(64, "key", seed))

    def checker_of(self, authority):
        return authority.anchor

    def make_provider(self, seed):
        return self.kem.keygen(self.H.expand(64, "kem", seed))

    def encapsulate(self, seed, public):
        return self.kem.encapsulate(public, self.H.expand(64, "encapsulate", seed))

    def make_client(self, seed, provider, ID):
        public, secret = self.make_authority(seed)
        return (
            public,
            secret,
            self.sign_fields(seed, secret, "possession", provider.fingerprint, ID, public),
        )

    def certify(self, seed, authority, request, ID):
        fingerprint, public = request.fingerprint, request.client_public
        self.check_fields(public, request.proof, "possession", fingerprint, request.ID, public)
        return self.sign_fields(seed, authority.master, "credential", fingerprint, ID, public)

    def write_hello(self, seed, c, provider, binding, time, message, named=None):
        ct1, k1 = self.encapsulate(seed, provider.provider_public)
        exchange = ct1 + self.make_provider(seed)[0]
        h = self.H.hash("exchange", binding, exchange)
        sigma = self.sign_fields(seed, c.client_secret, "login", self.holder(c), time, h, message)
        plaintext = pad(c.ID) + (named or c.client_public + c.credential) + time + sigma + message
        return exchange + self.seal(k1, h, plaintext), k1, seed

    def write_short_hello(self, seed, c, *others):
        return self.write_hello(seed, c, *others, named=self.holder(c))

    def answer(self, seed, provider, binding, body, clients=None):
        ct1, ek_e, sealed = split(body, self.share_size, self.kem.public_key_size)
        k1 = self.kem.decapsulate(provider.provider_secret, ct1)
        h, size = self.H.hash("exchange", binding, ct1 + ek_e), self.dsa.signature_size
        plaintext, named = self.open(k1, h, sealed), None
        if clients is not None:
            padded, named, rest = split(plaintext, PADDED, 32)
            plaintext = padded + clients[Identity.decode(unpad(padded)).name] + rest
        padded, public, credential, time, sigma, message = split(
            plaintext, PADDED, self.dsa.public_key_size, size, 4, size
        )
        c = SimpleNamespace(
            fingerprint=provider.fingerprint,
            ID=unpad(padded),
            client_public=public,
            credential=credential,
        )
        require(named in (None, self.holder(c)))
        self.check_statement(provider.checker, c, sigma, "login", time, h, message)
        ct2, k2 = self.encapsulate(seed, ek_e)
        return c.ID, time, message, ct2, k1 + k2

    def read_answer(self, seed, client, secret, ct2):
        return self.kem.decapsulate(self.make_provider(seed)[1], ct2)

    def sign(self, random, key, now, ad, message, label="message"):
        c, time = self.read(key), now.to_bytes(4)
        seed = self.H.hash("sign", random, c.client_secret)
        sigma = self.sign_fields(seed, c.client_secret, label, self.holder(c), time, ad, message)
        return record(SIGNATURE, c.ID, c.client_public, c.credential, time, sigma, suite=self.suite)

    def verify(self, authority, signature, ad, message):
        c, size = self.read(authority), self.dsa.signature_size
        c.ID, c.client_public, c.credential, time, sigma = fields_of(
            SIGNATURE, signature, None, self.dsa.public_key_size, size, 4, size
        )
        self.check_statement(c.anchor, c, sigma, "message", time, ad, message)
        return Identity.decode(c.ID), int.from_bytes(time)

    def open_statement(self, authority, statement, head_size, purpose, ad=b""):
        """Its head, its signer and its body."""
        c, size = self.read(authority), self.dsa.signature_size
        signed, sigma = statement[:-size], statement[-size:]
        head, rest = split(signed[3:], head_size)
        ID, public, credential, body = split(rest, 13 + rest[0], self.dsa.public_key_size, size)
        self.check_fields(c.anchor, credential, "credential", c.fingerprint, ID, public)
        self.check_fields(public, sigma, "statement", c.fingerprint, purpose, ad, signed)
        return head, Identity.decode(ID), body

    def renewal_keys(self, seed, name, fingerprint, cls_authority=b""):
        """The pairs of ML-KEM and of ML-DSA that follow from a device's stored seed."""
        own = self.H.hash("renewal", seed, name, fingerprint, cls_authority)
        return self.make_provider(own), self.make_authority(own)

    def open_renewal(self, authority, request):
        """Who asks, its time and flag, and the five fields of its order."""
        _, device, body = self.open_statement(authority, request, 0, b"\6")
        sizes = 32, self.kem.public_key_size, self.dsa.public_key_size, body[5]
        return device, body[:5], split(body[6:], *sizes)

    def seal_parcel(self, random, master_key, identity, order, contents, certified=None):
        own, ID, (fingerprint, ek, public, *_) = self.read(master_key), identity.encode(), order
        digest = self.H.hash("order", identity.name, *order)
        seed = self.H.hash("seal parcel", random, own.master, digest, ID, contents)
        ct, k = self.encapsulate(seed, ek)
        head = record(PARCEL, encode_name(identity.name), digest, ct, suite=self.suite)
        fields = fingerprint, ID, certified or public
        text = ID + self.sign_fields(seed, own.master, "credential", *fields) + contents
        key = self.H.expand(28, "parcel key", k, head)
        body = head + session.encrypt(session.GCM, key, b"", text)
        return body + self.sign_fields(seed, own.master, "parcel", own.fingerprint, body)

    def bulletin_keygen(self, random):
        public, secret = self.make_authority(self.H.hash("issuer", random))
        return record(BULLETIN_KEY, secret, suite=self.suite), record(
            ISSUER, public, suite=self.suite
        )

    def sign_entries(self, random, key, number, issued, entries):
        (secret,) = fields_of(BULLETIN_KEY, key, None)
        body = record(BULLETIN, number.to_bytes(4), issued.to_bytes(4), entries, suite=self.suite)
        return body + self.sign_fields(
            self.H.hash("sign", random, secret), secret, "bulletin", body
        )
