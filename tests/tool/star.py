# SPDX-License-Identifier: Apache-2.0
"""Real nodes on links that cannot broadcast, and a gateway in this process for them."""

import json
import shutil
import time
from collections import defaultdict, deque
from pathlib import Path
from random import Random

from ioe._cli.common import read_bundle
from ioe._core import ffi
from ioe._files import files
from ioe._fleet import TO_GATEWAY
from ioe._gateway.gateway import Gateway
from ioe._gateway.hub import Hub
from ioe._gateway.ledger import Ledger
from ioe._gateway.relay import relay_for
from support.nodes import Sensor, outcome
from tool.cli import ioe

AT, MAY_COMMAND = ("--authority", "fleet"), 4
RENEW = ("renew", *AT, "--requests", "state/requests", "--out", "inbox")


class Remote(Sensor):
    """Its network has `send(address, frame)`, and `receive(address)`, which may give None."""

    def __init__(self, name, network, frame_size=None, **sizes):
        held = files.read_records(Path(f"keys/{name}.keys"))
        super().__init__(held, lambda: time.monotonic(), **sizes)
        self.address, self.network, self.frame_size, self.sent = name, network, frame_size, []
        self.link, self.config = {}, {"command_rights": MAY_COMMAND, "is_compact": True}
        self.start()

    def start(self):
        if self.frame_size:
            kept = [
                self.chip.callback("ioe_frames_config", "exchange", self._exchange),
                ffi.NULL,
                self.frame_size,
                ffi.new("uint8_t[]", 2 * self.sizes["message_max"]),
                2 * self.sizes["message_max"],
            ]
            self.frames = ffi.new("struct ioe_frames *")
            self.kept = kept, ffi.new("struct ioe_frames_config *", kept)
            self.chip.run("frames_open", self.frames, self.kept[1])
            self.config["link"] = ffi.addressof(self.frames, "link")
        return super().start()

    def wake(self):
        """From a deep sleep, which leaves only the flash."""
        self.chip.restart()
        self.config["has_woken"] = True
        self.start()

    def _send(self, frame):
        self.sent.append(frame)
        self.network.send(self.address, frame)

    def _exchange(self, _, up, down, length):
        self._send(bytes(ffi.buffer(up.data, up.len)))
        frame = self.network.receive(self.address) or b""
        assert max(len(frame), up.len) <= self.frame_size
        down[0 : len(frame)], length[0] = frame, len(frame)
        return 0

    def settle(self):
        if self.frame_size:
            self._tick().run("frames_poll", self.frames, self.node.state)
            return
        while True:
            for *_, message in self.flush():
                self._send(message)
            if (message := self.network.receive(self.address)) is None:
                return
            self.hear(0, message)

    def does(self, call, *arguments):
        """The call's outcome, once all that follows from it has happened."""
        result = outcome(self.call, call, *arguments)
        self.settle()
        return result

    def signs(self, payload=b"21.5"):
        return self.does("send_reading", TO_GATEWAY, payload)

    def seals(self, payload=b"21.5"):
        return self.does("send_sealed", payload)


class Star:
    """With `lag`, a downlink misses the uplink that caused it, as at a LoRaWAN network server."""

    def __init__(self, clock, frame_size=None, lag=False, loss=0.0):
        self.clock, self.frame_size, self.lag, self.loss = clock, frame_size, lag, loss
        self.lines, self.events, self.ledger, self.chance = [], [], None, Random(1)
        self.queues, self.is_deaf, self._ready = defaultdict(deque), False, {}
        self.start()

    def start(self, ad=b""):
        self.stop()
        if not Path("bundle").exists():
            ioe("export", *AT, "--out", "bundle")
            files.make_folder(Path("inbox"))
        self.clock.pass_time(1)
        self.ledger = Ledger(Path("state"))
        self.ledger.db.execute("PRAGMA synchronous = OFF")
        trust, tell = read_bundle(Path("bundle")), self.events.append
        self.hub = Hub(Gateway(trust, self.ledger, self._write, tell, Path("inbox"), ad), "test")
        self.relay = relay_for(self.hub, self.frame_size)
        self.settle()

    def stop(self):
        if self.ledger:
            self.ledger.close()

    def _write(self, text):
        self.lines += map(json.loads, text.splitlines())

    def _exchange(self, uplinks):
        for address, frame in self.relay.exchange(uplinks):
            self.queues[address] += [] if self.is_deaf else [frame]

    def settle(self, seconds=1):
        shutil.copytree("fleet/public", "inbox", dirs_exist_ok=True)
        self.clock.pass_time(seconds)
        self.hub.keep_up()
        self._exchange([])

    def send(self, address, frame):
        self._ready[address] = False
        if self.chance.random() >= self.loss:
            self._ready[address] = bool(self.queues[address]) or not self.lag
            self._exchange([(address, frame)])

    def receive(self, address):
        if self.queues[address] and (self._ready.get(address) or not self.frame_size):
            frame = self.queues[address].popleft()
            return frame if self.chance.random() >= self.loss else None
        return None

    def remote(self, name, **sizes):
        (made := Remote(name, self, self.frame_size, **sizes)).settle()
        return made

    def texts(self):
        """Of the new lines."""
        lines, self.lines = self.lines, []
        return [each["text"] for each in lines]

    def told(self, event, member="id"):
        found = [each[member] for each in self.events if each["event"] == event]
        self.events[:] = [each for each in self.events if each["event"] != event]
        return found

    def verdict_on(self, message, address="elsewhere"):
        return getattr(self.hub.take([(address, message)])[0], "reason", "accepted")
