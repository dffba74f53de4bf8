# SPDX-License-Identifier: Apache-2.0
"""Makes an authority that may have lost records safe to issue again.

No backup or journal can show that it is the latest. So revocations and keys are taken back from
the bulletins that gateways hold, and all numbering goes on from a floor that the clock gives,
which is above whatever a lost bulletin, device or gateway can have had.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from pathlib import Path

from ioe import KeyRole, _periods
from ioe._authority import backup, moving_over, rollover
from ioe._authority import root as roots
from ioe._authority.authority import (
    BULLETIN_FILE,
    GATEWAY,
    JOURNAL,
    PUBLIC_FILES,
    Authority,
    Key,
    Row,
    put,
    setting,
)
from ioe._authority.issuing import commit_with_bulletin
from ioe._authority.root import Root
from ioe._core import lib
from ioe._files import files, lists, records
from ioe._files.bulletins import (
    POST_QUANTUM_FILE,
    classical,
    is_authentic,
    is_unknown,
    keys_in,
    order,
    rank,
    root_of,
    signer_of,
    strongest,
    values,
)
from ioe._files.device_entry import Device
from ioe._files.failures import BadInput, Unavailable
from ioe._files.lists import Edition, Revoked
from ioe._files.records import FINGERPRINT_END, Kind
from ioe._files.seen_bulletins import FOLDER
from ioe._files.suites import LOGIN_SCHEMES

# The floor counts seconds from 2025, as history is taken to have fewer bulletins than seconds. A
# gateway's generation has 31 bits, which then last until 2093.
FLOOR_BEGINS = 1_735_689_600
DOUBTED = {"gsc": "doubted_group", "cls": "doubted_authority", "pqid": "doubted_login"}
ROLES = {
    "cls": (KeyRole.AUTHORITY, Kind.CLS_AUTHORITY),
    **dict.fromkeys(LOGIN_SCHEMES, (KeyRole.AUTHORITY, Kind.LOGIN_AUTHORITY)),
    "gsc": (KeyRole.GROUP, Kind.GSC_GROUP_KEY),
    GATEWAY: (KeyRole.GATEWAY, Kind.GSC_DESTINATION_KEY),
}


@dataclass(frozen=True)
class Outcome:
    # The ids whose revocation had been lost, and the purposes that have a new key.
    revoked: list[str]
    replaced: list[str]
    has_new_journal: bool


def _in_order(authority: Authority, editions: Sequence[Edition]) -> list[Edition]:
    """Those that it obeys. While it moves over, some gateways have only the classical form."""
    shown = sorted(editions, key=lambda each: (order(each.bulletin), rank(each.bulletin)))
    if not authority.is_post_quantum or authority.is_moving_over:
        return shown
    if not records.is_post_quantum(latest := shown[-1].bulletin):
        raise BadInput(
            f"there is only the classical form of bulletin {order(latest)[1]}",
            f"Give its {POST_QUANTUM_FILE} too, or a gateway's folder `bulletins`. If the "
            "authority never issued it, remove it.",
        )
    return [each for each in shown if records.is_post_quantum(each.bulletin)]


def _refusal_of(authority: Authority, path: Path, issued: bytes) -> BadInput:
    if not authority.is_post_quantum and is_authentic(authority.issuers, classical(issued)):
        return BadInput(
            f"the fleet moved over after the backup, and {path} is signed by a later key",
            "Restore it with its journal, or give the latest root with --root.",
        )
    cause = f"the bulletin in {path} is damaged, or is another authority's"
    return BadInput(cause, "Check the path, or copy it again.")


def read_bulletins(authority: Authority, path: Path, root: Root | None) -> list[Edition]:
    """Of any file that holds one, or of a gateway's state or its folder of bulletins."""
    if (path / FOLDER).is_dir():
        path /= FOLDER
    paths = (
        [each for each in files.listing(path) if each.suffix == ".ioe"] if path.is_dir() else [path]
    )
    gateways = (key for key in authority.all_keys() if key.purpose.startswith(GATEWAY))
    secrets = [each for key in gateways for each in authority.secrets_of(key)]
    receivers, found = records.select(secrets, Kind.GSC_RECEIVER_KEY), []
    own = authority.setting("bulletin")
    for each in paths:
        held = files.read_records(each)
        offered = strongest(held)
        if each.name == BULLETIN_FILE.name and authority.is_post_quantum:
            held = lists.beside(each)
            offered += filter(records.is_post_quantum, strongest(held))
        for issued in dict.fromkeys(offered):
            # An earlier key may be stolen, so it vouches only for an earlier term.
            is_earlier = order(issued)[0] < order(own)[0]
            issuers = authority.issuers if is_earlier else authority.current_issuers
            if not is_authentic([*issuers, *(root.public if root else ())], issued, own):
                raise _refusal_of(authority, each, issued)
            found.append(Edition(issued, held, receivers))
    if not found:
        raise BadInput(
            f"{path} holds no bulletin",
            "Give the folder `bulletins` of a gateway's state, which `ioe gateway` fills as it "
            "starts.",
        )
    return found


def _doubt_records(authority: Authority) -> list[Row]:
    """Once records are known to be lost, the roster may lack members and have old expiries.

    A new group has every device ask for renewal, which records it again. Where there is no group
    that can roll over, a new master key does that.
    """
    purpose = "pqid"
    if "cls" in authority.schemes:
        purpose = "gsc" if "gsc" in authority.schemes else "cls"
    # An earlier release's fleet has no gateway that could carry the requests.
    if purpose == "pqid" and moving_over.gateway_rows(authority):
        return []
    return [setting(DOUBTED[purpose], key.number) for key in authority.keys_in_use(purpose)[:1]]


def _vouch_for_unrecorded(authority: Authority) -> list[Row]:
    keys = authority.keys_in_use("cls") or authority.keys_in_use("pqid")
    # Later keys pass as well, so an earlier recovery's stays. But a key whose secret is lost shows
    # a lost rollover, which may have replaced that one as stolen.
    if keys and authority.secrets_of(keys[0]):
        held = authority.setting("unrecorded_under")
        keys = [key for key in keys if key.public[0] == held] or keys
    return [setting("unrecorded_under", key.public[0]) for key in keys[:1]]


def _find_journal(authority: Authority, floor: int) -> bool:
    """For one that was restored without it. False if it had to start another."""
    with suppress(Unavailable):
        backup.catch_up(authority, authority.folder / (authority.setting("journal_was") or JOURNAL))
        return True
    put(authority.db, _doubt_records(authority))
    path = authority.folder / JOURNAL
    backup.start_new_journal(
        authority, path.with_stem(f"journal-{floor}") if path.exists() else path
    )
    return False


def _lost_revocations(authority: Authority, revoked: Revoked) -> Iterator[Device]:
    """With no expiry, since a lost renewal may have moved it, so that bulletins never drop them."""
    now = int(time.time())
    for name, generation in ((name.decode(), each) for name, each in revoked.names.items()):
        known = [each for each in authority.generations(name) if each.generation <= generation]
        yield from (replace(each, revoked=now, expires=0) for each in known if each.revoked is None)
        if not authority.gateway_purpose(name) and generation not in (
            each.generation for each in known
        ):
            yield Device(name, generation, 0, 0, "", now, delivered=True, revoked=now)


def _take_keys(authority: Authority, edition: Edition) -> list[Row]:
    """Retires those that it no longer lists. A lost one is kept without its secret, to overlap."""
    issued = edition.bulletin
    rows = [setting("lists_providers", True)] if keys_in(issued, KeyRole.PROVIDER) else []
    for purpose, (role, kind) in ROLES.items():
        own = [key for key in authority.all_keys() if key.purpose == purpose]
        # A bulletin has only the start of a login authority, and its lists the whole current one.
        whole = {each[:FINGERPRINT_END]: each for each in edition.annexes}
        listed = {e[:FINGERPRINT_END]: e for e in records.select(keys_in(issued, role), kind)}
        starts = [{each[:FINGERPRINT_END] for each in key.public} for key in own]
        if not own or not listed:
            continue
        unlisted = [key for key, held in zip(own, starts, strict=True) if held.isdisjoint(listed)]
        rows += [replace(key, retired=True).row for key in unlisted]
        lost = [
            whole.get(start, each)
            for start, each in listed.items()
            if not any(start in s for s in starts)
        ]
        for number, public in (
            enumerate(reversed(lost), own[0].number + 1) if purpose != GATEWAY else ()
        ):
            rows.append(Key.seal(authority.vault, purpose, number, [public], []).row)
    return rows


def _is_moving(issued: bytes) -> bool:
    return any(each[0] == Kind.BULLETIN_ISSUER for each in values(issued, lib.POLICY_KEY_HASH))


def _take_back(
    authority: Authority, shown: Sequence[Edition], floor: int
) -> tuple[list[str], Revoked]:
    """`shown` is in order, and includes its own latest. Also returns the ids that were lost."""
    own, latest = authority.setting("bulletin"), shown[-1].bulletin
    unknown = [each for each in shown if is_unknown(each.bulletin, own)]
    for each in unknown:
        authority.commit(_take_keys(authority, each))
    # A later term has undone whatever a thief revoked in an earlier one.
    of_term = (each.revoked for each in shown if order(each.bulletin)[0] == order(latest)[0])
    revoked = reduce(or_, of_term, Revoked())
    devices = list(_lost_revocations(authority, revoked))
    members = {
        records.frame(Kind.GSC_REVOCATION, e) for e in revoked.members | revoked.period_members
    }
    periods = {g.key for each in shown for g in each.groups(0) if _periods.of_group(g.key)}
    authority.commit(
        [
            *(("devices", vars(each)) for each in devices),
            setting("kept_members", records.join(sorted({*members, *authority.kept_members}))),
            setting("kept_periods", records.join(sorted(periods))),
            setting("bulletin", latest),
            setting("floor", max(floor, order(latest)[1] + 1)),
            *_vouch_for_unrecorded(authority),
            *([setting("moving_over", _is_moving(latest))] if unknown else []),
            *(_doubt_records(authority) if unknown or devices else []),
        ]
    )
    return sorted({each.id for each in devices}), revoked


def _spent_purposes(authority: Authority, revoked: Revoked) -> list[str]:
    """The gateways come last, since their new keys are made under the others."""
    keys = authority.current_keys()
    spent_up_to = {purpose: authority.setting(name) or 0 for purpose, name in DOUBTED.items()}
    for name, last in revoked.names.items():
        if purpose := authority.gateway_purpose(name.decode()):
            spent_up_to[purpose] = last
    spent = [
        purpose
        for purpose in dict.fromkeys([*authority.schemes, GATEWAY, *spent_up_to])
        if (key := keys.get(purpose))
        and (
            key.retired
            or key.number <= spent_up_to.get(purpose, 0)
            or not authority.secrets_of(key)
        )
    ]
    # No bulletin shows whether a lost rollover had replaced that too.
    return ["idka"] * ("cls" in spent and "idka" in keys) + spent


def _lost_gateways(authority: Authority, revoked: Revoked) -> list[Row]:
    """Two keys of each that was revoked, so that bulletins go on saying so."""
    rows: list[Row] = []
    for name in revoked.names:
        purpose = authority.gateway_purpose(name.decode())
        if purpose and purpose not in authority.current_keys():
            rows.append(replace(Key.seal(authority.vault, purpose, 0, [], []), retired=True).row)
    return rows


def _lost_term(authority: Authority, root: Root | None) -> list[Row]:
    """Its bulletin key or its root may be lost with it."""
    latest, keys = authority.setting("bulletin"), authority.current_keys()
    named, has_key = root_of(latest), signer_of(latest) in keys["bulletin"].public
    if named is None:
        return []
    if has_key and named in authority.current_issuers:
        own, heard = roots.terms_for(authority, named), values(latest, lib.POLICY_TERM)[0]
        if heard == own[0]:
            return []
        # Only the end of a root's overlap is lost.
        if heard in records.split(authority.setting("term")):
            earlier = (replace(key, retired=True).row for key in authority.keys_in_use("root")[1:])
            return [*earlier, roots.without_overlap(authority)]
    if root is None or named not in root.public:
        raise BadInput(
            "a term began after the backup, so it needs another", "Give the root with --root."
        )
    if has_key and len(root.public) == len(keys["bulletin"].public):
        rows = [roots.next_term(authority, (), keys["bulletin"].public, root)]
    else:
        rows = rollover.new_bulletin_key(authority, root, with_overlap=False)
    if root.public != authority.current_issuers:
        number = keys["root"].number + 1 if "root" in keys else 1
        rows += [replace(key, retired=True).row for key in authority.keys_in_use("root")]
        rows.append(Key.seal(authority.vault, "root", number, root.public, []).row)
    return rows


def recover(authority: Authority, seen: Sequence[Edition], root: Root | None = None) -> Outcome:
    """If it is interrupted, it can be run again."""
    floor = int(time.time()) - FLOOR_BEGINS
    has_new_journal = authority.journal_path is None and not _find_journal(authority, floor)
    with authority.in_step():
        published = (authority.own_bulletins_in(authority.folder / name) for name in PUBLIC_FILES)
        issued = {authority.setting("bulletin")}.union(*published)
        shown = _in_order(authority, [*map(Edition, issued), *seen])
        _check_lists(authority, shown)
        authority.confirm_clock(
            max(
                order(each.bulletin)[2]
                for each in shown
                if order(each.bulletin)[0] == order(shown[-1].bulletin)[0]
            ),
            is_recovering=True,
        )
        authority.commit([setting("behind", True)])
        lost, revoked = _take_back(authority, shown, floor)
        authority.commit(_lost_gateways(authority, revoked))
        replaced = _spent_purposes(authority, revoked)
        rows = rollover.successors(authority, replaced)
        term = _lost_term(authority, root)
        rows += term
        with authority.supposing(rows):
            rows += moving_over.gateway_rows(authority) if authority.post_quantum_issuer else []
        note = authority.noted("recover", lost, new_keys=replaced, new_term=bool(term))
        commit_with_bulletin(authority, [*rows, setting("behind", False), note])
        authority.publish()
    return Outcome(lost, replaced, has_new_journal)


def _check_lists(authority: Authority, shown: Sequence[Edition]) -> None:
    """A bulletin with a tree does not itself name all whom it revokes."""
    latest = shown[-1].bulletin
    if is_unknown(latest, authority.setting("bulletin")) and all(
        "readings" in each.lacks for each in shown if each.bulletin == latest
    ):
        raise BadInput(
            f"bulletin {order(latest)[1]} has its revoked ids in its lists, which are missing",
            "Give a gateway's folder `bulletins`, or the lists.ioe that came with it.",
        )
