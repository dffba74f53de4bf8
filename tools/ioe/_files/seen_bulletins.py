# SPDX-License-Identifier: Apache-2.0
"""The bulletins and lists that a gateway keeps, so that no later one can take a revocation back.

They are also what an authority that has lost its records recovers from.
"""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from ioe._files import files, records
from ioe._files.bulletins import is_authentic, order, rank
from ioe._files.failures import BadInput, Unavailable
from ioe._files.lists import Edition, Revoked
from ioe._files.records import Kind

FOLDER = "bulletins"


class SeenBulletins:
    """The latest, and each other of its term that revokes someone whom none after it does."""

    def __init__(self, folder: Path, issuers: Sequence[bytes], receivers: Sequence[bytes]) -> None:
        files.make_folder(folder, files.PUBLIC)
        self.folder, self.revoked, self.held = folder, Revoked(), dict[Path, Edition]()
        for path in files.listing(folder):
            try:
                held = files.read_records(path)
            except BadInput:
                held = []
            issued = records.first(held, Kind.BULLETIN)
            if issued is None or not is_authentic(issuers, issued):
                raise Unavailable(
                    f"{path} is damaged, or is no bulletin of this fleet",
                    "Put back a sound copy, or remove it.",
                )
            self.held[path] = Edition(issued, held, receivers)

    @property
    def records(self) -> list[bytes]:
        return [record for each in self.held.values() for record in each.records]

    def keep(self, edition: Edition) -> None:
        issued, kept = edition.bulletin, edition.records
        path = self.folder / f"{order(issued)[1]}-{sha256(issued).hexdigest()[:16]}.ioe"
        if path not in self.held or len(kept) > len(self.held[path].records):
            files.make_folder(self.folder, files.PUBLIC)
            data = records.pack(Kind.LISTS_FILE, kept) if kept[1:] else issued
            files.write(path, data, is_public=True)
            self.held[path] = edition
        (_, latest), *earlier = sorted(self.held.items(), key=lambda p: rank(p[1].bulletin))[::-1]
        self.revoked = latest.revoked
        for path, each in earlier:
            # A new term undoes what a thief of the last one's key has revoked.
            if order(each.bulletin)[0] == order(latest.bulletin)[0] and each.revoked - self.revoked:
                self.revoked |= each.revoked
            else:
                path.unlink(missing_ok=True)
                del self.held[path]
