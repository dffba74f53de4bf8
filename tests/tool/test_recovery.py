# SPDX-License-Identifier: Apache-2.0
"""An operator loses the authority's disk, or puts an old copy back, while the gateway runs on."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from ioe import RefusedError
from ioe._authority.authority import Authority
from ioe._files import files, records
from ioe._files.failures import Unavailable
from support.nodes import AUTHORITY, GATEWAY_NAME, KEY, Sensor
from tool.cli import attempt, enrol, failure, ioe, reason, statuses
from tool.mesh import DAY, QUERY, Mesh, sensor_with
from tool.test_life_cycle import RENEW, ids, renew_all, sender_of
from tool.test_tool_limits import StoppedClock

AT = ("--authority", "fleet")
RECOVER = ("recover", *AT, "state/bulletins")
PUMP, VALVE, EARLY, LATE, GONE, SPARE = range(1, 7)


@pytest.fixture
def mesh(monkeypatch, request):
    """By the defaults, with a backup, and a copy of the folder from the same day."""
    clock = StoppedClock(monkeypatch)
    ioe("init", "fleet", *getattr(request, "param", ()))
    names = {PUMP: "pump", VALVE: "valve", EARLY: "early"}
    enrol(*names.values(), options=("--expires", clock.now + 50 * DAY))
    ioe("backup", *AT, "backup")
    shutil.copytree("fleet", "old")
    running = Mesh({at: sensor_with(f"keys/{name}.keys") for at, name in names.items()}, clock)
    running.start()
    yield running
    running.stop()


def join(mesh, address, name):
    mesh.sensors[address] = sensor_with(f"keys/{enrol(name)['files'][name]}")
    mesh.send({address: QUERY})
    return identity_of(mesh.sensors[address])


def identity_of(sensor):
    return records.identity_in(sensor.chip.export(KEY))


def live_on(mesh):
    """After the backup. Returns the last number, which is of a bulletin that never went out."""
    join(mesh, LATE, "late")
    join(mesh, GONE, "gone")
    ioe("revoke", *AT, "early", "gone")
    mesh.settle()
    join(mesh, SPARE, "early")
    last = ioe("bulletin", *AT)["bulletin"]
    mesh.clock.pass_time(60)
    return last


def lose_the_disk(*options):
    shutil.rmtree("fleet")
    return ioe("restore", "backup", "fleet", *options)


def refused_by_a_new_gateway(mesh):
    """It knows only what the authority now says."""
    mesh.start(f"state-{mesh.clock.now}")
    signed, anonymous = (mesh.all_send(make)[1] for make in (Sensor.reading, Sensor.report))
    assert signed == anonymous
    assert set(signed.values()) <= {"revoked"}
    return set(signed)


def test_the_folder_is_lost_just_after_a_backup(mesh):
    lose_the_disk()
    assert "ioe recover" in failure("revoke", *AT, "pump")[1]["fix"]
    assert failure("recover", *AT)[0] == 2
    ioe(*RECOVER)
    ioe("revoke", *AT, "pump")
    join(mesh, LATE, "late")
    assert refused_by_a_new_gateway(mesh) == {PUMP}


def test_the_age_of_a_backup_casts_no_doubt_on_the_clock(mesh):
    for _ in range(2):
        mesh.clock.pass_time(60 * DAY)
        last = ioe("bulletin", *AT)["bulletin"]
    mesh.settle()
    lose_the_disk()
    assert ioe(*RECOVER)["bulletin"] > last


@pytest.mark.parametrize("journal", [None, "old/journal.ioe", "latest.ioe"])
def test_a_stale_backup(mesh, journal):
    last = live_on(mesh)
    shutil.copy("fleet/journal.ioe", "latest.ioe")
    lose_the_disk(*(("--journal", journal) if journal else ()))
    for command in (["revoke", "pump"], ["bulletin"], ["export", "--out", "other"]):
        assert reason(*command, *AT) == (3, "behind")

    done = ioe(*RECOVER)
    has_lost = journal != "latest.ioe"
    assert done["bulletin"] > last
    assert (done["revoked"], done["new_keys"]) == (
        ["early", "gone"] * has_lost,
        ["group"] * has_lost,
    )
    assert statuses()["gone"] == "revoked"
    assert refused_by_a_new_gateway(mesh) == {EARLY, GONE}
    with pytest.raises(RefusedError):
        mesh.sensors[PUMP].chip.policy.check(identity_of(mesh.sensors[GONE]))

    # The lost second generation of that id is revoked with it, and is not given out again.
    assert ioe("revoke", *AT, "early")["revoked"] == ["early"]
    assert ioe("revoke", *AT, "early")["already_revoked"] == ["early"]
    mesh.settle()
    assert mesh.send({SPARE: mesh.sensors[SPARE].reading()})[1] == {SPARE: "revoked"}
    assert join(mesh, SPARE, "early").generation > 2
    assert ids(mesh.send({SPARE: mesh.sensors[SPARE].reading()})[0]) == ["early"]


@pytest.mark.parametrize("damage", [b"", b"damage" * 1000], ids=["empty", "overwritten"])
def test_a_damaged_database_is_mended_as_its_error_says(mesh, damage):
    live_on(mesh)
    before = statuses()
    Path("fleet/authority.db").write_bytes(damage)
    for command in (("list", *AT), ("restore", "backup", "fleet")):
        assert "Move authority.db out" in failure(*command)[1]["fix"]
    Path("fleet/authority.db").unlink()
    ioe("restore", "backup", "fleet")
    assert ioe(*RECOVER)["new_keys"] == []
    assert statuses() == before


def test_a_lost_enrolment_is_not_repeated(mesh):
    first = join(mesh, LATE, "late")
    lose_the_disk()
    ioe(*RECOVER)
    assert "enrol the id again" in failure("revoke", *AT, "late")[1]["fix"]
    assert join(mesh, SPARE, "late").generation > first.generation
    ioe("revoke", *AT, "late")
    mesh.settle()
    assert mesh.all_send(Sensor.reading)[1] == {LATE: "revoked", SPARE: "revoked"}


def test_lost_devices_and_renewals_are_recorded_again(mesh):
    mesh.all_send(lambda sensor: sensor.request(anyway=True))
    expiry = ioe(*RENEW, "--days", 365)["renewed"][0]["expires"]
    mesh.settle()
    live_on(mesh)
    mesh.clock.pass_time(60 * DAY)
    lose_the_disk()
    ioe(*RECOVER)
    mesh.settle()
    # By the backup, these two have expired. No bulletin may give their past reports away for that.
    assert set(mesh.all_send(Sensor.report)[1]) == {EARLY, GONE}

    thieves = [mesh.sensors.pop(at) for at in (EARLY, GONE)]
    renewed = {each["id"]: (each["generation"], each["expires"]) for each in renew_all(mesh)}
    assert renewed == {
        "pump": (1, expiry),
        "valve": (1, expiry),
        "late": (1, None),
        "early": (2, None),
    }
    Path("asked").mkdir()
    for number, thief in enumerate(thieves):
        Path(f"asked/{number}").write_bytes(thief.request(anyway=True))
    result = attempt("renew", *AT, "--requests", "asked", "--out", "inbox", "--json")
    assert list(result.json["refused"].values()) == ["the device is revoked"] * 2
    ioe("rollover", "group", "--finish", *AT)
    mesh.settle()
    assert sender_of(mesh.send({LATE: mesh.sensors[LATE].report()})[0][0]) == "late"
    ioe("revoke", *AT, "late")
    assert refused_by_a_new_gateway(mesh) == {LATE}


@pytest.mark.parametrize("lost_renewals", [1, 2])
@pytest.mark.parametrize("folders", [("state/requests", "north"), ("north", "state/requests")])
def test_an_old_request_at_another_gateway_displaces_no_later_one(mesh, lost_renewals, folders):
    for days in range(lost_renewals):
        mesh.all_send(lambda sensor: sensor.request(anyway=True))
        shutil.copytree("state/requests", "north", dirs_exist_ok=True)
        ioe(*RENEW, "--days", 100 + days)
        mesh.settle()
        mesh.all_send(Sensor.reading)
    lose_the_disk()
    ioe(*RECOVER)
    mesh.settle()
    mesh.all_send(Sensor.request)
    for folder in folders * 2:
        ioe("renew", *AT, "--requests", folder, "--out", "inbox", "--days", 200)
    mesh.settle()
    mesh.all_send(Sensor.reading)
    (rollover,) = ioe("status", *AT, "--state", "state")["rollovers"]
    assert (rollover["in_use"], rollover["can_finish"]) == (3, True)


@pytest.mark.parametrize("mesh", [("--schemes", "cls"), ("--schemes", "cls,idka")], indirect=True)
@pytest.mark.parametrize("recoveries", [1, 2])
def test_without_a_group_lost_devices_are_still_made_to_renew(mesh, recoveries):
    join(mesh, LATE, "late")
    lose_the_disk()
    assert "authority" in ioe(*RECOVER)["new_keys"]
    for _ in range(recoveries - 1):
        assert not ioe(*RECOVER)["new_keys"]
    mesh.settle()
    assert len(mesh.all_send(Sensor.reading)[0]) == 4
    mesh.start()
    assert {each["id"] for each in renew_all(mesh)} == {"pump", "valve", "early", "late"}
    ioe("rollover", "authority", "--finish", *AT)
    ioe("rollover", "authority", *AT)
    mesh.start()
    assert len(renew_all(mesh)) == 4


@pytest.mark.parametrize("mesh", [("--schemes", "cls")], indirect=True)
@pytest.mark.parametrize("was_stolen", [False, True])
def test_a_second_loss_keeps_the_first_ones_devices_unless_their_key_was_replaced(mesh, was_stolen):
    join(mesh, LATE, "late")
    lose_the_disk()
    ioe(*RECOVER)
    Path("backup").unlink()
    ioe("backup", *AT, "backup")
    late = mesh.sensors.pop(LATE)
    mesh.start()
    assert len(renew_all(mesh)) == 3
    if was_stolen:
        ioe("rollover", "authority", "--finish", *AT)
        ioe("rollover", "authority", *AT)
        mesh.start()
    mesh.clock.pass_time(60)
    lose_the_disk()
    ioe(*RECOVER)
    mesh.sensors[LATE] = late
    mesh.start()
    mesh.send({LATE: QUERY})
    mesh.all_send(Sensor.request)
    result = attempt(*RENEW, "--late", "--json").json
    assert (len(result["renewed"]), len(result["refused"])) == ((0, 4) if was_stolen else (4, 0))


def test_an_authority_key_that_was_replaced_vouches_for_no_lost_device(mesh):
    join(mesh, LATE, "late")
    lose_the_disk()
    ioe(*RECOVER)
    ioe("rollover", "authority", *AT)
    mesh.settle()
    mesh.all_send(Sensor.request)
    refused = attempt(*RENEW, "--json").json["refused"]
    assert refused == {"late.request": "this authority has no record of its key"}


@pytest.mark.parametrize("what", ["group", "authority", "gateway"])
def test_a_key_that_was_lost_is_replaced_and_one_that_was_retired_stays_so(mesh, what):
    pump = mesh.sensors[PUMP]
    old_keys = [pump.chip.export(each) for each in (KEY, AUTHORITY)]
    ioe("rollover", what, *AT)
    mesh.start()
    if what != "gateway":
        renew_all(mesh)
    ioe("rollover", what, "--finish", *AT)
    mesh.settle()
    lose_the_disk()
    assert what in ioe(*RECOVER)["new_keys"]

    mesh.start()
    assert [len(mesh.all_send(make)[0]) for make in (Sensor.reading, Sensor.report)] == [3, 3]
    assert len(renew_all(mesh)) == 3
    assert [len(mesh.all_send(make)[0]) for make in (Sensor.reading, Sensor.report)] == [3, 3]
    if what == "gateway":
        assert mesh.gateway.gateway.identity.generation > 2
    elif what == "group":
        stale, heard = sensor_with("keys/pump.keys"), Path("state/announcement.ioe").read_bytes()
        stale.chip.call("accept_epoch", AUTHORITY, 0, GATEWAY_NAME, heard)
        assert mesh.send({PUMP: stale.report()}) == ([], {PUMP: "forged"})
    else:
        for each in old_keys:
            pump.chip.replace(each)
        assert mesh.send({PUMP: pump.reading()}) == ([], {PUMP: "revoked"})


def test_a_second_loss_reuses_nothing_of_the_first_recovery(mesh):
    shutil.copytree("state/bulletins", "seen")
    used = []
    for _ in range(2):
        mesh.clock.pass_time(60)
        lose_the_disk()
        ioe("recover", *AT, "seen")
        used.append((ioe("bulletin", *AT)["bulletin"], join(mesh, LATE, "late").generation))
        shutil.rmtree("keys")
    assert min(used[1]) > max(used[0])


@pytest.mark.parametrize("place", ["fleet/public/bulletin.ioe", "inbox/bulletin.ioe", "bundle"])
def test_a_later_bulletin_of_its_own_stops_an_old_copy(mesh, place):
    live_on(mesh)
    ioe("export", *AT, "--out", "bundle")
    later = Path("bundle" if place == "bundle" else "fleet/public/bulletin.ioe").read_bytes()
    twin = Path("fleet/public/post-quantum.ioe").read_bytes()
    shutil.copytree("old", "fleet", dirs_exist_ok=True)
    shutil.rmtree("inbox")
    Path("inbox").mkdir()
    Path(place).write_bytes(later)
    command = {"f": ("revoke", *AT, "pump"), "i": RENEW, "b": ("export", *AT, "--out", "bundle")}
    assert reason(*command[place[0]]) == reason("bulletin", *AT) == (3, "behind")
    assert Path(place).read_bytes() == later
    if place != "bundle":
        assert "only the classical form" in failure("recover", *AT, place)[1]["cause"]
        Path(place).with_name("post-quantum.ioe").write_bytes(twin)
    assert ioe("recover", *AT, place)["revoked"] == ["early", "gone"]


def test_the_gateway_forgets_nothing_when_an_old_copy_issues_unawares(mesh):
    live_on(mesh)
    shutil.copytree("old", "fleet", dirs_exist_ok=True)
    assert ioe("revoke", *AT, "valve")["bulletin"] == 3
    mesh.settle()
    assert [each["number"] for each in mesh.events_of("conflicting_bulletin")] == [3]
    assert set(mesh.all_send(Sensor.reading)[1]) == {VALVE, EARLY, GONE}
    ioe("bulletin", *AT)
    mesh.settle()
    assert [each["ids"] for each in mesh.events_of("shorter_bulletin")] == [["early", "gone"]]
    mesh.start()
    for make in (Sensor.reading, Sensor.report):
        assert mesh.all_send(make)[1] == dict.fromkeys((VALVE, EARLY, GONE), "revoked")
    done = ioe("recover", *AT, "state")
    assert (done["revoked"], done["new_keys"]) == (["early", "gone"], ["group"])
    assert refused_by_a_new_gateway(mesh) == {VALVE, EARLY, GONE}


def test_a_gateway_keeps_one_bulletin_of_a_sound_history(mesh):
    first = Path("fleet/public/bulletin.ioe").read_bytes()
    for name in ("pump", "valve"):
        ioe("revoke", *AT, name)
        mesh.settle()
    mesh.send({EARLY: first})
    (kept,) = Path("state/bulletins").iterdir()
    assert files.read_records(kept)[0] == Path("fleet/public/post-quantum.ioe").read_bytes()
    assert mesh.events_of("conflicting_bulletin") == mesh.events_of("shorter_bulletin") == []
    kept.write_bytes(kept.read_bytes()[:-1])
    with pytest.raises(Unavailable, match="damaged"):
        mesh.start()


def test_recovery_takes_only_its_own_bulletins_and_a_sound_clock(mesh):
    ioe("init", "other")
    Path("empty").mkdir()
    lose_the_disk()
    for path in ("other/public/bulletin.ioe", "empty", "missing", "some.csv"):
        assert failure(*RECOVER, path)[0] == 2
    for seconds in (-DAY, 3651 * DAY):
        mesh.clock.pass_time(seconds)
        assert reason(*RECOVER) == (2, "clock")
    assert reason("bulletin", *AT) == (3, "behind")
    ioe(*RECOVER, "--clock-is-right")


def test_a_recovery_that_is_interrupted_issues_nothing_and_finishes(mesh, monkeypatch):
    live_on(mesh)
    ioe("rollover", "authority", *AT)
    mesh.settle()
    commit = Authority.commit
    for step in count():
        commits = count()

        def interrupted(authority, rows, step=step, commits=commits):
            if next(commits) == step:
                raise KeyboardInterrupt
            commit(authority, rows)

        lose_the_disk()
        with monkeypatch.context() as patch:
            patch.setattr(Authority, "commit", interrupted)
            if attempt(*RECOVER).code == 0:
                break
        assert reason("bulletin", *AT) == (3, "behind")
        ioe(*RECOVER)
        issued = ioe("inspect", "fleet/public/bulletin.ioe")
        assert (len(issued["revoked"]), issued["revoked_members"]) == (2, 2)
        assert issued["listed_keys"] == {"authority": 3, "group": 2}
    assert step > 4
