# SPDX-License-Identifier: Apache-2.0
"""The bulletin that a gateway obeys, with its lists, wherever each has come from."""

import json
from collections.abc import Callable, Sequence
from hashlib import sha256

from ioe import RefusedError
from ioe._core import lib
from ioe._files import records, seen_bulletins
from ioe._files.bulletins import (
    in_form,
    is_authentic,
    is_only_classical,
    is_rival,
    order,
    rank,
    signer_of,
    strongest,
)
from ioe._files.failures import BadInput, Unavailable
from ioe._files.json_forms import Json
from ioe._files.lists import FILE_NAME, Edition
from ioe._files.records import Kind
from ioe._files.trust import Trust
from ioe._gateway.gateway_core import GatewayCore
from ioe._gateway.ledger import Ledger
from ioe._tree import key_of


def issuers_for(trust: Trust, ledger: Ledger) -> list[bytes]:
    """Every one that the bundle or the state has known. The first verifies the later bulletin."""
    bundled = [trust.issuer, *records.select(trust.records, Kind.BULLETIN_ISSUER)]
    kept = [ledger.get("issuer"), *map(bytes.fromhex, json.loads(ledger.get("issuers") or "[]"))]
    if kept[0] is None:
        return bundled
    if set(kept).isdisjoint(bundled):
        raise BadInput(f"{ledger.folder} is another fleet's state", "Give another --state.")
    if records.is_post_quantum(kept[0]) and not records.is_post_quantum(trust.issuer):
        cause = f"{ledger.folder} obeys post-quantum bulletins, and the bundle is from before those"
        raise Unavailable(cause, "Use the latest bundle from `ioe export`.")
    is_later = _first_bulletin(trust, ledger) != trust.bulletin
    return list(dict.fromkeys([*kept, *bundled] if is_later else [*bundled, *kept]))


def _first_bulletin(trust: Trust, ledger: Ledger) -> bytes:
    """A restart with an old bundle must not bring a revoked device back."""
    stored: bytes = ledger.get("bulletin") or trust.bulletin
    return stored if rank(stored)[:3] > rank(trust.bulletin)[:3] else trust.bulletin


def first_issuer(trust: Trust, ledger: Ledger) -> bytes:
    """For the core, which takes the root from its first bulletin."""
    issuers = issuers_for(trust, ledger)
    return signer_of(_first_bulletin(trust, ledger)) or issuers[0]


class News:
    def __init__(
        self, trust: Trust, ledger: Ledger, core: GatewayCore, tell: Callable[[Json], None]
    ) -> None:
        self._trust, self._ledger, self._core, self._tell = trust, ledger, core, tell
        self._issuers, self._rivals = issuers_for(trust, ledger), set[bytes]()
        folder = ledger.folder / seen_bulletins.FOLDER
        self._seen = seen_bulletins.SeenBulletins(folder, self._issuers, trust.receivers)
        bundled, stored = trust.bulletin, ledger.get("bulletin") or trust.bulletin
        core.take_bulletin(later := _first_bulletin(trust, ledger))
        before, offered = (self._edition_of(each, ()) for each in (stored, bundled))
        self.edition = offered if later == bundled else before
        self._seen.keep(before)
        self._heed(offered, before)
        self._store()

    def _edition_of(self, issued: bytes, held: Sequence[bytes]) -> Edition:
        """Lists that have not changed serve the next bulletin too."""
        known = [*held, *self._seen.records, *self._trust.records]
        return Edition(issued, list(dict.fromkeys(known)), self._trust.receivers)

    def _store(self) -> None:
        issued, held = self.edition.bulletin, self._core.issuer
        self._issuers = list(dict.fromkeys(filter(None, [held, signer_of(issued), *self._issuers])))
        with self._ledger.db:
            self._ledger.set("issuer", held)
            self._ledger.set("issuers", json.dumps([each.hex() for each in self._issuers]))
            self._ledger.set("bulletin", issued)

    def check_own_standing(self) -> None:
        try:
            self._core.check_own_standing()
        except RefusedError:
            raise Unavailable(
                f"bulletin {self._core.bulletin_number} has replaced this bundle's keys",
                "Start the gateway with a new bundle from `ioe export`.",
                reason="replaced",
            ) from None

    def _heed(self, offered: Edition, before: Edition) -> None:
        """Obeys an authentic bulletin's revocations, and says if it does not follow `before`."""
        self._seen.keep(offered)
        self._core.obey(self.edition, self._seen.revoked - self.edition.revoked)
        (term, number, _), advice = (
            order(offered.bulletin),
            f"run `ioe recover` on {self._seen.folder}",
        )
        dropped = (before.revoked - offered.revoked).names if not offered.lacks else {}
        if is_rival(offered.bulletin, before.bulletin):
            self._rivals.add(offered.bulletin)
            cause = f"the authority was put back from a copy, and has lost records: {advice}"
            self._tell({"event": "conflicting_bulletin", "number": number, "cause": cause})
        elif offered is self.edition and dropped and term == order(before.bulletin)[0]:
            cause = f"it drops revoked ids, which stay refused; unless they have expired, {advice}"
            ids = sorted(name.decode(errors="backslashreplace") for name in dropped)
            self._tell({"event": "shorter_bulletin", "number": number, "ids": ids, "cause": cause})

    def tell_if_lacking(self) -> None:
        if lacks := self.edition.lacks:
            cause = f"all {' and '.join(lacks)} are refused until its {FILE_NAME} is in the inbox"
            number = self._core.bulletin_number
            self._tell({"event": "lists_missing", "number": number, "cause": cause})

    def _is_news(self, earlier: bytes, held: Sequence[bytes]) -> Edition | None:
        """Anyone can replay an old bulletin, which must then cost no write."""
        own = self.edition.bulletin
        if earlier == own or earlier in self._rivals or order(earlier)[0] != order(own)[0]:
            return None
        if not is_authentic(self._issuers[:1], earlier, own):
            return None
        edition = Edition(earlier, held, self._trust.receivers)
        return edition if is_rival(earlier, own) or edition.revoked - self._seen.revoked else None

    def take_all(self, held: Sequence[bytes]) -> None:
        for offered in strongest(held):
            self.take(offered, held)

    def take(self, offered: bytes, held: Sequence[bytes] = ()) -> None:
        """`held` has whatever came with it."""
        before, offered = self.edition, in_form(self.edition.bulletin, offered)
        if is_only_classical(before.bulletin, offered):
            return
        if self._core.take_bulletin(offered):
            self.edition = self._edition_of(offered, held)
            self._tell({"event": "bulletin", "number": self._core.bulletin_number})
            self._heed(self.edition, before)
            self._store()
            self.check_own_standing()
        elif offered == before.bulletin and held[1:] and before.lacks:
            self.edition = self._edition_of(offered, held)
            self._heed(self.edition, self.edition)
        elif edition := self._is_news(offered, held):
            self._heed(edition, before)
            self.check_own_standing()

    def take_from_the_air(self, offered: bytes) -> None:
        """Another gateway's may come before its lists do, and must not stop this one meanwhile."""
        own = self.edition.bulletin
        if records.is_post_quantum(offered) != records.is_post_quantum(own):
            return
        is_later = offered != own and is_authentic(self._issuers[:1], offered, own)
        if not (is_later and self._edition_of(offered, ()).lacks):
            self.take(offered)

    def proof_for(self, name: bytes) -> bytes | None:
        return self.annex(lib.IOE_TOPIC_PROOF, key_of(name))

    def annex(self, topic: int, subject: bytes) -> bytes | None:
        if topic == lib.IOE_TOPIC_PROOF:
            return self.edition.tree.prove(subject) if self.edition.tree else None
        named = (each for each in self.edition.annexes if sha256(each).digest().startswith(subject))
        return next(named, None)
