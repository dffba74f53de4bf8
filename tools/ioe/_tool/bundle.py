# SPDX-License-Identifier: Apache-2.0
"""What a gateway holds: enough to verify, open and answer, and nothing that enrols or traces."""

from ioe._tool.authority import Authority
from ioe._tool.records import Kind
from ioe.login import Suite


def _can_enrol(record: bytes) -> bool:
    """A provider's key in cid and lpqs includes the master's secret."""
    return record[0] == Kind.LOGIN_PROVIDER_KEY and record[2] >= Suite.CID_CSIDH512


def gateway_records(authority: Authority) -> list[bytes]:
    secrets = authority.secrets_of(authority.current_keys()["gateway"])
    return [*authority.public_records(), *(each for each in secrets if not _can_enrol(each))]
