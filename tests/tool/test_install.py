# SPDX-License-Identifier: Apache-2.0
"""Each way to install the package, and the manual's examples, outside the checkout."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

from lab.checkout import ROOT
from tool import manual

PROGRAMS = Path(sys.executable).parent


def run(*command, code=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture
def clone(tmp_path):
    """The working tree as a repository of its own, with nothing downloaded or built."""
    folder = tmp_path / "ioe-crypto"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *command, cwd=folder)
    return folder


def install(commands, source):
    """Runs a page's commands, but for the first, which installs the system's packages."""
    _system_packages, steps = commands.split("\n", 1)
    run("bash", "-ec", steps.replace("git+<this repository's URL>", str(source)))


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_tool_follows_the_walk_through(way, clone, tmp_path, monkeypatch):
    programs, source = tmp_path / "ioe-venv/bin", f"git+file://{clone}"
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        (source,) = tmp_path.glob("ioe-*.whl")
    install(*manual.blocks("docs/start-fleet.md", "sh"), source)
    shutil.rmtree(clone)

    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    assert str(tmp_path) in run(programs / "python", "-c", "import ioe; print(ioe.__file__)")
    assert manual.follow("docs/start-fleet.md", programs) > 8
    if way == "wheel":
        monkeypatch.delenv("LD_PRELOAD", raising=False)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        Path("study.yaml").write_text(manual.blocks("docs/start-research.md", "yaml")[0])
        assert "ioe[sim]" in run(programs / "ioe", "sim", "study.yaml", "--out", "study", code=6)
        install(*manual.blocks("docs/start-research.md", "sh"), source)
        programs = Path("ioe-venv/bin").absolute()
        assert manual.follow("docs/start-research.md", programs) == 1
        assert "short-signature" in run(programs / "ioe", "sim", "own-scheme", "--out", "own")


def test_the_operators_pages_in_their_order(monkeypatch):
    monkeypatch.setenv("IOE_ROOT_PASSPHRASE", "another one for the root")
    monkeypatch.setenv("IOE_NEW_PASSPHRASE", "and a third after the theft")
    assert manual.follow("docs/authority.md", PROGRAMS) > 8
    assert manual.follow("docs/fleet.md", PROGRAMS) > 8
    assert manual.follow("docs/recovery.md", PROGRAMS) == 5
    assert manual.follow("docs/links.md", PROGRAMS) == 4


def test_the_python_pages_examples():
    run(sys.executable, "-c", "".join(manual.blocks("docs/python.md", "python")))


def test_a_workspace_lends_its_libraries_and_west_runs_the_command(clone, tmp_path, monkeypatch):
    monkeypatch.delenv("ZEPHYR_BASE", raising=False)
    manifest = yaml.safe_load((clone / "west.yml").read_text())
    # Zephyr would have to be downloaded.
    del manifest["manifest"]["projects"][0]
    (clone / "west.yml").write_text(yaml.safe_dump(manifest))
    Path("modules/crypto").mkdir(parents=True)
    for project in manifest["manifest"]["projects"]:
        Path(project["path"]).symlink_to(ROOT / ".deps" / project["name"])

    run(sys.executable, "-m", "venv", ".venv")
    monkeypatch.setenv("PATH", f"{tmp_path}/.venv/bin:{os.environ['PATH']}")
    run("pip", "install", f"west=={version('west')}")
    run("west", "init", "-l", clone)
    assert "pip install" in run("west", "ioe", "list", code=2)
    run("pip", "install", clone)
    assert not (clone / ".deps").exists()

    assert "Created an authority" in run("west", "ioe", "init", "my fleet")
    assert run("west", "ioe", "list", "--authority", "my fleet", "--json") == "[]\n"
    assert "--gateway-name" in run("west", "ioe", "init", "--help")
    run("west", "ioe", "list", "--authority", "missing", code=3)
