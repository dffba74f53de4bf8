# SPDX-License-Identifier: Apache-2.0
"""Carries letters. In a storm it drops, repeats, delays and reorders them, and their receipts."""

from collections import Counter, defaultdict, deque
from hashlib import sha256

from ioe._files import records
from ioe._files.records import Kind
from ioe._fleet import TO_ALL
from simulation.invariants import require
from simulation.parties import Board

FOR_GATEWAYS = (*records.SIGNED_READINGS, *records.RENEWAL_REQUESTS, Kind.QUERY)
LETTERS_MAX = 5000


class Network:
    def __init__(self, machine, invariants):
        self.machine, self.invariants = machine, invariants
        self.boards, self.stations, self.delayed, self.loss = {}, {}, [], 0
        # By type: the latest messages, each with its sender's address and its destination.
        self.overheard = defaultdict(lambda: deque(maxlen=60))
        self.taken_by_gateways, self.counts, self.digest = set(), Counter(), sha256()

    @property
    def parties(self):
        return self.stations | self.boards

    def deliver(self, source, to, message):
        """Whether it reached anyone."""
        reached = [self.parties.get(to)] if to != TO_ALL else list(self.parties.values())
        reached = [
            each
            for each in reached
            if each and each.is_up and each.address != source and not self.machine.chance(self.loss)
        ]
        for party in reached:
            self.hand(party, source, message, to == TO_ALL)
        return bool(reached)

    def hand(self, party, source, message, is_to_all=False):
        is_board, checks = isinstance(party, Board), self.invariants
        events = len(party.events)
        is_taken = party.take(source, message, is_to_all)
        self.digest.update(f"{source} {party.address} {is_taken}".encode() + message)
        if not is_board:
            self.taken_by_gateways.add((party.address, message) if is_taken else None)
            return is_taken
        for event in party.events[events:]:
            if event.identity and not event.result:
                checks.accepted(party, (event.identity.name, event.identity.generation))
                self.counts["peer " + event.type] += 1
        if is_taken and message[0] in records.ANNOUNCEMENTS:
            signer = records.identity_in(message)
            checks.accepted(party, (signer.name, signer.generation))
            checks.heard_epoch(party, signer.generation)
        return is_taken

    def post(self, sender, to, message):
        self.invariants.sent(sender, message)
        if message[0] in FOR_GATEWAYS and not (message[0] == Kind.QUERY and sender.asks_anyone):
            require(to in self.stations, "misdirected", sender.who, to)
        self.overheard[message[0]].append((sender.address, to, message))
        self.counts["letters"] += 1
        if self.machine.chance(self.loss / 2):
            self.delayed.append((sender.address, to, message))
        return self.deliver(sender.address, to, message)

    def carry(self):
        """Until nobody has more to send."""
        machine, flying = self.machine, []
        for station in self.stations.values():
            if station.is_up:
                station.keep_up()
        for _ in range(LETTERS_MAX):
            if not flying or self.loss:
                flying += [(each, *e) for each in self.parties.values() for e in each.outgoing()]
            if not flying:
                return
            place = machine.choices.randrange(len(flying)) if self.loss else 0
            sender, to, lane, message = flying.pop(place)
            has_arrived = self.post(sender, to, message) and not machine.chance(self.loss)
            if sender.is_up:
                sender.sent(lane, has_arrived or to == TO_ALL)
        require(False, "endless", flying[:3])

    def release_delayed(self):
        self.machine.choices.shuffle(self.delayed)
        for _ in range(min(len(self.delayed), 10)):
            self.deliver(*self.delayed.pop())
