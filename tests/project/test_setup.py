# SPDX-License-Identifier: Apache-2.0
"""The set-up scripts, with stand-ins for the programs that would install or download."""

import os
import subprocess
from pathlib import Path

from lab.checkout import ROOT


def run_script(tmp_path, stand_ins, *command):
    (tmp_path / "bin").mkdir()
    for name, body in stand_ins.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    environment = os.environ | {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "CARGO_HOME": str(tmp_path),
    }
    script, *arguments = command
    return subprocess.run(
        [ROOT / "tools/setup" / script, *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def test_a_missing_package_is_named_before_anything_is_installed(tmp_path):
    stand_ins = {"ninja": "exit 127", "apt-get": 'echo "ran apt-get $*"', "sudo": '"$@"'}
    result = run_script(tmp_path, stand_ins, "packages.sh", "build")
    announcement = result.stdout.split("ran apt-get")[0]
    assert "ninja-build" in announcement
    assert "cmake" not in result.stdout
    if "Debian GNU/Linux 12" in Path("/etc/os-release").read_text():
        assert result.stdout.endswith("--no-install-recommends ninja-build\n")
    else:
        assert (result.returncode, announcement) == (1, result.stdout)


def test_a_crate_with_another_checksum_is_not_unpacked(tmp_path):
    cache = tmp_path / "registry/cache/any"
    cache.mkdir(parents=True)
    (cache / "name-1.0.crate").write_bytes(b"something else")
    arguments = "name", "1.0", "0" * 64, "folder", tmp_path / "deps/name"
    result = run_script(tmp_path, {"cargo": "true"}, "crate.sh", *arguments)
    assert result.returncode == 1
    assert "pinned SHA-256" in result.stdout
    assert list((tmp_path / "deps").iterdir()) == []
