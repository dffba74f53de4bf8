# SPDX-License-Identifier: Apache-2.0
"""The manual's commands that need a workspace or a device, with samples/coap on native_sim."""

import subprocess
import sys
from pathlib import Path

from command import PASSPHRASE, ioe

from tool import manual

PROGRAMS = Path(sys.executable).parent


def test_the_first_sensor_and_each_way_to_enrol_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IOE_PASSPHRASE", PASSPHRASE)
    monkeypatch.setenv("ZEPHYR_TOOLCHAIN_VARIANT", "host")
    Path("ioe-crypto").symlink_to(manual.ROOT)
    assert manual.follow("docs/start-firmware.md", PROGRAMS) == 9

    for number, commands in enumerate(manual.blocks("docs/authority.md", "sh")):
        boot = ["build/zephyr/zephyr.exe", f"--flash={number}.bin", f"--seed={number}"]
        with subprocess.Popen(boot, stdout=subprocess.PIPE, text=True) as device:
            try:
                port = device.stdout.readline().split()[-1]
                script = f"PATH={PROGRAMS}:$PATH\n{commands.replace('/dev/ttyACM0', port)}"
                subprocess.run(["bash", "-ec", script], check=True)
            finally:
                device.kill()
    listed = {each["id"]: each["status"] for each in ioe("list", "--authority", "fleet")}
    assert listed == dict.fromkeys(("pump-1", "valve-1", "valve-2"), "active")
