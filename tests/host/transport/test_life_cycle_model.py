# SPDX-License-Identifier: Apache-2.0
"""The tree, terms, periods, hidden members and the order of announcements, against the model."""

from itertools import product
from random import Random

import pytest

from host.calls.api import NOW, ROOMY, Policy
from host.calls.binding import Memory, Output, Rng, outcome, structs
from host.calls.scenarios import GATEWAY, RANDOM, STUCK, enrol_another, flipped, run_cls, run_gsc
from ioe import Policy as PythonPolicy
from ioe import _periods, _tree, bulletin, cls, reading
from model import cls as cls_model
from model import gsc as gsc_model
from model import life_cycle as model
from model import transport as transport_model
from model.transport import entry, sign_entries
from model.wire import Identity, RefusedError, record
from support import nodes

C, G = run_cls(cls_model), run_gsc(gsc_model)
(KEY, ISSUER), (ROOT_KEY, ROOT), (NEXT_KEY, NEXT) = (
    transport_model.keygen(bytes([each]) * 32) for each in range(3)
)


def issued(number, *entries, key=KEY):
    return sign_entries(RANDOM, key, number, NOW, b"".join(entries))


def revoked(count):
    return {b"name %d" % each: each % 3 + 1 for each in range(count)}


def with_tree(library, names, *entries):
    tree, policy = entry(model.TREE_ENTRY, model.root(model.gaps(names))), Policy(library)
    assert policy.apply(ISSUER, issued(1, tree, *entries)) == "OK"
    return policy


def show(policy, proof):
    return policy.library.result("ioe_bulletin_apply_proof", policy, proof)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 6, 7, 8, 21])
def test_a_tree_and_its_proofs_are_the_models(library, count):
    tree, policy = _tree.Tree(names := revoked(count)), with_tree(library, revoked(count))
    assert tree.root == model.root(model.gaps(names))
    for name in revoked(count + 9):
        assert tree.prove(_tree.key_of(name)) == (proof := model.proof(names, name))
        assert show(policy, proof) == "OK"
        verdicts = [policy.check(Identity(name, each)) for each in range(1, 5)]
        assert verdicts == ["REVOKED" if n <= names.get(name, 0) else "OK" for n in range(1, 5)]


def test_no_proof_but_its_own_clears_a_name(library):
    policy = with_tree(library, names := revoked(12))
    assert policy.check(Identity(b"honest", 1)) == "NO_PROOF"
    for other in revoked(60):
        assert show(policy, model.proof(names, other)) == "OK"
        assert "OK" not in {policy.check(Identity(name, 1)) for name in names}
    proof = model.proof(names, b"honest")
    assert "OK" not in {show(policy, flipped(proof, 7 * n)) for n in range(len(proof) * 8 // 7)}
    cut = (proof[:-1], proof[:9], proof[:3], proof + bytes(640))
    assert {show(policy, each) for each in cut} == {"LENGTH"}
    assert show(policy, b"\0" + proof[1:]) == "TYPE"
    assert show(policy, model.proof(revoked(11), b"name 11")) == "FORGED"
    assert library.result("ioe_bulletin_apply_proof", None, proof) == "ARGUMENT"


def test_a_tree_refuses_bad_names_short_room_and_another_bulletin(library):
    def tree_of(*keys, count=None):
        names, hashes = Memory(b"".join(key * 16 + bytes(4) for key in keys)), Memory(ROOMY)
        tree = structs("tree", [names.pointer, count or len(keys), hashes.pointer])
        tree.parts = names, hashes
        return tree

    assert library.result("ioe_tree_build", tree_of(b"b", b"a")) == "ENCODING"
    assert library.result("ioe_tree_build", tree_of(b"a", count=1_000_001)) == "LENGTH"
    library.call("ioe_tree_build", tree := tree_of(b"a", b"b"))
    assert library.result("ioe_tree_prove", tree, Output(80), Memory(16)) == "BUFFER"
    assert library.result("ioe_tree_lend", tree, with_tree(library, revoked(2))) == "FORGED"
    assert library.result("ioe_policy_add", Policy(library), 8, bytes(70_000)) == "LENGTH"


def test_a_proof_lasts_as_long_as_its_tree_and_listed_names_need_none(library):
    policy, honest = with_tree(library, names := revoked(5)), Identity(b"honest", 1)
    show(policy, model.proof(names, honest.name))
    same, other = (entry(model.TREE_ENTRY, model.root(model.gaps(revoked(n)))) for n in (5, 6))
    later, gateways = entry(1, (1).to_bytes(4) + honest.name), entry(model.GATEWAYS_ENTRY, b"gw/")
    for number, (verdict, *entries) in enumerate(
        [("OK", same), ("REVOKED", same, later), ("NO_PROOF", other, gateways)], 2
    ):
        policy.apply(ISSUER, issued(number, *entries))
        assert policy.check(honest) == verdict
    verdicts = [policy.check(Identity(name, 1)) for name in (b"gw", b"gw/north", b"gw2", b"g")]
    assert verdicts == ["OK", "OK", "NO_PROOF", "NO_PROOF"]
    policy.apply(ISSUER, issued(9, other, entry(model.GATEWAYS_ENTRY, b"gw\0")))
    verdicts = [policy.check(Identity(name, 1)) for name in (b"gw", b"gw/north", b"gw\0north")]
    assert verdicts == ["OK", "NO_PROOF", "NO_PROOF"]


def term(number, issuer, root=ROOT, signers=(ROOT_KEY,)):
    signed = (model.term(RANDOM, each, number, issuer, root) for each in signers)
    return b"".join(entry(model.TERM_ENTRY, each) for each in signed)


def test_a_term_is_the_models(library):
    library.call(
        "ioe_bulletin_sign_term", Rng(RANDOM), made := Output(ROOMY), ROOT_KEY, 7, ISSUER, ROOT
    )
    assert made.written() == model.term(RANDOM, ROOT_KEY, 7, ISSUER, ROOT)


def test_a_term_keeps_to_one_suite_and_to_its_size(default_library):
    def sign(room, issuer):
        arguments = Rng(RANDOM), Output(room), ROOT_KEY, 1, issuer, ROOT
        return default_library.result("ioe_bulletin_sign_term", *arguments)

    other_key, other = transport_model.keygen(RANDOM, next(s for s in cls_model.SUITES if s != 1))
    assert (sign(137, ISSUER), sign(ROOMY, other)) == ("BUFFER", "MISMATCH")
    policy = Policy(default_library, 1024)
    assert policy.apply(ISSUER, issued(1, term(1, other, other, [other_key]))) == "MISMATCH"
    longer = entry(model.TERM_ENTRY, model.term(RANDOM, ROOT_KEY, 1, ISSUER, ROOT) + b"x")
    assert policy.apply(ISSUER, issued(1, longer)) == "LENGTH"
    assert policy.apply(ISSUER, issued(1, term(1, ISSUER))) == "OK"
    assert default_library.result("ioe_bulletin_root", policy, Output(9)) == "BUFFER"


def test_only_the_root_begins_a_term_and_a_later_term_beats_any_number(library):
    policy, root = Policy(library, 1024), Output(ROOMY)
    assert library.result("ioe_bulletin_root", policy, root) == "NOT_FOUND"
    assert policy.apply(ISSUER, issued(2**32 - 1, term(1, ISSUER))) == "OK"
    library.call("ioe_bulletin_root", policy, root)
    assert root.written() == ROOT
    for verdict, offered in [
        ("FORGED", issued(1, term(2, ISSUER, signers=[KEY]))),
        ("FORGED", issued(1, term(2, NEXT))),
        ("FORGED", issued(1, term(2, ISSUER, NEXT, [KEY]), term(2, ISSUER))),
        ("ENCODING", issued(1, term(0, NEXT), key=NEXT_KEY)),
        ("OK", issued(1, term(2, NEXT), key=NEXT_KEY)),
        ("STALE", issued(2**32 - 1, term(1, ISSUER))),
        ("STALE", issued(9)),
        ("FORGED", issued(2, term(2, NEXT))),
    ]:
        assert policy.apply(ROOT, offered) == verdict


def test_periods_are_the_models():
    made = _periods.issue(G.manager_key, G.member_key, 230, 235)
    assert made == model.periods(G.manager_key, G.member_key, 230, 6)
    assert _periods.group_key(G.manager_key, 231) == model.period_group(G.manager_key, 231)
    lasting = _periods.lasting_id(G.member_key)
    ids = [_periods.ids(G.manager_key, [lasting], each)[0] for each in range(230, 236)]
    assert ids == [_periods.lasting_id(_periods.member_key(made, n)) for n in range(230, 236)]
    assert len({*ids, lasting}) == 7
    assert {nodes.outcome(_periods.member_key, made, each) for each in (229, 236)} == {"expired"}


def test_periods_out_of_shape_are_refused(library):
    def issue(count, key=G.manager_key, room=ROOMY):
        return library.result("ioe_gsc_periods_issue", Output(room), key, Memory(32), 230, count)

    def key_in(periods, period=230):
        return library.result("ioe_gsc_period_key", Memory(ROOMY), periods, period)

    assert [issue(0), issue(7), issue(1, room=98)] == ["LENGTH", "LENGTH", "BUFFER"]
    assert issue(1, G.member_key) == "TYPE"
    made = model.periods(G.manager_key, G.member_key, 230, 1)
    assert [key_in(made, each) for each in (229, 230, 231)] == ["EXPIRED", "OK", "EXPIRED"]
    assert key_in(flipped(made, 200)) == "CORRUPT"
    for size in (0, 49, 7 * 48):
        assert key_in(record(model.PERIODS, made[3:47], bytes(size))) == "LENGTH"


def test_a_periods_group_needs_its_list_whatever_the_bulletin_hides(gsc):
    periods = model.periods(G.manager_key, G.member_key, 230, 1)
    message = gsc.signcrypt(RANDOM, _periods.member_key(periods, 230), G.destination_key, b"", b"x")
    policy = Policy(gsc.library)
    policy.apply(ISSUER, issued(1, entry(model.LISTS_ENTRY, bytes(33))))
    group = gsc.group(model.period_group(G.manager_key, 230), [], policy)
    assert outcome(gsc.open, group, G.receiver_key, b"", message) == "NO_PROOF"


def test_hidden_members_must_be_there_and_be_said_to_be_whole(library):
    first = entry(model.HIDDEN_ENTRY, model.hidden(G.receiver_key, 1, NOW, 0, bytes(40)))
    for state, *entries in ((1,), (2, first)):
        policy, lists = Policy(library), entry(model.LISTS_ENTRY, bytes(32) + bytes([state]))
        assert policy.apply(ISSUER, issued(1, *entries, lists)) == "OK"
        assert library.result("ioe_bulletin_reveal", policy, G.receiver_key) == "NO_PROOF"
    assert library.result("ioe_bulletin_reveal", None, G.receiver_key) == "ARGUMENT"
    assert library.result("ioe_bulletin_reveal", policy, None, 0) == "ARGUMENT"


@pytest.mark.parametrize(("state", "verdict"), [(1, "OK"), (2, "NO_PROOF")])
def test_hidden_members_open_to_their_gateway_alone(transport, state, verdict):
    members = (bytes(40), G.revocation[3:-4])
    hidden = (model.hidden(G.receiver_key, 1, NOW, *each) for each in enumerate(members))
    entries = [entry(model.HIDDEN_ENTRY, each) for each in hidden if state == 1]
    policy = Policy(transport.library)
    policy.apply(ISSUER, issued(1, *entries, entry(model.LISTS_ENTRY, bytes(32) + bytes([state]))))

    group = transport.gsc.group(G.group_key, [], policy)

    def opens():
        return outcome(transport.gsc.open, group, G.receiver_key, b"", message)

    message = gsc_model.signcrypt(RANDOM, G.member_key, G.destination_key, b"", b"door")
    other, _ = gsc_model.receiver_keygen(STUCK)
    reveal = transport.library.result
    assert reveal("ioe_bulletin_reveal", policy, other) == ("RECEIVER" if state == 1 else verdict)
    assert opens() == "NO_PROOF"
    assert reveal("ioe_bulletin_reveal", policy, G.receiver_key) == verdict
    assert opens() == ("REVOKED" if state == 1 else verdict)


def test_announcements_in_any_order_leave_what_the_model_says():
    key = enrol_another(cls_model, C, GATEWAY)
    epochs, choices = [GATEWAY.generation << 32 | each for each in range(4)], Random(1)
    made = {
        news: transport_model.announce(RANDOM, key, news[0], NOW, news[1])
        for news in product(epochs, range(1, 5))
    }
    bulletins = [issued(number) for number in range(1, 5)]
    for _ in range(40):
        policy, held, known, expected = PythonPolicy(NOW), 0, reading.Announcement(), model.Known()
        verifier = cls.Verifier(C.authority, policy)
        for news in choices.choices(list(made), k=12):
            if held < 4 and choices.random() < 0.3:
                bulletin.apply(ISSUER, policy, bulletins[held])
                held += 1
            verdict = nodes.outcome(reading.accept_epoch, verifier, GATEWAY.name, made[news], known)
            if verdict == "ok":
                known = reading.accept_epoch(verifier, GATEWAY.name, made[news], known)
                expected = expected.after(*news, held)
                assert model.Known(known.epoch, known.bulletin, known.confirmed) == expected
            else:
                with pytest.raises(RefusedError):
                    expected.after(*news, held)
