# SPDX-License-Identifier: Apache-2.0
"""More revocations than a bulletin has room for, and what they show of anonymous reports."""

import shutil
from pathlib import Path

from ioe import Identity, Policy, _periods, bulletin, cls, gsc, reading, renewal
from ioe._files import files, records
from ioe._files.records import Kind
from simulation.adversary import ADDRESS
from simulation.machine import DAY
from support.nodes import GATEWAY_NAME, MEMBER, PERIODS, outcome
from tool.cli import attempt, enrol, failure, ioe, reason, record_in

AT, PUBLIC = ("--authority", "fleet"), Path("fleet/public")


def revoke_a_crate(story, *boards, count=100):
    """The boards come first, so that only the tree has them."""
    for board in boards:
        ioe("revoke", *AT, board.who[0].decode())
        story.machine.pass_time(1)
    names = [f"crate-{story.machine.now}-{number}" for number in range(count)]
    enrol(*names, out="crates")
    size = ioe("revoke", *AT, *names)["bytes"]
    story.operator.deliver()
    story.network.carry()
    return size


def refusal(station, message):
    station.take(ADDRESS, message, False)
    return station.events[-1].get("reason")


def flash_used(board):
    chip = board.chip
    places = ((shelf, index) for shelf in b"ks" for index in range(1024))
    return sum(chip.lib.ioe_host_get(chip.host, *each).len for each in places)


def test_everyone_refuses_a_name_that_only_the_tree_has(story):
    thief, pump, valve = story.operator.honest[:3]
    assert story.talk(thief, pump.address, pump.who[0])
    Path("note").write_text("21.5")
    ioe("sign", "note", "--key", "keys-1/sensor-0.keys", "--out", "signed")
    thief.is_deaf = True
    assert revoke_a_crate(story, thief) <= 1024
    assert "sensor-0" not in str(ioe("inspect", PUBLIC / "bulletin.ioe")["revoked"])
    for station in story.operator.stations:
        assert refusal(station, thief.reading()) == "revoked"
    for where in (AT, ("--bundle", PUBLIC / "trust.ioe")):
        assert reason("verify", "note", "signed", *where) == (1, "revoked")

    assert (
        pump.hear(thief.address, thief.private(b"in the old session", pump.address)) == "no_proof"
    )
    assert not story.talk(thief, pump.address, pump.who[0])
    assert pump.results("session")[-1] == "no_proof"
    assert not story.talk(pump, thief.address, thief.who[0])
    thief.is_deaf = False
    thief.take(1, (PUBLIC / "bulletin.ioe").read_bytes(), True)
    assert not story.talk(thief, pump.address, pump.who[0])
    assert pump.results("session")[-1] == "revoked"
    assert story.talk(valve, pump.address, pump.who[0])

    policy = Policy(int(story.machine.now))
    issued = record_in(PUBLIC / "trust.ioe", Kind.BULLETIN)
    bulletin.apply(story.operator.stations[0].gateway.core.issuer, policy, issued)
    assert outcome(policy.check, Identity(*pump.who)) == "no_proof"
    bulletin.apply_lists(policy, (PUBLIC / "lists.ioe").read_bytes())
    assert [outcome(policy.check, Identity(*e.who)) for e in (pump, thief)] == ["ok", "revoked"]


def test_a_device_stores_no_more_for_a_longer_list(story):
    used = []
    for count in (60, 600):
        story.machine.pass_time(60)
        revoke_a_crate(story, count=count)
        pump, valve = story.operator.honest[:2]
        assert story.talk(pump, valve.address, valve.who[0])
        used.append(flash_used(pump))
    assert used[1] <= used[0] + 64


def test_a_later_revocation_costs_no_new_proofs(story):
    revoke_a_crate(story)
    thief, pump, valve = story.operator.honest[:3]
    assert story.talk(thief, pump.address, pump.who[0])
    tree, proofs = pump.chip.status.tree, len(story.network.overheard[Kind.PROOF])
    ioe("revoke", *AT, "sensor-0")
    story.operator.deliver()
    story.network.carry()
    assert not story.talk(thief, pump.address, pump.who[0])
    assert (pump.chip.status.tree, len(story.network.overheard[Kind.PROOF])) == (tree, proofs)
    assert story.talk(valve, pump.address, pump.who[0])


def test_a_gateway_without_its_lists_says_so_and_accepts_nobody(story):
    pump, station = story.operator.honest[0], story.operator.stations[0]
    names = [f"crate-{number}" for number in range(100)]
    enrol(*names, out="crates")
    ioe("revoke", *AT, *names)
    shutil.copy(PUBLIC / "bulletin.ioe", station.inbox)
    station.keep_up()
    story.machine.pass_time(1)
    station.keep_up()
    assert "lists_missing" in [each["event"] for each in station.events]
    messages = pump.reading(story.invariants.payload_by(pump)), pump.report()
    assert [refusal(station, each) for each in messages] == ["no_proof"] * 2
    story.operator.deliver()
    story.network.carry()
    assert (story.read(pump), story.report(pump)) == (True, True)


def period_ids(board):
    periods, first = board.chip.export(PERIODS), _periods.of(board.chip.status.epoch)
    return [_periods.lasting_id(_periods.member_key(periods, first + n)) for n in range(3)]


def test_a_revocation_shows_the_public_nothing_and_gateways_this_period(story):
    thief, station = story.operator.honest[0], story.operator.stations[0]
    earlier, now, following = period_ids(thief)
    lasting = _periods.lasting_id(thief.chip.export(MEMBER))
    before = thief.report()
    for _ in range(2):
        story.machine.pass_time(_periods.SECONDS // 2 + DAY)
        ioe("bulletin", *AT)
    ioe("revoke", *AT, "sensor-0")
    story.operator.deliver()
    story.network.carry()
    public = b"".join(path.read_bytes() for path in PUBLIC.iterdir())
    for each in (earlier, now, following, lasting):
        assert each not in public
        assert each.hex().encode() not in public
    told = b"".join(each.lapses for each in station.gateway.news.edition.groups(0))
    assert [each in told for each in (earlier, now, following)] == [False, True, True]
    assert refusal(station, thief.report()) == "revoked"
    Path("before").write_bytes(before)
    assert ioe("trace", *AT, "before")["id"] == "sensor-0"


def test_a_members_reports_are_refused_from_the_second_of_its_expiry(story):
    expiry = int(story.machine.now) + 3 * DAY
    enrol("brief", options=("--expires", expiry))
    story.operator.deliver()
    station = story.operator.stations[0]
    for left in (2, 0):
        story.machine.now = expiry - station.skew - left
        station.keep_up()
        heard = ("--reading", station.state / "announcement.ioe", "--scheme", "gsc")
        made = bytes.fromhex(ioe("sign", "some.csv", "--key", "keys/brief.keys", *heard)["hex"])
        station.on_line = lambda *_: None
        assert station.take(ADDRESS, made, False) == bool(left)
    assert station.events[-1]["reason"] == "expired"


def test_a_new_group_does_not_tell_renewed_senders_from_the_rest(story):
    renewed, asleep = story.operator.honest[:2]
    asleep.is_awake = False
    old = [each.key for each in story.operator.stations[0].gateway.news.edition.groups(0)]
    ioe("rollover", "group", *AT)
    for _ in range(3):
        story.machine.pass_time(DAY)
        story.operator.renew()
        story.network.carry()
    assert renewed.results("renewal") == ["ok"]
    verdicts = {outcome(gsc.Group(key).verify, renewed.report()) for key in old}
    assert "ok" in verdicts


def test_a_sensor_of_format_version_1_works_beside_a_tree_and_a_root(story):
    """It makes only what the released library makes, from the keys that it has a place for."""
    revoke_a_crate(story)
    enrol("old", options=("--expires", int(story.machine.now) + 20 * DAY))
    story.operator.deliver()
    story.network.carry()
    held = {each[0]: each for each in reversed(files.read_records(Path("keys/old.keys")))}
    station, lines = story.operator.stations[0], []
    station.on_line = lambda _, line: lines.append(line)
    station.take(99, records.header(Kind.BULLETIN_QUERY) + bytes(4), False)
    answers = {}
    while letters := station.outgoing():
        answers |= {message[0]: message for to, _, message in letters if to == 99}
        station.sent(letters[0][1], True)
    verifier = cls.Verifier(held[Kind.CLS_AUTHORITY])
    epoch = reading.accept_epoch(verifier, GATEWAY_NAME, answers[Kind.EPOCH_ANNOUNCEMENT]).epoch
    signer = cls.Signer(held[Kind.CLS_KEY])
    member, destination = gsc.Member(held[Kind.GSC_MEMBER_KEY]), held[Kind.GSC_DESTINATION_KEY]
    pending, _ = cls.request(held[Kind.CLS_AUTHORITY], b"old")
    for message in (
        reading.sign(signer, epoch, 0, b"21.5"),
        reading.signcrypt(member, [destination], epoch, b"door"),
        renewal.request(signer, held[Kind.CLS_AUTHORITY], pending),
    ):
        assert station.take(99, message, False)
    assert [(each["id"], each["text"]) for each in lines] == [("old", "21.5"), (None, "door")]
    story.operator.renew()
    parcel = record_in(station.inbox / "old.renewal", Kind.PARCEL)
    assert len(parcel) <= 1024
    assert records.identity_in(cls.accept(pending, renewal.open_parcel(pending, parcel)[0])).expires
    refused = attempt("rollover", "bulletin", *AT, "--root", story.operator.root)
    assert (refused.code, "firmware 0.1.0" in refused.errors) == (2, True)


def test_a_device_from_before_that_is_named_like_a_gateway_stays_a_device(fleet, monkeypatch):
    def verdict():
        return reason("verify", "note", "signed", *AT)[1]

    with monkeypatch.context() as released:
        released.setattr("ioe._authority.enrolment.plain", lambda name: name[::-1])
        (keys,) = enrol("ioe-gateway/x")["files"].values()
    ioe("sign", "note", "--key", f"keys/{keys}", "--out", "signed")
    assert failure("export", *AT, "--out", "bundle", "--gateway", "north")[0] == 2
    ioe("revoke", *AT, "ioe-gateway/x")
    enrol(*(names := [f"crate-{number}" for number in range(100)]))
    ioe("revoke", *AT, *names)
    assert verdict() == "revoked"
    ioe("export", *AT, "--out", "bundle", "--gateway", "north")
    assert verdict() == "revoked"
