# SPDX-License-Identifier: Apache-2.0
"""Judges signatures and messages by an authority's public keys and its latest bulletin."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from ioe import (
    Error,
    Identity,
    KeyRole,
    MalformedError,
    Policy,
    RefusedError,
    _periods,
    _pqid_readings,
    bulletin,
    cls,
    gsc,
    pqid,
)
from ioe import reading as readings
from ioe._core import Bytes, constant
from ioe._files import records
from ioe._files.bulletins import (
    classical,
    in_form,
    is_only_classical,
    issuer_for,
    order,
    root_of,
    strongest,
)
from ioe._files.lists import Edition, GroupList
from ioe._files.records import ANONYMOUS_READINGS, Kind
from ioe.reading import Reading

AnyKey = TypeVar("AnyKey")
Result = TypeVar("Result")

# What a message that was made under another key gives.
OTHER_KEY = ("forged", "credential", "receiver")
# Room for the longest bulletin, and for those whom only earlier ones list.
POLICY_SIZE = 4 * constant("BULLETIN_ENTRIES_MAX")


def by_any_key(keys: Sequence[AnyKey], attempt: Callable[[AnyKey], Result]) -> Result:
    refusal: Error = RefusedError("mismatch", "there is no key of its scheme here")
    for key in keys:
        try:
            return attempt(key)
        except RefusedError as error:
            if error.reason not in OTHER_KEY:
                raise
            refusal = refusal if refusal.reason == "receiver" else error
    raise refusal


def period_of(message: bytes) -> int:
    """0 unless it is a report whose epoch is a time."""
    is_report = len(message) > 11 and message[0] in ANONYMOUS_READINGS
    return _periods.of(records.numbers_in(message, "Q")[0]) if is_report else 0


class Trust:
    def __init__(self, held: Sequence[bytes]) -> None:
        """From a trust file or a gateway bundle, which has the secret keys that open as well."""
        self.records, self.policy = held, Policy(int(time.time()), POLICY_SIZE)
        issuers, issued = strongest(held, Kind.BULLETIN_ISSUER), strongest(held)
        if not issuers or not issued:
            raise MalformedError("type", "neither a trust file nor a gateway bundle")
        issuer, latest = issuers[0], issued[0]
        self.issuer, self.receivers = issuer, records.select(held, Kind.GSC_RECEIVER_KEY)
        bulletin.apply(issuer, self.policy, latest)
        self._load(Edition(latest, held, self.receivers))

    @property
    def bulletin(self) -> bytes:
        return self.edition.bulletin

    @property
    def _login_authorities(self) -> list[bytes]:
        return records.select([*self.edition.annexes, *self.records], Kind.LOGIN_AUTHORITY)

    def _load(self, edition: Edition) -> None:
        self.edition, self.issuer = edition, bulletin.root(self.policy) or self.issuer
        edition.lend_to(self.policy)
        # The current one comes first. A retired one stays, so that a refusal can say why.
        known = [*self.policy.keys(KeyRole.AUTHORITY), *self.records]
        self.authorities = list(dict.fromkeys(records.select(known, Kind.CLS_AUTHORITY)))
        self.verifiers = [cls.Verifier(each, self.policy) for each in self.authorities]
        self.use_groups(edition.all_groups(self.policy, self.records, int(time.time())))

    def use_groups(self, groups: Sequence[GroupList]) -> None:
        self._groups = [(_periods.of_group(each.key), each.load(self.policy)) for each in groups]

    def take_bulletin(self, offered: bytes, lists: Sequence[bytes]) -> None:
        """Unless it is no later than the one in force. `lists` may have its other form."""
        twins = (each for each in strongest(lists) if order(each) >= order(offered))
        offered = in_form(self.issuer, next(twins, offered))
        if is_only_classical(self.bulletin, offered):
            return
        try:
            bulletin.apply(issuer_for(offered, self.bulletin, self.issuer), self.policy, offered)
        except RefusedError as error:
            if error.reason not in ("repeated", "stale"):
                raise
            return
        self._load(Edition(offered, [*lists, *self.records], self.receivers))

    def check_bulletin(self, offered: bytes) -> None:
        if offered == classical(self.bulletin):
            return
        own = issuer_for(offered, self.bulletin, self.issuer)
        known = records.select(self.records, Kind.BULLETIN_ISSUER)
        alike = [each for each in known if each[2:3] == offered[2:3]] or known
        # An earlier key vouches only for a bulletin of an earlier term, and a classical one for
        # no later bulletin.
        is_earlier = order(offered)[0] < order(self.bulletin)[0]
        if is_only_classical(self.bulletin, offered):
            own = root_of(classical(self.bulletin)) or alike[0]
        by_any_key([own, *alike * is_earlier], lambda k: bulletin.apply(k, Policy(), offered))

    def _under_any_group(self, message: bytes, attempt: Callable[[gsc.Group], Result]) -> Result:
        period = period_of(message)
        try:
            return by_any_key([g for own, g in self._groups if own in (0, period)], attempt)
        except RefusedError as error:
            if error.reason == "forged" and period and period not in dict(self._groups):
                cause = "it is forged, or of a period for which these keys have no list"
                raise RefusedError("no_proof", cause) from None
            raise

    def _opened(self, message: bytes, attempt: Callable[[gsc.Group, bytes], Result]) -> Result:
        listed = self.policy.keys(KeyRole.GATEWAY)
        own = records.select(self.records, Kind.CLS_KEY, Kind.LOGIN_KEY)
        names = list(map(records.name_in, own))
        # The bulletin lists the first gateway's keys, and so retires its others.
        is_bound = listed and not any(map(self.edition.is_further_gateway, names))
        keys = [key for key in self.receivers if not is_bound or gsc.destination_key(key) in listed]
        return self._under_any_group(
            message, lambda group: by_any_key(keys, lambda key: attempt(group, key))
        )

    def verify(self, signature: Sequence[bytes], message: Bytes, ad: bytes) -> Identity:
        """`signature` has a pqid signature, or a cls signature and its public key."""
        return self.edition.with_rights(self._signer_of(signature, message, ad))

    def _signer_of(self, signature: Sequence[bytes], message: Bytes, ad: bytes) -> Identity:
        if quantum := records.first(signature, Kind.PQID_SIGNATURE):
            return by_any_key(
                self._login_authorities,
                lambda key: pqid.verify(key, message, quantum, self.policy, ad=ad)[0],
            )
        public_key = records.first(signature, Kind.CLS_PUBLIC_KEY)
        signed = records.first(signature, Kind.CLS_SIGNATURE)
        if public_key is None or signed is None:
            raise MalformedError("type", "it is no signature, or lacks its signer's public key")
        return by_any_key(self.verifiers, lambda v: v.verify(public_key, message, signed, ad=ad))

    def verify_anonymous(self, message: bytes, ad: bytes) -> None:
        self._under_any_group(message, lambda group: group.verify(message, ad=ad))

    def unsigncrypt(self, message: bytes, ad: bytes) -> bytes:
        return self._opened(message, lambda group, key: group.unsigncrypt(key, message, ad=ad))

    def audit(self, message: bytes, ad: bytes) -> Reading:
        """A reading of either kind. It does not detect a replay."""

        def only(verdicts: list[Reading | Error]) -> Reading:
            if isinstance(verdicts[0], Error):
                raise verdicts[0]
            return verdicts[0]

        if message and message[0] in ANONYMOUS_READINGS:
            return self._opened(
                message, lambda g, key: only(readings.audit_anonymous(g, key, [message], ad=ad))
            )
        if message and message[0] == Kind.READING_WITH_NOTE and not ad:
            ad, message = message[: records.NOTE_SIZE], message[records.NOTE_SIZE :]
        if records.is_post_quantum(message):
            keys = self._login_authorities
            found = by_any_key(keys, lambda k: _pqid_readings.audit(k, self.policy, message, ad))
        else:
            found = by_any_key(self.verifiers, lambda v: only(readings.audit(v, [message], ad=ad)))
        return replace(found, sender=found.sender and self.edition.with_rights(found.sender))
