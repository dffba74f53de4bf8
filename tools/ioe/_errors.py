# SPDX-License-Identifier: Apache-2.0
"""What a failed call raises."""


class Error(Exception):
    """A call has failed.

    Its `reason` is the C result's name in lower case, such as "revoked" for IOE_ERR_REVOKED.
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class MalformedError(Error, ValueError):
    """The bytes or the value are not what the call takes."""


class RefusedError(Error):
    """A message is well formed, but is forged, revoked, expired, replayed or meant for another."""
