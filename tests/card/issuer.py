# SPDX-License-Identifier: Apache-2.0
"""A group, its receivers, and the flash of one member's card."""

from ioe import Identity, RefusedError, _periods, gsc
from ioe._device.card import Card, order_for, parse_pin
from ioe._files.failures import Failure
from support.cards import Chip

PIN, WRONG, KEY = parse_pin("271828"), parse_pin("271829"), bytes(range(100, 132))
PERIOD = 240


def epoch_in(period):
    return 1 << 32 | period * _periods.SECONDS


def answer_of(function, *arguments):
    """Why the card declined, or else "ok"."""
    try:
        function(*arguments)
    except Failure as failure:
        return getattr(failure, "status", failure.reason)
    return "ok"


class Issuer:
    def __init__(self):
        self.manager_key, self.group_key = gsc.setup()
        self.receivers = [gsc.receiver_keygen() for _ in range(12)]
        self.destinations = [key for _, key in self.receivers]
        self.member_key, self.entry = self.join()
        self.personalise(chip := Chip(), self.member_key)
        self.image = chip.flash[:]

    def join(self):
        return gsc.join(self.manager_key, Identity(b"driver"))

    def personalise(self, chip, member_key, key=KEY):
        card = Card(chip.transmit)
        card.put_key(key)
        card.load(key, bytes(4) + member_key)
        card.load(key, PIN)
        card.lock()

    def credential(self, period, member_key=None):
        periods = _periods.issue(self.manager_key, member_key or self.member_key, period, period)
        return period.to_bytes(4) + _periods.member_key(periods, period)

    def order(self, period=0, count=1, plaintext=b"unlock", ad=b""):
        return order_for(self.destinations[:count], plaintext, ad, period and epoch_in(period))

    def is_accepted(self, chip, period=0):
        made = Card(chip.reset().transmit).signcrypt(PIN, self.order(period))
        key = _periods.group_key(self.manager_key, period) if period else self.group_key
        try:
            gsc.Group(key).verify(made)
        except RefusedError as error:
            if error.reason != "forged":
                raise
            return False
        return True
