# SPDX-License-Identifier: Apache-2.0
"""Someone with the network's keys, who has overheard everything."""

from ioe._files import records
from ioe._files.records import Kind
from ioe._fleet import TO_ALL
from simulation.invariants import require
from support.nodes import KEY, outcome
from tool.mesh import QUERY

ADDRESS = 0x7000
# Anyone may send these, and they get an answer in person at most.
UNSIGNED = (Kind.QUERY, Kind.CLS_HANDSHAKE_1, Kind.IDKA_HANDSHAKE_1, Kind.MESSAGE_WITH_PROOF)


def state_of(board):
    status = board.chip.status
    return status.epoch, status.gateway_address, status.gateway_bulletin, status.bulletin


class Adversary:
    def __init__(self, network):
        self.network, self.choices = network, network.machine.choices

    def _overheard(self, *kinds):
        heard = self.network.overheard
        kinds = [each for each in kinds or sorted(heard) if heard.get(each)]
        return self.choices.choice(heard[self.choices.choice(kinds)]) if kinds else None

    def _some(self, parties):
        found = [each for each in parties.values() if each.is_up]
        return self.choices.sample(found, min(len(found), 2))

    def replay(self):
        for _ in range(8):
            source, to, message = self._overheard()
            anywhere = self.choices.choice([to, to, TO_ALL, *self.network.stations])
            self.network.deliver(self.choices.choice([source, ADDRESS]), anywhere, message)

    def replay_old_announcements(self):
        for _ in range(3):
            self.network.deliver(ADDRESS, TO_ALL, self._overheard(*records.ANNOUNCEMENTS)[2])

    def replay_to_a_gateway(self):
        """What it has taken once changes nothing more."""
        kinds = (*records.RENEWAL_REQUESTS, Kind.SIGNED_READING)
        for _, to, message in filter(None, (self._overheard(*kinds) for _ in range(8))):
            station = self.network.stations.get(to)
            if station and station.is_up and (to, message) in self.network.taken_by_gateways:
                name, ledger = records.identity_in(message).name, station.ledger
                before = ledger.address_of(name), station.gateway.requests.read(name)
                self.network.hand(station, ADDRESS, message)
                after = ledger.address_of(name), station.gateway.requests.read(name)
                require(after == before or not before[0], "replay moved", station.who, name)

    def _forgery(self):
        kinds = [each for each in sorted(self.network.overheard) if each not in UNSIGNED]
        whole = self._overheard(*self.choices.choice([kinds, records.ANNOUNCEMENTS]))[2]
        place = self.choices.randrange(1, self.choices.choice([min(20, len(whole)), len(whole)]))
        altered = whole[:place] + bytes([whole[place] ^ self.choices.randint(1, 255)])
        return altered + whole[place + 1 :] * self.choices.randint(0, 1)

    def _is_silent(self, board):
        letters = board.outgoing()
        for _, lane, _ in letters:
            board.sent(lane, True)
        return all(message[0] == Kind.QUERY and board.asks_anyone for *_, message in letters)

    def forge(self):
        """It changes nothing, and nobody sends anything for it."""
        self.network.carry()
        for board in self._some(self.network.boards):
            before = state_of(board)
            for source in range(ADDRESS, ADDRESS + 6):
                is_taken = self.network.hand(board, source, message := self._forgery(), True)
                is_inert = not is_taken and state_of(board) == before and self._is_silent(board)
                require(is_inert or not board.is_up, "forgery", board.who, message.hex())
        for station in self._some(self.network.stations):
            self.network.hand(station, ADDRESS, message := self._forgery())
            is_answered = any(to == TO_ALL for to, *_ in self._drain(station))
            require(not is_answered, "forgery", station.who, message.hex())

    def _drain(self, station):
        answers = []
        while letters := station.outgoing():
            for _, lane, _ in letters:
                station.sent(lane, True)
            answers += letters
        return answers

    def flood_with_queries(self):
        self.network.carry()
        for station in self._some(self.network.stations):
            for source in range(ADDRESS, ADDRESS + 30):
                self.network.hand(station, source, QUERY)
            require(all(to != TO_ALL for to, *_ in self._drain(station)), "broadcast", station.who)

    def pose_as_a_gateway(self):
        """With the answer to its own query."""
        self.network.carry()
        self.network.machine.pass_time(2)
        for station in self._some(self.network.stations):
            for query in (QUERY, records.header(Kind.BULLETIN_QUERY) + bytes(4)):
                self.network.hand(station, ADDRESS, query)
            for *_, message in self._drain(station):
                self.network.deliver(ADDRESS, TO_ALL, message)

    def announce_with_a_stolen_key(self):
        for thief in self._some(self.network.boards):
            made = []
            if thief.who in self.network.invariants.revoked:
                outcome(lambda t=thief, m=made: m.append(t.chip.make("announce_epoch", [KEY])))
            for message in made:
                self.network.deliver(thief.address, TO_ALL, message)
