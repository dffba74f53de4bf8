# SPDX-License-Identifier: Apache-2.0
"""What the authority has issued, beside what its gateways have seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ioe import _periods
from ioe._authority import moving_over, renewals, rollover
from ioe._authority.authority import GATEWAY, Authority
from ioe._authority.moving_over import MOVE
from ioe._files import files, json_forms
from ioe._files.bulletins import order
from ioe._files.database import GATEWAY as GATEWAY_DATABASE
from ioe._files.device_entry import Device
from ioe._files.failures import BadInput
from ioe._files.json_forms import Json
from ioe._files.values import shown_time

DAY = 86400


@dataclass(frozen=True, order=True)
class Sighting:
    time: int
    key: bytes
    bulletin: int
    gateway: str


class Survey:
    def __init__(self, authority: Authority, states: Sequence[Path]) -> None:
        self._authority, self._now = authority, authority.now()
        self.devices = list({device.id: device for device in authority.devices()}.values())
        self._in_service = [each for each in self.devices if each.status(self._now) == "active"]
        self._sightings: dict[tuple[bytes, int], Sighting] = {}
        self._gateways: dict[str, Json] = {}
        for state in states:
            self._read(state)

    def _read(self, state: Path) -> None:
        if not (state / "gateway.db").is_file():
            raise BadInput(f"{state} is no gateway's state", "Give the --state of `ioe gateway`.")
        with closing(GATEWAY_DATABASE.connect(state / "gateway.db")) as db:
            settings = dict(db.execute("SELECT * FROM settings"))
            if settings.get("issuer") not in self._authority.issuers:
                raise BadInput(f"{state} is another fleet's state", "Check --state.")
            name = settings.get("name", self._authority.gateway_name())
            for own, generation, time, key, held in db.execute("SELECT * FROM sightings"):
                seen = Sighting(time, key, held or 0, name)
                self._sightings[own, generation] = max(
                    seen, self._sightings.get((own, generation), seen)
                )
        waiting = files.listing(state / "requests") if (state / "requests").is_dir() else []
        self._gateways[name] = {
            "bulletin": order(settings["bulletin"])[1],
            "requests": len(waiting),
        }

    def _seen(self, device: Device) -> Sighting | None:
        return self._sightings.get((device.id.encode(), device.generation))

    def _has_latest_key(self, device: Device) -> bool:
        """One that was last issued a key by format version 1 has only that."""
        seen = self._seen(device)
        return seen is not None and device.key in (None, seen.key)

    def of_device(self, device: Device) -> Json:
        about, seen = json_forms.of_device(device, self._now), self._seen(device)
        if seen is None:
            return about | dict.fromkeys(("last_seen", "gateway", "key", "key_digest", "bulletin"))
        return about | {
            "last_seen": shown_time(seen.time),
            "gateway": seen.gateway,
            "key": "latest" if self._has_latest_key(device) else "earlier",
            "key_digest": seen.key.hex(),
            "bulletin": seen.bulletin or None,
        }

    def _began(self, what: str) -> int:
        """The number of the first bulletin after its latest rollover."""
        query = """SELECT json_extract(details, '$.number') FROM log WHERE deed = 'bulletin'
                   AND rowid > (SELECT max(rowid) FROM log WHERE deed = 'rollover'
                    AND json_extract(details, '$.key') IN (?, 'all')) LIMIT 1"""
        found = self._authority.db.execute(query, (what,)).fetchone()
        return int(found[0]) if found else order(self._authority.setting("bulletin"))[1]

    def _rollover(self, what: str) -> Json:
        authority, is_move = self._authority, what == MOVE
        needs_keys = is_move or what in rollover.PURPOSES.keys() - {GATEWAY, "bulletin", "root"}
        schemes = {"group": {"gsc"}, MOVE: {"pqid"}}.get(what, {"cls", "pqid"})
        schemes = {"cls"} if what in ("authority", "idka") else schemes
        devices = [each for each in self._in_service if schemes & {*each.schemes.split()}]
        if needs_keys:
            lagging = {
                *(moving_over.lagging(authority) if is_move else rollover.lagging(authority, what))
            }
            issued = [each for each in devices if each.id not in lagging]
            in_use = sum(each.is_card or self._has_latest_key(each) for each in issued)
        else:
            began, sightings = self._began(what), filter(None, map(self._seen, devices))
            in_use = sum(each.bulletin >= began for each in sightings)
        about = {
            "key": what,
            "devices": len(devices),
            "issued": len(issued) if needs_keys else None,
        }
        return about | {"in_use": in_use, "can_finish": in_use == len(devices)}

    def _overlapping(self) -> Iterator[str]:
        counts = Counter(key.purpose for key in self._authority.all_keys() if not key.retired)
        yield from (each for each in counts if each.startswith(GATEWAY) and counts[each] > 1)
        for what, purposes in rollover.PURPOSES.items():
            if what != GATEWAY and any(counts[each] > 1 for each in purposes[:-1] or purposes):
                yield what
        yield from [MOVE] * self._authority.is_moving_over

    def _periods_ending(self) -> list[str]:
        query = """SELECT id FROM members NATURAL JOIN devices
                   WHERE revoked IS NULL AND expires NOT BETWEEN 1 AND ?
                   GROUP BY id, generation HAVING max(last_period) BETWEEN 1 AND ?"""
        period = _periods.of(self._now)
        found = self._authority.db.execute(query, ((period + 1) * _periods.SECONDS, period))
        return [name for (name,) in found]

    def summary(self) -> Json:
        authority = self._authority
        term, number, issued = order(authority.setting("bulletin"))
        seen = list(filter(None, map(self._seen, self._in_service)))
        names = {authority.gateway_name(key.purpose): key.number for key in authority.gateways()}
        unknown = {"bulletin": None, "requests": None}
        return {
            "bulletin": number,
            "term": term,
            "issued": shown_time(issued),
            "counts": dict(Counter(each.status(self._now) for each in self.devices)),
            "seen": len(seen),
            "seen_today": sum(each.time > self._now - DAY for each in seen),
            "hold_bulletin": sum(each.bulletin == number for each in seen),
            "gateways": [
                {"name": name, "generation": generation} | self._gateways.get(name, unknown)
                for name, generation in names.items()
            ],
            "rollovers": [self._rollover(what) for what in self._overlapping()],
            "periods_ending": self._periods_ending(),
            "alarms": sorted(renewals.alarmed(authority)),
        }
