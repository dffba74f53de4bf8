# SPDX-License-Identifier: Apache-2.0
"""What pqid, cid and lpqs share: records, the three messages and the session's keys."""

from types import SimpleNamespace

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from model import session
from model.wire import Domain, Identity, RefusedError, fields_of, record, require

MASTER_KEY, AUTHORITY, PROVIDER_KEY, PROVIDER, PENDING, REQUEST, RESPONSE, KEY = range(0x70, 0x78)
HELLO, ANSWER, CONFIRMATION = range(0x78, 0x7B)
SHORT_HELLO = 0x7C
PARTS = {
    MASTER_KEY: "fingerprint anchor master",
    AUTHORITY: "fingerprint anchor",
    PROVIDER_KEY: "ID fingerprint provider_public provider_secret checker",
    PROVIDER: "ID fingerprint provider_public",
    PENDING: "ID fingerprint client_public client_secret",
    REQUEST: "ID fingerprint client_public proof",
    RESPONSE: "ID fingerprint anchor digest credential",
    KEY: "ID fingerprint client_public client_secret credential",
}
PADDED = 77


def pad(ID):
    return ID.ljust(PADDED, b"\0")


def unpad(padded):
    ID = padded[: 13 + padded[0]]
    require(pad(ID) == padded)
    return ID


def split(data, *sizes):
    """The fields of those sizes, and then the rest."""
    fields = []
    for size in sizes:
        fields.append(data[:size])
        data = data[size:]
    return *fields, data


class Login:
    """A scheme adds `sizes`, `share_size`, and the methods that these call but do not define."""

    def __init__(self, suite, tag, cipher=session.GCM):
        self.suite, self.H, self.cipher = suite, Domain(tag, None), cipher

    def read(self, data):
        names = PARTS[data[0]].split()
        sizes = self.sizes | {"ID": 13 + data[3], "fingerprint": 32, "digest": 32}
        fields = fields_of(data[0], data, *(sizes[name] for name in names))
        return SimpleNamespace(**dict(zip(names, fields, strict=True)))

    def write(self, kind, *sources, **parts):
        parts = {name: value for each in sources for name, value in vars(each).items()} | parts
        return record(kind, *(parts[name] for name in PARTS[kind].split()), suite=self.suite)

    def seal(self, secret, salt, text):
        return session.encrypt(self.cipher, self.H.expand(28, "seal", secret, salt), b"", text)

    def open(self, secret, salt, sealed):
        key = self.H.expand(28, "seal", secret, salt)
        try:
            return session.CIPHERS[self.cipher](key[:16]).decrypt(key[16:], sealed, b"")
        except InvalidTag:
            raise RefusedError from None

    def make_authority(self, seed):
        master = self.H.expand(32, "master", seed)
        return self.H.hash("anchor", master), master

    def checker_of(self, authority):
        return authority.master

    def setup(self, random):
        anchor, master = self.make_authority(self.H.hash("setup", random))
        parts = {"fingerprint": self.H.hash("authority", anchor), "anchor": anchor}
        return self.write(MASTER_KEY, master=master, **parts), self.write(AUTHORITY, **parts)

    def provider_keygen(self, random, master_key, identity):
        authority, ID = self.read(master_key), identity.encode()
        public, secret = self.make_provider(
            self.H.hash("provider", random, ID, authority.fingerprint)
        )
        parts = {"ID": ID, "provider_public": public, "provider_secret": secret}
        key = self.write(PROVIDER_KEY, authority, checker=self.checker_of(authority), **parts)
        return key, self.write(PROVIDER, authority, **parts)

    def request(self, random, provider, identity):
        provider, ID = self.read(provider), identity.encode()
        seed = self.H.hash("client", random, ID, provider.fingerprint)
        public, secret, proof = self.make_client(seed, provider, ID)
        parts = {"ID": ID, "client_public": public, "client_secret": secret, "proof": proof}
        return self.write(PENDING, provider, **parts), self.write(REQUEST, provider, **parts)

    def issue(self, random, master_key, request, identity):
        authority, request, ID = self.read(master_key), self.read(request), identity.encode()
        digest = self.H.hash("request", request.client_public)
        seed = self.H.hash("issue", random, authority.master, ID, digest)
        credential = self.certify(seed, authority, request, ID)
        return self.write(RESPONSE, authority, ID=ID, digest=digest, credential=credential)

    def accept(self, pending, response):
        return self.write(KEY, self.read(pending), self.read(response))

    def bind(self, provider, ad):
        named = provider.ID, provider.fingerprint, provider.provider_public
        return self.H.hash("binding", *named, bytes([self.cipher]), ad)

    def start(self, random, key, provider, ad, message, now, kind=HELLO):
        """The hello, and what the client keeps."""
        client, provider, time = self.read(key), self.read(provider), now.to_bytes(4)
        binding = self.bind(provider, ad)
        seed = self.H.hash(
            "hello" if kind == HELLO else "short-hello",
            random,
            client.client_secret,
            client.ID,
            client.credential,
            binding,
            time,
            message,
        )
        write = self.write_hello if kind == HELLO else self.write_short_hello
        body, secret, seed = write(seed, client, provider, binding, time, message)
        hello = record(kind, bytes([self.cipher]), body, suite=self.suite)
        return hello, (client, self.H.hash("transcript", binding, hello), secret, seed)

    def keys(self, transcript, share, secrets):
        """Each side's tag, then the keys of the session."""
        salt = self.H.hash("transcript", transcript, share)
        return split(HKDF(SHA256(), 88, salt, b"keys").derive(secrets), 16, 16)

    def validate(self, random, key, ad, hello, now, *clients):
        """The answer, and the client's identity, time and message.

        A short hello needs the public key and credential of each name that is known.
        """
        provider = self.read(key)
        binding = self.bind(provider, ad)
        transcript = self.H.hash("transcript", binding, hello)
        seed = self.H.hash("answer", random, provider.provider_secret, transcript, now.to_bytes(4))
        ID, time, message, share, secrets = self.answer(
            seed, provider, binding, hello[4:], *clients
        )
        answer = record(ANSWER, share, self.keys(transcript, share, secrets)[0], suite=self.suite)
        return answer, (Identity.decode(ID), int.from_bytes(time), message)

    def confirm(self, kept, answer):
        """The confirmation, and the keys of the session."""
        client, transcript, secret, seed = kept
        share, tag = fields_of(ANSWER, answer, self.share_size, 16)
        secrets = secret + self.read_answer(seed, client, secret, share)
        provider_tag, client_tag, keys = self.keys(transcript, share, secrets)
        require(tag == provider_tag)
        return record(CONFIRMATION, client_tag, suite=self.suite), keys

    def exchange(self, random_c, random_p, key, provider_key, provider, ad, message, now):
        hello, kept = self.start(random_c, key, provider, ad, message, now)
        answer, _ = self.validate(random_p, provider_key, ad, hello, now)
        confirmation, keys = self.confirm(kept, answer)
        return session.conclude((hello, answer, confirmation), self.cipher, keys, message)
