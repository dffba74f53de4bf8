# SPDX-License-Identifier: Apache-2.0
"""Post-quantum devices renew through `ioe gateway` and `ioe renew`, and others move over."""

import shutil
import time
from pathlib import Path

import pytest

from ioe import cls, renewal
from ioe._authority import renewals
from ioe._authority.authority import Authority
from ioe._core import lib
from ioe._files import files, records
from ioe._files.records import Kind
from support.nodes import KEY, MEMBER, Sensor
from tool.cli import attempt, enrol, failure, ioe, record_in
from tool.mesh import DAY, Clock, Mesh, sensor_with

AT, SIZE, LOGIN_KEY = ("--authority", "fleet"), 8960, lib.IOE_HANDLE_LOGIN_KEY
RENEW = ("renew", *AT, "--requests", "state/requests", "--out", "inbox")
ONLY, MIXED = "pqid", "cls,gsc,idka,pqid"


@pytest.fixture
def found(monkeypatch):
    """A fleet and its mesh. At address 2 of a mixed one is firmware without pqid."""
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    mesh = Mesh({}, Clock(monkeypatch), SIZE)

    def make(schemes, is_classical=False):
        with monkeypatch.context() as patch:
            # As earlier releases founded it.
            if is_classical:
                patch.setattr("ioe._authority.founding._bulletin_suites", lambda _: [1])
            ioe("init", "fleet", "--schemes", schemes)
        enrol("pump", "valve", options=("--expires", int(time.time()) + 100 * DAY))
        mesh.sensors[1] = sensor("pump")
        if schemes == MIXED:
            mesh.sensors[2] = sensor_with("keys/valve.keys")
        mesh.start()
        wait(mesh, 1)
        return mesh

    yield make
    mesh.stop()


def sensor(name):
    held = files.read_records(Path(f"keys/{name}.keys"))
    return Sensor(held, lambda: time.monotonic(), message_max=SIZE).start()


def wait(mesh, days):
    """The devices take a new bulletin, fetch what it names, and ask for keys if they are due."""
    mesh.clock.pass_time(days * DAY)
    ioe("bulletin", *AT, "--clock-is-right")
    for _ in range(4):
        mesh.settle()
        for address, each in mesh.sensors.items():
            for *_, message in each.flush():
                mesh.send({address: message})
        mesh.clock.pass_time(1800)
    mesh.all_send(Sensor.request)


def renew(mesh, *options):
    renewed = ioe(*RENEW, *options)["renewed"]
    mesh.settle()
    return [each["id"] for each in renewed]


def expiry_in(node, handle=LOGIN_KEY):
    return records.identity_in(node.chip.export(handle)).expires


def is_heard(mesh):
    lines, refused = mesh.send({1: mesh.sensors[1].reading()})
    return ([each["id"] for each in lines], refused) == (["pump"], {})


def verdict_on(request, *options):
    """Of the authority, if it does not renew."""
    Path("others").mkdir(exist_ok=True)
    Path("others/one").write_bytes(request)
    told = attempt("renew", *AT, "--requests", "others", "--out", "out", *options, "--json").json
    return (told["refused"] | told["skipped"]).get("one")


@pytest.mark.parametrize("schemes", [ONLY, MIXED])
def test_from_expiry_to_new_keys_twice(found, schemes):
    mesh = found(schemes)
    pump = mesh.sensors[1]
    assert pump.chip.status.is_post_quantum
    assert not pump.request()
    enrolled = expiry_in(pump)
    for _ in range(2):
        before = expiry_in(pump)
        wait(mesh, 75)
        assert "later expiry" in ioe(*RENEW)["skipped"]["pump.request"]
        assert "pump" in renew(mesh, "--days", 100)
        assert expiry_in(pump) > before + 70 * DAY
        assert schemes == ONLY or expiry_in(pump, KEY) == expiry_in(pump)
        assert not any(each.request() for each in mesh.sensors.values())
        assert not files.listing(Path("state/requests"))
        assert is_heard(mesh)
    # The order that enrolled it still describes it.
    assert enrol("pump", options=("--expires", enrolled))["enrolled"] == 0
    listed = ioe("list", *AT)[0]
    assert listed["login_expires"] == listed["expires"]
    if schemes == MIXED:
        assert mesh.send({1: pump.report()})[0][0]["text"] == "door"


@pytest.mark.parametrize("schemes", [ONLY, MIXED])
def test_a_login_authority_rolls_over(found, schemes):
    mesh = found(schemes)
    pump = mesh.sensors[1]
    earlier = pump.request(anyway=True)
    ioe("rollover", "login", *AT)
    mesh.start()
    wait(mesh, 1)
    assert "earlier authority" in verdict_on(earlier)
    assert mesh.send({1: earlier})[1] == {1: "stale"}
    assert "pump" in renew(mesh)
    assert '"pump"' not in failure("rollover", "login", "--finish", *AT)[1]["cause"]
    ioe("rollover", "login", "--finish", "--force", *AT)
    mesh.start()
    wait(mesh, 1)
    current = record_in("fleet/public/trust.ioe", Kind.LOGIN_AUTHORITY)
    for handle in (LOGIN_KEY, lib.IOE_HANDLE_PROVIDER):
        assert current[3:35] in pump.chip.export(handle)
    assert not pump.request()
    assert is_heard(mesh)


@pytest.mark.parametrize("what", ["authority", "group"])
def test_its_classical_keys_follow_their_rollovers(found, what):
    mesh, handle = found(MIXED), KEY if what == "authority" else MEMBER
    pump = mesh.sensors[1]
    before = pump.chip.export(handle)
    ioe("rollover", what, *AT)
    mesh.start()
    wait(mesh, 1)
    assert renew(mesh) == ["pump", "valve"]
    assert pump.chip.export(handle) != before
    assert not pump.request()


def test_new_rights_a_lost_parcel_and_a_copy_of_the_key(found):
    mesh = found(ONLY)
    pump, copy = mesh.sensors[1], sensor("pump")
    ioe("rights", *AT, "pump", "--to", 5)
    wait(mesh, 1)
    first = Path("state/requests/pump.request").read_bytes()
    assert mesh.send({1: first})[1] == {1: "repeated"}
    pump.is_awake = False
    assert renew(mesh) == ["pump"]
    parcel = Path("inbox/pump.renewal").read_bytes()
    pump.is_awake = True
    mesh.clock.pass_time(3600)
    later = pump.request()
    assert verdict_on(later) is None
    assert Path("out/pump.renewal").read_bytes() == parcel
    mesh.send({1: later})
    assert records.identity_in(pump.chip.export(LOGIN_KEY)).rights == 5
    assert verdict_on(copy.request(anyway=True)) == renewals.TWICE


def test_who_is_refused(found):
    mesh = found(ONLY)
    pump, valve = mesh.sensors[1], sensor("valve")
    shutil.copytree("fleet", "stolen")
    enrol("stranger", authority="stolen")
    assert "no record" in verdict_on(sensor("stranger").request(anyway=True))
    ioe("revoke", *AT, "valve")
    wait(mesh, 101)
    request = valve.request(anyway=True)
    assert "revoked" in verdict_on(request, "--late", "--days", 9)
    assert "--late" in verdict_on(pump.request(), "--days", 100)
    assert renew(mesh, "--days", 100, "--late", "--id", "pump") == ["pump"]
    assert is_heard(mesh)


def test_a_broken_cls_key_does_not_take_the_post_quantum_identity(found):
    mesh = found(MIXED)
    pump = mesh.sensors[1]
    authority = record_in("keys/pump.keys", Kind.CLS_AUTHORITY)

    def forged():
        pending, _ = cls.request(authority, b"pump")
        return renewal.request(cls.Signer(pump.chip.export(KEY)), authority, pending)

    early, thief = pump.request(anyway=True), sensor_with("keys/pump.keys")
    thief.chip.call("set_time", int(time.time()) + 3000)
    assert mesh.send({2: thief.request(anyway=True)}) == mesh.send({1: early}) == ([], {})
    assert mesh.send({2: forged()})[1] == {2: "repeated"}
    assert renew(mesh, "--days", 200) == ["pump"]
    assert verdict_on(forged(), "--days", 300) == renewals.CLASSICAL


def test_a_fleet_moves_over(found):
    mesh = found(MIXED, is_classical=True)
    pump, valve = mesh.sensors.values()
    wait(mesh, 75)
    assert renew(mesh, "--days", 200) == ["pump", "valve"]
    size = Path("inbox/valve.renewal").stat().st_size
    # The login credential has kept its expiry, and that passes.
    wait(mesh, 50)
    assert not pump.chip.status.is_post_quantum
    assert not pump.request()
    ioe("rollover", "post-quantum", *AT)
    mesh.start()
    wait(mesh, 1)
    assert not valve.request()
    mesh.send({2: valve.request(anyway=True)})
    assert renew(mesh, "--days", 200) == ["pump", "valve"]
    assert Path("inbox/valve.renewal").stat().st_size == size
    assert (pump.chip.status.is_post_quantum, valve.chip.status.is_post_quantum) == (True, False)
    cause = failure("rollover", "post-quantum", "--finish", *AT)[1]["cause"]
    assert ('"valve"' in cause, '"pump"' in cause) == (True, False)
    ioe("rollover", "post-quantum", "--finish", "--force", *AT)
    wait(mesh, 175)
    assert records.is_post_quantum(Path("state/requests/pump.request").read_bytes())
    assert renew(mesh, "--days", 200) == ["pump", "valve"]
    assert expiry_in(pump) == expiry_in(valve, KEY) > time.time() + 190 * DAY
    assert is_heard(mesh)


def test_firmware_that_has_not_moved_renews_only_its_classical_keys(found):
    mesh = found(MIXED, is_classical=True)
    pump = mesh.sensors[1]
    before = pump.chip.export(LOGIN_KEY)
    for options in ((), ("--finish", "--force")):
        ioe("rollover", "post-quantum", *options, *AT)
    ioe("rollover", "login", *AT)
    mesh.start()
    wait(mesh, 1)
    assert "pump" in renew(mesh)
    wait(mesh, 1)
    assert ioe(*RENEW)["skipped"] == {"pump.request": renewals.NO_CREDENTIAL}
    assert renew(mesh, "--days", 200) == ["pump"]
    assert expiry_in(pump, KEY) > time.time() + 190 * DAY
    assert pump.chip.export(LOGIN_KEY) == before
    assert is_heard(mesh)


def test_a_key_of_which_an_earlier_release_kept_no_record(found):
    mesh = found(ONLY)
    with (db := Authority(Path("fleet")).db):
        db.executescript("DELETE FROM credentials; UPDATE devices SET key = NULL")
    db.close()
    copy = sensor("pump")
    wait(mesh, 75)
    assert renew(mesh, "--days", 100) == ["pump"]
    assert "no record" in verdict_on(copy.request(anyway=True), "--days", 200)
