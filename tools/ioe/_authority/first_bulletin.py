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
from ioe._files.bulletins import order, root_of
from ioe._files.failures import BadInput
from ioe._files.lists import Edition
from ioe._files.records import Kind


def origin(authority: Path) -> bytes:
    """Goes into a file of keys, so that `emit` can find later bulletins."""
    return records.frame(Kind.ORIGIN, os.fsencode(authority.resolve()))


def policy_of(issuer: bytes, issued: bytes) -> Policy:
    bulletin.apply(issuer, policy := Policy(), issued)
    return policy


def _read(path: Path, issuer: bytes | None) -> bytes:
    offered = files.read_record(path, "bulletin", Kind.BULLETIN)
    try:
        if issuer is not None:
            policy_of(issuer, offered)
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
    path: Path, held: Sequence[bytes], given: Sequence[Path], likely: Sequence[Path]
) -> bytes | None:
    """For the file at `path`, which holds those records.

    The `given` files must be of its authority. The `likely` ones, and the folder that the file
    names, may be another's or be gone.
    """
    own = records.first(held, Kind.BULLETIN)
    issuer = (own and root_of(own)) or records.first(held, Kind.BULLETIN_ISSUER)
    found = [_read(each, issuer) for each in given]
    if issuer is not None:
        for each in (*likely, *_places_named_in(held)):
            with suppress(BadInput, OSError, ValueError):
                found += [_read(each, issuer)] if each.is_file() else []
        # The authority keeps its own trust file up to date.
        if not found and files.read_binary(path)[0] != Kind.TRUST_FILE:
            raise BadInput(
                f"the authority of {path} is out of reach, and a device needs its latest bulletin",
                "Give --authority, or --bulletin with a fresh copy of its public/bulletin.ioe.",
                reason="bulletin",
            )
    found += records.select(held, Kind.BULLETIN)
    return max(found, key=order, default=None)
