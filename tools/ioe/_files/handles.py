# SPDX-License-Identifier: Apache-2.0
"""Which of the service's handles takes each record, as <ioe/handles.h> says."""

from collections.abc import Sequence

from ioe._core import lib
from ioe._files.records import Kind

HANDLE_NAMES = {
    Kind.CLS_KEY: "KEY",
    Kind.CLS_RESPONSE: "KEY",
    Kind.PARCEL: "KEY",
    Kind.CLS_AUTHORITY: "AUTHORITY",
    Kind.BULLETIN_ISSUER: "ISSUER",
    Kind.GSC_MEMBER_KEY: "MEMBER",
    Kind.GSC_PERIODS: "PERIODS",
    Kind.GSC_DESTINATION_KEY: "DESTINATION",
    Kind.GSC_RECEIVER_KEY: "RECEIVER",
    Kind.GSC_GROUP_KEY: "GROUP",
    Kind.IDKA_NODE_KEY: "IDKA_NODE",
    Kind.IDKA_SERVER_KEY: "IDKA_SERVER",
    Kind.LOGIN_PROVIDER: "PROVIDER",
    Kind.LOGIN_KEY: "LOGIN_KEY",
    Kind.LOGIN_RESPONSE: "LOGIN_KEY",
    Kind.LOGIN_AUTHORITY: "LOGIN_AUTHORITY",
    Kind.LOGIN_PROVIDER_KEY: "PROVIDER_KEY",
}
RESPONSES = (Kind.CLS_RESPONSE, Kind.LOGIN_RESPONSE, Kind.PARCEL)


def handle_of(kind: int) -> int:
    return int(getattr(lib, f"IOE_HANDLE_{HANDLE_NAMES[Kind(kind)]}"))


def by_handle(held: Sequence[bytes]) -> dict[int, bytes]:
    """Of several records for one handle, the first is the current one."""
    placed = {handle_of(each[0]): each for each in reversed(held) if each[0] in HANDLE_NAMES}
    # A mixed fleet has one of each kind, and every suite of pqid lies above those of cls.
    issuers = [each for each in held if each[0] == Kind.BULLETIN_ISSUER]
    classical = [each for each in issuers if each[2] < lib.IOE_PQID_MLDSA44_MLKEM768]
    if classical and (others := [each for each in issuers if each not in classical]):
        placed[lib.IOE_HANDLE_ISSUER] = classical[0]
        placed[lib.IOE_HANDLE_POST_QUANTUM_ISSUER] = others[0]
    return dict(sorted(placed.items()))


def command_for(record: bytes) -> str:
    """The shell command that gives it to a device."""
    if record[0] == Kind.BULLETIN:
        return f"ioe bulletin {handle_of(Kind.BULLETIN_ISSUER)} {record.hex()}"
    verb = "finish" if record[0] in RESPONSES else "import"
    return f"ioe enrol {verb} {handle_of(record[0])} {record.hex()}"
