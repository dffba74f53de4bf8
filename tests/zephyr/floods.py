# SPDX-License-Identifier: Apache-2.0
"""What a neighbour who sends as fast as the link allows does to an honest reading."""

from contextlib import contextmanager
from statistics import median

ANY_GATEWAYS = {
    "queries": bytes([0x6C, 1, 1, 0, 0, 0, 0, 0]),
    "bytes of no type": bytes(1),
    "200 such bytes": bytes(200),
}


@contextmanager
def flooding(flooder, junk):
    """By the test commands, which take a new address for each flood."""
    flooder.run(f"test flood 1 {junk.hex()}")
    yield
    flooder.run("test flood 0")
    # Its last message is still to be confirmed.
    flooder.network.wait(10)


def check_floods(sensor, flood, floods, read, readings=5):
    """`flood(junk)` is a context in which the flood lasts.

    `read(text)` has the sensor start a reading, and returns when the gateway has it.
    """
    network = sensor.network

    def latency(name):
        times = []
        for number in range(readings):
            network.wait(0.5)
            start = network.seconds
            read(f"21.{number}C")
            times.append(network.seconds - start)
            assert sensor.finish() == "ok"
        print(f"A reading, under {name}: median {median(times):.2f} s, worst {max(times):.2f} s")
        return median(times)

    quiet = latency("no flood")
    for name, junk in floods.items():
        with flood(junk):
            network.wait(15)
            assert latency(name) <= 3 * quiet
