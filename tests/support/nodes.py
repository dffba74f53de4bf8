# SPDX-License-Identifier: Apache-2.0
"""Real nodes of the fleet core, from the build that has ASan and UBSan."""

from functools import cache
from itertools import count

from ioe import Error
from ioe._core import NULL, Output, error_of, ffi, lib
from ioe._files import handles
from ioe._fleet import TO_GATEWAY, Device, Node
from lab.checkout import BUILD

GATEWAY_NAME, MESSAGE_MAX = b"ioe-gateway", 2048
KEY, AUTHORITY, ISSUER = lib.IOE_HANDLE_KEY, lib.IOE_HANDLE_AUTHORITY, lib.IOE_HANDLE_ISSUER
MEMBER, DESTINATION = lib.IOE_HANDLE_MEMBER, lib.IOE_HANDLE_DESTINATION
PERIODS = lib.IOE_HANDLE_PERIODS


@cache
def sanitized():
    """The structs that these tests touch are the same in every build."""
    return ffi.dlopen(str(BUILD / "sanitize/tests/host/libprobe.so"))


def outcome(function, *arguments):
    """The reason for which a call fails, or "ok"."""
    try:
        function(*arguments)
    except Error as error:
        return error.reason
    return "ok"


class Chip(Device):
    def __init__(self, records=(), **options):
        defaults = {"data_size": MESSAGE_MAX, "channels": 4, "replay_slots": 9, "login_slots": 4}
        super().__init__(sanitized(), **defaults | options)
        # As a flash image would, since importing takes long for thousands.
        for handle, record in handles.by_handle(records).items():
            self.put("k", handle, record)
        self.restart()

    def make(self, operation, before=(), after=(), size=MESSAGE_MAX):
        """The bytes of a typed call, whose other arguments come before and after them."""
        self.call(operation, *before, output := Output(size), *after)
        return output.take()

    def export(self, handle):
        return self.make("export", [handle], size=8192)

    def replace(self, record):
        self.call("destroy", handle := handles.handle_of(record[0]))
        self.call("import", handle, record)

    @property
    def status(self):
        self.call("status", 0, status := ffi.new("struct ioe_status *"))
        return status

    def cut_power_after(self, changes):
        self.lib.ioe_host_cut_power_after(self.host, changes)

    def outcomes_with_a_failed_read(self, action):
        """After a restart, with each read that it makes failing in turn."""
        found = set()
        for which in count(1):
            self.restart()
            self.lib.ioe_host_fail_read(self.host, which)
            result = outcome(action)
            if self.lib.ioe_host_fail_read(self.host, 0):
                return found
            found.add(result)

    @property
    def has_power(self):
        return self.lib.ioe_host_has_power(self.host)

    def restart(self):
        self.lib.ioe_host_restart(self.host)

    def put(self, shelf, index, record):
        self.run("host_put", self.host, ord(shelf), index, record)

    def take_bulletin(self, bulletin):
        self.call("apply_bulletin", ISSUER, NULL, bulletin)


class Sensor:
    """A node whose link keeps its letters, and is done with each at once."""

    def __init__(self, records, clock=lambda: 0, **sizes):
        self.sizes = {"message_max": MESSAGE_MAX, "peers": 4} | sizes
        size = self.sizes["message_max"]
        self.chip, self.clock = (
            Chip(records, data_size=size, record_max=size * (size > 4096)),
            clock,
        )
        self.is_awake, self.letters, self.events, self.link_result = True, [], [], 0
        self.link, self.config = {"can_broadcast": True, "is_listening": True}, {}

    def start(self, gateway_name=GATEWAY_NAME):
        self.began = self.clock()
        self.node = Node(self.chip, self._keep, self.events.append, **self.sizes)
        for struct, members in ((self.node.link, self.link), (self.node.config, self.config)):
            for name, value in members.items():
                setattr(struct, name, value)
        self.node.pace.catch_up = 0
        self.node.start(gateway_name)
        return self

    def _keep(self, to, lane, message):
        self.letters.append((to, lane, message))
        return self.link_result

    def _tick(self):
        self.chip.set_uptime(self.clock() - self.began)
        return self.chip

    def call(self, name, *arguments):
        self._tick()
        return self.node.call(name, *arguments)

    def flush(self):
        """Gives the letters that are due."""
        self._tick()
        self.node.poll()
        letters, self.letters = self.letters, []
        return letters

    def hear(self, source, message, is_to_all=False):
        return outcome(self.call, "receive", (source, is_to_all), message)

    def _made_by(self, name, *arguments):
        self.call(name, *arguments)
        return self.letters.pop()[2]

    def reading(self, payload=b"21.5", to=TO_GATEWAY):
        return self._made_by("send_reading", to, payload)

    def private(self, payload, to=TO_GATEWAY):
        return self._made_by("send_private", to, payload)

    def connect(self, scheme, to=TO_GATEWAY, name=GATEWAY_NAME):
        self.node.keys.idka_node = lib.IOE_HANDLE_IDKA_NODE * (scheme == "idka")
        return self._made_by("connect", to, name)

    def report(self, payload=b"door"):
        """As a forwarder would pass it on."""
        return self._tick().make("signcrypt_reading", [MEMBER, DESTINATION, 1], [b"", payload])

    def request(self, anyway=False):
        return self._tick().make("request_renewal", after=[anyway], size=self.sizes["message_max"])

    def results(self, kind):
        return [
            error_of(e.result).reason if e.result else "ok" for e in self.events if e.type == kind
        ]

    def payloads(self, kind):
        return [each.payload for each in self.events if each.type == kind and not each.result]
