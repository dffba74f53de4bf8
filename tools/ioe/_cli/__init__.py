# SPDX-License-Identifier: Apache-2.0
"""The command line, and the one place where a failure becomes a message and an exit code."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

import click

from ioe import Error, MalformedError, RefusedError
from ioe._cli import (
    administer,
    card,
    commands,
    devices,
    emit,
    enrol,
    gateway,
    messages,
    renew,
    rollover,
    sim,
    station,
    status,
)
from ioe._cli.common import say
from ioe._files import output
from ioe._files.database import AUTHORITY, GATEWAY
from ioe._files.failures import BadInput, Failure, Refused, SystemFailure, Unavailable

INTERRUPTED, OUTPUT_CLOSED = 130, 141


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        *(administer.init, administer.backup, administer.restore, administer.recover),
        administer.passphrase,
        *(enrol.enrol, emit.emit, devices.list_devices, devices.revoke, devices.bulletin),
        *(messages.sign, messages.verify, messages.open_message, messages.trace, messages.inspect),
        *(gateway.export, gateway.gateway, station.station, renew.renew, rollover.rollover),
        *(devices.rights, commands.send_command, status.status, status.log),
        *(card.card, sim.sim),
    ],
)
@click.version_option(package_name="ioe", prog_name="ioe")
def ioe() -> None:
    """Run an authority and a gateway for a fleet of ioe-crypto devices.

    Begin with `ioe init DIR` and `ioe enrol`. Each command has --help and --json. In a west
    workspace, this command is also `west ioe`.

    A command that needs the authority's passphrase takes it from IOE_PASSPHRASE, or from the file
    of one line that IOE_PASSPHRASE_FILE names, or else asks for it. Every other variable that holds
    a passphrase or a PIN has such a twin.

    With --json, a failure prints an object with the members `error`, `reason`, `cause` and `fix`.

    \b
      Exit codes:
      0    done
      1    a message, signature or request was refused
      2    a mistake in the command line, or in a file that it names
      3    the authority or the gateway's state cannot be used: it is missing or damaged, or
           needs `ioe recover`, or the passphrase is wrong
      4    the device, its port or the broker failed
      5    a file or the output could not be written, or a simulation stopped
      6    ns-3, a compiler, a cluster or pyscard is missing
      130  the command was interrupted
      141  its output was closed
    """


def _failure_of(error: Exception, is_gateway: bool) -> Failure:
    match error:
        case Failure():
            return error
        case click.ClickException():
            context = getattr(error, "ctx", None)
            command = context.command_path if context else "ioe"
            return BadInput(error.format_message(), f"See `{command} --help`.")
        case RefusedError():
            return Refused(str(error), reason=error.reason)
        case MalformedError(reason="insecure"):
            return BadInput("the key's suite is insecure", "To study it, add --insecure-research.")
        case MalformedError():
            return BadInput(str(error), "`ioe inspect` tells what a file is.", reason=error.reason)
        case sqlite3.OperationalError():
            fix = "Check the disk's free space and the folder's permissions, and run this again."
            return SystemFailure(f"the database failed: {error}", fix)
        case sqlite3.Error():
            schema = GATEWAY if is_gateway else AUTHORITY
            return Unavailable(f"the {schema.title} is damaged: {error}", schema.remedy)
        case OSError(filename=str() | os.PathLike()):
            fix = "Check the path, its permissions and the disk's free space, and run this again."
            return SystemFailure(f"{error.filename}: {error.strerror}", fix)
    return SystemFailure(str(error), "Put that right, and run this again.")


def _show(failure: Failure, arguments: Sequence[str]) -> None:
    """Either stream may be the very thing that failed."""
    # A gateway's output is for readings, and with --json each line of its errors is an object.
    is_stream = "--json" in arguments and "gateway" in arguments[:1]
    if "--json" in arguments:
        about = {"error": failure.kind, "reason": failure.reason, "cause": failure.cause}
        with suppress(OSError):
            click.echo(json.dumps(about | {"fix": failure.fix}), err=is_stream)
    if not is_stream:
        with suppress(OSError):
            say(f"error: {failure.cause}\n{failure.fix}".strip())


def run(arguments: Sequence[str], name: str = "ioe") -> int:
    """Returns the exit code."""
    umask = os.umask(0o077)
    try:
        output.buffer()
        code = ioe.main(arguments or ["--help"], prog_name=name, standalone_mode=False)
        output.sync()
        return int(code or 0)
    except (click.Abort, KeyboardInterrupt):
        say("Interrupted. Run the same command again to finish it.")
        return INTERRUPTED
    except (SystemExit, BrokenPipeError):
        # Click's answer to a closed pipe, whose code 1 would say that a message was refused.
        return OUTPUT_CLOSED
    except (Failure, Error, click.ClickException, sqlite3.Error, OSError) as error:
        _show(failure := _failure_of(error, "gateway" in arguments[:1]), arguments)
        return failure.code
    finally:
        os.umask(umask)
        output.abandon_unwritten()
