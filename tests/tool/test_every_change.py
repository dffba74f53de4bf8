# SPDX-License-Identifier: Apache-2.0

"""Every single-bit change, truncation and extension of the messages that are slow to refuse.

tests/host samples these under the sanitizers, and tries all of the others.
"""

from functools import partial

import pytest

import ioe
from ioe import cls, gsc, idka, login, pqid, reading

NOW, TEXT = 1_800_000_000, b"21.5 C"
PUMP, GATEWAY = ioe.Identity(b"pump"), ioe.Identity(b"gateway")


def changes_of(message):
    number = int.from_bytes(message)
    yield from ((number ^ 1 << bit).to_bytes(len(message)) for bit in range(8 * len(message)))
    yield from (message[:length] for length in range(len(message)))
    yield from (message + extra for extra in (b"\0", b"\xff", bytes(16), message))


def passes(take, message):
    try:
        take(message)
    except ioe.Error:
        return False
    return True


def check(take, message):
    """The true message comes last, so no refusal may have spoilt the receiver."""
    assert [each for each in changes_of(message) if passes(take, each)] == []
    assert passes(take, message)


def alone(audit):
    def take(message):
        (verdict,) = audit([message])
        if isinstance(verdict, ioe.Error):
            raise verdict

    return take


def enrolled():
    master_key, authority = cls.setup()
    pending, request = cls.request(authority, GATEWAY.name)
    key = cls.accept(pending, cls.issue(master_key, request, GATEWAY))
    return cls.Signer(key), cls.Verifier(authority, ioe.Policy(NOW))


def test_signed_readings_and_announcements():
    signer, verifier = enrolled()
    check(alone(partial(reading.audit, verifier)), reading.sign(signer, 1, 1, TEXT))
    news = reading.announce(signer, reading.Announcement(1, NOW))
    check(partial(reading.accept_epoch, verifier, GATEWAY.name), news)


def test_reports_and_anonymous_readings():
    manager_key, group_key = gsc.setup()
    member, group = gsc.Member(gsc.join(manager_key, PUMP)[0]), gsc.Group(group_key)
    (key, ours), (_, another) = gsc.receiver_keygen(), gsc.receiver_keygen()
    check(partial(group.unsigncrypt, key), member.signcrypt([ours, another], TEXT))
    audit = partial(reading.audit_anonymous, group, key)
    check(alone(audit), reading.signcrypt(member, [ours], 1, TEXT))


def cls_sides():
    signer, verifier = enrolled()
    return cls.connect(signer, verifier, GATEWAY.name), partial(cls.listen, signer, verifier)


def idka_sides():
    master_key = idka.setup()
    node = idka.extract(master_key, idka.Role.NODE, PUMP)
    server = idka.extract(master_key, idka.Role.SERVER, GATEWAY)
    return idka.connect(node, GATEWAY.name), partial(idka.listen, server)


@pytest.mark.parametrize("sides", [cls_sides, idka_sides], ids=["cls", "idka"])
def test_handshakes(sides):
    initiator, listen = sides()
    first = initiator.output()
    # A first message is not authentic, so it is the answer that must be refused.
    for changed in changes_of(first):
        responder = listen()
        assert not (
            passes(responder.receive, changed) and passes(initiator.receive, responder.output())
        )
    responder = listen()
    responder.receive(first)
    check(initiator.receive, responder.output())
    check(responder.receive, initiator.output())
    assert responder.session.open(initiator.session.seal(TEXT)) == TEXT


def test_a_pqid_login_and_signature():
    policy, (master_key, authority) = ioe.Policy(NOW), login.setup()
    provider_key, pinned = login.provider_keygen(master_key, GATEWAY)
    pending, request = login.request(pinned, PUMP)
    key = login.accept(pending, login.issue(master_key, request, PUMP))
    check(partial(pqid.verify, authority, TEXT), pqid.sign(key, TEXT))

    client = login.Client(key, pinned, policy, TEXT)
    check(login.Provider(provider_key, policy).validate, client.hello)
    check(client.confirm, login.Provider(provider_key, policy).validate(client.hello).answer)
