# SPDX-License-Identifier: Apache-2.0
"""Issues credentials. Each is in the journal and the database before it leaves the authority."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256

from ioe import Error, Identity, _periods, cls, gsc, idka, login, renewal
from ioe._authority import lapses
from ioe._authority.authority import GATEWAY, Authority, Member, Row, setting
from ioe._authority.founding import FIRST_GENERATION, cls_key_for, login_key_for
from ioe._authority.spellings import Spellings, plain
from ioe._files import records
from ioe._files.bulletins import number_and_time
from ioe._files.device_entry import NOT_ENROLLED, Device, Order, refusal_of
from ioe._files.failures import BadInput
from ioe._files.records import Kind
from ioe._files.suites import LOGIN_SCHEMES, SCHEMES
from ioe._files.values import quoted, shown_time

# The schemes in which a device makes its own secret.
WITH_REQUESTS = ("cls", *LOGIN_SCHEMES)
ANCHOR_KINDS = {
    "cls": Kind.CLS_AUTHORITY,
    "gsc": Kind.GSC_DESTINATION_KEY,
    **dict.fromkeys(LOGIN_SCHEMES, Kind.LOGIN_PROVIDER),
}


@dataclass(frozen=True)
class Plan:
    device: Device
    # Whether an earlier command recorded it.
    is_recorded: bool
    # Its latest in the current group, if it has one.
    member: Member | None = None
    # How many it has had in that group.
    member_keys: int = 0


@dataclass(frozen=True)
class Issue:
    device: Device
    # Keys, or responses in place of those that were requested.
    records: list[bytes]
    rows: list[Row]


def digest_of(record: bytes) -> bytes:
    return sha256(record).digest()[:16]


def anchors_for(public: Sequence[bytes], schemes: Sequence[str], pin: bytes) -> list[bytes]:
    """The current ones among an authority's public records that a device needs in those schemes.

    `pin` is the authority's issuer_to_pin.
    """
    kinds = [Kind.BULLETIN_ISSUER, *(ANCHOR_KINDS[each] for each in schemes if each != "idka")]
    issuer, *others = (records.select(public, kind)[0] for kind in kinds)
    if "pqid" not in schemes or not records.is_post_quantum(pin):
        return [pin if records.is_post_quantum(issuer) else issuer, *others]
    others.append(records.select(public, Kind.LOGIN_AUTHORITY)[0])
    return [issuer, *others, pin] if "cls" in schemes else [pin, *others]


class Enroller:
    def __init__(self, authority: Authority, is_dry_run: bool = False) -> None:
        """A dry run plans and checks, and issues nothing."""
        self.is_dry_run = is_dry_run
        self.authority, self.now = authority, authority.now()
        self._gateway_name = authority.setting("gateway_name")
        self._load_keys()

    def _load_keys(self) -> None:
        self._keys = keys = self.authority.current_keys()
        self._pin = self.authority.issuer_to_pin
        self._secret = cache(lambda purpose: self.authority.secrets_of(keys[purpose])[0])
        if not self.is_dry_run:
            # Opening one also checks its public half, which the devices get.
            for key in keys.values():
                self.authority.secrets_of(key)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.authority)

    @cached_property
    def bulletin_time(self) -> int:
        return number_and_time(self.authority.setting("bulletin"))[1]

    def anchors(self, schemes: Sequence[str]) -> list[bytes]:
        public = [each for _, key in sorted(self._keys.items()) for each in key.public]
        return anchors_for(public, schemes, self._pin)

    def seal(self, cls_request: bytes, contents: Sequence[bytes]) -> bytes:
        return renewal.seal_parcel(self._secret("cls"), cls_request, contents)

    def holder_of(self, digest: bytes) -> tuple[str, int] | None:
        """The id and generation for which a request was answered or a key issued."""
        query = "SELECT id, generation FROM credentials WHERE digest = ?"
        found = self.authority.db.execute(query, (digest,)).fetchone()
        return None if found is None else (found[0], found[1])

    def plan_again(self, device: Device) -> Plan:
        """For a device that is recorded."""
        if "gsc" not in self._keys:
            return Plan(device, True)
        place = (device.id, device.generation, self._keys["gsc"].number)
        found = self.authority.members("(id, generation, group_number) = (?, ?, ?)", *place)
        return Plan(device, True, found[-1][0] if found else None, len(found))

    def _plan(self, order: Order) -> Plan:
        name, schemes = quoted(order.id), " ".join(order.schemes)
        first, spelt = plain(self._gateway_name), plain(order.id)
        if (order.id not in self.spellings.names and spelt == first) or spelt.startswith(
            f"{first}/"
        ):
            raise ValueError(f"{name} is the gateway's name, and `ioe export` gives its keys")
        if (enrolled := self.spellings.enrolled_as(order.id)) != order.id:
            raise ValueError(f"{name} is enrolled as {quoted(enrolled)}, and keeps that spelling")
        new = Device(order.id, FIRST_GENERATION, order.rights, order.expires, schemes, self.now)
        new = replace(new, first_expires=order.expires, is_card=order.is_card)
        known = self.authority.device(order.id)
        if known is None or known.revoked is not None:
            if 0 < order.expires <= self.now:
                raise ValueError(f"the expiry of {name}, {shown_time(order.expires)}, has passed")
            generation = max(known.generation + 1 if known else 0, self.authority.floor)
            return Plan(replace(new, generation=generation), False)
        if known.is_card != order.is_card and not known.delivered:
            raise ValueError(f"{name} is unfinished; run the command that began it again")
        is_same = (known.rights, known.schemes) == (order.rights, schemes)
        if not is_same or order.expires not in (known.expires, known.first_expires):
            raise ValueError(
                f"{name} is already enrolled, in {known.schemes}, with the rights {known.rights} "
                f"and the expiry {shown_time(known.expires) or 'never'}; "
                "`ioe rights` and `ioe renew` change those"
            )
        return self.plan_again(known)

    def plan(self, orders: Sequence[Order]) -> list[Plan]:
        """For all of them, or a refusal."""
        plans, mistakes = [], []
        self.spellings.refresh()
        for order in orders:
            try:
                plans.append(self._plan(order))
            except ValueError as error:
                mistakes.append(f"line {order.line}: {error}" if order.line else str(error))
        if mistakes:
            raise refusal_of(mistakes, NOT_ENROLLED)
        return plans

    def _key_made_here(self, scheme: str, identity: Identity) -> bytes:
        master_key = self._secret(scheme)
        if scheme == "cls":
            return cls_key_for(master_key, self._keys[scheme].public[0], identity)
        provider = records.select(self._keys[GATEWAY].public, Kind.LOGIN_PROVIDER)[0]
        return login_key_for(master_key, provider, identity)

    def _answer(self, scheme: str, identity: Identity, request: bytes) -> bytes:
        issue = cls.issue if scheme == "cls" else login.issue
        try:
            return issue(self._secret(scheme), request, identity)
        except Error as error:
            raise BadInput(
                f"the {scheme} request is refused: {error}",
                "The device must make it with this authority's public keys, under the same id.",
            ) from None

    def _member_records(self, plan: Plan) -> tuple[list[bytes], list[Row]]:
        device, manager_key, member = plan.device, self._secret("gsc"), plan.member
        if member is None:
            place = (device.id, device.generation, self._keys["gsc"].number, plan.member_keys)
            member = Member(place, gsc.join(manager_key, device.identity))
        made, rows = [member.secrets[0]], []
        first, last = _periods.of(self.now), lapses.last_period(self.now, device.expires)
        # Periods run out, and only a fleet with cls has gateways that know of them.
        can_renew = "cls" in (self._keys if device.is_card else device.schemes.split())
        if device.format > 1 and can_renew and first <= last:
            made.append(_periods.issue(manager_key, member.secrets[0], first, last))
            member = replace(member, last_period=max(last, member.last_period))
            if 0 < device.expires <= lapses.horizon(self.now):
                rows.append(setting("lists_are_due", True))
        return made, [*rows, self.authority.member_row(member)]

    def issue(
        self, plan: Plan, requests: Mapping[str, bytes], only: Sequence[str] = SCHEMES
    ) -> Issue:
        """Makes any key that has no request. It touches no file, so threads may share it."""
        device, identity = plan.device, plan.device.identity
        made, rows, noted = list[bytes](), list[Row](), list(map(digest_of, requests.values()))
        if "cls" in self._keys:
            device = replace(device, authority=self._keys["cls"].number)
        for scheme in (each for each in device.schemes.split() if each in only):
            if scheme in requests:
                made.append(self._answer(scheme, identity, requests[scheme]))
            elif scheme in WITH_REQUESTS:
                made.append(self._key_made_here(scheme, identity))
            elif scheme == "idka":
                made.append(idka.extract(self._secret(scheme), idka.Role.NODE, identity))
            else:
                held, rows = self._member_records(plan)
                made += held
            if scheme in ("cls", "pqid"):
                noted.append(records.key_digest(made[-1]))
                # That with which it signs its readings.
                if scheme == "cls" or "cls" not in device.schemes.split():
                    device = replace(device, key=noted[-1])
            if scheme in LOGIN_SCHEMES:
                number = self._keys[scheme].number
                device = replace(device, login=number, first_expires=device.expires)
        holder = {"id": device.id, "generation": device.generation}
        rows += [("credentials", {"digest": each, **holder}) for each in noted]
        return Issue(device, made, [("devices", vars(device)), *rows])

    def _is_due(self, plan: Plan, requests: Mapping[str, bytes]) -> bool:
        """A request that was answered is answered again, but only for the same enrolment."""
        device = plan.device
        holders = {self.holder_of(digest_of(request)) for request in requests.values()}
        if holders - {None, (device.id, device.generation)}:
            raise BadInput(
                f"this request is from a {quoted(device.id)} that has been revoked",
                "Have the replacement make a request of its own.",
            )
        if requests and device.delivered and None in holders:
            raise BadInput(
                f"{quoted(device.id)} is already enrolled, with another key",
                "To replace the device, revoke it first.",
            )
        numbers = {"cls": device.authority, "pqid": device.login}
        is_of_older_key = any(numbers[e] < self._keys[e].number for e in numbers if e in requests)
        if is_of_older_key and None not in holders:
            raise BadInput(
                "this request was answered before the authority's key rolled over",
                "The device gets its new key from `ioe renew`.",
            )
        return bool(requests) or not device.delivered

    def check(self, order: Order) -> None:
        """Raises whatever enrolling it would, and records nothing."""
        (plan,) = self.plan([order])
        self._is_due(plan, order.requests)
        for scheme, request in order.requests.items():
            self._answer(scheme, plan.device.identity, request)

    def enrol(
        self, orders: Sequence[Order], deliver: Callable[[Sequence[Issue]], None]
    ) -> list[Device]:
        """Returns those that it issued to, or would."""
        while True:
            plans = self.plan(orders)
            pairs = zip(plans, (order.requests for order in orders), strict=True)
            due = [pair for pair in pairs if self._is_due(*pair)]
            if not due or self.is_dry_run:
                return [plan.device for plan, _ in due]
            # The long work is done before the lock is taken, so that a revocation need not wait.
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                issues = list(pool.map(lambda pair: self.issue(*pair), due))
            with self.authority.changing():
                now = self.authority.current_keys(), self.authority.issuer_to_pin
                if now != (self._keys, self._pin) or self.plan(orders) != plans:
                    self._load_keys()
                    continue
                note = self.authority.noted("enrol", [issue.device.id for issue in issues])
                self.authority.commit([*(row for issue in issues for row in issue.rows), note])
                deliver(issues)
                devices = [replace(issue.device, delivered=True) for issue in issues]
                self.authority.commit([("devices", vars(device)) for device in devices])
                self.spellings.note_enrolled(device.id for device in devices)
                return devices
