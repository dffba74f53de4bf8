# SPDX-License-Identifier: Apache-2.0
"""The folder in which renewal requests wait for the authority, one for each name."""

from pathlib import Path

from ioe import Error
from ioe._authority import key_files
from ioe._files import files
from ioe._files.failures import Failure

REQUESTS_MAX = 200_000


class RenewalRequests:
    def __init__(self, folder: Path) -> None:
        files.make_folder(folder, files.PUBLIC)
        self.folder, self._waiting = folder, {path.name for path in files.listing(folder)}

    def __len__(self) -> int:
        return len(self._waiting)

    def _path(self, name: bytes) -> Path:
        return self.folder / key_files.file_name(name, "request")

    def read(self, name: bytes) -> bytes | None:
        try:
            return files.read(self._path(name))
        except Failure:
            return None

    def keep(self, name: bytes, request: bytes) -> None:
        path = self._path(name)
        if path.name not in self._waiting and len(self._waiting) >= REQUESTS_MAX:
            raise Error("full", f"{REQUESTS_MAX:,} requests are waiting")
        # The folder may have been carried off to the authority.
        files.make_folder(self.folder, files.PUBLIC)
        files.write(path, request, is_public=True)
        self._waiting.add(path.name)

    def forget(self, name: bytes) -> None:
        self._path(name).unlink(missing_ok=True)
        self._waiting.discard(self._path(name).name)
