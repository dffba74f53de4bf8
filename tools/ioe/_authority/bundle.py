# SPDX-License-Identifier: Apache-2.0
"""What a gateway holds: enough to verify, open and answer, and nothing that enrols or traces."""

from ioe._authority.authority import Authority
from ioe._files.records import Kind, select
from ioe._files.suites import LOGIN_SCHEMES
from ioe.login import Suite


def _can_enrol(record: bytes) -> bool:
    """A provider's key in cid and lpqs includes the master's secret."""
    return record[0] == Kind.LOGIN_PROVIDER_KEY and record[2] >= Suite.CID_CSIDH512


def _receivers_of(authority: Authority, purpose: str) -> list[bytes]:
    held = (each for key in authority.keys_in_use(purpose) for each in authority.secrets_of(key))
    return select(list(held), Kind.GSC_RECEIVER_KEY)


def gateway_secrets(authority: Authority, purpose: str) -> list[bytes]:
    own = authority.secrets_of(authority.current_keys()[purpose])
    secrets = [*select(own, Kind.CLS_KEY, Kind.LOGIN_KEY), *_receivers_of(authority, purpose)]
    # One under each master key that is in use, the latest first.
    for schemes, kind in (
        (["idka"], Kind.IDKA_SERVER_KEY),
        (LOGIN_SCHEMES, Kind.LOGIN_PROVIDER_KEY),
    ):
        secrets += select(own, kind)[: sum(len(authority.keys_in_use(each)) for each in schemes)]
    return [each for each in secrets if not _can_enrol(each)]
