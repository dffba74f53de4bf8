# SPDX-License-Identifier: Apache-2.0
"""Gives a smart card its credentials. If it is pulled out, the same call finishes the work."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from ioe import _periods
from ioe._authority.authority import Authority
from ioe._authority.enrolment import Enroller, Issue
from ioe._authority.renewals import Terms, plan_of_renewal
from ioe._device.card import Card
from ioe._files.device_entry import Device, Order
from ioe._files.failures import BadInput
from ioe._files.values import quoted


def _key_from(member_key: bytes) -> bytes:
    """A card keeps that of the member key with which it was personalised."""
    return sha256(b"ioe/1/card/key" + member_key).digest()


def _key_of(card: Card, authority: Authority, device: Device | None) -> bytes | None:
    """A card says nothing of whose it is, so each of the device's keys is tried."""
    if device is None or not device.is_card or not card.is_locked:
        return None
    members = authority.members("(id, generation) = (?, ?)", device.id, device.generation)
    return next(filter(card.has_key, (_key_from(each.secrets[0]) for each, _ in members)), None)


def _predates_a_theft(authority: Authority, name: str) -> bool:
    """The thief can work its key out, and so read whatever is loaded."""
    query = """SELECT 1 FROM log WHERE deed = 'rollover' AND json_extract(details, '$.key') = 'all'
               AND rowid > (SELECT max(log.rowid) FROM log, json_each(ids)
                            WHERE deed = 'enrol' AND value = ?)"""
    return authority.db.execute(query, (name,)).fetchone() is not None


def _load(card: Card, card_key: bytes, issue: Issue) -> None:
    lasting, *later = issue.records
    card.load(card_key, bytes(4) + lasting)
    for periods in later:
        for period in _periods.held_in(periods):
            card.load(card_key, period.to_bytes(4) + _periods.member_key(periods, period))


def personalise(authority: Authority, card: Card, name: str, expires: int, pin: bytes) -> Device:
    with authority.changing():
        enroller, known = Enroller(authority), authority.device(name)
    in_service = known if known and known.revoked is None else None
    if in_service and (in_service.delivered or not in_service.is_card):
        fix = "To replace it, revoke it first. `ioe card renew` gives a card later credentials."
        raise BadInput(f"{quoted(name)} is already enrolled", fix)
    own_key = _key_of(card, authority, in_service)
    if card.is_locked and own_key is None:
        raise BadInput("the card has been personalised and locked", "Use a blank one.")

    def deliver(issues: Sequence[Issue]) -> None:
        card_key = own_key or _key_from(issues[0].records[0])
        if not card.is_locked:
            card.put_key(card_key)
        _load(card, card_key, issues[0])
        card.load(card_key, pin)
        card.lock()

    (device,) = enroller.enrol([Order(name, 0, expires, ("gsc",), is_card=True)], deliver)
    return device


def renew(authority: Authority, card: Card, name: str, terms: Terms, pin: bytes | None) -> Device:
    with authority.changing():
        enroller, device = Enroller(authority), authority.device(name)
        if device is None or device.revoked is not None:
            raise BadInput(f"{quoted(name)} is revoked", "Personalise a new card for it.")
        if (card_key := _key_of(card, authority, device)) is None:
            raise BadInput(f"this is not the card of {quoted(name)}", "Check the card and --id.")
        if _predates_a_theft(authority, name):
            cause = "the card is from before `ioe rollover all`, so a thief may have its key"
            raise BadInput(cause, "Revoke it, and personalise a new one.")
        renewed = replace(device, expires=terms.expiry_for(device))
        if 0 < renewed.expires <= enroller.now:
            raise BadInput(f"{quoted(name)} has expired", "Give --days or --expires.")
        issue = enroller.issue(plan_of_renewal(enroller, device, renewed), {})
        authority.commit([*issue.rows, authority.noted("renew", [name])])
        _load(card, card_key, issue)
        if pin is not None:
            card.load(card_key, pin)
        return issue.device
