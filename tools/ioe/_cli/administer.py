# SPDX-License-Identifier: Apache-2.0
"""init, backup, restore, recover and passphrase."""

from pathlib import Path

import click

from ioe._authority import backup as backups
from ioe._authority import founding, recovery
from ioe._authority.authority import HOW_TO_RECOVER, Authority, put, setting
from ioe._authority.rollover import PURPOSES
from ioe._cli.common import (
    PATH,
    ask_passphrase,
    authority_option,
    command,
    counted,
    open_authority,
    parsed,
    reason_option,
    report,
    research_option,
    say,
)
from ioe._cli.devices import report_bulletin
from ioe._cli.rollover import (
    NEXT_STEPS,
    NO_ROOT,
    check_place_for_root,
    load_root,
    make_root,
    root_option,
)
from ioe._files import files, suites
from ioe._files.bulletins import number_and_time
from ioe._files.failures import BadInput
from ioe._files.json_forms import Json
from ioe._files.values import parse_id
from ioe._research import INSECURE_SUITES

RECOVERY = """
WHAT MAY HAVE BEEN LOST

Bulletin numbers and generations both leap to the number of seconds since 2025 began, and count on
from there. None is used twice, provided that the clock is right and that bulletins came less often
than one a second. A new device's file of keys is then named `ID@GENERATION.keys`.

Every revocation that those bulletins list is taken back. One that reached no gateway must be made
again.

A key that was retired stays so. A key whose secret is lost gets a successor, which you finish like
any rollover.

Devices whose enrolment or renewal was lost go on working. `ioe renew` records each again when it
next asks, with the rights and expiry that its key shows, and with the authority's schemes, but a
login only if it asks with pqid. That ends at your next rollover of `authority`, `idka`, `login`
or `all`, which shuts out those that have not asked.

If there was no journal, or a bulletin shows that it was old, a new gsc group begins, so that every
device asks for renewal. In a fleet without gsc, a new cls authority does that, and in one without
cls a new login authority. Answer the requests with `ioe renew`, and then finish that rollover.
Until then a lost member of the old group cannot be traced or revoked, and no member of it is listed
for expiry, since a lost renewal may have moved that. Reports that a lost member sent can never be
traced.

To revoke a device that is not yet recorded again, enrol its id and revoke that, which covers every
earlier generation. Revoking an id from before the recovery likewise covers any lost replacement.
`ioe list` then shows the last generation that could have been lost, and the id stays in the
bulletins past its expiry.

MIXED FLEETS

A mixed fleet recovers from post-quantum.ioe. It refuses a later bulletin of which it has only the
classical form, unless it is still moving over. If it moved over after the backup, it needs its
journal or its latest root. With neither, give it bulletin.ioe: it is then classical again, and its
post-quantum devices must be enrolled anew.
"""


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
            f"note: only {authority.journal_path} records the devices that are enrolled after a "
            "backup. To keep it on another disk, see `ioe backup --help`."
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
    help="The schemes, or their suites, such as cls-p384 or pqid-mldsa65-mlkem768. No scheme can "
    "be added later. cid or lpqs may take the place of pqid, and weak ones need "
    "--insecure-research.",
)
@click.option(
    "--journal",
    type=PATH,
    metavar="FILE",
    help="Where to keep the journal, which records every change. It is best on another disk.  "
    "[default: in DIR]",
)
@click.option(
    "--gateway-name",
    default="ioe-gateway",
    show_default=True,
    callback=parsed(parse_id),
    help="The name by which devices know their gateway.",
)
@click.option(
    "--root",
    "root_path",
    type=PATH,
    metavar="FILE",
    help="Also make a root in this new file, under a passphrase of its own, IOE_ROOT_PASSPHRASE. "
    "A root is the key that lets you replace every other after a theft. Move the file off this "
    "computer, and keep a copy, since nothing replaces a lost one.",
)
@reason_option
@research_option
def init(
    folder: Path,
    chosen: dict[str, int],
    journal: Path | None,
    gateway_name: str,
    root_path: Path | None,
) -> None:
    """Create an authority in DIR, under a passphrase.

    It never overwrites one. There is no way past a lost passphrase.

    With cls and pqid, as by default, the fleet is mixed: each bulletin has a classical and a
    post-quantum form, and devices that are enrolled in pqid obey only the latter. With pqid alone,
    the fleet has no classical key.

    DIR/authority.db holds the devices and the log in the clear, and the master keys and the
    members' secrets under the passphrase. DIR/journal.ioe records every change, encrypted. A change
    is in both before anything that it records leaves the tool, so no kill leaves a credential that
    cannot be traced. Commands that run at once take turns.

    DIR/public holds what anyone may see: trust.ioe, bulletin.ioe, lists.ioe and, in a mixed fleet,
    post-quantum.ioe. Other users of the computer can read that folder and nothing else, so a
    gateway need not run as the authority's owner.
    """
    is_research = click.get_current_context().meta.get("research")
    if not is_research and not INSECURE_SUITES.isdisjoint(chosen.values()):
        raise BadInput("a scheme is broken or weak", "To study it, add --insecure-research.")
    if "cid" in chosen:
        say("warning: cid is experimental, and its strength against quantum computers disputed.")
    founding.check_vacant(folder, journal)
    if root_path is not None:
        check_place_for_root(root_path, folder)
    own, reason = ask_passphrase(is_new=True), click.get_current_context().meta["reason"]
    of_root = ask_passphrase("IOE_ROOT_PASSPHRASE", is_new=True) if root_path else ""
    authority = founding.found(folder, own, chosen, gateway_name, journal, reason)
    _advise_on_journal(authority)
    if root_path is None:
        say(f"note: {NO_ROOT}")
    else:
        make_root(authority, None, root_path, of_root)
    schemes = ", ".join(authority.schemes)
    report(_summary(authority), f"Created an authority for {schemes} in {folder}.")


@command()
@authority_option()
@click.argument("path", type=PATH, metavar="FILE")
@click.option(
    "--new-journal",
    type=PATH,
    metavar="FILE",
    help="First start a journal here, to move it or because it is lost. Earlier backups cannot "
    "catch up from it.",
)
def backup(folder: Path, path: Path, new_journal: Path | None) -> None:
    """Write an encrypted copy of the authority to a new FILE.

    It is under the same passphrase. Keep it apart from the journal, which records all that happens
    after it.
    """
    files.check_vacant(path)
    authority = open_authority(folder, unlocked=True)
    if new_journal is not None:
        backups.start_new_journal(authority, new_journal)
    with authority.in_step():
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
    """Restore BACKUP into DIR, and catch up from the journal.

    The authority can then list, verify, open and trace. No backup or journal can show that it is
    the latest, so it issues nothing until `ioe recover`, and it is always safe to try a restore.
    The passphrase is that of the backup's day.

    If only authority.db is damaged, move that file away and restore into the same DIR, where
    `ioe recover` then finds the journal.
    """
    authority = backups.restore(path, folder, journal, ask_passphrase)
    about = _summary(authority)
    advice = "" if journal else "If you have the journal, run this again with --journal.\n"
    report(
        about | {"caught_up": journal is not None},
        f"Restored {counted(about['devices'], 'device')} and bulletin {about['bulletin']}. "
        f"The authority issues nothing yet.\n{advice}{HOW_TO_RECOVER}",
    )


@command(epilog=RECOVERY)
@authority_option()
@click.argument("paths", type=PATH, metavar="SEEN...", nargs=-1)
@click.option(
    "--no-gateway", is_flag=True, help="Give this in place of SEEN if nobody holds a bulletin."
)
@click.option(
    "--clock-is-right",
    is_flag=True,
    help="Trust this computer's clock, even if it is far from the last bulletin's time.",
)
@root_option
@reason_option
def recover(
    folder: Path,
    paths: tuple[Path, ...],
    no_gateway: bool,
    clock_is_right: bool,
    root_path: Path | None,
) -> None:
    """Let a restored or outdated authority issue again.

    SEEN is the folder `bulletins` in each gateway's state, or a copy, which holds no secret. Any
    file with the latest bulletin that went out will also do, with its lists.ioe if it has a tree.
    After a theft, give no bulletin that the thief issued, since its revocations would be kept. If a
    term began after the backup, add --root.

    It uses the journal if that is still where the backup says, and otherwise starts another. It
    ends by issuing a bulletin, which replaces the devices' own.

    Run it too if a copy of the whole folder was put back. The authority stops by itself if it meets
    a later bulletin of its own: in public/, in the folder that `ioe renew` writes to, or in the
    bundle that `ioe export` replaces. Otherwise only a gateway's events tell you.
    """
    if bool(paths) == no_gateway:
        raise click.UsageError("give the bulletins that the gateway has seen, or --no-gateway")
    authority = open_authority(folder, unlocked=True)
    authority.is_clock_right = clock_is_right
    root = load_root(root_path)
    shown = [each for path in paths for each in recovery.read_bulletins(authority, path, root)]
    outcome = recovery.recover(authority, shown, root)
    replaced = [
        what for what, own in PURPOSES.items() if set(own[:-1] or own) & {*outcome.replaced}
    ]
    replaced += [each for each in outcome.replaced if "/" in each]
    lines = [f"Recovered, and took back the revocation of {counted(len(outcome.revoked), 'id')}."]
    lines += [
        f"The {what} has a new key. {NEXT_STEPS[what.partition('/')[0]]}" for what in replaced
    ]
    if outcome.has_new_journal:
        lines.append(f"No journal was found, so {authority.journal_path} is new: make a backup.")
    about = _summary(authority) | {"revoked": outcome.revoked, "new_keys": replaced}
    report_bulletin(authority, about, "\n".join([*lines, ""]))


@command()
@authority_option()
@reason_option
def passphrase(folder: Path) -> None:
    """Change the passphrase, to IOE_NEW_PASSPHRASE or from a prompt.

    The keys stay the same, and the old passphrase still opens them in any earlier backup.
    """
    authority = open_authority(folder, unlocked=True)
    lock = authority.vault.lock(ask_passphrase("IOE_NEW_PASSPHRASE", is_new=True))
    with authority.changing():
        put(authority.db, [setting("lock", lock), authority.noted("passphrase")])
    report({"authority": str(folder)}, "Changed the passphrase.")
