# SPDX-License-Identifier: Apache-2.0
"""An authority, Mesh nodes in Renode, and `ioe gateway` on a cable to the bridge."""

import json
import os
import time
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from command import AT, ioe, start
from network import PATIENCE_SECONDS, STEP_SECONDS, Network, chance

from ioe._gateway.bridge import HEARD, SEND, SENT, Bridge, Packet

MESH_KEYS = f"{chance.randbytes(16).hex()} {chance.randbytes(16).hex()}"
OUT_OF_RANGE = (1000, 1000)
# For a post-quantum bulletin and announcement, and for those with a bulletin that is full.
BROADCAST_SECONDS, LONGEST_SECONDS = 65, 100
ELF = Path(os.environ["IOE_ELF"])
# The fleet has the schemes of the firmware.
IS_PQID = "CONFIG_IOE_PQID=y" in ELF.with_name(".config").read_text()
SCHEMES = "pqid" if IS_PQID else "cls,gsc,idka"
PARTITION = ("--address", "0xf0000", "--size", "0x10000") if IS_PQID else ()


def read_now(descriptor):
    with suppress(BlockingIOError):
        return os.read(descriptor, 65536)
    return b""


class Cable:
    """The test carries the bytes across, so that it can record and spoil them."""

    def __init__(self, node, uart):
        self.node, self.uart = node, uart
        self.computer, self.far_end = os.openpty()
        tty.setraw(self.far_end)
        os.set_blocking(self.computer, False)
        self.port, self.spoil = os.ttyname(self.far_end), lambda data: data
        self.tap, self.heard = Bridge(), []
        node.network.listen(node, uart, self.carry)

    def carry(self, data):
        self.heard += [each.body for each in self.tap.packets_in(data) if each.kind == HEARD]
        with suppress(BlockingIOError):
            os.write(self.computer, self.spoil(data))

    def poll(self):
        if data := read_now(self.computer):
            self.node.write(self.uart, self.spoil(data))


class Computer(Bridge):
    """In place of `ioe gateway`, at the other end of a bridge's cable."""

    def __init__(self, site, bridge):
        super().__init__()
        self.site, self.port, self.packets = site, site.cables[bridge].far_end, []
        os.set_blocking(self.port, False)

    def poll(self):
        for each in self.packets_in(read_now(self.port)):
            print(f"{self.site.seconds:7.2f} computer: kind {each.kind}, {len(each.body)} bytes")
            self.packets.append(each)
        if piece := self.output(self.site.seconds):
            os.write(self.port, piece)

    def kill(self):
        pass


class Flooder(Computer):
    """Sends its junk to the gateway again as soon as the radio has sent it."""

    junk, is_sending, sent = b"", False, 0

    def poll(self):
        super().poll()
        ended = sum(each.kind == SENT for each in self.packets)
        self.sent, self.is_sending = self.sent + ended, self.is_sending and not ended
        self.packets.clear()
        if self.junk and self.is_idle and not self.is_sending:
            self.send(Packet(SEND, 0, self.site.bridge.address, self.junk))
            self.is_sending = True

    @contextmanager
    def flooding(self, junk):
        self.junk, self.sent = junk, 0
        yield
        self.junk = b""
        self.site.wait_for(lambda: not self.is_sending, "the end of the flood")
        assert self.sent > 1


class Gateway:
    def __init__(self, site, cable, state, options, bundle="bundle"):
        self.site, self.unread, self.lines, self.events, self.log = site, {}, [], [], []
        place = ("--bundle", bundle, "--state", state, "--inbox", "fleet/public")
        self.process = start("gateway", *place, "--port", cable.port, *options)
        for pipe in (self.process.stdout, self.process.stderr):
            os.set_blocking(pipe.fileno(), False)

    def poll(self):
        for pipe, found in ((self.process.stdout, self.lines), (self.process.stderr, self.events)):
            data = self.unread.get(pipe, b"") + read_now(pipe.fileno())
            *complete, self.unread[pipe] = data.split(b"\n")
            for line in map(bytes.decode, complete):
                print(f"gateway: {line[:200]}", flush=True)
                found.append(json.loads(line))
                self.log += [line] * (found is self.lines)

    def _await(self, found, wanted):
        """Removes the first that has those members."""

        def find():
            match = next((each for each in found if wanted.items() <= each.items()), None)
            assert match or self.process.poll() is None
            return match

        match = self.site.wait_for(find, f"{wanted} at the gateway")
        found.remove(match)
        return match

    def line(self, **wanted):
        return self._await(self.lines, wanted)

    def event(self, name, **wanted):
        return self._await(self.events, {"event": name, **wanted})

    def order(self, **members):
        print(json.dumps(members), file=self.process.stdin, flush=True)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Site(Network):
    """Its nodes are attributes, by name. Each is blank until it is given keys and a role."""

    patience = PATIENCE_SECONDS * (3 if IS_PQID else 1)

    def __init__(self, folder, places):
        self.cables, self.gateway, self.further, self.places = {}, None, None, places
        super().__init__(folder, ELF, dict(enumerate(places.values(), 1)))
        self.boot()
        vars(self).update(zip(places, self.nodes.values(), strict=True))

    def poll(self):
        for part in filter(None, (*self.cables.values(), self.gateway, self.further)):
            part.poll()
        due = time.monotonic() + STEP_SECONDS
        super().poll()
        # The tool keeps the host's time, which the nodes must not outrun.
        time.sleep(max(0, due - time.monotonic()))

    def on_console(self, node, command):
        """Gives what `command(port)` returns, while it has the node's shell to itself."""
        self.cables["console"] = cable = Cable(node, "uart0")
        try:
            with ThreadPoolExecutor() as pool:
                running = pool.submit(command, cable.port)
                self.wait_for(running.done, "the tool")
                return running.result()
        finally:
            del self.cables["console"]
            self.listen(node, "uart0", node.hear)

    def flash(self, node, name, expires=""):
        """As a factory would, with the keys of a fleet file."""
        Path("devices.csv").write_text(f"id,expires\n{name},{expires}")
        (keys,) = ioe("enrol", *AT, "--csv", "devices.csv", "--out", "keys")["files"].values()
        image = f"{keys}.hex"
        latest = ("--bulletin", "fleet/public/bulletin.ioe")
        form = ("--format", "flash", *PARTITION)
        ioe("emit", f"keys/{keys}", *form, *latest, "--lock", "--out", image)
        self.on(node, f"sysbus LoadHEX @{Path(image).resolve()}")
        self.restart(node)

    def join(self, node, role, relays=False):
        node.run(f"node join {node.address} {MESH_KEYS}{' relay' * relays}")
        node.run(f"node role {role}")
        if role == "bridge":
            self.cables[node] = Cable(node, "uart1")

    def start_gateway(self, *listeners, bridge=None, state="state", options=()):
        """Returns once those nodes have taken its announcement."""
        if self.gateway:
            self.gateway.kill()
        for node in listeners:
            node.lines.clear()
        bridge = bridge or self.bridge
        ioe("export", *AT, "--out", "bundle")
        self.gateway = Gateway(self, self.cables[bridge], state, options)
        self.gateway.event("bridge", address=bridge.address)
        for node in listeners:
            self.await_news(node, f"accepted epoch from {bridge.address} .*", bridge)
        return self.gateway

    def has_heard(self, node, pattern, seconds):
        end = self.seconds + seconds
        while not (found := node.take(pattern)) and self.seconds < end:
            self.poll()
        return bool(found)

    def await_news(self, node, pattern, bridge=None):
        """One lost fragment spoils a long broadcast, and only a new bulletin makes a node ask."""
        if IS_PQID:
            if self.has_heard(node, pattern, BROADCAST_SECONDS):
                return
            node.start("node catch_up")
            if node.finish() != "ok":
                # It knows no gateway, but asks the one for which it cannot sign a reading.
                node.start(f"node reading {(bridge or self.bridge).address} too-early")
                assert node.finish() == "error: no gateway's announcement heard yet"
        node.expect(pattern)

    def start_further_gateway(self, bridge, bundle, listener):
        """A node cannot ask a gateway that it has never heard, so a loss takes a restart."""
        self.join(bridge, "bridge")
        for _ in range(3 if IS_PQID else 1):
            self.further = Gateway(self, self.cables[bridge], f"state-{bundle}", (), bundle)
            if self.has_heard(
                listener, f"accepted epoch from {bridge.address} .*", LONGEST_SECONDS
            ):
                return self.further
            self.further.kill()
        raise AssertionError(f"{bundle} was never heard")

    def send_any(self, node, to, message):
        """Firmware with pqid has no test commands, so there the node becomes a bridge."""
        if not IS_PQID:
            node.run(f"test send {to.address} {message.hex()}")
            return
        if node not in self.cables:
            self.join(node, "bridge")
            self.further = Computer(self, node)
        self.wait_for(lambda: self.further.is_idle, "the cable")
        self.further.send(Packet(SEND, 0, to.address, message))

    def move(self, node, place):
        self.on(node, "air SetPosition sysbus.radio {} {} 0".format(*place))

    def status(self, node):
        node.run("ioe status")
        found = node.expect(r"time (\d+) bulletin (\d+) epoch \S+ gateway (\d+)")
        return dict(zip(("time", "bulletin", "gateway"), map(int, found.groups()), strict=True))

    def await_quiet(self):
        """Until the air has been still for three of the nodes' seconds. Gives every Mesh frame."""
        frames, end = None, 0
        while frames is None or self.seconds < end:
            self.poll()
            latest = [each for node in self.nodes.values() for each in node.frames]
            # Of Mesh messages, and not of beacons.
            latest = [each for each in latest if each[13] == 0x2A]
            if frames is None or len(latest) > len(frames):
                frames, end = latest, self.seconds + 3
        return frames

    @contextmanager
    def counting_frames(self, what):
        """For the figures of docs/fleet.md."""
        before = self.await_quiet()
        yield
        after = self.await_quiet()
        distinct = len({each[14:-3] for each in after} - {each[14:-3] for each in before})
        print(f"{what}: {distinct} network packets in {len(after) - len(before)} radio frames")

    def renew(self, nodes, *options):
        """Waits for the requests of those nodes, by id, and sees their parcels home."""
        for name in nodes:
            self.gateway.event("renewal_request", id=name)
        done = ioe("renew", *AT, "--requests", "state/requests", "--out", "fleet/public", *options)
        for name, node in nodes.items():
            node.expect(r"accepted renewal from .*")
            self.gateway.event("renewal_sent", id=name)
        self.gateway.events.clear()
        return done

    def close(self):
        for gateway in filter(None, (self.gateway, self.further)):
            gateway.kill()
        super().close()
