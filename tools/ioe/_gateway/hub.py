# SPDX-License-Identifier: Apache-2.0
"""A gateway on a link that cannot broadcast. Each peer's letters wait until it takes them."""

import secrets
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ioe import Error
from ioe._core import lib
from ioe._files import json_forms
from ioe._files.records import Kind
from ioe._gateway.downlink import WAITING_MAX, Lane, Letter
from ioe._gateway.gateway import Gateway
from ioe._gateway.node_gateway import NodeGateway
from ioe._gateway.peers import Peers

LETTERS_MAX = 64
# A device may need these to verify the rest, and only the latest of each is of use.
FIRST = (Kind.BULLETIN, Kind.ADDRESSED_ANNOUNCEMENT)
# Each message of a handshake may wait for a sleeper, or for its share of the air.
HANDSHAKE_SECONDS = 3600


@dataclass(frozen=True)
class Offer:
    message: bytes
    letter: Letter
    tag: bytes = field(default_factory=lambda: secrets.token_bytes(4))


@dataclass
class Mailbox:
    letters: dict[Hashable, Letter] = field(default_factory=dict)
    offer: Offer | None = None


@lru_cache(maxsize=16)
def _shared(message: bytes) -> bytes:
    """Thousands of mailboxes may hold the same bulletin."""
    return message


class Hub(NodeGateway):
    def __init__(self, gateway: Gateway, link: str, has_strangers: bool = False) -> None:
        """Without strangers it slows nobody, since a message that it turned away would be lost."""
        super().__init__(gateway)
        self._peers, self._mailboxes = Peers(gateway.ledger, link), OrderedDict[int, Mailbox]()
        gateway.store.peer_at, gateway.store.on_move = self._peers.stored_form, self._forward
        self._node.pace.handshake = 1000 * HANDSHAKE_SECONDS
        self._node.pace.stranger = 0 if has_strangers else 2**32 - 1
        self._start()
        # The addresses with a new letter, for a link that need not wait to be asked.
        self._posted: dict[int, None] = {}

    def _is_own(self, address: int) -> bool:
        return self._peers.text_of(address) is not None

    def _origin(self, address: int) -> json_forms.Json:
        return {"address": self._peers.text_of(address) or None}

    def _send(self, to: int, lane: int, message: bytes) -> int:
        if lane == lib.IOE_LANE_APPLICATION:
            self.post(Lane.SESSIONS, message, Letter.of(to, message, self.orders.on_end))
        else:
            topic = (to, message[0]) if message[0] in FIRST else message
            self.post(Lane.NEWS, topic, Letter.of(to, _shared(message)))
        return 0

    def post(self, lane: Lane, topic: Hashable, letter: Letter) -> None:
        mailbox = self._mailboxes.setdefault(letter.address, Mailbox())
        self._mailboxes.move_to_end(letter.address)
        # The devices of lines with no address share a mailbox, and each has one parcel at most.
        is_limited = self._peers.text_of(letter.address) != ""
        if is_limited and topic not in mailbox.letters and len(mailbox.letters) == LETTERS_MAX:
            letter.on_end(False)
            return
        mailbox.letters[topic] = letter
        self._posted[letter.address] = None
        if len(self._mailboxes) > WAITING_MAX:
            idlest = self._mailboxes.popitem(last=False)[1]
            for each in (
                *([idlest.offer.letter] if idlest.offer else ()),
                *idlest.letters.values(),
            ):
                each.on_end(False)

    def _forward(self, name: bytes, old: int, new: int) -> None:
        """A device on CoAP has a new address each time that it starts."""
        if (mailbox := self._mailboxes.get(old)) is None:
            return
        if (offer := mailbox.offer) and offer.letter.follows == name:
            mailbox.letters, mailbox.offer = {offer.message: offer.letter, **mailbox.letters}, None
        for topic in [topic for topic, each in mailbox.letters.items() if each.follows == name]:
            self.post(Lane.SESSIONS, topic, replace(mailbox.letters.pop(topic), address=new))

    def _hear(self, address: int, message: bytes) -> Error | None:
        refusal = super()._hear(address, message)
        # The node remembers only a few who wait for an answer.
        self._node.poll()
        return refusal

    def take(self, batch: Sequence[tuple[str, bytes]]) -> list[Error | None]:
        """As `hear`, by the link's own addresses."""
        return self.hear([(self._peers.number_of(peer), message) for peer, message in batch])

    def newly_posted(self) -> list[str]:
        addresses, self._posted = self._posted, {}
        return [text for each in addresses if (text := self._peers.text_of(each)) is not None]

    def offer_for(self, peer: str) -> Offer | None:
        """The same one until `end_offer`."""
        address = self._peers.number_of(peer)
        if (mailbox := self._mailboxes.get(address)) is None:
            return None
        while mailbox.offer is None and mailbox.letters:
            topics = (*((address, kind) for kind in FIRST), *mailbox.letters)
            letter = mailbox.letters.pop(next(each for each in topics if each in mailbox.letters))
            if (message := letter.compose()) is not None:
                mailbox.offer = Offer(message, letter)
        if mailbox.offer is None:
            del self._mailboxes[address]
        return mailbox.offer

    def end_offer(self, peer: str, tag: bytes, has_arrived: bool = True) -> None:
        mailbox = self._mailboxes.get(self._peers.number_of(peer))
        if mailbox and (offer := mailbox.offer) and offer.tag == tag:
            mailbox.offer = None
            offer.letter.on_end(has_arrived)
