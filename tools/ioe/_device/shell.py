# SPDX-License-Identifier: Apache-2.0
"""A device's Zephyr shell, over a serial port."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile

import serial

from ioe._files.failures import DeviceFailure
from ioe._files.values import shown

ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]|\x1b[78]|\r")
# There is no flow control, so each piece waits for its echo.
PIECE = 48
ECHO_SECONDS = 5
ANSWER_MAX = 1 << 20
CANCEL_LINE = b"\x03"


class ShellRefusal(DeviceFailure):
    def __init__(self, command: str, verdict: str) -> None:
        # Its last word may be a secret key.
        what = " ".join(word for word in command.split()[:4] if len(word) < 16)
        super().__init__(
            f"the device refused `{what}`: {verdict}",
            "A locked device must be erased first. Otherwise, check its Kconfig and its log.",
        )
        self.verdict = verdict


def quote(name: bytes) -> str:
    """The shell drops what is not ASCII, and gives meaning to spaces, quotes and backslashes."""
    return '"' + "".join(f"\\x{byte:02x}" for byte in name) + '"'


class Console(ABC):
    """Whatever takes a device's `ioe` commands."""

    # What limits their length.
    line_option: str

    @abstractmethod
    def run(self, command: str, starts_with: str = "") -> list[str]: ...

    def ask(self, command: str) -> bytes:
        """For a command that prints a record."""
        found = [line for line in self.run(command) if re.fullmatch(r"([0-9a-f]{2}){20,}", line)]
        if not found:
            raise DeviceFailure("the device's answer was garbled", "Run this again.")
        return bytes.fromhex(found[-1])

    def describe(self) -> dict[str, list[str]]:
        """The lines of `ioe info`, by their first words. Call this first."""
        lines = map(str.split, self.run("ioe info", starts_with="schemes"))
        return {words[0]: words[1:] for words in lines if words}


class Shell(Console):
    line_option = "CONFIG_SHELL_CMD_BUFF_SIZE"

    def __init__(self, port: serial.Serial, timeout: float) -> None:
        self._port, self._timeout, self._echoes = port, timeout, True
        self._received = bytearray()

    def _receive(self) -> None:
        self._received += self._port.read(self._port.in_waiting or 1)
        if len(self._received) > ANSWER_MAX:
            raise DeviceFailure(f"{self._port.port} sends without end", "Check --port and --baud.")

    def _type(self, line: bytes) -> None:
        for start in range(0, len(line), PIECE):
            piece = line[start : start + PIECE]
            echoed, deadline = len(self._received) + len(piece), time.monotonic() + ECHO_SECONDS
            self._port.write(piece)
            while self._echoes and len(self._received) < echoed:
                self._receive()
                self._echoes = time.monotonic() < deadline

    def _lines(self) -> list[str]:
        text = ESCAPES.sub(b"", self._received).decode(errors="replace")
        # A log message makes the shell write its prompt again.
        return [line.rpartition("$ ")[2].strip() for line in text.split("\n")[:-1]]

    def run(self, command: str, starts_with: str = "") -> list[str]:
        """The lines before its "ok", among which may be its echo and the device's log.

        `starts_with` tells its answer from any that an interrupted run left.
        """
        self._received.clear()
        self._type(command.encode())
        self._port.write(b"\r")
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            known = len(self._received)
            self._receive()
            lines = self._lines() if b"\n" in self._received[known:] else []
            if "ioe: command not found" in lines:
                raise DeviceFailure(
                    "the firmware has no `ioe` command", "Build it with CONFIG_IOE_SERVICE."
                )
            lines = list(dropwhile(lambda line: not line.startswith(starts_with), lines))
            for index, line in enumerate(lines):
                if line == "ok":
                    return lines[:index]
                if line.startswith("error: "):
                    raise ShellRefusal(command, shown(line.removeprefix("error: ")))
        raise DeviceFailure(
            f"no answer from {self._port.port} in {self._timeout:g} s",
            "Check --port and --baud, and that the firmware has CONFIG_IOE_SERVICE and "
            "CONFIG_SHELL, or else give --mcumgr. A slow scheme may need a longer --timeout.",
        )

    def describe(self) -> dict[str, list[str]]:
        self._port.reset_input_buffer()
        self._port.write(CANCEL_LINE)
        return super().describe()


@contextmanager
def open_port(name: str, baud: int, timeout: float) -> Iterator[serial.Serial]:
    try:
        with serial.Serial(name, baud, timeout=0.1, write_timeout=timeout, exclusive=True) as port:
            yield port
    except serial.SerialException as error:
        raise DeviceFailure(
            f"{name}: {error.strerror or error}",
            "Check the cable and --port, close any terminal on it, and see that you may use it.",
        ) from None
