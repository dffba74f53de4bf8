# SPDX-License-Identifier: Apache-2.0
"""Times one gateway and two on a backlog of readings in Mosquitto. `make broker` runs it."""

import os
import subprocess
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from ioe import cls, reading
from ioe._files import records
from ioe._files.records import Kind
from lab.checkout import BUILD
from tool.cli import PASSPHRASE, enrol, ioe, record_in, spawn
from tool.servers import Mosquitto, until
from tool.star import AT

DEVICES, READINGS = 1000, 20_000
NAMES = [f"sensor-{number}" for number in range(DEVICES)]


def start(broker, place):
    url = f"mqtt://127.0.0.1:{broker.port}/ioe/{place}"
    options = ("--bundle", f"{place}.bundle", "--state", place, "--inbox", "fleet/public")
    with Path(f"{place}.jsonl").open("w") as lines:
        process = spawn("gateway", *options, "--mqtt", url, stdout=lines, stdin=subprocess.DEVNULL)
    assert any(line.startswith("broker:") for line in process.stderr)
    return process


def stop(processes):
    for each in processes:
        each.kill()
        each.communicate()


def rate(broker, places):
    """Readings a second, from the gateways' start until their files have them all."""
    for place in places:
        ioe("export", *AT, "--gateway", place, "--out", f"{place}.bundle")
    stop([start(broker, each) for each in places])
    sender = broker.client("sensors")
    for number, name in enumerate(NAMES):
        place = places[number % len(places)]
        (epoch,) = records.numbers_in(Path(f"{place}/announcement.ioe").read_bytes(), "Q")
        signer = cls.Signer(record_in(f"keys/{name}.keys", Kind.CLS_KEY))
        for counter in range(READINGS // DEVICES):
            made = reading.sign(signer, epoch, counter, bytes(8))
            last = sender.publish(f"ioe/{place}/{name}/up", made, qos=1)
    last.wait_for_publish()
    sender.disconnect()

    def count():
        return sum(Path(f"{each}.jsonl").read_bytes().count(b"\n") for each in places)

    running, began, before = [start(broker, each) for each in places], time.monotonic(), count()
    until(lambda: count() == READINGS, lambda: time.sleep(0.25))
    seconds = time.monotonic() - began
    stop(running)
    return (READINGS - before) / seconds


def main():
    os.environ["IOE_PASSPHRASE"] = PASSPHRASE
    # Not in the temporary folder, which may be in RAM and would make every sync free.
    with tempfile.TemporaryDirectory(dir=BUILD) as folder, chdir(folder):
        ioe("init", "fleet", "--schemes", "cls")
        enrol(*NAMES)
        broker = Mosquitto()
        try:
            for places in (["alone"], ["north", "south"]):
                print(f"{' and '.join(places)}: {rate(broker, places):,.0f} readings a second")
        finally:
            broker.stop()


if __name__ == "__main__":
    main()
