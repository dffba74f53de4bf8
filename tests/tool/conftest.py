# SPDX-License-Identifier: Apache-2.0
import time
from pathlib import Path

import pytest

from simulation.story import Story
from support import nodes
from tool.cli import PASSPHRASE, enrol, ioe
from tool.mesh import Clock
from tool.star import MAY_COMMAND, Star


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """An empty folder to work in, and the passphrase."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("IOE_AUTHORITY", raising=False)
    # Stretching it in full would take most of the tests' time. Separate processes still do.
    monkeypatch.setattr("ioe._authority.vault.MEMORY", 64)
    monkeypatch.setattr("ioe._research._is_allowed", False)


@pytest.fixture
def fleet(desk):
    """The authority `fleet`, the devices `pump` and `valve` in `keys`, and the file `note`."""
    ioe("init", "fleet")
    enrol("pump", "valve")
    Path("note").write_bytes(b"21.5 C")


@pytest.fixture
def crew(desk):
    """The same with no logins, and with `boss`, who may command, and `clerk`, who may not."""
    ioe("init", "fleet", "--schemes", "cls,gsc,idka")
    enrol("pump", "pump-2", "valve")
    enrol("boss", options=("--rights", MAY_COMMAND + 1))
    enrol("clerk", options=("--rights", 3))


@pytest.fixture
def make_star(crew, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    clock, made = Clock(monkeypatch), []
    # Commands are dated by it.
    monkeypatch.setattr(time, "time_ns", lambda: int(time.time() * 1e9))
    yield lambda **options: (made.append(Star(clock, **options)), made[-1])[1]
    for each in made:
        each.stop()


@pytest.fixture
def star(make_star):
    return make_star()


@pytest.fixture
def story(desk, monkeypatch):
    """The simulation's fleet on a calm day: a root, two gateways, and sensors that heard both."""
    made = Story(monkeypatch, 1, nodes.sanitized())
    made.operator.deliver()
    for _ in range(2):
        made.machine.pass_time(1)
        made.network.carry()
    yield made
    for station in made.operator.stations:
        station.stop()
