# SPDX-License-Identifier: Apache-2.0
"""Reads users' files within limits, and writes ours whole or not at all.

They are for the owner only, but for those that hold no secret and are meant for another user.
"""

import os
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from ioe import MalformedError
from ioe._files import records
from ioe._files.failures import BadInput

SIZE_MAX = 64 << 20
# A read allocates all that it asks for, and a batch has thousands of small files.
FIRST_READ = 1 << 15
# Each file waits for the disk.
WRITERS = 8
# In order of preference. UTF-16 is taken only with its byte-order mark.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
# A folder's mode. Other users may go through a passage to what is public in it, and no more.
PRIVATE, PASSAGE, PUBLIC = 0o700, 0o711, 0o755


def read(path: Path, limit: int = SIZE_MAX) -> bytes:
    try:
        with path.open("rb") as file:
            is_long = os.fstat(file.fileno()).st_size > limit
            data = b"" if is_long else file.read(FIRST_READ)
            if len(data) == FIRST_READ:
                data += file.read(limit)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    if is_long or len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes", "Check the path.")
    return data


def decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding, or two empty strings."""
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    return ("", "") if best is None else (str(best), best.encoding)


def read_binary(path: Path, limit: int = SIZE_MAX) -> bytes:
    """A device's shell shows bytes in hex, so a file may hold either form."""
    data = read(path, limit)
    # No record of ours is text, since its version byte is a control character.
    if data[1:2] != bytes([records.VERSION]):
        digits = "".join(decode(data)[0].split())
        if re.fullmatch(r"[0-9a-fA-F]+", digits) and len(digits) % 2 == 0:
            return bytes.fromhex(digits)
    return data


def read_records(path: Path) -> list[bytes]:
    try:
        return records.unpack(read_binary(path))
    except MalformedError as error:
        raise BadInput(f"{path} is {error}", "Check the path, or copy the file again.") from None


def read_record(path: Path, what: str, *kinds: records.Kind) -> bytes:
    found = records.first(read_records(path), *kinds)
    if found is None:
        raise BadInput(f"{path} holds no {what}", "`ioe inspect` tells what a file is.")
    return found


def _set_mode(target: Path | int, mode: int) -> None:
    # FAT, as on a USB stick, has no modes.
    with suppress(PermissionError):
        os.chmod(target, mode)  # noqa: PTH101


def make_folder(path: Path, mode: int = PRIVATE) -> None:
    """With any missing parents. One that exists keeps its mode."""
    if not path.is_dir():
        if not path.parent.exists():
            make_folder(path.parent, mode & PASSAGE)
        path.mkdir(mode=PRIVATE, exist_ok=True)
        _set_mode(path, mode)


def make_output_folder(path: Path, mode: int = PRIVATE) -> None:
    if path.exists() and not path.is_dir():
        raise BadInput(f"{path} is a file", "Name a folder.")
    make_folder(path, mode)


def listing(folder: Path) -> list[Path]:
    """Its files, but for hidden ones, such as our own drafts."""
    with os.scandir(folder) as entries:
        return sorted(Path(e.path) for e in entries if e.is_file() and not e.name.startswith("."))


def sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write(
    path: Path,
    data: bytes,
    *,
    may_replace: bool = True,
    sync_name: bool = True,
    is_public: bool = False,
) -> None:
    """Without `sync_name`, call sync_folder() before relying on the file."""
    # One name for each file, so that a rerun clears what a kill left. Those who may not replace
    # can race, and must not take each other's drafts.
    draft = path.with_name(f".{path.name}.{'part' if may_replace else os.getpid()}")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if is_public:
                _set_mode(file.fileno(), 0o644)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if may_replace:
            draft.replace(path)
        else:
            _publish_once(draft, path)
    except OSError as error:
        error.filename, error.filename2 = str(path), None
        raise
    finally:
        if os.path.lexists(draft):
            draft.unlink()
    if sync_name:
        sync_folder(path.parent)


def write_all(folder: Path, contents: Mapping[Path, bytes], *, is_public: bool = False) -> None:
    write_one = partial(write, sync_name=False, is_public=is_public)
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write_one, contents, contents.values()))
    sync_folder(folder)


def _publish_once(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError:
        if os.path.lexists(path):
            raise
        # FAT, as on a USB stick, has no links.
        draft.rename(path)


def check_vacant(path: Path) -> None:
    if os.path.lexists(path):
        raise BadInput(f"{path} already exists", "Choose another name, or remove it.")
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}", "Create it, or check the path.")


def check_replaceable(path: Path, kind: records.Kind) -> None:
    """Only an earlier file of the same kind may be replaced."""
    if not path.is_file() or read(path)[:2] != records.header(kind)[:2]:
        check_vacant(path)
