# SPDX-License-Identifier: Apache-2.0
"""Nodes that obey no classical signature, by themselves and beside classical ones."""

import pytest

from host.calls import binding
from host.fleet.site import GATEWAY, NOW, Authority, PostQuantumAuthority, Site
from ioe import Identity, Policy, bulletin, cls, login
from ioe._core import NULL, RNG, Output, call, ffi, lib, pointer_to
from ioe._files import records
from ioe._files.records import Kind
from ioe._fleet import TO_ALL
from ioe._identity import new_identity
from ioe._policy import state_of
from model import cls as cls_model
from model.pqid import Pqid
from support.nodes import AUTHORITY, GATEWAY_NAME, ISSUER, KEY, Chip, outcome

ANNOUNCEMENT, BULLETIN, QUERY = Kind.ADDRESSED_ANNOUNCEMENT, Kind.BULLETIN, Kind.QUERY
SUITE, P256, SIZE = login.Suite.MLDSA44_MLKEM768, cls.Suite.P256, 8960
SECOND_ISSUER, LOGIN_KEY = lib.IOE_HANDLE_POST_QUANTUM_ISSUER, lib.IOE_HANDLE_LOGIN_KEY
SENDER = Identity(b"office", 1, rights=1)


def site_of(authority):
    site = Site(authority)
    site.gateway.chip.take_bulletin(authority.bulletin(1))
    return site


@pytest.fixture
def pure():
    return site_of(PostQuantumAuthority())


@pytest.fixture
def mixed():
    return site_of(PostQuantumAuthority(Authority()))


def joined(site, address=2, name=b"pump", **config):
    node = site.add(address, name, command_rights=1, **config)
    site.settle()
    return node


def forms(site, seconds=0):
    """The destination, type and suite of each letter."""
    letters = site.settle(seconds)
    return [(*each[1:], sent[2]) for each, sent in zip(letters, site.messages, strict=True)]


def command(key, serial=NOW << 32):
    lent = [(pointer_to(each), len(each)) for each in (b"pump", b"open")]
    fields, made = ffi.new("struct ioe_command *", [serial, NOW + 600, False, *lent]), Output(SIZE)
    if isinstance(key, cls.Signer):
        call("command_sign", key._state, RNG, made, fields)
    else:
        call("command_sign_pqid", key, RNG, made, fields)
    return made.take()


def cls_signer(authority, identity):
    pending, request = cls.request(authority.authority, identity.name)
    return cls.Signer(cls.accept(pending, cls.issue(authority.master_key, request, identity)))


def test_a_fleet_with_no_classical_key_announces_reads_and_revokes(pure):
    pump = pure.add(2, b"pump")
    assert forms(pure) == [(TO_ALL, BULLETIN, SUITE), (TO_ALL, ANNOUNCEMENT, SUITE)]
    status = pump.chip.status
    assert (status.bulletin, status.time, status.is_post_quantum) == (1, NOW, True)
    reading = pump.reading()
    assert [pure.gateway.hear(2, reading) for _ in range(2)] == ["ok", "repeated"]
    assert pure.gateway.payloads("reading") == [b"21.5"]
    pure.gateway.chip.take_bulletin(pure.authority.bulletin(2, b"pump"))
    assert pure.gateway.hear(2, pump.reading()) == "revoked"


def test_the_long_announcement_goes_to_all_once_an_hour_and_nobody_has_to_ask(pure):
    joined(pure)
    assert [len(pure.settle(600)) for _ in range(12)] == [0, 0, 0, 0, 0, 1] * 2
    pure.gateway.call("announce")
    assert pure.settle() == [(GATEWAY, TO_ALL, ANNOUNCEMENT)]


def test_a_node_asks_once_for_the_long_announcement_that_should_follow_a_bulletin(pure):
    pump, moved = joined(pure), 9
    assert pump.hear(moved, pure.authority.bulletin(2), True) == "ok"
    asked = []
    for seconds in (599, 1, 600):
        pure.now += seconds
        asked.append([(to, message[0]) for to, _, message in pump.flush()])
    assert asked == [[], [(moved, QUERY)], []]


def test_a_node_that_hears_that_announcement_asks_nothing(pure):
    joined(pure)
    pure.gateway.chip.take_bulletin(pure.authority.bulletin(2))
    assert pure.settle(600) == [(GATEWAY, TO_ALL, BULLETIN), (GATEWAY, TO_ALL, ANNOUNCEMENT)]
    assert pure.settle(600) == []


def test_statements_agree_with_the_model(pure):
    def opened(statement, head_size, purpose):
        head, signer, body = Pqid().open_statement(
            pure.authority.authority, statement, head_size, purpose
        )
        return head, signer.name, body

    pump = joined(pure)
    epoch = pump.chip.status.epoch.to_bytes(8)
    news = epoch + NOW.to_bytes(4) + (1).to_bytes(4) + GATEWAY.to_bytes(2)
    assert opened(pure.messages[-1], 18, cls_model.EPOCH) == (news, GATEWAY_NAME, b"")
    assert opened(pump.reading(), 12, cls_model.READING) == (epoch + bytes(4), b"pump", b"21.5")
    order = (7).to_bytes(8) + (NOW + 600).to_bytes(4) + b"\0\4pump"
    sent = command(pure.authority.login_key(SENDER), serial=7)
    assert opened(sent, len(order), b"\x08") == (order, b"office", b"open")


def test_no_altered_cut_or_foreign_reading_passes(pure):
    def verdict(message, ad=b""):
        results = new_identity(), NULL, Output(SIZE)
        return outcome(pure.gateway.chip.call, "verify_reading", AUTHORITY, *results, ad, message)

    reading = joined(pure).reading()
    for at in (*range(40), *range(40, len(reading), 97), len(reading) - 2421, len(reading) - 1):
        assert verdict(reading[:at] + bytes([reading[at] ^ 1]) + reading[at + 1 :]) != "ok"
        assert verdict(reading[:at]) != "ok"
    assert verdict(reading, b"elsewhere") == "forged"
    assert verdict(reading[:2] + bytes([SUITE + 1]) + reading[3:]) == "mismatch"
    assert verdict(joined(site_of(PostQuantumAuthority())).reading()) == "forged"
    assert verdict(reading) == "ok"


def test_a_credential_that_its_authority_did_not_give_is_refused(pure):
    pump = joined(pure)
    key = pump.chip.export(LOGIN_KEY)
    theirs = PostQuantumAuthority().login_key(Identity(b"pump", 1))
    credential = slice(-4 - 2420, -4)
    pump.chip.replace(records.frame(key[0], key[3 : credential.start] + theirs[credential], key[2]))
    assert pure.gateway.hear(2, pump.reading()) == "forged"


def test_a_command_is_obeyed_once_and_only_with_the_right(pure):
    pump = joined(pure)
    sent = command(pure.authority.login_key(SENDER))
    assert [pump.hear(GATEWAY, sent) for _ in range(2)] == ["ok", "repeated"]
    assert pump.payloads("command") == [b"open"]
    assert pump.hear(GATEWAY, command(pure.authority.login_key(Identity(b"x", 1)))) == "denied"


def test_a_reading_is_never_compact_and_may_fill_a_message(pure):
    pump = joined(pure, is_compact=True)
    assert pump.reading(b"x" * 2700)[0] == Kind.SIGNED_READING
    assert not pump.flush()
    assert outcome(pump.reading, b"x" * 2800) == "length"


def test_a_thief_of_every_classical_key_changes_nothing_on_a_post_quantum_device(mixed):
    pump, stolen = joined(mixed), mixed.authority.classical
    before = pump.chip.status
    thief = Chip(stolen.keys_of(GATEWAY_NAME, generation=9))
    thief.take_bulletin(forged := stolen.bulletin(9, GATEWAY_NAME))
    thief.call("set_time", NOW + 10**6)
    request = ffi.new("struct ioe_request *", [lib.IOE_OP_ANNOUNCE_EPOCH, KEY, 0, 0x10009])
    reply = ffi.new("struct ioe_reply *", [buffer := ffi.new("uint8_t[]", 512), 512])
    assert thief.service.call(thief.service.context, request, reply) == 0
    pump.events.clear()
    for each in (forged, bytes(buffer[0 : reply.len]), command(cls_signer(stolen, SENDER))):
        assert pump.hear(9, each) == "unsupported"
    assert not pump.events
    assert ffi.buffer(pump.chip.status) == ffi.buffer(before)
    assert outcome(pump.chip.take_bulletin, forged) == "mismatch"
    assert outcome(mixed.gateway.chip.take_bulletin, forged) == "mismatch"

    pump.chip.put("k", SECOND_ISSUER, mixed.authority.issuer[:-1])
    pump.chip.restart()
    assert outcome(pump.chip.take_bulletin, forged) == "corrupt"


def test_a_mixed_fleet_hears_the_long_form_only_once_a_node_has_asked(mixed):
    plain = mixed.add(3, b"plain", authority=mixed.authority.classical)
    assert {suite for *_, suite in forms(mixed)} == {P256}
    assert plain.chip.status.bulletin == 1
    pump = mixed.add(2, b"pump")
    assert [each for each in forms(mixed, 600) if each[2] != P256] == [
        (GATEWAY, QUERY, lib.IOE_FORM_POST_QUANTUM),
        (2, BULLETIN, SUITE),
        (2, ANNOUNCEMENT, SUITE),
        (TO_ALL, ANNOUNCEMENT, SUITE),
    ]
    assert pump.chip.status.epoch == plain.chip.status.epoch != 0

    mixed.gateway.chip.take_bulletin(mixed.authority.bulletin(2, b"other"))
    assert {each for each in forms(mixed, 600) if each[1] == BULLETIN} == {
        (TO_ALL, BULLETIN, P256),
        (TO_ALL, BULLETIN, SUITE),
    }
    assert pump.chip.status.bulletin == plain.chip.status.bulletin == 2
    assert set(pump.results("bulletin") + pump.results("epoch")) == {"ok"}


def test_a_mixed_device_signs_with_cls_unless_told_otherwise_and_catches_up_either_way(mixed):
    pump = joined(mixed)
    for number, (key, suite) in enumerate(((KEY, P256), (LOGIN_KEY, SUITE)), start=2):
        pump.node.keys.key, pump.is_awake = key, False
        mixed.gateway.chip.take_bulletin(mixed.authority.bulletin(number))
        mixed.settle(600)
        for _ in range(8):
            mixed.gateway.hear(3, pump.report())
            mixed.settle()
        pump.is_awake, reading = True, pump.reading()
        assert reading[2] == suite
        mixed.gateway.hear(2, reading)
        mixed.settle()
        assert pump.chip.status.bulletin == number


def test_classical_announcements_cause_few_queries_and_none_once_the_gateway_is_known(mixed):
    mixed.settle()
    classical = next(each for each in mixed.messages if each[0] == ANNOUNCEMENT)
    lost = mixed.add(2, b"lost")

    def queries(source, is_to_all):
        return sum(
            len(lost.flush()) for _ in range(20) if lost.hear(source, classical, is_to_all) != "ok"
        )

    assert queries(9, True) == 4
    mixed.settle(600)
    assert lost.chip.status.gateway_address == GATEWAY
    assert queries(8, False) == queries(GATEWAY, True) == 0


def test_a_gateway_answers_only_in_a_form_that_it_has(pure, site):
    def answers(site, form):
        site.settle()
        query = bytes([QUERY, 1, form, lib.IOE_TOPIC_NEWS, 0, 0, 0, 0])
        return site.gateway.hear(2, query), len(site.gateway.flush())

    assert [answers(pure, form) for form in (1, 2, 3)] == [("ok", 0), ("ok", 2), ("length", 0)]
    assert [answers(site, form) for form in (1, 2)] == [("ok", 1), ("ok", 0)]


def with_term(issuer_key, term, number):
    policy = Policy(NOW)
    call("policy_add", state_of(policy), lib.POLICY_TERM, term)
    return bulletin.issue(issuer_key, policy, number)


def term_of(root_key, number, issuer, root):
    call("bulletin_sign_term", RNG, term := Output("TERM_MAX_SIZE"), root_key, number, issuer, root)
    return term.take()


def test_a_new_root_needs_the_earlier_ones_signature_alone_and_then_replaces_it():
    (key, issuer), (old_key, old), (new_key, new) = (bulletin.keygen(SUITE) for _ in range(3))
    chip, handover = Chip([old], data_size=SIZE), term_of(old_key, 2, issuer, new)
    for number in (1, 2):
        chip.take_bulletin(with_term(key, handover, number))
        chip.restart()
        assert (chip.status.bulletin, chip.export(ISSUER)) == (number, new)
    for thief in (old_key, key):
        offered = with_term(key, term_of(thief, 3, issuer, old), 3)
        assert outcome(chip.take_bulletin, offered) == "forged"
    chip.take_bulletin(with_term(key, term_of(new_key, 3, issuer, new), 1))


def test_the_root_of_a_classical_bulletin_counts_no_more_once_the_device_has_moved_over():
    (key, issuer), (root_key, root) = bulletin.keygen(), bulletin.keygen()
    term, chip = term_of(root_key, 1, issuer, root), Chip([root], data_size=SIZE)
    chip.take_bulletin(with_term(key, term, 1))
    chip.call("import", SECOND_ISSUER, bulletin.keygen(SUITE)[1])
    assert outcome(chip.take_bulletin, with_term(key, term, 2)) == "mismatch"
    assert chip.status.bulletin == 1


def test_the_classical_bulletin_comes_out_whole_or_not_at_all(mixed, pure, sanitized_calls):
    def classical(both, room=SIZE):
        call("bulletin_classical", made := Output(room), both)
        return made.take()

    both = mixed.authority.bulletin(4, b"pump")
    bulletin.apply(mixed.authority.classical.issuer, policy := Policy(), classical(both))
    assert outcome(policy.check, Identity(b"pump", 1)) == "revoked"
    assert outcome(classical, both, len(classical(both)) - 1) == "buffer"
    assert [outcome(classical, both[:end]) for end in (-1, 20)] == ["encoding", "length"]
    assert outcome(classical, pure.authority.bulletin(4, b"pump")) == "not_found"
    empty = both[:11] + bytes([lib.POLICY_CLASSICAL, 0, 0]) + both[-2420:]
    assert outcome(classical, empty) == "not_found"


def test_a_bulletin_without_a_term_names_no_root_or_signer(
    authority, sanitized_calls, default_library
):
    bulletin.apply(authority.issuer, policy := Policy(), issued := authority.bulletin(1))
    assert outcome(call, "bulletin_root", state_of(policy), Output(SIZE)) == "not_found"
    assert default_library.result("ioe_bulletin_signer", binding.Output(99), issued) == "NOT_FOUND"
