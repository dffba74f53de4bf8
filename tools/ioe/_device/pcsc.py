# SPDX-License-Identifier: Apache-2.0
"""Reaches a card through the system's PC/SC service."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ioe._device.card import Transmit
from ioe._files.failures import BadInput, DeviceFailure, MissingTool


def _with_card(readers: list[Any], no_card: type[Exception]) -> Any:
    found = []
    for reader in readers:
        with suppress(no_card):
            (connection := reader.createConnection()).connect()
            connection.disconnect()
            found.append(reader)
    if not found:
        raise DeviceFailure("no reader has a card in it", "Put one in, and check any --reader.")
    if len(found) > 1:
        names = ", ".join(f'"{each}"' for each in found)
        raise BadInput(f"there are cards in {names}", "Give a part of one name in --reader.")
    return found[0]


@contextmanager
def connect(reader: str) -> Iterator[Transmit]:
    """To the one card in a reader whose name has that text."""
    try:
        from smartcard import Exceptions, System, scard
        from smartcard.pcsc.PCSCExceptions import BaseSCardException
    except ImportError:
        fix = "Install pcscd, libpcsclite-dev and swig, and then `pip install pyscard`."
        raise MissingTool("a card needs the package pyscard", fix) from None

    def transmit(apdu: bytes) -> bytes:
        response, *status = connection.transmit(list(apdu))
        return bytes(response + status)

    try:
        named = [each for each in System.readers() if reader.casefold() in str(each).casefold()]
        connection = _with_card(named, Exceptions.NoCardException).createConnection()
        # No other program may come between the PIN and its message.
        connection.connect(mode=scard.SCARD_SHARE_EXCLUSIVE, disposition=scard.SCARD_RESET_CARD)
        try:
            yield transmit
        finally:
            with suppress(Exceptions.SmartcardException):
                connection.disconnect()
    except (Exceptions.SmartcardException, BaseSCardException) as error:
        fix = "Check that pcscd runs and that the card is in, and run this again."
        raise DeviceFailure(f"the reader failed: {error}", fix) from None
