# SPDX-License-Identifier: Apache-2.0
"""samples/mesh_sensor, in 64 KB of an emulated nRF52840, beside a bridge that provisions it."""

import os
import subprocess
import time
from pathlib import Path

from command import AT, ioe
from deployment import MESH_KEYS

SAMPLE = Path(__file__).resolve().parents[3] / "samples/mesh_sensor"
# The first is all that an nRF52832 has. The others only shorten its waits.
OPTIONS = ("SRAM_SIZE=64", "IOE_MESH_CATCH_UP_SECONDS=2", "IOE_MESH_RENEWAL_SECONDS=10")


def test_it_is_provisioned_takes_a_bulletin_renews_and_answers_a_handshake(build):
    folder = Path(os.environ["IOE_ELF"]).parents[1] / "small"
    options = ["-DBOARD=nrf52840dk_renode", *(f"-DCONFIG_{each}" for each in OPTIONS)]
    subprocess.run(
        ["cmake", "-GNinja", "-S", SAMPLE, "-B", folder, *options], cwd=folder.parent, check=True
    )
    subprocess.run(["ninja", "--quiet", "-C", folder], check=True)

    site = build(pump=(0, 5))
    pump, (network_key, application_key) = site.pump, MESH_KEYS.split()
    site.flash(pump, "pump", expires=int(time.time()) + 864000)
    site.on(pump, f"$elf = @{folder}/zephyr/zephyr.elf")
    pump.is_starting = True
    site.on(pump, "machine Reset")
    site.bridge.run(f"provision {pump.address} {pump.expect('UUID (.*)')[1]} {network_key}")
    site.wait(10)
    site.bridge.run(f"configure {pump.address} {application_key}")

    ioe("bulletin", *AT)
    gateway = site.start_gateway()
    expires = gateway.line(type="reading", id="pump", text="21.5 C")["expires"]
    gateway.event("renewal_request", id="pump")
    ioe("renew", *AT, "--requests", "state/requests", "--out", "fleet/public", "--days", 365)
    gateway.event("renewal_sent", id="pump")
    gateway.order(id="pump", text="open")
    assert gateway.event("session", id="pump")["expires"] > expires
    gateway.event("sent", id="pump")
