# SPDX-License-Identifier: Apache-2.0
"""Fleets that rest on no classical key: with pqid alone, mixed, and moving over in the field."""

import shutil
import time
from pathlib import Path

import pytest

from host.fleet.test_shell import Shell
from ioe import Error, Policy, bulletin
from ioe._authority.authority import Authority, Key, put
from ioe._core import constant, lib
from ioe._device import flash_image
from ioe._device.mcumgr import _unquoted
from ioe._device.shell import Console, ShellRefusal
from ioe._files import bulletins, files, records
from ioe._files.failures import Unavailable
from ioe._files.records import Kind
from stored import record
from support.nodes import Sensor, outcome
from tool.cli import PASSPHRASE, attempt, enrol, failure, ioe, reason, spawn
from tool.mesh import BRIDGE, DAY, Clock, Mesh, sensor_with
from tool.star import AT, MAY_COMMAND, RENEW, Star

# What the default firmware takes with ML-DSA-44.
LONG = 8960
PUMP, VALVE, SECOND_ISSUER = 1, 2, lib.IOE_HANDLE_POST_QUANTUM_ISSUER
ROOT, MOVE = ("--root", "root"), ("rollover", "post-quantum", *AT)
CLASSICAL, POST_QUANTUM = Path("fleet/public/bulletin.ioe"), Path("fleet/public/post-quantum.ioe")
STORED = Path(__file__).parents[1] / "stored/version-1"
BOTH = pytest.mark.parametrize("schemes", ["pqid", "cls,gsc,idka,pqid"])


@pytest.fixture(autouse=True)
def clock(desk, monkeypatch):
    for name in ("ROOT", "NEW_ROOT", "NEW"):
        monkeypatch.setenv(f"IOE_{name}_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr(time, "time_ns", lambda: int(time.time() * 1e9))
    return Clock(monkeypatch)


def node(name, size=LONG):
    held = files.read_records(Path(f"keys/{name}.keys"))
    made = Sensor(held, lambda: time.monotonic(), message_max=size)
    made.config["command_rights"] = MAY_COMMAND
    return made.start()


def found(schemes, *options):
    ioe("init", "fleet", "--schemes", schemes, *options)
    enrol("pump", "valve")
    enrol("boss", options=("--rights", MAY_COMMAND))


@pytest.fixture
def make_mesh(clock):
    """`pump` is post-quantum, and `valve` is classical if the fleet has cls."""
    made = []

    def make(size=LONG):
        has_cls = "cls" in Authority(Path("fleet")).schemes
        valve = sensor_with("keys/valve.keys") if has_cls else node("valve", size)
        made.append(mesh := Mesh({PUMP: node("pump", size), VALVE: valve}, clock, size))
        mesh.start()
        live(mesh)
        return mesh

    yield make
    for each in made:
        each.stop()


def live(mesh, seconds=60):
    """Each node sends what has become due."""
    for _ in range(3):
        mesh.clock.pass_time(seconds)
        mesh.settle()
        for address, sensor in mesh.sensors.items():
            for *_, message in sensor.flush():
                mesh.send({address: message})


def heard(mesh):
    """Whose readings the gateway takes."""
    return sorted(line["id"] for line in mesh.all_send(Sensor.reading)[0])


def renew_all(mesh):
    live(mesh, DAY)
    renewed = sorted(each["id"] for each in ioe(*RENEW, "--late")["renewed"])
    live(mesh)
    return renewed


def number():
    return bulletins.order(CLASSICAL.read_bytes())[1]


def all_is_well(mesh):
    live(mesh)
    assert {each.chip.status.bulletin for each in mesh.sensors.values()} == {number()}
    assert mesh.sensors[PUMP].chip.status.is_post_quantum
    assert heard(mesh) == ["pump", "valve"]
    assert not mesh.events_of("ignored") + mesh.events_of("too_long") + mesh.events_of("unsent")


def gateway_says(bundle, state):
    return spawn("gateway", "--bundle", bundle, "--state", state).communicate("")[1]


def command(*options, key="keys/boss.keys", text="open"):
    return ioe("command", "--key", key, "--text", text, *options)


def test_a_fleet_of_pqid_alone_has_no_classical_key():
    found("pqid", *ROOT)
    ioe("export", *AT, "--out", "bundle")
    (authority := Authority(Path("fleet"))).unlock(PASSPHRASE)
    held = [e for key in authority.all_keys() for e in (*key.public, *authority.secrets_of(key))]
    for path in ("bundle", "keys/pump.keys", "fleet/public/trust.ioe"):
        held += [each for each in files.read_records(Path(path)) if each[0] != Kind.ORIGIN]
    assert {each[2] for each in held} == {lib.IOE_PQID_MLDSA44_MLKEM768}
    assert not POST_QUANTUM.exists()


@BOTH
def test_readings_commands_and_a_revocation(make_mesh, schemes):
    found(schemes, *ROOT)
    all_is_well(mesh := make_mesh())
    mesh.sensors[VALVE].node.config.command_rights = MAY_COMMAND
    command("--all", "--out", "inbox")
    live(mesh)
    assert [each.payloads("command") for each in mesh.sensors.values()] == [[b"open"]] * 2
    assert len(mesh.events_of("command")) == 1
    assert sorted(each["id"] for each in mesh.events_of("command_taken")) == ["pump", "valve"]
    to_valve = {len(p.body) > 1024 for p in mesh.sent_down if p.address == VALVE}
    assert max(to_valve) == (schemes == "pqid")

    rows = ioe("status", *AT, "--state", "state", "pump", "valve")["devices"]
    assert [(each["key"], each["bulletin"]) for each in rows] == [("latest", number())] * 2
    signers = mesh.ledger.db.execute("SELECT count(*) FROM signers").fetchone()[0]
    assert signers == (0 if schemes == "pqid" else 2)
    ioe("revoke", *AT, "pump")
    mesh.settle()
    assert mesh.all_send(Sensor.reading)[1] == {PUMP: "revoked"}
    ioe("revoke", *AT, "ioe-gateway")
    with pytest.raises(Unavailable, match="replaced"):
        mesh.settle()


@BOTH
@pytest.mark.parametrize("frame_size", [None, 200])
def test_on_a_link_that_cannot_broadcast(clock, schemes, frame_size):
    found(schemes, *ROOT)
    pump = (star := Star(clock, frame_size)).remote("pump", message_max=LONG)
    assert (pump.signs(), star.texts()) == ("ok", ["21.5"])
    # It has forgotten which form the device obeys.
    star.start()
    command("--to", "pump", "--out", "inbox")
    for _ in range(3):
        star.settle(60)
        pump.wake()
        pump.signs()
    assert (pump.payloads("command"), star.told("command_taken")) == ([b"open"], ["pump"])
    star.stop()


@pytest.mark.parametrize("schemes", ["pqid-mldsa65-mlkem768", "cls,pqid-mldsa65-mlkem768"])
def test_a_bulletin_fits_the_firmware_of_its_suite(schemes):
    ioe("init", "fleet", "--schemes", schemes, *ROOT)
    enrol(
        *(names := [f"never-installed-{n}" for n in range(45)]),
        options=("--schemes", schemes[:3] if "," in schemes else "pqid"),
    )
    ioe("revoke", *AT, *names)
    most = 12032 if "," in schemes else 11520
    assert most - 500 < len(Authority(Path("fleet")).setting("bulletin")) <= most
    if "," in schemes:
        assert len(CLASSICAL.read_bytes()) <= 1024
        enrol(*(names := [f"more-{n}" for n in range(150)]), options=("--schemes", "cls"))
        ioe("revoke", *AT, *names)
        assert ioe("bulletin", *AT, "--max-bytes", 2048)["bytes"] > 1024
        assert len(POST_QUANTUM.read_bytes()) <= most


@BOTH
@pytest.mark.parametrize("what", ["gateway", "login", "bulletin", "root", "all"])
def test_every_rollover(make_mesh, schemes, what):
    found(schemes, *ROOT)
    mesh = make_mesh()
    options = {"root": (*ROOT, "--new-root", "next"), "bulletin": ROOT, "all": ROOT}.get(what, ())
    ioe("rollover", what, *AT, *options)
    mesh.start()
    if what in ("login", "all"):
        assert renew_all(mesh) == ["pump", "valve"]
    all_is_well(mesh)
    # A second bulletin of the overlap, and a device that is enrolled in it.
    enrol("late")
    ioe("bulletin", *AT)
    all_is_well(mesh)
    (late := node("late").chip).take_bulletin(Authority(Path("fleet")).setting("bulletin"))
    ioe("rollover", "bulletin" if what == "all" else what, "--finish", "--force", *AT)
    late.take_bulletin(Authority(Path("fleet")).setting("bulletin"))
    mesh.start()
    all_is_well(mesh)
    ioe("rollover", "bulletin", *AT, "--root", "next" if what == "root" else "root")
    all_is_well(mesh)


def test_a_further_gateway_and_a_twin_without_cls(make_mesh):
    found("pqid")
    mesh = make_mesh()
    own = Path("state/announcement.ioe").read_bytes()
    assert mesh.gateway.gateway.core.has_made(own, b"ioe-gateway")
    assert not mesh.gateway.gateway.core.has_made(own[:-1] + bytes([own[-1] ^ 1]), b"ioe-gateway")
    ioe("export", *AT, "--gateway", "north", "--out", "north.ioe")
    mesh.settle()
    assert "end: accepted 0" in gateway_says("north.ioe", "north")
    assert ioe("inspect", "north/announcement.ioe")["id"] == "ioe-gateway/north"
    assert mesh.sensors[PUMP].hear(9, Path("north/announcement.ioe").read_bytes()) == "ok"


def test_the_command_signs_and_verifies_a_reading(make_mesh):
    found("pqid")
    mesh = make_mesh()
    Path("note").write_text("21.5")
    reading = ("--reading", "state/announcement.ioe", "--counter", 1)
    ioe("sign", "note", "--key", "keys/boss.keys", *reading, "--out", "reading")
    (line,), _ = mesh.send({PUMP: Path("reading").read_bytes()})
    opened = ioe("open", "reading", "--bundle", "bundle")
    assert (opened["text"], opened["receipt"]) == ("21.5", line["receipt"])
    assert reason("verify", "reading", *AT, "--ad", "other") == (1, "forged")
    ioe("revoke", *AT, "boss")
    assert (
        reason("verify", "reading", "--bundle", "bundle", "--bulletin", CLASSICAL)[1] == "revoked"
    )


def test_a_thief_of_every_classical_key_changes_nothing(make_mesh):
    """D13."""
    found("cls,gsc,idka,pqid", *ROOT)
    all_is_well(mesh := make_mesh())
    shutil.copytree("fleet", "stolen")
    shutil.copy("fleet/public/trust.ioe", "trust.ioe")
    pump, valve = mesh.sensors.values()
    provider, before = pump.chip.export(lib.IOE_HANDLE_PROVIDER), number()
    stolen = ("--authority", "stolen")
    ioe("revoke", *stolen, "pump")
    ioe("bulletin", *stolen, "--providers")
    for what in (("login",), ("gateway",), ("bulletin", *ROOT)):
        ioe("rollover", *what, "--now", *stolen)
    forged = Path("stolen/public/bulletin.ioe").read_bytes()
    # It may wrap that in a post-quantum bulletin of its own key.
    key, _ = bulletin.keygen(lib.IOE_PQID_MLDSA44_MLKEM768)
    wrapped = bulletin.issue(key, Policy(int(time.time())), 99)

    assert "ok" not in {pump.hear(BRIDGE, each) for each in (forged, wrapped)}
    classical = sensor_with("keys/valve.keys")
    assert [classical.hear(BRIDGE, each) for each in (CLASSICAL.read_bytes(), forged)] == ["ok"] * 2
    Path("inbox/forged.ioe").write_bytes(forged)
    mesh.send({9: forged})
    mesh.settle()
    assert [each["file"] for each in mesh.events_of("ignored")] == ["inbox/forged.ioe"]
    assert mesh.gateway.gateway.take([({}, forged)])[0].reason == "mismatch"
    Path("forged.ioe").write_bytes(forged)
    assert failure("verify", "forged.ioe", "--bundle", "trust.ioe")[0] == 1
    assert failure("verify", CLASSICAL, "--bundle", "trust.ioe", "--bulletin", "forged.ioe")[0] == 2
    assert "only the classical" in failure("recover", *AT, "forged.ioe")[1]["cause"]

    # The gateway's cls key, and a sender's.
    mesh.clock.pass_time(60)
    announced = mesh.gateway.gateway.core.announcement(constant("ADDRESSED") + BRIDGE)
    ordered = bytes.fromhex(command("--all")["hex"][0])
    assert (valve.hear(BRIDGE, announced), records.is_post_quantum(ordered)) == ("ok", False)
    assert "ok" not in {pump.hear(BRIDGE, each) for each in (announced, ordered)}
    assert (pump.chip.status.bulletin, pump.chip.export(lib.IOE_HANDLE_PROVIDER)) == (
        before,
        provider,
    )
    assert (mesh.gateway.gateway.core.bulletin_number, heard(mesh)) == (before, ["pump", "valve"])


@BOTH
@pytest.mark.parametrize("lost", [(), ("bulletin",), ("root", "finish"), ("login",)])
def test_a_backup_is_recovered(make_mesh, schemes, lost):
    found(schemes, *ROOT)
    mesh, root = make_mesh(), "next" if "root" in lost else "root"
    ioe("backup", *AT, "backup")
    ioe("revoke", *AT, "boss")
    options = {"root": (*ROOT, "--new-root", "next"), "bulletin": ROOT}
    for what in lost[:1]:
        ioe("rollover", what, *AT, *options.get(what, ()))
        mesh.start()
        live(mesh)
    if "finish" in lost:
        Path("backup").unlink()
        ioe("backup", *AT, "backup")
        ioe("rollover", "root", "--finish", *AT)
    live(mesh)
    shutil.rmtree("fleet")
    ioe("restore", "backup", "fleet")
    ioe("recover", *AT, "state", "--root", root)
    assert ioe("list", *AT)[0]["status"] == "revoked"
    mesh.start()
    if lost == ("login",):
        assert renew_all(mesh) == ["pump", "valve"]
    all_is_well(mesh)


@pytest.fixture
def released(clock, monkeypatch):
    """A mixed fleet as the last release founded it."""
    with monkeypatch.context() as patch:
        patch.setattr("ioe._authority.founding._bulletin_suites", lambda suites: [suites["cls"]])
        found("cls,gsc,idka,pqid", *ROOT)
    forget_login_keys()


def forget_login_keys():
    (authority := Authority(Path("fleet"))).unlock(PASSPHRASE)
    (key,) = authority.gateways()
    held = [each for each in authority.secrets_of(key) if each[0] != Kind.LOGIN_KEY]
    put(authority.db, [Key.seal(authority.vault, key.purpose, key.number, key.public, held).row])


def test_a_released_fleet_moves_over(released, make_mesh):
    mesh = make_mesh()
    pump = mesh.sensors[PUMP].chip
    assert (heard(mesh), pump.status.is_post_quantum) == (["pump", "valve"], False)
    shutil.copy("bundle", "old.bundle")
    ioe("backup", *AT, "backup")
    assert "--new-root" in failure(*MOVE, *ROOT)[1]["fix"]
    assert failure(*MOVE, "--new-root", "next")[0] == 2
    assert ioe(*MOVE, *ROOT, "--new-root", "next")["not_renewed"] == 3
    assert "current root" in failure("rollover", "bulletin", *AT, *ROOT)[1]["cause"]
    # A gateway goes on with its old bundle until it is given a new one.
    live(mesh)
    assert (heard(mesh), pump.status.bulletin) == (["pump", "valve"], number())
    mesh.start()
    assert renew_all(mesh) == ["pump"]
    ioe("bulletin", *AT)
    all_is_well(mesh)
    (progress,) = ioe("status", *AT, "--state", "state")["rollovers"]
    assert (progress["key"], progress["issued"], progress["in_use"]) == ("post-quantum", 1, 1)
    assert '"boss", "valve"' in failure(*MOVE, "--finish")[1]["cause"]
    assert not ioe(*MOVE, "--finish", "--force")["overlapping"]
    assert ioe(*MOVE)["bulletin"] == number() == ioe(*MOVE, "--finish")["bulletin"]
    ioe("rollover", "bulletin", *AT, "--root", "next")
    all_is_well(mesh)
    mesh.stop()
    assert "before those" in gateway_says("old.bundle", "state")

    shutil.rmtree("fleet")
    ioe("restore", "backup", "fleet")
    assert "moved over after" in failure("recover", *AT, "state")[1]["cause"]
    ioe("recover", *AT, "state", "--root", "next")
    mesh.start()
    all_is_well(mesh)


def test_what_version_1_stored_moves_over(clock, monkeypatch):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    monkeypatch.setenv("IOE_PASSPHRASE", record.PASSPHRASE)
    clock.pass_time(max(0, Authority(Path("fleet")).now() - time.time()))
    ioe("bulletin", *AT, "--clock-is-right")
    assert ioe(*MOVE, "--new-root", "root")["not_renewed"] == 1
    shutil.rmtree("state/requests")
    mesh = Mesh({PUMP: (pump := node("pump"))}, clock, LONG)
    mesh.start()
    live(mesh, DAY)
    assert [each["id"] for each in ioe(*RENEW, "--id", "pump")["renewed"]] == ["pump"]
    live(mesh)
    ioe(*MOVE, "--finish")
    live(mesh)
    assert (pump.chip.status.is_post_quantum, pump.chip.status.bulletin) == (True, number())
    assert heard(mesh) == ["pump"]
    assert reason("open", *AT, "stolen.ioe") == (1, "revoked")
    mesh.stop()


def test_a_released_fleet_of_pqid_alone_gets_its_gateway(make_mesh):
    found("pqid")
    forget_login_keys()
    ioe("export", *AT, "--out", "bundle")
    assert "rollover post-quantum" in gateway_says("bundle", "state")
    assert not ioe(*MOVE)["overlapping"]
    all_is_well(make_mesh())


def test_a_fleet_without_pqid_cannot_move_over():
    ioe("init", "fleet", "--schemes", "cls")
    assert "no pqid" in failure(*MOVE)[1]["cause"]


class Port(Console):
    """The fleet core's own shell, as firmware with fewer schemes or handles."""

    line_option = "the line"

    def __init__(self, lacks=(), handles=19, line=20000):
        self.shell, self.lacks = Shell(size=LONG), lacks
        self.shell.state.handles, self.shell.state.line_max = handles, line

    def run(self, command, starts_with=""):
        words = command.removeprefix("ioe ").removeprefix("enrol ").split()
        try:
            lines = self.shell(*(_unquoted(each).decode() for each in words))
        except Error as error:
            raise ShellRefusal(command, str(error)) from None
        return [" ".join(e for e in line.split() if e not in self.lacks) for line in lines]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


@pytest.mark.parametrize(
    ("schemes", "firmware", "is_post_quantum", "warning"),
    [
        ("pqid", {}, True, ""),
        ("pqid", {"line": 10240}, True, "too long"),
        ("cls,pqid", {}, True, ""),
        ("cls,pqid", {"lacks": ["cls"], "handles": 17}, True, ""),
        ("cls,pqid", {"handles": 17}, False, "CONFIG_IOE_SERVICE_KEYS"),
        ("cls,pqid", {"lacks": ["pqid"], "handles": 8}, False, ""),
    ],
)
@pytest.mark.parametrize("way", ["port", "station"])
def test_enrolment_over_a_port(monkeypatch, way, schemes, firmware, is_post_quantum, warning):
    ioe("init", "fleet", "--schemes", schemes, *ROOT)
    port = Port(**firmware)
    for module in ("enrol", "station"):
        monkeypatch.setattr(f"ioe._cli.{module}.open_console", lambda *_: port)
    steps = ("enrol", *AT, "--port", "port", "--id", "pump")
    if way == "station":
        folders = ("--requests", "requests", "--answers", "answers")
        steps = ("station", "--trust", "fleet/public/trust.ioe", *steps[3:], *folders)
        assert [ioe(*steps)["state"] for _ in "12"] == ["requested", "waiting"]
        ioe("enrol", *AT, "--requests", "requests", "--out", "answers")
    for options in ((), ("--lock",)):
        result = attempt(*steps, *options)
        assert (result.code, "warning" in result.errors) == (0, bool(warning)), result.errors
        assert warning in result.errors
    chip = port.shell.chip
    assert (chip.status.is_post_quantum, bool(chip.status.bulletin)) == (
        is_post_quantum,
        warning != "too long",
    )
    ioe("rollover", "bulletin", *AT, *ROOT)
    *_, longest = forms = bulletins.forms_of(Authority(Path("fleet")).setting("bulletin"))
    chip.take_bulletin(longest if is_post_quantum else forms[0])


@BOTH
def test_an_image_and_shell_commands_make_a_post_quantum_device(schemes):
    found(schemes, *ROOT)
    ioe("rollover", "root", *AT, *ROOT, "--new-root", "next")
    ioe("export", *AT, "--out", "bundle")
    ioe("bulletin", *AT)
    chips = []
    for source in ("keys/pump.keys", "bundle"):
        image, size = Path(f"{len(chips)}.bin"), ("--size", "0x10000") * (source == "bundle")
        ioe("emit", source, "--format", "bin", "--out", image, *size)
        _, contents = flash_image.read(image.read_bytes())
        assert contents.bulletin == CLASSICAL.read_bytes()
        port = Port()
        for line in ioe("emit", source, "--format", "shell")["text"].splitlines():
            port.run(line)
        assert port.shell.chip.export(lib.IOE_HANDLE_LOGIN_AUTHORITY) in contents.keys.values()
        assert (SECOND_ISSUER in contents.keys) == (schemes != "pqid")
        chips.append(port.shell.chip)
    ioe("bulletin", *AT)
    for chip in chips:
        assert chip.status.is_post_quantum
        assert outcome(chip.take_bulletin, Authority(Path("fleet")).setting("bulletin")) == "ok"


def test_a_header_and_a_small_partition():
    found("cls,gsc,idka,pqid")
    header = ioe("emit", "keys/pump.keys", "--format", "c")["text"]
    assert header.index("IOE_ENROLLED_BULLETIN") < header.index("IOE_HANDLE_POST_QUANTUM_ISSUER")
    result = attempt("emit", "keys/pump.keys", "--format", "bin", "--size", "0x4000", "--out", "a")
    assert "stays classical" in result.errors
    assert SECOND_ISSUER not in flash_image.read(Path("a").read_bytes())[1].keys
