# SPDX-License-Identifier: Apache-2.0
"""The typed API. The reference model plays the other side wherever it can."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from py_ecc.optimized_bls12_381 import curve_order

import ioe
from ioe import Identity, KeyRole, Policy, bls, bulletin, cls, gsc, idka, login, pqid, reading
from model import bls as bls_model
from model import cls as cls_model
from model import gsc as gsc_model
from model import transport as transport_model

SENSOR, SERVER = Identity(b"sen\0sor", 2, 5, 2_000_000_000), Identity(b"server", 1)
NOW = 1_800_000_000
SECRET = (0x1234567890 << 200).to_bytes(32)


def refusal(call, *arguments, **options):
    with pytest.raises(ioe.Error) as caught:
        call(*arguments, **options)
    return caught.value.reason


def cls_key(master, authority, identity):
    pending, request = cls.request(authority, identity.name)
    return cls.accept(pending, cls.issue(master, request, identity))


def shake(initiator, responder):
    for sender, receiver in [
        (initiator, responder),
        (responder, initiator),
        (initiator, responder),
    ]:
        assert receiver.session is None
        receiver.receive(sender.output())
        receiver.receive(sender.output())
    return initiator.session, responder.session


def check_sessions(client, server, policy):
    assert (client.peer, server.peer) == (SERVER, SENSOR)
    message = client.seal(b"up", ad=b"ad")
    assert refusal(server.open, message) == "forged"
    assert server.open(message, ad=b"ad") == b"up"
    assert refusal(server.open, message, ad=b"ad") == "repeated"
    assert client.open(server.seal(b"")) == b""
    message = client.seal(b"again")
    policy.revoke(SENSOR)
    assert refusal(server.open, message) == "revoked"


def test_bls_matches_the_model():
    public, signature = bls.public_key(SECRET), bls.sign(SECRET, b"message")
    assert public == bls_model.public_key(SECRET)
    assert signature == bls_model.sign(1, SECRET, b"message")
    assert bls.verify(public, b"message", signature) is True
    assert bls.verify(bytearray(public), memoryview(b"message"), signature) is True
    assert bls.verify(public, b"massage", signature) is False


def test_bls_verify_is_false_for_anything_malformed():
    public, signature = bls.public_key(SECRET), bls.sign(SECRET, b"")
    nowhere = b"\xc0".ljust(96, b"\0")
    assert bls.verify(nowhere, b"", nowhere[:48]) is False
    for junk in (
        b"",
        b"\0",
        b"\xff" * 48,
        b"\xff" * 96,
        public + b"\0",
        signature[1:],
        None,
        "",
        7,
    ):
        assert bls.verify(junk, b"", signature) is False
        assert bls.verify(public, b"", junk) is False
    assert bls.verify(public, "text", signature) is False


@pytest.mark.parametrize("secret", [b"", bytes(31), bytes(32), curve_order.to_bytes(32), bytes(33)])
def test_a_bad_bls_secret_is_a_value_error(secret):
    with pytest.raises(ioe.MalformedError):
        bls.public_key(secret)
    with pytest.raises(ValueError, match=r"truncated|encoding"):
        bls.sign(secret, b"")


def test_bls_aggregates():
    secrets = [bls.keygen() for _ in range(3)]
    publics, proofs = list(map(bls.public_key, secrets)), list(map(bls.prove_possession, secrets))
    claims = list(zip(publics, (b"a", b"b", b"c"), strict=True))
    total = bls.aggregate([bls.sign(s, m) for s, (_, m) in zip(secrets, claims, strict=True)])
    assert bls.verify_aggregate(claims, total)
    assert not bls.verify_aggregate(claims[1:], total)
    assert not bls.verify_aggregate([], total)

    claims = [(public, b"one") for public in publics]
    total = bls.aggregate([bls.sign(secret, b"one", suite=bls.Suite.POP) for secret in secrets])
    assert bls.verify_aggregate(claims, total, proofs=proofs)
    assert not bls.verify_aggregate(claims, total, proofs=proofs[::-1])
    assert not bls.verify_aggregate(claims, total)
    assert refusal(bls.aggregate, [total[:40], total[40:] + total]) == "length"


@pytest.mark.parametrize("suite", cls.Suite)
def test_cls(suite):
    if suite in (cls.Suite.P160, cls.Suite.P192):
        assert refusal(cls.setup, suite) == "insecure"
        assert refusal(cls.Verifier, cls_model.setup(os.urandom(32), suite)[1]) == "insecure"
        with pytest.warns(UserWarning, match="research only"):
            ioe.allow_insecure_research()
    master, authority = cls.setup(suite)
    key, policy = cls_key(master, authority, SENSOR), Policy(NOW)
    signer, verifier = cls.Signer(key), cls.Verifier(authority, policy, peers=2)
    public, signature = signer.public_key, signer.sign(b"m", ad=b"ad")
    assert cls_model.verify(authority, public, signature, b"ad", b"m").name == SENSOR.name
    assert verifier.verify(public, b"m", signature, ad=b"ad") == SENSOR
    assert refusal(verifier.verify, public, b"m", signature) == "forged"
    good, bad = verifier.verify_batch([(public, m, signature) for m in (b"m", b"n")], ad=b"ad")
    assert (good, bad.reason) == (SENSOR, "forged")

    made = [transport_model.sign_reading(os.urandom(32), key, 9, n, b"", b"r" * n) for n in (0, 3)]
    one, other, again = reading.audit(verifier, [*made, reading.sign(signer, 9, 3, b"else")])
    assert (other.payload, other.epoch, other.counter, other.sender) == (b"rrr", 9, 3, SENSOR)
    assert (one.payload, again.payload) == (b"", b"else")
    assert one.mark != other.mark == again.mark

    server = cls.Signer(cls_key(master, authority, SERVER))
    handshakes = cls.connect(signer, verifier, b"server"), cls.listen(server, verifier)
    del signer, server, verifier
    gc.collect()
    check_sessions(*shake(*handshakes), policy)


def test_an_audit_refuses_every_change_and_every_other_purpose():
    master, authority = cls.setup()
    signer = cls.Signer(cls_key(master, authority, SERVER))
    verifier, good = cls.Verifier(authority), reading.sign(signer, 1, 2, b"payload", ad=b"ad")
    changed = [good[:i] + bytes([good[i] ^ 1]) + good[i + 1 :] for i in range(len(good))]
    as_message = good[:-65] + signer.sign(good[:-65], ad=b"ad")[3:]
    offered = [*changed, good[:-1], good + b"\0", b"", as_message, good]
    verdicts = reading.audit(verifier, offered, ad=b"ad")
    assert [isinstance(each, ioe.Error) for each in verdicts] == [True] * (len(offered) - 1) + [
        False
    ]
    assert reading.audit(verifier, [good])[0].reason == "forged"
    assert reading.audit(verifier, []) == []

    news, later = reading.Announcement(1 << 32 | 5, NOW), reading.Announcement(2 << 32)
    announcement = reading.announce(signer, news)
    assert reading.accept_epoch(verifier, b"server", announcement).epoch == news.epoch
    assert refusal(reading.accept_epoch, verifier, b"server", announcement, later) == "stale"


def test_gsc():
    (manager, group_key), policy = gsc.setup(), Policy(NOW)
    (key, entry), (_, other_entry) = gsc.join(manager, SENSOR), gsc.join(manager, SERVER)
    (receiver, destination), (second, second_destination) = (gsc.receiver_keygen() for _ in "12")
    member, group = gsc.Member(key), gsc.Group(group_key, policy)
    assert gsc.destination_key(receiver) == destination

    message = member.signcrypt([destination], b"secret", ad=b"ad")
    assert gsc_model.unsigncrypt(group_key, [], receiver, b"ad", message) == b"secret"
    assert group.unsigncrypt(receiver, message, ad=b"ad") == b"secret"
    assert refusal(group.unsigncrypt, second, message, ad=b"ad") == "receiver"
    assert group.trace([other_entry, entry], message, ad=b"ad") == SENSOR
    assert refusal(group.trace, [other_entry], message, ad=b"ad") == "not_found"
    assert refusal(member.signcrypt, destination, b"") == "length"

    plain = member.signcrypt([destination, second_destination], b"plain")
    targets = ([second_destination], [destination, second_destination])
    readings = [reading.signcrypt(member, each, 7, b"door") for each in targets]
    opened, misplaced = group.unsigncrypt_batch(second, [plain, readings[0]])
    assert (opened, misplaced.reason) == (b"plain", "type")
    moved = readings[0][:10] + b"\x08" + readings[0][11:]
    one, other, *bad = reading.audit_anonymous(group, second, [*readings, plain, moved])
    assert {(each.payload, each.epoch, each.sender) for each in (one, other)} == {
        (b"door", 7, None)
    }
    assert one.mark != other.mark
    assert [each.reason for each in bad] == ["type", "forged"]

    group.verify(plain)
    group.revoke(gsc.revoke(entry))
    assert refusal(group.verify, plain) == "revoked"
    assert reading.audit_anonymous(group, second, readings)[0].reason == "revoked"


def test_idka():
    master, policy = idka.setup(), Policy(NOW)
    node = idka.connect(idka.extract(master, idka.Role.NODE, SENSOR), b"server", policy)
    server = idka.listen(idka.extract(master, idka.Role.SERVER, SERVER), policy)
    gc.collect()
    check_sessions(*shake(node, server), policy)


@pytest.mark.parametrize(
    "name",
    ["MLDSA44_MLKEM768", "MLDSA65_MLKEM512", "FALCON512_MLKEM768", "CID_CSIDH512", "LPQS_P503"],
)
def test_logins(name):
    suite, policy = login.Suite[name], Policy(NOW)
    if name.startswith("LPQS"):
        assert refusal(login.setup, suite) == "insecure"
        with pytest.warns(UserWarning, match="research only"):
            ioe.allow_insecure_research()
    master, authority = login.setup(suite)
    provider_key, provider = login.provider_keygen(master, SERVER)
    pending, request = login.request(provider, SENSOR)
    key = login.accept(pending, login.issue(master, request, SENSOR))
    if "MLKEM" in name:
        signature = pqid.sign(key, b"m", time=5, ad=b"ad")
        assert pqid.verify(authority, b"m", signature, policy, ad=b"ad") == (SENSOR, 5)
        assert refusal(pqid.verify, authority, b"n", signature, policy, ad=b"ad") == "forged"

    client, server = (
        login.Client(key, provider, policy, b"hi"),
        login.Provider(provider_key, policy),
    )
    attempt = server.validate(client.hello)
    assert refusal(server.validate, client.hello) == "repeated"
    session, confirmation = client.confirm(attempt.answer)
    other, message = attempt.admit(confirmation)
    assert message == b"hi"
    check_sessions(session, other, policy)


def test_bulletins_and_policies():
    (key, issuer), draft, policy = bulletin.keygen(), Policy(NOW), Policy()
    assert refusal(policy.check, SENSOR) == "no_time"
    destinations = [gsc.receiver_keygen()[1] for _ in "12"]
    draft.revoke(SERVER)
    for each in destinations:
        draft.add_key(KeyRole.GATEWAY, each)
    bulletin.apply(issuer, policy, bulletin.issue(key, draft, 4))
    assert (bulletin.number(policy), policy.keys(KeyRole.GATEWAY)) == (4, destinations)
    policy.check(SENSOR)
    assert refusal(policy.check, SERVER) == "revoked"
    assert refusal(bulletin.apply, issuer, policy, bulletin.issue(key, draft, 3)) == "stale"
    policy.set_time(SENSOR.expires)
    assert refusal(policy.check, SENSOR) == "expired"


@pytest.mark.parametrize("fields", [(b"",), (b"n" * 65,), (b"n", -1), (b"n", 0, 2**32)])
def test_an_identity_out_of_range_is_refused(fields):
    assert Identity(b"n" * 64, 2**32 - 1).rights == 0
    assert refusal(Identity, *fields) == "argument"


def test_threads_that_share_a_session_never_share_a_counter():
    master = idka.setup()
    client, _ = shake(
        idka.connect(idka.extract(master, idka.Role.NODE, SERVER), b"server"),
        idka.listen(idka.extract(master, idka.Role.SERVER, SERVER)),
    )
    with ThreadPoolExecutor(4) as pool:
        messages = list(pool.map(client.seal, [bytes(16384)] * 200))
    assert len({message[:7] for message in messages}) == 200
