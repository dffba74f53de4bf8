# SPDX-License-Identifier: Apache-2.0
"""A reader's side of the smart card's commands."""

from collections.abc import Callable, Sequence

from ioe._core import RNG, Output, call, constant, ffi, lib, new, pointer_to
from ioe._files.failures import BadInput, DeviceFailure, Failure, Refused

# From a command APDU to the response and its status.
Transmit = Callable[[bytes], bytes]

AID, BY_NAME = bytes(ffi.buffer(lib.ioe_card_aid))[:-1], 0x0400
DATA_MAX, SLOT_SIZE = 255, 24
# Far more than the longest message, so that a false card cannot keep a reader for ever.
EXCHANGES_MAX = 16


class Declined(DeviceFailure):
    def __init__(self, status: int) -> None:
        known = ffi.typeof("enum ioe_card_status").elements.get(status, "")
        meaning = known.removeprefix("IOE_CARD_").replace("_", " ").lower() or "unknown"
        fix = "Put the card in again, and run this again."
        super().__init__(f"the card answers {status:04X} ({meaning})", fix)
        self.status = status


def _failure_of(status: int) -> Failure:
    if status == lib.IOE_CARD_WRONG_PIN:
        fix = f"The card blocks after {constant('CARD_PIN_TRIES')} wrong ones in a row."
        return Refused("the PIN is wrong", fix, reason="pin")
    if status == lib.IOE_CARD_BLOCKED:
        fix = "Its authority can run `ioe card renew --new-pin`."
        return Refused("the card is blocked, after too many wrong PINs", fix, reason="blocked")
    return Declined(status)


def parse_pin(text: str) -> bytes:
    size, digits = constant("CARD_PIN_SIZE"), text.strip()
    if not (digits.isascii() and digits.isdigit() and 4 <= len(digits) <= size):
        raise BadInput(f"a PIN has 4 to {size} digits", "The card has not been tried.")
    return digits.encode().ljust(size, b"\xff")


def order_for(destinations: Sequence[bytes], plaintext: bytes, ad: bytes, epoch: int = 0) -> bytes:
    """The data of SIGNCRYPT. It is checked here, before anyone is asked for a PIN."""
    count, lengths = len(destinations), [len(plaintext), len(ad)]
    room = constant("CARD_ROOM") - SLOT_SIZE * count * (count > 1)
    if sum(lengths) > room or max(lengths) > DATA_MAX:
        raise BadInput(
            f"a card takes {DATA_MAX} bytes each of message and associated data, and with "
            f"{count} in --to, {max(room, 0)} in all",
            "Send less, or to fewer.",
        )
    if len(set(destinations)) < count:
        raise BadInput("a receiver is given twice", "Give each --to once.")
    for each in destinations:
        call("gsc_destination_load", new("gsc_destination"), each)
    return b"".join([bytes([count, *lengths]), epoch.to_bytes(8), plaintext, ad, *destinations])


class Card:
    def __init__(self, transmit: Transmit) -> None:
        self._transmit = transmit
        try:
            answer = self._command(lib.IOE_CARD_SELECT, AID, BY_NAME)
        except Declined:
            raise DeviceFailure("the card has no ioe application", "Check the card.") from None
        self.is_locked = answer[-1:] == bytes([lib.IOE_CARD_LOCKED])

    def _command(self, command: int, data: bytes | int = b"", parameters: int = 0) -> bytes:
        """In place of data, it takes a length to ask for."""
        body = bytes([data]) if isinstance(data, int) else bytes([len(data)]) * bool(data) + data
        apdu, response = command.to_bytes(2) + parameters.to_bytes(2) + body, b""
        for _ in range(EXCHANGES_MAX):
            answer = self._transmit(apdu)
            response, status = response + answer[:-2], int.from_bytes(answer[-2:])
            if status == lib.IOE_CARD_DONE:
                return response
            if status & 0xFF00 != lib.IOE_CARD_MORE:
                break
            apdu = lib.IOE_CARD_GET_RESPONSE.to_bytes(2) + bytes(2) + answer[-1:]
        raise _failure_of(status)

    def put_key(self, card_key: bytes) -> None:
        self._command(lib.IOE_CARD_PUT_KEY, card_key)

    def load(self, card_key: bytes, contents: bytes) -> None:
        size = constant("CARD_CHALLENGE_SIZE")
        if len(challenge := self._command(lib.IOE_CARD_GET_CHALLENGE, size)) != size:
            raise DeviceFailure("the card's challenge has the wrong length", "Check the card.")
        sealed = Output(len(contents) + constant("CARD_SEAL_OVERHEAD"))
        call("card_seal", RNG, sealed, pointer_to(card_key), pointer_to(challenge), contents)
        self._command(lib.IOE_CARD_LOAD, sealed.take())

    def has_key(self, card_key: bytes) -> bool:
        try:
            self.load(card_key, b"")
        except Declined as refusal:
            if refusal.status != lib.IOE_CARD_DENIED:
                raise
            return False
        return True

    def lock(self) -> None:
        self._command(lib.IOE_CARD_LOCK)

    def signcrypt(self, pin: bytes, order: bytes) -> bytes:
        self._command(lib.IOE_CARD_VERIFY, pin)
        *pieces, last = (order[at : at + DATA_MAX] for at in range(0, len(order), DATA_MAX))
        for each in pieces:
            self._command(lib.IOE_CARD_SIGNCRYPT | lib.IOE_CARD_CHAINED, each)
        return self._command(lib.IOE_CARD_SIGNCRYPT, last)
