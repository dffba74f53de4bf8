# SPDX-License-Identifier: Apache-2.0
"""Both ends of the CoAP link, with no elliptic curve, on a path that loses datagrams."""

import select
import socket
import subprocess
from collections import Counter
from pathlib import Path
from threading import Event, Thread
from unittest.mock import Mock

from ioe._gateway.coap import serve
from ioe._gateway.hub import Offer

PATH, SERVER = ("127.0.0.1", 56833), ("127.0.0.1", 56834)
# In each direction.
LOSS_PERIOD = 20


def carry(path, lost):
    """Gives each of the device's ports one of its own at the server, as a NAT does."""
    outside, counts = {}, Counter()
    while True:
        near = select.select([path, *outside.values()], [], [])[0][0]
        datagram, source = near.recvfrom(2048)
        kind = "request" if near is path else "response"
        counts[kind] += 1
        if counts[kind] % LOSS_PERIOD == 0:
            lost.append(kind)
        elif near is path:
            if source not in outside:
                outside[source] = socket.socket(type=socket.SOCK_DGRAM)
                outside[source].connect(SERVER)
            outside[source].send(datagram)
        else:
            path.sendto(datagram, next(key for key in outside if outside[key] is near))


def test_the_longest_mldsa65_message_goes_up_and_down_through_loss(request, tmp_path):
    taken, lost, is_listening = [], [], Event()
    hub = Mock()
    hub.gateway.tell = lambda _: is_listening.set()
    hub.take = lambda batch: [taken.append(message) for _, message in batch]
    hub.offer_for = lambda _: Offer(taken[0][::-1], None, b"etag")
    Thread(target=serve, args=[hub, *SERVER, Mock(waiting=list)], daemon=True).start()
    assert is_listening.wait(60)
    path = socket.socket(type=socket.SOCK_DGRAM)
    path.bind(PATH)
    Thread(target=carry, args=[path, lost], daemon=True).start()

    program = Path(request.config.getoption("--build-dir")).resolve() / "zephyr/zephyr.exe"
    with subprocess.Popen([program], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as device:
        end = next((line for line in device.stdout if line.startswith("Ended")), None)
        device.kill()
    assert end == "Ended: 12032 of 12032 bytes are right\n"
    assert taken == [bytes(i % 251 for i in range(12032))]
    assert set(lost) == {"request", "response"}
