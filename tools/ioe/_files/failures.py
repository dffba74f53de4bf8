# SPDX-License-Identifier: Apache-2.0
"""Why a command stops. Each kind has the exit code that scripts see."""


class Failure(Exception):
    code: int
    kind: str

    def __init__(self, cause: str, fix: str = "", *, reason: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.reason = cause, fix, reason or self.kind


class Refused(Failure):
    """A message is not authentic, or its sender is not in good standing."""

    code, kind = 1, "refused"


class BadInput(Failure):
    """The command line, or a file that it names."""

    code, kind = 2, "bad_input"


class Unavailable(Failure):
    """The authority or the gateway's state is missing, locked, damaged or behind its journal."""

    code, kind = 3, "unavailable"


class DeviceFailure(Failure):
    code, kind = 4, "device"


class SystemFailure(Failure):
    """A file could not be written, or the like."""

    code, kind = 5, "system"


class MissingTool(Failure):
    code, kind = 6, "missing"
