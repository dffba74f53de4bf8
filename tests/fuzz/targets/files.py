# SPDX-License-Identifier: Apache-2.0
"""The commands that read keys, messages, requests, bundles and lists from a file."""

import shutil
from functools import partial
from pathlib import Path

from fuzz import life
from fuzz.reader import Reader
from ioe import Identity, cls, login
from ioe._files import records
from ioe._files.records import Kind
from tool.cli import ioe, record_in

BUNDLE, TRUST, KEYS = "first/bundle", "fleet/public/trust.ioe", "keys/pump.keys"
AT, FILE = "--authority fleet", Path("given/input")
# By the file or folder that has the seeds.
COMMANDS = {
    KEYS: (
        "emit {} --format shell",
        "emit {} --format c",
        "sign note --key {}",
        "sign note --key {} --scheme pqid",
        "sign note --key {} --scheme gsc",
        "command --key {} --all --text open",
    ),
    BUNDLE: ("verify note signatures/cls --bundle {}", "open reports/gsc --bundle {}"),
    TRUST: ("verify note signatures/pqid --bundle {}",),
    "signatures": (f"verify note {{}} --bundle {BUNDLE}",),
    "reports": (f"open {{}} --bundle {BUNDLE}", f"trace {{}} {AT}"),
    "readings": (f"verify {{}} --bundle {BUNDLE}",),
    "announcements": (f"sign note --key {KEYS} --reading {{}} --counter 1",),
    "fleet/public/bulletin.ioe": (f"open reports/gsc --bundle {BUNDLE} --bulletin {{}}",),
    "fleet/public/lists.ioe": (
        f"open reports/gsc --bundle {BUNDLE} --bulletin published/bulletin.ioe",
        f"recover {AT} {{}} --root root-0",
    ),
    "requests": (f"renew {AT} --requests given --out out",),
    "enrolments": (f"enrol {AT} --request {{}} --out out/answer",),
    "station.request": (f"enrol {AT} --requests given --out out",),
    "first/inbox": ("emit {} --format shell",),
}


def make_files(story):
    for each in ("given", "out", "published", "signatures", "reports", "readings", "announcements"):
        Path(each).mkdir()
    Path("note").write_text("21.5")
    for scheme, folder in (("cls", "signatures"), ("pqid", "signatures"), ("gsc", "reports")):
        ioe("sign", "note", "--key", KEYS, "--scheme", scheme, "--out", f"{folder}/{scheme}")
    for folder, kinds in (
        ("readings", records.SIGNED_READINGS),
        ("reports", records.ANONYMOUS_READINGS),
        ("announcements", records.ANNOUNCEMENTS),
    ):
        for *_, each in (one for kind in kinds for one in story.network.overheard[kind]):
            Path(folder, f"{each[0]}-{records.is_post_quantum(each)}").write_bytes(each)
    Path("enrolments").mkdir()
    Path("enrolments/cls").write_bytes(cls.request(record_in(TRUST, Kind.CLS_AUTHORITY), b"new")[1])
    provider = record_in(TRUST, Kind.LOGIN_PROVIDER)
    Path("enrolments/pqid").write_bytes(login.request(provider, Identity(b"new", 1))[1])
    asked = [each.read_bytes() for each in sorted(Path("enrolments").iterdir())]
    held = [records.frame(Kind.SCHEME_LIST, b"cls gsc pqid"), record_in(TRUST, Kind.CLS_AUTHORITY)]
    Path("station.request").write_bytes(records.pack(Kind.STATION_REQUEST, [*held, *asked]))
    # The lists are read from beside the bulletin.
    shutil.copy("fleet/public/bulletin.ioe", "published")
    Path("published/lists.ioe").symlink_to(FILE.resolve())


def readers(patch):
    life.live(story := life.found(patch))
    make_files(story)
    restore, seen = life.restorer_of("fleet"), set()

    def read(commands, data, choice):
        FILE.write_bytes(data)
        life.run(*(command := commands[choice % len(commands)]).format(FILE).split())
        if AT in command:
            restore()
            for each in Path("out").iterdir():
                each.unlink()

    def read_among(commands, kind, held, place, data, choice):
        read(commands, records.pack(kind, [*held[:place], data, *held[place + 1 :]]), choice)

    for source, commands in COMMANDS.items():
        commands = ("inspect {}", *commands)
        for path in sorted(Path(source).iterdir()) if Path(source).is_dir() else [Path(source)]:
            if (whole := path.read_bytes()) not in seen:
                yield Reader(partial(read, commands), whole, range(len(commands)))
            # Each record has a checksum of its own.
            held = records.unpack(whole) if whole[0] in records.CONTAINERS else ()
            for place, record in enumerate(held if whole not in seen else ()):
                among = partial(read_among, commands, Kind(whole[0]), held, place)
                yield Reader(among, record, (place % len(commands),))
            seen.add(whole)
