# SPDX-License-Identifier: Apache-2.0
"""init, backup, restore and passphrase."""

from pathlib import Path

import click

from ioe._research import INSECURE_SUITES
from ioe._tool import backup as backups
from ioe._tool import files, founding, suites
from ioe._tool.authority import Authority, put, setting
from ioe._tool.commands.common import (
    PATH,
    ask_passphrase,
    authority_option,
    command,
    counted,
    open_authority,
    parsed,
    report,
    research_option,
    say,
)
from ioe._tool.failures import BadInput
from ioe._tool.revocation import number_and_time
from ioe._tool.shapes import Json
from ioe._tool.values import parse_id


def _summary(authority: Authority) -> Json:
    journal = authority.journal_path
    return {
        "authority": str(authority.folder),
        "schemes": authority.schemes,
        "gateway": authority.setting("gateway_name"),
        "devices": authority.db.execute("SELECT count(DISTINCT id) FROM devices").fetchone()[0],
        "bulletin": number_and_time(authority.setting("bulletin"))[0],
        "journal": journal and str(journal),
    }


def _advise_on_journal(authority: Authority) -> None:
    if not Path(authority.setting("journal")).is_absolute():
        say(
            f"note: a backup needs the latest {authority.journal_path} to be of use again. To keep "
            "that on another disk, see `ioe backup --help`."
        )


@command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--schemes",
    "chosen",
    default=",".join(suites.SECURE_SCHEMES),
    show_default=True,
    metavar="LIST",
    callback=parsed(lambda text: suites.choose(text.lower().replace(",", " ").split())),
    help="Or their suites, such as cls-p384. cid or lpqs may take the place of pqid.",
)
@click.option(
    "--journal",
    type=PATH,
    metavar="FILE",
    help="Where to keep the journal, which is best on another disk.  [default: in DIR]",
)
@click.option(
    "--gateway-name",
    default="ioe-gateway",
    show_default=True,
    callback=parsed(parse_id),
    help="The name by which devices know their gateway.",
)
@research_option
def init(folder: Path, chosen: dict[str, int], journal: Path | None, gateway_name: str) -> None:
    """Create an authority, under a passphrase.

    It never overwrites one. DIR/public holds what devices and verifiers may see.
    """
    is_research = click.get_current_context().meta.get("research")
    if not is_research and not INSECURE_SUITES.isdisjoint(chosen.values()):
        raise BadInput("a scheme is broken or weak", "To study it, add --insecure-research.")
    if "cid" in chosen:
        say("warning: cid is experimental, and its strength against quantum computers disputed.")
    founding.check_vacant(folder, journal)
    authority = founding.found(folder, ask_passphrase(is_new=True), chosen, gateway_name, journal)
    _advise_on_journal(authority)
    schemes = ", ".join(authority.schemes)
    report(_summary(authority), f"Created an authority for {schemes} in {folder}.")


@command()
@authority_option()
@click.argument("path", type=PATH, metavar="FILE")
@click.option(
    "--new-journal",
    type=PATH,
    metavar="FILE",
    help="First start a journal here, to move it or because it is lost. Earlier backups can then "
    "no longer issue anything.",
)
def backup(folder: Path, path: Path, new_journal: Path | None) -> None:
    """Write an encrypted copy of the authority to a new FILE.

    Keep it apart from the journal, which records all that happens after it.
    """
    files.check_vacant(path)
    authority = open_authority(folder, unlocked=True)
    if new_journal is not None:
        backups.start_new_journal(authority, new_journal)
    with authority.changing():
        backups.save(authority, path)
    _advise_on_journal(authority)
    report(_summary(authority) | {"backup": str(path)}, f"Wrote the backup {path}.")


@command()
@click.argument("path", type=PATH, metavar="BACKUP")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--journal", type=PATH, metavar="FILE", help="The latest journal, which it then goes on using."
)
def restore(path: Path, folder: Path, journal: Path | None) -> None:
    """Restore a backup into DIR, and catch up from the journal.

    Until it has caught up, the authority can list, verify, open and trace, but issues nothing. Run
    the same command with --journal to finish. The passphrase is that of the backup's day.
    """
    authority = backups.restore(path, folder, journal, ask_passphrase)
    about = _summary(authority)
    state = "has caught up" if journal else "issues nothing until you run this again with --journal"
    report(
        about | {"caught_up": journal is not None},
        f"Restored {counted(about['devices'], 'device')} and bulletin {about['bulletin']}. "
        f"The authority {state}.",
    )


@command()
@authority_option()
def passphrase(folder: Path) -> None:
    """Change the passphrase, to IOE_NEW_PASSPHRASE or from a prompt.

    The keys stay the same, and the old passphrase still opens them in any earlier backup.
    """
    authority = open_authority(folder, unlocked=True)
    lock = authority.vault.lock(ask_passphrase("IOE_NEW_PASSPHRASE", is_new=True))
    with authority.changing():
        put(authority.db, [setting("lock", lock)])
    report({"authority": str(folder)}, "Changed the passphrase.")
