# SPDX-License-Identifier: Apache-2.0
"""Storms, in which anything may happen, and after each a calm, in which everything must work."""

from itertools import pairwise

from simulation.adversary import Adversary
from simulation.invariants import Invariants, require
from simulation.machine import DAY, HOUR, START, Machine
from simulation.network import Network
from simulation.operator import Operator
from support.nodes import GATEWAY_NAME, TO_GATEWAY, lib, outcome

STEPS_IN_A_STORM, ROUNDS_OF_CALM, CLOCK_ERROR_MAX = 150, 60, 60


class Story:
    def __init__(self, patch, seed, library, fleet="classical"):
        self.machine = Machine(patch, seed, library)
        self.choices, self.invariants = self.machine.choices, Invariants()
        self.network = Network(self.machine, self.invariants)
        self.operator, self.adversary = Operator(self.network, fleet), Adversary(self.network)
        self.steps, self.step = 0, None

    def _boards(self, count):
        found = [each for each in self.network.boards.values() if each.is_up]
        return self.choices.sample(found, min(len(found), count))

    def read(self, board):
        payload = self.invariants.payload_by(board)
        outcome(board.call, "send_reading", TO_GATEWAY, payload)
        self.network.carry()
        return self.invariants.has_arrived(payload)

    def report(self, board):
        """Through a forwarder that uses the same gateway."""
        payload, made = self.invariants.payload_by(board), []
        if outcome(lambda: made.append(board.report(payload))) == "ok" and board.is_up:
            self.network.post(board, board.chip.status.gateway_address, made[0])
        return self.invariants.has_arrived(payload)

    def talk(self, board, to, name, scheme="cls"):
        payload = self.invariants.payload_by(board)
        board.node.keys.idka_node = lib.IOE_HANDLE_IDKA_NODE * (scheme == "idka")
        for call, *arguments in (("disconnect",), ("connect", name), ("send_private", payload)):
            outcome(board.call, call, to, *arguments)
            self.network.carry()
        peer = self.network.boards.get(to)
        return payload in peer.payloads("private") if peer else self.invariants.has_arrived(payload)

    def send_readings(self):
        for board in self._boards(3):
            self.read(board)

    def send_a_report(self):
        for board in self._boards(1):
            self.report(board)

    def talk_to_a_gateway(self):
        for board in self._boards(1):
            self.talk(board, TO_GATEWAY, GATEWAY_NAME, self.choices.choice(["cls", "idka"]))

    def talk_to_a_peer(self):
        for board, peer in pairwise(self._boards(2)):
            self.talk(board, peer.address, peer.who[0])

    def pass_time(self):
        self.machine.pass_time(self.choices.randrange(self.choices.choice([HOUR, 20 * DAY])))
        self.operator.keep_the_bulletin_fresh()

    def sleep_or_wake(self):
        for board in self.network.boards.values():
            board.is_awake = (
                self.machine.chance(0.8) if self.machine.chance(0.3) else board.is_awake
            )

    def cut_power(self):
        for board in self._boards(2):
            board.chip.cut_power_after(self.choices.randrange(8))

    def upset_a_gateway(self):
        """It stops or restarts, or its state is copied, put back from that copy, or lost."""
        station = self.choices.choice(self.operator.stations)
        state, copy, nothing = (station.folder / each for each in ("state", "copy", "nothing"))
        change = self.choices.choice([None, None, (state, copy), (copy, state), (nothing, state)])
        if change:
            station.replace_state(*change)
            station.export()
            taken = self.network.taken_by_gateways
            taken -= {each for each in taken if each and each[0] == station.address}
        station.start()
        if self.machine.chance(0.3):
            station.stop()

    def _restore_power(self):
        for board in self.network.boards.values():
            if not board.chip.has_power:
                board.reboot()
                self.invariants.rebooted(board)
                self.network.counts["power cuts"] += 1

    def storm(self):
        operator, adversary = self.operator, self.adversary
        weights = {
            self.send_readings: 15,
            self.send_a_report: 5,
            self.talk_to_a_gateway: 3,
            self.talk_to_a_peer: 6,
            self.pass_time: 20,
            self.sleep_or_wake: 5,
            self.cut_power: 4,
            self.upset_a_gateway: 2,
            self.network.release_delayed: 4,
            operator.renew: 6,
            operator.revoke: 2,
            operator.revoke_a_crate: 3,
            operator.change_rights: 1,
            operator.roll_over: 2,
            operator.finish_rollovers: 2,
            adversary.replay: 5,
            adversary.replay_old_announcements: 3,
            adversary.replay_to_a_gateway: 3,
            adversary.forge: 4,
            adversary.flood_with_queries: 1,
            adversary.pose_as_a_gateway: 2,
            adversary.announce_with_a_stolen_key: 1,
        }
        self.network.carry()
        self.network.loss = self.choices.uniform(0.05, 0.3)
        for step in self.choices.choices(list(weights), weights.values(), k=STEPS_IN_A_STORM):
            self.steps, self.step = self.steps + 1, step.__name__
            step()
            self.network.carry()
            self._restore_power()

    def _fault_of(self, board, peer):
        gateway = self.network.stations.get(board.chip.status.gateway_address)
        checks = {
            "bulletin": lambda: board.bulletin == self.operator.bulletin[1],
            "clock": lambda: abs(board.chip.status.time - self.machine.now) < CLOCK_ERROR_MAX,
            "reading": lambda: self.read(board),
            "report": lambda: self.report(board),
            "gateway": lambda: self.talk(board, gateway.address, gateway.who[0], "idka"),
            "peer": lambda: self.talk(board, peer.address, peer.who[0]),
        }
        if not board.has_cls:
            checks = {name: checks[name] for name in ("bulletin", "clock", "reading")}
        return next(((board.who, name) for name, check in checks.items() if not check()), None)

    def calm(self):
        """Within two weeks every rollover has ended, and every honest device works."""
        network, operator = self.network, self.operator
        network.loss, network.delayed, self.step = 0, [], "calm"
        for board in network.boards.values():
            board.is_awake = True
            board.chip.cut_power_after(2**31)
        operator.restart_gateways()
        for _ in range(ROUNDS_OF_CALM):
            self.machine.pass_time(6 * HOUR)
            for action in (operator.renew, operator.finish_rollovers, lambda: None):
                network.carry()
                action()
                self.machine.pass_time(2)
            honest = operator.honest
            for board in honest:
                self.read(board)
            pairs = zip(honest, [*honest[1:], honest[0]], strict=True)
            faults = (self._fault_of(*pair) for pair in pairs)
            if not (fault := operator.overlaps() or next(filter(None, faults), None)):
                return
        require(False, "stuck", fault)

    def run(self, years):
        """Returns what happened, with a digest of every message."""
        try:
            while self.machine.now < START + years * 365 * DAY:
                self.storm()
                self.calm()
                if self.machine.chance(0.3):
                    self.operator.restore()
                    self.calm()
        except Exception as error:
            error.add_note(f"at step {self.steps}, {self.step}")
            raise
        finally:
            for station in self.operator.stations:
                station.stop()
        counts = dict(sorted(self.network.counts.items()))
        return counts | {"steps": self.steps, "digest": self.network.digest.hexdigest()}
