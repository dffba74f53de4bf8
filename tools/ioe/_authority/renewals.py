# SPDX-License-Identifier: Apache-2.0
"""Answers the renewal requests that a gateway has collected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ioe import Error, Identity, Policy, RefusedError, cls, renewal
from ioe._authority import key_files, lapses, unrecorded
from ioe._authority.authority import Authority, Row, setting
from ioe._authority.enrolment import Enroller, Plan, digest_of
from ioe._core import call, ffi
from ioe._files import files, records
from ioe._files.device_entry import Device
from ioe._files.failures import Failure
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES
from ioe._files.trust import by_any_key
from ioe._files.values import UINT32_MAX
from ioe._fleet import bytes_in

RENEWED_SCHEMES = ("cls", "gsc", "idka")
RENEWED_SINCE = "the device has been renewed since"
TWICE = (
    "its key has already been renewed with another secret, so there may be a copy of it; "
    "revoke it, or if you trust this request, name it with --id"
)


@dataclass(frozen=True)
class Asker:
    identity: Identity
    # The authority that issued its present key.
    issuer: bytes
    cls_request: bytes
    # The digest of that key.
    key: bytes
    is_dated: bool
    # It rises from one request to the next: the date or, without one, the key's expiry.
    order: int
    lacks_keys: bool
    login_request: bytes


def authenticate(authorities: Sequence[bytes], request: bytes) -> Asker:
    """The current authority comes first. It heeds no expiry, revocation or retirement."""
    before_all_expiry = Policy(time=1, capacity=0)

    def under(issuer: bytes) -> Asker:
        verifier = cls.Verifier(issuer, before_all_expiry)
        identity, cls_request = renewal.verify(verifier, authorities[0], request)
        call("renewal_read", details := ffi.new("struct ioe_renewal_details *"), request)
        login_request = bytes_in(details.login_request)
        order = details.time if details.is_dated else identity.expires or UINT32_MAX
        flags = details.is_dated, order, details.lacks_keys
        return Asker(
            identity, issuer, cls_request, records.key_digest(request), *flags, login_request
        )

    return by_any_key(authorities, under)


@dataclass(frozen=True)
class Terms:
    # None leaves each expiry as it is, and 0 means never.
    expires: int | None
    is_late_allowed: bool
    # Empty for all.
    ids: frozenset[str] = frozenset()

    def expiry_for(self, device: Device) -> int:
        """Never earlier, or a bulletin could drop a revoked device whose older key still works."""
        if self.expires is None:
            return device.expires
        return self.expires and device.expires and max(self.expires, device.expires)


def plan_of_renewal(enroller: Enroller, device: Device, renewed: Device) -> Plan:
    """With no member if gateways have been told the id with which it would expire."""
    plan, issued_at = enroller.plan_again(renewed), enroller.bulletin_time
    is_told_ahead = device.format > 1 and renewed.expires != device.expires
    told_until = lapses.horizon(issued_at) if is_told_ahead else issued_at
    return replace(plan, member=None) if 0 < device.expires <= told_until else plan


@dataclass
class Outcome:
    renewed: list[Device] = field(default_factory=list)
    # How many of those got the answer that an earlier run made.
    repeated: int = 0
    # By file name, with the cause.
    skipped: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    # The ids of which one key has asked for two different renewals.
    alarms: list[str] = field(default_factory=list)


class _NotDue(Exception):
    pass


class _RenewsTwice(Exception):
    """Its argument is the id."""


class _Renewer:
    """Use it while the authority is changing."""

    def __init__(self, authority: Authority, terms: Terms) -> None:
        self._authority, self._terms, self._enroller = authority, terms, Enroller(authority)
        self._keys = {key.public[0]: key for key in authority.all_keys() if key.purpose == "cls"}

    def _holder(self, asker: Asker) -> Device:
        # A signature alone would not do: the master key that is being replaced may be stolen.
        holder = self._enroller.holder_of(asker.key)
        if holder is not None:
            device = self._authority.device(*holder)
        else:
            now = self._enroller.now
            device = unrecorded.adopt(self._authority, asker.identity, asker.issuer, now)
        if device is None:
            raise RefusedError("credential", "this authority has no record of its key")
        if device.revoked is not None:
            raise RefusedError("revoked", "the device is revoked")
        return device

    def _plan(self, device: Device, asker: Asker) -> Plan:
        issuer = self._keys[asker.issuer]
        has_expired = 0 < asker.identity.expires <= self._enroller.now
        if (has_expired or issuer.retired) and not self._terms.is_late_allowed:
            cause = "it has expired" if has_expired else "its authority is retired"
            raise RefusedError("expired", f"{cause}; if you know where it has been, add --late")
        # Its key has the later expiry if the record of a renewal was lost.
        expiries = (device.expires, asker.identity.expires)
        held = replace(device, expires=min(expiries) and max(expiries))
        renewed = replace(device, expires=self._terms.expiry_for(held), format=1 + asker.is_dated)
        has_new_rights = device.rights != asker.identity.rights
        if device.key_rights is not None:
            renewed = replace(renewed, key_rights=device.rights)
        plan = plan_of_renewal(self._enroller, device, renewed)
        has_new_keys = issuer.number < len(self._keys) or asker.lacks_keys or has_new_rights
        has_new_keys |= plan.member is None and "gsc" in device.schemes.split()
        is_extended = renewed.expires != asker.identity.expires
        if 0 < renewed.expires <= self._enroller.now or (
            renewed.expires and not has_new_keys and not is_extended
        ):
            raise _NotDue("it needs a later expiry, from --days or --expires")
        return plan

    def _check_asks_once(self, device: Device, asker: Asker) -> Row:
        """A device keeps one request until it is answered, or there is a new authority."""
        number = next(iter(self._keys.values())).number
        query = "SELECT 1 FROM renewals WHERE (key, authority) = (?, ?)"
        has_asked = self._authority.db.execute(query, (asker.key, number)).fetchone()
        if has_asked and device.id not in self._terms.ids:
            raise _RenewsTwice(device.id)
        return "renewals", {
            "key": asker.key,
            "request": digest_of(asker.cls_request),
            "authority": number,
        }

    def _is_overtaken(self, device: Device, asker: Asker) -> bool:
        """Another gateway may still hold a request whose answer a restore has lost."""
        query = "SELECT 1 FROM parcels WHERE (id, generation) = (?, ?) AND asked > ?"
        later = self._authority.db.execute(query, (device.id, device.generation, asker.order))
        is_comparable = device.format == 1 + asker.is_dated
        return asker.key != device.key and is_comparable and later.fetchone() is not None

    def answer(self, request: bytes) -> tuple[Device, bytes, list[Row]]:
        """The device, its parcel, and what must be recorded first."""
        try:
            asker = authenticate(list(self._keys), request)
        except RefusedError as error:
            if error.reason != "stale":
                raise
            raise _NotDue("it asks an earlier authority, and will ask again") from None
        device, digest = self._holder(asker), digest_of(asker.cls_request)
        if self._terms.ids and device.id not in self._terms.ids:
            raise _NotDue("no --id names it")
        query = "SELECT parcel FROM parcels WHERE (id, generation, request) = (?, ?, ?)"
        place = {"id": device.id, "generation": device.generation, "request": digest}
        if earlier := self._authority.db.execute(query, tuple(place.values())).fetchone():
            return device, earlier[0], []
        if self._enroller.holder_of(digest) is not None:
            raise _NotDue(RENEWED_SINCE)
        rows = [self._check_asks_once(device, asker)]
        if self._is_overtaken(device, asker) and not self._terms.ids:
            raise _NotDue(RENEWED_SINCE)
        logins = set(LOGIN_SCHEMES) & set(device.schemes.split()) if asker.login_request else set()
        requests = {"cls": asker.cls_request} | dict.fromkeys(logins, asker.login_request)
        issue = self._enroller.issue(
            self._plan(device, asker), requests, [*RENEWED_SCHEMES, *logins]
        )
        parcel = self._enroller.seal(asker.cls_request, issue.records)
        if device.key_rights not in (None, device.rights):
            # That makes room in the bulletin for others whose rights have changed.
            rows.append(setting("lists_are_due", True))
        # A date in the future would hold back every later request.
        asked = min(asker.order, self._enroller.now) if asker.is_dated else asker.order
        rows += [*issue.rows, ("parcels", place | {"parcel": parcel, "asked": asked})]
        return issue.device, parcel, rows


def _check_replaceable(path: Path) -> None:
    """Only an earlier answer may be. Earlier releases wrapped its parcel."""
    starts = [bytes([kind, records.VERSION]) for kind in (Kind.PARCEL, Kind.RENEWAL_FILE)]
    if not path.is_file() or files.read(path)[:2] not in starts:
        files.check_vacant(path)


def alarmed(authority: Authority) -> set[str]:
    """The ids whose alarm no renewal or revocation has followed."""
    query = """SELECT value FROM log, json_each(ids)
               WHERE deed IN ('alarm', 'renew', 'revoke')
               AND value IN (SELECT json_extract(ids, '$[0]') FROM log WHERE deed = 'alarm')
               GROUP BY value HAVING max(log.rowid) AND deed = 'alarm'"""
    return {name for (name,) in authority.db.execute(query)}


def _alarm_rows(authority: Authority, name: str) -> list[Row]:
    return [] if name in alarmed(authority) else [authority.noted("alarm", [name], cause=TWICE)]


def renew(
    authority: Authority,
    paths: Sequence[Path],
    folder: Path,
    terms: Terms,
    advance: Callable[[int], object],
) -> Outcome:
    outcome = Outcome()
    for start in range(0, len(paths), key_files.BATCH):
        batch, rows = paths[start : start + key_files.BATCH], list[Row]()
        answers, fresh = dict[Path, bytes](), list[str]()
        with authority.changing():
            renewer = _Renewer(authority, terms)
            for path in batch:
                try:
                    request = files.read_record(path, "renewal request", *records.RENEWAL_REQUESTS)
                    device, parcel, its_rows = renewer.answer(request)
                    place = folder / key_files.file_name(device.id, "renewal")
                    if place in answers:
                        raise _NotDue("another file has a request of the same device")
                    _check_replaceable(place)
                except _NotDue as cause:
                    outcome.skipped[path.name] = str(cause)
                except _RenewsTwice as alarm:
                    outcome.alarms.append(name := str(alarm))
                    outcome.refused[path.name] = TWICE
                    rows += _alarm_rows(authority, name)
                except (Error, Failure) as cause:
                    outcome.refused[path.name] = str(cause)
                else:
                    outcome.renewed.append(device)
                    answers[place] = parcel
                    outcome.repeated += not its_rows
                    rows += its_rows
                    fresh += [device.id] * bool(its_rows)
            if rows:
                authority.commit(rows + [authority.noted("renew", fresh)] * bool(fresh))
            files.write_all(folder, answers, is_public=True)
        advance(len(batch))
    return outcome
