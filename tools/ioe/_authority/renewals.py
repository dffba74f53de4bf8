# SPDX-License-Identifier: Apache-2.0
"""Answers the renewal requests that a gateway has collected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ioe import Error, RefusedError
from ioe._authority import askers, key_files, lapses, unrecorded
from ioe._authority.askers import Asker
from ioe._authority.authority import Authority, Key, Row, setting
from ioe._authority.enrolment import Enroller, Plan, digest_of
from ioe._files import files, records
from ioe._files.device_entry import Device, Format
from ioe._files.failures import Failure
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES

# Those whose keys the authority makes.
GIVEN_SCHEMES = ("gsc", "idka")
RENEWED_SINCE = "the device has been renewed since"
TWICE = (
    "its key has already been renewed with another secret, so there may be a copy of it; "
    "revoke it, or if you trust this request, name it with --id"
)
CLASSICAL = (
    "the device is post-quantum, and this request has a classical signature, so its cls key may "
    "be broken; if you trust the request, name it with --id"
)
NO_CREDENTIAL = "it asks for a pqid credential, which a cls signature no longer earns in this fleet"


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
        signing = (key for key in authority.all_keys() if key.purpose in ("cls", "pqid"))
        self._keys = {key.public[0]: key for key in signing if records.is_whole(key.public[0])}
        self._current = authority.current_keys()

    def _authenticate(self, request: bytes) -> Asker:
        of_cls, of_pqid = (
            [public for public, key in self._keys.items() if key.purpose == purpose]
            for purpose in ("cls", "pqid")
        )
        try:
            if records.is_post_quantum(request):
                return askers.by_pqid(of_pqid, b"".join(of_cls[:1]), request)
            return askers.by_cls(of_cls, request)
        except RefusedError as error:
            if error.reason != "stale":
                raise
            raise _NotDue("it asks an earlier authority, and will ask again") from None

    def _is_current(self, issuer: Key) -> bool:
        return issuer.number == self._current[issuer.purpose].number

    def _holder(self, asker: Asker) -> Device:
        # A signature alone would not do: the master key that is being replaced may be stolen.
        holder = self._enroller.holder_of(asker.key)
        if holder is not None:
            device = self._authority.device(*holder)
        else:
            device = unrecorded.holder(self._authority, asker, self._enroller.now)
        if device is None:
            raise RefusedError("credential", "this authority has no record of its key")
        if device.revoked is not None:
            raise RefusedError("revoked", "the device is revoked")
        return device

    def _logins_for(self, device: Device, asker: Asker) -> list[str]:
        """The schemes in which a cls signature earns it a credential."""
        schemes = [e for e in device.schemes.split() if e in LOGIN_SCHEMES and asker.login_request]
        # Or else whoever can break a cls key could take the device's post-quantum identity.
        is_closed = self._authority.post_quantum_issuer and not self._authority.is_moving_over
        return [each for each in schemes if not (is_closed and each == "pqid")]

    def _format_of(self, device: Device, asker: Asker) -> Format:
        if asker.is_post_quantum:
            return Format.POST_QUANTUM
        may_move = self._authority.is_moving_over and "pqid" in self._logins_for(device, asker)
        if asker.moves_over and may_move:
            return Format.MOVING_OVER
        return Format.DATED if asker.is_dated else Format.FIRST

    def _plan(self, device: Device, asker: Asker) -> Plan:
        issuer = self._keys[asker.issuer]
        has_expired = 0 < asker.identity.expires <= self._enroller.now
        if (has_expired or issuer.retired) and not self._terms.is_late_allowed:
            cause = "it has expired" if has_expired else "its authority is retired"
            raise RefusedError("expired", f"{cause}; if you know where it has been, add --late")
        # Its key has the later expiry if the record of a renewal was lost.
        expiries = (device.expires, asker.identity.expires)
        held = replace(device, expires=min(expiries) and max(expiries))
        expires = self._terms.expiry_for(held)
        renewed = replace(device, expires=expires, format=self._format_of(device, asker))
        has_new_rights = device.rights != asker.identity.rights
        if device.key_rights is not None:
            renewed = replace(renewed, key_rights=device.rights)
        plan = plan_of_renewal(self._enroller, device, renewed)
        lacks_keys = asker.lacks_keys
        # It will lack that credential after this renewal too, and would ask for ever.
        if is_declined := bool(asker.login_request) and not self._logins_for(device, asker):
            last = lapses.last_period(self._enroller.now, renewed.expires)
            lacks_keys = plan.member is not None and plan.member.last_period < last
        has_new_keys = not self._is_current(issuer) or lacks_keys or has_new_rights
        has_new_keys |= plan.member is None and "gsc" in device.schemes.split()
        is_extended = renewed.expires != asker.identity.expires
        if is_declined and not has_new_keys and not is_extended:
            raise _NotDue(NO_CREDENTIAL)
        if 0 < renewed.expires <= self._enroller.now or (
            renewed.expires and not has_new_keys and not is_extended
        ):
            raise _NotDue("it needs a later expiry, from --days or --expires")
        return plan

    def _check_asks_once(self, device: Device, asker: Asker) -> Row:
        """A device keeps one request until it is answered, or there is a new authority."""
        asked = {"cls": bool(asker.cls_request), "pqid": asker.is_post_quantum}
        number = sum(self._current[each].number for each in asked if asked[each])
        query = "SELECT 1 FROM renewals WHERE (key, authority) = (?, ?)"
        has_asked = self._authority.db.execute(query, (asker.key, number)).fetchone()
        if has_asked and device.id not in self._terms.ids:
            raise _RenewsTwice(device.id)
        return "renewals", {
            "key": asker.key,
            "request": digest_of(asker.subject),
            "authority": number,
        }

    def _is_overtaken(self, device: Device, asker: Asker) -> bool:
        """Another gateway may still hold a request whose answer a restore has lost."""
        query = "SELECT 1 FROM parcels WHERE (id, generation) = (?, ?) AND asked > ?"
        later = self._authority.db.execute(query, (device.id, device.generation, asker.order))
        is_comparable = (device.format > Format.FIRST) == asker.is_dated
        is_latest = asker.key == device.key
        if asker.is_post_quantum and "cls" in device.schemes.split():
            # The record names only its cls key.
            is_latest = (asker.identity, self._keys[asker.issuer].number) == (
                device.identity,
                device.login,
            )
        return not is_latest and is_comparable and later.fetchone() is not None

    def _issue_by_cls(self, plan: Plan, asker: Asker) -> tuple[Device, bytes, list[Row]]:
        logins = self._logins_for(plan.device, asker)
        requests = {"cls": asker.cls_request} | dict.fromkeys(logins, asker.login_request)
        issue = self._enroller.issue(plan, requests, [*requests, *GIVEN_SCHEMES])
        device, contents, rows = issue.device, issue.records, issue.rows
        # No other firmware need have room for these.
        if plan.device.format == Format.MOVING_OVER:
            contents = [*contents, self._current["pqid"].public[0], self._authority.issuer_to_pin]
            device = replace(device, first_expires=plan.device.first_expires)
            rows = [*rows, ("devices", vars(device))]
        return device, self._enroller.seal(asker.cls_request, contents), rows

    def _issue_by_pqid(
        self, plan: Plan, asker: Asker, request: bytes
    ) -> tuple[Device, bytes, list[Row]]:
        requests = {"cls": asker.cls_request} if asker.cls_request else {}
        issue = self._enroller.issue(plan, requests, [*requests, *GIVEN_SCHEMES])
        login, device = self._current["pqid"], issue.device
        (master_key,) = self._authority.secrets_of(login)
        parcel, credential = askers.seal_with_pqid(
            master_key, request, device.identity, issue.records
        )
        key = digest_of(credential)
        device = replace(device, login=login.number)
        if not requests:
            device = replace(device, key=key)
        holder = {"id": device.id, "generation": device.generation}
        noted = [("credentials", {"digest": e, **holder}) for e in (key, digest_of(asker.subject))]
        return device, parcel, [*issue.rows, *noted, ("devices", vars(device))]

    def answer(self, request: bytes) -> tuple[Device, bytes, list[Row]]:
        """The device, its parcel, and what must be recorded first."""
        asker = self._authenticate(request)
        device, digest = self._holder(asker), digest_of(asker.subject)
        if self._terms.ids and device.id not in self._terms.ids:
            raise _NotDue("no --id names it")
        query = "SELECT parcel FROM parcels WHERE (id, generation, request) = (?, ?, ?)"
        place = {"id": device.id, "generation": device.generation, "request": digest}
        if earlier := self._authority.db.execute(query, tuple(place.values())).fetchone():
            return device, earlier[0], []
        if self._enroller.holder_of(digest) is not None:
            raise _NotDue(RENEWED_SINCE)
        is_classical = device.format == Format.POST_QUANTUM and not asker.is_post_quantum
        if is_classical and not self._terms.ids:
            raise RefusedError("credential", CLASSICAL)
        rows = [self._check_asks_once(device, asker)]
        if self._is_overtaken(device, asker) and not self._terms.ids:
            raise _NotDue(RENEWED_SINCE)
        plan = self._plan(device, asker)
        if asker.is_post_quantum:
            renewed, parcel, issued = self._issue_by_pqid(plan, asker, request)
        else:
            renewed, parcel, issued = self._issue_by_cls(plan, asker)
        if device.key_rights not in (None, device.rights):
            # That makes room in the bulletin for others whose rights have changed.
            rows.append(setting("lists_are_due", True))
        # A date in the future would hold back every later request.
        asked = min(asker.order, self._enroller.now) if asker.is_dated else asker.order
        rows += [*issued, ("parcels", place | {"parcel": parcel, "asked": asked})]
        return renewed, parcel, rows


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
