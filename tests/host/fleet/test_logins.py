# SPDX-License-Identifier: Apache-2.0
"""A post-quantum node's sessions with its gateway."""

from random import Random

import pytest

from host.fleet.site import GATEWAY, NOW, Authority, PostQuantumAuthority, Site
from ioe import Identity, KeyRole, Policy, bulletin, login
from ioe._core import NULL, Output, call, ffi, lib
from ioe._files.records import Kind
from ioe._fleet import PENDING, TO_ALL, TO_GATEWAY
from ioe._gateway.ledger import Ledger
from ioe._gateway.ledger_store import LedgerStore
from ioe._gateway.renewal_requests import RenewalRequests
from ioe._policy import state_of
from support.nodes import AUTHORITY, GATEWAY_NAME, KEY, Chip, Sensor, outcome

PUMP, LOGIN_KEY, PROVIDER = 2, lib.IOE_HANDLE_LOGIN_KEY, lib.IOE_HANDLE_PROVIDER
HELLO, SHORT, ANSWER = Kind.LOGIN_HELLO, Kind.LOGIN_SHORT_HELLO, Kind.LOGIN_ANSWER
CONFIRMATION, NOTICE, SEALED = Kind.LOGIN_CONFIRMATION, Kind.NOTICE, Kind.SEALED_MESSAGE
LOGIN = [ANSWER, CONFIRMATION, NOTICE]
LASTING = [HELLO, ANSWER, CONFIRMATION, SEALED, NOTICE]
HANDSHAKE_SECONDS, WINDOW = 300, 3600


class LoginSite(Site):
    """With a folder, its gateway has a ledger there."""

    def __init__(self, authority, folder=None, window=WINDOW):
        super().__init__(authority)
        options = {"data_size": authority.message_max, "login_slots": 64, "login_window": window}
        # More than its node has peers.
        options["channels"] = 5
        self.gateway.chip = Chip(
            authority.keys_of(GATEWAY_NAME), record_max=8960, tries_retired_keys=True, **options
        )
        self.gateway.chip.take_bulletin(authority.bulletin(1))
        self.state = folder and Ledger(folder)
        self.restart_gateway()

    def restart_gateway(self):
        chip = self.gateway.chip
        chip.restart()
        chip.call("set_time", NOW + self.now)
        self.gateway.start(b"")
        if self.state:
            store = LedgerStore(
                self.state,
                RenewalRequests(self.state.folder / "requests"),
                lambda *_: None,
                lambda *_: None,
            )
            names = [name for name, _ in ffi.typeof("struct ioe_ledger_store").fields]
            self.store = {n: chip.callback("ioe_ledger_store", n, getattr(store, n)) for n in names}
            self.ledger = ffi.new("struct ioe_ledger *", {"store": self.store, "threads": 1})
            chip.run("host_attach_ledger", chip.host, self.ledger, self.gateway.node.state)
            chip.run("ledger_keep_up", self.ledger, NOW + self.now)

    def join(self, address=PUMP, name=b"pump", **config):
        node = self.add(address, name, **config)
        self.gateway.call("announce")
        self.settle()
        return node

    def kinds(self, seconds=0):
        return [kind for _, to, kind in self.settle(seconds) if to != TO_ALL]

    def connect(self, node):
        node.call("connect", TO_GATEWAY, GATEWAY_NAME)
        return self.kinds()

    def seal(self, node, payload=b"21.5"):
        return outcome(node.call, "send_sealed", payload), self.kinds()

    def give_everyone(self, news):
        for node in self.nodes.values():
            node.chip.take_bulletin(news)


@pytest.fixture
def make_site(tmp_path):
    made = []

    def make(authority=None):
        made.append(LoginSite(authority or PostQuantumAuthority(), tmp_path / "state"))
        return made[0]

    yield make
    made[0].state.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def pump(site):
    return site.join()


@pytest.fixture
def sealing(site, pump):
    assert site.seal(pump) == ("not_found", LASTING)
    return pump


def hello_of(node):
    return node.connect("pqid")


def answer_to(site, hello, source=PUMP):
    assert site.gateway.hear(source, hello) == "ok"
    return site.gateway.letters.pop()[2]


def notice(kind, subject):
    return bytes([NOTICE, 1, 1, kind]) + subject


def restart(node):
    node.chip.restart()
    node.start()


def test_a_gateway_in_firmware_answers_and_keeps_nobody():
    site = LoginSite(PostQuantumAuthority())
    pump = site.join()
    assert site.connect(pump) == site.connect(pump) == [HELLO, ANSWER, CONFIRMATION]
    assert pump.results("connected") == ["ok", "ok"]
    pump.call("send_private", TO_GATEWAY, b"up")
    site.gateway.call("send_private", PUMP, b"down")
    site.settle()
    assert (site.gateway.payloads("private"), pump.payloads("private")) == ([b"up"], [b"down"])
    names = [node.events[-1].identity.name for node in (site.gateway, pump)]
    assert names == [b"pump", GATEWAY_NAME]
    pump.hear(GATEWAY, notice(lib.IOE_NOTICE_KNOWN_CLIENT, bytes(4)))
    assert site.connect(pump) == [SHORT, NOTICE, HELLO, ANSWER, CONFIRMATION]


def test_a_known_client_says_less_even_after_both_have_restarted(site, pump):
    assert (site.connect(pump), len(site.messages[0])) == ([HELLO, *LOGIN], 8525)
    restart(pump)
    site.restart_gateway()
    site.settle()
    assert (site.connect(pump), len(site.messages[0])) == ([SHORT, *LOGIN], 4825)
    assert site.connect(pump) == [SHORT, *LOGIN]
    assert pump.results("connected") == ["ok"] * 3


@pytest.mark.parametrize("record", [None, b"", b"\x7d\1\x10\4pump" + bytes(99)])
def test_a_client_whose_record_is_lost_or_damaged_says_it_all(site, pump, record):
    site.connect(pump)
    change = "DELETE FROM clients WHERE ? IS NULL", "UPDATE clients SET record = ?"
    site.state.db.execute(change[record is not None], (record,))
    assert site.connect(pump) == [SHORT, NOTICE, HELLO, *LOGIN]
    assert site.connect(pump) == [SHORT, *LOGIN]


def test_a_record_that_has_grown_is_not_recalled(site, pump):
    site.connect(pump)
    site.state.db.execute(
        "UPDATE clients SET record = ?", (site.state.value("SELECT record FROM clients") + b"?",)
    )
    assert site.connect(pump) == [SHORT, NOTICE, HELLO, *LOGIN]


def test_a_new_credential_is_sent_whole_at_once(site, pump):
    site.connect(pump)
    pump.chip.replace(site.authority.login_key(Identity(b"pump", 2)))
    assert [site.connect(pump)[0] for _ in "12"] == [HELLO, SHORT]


def test_a_forged_unknown_costs_one_whole_hello(site, pump):
    site.connect(pump)
    short = hello_of(pump)
    overtaken = answer_to(site, short)
    unknown = notice(lib.IOE_NOTICE_UNKNOWN_CLIENT, short[4:8])
    assert pump.hear(3, unknown) == pump.hear(GATEWAY, unknown[:4] + bytes(4)) == "mismatch"
    assert pump.hear(GATEWAY, unknown + b"?") == "length"
    assert pump.hear(GATEWAY, unknown) == "ok"
    whole = pump.letters[0][2]
    assert pump.hear(GATEWAY, unknown) == pump.hear(GATEWAY, unknown[:4] + whole[4:8]) == "mismatch"
    assert pump.hear(GATEWAY, overtaken) == "impostor"
    assert (site.kinds(), pump.results("connected")) == ([HELLO, *LOGIN], ["ok", "ok"])
    assert pump.hear(GATEWAY, unknown) == "mismatch"


def test_the_whole_hello_needs_no_further_channel(site, pump):
    site.connect(pump)
    for _ in "12":
        pump.chip.call(
            "connect", LOGIN_KEY, PROVIDER, ffi.new("uint32_t *"), Output(8960), b"", b""
        )
    site.state.db.execute("DELETE FROM clients")
    assert site.connect(pump) == [SHORT, NOTICE, HELLO, *LOGIN]


def test_forged_knowns_write_the_flash_once(pump):
    knowns = [notice(lib.IOE_NOTICE_KNOWN_CLIENT, bytes([n]) * 4) for n in range(3)]
    assert [pump.hear(GATEWAY, each) for each in knowns] == ["ok", "repeated", "repeated"]
    pump.chip.call("erase")
    assert pump.chip.lib.ioe_host_get(pump.chip.host, ord("s"), Kind.STORED_KEY_HINT + 256).len == 0


def test_a_repeat_or_junk_does_not_undo_a_login_under_way(site, pump):
    hello = hello_of(pump)
    answer = answer_to(site, hello)
    heard = [site.gateway.hear(PUMP, each) for each in (hello, hello[:4] + hello[:3:-1], hello[:9])]
    assert heard == ["ok", "forged", "length"]
    assert (site.gateway.hear(3, hello), site.gateway.letters) == ("repeated", [])
    assert [pump.hear(GATEWAY, answer) for _ in "12"] == ["ok", "not_found"]
    assert (site.kinds(), site.gateway.results("session")[-1]) == ([CONFIRMATION, NOTICE], "ok")


def test_a_full_gateway_lets_a_client_replace_its_own_attempt(site, pump):
    for address in (3, 4, 5):
        site.connect(site.join(address, b"valve %d" % address))
    answer_to(site, hello_of(pump))
    restart(pump)
    assert site.connect(pump) == [HELLO, *LOGIN]


def test_a_notice_that_is_on_its_way_keeps_its_lane(site, pump):
    valve = site.join(3, b"valve")
    pump.hear(GATEWAY, notice(lib.IOE_NOTICE_KNOWN_CLIENT, bytes(4)))
    site.gateway.link_result = PENDING
    site.gateway.hear(PUMP, hello_of(pump))
    site.gateway.hear(3, hello_of(valve))
    (_, first, unknown), (_, second, answer) = site.gateway.letters
    assert (unknown[0], answer[0], first != second) == (NOTICE, ANSWER, True)


def test_a_stranger_gets_four_hellos_and_no_byte(site, pump):
    junk = hello_of(pump)[:-1] + b"?" * 2
    assert [site.gateway.hear(9, junk) for _ in range(5)] == ["forged"] * 4 + ["busy"]
    assert (site.gateway.hear(8, junk, True), pump.hear(8, junk)) == ("type", "unsupported")
    assert site.gateway.flush() == []


def test_the_wait_for_an_answer_begins_when_the_hello_has_left(site, pump):
    pump.link_result = PENDING
    pump.call("connect", TO_GATEWAY, GATEWAY_NAME)
    (_, lane, hello), pump.link_result = pump.letters.pop(), 0
    site.settle(2 * HANDSHAKE_SECONDS + 100)
    site.now += 100
    pump.call("sent", lane, 0)
    site.settle(HANDSHAKE_SECONDS - 1)
    pump.hear(GATEWAY, answer_to(site, hello))
    site.settle()
    assert pump.results("connected") == ["ok"]


def test_a_clock_that_stood_still_is_set_and_the_login_goes_on(site, pump):
    del site.nodes[PUMP]
    site.settle(3 * WINDOW)
    site.nodes[PUMP], pump.config["has_woken"] = pump, True
    restart(pump)
    assert site.connect(pump) == [HELLO, Kind.ADDRESSED_ANNOUNCEMENT, HELLO, *LOGIN]
    assert (site.gateway.results("session"), pump.results("connected")) == (["stale", "ok"], ["ok"])


@pytest.mark.parametrize("restarted", ["client", "provider"])
def test_the_hour_that_a_restart_skips_does_not_spoil_a_login(restarted):
    site = LoginSite(PostQuantumAuthority(), window=60)
    pump = site.join()
    node = pump if restarted == "client" else site.gateway
    node.chip.restart()
    node.start(GATEWAY_NAME if node is pump else b"")
    node.chip.call("set_time", NOW + site.now)
    site.settle()
    assert node.chip.status.time > NOW + site.now + 60
    assert site.connect(pump) == [HELLO, ANSWER, CONFIRMATION]


def test_a_login_goes_on_when_the_clock_is_set_within_the_hour_that_a_restart_skips():
    site = LoginSite(PostQuantumAuthority(), window=60)
    pump = site.join()
    site.settle(300)
    restart(pump)
    again = [HELLO, Kind.ADDRESSED_ANNOUNCEMENT, HELLO, ANSWER, CONFIRMATION]
    assert (site.connect(pump), pump.results("connected")) == (again, ["ok"])


def test_a_sleeper_whose_login_fails_asks_for_news(site, pump):
    pump.config["has_woken"] = True
    restart(pump)
    hello_of(pump)
    assert site.kinds(HANDSHAKE_SECONDS)[0] == Kind.QUERY
    assert pump.results("connected") == ["timeout"]


def test_what_stops_a_login_before_it_begins(site):
    def result(node, name=GATEWAY_NAME):
        return outcome(node.call, "connect", GATEWAY, name)

    unset = site.add(3, b"unset")
    assert (result(unset), site.kinds()[0]) == ("no_time", Kind.QUERY)
    assert result(site.join(link={"message_max": 8524})) == "length"
    assert (result(unset, GATEWAY_NAME + b"/north"), result(unset, b"pump")) == (
        "unsupported",
        "not_found",
    )
    assert site.connect(unset) == [HELLO, *LOGIN]
    small = Sensor(site.authority.keys_of(b"small"), message_max=8524).start()
    small.chip.call("set_time", NOW)
    assert result(small) == "length"


def test_sealed_readings_outlast_restarts_with_no_new_hello(site, sealing):
    restart(sealing)
    site.restart_gateway()
    site.settle()
    assert (site.seal(sealing), len(site.messages[0])) == (("ok", [SEALED]), 27 + 4)
    assert site.gateway.hear(PUMP, site.messages[0]) == "repeated"
    assert site.gateway.payloads("private") == [b"21.5"]


@pytest.mark.parametrize("seed", range(3))
def test_readings_get_through_a_link_that_loses_repeats_and_reorders(site, pump, seed):
    chance, under_way, sent = Random(seed), [], []
    while len(site.gateway.payloads("private")) < 10:
        assert site.now < 20_000
        site.now += 20
        if chance.random() < 0.02:
            chance.choice([site.restart_gateway, lambda: restart(pump)])()
        if outcome(pump.call, "send_sealed", payload := b"%d" % site.now) == "ok":
            sent.append(payload)
            if chance.random() < 0.3:
                pump.call("disconnect", TO_GATEWAY)
        for source, node in site.nodes.items():
            for to, _, message in node.flush():
                under_way += [(source, message, to == TO_ALL)] * chance.choice((0, 1, 1, 2))
        chance.shuffle(under_way)
        while under_way and chance.random() < 0.8:
            letter = under_way.pop()
            site.nodes[GATEWAY + PUMP - letter[0]].hear(*letter)
    taken = site.gateway.payloads("private")
    assert len(set(taken)) == len(taken)
    assert set(taken) <= set(sent)


def test_a_revoked_client_loses_its_session_and_gets_no_other(site, sealing):
    site.give_everyone(site.authority.bulletin(2, b"pump"))
    site.settle()
    assert site.seal(sealing)[1][:2] == [SEALED, NOTICE]
    assert site.seal(sealing) == ("not_found", [SHORT])
    assert site.gateway.results("private") == site.gateway.results("session")[-1:] == ["revoked"]


def test_an_expired_client_does_too(site, pump):
    pump.chip.replace(site.authority.login_key(Identity(b"pump", 1, expires=NOW + 100)))
    assert [site.seal(pump)[0] for _ in "12"] == ["not_found", "ok"]
    site.settle(101)
    assert [site.seal(pump)[0] for _ in "12"] == ["ok", "not_found"]
    assert site.gateway.results("private") == ["ok", "expired"]
    assert site.gateway.results("session")[-1] == "expired"


def test_a_revoked_gateway_is_sent_nothing(site, sealing):
    sealing.chip.take_bulletin(site.authority.bulletin(2, GATEWAY_NAME))
    assert (outcome(sealing.call, "send_sealed", b"21.5"), sealing.letters) == ("revoked", [])


def test_a_retired_authority_ends_it_at_both_ends(site, sealing):
    sealing.call("send_sealed", b"21.5")
    (policy := Policy(NOW)).add_key(KeyRole.AUTHORITY, login.setup()[1])
    site.give_everyone(bulletin.issue(site.authority.bulletin_key, policy, 2))
    assert site.gateway.hear(PUMP, sealing.letters.pop()[2]) == "revoked"
    assert outcome(sealing.call, "send_sealed", b"21.5") == "revoked"


def test_a_gateway_answers_under_the_earlier_authority_too(site, pump):
    chip = site.gateway.chip
    chip.call("import", 30, site.authority.provider_key)
    chip.replace(PostQuantumAuthority().provider_key)
    assert [site.connect(pump)[:2] for _ in "12"] == [[HELLO, ANSWER], [SHORT, ANSWER]]


def test_sessions_go_to_the_first_gateway_whichever_is_in_use(site, pump):
    north = Identity(GATEWAY_NAME + b"/north", 2)
    other = site.add(3, b"north", is_gateway=True)
    other.chip.replace(site.authority.login_key(north))
    call("policy_add", state_of(policy := Policy(NOW)), lib.POLICY_GATEWAYS, GATEWAY_NAME + b"/")
    site.give_everyone(bulletin.issue(site.authority.bulletin_key, policy, 2))
    other.call("announce")
    site.gateway.call("announce")
    site.settle()
    for expected in ("not_found", "ok"):
        pump.chip.call("choose_gateway", 3)
        assert site.seal(pump)[0] == expected
        assert site.carried[0][:2] == (PUMP, GATEWAY)


class TestMixedFleet:
    @pytest.fixture
    def site(self, make_site):
        return make_site(PostQuantumAuthority(Authority()))

    @pytest.fixture
    def pump(self, site):
        made = site.join()
        made.call("catch_up")
        site.settle(200)
        return made

    def classical(self, site, address, name, **config):
        """Its keys are those that a quantum computer could make."""
        return site.join(address, name, authority=site.authority.classical, **config)

    def test_other_devices_are_still_reached_by_cls(self, site, pump):
        valve = self.classical(site, 3, b"valve")
        pump.call("connect", 3, b"valve")
        assert site.kinds()[0] == site.connect(valve)[0] == Kind.CLS_HANDSHAKE_1
        assert pump.results("connected") == valve.results("connected") == ["ok"]
        assert site.connect(pump) == [HELLO, *LOGIN]

    def test_no_report_goes_through_a_login(self, site, pump):
        assert outcome(pump.call, "send_report", GATEWAY, GATEWAY_NAME, b"door") == "unsupported"

    def test_a_hello_does_not_displace_the_gateways_own_handshakes(self, site, pump):
        for address in range(10, 14):
            site.gateway.connect("cls", address, b"valve")
        assert site.gateway.hear(PUMP, hello_of(pump)) == "full"

    def test_a_renewal_must_ask_the_current_cls_authority(self, site, pump):
        site.gateway.chip.replace(Authority().authority)
        assert site.gateway.hear(PUMP, pump.request(anyway=True)) == "stale"

    @pytest.mark.parametrize("name", [GATEWAY_NAME, GATEWAY_NAME + b"/north"])
    def test_no_classical_session_begins_in_the_gateways_name(self, site, pump, name):
        forger = self.classical(site, 3, name)
        forger.call("connect", PUMP, b"pump")
        site.settle()
        assert pump.hear(3, forger.private(b"open", PUMP)) == "not_found"
        site.gateway.call("connect", PUMP, b"pump")
        assert site.kinds() == [Kind.CLS_HANDSHAKE_1]
        assert pump.results("session") == ["denied", "denied"]

    def test_sessions_from_before_the_move_end(self, site, pump):
        second = lib.IOE_HANDLE_POST_QUANTUM_ISSUER
        pump.chip.call("destroy", second)
        assert site.seal(pump)[1][0] == Kind.CLS_HANDSHAKE_1
        assert site.seal(pump) == ("ok", [SEALED])
        site.connect(pump)
        record, counter = site.state.next_in_session(b"pump")
        order, size = ffi.new("uint8_t[]", 64), ffi.new("size_t *", 64)
        held = ffi.new("struct ioe_lasting *", (len(record), record))
        site.gateway.chip.run("ledger_seal", site.ledger, held, order, size, counter, b"open")
        pump.chip.call("import", second, site.authority.issuer)
        assert pump.hear(GATEWAY, bytes(order[0 : size[0]])) == "not_found"
        assert pump.hear(GATEWAY, site.gateway.private(b"open", PUMP)) == "not_found"
        site.settle()
        assert site.seal(pump) == ("not_found", LASTING)

    def test_the_service_itself_keeps_no_classical_session(self, site, pump):
        ends, channels = (pump.chip, site.gateway.chip), [ffi.new("uint32_t *") for _ in "12"]
        message = ends[0].make("connect", [KEY, AUTHORITY, channels[0]], [GATEWAY_NAME, b""])
        ends[1].call("listen", KEY, AUTHORITY, channels[1], b"")
        for end in (1, 0):
            message = ends[end].make("handshake", [KEY, channels[end][0], NULL], [b"", message])
        assert outcome(pump.chip.call, "keep_session", KEY, channels[0][0]) == "denied"

    def test_a_name_that_has_logged_in_gets_no_classical_session(self, site, pump):
        forger = self.classical(site, 3, b"pump")
        assert [site.seal(forger)[0] for _ in "12"] == ["not_found", "ok"]
        site.connect(pump)
        site.gateway.events.clear()
        assert [site.seal(forger)[0] for _ in "12"] == ["ok", "not_found"]
        assert site.gateway.results("private")[0] == site.gateway.results("session")[0] == "denied"
        assert [site.seal(pump)[0] for _ in "12"] == ["not_found", "ok"]
        assert site.gateway.payloads("private") == [b"21.5"]

    def test_until_that_credential_is_revoked(self, site, sealing):
        successor = self.classical(site, 3, b"spare")
        successor.chip.replace(site.authority.classical.keys_of(b"pump", 2)[0])
        site.connect(successor)
        site.gateway.chip.take_bulletin(site.authority.bulletin(2, b"pump"))
        site.connect(successor)
        assert site.gateway.results("session")[-2:] == ["denied", "ok"]
