# SPDX-License-Identifier: Apache-2.0
"""The bulletin that a device starts with: the authority's latest, however old its keys are."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ioe import Error, Policy, bulletin
from ioe._authority.authority import BULLETIN_FILE
from ioe._files import files, lists, records
from ioe._files.bulletins import POST_QUANTUM_FILE, in_form, issuer_for, order, root_of
from ioe._files.failures import BadInput
from ioe._files.lists import Edition
from ioe._files.records import Kind


def origin(authority: Path) -> bytes:
    """Goes into a file of keys, so that `emit` can find later bulletins."""
    return records.frame(Kind.ORIGIN, os.fsencode(authority.resolve()))


def policy_of(issuer: bytes, issued: bytes) -> Policy:
    bulletin.apply(issuer, policy := Policy(), issued)
    return policy


def _read(path: Path, issuer: bytes | None, own: bytes | None, second: bytes | None) -> bytes:
    """Its post-quantum form, where that lies beside it, must do for the device too."""
    offered = files.read_record(path, "bulletin", Kind.BULLETIN)
    twin = path.with_name(POST_QUANTUM_FILE)
    if (second or (issuer and records.is_post_quantum(issuer))) and twin.is_file():
        offered = max(files.read_record(twin, "bulletin", Kind.BULLETIN), offered, key=order)
    try:
        if second and records.is_post_quantum(offered):
            policy_of(second, offered)
        if issuer is not None:
            offered = in_form(issuer, offered)
            policy_of(issuer_for(offered, own, issuer), offered)
    except Error as error:
        raise BadInput(f"{path} is refused: {error}", "Use that of the keys' authority.") from None
    return offered


def _places_named_in(held: Sequence[bytes]) -> list[Path]:
    named = (each[records.HEADER_SIZE : -4] for each in records.select(held, Kind.ORIGIN))
    return [Path(os.fsdecode(name), BULLETIN_FILE) for name in named]


@lru_cache(maxsize=1)
def _edition_beside(issued: bytes, places: tuple[Path, ...]) -> Edition:
    found: list[bytes] = []
    for place in places:
        with suppress(BadInput, OSError, ValueError):
            found += lists.beside(place)
    return Edition(issued, found)


def edition_of(issued: bytes, path: Path, held: Sequence[bytes], places: Sequence[Path]) -> Edition:
    """For a bulletin with a tree, without which nothing shows whether the keys are revoked."""
    edition = _edition_beside(issued, (*places, *_places_named_in(held)))
    if edition.tree is None and (edition := Edition(issued, held)).tree is None:
        raise BadInput(
            f"only the latest bulletin's lists can show whether the keys in {path} are revoked",
            f"Give --authority, or put {lists.FILE_NAME} beside the file of --bulletin.",
            reason="bulletin",
        )
    return edition


def latest(
    path: Path,
    held: Sequence[bytes],
    given: Sequence[Path],
    likely: Sequence[Path],
    second: bytes | None,
) -> bytes | None:
    """For the file at `path`, which holds those records and perhaps that second issuer.

    The `given` files must be of its authority. The `likely` ones, and the folder that the file
    names, may be another's or be gone.
    """
    own = records.first(held, Kind.BULLETIN)
    issuer = (own and root_of(own)) or records.first(held, Kind.BULLETIN_ISSUER)
    found = [_read(each, issuer, own, second) for each in given]
    if issuer is not None:
        for each in (*likely, *_places_named_in(held)):
            with suppress(BadInput, OSError, ValueError):
                found += [_read(each, issuer, own, second)] if each.is_file() else []
        # The authority keeps its own trust file up to date.
        if not found and files.read_binary(path)[0] != Kind.TRUST_FILE:
            raise BadInput(
                f"the authority of {path} is out of reach, and a device needs its latest bulletin",
                "Give --authority, or --bulletin with a fresh copy of its public/bulletin.ioe.",
                reason="bulletin",
            )
    found += [own] if own else []
    return max(found, key=order, default=None)
