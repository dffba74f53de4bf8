# SPDX-License-Identifier: Apache-2.0
"""A production image's MCUmgr group, which takes the commands of enrolment as the shell does."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import serial
from smp import error, message
from smpclient import SMPClient
from smpclient.transport import SMPTransportDisconnected
from smpclient.transport.serial import BufferSize, SMPSerialTransport

from ioe._core import constant
from ioe._device.shell import Console, ShellRefusal, open_port
from ioe._files.failures import DeviceFailure
from ioe._files.values import shown

GROUP = constant("MCUMGR_GROUP")
ADVICE = (
    "Check --port and --baud, and that the firmware has CONFIG_IOE_SERVICE_MCUMGR and "
    "CONFIG_MCUMGR_TRANSPORT_UART. A slow scheme may need a longer --timeout."
)


class Answer(message.WriteResponse):
    _GROUP_ID, _COMMAND_ID = GROUP, 0
    o: list[str]
    error: str


class Refusal(error.ErrorV1):
    _GROUP_ID = GROUP


class Request(message.WriteRequest):
    _GROUP_ID, _COMMAND_ID = GROUP, 0
    _Response: ClassVar = Answer
    _ErrorV1: ClassVar = Refusal
    _ErrorV2: ClassVar = Refusal
    argv: list[bytes]


def _unquoted(word: str) -> bytes:
    return bytes.fromhex(word[1:-1].replace("\\x", "")) if word[0] == '"' else word.encode()


class Mcumgr(Console):
    line_option = "CONFIG_MCUMGR_TRANSPORT_NETBUF_SIZE, less 32,"

    def __init__(self, runner: asyncio.Runner, client: SMPClient) -> None:
        self._runner, self._client = runner, client

    def run(self, command: str, starts_with: str = "") -> list[str]:
        words = command.removeprefix("ioe ").removeprefix("enrol ").split()
        request: Any = Request(argv=list(map(_unquoted, words)))
        try:
            answer: Answer | Refusal = self._runner.run(self._client.request(request))
        except (TimeoutError, serial.SerialException, SMPTransportDisconnected):
            raise
        except Exception:
            # A bad answer can make Base64, the header, CBOR or its model raise nearly anything.
            raise DeviceFailure("the device's answer was garbled", "Run this again.") from None
        if not isinstance(answer, Answer):
            raise DeviceFailure(f"the device's MCUmgr answered {answer.rc.name}", ADVICE)
        if answer.error:
            raise ShellRefusal(command, shown(answer.error))
        return "".join(answer.o).splitlines()


@contextmanager
def open_mcumgr(name: str, baud: int, timeout: float) -> Iterator[Console]:
    # It would log a request that fails, which may hold a key.
    logging.getLogger("smpclient").setLevel(logging.CRITICAL)
    # It tries a port for the whole timeout, and then does not say what was wrong.
    with open_port(name, baud, timeout):
        pass
    # The firmware says what it takes, in `ioe info`.
    transport = SMPSerialTransport(BufferSize(1 << 16), baudrate=baud, exclusive=True)
    client = SMPClient(transport, name, timeout)
    with asyncio.Runner() as runner:
        try:
            runner.run(transport.connect(name, timeout))
            yield Mcumgr(runner, client)
        except TimeoutError:
            raise DeviceFailure(f"no answer from {name} in {timeout:g} s", ADVICE) from None
        except (serial.SerialException, SMPTransportDisconnected):
            raise DeviceFailure(
                f"{name} has gone", "Check the cable, and run this again."
            ) from None
        finally:
            runner.run(transport.disconnect())
