# SPDX-License-Identifier: Apache-2.0
"""What a node refuses of proofs, further gateways and periods."""

from functools import partial
from hashlib import sha256

from host.fleet.site import GATEWAY, NOW
from ioe import _periods, gsc, login
from ioe._core import NULL, constant, ffi, lib
from ioe._files.records import Kind
from model import life_cycle as model
from model import transport
from model.transport import entry
from support.nodes import AUTHORITY, GATEWAY_NAME, KEY, MEMBER, PERIODS, Sensor, outcome

RANDOM = bytes(32)
NAMES = {b"stolen %d" % each: 1 for each in range(40)}
FURTHER = entry(model.GATEWAYS_ENTRY, GATEWAY_NAME + b"/")


def tell(site, node, number, *entries):
    key = site.authority.bulletin_key
    node.chip.take_bulletin(transport.sign_entries(RANDOM, key, number, NOW, b"".join(entries)))


def test_a_node_keeps_its_own_proof_and_only_once(site, pump):
    tell(site, pump, 1, entry(model.TREE_ENTRY, model.root(model.gaps(NAMES))))
    own = model.proof(NAMES, b"pump")
    others = {model.proof(NAMES, name) for name in NAMES} - {own}
    for proof in others:
        site.now += 1
        assert pump.hear(GATEWAY, proof) == "mismatch"
    assert [pump.hear(GATEWAY, own) for _ in range(2)] == ["ok", "repeated"]
    assert outcome(pump.call, "proof", NULL) == "argument"
    unstarted = ffi.new("struct ioe_node *")
    assert pump.chip.lib.ioe_node_proof(unstarted, ffi.new("struct ioe_bytes *")) == constant(
        "ERR_STATE"
    )


def test_a_proof_travels_only_before_a_whole_handshake(site, pump):
    header = bytes([Kind.MESSAGE_WITH_PROOF, 1, 1])
    for rest, reason in [
        (b"\0", "length"),
        (b"\0\2xy", "length"),
        (b"\0\0" + pump.reading(), "type"),
    ]:
        assert site.gateway.hear(2, header + rest) == reason
    other_version = bytes([Kind.MESSAGE_WITH_PROOF, 2, 1, 0, 0])
    assert site.gateway.hear(2, other_version + pump.connect("cls")) == "length"


def announcement_of(site, name, generation):
    node = Sensor(site.authority.keys_of(name, generation), lambda: site.now)
    tell(site, node, 1, FURTHER)
    node.link["address"], node.config = 10 + generation, {"is_gateway": True}
    return next(m for *_, m in node.start(b"").flush() if m[0] == Kind.ADDRESSED_ANNOUNCEMENT)


def test_a_sensor_keeps_three_gateways_and_takes_no_other_name_for_one(site, pump):
    tell(site, pump, 1, FURTHER)
    heard = [announcement_of(site, GATEWAY_NAME + b"/%d" % n, n) for n in (2, 3, 4, 6)]
    assert pump.hear(9, announcement_of(site, b"valve", 5)) == "mismatch"
    # The first gateway has not been heard since that bulletin, and gives way.
    assert [pump.hear(9, each) for each in heard] == ["ok", "ok", "ok", "full"]


def test_a_report_for_a_further_gateway_needs_its_fresh_word_and_its_key(site, pump):
    tell(site, pump, 1, FURTHER)
    name = GATEWAY_NAME + b"/north"
    assert pump.hear(9, announcement_of(site, name, 2)) == "ok"
    pump.chip.call("choose_gateway", 12)
    assert outcome(pump.report) == "no_epoch"

    north = Sensor([*site.authority.keys_of(name, 3), site.authority.receiver_key])
    tell(site, north, 1, FURTHER)
    north.link["address"], north.config = 12, {"is_gateway": True}
    for *_, message in north.start(b"").flush():
        pump.hear(12, message, True)
    assert outcome(pump.report) == "ok"
    tell(site, pump, 2, FURTHER)
    assert outcome(pump.report) == "no_epoch"


def test_a_sensor_that_cannot_read_its_store_does_not_take_it_for_empty(site, pump):
    choose = partial(pump.chip.call, "choose_gateway", GATEWAY)
    assert pump.chip.outcomes_with_a_failed_read(choose) == {"storage"}
    pump.chip.cut_power_after(0)
    assert outcome(pump.chip.call, "destroy", AUTHORITY) == "storage"


def test_a_failed_read_does_not_move_a_member_to_its_next_group(site, pump):
    now, member = _periods.of(NOW), pump.chip.export(MEMBER)
    managers = {lib.IOE_HANDLE_EARLIER_PERIODS: site.authority.manager_key, PERIODS: gsc.setup()[0]}
    for handle, manager in managers.items():
        pump.chip.call("import", handle, _periods.issue(manager, member, now, now))
    key = site.authority.keys_of(GATEWAY_NAME)[0]
    announcement = transport.announce(RANDOM, key, 1 << 32 | NOW, NOW)
    pump.chip.call("accept_epoch", AUTHORITY, 0, GATEWAY_NAME, announcement)
    assert outcome(pump.report) == "ok"
    assert pump.chip.outcomes_with_a_failed_read(pump.report) == {"storage"}


def test_a_failed_read_does_not_cost_the_earlier_login_authority(site):
    old, new = (login.setup(login.Suite.MLDSA44_MLKEM768)[1] for _ in range(2))
    node = Sensor([site.authority.issuer, old], message_max=8192)
    tell(site, node, 1, entry(lib.POLICY_KEY_HASH, new[:1] + sha256(new).digest()))
    apply = partial(node.chip.call, "apply_annex", new)
    assert [outcome(apply) for _ in range(2)] == ["ok", "not_found"]
    assert node.chip.outcomes_with_a_failed_read(apply) == {"storage"}
    assert node.chip.export(lib.IOE_HANDLE_EARLIER_LOGIN_AUTHORITY) == old


def test_a_member_has_no_report_for_a_period_that_it_lacks(site, pump):
    now, key = _periods.of(NOW), site.authority.keys_of(GATEWAY_NAME)[0]
    member = pump.chip.export(MEMBER)
    pump.chip.call("import", PERIODS, _periods.issue(site.authority.manager_key, member, now, now))
    stale = _periods.issue(site.authority.manager_key, member, now - 1, now - 1)
    pump.chip.call("import", lib.IOE_HANDLE_EARLIER_PERIODS, stale)
    for later, expected in ((0, "ok"), (_periods.SECONDS, "expired")):
        announcement = transport.announce(RANDOM, key, 1 << 32 | NOW + later, NOW)
        pump.chip.call("accept_epoch", AUTHORITY, 0, GATEWAY_NAME, announcement)
        assert outcome(pump.report) == expected


def test_a_gateway_announces_no_address_that_it_lacks(site):
    request = ffi.new("struct ioe_request *", {"op": lib.IOE_OP_ANNOUNCE_EPOCH, "key": KEY})
    request.value = 5
    reply = ffi.new("struct ioe_reply *", {"data": (room := ffi.new("uint8_t[300]")), "len": 300})
    service = site.gateway.chip.service
    assert service.call(service.context, request, reply) == constant("ERR_ARGUMENT")
    assert not any(room)

    unplaced = site.add(GATEWAY, GATEWAY_NAME, link={"address": 0}, is_gateway=True)
    assert (unplaced.flush(), set(unplaced.results("warning"))) == ([], {"state"})
