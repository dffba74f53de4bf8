# SPDX-License-Identifier: Apache-2.0
"""Which of the service's handles takes each record, as <ioe/handles.h> says."""

from collections.abc import Sequence

from ioe._core import lib
from ioe._files.records import Kind, is_post_quantum, select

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
SECOND_ISSUER = lib.IOE_HANDLE_POST_QUANTUM_ISSUER


def handle_of(kind: int) -> int:
    return int(getattr(lib, f"IOE_HANDLE_{HANDLE_NAMES[Kind(kind)]}"))


def name_of(record: bytes, is_second: bool) -> str:
    """That of its handle. `is_second` if the device has another issuer already."""
    is_issuer = record[0] == Kind.BULLETIN_ISSUER
    return "POST_QUANTUM_ISSUER" if is_issuer and is_second else HANDLE_NAMES[Kind(record[0])]


def second_issuers(held: Sequence[bytes]) -> list[bytes]:
    """The post-quantum ones, for a device that has a classical one too, or that made a request."""
    issuers = select(held, Kind.BULLETIN_ISSUER)
    found = list(filter(is_post_quantum, issuers))
    return found if found != issuers or select(held, *RESPONSES) else []


def by_handle(held: Sequence[bytes]) -> dict[int, bytes]:
    """Of several records for one handle, the first is the current one."""
    second = second_issuers(held)
    others = [each for each in held if each[0] in HANDLE_NAMES and each not in second]
    placed = {handle_of(each[0]): each for each in reversed(others)}
    placed |= {SECOND_ISSUER: each for each in second[:1]}
    return dict(sorted(placed.items()))


def command_for(record: bytes, handle: int = 0) -> str:
    """The shell command that gives it to a device, by default at the handle of its kind."""
    if record[0] == Kind.BULLETIN:
        return f"ioe bulletin {handle_of(Kind.BULLETIN_ISSUER)} {record.hex()}"
    verb = "finish" if record[0] in RESPONSES else "import"
    return f"ioe enrol {verb} {handle or handle_of(record[0])} {record.hex()}"
